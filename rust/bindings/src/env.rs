//! The native half of `bigtwo.BatchEnv`, which holds a lock around each call.

use bigtwo_batch::encode::{ALL_HANDS_SIZE, MOVE_FEATURE_SIZE, OBSERVATION_SIZE};
use bigtwo_batch::{Actions, EnvOptions, InvalidActions, Outputs};
use bigtwo_core::MAX_SEATS;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::unfilled;
use crate::bots::{Bot, seated};
use crate::facts::facts;
use crate::game::Game;
use crate::interrupt::interruptible;
use crate::python::{IllegalMoveError, refused};
use crate::rules::Rules;
use crate::written::from_mask;

/// Up to this many tables without bots or move features, a step is too quick to need interrupting.
const QUICK_TABLES: usize = 200_000;

type Memory = (u64, Vec<u64>, [u64; MAX_SEATS]);

#[derive(Clone, Copy)]
struct Extras {
    all_hands: bool,
    move_features: bool,
}

#[pyclass(module = "bigtwo._core")]
pub struct BatchEnv {
    env: bigtwo_batch::BatchEnv,
    extras: Extras,
}

impl Extras {
    /// Starts or steps the tables. Returns the seats, observations, moves, offsets, all hands and
    /// move features, each flat; then the tables whose hands ended, and the facts of those hands.
    fn advance<'py>(
        &self,
        py: Python<'py>,
        env: &mut bigtwo_batch::BatchEnv,
        actions: Option<Actions>,
        may_stop: bool,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let tables = env.tables();
        let seats = unfilled::<i8>(py, tables)?;
        let observations = unfilled::<u8>(py, tables * OBSERVATION_SIZE)?;
        let all_hands = unfilled::<u8>(py, usize::from(self.all_hands) * tables * ALL_HANDS_SIZE)?;
        let mut borrowed = (seats.readwrite(), observations.readwrite(), all_hands.readwrite());
        let outputs = Outputs {
            seats: borrowed.0.as_slice_mut()?,
            observations: borrowed.1.as_slice_mut()?.as_chunks_mut().0,
            all_hands: borrowed.2.as_slice_mut()?.as_chunks_mut().0,
        };
        let (moves, offsets) = interruptible(py, |keep_going| {
            let keep_going = &mut || !may_stop || keep_going();
            match actions {
                Some(actions) => env.step(actions, outputs, keep_going).ok()?,
                None => env.start(outputs, keep_going).ok()?,
            };
            let (mut offsets, mut total) = (Vec::with_capacity(tables + 1), 0);
            offsets.push(0);
            env.move_counts().for_each(|count| {
                total += i64::from(count);
                offsets.push(total);
            });
            let mut moves = Vec::with_capacity(total as usize);
            env.moves().for_each(|cards| moves.push(cards.mask()));
            Some((moves, offsets))
        })?;

        let features =
            unfilled::<u8>(py, usize::from(self.move_features) * moves.len() * MOVE_FEATURE_SIZE)?;
        if self.move_features {
            let mut rows = features.readwrite();
            let rows = rows.as_slice_mut()?.as_chunks_mut().0;
            interruptible(py, |keep_going| env.describe_moves(rows, keep_going).ok())?;
        }
        let (moves, offsets) = (PyArray1::from_vec(py, moves), PyArray1::from_vec(py, offsets));
        let finished: Vec<_> = env.finished().collect();
        let ended = PyArray1::from_iter(py, finished.iter().map(|&&(table, _)| table as i64));
        let facts = facts(
            py,
            env.options().rules.players(),
            finished.iter().map(|(_, hand)| &hand.outcome),
        )?;
        ((seats, observations, moves, offsets, all_hands, features), ended, facts).into_pyobject(py)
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
        let no_room =
            |error| PyMemoryError::new_err(format!("no room for {tables} tables: {error}"));
        let env = rules
            .py()
            .detach(|| bigtwo_batch::BatchEnv::new(options, tables, seed))
            .map_err(no_room)?;
        Ok(BatchEnv { env, extras: Extras { all_hands, move_features } })
    }

    fn start<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.extras.advance(py, &mut self.env, None, true)
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let actions = self.env.check(actions.as_slice()?).map_err(|why| match why {
            InvalidActions::Count { .. } => refused(why),
            InvalidActions::NoSuchMove { .. } => IllegalMoveError::new_err(why.to_string()),
        })?;
        let has_bots = self.env.options().bots.iter().any(Option::is_some);
        if !has_bots && !self.extras.move_features && self.env.tables() <= QUICK_TABLES {
            return self.extras.advance(py, &mut self.env, Some(actions), false);
        }
        // A step that may be interrupted works on a copy, so that it happens whole or not at all.
        let mut copy = self.env.clone();
        let result = self.extras.advance(py, &mut copy, Some(actions), true)?;
        self.env = copy;
        Ok(result)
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
