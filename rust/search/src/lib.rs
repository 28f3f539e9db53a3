//! Search for Big Two: partitions of a hand, deals that fit a view, an exact solver and bots.
//!
//! `examples/search.rs` shows each in use.

mod bots;
mod partition;
mod plan;
mod sample;
mod solve;

#[doc(hidden)]
pub use bots::tuning;
pub use bots::{Advice, Bot, Budget, Payoffs, Style, Thinker, analyze};
pub use partition::Partitioner;
pub use sample::{Sampler, game_from_notes};
pub use solve::{Limits, Solution, solve};

/// The caller's `keep_going` said to stop. Long calls take one, and ask it every few milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;
