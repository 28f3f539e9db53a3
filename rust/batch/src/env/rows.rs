//! Sets of a block's tables.

use std::collections::TryReserveError;

use bigtwo_core::MAX_SEATS;

use crate::try_push;

/// One for each bit of a word.
pub(super) const MOST_TABLES: usize = 64;

/// Some of a block's tables, one bit each.
///
/// Similar tables take the same branches, so each kind gets a loop of its own. That avoids most
/// branch mispredictions, and lets the compiler drop what the kind does not need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Rows(u64);

impl Rows {
    /// Rows 0 to `count - 1`. `count` must be at least 1.
    #[inline]
    pub fn first(count: usize) -> Rows {
        Rows(u64::MAX >> (MOST_TABLES - count))
    }

    #[inline]
    pub fn of_mask(mask: &[bool]) -> Rows {
        let mut rows = Rows::default();
        mask.iter().enumerate().for_each(|(row, &is_in)| rows.add_if(row, is_in));
        rows
    }

    /// Visits each row in the set, out of `rows`. If all are in it, a plain range is quicker.
    #[inline(always)]
    pub fn each(self, rows: usize, mut visit: impl FnMut(usize)) {
        if self == Rows::first(rows) {
            for row in 0..rows {
                visit(row);
            }
        } else {
            for row in self {
                visit(row);
            }
        }
    }

    #[inline]
    pub fn add_if(&mut self, row: usize, condition: bool) {
        self.0 |= u64::from(condition) << row;
    }

    #[inline]
    pub fn remove(&mut self, row: usize) {
        self.0 &= !(1 << row);
    }

    #[inline]
    pub fn contains(self, row: usize) -> bool {
        self.0 >> row & 1 == 1
    }

    #[inline]
    pub fn with(self, other: Rows) -> Rows {
        Rows(self.0 | other.0)
    }

    #[inline]
    pub fn among(self, other: Rows) -> Rows {
        Rows(self.0 & other.0)
    }

    #[inline]
    pub fn without(self, other: Rows) -> Rows {
        Rows(self.0 & !other.0)
    }
}

impl Iterator for Rows {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let row = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % MOST_TABLES)?;
        self.0 &= self.0 - 1;
        Some(row)
    }
}

/// The tables whose hands a step has ended, with their payoffs.
#[derive(Debug, Default)]
pub(super) struct Ended {
    rows: Rows,
    pub all: Vec<(usize, [i64; MAX_SEATS])>,
}

impl Ended {
    pub fn clear(&mut self) {
        self.rows = Rows::default();
        self.all.clear();
    }

    pub fn add(&mut self, row: usize, payoffs: [i64; MAX_SEATS]) -> Result<(), TryReserveError> {
        try_push(&mut self.all, (row, payoffs))?;
        self.rows.add_if(row, true);
        Ok(())
    }

    #[inline]
    pub fn payoffs(&self, row: usize) -> Option<[i64; MAX_SEATS]> {
        let found = self.rows.contains(row).then(|| self.all.iter().find(|each| each.0 == row));
        found.flatten().map(|each| each.1)
    }
}
