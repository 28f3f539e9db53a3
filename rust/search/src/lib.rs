//! Search for Big Two: partitions of a hand, deals that fit a view, an exact solver, and
//! exploitability in small games.
//!
//! `examples/search.rs` shows the first three in use.

mod deals;
mod exploitability;
mod partition;
#[doc(hidden)]
pub mod plan;
mod sample;
mod solve;

pub use deals::{Deals, TooLarge};
pub use exploitability::SequenceForm;
pub use partition::Partitioner;
pub use sample::{Placing, Sampler, UnfitHands, game_from_notes, game_with_hands};
pub use solve::{Limits, Objective, Solution, solve};

/// The caller's `keep_going` said to stop. Long calls take one, and ask it every few milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;
