//! Bytes for learning agents. `docs/learning.md` gives the layouts.
//!
//! Seats are relative: 0 is the seat itself, and 1, 2, 3 follow in the direction of play.

use bigtwo_core::{CardSet, Kind, MAX_SEATS, Play, Rules, Seat, Sight};

/// Goes up whenever the meaning of a byte changes.
pub const OBSERVATION_VERSION: u32 = 1;

/// One byte a card, in mask order.
const PLANE: usize = 54;
const PLANES: usize = 10;
const COUNTS: usize = PLANES * PLANE;
const OWNER: usize = COUNTS + MAX_SEATS;
const PASSED: usize = OWNER + MAX_SEATS;
const TABLE_KIND: usize = PASSED + MAX_SEATS;
const STOCK: usize = TABLE_KIND + Kind::ALL.len();
const FLAGS: usize = STOCK + 1;

pub const OBSERVATION_SIZE: usize = FLAGS + 3;
pub const ALL_HANDS_SIZE: usize = MAX_SEATS * PLANE;
pub const MOVE_FEATURE_SIZE: usize = PLANE + Kind::ALL.len() + 2;

/// Each of 32 bits as a byte, written so that it compiles to a few vector instructions.
#[inline(always)]
fn write_bits(bits: u32, out: &mut [u8]) {
    let bytes = bits.to_le_bytes();
    for (index, out) in out[..32].iter_mut().enumerate() {
        *out = u8::from(bytes[index / 8] & 1 << (index % 8) != 0);
    }
}

#[inline(always)]
fn write_planes(planes: &[CardSet], out: &mut [u8]) {
    for (cards, plane) in planes.iter().zip(out.as_chunks_mut::<PLANE>().0) {
        // The two halves overlap, since a plane is shorter than 64.
        write_bits(cards.mask() as u32, plane);
        write_bits((cards.mask() >> (PLANE - 32)) as u32, &mut plane[PLANE - 32..]);
    }
}

/// The seats in turn order from `sight`'s own, with the index of each.
#[inline(always)]
fn relative_seats(rules: &Rules, sight: &Sight) -> impl Iterator<Item = (usize, Seat)> {
    let (seats, rotation) = (rules.seats(), sight.trick.rotation);
    (0..rules.players()).zip(std::iter::successors(Some(sight.seat), move |&seat| {
        Some(seats.after(seat, rotation))
    }))
}

/// What a seat sees, with the cards that it `known`s each other seat to hold.
#[inline(always)]
pub fn observation(
    rules: &Rules,
    sight: &Sight,
    known: &[CardSet; MAX_SEATS],
    out: &mut [u8; OBSERVATION_SIZE],
) {
    let (table, passed) = (sight.trick.table, sight.passed());
    let mut planes = [CardSet::EMPTY; PLANES];
    out[COUNTS..].fill(0);
    for (index, seat) in relative_seats(rules, sight) {
        planes[3 + index] = sight.played[seat];
        if index > 0 {
            planes[6 + index] = known[seat];
        }
        out[COUNTS + index] = sight.counts[seat];
        out[OWNER + index] = u8::from(!table.is_pass() & (sight.trick.owner == seat));
        out[PASSED + index] = passed.contains(seat).into();
    }
    planes[..3].copy_from_slice(&[sight.hand, table.cards(), sight.unseen(rules)]);
    write_planes(&planes, out);
    out[TABLE_KIND + table.kind() as usize] = 1;
    out[STOCK] = sight.stock_size;
    let must_open = sight.choices.is_some_and(|choices| !choices.required().is_empty());
    out[FLAGS] = sight.choices.is_some().into();
    out[FLAGS + 1] = sight.out_of_turn.into();
    out[FLAGS + 2] = must_open.into();
}

/// Every hand, for a critic.
#[inline(always)]
pub fn all_hands(
    rules: &Rules,
    sight: &Sight,
    hands: &[CardSet; MAX_SEATS],
    out: &mut [u8; ALL_HANDS_SIZE],
) {
    let mut planes = [CardSet::EMPTY; MAX_SEATS];
    for (index, seat) in relative_seats(rules, sight) {
        planes[index] = hands[seat];
    }
    write_planes(&planes, out);
}

/// A move's cards and kind, the cards left after it, and the fewest plays that empty those.
#[inline(always)]
pub fn move_features(
    play: Play,
    left: CardSet,
    fewest_plays: Option<usize>,
    out: &mut [u8; MOVE_FEATURE_SIZE],
) {
    write_planes(&[play.cards()], out);
    out[PLANE..].fill(0);
    out[PLANE + play.kind() as usize] = 1;
    out[MOVE_FEATURE_SIZE - 2] = left.len() as u8;
    out[MOVE_FEATURE_SIZE - 1] = fewest_plays.map_or(u8::MAX, |plays| plays as u8);
}
