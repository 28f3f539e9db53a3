//! Choosing moves.

use bigtwo_core::{Play, Rng, Rules, Sight, State, View};
use bigtwo_search::Interrupted;

use crate::certain_win::keep_certain_win;
use crate::policy::best;
use crate::{Breadth, Policy, Position, softmax};

/// A bot with the memory that it thinks in. One can serve any number of hands and seats under the
/// rules that it was made for. The seat that it is asked about must be to move.
pub trait Player {
    /// A legal move. A search asks `keep_going` often whether to go on.
    fn choose(
        &mut self,
        view: &View,
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Play, Interrupted>;

    /// The same move, from less. None for a bot that [needs a view](crate::Bot::needs_view).
    fn choose_at_sight(&mut self, _sight: &Sight, _rng: &mut Rng) -> Option<Play> {
        None
    }

    /// The moves that it might make with no search, each with its chance.
    fn chances(&mut self, view: &View) -> Vec<(Play, f32)>;

    /// Plays each of some legal moves to the end of the hand in one sampled deal after another.
    ///
    /// `take` gets a deal's weight and the end after each move, and says whether it wants more.
    /// Unless the bot [searches](crate::Bot::searches), it gets nothing.
    fn play_out(
        &mut self,
        _view: &View,
        _plays: &[Play],
        _rng: &mut Rng,
        _keep_going: &mut dyn FnMut() -> bool,
        _take: &mut dyn FnMut(f64, &[State]) -> bool,
    ) -> Result<(), Interrupted> {
        Ok(())
    }
}

/// Makes the move that a policy scores highest, but never gives up a certain win.
pub struct PolicyPlayer<'a, P> {
    rules: &'a Rules,
    policy: P,
    avoids_liability: bool,
    /// The candidates of the last decision, with their scores.
    pub(crate) moves: Vec<(Play, f32)>,
}

impl<'a, P: Policy> PolicyPlayer<'a, P> {
    /// The policy must have been made for the same rules.
    pub fn new(rules: &'a Rules, policy: P) -> Self {
        PolicyPlayer { rules, policy, avoids_liability: false, moves: Vec::with_capacity(32) }
    }

    /// The same player, which also makes no move that could make it liable.
    pub fn avoiding_liability(self) -> Self {
        PolicyPlayer { avoids_liability: true, ..self }
    }

    pub(crate) fn decide(&mut self, position: Position) -> Play {
        let (rules, sight, moves) = (self.rules, position.sight, &mut self.moves);
        self.policy.candidates(position, Breadth::Wide, moves);
        let is_safe = |&(play, _): &(Play, f32)| !risks_liability(rules, sight, play);
        let is_won = keep_certain_win(rules, sight, moves);
        if self.avoids_liability && !is_won && moves.iter().any(is_safe) {
            moves.retain(is_safe);
        }
        if moves.len() > 1 {
            self.policy.score(position, moves);
        }
        best(moves).0
    }
}

/// Whether the next seat's last card could be one that makes this move a costly breach.
fn risks_liability(rules: &Rules, sight: &Sight, play: Play) -> bool {
    sight.breach(rules, play).is_some_and(|costly_below| {
        let mut winners = sight.unseen(rules).naturals();
        // After a pass the lead may fall to that seat, and then any card wins.
        if !play.is_pass() {
            winners = winners & rules.above_strength(play.grade());
        }
        rules.lowest(winners).is_some_and(|card| rules.strength(card) < costly_below.into())
    })
}

impl<P: Policy> Player for PolicyPlayer<'_, P> {
    fn choose(
        &mut self,
        view: &View,
        _: &mut Rng,
        _: &mut dyn FnMut() -> bool,
    ) -> Result<Play, Interrupted> {
        Ok(self.decide(Position::of(view)))
    }

    fn choose_at_sight(&mut self, sight: &Sight, _: &mut Rng) -> Option<Play> {
        (!P::READS_HISTORY).then(|| self.decide(Position::at_sight(sight)))
    }

    fn chances(&mut self, view: &View) -> Vec<(Play, f32)> {
        self.decide(Position::of(view));
        softmax(&mut self.moves, 1.0);
        self.moves.clone()
    }
}
