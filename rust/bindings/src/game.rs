//! The native half of `bigtwo.Game`.

use bigtwo_core::{CardSet, MAX_SEATS, Play, Score, Seat, SeatSet, Turn};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyList, PyTuple};

use crate::cards::{Cards, Move, names};
use crate::deal::Deal;
use crate::interrupt::interruptible;
use crate::python::{self, IllegalMoveError, refused};
use crate::rules::Rules;
use crate::written::Written;

#[pyclass(subclass, module = "bigtwo._core")]
pub struct Game(pub bigtwo_core::Game);

pub fn seat_numbers(seats: SeatSet) -> Vec<usize> {
    seats.iter().map(Seat::index).collect()
}

/// The turns as `bigtwo.Turn`s. Only `viewer`, if there is one, sees the cards that it drew.
pub fn turn_objects<'py>(
    py: Python<'py>,
    turns: &[Turn],
    viewer: Option<Seat>,
) -> PyResult<Bound<'py, PyTuple>> {
    let no_cards = Py::new(py, Cards(CardSet::EMPTY))?;
    let object = |turn: &Turn| {
        let drawn = if turn.drew == 0 {
            Some(no_cards.clone_ref(py))
        } else if viewer.is_none_or(|viewer| viewer == turn.seat) {
            Some(Py::new(py, Cards(turn.drawn))?)
        } else {
            None
        };
        let play = Move::object(py, turn.play)?;
        let Turn { seat, out_of_turn, missed_announcement, drew, .. } = *turn;
        let fields = (seat.index(), play, out_of_turn, missed_announcement, drew, drawn);
        python::turn(fields.into_pyobject(py)?)
    };
    // Most turns are a plain pass or single, so those objects are made only once.
    static PLAIN: [[PyOnceLock<Py<PyAny>>; 65]; MAX_SEATS] =
        [const { [const { PyOnceLock::new() }; 65] }; MAX_SEATS];
    let shared = |turn: &Turn| {
        let cards = turn.play.cards();
        if cards.len() > 1 || turn.out_of_turn || turn.missed_announcement || turn.drew > 0 {
            return object(turn);
        }
        let place = &PLAIN[turn.seat.index()][cards.mask().trailing_zeros() as usize];
        Ok(place.get_or_try_init(py, || object(turn).map(Bound::unbind))?.bind(py).clone())
    };
    PyTuple::new(py, turns.iter().map(shared).collect::<PyResult<Vec<_>>>()?)
}

impl Game {
    fn score(&self) -> Option<Score> {
        self.0.state().outcome().map(|outcome| self.0.rules().score(outcome))
    }

    fn by_seat<'py>(
        &self,
        py: Python<'py>,
        amounts: [i64; MAX_SEATS],
    ) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &amounts[..self.0.rules().players()])
    }
}

#[pymethods]
impl Game {
    /// Deals by some rules and a seed, starts from a deal, or copies a game.
    #[new]
    #[pyo3(signature = (source, seed=0))]
    fn new(source: &Bound<'_, PyAny>, seed: u64) -> PyResult<Game> {
        if let Ok(rules) = source.cast_exact::<Rules>() {
            let rules = &rules.get().0;
            let deal = bigtwo_core::Deal::seeded(rules, seed);
            return bigtwo_core::Game::new(rules.clone(), deal).map(Game).map_err(refused);
        }
        if let Ok(game) = source.cast::<Game>() {
            return Ok(Game(game.try_borrow()?.0.clone()));
        }
        let Deal { rules, deal, reshuffles } = source.cast::<Deal>()?.get();
        bigtwo_core::Game::with_reshuffles(rules.clone(), *deal, reshuffles.clone())
            .map(Game)
            .map_err(refused)
    }

    /// Whether the hand has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.state().is_over()
    }

    /// The seat that must move; None after the end.
    #[getter]
    fn to_move(&self) -> Option<usize> {
        self.0.state().to_move().map(Seat::index)
    }

    /// Whether the seat to move is only being offered a bomb out of turn.
    #[getter]
    fn out_of_turn(&self) -> bool {
        !self.0.state().offers().is_empty()
    }

    /// The cards that each seat holds.
    #[getter]
    fn hands<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(
            py,
            self.0.state().hands()[..self.0.rules().players()].iter().map(|&hand| Cards(hand)),
        )
    }

    /// The play to beat; None on a lead.
    #[getter]
    fn table(&self, py: Python<'_>) -> PyResult<Option<Py<Move>>> {
        Move::unless_pass(py, self.0.state().trick().table)
    }

    /// The names of the face-down cards, top first.
    #[getter]
    fn stock<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, names(self.0.state().stock().cards().iter().copied()))
    }

    /// Every turn so far, oldest first.
    #[getter]
    fn history<'py>(slf: &Bound<'py, Game>) -> PyResult<Bound<'py, PyTuple>> {
        // Python code runs below, so another thread may move: the game must not stay borrowed.
        let turns = slf.try_borrow()?.0.history().to_vec();
        turn_objects(slf.py(), &turns, None)
    }

    /// What each seat gains by the rules' scoring; None before the end.
    #[getter]
    fn payoffs<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        self.score().map(|score| self.by_seat(py, score.payoffs)).transpose()
    }

    /// The points and the payoffs; None before the end.
    fn _score<'py>(&self, py: Python<'py>) -> PyResult<Option<[Bound<'py, PyTuple>; 2]>> {
        let Some(Score { points, payoffs }) = self.score() else { return Ok(None) };
        Ok(Some([self.by_seat(py, points)?, self.by_seat(py, payoffs)?]))
    }

    fn _key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.key())
    }

    /// The legal moves: `PASS` first, then by size, kind, strength and mask. Empty after the end.
    fn legal_moves<'py>(slf: &Bound<'py, Game>) -> PyResult<Bound<'py, PyList>> {
        let plays = {
            let game = &slf.try_borrow()?.0;
            game.state().choices(game.rules()).map(|choices| choices.sorted(game.rules()))
        };
        Move::list(slf.py(), &plays.unwrap_or_default())
    }

    /// Makes a move for the seat to move, or raises `IllegalMoveError` and changes nothing.
    ///
    /// With `announce=False`, an announcement that the rules ask for is recorded as missed.
    #[pyo3(signature = (r#move, *, announce=true))]
    fn play(slf: &Bound<'_, Game>, r#move: &Bound<'_, PyAny>, announce: bool) -> PyResult<()> {
        let written = Written::read(r#move)?;
        let game = &mut slf.try_borrow_mut()?.0;
        let hand = game.state().to_move().map(|seat| game.state().hands()[seat]);
        let played = game.play(written.resolve(hand.unwrap_or_default())?, announce);
        played.map(drop).map_err(|why| IllegalMoveError::new_err(why.to_string()))
    }

    /// Takes back the last move, and returns it.
    fn undo(slf: &Bound<'_, Game>) -> PyResult<Py<Move>> {
        let turn =
            slf.try_borrow_mut()?.0.undo().ok_or_else(|| refused("there is no move to undo"))?;
        Move::object(slf.py(), turn.play)
    }

    /// Whether this legal move could make the seat to move liable.
    fn _is_breach(&self, r#move: &Bound<'_, PyAny>) -> PyResult<bool> {
        let (rules, state) = (self.0.rules(), self.0.state());
        let Some(seat) = state.to_move() else { return Ok(false) };
        let play = rules.read(Written::read(r#move)?.resolve(state.hands()[seat])?);
        Ok(state.sight(rules, seat).breach(rules, play).is_some())
    }

    #[getter]
    fn _deal(&self) -> Deal {
        Deal {
            rules: self.0.rules().clone(),
            deal: *self.0.deal(),
            reshuffles: self.0.known_reshuffles().to_vec(),
        }
    }

    /// The keywords of `bigtwo.Outcome`; None before the end.
    fn _outcome<'py>(slf: &Bound<'py, Game>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let game = slf.try_borrow()?.0.clone();
        let Some(outcome) = game.state().outcome() else { return Ok(None) };
        let cards = |play: Play| Cards(play.cards());
        let remaining = outcome.remaining[..game.rules().players()].iter().map(|&hand| Cards(hand));
        let unbeaten = game.unbeaten().into_iter().map(|(seat, play)| (seat.index(), cards(play)));
        let keywords = PyDict::new(slf.py());
        keywords.set_item("remaining", remaining.collect::<Vec<_>>())?;
        keywords.set_item(
            "last_play",
            (!outcome.last_play.is_pass()).then(|| cards(outcome.last_play)),
        )?;
        keywords.set_item(
            "order",
            outcome.order.into_iter().flatten().map(Seat::index).collect::<Vec<_>>(),
        )?;
        keywords.set_item("starter", outcome.starter.index())?;
        keywords.set_item("liable", outcome.liable.map(Seat::index))?;
        keywords.set_item("unplayed", seat_numbers(outcome.unplayed))?;
        keywords.set_item("unbeaten", unbeaten.collect::<Vec<_>>())?;
        keywords.set_item("missed_announcements", seat_numbers(outcome.missed_announcements))?;
        Ok(Some(keywords))
    }

    fn _perft(slf: &Bound<'_, Game>, depth: u32) -> PyResult<u64> {
        let game = slf.try_borrow()?.0.clone();
        interruptible(slf.py(), |keep_going| {
            bigtwo_core::perft(game.rules(), game.state(), depth, keep_going)
        })
    }
}
