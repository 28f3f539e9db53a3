//! `bigtwo._core`: conversion between Python and the engine, and nothing else.

mod advice;
mod arrays;
mod bots;
mod cards;
mod deal;
mod env;
mod exact;
mod functions;
mod game;
mod interrupt;
mod neural;
mod python;
mod replay;
mod rollout;
mod rows;
mod rules;
mod runs;
mod score;
mod search;
mod simulate;
mod step;
mod view;
mod written;

use pyo3::prelude::*;

// Safe without the GIL: each class is frozen, or its Python wrapper admits one thread at a time.
#[pymodule(gil_used = false)]
mod _core {
    use bigtwo_core::encode;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::advice::{analyze, sample_deals, search};
    #[pymodule_export]
    use crate::bots::{Bot, bot_entries, legal_move, new_table_number, start_of, unbeatable};
    #[pymodule_export]
    use crate::cards::{Cards, Move};
    #[pymodule_export]
    use crate::deal::Deal;
    #[pymodule_export]
    use crate::env::BatchEnv;
    #[pymodule_export]
    use crate::exact::{SequenceForm, count_deals, nth_deal};
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::interrupt::Cancellation;
    #[pymodule_export]
    use crate::neural::Weights;
    #[pymodule_export]
    use crate::replay::Replay;
    #[pymodule_export]
    use crate::rollout::rollout;
    #[pymodule_export]
    use crate::rows::Rows;
    #[pymodule_export]
    use crate::rules::Rules;
    #[pymodule_export]
    use crate::search::{partition, partition_batch, solve};
    #[pymodule_export]
    use crate::simulate::{game_seeds, simulate};
    #[pymodule_export]
    use crate::step::{count_moves, describe_view};
    #[pymodule_export]
    use crate::view::View;

    // Python aligns an object to 16 bytes, so a class must box any data that needs more.
    const _: () = assert!(
        align_of::<(
            (Bot, Cards, Move, Deal, BatchEnv, SequenceForm, Game),
            (Cancellation, Weights, Replay, Rows, Rules, View),
        )>() <= 16
    );

    #[pyfunction]
    fn derive_seed(seed: u64, index: u64) -> u64 {
        bigtwo_core::derive_seed(seed, index)
    }

    /// Which build of the hot code this process uses.
    #[pyfunction]
    fn cpu_path() -> &'static str {
        bigtwo_core::cpu::name()
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        // rust-numpy sets itself up on first use, and panics if Ctrl-C comes just then.
        let first_array = crate::arrays::unfilled::<u64>(module.py(), 0)?;
        numpy::PyArrayMethods::try_readonly(&first_array)?;
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("OBSERVATION_VERSION", encode::OBSERVATION_VERSION)?;
        module.add("OBSERVATION_SIZE", encode::OBSERVATION_SIZE)?;
        module.add("ALL_HANDS_SIZE", encode::ALL_HANDS_SIZE)?;
        module.add("MOVE_FEATURE_SIZE", encode::MOVE_FEATURE_SIZE)?;
        module.add("PASS", Move::object(module.py(), bigtwo_core::Play::PASS)?)
    }
}
