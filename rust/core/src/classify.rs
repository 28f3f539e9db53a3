//! Reads a set of cards as the strongest play that it makes.

use std::hint::select_unpredictable;

use crate::cards::{LANES, bits};
use crate::options::{Flush, Options, Quads, StraightFlush, StraightFlushOrder};
use crate::runs::{ROYAL, RunInfo};
use crate::{Card, CardSet, Kind, Play, RankSet, Rules};

/// The strength of the best suit, which a joker takes when any suit would fit.
const TOP_SUIT: usize = 3;
const TOP_RANK: usize = 12;

#[inline]
fn flush_grade(order: Flush, ranks: RankSet, suit_strength: usize) -> usize {
    match order {
        Flush::SuitFirst => 13 * suit_strength + ranks.top(),
        Flush::AllRanks => 4 * ranks.iter().map(|rank| 1 << rank).sum::<usize>() + suit_strength,
        Flush::TopCard | Flush::Off => 4 * ranks.top() + suit_strength,
    }
}

/// The powers of five-card plays, with 0 for a kind that the rules lack.
#[derive(Clone, Debug)]
pub(crate) struct FivePowers {
    /// The lowest full house, and the lowest quads.
    houses: [u32; 2],
    /// The power of a flush by its top card. Not valid if `flushes_need_all_ranks` is 1.
    flushes: [u32; 64],
    flushes_need_all_ranks: u64,
    /// For each grade of flush, the top cards of the flushes that beat it.
    tops_above: [CardSet; 64],
}

impl FivePowers {
    pub fn new(options: &Options) -> FivePowers {
        let power =
            |is_allowed: bool, kind, grade| u32::from(is_allowed) * Play::power_of(kind, grade);
        let flush = |top: usize| {
            let suit_strength = options.suit_order.0[top % 4].into();
            let grade = flush_grade(options.flush, CardSet(1 << top).ranks(), suit_strength);
            power(options.flush != Flush::Off, Kind::Flush, grade)
        };
        let flushes: [u32; 64] = std::array::from_fn(flush);
        let tops_above = |grade| {
            let is_above = |top: &Card| flushes[top.index()] > Play::power_of(Kind::Flush, grade);
            CardSet::NATURALS.iter().filter(is_above).collect()
        };
        FivePowers {
            houses: [
                power(true, Kind::FullHouse, 0),
                power(options.quads != Quads::Bare, Kind::Quads, 0),
            ],
            flushes,
            tops_above: std::array::from_fn(tops_above),
            flushes_need_all_ranks: (options.flush == Flush::AllRanks).into(),
        }
    }

    /// The top cards of the flushes that beat this one; None if flushes compare by all five ranks.
    #[inline]
    pub fn tops_above(&self, flush: Play) -> Option<CardSet> {
        (self.flushes_need_all_ranks == 0).then(|| self.tops_above[flush.grade() % 64])
    }
}

impl Rules {
    /// The strongest play that exactly these cards make, if they make one.
    #[inline(always)]
    pub fn classify(&self, cards: CardSet) -> Option<Play> {
        if cards.has_joker() {
            return self.classify_wild(cards);
        }
        match cards.len() {
            5 => self.classify_five(cards),
            1 => Some(self.single(cards)),
            2 => (cards.ranks().len() == 1).then(|| self.pair(cards)),
            3 => self.triple(cards),
            4 => self.classify_four(cards),
            7 => self.classify_seven(cards).map(|(play, _)| play),
            _ => None,
        }
    }

    /// Like [`Rules::classify`], for cards that the generator gave. No cards are a pass.
    #[inline(always)]
    pub fn read(&self, cards: CardSet) -> Play {
        self.classify(cards).unwrap_or(Play::PASS)
    }

    /// The single of one card, which must not be a joker.
    #[inline]
    pub fn single(&self, card: CardSet) -> Play {
        Play::new(card, Kind::Single, self.strength(Card(card.0.trailing_zeros() as u8)))
    }

    /// Two cards of a rank.
    #[inline]
    pub(crate) fn pair(&self, cards: CardSet) -> Play {
        let first = Card(cards.0.trailing_zeros() as u8);
        let last = Card((cards.0 | 1).ilog2() as u8);
        Play::new(cards, Kind::Pair, self.strength(first).max(self.strength(last)))
    }

    #[inline]
    fn triple(&self, cards: CardSet) -> Option<Play> {
        let (ranks, kind) = (cards.ranks(), Kind::Triple);
        (self.allows(kind) && ranks.len() == 1).then(|| Play::new(cards, kind, ranks.top()))
    }

    #[inline(always)]
    pub(crate) fn classify_four(&self, cards: CardSet) -> Option<Play> {
        let [held, paired, tripled, _] = cards.ranks_held();
        if self.allows(Kind::BareQuads) && held.len() == 1 {
            return Play::with_power(cards, self.lowest_bare_quads + held.top() as u32);
        }
        if !self.allows(Kind::TwoPair) || held.len() > 2 || !tripled.is_empty() {
            return None;
        }
        let grade = if held.len() == 1 && held.top() != TOP_RANK {
            4 * TOP_RANK + TOP_SUIT
        } else if paired.top() == held.top() && !paired.is_empty() {
            self.strength(self.highest(cards)?)
        } else {
            4 * held.top() + TOP_SUIT
        };
        Some(Play::new(cards, Kind::TwoPair, grade))
    }

    /// The kind is unpredictable, so this computes each kind's power and selects without a branch.
    #[inline(always)]
    pub(crate) fn classify_five(&self, cards: CardSet) -> Option<Play> {
        let (held, is_suited) = (cards.ranks(), cards.is_suited());
        let start = self.runs.within(held, 0);
        let run = self.runs.at(start);
        if select_unpredictable(is_suited, start | self.fives.flushes_need_all_ranks, 0) != 0 {
            return self.suited_five(cards, held, (start != 0).then_some(run).into_iter());
        }
        // Each rank's count in its own four bits. Adding 1 carries a 3 or a 4 into the third bit.
        let halves = cards.0 - (cards.0 >> 1 & (LANES * 5));
        let counts = (halves & (LANES * 3)) + (halves >> 2 & (LANES * 3));
        let tripled = RankSet((counts + LANES) & (LANES * 4));
        let house =
            self.fives.houses[usize::from(counts & (LANES * 4) != 0)] + tripled.top() as u32;

        let decider = Card((cards & run.deciders).0.trailing_zeros() as u8 % 4);
        let straight = run.power + self.strength(decider) as u32;
        let flush = self.fives.flushes[cards.last().map_or(0, Card::index) % 64];
        let power = select_unpredictable(held.len() == 2, house, straight);
        Play::with_power(cards, select_unpredictable(is_suited, flush, power))
    }

    /// The best play of five suited cards or jokers: one of `runs`, or a flush of `flush_ranks`.
    #[inline(always)]
    fn suited_five<'a>(
        &self,
        cards: CardSet,
        flush_ranks: RankSet,
        runs: impl Iterator<Item = &'a RunInfo>,
    ) -> Option<Play> {
        let suit = cards.0.trailing_zeros() as usize % 4;
        let flush = self.allows(Kind::Flush).then(|| self.flush(cards, flush_ranks, suit));
        let as_run = |run| match self.options.straight_flush {
            StraightFlush::PlusTwo => self.straight(cards, run),
            _ => self.straight_flush(cards, run, suit),
        };
        runs.map(as_run).max().max(flush)
    }

    #[inline]
    pub(crate) fn straight(&self, cards: CardSet, run: &RunInfo) -> Play {
        let suit = (cards & run.deciders).first().map_or(TOP_SUIT, |card| self.strength(card) % 4);
        Play::new(cards, Kind::Straight, 4 * run.level + suit)
    }

    /// The best straight of cards of different ranks, with jokers. Runs that share a level can
    /// differ in their deciding card.
    #[inline(always)]
    pub(crate) fn wild_straight(&self, cards: CardSet) -> Option<Play> {
        self.runs.around(cards.ranks()).map(|run| self.straight(cards, run)).max()
    }

    #[inline]
    pub(crate) fn flush(&self, cards: CardSet, ranks: RankSet, suit: usize) -> Play {
        Play::new(
            cards,
            Kind::Flush,
            flush_grade(self.options.flush, ranks, self.strength(Card(suit as u8))),
        )
    }

    #[inline]
    pub(crate) fn straight_flush(&self, cards: CardSet, run: &RunInfo, suit: usize) -> Play {
        let suit_strength = self.strength(Card(suit as u8));
        let grade = match self.options.straight_flush_order {
            StraightFlushOrder::RunFirst => 4 * run.level + suit_strength,
            StraightFlushOrder::SuitFirst => 13 * suit_strength + run.level,
        };
        let play = Play::new(cards, Kind::StraightFlush, grade);
        let only_royal = self.options.straight_flush == StraightFlush::RoyalAboveQuads;
        if only_royal && run.start != ROYAL { play.below_quads() } else { play }
    }

    /// The best straight flush among seven cards, with the five cards that it stands for.
    pub(crate) fn classify_seven(&self, cards: CardSet) -> Option<(Play, CardSet)> {
        if self.options.straight_flush != StraightFlush::PlusTwo {
            return None;
        }
        self.suited_runs(cards)
            .map(|(run, suit)| {
                (self.straight_flush(cards, run, suit), run.ranks.cards() & CardSet::of_suit(suit))
            })
            .max()
    }

    /// Each run and suit that the cards can make a straight flush of, their jokers filling gaps.
    pub(crate) fn suited_runs(&self, cards: CardSet) -> impl Iterator<Item = (&RunInfo, usize)> {
        let jokers = cards.jokers().len();
        let is_long = move |&suit: &usize| (cards & CardSet::of_suit(suit)).len() + jokers >= 5;
        (0..4).filter(is_long).flat_map(move |suit| {
            let lacking = CardSet::of_suit(suit) - cards;
            let filled =
                move |run: &&RunInfo| bits((run.ranks.cards() & lacking).0).nth(jokers).is_none();
            self.runs.ascending.iter().filter(filled).map(move |run| (run, suit))
        })
    }

    /// An upper bound on the number of disjoint straight flushes among the cards.
    pub fn most_straight_flushes(&self, cards: CardSet) -> usize {
        let in_suit = |suit, jokers: usize| {
            let held = cards & CardSet::of_suit(suit);
            let runs = || self.runs.ascending.iter().map(|run| run.ranks.cards());
            let gaps = |run: CardSet| 5 - (held & run).len();
            let fits_beside = |first: CardSet| {
                runs().any(|second| 10 - (held & (first | second)).len() <= jokers)
            };
            let fillable = || runs().filter(|&run| gaps(run) <= jokers);
            match fillable().next() {
                None => 0,
                Some(_) if held.len() + jokers >= 15 => 3,
                Some(_) => 1 + usize::from(fillable().any(fits_beside)),
            }
        };
        let jokers = cards.jokers().len();
        let plain = [0, 1, 2, 3].map(|suit| in_suit(suit, 0));
        let gain = |suit: usize| in_suit(suit, jokers) - plain[suit];
        plain.iter().sum::<usize>() + (0..4).map(gain).sum::<usize>().min(jokers)
    }

    fn classify_wild(&self, cards: CardSet) -> Option<Play> {
        if !self.options.jokers {
            return None;
        }
        let ranks = cards.ranks();
        match cards.len() {
            5 => self.classify_wild_five(cards),
            2 => {
                let rank = if ranks.is_empty() { TOP_RANK } else { ranks.top() };
                Some(Play::new(cards, Kind::Pair, 4 * rank + TOP_SUIT))
            }
            3 => self.triple(cards),
            4 => self.classify_four(cards),
            7 => self.classify_seven(cards).map(|(play, _)| play),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn classify_wild_five(&self, cards: CardSet) -> Option<Play> {
        let [held, paired, tripled, fours] = cards.ranks_held();
        let both_jokers = cards.contains(CardSet::JOKERS);
        if paired.is_empty() {
            if !cards.is_suited() {
                return self.wild_straight(cards);
            }
            let mut flush_ranks = held;
            for _ in bits(cards.jokers().0) {
                flush_ranks.0 |= 1 << (LANES & !flush_ranks.0).ilog2();
            }
            return self.suited_five(cards, flush_ranks, self.runs.around(held));
        }
        if held.len() > 2 {
            return None;
        }
        let fillable = if both_jokers { paired } else { tripled };
        if self.allows(Kind::Quads) && !fillable.is_empty() {
            return Some(Play::new(cards, Kind::Quads, fillable.top()));
        }
        let triple = if tripled.is_empty() { held } else { tripled };
        fours.is_empty().then(|| Play::new(cards, Kind::FullHouse, triple.top()))
    }

    /// The strongest honour hand that any of the cards make.
    pub fn best_honour(&self, hand: CardSet) -> Option<Play> {
        let honours = Kind::Quads.bit() | Kind::StraightFlush.bit() | self.bombs;
        let mut best = None;
        self.each_of_kinds(hand, honours, |cards| best = best.max(self.classify(cards)));
        best
    }
}
