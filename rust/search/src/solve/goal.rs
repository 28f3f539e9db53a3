//! What the seat plays for, and what a position can still be worth to it.

use bigtwo_core::options::DrawOnPass;
use bigtwo_core::score::{Amendments, Fact, Liability, Settlement};
use bigtwo_core::{CardSet, MAX_SEATS, Outcome, Rules, Seat, State};

/// Bounds on every payoff, small enough that their midpoint cannot overflow.
pub const ANY_VALUE: (i64, i64) = (i64::MIN / 4, i64::MAX / 4);

/// What the seat tries to get, and the others try to deny it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// To go out first.
    Win,
    /// The highest payoff under the rules' scoring.
    Payoff,
}

pub struct Goal<'a> {
    pub rules: &'a Rules,
    pub seat: Seat,
    pub objective: Objective,
    /// The facts of the finish, each at its worst. None unless points only fall as a seat plays.
    worst_finish: Option<Vec<(Fact, [u8; MAX_SEATS])>>,
}

impl<'a> Goal<'a> {
    pub fn new(rules: &'a Rules, seat: Seat, objective: Objective) -> Goal<'a> {
        Goal { rules, seat, objective, worst_finish: worst_finish(rules) }
    }

    /// Whether a line of play goes no further.
    #[inline]
    pub fn is_end(&self, state: &State) -> bool {
        state.is_over() || self.objective == Objective::Win && state.winner().is_some()
    }

    /// The least and the most that the seat can get, which are equal once that is settled.
    /// A win counts 1.
    #[inline]
    pub fn range(&self, state: &State) -> (i64, i64) {
        if self.objective == Objective::Payoff {
            return self.payoff_range(state);
        }
        let has_won = i64::from(state.winner() == Some(self.seat));
        (has_won, if self.is_end(state) { has_won } else { 1 })
    }

    fn payoff_range(&self, state: &State) -> (i64, i64) {
        let (rules, seat, so_far) = (self.rules, self.seat, state.outcome_so_far());
        let scoring = rules.scoring();
        let has_its_award =
            scoring.terms().settlement == Settlement::Awards && so_far.order.contains(&Some(seat));
        if state.is_over() || state.winner().is_some() && !scoring.has_places() || has_its_award {
            let payoff = rules.payoffs(so_far)[seat];
            return (payoff, payoff);
        }
        let Some(told) = &self.worst_finish else { return ANY_VALUE };
        // At worst the seat alone keeps all its cards, and at best the others keep all theirs.
        let payoff = |winner: Seat, remaining| {
            let order = [Some(winner), None, None, None];
            let outcome = Outcome { remaining, order, unplayed: state.unplayed(), ..*so_far };
            scoring
                .score_amended(rules, &outcome, Amendments { told, ..Amendments::default() })
                .payoffs[seat]
        };
        let (mut own, mut others) = ([CardSet::EMPTY; MAX_SEATS], *state.hands());
        std::mem::swap(&mut own[seat], &mut others[seat]);
        (payoff(rules.seats().after(seat, rules.rotation()), own), payoff(seat, others))
    }
}

/// None unless points are penalties that fall with each card played, and are each seat's own.
fn worst_finish(rules: &Rules) -> Option<Vec<(Fact, [u8; MAX_SEATS])>> {
    let (terms, options) = (rules.scoring().terms(), rules.options());
    let mut told = Vec::new();
    for &(fact, _) in &terms.multipliers {
        match fact {
            Fact::Unplayed
            | Fact::TwosHeld
            | Fact::HoldsAnyTwo
            | Fact::HoldsTopCard
            | Fact::HoldsQuads
            | Fact::HoldsStraightFlush => {}
            Fact::FinishAnyTwo
            | Fact::FinishAllTwos
            | Fact::FinishDecidingTwo
            | Fact::FinishLowestCard
            | Fact::FinishHonourHand => told.push((fact, [1; MAX_SEATS])),
            _ => return None,
        }
    }
    let tiers = [1].into_iter().chain(terms.tiers.iter().map(|&(_, multiplier)| multiplier));
    let only_falls = options.draw_on_pass == DrawOnPass::Off
        && tiers.is_sorted()
        && terms.multipliers.iter().all(|&(_, factor)| factor > 0)
        && terms.bonuses.is_empty()
        && !rules.scoring().has_places()
        && !rules.scoring().ranks_losers()
        && terms.settlement != Settlement::Awards
        && (terms.liability == Liability::Off || !options.last_card.has_liability());
    only_falls.then_some(told)
}
