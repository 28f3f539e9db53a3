//! Plays that use a joker. They are grouped by the pattern of their other cards, so that none is
//! generated twice.

use super::counts::wild_houses_in;
use super::fives::visit_unsuited;
use super::groups::{Flow, GO_ON, Group, Pairs, Singles, Spread, Subsets, Triples};
use super::visitors::Visitor;
use super::{FOUR_CARD_KINDS, LARGE_KINDS, Query, below_rank_of};
use crate::cpu::Cpu;
use crate::{CardSet, Kind};

impl Query<'_> {
    #[inline(always)]
    pub(super) fn wild_plays(&self, cpu: impl Cpu, to: &mut impl Visitor) -> Flow {
        let held = self.hand.jokers();
        for jokers in [CardSet(1 << 52), CardSet(1 << 53), CardSet::JOKERS] {
            if !held.contains(jokers) {
                continue;
            }
            self.wild_pairs_and_triples(cpu, jokers, to)?;
            if self.kinds & FOUR_CARD_KINDS != 0 {
                self.wild_fours(cpu, jokers, to)?;
            }
            if self.kinds & LARGE_KINDS != 0 {
                if jokers == CardSet::JOKERS {
                    self.wild_straights::<3>(cpu, jokers, to)?;
                } else {
                    self.wild_straights::<4>(cpu, jokers, to)?;
                }
                self.wild_suited(cpu, jokers, to)?;
                self.wild_houses_and_quads(cpu, jokers, to)?;
                self.sevens(cpu, jokers, to)?;
            }
        }
        GO_ON
    }

    #[inline(always)]
    fn wild_pairs_and_triples(
        &self,
        cpu: impl Cpu,
        jokers: CardSet,
        to: &mut impl Visitor,
    ) -> Flow {
        let (hand, both) = (self.hand.naturals(), jokers == CardSet::JOKERS);
        if self.wants(Kind::Pair) {
            // A joker takes the best suit, so a rank beats the table if any card of it would.
            let ranks = self.above_table().ranks();
            if !both {
                to.visit(cpu, Singles(hand & ranks.cards()).plus(jokers))?;
            } else if !ranks.is_empty() {
                to.visit(cpu, Subsets(jokers, 2))?;
            }
        }
        if self.wants(Kind::Triple) {
            let high = hand & self.ranks_above_table(Kind::Triple);
            if both {
                to.visit(cpu, Singles(high).plus(jokers))?;
            } else {
                to.visit(cpu, Pairs::of(high).plus(jokers))?;
            }
        }
        GO_ON
    }

    #[inline(always)]
    fn wild_fours(&self, cpu: impl Cpu, jokers: CardSet, to: &mut impl Visitor) -> Flow {
        let hand = self.hand.naturals();
        let accepted = |cards| self.accepts(self.rules.classify_four(cards));
        if jokers == CardSet::JOKERS {
            return to.visit(cpu, Subsets(hand, 2).plus(jokers).only(accepted));
        }
        to.visit(cpu, Triples::of(hand).plus(jokers).only(accepted))?;
        if !self.wants(Kind::TwoPair) {
            return GO_ON;
        }
        // The joker pairs the odd card in the best suit, which matters if that is the higher pair.
        let high = self.above_table().ranks().cards();
        Pairs::of(hand).each(
            #[inline(always)]
            |pair| {
                let others = hand - pair.ranks().cards();
                let is_high = pair.intersects(self.above_table());
                let others = if is_high { others } else { others & high };
                to.visit(cpu, Singles(others).plus(pair | jokers))
            },
        )
    }

    /// `N` different ranks of a run, in more than one suit.
    #[inline(always)]
    fn wild_straights<const N: usize>(
        &self,
        cpu: impl Cpu,
        jokers: CardSet,
        to: &mut impl Visitor,
    ) -> Flow {
        if !self.wants(Kind::Straight) {
            return GO_ON;
        }
        let (rules, hand) = (self.rules, self.hand.naturals());
        let gapped = &rules.runs.gapped[4 - N];
        let mut held = gapped.within(hand.ranks(), self.lowest_level());
        while let Some((ranks, least_power)) = gapped.take(&mut held) {
            let straights = Spread::<N>::of(hand, ranks.0).plus(jokers);
            if least_power > self.table.power() {
                visit_unsuited(cpu, straights, hand.suits_with(ranks), to)?;
            } else {
                let accepted = |cards: CardSet| !cards.is_suited() && self.accepts_wild_five(cards);
                to.visit(cpu, straights.only(accepted))?;
            }
        }
        GO_ON
    }

    /// Suited cards with jokers: a flush, a straight flush, or else a straight.
    #[inline(always)]
    fn wild_suited(&self, cpu: impl Cpu, jokers: CardSet, to: &mut impl Visitor) -> Flow {
        let gapped = &self.rules.runs.gapped[jokers.len() - 1];
        for suit in 0..4 {
            let held = self.hand & CardSet::of_suit(suit);
            let suited = Subsets(held, 5 - jokers.len()).plus(jokers);
            if self.wants_all_suited() {
                to.visit(cpu, suited)?;
            } else if suited.count() > 0
                && (self.wants(Kind::Flush) || gapped.within(held.ranks(), 0) != 0)
            {
                to.visit(cpu, suited.only(|cards| self.accepts_wild_five(cards)))?;
            }
        }
        GO_ON
    }

    /// Cards of one or two ranks, one of which is repeated.
    #[inline(always)]
    fn wild_houses_and_quads(&self, cpu: impl Cpu, jokers: CardSet, to: &mut impl Visitor) -> Flow {
        let hand = self.hand.naturals();
        let all_will_do = self.wants(Kind::FullHouse)
            && self.wants(Kind::Quads)
            && self.table.kind() < Kind::FullHouse;
        let accepted = |cards| all_will_do || self.accepts_wild_five(cards);
        let other_ranks =
            |cards: CardSet| Singles(hand - cards.ranks().cards()).plus(cards | jokers);
        if jokers == CardSet::JOKERS {
            to.visit(cpu, Triples::of(hand).plus(jokers).only(accepted))?;
            return Pairs::of(hand).each(
                #[inline(always)]
                |pair| to.visit(cpu, other_ranks(pair).only(accepted)),
            );
        }
        if all_will_do && to.passes_over(hand, wild_houses_in) {
            return GO_ON;
        }
        let [.., fours] = hand.ranks_held();
        for rank in fours.iter() {
            self.visit_alike(cpu, Subsets(CardSet::of_rank(rank), 4).plus(jokers), to)?;
        }
        Triples::of(hand).each(
            #[inline(always)]
            |triple| self.visit_alike(cpu, other_ranks(triple), to),
        )?;
        if !self.wants(Kind::FullHouse) {
            return GO_ON;
        }
        Pairs::of(hand & self.ranks_above_table(Kind::FullHouse)).each(
            #[inline(always)]
            |high| to.visit(cpu, Pairs::of(hand & below_rank_of(high)).plus(high | jokers)),
        )
    }

    /// Visits a group of equally strong plays if the first of them beats the table.
    #[inline(always)]
    fn visit_alike(&self, cpu: impl Cpu, group: impl Group, to: &mut impl Visitor) -> Flow {
        if group.count() > 0 && self.accepts_wild_five(group.nth(cpu, 0)) {
            to.visit(cpu, group)
        } else {
            GO_ON
        }
    }

    #[inline]
    fn accepts_wild_five(&self, cards: CardSet) -> bool {
        self.accepts(self.rules.classify_wild_five(cards))
    }
}
