//! Bots and advice.

use std::time::Duration;

use bigtwo_bots::{Aim, BOTS, Budget};
use bigtwo_core::{InvalidTranscript, MAX_SEATS, Rng};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::arrays::unfilled;
use crate::cards::Move;
use crate::interrupt::interruptible;
use crate::python::refused;
use crate::search::duration;
use crate::view::View;

/// Each bot's name, whether it searches, and whether it takes weights.
#[pyfunction]
pub fn bot_entries() -> Vec<(&'static str, bool, bool)> {
    BOTS.iter().map(|entry| (entry.name, entry.searches, entry.takes_weights)).collect()
}

#[pyclass(frozen, module = "bigtwo._core")]
pub struct Bot(pub bigtwo_bots::Bot);

pub fn seated(bots: &[Option<Bound<'_, Bot>>]) -> [Option<bigtwo_bots::Bot>; MAX_SEATS] {
    std::array::from_fn(|seat| Some(bots.get(seat)?.as_ref()?.get().0.clone()))
}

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
    ) -> PyResult<Bot> {
        let bot = bigtwo_bots::Bot::named(name)
            .ok_or_else(|| refused(format!("there is no bot {name:?}")))?;
        let mut budget = match duration(seconds)? {
            Some(time) => Budget { simulations: u64::MAX, time },
            None => simulations.map_or(Budget::DEFAULT, Budget::simulations),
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
    fn policy<'py>(&self, py: Python<'py>, view: &View) -> Bound<'py, PyArray1<f64>> {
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
            self.0.player(&view.rules).analyze(view, &mut Rng::new(seed), keep_going).ok()
        })?;
        let fields = |advice: bigtwo_bots::Advice| {
            let bigtwo_bots::Advice { play, payoff, payoff_error, win_chance, win_error } = advice;
            Ok((Move::object(py, play)?, payoff, win_chance, payoff_error, win_error))
        };
        advice.into_iter().flatten().map(fields).collect()
    }
}

type Weighted<'py> = (Bound<'py, PyArray1<u64>>, Bound<'py, PyArray1<f64>>);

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
