//! Prefetching the next block during the work on this one.
//!
//! A step's observations evict the tables from the cache. Prefetching a whole block at once would
//! stall the processor, so it is done a table at a time, overlapped with other work.

use std::borrow::Borrow;

use bigtwo_core::cpu::prefetch;

use super::block::{Block, Decision};
use super::log::{Line, Span};
use super::slot::Slot;

/// The average size of a table's moves, roughly.
const MOVE_BYTES: usize = 32;

/// The addresses of a block's hot memory. They are not references, as another thread may hold it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Upcoming {
    pub slots: usize,
    pub decisions: usize,
    pub moves: usize,
    pub spans: usize,
    pub next_turns: usize,
}

impl Upcoming {
    /// Pairs each block with the addresses of the next block. The last gets its own.
    pub fn paired<B: Borrow<Block>>(
        blocks: impl ExactSizeIterator<Item = B>,
    ) -> impl ExactSizeIterator<Item = (B, Upcoming)> {
        let (count, mut blocks) = (blocks.len(), blocks.peekable());
        (0..count).map(move |_| {
            let block = blocks.next().expect("they were counted");
            let upcoming = Block::upcoming(blocks.peek().unwrap_or(&block).borrow());
            (block, upcoming)
        })
    }

    /// Prefetches what describing one table will read.
    #[inline]
    pub fn fetch_to_read(&self, row: usize) {
        prefetch(self.slots + row * size_of::<Slot>(), Slot::BUSY_BYTES);
        prefetch(self.decisions + row * size_of::<Decision>(), 1);
        prefetch(self.moves + row * MOVE_BYTES, 1);
    }

    /// Prefetches what a move at one table will touch.
    #[inline]
    pub fn fetch_to_play(&self, row: usize) {
        self.fetch_to_read(row);
        prefetch(self.spans + row * size_of::<Span>(), 1);
        prefetch(self.next_turns + row * size_of::<Line>(), 1);
    }
}
