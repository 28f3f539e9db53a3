//! Turns played hands into rows of training data.

use bigtwo_bots::neural::{MOVE_INPUTS, NeuralPolicy, POSITION_INPUTS, REWARD_PER_LOGIT};
use bigtwo_core::{MAX_SEATS, Play, Rng, Seat, State};

use super::Hand;

/// The λ of the critic's λ-returns, for each turn.
const LAMBDA: f32 = 0.93;
/// Rewards are clipped to this, so that a rare multiplied score does not dominate a batch.
const LARGEST_REWARD: f32 = 5.0;
/// The states of a hand are correlated, so the critic learns from only this share of them.
const CRITIC_SHARE: f32 = 0.2;
/// A line-up whose targets have a larger root mean square than this is weighted down, so that no
/// scoring dominates the others.
const WIDEST_SPREAD: f32 = 0.2;

/// The training data from some hands. Each field is flat, row after row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Experience {
    /// For each pair of moves that were compared: the position's inputs,
    pub positions: Vec<f32>,
    /// the inputs of the move that was made and of the other,
    pub moves: Vec<f32>,
    /// how much higher the other's logit was,
    pub gaps: Vec<f32>,
    /// how much higher it should have been,
    pub targets: Vec<f32>,
    /// and how much the pair counts.
    pub importances: Vec<f32>,
    /// For each state that was kept for the critic: its inputs,
    pub states: Vec<f32>,
    /// and the λ-return of each seat, from the one to move on.
    pub returns: Vec<f32>,
    /// For each seat whose hand was guessed: the belief's inputs,
    pub tells: Vec<f32>,
    /// and the gradient of the true hand's log-likelihood in its outputs.
    pub surprises: Vec<f32>,
    /// The entropy of the policy at each decision.
    pub entropies: Vec<f32>,
}

/// A move that was not made, to be compared with the one that was.
pub(super) struct Branch {
    /// Its hand's index in the run. `before` has the state, streams and turn count before the move.
    pub hand: usize,
    pub before: (State, [Rng; MAX_SEATS], usize),
    pub seat: Seat,
    pub play: Play,
    pub position: [f32; POSITION_INPUTS],
    pub moves: [[f32; MOVE_INPUTS]; 2],
    pub gap: f32,
    /// What a teacher says that the gap should be.
    pub taught: Option<f32>,
    pub verdict: Verdict,
}

/// What a line of play is worth: the mean of the critic's values [`JUDGED_TURNS`] after its first
/// move. Later values have more noise and less bias.
#[derive(Clone, Copy, Default)]
pub(super) struct Verdict {
    count: usize,
    total: f32,
}

const JUDGED_TURNS: [u32; 3] = [8, 16, 32];

impl Verdict {
    /// Adds a value taken `turns` turns after the first move, once for each judged turn now due.
    pub fn add(&mut self, turns: u32, value: impl FnOnce() -> f32) {
        let due = JUDGED_TURNS[self.count..].iter().take_while(|&&each| each <= turns).count();
        if due > 0 {
            (self.count, self.total) = (self.count + due, self.total + due as f32 * value());
        }
    }

    pub fn is_whole(&self) -> bool {
        self.count == JUDGED_TURNS.len()
    }

    fn mean(&self) -> f32 {
        self.total / self.count as f32
    }
}

pub(super) fn rewards(policy: &NeuralPolicy, end: &State) -> [f32; MAX_SEATS] {
    policy.rewards(end.outcome_so_far()).map(|reward| reward.clamp(-LARGEST_REWARD, LARGEST_REWARD))
}

impl Experience {
    /// The fields, in order.
    pub fn into_fields(self) -> [Vec<f32>; 10] {
        [
            self.positions,
            self.moves,
            self.gaps,
            self.targets,
            self.importances,
            self.states,
            self.returns,
            self.tells,
            self.surprises,
            self.entropies,
        ]
    }

    /// Adds the critic's rows for a hand, working back from its end. Returns the number of turns
    /// and the values at each decision, and at the end.
    pub(super) fn add_hand(
        &mut self,
        policy: &mut NeuralPolicy,
        hand: &mut Hand,
    ) -> Vec<(u32, [f32; MAX_SEATS])> {
        let mut returns = rewards(policy, &hand.end);
        let (mut values, mut next_turn) = (vec![(u32::MAX, returns)], hand.end.turns());
        for state in hand.decisions.iter().rev() {
            let lambda = (state.turns()..next_turn).fold(1.0, |lambda, _| lambda * LAMBDA);
            for (total, value) in returns.iter_mut().zip(values[values.len() - 1].1) {
                *total = value + lambda * (*total - value);
            }
            let appraisal = policy.appraise(state, &hand.skills);
            next_turn = state.turns();
            values.push((next_turn, appraisal.values));
            if hand.rng.unit() < CRITIC_SHARE {
                self.states.extend(appraisal.inputs);
                self.returns.extend(appraisal.seats.map(|seat| returns[seat]));
            }
        }
        values.reverse();
        values
    }

    /// Adds the policy's rows for the branches of one line-up, given its hands' values.
    pub(super) fn add_branches(
        &mut self,
        branches: &[Branch],
        values: &[Vec<(u32, [f32; MAX_SEATS])>],
    ) {
        let mut squares = 0.0;
        for branch in branches {
            let target = branch.taught.unwrap_or_else(|| {
                let (first, mut made) = (branch.before.0.turns(), Verdict::default());
                for (turns, values) in &values[branch.hand] {
                    made.add(turns.saturating_sub(first), || values[branch.seat]);
                }
                (branch.verdict.mean() - made.mean()) / REWARD_PER_LOGIT
            });
            squares += (target * REWARD_PER_LOGIT).powi(2);
            self.positions.extend(branch.position);
            self.moves.extend(branch.moves.as_flattened());
            self.gaps.push(branch.gap);
            self.targets.push(target);
        }
        let spread = (squares / branches.len() as f32).sqrt().max(WIDEST_SPREAD);
        self.importances.resize(self.targets.len(), WIDEST_SPREAD / spread);
    }
}
