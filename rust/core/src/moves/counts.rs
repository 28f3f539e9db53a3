//! The plays of an ordinary hand, counted by kind with hardly a branch.
//!
//! Random play needs the count at every turn, and then runs only the part of the generator that the
//! chosen play lies in. A hand is *ordinary* if it has no joker and no suited run, so that a set of
//! cards generated as one kind never classifies as another.

use std::hint::select_unpredictable;

use super::groups::{Flow, Group, Pairs, Singles, Triples, choose};
use super::visitors::{Including, Pick, Visitor};
use super::{FOUR_CARD_KINDS, Query};
use crate::cards::bits;
use crate::cpu::Cpu;
use crate::{CardSet, Kind, Play, Rules};

/// For the cards of two ranks, a byte each: the cards in each suit, the pairs, the triples, a third
/// of the ways to take a triple and a pair from one rank, and the fours. Sums do not overflow.
static COUNTS_BY_BYTE: [u64; 256] = {
    let (mut counts, mut entry) = ([0; 256], 0);
    while entry < 512 {
        let suits = ((entry / 2) >> (entry % 2 * 4) & 15) as u8;
        let [pairs, triples, clashes, fours] = match suits.count_ones() {
            0 | 1 => [0; 4],
            2 => [1, 0, 0, 0],
            3 => [3, 1, 1, 0],
            _ => [6, 4, 8, 1],
        };
        let [d, c, h, s] = [suits & 1, suits >> 1 & 1, suits >> 2 & 1, suits >> 3];
        counts[entry / 2] += u64::from_le_bytes([d, c, h, s, pairs, triples, clashes, fours]);
        entry += 1;
    }
    counts
};

/// The sum of [`COUNTS_BY_BYTE`] for a hand.
#[derive(Clone, Copy)]
struct HandCounts {
    suits: [u8; 4],
    pairs: u32,
    triples: u32,
    clashes: u32,
    fours: u32,
}

impl HandCounts {
    #[inline]
    fn of(cards: CardSet) -> HandCounts {
        let at = |byte: u32| COUNTS_BY_BYTE[(cards.0 >> (8 * byte)) as usize & 255];
        let sum = (at(0) + at(1)) + (at(2) + at(3)) + ((at(4) + at(5)) + at(6));
        let [d, c, h, s, rest @ ..] = sum.to_le_bytes();
        let [pairs, triples, clashes, fours] = rest.map(u32::from);
        HandCounts { suits: [d, c, h, s], pairs, triples, clashes: 3 * clashes, fours }
    }

    #[inline]
    fn flushes(self) -> u32 {
        let [d, c, h, s] = self.suits.map(usize::from);
        choose(d, 5) + choose(c, 5) + choose(h, 5) + choose(s, 5)
    }

    /// All choices of two pairs, less those within one rank: 3 for three cards, and 15 for four.
    #[inline]
    fn two_pairs(self) -> u32 {
        self.pairs * self.pairs.wrapping_sub(1) / 2
            - 3 * (self.triples - 4 * self.fours)
            - 15 * self.fours
    }

    /// The full houses of one of these triples and one of `pairs` pairs, `self.pairs` included.
    #[inline]
    fn houses(self, pairs: u32) -> u32 {
        self.triples * pairs - self.clashes
    }

    /// The quads with a fifth card from a hand of this size.
    #[inline]
    fn quads(self, cards: u32) -> u32 {
        self.fours * cards.wrapping_sub(4)
    }
}

/// The full houses and quads that one joker makes with four of the cards.
#[inline]
pub(super) fn wild_houses_in(hand: CardSet) -> u32 {
    let all = HandCounts::of(hand);
    // A triple and another rank's card, four of a rank (counted once, not 4 times), or two pairs.
    all.triples * (hand.len() as u32).wrapping_sub(3) - 3 * all.fours + all.two_pairs()
}

impl Rules {
    #[inline]
    pub(crate) fn is_ordinary(&self, hand: CardSet) -> bool {
        self.runs.suited_within(hand) | hand.jokers().0 == 0
    }
}

/// How many five-card plays of each kind an ordinary hand has, in the generator's order.
#[derive(Clone, Copy)]
pub(crate) struct Fives {
    straights: u32,
    flushes: u32,
    houses_and_quads: u32,
}

impl Fives {
    /// Whether [`Fives::answering`] can count the answers to this table.
    #[inline]
    pub fn can_answer(rules: &Rules, table: Play) -> bool {
        matches!(table.kind(), Kind::Straight | Kind::FullHouse)
            || table.kind() == Kind::Flush && rules.fives.tops_above(table).is_some()
    }

    #[inline(always)]
    pub fn answering(cpu: impl Cpu, query: &Query) -> Fives {
        let Query { rules, hand, table, .. } = *query;
        let all = HandCounts::of(hand);
        let (mut straights, mut flushes, mut houses) = (0, all.flushes(), all.houses(all.pairs));
        match table.kind() {
            Kind::Straight => {
                let level = query.lowest_level();
                let higher = rules.runs.starts(level + 1);
                straights = cpu.count_runs(hand, higher);
                for start in bits(rules.runs.starts(level) - higher) {
                    straights += cpu.count_runs(query.usable_in(rules.runs.at(start), hand), start);
                }
            }
            Kind::Flush => {
                let tops = rules.fives.tops_above(table).unwrap_or_default();
                flushes -= HandCounts::of(hand - tops).flushes();
            }
            _ => {
                houses = HandCounts::of(hand & query.ranks_above_table(Kind::FullHouse))
                    .houses(all.pairs)
            }
        }
        Fives {
            straights,
            flushes: query.if_wanted(Kind::Flush, flushes),
            houses_and_quads: query.if_wanted(Kind::FullHouse, houses)
                + query.if_wanted(Kind::Quads, all.quads(hand.len() as u32)),
        }
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.flushes + self.houses_and_quads + self.straights
    }

    /// Play `n` of those counted. `required` is the card that they include, or none.
    #[inline(always)]
    pub fn nth(self, cpu: impl Cpu, query: Query, required: CardSet, n: u32) -> CardSet {
        let (kind, skip) = if n < self.straights {
            (Kind::Straight, n)
        } else if n < self.straights + self.flushes {
            (Kind::Flush, n - self.straights)
        } else {
            (Kind::FullHouse, n - self.straights - self.flushes)
        };
        query.pick(cpu, kind, required, skip)
    }
}

impl Query<'_> {
    #[inline]
    fn if_wanted(&self, kind: Kind, count: u32) -> u32 {
        select_unpredictable(self.wants(kind), count, 0)
    }

    /// Play `n` of one [part](Query::part).
    #[inline(always)]
    fn pick(&self, cpu: impl Cpu, first: Kind, required: CardSet, n: u32) -> CardSet {
        let mut pick = Pick { skip: n, found: CardSet::EMPTY };
        let _ = if required.is_empty() {
            self.part(cpu, first, &mut pick)
        } else {
            self.part(cpu, first, &mut Including(required, &mut pick))
        };
        pick.found
    }

    /// Visits the part of the generator that starts with this kind, of four cards or more.
    #[inline(always)]
    fn part(&self, cpu: impl Cpu, first: Kind, to: &mut impl Visitor) -> Flow {
        let hand = self.hand;
        match first {
            Kind::TwoPair => self.fours(cpu, to),
            Kind::Straight => self.straights(cpu, hand, false, to),
            Kind::Flush => self.flushes(cpu, hand, to),
            _ => self.houses_and_quads(cpu, hand, to),
        }
    }
}

/// How many leads of each kind an ordinary hand has, in the generator's order.
#[derive(Clone, Copy)]
pub(crate) struct Leads {
    singles: u32,
    pairs: u32,
    triples: u32,
    fours: u32,
    fives: Fives,
}

impl Leads {
    #[inline(always)]
    pub fn of(rules: &Rules, cpu: impl Cpu, hand: CardSet) -> Leads {
        let (query, all, singles) =
            (rules.query(hand, Play::PASS), HandCounts::of(hand), hand.len() as u32);
        let fives = Fives {
            straights: cpu.count_runs(hand, rules.runs.starts(0)),
            flushes: query.if_wanted(Kind::Flush, all.flushes()),
            houses_and_quads: all.houses(all.pairs)
                + query.if_wanted(Kind::Quads, all.quads(singles)),
        };
        let fours = if query.kinds & FOUR_CARD_KINDS == 0 {
            0
        } else {
            query.if_wanted(Kind::TwoPair, all.two_pairs())
                + query.if_wanted(Kind::BareQuads, all.fours)
        };
        Leads {
            singles,
            pairs: all.pairs,
            triples: query.if_wanted(Kind::Triple, all.triples),
            fours,
            fives,
        }
    }

    /// The leads that have one particular card.
    #[inline(always)]
    pub fn including(rules: &Rules, cpu: impl Cpu, hand: CardSet, card: CardSet) -> Leads {
        let (all, without) = (Leads::of(rules, cpu, hand), Leads::of(rules, cpu, hand - card));
        Leads {
            singles: all.singles - without.singles,
            pairs: all.pairs - without.pairs,
            triples: all.triples - without.triples,
            fours: all.fours - without.fours,
            fives: Fives {
                straights: all.fives.straights - without.fives.straights,
                flushes: all.fives.flushes - without.fives.flushes,
                houses_and_quads: all.fives.houses_and_quads - without.fives.houses_and_quads,
            },
        }
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.singles + self.pairs + self.triples + self.fours + self.fives.count()
    }

    /// Lead `n` of those counted. `required` is the card that they include, or none.
    #[inline(always)]
    pub fn nth(
        self,
        rules: &Rules,
        cpu: impl Cpu,
        hand: CardSet,
        required: CardSet,
        n: u32,
    ) -> CardSet {
        let Leads { singles, pairs, triples, fours, fives } = self;
        let (query, small) = (rules.query(hand, Play::PASS), singles + pairs + triples);
        if n < singles {
            Singles(hand).including(required).nth(cpu, n)
        } else if n < singles + pairs {
            Pairs::of(hand).including(required).nth(cpu, n - singles)
        } else if n < small {
            Triples::of(hand).including(required).nth(cpu, n - singles - pairs)
        } else if n < small + fours {
            query.pick(cpu, Kind::TwoPair, required, n - small)
        } else {
            fives.nth(cpu, query, required, n - small - fours)
        }
    }
}
