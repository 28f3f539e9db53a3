//! Scoring a hand that was not played here.

use bigtwo_core::score::{Amendments, Counted, Fact};
use bigtwo_core::{CardSet, MAX_SEATS, Outcome, Play, Rules, SeatSet};
use pyo3::prelude::*;

use crate::python::refused;

/// The facts of a `bigtwo.Outcome`, with masks for cards.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Described<'py> {
    remaining: Vec<u64>,
    last_play: u64,
    order: Vec<usize>,
    starter: usize,
    liable: Option<usize>,
    unplayed: Vec<usize>,
    missed_announcements: Vec<usize>,
    unbeaten: Vec<(usize, u64)>,
    /// In place of `remaining`: each seat's cards, and the 2s among them.
    counted: Option<Vec<(u8, u8)>>,
    /// Facts that the cards do not show. Each lists a seat once for each time that it holds for it.
    told: Vec<(Bound<'py, PyAny>, Vec<usize>)>,
    halved: Option<usize>,
}

impl Described<'_> {
    /// Points and payoffs.
    pub fn score(&self, rules: &Rules) -> PyResult<(Vec<i64>, Vec<i64>)> {
        let seat = |index: usize| rules.seat(index).ok_or_else(|| refused("there is no such seat"));
        let seats = |indices: &[usize]| -> PyResult<SeatSet> {
            indices.iter().map(|&index| seat(index)).collect()
        };
        let cards = |mask: u64| CardSet::new(mask).ok_or_else(|| refused("a mask is not cards"));
        let play = |mask: u64| -> PyResult<Play> { Ok(rules.read(cards(mask)?)) };

        let mut outcome = Outcome {
            remaining: [CardSet::EMPTY; MAX_SEATS],
            last_play: play(self.last_play)?,
            order: [None; MAX_SEATS],
            starter: seat(self.starter)?,
            liable: self.liable.map(seat).transpose()?,
            unplayed: seats(&self.unplayed)?,
            missed_announcements: seats(&self.missed_announcements)?,
            unbeaten: Default::default(),
        };
        for (hand, &mask) in outcome.remaining.iter_mut().zip(&self.remaining) {
            *hand = cards(mask)?;
        }
        for (place, &index) in outcome.order.iter_mut().zip(&self.order) {
            *place = Some(seat(index)?);
        }
        for &(index, mask) in &self.unbeaten {
            if let Some(special) = play(mask)?.special() {
                let plays = &mut outcome.unbeaten[seat(index)?][special as usize];
                *plays = plays.saturating_add(1);
            }
        }
        let mut told: Vec<(Fact, [u8; MAX_SEATS])> = Vec::new();
        for (fact, holders) in &self.told {
            let mut times = [0u8; MAX_SEATS];
            for &holder in holders {
                times[seat(holder)?] = times[seat(holder)?].saturating_add(1);
            }
            told.push((pythonize::depythonize(fact)?, times));
        }

        let counted = self.counted.as_ref().map(|hands| {
            std::array::from_fn(|seat| {
                hands.get(seat).map_or(Counted::default(), |&(cards, twos)| Counted { cards, twos })
            })
        });
        let halved = self.halved.map(seat).transpose()?;
        let amendments = Amendments { told: &told, counted: counted.as_ref(), halved };
        let score = rules.scoring().score_amended(rules, &outcome, amendments);
        Ok((score.points[..rules.players()].to_vec(), score.payoffs[..rules.players()].to_vec()))
    }
}
