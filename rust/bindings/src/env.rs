//! The native half of `bigtwo.BatchEnv`, which holds a lock around each call.

use bigtwo_batch::{
    EnvOptions, FirstHands, InvalidActions, LineUp, LoggedTurn, NotRestored, Snapshot,
};
use bigtwo_core::{MAX_SEATS, SeatSet};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::arrays::{copy_of, unfilled};
use crate::bots::{Bot, seated};
use crate::game::Game;
use crate::python::{IllegalMoveError, refused};
use crate::rules::Rules;
use crate::runs::{Results, results, stoppable};
use crate::step::Step;
use crate::view::View;

#[pyclass(module = "bigtwo._core")]
pub struct BatchEnv {
    pub env: bigtwo_batch::BatchEnv,
}

#[derive(FromPyObject)]
enum First<'py> {
    Seeds(PyReadonlyArray1<'py, u64>),
    View(Bound<'py, View>),
    Games(Vec<PyRef<'py, Game>>),
}

impl BatchEnv {
    fn seat_set(&self, seats: &[usize]) -> SeatSet {
        seats.iter().filter_map(|&seat| self.env.rules().seat(seat)).collect()
    }
}

#[pymethods]
impl BatchEnv {
    /// `flags` are `skip_forced`, `auto_reset`, and whether to time the bots.
    #[new]
    fn new(
        rules: &Bound<'_, Rules>,
        bots: Vec<Option<Bound<'_, Bot>>>,
        tables: usize,
        seed: u64,
        threads: usize,
        flags: (bool, bool, bool),
        first: Option<First<'_>>,
    ) -> PyResult<BatchEnv> {
        let (py, rules, line_up) = (rules.py(), rules.get().0.clone(), LineUp(seated(&bots)));
        let (skip_forced, auto_reset, timed) = flags;
        let options = EnvOptions { rules, line_up, skip_forced, auto_reset, timed, threads };
        let first = match &first {
            None => FirstHands::Dealt,
            Some(First::Seeds(seeds)) => {
                FirstHands::Seeds(copy_of(seeds.as_slice()?.iter().copied())?)
            }
            Some(First::View(view)) => FirstHands::Sampled(&view.get().0),
            Some(First::Games(games)) => {
                FirstHands::Games(copy_of(games.iter().map(|game| &game.0))?)
            }
        };
        let env = stoppable(py, |keep_going| {
            bigtwo_batch::BatchEnv::new(options, tables, seed, first, keep_going)
        })?;
        Ok(BatchEnv { env })
    }

    /// Undoes a step that was not committed. It must come before any other call.
    fn roll_back(&mut self, py: Python<'_>) -> PyResult<()> {
        stoppable(py, |keep_going| self.env.roll_back(keep_going))
    }

    /// Begins a step. The first has no actions. No other thread may change them meanwhile.
    fn advance(&mut self, py: Python<'_>, actions: Option<PyReadonlyArray1<i64>>) -> PyResult<()> {
        let actions = actions.as_ref().map(|actions| actions.as_slice()).transpose()?;
        actions.map_or(Ok(()), |actions| self.env.check(actions)).map_err(|why| match why {
            InvalidActions::Count { .. } => refused(why),
            InvalidActions::NoSuchMove { .. } => IllegalMoveError::new_err(why.to_string()),
        })?;
        stoppable(py, |keep_going| self.env.advance(actions, keep_going))
    }

    fn commit(&mut self) {
        self.env.commit();
    }

    /// The tables and the moves in a step of all tables, or of those that wait for these seats.
    fn step_size(&self, seats: Option<Vec<usize>>) -> (usize, usize) {
        let size = self.env.step_size(seats.map(|seats| self.seat_set(&seats)));
        (size.tables, size.moves)
    }

    /// Fills a step of that size. Only a step of all tables has rewards.
    fn describe(&self, py: Python<'_>, step: Step<'_>, seats: Option<Vec<usize>>) -> PyResult<()> {
        let (env, seats) = (&self.env, seats.map(|seats| self.seat_set(&seats)));
        step.write(|arrays, rewards, done| {
            if seats.is_none() {
                env.write_rewards(rewards, done);
            }
            stoppable(py, |keep_going| env.describe(seats, arrays, keep_going))
        })
    }

    /// The tables that wait for these seats.
    fn waiting_for<'py>(
        &self,
        py: Python<'py>,
        seats: Vec<usize>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let seats = self.seat_set(&seats);
        let tables = unfilled(py, self.env.step_size(Some(seats)).tables)?;
        let waiting = self.env.waiting_for(seats);
        for (cell, table) in tables.readwrite().as_slice_mut()?.iter_mut().zip(waiting) {
            *cell = table as i64;
        }
        Ok(tables)
    }

    fn results<'py>(&self, py: Python<'py>) -> PyResult<Results<'py>> {
        let shape = (self.env.tables(), self.env.rules().players());
        results(py, shape, false, |mut arrays| Ok(self.env.write_results(&mut arrays)))
    }

    fn game(&self, table: usize) -> Option<(Game, Option<u64>)> {
        self.env.game(table).map(|(game, seed)| (Game(game), seed))
    }

    fn snapshots<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let all = PyList::empty(py);
        for Snapshot { hands_before, turns, streams } in self.env.snapshots() {
            all.append((
                hands_before,
                turns.iter().map(|turn| turn.0).collect::<Vec<_>>(),
                streams,
            ))?;
        }
        Ok(all)
    }

    fn restore(&mut self, snapshots: &Bound<'_, PyList>) -> PyResult<()> {
        if snapshots.len() != self.env.tables() {
            return Err(refused("a pickled BatchEnv must have the state of each of its tables"));
        }
        for (table, snapshot) in (0..self.env.tables()).zip(snapshots) {
            let (hands_before, turns, streams): (_, Vec<u64>, [u64; MAX_SEATS]) =
                snapshot.extract()?;
            let turns = copy_of(turns.into_iter().map(LoggedTurn))?;
            self.env.restore(table, Snapshot { hands_before, turns, streams }).map_err(|why| {
                match why {
                    NotRestored::Illegal(why) => refused(why),
                    NotRestored::NoMemory(_) => PyMemoryError::new_err(()),
                }
            })?;
        }
        Ok(())
    }
}
