//! Cards and sets of cards.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::cpu::Cpu;

const RANK_NAMES: &[u8; 13] = b"3456789TJQKA2";
pub(crate) const SUIT_NAMES: &[u8; 4] = b"DCHS";

/// The lowest of each rank's four bits.
pub(crate) const LANES: u64 = 0x1_1111_1111_1111;

/// `4 * rank + suit`, with ranks 3…2 as 0…12 and suits D C H S as 0…3. The jokers are 52 and 53.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Card(pub(crate) u8);

impl Card {
    /// None unless the index is below 54.
    pub fn new(index: usize) -> Option<Card> {
        (index < 54).then_some(Card(index as u8))
    }

    /// Its bit in a [`CardSet`], 0 to 53.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// 0 for a 3 up to 12 for a 2; 13 for a joker.
    #[inline]
    pub fn rank(self) -> usize {
        self.index() / 4
    }

    /// 0 to 3 for D, C, H and S, whatever the suit order.
    #[inline]
    pub fn suit(self) -> usize {
        self.index() % 4
    }

    /// The set of just this card.
    #[inline]
    pub fn alone(self) -> CardSet {
        CardSet(1 << self.0)
    }

    fn from_name(name: &str) -> Option<Card> {
        match *name.as_bytes() {
            [b'X', b'1'] => Some(Card(52)),
            [b'X', b'2'] => Some(Card(53)),
            [rank, suit] => {
                let rank = RANK_NAMES.iter().position(|&known| known == rank)?;
                let suit = SUIT_NAMES.iter().position(|&known| known == suit)?;
                Card::new(4 * rank + suit)
            }
            _ => None,
        }
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match RANK_NAMES.get(self.rank()) {
            Some(&rank) => write!(f, "{}{}", rank as char, SUIT_NAMES[self.suit()] as char),
            None => write!(f, "X{}", self.suit() + 1),
        }
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of cards, one bit a [`Card`]. The bits mean the same under every suit order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CardSet(pub(crate) u64);

impl CardSet {
    /// No cards, which as a move is a pass.
    pub const EMPTY: CardSet = CardSet(0);
    /// The 52 cards other than the jokers.
    pub const NATURALS: CardSet = CardSet((1 << 52) - 1);
    /// X1 and X2.
    pub const JOKERS: CardSet = CardSet(3 << 52);
    /// The 52 cards and both jokers.
    pub const ALL: CardSet = CardSet((1 << 54) - 1);
    /// The four 2s.
    pub const TWOS: CardSet = CardSet::of_rank(12);

    /// None if the mask has a bit above 53.
    #[inline]
    pub const fn new(mask: u64) -> Option<CardSet> {
        if mask >> 54 == 0 { Some(CardSet(mask)) } else { None }
    }

    /// The cards of a [rank](Card::rank), 0 to 13.
    #[inline]
    pub const fn of_rank(rank: usize) -> CardSet {
        CardSet(15 << (4 * rank) & CardSet::ALL.0)
    }

    /// The 13 cards of a [suit](Card::suit).
    #[inline]
    pub const fn of_suit(suit: usize) -> CardSet {
        CardSet(LANES << (suit % 4))
    }

    /// One bit at each card's [index](Card::index).
    #[inline]
    pub const fn mask(self) -> u64 {
        self.0
    }

    /// How many cards there are.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has all of the other cards.
    #[inline]
    pub const fn contains(self, other: CardSet) -> bool {
        other.0 & !self.0 == 0
    }

    /// Whether it has any of the other cards.
    #[inline]
    pub const fn intersects(self, other: CardSet) -> bool {
        self.0 & other.0 != 0
    }

    /// The cards without the jokers.
    #[inline]
    pub fn naturals(self) -> CardSet {
        self & CardSet::NATURALS
    }

    /// The jokers among the cards.
    #[inline]
    pub fn jokers(self) -> CardSet {
        self & CardSet::JOKERS
    }

    /// Whether either joker is among the cards.
    #[inline]
    pub fn has_joker(self) -> bool {
        self.intersects(CardSet::JOKERS)
    }

    /// The first card in mask order.
    #[inline]
    pub fn first(self) -> Option<Card> {
        (self.0 != 0).then(|| Card(self.0.trailing_zeros() as u8))
    }

    /// The last card in mask order.
    #[inline]
    pub fn last(self) -> Option<Card> {
        self.0.checked_ilog2().map(|index| Card(index as u8))
    }

    /// Card `n` in mask order, alone; no cards if there are too few.
    #[doc(hidden)]
    #[inline(always)]
    pub fn nth(self, cpu: impl Cpu, n: u32) -> CardSet {
        CardSet(cpu.nth_bit(self.0, n))
    }

    /// The cards in mask order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Card> {
        bits(self.0).map(|bit| Card(bit.trailing_zeros() as u8))
    }

    /// The ranks held at least once, twice, three times and four times. Jokers are ignored.
    #[inline]
    pub fn ranks_held(self) -> [RankSet; 4] {
        let lane = |suit: u32| self.0 >> suit & LANES;
        let (d, c, h, s) = (lane(0), lane(1), lane(2), lane(3));
        let (low_any, low_both, high_any, high_both) = (d | c, d & c, h | s, h & s);
        [
            RankSet(low_any | high_any),
            RankSet(low_any & high_any | low_both | high_both),
            RankSet(low_both & high_any | high_both & low_any),
            RankSet(low_both & high_both),
        ]
    }

    /// The ranks held. Jokers are ignored.
    #[inline]
    pub fn ranks(self) -> RankSet {
        let halves = self.0 | self.0 >> 2;
        RankSet((halves | halves >> 1) & LANES)
    }

    /// The number of suits in which all of these ranks are held.
    #[inline]
    pub(crate) fn suits_with(self, ranks: RankSet) -> u32 {
        let has = |suit: u32| u32::from(self.contains(CardSet(ranks.0 << suit)));
        has(0) + has(1) + has(2) + has(3)
    }

    /// Whether the cards, jokers aside, are all of one suit.
    #[inline]
    pub fn is_suited(self) -> bool {
        CardSet::of_suit(self.0.trailing_zeros() as usize).contains(self.naturals())
    }
}

/// A set of ranks, with rank `r` at bit `4 * r`, so that it lines up with a [`CardSet`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RankSet(pub(crate) u64);

impl RankSet {
    /// How many ranks there are.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// All four suits of each rank.
    #[inline]
    pub fn cards(self) -> CardSet {
        CardSet(self.0 * 15)
    }

    /// All but the lowest rank.
    #[inline]
    pub fn without_lowest(self) -> RankSet {
        RankSet(self.0 & self.0.wrapping_sub(1))
    }

    /// All but the highest rank.
    #[inline]
    pub fn without_highest(self) -> RankSet {
        RankSet(self.0 & !(1 << (4 * self.top())))
    }

    /// The highest rank; 0 if there is none.
    #[inline]
    pub fn top(self) -> usize {
        (self.0 | 1).ilog2() as usize / 4
    }

    /// The [ranks](Card::rank) from low to high.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        bits(self.0).map(|bit| bit.trailing_zeros() as usize / 4)
    }
}

/// Each set bit of a mask on its own, lowest first.
#[inline]
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lowest = mask & mask.wrapping_neg();
            mask &= mask.wrapping_sub(1);
            (lowest != 0).then_some(lowest)
        },
    )
}

macro_rules! set_operators {
    ($set:ident) => {
        impl BitOr for $set {
            type Output = $set;
            #[inline]
            fn bitor(self, other: $set) -> $set {
                $set(self.0 | other.0)
            }
        }

        impl BitAnd for $set {
            type Output = $set;
            #[inline]
            fn bitand(self, other: $set) -> $set {
                $set(self.0 & other.0)
            }
        }

        impl Sub for $set {
            type Output = $set;
            #[inline]
            fn sub(self, other: $set) -> $set {
                $set(self.0 & !other.0)
            }
        }

        impl BitOrAssign for $set {
            #[inline]
            fn bitor_assign(&mut self, other: $set) {
                *self = *self | other;
            }
        }

        impl SubAssign for $set {
            #[inline]
            fn sub_assign(&mut self, other: $set) {
                *self = *self - other;
            }
        }
    };
}
pub(crate) use set_operators;

set_operators!(CardSet);
set_operators!(RankSet);

impl FromIterator<Card> for CardSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> CardSet {
        cards.into_iter().map(Card::alone).collect()
    }
}

/// The union of the sets.
impl FromIterator<CardSet> for CardSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = CardSet>>(sets: I) -> CardSet {
        sets.into_iter().fold(CardSet::EMPTY, BitOr::bitor)
    }
}

impl fmt::Display for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, card) in self.iter().enumerate() {
            write!(f, "{}{card}", if position == 0 { "" } else { " " })?;
        }
        Ok(())
    }
}

impl fmt::Debug for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{self}]")
    }
}

/// Text that cannot be parsed as a [`CardSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected different cards with single spaces between them, such as \"3D TH X1\"")]
pub struct NotCards;

/// Reads canonical text only: "3D TH X1", or "pass" or "" for no cards.
impl FromStr for CardSet {
    type Err = NotCards;

    fn from_str(text: &str) -> Result<CardSet, NotCards> {
        if text.is_empty() || text == "pass" {
            return Ok(CardSet::EMPTY);
        }
        text.split(' ').try_fold(CardSet::EMPTY, |cards, name| {
            let card = Card::from_name(name).ok_or(NotCards)?.alone();
            if cards.contains(card) { Err(NotCards) } else { Ok(cards | card) }
        })
    }
}

/// From canonical text.
impl<'de> Deserialize<'de> for CardSet {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<CardSet, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

impl Serialize for CardSet {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}
