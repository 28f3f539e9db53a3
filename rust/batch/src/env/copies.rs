//! Copies of tables: into another environment, or as snapshots to be stored.

use std::collections::TryReserveError;

use bigtwo_bots::{check, new_table_numbers};
use bigtwo_core::{IllegalMove, MAX_SEATS, Rng, with_cpu};

use super::block::Block;
use super::slot::play_turns;
use super::{BatchEnv, Dealer, EnvOptions, LoggedTurn};
use crate::{Stopped, room_for};

/// The tables to copy are scattered in memory, so each is prefetched this many tables ahead.
const TABLES_AHEAD: usize = 4;

/// All that it takes to set a table up again.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub dealer: Dealer,
    pub turns: Vec<LoggedTurn>,
    /// The position of each bot's random stream.
    pub streams: [u64; MAX_SEATS],
    /// The payoffs, if the last step ended a hand.
    pub payoffs: Option<[i64; MAX_SEATS]>,
}

/// Why a table cannot be restored from a [`Snapshot`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotRestored {
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error(transparent)]
    NoMemory(#[from] TryReserveError),
}

impl BatchEnv {
    /// An environment with copies of those tables, which must exist. Each copy is a hand of its
    /// own, with a new number.
    pub fn take(
        &self,
        tables: &[usize],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<BatchEnv, Stopped> {
        let size = self.options.block_size();
        let mut blocks = room_for(tables.len().div_ceil(size))?;
        let later = |place: usize| {
            let is_new = |table: &&usize| tables[place - 1] != **table;
            tables.get(place).filter(is_new).map(|&table| self.place_of(table))
        };
        for first in (0..tables.len()).step_by(size) {
            check(keep_going)?;
            let places = first..tables.len().min(first + size);
            let mut block = Block::new(places.len(), &self.options)?;
            with_cpu!(|_cpu| {
                for (place, number) in places.clone().zip(new_table_numbers(places.len())) {
                    later(place + 2 * TABLES_AHEAD)
                        .inspect(|(source, row)| source.fetch_places(*row));
                    later(place + TABLES_AHEAD).inspect(|(source, row)| source.fetch_to_copy(*row));
                    block.add_copy(self.place_of(tables[place]), Some(number))?;
                }
                Ok::<_, TryReserveError>(())
            })?;
            blocks.push(block);
        }
        Ok(BatchEnv::of(self.options.clone(), blocks))
    }

    /// A copy with the same table numbers, as it would be after a step in which no table moved.
    pub fn standing_still(&self) -> Result<BatchEnv, TryReserveError> {
        let mut blocks = room_for(self.blocks.len())?;
        for old in &self.blocks {
            let mut block = Block::new(old.slots.len(), &self.options)?;
            (0..old.slots.len()).try_for_each(|row| block.add_copy((old, row), None))?;
            block.ended.clear();
            blocks.push(block);
        }
        Ok(BatchEnv::of(self.options.clone(), blocks))
    }

    /// Overwrites `tables`, which must be distinct, with the tables of `other`, one for each.
    /// `other` must have the same options, players aside. The copies keep their numbers, so `other`
    /// must not be used again. After an error, nothing has changed.
    pub fn put(&mut self, tables: &[usize], other: &BatchEnv) -> Result<(), TryReserveError> {
        let (size, mut moves) = (self.options.block_size(), room_for(tables.len())?);
        moves.extend(tables.iter().copied().zip(0..));
        moves.sort_unstable();
        let mut rebuilt = room_for(tables.len().min(self.blocks.len()))?;
        for moves in moves.chunk_by(|a, b| a.0 / size == b.0 / size) {
            let (index, mut moves) = (moves[0].0 / size, moves.iter().peekable());
            let old = &self.blocks[index];
            let mut block = Block::new(old.slots.len(), &self.options)?;
            for row in 0..old.slots.len() {
                let source = moves.next_if(|(table, _)| table % size == row);
                block.add_copy(source.map_or((old, row), |each| other.place_of(each.1)), None)?;
            }
            rebuilt.push((index, block));
        }
        rebuilt.into_iter().for_each(|(index, block)| self.blocks[index] = block);
        Ok(())
    }

    pub fn snapshots(&self) -> impl Iterator<Item = Snapshot> {
        self.blocks.iter().flat_map(|block| {
            block.slots.iter().enumerate().map(|(row, slot)| Snapshot {
                dealer: slot.dealer.clone(),
                turns: block.log.turns(row).iter().collect(),
                streams: slot.streams.each_ref().map(Rng::position),
                payoffs: block.ended.payoffs(row),
            })
        })
    }

    /// The environment whose [snapshots](BatchEnv::snapshots) these are.
    pub fn restored(options: EnvOptions, snapshots: &[Snapshot]) -> Result<BatchEnv, NotRestored> {
        let (rules, size) = (&options.rules, options.block_size());
        let mut blocks = room_for(snapshots.len().div_ceil(size))?;
        for snapshots in snapshots.chunks(size) {
            let mut block = Block::new(snapshots.len(), &options)?;
            for (row, Snapshot { dealer, turns, streams, payoffs }) in snapshots.iter().enumerate()
            {
                let (mut game, _) = dealer.game(rules);
                play_turns(&mut game, turns.iter().copied())?;
                block.add(rules, dealer.clone(), Some(&game))?;
                block.slots[row].streams = streams.map(Rng::new);
                payoffs.map_or(Ok(()), |payoffs| block.ended.add(row, payoffs))?;
            }
            block.list_all_moves(rules)?;
            blocks.push(block);
        }
        Ok(BatchEnv::of(options, blocks))
    }
}
