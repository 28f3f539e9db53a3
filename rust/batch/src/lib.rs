//! Big Two in bulk: simulation, rollouts, and a batch environment for learning.
//!
//! No result depends on the number of threads. Memory that grows with the work is either the
//! caller's or allocated fallibly, so running out of it is an error and not an abort.

mod env;
mod line_ups;
mod parallel;
mod play_table;
pub mod plays;
mod recording;
mod rollout;
pub mod self_play;
mod simulate;

use std::collections::TryReserveError;

pub use bigtwo_bots::Stopped;
pub use env::{
    BatchEnv, Dealer, EnvOptions, FirstHand, InvalidActions, LoggedTurn, NotReplayed, NotRestored,
    Opening, Replay, Snapshot, StepArrays, StepSize, Targets,
};
pub use line_ups::{LineUp, LineUps};
pub use recording::Recording;
pub use rollout::{RolloutSource, Rollouts};
pub use simulate::{Referee, ResultArrays, Simulation};

/// Takes `count` items off the front; none if there are not enough.
fn front<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    items.split_off_mut(..count).unwrap_or_default()
}

/// `Vec::with_capacity` for memory that grows with the work.
fn room_for<T>(count: usize) -> Result<Vec<T>, TryReserveError> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map(|()| items)
}

/// `vec![T::default(); count]` for memory that grows with the work.
fn filled<T: Clone + Default>(count: usize) -> Result<Vec<T>, TryReserveError> {
    let mut items = room_for(count)?;
    items.resize(count, T::default());
    Ok(items)
}

/// `Vec::push` for memory that grows with the work.
#[inline]
fn try_push<T>(items: &mut Vec<T>, item: T) -> Result<(), TryReserveError> {
    if items.len() == items.capacity() {
        items.try_reserve(1)?;
    }
    items.push(item);
    Ok(())
}

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
