//! The native half of `bigtwo.simulate`.

use bigtwo_batch::{LineUp, Recording, Simulation};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::arrays::unfilled;
use crate::bots::{Bot, seated};
use crate::rules::Rules;
use crate::runs::{Results, results, stoppable};

type Turns<'py> = (Bound<'py, PyArray1<u64>>, Bound<'py, PyArray1<i8>>);

/// The results of games `start` to `stop - 1`, and the moves and seats of their turns if recorded.
#[pyfunction]
pub fn simulate<'py>(
    rules: &Bound<'py, Rules>,
    bots: Vec<Option<Bound<'py, Bot>>>,
    seed: u64,
    games: (u64, u64),
    threads: usize,
    timed: bool,
    recorded: bool,
) -> PyResult<(Results<'py>, Turns<'py>)> {
    let (py, rules, (start, stop)) = (rules.py(), rules.get().0.clone(), games);
    let shape = (stop.saturating_sub(start) as usize, rules.players());
    let line_up = LineUp(seated(&bots));
    let simulation = Simulation { rules, line_up, seed, threads, timed, recorded };
    let mut turns = Recording::default();
    let results = results(py, shape, recorded, |arrays| {
        let clock;
        (turns, clock) = stoppable(py, |keep_going| simulation.run(start, arrays, keep_going))?;
        Ok(clock)
    })?;
    Ok((results, (PyArray1::from_vec(py, turns.moves), PyArray1::from_vec(py, turns.seats))))
}

/// The seeds of the deals of games `start` to `stop - 1`.
#[pyfunction]
pub fn game_seeds(
    py: Python<'_>,
    seed: u64,
    start: u64,
    stop: u64,
) -> PyResult<Bound<'_, PyArray1<u64>>> {
    let seeds = unfilled(py, stop.saturating_sub(start) as usize)?;
    for (cell, game) in seeds.readwrite().as_slice_mut()?.iter_mut().zip(start..) {
        *cell = bigtwo_core::derive_seed(seed, game);
    }
    Ok(seeds)
}
