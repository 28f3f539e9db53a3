//! Which hands a table is dealt.

use std::sync::Arc;

use bigtwo_core::{Deal, Game, Rules, Stock, View, derive_seed};

/// The hand that a table starts with.
#[derive(Clone, Copy)]
pub enum FirstHand<'a> {
    /// Hand `n` of table `i` is dealt from `derive_seed(derive_seed(seed, i), n)`.
    Dealt,
    /// It is dealt from this seed, and hand `n` from `derive_seed(derive_seed(this, 2^63), n)`.
    Seed(u64),
    /// The table continues a game under the environment's rules, with its deal's seed if any.
    Game(&'a Game, Option<u64>),
    /// It goes on from a game that fits the view, drawn with the seed of its hand 0.
    Sampled(&'a View),
}

/// What fixes a hand before its first turn.
#[derive(Clone, Debug)]
pub struct Opening {
    deal: Deal,
    known_reshuffles: Vec<Stock>,
    /// The seed that dealt it, if one did.
    pub seed: Option<u64>,
}

impl Opening {
    pub fn of(game: &Game, seed: Option<u64>) -> Opening {
        Opening { deal: *game.deal(), known_reshuffles: game.known_reshuffles().to_vec(), seed }
    }
}

/// The hands of one table.
#[derive(Clone, Debug, Default)]
pub struct Dealer {
    /// The seed of its first hand.
    pub first_seed: u64,
    /// The seeds of its later hands derive from this.
    pub series: u64,
    /// The number of hands that it has had before this one.
    pub hand: u64,
    /// Its first hand, if that was not dealt from `first_seed`. Copies of the table share it.
    pub first_opening: Option<Arc<Opening>>,
}

impl Dealer {
    /// For table number `table` of an environment with that seed.
    pub(super) fn new(seed: u64, table: usize, first: FirstHand) -> Dealer {
        let (first_seed, series) = match first {
            // Small indices of a hand's seed give its bots' streams, so use a large index.
            FirstHand::Seed(seed) => (seed, derive_seed(seed, 1 << 63)),
            _ => {
                let series = derive_seed(seed, table as u64);
                (derive_seed(series, 0), series)
            }
        };
        Dealer { first_seed, series, hand: 0, first_opening: None }
    }

    /// The seed of the present hand's bots and, unless it was given, of its deal.
    pub(super) fn seed(&self) -> u64 {
        if self.hand == 0 { self.first_seed } else { derive_seed(self.series, self.hand) }
    }

    /// The present hand's opening, if that was given.
    #[inline]
    pub fn given(&self) -> Option<&Opening> {
        self.first_opening.as_deref().filter(|_| self.hand == 0)
    }

    #[inline]
    pub(super) fn known_reshuffles(&self) -> &[Stock] {
        self.given().map_or(&[], |given| &given.known_reshuffles)
    }

    pub(super) fn deal(&self, rules: &Rules) -> Deal {
        self.given().map_or_else(|| Deal::seeded(rules, self.seed()), |given| given.deal)
    }

    /// The present hand before its first turn, and the seed that deals it, if one does.
    pub fn game(&self, rules: &Arc<Rules>) -> (Game, Option<u64>) {
        let reshuffles = self.known_reshuffles().to_vec();
        let game = Game::with_reshuffles(rules.clone(), self.deal(rules), reshuffles)
            .expect("the deal came from a seed or a game");
        (game, self.given().map_or(Some(self.seed()), |given| given.seed))
    }
}
