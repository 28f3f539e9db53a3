//! Choosing moves.

use bigtwo_core::{MAX_SEATS, Play, Rng, View};

use crate::{Position, Stopped};

/// A player's answer for one position.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The seat's random stream. A player that takes all its chance from it repeats with its seed.
    pub rng: Rng,
    /// A legal move. With none, the hand is played no further.
    pub play: Option<Play>,
}

/// Whatever chooses moves, with the memory that it thinks in. One serves any number of hands and
/// seats under the rules that it was made for. [`Bot::from_player`](crate::Bot::from_player) seats it.
pub trait Player: Send {
    /// Answers each position. Long work asks `keep_going` often whether to go on.
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped>;

    /// Is told of the end of each hand of a simulation, with the payoffs by seat.
    fn hand_ended(
        &mut self,
        _view: &dyn Fn() -> View,
        _payoffs: [i64; MAX_SEATS],
    ) -> Result<(), Stopped> {
        Ok(())
    }
}
