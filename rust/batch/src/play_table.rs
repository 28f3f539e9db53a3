//! A perfect hash table of plays. A lookup is quicker than classifying the cards.

use std::collections::HashMap;
use std::ops::ControlFlow;

use bigtwo_core::{CardSet, Choices, Play, Rules};

const SLOTS: usize = 1 << 15;
const BUCKETS: usize = 1 << 13;
/// A slot has a play's mask, and above it an index into `by_power`.
const POWER_SHIFT: u32 = 52;
const POWERS: usize = 1 << (64 - POWER_SHIFT);
/// An empty slot: every card, and index 0.
const EMPTY: u64 = CardSet::NATURALS.mask();

/// The plays of up to five cards with no joker, as far as they fit.
pub struct PlayTable {
    /// For each bucket, the XOR displacement that moves its plays to free slots.
    displacements: Box<[u16; BUCKETS]>,
    slots: Box<[u64; SLOTS]>,
    /// A play of each power.
    by_power: Box<[Play; POWERS]>,
}

/// A mask's bucket, and its slot before any displacement.
#[inline]
fn hashed(mask: u64) -> (usize, usize) {
    let hash = (mask ^ mask >> 27).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((hash >> 51) as usize, (hash >> 32) as usize)
}

impl PlayTable {
    /// Builds the table, which takes a few milliseconds.
    pub fn new(rules: &Rules) -> PlayTable {
        let (mut buckets, mut numbers) = (vec![Vec::new(); BUCKETS], HashMap::new());
        let mut table = PlayTable {
            displacements: Box::new([0; BUCKETS]),
            slots: vec![EMPTY; SLOTS].try_into().expect("it has that length"),
            by_power: Box::new([Play::PASS; POWERS]),
        };
        let _ = Choices::plays(rules, CardSet::NATURALS, Play::PASS).try_each(rules, |cards| {
            let (play, next) = (rules.read(cards), numbers.len() + 1);
            let number = *numbers.entry(play.power()).or_insert(next);
            if number < POWERS && cards.len() <= 5 {
                table.by_power[number] = play;
                let (bucket, slot) = hashed(cards.mask());
                buckets[bucket].push((slot % SLOTS, cards.mask() | (number as u64) << POWER_SHIFT));
            }
            ControlFlow::Continue(())
        });
        for (plays, displacement) in buckets.iter().zip(table.displacements.iter_mut()) {
            let is_free =
                |by: &usize| plays.iter().all(|(slot, _)| table.slots[slot ^ by] == EMPTY);
            let Some(by) = (0..SLOTS).find(is_free) else { continue };
            plays.iter().for_each(|&(slot, entry)| table.slots[slot ^ by] = entry);
            *displacement = by as u16;
        }
        table
    }

    /// A play that is as strong as these cards; None if the table lacks them.
    #[inline]
    pub fn equal_of(&self, mask: u64) -> Option<Play> {
        let (bucket, slot) = hashed(mask);
        let entry = self.slots[(slot ^ usize::from(self.displacements[bucket])) % SLOTS];
        let number = (entry >> POWER_SHIFT) as usize;
        (entry & EMPTY == mask && number != 0).then(|| self.by_power[number])
    }
}
