//! All the plays of a hand in a duel, and those that remain for a subset of the hand.

use std::ops::Range;

use bigtwo_core::{CardSet, Choices, Kind, Play, Rules};

use super::super::memo::slot;
use super::super::ranked::{Ranked, Sets, above, each, in_long_suits, rank_of, repeats, weakest};
use super::moves::Move;
use crate::plan::{five_cost, loose_cost, rivals};

/// The most fives in a plan.
const MOST_PLANNED: usize = 3;
/// How many fives are tried as the first of a plan.
const PLAN_WIDTH: usize = 3;

/// A further cost of a five in a plan, by whether the rival was dealt a stronger one. It was tuned.
const PLANNED_FIVE: [i16; 2] = [16, 56];

/// A play of several cards.
#[derive(Clone, Copy)]
pub struct Combination {
    pub played: Move,
    pub play: Play,
    /// The cards that can replace a stronger one in the play without changing the rival's answers.
    pub substitutes: Ranked,
    /// The substitutes that have the same rank as the card that they would replace.
    pub twins: Ranked,
}

/// A summary of a hand's plays of five or more cards, which are all called fives here.
#[derive(Clone, Copy, Default)]
pub struct Fives {
    /// The cards that are in some five.
    pub cards: Ranked,
    /// The greatest power of a five; 0 if there are none.
    pub strongest: u32,
    pub has_bomb: bool,
    /// A promising choice of fives that share no card: their cards, powers (or 0) and cost.
    pub planned: Ranked,
    pub powers: [u32; MOST_PLANNED],
    cost: i16,
}

#[derive(Clone, Copy)]
pub struct Hand {
    pub cards: Ranked,
    pub fives: Fives,
}

impl Hand {
    #[inline]
    pub fn has_singles_only(&self) -> bool {
        self.fives.cards | repeats(self.cards)[0] == 0
    }

    /// The cards that can only be played alone.
    #[inline]
    pub fn lone_cards(&self) -> Ranked {
        Sets::of(self.cards, true).singles & !self.fives.cards
    }

    /// The cards that may be in a flush or a straight flush.
    #[inline]
    pub fn suited_cards(&self) -> Ranked {
        in_long_suits(self.cards) & self.fives.cards
    }

    /// Whether `other` dominates this hand: for each card that `other` lacks, it has a replacement
    /// that makes all the same plays and is no weaker against `rival`.
    #[inline(always)]
    pub fn is_no_better_than(&self, other: Ranked, rival: Ranked) -> bool {
        let (mut own, mut spare) = (self.cards & !other, other & !self.cards);
        if own.count_ones() != spare.count_ones() || own & self.suited_cards() != 0 {
            return false;
        }
        let no_weaker = |card: Ranked| above(rival & (card - 1));
        let lone = self.lone_cards();
        while own & !lone != 0 {
            let card = weakest(own & !lone);
            let (set, twin) =
                (self.cards & rank_of(card), weakest(spare & rank_of(card) & above(card)));
            if twin != 0 {
                (own, spare) = (own ^ card, spare ^ twin);
                continue;
            }
            // A pair that is in no larger play can be replaced by any higher pair.
            if set.count_ones() != 2 || set & (!own | self.fives.cards) != 0 {
                return false;
            }
            let higher = spare & no_weaker(repeats(set)[0]);
            let top = weakest(repeats(higher)[0]);
            // Reject four of a rank: its two pairs cannot be played together as two pair.
            if top == 0 || other & rank_of(top) == rank_of(top) {
                return false;
            }
            (own, spare) = (own ^ set, spare ^ top ^ weakest(higher & rank_of(top)));
        }
        each(own).all(|card| {
            let stand_in = weakest(spare & no_weaker(card));
            spare ^= stand_in;
            stand_in != 0
        })
    }

    /// Whether `played`, which leaves this hand, is dominated by the same play with a substitute.
    ///
    /// That play keeps a stronger card, which can do all that the substitute could have done.
    #[inline]
    pub fn makes_needless(&self, played: &Combination) -> bool {
        played.substitutes & self.cards != 0
            && (played.twins & self.cards & !self.suited_cards() != 0
                || played.substitutes & self.lone_cards() != 0)
    }
}

/// All the combinations of one seat.
pub struct Repertoire {
    pub dealt: Ranked,
    /// From weak to strong.
    pub combinations: Vec<Combination>,
    pub first_five: usize,
    first_bomb: usize,
    /// For each combination: a copy of its cards, for quick scanning, and its cost in a plan.
    cards: Vec<Ranked>,
    costs: Vec<i16>,
    recent: Vec<(Ranked, Fives)>,
}

impl Repertoire {
    /// The repertoires of both hands. `table` counts as one of the rival's plays for each.
    pub fn both(rules: &Rules, hands: [CardSet; 2], table: Play, memory: usize) -> [Self; 2] {
        let plays = hands.map(|hand| {
            let mut plays =
                Choices::plays(rules, hand, Play::PASS).at_least(Kind::Pair).sorted(rules);
            // A duel starts only once no bomb of four cards is left.
            plays.retain(|&play| play.kind() != Kind::BareQuads || !play.is_honour());
            plays
        });
        [0, 1].map(|own| {
            let mut rival = plays[1 - own].clone();
            rival.insert(rival.partition_point(|&play| play < table), table);
            Repertoire::new(rules, hands[own], &plays[own], &rival, memory)
        })
    }

    fn new(rules: &Rules, hand: CardSet, own: &[Play], rival: &[Play], memory: usize) -> Self {
        let first_five = own.partition_point(|play| play.kind() < Kind::Straight);
        let slots = if first_five == own.len() { 1 } else { 1 << (hand.len() - 3).min(17) };
        let cost = |&play: &Play| {
            let is_weak = rival.last().is_some_and(|strongest| strongest.power() > play.power());
            five_cost(rivals(rules, play)) + PLANNED_FIVE[usize::from(is_weak)]
        };
        Repertoire {
            dealt: rules.by_strength(hand),
            combinations: own.iter().map(|&play| combination(rules, hand, play, rival)).collect(),
            first_five,
            first_bomb: own.iter().position(|&play| rules.is_bomb(play)).unwrap_or(own.len()),
            cards: own.iter().map(|play| rules.by_strength(play.cards())).collect(),
            costs: own.iter().map(cost).collect(),
            recent: vec![Default::default(); slots.min(memory / size_of::<(Ranked, Fives)>() + 1)],
        }
    }

    pub fn find(&self, play: Play) -> Option<&Combination> {
        let index = self.combinations.binary_search_by_key(&play, |combination| combination.play);
        Some(&self.combinations[index.ok()?])
    }

    /// Of the first 64 combinations in a range, those that some cards can make.
    #[inline(always)]
    pub fn within(
        &self,
        cards: Ranked,
        range: Range<usize>,
    ) -> impl Iterator<Item = usize> + use<> {
        let start = range.start;
        let scanned = self.cards[start..range.end.min(start + 64)].iter().enumerate();
        let fitting =
            scanned.fold(0, |bits, (at, needed)| bits | u64::from(needed & !cards == 0) << at);
        each(fitting).map(move |bit| start + bit.trailing_zeros() as usize)
    }

    /// What is left of a hand after some of its cards are played.
    #[inline]
    pub fn after(&mut self, hand: &Hand, played: Ranked) -> Hand {
        let cards = hand.cards & !played;
        if played & hand.fives.cards == 0 { Hand { cards, ..*hand } } else { self.hand(cards) }
    }

    #[inline(always)]
    pub fn hand(&mut self, cards: Ranked) -> Hand {
        if cards.count_ones() < 5 {
            return Hand { cards, fives: Fives::default() };
        }
        let slot = slot(&cards, self.recent.len());
        if self.recent[slot].0 != cards {
            self.recent[slot] = (cards, self.find_fives(cards));
        }
        Hand { cards, fives: self.recent[slot].1 }
    }

    fn find_fives(&mut self, cards: Ranked) -> Fives {
        // `loose_cost` reads only ranks, which have the same bits in a `Ranked` as in a `CardSet`.
        let cost_of = |cards| loose_cost(CardSet::new(cards).unwrap_or_default());
        let (mut fives, mut shortlist) = (Fives::default(), [(i16::MAX, 0); PLAN_WIDTH]);
        for chunk in (self.first_five..self.cards.len()).step_by(64) {
            for index in self.within(cards, chunk..self.cards.len()) {
                let five = self.cards[index];
                fives.cards |= five;
                fives.strongest = self.combinations[index].play.power();
                fives.has_bomb = index >= self.first_bomb;
                let mut entry = (cost_of(cards & !five) + self.costs[index], index);
                for kept in &mut shortlist {
                    if entry.0 < kept.0 {
                        std::mem::swap(kept, &mut entry);
                    }
                }
            }
        }
        let mut least = cost_of(cards);
        for (_, index) in shortlist.into_iter().filter(|&(cost, _)| cost != i16::MAX) {
            let rest = self.hand(cards & !self.cards[index]).fives;
            let (planned, cost) = (rest.planned | self.cards[index], rest.cost + self.costs[index]);
            if let [first, second, 0] = rest.powers
                && cost + cost_of(cards & !planned) < least
            {
                least = cost + cost_of(cards & !planned);
                let powers = [self.combinations[index].play.power(), first, second];
                fives = Fives { planned, powers, cost, ..fives };
            }
        }
        fives
    }
}

fn combination(rules: &Rules, hand: CardSet, play: Play, rival: &[Play]) -> Combination {
    // The rival has the same answers to every play from `least_power` up to this one's power.
    let not_stronger = &rival[..rival.partition_point(|other| other.power() <= play.power())];
    let least_power = not_stronger.last().map_or(0, |other| other.power() + 1);
    let (mut substitutes, mut twins) = (CardSet::EMPTY, CardSet::EMPTY);
    let keeps_ranks = !matches!(play.kind(), Kind::Flush | Kind::Quads | Kind::StraightFlush);
    for card in play.cards().iter() {
        let rank = CardSet::of_rank(card.rank());
        let weaker = hand - play.cards() - rules.above(card);
        for substitute in (if keeps_ranks { weaker & rank } else { weaker }).iter() {
            let other = rules.classify((play.cards() - card.alone()) | substitute.alone());
            if other.is_some_and(|other| {
                other.kind() == play.kind() && (least_power..=play.power()).contains(&other.power())
            }) {
                substitutes |= substitute.alone();
                twins |= substitute.alone() & rank;
            }
        }
    }
    let [substitutes, twins] = [substitutes, twins].map(|cards| rules.by_strength(cards));
    Combination { played: Move::of(rules, play), play, substitutes, twins }
}
