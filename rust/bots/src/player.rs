//! Choosing moves.

use bigtwo_core::{MAX_SEATS, Play, Rng, View};

use crate::{Fault, Position, Stopped};

/// A player's answer for one position.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The seat's random stream. A player that uses no other randomness is reproducible.
    pub rng: Rng,
    /// A legal move. With none, the hand is played no further.
    pub play: Option<Play>,
}

/// Chooses moves, and owns its working memory. One player serves any number of hands and seats
/// under the rules that it was made for. [`Bot::from_player`](crate::Bot::from_player) seats it.
pub trait Player: Send {
    /// Answers each position. Long work asks `keep_going` often whether to go on.
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped>;

    /// Called at the end of each hand of a simulation, with the payoffs by seat.
    fn hand_ended(
        &mut self,
        _view: &dyn Fn() -> View,
        _payoffs: [i64; MAX_SEATS],
    ) -> Result<(), Stopped> {
        Ok(())
    }
}

/// Wraps a user's player, and turns an illegal move into a [`Fault`].
pub(crate) struct Checked<'a>(pub Box<dyn Player + 'a>);

impl Player for Checked<'_> {
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        self.0.choose(positions, answers, keep_going)?;
        for (row, (position, answer)) in positions.iter().zip(answers).enumerate() {
            if let Some((play, choices)) = answer.play.zip(position.sight.choices.as_ref())
                && !(position.sight.hand.contains(play.cards()) && choices.allows(play))
            {
                let error = format!("{} is not a legal move", play.cards()).into();
                return Err(Fault { error, row, is_fatal: false }.into());
            }
        }
        Ok(())
    }

    fn hand_ended(
        &mut self,
        view: &dyn Fn() -> View,
        payoffs: [i64; MAX_SEATS],
    ) -> Result<(), Stopped> {
        self.0.hand_ended(view, payoffs)
    }
}
