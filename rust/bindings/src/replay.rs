//! The native half of `bigtwo.steps`.

use bigtwo_batch::{NotReplayed, Targets};
use bigtwo_core::MAX_SEATS;
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::arrays::read_masks;
use crate::game::Game;
use crate::python::refused;
use crate::rules::Rules;
use crate::runs::stoppable;
use crate::step::Step;

#[pyclass(module = "bigtwo._core")]
pub struct Replay(Box<bigtwo_batch::Replay>);

fn error(why: impl Into<NotReplayed>) -> PyErr {
    match why.into() {
        NotReplayed::NoMemory(_) => PyMemoryError::new_err(()),
        why => refused(why),
    }
}

fn by_seat<'a>(payoffs: impl IntoIterator<Item = &'a i64>) -> [i64; MAX_SEATS] {
    let mut payoffs = payoffs.into_iter();
    std::array::from_fn(|_| payoffs.next().copied().unwrap_or(0))
}

#[pymethods]
impl Replay {
    #[new]
    fn new(rules: &Rules, skip_forced: bool, keys: bool) -> PyResult<Replay> {
        let replay = bigtwo_batch::Replay::new(rules.0.clone(), skip_forced, keys);
        Ok(Replay(Box::new(replay.map_err(error)?)))
    }

    /// The number of turns in the queue.
    fn __len__(&self) -> usize {
        self.0.turns()
    }

    /// Adds games `first` and on, each with its seed, its number of turns and its payoffs.
    fn add_dealt(
        &mut self,
        first: u64,
        seeds: PyReadonlyArray1<u64>,
        turns: PyReadonlyArray1<i32>,
        moves: &Bound<'_, PyAny>,
        payoffs: PyReadonlyArray2<i64>,
    ) -> PyResult<()> {
        let (moves, turns, payoffs) =
            (read_masks("moves", moves)?, turns.as_array(), payoffs.as_array());
        let (mut moves, games) = (&moves[..], (first..).zip(seeds.as_array()));
        for (((game, &seed), &turns), payoffs) in games.zip(turns).zip(payoffs.rows()) {
            let own = moves.split_off(..turns as usize);
            let own = own.ok_or_else(|| error(NotReplayed::Unfinished { game }))?;
            self.0.add_dealt((game, seed), own, by_seat(payoffs)).map_err(error)?;
        }
        Ok(())
    }

    fn add_game(&mut self, game: &Game, payoffs: Vec<i64>) -> PyResult<()> {
        self.0.add_game(&game.snapshot(), by_seat(&payoffs)).map_err(error)
    }

    /// Fills as many of the step's tables as it can. Returns the numbers of tables and of moves.
    fn write_tables(
        &mut self,
        py: Python<'_>,
        step: Step<'_>,
        mut actions: PyReadwriteArray1<i64>,
        mut payoffs: PyReadwriteArray2<i64>,
    ) -> PyResult<(usize, usize)> {
        let targets =
            Targets { actions: actions.as_slice_mut()?, payoffs: payoffs.as_slice_mut()? };
        let size = step.write(|mut arrays, _, _| {
            py.detach(|| self.0.write_tables(&mut arrays, targets)).map_err(error)
        })?;
        Ok((size.tables, size.moves))
    }

    /// Completes a step of that size.
    fn write_moves(&self, py: Python<'_>, step: Step<'_>) -> PyResult<()> {
        step.write(|mut arrays, _, _| {
            stoppable(py, |keep_going| Ok(self.0.write_moves(&mut arrays, keep_going)?))
        })
    }
}
