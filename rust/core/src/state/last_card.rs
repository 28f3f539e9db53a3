//! The duty to stop a seat that has one card left.

use super::State;
use crate::moves::Query;
use crate::options::LastCard;
use crate::{Kind, MAX_SEATS, Play, Rules, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Breach {
    by: Seat,
    favours: Seat,
    /// It costs the breacher if the winning card's strength is below this.
    costly_below: u8,
}

/// The breaches since the last play, latest first. A seat moves at most once in that time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Breaches([Option<Breach>; MAX_SEATS]);

impl State {
    /// Whether the duty falls on `seat`, which is to move.
    #[inline(always)]
    pub(crate) fn is_on_duty(&self, seat: Seat, out_of_turn: bool) -> bool {
        let answerer = self.trick.answerer(seat);
        answerer != seat && self.hands[answerer].len() == 1 && self.turns > 0 && !out_of_turn
    }

    /// Whether the table is a single that the seat's highest card may be played on.
    pub(super) fn can_answer_single(&self, rules: &Rules, seat: Seat) -> bool {
        let (hand, table) = (self.hands[seat], self.trick.table);
        table.kind() == Kind::Single
            && hand.intersects(rules.above_strength(table.grade()))
            && hand != rules.banned_finish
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
            && let Some(costly_below) = self.breach(rules, seat, play)
        {
            self.breaches.0.rotate_right(1);
            self.breaches.0[0] =
                Some(Breach { by: seat, favours: self.trick.answerer(seat), costly_below });
        }
    }

    /// If the move of a seat on duty is a breach, the strength below which a winning card is costly.
    fn breach(&self, rules: &Rules, seat: Seat, play: Play) -> Option<u8> {
        let (hand, table) = (self.hands[seat], self.trick.table);
        let highest = rules.highest(hand)?;
        let (is_strict, is_single) =
            (rules.options.last_card == LastCard::Liable, play.kind() == Kind::Single);
        let several =
            Query { kinds: rules.kinds & !Kind::Single.bit(), ..rules.query(hand, table) };
        if is_strict && is_single && table.is_pass() && several.exists() {
            return Some(u8::MAX);
        }
        let held_back = if play.is_pass() {
            is_strict && self.can_answer_single(rules, seat)
        } else {
            is_single && play.cards() != highest.alone()
        };
        held_back.then(|| rules.strength(highest) as u8)
    }
}
