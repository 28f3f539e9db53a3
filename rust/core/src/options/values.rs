//! The values that options take.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::cards::SUIT_NAMES;

/// An order of the suits, parsed from low to high as in "CDHS".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct SuitOrder(
    /// The strength, 0 to 3, of each of the suits D C H S.
    pub(crate) [u8; 4],
);

impl SuitOrder {
    /// "DCHS", which is also the order of the bits in a [`CardSet`](crate::CardSet).
    pub const USUAL: SuitOrder = SuitOrder([0, 1, 2, 3]);
}

/// Text that cannot be parsed as a [`SuitOrder`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no order of D, C, H and S")]
pub struct NotSuitOrder(String);

impl FromStr for SuitOrder {
    type Err = NotSuitOrder;

    fn from_str(text: &str) -> Result<SuitOrder, NotSuitOrder> {
        match SUIT_NAMES.map(|suit| text.find(suit as char)) {
            [Some(d), Some(c), Some(h), Some(s)] if text.len() == 4 => {
                Ok(SuitOrder([d, c, h, s].map(|place| place as u8)))
            }
            _ => Err(NotSuitOrder(text.into())),
        }
    }
}

impl TryFrom<String> for SuitOrder {
    type Error = NotSuitOrder;

    fn try_from(text: String) -> Result<SuitOrder, NotSuitOrder> {
        text.parse()
    }
}

impl From<SuitOrder> for String {
    fn from(order: SuitOrder) -> String {
        let mut suits = [0, 1, 2, 3];
        suits.sort_by_key(|&suit| order.0[suit]);
        suits.iter().map(|&suit| char::from(SUIT_NAMES[suit])).collect()
    }
}

/// A run that holds a 2, and so is a straight only where the options list it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Run {
    /// A2345.
    #[serde(rename = "A2345")]
    AceToFive = 0,
    /// 23456.
    #[serde(rename = "23456")]
    TwoToSix = 1,
    /// JQKA2, which is never low.
    #[serde(rename = "JQKA2")]
    JackToTwo = 10,
    /// QKA23, which is never low.
    #[serde(rename = "QKA23")]
    QueenToThree = 11,
    /// KA234, which is never low.
    #[serde(rename = "KA234")]
    KingToFour = 12,
}

impl Run {
    pub(crate) const ALL: [Run; 5] =
        [Run::AceToFive, Run::TwoToSix, Run::JackToTwo, Run::QueenToThree, Run::KingToFour];

    /// The place of its first card on the ring A 2 3 … K.
    pub(crate) fn start(self) -> usize {
        self as usize
    }

    pub(crate) fn may_be_low(self) -> bool {
        matches!(self, Run::AceToFive | Run::TwoToSix)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&"A23456789TJQKA234"[self.start()..][..5])
    }
}

/// Reads levels such as "A2345=23456".
pub(super) fn read_levels<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Vec<Run>>, D::Error> {
    let read_run = |name: &str| Run::deserialize(name.into_deserializer());
    let levels = Vec::<String>::deserialize(from)?;
    levels.iter().map(|level| level.split('=').map(read_run).collect()).collect()
}

pub(super) fn write_levels<S: Serializer>(levels: &[Vec<Run>], to: S) -> Result<S::Ok, S::Error> {
    let write = |level: &Vec<Run>| level.iter().map(Run::to_string).collect::<Vec<_>>().join("=");
    to.collect_seq(levels.iter().map(write))
}

/// A hand that wins on the deal. A later one beats an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum InstantWin {
    /// Six pairs. Four of a rank count as two pairs.
    SixPairs,
    /// All four 2s.
    FourTwos,
    /// Exactly one card of each rank. A rules file sets it with the option `dragon`.
    #[serde(skip_deserializing)]
    Dragon,
}

/// Declares options of a few named values, which a rules file spells in snake case.
macro_rules! named_values {
    ($($name:ident for $option:ident { $($(#[$doc:meta])+ $value:ident,)+ })+) => {$(
        #[doc = concat!("The values of [`", stringify!($option), "`](super::Options::", stringify!($option), ").")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($(#[$doc])+ $value,)+ }
    )+};
}

named_values! {
    SpareCards for spares {
        /// They join the hand that was dealt the lowest card.
        ToLowest,
        /// They are a stock.
        Unused,
    }
    Quads for quads {
        /// With any fifth card.
        Kicker,
        /// Alone, as a play of four cards.
        Bare,
        /// Either way.
        Both,
    }
    DecidingCard for deciding_card {
        /// The last card of a low run, and the 2 of a high one.
        ByLevel,
        /// The 2.
        Two,
        /// The run's last card, such as the 5 of A2345.
        Last,
    }
    Flush for flush {
        /// By suit, then by top rank.
        SuitFirst,
        /// By top rank, then by suit.
        TopCard,
        /// By all five ranks from the top, then by suit.
        AllRanks,
        /// Flushes are not allowed.
        Off,
    }
    StraightFlush for straight_flush {
        /// Each beats quads.
        AboveQuads,
        /// TJQKA beats quads, and the others lie between full houses and quads.
        RoyalAboveQuads,
        /// It is played as seven cards, with any two extra.
        PlusTwo,
    }
    StraightFlushOrder for straight_flush_order {
        /// By run, then by suit.
        RunFirst,
        /// By suit, then by run.
        SuitFirst,
    }
    FiveCardReplies for five_card_replies {
        /// The same kind or any higher one.
        AnyHigher,
        /// The same kind or an honour hand.
        SameKind,
    }
    Bombs for bombs {
        /// None.
        Off,
        /// Four of a rank: with a fifth card, or alone if `quads` is `Bare`.
        Quads,
        /// Straight flushes.
        StraightFlush,
        /// Quads and straight flushes.
        Both,
    }
    Direction for direction {
        /// To the seat with the next higher number.
        Anticlockwise,
        /// To the seat with the next lower number.
        Clockwise,
        /// Anticlockwise in a match's first hand, and then each way in turn.
        Alternate,
    }
    Opening for opening {
        /// A play that has the lowest card.
        IncludeLowest,
        /// The lowest card as a single.
        LowestAlone,
        /// Any play.
        Free,
    }
    Passing for passing {
        /// A pass applies to that turn only.
        Free,
        /// A pass locks the seat until the table clears.
        Locked,
        /// As `Locked`, and once all others are locked the owner may beat their own play.
        LockedSelfBeat,
    }
    LastCard for last_card {
        /// Nothing.
        Off,
        /// Its only legal single is its highest card, and it may not pass while that is legal.
        Enforced,
        /// It risks liability if it plays a lower single, passes on a single that it can beat, or
        /// leads a single when it has a larger play.
        Liable,
        /// It risks liability only if it plays a single that is not its highest card.
        LiableSingles,
        /// Its only legal single is its highest card, but it may pass.
        HighestSingle,
    }
    Announce for announce {
        /// None.
        Off,
        /// Those that leave one card.
        LastCard,
        /// Those that leave one card or two.
        LastTwo,
    }
    DrawOnPass for draw_on_pass {
        /// Nothing.
        Off,
        /// One card.
        One,
        /// As many cards as the play has.
        PlaySize,
    }
}

impl LastCard {
    /// Whether the highest card is the only legal single of a seat on duty.
    #[inline]
    pub fn forces_highest(self) -> bool {
        matches!(self, LastCard::Enforced | LastCard::HighestSingle)
    }

    /// Whether a breach of the duty is legal, and can make a seat liable.
    #[inline]
    pub fn has_liability(self) -> bool {
        matches!(self, LastCard::Liable | LastCard::LiableSingles)
    }
}
