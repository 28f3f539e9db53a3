//! A set of cards, read as a play.

use std::fmt;
use std::hint::select_unpredictable;

use crate::CardSet;

/// What a move is. Plays of one size go from the weakest kind to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// No cards.
    Pass,
    /// One card.
    Single,
    /// Two of a rank.
    Pair,
    /// Three of a rank.
    Triple,
    /// Two pairs of different ranks.
    TwoPair,
    /// Four of a rank, alone.
    BareQuads,
    /// Five in a run.
    Straight,
    /// Five of a suit.
    Flush,
    /// A triple and a pair.
    FullHouse,
    /// Four of a rank, with any fifth card.
    Quads,
    /// A run in one suit, with two more cards where the rules say so.
    StraightFlush,
}

impl Kind {
    /// Every kind, in order.
    pub const ALL: [Kind; 11] = {
        use Kind::*;
        [
            Pass,
            Single,
            Pair,
            Triple,
            TwoPair,
            BareQuads,
            Straight,
            Flush,
            FullHouse,
            Quads,
            StraightFlush,
        ]
    };

    /// Its name in the manual, such as "full_house".
    pub fn name(self) -> &'static str {
        match self {
            Kind::Pass => "pass",
            Kind::Single => "single",
            Kind::Pair => "pair",
            Kind::Triple => "triple",
            Kind::TwoPair => "two_pair",
            Kind::BareQuads => "bare_quads",
            Kind::Straight => "straight",
            Kind::Flush => "flush",
            Kind::FullHouse => "full_house",
            Kind::Quads => "quads",
            Kind::StraightFlush => "straight_flush",
        }
    }

    /// Whether it is quads or a straight flush. For bare quads, see [`Play::is_honour`].
    #[inline]
    pub fn is_honour(self) -> bool {
        self >= Kind::Quads
    }

    /// The kind's bit in a set of kinds.
    #[inline]
    pub(crate) const fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// The plays that earn a bonus in Indonesian scoring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Special {
    /// Four of any rank but the 2, bare or not.
    FourOfAKind,
    /// Any straight flush.
    StraightFlush,
    /// Four 2s, bare or not.
    FourTwos,
}

/// A move: a pass, or cards with their kind and strength under some rules.
///
/// Plays sort by size, kind, strength and mask, but bare quads that are bombs sort where quads
/// would. That is not "beats": see [`Rules::beats`](crate::Rules::beats).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Play {
    /// The tier in the high 16 bits, and the grade in the low 16. The tier orders sizes and kinds,
    /// and the grade orders plays within a tier.
    power: u32,
    cards: CardSet,
}

/// A kind's tier is twice its number. This odd tier is for straight flushes that rank below quads.
const LOW_STRAIGHT_FLUSH_TIER: usize = 2 * Kind::Quads as usize - 1;
/// The odd tier for bare quads that are an honour hand.
const BARE_BOMB_TIER: usize = 2 * Kind::Quads as usize + 1;

static KIND_OF_TIER: [Kind; 32] = {
    let mut kinds = [Kind::Pass; 32];
    let mut kind = 0;
    while kind < Kind::ALL.len() {
        kinds[2 * kind] = Kind::ALL[kind];
        kind += 1;
    }
    kinds[LOW_STRAIGHT_FLUSH_TIER] = Kind::StraightFlush;
    kinds[BARE_BOMB_TIER] = Kind::BareQuads;
    kinds
};

impl Play {
    /// The pass. As a table, it stands for a lead.
    pub const PASS: Play = Play { power: 0, cards: CardSet::EMPTY };

    #[inline]
    pub(crate) fn new(cards: CardSet, kind: Kind, grade: usize) -> Play {
        Play { power: Play::power_of(kind, grade), cards }
    }

    /// None if the power's tier is 0, which means that the cards make no play.
    #[inline]
    pub(crate) fn with_power(cards: CardSet, power: u32) -> Option<Play> {
        (power >> 16 != 0).then_some(Play { power, cards })
    }

    /// A straight flush that ranks between the full houses and quads.
    #[inline]
    pub(crate) fn below_quads(self) -> Play {
        Play { power: (LOW_STRAIGHT_FLUSH_TIER << 16 | self.grade()) as u32, ..self }
    }

    #[inline]
    pub(crate) const fn power_of(kind: Kind, grade: usize) -> u32 {
        (2 * kind as u32) << 16 | grade as u32
    }

    /// The power of the lowest bare quads.
    pub(crate) const fn power_of_bare_quads(are_bombs: bool) -> u32 {
        if are_bombs { (BARE_BOMB_TIER << 16) as u32 } else { Play::power_of(Kind::BareQuads, 0) }
    }

    /// Chooses field by field, which keeps both plays in registers and needs no branch.
    #[inline]
    pub(crate) fn select(condition: bool, then: Play, otherwise: Play) -> Play {
        Play {
            power: select_unpredictable(condition, then.power, otherwise.power),
            cards: select_unpredictable(condition, then.cards, otherwise.cards),
        }
    }

    /// The cards that it lays down.
    #[inline]
    pub fn cards(self) -> CardSet {
        self.cards
    }

    /// What the cards are read as.
    #[inline]
    pub fn kind(self) -> Kind {
        KIND_OF_TIER[(self.power >> 16) as usize % 32]
    }

    /// The power without the grade. Straight flushes above and below quads have different tiers.
    #[inline]
    pub fn tier(self) -> u32 {
        self.power >> 16
    }

    /// Whether it is an honour hand under the rules that it was read by.
    #[inline]
    pub fn is_honour(self) -> bool {
        self.tier() >= LOW_STRAIGHT_FLUSH_TIER as u32
    }

    /// The key of the order in which moves are listed: by size, then kind, strength and mask.
    #[inline]
    pub fn listing_key(self) -> (usize, Play) {
        (self.cards.len(), self)
    }

    /// Whether it has no cards.
    #[inline]
    pub fn is_pass(self) -> bool {
        self.cards.is_empty()
    }

    /// Of two plays, only the one with more power can beat the other.
    #[inline]
    pub fn power(self) -> u32 {
        self.power
    }

    /// The strength within the kind. For singles, pairs and two pair it is the top card's, 0 to 51;
    /// for triples, full houses and quads, the rank.
    #[inline]
    pub fn grade(self) -> usize {
        usize::from(self.power as u16)
    }

    /// Which special play it is, if any.
    #[inline]
    pub fn special(self) -> Option<Special> {
        match self.kind() {
            Kind::Quads | Kind::BareQuads if self.grade() == 12 => Some(Special::FourTwos),
            Kind::Quads | Kind::BareQuads => Some(Special::FourOfAKind),
            Kind::StraightFlush => Some(Special::StraightFlush),
            _ => None,
        }
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_pass() { f.write_str("pass") } else { self.cards.fmt(f) }
    }
}

impl fmt::Debug for Play {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{:?}", self.kind().name(), self.cards)
    }
}
