//! Drawing on a pass, and reshuffling.

use super::State;
use crate::options::DrawOnPass;
use crate::{CardSet, Deal, Rng, Rules, Seat, SeatSet, Stock, derive_seed};

/// Reshuffles are limited so that every hand ends.
const MAX_RESHUFFLES: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Piles {
    pub stock: Stock,
    /// The cards of finished tricks, where the rules reshuffle them.
    pub discards: CardSet,
    pub reshuffles: u8,
    /// The seats that have played cards which `State::played` may lack: cards since reshuffled, or
    /// played before a mid-hand setup.
    pub recycled: SeatSet,
    seed: u64,
}

impl Piles {
    #[inline]
    pub fn new(deal: &Deal) -> Piles {
        Piles {
            stock: deal.stock,
            discards: CardSet::EMPTY,
            reshuffles: 0,
            recycled: SeatSet::EMPTY,
            seed: deal.reshuffle_seed,
        }
    }
}

impl State {
    /// The reshuffles so far, and the cards that the next would take.
    pub fn reshuffling(&self) -> (u8, CardSet) {
        (self.piles.reshuffles, self.piles.discards)
    }

    pub(super) fn may_reshuffle(&self) -> bool {
        self.piles.reshuffles < MAX_RESHUFFLES
    }

    pub(super) fn draw(&mut self, rules: &Rules, seat: Seat, known_reshuffles: &[Stock]) {
        let owed = match rules.options.draw_on_pass {
            DrawOnPass::PlaySize => self.trick.table.cards().len(),
            _ => 1,
        };
        for _ in 0..owed {
            let piles = &self.piles;
            if piles.stock.is_empty() && !piles.discards.is_empty() && self.may_reshuffle() {
                self.reshuffle(rules, known_reshuffles);
            }
            let Some(card) = self.piles.stock.draw() else { return };
            self.hands[seat] |= card.alone();
        }
    }

    fn reshuffle(&mut self, rules: &Rules, known_reshuffles: &[Stock]) {
        let piles = &mut self.piles;
        let cards = std::mem::take(&mut piles.discards);
        piles.stock = match known_reshuffles.get(usize::from(piles.reshuffles)) {
            Some(&stock) if stock.set() == cards => stock,
            _ => Stock::shuffled(
                cards,
                &mut Rng::new(derive_seed(piles.seed, piles.reshuffles.into())),
            ),
        };
        piles.reshuffles += 1;
        for seat in rules.seats().iter() {
            if self.played[seat].intersects(cards) {
                piles.recycled |= seat.alone();
                self.played[seat] -= cards;
            }
        }
    }
}
