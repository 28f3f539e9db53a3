//! Scoring moves without search.

use bigtwo_core::{CardSet, MAX_SEATS, Play, Seat, Sight, State, Turn, View};

/// What a seat knows at its turn.
#[derive(Clone, Copy, Debug)]
pub struct Position<'a> {
    /// The present moment, with the legal moves.
    pub sight: &'a Sight,
    /// The cards that each other seat is known to hold.
    pub known: &'a [CardSet; MAX_SEATS],
    /// The turns so far. Within a search, declined offers of a bomb may be missing.
    pub turns: &'a [Turn],
}

impl<'a> Position<'a> {
    /// All that the view's seat knows.
    pub fn of(view: &'a View) -> Position<'a> {
        Position { sight: &view.sight, known: &view.known, turns: &view.transcript.turns }
    }

    /// The present moment alone, for a policy that [reads no history](Policy::READS_HISTORY).
    pub fn at_sight(sight: &'a Sight) -> Position<'a> {
        Position { sight, known: &[CardSet::EMPTY; MAX_SEATS], turns: &[] }
    }
}

/// How many moves are worth scoring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// For a move that is really made.
    Wide,
    /// For the many moves within a search.
    Narrow,
}

/// Scores the moves of a seat that is to move, under the rules that it was made for.
pub trait Policy {
    /// Whether it reads a position's `turns` or `known`. If not, callers may leave them empty.
    const READS_HISTORY: bool = true;

    /// Replaces `moves` with the legal moves that are worth scoring, one at least.
    fn candidates(&mut self, position: Position, breadth: Breadth, moves: &mut Vec<(Play, f32)>);

    /// Gives each of two or more legal moves a score: the logarithm of its chance, up to a constant.
    fn score(&mut self, position: Position, moves: &mut [(Play, f32)]);

    /// The seat's expected [reward](crate::Aim::reward) among ordinary players, if there is a
    /// critic that sees all hands.
    fn value(&mut self, _state: &State, _seat: Seat) -> Option<f32> {
        None
    }

    /// Replaces `moves` with the candidates and their scores, and returns the best.
    #[inline]
    fn best(&mut self, position: Position, breadth: Breadth, moves: &mut Vec<(Play, f32)>) -> Play {
        self.candidates(position, breadth, moves);
        if moves.len() > 1 {
            self.score(position, moves);
        }
        best(moves).0
    }
}

/// The first of the moves with the highest score.
#[inline]
pub(crate) fn best(moves: &[(Play, f32)]) -> (Play, f32) {
    let better = |best: (Play, f32), next: (Play, f32)| if next.1 > best.1 { next } else { best };
    moves.iter().copied().reduce(better).unwrap_or((Play::PASS, 0.0))
}

/// Turns scores into chances that add up to 1. A higher temperature evens them out.
#[inline]
pub fn softmax(moves: &mut [(Play, f32)], temperature: f32) {
    let (best, mut total) = (best(moves).1, 0.0);
    for (_, score) in moves.iter_mut() {
        *score = decay((best - *score) / temperature);
        total += *score;
    }
    moves.iter_mut().for_each(|(_, chance)| *chance /= total);
}

/// The chance that [`softmax`] would give one of the moves.
#[inline]
pub(crate) fn softmax_at(moves: &[(Play, f32)], index: usize, temperature: f32) -> f32 {
    let best = best(moves).1;
    let weight = |&(_, score): &(Play, f32)| decay((best - score) / temperature);
    weight(&moves[index]) / moves.iter().map(weight).sum::<f32>()
}

/// Close to `exp(-gap)`, in plain arithmetic that is the same on every platform.
#[inline]
fn decay(gap: f32) -> f32 {
    let step = gap.min(40.0) / 16.0;
    let mut value = 1.0 / (1.0 + step * (1.0 + step * (0.5 + step / 6.0)));
    for _ in 0..4 {
        value *= value;
    }
    value
}
