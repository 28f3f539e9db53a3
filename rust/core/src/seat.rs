//! Seats and the order of play.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Index, IndexMut, Sub, SubAssign};

use crate::cards::{bits, set_operators};

/// The most players of any rules.
pub const MAX_SEATS: usize = 4;

/// A seat, numbered anticlockwise from 0. It indexes any array of [`MAX_SEATS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Seat(Number);

/// With only four values, an index needs no bounds check and an `Option<Seat>` is one byte.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Number {
    #[default]
    Zero,
    One,
    Two,
    Three,
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (*self as u8).fmt(f)
    }
}

impl Seat {
    /// Seat 0.
    pub const FIRST: Seat = Seat(Number::Zero);
    pub(crate) const ALL: [Seat; MAX_SEATS] =
        [Seat(Number::Zero), Seat(Number::One), Seat(Number::Two), Seat(Number::Three)];

    /// None unless `index` is a seat at a table of `players`.
    pub fn new(index: usize, players: usize) -> Option<Seat> {
        (index < players.min(MAX_SEATS)).then_some(Seat::wrapping(index))
    }

    #[inline]
    const fn wrapping(index: usize) -> Seat {
        Seat(match index % MAX_SEATS {
            0 => Number::Zero,
            1 => Number::One,
            2 => Number::Two,
            _ => Number::Three,
        })
    }

    /// Its number, 0 to 3.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The set of just this seat.
    #[inline]
    pub fn alone(self) -> SeatSet {
        SeatSet(1 << self.index())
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
        write!(f, "seat {}", self.index())
    }
}

impl<T> Index<Seat> for [T; MAX_SEATS] {
    type Output = T;
    #[inline]
    fn index(&self, seat: Seat) -> &T {
        &self[seat.index()]
    }
}

impl<T> IndexMut<Seat> for [T; MAX_SEATS] {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat.index()]
    }
}

/// The way that turns go in one hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rotation {
    /// To the seat with the next higher number.
    Anticlockwise,
    /// To the seat with the next lower number.
    Clockwise,
}

/// A set of seats, one bit a seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SeatSet(u8);

set_operators!(SeatSet);

/// `AFTER[rotation][set][seat]`: see [`SeatSet::after`].
static AFTER: [[[Seat; MAX_SEATS]; 16]; 2] = {
    let mut successors = [[[Seat::FIRST; MAX_SEATS]; 16]; 2];
    let mut entry = 0;
    while entry < 128 {
        let (rotation, set, seat) = (entry / 64, entry / 4 % 16, entry % 4);
        let step = if rotation == 0 { 1 } else { 3 };
        let mut next = (seat + step) % 4;
        while set >> next & 1 == 0 && next != seat {
            next = (next + step) % 4;
        }
        successors[rotation][set][seat] = Seat::wrapping(next);
        entry += 1;
    }
    successors
};

impl SeatSet {
    /// No seats.
    pub const EMPTY: SeatSet = SeatSet(0);

    /// The seats of so many players.
    #[inline]
    pub fn all(players: usize) -> SeatSet {
        SeatSet((1 << players.min(MAX_SEATS)) - 1)
    }

    /// Those of all four seats that pass a test, found without a branch.
    #[inline]
    pub fn matching(test: impl Fn(Seat) -> bool) -> SeatSet {
        let bit = |seat| u8::from(test(Seat::wrapping(seat))) << seat;
        SeatSet(bit(0) | bit(1) | bit(2) | bit(3))
    }

    /// One bit at each seat's number.
    #[inline]
    pub fn mask(self) -> u8 {
        self.0
    }

    /// How many seats there are.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the seat is one of them.
    #[inline]
    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.index() & 1 == 1
    }

    /// The next member in turn order from `seat`; `seat` itself if there is no other.
    #[inline]
    pub fn after(self, seat: Seat, rotation: Rotation) -> Seat {
        AFTER[rotation as usize][usize::from(self.0 % 16)][seat]
    }

    /// The seats by number.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        bits(self.0.into()).map(|bit| Seat::wrapping(bit.trailing_zeros() as usize))
    }
}

impl FromIterator<Seat> for SeatSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> SeatSet {
        seats.into_iter().fold(SeatSet::EMPTY, |set, seat| set | seat.alone())
    }
}
