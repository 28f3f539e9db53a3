//! The face-down pile.

use std::fmt;

use crate::{Card, CardSet, Rng};

/// Cards in order, stored in place so that a state stays `Copy`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Stock {
    top: u8,
    end: u8,
    cards: [Card; 54],
}

impl Stock {
    /// No cards.
    pub const EMPTY: Stock = Stock { cards: [Card(0); 54], top: 0, end: 0 };

    /// The cards as given, top first. The error is a card that appears twice.
    pub fn new(cards: impl IntoIterator<Item = Card>) -> Result<Stock, Card> {
        let (mut stock, mut seen) = (Stock::EMPTY, CardSet::EMPTY);
        for card in cards {
            if seen.contains(card.alone()) {
                return Err(card);
            }
            seen |= card.alone();
            stock.push_bottom(card);
        }
        Ok(stock)
    }

    /// The cards, taken in mask order and shuffled.
    pub fn shuffled(cards: CardSet, rng: &mut Rng) -> Stock {
        let mut stock = Stock::sorted(cards);
        rng.shuffle(&mut stock.cards[..cards.len()], cards.len());
        stock
    }

    /// The cards in mask order.
    #[inline]
    pub fn sorted(cards: CardSet) -> Stock {
        Stock::of_distinct(cards.iter())
    }

    /// [`Stock::new`] for cards that are known to differ.
    #[inline]
    pub(crate) fn of_distinct(cards: impl Iterator<Item = Card>) -> Stock {
        let (mut stock, mut end) = (Stock::EMPTY, 0);
        for (place, card) in stock.cards.iter_mut().zip(cards) {
            (*place, end) = (card, end + 1);
        }
        Stock { end, ..stock }
    }

    fn push_bottom(&mut self, card: Card) {
        self.cards[usize::from(self.end)] = card;
        self.end += 1;
    }

    /// Top first.
    #[inline]
    pub fn cards(&self) -> &[Card] {
        &self.cards[self.top.into()..self.end.into()]
    }

    /// The cards without their order.
    pub fn set(&self) -> CardSet {
        self.cards().iter().copied().collect()
    }

    /// How many cards there are.
    #[inline]
    pub fn len(&self) -> usize {
        usize::from(self.end - self.top)
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.top == self.end
    }

    pub(crate) fn draw(&mut self) -> Option<Card> {
        let card = *self.cards().first()?;
        self.top += 1;
        Some(card)
    }
}

impl PartialEq for Stock {
    fn eq(&self, other: &Stock) -> bool {
        self.cards() == other.cards()
    }
}

impl Eq for Stock {}

impl fmt::Debug for Stock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.cards().fmt(f)
    }
}
