//! The network's weights, and the hands that it trains on.

use std::sync::Arc;

use bigtwo_batch::self_play::{Experience, SelfPlay};
use bigtwo_bots::Aim;
use bigtwo_bots::neural::{self, LAYERS, MAX_WIDTH, Matrix};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::bots::{Bot, Seating};
use crate::python::refused;
use crate::rules::Rules;
use crate::runs::stoppable;

#[pyclass(frozen, module = "bigtwo._core")]
pub struct Weights(pub Arc<neural::Weights>);

/// The rules, whether the aim is to win, the opponents, the number of hands and their seed.
type Lineup<'py> = (Bound<'py, Rules>, bool, Seating<'py>, usize, u64);

#[pymethods]
impl Weights {
    #[classattr]
    const MAX_WIDTH: usize = MAX_WIDTH;

    /// From a safetensors file's bytes.
    #[new]
    fn new(file: &[u8]) -> PyResult<Weights> {
        Ok(Weights(Arc::new(neural::Weights::from_bytes(file).map_err(refused)?)))
    }

    /// Each layer's name and shape, given the units of the five hidden layers that may vary.
    #[staticmethod]
    fn shapes(units: [usize; 5]) -> Vec<(&'static str, [usize; 2])> {
        LAYERS.into_iter().zip(neural::Weights::shapes(units)).collect()
    }

    #[staticmethod]
    fn shipped() -> Weights {
        Weights(neural::Weights::shipped().clone())
    }

    /// With `is_first_format`, the matrices are those of a checkpoint of format 1.
    #[staticmethod]
    #[pyo3(signature = (matrices, is_first_format = false))]
    fn from_matrices(
        matrices: Vec<PyReadonlyArray2<f32>>,
        is_first_format: bool,
    ) -> PyResult<Weights> {
        let read = |array: &PyReadonlyArray2<f32>| Matrix {
            shape: [array.shape()[0], array.shape()[1]],
            values: array.as_array().iter().copied().collect(),
        };
        let matrices: Vec<Matrix> = matrices.iter().map(read).collect();
        let weights = match is_first_format {
            true => neural::Weights::from_first_format(matrices),
            false => neural::Weights::new(&matrices),
        };
        Ok(Weights(Arc::new(weights.map_err(refused)?)))
    }

    fn units(&self) -> [usize; 5] {
        self.0.units()
    }

    fn matrices<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyArray2<f32>>>> {
        let array = |matrix: Matrix| PyArray1::from_vec(py, matrix.values).reshape(matrix.shape);
        self.0.matrices().iter().cloned().map(array).collect()
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>,) {
        (self.to_bytes(py),)
    }

    /// Plays the hands of each line-up. Returns the fields of `Experience`, each flat.
    fn self_play<'py>(
        &self,
        py: Python<'py>,
        lineups: Vec<Lineup<'py>>,
        teacher: Option<&Bot>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let prepare = |(rules, plays_to_win, seating, hands, seed): &Lineup| {
            let self_play = SelfPlay {
                weights: &self.0,
                rules: rules.get().0.clone(),
                aim: if *plays_to_win { Aim::Win } else { Aim::Payoff },
                line_ups: seating.line_ups(),
                teacher: teacher.map(|bot| &bot.0),
            };
            (self_play, *hands, *seed)
        };
        let lineups: Vec<_> = lineups.iter().map(prepare).collect();
        let out = stoppable(py, |keep_going| {
            let mut out = Experience::default();
            for (self_play, hands, seed) in &lineups {
                self_play.run(*hands, *seed, &mut out, keep_going)?;
            }
            Ok(out)
        })?;
        PyTuple::new(py, out.into_fields().map(|values| PyArray1::from_vec(py, values)))
    }
}
