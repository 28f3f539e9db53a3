//! Bots and advice.

use std::time::Duration;

use bigtwo_bots::{Aim, BOTS, Budget};
use bigtwo_core::{CardSet, InvalidTranscript, MAX_SEATS, Play, Rng, State};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::arrays::unfilled;
use crate::cards::Move;
use crate::interrupt::interruptible;
use crate::neural::Weights;
use crate::python::refused;
use crate::search::duration;
use crate::view::View;

/// Each bot's name, whether it searches, and whether it takes weights.
#[pyfunction]
pub fn bot_entries() -> Vec<(&'static str, bool, bool)> {
    BOTS.iter().map(|entry| (entry.name, entry.search.is_some(), entry.takes_weights)).collect()
}

#[pyclass(frozen, module = "bigtwo._core")]
pub struct Bot(pub bigtwo_bots::Bot);

pub fn seated(bots: &[Option<Bound<'_, Bot>>]) -> [Option<bigtwo_bots::Bot>; MAX_SEATS] {
    std::array::from_fn(|seat| Some(bots.get(seat)?.as_ref()?.get().0.clone()))
}

type Floats<'py> = Bound<'py, PyArray1<f64>>;
type Advice = (Py<Move>, f64, f64, f64, f64);

#[pymethods]
impl Bot {
    /// `most_seconds` cuts the budget short, whichever that is.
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

    /// A move, and where the bot's random stream stands after it.
    fn choose(&self, py: Python<'_>, view: &View, stream: u64) -> PyResult<(Py<Move>, u64)> {
        let (view, mut rng) = (&view.0, Rng::new(stream));
        let mut choose = |keep_going: &mut dyn FnMut() -> bool| {
            self.0.player(&view.rules).choose(view, &mut rng, keep_going).ok()
        };
        let play = match (!self.0.searches()).then(|| choose(&mut || true)).flatten() {
            Some(play) => play,
            None => interruptible(py, choose)?,
        };
        Ok((Move::object(py, play)?, rng.position()))
    }

    /// The chance of each legal move, in sorted order.
    fn policy<'py>(&self, py: Python<'py>, view: &View) -> Floats<'py> {
        let view = &view.0;
        let plays =
            view.sight.choices.map(|choices| choices.sorted(&view.rules)).unwrap_or_default();
        let mut chances = vec![0.0; plays.len()];
        for (play, chance) in self.0.player(&view.rules).chances(view) {
            if let Ok(index) = plays.binary_search(&play) {
                chances[index] = chance.into();
            }
        }
        PyArray1::from_vec(py, chances)
    }

    /// The fields of `bigtwo.Advice` for each legal move.
    fn analyze(&self, py: Python<'_>, view: &View, seed: u64) -> PyResult<Vec<Advice>> {
        let view = &view.0;
        let advice = interruptible(py, |keep_going| {
            bigtwo_bots::analyze(&self.0, view, &mut Rng::new(seed), keep_going).ok()
        })?;
        let fields = |advice: bigtwo_bots::Advice| {
            let bigtwo_bots::Advice { play, payoff, payoff_error, win_chance, win_error } = advice;
            Ok((Move::object(py, play)?, payoff, win_chance, payoff_error, win_error))
        };
        advice.into_iter().map(fields).collect()
    }

    /// For each deal and then each move, the payoff and whether it won; and the deals' weights.
    fn playouts<'py>(
        &self,
        view: &Bound<'py, View>,
        moves: Vec<u64>,
        deals: usize,
        seed: u64,
    ) -> PyResult<(Floats<'py>, Floats<'py>, Floats<'py>)> {
        let (py, view) = (view.py(), &view.get().0);
        let (rules, seat, plays) = (&*view.rules, view.sight.seat, legal_plays(view, &moves)?);
        if plays.is_empty() || deals == 0 {
            return Err(refused("playouts need a move and a deal"));
        }
        let cells = deals.saturating_mul(plays.len());
        let arrays = (unfilled(py, cells)?, unfilled(py, cells)?, unfilled(py, deals)?);
        let (mut payoffs, mut wins) = (arrays.0.try_readwrite()?, arrays.1.try_readwrite()?);
        let mut weights = arrays.2.try_readwrite()?;
        let mut cells = payoffs.as_slice_mut()?.iter_mut().zip(wins.as_slice_mut()?);
        let mut weights = weights.as_slice_mut()?.iter_mut();
        let mut take = |weight, ends: &[State]| {
            for (end, (payoff, won)) in ends.iter().zip(&mut cells) {
                *payoff = rules.payoffs(end.outcome_so_far())[seat] as f64;
                *won = f64::from(end.winner() == Some(seat));
            }
            weights.next().map(|slot| *slot = weight).is_some() && weights.len() > 0
        };
        interruptible(py, |keep_going| {
            let mut player = self.0.player(rules);
            player.play_out(view, &plays, &mut Rng::new(seed), keep_going, &mut take).ok()
        })?;
        if weights.len() > 0 { Err(refused(InvalidTranscript::NoDealFits)) } else { Ok(arrays) }
    }
}

fn legal_plays(view: &bigtwo_core::View, masks: &[u64]) -> PyResult<Vec<Play>> {
    let legal = |&mask: &u64| {
        let cards = CardSet::new(mask)?;
        view.sight.choices?.check(&view.rules, cards).ok()
    };
    masks.iter().map(legal).collect::<Option<_>>().ok_or_else(|| refused("a move is not legal"))
}

/// For each mask, whether it is a play that no other seat can beat.
#[pyfunction]
pub fn unbeatable(view: &View, masks: Vec<u64>) -> Vec<bool> {
    let (rules, sight) = (&view.0.rules, &view.0.sight);
    let plays = masks.into_iter().map(|mask| rules.classify(CardSet::new(mask)?));
    plays.map(|play| play.is_some_and(|play| sight.is_unbeatable(rules, play))).collect()
}

type Weighted<'py> = (Bound<'py, PyArray1<u64>>, Floats<'py>);

/// The hands of `count` deals, one deal after another, and the deals' weights.
#[pyfunction]
pub fn sample_weighted<'py>(
    view: &Bound<'py, View>,
    count: usize,
    seed: u64,
) -> PyResult<Weighted<'py>> {
    let (py, view) = (view.py(), &view.get().0);
    let players = view.rules.players();
    let arrays = (unfilled(py, count.saturating_mul(players))?, unfilled(py, count)?);
    let (mut hands, mut weights) = (arrays.0.try_readwrite()?, arrays.1.try_readwrite()?);
    let mut rows = hands.as_slice_mut()?.chunks_mut(players).zip(weights.as_slice_mut()?);
    interruptible(py, |keep_going| {
        bigtwo_bots::sample_weighted(
            view,
            count,
            &mut Rng::new(seed),
            keep_going,
            |state, weight| {
                if let Some((masks, slot)) = rows.next() {
                    masks
                        .iter_mut()
                        .zip(state.hands())
                        .for_each(|(mask, hand)| *mask = hand.mask());
                    *slot = weight;
                }
            },
        )
        .ok()
    })?;
    if rows.len() > 0 { Err(refused(InvalidTranscript::NoDealFits)) } else { Ok(arrays) }
}
