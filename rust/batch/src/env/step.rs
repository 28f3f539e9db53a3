//! Tables, described to the seats that are to move there.

use bigtwo_core::cpu::{Cpu, Plain, prefetch};
use bigtwo_core::encode::{self, ALL_HANDS_SIZE, MOVE_FEATURE_SIZE, OBSERVATION_SIZE};
use bigtwo_core::{CardSet, MAX_SEATS, Rules, SeatSet, Sight, View, with_cpu};
use bigtwo_search::{Interrupted, Partitioner};

use super::block::{Block, Decision};
use super::log::{Log, LoggedTurn, Turns};
use super::slot::Slot;
use super::upcoming::Upcoming;
use crate::{Stopped, front};

/// Observations are too many for the cache, so each is fetched this many rows before it is written.
const ROWS_AHEAD: usize = 10;

/// A table as its seat to move finds it.
#[derive(Clone, Copy, Debug)]
pub struct Position<'a> {
    pub sight: Sight,
    /// The cards that each other seat is known to hold.
    pub known: [CardSet; MAX_SEATS],
    /// Every hand, for a critic.
    pub hands: &'a [CardSet; MAX_SEATS],
    /// The legal moves, in the order that actions index.
    pub moves: &'a [CardSet],
    /// Every turn of the hand, those that the seat did not [see](LoggedTurn::is_seen_by) included.
    pub turns: Turns<'a>,
}

/// How many tables a step describes, and how many legal moves they have in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StepSize {
    pub tables: usize,
    pub moves: usize,
}

/// Room for a step of some [size](StepSize). `docs/learning.md` gives the layouts.
///
/// `all_hands`, `move_features` and the histories are empty if they are not wanted.
pub struct StepArrays<'a> {
    pub seats: &'a mut [i8],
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
}

impl<'a> StepArrays<'a> {
    pub(super) fn front(&mut self, StepSize { tables, moves }: StepSize) -> StepArrays<'a> {
        StepArrays {
            seats: front(&mut self.seats, tables),
            observations: front(&mut self.observations, tables),
            moves: front(&mut self.moves, moves),
            move_ends: front(&mut self.move_ends, tables),
            all_hands: front(&mut self.all_hands, tables),
            move_features: front(&mut self.move_features, moves),
            history: self.history,
            history_moves: front(&mut self.history_moves, tables * self.history),
            history_seats: front(&mut self.history_seats, tables * self.history),
        }
    }

    /// Describes one table, from the view of its seat to move. No other hand is in it.
    pub fn describe_view(
        &mut self,
        view: &View,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let (rules, mut moves) = (&*view.rules, Vec::new());
        if let Some(choices) = view.sight.choices {
            let _ = choices.try_each(rules, |cards| {
                moves.push(cards);
                std::ops::ControlFlow::Continue(())
            });
        }
        let mut log = Log::new(1)?;
        log.replace(0, view.transcript.turns.iter().map(LoggedTurn::from))?;
        let (sight, known, hands) = (view.sight, view.known, &[CardSet::EMPTY; MAX_SEATS]);
        let position = Position { sight, known, hands, moves: &moves, turns: log.turns(0) };
        self.move_ends[0] = moves.len() as i64;
        self.moves.iter_mut().zip(&moves).for_each(|(mask, cards)| *mask = cards.mask());
        self.seats[0] = sight.seat.index() as i8;
        self.observations[0] = view.observation();
        let partitioner = &mut Partitioner::new(rules);
        Ok(self.write_extras(Plain, rules, (0, 0), &position, partitioner, keep_going)?)
    }

    /// Describes the tables of a block that wait for `seats`, whose moves follow `moves_before`.
    pub(super) fn describe_block(
        &mut self,
        rules: &Rules,
        (block, upcoming): (&Block, Upcoming),
        seats: Option<SeatSet>,
        moves_before: usize,
        partitioner: &mut Partitioner,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        let all = block.slots.iter().zip(&block.decisions);
        let tables = all.clone().filter(|(_, decision)| decision.is_among(seats));
        // Apart, so that the usual case has no test for each table.
        match seats {
            None => self.write_tables(rules, (block, upcoming), all, moves_before),
            Some(_) => self.write_tables(rules, (block, upcoming), tables, moves_before),
        }
        if self.all_hands.is_empty() && self.move_features.is_empty() && self.history == 0 {
            return Ok(());
        }
        with_cpu!(|cpu| {
            let mut moves = 0;
            let rows = (0..block.slots.len()).filter(|&row| block.decisions[row].is_among(seats));
            for (row, position) in rows.map(|row| block.position(rules, row)).enumerate() {
                let Some(position) = &position else {
                    self.clear_extras(row);
                    continue;
                };
                self.write_extras(cpu, rules, (row, moves), position, partitioner, keep_going)?;
                moves += position.moves.len();
            }
            Ok(())
        })
    }

    fn write_tables<'b>(
        &mut self,
        rules: &Rules,
        (block, upcoming): (&Block, Upcoming),
        tables: impl Iterator<Item = (&'b Slot, &'b Decision)> + Clone,
        moves_before: usize,
    ) {
        with_cpu!(|cpu| {
            let decisions = tables.clone().map(|(_, decision)| decision);
            let (rows, mut moves) = (self.seats.iter_mut().zip(&mut *self.move_ends), moves_before);
            for (decision, (seat, end)) in decisions.clone().zip(rows) {
                moves += decision.move_count as usize;
                (*seat, *end) = (decision.seat.map_or(-1, |seat| seat.index() as i8), moves as i64);
            }
            block.copy_moves(decisions, self.moves);
            for (row, (slot, decision)) in tables.clone().enumerate() {
                upcoming.fetch_to_read(row);
                let later = self.observations.as_ptr().wrapping_add(row + ROWS_AHEAD);
                prefetch(later.addr(), OBSERVATION_SIZE);
                let observation = &mut self.observations[row];
                match decision.seat {
                    Some(seat) => {
                        let known = &slot.known(seat);
                        encode::observation(cpu, rules, (&slot.state, seat), known, observation);
                    }
                    None => observation.fill(0),
                }
            }
        });
    }

    #[inline(always)]
    fn write_extras(
        &mut self,
        cpu: impl Cpu,
        rules: &Rules,
        (row, first_move): (usize, usize),
        position: &Position,
        partitioner: &mut Partitioner,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        let Position { sight, hands, moves, turns, .. } = position;
        if let Some(all_hands) = self.all_hands.get_mut(row) {
            encode::all_hands(cpu, rules, sight, hands, all_hands);
        }
        if self.history > 0 {
            self.write_history(row, turns.iter().filter(|turn| turn.is_seen_by(sight.seat)));
        }
        if let Some(features) = self.move_features.get_mut(first_move..first_move + moves.len()) {
            for (&cards, features) in moves.iter().zip(&mut *features) {
                encode::move_features(cpu, rules.read(cards), sight.hand - cards, features);
            }
            let write = |index: usize, plays| encode::fewest_plays(plays, &mut features[index]);
            partitioner.count_after(sight.hand, moves, write, keep_going)?;
        }
        Ok(())
    }

    /// The latest turn comes last, and the row is padded at its start.
    fn write_history(&mut self, row: usize, turns: impl DoubleEndedIterator<Item = LoggedTurn>) {
        let moves = &mut self.history_moves[row * self.history..][..self.history];
        let seats = &mut self.history_seats[row * self.history..][..self.history];
        let mut padding = self.history;
        for turn in turns.rev().take(self.history) {
            padding -= 1;
            (moves[padding], seats[padding]) = (turn.cards().mask(), turn.seat().index() as i8);
        }
        moves[..padding].fill(0);
        seats[..padding].fill(-1);
    }

    fn clear_extras(&mut self, row: usize) {
        if let Some(all_hands) = self.all_hands.get_mut(row) {
            all_hands.fill(0);
        }
        self.write_history(row, std::iter::empty());
    }
}
