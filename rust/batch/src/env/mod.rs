//! Thousands of tables, stepped together.

mod block;
mod dealer;
mod log;
mod slot;
mod step;
mod upcoming;

use std::collections::TryReserveError;
use std::sync::Arc;

use bigtwo_core::{Game, IllegalMove, MAX_SEATS, Rng, Rules, SeatSet, View};
use bigtwo_search::{Interrupted, Partitioner, Sampler};
use block::Block;
pub use dealer::FirstHands;
use dealer::{Dealer, HandNumber, Opening};
use log::Log;
pub use log::{LoggedTurn, Turns};
use slot::Slot;
pub use step::{Position, StepArrays, StepSize};
use upcoming::Upcoming;

use crate::seating::{Clock, LineUp, Seating};
use crate::{ResultArrays, Stopped, parallel, room_for};

#[derive(Clone, Debug)]
pub struct EnvOptions {
    pub rules: Arc<Rules>,
    /// The caller plays the seats that have no bot. There must be such a seat.
    pub line_up: LineUp,
    /// Whether a turn with one legal move is played at once.
    pub skip_forced: bool,
    /// Whether a table deals again when its hand ends.
    pub auto_reset: bool,
    /// Whether to time the bots' moves.
    pub timed: bool,
    pub threads: usize,
}

impl EnvOptions {
    fn block_size(&self) -> usize {
        self.line_up.hands_per_task().min(block::MOST_TABLES)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidActions {
    #[error("expected {tables} actions, one for each table, not {given}")]
    Count { tables: usize, given: usize },
    #[error("the action for table {table} is {action}, but its moves are numbered 0 to {}", moves - 1)]
    NoSuchMove { table: usize, action: i64, moves: u32 },
}

/// Why a table cannot take up a [`Snapshot`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotRestored {
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error(transparent)]
    NoMemory(#[from] TryReserveError),
}

/// All that it takes to set a table up again, besides its first hand.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub hands_before: u64,
    pub turns: Vec<LoggedTurn>,
    /// The position of each bot's random stream.
    pub streams: [u64; MAX_SEATS],
}

/// Once it has [started](BatchEnv::advance), each table waits for one of the caller's seats, or has
/// finished if it does not deal again.
///
/// A step counts only when it is [committed](BatchEnv::commit). [`BatchEnv::roll_back`] undoes one
/// that was stopped or abandoned, and must come before any other call.
#[derive(Debug)]
pub struct BatchEnv {
    options: EnvOptions,
    dealer: Dealer,
    tables: usize,
    blocks: Vec<Block>,
    committed_steps: u64,
}

impl BatchEnv {
    /// Seeds or games in `first` must be one for each table.
    pub fn new(
        options: EnvOptions,
        tables: usize,
        seed: u64,
        mut first: FirstHands,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<BatchEnv, Stopped> {
        let (rules, size) = (&options.rules, options.block_size());
        let mut dealer = Dealer { seed, first_seeds: Vec::new(), first_openings: Vec::new() };
        let mut sampler = None;
        match &mut first {
            FirstHands::Dealt => {}
            FirstHands::Seeds(seeds) => dealer.first_seeds = std::mem::take(seeds),
            FirstHands::Games(_) => dealer.first_openings = room_for(tables)?,
            FirstHands::Sampled(view) => {
                dealer.first_openings = room_for(tables)?;
                sampler = Some(Sampler::new(&view.rules, &view.transcript)?);
            }
        }
        let mut new_slot = |table: usize, log: &mut Log| -> Result<Slot, Stopped> {
            let rng = &mut Rng::new(dealer.seed(HandNumber { table, hand: 0 }));
            let sampled = sampler.as_mut().map(|sampler| sampler.game(rng)).transpose()?;
            let given = match &first {
                FirstHands::Games(games) => Some(games[table]),
                _ => sampled.as_ref(),
            };
            let turns = given.map_or(&[][..], Game::history);
            log.replace(table % size, turns.iter().map(LoggedTurn::from))?;
            dealer.first_openings.extend(given.map(Opening::of));
            Ok(Slot::new(rules, &dealer, table, given))
        };
        let mut blocks = room_for(tables.div_ceil(size))?;
        for start in (0..tables).step_by(size) {
            if !keep_going() {
                return Err(Interrupted.into());
            }
            let rows = size.min(tables - start);
            let (mut slots, mut log) = (room_for(rows)?, Log::new(rows)?);
            for table in start..start + rows {
                slots.push(new_slot(table, &mut log)?);
            }
            blocks.push(Block::new(slots, log)?);
        }
        Ok(BatchEnv { options, dealer, tables, blocks, committed_steps: 0 })
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.options.rules
    }

    pub fn tables(&self) -> usize {
        self.tables
    }

    /// Checks that each action is the index of one of its table's moves. A finished table takes any.
    pub fn check(&self, actions: &[i64]) -> Result<(), InvalidActions> {
        if actions.len() != self.tables {
            return Err(InvalidActions::Count { tables: self.tables, given: actions.len() });
        }
        let size = self.options.block_size();
        for (index, (block, actions)) in self.blocks.iter().zip(actions.chunks(size)).enumerate() {
            for (row, (decision, &action)) in block.decisions.iter().zip(actions).enumerate() {
                let moves = decision.move_count;
                if action as u64 >= moves.into() && moves > 0 {
                    let table = index * size + row;
                    return Err(InvalidActions::NoSuchMove { table, action, moves });
                }
            }
        }
        Ok(())
    }

    /// Makes a move at each table, and plays on to the caller's next turns. The actions must have
    /// passed [`BatchEnv::check`]. The first call has none, and only plays up to the first turns.
    pub fn advance(
        &mut self,
        actions: Option<&[i64]>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let (options, dealer, step) = (&self.options, &self.dealer, self.committed_steps + 1);
        let size = options.block_size();
        // Backwards, so that it starts on the blocks that `describe` left in the cache.
        let indices = (0..self.blocks.len()).rev();
        parallel::for_each(
            indices.zip(Upcoming::paired(self.blocks.iter_mut().rev())),
            options.threads,
            keep_going,
            || Seating::new(&options.rules, &options.line_up, options.timed),
            |seating, (index, (block, upcoming)), keep_going| {
                block.step = step;
                let actions = actions.map(|actions| &actions[index * size..]);
                block.advance(options, dealer, seating, actions, keep_going)?;
                Ok(block.list_moves(&options.rules, upcoming)?)
            },
        )
    }

    pub fn commit(&mut self) {
        self.committed_steps += 1;
    }

    /// Takes every table back to where the last committed step left it.
    pub fn roll_back(&mut self, keep_going: &mut dyn FnMut() -> bool) -> Result<(), Stopped> {
        for block in self.blocks.iter_mut().filter(|block| block.step > self.committed_steps) {
            block.undo(&self.options.rules, &self.dealer)?;
            block.step = self.committed_steps;
            if !keep_going() {
                return Err(Interrupted.into());
            }
        }
        Ok(())
    }

    /// The size of a step of all tables or, given `seats`, of those that wait for one of them.
    pub fn step_size(&self, seats: Option<SeatSet>) -> StepSize {
        let sizes = self.blocks.iter().map(|block| block.size(seats));
        sizes.fold(StepSize::default(), |total, size| StepSize {
            tables: total.tables + size.tables,
            moves: total.moves + size.moves,
        })
    }

    /// Fills arrays of that [size](BatchEnv::step_size).
    pub fn describe(
        &self,
        seats: Option<SeatSet>,
        mut arrays: StepArrays,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let (rules, mut moves) = (&*self.options.rules, 0);
        let tasks = Upcoming::paired(self.blocks.iter()).map(|(block, upcoming)| {
            let size = block.size(seats);
            moves += size.moves;
            ((block, upcoming), moves - size.moves, arrays.front(size))
        });
        parallel::for_each(
            tasks,
            self.options.threads,
            keep_going,
            || Partitioner::new(rules),
            |partitioner, (block, moves_before, mut arrays), keep_going| {
                arrays.describe_block(
                    rules,
                    block,
                    seats,
                    moves_before,
                    partitioner,
                    keep_going,
                )?;
                Ok(())
            },
        )
    }

    /// The tables that wait for one of these seats.
    pub fn waiting_for(&self, seats: SeatSet) -> impl Iterator<Item = usize> {
        let decisions = self.blocks.iter().flat_map(|block| &block.decisions).enumerate();
        decisions.filter(move |(_, each)| each.is_among(Some(seats))).map(|(table, _)| table)
    }

    /// Each table that has not finished, in order.
    pub fn positions(&self) -> impl Iterator<Item = Position<'_>> {
        self.blocks.iter().flat_map(|block| {
            (0..block.slots.len()).filter_map(|row| block.position(self.rules(), row))
        })
    }

    /// Into cleared arrays, writes the payoffs of the hands that the last step ended, a row for each
    /// table, and marks those tables and any that had finished before.
    pub fn write_rewards(&self, rewards: &mut [f32], done: &mut [bool]) {
        let players = self.rules().players();
        for &(table, payoffs) in self.blocks.iter().flat_map(|block| &block.ended) {
            let row = &mut rewards[table * players..][..players];
            row.iter_mut().zip(payoffs).for_each(|(reward, payoff)| *reward = payoff as f32);
            done[table] = true;
        }
        if !self.options.auto_reset {
            let decisions = self.blocks.iter().flat_map(|block| &block.decisions);
            done.iter_mut().zip(decisions).for_each(|(done, each)| *done = each.seat.is_none());
        }
    }

    /// Writes how each table's hand has gone so far, and returns the bots' times.
    pub fn write_results(&self, results: &mut ResultArrays) -> Clock {
        for (row, slot) in self.blocks.iter().flat_map(|block| &block.slots).enumerate() {
            results.write_end(row, self.rules(), &slot.state);
        }
        let mut clock = Clock::default();
        self.blocks.iter().for_each(|block| clock += block.clock);
        clock
    }

    /// A table's hand so far, and its seed if it was dealt from one.
    pub fn game(&self, table: usize) -> Option<(Game, Option<u64>)> {
        let size = self.options.block_size();
        let (block, row) = (self.blocks.get(table / size)?, table % size);
        let slot = block.slots.get(row)?;
        let is_dealt = self.dealer.given(slot.number).is_none();
        Some((
            slot.game(self.rules(), &self.dealer, block.log.turns(row)),
            is_dealt.then(|| self.dealer.seed(slot.number)),
        ))
    }

    /// What the seat to move at a table knows; None if it has finished.
    pub fn view(&self, table: usize) -> Option<View> {
        let (game, _) = self.game(table)?;
        Some(game.view(game.state().to_move()?))
    }

    pub fn snapshots(&self) -> impl Iterator<Item = Snapshot> {
        self.blocks.iter().flat_map(|block| {
            block.slots.iter().enumerate().map(|(row, slot)| Snapshot {
                hands_before: slot.number.hand,
                turns: block.log.turns(row).iter().collect(),
                streams: slot.streams.each_ref().map(Rng::position),
            })
        })
    }

    /// Instead of starting, gives a table the [snapshot](BatchEnv::snapshots) of its twin in an
    /// environment that was made alike. [`BatchEnv::roll_back`] then makes the tables ready.
    pub fn restore(&mut self, table: usize, snapshot: Snapshot) -> Result<(), NotRestored> {
        let size = self.options.block_size();
        let (block, row) = (&mut self.blocks[table / size], table % size);
        block.log.replace(row, snapshot.turns)?;
        let (slot, turns) = (&mut block.slots[row], block.log.turns(row));
        slot.resume(&self.options.rules, &self.dealer, snapshot.hands_before, turns)?;
        slot.streams = snapshot.streams.map(Rng::new);
        block.step = self.committed_steps + 1;
        Ok(())
    }
}
