//! `expert`: search, with a small network as its prior and as its model of every player.

use std::sync::LazyLock;

use bigtwo_core::Rules;

use crate::search::{Searcher, Tuning, USUAL_BAR};
use crate::small::{EXPERT_UNITS, Network, SmallPolicy};
use crate::{Aim, Budget, Entry};

/// A search meets the same hands again and again, so it remembers many plans.
const MEMORY_BITS: u32 = 12;

pub const EXPERT: Entry = Entry {
    name: "expert",
    needs_view: true,
    search: Some(Budget::simulations(300)),
    takes_weights: false,
    player: |bot, rules| {
        let prior = SmallPolicy::new(&NETWORK, rules, bot.aim, 6);
        Box::new(Searcher::new(bot, rules, TUNING, prior, expert_policy(rules, bot.aim)))
    },
};

const TUNING: Tuning = Tuning {
    widest_gap: 8.0,
    weight_of_prior: 0.35,
    lasting_weight_of_prior: 0.0,
    first_deals: 12.0,
    errors_behind: 1.8,
    negligible: 0.01,
    rare_swing: 0.5,
    bar: USUAL_BAR,
    judged_turns: &[],
};

static NETWORK: LazyLock<Network<EXPERT_UNITS>> = LazyLock::new(|| {
    include_str!("small/weights/expert.txt").parse().expect("the weights match the features")
});

/// `expert` with no search, which is also how it takes every seat to play.
pub fn expert_policy(rules: &Rules, aim: Aim) -> SmallPolicy<'_, EXPERT_UNITS> {
    SmallPolicy::new(&NETWORK, rules, aim, MEMORY_BITS)
}
