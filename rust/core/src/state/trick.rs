//! The table, and whose turn it is.

use std::hint::select_unpredictable;

use crate::{Play, Rotation, Seat, SeatSet};

/// The state of the current trick. All of it is public.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Trick {
    /// The play to beat; a pass on a lead.
    pub table: Play,
    /// The seat that played the table; on a lead, the seat that the lead first fell to.
    pub owner: Seat,
    /// The seat whose turn it is, out-of-turn offers aside.
    pub next: Seat,
    /// The seats that have yet to answer the table or, on a lead, to try leading.
    pub waiting: SeatSet,
    /// The seats that have cards and are not locked.
    pub contenders: SeatSet,
    /// The way that turns go.
    pub rotation: Rotation,
}

impl Trick {
    #[inline]
    pub(crate) fn led_by(leader: Seat, active: SeatSet, rotation: Rotation) -> Trick {
        Trick {
            table: Play::PASS,
            owner: leader,
            next: leader,
            waiting: active,
            contenders: active,
            rotation,
        }
    }

    /// Takes a play or a pass. It has no branch, since which one comes cannot be predicted.
    #[inline]
    pub(crate) fn take(&mut self, seat: Seat, play: Play) {
        let passed = play.is_pass();
        self.table = Play::select(passed, self.table, play);
        self.owner = select_unpredictable(passed, self.owner, seat);
        self.waiting = select_unpredictable(passed, self.waiting, self.contenders) - seat.alone();
        self.next = self.answerer(seat);
    }

    /// Of the seats that have cards, those that have passed on the table or are locked.
    #[inline]
    pub(crate) fn passed(&self, holders: SeatSet) -> SeatSet {
        let passed = holders - self.waiting - self.owner.alone();
        select_unpredictable(self.table.is_pass(), SeatSet::EMPTY, passed)
    }

    /// The seat that would answer a play by `seat`; `seat` itself if all others are out or locked.
    #[inline]
    pub fn answerer(&self, seat: Seat) -> Seat {
        self.contenders.after(seat, self.rotation)
    }
}
