//! Outcomes, turned into the columns of `bigtwo._rules.facts.Facts`.

use bigtwo_core::{MAX_SEATS, Outcome, Play, Seat};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

pub fn seat_code(seat: Option<Seat>) -> i8 {
    seat.map_or(-1, |seat| seat.index() as i8)
}

pub fn special_code(play: Play) -> i8 {
    play.special().map_or(-1, |special| special as i8)
}

/// The columns while they are being filled, each flat with its rows end to end.
struct Columns {
    remaining: Vec<u64>,
    last_play: Vec<u64>,
    last_special: Vec<i8>,
    order: Vec<i8>,
    starter: Vec<i8>,
    liable: Vec<i8>,
    unplayed: Vec<u8>,
    missed: Vec<u8>,
    unbeaten: Vec<u8>,
}

fn shaped<T: Element>(py: Python<'_>, cells: Vec<T>, shape: &[usize]) -> PyResult<Py<PyAny>> {
    Ok(PyArray1::from_vec(py, cells).reshape(shape)?.into_any().unbind())
}

/// One pass, since the outcomes do not fit in the cache and no other thread helps with this.
pub fn facts<'a, 'py>(
    py: Python<'py>,
    players: usize,
    outcomes: impl ExactSizeIterator<Item = &'a Outcome>,
) -> PyResult<Bound<'py, PyAny>> {
    let hands = outcomes.len();
    let mut columns = Columns {
        remaining: vec![0; players * hands],
        last_play: vec![0; hands],
        last_special: vec![0; hands],
        order: vec![0; players * hands],
        starter: vec![0; hands],
        liable: vec![0; hands],
        unplayed: vec![0; hands],
        missed: vec![0; hands],
        unbeaten: vec![0; 3 * players * hands],
    };
    for (hand, outcome) in outcomes.enumerate() {
        columns.last_play[hand] = outcome.last_play.cards().mask();
        columns.last_special[hand] = special_code(outcome.last_play);
        columns.starter[hand] = seat_code(Some(outcome.starter));
        columns.liable[hand] = seat_code(outcome.liable);
        columns.unplayed[hand] = outcome.unplayed.mask();
        columns.missed[hand] = outcome.missed_announcements.mask();
        for row in 0..players {
            columns.remaining[row * hands + hand] = outcome.remaining[row].mask();
            columns.order[row * hands + hand] = seat_code(outcome.order[row]);
        }
        if outcome.unbeaten != [[0; 3]; MAX_SEATS] {
            for row in 0..3 * players {
                columns.unbeaten[row * hands + hand] =
                    outcome.unbeaten[row % players][row / players];
            }
        }
    }
    static FACTS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    FACTS.import(py, "bigtwo._rules.facts", "Facts")?.call1((
        shaped(py, columns.remaining, &[players, hands])?,
        shaped(py, columns.last_play, &[hands])?,
        shaped(py, columns.last_special, &[hands])?,
        shaped(py, columns.order, &[players, hands])?,
        shaped(py, columns.starter, &[hands])?,
        shaped(py, columns.liable, &[hands])?,
        shaped(py, columns.unplayed, &[hands])?,
        shaped(py, columns.missed, &[hands])?,
        shaped(py, columns.unbeaten, &[3, players, hands])?,
    ))
}
