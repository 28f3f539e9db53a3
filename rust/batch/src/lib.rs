//! Big Two in bulk: simulation, a batch environment for learning, and its encodings.

mod env;
mod parallel;
pub mod plays;
mod simulate;
mod table;

pub use bigtwo_core::encode;
pub use env::{Actions, BatchEnv, EnvOptions, InvalidActions, Outputs, TableMemory};
pub use simulate::{Clock, Finished, Simulation};
