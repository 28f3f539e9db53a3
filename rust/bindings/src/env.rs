//! The native half of `bigtwo.BatchEnv`, which holds a lock around each call.

use bigtwo_batch::encode::{ALL_HANDS_SIZE, MOVE_FEATURE_SIZE, OBSERVATION_SIZE};
use bigtwo_batch::{EnvOptions, InvalidActions, Outputs};
use bigtwo_core::MAX_SEATS;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::unfilled;
use crate::bots::{Bot, seated};
use crate::cards::from_mask;
use crate::errors::{IllegalMoveError, refused};
use crate::facts::facts;
use crate::game::Game;
use crate::interrupt::interruptible;
use crate::rules::Rules;

/// Up to this many tables without bots or move features, a step is too quick to need interrupting.
const QUICK_TABLES: usize = 200_000;

type Memory = (u64, Vec<u64>, [u64; MAX_SEATS]);

#[pyclass(module = "bigtwo._core")]
pub struct BatchEnv {
    env: bigtwo_batch::BatchEnv,
    all_hands: bool,
    move_features: bool,
}

/// Runs `work` without the GIL, and answers Ctrl-C only if `may_stop`.
fn detached<R: Send>(
    py: Python<'_>,
    may_stop: bool,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> Option<R> + Send,
) -> PyResult<R> {
    interruptible(py, |keep_going| work(&mut || !may_stop || keep_going()))
}

impl BatchEnv {
    /// The seats, observations, moves, offsets, all hands and move features, each flat.
    fn arrays<'py>(
        &self,
        py: Python<'py>,
        env: &bigtwo_batch::BatchEnv,
        may_stop: bool,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (tables, mut total) = (env.move_counts().len(), 0);
        let ends = env.move_counts().iter().map(|&count| {
            total += i64::from(count);
            total
        });
        let offsets = PyArray1::from_iter(py, std::iter::once(0).chain(ends));
        let seats = unfilled::<i8>(py, tables)?;
        let observations = unfilled::<u8>(py, tables * OBSERVATION_SIZE)?;
        let moves = unfilled::<u64>(py, total as usize)?;
        let all_hands = unfilled::<u8>(py, usize::from(self.all_hands) * tables * ALL_HANDS_SIZE)?;
        let features = unfilled::<u8>(
            py,
            usize::from(self.move_features) * total as usize * MOVE_FEATURE_SIZE,
        )?;
        let mut borrowed = (
            seats.readwrite(),
            observations.readwrite(),
            all_hands.readwrite(),
            moves.readwrite(),
            features.readwrite(),
        );
        let outputs = Outputs {
            seats: borrowed.0.as_slice_mut()?,
            observations: borrowed.1.as_slice_mut()?.as_chunks_mut().0,
            all_hands: borrowed.2.as_slice_mut()?.as_chunks_mut().0,
            moves: borrowed.3.as_slice_mut()?,
            move_features: borrowed.4.as_slice_mut()?.as_chunks_mut().0,
        };
        detached(py, may_stop, |keep_going| env.observe(outputs, keep_going).ok())?;
        (seats, observations, moves, offsets, all_hands, features).into_pyobject(py)
    }
}

#[pymethods]
impl BatchEnv {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        rules: &Bound<'_, Rules>,
        bots: Vec<Option<Bound<'_, Bot>>>,
        tables: usize,
        seed: u64,
        threads: usize,
        skip_forced: bool,
        all_hands: bool,
        move_features: bool,
    ) -> PyResult<BatchEnv> {
        let options =
            EnvOptions { rules: rules.get().0.clone(), bots: seated(&bots), skip_forced, threads };
        let env = interruptible(rules.py(), |keep_going| {
            match bigtwo_batch::BatchEnv::new(options, tables, seed) {
                Ok(mut env) => env.start(keep_going).ok().map(|()| Ok(env)),
                Err(error) => Some(Err(PyMemoryError::new_err(format!(
                    "no room for {tables} tables: {error}"
                )))),
            }
        })??;
        Ok(BatchEnv { env, all_hands, move_features })
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.arrays(py, &self.env, true)
    }

    /// The arrays, the tables whose hands ended, and the facts of those hands.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let actions = actions.as_slice()?.to_vec();
        self.env.check(&actions).map_err(|why| match why {
            InvalidActions::Count { .. } => refused(why),
            InvalidActions::NoSuchMove { .. } => IllegalMoveError::new_err(why.to_string()),
        })?;
        // A step that may be interrupted works on a copy, so that it happens whole or not at all.
        let has_bots = self.env.options().bots.iter().any(Option::is_some);
        let may_stop = has_bots || self.move_features || actions.len() > QUICK_TABLES;
        let mut copy = may_stop.then(|| self.env.clone());
        let env = copy.as_mut().unwrap_or(&mut self.env);
        let finished = detached(py, may_stop, |keep_going| env.step(&actions, keep_going).ok())?;
        let arrays = self.arrays(py, copy.as_ref().unwrap_or(&self.env), may_stop)?;
        if let Some(copy) = copy {
            self.env = copy;
        }
        let ended = PyArray1::from_iter(py, finished.iter().map(|&(table, _)| table as i64));
        let outcomes = finished.iter().map(|(_, hand)| &hand.outcome);
        (arrays, ended, facts(py, self.env.options().rules.players(), outcomes)?).into_pyobject(py)
    }

    fn game(&self, table: usize) -> Option<(Game, u64)> {
        self.env.game(table).map(|(game, seed)| (Game(game), seed))
    }

    fn memories(&self) -> Vec<Memory> {
        let masks =
            |moves: Vec<bigtwo_core::CardSet>| moves.iter().map(|cards| cards.mask()).collect();
        self.env
            .memories()
            .into_iter()
            .map(|(hand, moves, streams)| (hand, masks(moves), streams))
            .collect()
    }

    fn restore(&mut self, memories: Vec<Memory>) -> PyResult<()> {
        let read = |(hand, moves, streams): Memory| {
            Ok((hand, moves.into_iter().map(from_mask).collect::<PyResult<_>>()?, streams))
        };
        self.env.restore(memories.into_iter().map(read).collect::<PyResult<_>>()?).map_err(refused)
    }
}
