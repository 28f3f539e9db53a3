//! Fetching the next block while this one is worked on.
//!
//! A step's observations push the tables out of the cache. Asked for all at once, a block's memory
//! would keep the processor waiting; a table at a time, it arrives behind other work.

use std::borrow::Borrow;

use bigtwo_core::cpu::prefetch;

use super::block::{Block, Decision};
use super::log::{Line, Span};
use super::slot::Slot;

/// About what a table's moves take, on average.
const MOVE_BYTES: usize = 32;

/// Where a block's busy memory is. These are only addresses, since another thread may have it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Upcoming {
    pub slots: usize,
    pub decisions: usize,
    pub moves: usize,
    pub spans: usize,
    pub next_turns: usize,
}

impl Upcoming {
    /// Each block, with the one after it. The last has itself.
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

    /// Asks for what describing one table will read.
    #[inline]
    pub fn fetch_to_read(&self, row: usize) {
        prefetch(self.slots + row * size_of::<Slot>(), Slot::BUSY_BYTES);
        prefetch(self.decisions + row * size_of::<Decision>(), 1);
        prefetch(self.moves + row * MOVE_BYTES, 1);
    }

    /// Asks for what a move at one table will touch.
    #[inline]
    pub fn fetch_to_play(&self, row: usize) {
        self.fetch_to_read(row);
        prefetch(self.spans + row * size_of::<Span>(), 1);
        prefetch(self.next_turns + row * size_of::<Line>(), 1);
    }
}
