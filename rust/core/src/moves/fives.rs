//! Plays of five cards, and of seven, that use no joker.

use std::hint::select_unpredictable;

use super::Query;
use super::groups::{Flow, GO_ON, Group, Pairs, Singles, Spread, Subsets, Triples};
use super::visitors::Visitor;
use crate::cards::bits;
use crate::cpu::Cpu;
use crate::options::StraightFlush;
use crate::runs::RunInfo;
use crate::{CardSet, Kind, Rules, on_cpu};

/// The suits, one bit each, of which five or more are held.
#[inline]
fn long_suits(hand: CardSet) -> u64 {
    let is_long = |suit| u64::from((hand & CardSet::of_suit(suit)).len() >= 5) << suit;
    is_long(0) | is_long(1) | is_long(2) | is_long(3)
}

#[inline]
fn flushes_in(hand: CardSet) -> u32 {
    let in_suit = |suit| Subsets(hand & CardSet::of_suit(suit), 5).count();
    in_suit(0) + in_suit(1) + in_suit(2) + in_suit(3)
}

/// The full houses whose triple is among the cards `high`.
#[inline(always)]
fn houses_in(hand: CardSet, high: CardSet) -> u32 {
    let [_, _, tripled, fours] = (hand & high).ranks_held();
    let (tripled, fours) = (tripled.len() as u32, fours.len() as u32);
    let threes = tripled - fours;
    // Each triple goes with each pair of another rank. Four cards make 4 triples and 6 pairs.
    (threes + 4 * fours) * Pairs::of(hand).count() - 3 * threes - 4 * 6 * fours
}

/// Visits a group without its single-suit sets. `suited` is how many of those it has.
#[inline(always)]
pub(super) fn visit_unsuited(
    cpu: impl Cpu,
    group: impl Group,
    suited: u32,
    to: &mut impl Visitor,
) -> Flow {
    if suited == 0 {
        to.visit(cpu, group)
    } else {
        to.visit(cpu, group.only(|cards| !cards.is_suited()).numbering(group.count() - suited))
    }
}

impl Rules {
    /// False if the hand surely makes no play of five or more cards. It has no branch.
    #[inline]
    pub fn may_make_five(&self, hand: CardSet) -> bool {
        (hand.len() >= 5) & (self.may_hold_five(hand.naturals(), u16::MAX) | hand.has_joker())
    }

    /// False if the hand surely makes no bomb.
    #[inline]
    pub(crate) fn may_hold_bomb(&self, hand: CardSet) -> bool {
        let smallest = 5 - usize::from(self.bombs & Kind::BareQuads.bit() != 0);
        (hand.len() >= smallest) & (self.may_hold_five(hand.naturals(), 0) | hand.has_joker())
    }

    /// False if the hand, which has no joker, surely has no play of five or more among `kinds`.
    #[inline(always)]
    pub(super) fn may_hold_five(&self, hand: CardSet, kinds: u16) -> bool {
        let [held, paired, tripled, fours] = hand.ranks_held();
        if kinds & (Kind::Straight.bit() | Kind::Flush.bit() | Kind::FullHouse.bit()) == 0 {
            return fours.0 | self.runs.suited_within(hand) != 0;
        }
        let houses = select_unpredictable(paired.without_lowest().is_empty(), fours, tripled);
        // Adding 3 takes a suit of five or more past 7.
        let length = |suit| (hand & CardSet::of_suit(suit)).len() as u64 + 3;
        let flushes = (length(0) | length(1) | length(2) | length(3)) / 8;
        self.runs.within(held, 0) | flushes | houses.0 != 0
    }
}

impl Query<'_> {
    #[inline(always)]
    pub(super) fn fives(&self, cpu: impl Cpu, to: &mut impl Visitor) -> Flow {
        let hand = self.hand.naturals();
        if self.rules.runs.suited_within(hand) == 0 {
            self.straights(cpu, hand, false, to)?;
            self.flushes(cpu, hand, to)?;
        } else {
            on_cpu!(cpu, self.around_suited_runs(cpu, hand, to))?;
        }
        self.houses_and_quads(cpu, hand, to)
    }

    pub(super) fn has_full_house(&self) -> bool {
        self.wants(Kind::FullHouse)
            && houses_in(self.hand.naturals(), self.ranks_above_table(Kind::FullHouse)) > 0
    }

    /// Whether any five cards of one suit beat the table, whichever kind they classify as.
    #[inline]
    pub(super) fn wants_all_suited(&self) -> bool {
        self.wants(Kind::Flush)
            && self.wants(Kind::StraightFlush)
            && self.table.kind() < Kind::Flush
    }

    /// For a run of the same level as the table's straight: the hand without the deciding cards
    /// that are too low to beat it.
    #[inline]
    pub(super) fn usable_in(&self, run: &RunInfo, hand: CardSet) -> CardSet {
        let table_decider = run.deciders.0.trailing_zeros() as usize + self.table.grade() % 4;
        hand - (run.deciders - self.rules.above_strength(table_decider))
    }

    /// The lowest level of run that may beat the table.
    #[inline]
    pub(super) fn lowest_level(&self) -> usize {
        if self.table.kind() == Kind::Straight { self.table.grade() / 4 } else { 0 }
    }

    #[inline(always)]
    pub(super) fn straights(
        &self,
        cpu: impl Cpu,
        hand: CardSet,
        has_suited_run: bool,
        to: &mut impl Visitor,
    ) -> Flow {
        if !self.wants(Kind::Straight) {
            return GO_ON;
        }
        let rules = self.rules;
        let without = |card: CardSet| rules.runs.within(hand.ranks() - card.ranks(), 0);
        let unwanted = to.required().map_or(0, without);
        for start in bits(rules.runs.within(hand.ranks(), self.lowest_level()) & !unwanted) {
            let run = rules.runs.at(start);
            let usable =
                if self.table.power() >= run.power { self.usable_in(run, hand) } else { hand };
            let runs = Spread::<5>::of(usable, run.ranks.0);
            if has_suited_run {
                visit_unsuited(cpu, runs, usable.suits_with(run.ranks), to)?;
            } else {
                to.visit(cpu, runs)?;
            }
        }
        GO_ON
    }

    #[inline(always)]
    pub(super) fn flushes(&self, cpu: impl Cpu, hand: CardSet, to: &mut impl Visitor) -> Flow {
        if !self.wants(Kind::Flush) {
            return GO_ON;
        }
        if self.table.kind() != Kind::Flush && to.passes_over(hand, flushes_in) {
            return GO_ON;
        }
        for suit in bits(long_suits(hand)) {
            let suit = suit.trailing_zeros() as usize;
            let flushes = Subsets(hand & CardSet::of_suit(suit), 5);
            if self.table.kind() != Kind::Flush {
                to.visit(cpu, flushes)?;
            } else if let Some(tops) = self.rules.fives.tops_above(self.table) {
                let count = flushes.count() - Subsets(flushes.0 - tops, 5).count();
                to.visit(cpu, flushes.only(|cards| cards.intersects(tops)).numbering(count))?;
            } else {
                let power = |cards: CardSet| self.rules.flush(cards, cards.ranks(), suit).power();
                to.visit(cpu, flushes.only(|cards| power(cards) > self.table.power()))?;
            }
        }
        GO_ON
    }

    /// The top cards of the flushes that beat the table; None if flushes compare by all five ranks.
    #[inline]
    fn flush_tops(&self) -> Option<CardSet> {
        match self.table.kind() {
            _ if !self.wants(Kind::Flush) => Some(CardSet::EMPTY),
            Kind::Flush => self.rules.fives.tops_above(self.table),
            _ => Some(CardSet::NATURALS),
        }
    }

    /// Straights, flushes and straight flushes for the rare hand in which they overlap.
    #[inline(always)]
    fn around_suited_runs(&self, cpu: impl Cpu, hand: CardSet, to: &mut impl Visitor) -> Flow {
        self.straights(cpu, hand, true, to)?;
        for suit in bits(long_suits(hand)) {
            let held = hand & CardSet::of_suit(suit.trailing_zeros() as usize);
            let (suited, accepted) =
                (Subsets(held, 5), |cards| self.accepts(self.rules.classify_five(cards)));
            if self.wants_all_suited() {
                to.visit(cpu, suited)?;
            } else if let Some(tops) = self.flush_tops() {
                // Count them all as flushes, and then correct the count for the few that are runs.
                let mut count = suited.count() - Subsets(held - tops, 5).count();
                for run in bits(self.rules.runs.suited_within(held)) {
                    let cards = held & self.rules.runs.at(run).ranks.cards();
                    count = count + u32::from(accepted(cards)) - u32::from(cards.intersects(tops));
                }
                to.visit(cpu, suited.only(accepted).numbering(count))?;
            } else {
                to.visit(cpu, suited.only(accepted))?;
            }
        }
        self.sevens(cpu, CardSet::EMPTY, to)
    }

    #[inline(always)]
    pub(super) fn houses_and_quads(
        &self,
        cpu: impl Cpu,
        hand: CardSet,
        to: &mut impl Visitor,
    ) -> Flow {
        let [.., fours] = hand.ranks_held();
        let high = self.ranks_above_table(Kind::FullHouse);
        if self.wants(Kind::FullHouse)
            && !to.passes_over(
                hand,
                #[inline(always)]
                |hand| houses_in(hand, high),
            )
        {
            Triples::of(hand & high).each(
                #[inline(always)]
                |triple| to.visit(cpu, Pairs::of(hand - triple).plus(triple)),
            )?;
        }
        if self.wants(Kind::Quads) {
            for rank in bits(fours.0 & self.ranks_above_table(Kind::Quads).0) {
                let four = CardSet(rank * 15);
                to.visit(cpu, Singles(hand - four).plus(four))?;
            }
        }
        GO_ON
    }

    /// The seven-card straight flushes that have exactly these jokers.
    #[inline(always)]
    pub(super) fn sevens(&self, cpu: impl Cpu, jokers: CardSet, to: &mut impl Visitor) -> Flow {
        let (rules, hand) = (self.rules, self.hand.naturals());
        if rules.options.straight_flush != StraightFlush::PlusTwo
            || !self.wants(Kind::StraightFlush)
        {
            return GO_ON;
        }
        for (run, suit) in rules.suited_runs(hand | jokers) {
            if !self.accepts(Some(rules.straight_flush(hand, run, suit))) {
                continue;
            }
            // Seven cards can hold several runs. Each set is listed only under its best run.
            let five = run.ranks.cards() & CardSet::of_suit(suit);
            let is_best = |cards| rules.classify_seven(cards).is_some_and(|best| best.1 == five);
            for used in 5 - jokers.len()..=5 {
                let extras = Subsets(hand - five, 7 - jokers.len() - used);
                Subsets(hand & five, used).each(
                    #[inline(always)]
                    |core| to.visit(cpu, extras.plus(core | jokers).only(is_best)),
                )?;
            }
        }
        GO_ON
    }
}
