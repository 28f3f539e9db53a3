//! Thousands of tables, stepped together.

use std::collections::TryReserveError;
use std::sync::Arc;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{
    CardSet, Game, IllegalMove, MAX_SEATS, Rng, Rules, derive_seed, on_cpu, with_cpu,
};
use bigtwo_search::{Bot, Interrupted, Partitioner};

use crate::encode::{self, ALL_HANDS_SIZE, MOVE_FEATURE_SIZE, OBSERVATION_SIZE};
use crate::table::{Seating, Table, tables_per_task};
use crate::{Finished, parallel};

const TABLES_PER_OBSERVATION_TASK: usize = 256;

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

/// Room for what [`BatchEnv::observe`] writes: a row for each table or, in the last two, each move.
pub struct Outputs<'a> {
    pub seats: &'a mut [i8],
    pub observations: &'a mut [[u8; OBSERVATION_SIZE]],
    /// Empty if not wanted.
    pub all_hands: &'a mut [[u8; ALL_HANDS_SIZE]],
    pub moves: &'a mut [u64],
    /// Empty if not wanted.
    pub move_features: &'a mut [[u8; MOVE_FEATURE_SIZE]],
}

impl<'a> Outputs<'a> {
    fn split_off(&mut self, tables: usize, moves: usize) -> Outputs<'a> {
        fn front<'a, T>(rows: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            rows.split_off_mut(..count).unwrap_or_default()
        }
        Outputs {
            seats: front(&mut self.seats, tables),
            observations: front(&mut self.observations, tables),
            all_hands: front(&mut self.all_hands, tables),
            moves: front(&mut self.moves, moves),
            move_features: front(&mut self.move_features, moves),
        }
    }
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

/// Every table is always waiting for one of the caller's seats, once [`BatchEnv::start`] has run.
#[derive(Clone, Debug)]
pub struct BatchEnv {
    options: EnvOptions,
    slots: Vec<Slot>,
    move_counts: Vec<u32>,
}

impl BatchEnv {
    pub fn new(options: EnvOptions, tables: usize, seed: u64) -> Result<BatchEnv, TryReserveError> {
        let mut slots = Vec::new();
        slots.try_reserve_exact(tables)?;
        slots.extend((0..tables as u64).map(|index| {
            let table_seed = derive_seed(seed, index);
            Slot {
                table: Table::deal(&options.rules, derive_seed(table_seed, 0), Vec::new()),
                table_seed,
                hand_number: 0,
            }
        }));
        Ok(BatchEnv { options, slots, move_counts: vec![0; tables] })
    }

    pub fn options(&self) -> &EnvOptions {
        &self.options
    }

    /// The number of legal moves at each table.
    pub fn move_counts(&self) -> &[u32] {
        &self.move_counts
    }

    /// A table's hand so far, and the seed of its deal.
    pub fn game(&self, table: usize) -> Option<(Game, u64)> {
        self.slots.get(table).map(|slot| (slot.table.game(&self.options.rules), slot.table.seed))
    }

    /// Plays each table up to the caller's first turn.
    pub fn start(&mut self, keep_going: &mut dyn FnMut() -> bool) -> Result<(), Interrupted> {
        self.advance(None, keep_going).map(drop)
    }

    /// Whether each action is the index of one of its table's moves.
    pub fn check(&self, actions: &[i64]) -> Result<(), InvalidActions> {
        if actions.len() != self.slots.len() {
            return Err(InvalidActions::Count { tables: self.slots.len(), given: actions.len() });
        }
        let is_illegal = |(&action, &moves): (&i64, &u32)| !(0..moves.into()).contains(&action);
        match actions.iter().zip(&self.move_counts).position(is_illegal) {
            Some(table) => Err(InvalidActions::NoSuchMove {
                table,
                action: actions[table],
                moves: self.move_counts[table],
            }),
            None => Ok(()),
        }
    }

    /// Makes a move at each table, deals again where a hand ends, and returns those hands by table.
    /// If it is interrupted, some tables have moved and others not.
    ///
    /// # Panics
    /// Unless the actions pass [`BatchEnv::check`].
    pub fn step(
        &mut self,
        actions: &[i64],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<(usize, Finished)>, Interrupted> {
        assert_eq!(self.check(actions), Ok(()));
        self.advance(Some(actions), keep_going)
    }

    fn advance(
        &mut self,
        actions: Option<&[i64]>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<(usize, Finished)>, Interrupted> {
        let (options, size) = (&self.options, tables_per_task(&self.options.bots));
        let mut finished = vec![Vec::new(); self.slots.len().div_ceil(size)];
        let tasks = self
            .slots
            .chunks_mut(size)
            .zip(self.move_counts.chunks_mut(size))
            .zip(&mut finished)
            .enumerate();
        parallel::for_each(
            tasks,
            options.threads,
            keep_going,
            |(task, ((slots, counts), finished)), keep_going| {
                let (rules, mut seating) =
                    (&*options.rules, Seating::new(&options.rules, &options.bots));
                with_cpu!(|cpu| {
                    for ((slot, count), index) in slots.iter_mut().zip(counts).zip(task * size..) {
                        if let Some((actions, choices)) =
                            actions.zip(slot.table.state.choices(rules))
                        {
                            slot.table.play(
                                rules,
                                choices.play_at(rules, cpu, actions[index] as u32, *count),
                            );
                        }
                        let mut skip_forced = options.skip_forced;
                        let mut has_acted = actions.is_some();
                        *count = loop {
                            if let Some(count) = play_to_decision(
                                cpu,
                                rules,
                                &mut slot.table,
                                &mut seating,
                                skip_forced,
                                keep_going,
                            )? {
                                break count;
                            }
                            // A hand in which the caller had no say is dropped. Some rules force every
                            // move, so the next hand then stops at a forced turn too.
                            finished.extend(
                                Finished::of(&slot.table.state)
                                    .filter(|_| has_acted)
                                    .map(|hand| (index, hand)),
                            );
                            skip_forced &= std::mem::take(&mut has_acted);
                            slot.deal(rules, slot.hand_number + 1);
                        };
                    }
                    Ok(())
                })
            },
        )?;
        Ok(finished.concat())
    }

    /// Describes each table to its seat to move. The moves are in the order that actions index.
    pub fn observe(
        &self,
        mut outputs: Outputs,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        let (rules, size) = (&*self.options.rules, TABLES_PER_OBSERVATION_TASK);
        let tasks =
            self.slots.chunks(size).zip(self.move_counts.chunks(size)).map(|(slots, counts)| {
                (
                    slots,
                    outputs
                        .split_off(slots.len(), counts.iter().map(|&count| count as usize).sum()),
                )
            });
        parallel::for_each(tasks, self.options.threads, keep_going, |(slots, out), keep_going| {
            let (mut partitioner, mut written) = (Partitioner::new(rules), 0);
            with_cpu!(|cpu| {
                for (row, Slot { table, .. }) in slots.iter().enumerate() {
                    let Some(seat) = table.state.to_move() else { continue };
                    let (sight, first) = (table.state.sight(rules, seat), written);
                    out.seats[row] = seat.index() as i8;
                    let known = table.state.known_hands(seat, table.seen[seat]);
                    encode::observation(rules, &sight, &known, &mut out.observations[row]);
                    if let Some(all_hands) = out.all_hands.get_mut(row) {
                        encode::all_hands(rules, &sight, table.state.hands(), all_hands);
                    }
                    let Some(choices) = &sight.choices else { continue };
                    choices.each(
                        rules,
                        cpu,
                        #[inline(always)]
                        |cards| {
                            out.moves[written] = cards.mask();
                            written += 1;
                        },
                    );
                    let features = out.move_features.get_mut(first..written).unwrap_or_default();
                    for (features, &mask) in features.iter_mut().zip(&out.moves[first..]) {
                        let cards = CardSet::new(mask).unwrap_or_default();
                        let fewest = partitioner.count(sight.hand - cards, keep_going)?;
                        encode::move_features(
                            rules.read(cards),
                            sight.hand - cards,
                            fewest,
                            features,
                        );
                    }
                }
                Ok(())
            })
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
        self.slots.iter().map(memory).collect()
    }

    /// Sets the tables to the [memories](BatchEnv::memories) of one with the same options and seed.
    pub fn restore(&mut self, memories: Vec<TableMemory>) -> Result<(), IllegalMove> {
        let rules = &*self.options.rules;
        for ((slot, count), (hand_number, moves, streams)) in
            self.slots.iter_mut().zip(&mut self.move_counts).zip(memories)
        {
            slot.deal(rules, hand_number);
            moves.iter().try_for_each(|&cards| slot.table.state.play(rules, cards).map(drop))?;
            (slot.table.moves, slot.table.streams) = (moves, streams.map(Rng::new));
            *count = slot.table.state.choices(rules).ok_or(IllegalMove::HandOver)?.total(rules);
        }
        Ok(())
    }
}

impl Slot {
    fn deal(&mut self, rules: &Rules, hand_number: u64) {
        let moves = std::mem::take(&mut self.table.moves);
        self.table = Table::deal(rules, derive_seed(self.table_seed, hand_number), moves);
        self.hand_number = hand_number;
    }
}

/// Plays until the caller has to choose, and returns among how many moves; None if the hand ends.
#[inline(always)]
fn play_to_decision(
    cpu: impl Cpu,
    rules: &Rules,
    table: &mut Table,
    seating: &mut Seating,
    skip_forced: bool,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<Option<u32>, Interrupted> {
    while let Some((seat, choices)) = table.state.to_move().zip(table.state.choices(rules)) {
        let play = match seating.choose(table, seat, keep_going)? {
            Some(play) => play,
            None => match choices.count(rules, cpu) {
                1 if skip_forced => on_cpu!(cpu, rules.read(choices.nth(rules, cpu, 0))),
                count => return Ok(Some(count)),
            },
        };
        table.play(rules, play);
    }
    Ok(None)
}
