//! Imperfect players, made from the network by biasing its logits.

use bigtwo_bots::neural::REWARD_PER_LOGIT;
use bigtwo_core::{CardSet, Play, Rng, derive_seed};

/// How a seat deviates from the network's best move. The sizes are in units of reward.
#[derive(Clone, Copy)]
pub struct Habits {
    seed: u64,
    noise: f32,
    for_passing: f32,
    for_each_card: f32,
    for_each_rank: f32,
    for_each_two: f32,
}

impl Habits {
    pub fn draw(rng: &mut Rng) -> Habits {
        let (seed, size) = (rng.word(), rng.unit());
        let mut between = |low: f32, high: f32| size * (low + (high - low) * rng.unit());
        Habits {
            seed,
            noise: between(0.005, 0.04),
            for_passing: between(-0.1, 0.07),
            for_each_card: between(-0.01, 0.04),
            for_each_rank: between(-0.008, 0.004),
            for_each_two: between(-0.05, 0.05),
        }
    }

    /// The bias on a move's logit. The noise depends only on the seat's cards and the move, so a
    /// branch differs from the main line only through the move that was changed.
    pub fn bias(&self, hand: CardSet, play: Play) -> f32 {
        let cards = play.cards();
        let ticket =
            Rng::new(derive_seed(derive_seed(self.seed, hand.mask()), cards.mask())).unit();
        let gumbel = -(-ticket.max(1e-7).ln()).ln();
        let liking = if play.is_pass() {
            self.for_passing
        } else {
            self.for_each_card * (cards.len() - 1) as f32
                + self.for_each_rank * (cards.ranks().top() as f32 - 6.0)
                + self.for_each_two * (cards & CardSet::TWOS).len() as f32
        };
        (self.noise * gumbel + liking) / REWARD_PER_LOGIT
    }
}
