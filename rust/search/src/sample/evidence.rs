//! What a transcript proves about where each card was.
//!
//! The deck, and each reshuffled stock after it, is a *shuffle*. Its cards went out in *packets*:
//! a hand, a draw, or what is left. A card that was played came from one of its player's packets.

use bigtwo_core::options::{InstantWin, LastCard, Opening};
use bigtwo_core::{Card, CardSet, Kind, MAX_SEATS, Rules, Seat, SeatSet, Start, Transcript, Turn};

use super::piles::Pile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Dealt(Seat),
    Drawn(Seat),
    Left,
}

impl Origin {
    #[inline]
    pub fn seat(self) -> Option<Seat> {
        match self {
            Origin::Dealt(seat) | Origin::Drawn(seat) => Some(seat),
            Origin::Left => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Packet {
    pub origin: Origin,
    size: usize,
    /// The cards that can be in it and still be unplayed.
    may_hold: CardSet,
    /// The cards played that can have come from it.
    may_have_played: CardSet,
}

#[derive(Clone, Debug)]
pub struct Shuffle {
    pub cards: CardSet,
    /// The cards of this shuffle that have been played.
    pub played: CardSet,
    /// In the order that they went out.
    pub packets: Vec<Packet>,
}

impl Shuffle {
    fn new(cards: CardSet) -> Shuffle {
        Shuffle { cards, played: CardSet::EMPTY, packets: Vec::new() }
    }

    fn give(&mut self, origin: Origin, size: usize, may_hold: CardSet) {
        if size > 0 {
            self.packets.push(Packet { origin, size, may_hold, may_have_played: CardSet::EMPTY });
        }
    }

    /// Rules out `cards` for the packets of some origins.
    fn exclude(&mut self, cards: CardSet, from: impl Fn(Origin) -> bool) {
        for packet in self.packets.iter_mut().filter(|packet| from(packet.origin)) {
            packet.may_hold -= cards;
            packet.may_have_played -= cards;
        }
    }

    fn dealt_to(&mut self, seats: SeatSet, cards: CardSet) {
        self.exclude(
            cards,
            |origin| !matches!(origin, Origin::Dealt(seat) if seats.contains(seat)),
        );
    }

    /// Records that no seat was dealt a card below this one.
    pub fn lowest_dealt_is(&mut self, rules: &Rules, lowest: Card) {
        let below = CardSet::NATURALS - rules.above(lowest) - lowest.alone();
        self.exclude(below, |origin| matches!(origin, Origin::Dealt(_)));
    }

    /// Records that each unplayed card is with the seat that has it in `hands`, or with none.
    pub fn present_hands_are(&mut self, hands: &[CardSet; MAX_SEATS]) {
        let elsewhere = CardSet::ALL - hands.iter().copied().collect();
        for packet in &mut self.packets {
            packet.may_hold =
                packet.may_hold & packet.origin.seat().map_or(elsewhere, |seat| hands[seat]);
        }
    }

    pub fn piles(&self) -> Vec<Pile> {
        let pile = |packet: &Packet| Pile {
            certain: CardSet::EMPTY,
            room: packet.size,
            accepts: (packet.may_hold - self.played) | packet.may_have_played,
        };
        self.packets.iter().map(pile).collect()
    }
}

pub fn shuffles(rules: &Rules, transcript: &Transcript) -> Vec<Shuffle> {
    let start = &transcript.start;
    let mut evidence = Evidence {
        rules,
        viewer: start.seat,
        shuffles: vec![first_packets(rules, start)],
        counts: start.counts.map(usize::from),
        stock_size: start.stock_size.into(),
    };
    transcript.turns.iter().for_each(|turn| evidence.follow(turn));
    let mut shuffles = evidence.shuffles;
    for shuffle in &mut shuffles {
        let given: usize = shuffle.packets.iter().map(|packet| packet.size).sum();
        shuffle.give(Origin::Left, shuffle.cards.len().saturating_sub(given), CardSet::ALL);
    }
    add_what_the_deal_shows(rules, transcript, &mut shuffles[0]);
    shuffles
}

fn first_packets(rules: &Rules, start: &Start) -> Shuffle {
    let played = start.setup.map_or(CardSet::EMPTY, |setup| setup.cards());
    let mut deck = Shuffle::new(rules.deck() - played);
    for seat in rules.seats().iter() {
        let (origin, size) = (Origin::Dealt(seat), usize::from(start.counts[seat]));
        match start.instant_win.filter(|_| start.dragon == Some(seat)) {
            _ if seat == start.seat => deck.give(origin, size, start.hand),
            Some(InstantWin::Dragon) => {
                (0..13).for_each(|rank| deck.give(origin, 1, CardSet::of_rank(rank)));
            }
            Some(InstantWin::FourTwos) => {
                deck.give(origin, 4, CardSet::TWOS);
                deck.give(origin, size.saturating_sub(4), CardSet::ALL);
            }
            Some(InstantWin::SixPairs) | None => deck.give(origin, size, CardSet::ALL),
        }
    }
    deck
}

/// Adds what the opening, the spares and the tribute prove about single cards. Conditions on
/// several cards together are checked on each sampled deal.
fn add_what_the_deal_shows(rules: &Rules, transcript: &Transcript, deck: &mut Shuffle) {
    let start = &transcript.start;
    if !start.starter_named {
        let opening = transcript.turns.first().filter(|_| rules.options().opening != Opening::Free);
        let is_all_dealt =
            start.counts.iter().map(|&count| usize::from(count)).sum::<usize>() == deck.cards.len();
        let shown =
            if is_all_dealt { Some(deck.cards) } else { opening.map(|turn| turn.play.cards()) };
        if let Some(lowest) = shown.and_then(|cards| rules.lowest(cards)) {
            deck.lowest_dealt_is(rules, lowest);
            deck.dealt_to(start.starter.alone(), lowest.alone());
        }
    }
    let mut spares = start.spare_cards;
    let mut spare_holders = start.spare_holder.map_or(SeatSet::EMPTY, |(holder, _)| holder.alone());
    if let Some((loser, winner)) = start.tribute_seats {
        if let Some((given, returned)) = start.tribute_cards {
            deck.dealt_to(loser.alone(), returned.alone());
            deck.dealt_to(winner.alone(), given.alone() - returned.alone());
            deck.exclude(rules.above(given) - returned.alone(), |origin| {
                origin == Origin::Dealt(loser)
            });
            spares -= given.alone() | returned.alone();
        } else if spare_holders.contains(loser) || spare_holders.contains(winner) {
            spare_holders = loser.alone() | winner.alone();
        }
    }
    deck.dealt_to(spare_holders, spares);
}

struct Evidence<'a> {
    rules: &'a Rules,
    viewer: Seat,
    shuffles: Vec<Shuffle>,
    counts: [usize; MAX_SEATS],
    stock_size: usize,
}

impl Evidence<'_> {
    fn follow(&mut self, turn: &Turn) {
        let (mut unplaced, possible) = (turn.play.cards(), self.may_still_hold(turn));
        for shuffle in self.shuffles.iter_mut().rev() {
            let played = unplaced & shuffle.cards;
            unplaced -= played;
            shuffle.played |= played;
            for packet in
                shuffle.packets.iter_mut().filter(|packet| packet.origin.seat() == Some(turn.seat))
            {
                packet.may_have_played |= played & packet.may_hold;
                packet.may_hold = packet.may_hold & possible;
            }
        }

        let drew = usize::from(turn.drew);
        let from_old_stock = drew.min(self.stock_size);
        self.draw(turn, from_old_stock, turn.drawn - turn.reshuffled);
        if !turn.reshuffled.is_empty() {
            self.shuffles.push(Shuffle::new(turn.reshuffled));
            self.stock_size = turn.reshuffled.len();
            self.draw(turn, drew - from_old_stock, turn.drawn & turn.reshuffled);
        }
        self.counts[turn.seat] =
            (self.counts[turn.seat] + drew).saturating_sub(turn.play.cards().len());
    }

    fn draw(&mut self, turn: &Turn, count: usize, seen: CardSet) {
        self.stock_size = self.stock_size.saturating_sub(count);
        if let Some(shuffle) = self.shuffles.last_mut() {
            shuffle.give(
                Origin::Drawn(turn.seat),
                count,
                if turn.seat == self.viewer { seen } else { CardSet::ALL },
            );
        }
    }

    /// The cards that the mover can have kept, given that its move was legal.
    fn may_still_hold(&self, turn: &Turn) -> CardSet {
        let rules = self.rules;
        let unplayable =
            if self.counts[turn.seat] == 1 { rules.banned_finish() } else { CardSet::EMPTY };
        let duty = if turn.on_duty { rules.options().last_card } else { LastCard::Off };
        match (turn.play.kind(), turn.table.kind()) {
            (Kind::Pass, Kind::Pass) => CardSet::JOKERS | unplayable,
            (Kind::Single, _) if duty.forces_highest() => {
                CardSet::ALL - rules.above_strength(turn.play.grade())
            }
            (Kind::Pass, Kind::Single) if duty == LastCard::Enforced => {
                (CardSet::ALL - rules.above_strength(turn.table.grade())) | unplayable
            }
            _ => CardSet::ALL,
        }
    }
}
