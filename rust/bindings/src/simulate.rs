//! Simulation.

use numpy::PyArray1;
use pyo3::prelude::*;

use crate::facts::facts;
use crate::interrupt::interruptible;
use crate::rules::Rules;

#[pyfunction]
pub fn simulate<'py>(
    py: Python<'py>,
    rules: &Rules,
    seed: u64,
    start: u64,
    stop: u64,
    threads: usize,
) -> PyResult<(Bound<'py, PyArray1<i32>>, Bound<'py, PyAny>)> {
    let games = interruptible(py, |keep_going| {
        bigtwo_batch::simulate(&rules.0, seed, start..stop, threads, keep_going).ok()
    })?;
    let outcomes: Vec<_> = games.iter().flatten().map(|game| &game.outcome).collect();
    let turns = PyArray1::from_iter(py, games.iter().flatten().map(|game| game.turns as i32));
    Ok((turns, facts(py, rules.0.players(), &outcomes)?))
}
