//! The options of a table, as given. [`Rules::new`](crate::Rules::new) checks and compiles them.
//!
//! There are no defaults here: the Python package owns them, and `docs/rules.md` explains each option.

use std::str::FromStr;

use crate::InvalidOptions;
use crate::cards::SUIT_NAMES;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub players: usize,
    pub hand_size: usize,
    pub jokers: bool,
    pub spare_face_up: bool,
    pub suit_order: SuitOrder,
    pub dragon: bool,
    pub triples: bool,
    pub two_pair: bool,
    pub quads: Quads,
    /// Low to high.
    pub low_straights: Vec<Run>,
    /// Levels from low to high, each with the runs that share it.
    pub high_straights: Vec<Vec<Run>>,
    pub flush: Flush,
    pub straight_flush: StraightFlush,
    pub five_card_replies: FiveCardReplies,
    pub bombs: Bombs,
    pub bombs_out_of_turn: bool,
    pub direction: Direction,
    pub opening: Opening,
    pub passing: Passing,
    pub last_card: LastCard,
    pub top_card_finish: bool,
    pub announce: Announce,
    pub play_to_last: bool,
    pub draw_on_pass: DrawOnPass,
    pub reshuffle: bool,
}

/// The strength, 0 to 3, of each of the suits D C H S. Parsed from low to high, as in "CDHS".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SuitOrder(pub(crate) [u8; 4]);

impl FromStr for SuitOrder {
    type Err = InvalidOptions;

    fn from_str(text: &str) -> Result<SuitOrder, InvalidOptions> {
        match SUIT_NAMES.map(|suit| text.find(suit as char)) {
            [Some(d), Some(c), Some(h), Some(s)] if text.len() == 4 => {
                Ok(SuitOrder([d, c, h, s].map(|place| place as u8)))
            }
            _ => Err(InvalidOptions(vec![format!("{text:?} is no order of D, C, H and S")])),
        }
    }
}

macro_rules! choices {
    ($($name:ident { $($variant:ident = $text:literal),+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),+];
        }

        impl FromStr for $name {
            type Err = InvalidOptions;

            fn from_str(text: &str) -> Result<$name, InvalidOptions> {
                match text {
                    $($text => Ok($name::$variant),)+
                    _ => Err(InvalidOptions(vec![
                        format!("{text:?} is not one of {:?}", [$($text),+])
                    ])),
                }
            }
        }
    )+};
}

choices! {
    Run { AceToFive = "A2345", TwoToSix = "23456", JackToTwo = "JQKA2" }
    Quads { Kicker = "kicker", Bare = "bare", Both = "both" }
    Flush { SuitFirst = "suit_first", TopCard = "top_card", AllRanks = "all_ranks", Off = "off" }
    StraightFlush {
        AboveQuads = "above_quads", RoyalAboveQuads = "royal_above_quads", PlusTwo = "plus_two"
    }
    FiveCardReplies { AnyHigher = "any_higher", SameKind = "same_kind" }
    Bombs { Off = "off", Quads = "quads", StraightFlush = "straight_flush", Both = "both" }
    Direction { Anticlockwise = "anticlockwise", Clockwise = "clockwise", Alternate = "alternate" }
    Opening { IncludeLowest = "include_lowest", LowestAlone = "lowest_alone", Free = "free" }
    Passing { Free = "free", Locked = "locked", LockedSelfBeat = "locked_self_beat" }
    LastCard {
        Off = "off", Enforced = "enforced", Liable = "liable", LiableSingles = "liable_singles"
    }
    Announce { Off = "off", LastCard = "last_card", LastTwo = "last_two" }
    DrawOnPass { Off = "off", One = "one", PlaySize = "play_size" }
}

impl Options {
    pub(crate) fn deck_size(&self) -> usize {
        if self.jokers { 54 } else { 52 }
    }

    /// Everything that is wrong with the options.
    pub(crate) fn faults(&self) -> Vec<&'static str> {
        let left_over = self.deck_size().checked_sub(self.players.saturating_mul(self.hand_size));
        let runs = || self.low_straights.iter().chain(self.high_straights.iter().flatten());
        let draws = self.draw_on_pass != DrawOnPass::Off;
        let checks = [
            (!(2..=4).contains(&self.players), "players must be 2, 3 or 4"),
            (!(1..=26).contains(&self.hand_size), "hand_size must be 1 to 26"),
            (left_over.is_none(), "the deal needs more cards than the deck has"),
            (
                Run::ALL.iter().any(|run| runs().filter(|&listed| listed == run).count() > 1),
                "a run is listed twice",
            ),
            (self.high_straights.iter().any(Vec::is_empty), "a level of runs is empty"),
            (self.low_straights.contains(&Run::JackToTwo), "JQKA2 cannot be a low run"),
            (
                self.straight_flush == StraightFlush::PlusTwo && self.bombs != Bombs::Both,
                "plus_two needs both kinds of bomb",
            ),
            (
                self.quads == Quads::Bare && matches!(self.bombs, Bombs::Quads | Bombs::Both),
                "bare quads cannot be bombs",
            ),
            (self.bombs_out_of_turn && self.bombs == Bombs::Off, "bombs_out_of_turn needs bombs"),
            (
                draws && left_over.is_some_and(|cards| cards < self.players),
                "draw_on_pass needs a deal that leaves a stock",
            ),
            (self.reshuffle && !draws, "reshuffle needs draw_on_pass"),
        ];
        checks.into_iter().filter_map(|(faulty, fault)| faulty.then_some(fault)).collect()
    }
}
