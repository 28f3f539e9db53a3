//! Big Two in bulk: simulation, a batch environment for learning, and its encodings.

mod parallel;
pub mod plays;
mod simulate;

pub use parallel::Interrupted;
pub use simulate::{Finished, simulate};
