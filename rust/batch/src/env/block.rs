//! The tables that one thread takes at a time.

use std::collections::TryReserveError;
use std::sync::Arc;

use bigtwo_core::cpu::prefetch;
use bigtwo_core::{CardSet, Kind, MAX_SEATS, Play, Rules, Seat, SeatSet, State, on_cpu, with_cpu};

use super::dealer::Dealer;
use super::log::Log;
use super::slot::Slot;
use super::upcoming::Upcoming;
use super::{EnvOptions, Position, StepSize};
use crate::seating::{Clock, Seating};
use crate::simulate::payoffs;
use crate::{Stopped, filled, try_push};

/// One for each bit of a word.
pub(super) const MOST_TABLES: usize = 64;
/// Moves are copied so many at a time, since a loop over the true number would be mispredicted.
const RUN: usize = 8;

/// Some of a block's tables, one bit each.
///
/// Like tables take the same branches, so each kind gets a loop of its own. That spares the
/// processor most of its wrong guesses, and lets the compiler drop what the kind does not need.
#[derive(Clone, Copy, Debug, Default)]
struct Rows(u64);

impl Rows {
    #[inline]
    fn add_if(&mut self, row: usize, condition: bool) {
        self.0 |= u64::from(condition) << row;
    }

    #[inline]
    fn contains(self, row: usize) -> bool {
        self.0 >> row & 1 == 1
    }

    #[inline]
    fn among(self, other: Rows) -> Rows {
        Rows(self.0 & other.0)
    }

    #[inline]
    fn without(self, other: Rows) -> Rows {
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

/// The seat that a table waits for, and where its moves are. A finished table has neither.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Decision {
    pub seat: Option<Seat>,
    first_move: u32,
    pub move_count: u32,
}

impl Decision {
    #[inline]
    fn new(state: &State, first_move: usize, end: usize) -> Decision {
        let (first_move, move_count) = (first_move as u32, (end - first_move) as u32);
        Decision { seat: state.to_move(), first_move, move_count }
    }

    /// Whether its table has a row in a step for these seats; None stands for all tables.
    #[inline]
    pub fn is_among(&self, seats: Option<SeatSet>) -> bool {
        seats.is_none_or(|seats| self.seat.is_some_and(|seat| seats.contains(seat)))
    }
}

#[derive(Debug)]
pub(super) struct Block {
    pub slots: Vec<Slot>,
    pub log: Log,
    pub decisions: Vec<Decision>,
    moves: Vec<CardSet>,
    /// The tables whose hands the last step ended, with their payoffs.
    pub ended: Vec<(usize, [i64; MAX_SEATS])>,
    pub clock: Clock,
    /// The number of the last step that it began.
    pub step: u64,
    /// The tables where that step made the caller's move.
    acted: Rows,
    /// The tables where it went on from there, after saving a checkpoint.
    played_on: Rows,
}

impl Block {
    pub fn new(slots: Vec<Slot>, log: Log) -> Result<Block, TryReserveError> {
        let (decisions, moves, ended) = (filled(slots.len())?, Vec::new(), Vec::new());
        let (acted, played_on, clock) = Default::default();
        Ok(Block { slots, log, decisions, moves, ended, clock, step: 0, acted, played_on })
    }

    #[inline]
    pub fn moves_of(&self, decision: &Decision) -> &[CardSet] {
        &self.moves[decision.first_move as usize..][..decision.move_count as usize]
    }

    pub fn upcoming(&self) -> Upcoming {
        let (spans, next_turns) = self.log.addresses();
        let (slots, decisions) = (self.slots.as_ptr().addr(), self.decisions.as_ptr().addr());
        Upcoming { slots, decisions, moves: self.moves.as_ptr().addr(), spans, next_turns }
    }

    /// None if the hand is over.
    #[inline(always)]
    pub fn position(&self, rules: &Rules, row: usize) -> Option<Position<'_>> {
        let (slot, decision) = (&self.slots[row], &self.decisions[row]);
        let seat = decision.seat?;
        Some(Position {
            sight: slot.state.sight_to_move(rules, seat),
            known: slot.known(seat),
            hands: slot.state.hands(),
            moves: self.moves_of(decision),
            turns: self.log.turns(row),
        })
    }

    /// Makes the caller's moves, if it has any yet, and plays on to its next decisions. Their moves
    /// are then to be [listed](Block::list_moves).
    pub fn advance(
        &mut self,
        options: &EnvOptions,
        dealer: &Dealer,
        seating: &mut Seating,
        actions: Option<&[i64]>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let rules = &*options.rules;
        std::mem::take(&mut self.played_on).for_each(|row| self.log.forget_last_hand(row));
        self.acted = Rows::default();
        self.ended.clear();
        let unsettled = match actions {
            Some(actions) => {
                let over = with_cpu!(|_cpu| self.act(rules, dealer, actions))?;
                if options.skip_forced || !options.line_up.is_empty() { self.acted } else { over }
            }
            None => Rows(u64::MAX >> (MOST_TABLES - self.slots.len())),
        };
        for row in unsettled {
            self.slots[row].save_checkpoint(self.log.end(row));
            self.played_on.add_if(row, true);
            self.play_on(row, options, dealer, seating, actions.is_some(), keep_going)?;
        }
        self.clock += seating.take_clock();
        Ok(())
    }

    /// Undoes as much of the last step as was done.
    pub fn undo(&mut self, rules: &Arc<Rules>, dealer: &Dealer) -> Result<(), TryReserveError> {
        let (acted, played_on) =
            (std::mem::take(&mut self.acted), std::mem::take(&mut self.played_on));
        for row in Rows(acted.0 | played_on.0) {
            if !played_on.contains(row) {
                self.slots[row].save_checkpoint(self.log.end(row));
            }
            let turns = acted.contains(row).into();
            self.slots[row].return_to_checkpoint(rules, dealer, (&mut self.log, row), turns);
        }
        self.list_moves(rules, self.upcoming())
    }

    /// Returns the tables whose hands the moves end.
    #[inline(always)]
    fn act(
        &mut self,
        rules: &Rules,
        dealer: &Dealer,
        actions: &[i64],
    ) -> Result<Rows, TryReserveError> {
        let mut chosen = [CardSet::EMPTY; MOST_TABLES];
        let [mut waiting, mut plays, mut larger, mut over] = [Rows::default(); 4];
        // Where a pass would end the trick, and where the move empties a hand.
        let [mut closing, mut going_out] = [Rows::default(); 2];
        for (row, (decision, &action)) in self.decisions.iter().zip(actions).enumerate() {
            if decision.seat.is_some() {
                let cards = self.moves[decision.first_move as usize + action as usize];
                let state = &self.slots[row].state;
                waiting.add_if(row, true);
                closing.add_if(row, state.trick().waiting.len() == 1);
                going_out.add_if(row, state.hands()[state.trick().next] == cards);
                plays.add_if(row, !cards.is_empty());
                larger.add_if(row, cards.len() > 1);
                chosen[row % MOST_TABLES] = cards;
            }
        }
        macro_rules! play_at {
            ($rows:expr, |$cards:pat_param| $play:expr) => {
                for row in $rows {
                    let (slot, $cards) = (&mut self.slots[row], chosen[row]);
                    slot.play(rules, dealer, (&mut self.log, row), $play)?;
                    self.acted.add_if(row, true);
                    over.add_if(row, slot.state.is_over());
                }
            };
        }
        // The end of a hand needs all of its slot.
        going_out.for_each(|row| prefetch((&raw const self.slots[row]).addr(), size_of::<Slot>()));
        let (passes, singles) = (waiting.without(plays), plays.without(larger).without(going_out));
        for rows in [passes.without(closing), passes.among(closing)] {
            play_at!(rows, |_| Play::PASS);
        }
        play_at!(singles, |cards| rules.single(cards));
        play_at!(plays.without(singles), |cards| rules.read(cards));
        Ok(over)
    }

    /// Plays one table's bots and forced turns, and settles its hand if that ends.
    #[inline(never)]
    fn play_on(
        &mut self,
        row: usize,
        options: &EnvOptions,
        dealer: &Dealer,
        seating: &mut Seating,
        mut has_acted: bool,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let (rules, slot, log) = (&*options.rules, &mut self.slots[row], &mut self.log);
        let mut skip_forced = options.skip_forced;
        seating.begin_moves();
        with_cpu!(|cpu| loop {
            let Some((seat, choices)) = slot.state.to_move().zip(slot.state.choices(rules)) else {
                if has_acted || !options.auto_reset {
                    try_push(&mut self.ended, (slot.number.table, payoffs(rules, &slot.state)))?;
                }
                if !options.auto_reset {
                    return Ok(());
                }
                // A hand in which the caller had no say is dropped. Some rules force every
                // move, so the next hand then stops at a forced turn too.
                skip_forced &= std::mem::take(&mut has_acted);
                slot.deal_next(rules, dealer, (log, row));
                seating.begin_moves();
                continue;
            };
            let mut rng = slot.streams[seat].clone();
            let view = || slot.game(&options.rules, dealer, log.turns(row)).view(seat);
            let play = match seating.choose(&slot.state, seat, view, &mut rng, keep_going)? {
                Some(play) => play,
                None if skip_forced && choices.count(rules, cpu) == 1 => {
                    on_cpu!(cpu, rules.read(choices.nth(rules, cpu, 0)))
                }
                None => return Ok(()),
            };
            slot.streams[seat] = rng;
            slot.play(rules, dealer, (log, row), play)?;
        })
    }

    pub fn list_moves(&mut self, rules: &Rules, upcoming: Upcoming) -> Result<(), TryReserveError> {
        let moves = &mut self.moves;
        moves.clear();
        with_cpu!(|cpu| {
            let [mut leads, mut singles, mut pairs, mut larger] = [Rows::default(); 4];
            for (row, slot) in self.slots.iter().enumerate() {
                let size = slot.state.trick().table.cards().len();
                leads.add_if(row, size == 0);
                singles.add_if(row, size == 1);
                pairs.add_if(row, size == 2);
                larger.add_if(row, size > 2);
            }
            for row in singles {
                upcoming.fetch_to_play(row);
                let (state, first_move) = (&self.slots[row].state, moves.len());
                match state.choices(rules) {
                    Some(choices) if choices.at_least(Kind::Pair).is_void() => {
                        choices.below(Kind::Pair).append(rules, cpu, moves)?;
                        self.decisions[row] = Decision::new(state, first_move, moves.len());
                    }
                    _ => larger.add_if(row, true),
                }
            }
            for rows in [pairs, larger, leads] {
                for row in rows {
                    upcoming.fetch_to_play(row);
                    let (state, first_move) = (&self.slots[row].state, moves.len());
                    if let Some(choices) = state.choices(rules) {
                        choices.append(rules, cpu, moves)?;
                    }
                    self.decisions[row] = Decision::new(state, first_move, moves.len());
                }
            }
            Ok(())
        })
    }

    /// Writes the moves of these decisions end to end.
    #[inline(always)]
    pub fn copy_moves<'d>(
        &self,
        decisions: impl Iterator<Item = &'d Decision>,
        mut masks: &mut [u64],
    ) {
        let all = &self.moves[..];
        for decision in decisions {
            let (moves, count) =
                (&all[decision.first_move as usize..], decision.move_count as usize);
            let mut copied = 0;
            while copied < count
                && let Some(from) = moves[copied..].first_chunk::<RUN>()
                && let Some(to) = masks[copied..].first_chunk_mut::<RUN>()
            {
                (*to, copied) = (from.map(CardSet::mask), copied + RUN);
            }
            (copied..count).for_each(|index| masks[index] = moves[index].mask());
            masks = &mut masks[count..];
        }
    }

    /// Its part of a step for these seats.
    pub fn size(&self, seats: Option<SeatSet>) -> StepSize {
        if seats.is_none() {
            return StepSize { tables: self.slots.len(), moves: self.moves.len() };
        }
        let chosen = self.decisions.iter().filter(|decision| decision.is_among(seats));
        chosen.fold(StepSize::default(), |size, each| StepSize {
            tables: size.tables + 1,
            moves: size.moves + each.move_count as usize,
        })
    }
}
