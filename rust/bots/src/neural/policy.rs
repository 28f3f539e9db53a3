//! The network as an [`Evaluator`].

use bigtwo_core::{MAX_SEATS, Outcome, Play, Rules, Sight, State, on_cpu, with_cpu};
use bigtwo_search::plan::Planner;

use super::belief::Belief;
use super::candidates::Candidates;
use super::critic::{CRITIC_INPUTS, Skill};
use super::history::History;
use super::inputs::{InputEncoder, MOVE_INPUTS, POSITION_INPUTS, unmoved};
use super::layer::{Line, lines, quantise};
use super::stakes::Stakes;
use super::weights::Weights;
use crate::certain_win::keep_certain_win;
use crate::evaluator::highest;
use crate::numbers::number;
use crate::{Aim, Breadth, Evaluator, Position, Scores, Stopped, Values, legal_moves};

const PLANS_REMEMBERED_BITS: u32 = 9;
/// No legal move's logit is further below the best: that is a chance of about one in a million.
const WIDEST_GAP: f32 = 14.0;

/// Scores moves with some [`Weights`]. It owns its buffers, so each thread needs its own.
pub struct NeuralPolicy<'a> {
    pub(super) weights: &'a Weights,
    pub(super) rules: &'a Rules,
    pub(super) stakes: Stakes<'a>,
    pub(super) planner: Planner<'a>,
    /// The position's inputs, the trunk's output, and the terms added to a move's hidden layers.
    position_lines: [Vec<Line>; 4],
    /// The inputs and the two hidden layers, of a move and of the critic.
    move_lines: [Vec<Line>; 3],
    pub(super) critic_lines: [Vec<Line>; 3],
    /// The last position's history, and its table's number if the history can be extended.
    history: (History, Option<u64>),
    candidates: Candidates,
    listed: Vec<(Play, f32)>,
    position_inputs: [f32; POSITION_INPUTS],
    move_inputs: Vec<[f32; MOVE_INPUTS]>,
}

impl<'a> NeuralPolicy<'a> {
    /// A policy that plays for the aim under these rules.
    pub fn new(weights: &'a Weights, rules: &'a Rules, aim: Aim) -> NeuralPolicy<'a> {
        let [wide, narrow, critic_wide, critic_narrow, _] = weights.units();
        NeuralPolicy {
            weights,
            rules,
            stakes: Stakes::new(rules, aim),
            planner: Planner::new(rules, PLANS_REMEMBERED_BITS),
            position_lines: [POSITION_INPUTS, wide, wide, narrow].map(lines),
            move_lines: [MOVE_INPUTS, wide, narrow].map(lines),
            critic_lines: [CRITIC_INPUTS, critic_wide, critic_narrow].map(lines),
            history: (History::new(), None),
            candidates: Candidates::new(),
            listed: Vec::new(),
            position_inputs: [0.0; POSITION_INPUTS],
            move_inputs: Vec::new(),
        }
    }

    /// The input rows of the position and the moves that were [scored](NeuralPolicy::score) last.
    /// The slice may have stale rows after those of the moves.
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
        self.describe(position, moves);
        let layers = &self.weights.layers;
        let ([row, read, early, late], [move_row, first, second]) =
            (&mut self.position_lines, &mut self.move_lines);
        with_cpu!(|cpu| {
            quantise(&self.position_inputs, row);
            layers.trunk.apply(cpu, (row, false), &layers.trunk.biases, read);
            layers.early.apply(cpu, (read, true), &layers.early.biases, early);
            layers.late.apply(cpu, (read, true), &layers.late.biases, late);
            // A move changes few of the hand's inputs, so their present values are multiplied once,
            // and each move adds only its differences.
            let mut standing = [0.0; MOVE_INPUTS];
            if moves.len() > 2 {
                standing = unmoved(&self.position_inputs);
                quantise(&standing, move_row);
                layers.of_move.apply(cpu, (move_row, false), early, first);
                std::mem::swap(early, first);
            }
            for ((_, logit), inputs) in moves.iter_mut().zip(&self.move_inputs) {
                let mut changes = *inputs;
                changes.iter_mut().zip(&standing).for_each(|(input, before)| *input -= before);
                quantise(&changes, move_row);
                layers.of_move.apply(cpu, (move_row, false), early, first);
                layers.mix.apply(cpu, (first, true), late, second);
                *logit = layers.logit.output(0, second);
            }
        });
    }

    /// Sets the inputs.
    fn describe(&mut self, position: &Position, moves: &[(Play, f32)]) {
        let ((history, table), sight) = (&mut self.history, &position.sight);
        let number = position.open_table().map(|table| table.number);
        if number.is_none() || number != *table || position.turns < history.turns {
            (*history, *table) = (History::new(), number);
        }
        if self.move_inputs.len() < moves.len() {
            self.move_inputs.resize(moves.len(), [0.0; MOVE_INPUTS]);
        }
        with_cpu!(|cpu| {
            history.add(self.rules, position.turns_from(history.turns));
            let plan = self.planner.plan(cpu, sight.hand);
            let seen = (sight, position.known());
            let mut encoder = InputEncoder::new(self.rules, &self.stakes, seen, history, &plan);
            self.position_inputs = encoder.position();
            for ((play, _), inputs) in moves.iter().zip(&mut self.move_inputs) {
                let after = self.planner.after(cpu, sight.hand, &plan, play.cards());
                on_cpu!(cpu, encoder.of_move(*play, &after, inputs));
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

    fn add_others(&mut self, position: &Position, moves: &mut Vec<(Play, f32)>) {
        let (mut all, listed) = (Vec::new(), moves.len());
        legal_moves(self.rules, &position.sight, &mut all);
        all.retain(|other| moves.iter().all(|each| each.0 != other.0));
        if !all.is_empty() {
            moves.append(&mut all);
            self.score(position, moves);
        }
        // The network was not trained on these moves, so each is put below the best candidate. The
        // handicap grows with their number, and is the largest if the candidates win for certain.
        let (best, others) = (highest(&moves[..listed]), moves.len() - listed);
        let handicap = match keep_certain_win(self.rules, &position.sight, &mut all) {
            true => WIDEST_GAP,
            false => 2.0 + 0.7 * number(others.max(1).ilog2() as usize),
        };
        moves[listed..].iter_mut().for_each(|(_, logit)| *logit = logit.min(best) - handicap);
        moves.iter_mut().for_each(|(_, logit)| *logit = logit.max(best - WIDEST_GAP));
    }

    fn belief(&self, position: &Position) -> Option<Belief> {
        Some(self.believe(position).0)
    }

    fn critique(&mut self, state: &State) -> Option<Values> {
        let skills = [Skill::Network; MAX_SEATS];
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
