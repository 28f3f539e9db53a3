//! Bytes for learning agents. `docs/learning.md` gives the layouts.
//!
//! Seats are relative: 0 is the seat itself, and 1, 2, 3 follow in the direction of play.

use std::hint::select_unpredictable;

use crate::cpu::{Cpu, Plain};
use crate::{
    CardSet, Choices, Kind, MAX_SEATS, Play, Rotation, Rules, Seat, SeatSet, State, Trick, View,
};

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
        let (sight, mut bytes) = (&self.sight, [0; OBSERVATION_SIZE]);
        let scene = Scene {
            seat: sight.seat,
            hand: sight.hand,
            played: &sight.played,
            known: &self.known,
            trick: &sight.trick,
            count: |seat: Seat| sight.counts[seat],
            holders: sight.holders(),
            stock_size: sight.stock_size,
            choices: sight.choices,
            out_of_turn: sight.out_of_turn,
        };
        scene.write(Plain, &self.rules, &mut bytes);
        bytes
    }
}

/// The [observation](View::observation) of `seat`, which must be to move, with the cards that it
/// knows each other seat to hold.
#[doc(hidden)]
#[inline(always)]
pub fn observation(
    cpu: impl Cpu,
    rules: &Rules,
    (state, seat): (&State, Seat),
    known: &[CardSet; MAX_SEATS],
    out: &mut [u8; OBSERVATION_SIZE],
) {
    let out_of_turn = !state.offers.is_empty();
    let scene = Scene {
        seat,
        hand: state.hands[seat],
        played: &state.played,
        known,
        trick: &state.trick,
        count: |seat: Seat| state.hands[seat].len() as u8,
        holders: state.active,
        stock_size: state.stock().len() as u8,
        choices: Some(state.choices_of(rules, seat, out_of_turn)),
        out_of_turn,
    };
    scene.write(cpu, rules, out);
}

/// The parts of a [`Sight`](crate::Sight) that an observation shows. They are borrowed, since
/// making a sight for each table would slow a batch's step by 5%.
struct Scene<'a, Count> {
    seat: Seat,
    hand: CardSet,
    played: &'a [CardSet; MAX_SEATS],
    known: &'a [CardSet; MAX_SEATS],
    trick: &'a Trick,
    count: Count,
    holders: SeatSet,
    stock_size: u8,
    choices: Option<Choices>,
    out_of_turn: bool,
}

impl<Count: Fn(Seat) -> u8> Scene<'_, Count> {
    #[inline(always)]
    fn write(self, cpu: impl Cpu, rules: &Rules, out: &mut [u8; OBSERVATION_SIZE]) {
        let Scene { seat, hand, played, known, trick, choices, .. } = self;
        let [own, a, b, c] = rules.turn_order(seat, trick.rotation);
        let (planes, rest) = out.split_at_mut(KNOWN);
        write_planes(cpu, &[hand, trick.table.cards(), rules.unseen(hand, played)], planes);
        write_planes(cpu, &[played[own], played[a], played[b], played[c]], &mut planes[PLAYED..]);
        // Most rules never show a card.
        if known.iter().copied().collect::<CardSet>().is_empty() {
            rest[..COUNTS - KNOWN].fill(0);
        } else {
            write_planes(cpu, &[known[a], known[b], known[c]], rest);
        }
        for (place, seat) in [own, a, b, c].into_iter().enumerate() {
            out[COUNTS + place] = (self.count)(seat);
        }
        let owner =
            select_unpredictable(trick.table.is_pass(), SeatSet::EMPTY, trick.owner.alone());
        let members = |set| rules.members_in_turn_order(set, seat, trick.rotation);
        out[OWNER..PASSED].copy_from_slice(&members(owner));
        out[PASSED..TABLE_KIND].copy_from_slice(&members(trick.passed(self.holders)));
        out[TABLE_KIND..STOCK].fill(0);
        out[TABLE_KIND + trick.table.kind() as usize] = 1;
        out[STOCK] = self.stock_size;
        out[FLAGS] = choices.is_some().into();
        out[FLAGS + 1] = self.out_of_turn.into();
        out[FLAGS + 2] = choices.is_some_and(|choices| !choices.required().is_empty()).into();
    }
}

#[inline(always)]
fn write_planes(cpu: impl Cpu, planes: &[CardSet], out: &mut [u8]) {
    for (&cards, plane) in planes.iter().zip(out.as_chunks_mut::<PLANE>().0) {
        cpu.write_plane(cards, plane);
    }
}

/// Every hand, for a critic.
#[doc(hidden)]
#[inline(always)]
pub fn all_hands(
    cpu: impl Cpu,
    rules: &Rules,
    (seat, rotation): (Seat, Rotation),
    hands: &[CardSet; MAX_SEATS],
    out: &mut [u8; ALL_HANDS_SIZE],
) {
    let [own, a, b, c] = rules.turn_order(seat, rotation);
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

/// Writes a move's last feature: the fewest plays that empty the hand after it, or 255 if none do.
#[doc(hidden)]
#[inline]
pub fn fewest_plays(plays: Option<usize>, out: &mut [u8; MOVE_FEATURE_SIZE]) {
    out[MOVE_FEATURE_SIZE - 1] = plays.map_or(u8::MAX, |plays| plays as u8);
}
