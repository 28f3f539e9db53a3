//! Scoring moves without search.

use bigtwo_core::{Kind, MAX_SEATS, Play, Rng, Rules, Seat, Sight, State, on_cpu, with_cpu};

use crate::{Position, Stopped};

/// How many moves are worth scoring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// For a move that is really made.
    Wide,
    /// For the many moves within a search.
    Narrow,
}

/// A policy, and perhaps a value function, under the rules that it was made for.
/// [`Bot::from_evaluator`](crate::Bot::from_evaluator) makes a player of it, or a search's network.
pub trait Evaluator: Send {
    /// Sets the logit of each move in `scores`, which has a row for each position. It may also set
    /// the values.
    fn evaluate(
        &mut self,
        positions: &[Position],
        scores: &mut Scores,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped>;

    /// Appends the legal moves that are worth scoring, one at least. By default that is all.
    fn candidates(
        &mut self,
        rules: &Rules,
        sight: &Sight,
        _: Breadth,
        moves: &mut Vec<(Play, f32)>,
    ) {
        legal_moves(rules, sight, moves);
    }

    /// Whether it reads more of a position than its sight. If not, a search keeps no turns for it.
    #[doc(hidden)]
    fn reads_history(&self) -> bool {
        true
    }

    /// Each seat's expected payoff, or chance to win if that is the aim, in a state with open hands, for a critic
    /// that works apart from the policy. `viewer` is the seat that plays by this evaluator.
    #[doc(hidden)]
    fn critique(&mut self, _: &State, _viewer: Option<Seat>) -> Option<Values> {
        None
    }
}

/// An expected payoff for each seat, by its number.
pub type Values = [f32; MAX_SEATS];

/// Appends every legal move, in the order of a batch's step.
pub fn legal_moves(rules: &Rules, sight: &Sight, moves: &mut Vec<(Play, f32)>) {
    if let Some(choices) = &sight.choices {
        with_cpu!(|cpu| {
            if choices.at_least(Kind::Pair).is_void() {
                let singles = choices.singles(rules).iter();
                moves.extend(singles.map(|card| (rules.single(card.alone()), 0.0)));
                moves.extend(choices.may_pass().then_some((Play::PASS, 0.0)));
            } else {
                choices
                    .each(rules, cpu, |cards| on_cpu!(cpu, moves.push((rules.read(cards), 0.0))));
            }
        });
    }
}

/// Moves with their logits, in a row for each position of a batch.
#[derive(Clone, Debug, Default)]
pub struct Scores {
    /// The rows, end to end. A logit is the logarithm of a chance, up to a constant for the row.
    pub moves: Vec<(Play, f32)>,
    /// One for each row, in the rules' payoff units; or none, if the evaluator has no values.
    pub values: Vec<Values>,
    ends: Vec<usize>,
}

impl Scores {
    /// Removes every row.
    #[inline]
    pub fn clear(&mut self) {
        self.moves.clear();
        self.values.clear();
        self.ends.clear();
    }

    /// Makes a row of the moves that were appended since the last.
    #[inline]
    pub fn end_row(&mut self) {
        self.ends.push(self.moves.len());
    }

    /// Where each row ends in `moves`.
    #[inline]
    pub fn ends(&self) -> &[usize] {
        &self.ends
    }

    /// The moves of one position.
    #[inline]
    pub fn row(&self, row: usize) -> &[(Play, f32)] {
        &self.moves[self.start(row)..self.ends[row]]
    }

    /// The same, to set their logits.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [(Play, f32)] {
        let start = self.start(row);
        &mut self.moves[start..self.ends[row]]
    }

    #[inline]
    fn start(&self, row: usize) -> usize {
        row.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    /// Scores each row that has a choice, for an evaluator that takes one position at a time.
    #[inline(always)]
    pub fn score_each(
        &mut self,
        positions: &[Position],
        mut score: impl FnMut(&Position, &mut [(Play, f32)]),
    ) {
        for (row, position) in positions.iter().enumerate() {
            if let moves @ [_, _, ..] = self.row_mut(row) {
                score(position, moves);
            }
        }
    }
}

/// The first of the moves with the highest logit.
#[inline]
pub(crate) fn best(moves: &[(Play, f32)]) -> (Play, f32) {
    let better = |best: (Play, f32), next: (Play, f32)| if next.1 > best.1 { next } else { best };
    moves.iter().copied().reduce(better).unwrap_or((Play::PASS, 0.0))
}

/// The best move or, at a temperature above 0, one drawn by its chance. It overwrites the logits.
#[inline]
pub(crate) fn pick(moves: &mut [(Play, f32)], temperature: f32, rng: &mut Rng) -> Play {
    if temperature == 0.0 || moves.len() == 1 {
        return best(moves).0;
    }
    let total = weigh(moves, temperature);
    let mut ticket = rng.unit() * total;
    let is_drawn = |&&(_, weight): &&(Play, f32)| {
        ticket -= weight;
        ticket < 0.0
    };
    moves.iter().find(is_drawn).map_or_else(|| best(moves).0, |&(play, _)| play)
}

/// Turns logits into chances that add up to 1. A higher temperature evens them out.
#[inline]
pub fn softmax(moves: &mut [(Play, f32)], temperature: f32) {
    let total = weigh(moves, temperature);
    moves.iter_mut().for_each(|(_, chance)| *chance /= total);
}

/// [`softmax`] before its division. Returns the sum of the weights.
#[inline]
fn weigh(moves: &mut [(Play, f32)], temperature: f32) -> f32 {
    let (best, mut total) = (best(moves).1, 0.0);
    for (_, logit) in moves.iter_mut() {
        *logit =
            if *logit == f32::NEG_INFINITY { 0.0 } else { decay((best - *logit) / temperature) };
        total += *logit;
    }
    total
}

/// The chance that [`softmax`] would give one of the moves.
#[inline]
pub(crate) fn softmax_at(moves: &[(Play, f32)], index: usize, temperature: f32) -> f32 {
    let best = best(moves).1;
    let weight = |&(_, logit): &(Play, f32)| decay((best - logit) / temperature);
    weight(&moves[index]) / moves.iter().map(weight).sum::<f32>()
}

/// A logit this far below the best has next to no chance.
pub const NEGLIGIBLE_LOGIT: f32 = -40.0;

/// Close to `exp(-gap)`, in plain arithmetic that is the same on every platform.
#[inline]
fn decay(gap: f32) -> f32 {
    let step = gap.min(-NEGLIGIBLE_LOGIT) / 16.0;
    let mut value = 1.0 / (1.0 + step * (1.0 + step * (0.5 + step / 6.0)));
    for _ in 0..4 {
        value *= value;
    }
    value
}
