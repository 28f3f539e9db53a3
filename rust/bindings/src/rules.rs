//! Compiled rules, and the questions about plays that need no game.

use std::sync::{Arc, OnceLock};

use bigtwo_batch::plays;
use bigtwo_core::options::{DealSizes, InstantWin, Options};
use bigtwo_core::{CardSet, Choices, InvalidOptions, Play, Rotation, Scoring, Seat};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyList};
use pythonize::{depythonize, pythonize};

use crate::arrays::{check_masks, read_masks, same_length, unchecked_masks, unfilled};
use crate::cards::{Cards, Move};
use crate::deal::rotation;
use crate::interrupt::interruptible;
use crate::python::{IllegalMoveError, RulesError, refused, wrong_type};
use crate::runs::stoppable;
use crate::score::Described;
use crate::written::{read_cards, read_together};

#[pyclass(frozen, module = "bigtwo._core")]
pub struct Rules(pub Arc<bigtwo_core::Rules>, OnceLock<plays::PlayTable>);

/// From this many comparisons on, building a [`plays::PlayTable`] saves time.
const COMPARISONS_FOR_A_TABLE: usize = 250_000;

fn invalid(faults: InvalidOptions) -> PyErr {
    RulesError::new_err(faults.to_string())
}

/// A seat of this table, from a Python integer of any size.
pub fn read_seat(
    rules: &bigtwo_core::Rules,
    name: &str,
    value: &Bound<'_, PyAny>,
) -> PyResult<Seat> {
    if value.is_instance_of::<PyBool>() || !value.hasattr("__index__")? {
        return Err(wrong_type(&format!("{name} as a seat's number"), value));
    }
    let seat = value.extract().ok().and_then(|index| rules.seat(index));
    seat.ok_or_else(|| {
        let given =
            value.extract::<i64>().map_or("a huge number".into(), |number| number.to_string());
        refused(format!("{name} must be from 0 to {}, not {given}", rules.players() - 1))
    })
}

impl Rules {
    /// Refuses cards that the rules' deck lacks.
    pub fn in_deck(&self, cards: CardSet) -> PyResult<CardSet> {
        self.0.check_deck("the hand", cards).map(|()| cards).map_err(refused)
    }

    pub fn read_hands(&self, hands: &Bound<'_, PyAny>) -> PyResult<Vec<CardSet>> {
        let hands = read_masks("hands", hands)?;
        let deck = self.0.deck();
        for (index, &hand) in hands.iter().enumerate().filter(|&(_, &hand)| !deck.contains(hand)) {
            self.0.check_deck(format_args!("hands[{index}]"), hand).map_err(refused)?;
        }
        Ok(hands)
    }

    /// [`bigtwo_core::Rules::read`], but cards outside the deck make no play.
    fn read(&self, cards: CardSet) -> Play {
        if self.0.deck().contains(cards) { self.0.read(cards) } else { Play::PASS }
    }

    /// No cards stand for a lead.
    fn table(&self, cards: CardSet) -> PyResult<Play> {
        let table = Some(self.read(cards)).filter(|play| play.cards() == cards);
        table.ok_or_else(|| {
            IllegalMoveError::new_err(format!(
                "the table, {cards}, is not a play under these rules"
            ))
        })
    }
}

type MovesAndOffsets<'py> = (Bound<'py, PyArray1<u64>>, Bound<'py, PyArray1<i64>>);

#[pymethods]
impl Rules {
    #[new]
    fn new(options: &Bound<'_, PyAny>, terms: &Bound<'_, PyAny>) -> PyResult<Rules> {
        let scoring = Scoring::new(depythonize(terms)?).map_err(invalid)?;
        let rules = bigtwo_core::Rules::new(depythonize(options)?).map_err(invalid)?;
        Ok(Rules(Arc::new(rules.with_scoring(scoring)), OnceLock::new()))
    }

    #[staticmethod]
    fn default_options(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        Ok(pythonize(py, &Options::default())?)
    }

    /// The instant wins that the hand has, whether or not any rules allow them.
    #[staticmethod]
    fn instant_wins_in(py: Python<'_>, hand: Cards) -> PyResult<Bound<'_, PyAny>> {
        let mut wins = vec![InstantWin::SixPairs, InstantWin::FourTwos, InstantWin::Dragon];
        wins.retain(|win| win.is_in(hand.0));
        Ok(pythonize(py, &wins)?)
    }

    /// Each fault of some options: the options that it depends on, and its message.
    #[staticmethod]
    fn faults(options: &Bound<'_, PyAny>) -> PyResult<Vec<(Vec<&'static str>, String)>> {
        let faults = depythonize::<Options>(options)?.faults();
        Ok(faults.into_iter().map(|fault| (fault.options.to_vec(), fault.message)).collect())
    }

    /// The sizes of the deck, a hand, the spares and the stock.
    #[staticmethod]
    fn deal_sizes(options: &Bound<'_, PyAny>) -> PyResult<(usize, usize, usize, usize)> {
        let DealSizes { deck, hand, spares, stock } = depythonize::<Options>(options)?.deal_sizes();
        Ok((deck, hand, spares, stock))
    }

    fn is_clockwise(&self, hand: u64) -> bool {
        self.0.rotation_of_hand(hand) == Rotation::Clockwise
    }

    /// Every seat, in the order of play from `first`.
    fn turn_order(&self, first: &Bound<'_, PyAny>, clockwise: bool) -> PyResult<Vec<usize>> {
        let order = self.0.turn_order(read_seat(&self.0, "first", first)?, rotation(clockwise));
        Ok(order[..self.0.players()].iter().map(|seat| seat.index()).collect())
    }

    /// The points and the payoffs.
    fn score(&self, outcome: Described) -> PyResult<(Vec<i64>, Vec<i64>)> {
        outcome.score(&self.0)
    }

    fn payoff_bounds(&self, most_cards: usize) -> (i64, i64) {
        self.0.scoring().payoff_bounds(&self.0, most_cards)
    }

    fn classify(&self, cards: &Bound<'_, PyAny>) -> PyResult<Option<Py<Move>>> {
        Move::unless_pass(cards.py(), self.read(read_cards(cards)?))
    }

    fn beats(&self, a: Bound<'_, PyAny>, b: Bound<'_, PyAny>) -> PyResult<bool> {
        let both = read_together(&[a, b])?;
        Ok(self.0.deck().contains(both[0] | both[1]) && plays::beats(&self.0, both[0], both[1]))
    }

    /// Orders plays of one size by kind and strength; 0 for no play.
    fn power(&self, cards: &Bound<'_, PyAny>) -> PyResult<u32> {
        Ok(self.0.read(read_cards(cards)?).power())
    }

    /// The names of the cards from weakest to strongest, jokers last.
    fn sorted(&self, cards: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
        let mut cards: Vec<_> = read_cards(cards)?.iter().collect();
        cards.sort_by_key(|&card| self.0.strength(card));
        Ok(crate::cards::names(cards))
    }

    #[pyo3(signature = (hand, table=None))]
    fn moves<'py>(
        &self,
        hand: &Bound<'py, PyAny>,
        table: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let given = read_together(&[hand.clone()].into_iter().chain(table).collect::<Vec<_>>())?;
        let table = self.table(given.get(1).copied().unwrap_or_default())?;
        let choices = Choices::plays(&self.0, self.in_deck(given[0])?, table);
        Move::list(hand.py(), &choices.sorted(&self.0))
    }

    #[pyo3(signature = (hands, tables=None))]
    fn moves_batch<'py>(
        &self,
        hands: &Bound<'py, PyAny>,
        tables: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<MovesAndOffsets<'py>> {
        let (py, hands) = (hands.py(), self.read_hands(hands)?);
        let tables = tables.map(|tables| read_masks("tables", tables)).transpose()?;
        if let Some(tables) = &tables {
            same_length("hands and tables", hands.len(), tables.len())?;
            tables.iter().try_for_each(|&cards| self.table(cards).map(drop))?;
        }
        let batch = plays::Hands { rules: &self.0, hands: &hands, tables: tables.as_deref() };

        let offsets = unfilled::<i64>(py, hands.len() + 1)?;
        let mut ends = offsets.readwrite();
        let (first, ends) = ends.as_slice_mut()?.split_at_mut(1);
        first.fill(0);
        let total = interruptible(py, |keep_going| batch.count(ends, keep_going).ok())?;
        let moves = unfilled::<u64>(py, total)?;
        let mut masks = moves.readwrite();
        let masks = masks.as_slice_mut()?;
        stoppable(py, |keep_going| batch.list(masks, keep_going))?;
        Ok((moves, offsets))
    }

    fn beats_batch<'py>(
        &self,
        a: &Bound<'py, PyAny>,
        b: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let (py, a, b) = (a.py(), unchecked_masks("a", a)?, unchecked_masks("b", b)?);
        let (a, b) = (a.as_slice()?, b.as_slice()?);
        same_length("a and b", a.len(), b.len())?;
        let results = unfilled(py, a.len())?;
        let mut cells = results.readwrite();
        let cells = cells.as_slice_mut()?;
        cells.fill(false);
        let are_cards = interruptible(py, |keep_going| {
            if a.len() >= COMPARISONS_FOR_A_TABLE {
                self.1.get_or_init(|| plays::PlayTable::new(&self.0));
            }
            plays::beats_each((&self.0, self.1.get()), a, b, cells, keep_going).ok()
        })?;
        if !are_cards {
            check_masks("a", a)?;
            check_masks("b", b)?;
        }
        Ok(results.clone())
    }
}
