//! `master`: search, with the network of `neural` as its prior, as its own later play in a rollout,
//! and as the critic that ends a rollout early.

use crate::neural::NeuralPolicy;
use crate::search::{Searcher, Tuning};
use crate::{Budget, Entry};

pub const MASTER: Entry = Entry {
    name: "master",
    needs_view: true,
    search: Some(Budget::simulations(200)),
    takes_weights: true,
    player: |bot, rules| {
        let policy = || NeuralPolicy::new(bot.weights(), rules, bot.aim);
        Box::new(
            Searcher::new(bot, rules, tuning(bot.budget), policy(), policy())
                .among_ordinary_players(rules),
        )
    },
};

/// The critic's estimates scatter far less than the ends of hands, so few deals tell much.
fn tuning(budget: Budget) -> Tuning {
    Tuning {
        widest_gap: 10.0,
        weight_of_prior: 0.04,
        lasting_weight_of_prior: 0.002,
        // A chain's neighbouring deals are alike, so an early lead says less than it seems to.
        first_deals: (budget.simulations / 16).clamp(8, 200) as f64,
        errors_behind: 2.2,
        negligible: 0.003,
        rare_swing: 0.06,
        bar: 1.5,
        judged_turns: &[2, 8, 12, 20, 32],
    }
}
