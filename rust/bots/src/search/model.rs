//! How likely the other seats' moves are in a deal, if they play somewhat as an evaluator does.

use bigtwo_core::{MAX_SEATS, Play, Rules};

use crate::evaluator::softmax_at;
use crate::{Breadth, Evaluator, Position, Scores, Stopped};

/// The search's model of the other seats, by which it infers their hands from their moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OtherSeats {
    /// They follow the search's own evaluator, but only loosely.
    Loose,
    /// They follow the evaluator with a noise level that is inferred from their moves.
    Alike,
    /// The evaluator's [`Belief`](crate::neural::Belief), trained on many kinds of player, is used.
    Learned,
}

/// How closely a player follows a policy.
#[derive(Clone, Copy)]
struct NoiseModel {
    temperature: f32,
    /// The share of their moves that are uniformly random.
    epsilon: f32,
}

impl NoiseModel {
    const LOOSE: NoiseModel = NoiseModel { temperature: 2.5, epsilon: 0.2 };

    /// For each noise model, the chance that such a player picks `moves[made]`.
    #[inline(always)]
    fn chances<const N: usize>(
        models: [NoiseModel; N],
        moves: &[(Play, f32)],
        made: usize,
    ) -> [f64; N] {
        let followed = softmax_at(moves, made, models.map(|model| model.temperature));
        std::array::from_fn(|each| {
            let epsilon = models[each].epsilon;
            ((1.0 - epsilon) * followed[each] + epsilon / moves.len() as f32).into()
        })
    }
}

/// A kind of player.
struct Style {
    noise: NoiseModel,
    /// The chance of the style before any move is seen.
    share: f64,
}

/// These were tuned. The loose style covers all players that the evaluator predicts badly.
const STYLES: [Style; 3] = [
    Style { noise: NoiseModel { temperature: 0.7, epsilon: 0.01 }, share: 0.45 },
    Style { noise: NoiseModel { temperature: 1.6, epsilon: 0.01 }, share: 0.45 },
    Style { noise: NoiseModel::LOOSE, share: 0.1 },
];
/// A hand has too few moves to infer each seat's style, so all seats are assumed to share one. This
/// is the chance that a seat's style is drawn independently instead.
const ODD_ONE_OUT: f64 = 0.1;

/// A number for each style.
pub type ByStyle = [f64; STYLES.len()];
/// The chances of a move that was forced.
pub const CERTAIN: ByStyle = [1.0; STYLES.len()];
/// For each seat and style, the chance of the seat's moves so far.
pub type Evidence = [ByStyle; MAX_SEATS];

/// The search's evaluator, and its model of the other seats.
pub struct Model<'a> {
    pub rules: &'a Rules,
    pub evaluator: Box<dyn Evaluator + 'a>,
    /// The most positions that the evaluator takes at once, if it takes batches.
    pub batch_size: Option<usize>,
    pub other_seats: OtherSeats,
    pub scores: Scores,
}

impl Model<'_> {
    /// For each position, appends the chance that a player of each style makes that move there.
    pub fn chances(
        &mut self,
        positions: &[Position],
        plays: &[Play],
        chances: &mut Vec<ByStyle>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let (scores, size) = (&mut self.scores, self.batch_size.unwrap_or(1));
        for (positions, plays) in positions.chunks(size).zip(plays.chunks(size)) {
            scores.clear();
            for (Position { sight, .. }, &play) in positions.iter().zip(plays) {
                let first = scores.moves.len();
                self.evaluator.candidates(self.rules, sight, Breadth::Narrow, &mut scores.moves);
                if place_of(play, &scores.moves[first..]).is_none() {
                    scores.moves.push((play, 0.0));
                }
                scores.end_row();
            }
            self.evaluator.evaluate(positions, scores, keep_going)?;
            for (row, &play) in plays.iter().enumerate() {
                let moves = scores.row(row);
                chances.push(match place_of(play, moves).filter(|_| moves.len() > 1) {
                    None => CERTAIN,
                    Some(made) if self.other_seats == OtherSeats::Loose => {
                        [NoiseModel::chances([NoiseModel::LOOSE], moves, made)[0]; STYLES.len()]
                    }
                    Some(made) => NoiseModel::chances(STYLES.map(|style| style.noise), moves, made),
                });
            }
        }
        Ok(())
    }
}

fn place_of(play: Play, moves: &[(Play, f32)]) -> Option<usize> {
    moves.iter().position(|&(other, _)| other == play)
}

pub fn multiply(product: &mut ByStyle, factors: ByStyle) {
    product.iter_mut().zip(factors).for_each(|(product, factor)| *product *= factor);
}

/// The chance of all the moves, marginalised over the styles.
pub fn likelihood(evidence: &Evidence) -> f64 {
    let shares = STYLES.map(|style| style.share);
    let mut table = shares;
    for seat in evidence {
        let in_any: f64 = seat.iter().zip(shares).map(|(chance, share)| chance * share).sum();
        multiply(
            &mut table,
            seat.map(|chance| (1.0 - ODD_ONE_OUT) * chance + ODD_ONE_OUT * in_any),
        );
    }
    table.iter().sum()
}
