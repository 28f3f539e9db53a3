//! The facts of a finished hand, which scoring works from.

use crate::{CardSet, MAX_SEATS, Play, Seat, SeatSet};

/// The facts that scoring reads. All but `order` are fixed when the first seat goes out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The cards left in each hand. The winner has none, even after a win on the deal.
    pub remaining: [CardSet; MAX_SEATS],
    /// The winner's last play; a pass after a win on the deal, or with no winner.
    pub last_play: Play,
    /// The seats in the order that they went out, and with `play_to_last` the one that did not.
    pub order: [Option<Seat>; MAX_SEATS],
    /// The seat that had the first turn.
    pub starter: Seat,
    /// The seat whose breach of the last-card duty let the winner out.
    pub liable: Option<Seat>,
    /// The seats, other than the winner, that played no card.
    pub unplayed: SeatSet,
    /// The seats that missed an announcement.
    pub missed_announcements: SeatSet,
    /// By seat and [`Special`](crate::Special), the plays that no other seat beat.
    pub unbeaten: [[u8; 3]; MAX_SEATS],
}

impl Outcome {
    #[inline(always)]
    pub(crate) fn pending(starter: Seat) -> Outcome {
        Outcome {
            remaining: [CardSet::EMPTY; MAX_SEATS],
            last_play: Play::PASS,
            order: [None; MAX_SEATS],
            starter,
            liable: None,
            unplayed: SeatSet::EMPTY,
            missed_announcements: SeatSet::EMPTY,
            unbeaten: [[0; 3]; MAX_SEATS],
        }
    }

    /// The first seat to go out, if any did.
    #[inline]
    pub fn winner(&self) -> Option<Seat> {
        self.order[0]
    }

    pub(crate) fn place(&mut self, seat: Seat) {
        if let Some(place) = self.order.iter_mut().find(|place| place.is_none()) {
            *place = Some(seat);
        }
    }
}
