//! How a search takes the other seats to play: which deals explain their moves, and what they will
//! do in a rollout.

use bigtwo_core::{MAX_SEATS, Play, Rng, Rules, SeatSet, Sight};

use crate::evaluator::{best, softmax_at};
use crate::expert::expert_policy;
use crate::small::{EXPERT_UNITS, SmallPolicy};
use crate::{Aim, Breadth, Evaluator, Position, Scores, Stopped, heuristic};

/// A choice of model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OtherSeats {
    /// They follow the search's own evaluator, but only loosely.
    Loose,
    /// They follow it about as closely as their moves suggest.
    Alike,
    /// They are [`Ordinary`] players. That is quicker, and does not count on the evaluator's style.
    Ordinary,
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

    /// For players of some models, the chance of making one of some scored moves.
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
    /// Whether an [`Ordinary`] player goes by the network of `expert`, or by that of `heuristic`.
    is_good: bool,
    noise: NoiseModel,
    /// The chance of the style before any move is seen.
    share: f64,
}

/// Tuned. The loose ones stand for everybody whom no network predicts well.
const STYLES: [Style; 4] = [
    Style { is_good: false, noise: NoiseModel { temperature: 0.7, epsilon: 0.01 }, share: 0.45 },
    Style { is_good: true, noise: NoiseModel { temperature: 1.6, epsilon: 0.01 }, share: 0.45 },
    Style { is_good: false, noise: NoiseModel::LOOSE, share: 0.05 },
    Style { is_good: true, noise: NoiseModel::LOOSE, share: 0.05 },
];
/// A hand shows too few moves to tell each seat's style alone, so a table is taken to have one.
/// This is the chance that a seat draws a style of its own instead.
const ODD_ONE_OUT: f64 = 0.1;

/// A number for each style.
pub type ByStyle = [f64; STYLES.len()];
/// The chances of a move that was forced.
pub const CERTAIN: ByStyle = [1.0; STYLES.len()];
/// For each seat and style, the chance of the seat's moves so far.
pub type Evidence = [ByStyle; MAX_SEATS];

/// The search's evaluator, and what it makes of the other seats.
pub struct Model<'a> {
    pub rules: &'a Rules,
    pub evaluator: Box<dyn Evaluator + 'a>,
    /// The most positions that the evaluator takes at once, if it takes batches.
    pub batch_size: Option<usize>,
    pub ordinary: Option<Ordinary<'a>>,
    pub is_loose: bool,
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
        if let Some(ordinary) = &mut self.ordinary {
            let turns = positions.iter().zip(plays);
            chances.extend(turns.map(|(position, &play)| ordinary.chances(&position.sight, play)));
            return Ok(());
        }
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
                    Some(made) if self.is_loose => {
                        [NoiseModel::chances([NoiseModel::LOOSE], moves, made)[0]; 4]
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

/// Seats that each play as the network of `heuristic` or, if they are good, as that of `expert`.
pub struct Ordinary<'a> {
    policy: SmallPolicy<'a, EXPERT_UNITS>,
    /// The same moves, as a plain player and a good one score them.
    scored: [Vec<(Play, f32)>; 2],
}

impl<'a> Ordinary<'a> {
    pub fn new(rules: &'a Rules, aim: Aim) -> Ordinary<'a> {
        Ordinary { policy: expert_policy(rules, aim), scored: Default::default() }
    }

    /// The move of a good or a plain player.
    pub fn choose(&mut self, sight: &Sight, is_good: bool) -> Play {
        let [_, moves] = &mut self.scored;
        moves.clear();
        self.policy.list(sight, Breadth::Narrow, moves);
        match (moves.len(), is_good) {
            (1, _) => {}
            (_, true) => self.policy.score(sight, moves),
            (_, false) => self.policy.score_by(heuristic::network(), sight, moves, |_, _| ()),
        }
        best(moves).0
    }

    fn chances(&mut self, sight: &Sight, play: Play) -> ByStyle {
        let [plain, good] = &mut self.scored;
        good.clear();
        self.policy.list(sight, Breadth::Narrow, good);
        let made = place_of(play, good).unwrap_or_else(|| {
            good.push((play, 0.0));
            good.len() - 1
        });
        if good.len() == 1 {
            return CERTAIN;
        }
        plain.clone_from(good);
        self.policy.score_beside(heuristic::network(), sight, good, plain);
        let models = STYLES.map(|style| style.noise);
        let [plain, good] = [plain, good].map(|moves| NoiseModel::chances(models, moves, made));
        std::array::from_fn(|style| if STYLES[style].is_good { good[style] } else { plain[style] })
    }
}

/// Draws each seat's style, by how well it explains the moves. Returns the seats that are good.
pub fn draw_good_seats(evidence: &Evidence, rng: &mut Rng) -> SeatSet {
    let usual = draw_style(by_style_of_table(evidence), rng);
    let is_good = |&seat: &bigtwo_core::Seat| {
        let mut weights = STYLES.map(|style| ODD_ONE_OUT * style.share);
        weights[usual] += 1.0 - ODD_ONE_OUT;
        multiply(&mut weights, evidence[seat]);
        STYLES[draw_style(weights, rng)].is_good
    };
    SeatSet::all(MAX_SEATS).iter().filter(is_good).collect()
}

/// The chance of all the moves, whatever the styles.
pub fn likelihood(evidence: &Evidence) -> f64 {
    by_style_of_table(evidence).iter().sum()
}

pub fn multiply(product: &mut ByStyle, factors: ByStyle) {
    product.iter_mut().zip(factors).for_each(|(product, factor)| *product *= factor);
}

/// For each style, the chance that it is the table's and that these moves are made.
fn by_style_of_table(evidence: &Evidence) -> ByStyle {
    let shares = STYLES.map(|style| style.share);
    let mut table = shares;
    for seat in evidence {
        let in_any: f64 = seat.iter().zip(shares).map(|(chance, share)| chance * share).sum();
        multiply(
            &mut table,
            seat.map(|chance| (1.0 - ODD_ONE_OUT) * chance + ODD_ONE_OUT * in_any),
        );
    }
    table
}

fn draw_style(weights: ByStyle, rng: &mut Rng) -> usize {
    let mut left = weights.iter().sum::<f64>() * f64::from(rng.unit());
    let is_drawn = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(is_drawn).unwrap_or(0)
}
