//! The native half of `bigtwo.simulate`.

use bigtwo_batch::{Referee, ResultArrays, Simulation};
use bigtwo_bots::{Fault, Table, Timing};
use bigtwo_core::{MAX_SEATS, Seat};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::arrays::unfilled;
use crate::bots::Seating;
use crate::functions::attached;
use crate::rules::Rules;
use crate::runs::{stoppable, to_python};
use crate::search::duration;

type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// The turns, winners, payoffs and hands of some games, the last two flat and seat after seat; then
/// each player's seconds and moves.
type Results<'py> =
    (Array<'py, i32>, Array<'py, i8>, Array<'py, i64>, Array<'py, u64>, Vec<f64>, Vec<u64>);
type Turns<'py> = (Array<'py, u64>, Array<'py, i8>);

/// Each line-up's results in deals `start` to `stop - 1`, and the moves and seats of their turns if
/// recorded.
///
/// With `refereed`, moves are timed, against its seconds if it has any. Its function is told of
/// each lapse: the hand's row, the seat, the turns made, and the error, which is None for an
/// overrun. If it returns, the run goes on.
#[pyfunction]
pub fn simulate<'py>(
    rules: &Bound<'py, Rules>,
    seating: Seating<'py>,
    seed: u64,
    deals: (u64, u64),
    threads: usize,
    recorded: bool,
    refereed: Option<(Py<PyAny>, Option<f64>)>,
) -> PyResult<(Results<'py>, Turns<'py>)> {
    let (py, rules, line_ups) = (rules.py(), rules.get().0.clone(), seating.line_ups());
    let rows = deals.1.saturating_sub(deals.0) as usize * line_ups.line_ups.len();
    let cells = rows * rules.players();
    let timing = match &refereed {
        None => Timing::Off,
        Some((_, seconds)) => duration(*seconds)?.map_or(Timing::On, Timing::Limit),
    };
    let referee = refereed.map(|(function, _)| {
        move |row: usize, table: &Table, seat: Seat, fault: Option<Fault>| {
            let error = fault.map(|fault| to_python(fault.into()));
            let lapse = (row, seat.index(), table.state.turns(), error);
            attached(|py| function.call1(py, lapse).map(drop))
        }
    });
    let referee = referee.as_ref().map(|referee| referee as &Referee);
    let simulation = Simulation { rules, line_ups, seed, threads, timing, recorded, referee };

    let (turns, winners, payoffs) =
        (unfilled(py, rows)?, unfilled(py, rows)?, unfilled(py, cells)?);
    let hands = unfilled(py, usize::from(recorded) * cells)?;
    let (recording, clocks) = {
        let mut borrowed =
            (turns.readwrite(), winners.readwrite(), payoffs.readwrite(), hands.readwrite());
        let arrays = ResultArrays {
            turns: borrowed.0.as_slice_mut()?,
            winners: borrowed.1.as_slice_mut()?,
            payoffs: columns(borrowed.2.as_slice_mut()?, rows),
            hands: columns(borrowed.3.as_slice_mut()?, rows),
        };
        stoppable(py, |keep_going| simulation.run(deals.0, arrays, keep_going))?
    };
    let (seconds, moves) =
        clocks.iter().map(|clock| (clock.time.as_secs_f64(), clock.moves)).unzip();
    let recording =
        (PyArray1::from_vec(py, recording.moves), PyArray1::from_vec(py, recording.seats));
    Ok(((turns, winners, payoffs, hands, seconds, moves), recording))
}

fn columns<T>(mut cells: &mut [T], rows: usize) -> [&mut [T]; MAX_SEATS] {
    std::array::from_fn(|_| cells.split_off_mut(..rows).unwrap_or_default())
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
