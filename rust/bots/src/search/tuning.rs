//! The settings of the search. The numbers were tuned by play.

use super::{Mixing, OtherSeats};

/// Rewards are in units of the gap between an ordinary win and an ordinary loss.
#[derive(Clone, Copy)]
pub struct Tuning {
    pub other_seats: OtherSeats,
    pub mixing: Mixing,
    /// Only this many of the prior's best moves get rollouts.
    pub most_candidates: usize,
    /// A move whose logit is this much below the best gets no rollouts.
    pub widest_gap: f32,
    /// One unit of logit counts as this much reward in one deal, so its effect fades with deals.
    pub prior_weight: f64,
    /// One unit of logit also adds this to the mean reward, since rollouts are biased too.
    pub lasting_prior_weight: f64,
    /// The deals that every candidate gets before any is dropped.
    pub first_deals: u64,
    /// A candidate is dropped once it is this many standard errors behind.
    pub z_threshold: f64,
    /// A gain too small to spend rollouts on.
    pub negligible_gain: f64,
    /// A squared gap added to the observed ones, to allow for a rare large gap not yet sampled.
    pub variance_prior: f64,
    /// Whether to use successive halving, which drops the worst moves to save budget for the best.
    pub halves: bool,
    /// The numbers of turns after which a critic, if there is one, judges a rollout. With none, a
    /// rollout is played to its end.
    pub judged_turns: &'static [u32],
}

/// Enough chains to fill a network's batch from one position, and to make errors independent.
pub const MANY_CHAINS: usize = 128;

/// The most simulations that the tuning scales to. A budget in seconds counts as this many.
const LARGEST_TUNED: u64 = 40_000;

impl Tuning {
    /// For a network of which nothing is known. Its prior may be poor, so more moves are tried.
    pub fn for_any_network(simulations: u64) -> Tuning {
        let most_candidates = wide(simulations);
        Tuning {
            other_seats: OtherSeats::Alike,
            mixing: Mixing { chains: 16, burn_in: 32, thinning: 12 },
            most_candidates,
            widest_gap: 10.0,
            prior_weight: 0.7,
            lasting_prior_weight: 0.0,
            first_deals: (simulations.min(LARGEST_TUNED) / 3 / most_candidates as u64)
                .clamp(8, 200),
            z_threshold: 2.0,
            negligible_gain: 0.003,
            variance_prior: 0.2,
            halves: true,
            judged_turns: &[2, 8, 12, 20, 32],
        }
    }

    /// The prior and the critic know only the rules' scoring, so the rollouts alone decide.
    pub fn for_own_scoring(self, simulations: u64) -> Tuning {
        Tuning {
            most_candidates: 2 * wide(simulations),
            widest_gap: f32::INFINITY,
            prior_weight: 0.0,
            lasting_prior_weight: 0.0,
            first_deals: 6,
            halves: true,
            judged_turns: &[],
            ..self
        }
    }

    /// Every legal move is played to the end. Three tenths of the budget are shared evenly.
    pub fn for_advice(self, simulations: u64, moves: usize) -> Tuning {
        Tuning {
            mixing: Mixing { chains: MANY_CHAINS, ..self.mixing },
            most_candidates: usize::MAX,
            widest_gap: f32::INFINITY,
            prior_weight: 0.0,
            lasting_prior_weight: 0.0,
            first_deals: (simulations.min(LARGEST_TUNED) * 3 / 10 / moves as u64).max(32),
            z_threshold: 3.0,
            negligible_gain: 0.0,
            variance_prior: 0.5,
            halves: true,
            judged_turns: &[],
            ..self
        }
    }
}

fn wide(simulations: u64) -> usize {
    (simulations / 24).clamp(4, 32) as usize
}
