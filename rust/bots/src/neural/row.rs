//! Writing the inputs of a network, one after another.

use bigtwo_core::{CardSet, RankSet};

use crate::numbers::flag;

/// The length of what [`Row::shape`] writes.
pub const SHAPE_INPUTS: usize = 3 * 13;

/// Close to the amount while it is small, and always between −2 and 2.
#[inline]
pub fn squashed(amount: f32) -> f32 {
    amount / (1.0 + 0.5 * amount.abs())
}

/// `N` inputs, which are 0 until they are written.
pub struct Row<const N: usize> {
    values: [f32; N],
    len: usize,
}

impl<const N: usize> Row<N> {
    #[inline]
    pub fn new() -> Row<N> {
        Row { values: [0.0; N], len: 0 }
    }

    #[inline]
    pub fn put<const COUNT: usize>(&mut self, values: [f32; COUNT]) {
        self.values[self.len..self.len + COUNT].copy_from_slice(&values);
        self.len += COUNT;
    }

    #[inline(always)]
    pub fn flags<const COUNT: usize>(&mut self, flags: [bool; COUNT]) {
        for holds in flags {
            self.put([flag(holds)]);
        }
    }

    /// A flag for each of `count` values from `first` on. Any other value sets none.
    #[inline]
    pub fn one_hot(&mut self, value: usize, first: usize, count: usize) {
        for offset in 0..count {
            self.put([flag(value == first + offset)]);
        }
    }

    /// A flag for each of the 13 ranks.
    #[inline]
    pub fn ranks(&mut self, ranks: RankSet) {
        ranks.iter().for_each(|rank| self.values[self.len + rank] = 1.0);
        self.len += 13;
    }

    /// Flags for the ranks that a hand has once or more, twice or more, and three times or more.
    #[inline(always)]
    pub fn shape(&mut self, hand: CardSet) {
        let [once, twice, three_times, _] = hand.naturals().ranks_held();
        self.ranks(once);
        self.ranks(twice);
        self.ranks(three_times);
    }

    #[inline]
    pub fn skip(&mut self, count: usize) {
        self.len += count;
    }

    #[inline]
    pub fn finish(self) -> [f32; N] {
        assert_eq!(self.len, N);
        self.values
    }
}
