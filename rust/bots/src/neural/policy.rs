//! The network as an [`Evaluator`].

use bigtwo_core::{MAX_SEATS, Outcome, Play, Rules, Seat, Sight, State, on_cpu, with_cpu};
use bigtwo_search::plan::Planner;

use super::candidates::Candidates;
use super::critic::Skill;
use super::inputs::{MOVE_INPUTS, POSITION_INPUTS, Situation};
use super::layer::Activations;
use super::stakes::Stakes;
use super::weights::Weights;
use crate::{Aim, Breadth, Evaluator, Position, Scores, Stopped, Values};

const PLANS_REMEMBERED_BITS: u32 = 9;

/// Scores moves with some [`Weights`]. It holds the memory that it works in, so a thread has its own.
pub struct NeuralPolicy<'a> {
    pub(super) weights: &'a Weights,
    pub(super) rules: &'a Rules,
    pub(super) stakes: Stakes<'a>,
    pub(super) planner: Planner<'a>,
    pub(super) activations: Activations,
    /// What the position adds to each of a move's two hidden layers.
    context: Activations,
    candidates: Candidates,
    listed: Vec<(Play, f32)>,
    position_inputs: [f32; POSITION_INPUTS],
    move_inputs: Vec<[f32; MOVE_INPUTS]>,
}

impl<'a> NeuralPolicy<'a> {
    /// A policy that plays for the aim under these rules.
    pub fn new(weights: &'a Weights, rules: &'a Rules, aim: Aim) -> NeuralPolicy<'a> {
        NeuralPolicy {
            weights,
            rules,
            stakes: Stakes::new(rules, aim),
            planner: Planner::new(rules, PLANS_REMEMBERED_BITS),
            activations: Activations::default(),
            context: Activations::default(),
            candidates: Candidates::new(),
            listed: Vec::new(),
            position_inputs: [0.0; POSITION_INPUTS],
            move_inputs: Vec::new(),
        }
    }

    /// The rows of the position and the moves that were [scored](NeuralPolicy::score) last.
    pub fn inputs(&self) -> (&[f32; POSITION_INPUTS], &[[f32; MOVE_INPUTS]]) {
        (&self.position_inputs, &self.move_inputs)
    }

    /// The gap between an ordinary win and an ordinary loss, by which the network measures payoffs.
    pub fn scale(&self) -> f32 {
        self.stakes.scale
    }

    /// What a hand pays each seat for the aim, in units of [`NeuralPolicy::scale`].
    pub fn rewards(&self, outcome: &Outcome) -> [f32; MAX_SEATS] {
        self.stakes.payoffs(outcome)
    }

    /// Whether nothing that is still to happen can change any reward.
    pub fn is_settled(&self, state: &State) -> bool {
        state.is_over() || state.winner().is_some() && !self.stakes.scoring().has_places()
    }

    /// The moves that are worth scoring.
    fn list(&mut self, sight: &Sight, breadth: Breadth) -> &[(Play, f32)] {
        let most_large = if breadth == Breadth::Wide { 8 } else { 3 };
        let (rules, planner, moves) = (self.rules, &mut self.planner, &mut self.listed);
        with_cpu!(|cpu| self.candidates.list(cpu, rules, planner, sight, most_large, moves));
        moves
    }

    /// Sets the logits of some legal moves.
    pub fn score(&mut self, position: &Position, moves: &mut [(Play, f32)]) {
        let [trunk, context, of_move, mix, logit, ..] = &self.weights.layers;
        let hand = position.sight.hand;
        self.move_inputs.clear();
        with_cpu!(|cpu| {
            let plan = self.planner.plan(cpu, hand);
            let mut situation =
                Situation::new(self.rules, &self.stakes, &position.sight, position.turns, &plan);
            self.position_inputs = situation.position();
            let shared = self.context.enter(trunk, &self.position_inputs).then(context).outputs();
            let (early, late) = shared[..context.outputs()].split_at(of_move.outputs());
            for (play, score) in moves.iter_mut() {
                let after = self.planner.after(cpu, hand, &plan, play.cards());
                let inputs = on_cpu!(cpu, situation.of_move(*play, &after));
                let hidden = self.activations.enter(of_move, &inputs).plus(early);
                *score = hidden.then(mix).plus(late).then(logit).outputs()[0];
                self.move_inputs.push(inputs);
            }
        });
    }
}

impl Evaluator for NeuralPolicy<'_> {
    fn candidates(
        &mut self,
        _: &Rules,
        sight: &Sight,
        breadth: Breadth,
        moves: &mut Vec<(Play, f32)>,
    ) {
        moves.extend_from_slice(self.list(sight, breadth));
    }

    fn evaluate(
        &mut self,
        positions: &[Position],
        scores: &mut Scores,
        _: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        scores.score_each(positions, |position, moves| self.score(position, moves));
        Ok(())
    }

    fn critique(&mut self, state: &State, viewer: Option<Seat>) -> Option<Values> {
        let mut skills = [if viewer.is_some() { Skill::Other } else { Skill::Network }; MAX_SEATS];
        skills[viewer.unwrap_or_default()] = Skill::Network;
        // The critic has only seen states with a choice, so forced moves are made first.
        let mut state = *state;
        while let Some(mover) = state.to_move().filter(|_| !self.is_settled(&state)) {
            let sight = state.sight_to_move(self.rules, mover);
            let [(only, _)] = *self.list(&sight, Breadth::Narrow) else {
                return Some(self.appraise(&state, &skills).values.map(|each| each * self.scale()));
            };
            state.play_unchecked(self.rules, only);
        }
        let score = self.stakes.scoring().score(self.rules, state.outcome_so_far());
        Some(score.payoffs.map(|payoff| payoff as f32))
    }
}
