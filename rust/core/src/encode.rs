//! Bytes for learning agents. `docs/learning.md` gives the layouts.
//!
//! Seats are relative: 0 is the seat itself, and 1, 2, 3 follow in the direction of play.

use std::hint::select_unpredictable;

use crate::cpu::{Cpu, Plain};
use crate::{CardSet, Kind, MAX_SEATS, Play, Rules, SeatSet, Sight, View};

/// Goes up whenever the meaning of a byte changes.
pub const OBSERVATION_VERSION: u32 = 1;

/// One byte a card, in mask order.
const PLANE: usize = 54;
const PLAYED: usize = 3 * PLANE;
const KNOWN: usize = PLAYED + MAX_SEATS * PLANE;
const COUNTS: usize = KNOWN + (MAX_SEATS - 1) * PLANE;
const OWNER: usize = COUNTS + MAX_SEATS;
const PASSED: usize = OWNER + MAX_SEATS;
const TABLE_KIND: usize = PASSED + MAX_SEATS;
const STOCK: usize = TABLE_KIND + Kind::ALL.len();
const FLAGS: usize = STOCK + 1;

/// The bytes of an [observation](View::observation).
pub const OBSERVATION_SIZE: usize = FLAGS + 3;
/// The bytes of every hand, for a critic.
pub const ALL_HANDS_SIZE: usize = MAX_SEATS * PLANE;
/// The bytes of one move's features.
pub const MOVE_FEATURE_SIZE: usize = PLANE + Kind::ALL.len() + 2;

impl View {
    /// What the seat sees, as bytes for a network.
    pub fn observation(&self) -> [u8; OBSERVATION_SIZE] {
        let mut bytes = [0; OBSERVATION_SIZE];
        observation(Plain, &self.rules, &self.sight, &self.known, &mut bytes);
        bytes
    }
}

#[inline(always)]
fn write_planes(cpu: impl Cpu, planes: &[CardSet], out: &mut [u8]) {
    for (&cards, plane) in planes.iter().zip(out.as_chunks_mut::<PLANE>().0) {
        cpu.write_plane(cards, plane);
    }
}

/// What a seat sees, with the cards that it knows each other seat to hold.
#[doc(hidden)]
#[inline(always)]
pub fn observation(
    cpu: impl Cpu,
    rules: &Rules,
    sight: &Sight,
    known: &[CardSet; MAX_SEATS],
    out: &mut [u8; OBSERVATION_SIZE],
) {
    // An index into the sight itself would have all of it made in memory, which is a third slower.
    let Sight { played: [first, second, third, fourth], counts, trick, .. } = *sight;
    let (table, played) = (trick.table, [first, second, third, fourth]);
    let [own, a, b, c] = rules.turn_order(sight.seat, trick.rotation);
    let owner = select_unpredictable(table.is_pass(), SeatSet::EMPTY, trick.owner.alone());
    let members = |set| rules.members_in_turn_order(set, sight.seat, trick.rotation);
    let (planes, rest) = out.split_at_mut(KNOWN);
    write_planes(cpu, &[sight.hand, table.cards(), sight.unseen(rules)], planes);
    write_planes(cpu, &[played[own], played[a], played[b], played[c]], &mut planes[PLAYED..]);
    // Most rules never show a card.
    if known.iter().copied().collect::<CardSet>().is_empty() {
        rest[..COUNTS - KNOWN].fill(0);
    } else {
        write_planes(cpu, &[known[a], known[b], known[c]], rest);
    }
    for (place, seat) in [own, a, b, c].into_iter().enumerate() {
        out[COUNTS + place] = counts[seat];
    }
    out[OWNER..PASSED].copy_from_slice(&members(owner));
    out[PASSED..TABLE_KIND].copy_from_slice(&members(sight.passed()));
    out[TABLE_KIND..STOCK].fill(0);
    out[TABLE_KIND + table.kind() as usize] = 1;
    out[STOCK] = sight.stock_size;
    out[FLAGS] = sight.choices.is_some().into();
    out[FLAGS + 1] = sight.out_of_turn.into();
    out[FLAGS + 2] = sight.choices.is_some_and(|choices| !choices.required().is_empty()).into();
}

/// Every hand, for a critic.
#[doc(hidden)]
#[inline(always)]
pub fn all_hands(
    cpu: impl Cpu,
    rules: &Rules,
    sight: &Sight,
    hands: &[CardSet; MAX_SEATS],
    out: &mut [u8; ALL_HANDS_SIZE],
) {
    let [own, a, b, c] = rules.turn_order(sight.seat, sight.trick.rotation);
    write_planes(cpu, &[hands[own], hands[a], hands[b], hands[c]], out);
}

/// A move's cards and kind, and the cards left after it. [`fewest_plays`] completes the row.
#[doc(hidden)]
#[inline(always)]
pub fn move_features(cpu: impl Cpu, play: Play, left: CardSet, out: &mut [u8; MOVE_FEATURE_SIZE]) {
    write_planes(cpu, &[play.cards()], out);
    out[PLANE..].fill(0);
    out[PLANE + play.kind() as usize] = 1;
    out[MOVE_FEATURE_SIZE - 2] = left.len() as u8;
}

/// The last of a move's features: the fewest plays that empty the cards left, if any do.
#[doc(hidden)]
#[inline]
pub fn fewest_plays(plays: Option<usize>, out: &mut [u8; MOVE_FEATURE_SIZE]) {
    out[MOVE_FEATURE_SIZE - 1] = plays.map_or(u8::MAX, |plays| plays as u8);
}
