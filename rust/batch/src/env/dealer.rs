//! Which hands each table is dealt.

use std::sync::Arc;

use bigtwo_core::{Deal, Game, Rules, Stock, View, derive_seed};

/// The hand that each table starts with.
pub enum FirstHands<'a> {
    /// Hand `n` of table `i` is dealt from `derive_seed(derive_seed(seed, i), n)`.
    Dealt,
    /// Table `i` deals from `seeds[i]`, and its hand `n` from
    /// `derive_seed(derive_seed(seeds[i], 2^63), n)`.
    Seeds(Vec<u64>),
    /// Table `i` goes on from game `i`, which must have the environment's rules.
    Games(Vec<&'a Game>),
    /// Each table goes on from a game that fits the view, drawn with the seed of its hand 0.
    Sampled(&'a View),
}

/// What fixes a hand before its first turn.
#[derive(Clone, Debug)]
pub(super) struct Opening {
    pub deal: Deal,
    pub known_reshuffles: Vec<Stock>,
}

impl Opening {
    pub fn of(game: &Game) -> Opening {
        Opening { deal: *game.deal(), known_reshuffles: game.known_reshuffles().to_vec() }
    }

    pub fn game(self, rules: &Arc<Rules>) -> Game {
        Game::with_reshuffles(rules.clone(), self.deal, self.known_reshuffles)
            .expect("the deal came from a seed or a game")
    }
}

/// A table's number, and the number of hands that it has had before this one.
#[derive(Clone, Copy, Debug)]
pub(super) struct HandNumber {
    pub table: usize,
    pub hand: u64,
}

#[derive(Debug)]
pub(super) struct Dealer {
    pub seed: u64,
    /// One for each table, or none.
    pub first_seeds: Vec<u64>,
    /// One for each table, or none.
    pub first_openings: Vec<Opening>,
}

impl Dealer {
    /// The seed of a hand's bots and, unless it was [given](Dealer::given), of its deal.
    pub fn seed(&self, HandNumber { table, hand }: HandNumber) -> u64 {
        match self.first_seeds.get(table) {
            Some(&seed) if hand == 0 => seed,
            // The small numbers that derive from a hand's seed are its bots'.
            Some(&seed) => derive_seed(derive_seed(seed, 1 << 63), hand),
            None => derive_seed(derive_seed(self.seed, table as u64), hand),
        }
    }

    #[inline]
    pub fn given(&self, number: HandNumber) -> Option<&Opening> {
        self.first_openings.get(number.table).filter(|_| number.hand == 0)
    }

    pub fn opening(&self, rules: &Rules, number: HandNumber) -> Opening {
        self.given(number).cloned().unwrap_or_else(|| Opening {
            deal: Deal::seeded(rules, self.seed(number)),
            known_reshuffles: Vec::new(),
        })
    }
}
