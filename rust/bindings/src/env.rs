//! The native half of `bigtwo.BatchEnv`, which holds a lock around each call.

use std::sync::Arc;

use bigtwo_batch::{
    Dealer, EnvOptions, FirstHand, InvalidActions, LoggedTurn, NotRestored, Opening, Snapshot,
};
use bigtwo_core::MAX_SEATS;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::arrays::{copy_of, same_length, unfilled};
use crate::bots::{Bot, Seating};
use crate::game::Game;
use crate::python::{IllegalMoveError, refused};
use crate::rules::Rules;
use crate::runs::stoppable;
use crate::step::Step;
use crate::view::View;

#[pyclass(module = "bigtwo._core")]
pub struct BatchEnv {
    env: bigtwo_batch::BatchEnv,
}

/// The rules, the players, the threads, and `skip_forced`, `auto_reset` and `keys`.
#[derive(FromPyObject)]
struct Settings<'py>(Bound<'py, Rules>, Seating<'py>, usize, (bool, bool, bool));

impl Settings<'_> {
    fn options(&self) -> EnvOptions {
        let Settings(ref rules, ref seating, threads, (skip_forced, auto_reset, keys)) = *self;
        let (rules, line_ups) = (rules.get().0.clone(), seating.line_ups());
        EnvOptions { rules, line_ups, skip_forced, auto_reset, keys, threads }
    }
}

/// The first hand of each table.
#[derive(FromPyObject)]
enum First<'py> {
    Seeds(PyReadonlyArray1<'py, u64>),
    Views(Vec<Bound<'py, View>>),
    /// With their seeds.
    Games(Vec<(Bound<'py, Game>, Option<u64>)>),
}

type Floats<'py> = Bound<'py, PyArray1<f32>>;
type Tables<'py> = PyReadonlyArray1<'py, usize>;
/// A [`Snapshot`]. A hand that was given comes as a game with no turns, and its seed.
type Stored<Given> = (
    (u64, u64, u64),
    Option<(Given, Option<u64>)>,
    Vec<u64>,
    [u64; MAX_SEATS],
    Option<[i64; MAX_SEATS]>,
);

#[pymethods]
impl BatchEnv {
    /// The tables of those numbers, at the caller's first turns.
    #[new]
    fn new(
        settings: Settings<'_>,
        seed: u64,
        tables: Tables<'_>,
        first: Option<First<'_>>,
    ) -> PyResult<BatchEnv> {
        let (py, options, tables) = (tables.py(), settings.options(), tables.as_slice()?);
        let snapshots;
        let first = match &first {
            None => copy_of(tables.iter().map(|_| FirstHand::Dealt)),
            Some(First::Seeds(seeds)) => {
                copy_of(seeds.as_slice()?.iter().copied().map(FirstHand::Seed))
            }
            Some(First::Views(views)) => {
                copy_of(views.iter().map(|view| FirstHand::Sampled(&view.get().0)))
            }
            Some(First::Games(games)) => {
                snapshots =
                    copy_of(games.iter().map(|(game, seed)| (game.get().snapshot(), *seed)))?;
                copy_of(snapshots.iter().map(|(game, seed)| FirstHand::Game(game, *seed)))
            }
        }?;
        stoppable(py, |keep_going| {
            let tables = tables.iter().copied().zip(first);
            let mut env = bigtwo_batch::BatchEnv::new(options, seed, tables, keep_going)?;
            env.advance(None, None, keep_going)?;
            env.commit();
            Ok(BatchEnv { env })
        })
    }

    /// Undoes a step that was not committed. It must come before any other call.
    fn roll_back(&mut self, py: Python<'_>) -> PyResult<()> {
        stoppable(py, |keep_going| self.env.roll_back(keep_going))
    }

    /// Begins a step. No other thread may change the arrays meanwhile.
    fn advance(
        &mut self,
        actions: PyReadonlyArray1<i64>,
        moving: Option<PyReadonlyArray1<bool>>,
    ) -> PyResult<()> {
        let (py, actions) = (actions.py(), actions.as_slice()?);
        let moving = moving.as_ref().map(|moving| moving.as_slice()).transpose()?;
        self.env.check(actions, moving).map_err(|why| match why {
            InvalidActions::Count { .. } => refused(why),
            InvalidActions::NoSuchMove { .. } => IllegalMoveError::new_err(why.to_string()),
        })?;
        stoppable(py, |keep_going| self.env.advance(Some(actions), moving, keep_going))
    }

    fn commit(&mut self) {
        self.env.commit();
    }

    /// The tables and the moves in the present step.
    fn step_size(&self) -> (usize, usize) {
        let size = self.env.step_size();
        (size.tables, size.moves)
    }

    /// Fills a step of that size.
    fn describe(&self, py: Python<'_>, step: Step<'_>, has_last_step: bool) -> PyResult<()> {
        let env = &self.env;
        step.write(|arrays, rewards, done| {
            env.write_rewards(rewards, done);
            stoppable(py, |keep_going| env.describe(arrays, has_last_step, keep_going))
        })
    }

    /// A bot's logits for the present step, and its values, flat, if it has a critic.
    fn evaluate<'py>(&self, bot: &Bound<'py, Bot>) -> PyResult<(Floats<'py>, Option<Floats<'py>>)> {
        let (py, bot, size) = (bot.py(), &bot.get().0, self.env.step_size());
        let logits = unfilled(py, size.moves)?;
        let values = unfilled(py, size.tables * self.env.rules().players())?;
        let mut borrowed = (logits.readwrite(), values.readwrite());
        let cells = (borrowed.0.as_slice_mut()?, borrowed.1.as_slice_mut()?);
        let has_values =
            stoppable(py, |keep_going| self.env.evaluate(bot, cells.0, cells.1, keep_going))?;
        Ok((logits.clone(), has_values.then(|| values.clone())))
    }

    fn game(&self, table: usize) -> Option<(Game, Option<u64>)> {
        self.env.game(table).map(|(game, seed)| (Game::from(game), seed))
    }

    /// The tables must exist.
    fn take(&self, tables: Tables<'_>) -> PyResult<BatchEnv> {
        let (py, tables) = (tables.py(), tables.as_slice()?);
        Ok(BatchEnv { env: stoppable(py, |keep_going| self.env.take(tables, keep_going))? })
    }

    fn standing_still(&self, py: Python<'_>) -> PyResult<BatchEnv> {
        Ok(BatchEnv { env: stoppable(py, |_| Ok(self.env.standing_still()?))? })
    }

    /// The tables must exist and be distinct, and `other` must not be used afterwards.
    fn put(&mut self, tables: Tables<'_>, other: &BatchEnv) -> PyResult<()> {
        let (py, tables) = (tables.py(), tables.as_slice()?);
        same_length("the rows and the tables", tables.len(), other.env.tables())?;
        stoppable(py, |_| Ok(self.env.put(tables, &other.env)?))
    }

    fn snapshots<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let all = PyList::empty(py);
        for Snapshot { dealer, turns, streams, payoffs } in self.env.snapshots() {
            let given = dealer.given().map(|_| dealer.game(self.env.rules()));
            let stored: Stored<Game> = (
                (dealer.first_seed, dealer.series, dealer.hand),
                given.map(|(game, seed)| (Game::from(game), seed)),
                turns.iter().map(|turn| turn.0).collect(),
                streams,
                payoffs,
            );
            all.append(stored)?;
        }
        Ok(all)
    }

    #[staticmethod]
    fn restored(settings: Settings<'_>, stored: Vec<Stored<PyRef<'_, Game>>>) -> PyResult<Self> {
        let snapshot = |stored: Stored<PyRef<Game>>| {
            let ((first_seed, series, hand), given, turns, streams, payoffs) = stored;
            let first_opening =
                given.map(|(game, seed)| Arc::new(Opening::of(&game.snapshot(), seed)));
            let dealer = Dealer { first_seed, series, hand, first_opening };
            Snapshot {
                dealer,
                turns: turns.into_iter().map(LoggedTurn).collect(),
                streams,
                payoffs,
            }
        };
        let snapshots = copy_of(stored.into_iter().map(snapshot))?;
        match bigtwo_batch::BatchEnv::restored(settings.options(), &snapshots) {
            Ok(env) => Ok(BatchEnv { env }),
            Err(NotRestored::Illegal(why)) => Err(refused(why)),
            Err(NotRestored::NoMemory(_)) => Err(PyMemoryError::new_err(())),
        }
    }
}
