//! The native half of `bigtwo.rollout`.

use bigtwo_batch::{RolloutSource, Rollouts};
use bigtwo_core::{IllegalMove, Play, Rules, Sight};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::arrays::unfilled;
use crate::bots::Seating;
use crate::game::Game;
use crate::python::IllegalMoveError;
use crate::runs::stoppable;
use crate::view::View;
use crate::written::Written;

/// The payoffs from a game or a view, flat.
#[pyfunction]
pub fn rollout<'py>(
    source: &Bound<'py, PyAny>,
    seating: Seating<'py>,
    count: usize,
    seed: u64,
    threads: usize,
    moves: Option<Vec<Bound<'py, PyAny>>>,
) -> PyResult<Bound<'py, PyArray1<i64>>> {
    let game;
    let py = source.py();
    let (source, sight) = if let Ok(view) = source.cast::<View>() {
        (RolloutSource::View(&view.get().0), Some(view.get().0.sight))
    } else {
        game = source.cast::<Game>()?.get().snapshot();
        let sight = game.state().to_move().map(|seat| game.state().sight(game.rules(), seat));
        (RolloutSource::Game(&game), sight)
    };
    let rules = source.rules();
    let first_moves = match moves {
        None => vec![None],
        Some(moves) => (moves.iter().enumerate())
            .map(|(index, cards)| legal_move(rules, sight.as_ref(), index, cards).map(Some))
            .collect::<PyResult<_>>()?,
    };
    let payoffs = unfilled(py, first_moves.len() * count * rules.players())?;
    let line_ups = seating.line_ups();
    let rollouts = Rollouts { source, first_moves: &first_moves, line_ups, seed, threads };
    let mut cells = payoffs.readwrite();
    let cells = cells.as_slice_mut()?;
    stoppable(py, |keep_going| rollouts.run(cells, keep_going))?;
    Ok(payoffs.clone())
}

fn legal_move(
    rules: &Rules,
    sight: Option<&Sight>,
    index: usize,
    cards: &Bound<'_, PyAny>,
) -> PyResult<Play> {
    let cards = Written::read(cards)?.resolve(sight.map(|sight| sight.hand).unwrap_or_default())?;
    let choices = sight.and_then(|sight| sight.choices).ok_or(IllegalMove::HandOver);
    choices
        .and_then(|choices| choices.check(rules, cards))
        .map_err(|why| IllegalMoveError::new_err(format!("moves[{index}] is not legal: {why}")))
}
