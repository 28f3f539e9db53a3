//! Reads cards from any Python value that can give them.

use bigtwo_core::{Card, CardSet};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyDict, PyIterator, PyString};

use crate::cards::native_cards;
use crate::python::{NotationError, parse_cards, refused, wrong_type};

/// Cards as written, where a plain "joker" has yet to become X1 or X2.
#[derive(Default)]
pub struct Written {
    named: CardSet,
    plain_jokers: usize,
}

impl Written {
    #[inline]
    pub fn read(value: &Bound<'_, PyAny>) -> PyResult<Written> {
        if let Some(named) = native_cards(value) {
            return Ok(Written { named, plain_jokers: 0 });
        }
        if let Ok(text) = value.cast::<PyString>() {
            return Written::read_text(text);
        }
        const EXPECTED: &str = "cards: text, a mask, Cards, a Move or a list of card names";
        if value.is_instance_of::<PyBool>()
            || value.is_instance_of::<PyBytes>()
            || value.is_instance_of::<PyByteArray>()
            || value.is_instance_of::<PyDict>()
        {
            return Err(wrong_type(EXPECTED, value));
        }
        match value.extract::<u64>() {
            Ok(mask) => Ok(Written { named: from_mask(mask)?, plain_jokers: 0 }),
            Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => {
                Err(NotationError::new_err("a mask must be from 0 to 2**54 - 1"))
            }
            Err(_) => {
                Written::read_names(value.try_iter().map_err(|_| wrong_type(EXPECTED, value))?)
            }
        }
    }

    fn read_text(text: &Bound<'_, PyString>) -> PyResult<Written> {
        if let Some(named) = text.to_str().ok().and_then(|text| text.parse().ok()) {
            return Ok(Written { named, plain_jokers: 0 });
        }
        let (mask, plain_jokers) = parse_cards(text)?;
        Ok(Written { named: from_mask(mask)?, plain_jokers })
    }

    fn read_names(names: Bound<'_, PyIterator>) -> PyResult<Written> {
        let mut all = Written::default();
        for (position, name) in names.enumerate() {
            let name = name?;
            if position == CardSet::ALL.len() {
                return Err(NotationError::new_err("the list is longer than a deck"));
            }
            if native_cards(&name).is_none() && !name.is_instance_of::<PyString>() {
                return Err(wrong_type("a card's name in the list", &name));
            }
            let next = Written::read(&name)?;
            if next.named.intersects(all.named) {
                return Err(NotationError::new_err(format!(
                    "{} appears twice",
                    next.named & all.named
                )));
            }
            all.named |= next.named;
            all.plain_jokers += next.plain_jokers;
        }
        Ok(all)
    }

    pub fn named(&self) -> CardSet {
        self.named
    }

    /// The cards, with plain jokers taken from `preferred` as far as it has them.
    #[inline]
    pub fn resolve(&self, preferred: CardSet) -> PyResult<CardSet> {
        if self.plain_jokers == 0 {
            return Ok(self.named);
        }
        let free = CardSet::JOKERS - self.named;
        if self.plain_jokers > free.len() {
            return Err(NotationError::new_err("the deck has only two jokers"));
        }
        let jokers = (free & preferred).iter().chain((free - preferred).iter());
        Ok(self.named | jokers.take(self.plain_jokers).collect())
    }
}

pub fn from_mask(mask: u64) -> PyResult<CardSet> {
    let stray = || {
        NotationError::new_err(format!(
            "the mask {mask:#x} has bits that are no cards; cards are bits 0 to 53"
        ))
    };
    CardSet::new(mask).ok_or_else(stray)
}

pub fn read_cards(value: &Bound<'_, PyAny>) -> PyResult<CardSet> {
    Written::read(value)?.resolve(CardSet::EMPTY)
}

/// Reads sets that share one deck, so that the plain jokers of two of them are different cards.
pub fn read_together(values: &[Bound<'_, PyAny>]) -> PyResult<Vec<CardSet>> {
    let written = values.iter().map(Written::read).collect::<PyResult<Vec<_>>>()?;
    let mut free = CardSet::JOKERS - written.iter().map(Written::named).collect();
    let resolve = |cards: &Written| cards.resolve(free).inspect(|&cards| free -= cards);
    written.iter().map(resolve).collect()
}

pub fn only_card(cards: CardSet) -> PyResult<Card> {
    let card = cards.first().filter(|_| cards.len() == 1);
    card.ok_or_else(|| refused(format!("expected one card, not {}", cards.len())))
}
