//! What `simulate`, `rollout` and `BatchEnv` share.

use bigtwo_batch::{Clock, ResultArrays, Stopped};
use bigtwo_core::MAX_SEATS;
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::arrays::unfilled;
use crate::interrupt::interruptible;
use crate::python::refused;

/// [`interruptible`] for work that can also run out of memory, or find no deal to sample.
pub fn stoppable<R: Send>(
    py: Python<'_>,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> Result<R, Stopped> + Send,
) -> PyResult<R> {
    let unless_interrupted = interruptible(py, |keep_going| match work(keep_going) {
        Err(Stopped::Interrupted(_)) => None,
        result => Some(result),
    });
    unless_interrupted?.map_err(|why| match why {
        Stopped::NoMemory(_) => PyMemoryError::new_err(()),
        why => refused(why),
    })
}

/// The turns, winners, payoffs and hands of some games, the last two flat and seat after seat; then
/// each seat's seconds and moves.
pub type Results<'py> = (
    Bound<'py, PyArray1<i32>>,
    Bound<'py, PyArray1<i8>>,
    Bound<'py, PyArray1<i64>>,
    Bound<'py, PyArray1<u64>>,
    Vec<f64>,
    Vec<u64>,
);

/// Makes the arrays, and has `fill` write them. The hands are left empty unless `with_hands`.
pub fn results<'py>(
    py: Python<'py>,
    (games, players): (usize, usize),
    with_hands: bool,
    fill: impl FnOnce(ResultArrays) -> PyResult<Clock>,
) -> PyResult<Results<'py>> {
    let (turns, winners) = (unfilled(py, games)?, unfilled(py, games)?);
    let payoffs = unfilled(py, games * players)?;
    let hands = unfilled(py, usize::from(with_hands) * games * players)?;
    let clock = fill(ResultArrays {
        turns: turns.readwrite().as_slice_mut()?,
        winners: winners.readwrite().as_slice_mut()?,
        payoffs: columns(payoffs.readwrite().as_slice_mut()?, games),
        hands: columns(hands.readwrite().as_slice_mut()?, games),
    })?;
    let seconds = clock.time[..players].iter().map(|time| time.as_secs_f64()).collect();
    Ok((turns, winners, payoffs, hands, seconds, clock.moves[..players].to_vec()))
}

fn columns<T>(mut cells: &mut [T], rows: usize) -> [&mut [T]; MAX_SEATS] {
    std::array::from_fn(|_| cells.split_off_mut(..rows).unwrap_or_default())
}
