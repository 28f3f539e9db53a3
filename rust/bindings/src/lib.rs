//! `bigtwo._core`: conversion between Python and the engine, and nothing else.

mod arrays;
mod cards;
mod deal;
mod errors;
mod facts;
mod game;
mod interrupt;
mod rules;
mod simulate;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::cards::{Cards, Move};
    #[pymodule_export]
    use crate::deal::Deal;
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::rules::Rules;
    #[pymodule_export]
    use crate::simulate::simulate;

    #[pyfunction]
    fn derive_seed(seed: u64, index: u64) -> u64 {
        bigtwo_core::derive_seed(seed, index)
    }

    /// Which of the two builds of the hot code this process uses.
    #[pyfunction]
    fn cpu_path() -> &'static str {
        if bigtwo_core::cpu::detect().is_some() { "avx2" } else { "plain" }
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("PASS", Move::object(module.py(), bigtwo_core::Play::PASS)?)
    }
}
