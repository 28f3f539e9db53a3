//! Shared by the tests, benchmarks and stress run of all the crates. Not a stable interface.

mod invariants;
mod position;
mod rules;

pub use invariants::{Checked, Checker};
pub use position::random_position;
pub use rules::{full_deck_rules, random_rules, random_scoring};
