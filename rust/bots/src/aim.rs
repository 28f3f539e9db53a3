//! What a bot plays for.

use bigtwo_core::{Rules, Seat, State};

/// What a bot plays for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aim {
    /// The payoff under the rules' scoring.
    #[default]
    Payoff,
    /// Going out first.
    Win,
}

impl Aim {
    /// Whether anything is at stake after the first seat is out.
    pub(crate) fn has_places(self, rules: &Rules) -> bool {
        self == Aim::Payoff && rules.scoring().has_places()
    }

    /// Whether later play can no longer change the seat's reward.
    #[inline]
    pub(crate) fn is_settled(self, rules: &Rules, state: &State, seat: Seat) -> bool {
        state.is_over()
            || state.winner().is_some()
                && (!self.has_places(rules) || state.hands()[seat].is_empty())
    }
}
