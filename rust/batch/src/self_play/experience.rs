//! From the decisions of a hand to the rows that a gradient is taken over.

use bigtwo_bots::neural::{MOVE_INPUTS, NeuralPolicy, POSITION_INPUTS, Skill};
use bigtwo_core::{MAX_SEATS, Play, Rng, State};

/// The λ of generalised advantage estimation, for each turn.
const LAMBDA: f32 = 0.93;
/// Rewards are cut off here, so that a rare doubling of doublings does not swamp a batch.
const LARGEST_REWARD: f32 = 5.0;
/// The states of a hand are much alike, so the critic learns from only this share of them.
const CRITIC_SHARE: f32 = 0.2;
/// A move with less chance than this adds next to nothing to a gradient, unless it was made.
const NEGLIGIBLE_CHANCE: f32 = 0.002;
/// A decision whose gradient is smaller than this is kept only with a chance in proportion.
const SMALL_GRADIENT: f32 = 0.04;
/// The entropy bonus's part of that gradient, as an advantage.
const LEAST_ADVANTAGE: f32 = 0.02;

/// What some hands teach. Rows of inputs stand one after another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Experience {
    /// For each decision that was kept: its position's inputs,
    pub positions: Vec<f32>,
    /// the number of its moves,
    pub counts: Vec<i64>,
    /// which of them was made,
    pub actions: Vec<i64>,
    /// how much better than expected that turned out,
    pub advantages: Vec<f32>,
    /// and how many decisions it stands for.
    pub importances: Vec<f32>,
    /// For each of those moves: its inputs,
    pub moves: Vec<f32>,
    /// and the chance that it had.
    pub chances: Vec<f32>,
    /// For each state that was kept for the critic: its inputs,
    pub states: Vec<f32>,
    /// and the λ-return of each seat, from the one to move on.
    pub returns: Vec<f32>,
}

struct Decision {
    state: State,
    position: [f32; POSITION_INPUTS],
    /// A range of [`Trajectory::moves`].
    moves: std::ops::Range<usize>,
    action: usize,
}

/// The learner's decisions in one hand, at whichever seats.
pub(super) struct Trajectory {
    decisions: Vec<Decision>,
    /// Each move's inputs and chance.
    moves: Vec<([f32; MOVE_INPUTS], f32)>,
}

impl Trajectory {
    pub fn new() -> Trajectory {
        Trajectory { decisions: Vec::with_capacity(40), moves: Vec::with_capacity(160) }
    }

    /// Notes a choice among the moves that the policy has just scored, given with their chances.
    pub fn push(
        &mut self,
        policy: &NeuralPolicy,
        state: &State,
        moves: &[(Play, f32)],
        made: usize,
    ) {
        let ((position, inputs), first) = (policy.inputs(), self.moves.len());
        let mut action = 0;
        for (index, (inputs, &(_, chance))) in inputs.iter().zip(moves).enumerate() {
            if index == made {
                action = self.moves.len() - first;
            }
            if index == made || chance >= NEGLIGIBLE_CHANCE {
                self.moves.push((*inputs, chance));
            }
        }
        let moves = first..self.moves.len();
        self.decisions.push(Decision { state: *state, position: *position, moves, action });
    }

    /// Works back from the end of the hand. With `keeps_all`, no decision is left out as too small.
    /// Returns the sum of the squared advantages.
    pub fn credit(
        &self,
        policy: &mut NeuralPolicy,
        end: &State,
        skills: &[Skill; MAX_SEATS],
        keeps_all: bool,
        rng: &mut Rng,
        out: &mut Experience,
    ) -> f32 {
        let rewards = policy.rewards(end.outcome_so_far());
        let mut returns = rewards.map(|reward| reward.clamp(-LARGEST_REWARD, LARGEST_REWARD));
        let (mut next_values, mut next_turn) = (returns, end.turns());
        let mut squares = 0.0;
        for decision in self.decisions.iter().rev() {
            let state = &decision.state;
            let lambda = (state.turns()..next_turn).fold(1.0, |lambda, _| lambda * LAMBDA);
            for (total, value) in returns.iter_mut().zip(next_values) {
                *total = value + lambda * (*total - value);
            }
            let appraisal = policy.appraise(state, skills);
            (next_values, next_turn) = (appraisal.values, state.turns());
            if rng.unit() < CRITIC_SHARE {
                out.states.extend(appraisal.inputs);
                out.returns.extend(appraisal.seats.map(|seat| returns[seat]));
            }

            let (seat, moves) = (appraisal.seats[0], &self.moves[decision.moves.clone()]);
            let advantage = returns[seat] - appraisal.values[seat];
            squares += advantage * advantage;
            let gradient = (advantage.abs() + LEAST_ADVANTAGE) * (1.0 - moves[decision.action].1);
            let keep = if keeps_all { 1.0 } else { (gradient / SMALL_GRADIENT).min(1.0) };
            if moves.len() > 1 && rng.unit() < keep {
                out.positions.extend(decision.position);
                out.counts.push(moves.len() as i64);
                out.actions.push(decision.action as i64);
                out.advantages.push(advantage);
                out.importances.push(1.0 / keep);
                for (inputs, chance) in moves {
                    out.moves.extend(inputs);
                    out.chances.push(*chance);
                }
            }
        }
        squares
    }

    pub fn len(&self) -> usize {
        self.decisions.len()
    }
}
