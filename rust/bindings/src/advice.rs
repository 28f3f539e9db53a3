//! What a searching bot finds: advice, training targets and sampled deals.

use bigtwo_bots::{Finding, MoveValue, Precision, Purpose, Root, Search, Stopped, legal_moves};
use bigtwo_core::{CardSet, Play};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::arrays::unfilled;
use crate::bots::Bot;
use crate::cards::Move;
use crate::runs::stoppable;
use crate::view::View;

fn search_of<'a>(
    bot: &'a bigtwo_bots::Bot,
    view: &'a bigtwo_core::View,
) -> Result<Search<'a>, Stopped> {
    Search::new(bot, &view.rules).ok_or_else(|| Stopped::failed("this bot does not search"))
}

/// The views must have equal rules.
fn findings(
    py: Python<'_>,
    bot: &Bot,
    roots: &[Root],
    purpose: Purpose,
    progress: Option<&Py<PyAny>>,
) -> PyResult<Vec<Finding>> {
    let Some(first) = roots.first() else { return Ok(Vec::new()) };
    stoppable(py, |keep_going| {
        let mut search = search_of(&bot.0, first.view)?;
        if let Some(progress) = progress {
            // Python may be exiting while a background thread still searches.
            let report = |done| {
                let called = Python::try_attach(|py| progress.call1(py, (done,)).map(drop));
                called.unwrap_or(Ok(())).map_err(Stopped::failed)
            };
            search = search.with_progress(Box::new(report));
        }
        search.run(roots, purpose, keep_going)
    })
}

/// The fields of `Weighed`, in `bigtwo._players.advice`.
type Weighed = (Py<Move>, f64, f64, f64, f64, f64, f64, f64, u64);

/// A view, the masks of its candidates, the mask of a watched move, and its budget of simulations.
type Question<'py> = (Bound<'py, View>, Vec<u64>, Option<u64>, Option<u64>);

/// For each position, the worth of its candidates, the best first.
/// `precision` has the fields of a [`Precision`].
#[pyfunction]
pub fn analyze(
    py: Python<'_>,
    bot: &Bot,
    positions: Vec<Question<'_>>,
    precision: Option<(u64, f64, f64)>,
    seed: u64,
    progress: Py<PyAny>,
) -> PyResult<Vec<Vec<Weighed>>> {
    let play = |view: &Bound<'_, View>, mask| Some(view.get().0.rules.read(CardSet::new(mask)?));
    let candidates: Vec<Vec<Play>> = (positions.iter())
        .map(|(view, masks, ..)| masks.iter().filter_map(|&mask| play(view, mask)).collect())
        .collect();
    let precision = precision.map(|(fewest_deals, win_error, negligible_gain)| Precision {
        fewest_deals,
        win_error,
        negligible_gain,
    });
    let roots: Vec<Root> = (positions.iter().zip(&candidates))
        .map(|((view, _, watched, simulations), candidates)| Root {
            watched: watched.and_then(|mask| play(view, mask)),
            candidates,
            precision,
            ..Root::new(&view.get().0, simulations.unwrap_or(u64::MAX), seed)
        })
        .collect();
    let fields = |MoveValue { play, payoff, win_chance: wins, loss, holds_lead, deals, .. }| {
        let (play, [payoff, wins, loss]) =
            (Move::object(py, play)?, [payoff, wins, loss].map(|it| (it.mean, it.error)));
        Ok((play, payoff.0, wins.0, payoff.1, wins.1, loss.0, loss.1, holds_lead, deals))
    };
    let found = findings(py, bot, &roots, Purpose::Advice, Some(&progress))?;
    found.into_iter().map(|finding| finding.moves.into_iter().map(fields).collect()).collect()
}

type Array<'py, T> = Bound<'py, PyArray1<T>>;
type Targets<'py> =
    (Array<'py, u64>, Array<'py, i64>, Array<'py, f32>, Array<'py, f32>, Array<'py, i64>);

/// The fields of `bigtwo.SearchResult`, with each view's number of moves in place of the offsets.
#[pyfunction]
pub fn search<'py>(
    py: Python<'py>,
    bot: &Bot,
    views: Vec<Bound<'py, View>>,
    plays_to_win: bool,
    seed: u64,
) -> PyResult<Targets<'py>> {
    let simulations = bot.0.budget().simulations;
    let roots: Vec<Root> =
        (views.iter()).map(|view| Root::new(&view.get().0, simulations, seed)).collect();
    let (mut masks, mut counts, mut policy, mut values, mut actions) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut legal: Vec<(Play, f32)> = Vec::new();
    for (Root { view, .. }, Finding { mut moves }) in
        roots.iter().zip(findings(py, bot, &roots, Purpose::Training, None)?)
    {
        legal.clear();
        legal_moves(&view.rules, &view.sight, &mut legal);
        counts.push(legal.len() as i64);
        actions.push(legal.iter().position(|each| each.0 == moves[0].play).unwrap_or(0) as i64);
        moves.sort_unstable_by_key(|each| each.play);
        for (play, _) in &legal {
            let found = moves.binary_search_by_key(play, |each| each.play).ok().map(|i| &moves[i]);
            let value = |each: &MoveValue| if plays_to_win { each.win_chance } else { each.payoff };
            masks.push(play.cards().mask());
            policy.push(found.map_or(0.0, |each| each.chance));
            let tried = found.filter(|each| each.was_tried);
            values.push(tried.map_or(f32::NAN, |each| value(each).mean as f32));
        }
    }
    Ok((
        PyArray1::from_vec(py, masks),
        PyArray1::from_vec(py, counts),
        PyArray1::from_vec(py, policy),
        PyArray1::from_vec(py, values),
        PyArray1::from_vec(py, actions),
    ))
}

/// The hands of `count` deals, one deal after another.
#[pyfunction]
pub fn sample_deals<'py>(
    bot: &Bot,
    view: &Bound<'py, View>,
    count: usize,
    seed: u64,
) -> PyResult<Array<'py, u64>> {
    let (py, view) = (view.py(), &view.get().0);
    let players = view.rules.players();
    let array = unfilled(py, count.saturating_mul(players))?;
    let mut masks = array.try_readwrite()?;
    let mut masks = masks.as_slice_mut()?.iter_mut();
    let take = |hands: &[CardSet; 4]| {
        hands[..players].iter().zip(&mut masks).for_each(|(hand, mask)| *mask = hand.mask());
    };
    // A bot that does not search is used as the network of `master`'s search.
    let lent = bigtwo_bots::Bot::named("master").and_then(|it| it.with_network(bot.0.clone()));
    let bot = lent.as_ref().filter(|_| !bot.0.searches()).unwrap_or(&bot.0);
    stoppable(py, |keep_going| search_of(bot, view)?.sample(view, count, seed, take, keep_going))?;
    Ok(array.clone())
}
