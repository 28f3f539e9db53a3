//! A position that is set up in the middle of a hand, with no history.

use crate::options::Passing;
use crate::{CardSet, MAX_SEATS, Play, Rotation, Rules, Seat, SeatSet, Trick};

/// What anyone at the table can tell of a hand in progress, besides the sizes of the hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    /// The seat to move.
    pub seat: Seat,
    /// The play to beat; no cards on a lead.
    pub table: CardSet,
    /// Who played it. By default it is the last seat before `seat` that has not passed.
    pub owner: Option<Seat>,
    /// The seats that have passed on the table, or are locked. Passes since the owner's play may be
    /// left out.
    pub passed: SeatSet,
    /// Cards played before the table.
    pub gone: CardSet,
    /// The seats that have played no card. The table's owner is never one of them.
    pub unplayed: SeatSet,
    /// The seats that are out, the winner first.
    pub order: [Option<Seat>; MAX_SEATS],
}

/// Why no hand can have reached a [`Setup`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
pub enum InvalidSetup {
    #[error("the table, {0}, is not a play under these rules")]
    NoPlay(CardSet),
    #[error("with no table, no seat can have played it or passed on it")]
    NoTable,
    #[error("{0} is to move, so it cannot have passed")]
    MoverPassed(Seat),
    #[error("{0} played the table, so it cannot have passed on it")]
    OwnerPassed(Seat),
    #[error("{0} is out, so it cannot have passed")]
    PassedWhenOut(Seat),
    #[error("{0} has had no turn since {1} played the table, and these rules lock no seat")]
    NotLocked(Seat, Seat),
    #[error("all the others have passed, so {0} leads: give no table")]
    TrickOver(Seat),
    #[error("{0} has no cards, so the hand is over")]
    HandOver(Seat),
    #[error("{0} has no cards, so the score is settled, and by hands that are not known")]
    Settled(Seat),
    #[error("the order must name each seat that has no cards, and no other")]
    Order,
    #[error("cards are gone, but no seat has played any")]
    NobodyPlayed,
}

/// A [`Setup`] that has been checked against the sizes of the hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CheckedSetup(Setup);

impl CheckedSetup {
    /// Checks the setup, and fills in the owner and the passes that were left out.
    pub fn new(
        rules: &Rules,
        counts: [u8; MAX_SEATS],
        rotation: Rotation,
        mut setup: Setup,
    ) -> Result<CheckedSetup, InvalidSetup> {
        let active = SeatSet::matching(|seat| counts[seat] > 0);
        check_finishers(rules, active, &setup)?;
        if setup.table.is_empty() {
            if setup.owner.is_some() || !setup.passed.is_empty() {
                return Err(InvalidSetup::NoTable);
            }
        } else {
            let (owner, passed) = owner_and_passes(rules, active, rotation, &setup)?;
            (setup.owner, setup.passed) = (Some(owner), passed);
        }
        setup.unplayed = (setup.unplayed & active) - setup.owner.into_iter().collect();
        if setup.unplayed == rules.seats() && !setup.gone.is_empty() {
            return Err(InvalidSetup::NobodyPlayed);
        }
        Ok(CheckedSetup(setup))
    }

    /// The setup, with the owner and all the passes filled in.
    pub fn fields(&self) -> &Setup {
        &self.0
    }

    /// The cards that have been played, the table among them.
    pub fn cards(&self) -> CardSet {
        self.0.gone | self.0.table
    }

    pub(crate) fn table(&self, rules: &Rules) -> Play {
        rules.read(self.0.table)
    }

    /// The seats that still have cards.
    pub(crate) fn active(&self, rules: &Rules) -> SeatSet {
        rules.seats() - self.0.order.into_iter().flatten().collect()
    }

    pub(crate) fn trick(&self, rules: &Rules, rotation: Rotation) -> Trick {
        let (Setup { seat, owner, passed, .. }, active) = (self.0, self.active(rules));
        let lead = Trick::led_by(seat, active, rotation);
        let Some(owner) = owner else { return lead };
        let locked = if rules.options.passing == Passing::Free { SeatSet::EMPTY } else { passed };
        Trick {
            table: self.table(rules),
            owner,
            waiting: active - passed - owner.alone(),
            contenders: active - locked,
            ..lead
        }
    }

    /// The cards that each seat has played. Who played the cards in `gone` is unknown, so each is
    /// assigned to the seat that has the fewest cards held and played so far.
    pub(crate) fn played(
        &self,
        rules: &Rules,
        hands: &[CardSet; MAX_SEATS],
    ) -> [CardSet; MAX_SEATS] {
        let mut played = [CardSet::EMPTY; MAX_SEATS];
        played[self.0.owner.unwrap_or_default()] = self.0.table;
        for card in self.0.gone.iter() {
            let players = (rules.seats() - self.0.unplayed).iter();
            let seat = players.min_by_key(|&seat| (hands[seat] | played[seat]).len());
            played[seat.unwrap_or_default()] |= card.alone();
        }
        played
    }
}

fn check_finishers(rules: &Rules, active: SeatSet, setup: &Setup) -> Result<(), InvalidSetup> {
    let out = rules.seats() - active;
    if let Some(seat) = out.iter().next() {
        if !rules.options.play_to_last || active.len() < 2 {
            return Err(InvalidSetup::HandOver(seat));
        } else if !rules.scoring().has_places() {
            return Err(InvalidSetup::Settled(seat));
        }
    }
    let listed = || setup.order.into_iter().map_while(|seat| seat);
    let is_listed = listed().count() == out.len() && listed().collect::<SeatSet>() == out;
    if is_listed && active.contains(setup.seat) { Ok(()) } else { Err(InvalidSetup::Order) }
}

fn owner_and_passes(
    rules: &Rules,
    active: SeatSet,
    rotation: Rotation,
    &Setup { seat, table, owner, passed, .. }: &Setup,
) -> Result<(Seat, SeatSet), InvalidSetup> {
    rules.classify(table).ok_or(InvalidSetup::NoPlay(table))?;
    let turns = rules.turn_order(seat, rotation);
    let earlier = || turns[1..rules.players()].iter().rev().copied();
    let owner =
        owner.or(earlier().find(|&other| (active - passed).contains(other))).unwrap_or(seat);
    let since: SeatSet = earlier().take_while(|&other| other != owner).collect();
    let (passing, first) = (rules.options.passing, |seats: SeatSet| seats.iter().next());
    if passed.contains(seat) {
        Err(InvalidSetup::MoverPassed(seat))
    } else if passed.contains(owner) {
        Err(InvalidSetup::OwnerPassed(owner))
    } else if let Some(out) = first(passed - active) {
        Err(InvalidSetup::PassedWhenOut(out))
    } else if owner == seat && passing != Passing::LockedSelfBeat {
        Err(InvalidSetup::TrickOver(seat))
    } else if let Some(later) = first(passed - since).filter(|_| passing == Passing::Free) {
        Err(InvalidSetup::NotLocked(later, owner))
    } else {
        Ok((owner, passed | since & active))
    }
}
