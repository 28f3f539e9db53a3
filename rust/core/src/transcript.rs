//! A hand as one seat saw it.

use crate::options::InstantWin;
use crate::{Card, CardSet, CheckedSetup, Deal, MAX_SEATS, Rotation, Rules, Seat, Stock, Turn};

/// What a seat knows of the [`Deal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    /// The seat whose knowledge this is.
    pub seat: Seat,
    /// Its hand after spares and tribute.
    pub hand: CardSet,
    /// The size of each hand, after spares.
    pub counts: [u8; MAX_SEATS],
    /// How many cards lie face down.
    pub stock_size: u8,
    /// The seat that has the first turn.
    pub starter: Seat,
    /// Whether the starter was named, rather than found by the lowest card.
    pub starter_named: bool,
    /// The way that turns go.
    pub rotation: Rotation,
    /// The seat that won on the deal.
    pub dragon: Option<Seat>,
    /// What it won with.
    pub instant_win: Option<InstantWin>,
    /// Who took the spare cards, and how many.
    pub spare_holder: Option<(Seat, u8)>,
    /// The spare cards, if this seat saw them.
    pub spare_cards: CardSet,
    /// The loser and the winner who exchanged cards.
    pub tribute_seats: Option<(Seat, Seat)>,
    /// The card given and the card returned, if this seat is one of the two.
    pub tribute_cards: Option<(Card, Card)>,
    /// The position of a hand that started in the middle.
    pub setup: Option<CheckedSetup>,
}

impl Start {
    /// What the seat sees of the deal.
    pub fn of(rules: &Rules, deal: &Deal, seat: Seat) -> Start {
        let seen_tribute =
            deal.tribute.filter(|tribute| seat == tribute.loser || seat == tribute.winner);
        let (dragon, instant_win) = deal.instant_win(rules).unzip();
        Start {
            seat,
            hand: deal.hands[seat],
            counts: deal.hands.map(|hand| hand.len() as u8),
            stock_size: deal.stock.len() as u8,
            starter: deal.starter(rules),
            starter_named: deal.leader.is_some(),
            rotation: deal.rotation,
            dragon,
            instant_win,
            spare_holder: deal.spares.map(|spares| (spares.holder, spares.cards.len() as u8)),
            spare_cards: deal.spares_seen_by(rules, seat),
            tribute_seats: deal.tribute.map(|tribute| (tribute.loser, tribute.winner)),
            tribute_cards: seen_tribute.map(|tribute| (tribute.given, tribute.returned)),
            setup: deal.setup,
        }
    }

    /// A deal with no cards yet, and this start's leader and rotation.
    #[inline]
    pub fn empty_deal(&self) -> Deal {
        let (hands, leader) =
            ([CardSet::EMPTY; MAX_SEATS], self.starter_named.then_some(self.starter));
        Deal { setup: self.setup, ..Deal::without_past(hands, Stock::EMPTY, leader, self.rotation) }
    }

    pub(crate) fn fault_of_counts(&self, rules: &Rules) -> Option<&'static str> {
        let counts = &self.counts[..rules.players()];
        let dealt: usize = counts.iter().map(|&count| usize::from(count)).sum();
        first_fault([
            (counts.contains(&0), "every seat must start with a card"),
            (
                dealt + usize::from(self.stock_size) > rules.deck().len(),
                "the hands and the stock have more cards than the deck",
            ),
            (
                self.spare_holder
                    .is_some_and(|(holder, count)| count == 0 || count >= self.counts[holder]),
                "the seat with the spare cards must have others too",
            ),
        ])
    }

    pub(crate) fn fault_of_cards(&self, rules: &Rules) -> Option<&'static str> {
        let is_party = self
            .tribute_seats
            .is_some_and(|(loser, winner)| self.seat == loser || self.seat == winner);
        let seen = self.spare_holder.filter(|&(holder, _)| rules.sees_spares(self.seat, holder));
        first_fault([
            (
                self.hand.len() != usize::from(self.counts[self.seat]),
                "the hand does not have as many cards as its seat",
            ),
            (
                self.spare_cards.len() != seen.map_or(0, |(_, count)| count.into()),
                "all the spare cards must be given if this seat saw them, and none otherwise",
            ),
            (
                self.tribute_cards.is_some() != is_party,
                "the tribute's cards must be given if this seat took part, and not otherwise",
            ),
        ])
    }
}

fn first_fault<const N: usize>(checks: [(bool, &'static str); N]) -> Option<&'static str> {
    checks.into_iter().find_map(|(faulty, fault)| faulty.then_some(fault))
}

/// A hand as one seat saw it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transcript {
    /// What it knew before the first turn.
    pub start: Start,
    /// Other seats' declined offers and drawn cards are left out.
    pub turns: Vec<Turn>,
}
