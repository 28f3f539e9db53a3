//! How a search takes the other seats to play, where that is not as it does itself.

use bigtwo_core::{MAX_SEATS, Play, Rng, Rules, SeatSet, Sight};

use super::manner::{Manner, place_among};
use crate::small::{EXPERT_UNITS, SmallPolicy};
use crate::{Aim, Breadth, Policy, Position, expert_policy, heuristic};

/// A kind of player.
struct Style {
    /// Whether they go by the network of `expert`, rather than that of `heuristic`.
    is_good: bool,
    manner: Manner,
    /// The chance of the style before any move is seen.
    share: f64,
}

/// Tuned. The loose ones stand for everybody whom neither network predicts well.
const STYLES: [Style; 4] = [
    Style { is_good: false, manner: Manner { temperature: 0.7, slip: 0.01 }, share: 0.45 },
    Style { is_good: true, manner: Manner { temperature: 1.6, slip: 0.01 }, share: 0.45 },
    Style { is_good: false, manner: Manner::LOOSE, share: 0.05 },
    Style { is_good: true, manner: Manner::LOOSE, share: 0.05 },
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

/// Each seat is a plain player or a good one.
pub struct Opponents<'a> {
    policy: SmallPolicy<'a, EXPERT_UNITS>,
    good_seats: SeatSet,
    /// The same moves, as a plain player and a good one score them.
    scored: [Vec<(Play, f32)>; 2],
}

impl<'a> Opponents<'a> {
    pub fn new(rules: &'a Rules, aim: Aim) -> Opponents<'a> {
        let policy = expert_policy(rules, aim);
        Opponents { policy, good_seats: SeatSet::EMPTY, scored: Default::default() }
    }

    /// Makes all of them plain or all good, with even chances.
    pub fn redraw(&mut self, rng: &mut Rng) {
        self.good_seats = SeatSet::all(MAX_SEATS * usize::from(rng.below(2) == 0));
    }

    /// Draws each seat's style, by how well it explains the moves.
    pub fn redraw_given(&mut self, evidence: &Evidence, rng: &mut Rng) {
        let usual = draw_style(by_style_of_table(evidence), rng);
        self.good_seats = SeatSet::EMPTY;
        for seat in SeatSet::all(MAX_SEATS).iter() {
            let mut weights = STYLES.map(|style| ODD_ONE_OUT * style.share);
            weights[usual] += 1.0 - ODD_ONE_OUT;
            multiply(&mut weights, evidence[seat]);
            if STYLES[draw_style(weights, rng)].is_good {
                self.good_seats |= seat.alone();
            }
        }
    }

    /// The chance that a player of each style makes this move.
    pub fn chances(&mut self, sight: &Sight, play: Play) -> ByStyle {
        let [plain, good] = &mut self.scored;
        self.policy.candidates(Position::at_sight(sight), Breadth::Narrow, good);
        let made = place_among(play, good);
        if good.len() == 1 {
            return CERTAIN;
        }
        plain.clone_from(good);
        self.policy.score_beside(heuristic::network(), sight, good, plain);
        STYLES
            .map(|style| style.manner.chance(if style.is_good { good } else { plain }, made).into())
    }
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

impl Policy for Opponents<'_> {
    const READS_HISTORY: bool = false;

    fn candidates(&mut self, position: Position, breadth: Breadth, moves: &mut Vec<(Play, f32)>) {
        self.policy.candidates(position, breadth, moves);
    }

    fn score(&mut self, position: Position, moves: &mut [(Play, f32)]) {
        match self.good_seats.contains(position.sight.seat) {
            true => self.policy.score(position, moves),
            false => self.policy.score_by(heuristic::network(), position.sight, moves, |_, _| ()),
        }
    }
}
