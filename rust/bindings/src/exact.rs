//! Every deal of a small game, and exploitability.

use std::sync::Arc;

use bigtwo_search::Deals;
use numpy::{PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::deal::Deal;
use crate::game::Game;
use crate::interrupt::interruptible;
use crate::python::refused;
use crate::rules::Rules;

#[pyfunction]
pub fn count_deals(rules: &Rules) -> PyResult<u64> {
    Ok(Deals::new(&rules.0).map_err(refused)?.count())
}

#[pyfunction]
pub fn nth_deal(rules: &Rules, number: u64) -> PyResult<Deal> {
    let deals = Deals::new(&rules.0).map_err(refused)?;
    if number >= deals.count() {
        return Err(refused("there is no such deal"));
    }
    Ok(Deal { rules: Arc::clone(&rules.0), deal: deals.get(number), reshuffles: Vec::new() })
}

/// A whole small game. Its length is the number of its decisions.
#[pyclass(frozen, module = "bigtwo._core")]
pub struct SequenceForm(bigtwo_search::SequenceForm);

#[pymethods]
impl SequenceForm {
    #[new]
    fn new(py: Python<'_>, rules: &Rules) -> PyResult<SequenceForm> {
        let form = interruptible(py, |keep_going| {
            bigtwo_search::SequenceForm::new(&rules.0, keep_going).ok()
        })?;
        form.map(SequenceForm).map_err(refused)
    }

    fn __len__(&self) -> usize {
        self.0.decisions()
    }

    /// A game in which the seat to move faces the decision.
    fn game(&self, decision: usize) -> PyResult<Game> {
        let is_known = decision < self.0.decisions();
        is_known
            .then(|| Game::from(self.0.game(decision)))
            .ok_or_else(|| refused("there is no such decision"))
    }

    /// `chances` has one for each legal move of each decision in turn.
    fn exploitability(&self, chances: PyReadonlyArray1<f64>) -> PyResult<f64> {
        let (py, chances) = (chances.py(), chances.to_vec()?);
        let gain = py.detach(|| self.0.exploitability(&chances));
        gain.ok_or_else(|| refused("there must be a chance for each move of each decision"))
    }
}
