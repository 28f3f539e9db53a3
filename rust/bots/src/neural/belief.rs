//! The belief: a network that says how well each hand would fit what another seat has done.
//!
//! For each seat it gives a weight to every feature of a hand. A deal's chance is proportional to
//! `exp` of the sum of its features' weights, so scoring a deal needs no further network call.

use bigtwo_core::{Card, CardSet, MAX_SEATS, Rng, Rules, Seat};

use super::policy::NeuralPolicy;
use super::tells::{BELIEF_INPUTS, tells};
use super::weights::BELIEF;
use crate::Position;
use crate::evaluator::decay;

/// The number of a hand's features. Each is a flag.
pub const HAND_FEATURES: usize = 64;

/// The training chain, which starts at the true deal: burn-in steps, steps a sample, and samples.
const BURN_IN: usize = 40;
const THINNING: usize = 10;
const SAMPLES: usize = 6;

/// A bit for each rank that the hand has at least once, twice, three and four times; for each ace
/// and each 2; and for a joker, a straight, a flush and a full house.
#[inline]
fn features(rules: &Rules, hand: CardSet) -> u64 {
    let held = hand.naturals().ranks_held();
    let [once, twice, three, four] =
        [0, 1, 2, 3].map(|times| (held[times].cards() & CardSet::of_suit(times)).mask());
    let run = once & !CardSet::TWOS.mask();
    let flags = [
        hand.has_joker(),
        run & run >> 4 & run >> 8 & run >> 12 & run >> 16 != 0,
        (0..4).any(|suit| (hand & CardSet::of_suit(suit)).len() >= 5),
        three != 0 && held[1].len() >= 2,
    ];
    let flags = flags.into_iter().rfold(0, |bits, holds| bits << 1 | u64::from(holds));
    once | twice | three | four | (rules.by_strength(hand) >> 44 & 0xFF) << 52 | flags << 60
}

fn each_feature(mut features: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let feature = (features != 0).then(|| features.trailing_zeros() as usize);
        features &= features.wrapping_sub(1);
        feature
    })
}

/// What one seat believes of the other hands.
#[derive(Clone, Debug)]
pub struct Belief([[f32; HAND_FEATURES]; MAX_SEATS]);

impl Belief {
    /// The log of the probability ratio of the hands `to` over `from`. Both must fit the same view.
    #[inline]
    fn gain(&self, rules: &Rules, from: &[CardSet], to: &[CardSet]) -> f32 {
        let mut gain = 0.0;
        for ((weights, &from), &to) in self.0.iter().zip(from).zip(to).filter(|e| e.0.1 != e.1) {
            let (from, to) = (features(rules, from), features(rules, to));
            each_feature(to & !from).for_each(|feature| gain += weights[feature]);
            each_feature(from & !to).for_each(|feature| gain -= weights[feature]);
        }
        gain
    }

    /// The Metropolis test: whether a Markov chain moves from the hands `from` to `to`.
    #[inline]
    pub fn accepts(&self, rules: &Rules, from: &[CardSet], to: &[CardSet], rng: &mut Rng) -> bool {
        let gain = self.gain(rules, from, to);
        gain >= 0.0 || rng.unit() < decay(-gain)
    }
}

impl NeuralPolicy<'_> {
    /// The belief in a position, and the row of each other seat that has cards.
    pub(super) fn believe(
        &self,
        position: &Position,
    ) -> (Belief, Vec<(Seat, [f32; BELIEF_INPUTS])>) {
        let (sight, layers) = (&position.sight, &self.weights.matrices()[BELIEF..]);
        let others = (sight.holders() - sight.seat.alone()).iter();
        let rows: Vec<_> =
            others.map(|seat| (seat, tells(self.rules, &self.stakes, position, seat))).collect();
        let mut belief = Belief([[0.0; HAND_FEATURES]; MAX_SEATS]);
        for (seat, row) in &rows {
            let hidden = layers[1].product(&layers[0].product(row, false), true);
            belief.0[*seat].copy_from_slice(&layers[2].product(&hidden, true));
        }
        (belief, rows)
    }

    /// Gives `take` each other seat's inputs, and the gradient of the true hands' log-likelihood
    /// with respect to the belief's outputs: the true features minus their mean over sampled deals.
    pub fn learn_belief(
        &self,
        position: &Position,
        hands: &[CardSet; MAX_SEATS],
        rng: &mut Rng,
        mut take: impl FnMut(&[f32; BELIEF_INPUTS], &[f32; HAND_FEATURES]),
    ) {
        let ((belief, rows), rules) = (self.believe(position), self.rules);
        let hidden = position.sight.unseen(rules) - position.known().into_iter().collect();
        // The last pile has the cards that no seat holds.
        let mut piles =
            [hands[0], hands[1], hands[2], hands[3], hidden - hands.iter().copied().collect()];
        let cards: Vec<CardSet> = hidden.iter().map(Card::alone).collect();
        let mut gradients = [[0.0; HAND_FEATURES]; MAX_SEATS];
        let mut add = |hands: &[CardSet], weight: f32| {
            for (gradient, &hand) in gradients.iter_mut().zip(hands) {
                each_feature(features(rules, hand)).for_each(|each| gradient[each] += weight);
            }
        };
        if cards.is_empty() {
            return;
        }
        add(hands, 1.0);
        for step in 1..=BURN_IN + SAMPLES * THINNING {
            let [a, b] = [(); 2].map(|()| cards[rng.below(cards.len() as u32) as usize]);
            let both = a | b;
            let exchanged = |pile: CardSet| (pile - both) | (both - pile);
            let proposal =
                piles.map(|p| if p.contains(a) == p.contains(b) { p } else { exchanged(p) });
            if belief.accepts(rules, &piles, &proposal, rng) {
                piles = proposal;
            }
            if step > BURN_IN && step % THINNING == 0 {
                add(&piles, -1.0 / SAMPLES as f32);
            }
        }
        rows.iter().for_each(|(seat, row)| take(row, &gradients[*seat]));
    }
}
