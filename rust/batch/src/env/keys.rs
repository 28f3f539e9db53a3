//! A hash of each seat's [`info_key`](bigtwo_core::View::info_key), kept up to date turn by turn.

use bigtwo_core::{CardSet, Deal, MAX_SEATS, Rules, Seat, Start, Turn};

use super::log::LoggedTurn;

/// The first 128 bits of the golden ratio's fraction, made odd so that multiplying is invertible.
const MULTIPLIER: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;

#[derive(Clone, Copy, Debug, Default)]
struct Hash(u128);

impl Hash {
    #[inline]
    fn add(&mut self, word: u128) {
        let product = (self.0 ^ word).wrapping_mul(MULTIPLIER);
        self.0 = product ^ product >> 64;
    }
}

impl Extend<u8> for Hash {
    fn extend<Bytes: IntoIterator<Item = u8>>(&mut self, bytes: Bytes) {
        // A `Start` is written a few bytes at a time. The leading 1 marks how many.
        let mut word = 1;
        for byte in bytes {
            word = word << 8 | u128::from(byte);
            if word >> 56 != 0 {
                self.add(std::mem::replace(&mut word, 1));
            }
        }
        self.add(word);
    }
}

/// Most turns look the same to every seat, so they are hashed once for all.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Keys {
    public: Hash,
    /// What each seat alone has seen, and when.
    private: [Hash; MAX_SEATS],
}

impl Keys {
    pub fn of(rules: &Rules, deal: &Deal, turns: &[Turn]) -> Keys {
        let mut keys = Keys { public: Hash(MULTIPLIER), ..Keys::default() };
        for seat in rules.seats().iter() {
            Start::of(rules, deal, seat).write_info_key(&mut keys.private[seat]);
        }
        turns.iter().for_each(|turn| keys.add(turn.into(), turn.drawn));
        keys
    }

    #[inline]
    pub fn add(&mut self, turn: LoggedTurn, drawn: CardSet) {
        if turn.is_public() {
            self.public.add(turn.0.into());
        }
        if !turn.is_public() || !drawn.is_empty() {
            let private = &mut self.private[turn.seat()];
            private.add(self.public.0);
            private.add(drawn.mask().into());
        }
    }

    #[inline]
    pub fn of_seat(&self, seat: Seat) -> [u64; 2] {
        let mut hash = self.private[seat];
        hash.add(self.public.0);
        [hash.0 as u64, (hash.0 >> 64) as u64]
    }
}
