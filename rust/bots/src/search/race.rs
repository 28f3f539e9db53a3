//! Weighing moves by successive elimination: candidates get the same deals, and one that falls
//! clearly behind is dropped.

use bigtwo_core::Play;

use super::{Precision, Tuning};
use crate::{Aim, softmax};

/// Standard errors come from the variance between this many blocks of deals. With many chains, a
/// chain's deals all fall in one block, so the errors allow for their correlation.
const BLOCKS: usize = 64;
/// The temperature of the improved policy's softmax over rewards. Tuned.
const TEMPERATURE: f64 = 0.02;
/// Successive halving keeps as many candidates as can each get this many times the deals so far.
const HALVING_ROOM: u64 = 3;
/// A race with a [`Precision`] stops once every rival is this many standard errors behind.
const Z_TO_STOP: f64 = 2.0;

/// What a rollout gave the seat: its payoff, 1 if it won, and 1 if no one beat its first move.
pub type Rewards = [f64; 3];
/// The indices in [`Rewards`] of the win and of the held lead.
const WON: usize = 1;
const HELD_LEAD: usize = 2;

/// The index in [`Rewards`] of the reward that an aim maximises.
pub fn objective(aim: Aim) -> usize {
    usize::from(aim == Aim::Win)
}

/// A mean over sampled deals.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its standard error.
    pub error: f64,
}

/// What a search found out about one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveValue {
    /// The move.
    pub play: Play,
    /// Its probability in the search's improved policy.
    pub chance: f32,
    /// Whether it had rollouts. If not, the estimates mean nothing.
    pub was_tried: bool,
    /// The seat's payoff after it.
    pub payoff: Estimate,
    /// How often the seat went out first after it.
    pub win_chance: Estimate,
    /// How much less payoff it gets than the best move, on the deals that both had.
    pub loss: Estimate,
    /// How often no other seat beat it. For a pass it means nothing.
    pub holds_lead: f64,
    /// The deals that it was played out in.
    pub deals: u64,
}

/// What a search found out about one position.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The moves that it considered, the best first.
    pub moves: Vec<MoveValue>,
}

struct Candidate {
    play: Play,
    logit: f32,
    deals: u64,
    totals: Rewards,
    by_block: [Rewards; BLOCKS],
    /// It gets every deal, even after it is dropped.
    is_watched: bool,
    dropped: Option<Lag>,
}

/// How far a candidate is behind the leader.
#[derive(Clone, Copy)]
struct Lag {
    leader: usize,
    rewards: [Estimate; 2],
    improved_logit: f64,
}

pub struct Race {
    tuning: Tuning,
    objective: usize,
    /// The unit of rewards.
    pub scale: f64,
    candidates: Vec<Candidate>,
    /// The moves that get no rollouts, with their logits.
    untried: Vec<(Play, f32)>,
    /// The candidates that have not been dropped, and the others in the order they were dropped.
    running: Vec<usize>,
    dropped: Vec<usize>,
    pub deals: u64,
}

impl Race {
    /// `moves` are one or more, in order of their logits, the highest first.
    pub fn new(
        mut moves: Vec<(Play, f32)>,
        watched: Option<Play>,
        tuning: Tuning,
        aim: Aim,
        scale: f64,
    ) -> Race {
        let least = moves[0].1 - tuning.widest_gap;
        let worthy =
            moves.iter().take(tuning.most_candidates).filter(|each| each.1 > least).count();
        let untried = moves.split_off(worthy.max(1));
        let candidate = |&(play, logit): &(Play, f32)| Candidate {
            play,
            logit,
            deals: 0,
            totals: Rewards::default(),
            by_block: [Rewards::default(); BLOCKS],
            is_watched: watched == Some(play),
            dropped: None,
        };
        Race {
            tuning,
            objective: objective(aim),
            scale,
            candidates: moves.iter().map(candidate).collect(),
            untried,
            running: (0..moves.len()).collect(),
            dropped: Vec::new(),
            deals: 0,
        }
    }

    /// How many candidates have not been dropped.
    pub fn running(&self) -> usize {
        self.running.len()
    }

    /// The candidates that get the next deals, each with its number.
    pub fn entrants(&self) -> impl Iterator<Item = (usize, Play)> + Clone {
        let watched = self.dropped.iter().filter(|&&each| self.candidates[each].is_watched);
        self.running.iter().chain(watched).map(|&each| (each, self.candidates[each].play))
    }

    /// Takes a candidate's rewards in deal number `deal`. The caller counts the `deals`.
    pub fn add(&mut self, candidate: usize, deal: u64, rewards: Rewards) {
        let Candidate { deals, totals, by_block, .. } = &mut self.candidates[candidate];
        *deals += 1;
        for sums in [totals, &mut by_block[deal as usize % BLOCKS]] {
            sums.iter_mut().zip(rewards).for_each(|(sum, reward)| *sum += reward);
        }
    }

    /// The mean and standard error of a quantity, given its sum in each block.
    fn estimate(&self, sum_in: impl Fn(usize) -> f64) -> Estimate {
        let (deals, blocks) = (self.deals as f64, (self.deals as usize).min(BLOCKS));
        let mean = (0..blocks).map(&sum_in).sum::<f64>() / deals;
        let size = |block: usize| (self.deals - block as u64).div_ceil(BLOCKS as u64) as f64;
        let square = |block| {
            let excess = sum_in(block) - size(block) * mean;
            excess * excess
        };
        let squares: f64 = (0..blocks).map(square).sum();
        let error = (squares * blocks as f64 / (blocks as f64 - 1.0).max(1.0)).sqrt() / deals;
        Estimate { mean, error }
    }

    fn gap(&self, leader: usize, other: usize, reward: usize) -> Estimate {
        let [leader, other] = [leader, other].map(|each| &self.candidates[each].by_block);
        self.estimate(|block| leader[block][reward] - other[block][reward])
    }

    /// What one unit of logit adds to a value. It shrinks as deals add up.
    fn prior_weight(&self) -> f64 {
        self.tuning.prior_weight / self.deals as f64 + self.tuning.lasting_prior_weight
    }

    /// The mean reward in units of the scale, plus the weighted logit of the prior.
    fn value(&self, candidate: usize) -> f64 {
        let Candidate { totals, logit, .. } = &self.candidates[candidate];
        totals[self.objective] / self.deals as f64 / self.scale
            + self.prior_weight() * f64::from(*logit)
    }

    fn lag(&self, leader: usize, other: usize) -> Lag {
        let behind = self.value(leader) - self.value(other);
        Lag {
            leader,
            rewards: [0, 1].map(|reward| self.gap(leader, other, reward)),
            improved_logit: behind / (TEMPERATURE + self.prior_weight()),
        }
    }

    /// Puts the leader first. A tie goes by the other reward, then by the prior, then to the lower
    /// move.
    fn rank(&mut self) {
        let mut running = std::mem::take(&mut self.running);
        running.sort_by(|&a, &b| {
            let (first, second) = (&self.candidates[a], &self.candidates[b]);
            let other = 1 - self.objective;
            (self.value(b).total_cmp(&self.value(a)))
                .then(second.totals[other].total_cmp(&first.totals[other]))
                .then(second.logit.total_cmp(&first.logit))
                .then(first.play.cmp(&second.play))
        });
        self.running = running;
    }

    /// Drops each candidate that further deals are unlikely to show better than the leader, but
    /// keeps `fewest`.
    pub fn drop_laggards(&mut self, simulations_left: u64, fewest: usize) {
        let Tuning { first_deals, z_threshold, negligible_gain, .. } = self.tuning;
        if self.deals < first_deals {
            return;
        }
        self.rank();
        let leader = self.running[0];
        let room = simulations_left / (HALVING_ROOM * self.deals);
        let most = if self.tuning.halves { room.max(2) } else { u64::MAX };
        for (place, other) in std::mem::take(&mut self.running).into_iter().enumerate() {
            let may_overtake = self.may_overtake(other, leader, negligible_gain, z_threshold);
            if place < fewest || (place as u64) < most && may_overtake {
                self.running.push(other);
            } else {
                self.candidates[other].dropped = Some(self.lag(leader, other));
                self.dropped.push(other);
            }
        }
    }

    /// Whether `other` is within `z` standard errors of being better than the leader by `gain`.
    fn may_overtake(&self, other: usize, leader: usize, gain: f64, z: f64) -> bool {
        let (Estimate { mean, error }, deals) =
            (self.gap(leader, other, self.objective), self.deals as f64);
        let variance = (error * error + mean * mean / deals) / (self.scale * self.scale);
        let error = (variance + self.tuning.variance_prior / (deals * deals)).sqrt();
        self.value(leader) - self.value(other) + gain < z * error
    }

    /// Whether the best move is settled, and its chance to win is as precise as `precision` asks.
    pub fn has_reached(&self, precision: Precision) -> bool {
        let (leader, others) = (self.running[0], &self.running[1..]);
        let wins = || self.estimate(|block| self.candidates[leader].by_block[block][WON]);
        self.deals >= precision.fewest_deals.max(self.tuning.first_deals)
            && wins().error <= precision.win_error
            && !others.iter().any(|&other| {
                self.may_overtake(other, leader, precision.negligible_gain, Z_TO_STOP)
            })
    }

    /// A dropped move's value is the leader's, less the gap between them on the deals that both
    /// had.
    pub fn finding(mut self) -> Finding {
        let unsearched = |&(play, logit): &(Play, f32)| MoveValue {
            play,
            chance: logit,
            was_tried: false,
            payoff: Estimate::default(),
            win_chance: Estimate::default(),
            loss: Estimate::default(),
            holds_lead: 0.0,
            deals: 0,
        };
        let priors: Vec<_> = self.candidates.iter().map(|each| (each.play, each.logit)).collect();
        // `chance` holds a logit until the end.
        let mut values: Vec<MoveValue> = priors.iter().map(unsearched).collect();
        if self.deals > 0 {
            self.rank();
            let best = self.running[0];
            for &each in self.running.iter().chain(self.dropped.iter().rev()) {
                values[each] = self.move_value(each, best, &values);
            }
        }
        // An untried move's logit changes as the tried ones' do on average.
        let mut chances = priors.clone();
        softmax(&mut chances, 1.0);
        let changes = values.iter().zip(&priors).map(|(value, prior)| value.chance - prior.1);
        let change: f32 = changes.zip(&chances).map(|(change, each)| change * each.1).sum();
        let order = self.running.iter().chain(self.dropped.iter().rev());
        let untried = self.untried.iter().map(|&(play, logit)| unsearched(&(play, logit + change)));
        let mut moves: Vec<MoveValue> = order.map(|&each| values[each]).chain(untried).collect();
        chances = moves.iter().map(|each| (each.play, each.chance)).collect();
        softmax(&mut chances, 1.0);
        moves.iter_mut().zip(chances).for_each(|(value, (_, chance))| value.chance = chance);
        Finding { moves }
    }

    /// `values` must already have the values of the moves that outlasted this one.
    fn move_value(&self, each: usize, best: usize, values: &[MoveValue]) -> MoveValue {
        let Candidate { play, deals, totals, by_block, is_watched, dropped, .. } =
            &self.candidates[each];
        let (mut value, lag) = (values[each], dropped.unwrap_or_else(|| self.lag(best, each)));
        let leader = values[lag.leader];
        let leaders_logit = if each == best { 0.0 } else { leader.chance };
        (value.play, value.was_tried) = (*play, true);
        (value.holds_lead, value.deals) = (totals[HELD_LEAD] / *deals as f64, *deals);
        value.chance = leaders_logit - lag.improved_logit as f32;
        if dropped.is_none() || *is_watched {
            [value.payoff, value.win_chance] =
                [0, 1].map(|reward| self.estimate(|block| by_block[block][reward]));
            value.loss = self.gap(best, each, 0);
        } else {
            let plus = |a: Estimate, b: Estimate, sign: f64| Estimate {
                mean: a.mean + sign * b.mean,
                error: (a.error * a.error + b.error * b.error).sqrt(),
            };
            value.payoff = plus(leader.payoff, lag.rewards[0], -1.0);
            value.win_chance = plus(leader.win_chance, lag.rewards[1], -1.0);
            value.win_chance.mean = value.win_chance.mean.clamp(0.0, 1.0);
            value.loss = plus(leader.loss, lag.rewards[0], 1.0);
        }
        value
    }
}
