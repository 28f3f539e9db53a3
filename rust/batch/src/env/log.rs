//! The turns of a block's tables.

use std::collections::TryReserveError;
use std::ops::Range;

pub use bigtwo_bots::LoggedTurn;
use bigtwo_core::cpu::prefetch;

use super::keys::Keys;
use crate::filled;

/// The initial length of each table's ring. It doubles whenever a table needs more.
const FIRST_DEPTH: usize = RUN;
/// The turns that fill a cache line.
const RUN: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Line([LoggedTurn; RUN]);

/// Which of a table's turns are kept, by their numbers since it joined the block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    /// The oldest turn kept. The last hand stays until the step that ended it cannot be undone.
    kept: usize,
    first: usize,
    end: usize,
}

/// A ring of turns for each table, interleaved a line at a time. Tables move in step, so one step's
/// turns are near each other in memory, and one table's are in few lines.
#[derive(Debug)]
pub(super) struct Log {
    spans: Vec<Span>,
    lines: Vec<Line>,
    /// The length of a ring, a power of two.
    depth: usize,
    /// The turns that the tables had before joining the block, end to end, and each table's range.
    /// They come before turn 0. A list is quicker to copy than a ring, and adjacent copies of a
    /// table share one range.
    inherited: Vec<LoggedTurn>,
    inherited_ranges: Vec<Range<u32>>,
    /// For each table, if keys are wanted.
    pub keys: Vec<Keys>,
}

impl Log {
    pub fn new(tables: usize, keys: bool) -> Result<Log, TryReserveError> {
        Ok(Log {
            spans: filled(tables)?,
            lines: filled(tables)?,
            depth: FIRST_DEPTH,
            inherited: Vec::new(),
            inherited_ranges: filled(tables)?,
            keys: filled(if keys { tables } else { 0 })?,
        })
    }

    /// Gives a new table its hand's `count` earlier turns, which `append` adds to the list's end.
    #[inline]
    pub fn inherit(
        &mut self,
        row: usize,
        count: usize,
        append: impl FnOnce(&mut Vec<LoggedTurn>),
    ) -> Result<(), TryReserveError> {
        // The first call reserves room for this many turns at every table.
        let tables = if self.inherited.is_empty() && count > 0 { self.spans.len() } else { 1 };
        self.inherited.try_reserve(tables * (count + 2 * RUN))?;
        append(&mut self.inherited);
        let end = self.inherited.len() as u32;
        self.inherited_ranges[row] = end - count as u32..end;
        Ok(())
    }

    /// Gives a new table the turns of the one before it.
    pub fn inherit_again(&mut self, row: usize) {
        self.inherited_ranges[row] = self.inherited_ranges[row - 1].clone();
    }

    #[inline]
    fn place(&self, row: usize, number: usize) -> usize {
        (number & (self.depth - 1)) / RUN * self.spans.len() + row
    }

    #[inline(always)]
    pub fn push(&mut self, row: usize, turn: LoggedTurn) -> Result<(), TryReserveError> {
        let Span { kept, end, .. } = self.spans[row];
        if end - kept == self.depth {
            self.deepen()?;
        }
        let place = self.place(row, end);
        (self.lines[place].0[end % RUN], self.spans[row].end) = (turn, end + 1);
        Ok(())
    }

    /// Doubles the rings. A turn's new place is its old one in one of the halves, so copy to both.
    #[cold]
    fn deepen(&mut self) -> Result<(), TryReserveError> {
        self.lines.try_reserve_exact(self.lines.len())?;
        self.lines.extend_from_within(..);
        self.depth *= 2;
        Ok(())
    }

    /// The turns of a table's present hand.
    #[inline]
    pub fn turns(&self, row: usize) -> Turns<'_> {
        Turns { log: self, row }
    }

    /// The addresses of the spans, and of the lines for the next turns of tables that move in step.
    pub fn addresses(&self) -> (usize, usize) {
        let next_turns = &self.lines[self.place(0, self.spans[0].end)..];
        (self.spans.as_ptr().addr(), next_turns.as_ptr().addr())
    }

    /// Prefetches the entries that locate a table's turns.
    #[inline]
    pub fn fetch_places(&self, row: usize) {
        prefetch(self.spans.as_ptr().wrapping_add(row).addr(), 1);
        prefetch(self.inherited_ranges.as_ptr().wrapping_add(row).addr(), 1);
    }

    /// The number of the table's next turn.
    pub fn end(&self, row: usize) -> usize {
        self.spans[row].end
    }

    /// Begins a hand at turn `number`, and drops the turns from there on.
    pub fn begin_hand(&mut self, row: usize, number: usize) {
        if number == 0 {
            self.inherited_ranges[row] = 0..0;
        }
        self.spans[row] = Span { first: number, end: number, ..self.spans[row] };
    }

    pub fn forget_last_hand(&mut self, row: usize) {
        self.spans[row].kept = self.spans[row].first;
    }

    /// Goes back to turn `number`, which is in the oldest hand that is kept.
    pub fn rewind(&mut self, row: usize, number: usize) {
        let kept = self.spans[row].kept;
        self.spans[row] = Span { kept, first: kept, end: number };
    }

    /// Drops all the turns that a table has made.
    pub fn clear(&mut self, row: usize) {
        self.spans[row] = Span::default();
    }
}

/// The turns of one table's hand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turns<'a> {
    log: &'a Log,
    row: usize,
}

impl<'a> Turns<'a> {
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = LoggedTurn> {
        self.inherited().iter().copied().chain(self.made())
    }

    #[inline]
    pub fn len(self) -> usize {
        self.inherited().len() + self.made().len()
    }

    /// Appends the last `count` turns to a list, or all if there are fewer. It copies whole lines,
    /// so it may append other turns before them.
    #[inline(always)]
    pub fn append_last(self, count: usize, turns: &mut Vec<LoggedTurn>) {
        let (Turns { log, row }, Span { first, end, .. }) = (self, self.log.spans[self.row]);
        if let inherited @ [_, ..] = self.inherited() {
            turns.extend_from_slice(
                &inherited[(inherited.len() + end).saturating_sub(count).min(inherited.len())..],
            );
        }
        for line in first.max(end.saturating_sub(count)) / RUN..end.div_ceil(RUN) {
            turns.extend_from_slice(&log.lines[log.place(row, line * RUN)].0);
        }
        turns.truncate(turns.len() - end.wrapping_neg() % RUN);
    }

    /// Prefetches the turns.
    #[inline]
    pub fn fetch(self) {
        let (Turns { log, row }, Span { first, end, .. }) = (self, self.log.spans[self.row]);
        for line in first / RUN..end.div_ceil(RUN) {
            prefetch(std::ptr::from_ref(&log.lines[log.place(row, line * RUN)]).addr(), 1);
        }
    }

    #[inline]
    fn inherited(self) -> &'a [LoggedTurn] {
        let Range { start, end } = self.log.inherited_ranges[self.row];
        let end = if self.log.spans[self.row].first == 0 { end } else { start };
        &self.log.inherited[start as usize..end as usize]
    }

    #[inline]
    fn made(self) -> impl DoubleEndedIterator<Item = LoggedTurn> + ExactSizeIterator {
        let (Turns { log, row }, span) = (self, self.log.spans[self.row]);
        (span.first..span.end).map(move |number| log.lines[log.place(row, number)].0[number % RUN])
    }
}
