//! Every deal of a small game.

use bigtwo_core::options::{DealSizes, DrawOnPass};
use bigtwo_core::{Card, CardSet, Deal, Rules, Stock};

/// A game that is too large to enumerate.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "this game is too large: it has {} {what}, and the limit is {} (use a smaller deck or hand_size)",
    size.map_or(format!("more than {}", grouped(*limit as f64)), |size| format!("about {}", grouped(size))),
    grouped(*limit as f64)
)]
pub struct TooLarge {
    /// What was counted.
    pub what: &'static str,
    /// How many there are, if that is known.
    pub size: Option<f64>,
    /// How many there may be.
    pub limit: u64,
}

/// With commas between the thousands, or with an exponent if it is long.
fn grouped(number: f64) -> String {
    let whole = number.round() as u64;
    match whole {
        ..1000 => whole.to_string(),
        1000..1_000_000_000_000 => {
            format!("{},{:03}", grouped((whole / 1000) as f64), whole % 1000)
        }
        _ => format!("{number:.1e}"),
    }
}

/// The deals of some rules, each with a number. All are equally likely.
///
/// Deals that differ only in the order of a stock that no one draws from are one deal.
#[derive(Clone, Copy, Debug)]
pub struct Deals<'a> {
    rules: &'a Rules,
    count: u64,
}

impl<'a> Deals<'a> {
    /// The most deals that a game may have.
    pub const LIMIT: u64 = 10_000_000;

    /// Refuses a game with more than [`Deals::LIMIT`].
    pub fn new(rules: &'a Rules) -> Result<Deals<'a>, TooLarge> {
        let DealSizes { deck, hand, .. } = rules.deal_sizes();
        let hands = (0..rules.players()).map(|seat| choose(deck - seat * hand, hand) as f64);
        let count = hands.product::<f64>() * orders(ordered_cards(rules));
        if count > Deals::LIMIT as f64 {
            return Err(TooLarge { what: "deals", size: Some(count), limit: Deals::LIMIT });
        }
        Ok(Deals { rules, count: count as u64 })
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The deal with this number, which is below [`Deals::count`].
    pub fn get(&self, mut number: u64) -> Deal {
        let (rules, size) = (self.rules, self.rules.hand_size());
        let (mut left, mut deck) = (rules.deck(), Vec::new());
        for _ in 0..rules.players() {
            let hands = choose(left.len(), size);
            let hand = nth_subset(left, size, number % hands);
            deck.extend(hand.iter());
            (left, number) = (left - hand, number / hands);
        }
        deck.extend(nth_order(left, number).cards());
        let deck = Stock::new(deck).expect("each card is taken once");
        Deal::of_deck(rules, &deck).expect("the cards are the whole deck")
    }
}

/// The cards left over whose order matters.
fn ordered_cards(rules: &Rules) -> usize {
    if rules.options().draw_on_pass == DrawOnPass::Off { 0 } else { rules.deal_sizes().stock }
}

/// The number of orders of `cards` cards: its factorial.
pub(crate) fn orders(cards: usize) -> f64 {
    (1..=cards).map(|factor| factor as f64).product()
}

/// The permutation of the cards with this number. Number 0 is mask order.
pub(crate) fn nth_order(cards: CardSet, mut number: u64) -> Stock {
    let mut left: Vec<Card> = cards.iter().collect();
    let order = (1..=left.len() as u64).rev().map(|choices| {
        let card = left.remove((number % choices) as usize);
        number /= choices;
        card
    });
    Stock::new(order).expect("each card is taken once")
}

fn choose(cards: usize, size: usize) -> u64 {
    (0..size).fold(1, |ways, taken| ways * cards.saturating_sub(taken) as u64 / (taken as u64 + 1))
}

/// The subsets with the first card come before those without it.
fn nth_subset(cards: CardSet, size: usize, mut number: u64) -> CardSet {
    let mut subset = CardSet::EMPTY;
    for (place, card) in cards.iter().enumerate() {
        let Some(others) = size.checked_sub(subset.len() + 1) else { break };
        match number.checked_sub(choose(cards.len() - place - 1, others)) {
            Some(later) => number = later,
            None => subset |= card.alone(),
        }
    }
    subset
}
