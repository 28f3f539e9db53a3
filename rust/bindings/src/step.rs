//! The arrays of a `bigtwo.Step`, which Python makes and Rust fills.

use bigtwo_batch::StepArrays;
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn};
use pyo3::prelude::*;

use crate::python::refused;
use crate::runs::stoppable;
use crate::view::View;

type Array<'py, T> = Option<Bound<'py, PyArrayDyn<T>>>;

/// The fields of a step in their order, and then its history. Those not wanted are None.
#[derive(FromPyObject)]
pub struct Step<'py>(
    Array<'py, i8>,
    Array<'py, u8>,
    Array<'py, u64>,
    Array<'py, i64>,
    Array<'py, f32>,
    Array<'py, bool>,
    Array<'py, u8>,
    Array<'py, u8>,
    Array<'py, u64>,
    Array<'py, i8>,
);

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
    /// Lends `fill` the arrays, and apart from them the rewards and `done`, which are cleared.
    pub fn write(
        &self,
        fill: impl FnOnce(StepArrays, &mut [f32], &mut [bool]) -> PyResult<()>,
    ) -> PyResult<()> {
        let (mut seats, mut observations) = (Borrowed::new(&self.0)?, Borrowed::new(&self.1)?);
        let (mut moves, mut offsets) = (Borrowed::new(&self.2)?, Borrowed::new(&self.3)?);
        let (mut rewards, mut done) = (Borrowed::new(&self.4)?, Borrowed::new(&self.5)?);
        let (mut all_hands, mut features) = (Borrowed::new(&self.6)?, Borrowed::new(&self.7)?);
        let mut history = (Borrowed::new(&self.8)?, Borrowed::new(&self.9)?);
        let (seats, history_seats) = (seats.cells()?, history.1.cells()?);
        let (start, move_ends) = offsets.cells()?.split_at_mut(1);
        let (rewards, done) = (rewards.cells()?, done.cells()?);
        start.fill(0);
        rewards.fill(0.0);
        done.fill(false);
        let arrays = StepArrays {
            history: history_seats.len() / seats.len().max(1),
            seats,
            observations: observations.cells()?.as_chunks_mut().0,
            moves: moves.cells()?,
            move_ends,
            all_hands: all_hands.cells()?.as_chunks_mut().0,
            move_features: features.cells()?.as_chunks_mut().0,
            history_moves: history.0.cells()?,
            history_seats,
        };
        fill(arrays, rewards, done)
    }
}

/// Fills a step of one table, for a view whose seat is to move.
#[pyfunction]
pub fn describe_view(view: &Bound<'_, View>, step: Step<'_>) -> PyResult<()> {
    let (py, view) = (view.py(), &view.get().0);
    step.write(|mut arrays, _, _| {
        stoppable(py, |keep_going| arrays.describe_view(view, keep_going))
    })
}

/// The number of legal moves in a view.
#[pyfunction]
pub fn count_moves(view: &View) -> u32 {
    view.0.sight.choices.map_or(0, |choices| choices.total(&view.0.rules))
}
