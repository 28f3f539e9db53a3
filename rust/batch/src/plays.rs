//! Listing and comparing plays for many hands at once.

use bigtwo_core::{CardSet, Choices, Play, Rules, on_cpu, with_cpu};

use bigtwo_search::Interrupted;

/// Even the largest hands take only some milliseconds each.
const HANDS_PER_CHECK: usize = 16;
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
                total += self.choices(index, keep_going)?.count(self.rules, cpu) as usize;
                *end = total as i64;
            }
            Ok(total)
        })
    }

    /// Writes the mask of every play, hand after hand, into room for as many as were counted.
    pub fn list(
        &self,
        masks: &mut [u64],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        with_cpu!(|cpu| {
            let mut written = 0;
            for index in 0..self.hands.len() {
                self.choices(index, keep_going)?.each(
                    self.rules,
                    cpu,
                    #[inline(always)]
                    |cards| {
                        masks[written] = cards.mask();
                        written += 1;
                    },
                );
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

/// Writes [`beats`] for each pair of masks. One with stray bits is no play.
pub fn beats_each(
    rules: &Rules,
    a: &[u64],
    b: &[u64],
    results: &mut [bool],
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<(), Interrupted> {
    let chunks = a.chunks(COMPARISONS_PER_CHECK).zip(b.chunks(COMPARISONS_PER_CHECK));
    for ((a, b), results) in chunks.zip(results.chunks_mut(COMPARISONS_PER_CHECK)) {
        if !keep_going() {
            return Err(Interrupted);
        }
        with_cpu!(|cpu| for ((&a, &b), result) in a.iter().zip(b).zip(results) {
            *result = match (CardSet::new(a), CardSet::new(b)) {
                // The same call twice: with what this test tells it, the first compiles to far less.
                (Some(a), Some(b)) if is_plain_five(a) && is_plain_five(b) => beats(rules, a, b),
                (Some(a), Some(b)) => on_cpu!(cpu, beats(rules, a, b)),
                _ => false,
            };
        });
    }
    Ok(())
}

#[inline]
fn is_plain_five(cards: CardSet) -> bool {
    cards.jokers().is_empty() && cards.len() == 5
}
