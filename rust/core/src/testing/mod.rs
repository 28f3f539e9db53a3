//! Shared by the tests, benchmarks and stress run of all the crates. Not part of the stable interface.

mod invariants;
mod position;
mod rules;

pub use invariants::{Checked, check_random_hand};
pub use position::random_position;
pub use rules::random_rules;
