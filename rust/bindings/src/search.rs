//! Partitions and the exact solver.

use std::time::Duration;

use bigtwo_search::{Limits, Objective, Partitioner, Solution};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::arrays::copy_of;
use crate::cards::Move;
use crate::game::Game;
use crate::interrupt::interruptible;
use crate::python::refused;
use crate::rules::{Rules, read_seat};
use crate::written::read_cards;

pub fn duration(seconds: Option<f64>) -> PyResult<Option<Duration>> {
    seconds.map(Duration::try_from_secs_f64).transpose().map_err(refused)
}

#[pyfunction]
pub fn partition<'py>(
    rules: &Rules,
    hand: &Bound<'py, PyAny>,
) -> PyResult<Option<Bound<'py, PyList>>> {
    let (py, hand) = (hand.py(), rules.in_deck(read_cards(hand)?)?);
    let plays = interruptible(py, |keep_going| {
        Partitioner::new(&rules.0).partition(hand, keep_going).ok()
    })?;
    plays.map(|plays| Move::list(py, &plays)).transpose()
}

#[pyfunction]
pub fn partition_batch<'py>(
    rules: &Rules,
    hands: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyArray1<i8>>> {
    let (py, hands) = (hands.py(), rules.read_hands(hands)?);
    let mut counts = copy_of(hands.iter().map(|_| 0))?;
    interruptible(py, |keep_going| {
        let mut partitioner = Partitioner::new(&rules.0);
        for (count, &hand) in counts.iter_mut().zip(&hands) {
            *count = partitioner.count(hand, keep_going).ok()?.map_or(-1, |plays| plays as i8);
        }
        Some(())
    })?;
    Ok(PyArray1::from_vec(py, counts))
}

/// Whether the seat wins, the line, the nodes searched, the value, and that of each legal move.
type Solved<'py> = (Option<bool>, Bound<'py, PyList>, u64, Option<i64>, Vec<Option<i64>>);

#[pyfunction]
pub fn solve<'py>(
    game: &Bound<'py, Game>,
    seat: &Bound<'_, PyAny>,
    for_payoff: bool,
    nodes: Option<u64>,
    seconds: Option<f64>,
    memory: usize,
) -> PyResult<Solved<'py>> {
    let (py, game) = (game.py(), game.get().snapshot());
    let (seat, limits) = (
        read_seat(game.rules(), "seat", seat)?,
        Limits { nodes, time: duration(seconds)?, memory },
    );
    let objective = if for_payoff { Objective::Payoff } else { Objective::Win };
    let Solution { wins, line, nodes, value, values } = interruptible(py, |keep_going| {
        Some(bigtwo_search::solve(&game, seat, objective, limits, keep_going))
    })?;
    let values = values.into_iter().map(|(_, value)| value).collect();
    Ok((wins, Move::list(py, &line)?, nodes, value, values))
}
