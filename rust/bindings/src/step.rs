//! The arrays of a `bigtwo.Step`, which Python makes and Rust fills.

use bigtwo_batch::StepArrays;
use bigtwo_bots::{Position, Scores, legal_moves};
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn};
use pyo3::prelude::*;

use crate::python::refused;
use crate::runs::stoppable;
use crate::view::View;

type Array<'py, T> = Option<Bound<'py, PyArrayDyn<T>>>;

/// The arrays of a `bigtwo.Step`. Those not wanted are None.
#[derive(FromPyObject)]
pub struct Step<'py> {
    seat: Array<'py, i8>,
    observation: Array<'py, u8>,
    moves: Array<'py, u64>,
    offsets: Array<'py, i64>,
    rewards: Array<'py, f32>,
    done: Array<'py, bool>,
    all_hands: Array<'py, u8>,
    move_features: Array<'py, u8>,
    history_moves: Array<'py, u64>,
    history_seats: Array<'py, i8>,
    tables: Array<'py, i64>,
    keys: Array<'py, u64>,
}

struct Borrowed<'py, T: Element>(Option<PyReadwriteArrayDyn<'py, T>>);

impl<'py, T: Element> Borrowed<'py, T> {
    fn new(array: &Array<'py, T>) -> PyResult<Self> {
        let borrowed = array.as_ref().map(|array| array.try_readwrite()).transpose();
        borrowed.map(Borrowed).map_err(|_| refused("the arrays of out overlap, or are in use"))
    }

    fn cells(&mut self) -> PyResult<&mut [T]> {
        Ok(self.0.as_mut().map(|array| array.as_slice_mut()).transpose()?.unwrap_or_default())
    }
}

impl Step<'_> {
    /// Lends the arrays to `fill`. The rewards and `done` are cleared, and passed separately.
    pub fn write<T>(
        &self,
        fill: impl FnOnce(StepArrays, &mut [f32], &mut [bool]) -> PyResult<T>,
    ) -> PyResult<T> {
        let (mut seats, mut observations) =
            (Borrowed::new(&self.seat)?, Borrowed::new(&self.observation)?);
        let (mut moves, mut offsets) = (Borrowed::new(&self.moves)?, Borrowed::new(&self.offsets)?);
        let (mut rewards, mut done) = (Borrowed::new(&self.rewards)?, Borrowed::new(&self.done)?);
        let (mut all_hands, mut features) =
            (Borrowed::new(&self.all_hands)?, Borrowed::new(&self.move_features)?);
        let mut history =
            (Borrowed::new(&self.history_moves)?, Borrowed::new(&self.history_seats)?);
        let (mut tables, mut keys) = (Borrowed::new(&self.tables)?, Borrowed::new(&self.keys)?);
        let (seats, history_seats) = (seats.cells()?, history.1.cells()?);
        let (start, move_ends) = offsets.cells()?.split_at_mut(1);
        let (rewards, done) = (rewards.cells()?, done.cells()?);
        start.fill(0);
        rewards.fill(0.0);
        done.fill(false);
        let arrays = StepArrays {
            history: history_seats.len() / seats.len().max(1),
            seats,
            tables: tables.cells()?,
            observations: observations.cells()?.as_chunks_mut().0,
            moves: moves.cells()?,
            move_ends,
            all_hands: all_hands.cells()?.as_chunks_mut().0,
            move_features: features.cells()?.as_chunks_mut().0,
            history_moves: history.0.cells()?,
            history_seats,
            keys: keys.cells()?.as_chunks_mut().0,
        };
        fill(arrays, rewards, done)
    }

    /// Fills a step of these positions, whose moves are listed.
    pub fn describe(
        &self,
        py: Python<'_>,
        positions: &[Position],
        listed: &Scores,
    ) -> PyResult<()> {
        self.write(|mut arrays, _, _| {
            stoppable(py, |keep_going| arrays.describe(positions, listed, keep_going))
        })
    }
}

/// Fills a step of one table, for a view whose seat is to move.
#[pyfunction]
pub fn describe_view(view: &Bound<'_, View>, table: u64, step: Step<'_>) -> PyResult<()> {
    let (py, view, mut listed) = (view.py(), &view.get().0, Scores::default());
    legal_moves(&view.rules, &view.sight, &mut listed.moves);
    listed.end_row();
    step.describe(py, &[Position::of(view, table)], &listed)
}

/// The number of legal moves in a view.
#[pyfunction]
pub fn count_moves(view: &View) -> u32 {
    view.0.sight.choices.map_or(0, |choices| choices.total(&view.0.rules))
}
