//! What a finished hand is worth to a seat, as a table that the caller derives from its scoring.

use bigtwo_core::{CardSet, MAX_SEATS, Seat, State};

/// Indexed by the cards in a hand, 0 to 54, and the 2s among them.
pub type ByHand = [[f32; 5]; 55];

/// A seat's payoff is the sum of the terms that apply to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Payoffs {
    /// For the winner, by the 2s in the last play.
    pub winning: [f32; 5],
    /// For each other seat, by the 2s in the last play.
    pub losing: [f32; 5],
    /// What a loser's cards add for that loser.
    pub to_holder: ByHand,
    /// What they add for the winner.
    pub to_winner: ByHand,
    /// What they add for each other loser.
    pub to_others: ByHand,
    /// By place in the finishing order. The last stands for no place as well.
    pub places: [f32; MAX_SEATS],
    /// For the liable seat.
    pub liable: f32,
}

#[inline(always)]
fn entry(table: &ByHand, hand: CardSet) -> f32 {
    table[hand.len()][(hand & CardSet::TWOS).len()]
}

impl Payoffs {
    /// 1 for going out first, and nothing else.
    pub fn for_winning() -> Payoffs {
        let nothing = [[0.0; 5]; 55];
        Payoffs {
            winning: [1.0; 5],
            losing: [0.0; 5],
            to_holder: nothing,
            to_winner: nothing,
            to_others: nothing,
            places: [0.0; MAX_SEATS],
            liable: 0.0,
        }
    }

    /// Whether anything is at stake after the first seat is out.
    #[inline(always)]
    pub(crate) fn has_places(&self) -> bool {
        self.places != [0.0; MAX_SEATS]
    }

    /// Whether nothing that is still to happen can change the seat's payoff.
    #[inline(always)]
    pub(crate) fn is_settled(&self, state: &State, seat: Seat) -> bool {
        state.is_over()
            || state.winner().is_some() && (!self.has_places() || state.hands()[seat].is_empty())
    }

    /// The payoff, once it [is settled](Self::is_settled). A hand with no winner is worth 0.
    #[inline(always)]
    pub fn of(&self, state: &State, seat: Seat) -> f32 {
        let outcome = state.outcome_so_far();
        let Some(winner) = outcome.winner() else { return 0.0 };
        let twos = (outcome.last_play.cards() & CardSet::TWOS).len();
        let (mut payoff, from_losers) = if seat == winner {
            (self.winning[twos], &self.to_winner)
        } else {
            (self.losing[twos], &self.to_others)
        };
        for (holder, &hand) in
            outcome.remaining.iter().enumerate().filter(|(_, hand)| !hand.is_empty())
        {
            payoff +=
                entry(if holder == seat.index() { &self.to_holder } else { from_losers }, hand);
        }
        let place = outcome.order.iter().position(|&placed| placed == Some(seat));
        payoff
            + self.places[place.unwrap_or(MAX_SEATS - 1)]
            + if outcome.liable == Some(seat) { self.liable } else { 0.0 }
    }

    /// What being left with these cards adds for their holder.
    #[inline(always)]
    pub(crate) fn holding(&self, hand: CardSet) -> f32 {
        entry(&self.to_holder, hand)
    }

    /// The gap between an ordinary win and an ordinary loss, by which bots measure other amounts.
    pub(crate) fn scale(&self, players: usize) -> f32 {
        let others = players as f32 - 2.0;
        let win = self.winning[0] + (others + 1.0) * self.to_winner[4][0] + self.places[0];
        let loss = self.losing[0]
            + self.to_holder[4][0]
            + others * self.to_others[4][0]
            + self.places[players - 1];
        (win - loss).max(0.5)
    }
}
