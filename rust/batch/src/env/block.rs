//! The tables that one thread takes at a time.

use std::collections::TryReserveError;
use std::sync::Arc;

use bigtwo_bots::forced;
use bigtwo_core::cpu::prefetch;
use bigtwo_core::{CardSet, Game, Kind, Play, Rules, Seat, State, with_cpu};

use super::dealer::Dealer;
use super::log::{Log, LoggedTurn};
use super::rows::{Ended, MOST_TABLES, Rows};
use super::slot::Slot;
use super::upcoming::Upcoming;
use super::{EnvOptions, StepSize};
use crate::room_for;
use crate::simulate::payoffs;

/// Moves are copied this many at a time, since a loop over the exact number would be mispredicted.
const RUN: usize = 8;
/// The list of moves is rebuilt once it is this many times as long as the part in use.
const MOST_SLACK: usize = 8;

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
}

#[derive(Debug)]
pub(super) struct Block {
    pub slots: Vec<Slot>,
    pub log: Log,
    pub decisions: Vec<Decision>,
    /// The moves of `decisions`, mixed with stale ones from steps in which only some tables moved.
    moves: Vec<CardSet>,
    /// How many of `moves` are in use.
    move_count: usize,
    pub ended: Ended,
    /// The previous step's `ended`, for an undo.
    ended_before: Ended,
    /// The tables that the last step was asked to move.
    pub moved: Rows,
    /// The address of the source slot that was last copied into this block.
    last_copied: usize,
    /// Each slot's table number, kept contiguous so that a step can copy them at once.
    pub table_numbers: Vec<i64>,
    /// The tables that wait for a bot.
    pub for_bots: Rows,
    /// The number of the last step that it began.
    pub step: u64,
    /// The tables where that step made the caller's move.
    acted: Rows,
    /// The tables where that step saved a checkpoint and played on past the caller's move.
    played_on: Rows,
    /// The tables where the caller moved in the present hand during that step.
    has_acted: Rows,
    /// The tables that stop at a forced turn, whatever the options.
    stops_at_forced: Rows,
}

impl Block {
    /// An empty block with room for `tables` tables, which must all be added.
    pub fn new(tables: usize, options: &EnvOptions) -> Result<Block, TryReserveError> {
        let (ended, ended_before, moved) = Default::default();
        let (for_bots, acted, played_on, has_acted, stops_at_forced) = Default::default();
        Ok(Block {
            slots: room_for(tables)?,
            log: Log::new(tables, options.keys)?,
            decisions: room_for(tables)?,
            moves: room_for(tables * RUN)?,
            move_count: 0,
            ended,
            ended_before,
            moved,
            last_copied: 0,
            table_numbers: room_for(tables)?,
            for_bots,
            step: 0,
            acted,
            played_on,
            has_acted,
            stops_at_forced,
        })
    }

    /// Adds a table, whose moves have yet to be listed. See [`Slot::new`].
    pub fn add(
        &mut self,
        rules: &Rules,
        dealer: Dealer,
        so_far: Option<&Game>,
    ) -> Result<(), TryReserveError> {
        let (row, turns) = (self.slots.len(), so_far.map_or(&[][..], Game::history));
        self.log.inherit(row, turns.len(), |all| all.extend(turns.iter().map(LoggedTurn::from)))?;
        self.slots.push(Slot::new(rules, dealer, so_far, self.log.keys.get_mut(row)));
        self.table_numbers.push(self.slots[row].table_number as i64);
        self.decisions.push(Decision::default());
        Ok(())
    }

    /// Adds a copy of another block's table, with a number of its own if one is given.
    #[inline(always)]
    pub fn add_copy(
        &mut self,
        (other, its_row): (&Block, usize),
        number: Option<u64>,
    ) -> Result<(), TryReserveError> {
        let (row, slot, decision) =
            (self.slots.len(), &other.slots[its_row], &other.decisions[its_row]);
        let address = std::ptr::from_ref(slot).addr();
        if std::mem::replace(&mut self.last_copied, address) == address {
            self.log.inherit_again(row);
            self.decisions.push(self.decisions[row - 1]);
        } else {
            let (turns, moves) = (other.log.turns(its_row), other.moves_of(decision));
            self.log.inherit(row, turns.len(), |all| turns.append_last(turns.len(), all))?;
            self.decisions.push(Decision { first_move: self.moves.len() as u32, ..*decision });
            self.moves.try_reserve(moves.len())?;
            self.moves.extend_from_slice(moves);
        }
        self.move_count += decision.move_count as usize;
        self.slots.extend_from_slice(std::slice::from_ref(slot));
        self.slots[row].table_number = number.unwrap_or(slot.table_number);
        self.table_numbers.push(self.slots[row].table_number as i64);
        if let Some(keys) = self.log.keys.get_mut(row) {
            *keys = other.log.keys[its_row];
        }
        other.ended.payoffs(its_row).map_or(Ok(()), |payoffs| self.ended.add(row, payoffs))
    }

    /// Prefetches what [`Block::fetch_to_copy`] reads.
    #[inline]
    pub fn fetch_places(&self, row: usize) {
        prefetch(self.decisions.as_ptr().wrapping_add(row).addr(), 1);
        self.log.fetch_places(row);
    }

    /// Prefetches what a copy of one table reads.
    #[inline]
    pub fn fetch_to_copy(&self, row: usize) {
        prefetch(std::ptr::from_ref(&self.slots[row]).addr(), size_of::<Slot>());
        prefetch(
            self.moves.as_ptr().wrapping_add(self.decisions[row].first_move as usize).addr(),
            1,
        );
        self.log.turns(row).fetch();
    }

    #[inline]
    pub fn rows(&self) -> Rows {
        Rows::first(self.slots.len())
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

    /// Makes the caller's moves, if there are any, at the `moving` tables. Then it plays on as far
    /// as [`Block::play_on`] does.
    pub fn advance(
        &mut self,
        options: &EnvOptions,
        actions: Option<&[i64]>,
        moving: Rows,
    ) -> Result<(), TryReserveError> {
        let rules = &*options.rules;
        std::mem::take(&mut self.played_on).for_each(|row| self.log.forget_last_hand(row));
        (self.acted, self.for_bots, self.stops_at_forced) = Default::default();
        std::mem::swap(&mut self.ended, &mut self.ended_before);
        self.ended.clear();
        self.moved = moving;
        let unsettled = match actions {
            Some(actions) => {
                let over = with_cpu!(|_cpu| self.act(rules, actions))?;
                if options.skip_forced || options.has_bots() { self.acted } else { over }
            }
            None => moving,
        };
        self.has_acted = self.acted;
        for row in unsettled {
            self.slots[row].save_checkpoint(self.log.end(row));
            self.played_on.add_if(row, true);
            self.play_on(row, options)?;
        }
        Ok(())
    }

    /// Undoes as much of the last step as was done.
    pub fn undo(&mut self, rules: &Arc<Rules>) -> Result<(), TryReserveError> {
        let (acted, played_on) =
            (std::mem::take(&mut self.acted), std::mem::take(&mut self.played_on));
        for row in acted.with(played_on) {
            if !played_on.contains(row) {
                self.slots[row].save_checkpoint(self.log.end(row));
            }
            let turns = acted.contains(row).into();
            self.slots[row].return_to_checkpoint(rules, (&mut self.log, row), turns);
            self.table_numbers[row] = self.slots[row].table_number as i64;
        }
        self.list_all_moves(rules)?;
        std::mem::swap(&mut self.ended, &mut self.ended_before);
        Ok(())
    }

    /// Makes the caller's moves, and returns the tables whose hands they end.
    #[inline(always)]
    fn act(&mut self, rules: &Rules, actions: &[i64]) -> Result<Rows, TryReserveError> {
        let mut chosen = [CardSet::EMPTY; MOST_TABLES];
        let [mut waiting, mut plays, mut larger, mut over] = [Rows::default(); 4];
        // Where a pass would end the trick, and where the move empties a hand.
        let [mut closing, mut going_out] = [Rows::default(); 2];
        self.moved.each(
            self.slots.len(),
            #[inline(always)]
            |row| {
                let (decision, action) = (&self.decisions[row], actions[row]);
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
            },
        );
        macro_rules! play_at {
            ($rows:expr, |$cards:pat_param| $play:expr) => {
                for row in $rows {
                    let (slot, $cards) = (&mut self.slots[row], chosen[row]);
                    slot.play(rules, (&mut self.log, row), $play)?;
                    self.acted.add_if(row, true);
                    over.add_if(row, slot.state.is_over());
                }
            };
        }
        // Ending a hand reads the whole slot, so prefetch it.
        going_out.for_each(|row| prefetch((&raw const self.slots[row]).addr(), size_of::<Slot>()));
        let (passes, singles) = (waiting.without(plays), plays.without(larger).without(going_out));
        for rows in [passes.without(closing), passes.among(closing)] {
            play_at!(rows, |_| Play::PASS);
        }
        play_at!(singles, |cards| rules.single(cards));
        play_at!(plays.without(singles), |cards| rules.read(cards));
        Ok(over)
    }

    /// Plays one table's forced turns, and settles its hand if that has ended. It stops at a
    /// decision of the caller's, or at a bot's turn, which it notes in `for_bots`.
    #[inline(never)]
    pub fn play_on(&mut self, row: usize, options: &EnvOptions) -> Result<(), TryReserveError> {
        let (rules, slot, log) = (&*options.rules, &mut self.slots[row], &mut self.log);
        with_cpu!(|_cpu| loop {
            let Some(seat) = slot.state.to_move() else {
                let has_acted = self.has_acted.contains(row);
                if has_acted || !options.auto_reset {
                    self.ended.add(row, payoffs(rules, &slot.state))?;
                }
                if !options.auto_reset {
                    return Ok(());
                }
                // A hand that ended with no move by the caller is dropped. Some rules force every
                // move, so the next hand stops at forced turns too, or this loop would never end.
                self.stops_at_forced.add_if(row, !has_acted);
                self.has_acted.remove(row);
                slot.deal_next(rules, (log, row));
                self.table_numbers[row] = slot.table_number as i64;
                continue;
            };
            if options.line_ups.line_ups[0][seat].is_some() {
                self.for_bots.add_if(row, true);
                return Ok(());
            }
            let skips = options.skip_forced && !self.stops_at_forced.contains(row);
            let choices = if skips { slot.state.choices(rules) } else { None };
            let Some(play) = choices.and_then(|choices| forced(rules, &choices)) else {
                return Ok(());
            };
            slot.play(rules, (log, row), play)?;
        })
    }

    pub fn list_all_moves(&mut self, rules: &Rules) -> Result<(), TryReserveError> {
        self.moved = self.rows();
        self.list_moves(rules, self.upcoming())
    }

    /// Lists the moves at the tables that have moved.
    pub fn list_moves(&mut self, rules: &Rules, upcoming: Upcoming) -> Result<(), TryReserveError> {
        let is_anew = self.moved == self.rows() || self.moves.len() > MOST_SLACK * self.move_count;
        let listed = if is_anew { self.rows() } else { self.moved };
        let (moves, kept) = (&mut self.moves, &mut self.move_count);
        if is_anew {
            moves.clear();
            *kept = 0;
        } else {
            listed.for_each(|row| *kept -= self.decisions[row].move_count as usize);
        }
        let before = moves.len();
        with_cpu!(|cpu| {
            let [mut leads, mut singles, mut pairs, mut larger] = [Rows::default(); 4];
            listed.each(
                self.slots.len(),
                #[inline(always)]
                |row| {
                    let size = self.slots[row].state.trick().table.cards().len();
                    leads.add_if(row, size == 0);
                    singles.add_if(row, size == 1);
                    pairs.add_if(row, size == 2);
                    larger.add_if(row, size > 2);
                },
            );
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
            *kept += moves.len() - before;
            Ok(())
        })
    }

    /// Writes the tables' moves end to end.
    #[inline(always)]
    pub fn copy_moves(&self, mut masks: &mut [u64]) {
        let all = &self.moves[..];
        for decision in &self.decisions {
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

    /// The size of this block's part of a step.
    pub fn size(&self) -> StepSize {
        StepSize { tables: self.slots.len(), moves: self.move_count }
    }
}
