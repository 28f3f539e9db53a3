//! Seats and the order of play.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Index, IndexMut, Sub, SubAssign};

use crate::cards::{bits, set_operators};

pub const MAX_SEATS: usize = 4;

/// A seat, numbered anticlockwise from 0. It indexes any array of [`MAX_SEATS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Seat(u8);

impl Seat {
    pub const FIRST: Seat = Seat(0);
    pub(crate) const ALL: [Seat; MAX_SEATS] = [Seat(0), Seat(1), Seat(2), Seat(3)];

    /// None unless `index` is a seat at a table of `players`.
    pub fn new(index: usize, players: usize) -> Option<Seat> {
        (index < players.min(MAX_SEATS)).then_some(Seat(index as u8))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        // The remainder changes nothing, and spares every array its bounds check.
        usize::from(self.0) % MAX_SEATS
    }

    #[inline(always)]
    pub fn alone(self) -> SeatSet {
        SeatSet(1 << self.0)
    }

    /// See [`Rules::turn_order`](crate::Rules::turn_order).
    pub(crate) fn turn_order(self, players: usize, rotation: Rotation) -> [Seat; MAX_SEATS] {
        let mut order = Seat::ALL;
        order[0] = self;
        for place in 1..players {
            order[place] = SeatSet::all(players).after(order[place - 1], rotation);
        }
        order
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seat {}", self.0)
    }
}

impl<T> Index<Seat> for [T; MAX_SEATS] {
    type Output = T;
    #[inline(always)]
    fn index(&self, seat: Seat) -> &T {
        &self[seat.index()]
    }
}

impl<T> IndexMut<Seat> for [T; MAX_SEATS] {
    #[inline(always)]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat.index()]
    }
}

/// The way that turns go in one hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rotation {
    Anticlockwise,
    Clockwise,
}

/// A set of seats, one bit a seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SeatSet(u8);

set_operators!(SeatSet);

/// `AFTER[rotation][set][seat]`: see [`SeatSet::after`].
static AFTER: [[[Seat; MAX_SEATS]; 16]; 2] = {
    let mut successors = [[[Seat(0); MAX_SEATS]; 16]; 2];
    let mut entry = 0;
    while entry < 128 {
        let (rotation, set, seat) = (entry / 64, entry / 4 % 16, entry % 4);
        let step = if rotation == 0 { 1 } else { 3 };
        let mut next = (seat + step) % 4;
        while set >> next & 1 == 0 && next != seat {
            next = (next + step) % 4;
        }
        successors[rotation][set][seat] = Seat(next as u8);
        entry += 1;
    }
    successors
};

impl SeatSet {
    pub const EMPTY: SeatSet = SeatSet(0);

    #[inline(always)]
    pub fn all(players: usize) -> SeatSet {
        SeatSet((1 << players.min(MAX_SEATS)) - 1)
    }

    /// Those of all four seats that pass a test, found without a branch.
    #[inline(always)]
    pub fn matching(test: impl Fn(Seat) -> bool) -> SeatSet {
        let bit = |seat| u8::from(test(Seat(seat))) << seat;
        SeatSet(bit(0) | bit(1) | bit(2) | bit(3))
    }

    #[inline(always)]
    pub fn mask(self) -> u8 {
        self.0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.0 & 1 == 1
    }

    /// The next member in turn order from `seat`; `seat` itself if there is no other.
    #[inline(always)]
    pub fn after(self, seat: Seat, rotation: Rotation) -> Seat {
        AFTER[rotation as usize][usize::from(self.0 % 16)][seat]
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        bits(self.0.into()).map(|bit| Seat(bit.trailing_zeros() as u8))
    }
}

impl FromIterator<Seat> for SeatSet {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> SeatSet {
        seats.into_iter().fold(SeatSet::EMPTY, |set, seat| set | seat.alone())
    }
}
