//! The native half of `bigtwo.Game`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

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

/// Threads may share one. A move copies the game first if a snapshot of it is still in use.
#[pyclass(frozen, subclass, module = "bigtwo._core")]
pub struct Game(Mutex<Arc<bigtwo_core::Game>>);

impl From<bigtwo_core::Game> for Game {
    fn from(game: bigtwo_core::Game) -> Game {
        Game(Mutex::new(Arc::new(game)))
    }
}

pub fn seat_numbers(seats: SeatSet) -> Vec<usize> {
    seats.iter().map(Seat::index).collect()
}

/// The turns as `bigtwo.Turn`s. With a `viewer`, the cards that other seats drew are hidden.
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
    /// Do not call Python under this lock: it may switch to a thread that waits for the lock.
    fn locked(&self) -> MutexGuard<'_, Arc<bigtwo_core::Game>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The game as it is now, whatever moves other threads make later.
    pub fn snapshot(&self) -> Arc<bigtwo_core::Game> {
        self.locked().clone()
    }

    /// The score, and the number of seats.
    fn score(&self) -> Option<(Score, usize)> {
        let game = self.locked();
        game.state().outcome().map(|outcome| (game.rules().score(outcome), game.rules().players()))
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
            return bigtwo_core::Game::new(rules.clone(), deal).map(Game::from).map_err(refused);
        }
        if let Ok(game) = source.cast::<Game>() {
            return Ok(Game(Mutex::new(game.get().snapshot())));
        }
        let Deal { rules, deal, reshuffles } = source.cast::<Deal>()?.get();
        bigtwo_core::Game::with_reshuffles(rules.clone(), *deal, reshuffles.clone())
            .map(Game::from)
            .map_err(refused)
    }

    /// Whether the hand has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.locked().state().is_over()
    }

    /// The seat that must move; None after the end.
    #[getter]
    fn to_move(&self) -> Option<usize> {
        self.locked().state().to_move().map(Seat::index)
    }

    /// Whether the seat to move is only being offered a bomb out of turn.
    #[getter]
    fn out_of_turn(&self) -> bool {
        !self.locked().state().offers().is_empty()
    }

    /// The cards that each seat holds.
    #[getter]
    fn hands<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let game = self.snapshot();
        PyTuple::new(py, game.state().hands()[..game.rules().players()].iter().copied().map(Cards))
    }

    /// The play to beat; None on a lead.
    #[getter]
    fn table(&self, py: Python<'_>) -> PyResult<Option<Py<Move>>> {
        let table = self.locked().state().trick().table;
        Move::unless_pass(py, table)
    }

    /// The names of the face-down cards, top first.
    #[getter]
    fn stock<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, names(self.snapshot().state().stock().cards().iter().copied()))
    }

    /// Every turn so far, oldest first.
    #[getter]
    fn history<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        turn_objects(py, self.snapshot().history(), None)
    }

    /// What each seat gains by the rules' scoring; None before the end.
    #[getter]
    fn payoffs<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        self.score().map(|(score, seats)| PyTuple::new(py, &score.payoffs[..seats])).transpose()
    }

    /// The points and the payoffs; None before the end.
    fn _score<'py>(&self, py: Python<'py>) -> PyResult<Option<[Bound<'py, PyTuple>; 2]>> {
        let Some((Score { points, payoffs }, seats)) = self.score() else { return Ok(None) };
        Ok(Some([PyTuple::new(py, &points[..seats])?, PyTuple::new(py, &payoffs[..seats])?]))
    }

    fn _key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.snapshot().key())
    }

    /// The legal moves: `PASS` first, then by size, kind, strength and mask. Empty after the end.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let plays = {
            let game = self.locked();
            game.state().choices(game.rules()).map(|choices| choices.sorted(game.rules()))
        };
        Move::list(py, &plays.unwrap_or_default())
    }

    /// Makes a move for the seat to move, or raises `IllegalMoveError` and changes nothing.
    ///
    /// With `announce=False`, an announcement that the rules ask for is recorded as missed.
    #[pyo3(signature = (r#move, *, announce=true))]
    fn play(&self, r#move: &Bound<'_, PyAny>, announce: bool) -> PyResult<()> {
        let written = Written::read(r#move)?;
        let mut game = self.locked();
        let hand = game.state().to_move().map(|seat| game.state().hands()[seat]);
        let cards = written.resolve(hand.unwrap_or_default())?;
        let played = Arc::make_mut(&mut game).play(cards, announce);
        played.map(drop).map_err(|why| IllegalMoveError::new_err(why.to_string()))
    }

    /// Takes back the last move, and returns it.
    fn undo(&self, py: Python<'_>) -> PyResult<Py<Move>> {
        let turn = Arc::make_mut(&mut self.locked()).undo();
        Move::object(py, turn.ok_or_else(|| refused("there is no move to undo"))?.play)
    }

    /// Whether this legal move could make the seat to move liable.
    fn _is_breach(&self, r#move: &Bound<'_, PyAny>) -> PyResult<bool> {
        let game = self.snapshot();
        let (rules, state) = (game.rules(), game.state());
        let Some(seat) = state.to_move() else { return Ok(false) };
        let play = rules.read(Written::read(r#move)?.resolve(state.hands()[seat])?);
        Ok(state.sight(rules, seat).breach(rules, play).is_some())
    }

    #[getter]
    fn _deal(&self) -> Deal {
        let game = self.locked();
        Deal {
            rules: game.rules().clone(),
            deal: *game.deal(),
            reshuffles: game.known_reshuffles().to_vec(),
        }
    }

    /// The keywords of `bigtwo.Outcome`; None before the end.
    fn _outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let game = self.snapshot();
        let Some(outcome) = game.state().outcome() else { return Ok(None) };
        let cards = |play: Play| Cards(play.cards());
        let remaining = outcome.remaining[..game.rules().players()].iter().map(|&hand| Cards(hand));
        let unbeaten = game.unbeaten().into_iter().map(|(seat, play)| (seat.index(), cards(play)));
        let keywords = PyDict::new(py);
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

    fn _perft(&self, py: Python<'_>, depth: u32) -> PyResult<u64> {
        let game = self.snapshot();
        interruptible(py, |keep_going| {
            bigtwo_core::perft(game.rules(), game.state(), depth, keep_going)
        })
    }
}
