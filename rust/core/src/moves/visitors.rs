//! What can be done with the groups that the generator hands out: count, pick or list.

use super::groups::{Flow, GO_ON, Group, STOP};
use crate::CardSet;
use crate::cpu::Cpu;

pub(crate) trait Visitor {
    fn visit(&mut self, cpu: impl Cpu, group: impl Group) -> Flow;

    /// A card that every wanted play includes. The generator may skip plays without it.
    #[inline]
    fn required(&self) -> Option<CardSet> {
        None
    }

    /// Lets the visitor count or skip the next groups by their total size, which avoids a loop of
    /// unpredictable length. True if it did. `count` gives that size for any subset of `hand`.
    #[inline(always)]
    fn passes_over(&mut self, _hand: CardSet, _count: impl Fn(CardSet) -> u32) -> bool {
        false
    }
}

pub(crate) struct Count(pub u32);

impl Visitor for Count {
    #[inline(always)]
    fn visit(&mut self, _: impl Cpu, group: impl Group) -> Flow {
        self.0 += group.count();
        GO_ON
    }

    #[inline(always)]
    fn passes_over(&mut self, hand: CardSet, count: impl Fn(CardSet) -> u32) -> bool {
        self.0 += count(hand);
        true
    }
}

/// Skips `skip` plays and stops at the next. `found` stays empty if there are too few.
pub(crate) struct Pick {
    pub skip: u32,
    pub found: CardSet,
}

impl Visitor for Pick {
    #[inline(always)]
    fn visit(&mut self, cpu: impl Cpu, group: impl Group) -> Flow {
        let count = group.count();
        if self.skip < count {
            self.found = group.nth(cpu, self.skip);
            return STOP;
        }
        self.skip -= count;
        GO_ON
    }

    #[inline(always)]
    fn passes_over(&mut self, hand: CardSet, count: impl Fn(CardSet) -> u32) -> bool {
        let Some(left) = self.skip.checked_sub(count(hand)) else { return false };
        self.skip = left;
        true
    }
}

pub(crate) struct Each<F>(pub F);

impl<F: FnMut(CardSet) -> Flow> Visitor for Each<F> {
    #[inline(always)]
    fn visit(&mut self, _: impl Cpu, group: impl Group) -> Flow {
        group.each(
            #[inline(always)]
            |cards| self.0(cards),
        )
    }
}

/// Passes on only the plays that have a certain card.
pub(crate) struct Including<'a, V>(pub CardSet, pub &'a mut V);

impl<V: Visitor> Visitor for Including<'_, V> {
    #[inline]
    fn required(&self) -> Option<CardSet> {
        Some(self.0)
    }

    #[inline(always)]
    fn visit(&mut self, cpu: impl Cpu, group: impl Group) -> Flow {
        self.1.visit(cpu, group.including(self.0))
    }

    #[inline(always)]
    fn passes_over(&mut self, hand: CardSet, count: impl Fn(CardSet) -> u32) -> bool {
        let card = self.0;
        self.1.passes_over(
            hand,
            #[inline(always)]
            |hand| count(hand) - count(hand - card),
        )
    }
}
