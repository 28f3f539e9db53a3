//! Listing and comparing plays for many hands at once.

use bigtwo_core::{CardSet, Choices, Play, Rules, on_cpu, with_cpu};

use bigtwo_search::Interrupted;

pub use crate::play_table::PlayTable;
use crate::{Stopped, front};

/// Even the largest hands take only some milliseconds each.
const HANDS_PER_CHECK: usize = 32;
const PLAYS_PER_COPY: usize = 512;
const COMPARISONS_PER_CHECK: usize = 4096;

/// Hands, each with a table that must be a play or no cards. Without tables they all lead.
#[derive(Clone, Copy)]
pub struct Hands<'a> {
    pub rules: &'a Rules,
    pub hands: &'a [CardSet],
    pub tables: Option<&'a [CardSet]>,
}

impl Hands<'_> {
    #[inline(always)]
    fn choices(
        &self,
        index: usize,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Choices, Interrupted> {
        if index.is_multiple_of(HANDS_PER_CHECK) && !keep_going() {
            return Err(Interrupted);
        }
        let table = self.tables.map_or(Play::PASS, |tables| self.rules.read(tables[index]));
        Ok(Choices::plays(self.rules, self.hands[index], table))
    }

    /// Writes the running total of plays after each hand, and returns the last.
    pub fn count(
        &self,
        ends: &mut [i64],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<usize, Interrupted> {
        with_cpu!(|cpu| {
            let mut total = 0;
            for (index, end) in ends.iter_mut().enumerate() {
                let choices = self.choices(index, keep_going)?;
                total += match self.tables {
                    None => {
                        Choices::count_leads(self.rules, cpu, self.hands[index] & self.rules.deck())
                    }
                    Some(_) => choices.count(self.rules, cpu),
                } as usize;
                *end = total as i64;
            }
            Ok(total)
        })
    }

    /// Writes the mask of every play, hand after hand, into room for as many as were counted.
    pub fn list(
        &self,
        mut masks: &mut [u64],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let mut plays = Vec::new();
        with_cpu!(|cpu| {
            for index in 0..self.hands.len() {
                self.choices(index, keep_going)?.append(self.rules, cpu, &mut plays)?;
                if plays.len() >= PLAYS_PER_COPY || index + 1 == self.hands.len() {
                    let cells = front(&mut masks, plays.len());
                    cells.iter_mut().zip(&plays).for_each(|(cell, cards)| *cell = cards.mask());
                    plays.clear();
                }
            }
            Ok(())
        })
    }
}

/// Whether both are plays, and `a` beats `b`.
#[inline(always)]
pub fn beats(rules: &Rules, a: CardSet, b: CardSet) -> bool {
    let table = rules.read(b);
    rules.beats(rules.read(a), table) & !table.is_pass()
}

/// Writes [`beats`] for each pair of masks. Returns false if a mask has bits that are not cards.
/// The [`PlayTable`] must be for these rules, and affects only the speed.
pub fn beats_each(
    (rules, table): (&Rules, Option<&PlayTable>),
    a: &[u64],
    b: &[u64],
    results: &mut [bool],
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<bool, Interrupted> {
    let (mut are_cards, deck) = (true, rules.deck());
    let chunks = a.chunks(COMPARISONS_PER_CHECK).zip(b.chunks(COMPARISONS_PER_CHECK));
    for ((a, b), results) in chunks.zip(results.chunks_mut(COMPARISONS_PER_CHECK)) {
        if !keep_going() {
            return Err(Interrupted);
        }
        with_cpu!(|cpu| for ((&a, &b), result) in a.iter().zip(b).zip(results) {
            *result = match table.and_then(|table| table.equal_of(a).zip(table.equal_of(b))) {
                Some((a, b)) => rules.beats(a, b),
                None => {
                    let both = CardSet::new(a).zip(CardSet::new(b));
                    are_cards &= both.is_some();
                    both.is_some_and(|(a, b)| {
                        deck.contains(a | b) && on_cpu!(cpu, beats(rules, a, b))
                    })
                }
            };
        });
    }
    Ok(are_cards)
}
