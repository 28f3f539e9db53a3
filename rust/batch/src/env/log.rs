//! A turn in eight bytes, since an environment keeps millions.

use bigtwo_core::{CardSet, MAX_SEATS, Seat, Turn};

const SEAT_SHIFT: u32 = 56;
const DECLINED_OFFER: u64 = 1 << 58;
const MISSED_ANNOUNCEMENT: u64 = 1 << 59;

/// A move's cards, with its seat and its flags in the bits above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoggedTurn(pub u64);

impl LoggedTurn {
    #[inline]
    pub(crate) fn new(seat: Seat, cards: CardSet, out_of_turn: bool) -> LoggedTurn {
        let declined = u64::from(out_of_turn & cards.is_empty()) * DECLINED_OFFER;
        LoggedTurn(cards.mask() | (seat.index() as u64) << SEAT_SHIFT | declined)
    }

    /// No cards for a pass.
    #[inline]
    pub fn cards(self) -> CardSet {
        CardSet::new(self.0 & CardSet::ALL.mask()).unwrap_or_default()
    }

    #[inline]
    pub fn seat(self) -> Seat {
        Seat::new((self.0 >> SEAT_SHIFT) as usize % MAX_SEATS, MAX_SEATS).unwrap_or_default()
    }

    /// Only the seat itself knows that it declined to bomb out of turn.
    #[inline]
    pub fn is_seen_by(self, seat: Seat) -> bool {
        self.0 & DECLINED_OFFER == 0 || self.seat() == seat
    }

    pub(crate) fn is_announced(self) -> bool {
        self.0 & MISSED_ANNOUNCEMENT == 0
    }
}

impl From<&Turn> for LoggedTurn {
    fn from(turn: &Turn) -> LoggedTurn {
        let missed = u64::from(turn.missed_announcement) * MISSED_ANNOUNCEMENT;
        LoggedTurn(LoggedTurn::new(turn.seat, turn.play.cards(), turn.out_of_turn).0 | missed)
    }
}
