//! Thousands of tables, stepped together.

mod block;
mod bots;
mod copies;
mod dealer;
mod keys;
mod log;
mod replay;
mod rows;
mod slot;
mod step;
mod upcoming;

use std::sync::Arc;

use bigtwo_bots::{Timing, check};
use bigtwo_core::{Game, Rng, Rules, View};
use bigtwo_search::{Partitioner, Sampler};
use block::Block;
use bots::BotTurns;
pub use copies::{NotRestored, Snapshot};
pub use dealer::{Dealer, FirstHand, Opening};
pub use log::LoggedTurn;
pub use replay::{NotReplayed, Replay, Targets};
use rows::Rows;
pub use step::{StepArrays, StepSize};
use upcoming::Upcoming;

use crate::{LineUps, Stopped, parallel, room_for};

#[derive(Clone)]
pub struct EnvOptions {
    pub rules: Arc<Rules>,
    /// One line-up. The caller plays the seats that have no player, and there must be such a seat.
    pub line_ups: LineUps,
    /// Whether a turn with one legal move is played at once.
    pub skip_forced: bool,
    /// Whether a table deals again when its hand ends.
    pub auto_reset: bool,
    /// Whether steps have keys.
    pub keys: bool,
    pub threads: usize,
}

impl EnvOptions {
    /// A power of two.
    fn block_size(&self) -> usize {
        1 << self.line_ups.hands_per_task().min(rows::MOST_TABLES).ilog2()
    }

    fn has_bots(&self) -> bool {
        !self.line_ups.players.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidActions {
    #[error("expected {tables} actions, one for each table, not {given}")]
    Count { tables: usize, given: usize },
    #[error("the action for table {table} is {action}, but its moves are numbered 0 to {}", moves - 1)]
    NoSuchMove { table: usize, action: i64, moves: u32 },
}

/// Once it has [started](BatchEnv::advance), each table waits for one of the caller's seats, or has
/// finished if it does not deal again.
///
/// A step counts only when it is [committed](BatchEnv::commit). [`BatchEnv::roll_back`] undoes one
/// that was stopped or abandoned, and must come before any other call.
pub struct BatchEnv {
    options: EnvOptions,
    tables: usize,
    block_size: usize,
    blocks: Vec<Block>,
    committed_steps: u64,
}

impl BatchEnv {
    /// `tables` has each table's number, which with the seed fixes its deals, and its first hand.
    pub fn new<'a>(
        options: EnvOptions,
        seed: u64,
        mut tables: impl ExactSizeIterator<Item = (usize, FirstHand<'a>)>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<BatchEnv, Stopped> {
        let (rules, size) = (&options.rules, options.block_size());
        let mut blocks = room_for(tables.len().div_ceil(size))?;
        // Neighbours often have the same view, and a sampler is slow to make.
        let mut last_sampler: Option<(&View, Sampler)> = None;
        while tables.len() > 0 {
            check(keep_going)?;
            let mut block = Block::new(size.min(tables.len()), &options)?;
            for (number, first) in tables.by_ref().take(size) {
                let (mut dealer, sampled) = (Dealer::new(seed, number, first), &mut None);
                let given = match first {
                    FirstHand::Dealt | FirstHand::Seed(_) => None,
                    FirstHand::Game(game, its_seed) => Some((game, its_seed)),
                    FirstHand::Sampled(view) => {
                        let sampler = match last_sampler.take() {
                            Some((last, sampler)) if std::ptr::eq(last, view) => sampler,
                            _ => Sampler::new(&view.rules, &view.transcript)?,
                        };
                        let (_, sampler) = last_sampler.insert((view, sampler));
                        Some((&*sampled.insert(sampler.game(&mut Rng::new(dealer.seed()))?), None))
                    }
                };
                dealer.first_opening = given.map(|(game, seed)| Arc::new(Opening::of(game, seed)));
                block.add(rules, dealer, given.map(|(game, _)| game))?;
            }
            blocks.push(block);
        }
        Ok(BatchEnv::of(options, blocks))
    }

    fn of(options: EnvOptions, blocks: Vec<Block>) -> BatchEnv {
        let (tables, block_size) =
            (blocks.iter().map(|block| block.slots.len()).sum(), options.block_size());
        BatchEnv { options, tables, block_size, blocks, committed_steps: 0 }
    }

    /// A table's block, and its row there.
    #[inline]
    fn place_of(&self, table: usize) -> (&Block, usize) {
        (&self.blocks[table >> self.block_size.ilog2()], table & (self.block_size - 1))
    }

    /// The rows of a block that a mask over all tables picks. With no mask, that is all.
    fn picked(block: &Block, first_table: usize, mask: Option<&[bool]>) -> Rows {
        mask.map_or(block.rows(), |mask| Rows::of_mask(&mask[first_table..][..block.slots.len()]))
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.options.rules
    }

    pub fn tables(&self) -> usize {
        self.tables
    }

    /// Checks that each action is the index of one of its table's moves. It ignores finished
    /// tables, and those that `moving` leaves out. `moving` must have an entry for each table.
    pub fn check(&self, actions: &[i64], moving: Option<&[bool]>) -> Result<(), InvalidActions> {
        if actions.len() != self.tables {
            return Err(InvalidActions::Count { tables: self.tables, given: actions.len() });
        }
        for (block, first) in self.blocks.iter().zip((0..).step_by(self.block_size)) {
            let mut wrong = Rows::default();
            BatchEnv::picked(block, first, moving).each(block.slots.len(), |row| {
                let moves = block.decisions[row].move_count;
                wrong.add_if(row, (actions[first + row] as u64 >= moves.into()) & (moves > 0));
            });
            if let Some(row) = wrong.next() {
                let (table, moves) = (first + row, block.decisions[row].move_count);
                return Err(InvalidActions::NoSuchMove { table, action: actions[table], moves });
            }
        }
        Ok(())
    }

    /// Makes a move at each table, or at those that are `moving`, and plays on to the caller's next
    /// turns. The actions must have passed [`BatchEnv::check`]. The first call has none, and only
    /// plays up to the first turns.
    pub fn advance(
        &mut self,
        actions: Option<&[i64]>,
        moving: Option<&[bool]>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let (options, size, step) = (&self.options, self.block_size, self.committed_steps + 1);
        let crew = || options.line_ups.crew(&options.rules, true, Timing::Off, options.threads);
        let act = |index: usize, block: &mut Block| {
            let (first, moving) = (index * size, BatchEnv::picked(block, index * size, moving));
            block.step = step;
            block.advance(options, actions.map(|actions| &actions[first..]), moving)
        };
        let has_one_driver = options.line_ups.needs_one_driver();
        if has_one_driver {
            self.blocks.iter_mut().enumerate().try_for_each(|(index, block)| act(index, block))?;
            let (mut driver, mut players) = crew();
            let mut turns = BotTurns::new(options, &mut self.blocks);
            driver.run(&mut players, &mut turns, keep_going)?;
        }
        // Backwards, so that it starts on the blocks that `describe` left in the cache.
        let indices = (0..self.blocks.len()).rev();
        parallel::for_each(
            indices.zip(Upcoming::paired(self.blocks.iter_mut().rev())),
            options.threads,
            keep_going,
            || (options.has_bots() && !has_one_driver).then(crew),
            |crew, (index, (block, upcoming)), keep_going| {
                if !has_one_driver {
                    act(index, block)?;
                }
                if let Some((driver, players)) = crew {
                    let mut turns = BotTurns::new(options, std::slice::from_mut(block));
                    driver.run(players, &mut turns, keep_going)?;
                }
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
            block.undo(&self.options.rules)?;
            block.step = self.committed_steps;
            check(keep_going)?;
        }
        Ok(())
    }

    /// The size of the present step.
    pub fn step_size(&self) -> StepSize {
        let sizes = self.blocks.iter().map(Block::size);
        sizes.fold(StepSize::default(), |total, size| StepSize {
            tables: total.tables + size.tables,
            moves: total.moves + size.moves,
        })
    }

    /// Fills arrays of that [size](BatchEnv::step_size). With `have_last_step` they hold the step
    /// before this [advance](BatchEnv::advance), and rows of tables that did not move are not
    /// rewritten.
    pub fn describe(
        &self,
        mut arrays: StepArrays,
        have_last_step: bool,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let (rules, mut moves) = (&*self.options.rules, 0);
        let tasks = Upcoming::paired(self.blocks.iter()).map(|(block, upcoming)| {
            let size = block.size();
            moves += size.moves;
            ((block, upcoming), moves - size.moves, arrays.front(size))
        });
        parallel::for_each(
            tasks,
            self.options.threads,
            keep_going,
            || Partitioner::new(rules),
            |partitioner, (block, moves_before, mut arrays), keep_going| {
                let changed = if have_last_step { block.0.moved } else { block.0.rows() };
                arrays.describe_block(
                    rules,
                    block,
                    (changed, moves_before),
                    partitioner,
                    keep_going,
                )?;
                Ok(())
            },
        )
    }

    /// Writes the payoffs of the hands that the last step ended, a row for each table. It sets
    /// `done` for those tables and for any that had finished before. Both arrays must start
    /// cleared.
    pub fn write_rewards(&self, rewards: &mut [f32], done: &mut [bool]) {
        let players = self.rules().players();
        for (block, first) in self.blocks.iter().zip((0..).step_by(self.block_size)) {
            for &(row, payoffs) in &block.ended.all {
                let cells = &mut rewards[(first + row) * players..][..players];
                cells.iter_mut().zip(payoffs).for_each(|(reward, payoff)| *reward = payoff as f32);
                done[first + row] = true;
            }
        }
        if !self.options.auto_reset {
            let decisions = self.blocks.iter().flat_map(|block| &block.decisions);
            done.iter_mut().zip(decisions).for_each(|(done, each)| *done = each.seat.is_none());
        }
    }

    /// A table's hand so far, and its seed if it was dealt from one.
    pub fn game(&self, table: usize) -> Option<(Game, Option<u64>)> {
        let (block, row) = (table < self.tables).then(|| self.place_of(table))?;
        Some(block.slots[row].game(self.rules(), block.log.turns(row)))
    }
}
