//! Keys of information states: all that a seat has seen, in the order that it saw it.
//!
//! A key is the bytes of the [`Start`], then those of each [`Turn`]. So a caller that follows a
//! hand can keep a key or a hash of it for each seat, and extend it at each turn.

use crate::{Card, CardSet, Seat, Setup, Start, Turn, View};

impl View {
    /// Bytes that, under one set of rules, are equal exactly for equal views.
    pub fn info_key(&self) -> Vec<u8> {
        let (start, turns) = (&self.transcript.start, &self.transcript.turns);
        let mut key = Vec::with_capacity(16 + 3 * turns.len());
        start.write_info_key(&mut key);
        turns.iter().for_each(|turn| turn.write_info_key(start.seat, &mut key));
        key
    }
}

impl Start {
    /// Appends the first bytes of its seat's [`View::info_key`].
    pub fn write_info_key(&self, key: &mut impl Extend<u8>) {
        // No `..`, so that a new field must be dealt with here.
        let Start {
            seat,
            hand,
            counts,
            stock_size,
            starter,
            starter_named,
            rotation,
            dragon,
            instant_win,
            spare_holder,
            spare_cards,
            tribute_seats,
            tribute_cards,
            setup,
        } = *self;
        let parts = [
            dragon.is_some(),
            spare_holder.is_some(),
            tribute_seats.is_some(),
            tribute_cards.is_some(),
            setup.is_some(),
            starter_named,
        ];
        let flags = parts.into_iter().fold(rotation as u8, |bits, part| bits << 1 | u8::from(part));
        key.extend([flags, two_seats(seat, starter), stock_size]);
        key.extend(counts);
        key.extend(mask(hand));
        if let Some(winner) = dragon {
            key.extend([winner.index() as u8, instant_win.map_or(u8::MAX, |win| win as u8)]);
        }
        if let Some((holder, count)) = spare_holder {
            key.extend([holder.index() as u8, count]);
            key.extend(mask(spare_cards));
        }
        key.extend(tribute_seats.map(|(loser, winner)| two_seats(loser, winner)));
        if let Some((given, returned)) = tribute_cards {
            key.extend([given, returned].map(index));
        }
        if let Some(setup) = setup {
            let Setup { seat, table, owner, passed, gone, unplayed, order } = *setup.fields();
            let seats = [Some(seat), owner].into_iter().chain(order);
            key.extend(seats.map(|seat| seat.map_or(u8::MAX, |seat| seat.index() as u8)));
            key.extend([passed.mask(), unplayed.mask()]);
            key.extend(mask(table).chain(mask(gone)));
        }
    }
}

impl Turn {
    /// Appends what the turn adds to the [`View::info_key`] of `viewer`. The turn may come from the
    /// full game: the key omits what the viewer cannot see, and what follows from earlier turns.
    #[inline]
    pub fn write_info_key(&self, viewer: Seat, key: &mut impl Extend<u8>) {
        let is_own = self.seat == viewer;
        if !is_own && self.out_of_turn && self.play.is_pass() {
            return;
        }
        let (cards, drawn) = (self.play.cards(), if is_own { self.drawn } else { CardSet::EMPTY });
        // A turn plays cards or draws them, never both, and seven at most.
        let shown = cards | drawn;
        let flags = [!drawn.is_empty(), self.out_of_turn, self.missed_announcement];
        let head = (shown.len() << 2 | self.seat.index()) as u8;
        key.extend([flags.into_iter().fold(head, |bits, flag| bits << 1 | u8::from(flag))]);
        key.extend(shown.iter().map(index));
    }
}

fn two_seats(first: Seat, second: Seat) -> u8 {
    (first.index() << 2 | second.index()) as u8
}

fn index(card: Card) -> u8 {
    card.index() as u8
}

fn mask(cards: CardSet) -> impl Iterator<Item = u8> {
    cards.mask().to_le_bytes().into_iter().take(7)
}
