//! The duty to stop a seat that has one card left.

use super::State;
use crate::moves::Query;
use crate::options::LastCard;
use crate::{Card, CardSet, Choices, Kind, MAX_SEATS, Play, Rules, Seat, Sight};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Breach {
    by: Seat,
    favours: Seat,
    /// The seat that breached is liable if the winning card's strength is below this.
    costly_below: u8,
}

/// The breaches since the last play, latest first. A seat moves at most once in that time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Breaches([Option<Breach>; MAX_SEATS]);

impl State {
    /// Whether the duty falls on `seat`, which is to move.
    #[inline]
    pub(crate) fn is_on_duty(&self, seat: Seat, out_of_turn: bool) -> bool {
        let answerer = self.trick.answerer(seat);
        answerer != seat && self.hands[answerer].len() == 1 && self.turns > 0 && !out_of_turn
    }

    /// Notes a breach, or the win that makes a breacher liable, just before the move is made.
    pub(super) fn judge_last_card(&mut self, rules: &Rules, seat: Seat, play: Play) {
        if !play.is_pass() {
            let breaches = std::mem::take(&mut self.breaches).0;
            if play.kind() == Kind::Single
                && play.cards() == self.hands[seat]
                && self.winner().is_none()
            {
                let is_costly = |breach: &Breach| {
                    breach.favours == seat && play.grade() < breach.costly_below.into()
                };
                self.outcome.liable =
                    breaches.into_iter().flatten().find(is_costly).map(|breach| breach.by);
            }
        }
        if self.is_on_duty(seat, !self.offers.is_empty())
            && let Some(costly_below) = breach(rules, self.hands[seat], self.trick.table, play)
        {
            self.breaches.0.rotate_right(1);
            self.breaches.0[0] =
                Some(Breach { by: seat, favours: self.trick.answerer(seat), costly_below });
        }
    }
}

impl Choices {
    /// Puts the mover on duty.
    #[inline]
    pub(super) fn bind_duty(&mut self, rules: &Rules) {
        let last_card = rules.options.last_card;
        self.on_duty = true;
        if last_card.forces_highest() {
            self.singles =
                self.singles & rules.highest(self.hand).map_or(CardSet::EMPTY, Card::alone);
        }
        if last_card == LastCard::Enforced {
            self.may_pass &= !can_answer_single(rules, self.hand, self.table);
        }
    }
}

impl Sight {
    /// If this move would breach the duty, the [strength](Rules::strength) below which a winning
    /// card would make the seat liable. None if no liability can come of it.
    #[inline]
    pub fn breach(&self, rules: &Rules, play: Play) -> Option<u8> {
        let may_become_liable = rules.options.last_card.has_liability()
            && self.choices.is_some_and(|choices| choices.on_duty)
            && self.order[0].is_none();
        may_become_liable.then(|| breach(rules, self.hand, self.trick.table, play))?
    }
}

/// Whether the table is a single that the hand's highest card may be played on.
fn can_answer_single(rules: &Rules, hand: CardSet, table: Play) -> bool {
    table.kind() == Kind::Single
        && hand.intersects(rules.above_strength(table.grade()))
        && !rules.is_banned_finish(hand)
}

/// None unless the move of a seat on duty is a breach. Then a winning card below this strength
/// makes the seat liable.
fn breach(rules: &Rules, hand: CardSet, table: Play, play: Play) -> Option<u8> {
    let highest = rules.highest(hand)?;
    let (is_strict, is_single) =
        (rules.options.last_card == LastCard::Liable, play.kind() == Kind::Single);
    let several = Query { kinds: rules.kinds & !Kind::Single.bit(), ..rules.query(hand, table) };
    if is_strict && is_single && table.is_pass() && several.exists() {
        return Some(u8::MAX);
    }
    let held_back = if play.is_pass() {
        is_strict && can_answer_single(rules, hand, table)
    } else {
        is_single && play.cards() != highest.alone()
    };
    held_back.then(|| rules.strength(highest) as u8)
}
