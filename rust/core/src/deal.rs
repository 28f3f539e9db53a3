//! The position before the first turn.

use crate::options::{DealSizes, DrawOnPass, InstantWin, SpareCards};
use crate::{
    Card, CardSet, CheckedSetup, InvalidSetup, MAX_SEATS, NotInDeck, Rng, Rotation, Rules, Seat,
    Setup, Stock,
};

/// Left-over cards that joined a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spares {
    /// The seat that was dealt the lowest card.
    pub holder: Seat,
    /// The cards that it took.
    pub cards: CardSet,
}

/// The loser's highest card went to the winner, who gave one back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tribute {
    /// The loser of the last hand.
    pub loser: Seat,
    /// The winner of the last hand.
    pub winner: Seat,
    /// The loser's highest card.
    pub given: Card,
    /// The winner's choice, which may be the same card.
    pub returned: Card,
}

fn hand_over(hands: &mut [CardSet; MAX_SEATS], card: Card, from: Seat, to: Seat) -> Option<()> {
    hands[from].contains(card.alone()).then(|| {
        hands[from] -= card.alone();
        hands[to] |= card.alone();
    })
}

/// Why a hand cannot be played from a [`Deal`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
pub enum InvalidDeal {
    #[error("the rules have {players} players, but {hands} hands were given")]
    HandCount { players: usize, hands: usize },
    #[error("the hand of {0} is empty")]
    EmptyHand(Seat),
    #[error("{0} appears twice in the deal")]
    DealtTwice(CardSet),
    #[error(transparent)]
    Deck(#[from] NotInDeck),
    #[error("the deck has {0} cards, but {1} were given")]
    DeckSize(usize, usize),
    #[error("there is no {0} at this table")]
    NoSuchSeat(Seat),
    #[error("the spare cards or the tribute do not fit the hands")]
    Inconsistent,
    #[error(transparent)]
    Setup(#[from] InvalidSetup),
}

/// The hands after spares and tribute, and all else that fixes a hand before its first turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    /// By seat. A seat that the game lacks has no cards.
    pub hands: [CardSet; MAX_SEATS],
    /// The face-down cards.
    pub stock: Stock,
    /// A named leader. Without one the lowest card's holder opens.
    pub leader: Option<Seat>,
    /// The way that turns go.
    pub rotation: Rotation,
    /// The spare cards, which are already in their hand.
    pub spares: Option<Spares>,
    /// The exchange, which has already been made.
    pub tribute: Option<Tribute>,
    /// Fixes the order of each reshuffled stock.
    pub reshuffle_seed: u64,
    /// The position of a hand that starts in the middle.
    pub setup: Option<CheckedSetup>,
}

impl Deal {
    /// The deal of a seed, which is the same on every platform and in every release.
    pub fn seeded(rules: &Rules, seed: u64) -> Deal {
        Deal::shuffled(rules, &mut Rng::new(seed), Seat::FIRST, rules.rotation())
    }

    /// Shuffles the deck and gives each seat a packet from the top, `first` first.
    #[inline]
    pub fn shuffled(rules: &Rules, rng: &mut Rng, first: Seat, rotation: Rotation) -> Deal {
        Deal::shuffled_with(rules, rng, first, rotation, true)
    }

    /// [`Deal::shuffled`] from seat 0, but it omits the stock if no one can draw. The hand plays
    /// the same and `rng` ends in the same state, but a view would show no stock.
    #[doc(hidden)]
    #[inline]
    pub fn shuffled_for_play_out(rules: &Rules, rng: &mut Rng) -> Deal {
        let is_used =
            rules.deal_sizes().spares > 0 || rules.options.draw_on_pass != DrawOnPass::Off;
        Deal::shuffled_with(rules, rng, Seat::FIRST, rules.rotation(), is_used)
    }

    #[inline(always)]
    fn shuffled_with(
        rules: &Rules,
        rng: &mut Rng,
        first: Seat,
        rotation: Rotation,
        left_over: bool,
    ) -> Deal {
        let DealSizes { deck: deck_size, hand: size, .. } = rules.deal_sizes();
        let dealt = rules.players() * size;
        let reshuffle_seed = rng.word();
        let end = if left_over { deck_size } else { dealt };
        // A last packet needs no shuffling: it is all that is left.
        let steps = if dealt == deck_size { dealt - size } else { deck_size };
        let (mut deck, mut drawn) = (rules.sorted_deck, CardSet::EMPTY);
        // After its swap, `deck[place]` holds the set of all the cards drawn so far.
        rng.each_swap(
            deck_size,
            steps.min(end),
            #[inline(always)]
            |place, partner| {
                let above = deck[place];
                drawn |= std::mem::replace(&mut deck[partner % 64], above);
                deck[place] = drawn;
            },
        );
        rng.skip(steps.div_ceil(4) - steps.min(end).div_ceil(4));
        deck[deck_size - 1] = rules.deck();

        let (mut hands, mut before) = ([CardSet::EMPTY; MAX_SEATS], CardSet::EMPTY);
        let seats = rules.turn_order(first, rotation);
        for (&seat, packet) in seats[..rules.players()].iter().zip(1..) {
            hands[seat] = deck[packet * size - 1] - before;
            before |= hands[seat];
        }
        let mut deal = Deal::without_past(hands, Stock::EMPTY, None, rotation);
        deal.reshuffle_seed = reshuffle_seed;
        if end > dealt {
            let next_card =
                |places: &[CardSet]| Card((places[1] - places[0]).0.trailing_zeros() as u8);
            deal.place_left_over(rules, deck[dealt - 1..end].windows(2).map(next_card));
        }
        deal
    }

    /// Deals the whole deck in this order: each seat gets a packet from the top, seat 0 first.
    pub fn of_deck(rules: &Rules, deck: &Stock) -> Result<Deal, InvalidDeal> {
        rules.check_deck("the deck", deck.set())?;
        if deck.len() != rules.deck().len() {
            return Err(InvalidDeal::DeckSize(rules.deck().len(), deck.len()));
        }
        let (mut hands, mut cards) = ([CardSet::EMPTY; MAX_SEATS], deck.cards().iter().copied());
        for hand in &mut hands[..rules.players()] {
            *hand = cards.by_ref().take(rules.hand_size()).collect();
        }
        let mut deal = Deal::without_past(hands, Stock::EMPTY, None, rules.rotation());
        deal.place_left_over(rules, cards);
        Ok(deal)
    }

    /// The cards left over go to a hand as spares, or are the stock.
    #[inline(always)]
    fn place_left_over(&mut self, rules: &Rules, cards: impl Iterator<Item = Card>) {
        if rules.deal_sizes().spares > 0 && self.dragon(rules).is_none() {
            let spares =
                Spares { holder: lowest_holder(rules, &self.hands), cards: cards.collect() };
            self.hands[spares.holder] |= spares.cards;
            self.spares = Some(spares);
        } else {
            self.stock = Stock::of_distinct(cards);
        }
    }

    #[inline]
    pub(crate) fn without_past(
        hands: [CardSet; MAX_SEATS],
        stock: Stock,
        leader: Option<Seat>,
        rotation: Rotation,
    ) -> Deal {
        Deal {
            hands,
            stock,
            leader,
            rotation,
            spares: None,
            tribute: None,
            reshuffle_seed: 0,
            setup: None,
        }
    }

    /// Hands exactly as given, of any sizes.
    pub fn given(
        rules: &Rules,
        hands: &[CardSet],
        stock: Stock,
        leader: Option<Seat>,
    ) -> Result<Deal, InvalidDeal> {
        let deal = Deal::without_past(by_seat(rules, hands)?, stock, leader, rules.rotation());
        deal.check(rules).map(|()| deal)
    }

    /// The hands as they are at some position in the middle of a hand that `starter` opened.
    pub fn resumed(
        rules: &Rules,
        hands: &[CardSet],
        stock: Stock,
        (starter, rotation): (Seat, Rotation),
        setup: Setup,
    ) -> Result<Deal, InvalidDeal> {
        let hands = by_seat(rules, hands)?;
        let setup = CheckedSetup::new(rules, hands.map(|hand| hand.len() as u8), rotation, setup)?;
        let deal = Deal {
            setup: Some(setup),
            ..Deal::without_past(hands, stock, Some(starter), rotation)
        };
        deal.check(rules).map(|()| deal)
    }

    /// Whether the rules can be played from here.
    pub fn check(&self, rules: &Rules) -> Result<(), InvalidDeal> {
        let played = self.setup.map_or(CardSet::EMPTY, |setup| setup.cards());
        let active = self.setup.map_or(rules.seats(), |setup| setup.active(rules));
        let mut seen = self.stock.set();
        if played.intersects(seen) {
            return Err(InvalidDeal::DealtTwice(played & seen));
        }
        seen |= played;
        for seat in rules.seats().iter() {
            let hand = self.hands[seat];
            if hand.is_empty() && active.contains(seat) {
                return Err(InvalidDeal::EmptyHand(seat));
            } else if hand.intersects(seen) {
                return Err(InvalidDeal::DealtTwice(hand & seen));
            }
            seen |= hand;
        }
        rules.check_deck("the deal", seen)?;
        let holders =
            crate::SeatSet::all(MAX_SEATS).iter().filter(|&seat| !self.hands[seat].is_empty());
        match holders.chain(self.leader).find(|&seat| !rules.seats().contains(seat)) {
            Some(seat) => Err(InvalidDeal::NoSuchSeat(seat)),
            None if self.has_possible_past(rules) => Ok(()),
            None => Err(InvalidDeal::Inconsistent),
        }
    }

    /// The hands before the tribute; None if the tribute cannot have led to the present hands.
    pub fn before_tribute(&self, rules: &Rules) -> Option<[CardSet; MAX_SEATS]> {
        let mut hands = self.hands;
        let Some(Tribute { loser, winner, given, returned }) = self.tribute else {
            return Some(hands);
        };
        hand_over(&mut hands, returned, loser, winner)?;
        hand_over(&mut hands, given, winner, loser)?;
        (loser != winner && rules.highest(hands[loser]) == Some(given)).then_some(hands)
    }

    /// Whether dealing, with no instant win, then the spares and then the tribute can lead to the
    /// hands.
    pub fn has_possible_past(&self, rules: &Rules) -> bool {
        if self.spares.is_none() && self.tribute.is_none() {
            return true;
        }
        let Some(mut dealt) = self.before_tribute(rules) else { return false };
        if let Some(Spares { holder, cards }) = self.spares {
            let is_held = !cards.is_empty() && dealt[holder].contains(cards);
            dealt[holder] -= cards;
            let are_given = rules.options.spares == SpareCards::ToLowest;
            if !are_given || !is_held || lowest_holder(rules, &dealt) != holder {
                return false;
            }
        }
        instant_win(rules, &dealt).is_none()
    }

    /// The deal after the loser's highest card has gone to the winner and `returned` has come back.
    /// None if the loser has only jokers, or the winner does not hold `returned` by then.
    pub fn with_tribute(
        mut self,
        rules: &Rules,
        loser: Seat,
        winner: Seat,
        returned: Card,
    ) -> Option<Deal> {
        let given = rules.highest(self.hands[loser])?;
        hand_over(&mut self.hands, given, loser, winner)?;
        hand_over(&mut self.hands, returned, winner, loser)?;
        self.tribute = Some(Tribute { loser, winner, given, returned });
        Some(self)
    }

    /// The seat that wins before any play, with a dragon or another [`InstantWin`].
    #[inline]
    pub fn dragon(&self, rules: &Rules) -> Option<Seat> {
        self.instant_win(rules).map(|(winner, _)| winner)
    }

    /// Who wins before any play, and with what. Spares and tribute come only if no one does.
    #[inline]
    pub fn instant_win(&self, rules: &Rules) -> Option<(Seat, InstantWin)> {
        if self.spares.is_some() || self.tribute.is_some() || self.setup.is_some() {
            None
        } else {
            instant_win(rules, &self.hands)
        }
    }

    /// The seat that has the first turn.
    #[inline]
    pub fn starter(&self, rules: &Rules) -> Seat {
        match self.leader {
            Some(leader) => leader,
            None => lowest_holder(rules, &self.hands),
        }
    }

    /// The spare cards, if `seat` saw them.
    #[inline]
    pub fn spares_seen_by(&self, rules: &Rules, seat: Seat) -> CardSet {
        let seen = self.spares.filter(|spares| rules.sees_spares(seat, spares.holder));
        seen.map_or(CardSet::EMPTY, |spares| spares.cards)
    }

    /// The cards whose holder `seat` knows: spares that it saw, and the tribute.
    #[inline]
    pub fn known_to(&self, rules: &Rules, seat: Seat) -> CardSet {
        let spares = self.spares_seen_by(rules, seat);
        let Some(tribute) = self.tribute else { return spares };
        let is_party = |seat| seat == tribute.loser || seat == tribute.winner;
        if is_party(seat) {
            spares | tribute.given.alone() | tribute.returned.alone()
        } else if self.spares.is_some_and(|spares| is_party(spares.holder)) {
            CardSet::EMPTY
        } else {
            spares
        }
    }
}

fn by_seat(rules: &Rules, hands: &[CardSet]) -> Result<[CardSet; MAX_SEATS], InvalidDeal> {
    if hands.len() != rules.players() {
        return Err(InvalidDeal::HandCount { players: rules.players(), hands: hands.len() });
    }
    Ok(std::array::from_fn(|seat| hands.get(seat).copied().unwrap_or_default()))
}

/// The seat with the lowest card; seat 0 if only jokers are held.
#[inline]
fn lowest_holder(rules: &Rules, hands: &[CardSet; MAX_SEATS]) -> Seat {
    let lowest = rules.lowest(hands.iter().copied().collect()).map_or(CardSet::EMPTY, Card::alone);
    let index = (1..MAX_SEATS).map(|seat| seat * usize::from(hands[seat].intersects(lowest))).sum();
    Seat::new(index, MAX_SEATS).unwrap_or_default()
}

/// If two seats have the same instant win, the one with the highest card wins.
#[inline]
fn instant_win(rules: &Rules, hands: &[CardSet; MAX_SEATS]) -> Option<(Seat, InstantWin)> {
    rules.instant_wins.iter().find_map(|&win| {
        let holders = rules.seats().iter().filter(|&seat| win.is_in(hands[seat]));
        Some((holders.max_by_key(|&seat| rules.by_strength(hands[seat]))?, win))
    })
}

impl InstantWin {
    /// Whether the hand, as dealt, is this instant win. Jokers are ignored.
    #[inline]
    pub fn is_in(self, hand: CardSet) -> bool {
        match self {
            InstantWin::Dragon => hand.ranks().len() == 13 && hand.len() == 13,
            InstantWin::FourTwos => hand.contains(CardSet::TWOS),
            InstantWin::SixPairs => {
                let [_, paired, _, fours] = hand.naturals().ranks_held();
                paired.len() + fours.len() >= 6
            }
        }
    }
}
