//! What each legal move is worth.

use bigtwo_core::{Play, Rng, View};
use bigtwo_search::Interrupted;

use super::Allowance;
use crate::Bot;

/// An error needs two deals, whatever the budget.
const FEWEST_DEALS: usize = 2;

/// A move's means over the sampled deals, with their standard errors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Advice {
    /// The move.
    pub play: Play,
    /// The seat's mean payoff after it.
    pub payoff: f64,
    /// The standard error of `payoff`.
    pub payoff_error: f64,
    /// How often the seat went out first after it.
    pub win_chance: f64,
    /// The standard error of `win_chance`.
    pub win_error: f64,
}

/// A weighted mean and its standard error.
#[derive(Clone, Copy, Default)]
struct Mean {
    weight: f64,
    sum: f64,
    /// The sums of 1, the value and the value squared: plain, and times the squared weight.
    plain: [f64; 3],
    weighted: [f64; 3],
}

impl Mean {
    fn add(&mut self, weight: f64, value: f64) {
        self.weight += weight;
        self.sum += weight * value;
        for (index, power) in [1.0, value, value * value].into_iter().enumerate() {
            self.plain[index] += power;
            self.weighted[index] += weight * weight * power;
        }
    }

    fn with_error(&self) -> (f64, f64) {
        let mean = self.sum / self.weight;
        let scatter = |[ones, values, squares]: [f64; 3]| {
            ((squares - 2.0 * mean * values + mean * mean * ones) / ones).max(0.0)
        };
        // The delta method takes the weighted scatter. But a deal that outweighs the rest pulls
        // the mean to itself and hides that scatter, and then the plain one is the better guide.
        let variance = scatter(self.weighted).max(scatter(self.plain));
        (mean, (variance * self.weighted[0]).sqrt() / self.weight)
    }
}

/// Has a bot play every legal move out over the same deals, in the order of the sorted moves.
///
/// There is no advice from a bot that does not [search](Bot::searches), or for a seat that is not
/// to move.
pub fn analyze(
    bot: &Bot,
    view: &View,
    rng: &mut Rng,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<Vec<Advice>, Interrupted> {
    let (rules, seat) = (&*view.rules, view.sight.seat);
    let Some(plays) = view.sight.choices.map(|choices| choices.sorted(rules)) else {
        return Ok(Vec::new());
    };
    let mut means = vec![[Mean::default(); 2]; plays.len()];
    let (mut allowance, mut deals) = (Allowance::new(bot.budget), 0);
    allowance.take(plays.len());
    bot.player(rules).play_out(view, &plays, rng, keep_going, &mut |weight, ends| {
        for (end, [payoff, wins]) in ends.iter().zip(&mut means) {
            payoff.add(weight, rules.payoffs(end.outcome_so_far())[seat] as f64);
            wins.add(weight, f64::from(end.winner() == Some(seat)));
        }
        deals += 1;
        allowance.take(plays.len()) || deals < FEWEST_DEALS
    })?;
    if deals == 0 {
        return Ok(Vec::new());
    }
    let advice = |(play, means): (Play, [Mean; 2])| {
        let [(payoff, payoff_error), (win_chance, win_error)] = means.map(|mean| mean.with_error());
        Advice { play, payoff, payoff_error, win_chance, win_error }
    };
    Ok(plays.into_iter().zip(means).map(advice).collect())
}
