//! The position before the first turn.

mod setup;

use std::sync::Arc;

use bigtwo_core::{Card, Rng, Rotation, Spares, Stock, Tribute};
use pyo3::prelude::*;
use pythonize::pythonize;

use crate::cards::{Cards, names};
use crate::python::{IllegalMoveError, refused};
use crate::rules::{Rules, read_seat};
use crate::written::{Written, only_card, read_cards, read_together};

type Any<'py> = Bound<'py, PyAny>;

/// The hands after spares and tribute, and all else that fixes a hand before its first turn.
#[pyclass(frozen, module = "bigtwo._core")]
pub struct Deal {
    pub rules: Arc<bigtwo_core::Rules>,
    pub deal: bigtwo_core::Deal,
    pub reshuffles: Vec<Stock>,
}

pub fn rotation(clockwise: bool) -> Rotation {
    if clockwise { Rotation::Clockwise } else { Rotation::Anticlockwise }
}

pub fn read_card(card: &Any) -> PyResult<Card> {
    only_card(read_cards(card)?)
}

fn stock_of(cards: impl IntoIterator<Item = PyResult<Card>>) -> PyResult<Stock> {
    let cards = cards.into_iter().collect::<PyResult<Vec<_>>>()?;
    Stock::new(cards).map_err(|card| refused(bigtwo_core::InvalidDeal::DealtTwice(card.alone())))
}

impl Deal {
    fn changed(&self, deal: bigtwo_core::Deal) -> Deal {
        Deal { rules: self.rules.clone(), deal, reshuffles: self.reshuffles.clone() }
    }
}

#[pymethods]
impl Deal {
    #[new]
    #[pyo3(signature = (
        rules, hands, *, stock=Vec::new(), leader=None, clockwise=None, spares=None, tribute=None,
        reshuffle_seed=0, reshuffles=Vec::new(), position=None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new<'py>(
        rules: &Rules,
        hands: Vec<Any<'py>>,
        stock: Vec<Any<'py>>,
        leader: Option<Any>,
        clockwise: Option<bool>,
        spares: Option<(Any, Any)>,
        tribute: Option<(Any, Any, Any, Any)>,
        reshuffle_seed: u64,
        reshuffles: Vec<Vec<Any>>,
        position: Option<setup::Fields>,
    ) -> PyResult<Deal> {
        let rules = rules.0.clone();
        let seat = |name, value: &Any| read_seat(&rules, name, value);
        let sets = read_together(&[&hands[..], &stock[..]].concat())?;
        let (hands, stock) = sets.split_at(hands.len());
        let stock = stock_of(stock.iter().map(|&card| only_card(card)))?;
        let leader = leader.map(|leader| seat("leader", &leader)).transpose()?;

        let rotation = clockwise.map_or(rules.rotation(), rotation);
        let deal = match position.map(|fields| setup::read(&rules, fields)).transpose()? {
            Some(position) => {
                let start = (leader.unwrap_or(position.seat), rotation);
                bigtwo_core::Deal::resumed(&rules, hands, stock, start, position)
            }
            None => bigtwo_core::Deal::given(&rules, hands, stock, leader),
        };
        let mut deal = bigtwo_core::Deal { reshuffle_seed, rotation, ..deal.map_err(refused)? };
        if let Some((holder, cards)) = spares {
            deal.spares = Some(Spares {
                holder: seat("the spares' holder", &holder)?,
                cards: read_cards(&cards)?,
            });
        }
        if let Some((loser, winner, given, returned)) = tribute {
            deal.tribute = Some(Tribute {
                loser: seat("the tribute's loser", &loser)?,
                winner: seat("the tribute's winner", &winner)?,
                given: read_card(&given)?,
                returned: read_card(&returned)?,
            });
        }
        deal.check(&rules).map_err(refused)?;
        let reshuffles = reshuffles
            .iter()
            .map(|cards| stock_of(cards.iter().map(read_card)))
            .collect::<PyResult<_>>()?;
        Ok(Deal { rules, deal, reshuffles })
    }

    #[staticmethod]
    #[pyo3(signature = (rules, seed, first=None, clockwise=None))]
    fn seeded(
        rules: &Rules,
        seed: u64,
        first: Option<Any>,
        clockwise: Option<bool>,
    ) -> PyResult<Deal> {
        let rules = rules.0.clone();
        let first =
            first.map(|first| read_seat(&rules, "first", &first)).transpose()?.unwrap_or_default();
        let rotation = clockwise.map_or(rules.rotation(), rotation);
        let deal = bigtwo_core::Deal::shuffled(&rules, &mut Rng::new(seed), first, rotation);
        Ok(Deal { rules, deal, reshuffles: Vec::new() })
    }

    /// The deal of a whole deck in this order, which is given as the indices of its cards.
    #[staticmethod]
    fn of_deck(rules: &Rules, deck: Vec<usize>) -> PyResult<Deal> {
        let card = |index| Card::new(index).ok_or_else(|| refused(format!("no card is {index}")));
        let (rules, deck) = (rules.0.clone(), stock_of(deck.into_iter().map(card))?);
        let deal = bigtwo_core::Deal::of_deck(&rules, &deck).map_err(refused)?;
        Ok(Deal { rules, deal, reshuffles: Vec::new() })
    }

    /// No cards if there are no spares, or the seat did not see them.
    fn spares_seen_by(&self, seat: &Any) -> PyResult<Cards> {
        Ok(Cards(self.deal.spares_seen_by(&self.rules, read_seat(&self.rules, "seat", seat)?)))
    }

    fn with_leader(&self, leader: &Any) -> PyResult<Deal> {
        Ok(self.changed(bigtwo_core::Deal {
            leader: Some(read_seat(&self.rules, "leader", leader)?),
            ..self.deal
        }))
    }

    /// The card that a loser would have to give; None if they have only jokers.
    fn tribute_card(&self, loser: &Any) -> PyResult<Option<Cards>> {
        let hand = self.deal.hands[read_seat(&self.rules, "loser", loser)?];
        Ok(self.rules.highest(hand).map(|card| Cards(card.alone())))
    }

    fn with_tribute(&self, loser: &Any, winner: &Any, returned: &Any) -> PyResult<Deal> {
        let (loser, winner) =
            (read_seat(&self.rules, "loser", loser)?, read_seat(&self.rules, "winner", winner)?);
        let returned = Written::read(returned)?.resolve(self.deal.hands[winner])?;
        let returned = only_card(returned)
            .map_err(|_| IllegalMoveError::new_err("exactly one card must be given back"))?;
        let not_held = || IllegalMoveError::new_err(format!("{winner} does not hold {returned}"));
        Ok(self.changed(
            self.deal.with_tribute(&self.rules, loser, winner, returned).ok_or_else(not_held)?,
        ))
    }

    #[getter]
    fn hands(&self) -> Vec<Cards> {
        self.rules.seats().iter().map(|seat| Cards(self.deal.hands[seat])).collect()
    }

    #[getter]
    fn stock(&self) -> Vec<String> {
        names(self.deal.stock.cards().iter().copied())
    }

    #[getter]
    fn leader(&self) -> Option<usize> {
        self.deal.leader.map(|seat| seat.index())
    }

    #[getter]
    fn clockwise(&self) -> bool {
        self.deal.rotation == Rotation::Clockwise
    }

    #[getter]
    fn dragon(&self) -> Option<usize> {
        self.deal.dragon(&self.rules).map(|seat| seat.index())
    }

    /// What the seat that is `dragon` won with.
    #[getter]
    fn instant_win<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        Ok(pythonize(py, &self.deal.instant_win(&self.rules).map(|(_, win)| win))?)
    }

    #[getter]
    fn spares(&self) -> Option<(usize, Cards)> {
        self.deal.spares.map(|spares| (spares.holder.index(), Cards(spares.cards)))
    }

    #[getter]
    fn tribute(&self) -> Option<(usize, usize, Cards, Cards)> {
        let Tribute { loser, winner, given, returned } = self.deal.tribute?;
        Some((loser.index(), winner.index(), Cards(given.alone()), Cards(returned.alone())))
    }

    #[getter]
    fn position(&self) -> Option<setup::Fields> {
        self.deal.setup.map(|setup| setup::fields(setup.fields()))
    }

    #[getter]
    fn reshuffle_seed(&self) -> u64 {
        self.deal.reshuffle_seed
    }

    #[getter]
    fn reshuffles(&self) -> Vec<Vec<String>> {
        self.reshuffles.iter().map(|stock| names(stock.cards().iter().copied())).collect()
    }
}
