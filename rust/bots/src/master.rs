//! `master`: search, with the network of `neural` as its prior, as its own later play in a rollout,
//! and as the critic that ends a rollout early.

use crate::neural::NeuralPolicy;
use crate::search::{Searcher, Tuning};
use crate::{Budget, Entry};

pub const MASTER: Entry = Entry {
    name: "master",
    needs_view: true,
    search: Some(Budget::simulations(420)),
    takes_weights: true,
    player: |bot, rules| {
        let policy = || NeuralPolicy::new(bot.weights(), rules, bot.aim);
        Box::new(
            Searcher::new(bot, rules, TUNING, policy(), policy()).among_ordinary_players(rules),
        )
    },
};

/// The critic's estimates scatter far less than the ends of hands, so few deals tell much.
const TUNING: Tuning = Tuning {
    widest_gap: 9.0,
    weight_of_prior: 0.08,
    first_deals: 5.0,
    rare_swing: 0.06,
    bar: 1.5,
    judged_rounds: &[4, 6, 8],
};
