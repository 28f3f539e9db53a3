//! The native half of `bigtwo.View`.

use bigtwo_core::{
    CardSet, InvalidTranscript, MAX_SEATS, Rng, Rotation, Seat, SeenMove, Start, with_cpu,
};
use bigtwo_search::Sampler;
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyTuple};

use crate::arrays::unfilled;
use crate::cards::{Cards, Move};
use crate::deal::{read_card, rotation};
use crate::game::{Game, seat_numbers, turn_objects};
use crate::interrupt::interruptible;
use crate::python::{IllegalMoveError, refused};
use crate::rows::Rows;
use crate::rules::{Rules, read_seat};
use crate::written::{read_cards, read_together};

const SAMPLES_PER_CHECK: usize = 64;

#[pyclass(frozen, subclass, module = "bigtwo._core")]
pub struct View(pub bigtwo_core::View);

impl View {
    fn by_seat<'py>(
        &self,
        py: Python<'py>,
        sets: &[CardSet; MAX_SEATS],
    ) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, sets[..self.0.rules.players()].iter().map(|&cards| Cards(cards)))
    }

    fn sampler(&self) -> PyResult<Sampler<'_>> {
        Sampler::new(&self.0.rules, &self.0.transcript).map_err(refused)
    }
}

/// Reads a `bigtwo._hand.notes.Start`.
fn read_start(rules: &bigtwo_core::Rules, start: &Bound<'_, PyAny>) -> PyResult<Start> {
    let field = |name| start.getattr(name);
    let optional = |name| field(name).map(|value| Some(value).filter(|value| !value.is_none()));
    let seat = |name: &'static str| {
        optional(name)?.map(|value| read_seat(rules, &name.replace('_', " "), &value)).transpose()
    };
    let card = |name| optional(name)?.map(|value| read_card(&value)).transpose();
    let counts: Vec<u8> = field("counts")?.extract()?;
    let count = |seat| counts.get(seat).copied().filter(|_| seat < rules.players()).unwrap_or(0);
    Ok(Start {
        seat: seat("seat")?.unwrap_or_default(),
        hand: read_cards(&field("hand")?)?,
        counts: std::array::from_fn(count),
        stock_size: field("stock_size")?.extract()?,
        starter: seat("starter")?.unwrap_or_default(),
        starter_named: field("starter_named")?.extract()?,
        rotation: rotation(field("clockwise")?.extract()?),
        dragon: None,
        instant_win: None,
        setup: None,
        spare_holder: seat("spare_holder")?.zip(Some(field("spare_count")?.extract()?)),
        spare_cards: read_cards(&field("spare_cards")?)?,
        tribute_seats: seat("tribute_loser")?.zip(seat("tribute_winner")?),
        tribute_cards: card("tribute_given")?.zip(card("tribute_returned")?),
    })
}

fn invalid(why: InvalidTranscript) -> PyErr {
    match why {
        InvalidTranscript::Start(_)
        | InvalidTranscript::TooManyDrawn(..)
        | InvalidTranscript::TooFewDrawn
        | InvalidTranscript::CannotDraw(_) => refused(why),
        _ => IllegalMoveError::new_err(why.to_string()),
    }
}

type Notes<'py> = Vec<(Option<Bound<'py, PyAny>>, Bound<'py, PyAny>, bool)>;

fn read_moves(rules: &bigtwo_core::Rules, moves: Notes) -> PyResult<Vec<SeenMove>> {
    let read = |(seat, cards, announced): (Option<Bound<PyAny>>, Bound<PyAny>, bool)| {
        let seat = seat.map(|seat| read_seat(rules, "the seat of a move", &seat)).transpose()?;
        Ok(SeenMove { seat, cards: read_cards(&cards)?, announced })
    };
    moves.into_iter().map(read).collect()
}

#[pymethods]
impl View {
    /// From a game and a seat, or from the rows of a step and a row's index.
    #[new]
    fn new(source: &Bound<'_, PyAny>, seat: &Bound<'_, PyAny>) -> PyResult<View> {
        if let Ok(rows) = source.cast_exact::<Rows>() {
            return rows.get().view(seat.extract()?).map(View);
        }
        let game = source.cast::<Game>()?.get().snapshot();
        Ok(View(game.view(read_seat(game.rules(), "seat", seat)?)))
    }

    /// Some game that fits notes taken at a real table.
    #[staticmethod]
    fn _fitting_game(
        rules: &Rules,
        start: &Bound<'_, PyAny>,
        moves: Notes,
        drawn: Vec<Bound<'_, PyAny>>,
    ) -> PyResult<Game> {
        let (start, moves) = (read_start(&rules.0, start)?, read_moves(&rules.0, moves)?);
        let drawn = drawn.iter().map(read_card).collect::<PyResult<Vec<_>>>()?;
        bigtwo_search::game_from_notes(&rules.0, start, &moves, &drawn)
            .map(Game::from)
            .map_err(invalid)
    }

    /// Who made each move in such notes, and who is next.
    #[staticmethod]
    fn _movers(
        rules: &Rules,
        start: &Bound<'_, PyAny>,
        moves: Notes,
    ) -> PyResult<(Vec<usize>, Option<usize>)> {
        let (start, moves) = (read_start(&rules.0, start)?, read_moves(&rules.0, moves)?);
        let (movers, next) = start.movers(&rules.0, &moves).map_err(invalid)?;
        Ok((movers.into_iter().map(Seat::index).collect(), next.map(Seat::index)))
    }

    /// The index and the seat of each move in such notes that reads as the pass of a locked seat.
    #[staticmethod]
    fn _locked_passes(
        rules: &Rules,
        start: &Bound<'_, PyAny>,
        moves: Notes,
    ) -> PyResult<Vec<(usize, usize)>> {
        let (start, moves) = (read_start(&rules.0, start)?, read_moves(&rules.0, moves)?);
        let passes = start.locked_passes(&rules.0, &moves).into_iter();
        Ok(passes.map(|(index, seat)| (index, seat.index())).collect())
    }

    /// Reads sets from one deck, so that unnumbered jokers in two sets are different cards.
    #[staticmethod]
    fn _read_together(sets: Vec<Bound<'_, PyAny>>) -> PyResult<Vec<Cards>> {
        Ok(read_together(&sets)?.into_iter().map(Cards).collect())
    }

    /// The seat whose view this is.
    #[getter]
    fn seat(&self) -> usize {
        self.0.sight.seat.index()
    }

    /// The cards that this seat holds.
    #[getter]
    fn hand(&self) -> Cards {
        Cards(self.0.sight.hand)
    }

    /// How many cards each seat holds.
    #[getter]
    fn counts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.0.sight.counts[..self.0.rules.players()])
    }

    /// The play to beat; None on a lead.
    #[getter]
    fn table(&self, py: Python<'_>) -> PyResult<Option<Py<Move>>> {
        Move::unless_pass(py, self.0.sight.trick.table)
    }

    /// The seat that played the table; None on a lead.
    #[getter]
    fn table_owner(&self) -> Option<usize> {
        let trick = &self.0.sight.trick;
        (!trick.table.is_pass()).then(|| trick.owner.index())
    }

    /// The seat to move, as far as this seat can tell; None after the end.
    #[getter]
    fn to_move(&self) -> Option<usize> {
        self.0.sight.to_move.map(Seat::index)
    }

    /// Whether the hand has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.sight.to_move.is_none()
    }

    /// Whether this seat is only being offered a bomb out of turn.
    #[getter]
    fn out_of_turn(&self) -> bool {
        self.0.sight.out_of_turn
    }

    /// Whether turns go to `seat - 1`.
    #[getter]
    fn clockwise(&self) -> bool {
        self.0.sight.trick.rotation == Rotation::Clockwise
    }

    /// The seats that have passed on the table, or are locked out of the trick.
    #[getter]
    fn passed<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, seat_numbers(self.0.sight.passed()))
    }

    /// The cards that each seat has played, less any that were reshuffled.
    #[getter]
    fn played<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.by_seat(py, &self.0.sight.played)
    }

    /// The cards known to be in each other hand: face-up spares and the tribute.
    #[getter]
    fn known<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.by_seat(py, &self.0.known)
    }

    /// The cards that are in other hands, in the stock or out of play.
    #[getter]
    fn unseen(&self) -> Cards {
        Cards(self.0.sight.unseen(&self.0.rules))
    }

    /// How many cards the stock has.
    #[getter]
    fn stock_size(&self) -> u8 {
        self.0.sight.stock_size
    }

    /// The finishing order so far.
    #[getter]
    fn order<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(
            py,
            self.0.sight.order.into_iter().flatten().map(Seat::index).collect::<Vec<_>>(),
        )
    }

    /// The turns that this seat saw, oldest first.
    #[getter]
    fn history<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        turn_objects(py, &self.0.transcript.turns, Some(self.0.sight.seat))
    }

    /// This seat's legal moves, in the order of `Game.legal_moves`. Empty unless it is to move.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        Move::list(
            py,
            &self.0.sight.choices.map(|choices| choices.sorted(&self.0.rules)).unwrap_or_default(),
        )
    }

    /// The observation that `BatchEnv` would give: `OBSERVATION_SIZE` bytes.
    fn encode<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        PyArray1::from_slice(py, &self.0.observation())
    }

    fn _same_as(&self, other: &View) -> bool {
        self.0 == other.0
    }

    fn _key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.key())
    }

    fn _info_key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.info_key())
    }

    fn _with_hands(&self, hands: Vec<Bound<'_, PyAny>>, seed: u64) -> PyResult<Game> {
        let given = read_together(&hands)?;
        let hands = std::array::from_fn(|seat| given.get(seat).copied().unwrap_or_default());
        bigtwo_search::game_with_hands(&self.0, hands, &mut Rng::new(seed))
            .map(Game::from)
            .map_err(refused)
    }

    fn _sample(&self, seed: u64) -> PyResult<Game> {
        self.sampler()?.game(&mut Rng::new(seed)).map(Game::from).map_err(refused)
    }

    fn _sample_batch<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        seed: u64,
    ) -> PyResult<Bound<'py, PyArray2<u64>>> {
        let (players, mut sampler) = (self.0.rules.players(), self.sampler()?);
        let array = unfilled::<u64>(py, count.saturating_mul(players))?;
        let mut masks = array.readwrite();
        let rows = masks.as_slice_mut()?.chunks_exact_mut(players);
        let result = interruptible(py, |keep_going| {
            with_cpu!(|cpu| {
                for (index, row) in rows.enumerate() {
                    if index % SAMPLES_PER_CHECK == 0 && !keep_going() {
                        return None;
                    }
                    let rng = &mut Rng::new(bigtwo_core::derive_seed(seed, index as u64));
                    let hands = match sampler.hands(cpu, rng) {
                        Ok(hands) => hands,
                        Err(why) => return Some(Err(why)),
                    };
                    // A loop over the row would compile to a call of memcpy, which is slower.
                    for (seat, hand) in hands.into_iter().enumerate() {
                        if let Some(mask) = row.get_mut(seat) {
                            *mask = hand.mask();
                        }
                    }
                }
                Some(Ok(()))
            })
        });
        result?.map_err(refused)?;
        array.reshape([count, players])
    }
}
