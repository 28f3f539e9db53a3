//! Listing moves with few branches that depend on how many there are.

use std::collections::TryReserveError;

use super::groups::{Flow, GO_ON, Group, STOP};
use super::visitors::Visitor;
use crate::CardSet;
use crate::cpu::Cpu;

/// Appends to a list, and stops the generator if there is no memory.
pub(crate) struct Append<'a> {
    pub moves: &'a mut Vec<CardSet>,
    pub failure: Option<TryReserveError>,
}

impl Append<'_> {
    #[inline]
    pub fn push(&mut self, cards: CardSet) -> Flow {
        self.make_room(1)?;
        self.moves.push(cards);
        GO_ON
    }

    /// Appends a move for each bit. It writes `RUN` moves at a time and truncates the excess, since
    /// a loop over the exact number would be mispredicted. So `cards` must also accept 0.
    #[inline(always)]
    pub fn push_bits<const RUN: usize>(
        &mut self,
        mut bits: u64,
        cards: impl Fn(u64) -> CardSet,
    ) -> Flow {
        let end = self.moves.len() + bits.count_ones() as usize;
        loop {
            self.make_room(RUN)?;
            self.moves.extend((0..RUN).map(|_| {
                let lowest = bits & bits.wrapping_neg();
                bits &= bits.wrapping_sub(1);
                cards(lowest)
            }));
            if bits == 0 {
                self.moves.truncate(end);
                return GO_ON;
            }
        }
    }

    /// Appends copies of the `count` moves from `first` on, each XORed with `change`.
    #[inline(always)]
    pub fn repeat(&mut self, first: usize, count: usize, change: u64) -> Flow {
        const RUN: usize = 4;
        let end = self.moves.len() + count;
        self.make_room(count + 2 * RUN)?;
        for start in (first..first + count).step_by(RUN) {
            let last = self.moves.len() - 1;
            let run: [CardSet; RUN] =
                std::array::from_fn(|step| CardSet(self.moves[last.min(start + step)].0 ^ change));
            self.moves.extend_from_slice(&run);
        }
        self.moves.truncate(end);
        GO_ON
    }

    #[inline]
    fn make_room(&mut self, more: usize) -> Flow {
        if self.moves.capacity() - self.moves.len() < more {
            self.failure = self.moves.try_reserve(more).err();
            if self.failure.is_some() {
                return STOP;
            }
        }
        GO_ON
    }
}

impl Visitor for Append<'_> {
    #[inline(always)]
    fn visit(&mut self, _: impl Cpu, group: impl Group) -> Flow {
        group.append_to(self)
    }
}
