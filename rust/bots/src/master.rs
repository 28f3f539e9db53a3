//! `master`: search, with the network of `neural` as its prior, the player of every seat in its
//! rollouts, and the critic that ends them early.

use crate::neural::NeuralPolicy;
use crate::search::{Searcher, Tuning};
use crate::{Budget, Entry};

pub const MASTER: Entry = Entry {
    name: "master",
    needs_view: true,
    search: Some(Budget::simulations(240)),
    takes_weights: true,
    player: |bot, rules| {
        let policy = || NeuralPolicy::new(bot.weights(), rules, bot.aim);
        Box::new(Searcher::new(bot, rules, TUNING, policy(), policy()).with_quick_weights(rules))
    },
};

/// The critic's estimates scatter far less than the ends of hands, so few deals tell much.
const TUNING: Tuning = Tuning {
    widest_gap: 9.0,
    weight_of_prior: 0.06,
    first_deals: 5.0,
    rare_swing: 0.06,
    rounds: Some(4),
};
