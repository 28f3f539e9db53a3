//! Thousands of tables, stepped together.

use std::collections::TryReserveError;
use std::ops::ControlFlow;
use std::sync::Arc;

use bigtwo_bots::Bot;
use bigtwo_core::cpu::{Cpu, Plain};
use bigtwo_core::{
    CardSet, Game, IllegalMove, MAX_SEATS, Rng, Rules, Sight, derive_seed, on_cpu, with_cpu,
};
use bigtwo_search::{Interrupted, Partitioner};

use crate::encode::{self, ALL_HANDS_SIZE, MOVE_FEATURE_SIZE, OBSERVATION_SIZE};
use crate::table::{Seating, Table, tables_per_task};
use crate::{Finished, parallel};

#[derive(Clone, Debug)]
pub struct EnvOptions {
    pub rules: Arc<Rules>,
    /// The caller plays the seats that have none. There must be such a seat.
    pub bots: [Option<Bot>; MAX_SEATS],
    /// Whether a turn with one legal move is played at once.
    pub skip_forced: bool,
    pub threads: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidActions {
    #[error("expected {tables} actions, one for each table, not {given}")]
    Count { tables: usize, given: usize },
    #[error("the action for table {table} is {action}, but its moves are numbered 0 to {}", moves - 1)]
    NoSuchMove { table: usize, action: i64, moves: u32 },
}

/// Room for a description of each table to its seat to move.
pub struct Outputs<'a> {
    pub seats: &'a mut [i8],
    pub observations: &'a mut [[u8; OBSERVATION_SIZE]],
    /// Empty if not wanted.
    pub all_hands: &'a mut [[u8; ALL_HANDS_SIZE]],
}

impl Outputs<'_> {
    #[inline(always)]
    fn describe(&mut self, cpu: impl Cpu, rules: &Rules, row: usize, table: &Table, sight: &Sight) {
        let known = table.state.known_hands(sight.seat, table.seen[sight.seat]);
        self.seats[row] = sight.seat.index() as i8;
        encode::observation(cpu, rules, sight, &known, &mut self.observations[row]);
        if let Some(all_hands) = self.all_hands.get_mut(row) {
            encode::all_hands(cpu, rules, sight, table.state.hands(), all_hands);
        }
    }
}

/// Takes so many rows off the front; none if there are not enough.
fn front<'a, T>(rows: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    rows.split_off_mut(..count).unwrap_or_default()
}

/// All that it takes to set a table up again: its hands so far, its moves, and its bots' streams.
pub type TableMemory = (u64, Vec<CardSet>, [u64; MAX_SEATS]);

#[derive(Clone, Debug)]
struct Slot {
    table: Table,
    /// Hand `n` of table `i` is dealt from `derive_seed(derive_seed(seed, i), n)`.
    table_seed: u64,
    hand_number: u64,
}

impl Slot {
    fn deal(&mut self, rules: &Rules, hand_number: u64) {
        let moves = std::mem::take(&mut self.table.moves);
        self.table = Table::deal(rules, derive_seed(self.table_seed, hand_number), moves);
        self.hand_number = hand_number;
    }
}

/// The tables that one thread takes at a time.
#[derive(Clone, Debug)]
struct Block {
    slots: Vec<Slot>,
    /// The legal moves of each table in turn, and how many each has.
    moves: Vec<CardSet>,
    counts: Vec<u32>,
    /// The hands that the last step ended, by table.
    finished: Vec<(usize, Finished)>,
}

/// Every table is always waiting for one of the caller's seats, once [`BatchEnv::start`] has run.
#[derive(Clone, Debug)]
pub struct BatchEnv {
    options: EnvOptions,
    tables: usize,
    blocks: Vec<Block>,
}

impl BatchEnv {
    pub fn new(options: EnvOptions, tables: usize, seed: u64) -> Result<BatchEnv, TryReserveError> {
        // Running out of memory later would abort, so first see that there is room for it all.
        Vec::<Slot>::new().try_reserve_exact(2 * tables)?;
        let slot = |index: usize| {
            let table_seed = derive_seed(seed, index as u64);
            Slot {
                table: Table::deal(&options.rules, derive_seed(table_seed, 0), Vec::new()),
                table_seed,
                hand_number: 0,
            }
        };
        let size = tables_per_task(&options.bots);
        let block = |first: usize| {
            let slots: Vec<Slot> = (first..tables.min(first + size)).map(slot).collect();
            Block { counts: vec![0; slots.len()], slots, moves: Vec::new(), finished: Vec::new() }
        };
        Ok(BatchEnv { blocks: (0..tables).step_by(size).map(block).collect(), options, tables })
    }

    pub fn options(&self) -> &EnvOptions {
        &self.options
    }

    pub fn tables(&self) -> usize {
        self.tables
    }

    /// The number of legal moves at each table.
    pub fn move_counts(&self) -> impl Iterator<Item = u32> {
        self.blocks.iter().flat_map(|block| block.counts.iter().copied())
    }

    /// The legal moves of each table in turn, in the order that actions index.
    pub fn moves(&self) -> impl Iterator<Item = CardSet> {
        self.blocks.iter().flat_map(|block| block.moves.iter().copied())
    }

    /// The hands that the last step ended, by table.
    pub fn finished(&self) -> impl Iterator<Item = &(usize, Finished)> {
        self.blocks.iter().flat_map(|block| &block.finished)
    }

    /// A table's hand so far, and the seed of its deal.
    pub fn game(&self, table: usize) -> Option<(Game, u64)> {
        let size = tables_per_task(&self.options.bots);
        let slot = self.blocks.get(table / size)?.slots.get(table % size)?;
        Some((slot.table.game(&self.options.rules), slot.table.seed))
    }

    /// Plays each table up to the caller's first turn.
    pub fn start(
        &mut self,
        outputs: Outputs,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        self.advance(&[], outputs, keep_going)
    }

    /// Checks that each action is the index of one of its table's moves.
    pub fn check<'a>(&self, actions: &'a [i64]) -> Result<Actions<'a>, InvalidActions> {
        if actions.len() != self.tables {
            return Err(InvalidActions::Count { tables: self.tables, given: actions.len() });
        }
        self.move_counts().enumerate().try_for_each(|(table, moves)| match actions[table] {
            action if (0..moves.into()).contains(&action) => Ok(()),
            action => Err(InvalidActions::NoSuchMove { table, action, moves }),
        })?;
        Ok(Actions(actions))
    }

    /// Makes a move at each table, and deals again where a hand ends. If it is interrupted, some
    /// tables have moved and others not, and the environment is of no more use.
    pub fn step(
        &mut self,
        actions: Actions,
        outputs: Outputs,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        self.advance(actions.0, outputs, keep_going)
    }

    /// Each block is moved and described in one go, since all the tables do not fit in the cache.
    fn advance(
        &mut self,
        actions: &[i64],
        mut outputs: Outputs,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        let (options, size) = (&self.options, tables_per_task(&self.options.bots));
        let tasks = self.blocks.iter_mut().enumerate().map(|(index, block)| {
            let (Outputs { seats, observations, all_hands }, rows) =
                (&mut outputs, block.slots.len());
            let outputs = Outputs {
                seats: front(seats, rows),
                observations: front(observations, rows),
                all_hands: front(all_hands, rows),
            };
            (index * size, block, outputs)
        });
        parallel::for_each(
            tasks,
            options.threads,
            keep_going,
            |(first, block, outputs), keep_going| {
                let actions = actions.get(first..).unwrap_or_default();
                with_cpu!(|cpu| block.advance(cpu, options, first, actions, outputs, keep_going))
            },
        )
    }

    /// Writes a row for each of [`BatchEnv::moves`].
    pub fn describe_moves(
        &self,
        mut rows: &mut [[u8; MOVE_FEATURE_SIZE]],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        let rules = &*self.options.rules;
        let tasks = self.blocks.iter().map(|block| (block, front(&mut rows, block.moves.len())));
        parallel::for_each(tasks, self.options.threads, keep_going, |(block, rows), keep_going| {
            let (mut partitioner, mut moves) =
                (Partitioner::new(rules), block.moves.iter().zip(rows));
            for (Slot { table, .. }, &count) in block.slots.iter().zip(&block.counts) {
                let hand = table.state.hands()[table.state.to_move().unwrap_or_default()];
                for (&cards, row) in moves.by_ref().take(count as usize) {
                    let fewest = partitioner.count(hand - cards, keep_going)?;
                    encode::move_features(Plain, rules.read(cards), hand - cards, fewest, row);
                }
            }
            Ok(())
        })
    }

    pub fn memories(&self) -> Vec<TableMemory> {
        let memory = |slot: &Slot| {
            (
                slot.hand_number,
                slot.table.moves.clone(),
                slot.table.streams.each_ref().map(Rng::position),
            )
        };
        self.blocks.iter().flat_map(|block| &block.slots).map(memory).collect()
    }

    /// Instead of starting, takes up the [memories](BatchEnv::memories) of one that was made alike.
    pub fn restore(&mut self, memories: Vec<TableMemory>) -> Result<(), IllegalMove> {
        let (rules, mut memories) = (&*self.options.rules, memories.into_iter());
        for Block { slots, moves: legal, counts, .. } in &mut self.blocks {
            for ((slot, count), (hand_number, moves, streams)) in
                slots.iter_mut().zip(counts).zip(&mut memories)
            {
                slot.deal(rules, hand_number);
                moves
                    .iter()
                    .try_for_each(|&cards| slot.table.state.play(rules, cards).map(drop))?;
                (slot.table.moves, slot.table.streams) = (moves, streams.map(Rng::new));
                let choices = slot.table.state.choices(rules).ok_or(IllegalMove::HandOver)?;
                *count = choices.total(rules);
                let _ = choices.try_each(rules, |cards| {
                    legal.push(cards);
                    ControlFlow::Continue(())
                });
            }
        }
        Ok(())
    }
}

/// Actions that have passed [`BatchEnv::check`] since its last step.
#[derive(Clone, Copy, Debug)]
pub struct Actions<'a>(&'a [i64]);

impl Block {
    /// With no actions, it only plays up to the first decisions.
    #[inline(always)]
    fn advance(
        &mut self,
        cpu: impl Cpu,
        options: &EnvOptions,
        first_table: usize,
        actions: &[i64],
        mut out: Outputs,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        let (rules, mut seating) = (&*options.rules, Seating::new(&options.rules, &options.bots));
        // A loop of its own: reading a table straight after writing to it stalls the processor.
        let mut offset = 0;
        for ((slot, &count), &action) in self.slots.iter_mut().zip(&self.counts).zip(actions) {
            slot.table.play(rules, rules.read(self.moves[offset + action as usize]));
            offset += count as usize;
        }
        self.moves.clear();
        self.finished.clear();
        for (row, (slot, count)) in self.slots.iter_mut().zip(&mut self.counts).enumerate() {
            let mut has_acted = !actions.is_empty();
            let (first_move, mut skip_forced) = (self.moves.len(), options.skip_forced);
            loop {
                let Some(seat) = slot.table.state.to_move() else {
                    // A hand in which the caller had no say is dropped. Some rules force every
                    // move, so the next hand then stops at a forced turn too.
                    let hand = Finished::of(&slot.table.state).filter(|_| has_acted);
                    self.finished.extend(hand.map(|hand| (first_table + row, hand)));
                    skip_forced &= std::mem::take(&mut has_acted);
                    slot.deal(rules, slot.hand_number + 1);
                    continue;
                };
                let play = match seating.choose(&mut slot.table, seat, keep_going)? {
                    Some(play) => play,
                    None => {
                        let sight = slot.table.state.sight_to_move(rules, seat);
                        list_moves(cpu, rules, &sight, &mut self.moves);
                        if !skip_forced || self.moves.len() > first_move + 1 {
                            out.describe(cpu, rules, row, &slot.table, &sight);
                            break;
                        }
                        on_cpu!(cpu, rules.read(self.moves.pop().unwrap_or_default()))
                    }
                };
                on_cpu!(cpu, slot.table.play(rules, play));
            }
            *count = (self.moves.len() - first_move) as u32;
        }
        Ok(())
    }
}

#[inline(always)]
fn list_moves(cpu: impl Cpu, rules: &Rules, sight: &Sight, moves: &mut Vec<CardSet>) {
    if let Some(choices) = &sight.choices {
        choices.each(
            rules,
            cpu,
            #[inline(always)]
            |cards| moves.push(cards),
        );
    }
}
