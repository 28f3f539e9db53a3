//! `master`: search, with the network of `neural`. Its policy picks the candidates and plays every
//! seat in a rollout, its belief draws the deals, and its critic ends a rollout early.

use crate::neural::NEURAL;
use crate::registry::Method;
use crate::search::{Mixing, OtherSeats, Tuning};
use crate::{Budget, Entry};

pub const MASTER: Entry =
    Entry { name: "master", method: Method::Search(Budget::simulations(300), tuning), ..NEURAL };

/// The critic's estimates have far less variance than final payoffs, so few deals are needed.
fn tuning(simulations: u64) -> Tuning {
    Tuning {
        other_seats: OtherSeats::Learned,
        mixing: Mixing { chains: 2, burn_in: 100, thinning: 44 },
        most_candidates: 5,
        widest_gap: 20.0,
        prior_weight: 0.2,
        lasting_prior_weight: 0.001,
        // A chain's successive deals are correlated, so early differences look surer than they are.
        first_deals: (simulations / 24).clamp(8, 200),
        z_threshold: 1.6,
        negligible_gain: 0.004,
        variance_prior: 0.06,
        halves: false,
        judged_turns: &[8, 16, 32],
    }
}
