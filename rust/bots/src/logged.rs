//! A turn in eight bytes, since batches and environments keep millions.

use bigtwo_core::{CardSet, MAX_SEATS, Seat, State, Turn};

const SEAT_SHIFT: u32 = 56;
const DECLINED_OFFER: u64 = 1 << 58;
const MISSED_ANNOUNCEMENT: u64 = 1 << 59;
const LEAD: u64 = 1 << 60;

/// A move's cards, with its seat and its flags in the bits above them. With the deal, that is
/// enough to rebuild the [`Turn`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoggedTurn(pub u64);

impl LoggedTurn {
    /// The turn in which the seat to move is about to play these cards.
    #[inline]
    pub fn in_state(state: &State, cards: CardSet) -> LoggedTurn {
        let (seat, table) = (state.to_move().unwrap_or_default(), state.trick().table);
        LoggedTurn::new(seat, cards, !state.offers().is_empty(), table.is_pass())
    }

    #[inline]
    fn new(seat: Seat, cards: CardSet, out_of_turn: bool, is_lead: bool) -> LoggedTurn {
        let declined = u64::from(out_of_turn & cards.is_empty()) * DECLINED_OFFER;
        let flags = declined | (u64::from(is_lead) * LEAD);
        LoggedTurn(cards.mask() | (seat.index() as u64) << SEAT_SHIFT | flags)
    }

    /// No cards for a pass.
    #[inline]
    pub fn cards(self) -> CardSet {
        CardSet::new(self.0 & CardSet::ALL.mask()).unwrap_or_default()
    }

    /// Who made the move.
    #[inline]
    pub fn seat(self) -> Seat {
        Seat::new((self.0 >> SEAT_SHIFT) as usize % MAX_SEATS, MAX_SEATS).unwrap_or_default()
    }

    /// Whether the table was empty.
    #[inline]
    pub fn is_lead(self) -> bool {
        self.0 & LEAD != 0
    }

    /// False for a declined offer to bomb out of turn, which only that seat knows of.
    #[inline]
    pub fn is_public(self) -> bool {
        self.0 & DECLINED_OFFER == 0
    }

    /// Whether the turn is in that seat's view.
    #[inline]
    pub fn is_seen_by(self, seat: Seat) -> bool {
        self.is_public() || self.seat() == seat
    }

    /// False if the seat should have announced its last cards, and did not.
    #[inline]
    pub fn is_announced(self) -> bool {
        self.0 & MISSED_ANNOUNCEMENT == 0
    }
}

impl From<&Turn> for LoggedTurn {
    #[inline]
    fn from(turn: &Turn) -> LoggedTurn {
        let logged =
            LoggedTurn::new(turn.seat, turn.play.cards(), turn.out_of_turn, turn.table.is_pass());
        LoggedTurn(logged.0 | (u64::from(turn.missed_announcement) * MISSED_ANNOUNCEMENT))
    }
}
