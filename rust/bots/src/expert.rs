//! `expert`: search, with a small network as its prior and as its model of every player.

use std::sync::LazyLock;

use crate::registry::Method;
use crate::search::{Mixing, OtherSeats, Tuning};
use crate::small::{EXPERT_UNITS, Network, SmallPolicy};
use crate::{Budget, Entry};

/// A search meets the same hands many times, so it caches many plans.
const MEMORY_BITS: u32 = 12;

pub const EXPERT: Entry = Entry {
    name: "expert",
    reads_history: true,
    takes_weights: false,
    evaluator: |bot, rules| Box::new(SmallPolicy::new(&NETWORK, rules, bot.aim, MEMORY_BITS)),
    // It is a baseline for ratings: with this budget its strength is the same in every release.
    method: Method::Search(Budget::simulations(50), |_| TUNING),
};

const TUNING: Tuning = Tuning {
    other_seats: OtherSeats::Loose,
    mixing: Mixing { chains: 4, burn_in: 40, thinning: 12 },
    most_candidates: 5,
    widest_gap: 8.0,
    prior_weight: 0.35,
    lasting_prior_weight: 0.0,
    first_deals: 12,
    z_threshold: 1.8,
    negligible_gain: 0.01,
    variance_prior: 0.5,
    halves: false,
    judged_turns: &[],
};

static NETWORK: LazyLock<Network<EXPERT_UNITS>> = LazyLock::new(|| {
    include_str!("small/weights/expert.txt").parse().expect("the weights match the features")
});
