//! Bots, advice and simulation.

use std::sync::Arc;

use bigtwo_batch::Simulation;
use bigtwo_bots::{Budget, Style};
use bigtwo_core::{MAX_SEATS, Rng};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::cards::Move;
use crate::facts::facts;
use crate::interrupt::interruptible;
use crate::python::refused;
use crate::rules::Rules;
use crate::search::duration;
use crate::view::View;

#[pyclass(frozen, module = "bigtwo._core")]
pub struct Payoffs(Arc<bigtwo_bots::Payoffs>);

#[pymethods]
impl Payoffs {
    /// From a `bigtwo._players.payoffs.Terms`, or from None for winning alone.
    #[new]
    fn new(terms: Option<&Bound<'_, PyAny>>) -> PyResult<Payoffs> {
        let Some(terms) = terms else {
            return Ok(Payoffs(Arc::new(bigtwo_bots::Payoffs::for_winning())));
        };
        Ok(Payoffs(Arc::new(bigtwo_bots::Payoffs {
            winning: terms.getattr("winning")?.extract()?,
            losing: terms.getattr("losing")?.extract()?,
            to_holder: terms.getattr("to_holder")?.extract()?,
            to_winner: terms.getattr("to_winner")?.extract()?,
            to_others: terms.getattr("to_others")?.extract()?,
            places: terms.getattr("places")?.extract()?,
            liable: terms.getattr("liable")?.extract()?,
        })))
    }

    /// What the table makes of a finished game, by seat.
    fn of(&self, game: &crate::game::Game) -> Vec<f32> {
        game.0.rules().seats().iter().map(|seat| self.0.of(game.0.state(), seat)).collect()
    }
}

fn budget(simulations: Option<u32>, seconds: Option<f64>) -> PyResult<Budget> {
    Ok(simulations
        .map(Budget::Simulations)
        .or(duration(seconds)?.map(Budget::Time))
        .unwrap_or(Budget::DEFAULT))
}

#[pyclass(frozen, module = "bigtwo._core")]
pub struct Bot(bigtwo_bots::Bot);

pub fn seated(bots: &[Option<Bound<'_, Bot>>]) -> [Option<bigtwo_bots::Bot>; MAX_SEATS] {
    std::array::from_fn(|seat| Some(bots.get(seat)?.as_ref()?.get().0.clone()))
}

#[pymethods]
impl Bot {
    #[new]
    fn new(
        name: &str,
        payoffs: &Payoffs,
        simulations: Option<u32>,
        seconds: Option<f64>,
    ) -> PyResult<Bot> {
        let style = match name {
            "random" => Style::Random,
            "greedy" => Style::Greedy,
            "heuristic" => Style::Heuristic,
            "expert" => Style::Expert(budget(simulations, seconds)?),
            _ => return Err(refused(format!("there is no bot {name:?}"))),
        };
        Ok(Bot(bigtwo_bots::Bot { style, payoffs: payoffs.0.clone() }))
    }

    /// A move, and where the bot's random stream stands after it.
    fn choose(&self, py: Python<'_>, view: &View, stream: u64) -> PyResult<(Py<Move>, u64)> {
        let (view, mut rng) = (&view.0, Rng::new(stream));
        let play = if self.0.needs_view() {
            interruptible(py, |keep_going| {
                self.0.thinker(&view.rules).choose(view, &mut rng, keep_going).ok()
            })?
        } else {
            self.0.thinker(&view.rules).choose_at_sight(&view.sight, &mut rng)
        };
        Ok((Move::object(py, play)?, rng.position()))
    }
}

type Advice = (Py<Move>, f64, f64, f64, f64);

/// The fields of `bigtwo.Advice` for each legal move.
#[pyfunction]
pub fn analyze(
    view: &Bound<'_, View>,
    aim: &Payoffs,
    payoffs: &Payoffs,
    simulations: Option<u32>,
    seconds: Option<f64>,
    seed: u64,
) -> PyResult<Vec<Advice>> {
    let (py, view, budget) = (view.py(), &view.get().0, budget(simulations, seconds)?);
    let advice = interruptible(py, |keep_going| {
        bigtwo_bots::analyze(view, &aim.0, &payoffs.0, budget, &mut Rng::new(seed), keep_going).ok()
    })?;
    let fields = |advice: bigtwo_bots::Advice| {
        Ok((
            Move::object(py, advice.play)?,
            advice.payoff,
            advice.win_chance,
            advice.payoff_error,
            advice.win_error,
        ))
    };
    advice.into_iter().map(fields).collect()
}

type Played<'py> = (Bound<'py, PyArray1<i32>>, Bound<'py, PyAny>, Vec<(f64, u64)>);

/// The turns and the facts of some games, and each seat's seconds and moves.
#[pyfunction]
pub fn simulate<'py>(
    rules: &Bound<'py, Rules>,
    bots: Vec<Option<Bound<'py, Bot>>>,
    seed: u64,
    games: (u64, u64),
    threads: usize,
    timed: bool,
) -> PyResult<Played<'py>> {
    let (py, rules) = (rules.py(), &rules.get().0);
    let simulation = Simulation { rules: rules.clone(), bots: seated(&bots), seed, threads, timed };
    let (games, clock) =
        interruptible(py, |keep_going| simulation.run(games.0..games.1, keep_going).ok())?;
    let games: Vec<_> = games.iter().flatten().collect();
    let outcomes = games.iter().map(|game| &game.outcome);
    Ok((
        PyArray1::from_iter(py, games.iter().map(|game| game.turns as i32)),
        facts(py, rules.players(), outcomes)?,
        clock[..rules.players()].iter().map(|(time, moves)| (time.as_secs_f64(), *moves)).collect(),
    ))
}
