//! What one seat knows.

use std::sync::Arc;

use crate::state::PastFacts;
use crate::{
    CardSet, Choices, Deal, Game, MAX_SEATS, Play, Rules, Seat, SeatSet, Start, State, Transcript,
    Trick, Turn,
};

/// The part of a [`View`] that describes the present. It has no history, so it is cheap to copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sight {
    /// The seat that sees this.
    pub seat: Seat,
    /// Its cards.
    pub hand: CardSet,
    /// How many cards each seat has.
    pub counts: [u8; MAX_SEATS],
    /// What each seat has played, less what has been reshuffled.
    pub played: [CardSet; MAX_SEATS],
    /// The table, and whose turn it is.
    pub trick: Trick,
    /// How many cards lie face down.
    pub stock_size: u8,
    /// The finishing order so far.
    pub order: [Option<Seat>; MAX_SEATS],
    /// The seat to move, as this seat sees it: offers of a bomb to other seats are hidden.
    pub to_move: Option<Seat>,
    /// Whether this seat is being offered a bomb out of turn.
    pub out_of_turn: bool,
    /// The legal moves, if this seat is to move.
    pub choices: Option<Choices>,
}

impl Sight {
    /// The cards that are in other hands, in the stock or out of play.
    #[inline]
    pub fn unseen(&self, rules: &Rules) -> CardSet {
        rules.unseen(self.hand, &self.played)
    }

    /// Whether no other seat can beat the play, however the unseen cards lie.
    pub fn is_unbeatable(&self, rules: &Rules, play: Play) -> bool {
        let others = (rules.seats() - self.seat.alone()).iter();
        let most_cards = others.map(|seat| self.counts[seat]).max().unwrap_or(0);
        !rules.can_beat(self.unseen(rules), most_cards.into(), play)
    }

    /// The seats that have cards.
    #[inline]
    pub fn holders(&self) -> SeatSet {
        SeatSet::matching(|seat| self.counts[seat] > 0)
    }

    /// The seats that have passed on the table, or are locked out of the trick.
    #[inline]
    pub fn passed(&self) -> SeatSet {
        self.trick.passed(self.holders())
    }
}

impl Rules {
    #[inline]
    pub(crate) fn unseen(&self, hand: CardSet, &[a, b, c, d]: &[CardSet; MAX_SEATS]) -> CardSet {
        self.deck() - hand - (a | b | c | d)
    }
}

impl State {
    /// What the seat can see now.
    #[inline(always)]
    pub fn sight(&self, rules: &Rules, seat: Seat) -> Sight {
        let to_move =
            self.to_move().map(|_| if self.offers.contains(seat) { seat } else { self.trick.next });
        if to_move == Some(seat) {
            self.sight_to_move(rules, seat)
        } else {
            self.sight_with(seat, to_move, None)
        }
    }

    /// [`State::sight`] for a seat that is known to be to move.
    #[inline]
    pub fn sight_to_move(&self, rules: &Rules, seat: Seat) -> Sight {
        self.sight_with(
            seat,
            Some(seat),
            Some(self.choices_of(rules, seat, self.offers.contains(seat))),
        )
    }

    #[inline(always)]
    fn sight_with(&self, seat: Seat, to_move: Option<Seat>, choices: Option<Choices>) -> Sight {
        let count = |seat: usize| self.hands[seat].len() as u8;
        Sight {
            seat,
            hand: self.hands[seat],
            counts: [count(0), count(1), count(2), count(3)],
            played: self.played,
            trick: self.trick,
            stock_size: self.stock().len() as u8,
            order: self.outcome.order,
            to_move,
            out_of_turn: self.offers.contains(seat),
            choices,
        }
    }

    /// For each other seat, the cards of `seen` that it still holds. `seen` is the cards that
    /// `seat` [saw go to a hand](crate::Deal::known_to).
    #[inline]
    pub fn known_hands(&self, seat: Seat, seen: CardSet) -> [CardSet; MAX_SEATS] {
        let known = seen - self.hands[seat];
        let [a, b, c, d] = self.hands;
        [a & known, b & known, c & known, d & known]
    }
}

/// All that one seat knows of a hand, and nothing else: no hidden card and no seed.
#[derive(Clone, Debug)]
pub struct View {
    /// The rules of the hand.
    pub rules: Arc<Rules>,
    /// The present moment.
    pub sight: Sight,
    /// The cards that each other seat is known to hold: face-up spares and the tribute.
    pub known: [CardSet; MAX_SEATS],
    /// The start and the turns so far, as this seat saw them.
    pub transcript: Transcript,
    pub(crate) past_facts: PastFacts,
}

impl PartialEq for View {
    fn eq(&self, other: &View) -> bool {
        // The rest follows from these.
        self.rules.options() == other.rules.options() && self.transcript == other.transcript
    }
}

impl Game {
    /// All that the seat knows.
    pub fn view(&self, seat: Seat) -> View {
        View::of(self.rules(), self.deal(), self.history(), self.state(), seat)
    }
}

impl View {
    /// [`Game::view`] of the game in which these turns led from the deal to the state.
    #[doc(hidden)]
    pub fn of(rules: &Arc<Rules>, deal: &Deal, turns: &[Turn], state: &State, seat: Seat) -> View {
        let seen = |turn: &Turn| match turn {
            _ if turn.seat == seat => Some(*turn),
            Turn { out_of_turn: true, play, .. } if play.is_pass() => None,
            _ => Some(Turn { drawn: CardSet::EMPTY, ..*turn }),
        };
        let turns: Vec<Turn> = turns.iter().filter_map(seen).collect();
        let reshuffled: CardSet = turns.iter().map(|turn| turn.reshuffled).collect();
        View {
            rules: rules.clone(),
            sight: state.sight(rules, seat),
            known: state.known_hands(seat, deal.known_to(rules, seat) - reshuffled),
            transcript: Transcript { start: Start::of(rules, deal, seat), turns },
            past_facts: state.past_facts(),
        }
    }
}
