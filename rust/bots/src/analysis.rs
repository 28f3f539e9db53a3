//! What each legal move is worth.

use bigtwo_core::{Play, Rng, View, with_cpu};

use super::judge::Judge;
use super::rollout::{Allowance, play_out};
use super::worlds::Worlds;
use super::{Budget, Payoffs, SEARCH_MEMORY_BITS};
use bigtwo_search::Interrupted;

/// An error needs two deals, whatever the budget.
const FEWEST_DEALS: usize = 2;

/// A move's means over the sampled deals, with their standard errors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Advice {
    pub play: Play,
    pub payoff: f64,
    pub payoff_error: f64,
    pub win_chance: f64,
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
///
/// Every seat plays for `aim`, and the result is measured in `payoffs`.
pub fn analyze(
    view: &View,
    aim: &Payoffs,
    payoffs: &Payoffs,
    budget: Budget,
    rng: &mut Rng,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<Vec<Advice>, Interrupted> {
    let Some((choices, mut worlds)) = view.sight.choices.zip(Worlds::new(view)) else {
        return Ok(Vec::new());
    };
    let (plays, seat) = (choices.sorted(&view.rules), view.sight.seat);
    // The rollouts must go on for as long as the measured payoff is open.
    let aim = Payoffs {
        places: if aim.has_places() { aim.places } else { payoffs.places },
        ..aim.clone()
    };
    let mut judge = Judge::new(&view.rules, &aim, SEARCH_MEMORY_BITS);
    let mut means = vec![[Mean::default(); 2]; plays.len()];
    let (mut allowance, mut deals) = (Allowance::new(budget), 0);
    with_cpu!(|cpu| {
        while allowance.take(plays.len()) || deals < FEWEST_DEALS {
            let Some((world, weight)) = worlds.next(cpu, &mut judge, rng) else { break };
            for (&play, [payoff, wins]) in plays.iter().zip(&mut means) {
                let end = play_out(cpu, &mut judge, world, play, keep_going)?;
                payoff.add(weight, payoffs.of(&end, seat).into());
                wins.add(weight, f64::from(end.winner() == Some(seat)));
            }
            deals += 1;
        }
        Ok(())
    })?;
    let advice = |(play, means): (Play, [Mean; 2])| {
        let [(payoff, payoff_error), (win_chance, win_error)] = means.map(|mean| mean.with_error());
        Advice { play, payoff, payoff_error, win_chance, win_error }
    };
    Ok(plays.into_iter().zip(means).map(advice).collect())
}
