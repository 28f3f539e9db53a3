//! The positions behind a step, from which `step.view(i)` makes a view when it is asked for.

use std::sync::{Arc, Mutex, PoisonError};

use bigtwo_bots::Position;
use bigtwo_core::View;
use pyo3::prelude::*;

use crate::python::refused;

enum Source {
    /// The driver's own positions. [`Rows::lend`] replaces this before its borrow ends.
    Lent(&'static [Position<'static>]),
    /// Each view, with its table's number.
    Owned(Vec<(View, u64)>),
}

#[pyclass(frozen, module = "bigtwo._core")]
pub struct Rows(Arc<Mutex<Source>>);

/// Ends a loan, also when a panic unwinds.
struct Loan<'a>(Arc<Mutex<Source>>, &'a [Position<'a>]);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut source = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *source = Source::Owned(Vec::new());
        // A function that has kept its step can still ask for the views.
        if Arc::strong_count(&self.0) > 1 {
            *source = Source::Owned(self.1.iter().map(|each| (each.view(), each.table)).collect());
        }
    }
}

impl Rows {
    pub fn owning(view: View, table: u64) -> Rows {
        Rows(Arc::new(Mutex::new(Source::Owned(vec![(view, table)]))))
    }

    /// Calls `work` with rows that read these positions, so that a view costs nothing until it is
    /// used.
    pub fn lend<'py, R>(
        py: Python<'py>,
        positions: &[Position],
        work: impl FnOnce(Bound<'py, Rows>) -> PyResult<R>,
    ) -> PyResult<R> {
        // SAFETY: the slice is read only under the lock, and nothing that borrows from it leaves
        // `Rows::view`. The loan takes the lock and removes the slice before this function returns.
        let lent = unsafe { std::mem::transmute::<&[Position], &[Position<'static>]>(positions) };
        let loan = Loan(Arc::new(Mutex::new(Source::Lent(lent))), positions);
        work(Bound::new(py, Rows(loan.0.clone()))?)
    }

    pub fn view(&self, row: usize) -> PyResult<View> {
        self.with_row(row, Position::view, |(view, _)| view.clone())
    }

    fn with_row<R>(
        &self,
        row: usize,
        lent: impl FnOnce(&Position<'static>) -> R,
        owned: impl FnOnce(&(View, u64)) -> R,
    ) -> PyResult<R> {
        let found = match &*self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            Source::Lent(positions) => positions.get(row).map(lent),
            Source::Owned(views) => views.get(row).map(owned),
        };
        found.ok_or_else(|| refused(format!("the step has no row {row}")))
    }
}

#[pymethods]
impl Rows {
    /// The number of a row's table.
    fn table(&self, row: usize) -> PyResult<u64> {
        self.with_row(row, |position| position.table, |&(_, table)| table)
    }
}
