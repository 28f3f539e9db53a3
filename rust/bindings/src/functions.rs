//! A user's Python functions, as players, evaluators and scorers.
//!
//! Each is reached through an adapter of `bigtwo._players.adapters`, which makes the steps and the
//! views, and converts the answers.

use std::sync::Arc;

use bigtwo_bots::{
    Answer, Evaluator, Fault, Player, Position, Scorer, Scores, Stopped, legal_moves,
};
use bigtwo_core::{MAX_SEATS, View};
use numpy::PyReadonlyArray1;
use pyo3::exceptions::{PyException, PySystemExit};
use pyo3::intern;
use pyo3::prelude::*;

use crate::game::Game;
use crate::python::refused;
use crate::rows::Rows;
use crate::step::Step;
use crate::written::read_cards;

type Adapter = Arc<Py<PyAny>>;

/// An error that concerns one row of a batch.
struct RowError(usize, PyErr);

impl From<PyErr> for RowError {
    fn from(error: PyErr) -> RowError {
        RowError(0, error)
    }
}

/// Runs `work` with the GIL. Ctrl-C is fatal, even where a player's error only forfeits a hand.
pub fn attached<R>(work: impl FnOnce(Python) -> PyResult<R>) -> Result<R, Stopped> {
    attached_for_rows(|py| Ok(work(py)?))
}

fn attached_for_rows<R>(work: impl FnOnce(Python) -> Result<R, RowError>) -> Result<R, Stopped> {
    Python::attach(|py| {
        work(py).map_err(|RowError(row, error)| {
            let is_fatal = !error.is_instance_of::<PyException>(py)
                && !error.is_instance_of::<PySystemExit>(py);
            Fault { error: Box::new(error), row, is_fatal }.into()
        })
    })
}

/// A function from a view to a move.
pub struct ViewFunction {
    pub adapter: Adapter,
    pub hears_ends: bool,
}

impl Player for ViewFunction {
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        for (position, answer) in positions.iter().zip(answers) {
            bigtwo_bots::check(keep_going)?;
            let rows = Rows::owning(position.view(), position.table);
            let cards = attached(|py| {
                read_cards(&self.adapter.bind(py).call_method1(intern!(py, "choose"), (rows,))?)
            })?;
            answer.play = Some(position.rules().read(cards));
        }
        Ok(())
    }

    fn hand_ended(
        &mut self,
        view: &dyn Fn() -> View,
        payoffs: [i64; MAX_SEATS],
    ) -> Result<(), Stopped> {
        if !self.hears_ends {
            return Ok(());
        }
        let view = view();
        let arguments = (payoffs[..view.rules.players()].to_vec(), Rows::owning(view, 0));
        attached(|py| self.adapter.call_method1(py, "hand_ended", arguments).map(drop))
    }
}

/// Shows the adapter's function a step of these positions, and returns its converted answer.
fn ask<'py>(
    adapter: &Bound<'py, PyAny>,
    positions: &[Position],
    listed: &Scores,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, size) = (adapter.py(), (positions.len(), listed.moves.len()));
    let step = adapter.call_method1(intern!(py, "unfilled"), size)?;
    step.extract::<Step>()?.describe(py, positions, listed)?;
    Rows::lend(py, positions, move |rows| {
        adapter.call_method1(intern!(py, "answer"), (step, rows, size))
    })
}

/// A function from a step to an action for each table.
pub struct ActionFunction {
    pub adapter: Adapter,
    pub listed: Scores,
}

impl Player for ActionFunction {
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        _: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let listed = &mut self.listed;
        listed.clear();
        for position in positions {
            legal_moves(position.rules(), &position.sight, &mut listed.moves);
            listed.end_row();
        }
        attached_for_rows(|py| {
            let adapter = self.adapter.bind(py);
            let actions = ask(adapter, positions, listed)?;
            let actions: PyReadonlyArray1<i64> = actions.extract()?;
            for (row, (&action, answer)) in actions.as_array().iter().zip(answers).enumerate() {
                let moves = listed.row(row);
                let Some(&(play, _)) = usize::try_from(action).ok().and_then(|i| moves.get(i))
                else {
                    let error = adapter.call_method1("no_such_move", (action, moves.len()))?;
                    return Err(RowError(row, PyErr::from_value(error)));
                };
                answer.play = Some(play);
            }
            Ok(())
        })
    }
}

/// A function from a step to logits, and perhaps values.
pub struct LogitFunction(pub Adapter);

type Floats<'py> = PyReadonlyArray1<'py, f32>;

impl Evaluator for LogitFunction {
    fn evaluate(
        &mut self,
        positions: &[Position],
        scores: &mut Scores,
        _: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        attached_for_rows(|py| {
            let adapter = self.0.bind(py);
            let (logits, values): (Floats, Option<Floats>) =
                ask(adapter, positions, scores)?.extract()?;
            let bad_answer = |row: usize, fault: &str| -> Result<(), RowError> {
                let error = adapter.call_method1("bad_number", (row, fault))?;
                Err(RowError(row, PyErr::from_value(error)))
            };
            let logits = logits.as_slice().map_err(PyErr::from)?;
            scores.moves.iter_mut().zip(logits).for_each(|(each, &logit)| each.1 = logit);
            // Rows are looked at one by one only if some logit is not an ordinary number.
            if !logits.iter().fold(true, |all, logit| all & logit.is_finite()) {
                for row in 0..positions.len() {
                    let logits = || scores.row(row).iter().map(|&(_, logit)| logit);
                    if logits().any(f32::is_nan) {
                        bad_answer(row, "a logit that is NaN")?;
                    } else if logits().any(|logit| logit == f32::INFINITY) {
                        bad_answer(row, "a logit that is +inf")?;
                    } else if !logits().any(f32::is_finite) {
                        bad_answer(row, "logits that are all -inf")?;
                    }
                }
            }
            let Some((values, first)) = values.zip(positions.first()) else { return Ok(()) };
            let rows = values.as_slice().map_err(PyErr::from)?.chunks(first.rules().players());
            for (row, values) in rows.enumerate() {
                if !values.iter().all(|value| value.is_finite()) {
                    bad_answer(row, "a value that is NaN or infinite")?;
                }
                scores.values.push(std::array::from_fn(|seat| *values.get(seat).unwrap_or(&0.0)));
            }
            Ok(())
        })
    }
}

/// A function from a native game that is over to the payoffs.
pub fn scorer(function: Py<PyAny>) -> Arc<Scorer> {
    Arc::new(move |game| {
        attached(|py| {
            let payoffs: Vec<i64> =
                function.bind(py).call1((Game::from(game.clone()),))?.extract()?;
            if payoffs.len() != game.rules().players() {
                return Err(refused("a scorer must give a payoff for each seat"));
            }
            Ok(std::array::from_fn(|seat| payoffs.get(seat).copied().unwrap_or(0)))
        })
    })
}
