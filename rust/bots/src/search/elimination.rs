//! Successive elimination: candidates get the same deals, and one that falls clearly behind is dropped.

use bigtwo_core::Play;

pub const MAX_CANDIDATES: usize = 5;

/// What is tuned for each bot that searches.
#[derive(Clone, Copy)]
pub struct Tuning {
    /// A move that scores this much below the best is not worth any rollouts.
    pub widest_gap: f32,
    /// A point of score counts as much as this reward in one deal.
    pub weight_of_prior: f64,
    /// And as much as this in every deal: rollouts have a bias of their own.
    pub lasting_weight_of_prior: f64,
    /// The deals that every candidate gets before any is dropped.
    pub first_deals: f64,
    /// A candidate is dropped once it is this many standard errors behind.
    pub errors_behind: f64,
    /// A gain too small to spend rollouts on.
    pub negligible: f64,
    /// The square of a rare large gap between two moves, which may not have turned up yet.
    pub rare_swing: f64,
    /// The bar for a deal's weight. A higher one suits dearer rollouts.
    pub bar: f64,
    /// The numbers of turns after which a critic judges a rollout. With none it is played to its end.
    pub judged_turns: &'static [usize],
}

/// Candidates, with what the rollouts so far say of them. Rewards are in units of their scale.
pub struct Elimination {
    tuning: Tuning,
    /// Each candidate's move and the prior's score.
    candidates: Vec<(Play, f32)>,
    running: Vec<usize>,
    weight: f64,
    squared_weight: f64,
    sums: [f64; MAX_CANDIDATES],
    /// For each two candidates, the weighted sum of the squared difference in reward.
    gaps: [[f64; MAX_CANDIDATES]; MAX_CANDIDATES],
}

impl Elimination {
    /// Takes the best of one or more scored moves.
    pub fn new(moves: &[(Play, f32)], tuning: Tuning) -> Elimination {
        let mut candidates = moves.to_vec();
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        candidates.truncate(MAX_CANDIDATES);
        let best = candidates[0].1;
        candidates.retain(|&(_, score)| score > best - tuning.widest_gap);
        Elimination {
            tuning,
            running: (0..candidates.len()).collect(),
            candidates,
            weight: 0.0,
            squared_weight: 0.0,
            sums: Default::default(),
            gaps: Default::default(),
        }
    }

    /// The candidates that have not been dropped, each with its number.
    pub fn running(&self) -> impl ExactSizeIterator<Item = (usize, Play)> {
        self.running.iter().map(|&candidate| (candidate, self.candidates[candidate].0))
    }

    pub fn best(&self) -> Play {
        self.candidates[self.leader()].0
    }

    /// Takes one deal's weight, and its reward for each running candidate.
    pub fn add(&mut self, weight: f64, rewards: &[f64; MAX_CANDIDATES]) {
        self.weight += weight;
        self.squared_weight += weight * weight;
        for &a in &self.running {
            self.sums[a] += weight * rewards[a];
            for &b in &self.running {
                self.gaps[a][b] += weight * (rewards[a] - rewards[b]) * (rewards[a] - rewards[b]);
            }
        }
        self.drop_laggards();
    }

    /// How many deals of equal weight would say as much.
    fn deals(&self) -> f64 {
        self.weight * self.weight / self.squared_weight
    }

    /// The mean reward, with a nudge from the prior that shrinks as deals add up.
    fn value(&self, candidate: usize) -> f64 {
        let score = f64::from(self.candidates[candidate].1);
        let Tuning { weight_of_prior: fading, lasting_weight_of_prior: lasting, .. } = self.tuning;
        self.sums[candidate] / self.weight + fading * score / self.deals() + lasting * score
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
        let Tuning { first_deals, errors_behind, negligible, rare_swing, .. } = self.tuning;
        if deals < first_deals {
            return;
        }
        let is_in_reach = |&other: &usize| {
            let variance = self.gaps[leader][other] / self.weight + rare_swing / deals;
            let error = (variance / deals).sqrt();
            other == leader
                || self.value(leader) - self.value(other) + negligible < errors_behind * error
        };
        self.running = self.running.iter().copied().filter(is_in_reach).collect();
    }
}
