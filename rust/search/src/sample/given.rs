//! The game of a view in which the hidden hands are given.

use bigtwo_core::{CardSet, Game, MAX_SEATS, Rng, Seat, View};

use super::{Sampler, evidence};

/// Few tries are needed: only the spares, the tribute and which cards were drawn are random.
const MAX_TRIES: usize = 2000;

/// Why some hands cannot be those of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
pub enum UnfitHands {
    #[error("{seat} has {count} card(s), but {given} were given for it")]
    Count { seat: Seat, count: u8, given: usize },
    #[error("{0} is known to hold {1}")]
    Lacks(Seat, CardSet),
    #[error("{0} cannot hold {1}, which is gone, in another hand or not in the deck")]
    Holds(Seat, CardSet),
    #[error("these hands do not fit the opening or the moves that this seat has seen")]
    History,
}

/// A game in which the seats now hold `hands`. All else that is hidden is drawn from `rng`.
pub fn game_with_hands(
    view: &View,
    hands: [CardSet; MAX_SEATS],
    rng: &mut Rng,
) -> Result<Game, UnfitHands> {
    let View { rules, sight, transcript, .. } = view;
    let (mut known, mut free) =
        (view.known, sight.unseen(rules) - view.known.into_iter().collect());
    known[sight.seat] = sight.hand;
    for seat in rules.seats().iter() {
        let (hand, count) = (hands[seat], sight.counts[seat]);
        if hand.len() != count.into() {
            return Err(UnfitHands::Count { seat, count, given: hand.len() });
        } else if !hand.contains(known[seat]) {
            return Err(UnfitHands::Lacks(seat, known[seat] - hand));
        } else if !free.contains(hand - known[seat]) {
            return Err(UnfitHands::Holds(seat, hand - known[seat] - free));
        }
        free -= hand;
    }
    let mut shuffles = evidence::shuffles(rules, transcript);
    shuffles.iter_mut().for_each(|shuffle| shuffle.present_hands_are(&hands));
    Sampler::of(rules, transcript, shuffles, MAX_TRIES)
        .and_then(|mut sampler| sampler.game(rng))
        .or(Err(UnfitHands::History))
}
