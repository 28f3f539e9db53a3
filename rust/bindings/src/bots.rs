//! Players, and what can be asked of one outside a run.

use std::sync::Arc;
use std::time::Duration;

use bigtwo_batch::LineUps;
use bigtwo_bots::{Aim, BOTS, Budget, Position};
use bigtwo_core::{CardSet, IllegalMove, Rng};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::cards::{Cards, Move};
use crate::functions::{self, ActionFunction, LogitFunction, ViewFunction};
use crate::neural::Weights;
use crate::python::{IllegalMoveError, refused};
use crate::runs::{stoppable, to_python};
use crate::search::duration;
use crate::view::View;
use crate::written::Written;

/// Each built-in bot's name, its usual simulations if it searches, and whether it takes weights.
#[pyfunction]
pub fn bot_entries() -> Vec<(&'static str, Option<u64>, bool)> {
    let simulations = |entry: &bigtwo_bots::Entry| entry.budget().map(|budget| budget.simulations);
    BOTS.iter().map(|entry| (entry.name, simulations(entry), entry.takes_weights)).collect()
}

#[pyclass(frozen, module = "bigtwo._core")]
pub struct Bot(pub bigtwo_bots::Bot);

/// Some players, and for each line-up the number of the player in each seat.
#[derive(FromPyObject)]
pub struct Seating<'py>(Vec<Bound<'py, Bot>>, Vec<Vec<Option<u32>>>);

impl Seating<'_> {
    pub fn line_ups(&self) -> LineUps {
        let by_seat = |seats: &Vec<_>| std::array::from_fn(|seat| *seats.get(seat)?);
        LineUps {
            players: self.0.iter().map(|bot| bot.get().0.clone()).collect(),
            line_ups: self.1.iter().map(by_seat).collect(),
        }
    }
}

#[pymethods]
impl Bot {
    /// A built-in bot. `most_seconds` caps its time, for a budget in simulations or in seconds.
    #[new]
    fn new(
        name: &str,
        plays_to_win: bool,
        simulations: Option<u64>,
        seconds: Option<f64>,
        most_seconds: Option<f64>,
        weights: Option<&Weights>,
    ) -> PyResult<Bot> {
        let mut bot = bigtwo_bots::Bot::named(name)
            .ok_or_else(|| refused(format!("there is no bot {name:?}")))?;
        if let Some(weights) = weights {
            bot = bot.with_weights(weights.0.clone());
        }
        let mut budget = match duration(seconds)? {
            Some(time) => Budget { simulations: u64::MAX, time },
            None => simulations.map_or(bot.budget(), Budget::simulations),
        };
        budget.time = budget.time.min(duration(most_seconds)?.unwrap_or(Duration::MAX));
        Ok(Bot(bot.with_aim(if plays_to_win { Aim::Win } else { Aim::Payoff }).with_budget(budget)))
    }

    /// A player whose adapter answers one view at a time.
    #[staticmethod]
    fn of_views(adapter: Py<PyAny>, hears_ends: bool) -> Bot {
        let adapter = Arc::new(adapter);
        let make = move |_: &_| ViewFunction { adapter: adapter.clone(), hears_ends };
        Bot(bigtwo_bots::Bot::from_player(make).single_threaded())
    }

    /// A player whose adapter gives an action for each table of a step.
    #[staticmethod]
    fn of_actions(adapter: Py<PyAny>, tables: usize) -> Bot {
        let adapter = Arc::new(adapter);
        let make =
            move |_: &_| ActionFunction { adapter: adapter.clone(), listed: Default::default() };
        Bot(bigtwo_bots::Bot::from_player(make).with_batch_size(tables).single_threaded())
    }

    /// A player whose adapter gives a logit for each move of a step.
    #[staticmethod]
    fn of_logits(adapter: Py<PyAny>, tables: usize, temperature: f32) -> Bot {
        let adapter = Arc::new(adapter);
        let make = move |_: &_| LogitFunction(adapter.clone());
        let bot = bigtwo_bots::Bot::from_evaluator(make, temperature);
        Bot(bot.with_batch_size(tables).single_threaded())
    }

    /// The same search, with another bot's evaluator.
    fn with_network(&self, network: &Bot) -> PyResult<Bot> {
        let bot = self.0.clone().with_network(network.0.clone());
        bot.map(Bot).ok_or_else(|| refused("only a bot that searches takes a network"))
    }

    /// The same search, for the payoffs that a function gives a native game.
    fn with_scorer(&self, function: Py<PyAny>) -> Bot {
        Bot(self.0.clone().with_scorer(functions::scorer(function)))
    }

    /// The most tables that it is asked about at once, if it takes batches.
    #[getter]
    fn batch_size(&self) -> Option<usize> {
        self.0.batch_size()
    }

    /// A move, and where the bot's random stream stands after it.
    fn choose(
        &self,
        py: Python<'_>,
        view: &View,
        table: u64,
        stream: u64,
    ) -> PyResult<(Py<Move>, u64)> {
        let (view, mut rng) = (&view.0, Rng::new(stream));
        let mut choose = |keep_going: &mut dyn FnMut() -> bool| {
            self.0.seated(&view.rules).choose(Position::of(view, table), &mut rng, keep_going)
        };
        let play = match self.0.searches() {
            true => stoppable(py, choose)?,
            false => choose(&mut || true).map_err(to_python)?,
        };
        Ok((Move::object(py, play)?, rng.position()))
    }

    /// With no search, the chance of each legal move of each view in turn, in sorted order. The
    /// views must have equal rules.
    fn policy<'py>(
        &self,
        py: Python<'py>,
        views: Vec<Bound<'py, View>>,
        tables: Vec<u64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let views: Vec<_> = views.iter().map(|view| &view.get().0).collect();
        let chances = stoppable(py, |keep_going| {
            let mut chances = Vec::new();
            let Some(rules) = views.first().map(|view| &view.rules) else { return Ok(chances) };
            let Some(mut policy) = self.0.policy(rules) else { return Ok(chances) };
            // Each position with a choice, its sorted moves, and where their chances start.
            let mut open = Vec::new();
            for (view, &table) in views.iter().zip(&tables) {
                let plays = view.sight.choices.map(|all| all.sorted(rules)).unwrap_or_default();
                let (first, is_forced) = (chances.len(), plays.len() < 2);
                chances.resize(first + plays.len(), f64::from(is_forced));
                open.extend((!is_forced).then(|| (Position::of(view, table), plays, first)));
            }
            for rows in open.chunks(self.0.evaluator_batch_size().unwrap_or(1)) {
                bigtwo_bots::check(keep_going)?;
                let positions: Vec<_> = rows.iter().map(|row| row.0).collect();
                let scores = policy.all_scores(&positions, keep_going)?;
                for (row, (_, plays, first)) in rows.iter().enumerate() {
                    let scored = scores.row_mut(row);
                    scored.sort_unstable_by_key(|each| each.0);
                    let best = scored.iter().map(|each| each.1).fold(f32::MIN, f32::max);
                    let weight = |each: &(_, f32)| (f64::from(each.1) - f64::from(best)).exp();
                    let total: f64 = scored.iter().map(weight).sum();
                    for (play, chance) in plays.iter().zip(&mut chances[*first..]) {
                        let place = scored.binary_search_by_key(play, |each| each.0);
                        *chance = place.map_or(0.0, |place| weight(&scored[place]) / total);
                    }
                }
            }
            Ok(chances)
        })?;
        Ok(PyArray1::from_vec(py, chances))
    }
}

/// The legal move that the cards make. Otherwise it raises the error that `Game.play` would.
#[pyfunction]
pub fn legal_move(view: &View, cards: &Bound<'_, PyAny>) -> PyResult<Py<Move>> {
    let (py, rules, sight) = (cards.py(), &view.0.rules, &view.0.sight);
    let cards = Written::read(cards)?.resolve(sight.hand)?;
    let play = sight.choices.ok_or(IllegalMove::HandOver).and_then(|all| all.check(rules, cards));
    Move::object(py, play.map_err(|why| IllegalMoveError::new_err(why.to_string()))?)
}

type Spares = (usize, Option<Cards>);
type Tribute = (usize, usize, Option<Cards>, Option<Cards>);
type Start = (Cards, Vec<u32>, u8, Option<usize>, Option<Spares>, Option<Tribute>);

/// What the seat knew before the first turn: its hand, the counts, the size of the stock, a named
/// leader, the spares and the tribute. Cards that it did not see are None.
#[pyfunction]
pub fn start_of(view: &View) -> Start {
    let start = &view.0.transcript.start;
    let spares = Some(Cards(start.spare_cards)).filter(|cards| !cards.0.is_empty());
    let (given, returned) = start.tribute_cards.unzip();
    let [given, returned] = [given, returned].map(|card| Some(Cards(card?.alone())));
    (
        Cards(start.hand),
        start.counts[..view.0.rules.players()].iter().map(|&count| count.into()).collect(),
        start.stock_size,
        start.starter_named.then_some(start.starter.index()),
        start.spare_holder.map(|(holder, _)| (holder.index(), spares)),
        start.tribute_seats.map(|(loser, winner)| (loser.index(), winner.index(), given, returned)),
    )
}

/// For each mask, whether it is a play that no other seat can beat.
#[pyfunction]
pub fn unbeatable(view: &View, masks: Vec<u64>) -> Vec<bool> {
    let (rules, sight) = (&view.0.rules, &view.0.sight);
    let plays = masks.into_iter().map(|mask| rules.classify(CardSet::new(mask)?));
    plays.map(|play| play.is_some_and(|play| sight.is_unbeatable(rules, play))).collect()
}

/// A number that no other hand of this process has.
#[pyfunction]
pub fn new_table_number() -> u64 {
    bigtwo_bots::new_table_number()
}
