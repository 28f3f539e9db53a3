//! What each legal move is worth.

use bigtwo_core::{Play, Rng, View};
use bigtwo_search::Interrupted;

use super::{Allowance, Budget, Deals, Model};
use crate::{Aim, Policy};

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

/// Plays every legal move out over the same deals, in the order of the sorted moves.
pub fn analyze(
    model: &mut Model<impl Policy>,
    view: &View,
    budget: Budget,
    rng: &mut Rng,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<Vec<Advice>, Interrupted> {
    let Some((choices, mut deals)) = view.sight.choices.zip(Deals::new(view)) else {
        return Ok(Vec::new());
    };
    let (plays, seat) = (choices.sorted(&view.rules), view.sight.seat);
    let mut means = vec![[Mean::default(); 2]; plays.len()];
    let (mut allowance, mut dealt) = (Allowance::new(budget), 0);
    while allowance.take(plays.len()) || dealt < FEWEST_DEALS {
        let Some((state, weight)) = deals.next(model, rng) else { break };
        for (&play, means) in plays.iter().zip(&mut means) {
            let end = model.play_out(view, state, play, Aim::Payoff, keep_going)?;
            for (mean, aim) in means.iter_mut().zip([Aim::Payoff, Aim::Win]) {
                mean.add(weight, aim.reward(&view.rules, &end, seat).into());
            }
        }
        dealt += 1;
    }
    let advice = |(play, means): (Play, [Mean; 2])| {
        let [(payoff, payoff_error), (win_chance, win_error)] = means.map(|mean| mean.with_error());
        Advice { play, payoff, payoff_error, win_chance, win_error }
    };
    Ok(plays.into_iter().zip(means).map(advice).collect())
}
