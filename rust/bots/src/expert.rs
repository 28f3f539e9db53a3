//! The expert: it plays its most promising moves out over the same sampled deals.

use bigtwo_core::{Play, Rng, View, with_cpu};

use super::judge::{Care, Judge};
use super::rollout::{Allowance, play_out};
use super::worlds::Worlds;
use super::{Budget, EXPERT};
use bigtwo_search::Interrupted;

const MAX_CANDIDATES: usize = 5;
/// A move that scores this much below the best is not worth any rollouts.
const WIDEST_GAP: f32 = 8.0;
/// A point of score counts as much as this payoff in one deal.
const WEIGHT_OF_IMPRESSION: f64 = 0.35;
/// A candidate is dropped once it is this many standard errors behind.
const ERRORS_BEHIND: f64 = 1.8;
/// A gain too small to spend rollouts on.
const NEGLIGIBLE: f64 = 0.01;
/// The deals that every candidate gets before any is dropped.
const FIRST_DEALS: f64 = 12.0;

/// Candidates, with what the rollouts so far say of them. Payoffs are in units of their scale.
struct Race {
    /// Each candidate's move and first impression.
    candidates: Vec<(Play, f32)>,
    running: Vec<usize>,
    weight: f64,
    squared_weight: f64,
    sums: [f64; MAX_CANDIDATES],
    /// For each two candidates, the weighted sum of the squared difference in payoff.
    gaps: [[f64; MAX_CANDIDATES]; MAX_CANDIDATES],
}

impl Race {
    fn new(mut candidates: Vec<(Play, f32)>) -> Race {
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        candidates.truncate(MAX_CANDIDATES);
        let best = candidates[0].1;
        candidates.retain(|&(_, score)| score > best - WIDEST_GAP);
        Race {
            running: (0..candidates.len()).collect(),
            candidates,
            weight: 0.0,
            squared_weight: 0.0,
            sums: Default::default(),
            gaps: Default::default(),
        }
    }

    fn add(&mut self, weight: f64, payoffs: &[f64; MAX_CANDIDATES]) {
        self.weight += weight;
        self.squared_weight += weight * weight;
        for &a in &self.running {
            self.sums[a] += weight * payoffs[a];
            for &b in &self.running {
                self.gaps[a][b] += weight * (payoffs[a] - payoffs[b]) * (payoffs[a] - payoffs[b]);
            }
        }
    }

    /// How many deals of equal weight would say as much.
    fn deals(&self) -> f64 {
        self.weight * self.weight / self.squared_weight
    }

    /// The mean payoff, with a nudge from the first impression that fades as deals add up.
    fn value(&self, candidate: usize) -> f64 {
        let impression = f64::from(self.candidates[candidate].1);
        self.sums[candidate] / self.weight + WEIGHT_OF_IMPRESSION * impression / self.deals()
    }

    fn leader(&self) -> usize {
        let better = |best: usize, next: usize| {
            if self.value(next) > self.value(best) { next } else { best }
        };
        self.running.iter().copied().reduce(better).unwrap_or(0)
    }

    /// Drops each candidate that further deals are unlikely to show better than the leader.
    fn drop_laggards(&mut self) {
        let (leader, deals) = (self.leader(), self.deals());
        if deals < FIRST_DEALS {
            return;
        }
        let is_in_reach = |&other: &usize| {
            // The constant stands for a rare large swing that has not turned up yet.
            let error = ((self.gaps[leader][other] / self.weight + 0.5 / deals) / deals).sqrt();
            other == leader
                || self.value(leader) - self.value(other) + NEGLIGIBLE < ERRORS_BEHIND * error
        };
        self.running = self.running.iter().copied().filter(is_in_reach).collect();
    }
}

pub fn choose(
    judge: &mut Judge,
    view: &View,
    budget: Budget,
    rng: &mut Rng,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<Play, Interrupted> {
    let mut allowance = Allowance::new(budget);
    let (seat, scale) = (view.sight.seat, judge.payoffs.scale(view.rules.players()));
    with_cpu!(|cpu| {
        let first_impression = judge.choose(cpu, &EXPERT, &view.sight, Care::Thorough);
        if view.sight.choices.is_none()
            || judge.moves.len() == 1
            || view.sight.order[0].is_some() && !judge.payoffs.has_places()
        {
            return Ok(first_impression);
        }
        let mut race = Race::new(judge.moves.clone());
        let Some(mut worlds) = Worlds::new(view) else { return Ok(first_impression) };
        while race.running.len() > 1 && allowance.take(race.running.len()) {
            let Some((world, weight)) = worlds.next(cpu, judge, rng) else { break };
            let mut payoffs = [0.0; MAX_CANDIDATES];
            for &candidate in &race.running {
                let end = play_out(cpu, judge, world, race.candidates[candidate].0, keep_going)?;
                payoffs[candidate] = f64::from(judge.payoffs.of(&end, seat) / scale);
            }
            race.add(weight, &payoffs);
            race.drop_laggards();
        }
        Ok(race.candidates[race.leader()].0)
    })
}
