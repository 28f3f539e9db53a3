//! The turns of a block's tables, in eight bytes each, since an environment keeps millions.

use std::collections::TryReserveError;
use std::ops::Range;

use bigtwo_core::{CardSet, MAX_SEATS, Seat, Turn};

use super::keys::Keys;
use crate::filled;

const SEAT_SHIFT: u32 = 56;
const DECLINED_OFFER: u64 = 1 << 58;
const MISSED_ANNOUNCEMENT: u64 = 1 << 59;

/// A move's cards, with its seat and its flags in the bits above them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoggedTurn(pub u64);

impl LoggedTurn {
    #[inline]
    pub(crate) fn new(seat: Seat, cards: CardSet, out_of_turn: bool) -> LoggedTurn {
        let declined = u64::from(out_of_turn & cards.is_empty()) * DECLINED_OFFER;
        LoggedTurn(cards.mask() | (seat.index() as u64) << SEAT_SHIFT | declined)
    }

    /// No cards for a pass.
    #[inline]
    pub fn cards(self) -> CardSet {
        CardSet::new(self.0 & CardSet::ALL.mask()).unwrap_or_default()
    }

    #[inline]
    pub fn seat(self) -> Seat {
        Seat::new((self.0 >> SEAT_SHIFT) as usize % MAX_SEATS, MAX_SEATS).unwrap_or_default()
    }

    /// Only the seat itself knows that it declined to bomb out of turn.
    #[inline]
    pub fn is_public(self) -> bool {
        self.0 & DECLINED_OFFER == 0
    }

    #[inline]
    pub fn is_seen_by(self, seat: Seat) -> bool {
        self.is_public() || self.seat() == seat
    }

    pub(crate) fn is_announced(self) -> bool {
        self.0 & MISSED_ANNOUNCEMENT == 0
    }
}

impl From<&Turn> for LoggedTurn {
    fn from(turn: &Turn) -> LoggedTurn {
        let missed = u64::from(turn.missed_announcement) * MISSED_ANNOUNCEMENT;
        LoggedTurn(LoggedTurn::new(turn.seat, turn.play.cards(), turn.out_of_turn).0 | missed)
    }
}

/// The first room for each table's turns. It doubles whenever a table needs more.
const FIRST_DEPTH: usize = 4;

/// Which of a table's turns are kept, by their numbers since it joined the block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    /// The last hand's turns stay until the step that ended it can no longer be undone.
    kept: usize,
    first: usize,
    end: usize,
}

/// A ring of turns for each table, interleaved. Tables move in step, so one step's turns are
/// neighbours in memory; a list for each table would cost a cache miss at every turn.
#[derive(Debug)]
pub(super) struct Log {
    spans: Vec<Span>,
    cells: Vec<LoggedTurn>,
    /// The length of a ring, a power of two.
    depth: usize,
    /// The turns that the tables came with, end to end, and which are whose. They go before turn 0.
    /// A list is quicker to copy than a ring, and neighbouring copies of a table share their part.
    inherited: Vec<LoggedTurn>,
    inherited_ranges: Vec<Range<u32>>,
    /// For each table, if keys are wanted.
    pub keys: Vec<Keys>,
}

impl Log {
    pub fn new(tables: usize, keys: bool) -> Result<Log, TryReserveError> {
        Ok(Log {
            spans: filled(tables)?,
            cells: filled(tables * FIRST_DEPTH)?,
            depth: FIRST_DEPTH,
            inherited: Vec::new(),
            inherited_ranges: filled(tables)?,
            keys: filled(if keys { tables } else { 0 })?,
        })
    }

    /// Gives a new table the `count` turns that its hand has had.
    #[inline]
    pub fn inherit(
        &mut self,
        row: usize,
        count: usize,
        append: impl FnOnce(&mut Vec<LoggedTurn>),
    ) -> Result<(), TryReserveError> {
        let start = self.inherited.len();
        // At first, room for as many at every table.
        self.inherited.try_reserve(if start == 0 { count * self.spans.len() } else { count })?;
        append(&mut self.inherited);
        self.inherited_ranges[row] = start as u32..self.inherited.len() as u32;
        Ok(())
    }

    /// Gives a new table the turns of the one before it.
    pub fn inherit_again(&mut self, row: usize) {
        self.inherited_ranges[row] = self.inherited_ranges[row - 1].clone();
    }

    #[inline]
    fn place(&self, row: usize, number: usize) -> usize {
        (number & (self.depth - 1)) * self.spans.len() + row
    }

    #[inline(always)]
    pub fn push(&mut self, row: usize, turn: LoggedTurn) -> Result<(), TryReserveError> {
        let Span { kept, end, .. } = self.spans[row];
        if end - kept == self.depth {
            self.deepen()?;
        }
        let place = self.place(row, end);
        (self.cells[place], self.spans[row].end) = (turn, end + 1);
        Ok(())
    }

    /// A turn's new place is its old one in one half or the other, so both get a copy.
    #[cold]
    fn deepen(&mut self) -> Result<(), TryReserveError> {
        self.cells.try_reserve_exact(self.cells.len())?;
        self.cells.extend_from_within(..);
        self.depth *= 2;
        Ok(())
    }

    /// The turns of a table's present hand.
    #[inline]
    pub fn turns(&self, row: usize) -> Turns<'_> {
        Turns { log: self, row }
    }

    /// The addresses of the spans, and of the cells for the next turns of tables that move in step.
    pub fn addresses(&self) -> (usize, usize) {
        let next_turns = &self.cells[self.place(0, self.spans[0].end)..];
        (self.spans.as_ptr().addr(), next_turns.as_ptr().addr())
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

    #[inline]
    pub fn append_to(self, turns: &mut Vec<LoggedTurn>) {
        turns.extend_from_slice(self.inherited());
        turns.extend(self.made());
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
        (span.first..span.end).map(move |number| log.cells[log.place(row, number)])
    }
}
