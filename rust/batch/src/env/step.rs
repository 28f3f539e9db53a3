//! Tables, described to the seats that are to move there.

use bigtwo_bots::{Position, Scores};
use bigtwo_core::cpu::{Cpu, prefetch};
use bigtwo_core::encode::{self, ALL_HANDS_SIZE, MOVE_FEATURE_SIZE, OBSERVATION_SIZE};
use bigtwo_core::{CardSet, MAX_SEATS, Rules, Seat, with_cpu};
use bigtwo_search::{Interrupted, Partitioner};

use super::block::Block;
use super::log::{Log, LoggedTurn};
use super::rows::Rows;
use super::slot::Slot;
use super::upcoming::Upcoming;
use crate::{Stopped, front};

/// Observations do not fit in the cache, so each is prefetched this many rows ahead.
const ROWS_AHEAD: usize = 10;

/// How many tables a step describes, and how many legal moves they have in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StepSize {
    pub tables: usize,
    pub moves: usize,
}

/// Room for a step of some [size](StepSize). `docs/learning.md` gives the layouts.
///
/// `all_hands`, `move_features`, the histories and `keys` are empty if they are not wanted.
pub struct StepArrays<'a> {
    pub seats: &'a mut [i8],
    /// See [`Position::table`].
    pub tables: &'a mut [i64],
    pub observations: &'a mut [[u8; OBSERVATION_SIZE]],
    pub moves: &'a mut [u64],
    /// Where each table's moves end.
    pub move_ends: &'a mut [i64],
    pub all_hands: &'a mut [[u8; ALL_HANDS_SIZE]],
    pub move_features: &'a mut [[u8; MOVE_FEATURE_SIZE]],
    /// The turns in each table's row of the two histories.
    pub history: usize,
    pub history_moves: &'a mut [u64],
    pub history_seats: &'a mut [i8],
    pub keys: &'a mut [[u64; 2]],
}

impl<'a> StepArrays<'a> {
    pub(super) fn front(&mut self, StepSize { tables, moves }: StepSize) -> StepArrays<'a> {
        StepArrays {
            seats: front(&mut self.seats, tables),
            tables: front(&mut self.tables, tables),
            observations: front(&mut self.observations, tables),
            moves: front(&mut self.moves, moves),
            move_ends: front(&mut self.move_ends, tables),
            all_hands: front(&mut self.all_hands, tables),
            move_features: front(&mut self.move_features, moves),
            history: self.history,
            history_moves: front(&mut self.history_moves, tables * self.history),
            history_seats: front(&mut self.history_seats, tables * self.history),
            keys: front(&mut self.keys, tables),
        }
    }

    /// Describes some positions, each with its row of `listed`. It reveals no real hidden card.
    pub fn describe(
        &mut self,
        positions: &[Position],
        listed: &Scores,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let masks = listed.moves.iter().map(|(play, _)| play.cards().mask());
        self.moves.iter_mut().zip(masks).for_each(|(cell, mask)| *cell = mask);
        self.move_ends.iter_mut().zip(listed.ends()).for_each(|(cell, &end)| *cell = end as i64);
        with_cpu!(|cpu| for (row, position) in positions.iter().enumerate() {
            self.seats[row] = position.sight.seat.index() as i8;
            self.tables[row] = position.table as i64;
            let later = self.observations.as_ptr().wrapping_add(row + ROWS_AHEAD);
            prefetch(later.addr(), OBSERVATION_SIZE);
            position.write_observation(cpu, &mut self.observations[row]);
        });
        let Some(rules) = positions.first().map(Position::rules) else { return Ok(()) };
        if self.history > 0 || !self.all_hands.is_empty() {
            with_cpu!(|cpu| for (row, position) in positions.iter().enumerate() {
                self.write_history(row, position.history());
                if let Some(cells) = self.all_hands.get_mut(row) {
                    let hands = position.shown_hands().unwrap_or(&[CardSet::EMPTY; MAX_SEATS]);
                    let order = (position.sight.seat, position.sight.trick.rotation);
                    encode::all_hands(cpu, rules, order, hands, cells);
                }
            });
        }
        if !self.move_features.is_empty() {
            let moves: Vec<CardSet> = listed.moves.iter().map(|(play, _)| play.cards()).collect();
            let starts = std::iter::once(&0).chain(listed.ends());
            let rows = (positions.iter().zip(starts.zip(listed.ends())))
                .map(|(position, (&start, &end))| (position.sight.hand, &moves[start..end]));
            self.write_move_features(rules, rows, &mut Partitioner::new(rules), keep_going)?;
        }
        Ok(())
    }

    /// Describes the tables of a block, whose moves start at index `moves_before`. Rows of tables
    /// that are not `changed` must already be in the arrays. Rows of moves are always written.
    pub(super) fn describe_block(
        &mut self,
        rules: &Rules,
        (block, upcoming): (&Block, Upcoming),
        (changed, moves_before): (Rows, usize),
        partitioner: &mut Partitioner,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        let table = |row: usize| (&block.slots[row], block.decisions[row].seat);
        with_cpu!(|cpu| {
            let (rows, mut moves) = (self.seats.iter_mut().zip(&mut *self.move_ends), moves_before);
            for (decision, (seat, end)) in block.decisions.iter().zip(rows) {
                moves += decision.move_count as usize;
                (*seat, *end) = (decision.seat.map_or(-1, |seat| seat.index() as i8), moves as i64);
            }
            self.tables.copy_from_slice(&block.table_numbers);
            block.copy_moves(self.moves);
            if changed == block.rows() {
                for row in 0..block.slots.len() {
                    upcoming.fetch_to_read(row);
                    self.write_observation(cpu, rules, row, table(row));
                }
            } else {
                for row in changed {
                    self.write_observation_now(cpu, rules, row, table(row));
                }
            }
        });
        if self.history > 0 || !self.all_hands.is_empty() || !self.keys.is_empty() {
            let latest = &mut Vec::new();
            with_cpu!(|cpu| for row in changed {
                self.write_optional(cpu, rules, row, table(row), (&block.log, row), latest);
            });
        }
        let rows = block.slots.iter().zip(&block.decisions).map(|(slot, decision)| {
            (slot.state.hands()[decision.seat.unwrap_or_default()], block.moves_of(decision))
        });
        self.write_move_features(rules, rows, partitioner, keep_going)
    }

    /// Writes an observation and prefetches a later row, for rows that are written in order.
    #[inline(always)]
    pub(super) fn write_observation(
        &mut self,
        cpu: impl Cpu,
        rules: &Rules,
        row: usize,
        table: (&Slot, Option<Seat>),
    ) {
        let later = self.observations.as_ptr().wrapping_add(row + ROWS_AHEAD);
        prefetch(later.addr(), OBSERVATION_SIZE);
        self.write_observation_now(cpu, rules, row, table);
    }

    #[inline(always)]
    fn write_observation_now(
        &mut self,
        cpu: impl Cpu,
        rules: &Rules,
        row: usize,
        (slot, to_move): (&Slot, Option<Seat>),
    ) {
        let cells = &mut self.observations[row];
        match to_move {
            Some(seat) => {
                encode::observation(cpu, rules, (&slot.state, seat), &slot.known(seat), cells);
            }
            None => cells.fill(0),
        }
    }

    /// Writes one table's row of `all_hands`, the histories and `keys`. `latest` is scratch space.
    #[inline(always)]
    pub(super) fn write_optional(
        &mut self,
        cpu: impl Cpu,
        rules: &Rules,
        row: usize,
        (slot, to_move): (&Slot, Option<Seat>),
        (log, row_in_log): (&Log, usize),
        latest: &mut Vec<LoggedTurn>,
    ) {
        if let Some(key) = self.keys.get_mut(row) {
            *key = to_move.map_or([0; 2], |seat| log.keys[row_in_log].of_seat(seat));
        }
        match (self.all_hands.get_mut(row), to_move) {
            (Some(cells), Some(seat)) => {
                let order = (seat, slot.state.trick().rotation);
                encode::all_hands(cpu, rules, order, slot.state.hands(), cells);
            }
            (Some(cells), None) => cells.fill(0),
            (None, _) => {}
        }
        match to_move {
            _ if self.history == 0 => {}
            Some(_) if !rules.options().bombs_out_of_turn => {
                let turns = log.turns(row_in_log);
                latest.clear();
                turns.append_last(self.history, latest);
                self.write_latest(row, &latest[latest.len() - turns.len().min(self.history)..]);
            }
            Some(seat) => {
                let seen = log.turns(row_in_log).iter().filter(|turn| turn.is_seen_by(seat));
                self.write_history(row, seen.map(|turn| (turn.seat(), turn.cards())));
            }
            None => self.write_history(row, std::iter::empty()),
        }
    }

    /// `rows` has each table's hand and its moves.
    pub(super) fn write_move_features<'m>(
        &mut self,
        rules: &Rules,
        rows: impl Iterator<Item = (CardSet, &'m [CardSet])>,
        partitioner: &mut Partitioner,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        let mut all = &mut *self.move_features;
        if all.is_empty() {
            return Ok(());
        }
        with_cpu!(|cpu| {
            for (hand, moves) in rows.filter(|(_, moves)| !moves.is_empty()) {
                let features = front(&mut all, moves.len());
                for (&cards, features) in moves.iter().zip(&mut *features) {
                    encode::move_features(cpu, rules.read(cards), hand - cards, features);
                }
                let write = |index: usize, plays| encode::fewest_plays(plays, &mut features[index]);
                partitioner.count_after(hand, moves, write, keep_going)?;
            }
            Ok(())
        })
    }

    /// A quicker [`StepArrays::write_history`], for turns that are all visible and fit in the row.
    #[inline(always)]
    fn write_latest(&mut self, row: usize, turns: &[LoggedTurn]) {
        let moves = &mut self.history_moves[row * self.history..][..self.history];
        let seats = &mut self.history_seats[row * self.history..][..self.history];
        prefetch(moves.as_ptr().wrapping_add(ROWS_AHEAD * self.history).addr(), size_of_val(moves));
        let padding = self.history - turns.len();
        if padding > 0 {
            moves.fill(0);
            seats.fill(-1);
        }
        moves[padding..].iter_mut().zip(turns).for_each(|(cell, turn)| *cell = turn.cards().mask());
        let seats = seats[padding..].iter_mut();
        seats.zip(turns).for_each(|(cell, turn)| *cell = turn.seat().index() as i8);
    }

    /// The latest turn comes last, and the row is padded at its start.
    fn write_history(
        &mut self,
        row: usize,
        turns: impl DoubleEndedIterator<Item = (Seat, CardSet)>,
    ) {
        if self.history == 0 {
            return;
        }
        let moves = &mut self.history_moves[row * self.history..][..self.history];
        let seats = &mut self.history_seats[row * self.history..][..self.history];
        let mut padding = self.history;
        for (seat, cards) in turns.rev().take(self.history) {
            padding -= 1;
            (moves[padding], seats[padding]) = (cards.mask(), seat.index() as i8);
        }
        moves[..padding].fill(0);
        seats[..padding].fill(-1);
    }
}
