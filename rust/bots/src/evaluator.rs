//! Scoring moves without search.

use std::hint::select_unpredictable;

use bigtwo_core::{Kind, MAX_SEATS, Play, Rules, Sight, State, on_cpu, with_cpu};

use crate::neural::Belief;
use crate::{Answer, Position, Stopped};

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

    /// Given the scored [candidates](Evaluator::candidates), it may append other legal moves with
    /// logits below the best.
    #[doc(hidden)]
    fn add_others(&mut self, _: &Position, _: &mut Vec<(Play, f32)>) {}

    /// Whether it reads more of a position than its sight. If not, a search keeps no turns for it.
    #[doc(hidden)]
    fn reads_history(&self) -> bool {
        true
    }

    /// Each seat's expected payoff in a state with open hands, if the evaluator has a separate
    /// critic. If the aim is to win, it is the chance to win.
    #[doc(hidden)]
    fn critique(&mut self, _: &State) -> Option<Values> {
        None
    }

    /// A belief about the hidden hands, from the other seats' moves, if the evaluator has a model.
    #[doc(hidden)]
    fn belief(&self, _: &Position) -> Option<Belief> {
        None
    }
}

/// An expected payoff for each seat, by its number.
pub type Values = [f32; MAX_SEATS];

/// Appends every legal move, in the order of a batch's step.
pub fn legal_moves(rules: &Rules, sight: &Sight, moves: &mut Vec<(Play, f32)>) {
    if let Some(choices) = &sight.choices {
        with_cpu!(|cpu| {
            let (singles, larger) = (choices.singles(rules).iter(), choices.at_least(Kind::Pair));
            moves.extend(singles.map(|card| (rules.single(card.alone()), 0.0)));
            if !larger.is_void() {
                larger.each(rules, cpu, |cards| on_cpu!(cpu, moves.push((rules.read(cards), 0.0))));
            }
            moves.extend(choices.may_pass().then_some((Play::PASS, 0.0)));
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
    /// A buffer with a weight for each move.
    weights: Vec<f32>,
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

    /// Gives each row's answer its best move or, at a temperature above 0, one drawn by its chance.
    #[inline]
    pub(crate) fn pick(&mut self, temperature: f32, answers: &mut [Answer]) {
        if temperature == 0.0 {
            let rows = answers.iter_mut().enumerate();
            return rows.for_each(|(row, answer)| answer.play = Some(best(self.row(row)).0));
        }
        let mut weights = std::mem::take(&mut self.weights);
        weights.clear();
        for moves in (0..answers.len()).map(|row| self.row(row)) {
            let best = highest(moves);
            weights.extend(moves.iter().map(|(_, logit)| best - logit));
        }
        // Over all rows at once, so that it is vectorised.
        with_cpu!(|_cpu| weights.iter_mut().for_each(|gap| *gap = weight(*gap, temperature)));
        for (row, answer) in answers.iter_mut().enumerate() {
            let (moves, weights) = (self.row(row), &weights[self.start(row)..self.ends[row]]);
            let (mut ticket, mut passed) = (answer.rng.unit() * weights.iter().sum::<f32>(), 0);
            // Counting has no branch that depends on the draw.
            for weight in weights {
                ticket -= weight;
                passed += usize::from(ticket >= 0.0);
            }
            answer.play = Some(moves.get(passed).map_or_else(|| best(moves).0, |each| each.0));
        }
        self.weights = weights;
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
    let (mut place, mut most) = (0, f32::NEG_INFINITY);
    for (index, &(_, logit)) in moves.iter().enumerate() {
        place = select_unpredictable(logit > most, index, place);
        most = if logit > most { logit } else { most };
    }
    moves.get(place).copied().unwrap_or((Play::PASS, 0.0))
}

#[inline]
pub(crate) fn highest(moves: &[(Play, f32)]) -> f32 {
    moves.iter().fold(f32::MIN, |most, &(_, logit)| if logit > most { logit } else { most })
}

/// Turns logits into chances that add up to 1. A higher temperature evens them out.
#[inline]
pub fn softmax(moves: &mut [(Play, f32)], temperature: f32) {
    let (best, mut total) = (highest(moves), 0.0);
    for (_, logit) in moves.iter_mut() {
        *logit = weight(best - *logit, temperature);
        total += *logit;
    }
    moves.iter_mut().for_each(|(_, chance)| *chance /= total);
}

/// The chance that [`softmax`] would give one of the moves, at each of some temperatures.
#[inline(always)]
pub(crate) fn softmax_at<const N: usize>(
    moves: &[(Play, f32)],
    index: usize,
    temperatures: [f32; N],
) -> [f32; N] {
    let (best, mut totals) = (highest(moves), [0.0; N]);
    for (_, logit) in moves {
        (0..N).for_each(|each| totals[each] += decay((best - logit) / temperatures[each]));
    }
    std::array::from_fn(|each| decay((best - moves[index].1) / temperatures[each]) / totals[each])
}

/// The ratio of a move's chance to the best move's, if its logit is `gap` lower.
#[inline]
fn weight(gap: f32, temperature: f32) -> f32 {
    if gap == f32::INFINITY { 0.0 } else { decay(gap / temperature) }
}

/// A logit this far below the best has next to no chance.
pub const NEGLIGIBLE_LOGIT: f32 = -40.0;

/// Close to `exp(-gap)`, in plain arithmetic that is the same on every platform.
#[inline]
pub(crate) fn decay(gap: f32) -> f32 {
    let step = if gap < -NEGLIGIBLE_LOGIT { gap } else { -NEGLIGIBLE_LOGIT } / 16.0;
    let mut value = 1.0 / (1.0 + step * (1.0 + step * (0.5 + step * (1.0 / 6.0))));
    for _ in 0..4 {
        value *= value;
    }
    value
}
