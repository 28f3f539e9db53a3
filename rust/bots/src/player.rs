//! Choosing moves.

use bigtwo_core::{Play, Rng, Rules, Sight, View};
use bigtwo_search::Interrupted;

use crate::{Advice, Breadth, Policy, Position, softmax};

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

    /// What each legal move is worth, in sorted order. None unless the bot [searches](crate::Bot::searches).
    fn analyze(
        &mut self,
        _view: &View,
        _rng: &mut Rng,
        _keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Vec<Advice>>, Interrupted> {
        Ok(None)
    }
}

/// Makes the move that a policy scores highest.
pub struct PolicyPlayer<'a, P> {
    pub(crate) rules: &'a Rules,
    pub(crate) policy: P,
    /// The candidates of the last decision, with their scores.
    pub(crate) moves: Vec<(Play, f32)>,
}

impl<'a, P: Policy> PolicyPlayer<'a, P> {
    /// The policy must have been made for the same rules.
    pub fn new(rules: &'a Rules, policy: P) -> Self {
        PolicyPlayer { rules, policy, moves: Vec::with_capacity(32) }
    }

    pub(crate) fn decide(&mut self, position: Position) -> Play {
        let _ = self.rules;
        self.policy.best(position, Breadth::Wide, &mut self.moves)
    }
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
