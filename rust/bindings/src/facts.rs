//! Outcomes, turned into the columns of `bigtwo._facts.Facts`.

use bigtwo_core::{Outcome, Play, Seat};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;

pub fn seat_code(seat: Option<Seat>) -> i8 {
    seat.map_or(-1, |seat| seat.index() as i8)
}

pub fn special_code(play: Play) -> i8 {
    play.special().map_or(-1, |special| special as i8)
}

/// An array of shape `(*rows, outcomes)`, where `cell` is given the row's flat index.
fn column<'py, T: Element>(
    py: Python<'py>,
    outcomes: &[&Outcome],
    rows: &[usize],
    cell: impl Fn(&Outcome, usize) -> T,
) -> PyResult<Bound<'py, PyAny>> {
    let row_count = rows.iter().product();
    let mut cells = Vec::with_capacity(row_count * outcomes.len());
    for row in 0..row_count {
        cells.extend(outcomes.iter().map(|outcome| cell(outcome, row)));
    }
    Ok(PyArray1::from_vec(py, cells).reshape([rows, &[outcomes.len()]].concat())?.into_any())
}

pub fn facts<'py>(
    py: Python<'py>,
    players: usize,
    outcomes: &[&Outcome],
) -> PyResult<Bound<'py, PyAny>> {
    py.import("bigtwo._facts")?.getattr("Facts")?.call1((
        column(py, outcomes, &[players], |outcome, seat| outcome.remaining[seat].mask())?,
        column(py, outcomes, &[], |outcome, _| outcome.last_play.cards().mask())?,
        column(py, outcomes, &[], |outcome, _| special_code(outcome.last_play))?,
        column(py, outcomes, &[players], |outcome, place| seat_code(outcome.order[place]))?,
        column(py, outcomes, &[], |outcome, _| seat_code(Some(outcome.starter)))?,
        column(py, outcomes, &[], |outcome, _| seat_code(outcome.liable))?,
        column(py, outcomes, &[], |outcome, _| outcome.unplayed.mask())?,
        column(py, outcomes, &[], |outcome, _| outcome.missed_announcements.mask())?,
        column(py, outcomes, &[3, players], |outcome, row| {
            outcome.unbeaten[row % players][row / players]
        })?,
    ))
}
