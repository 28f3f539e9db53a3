//! The options of play, as given. [`Rules::new`](crate::Rules::new) checks and compiles them.
//!
//! Their names and values are those of a rules file, which `docs/rules.md` explains. The Python
//! package takes their defaults from here.

mod faults;
mod values;

pub use faults::{Fault, InvalidOptions};
use serde::{Deserialize, Serialize};
pub use values::*;

use crate::CardSet;

/// Declares each option with its default beside it.
macro_rules! options {
    ($($(#[$attribute:meta])+ $name:ident: $type:ty = $default:expr,)+) => {
        /// The options of the deal, the combinations and the turns. The default is the standard
        /// game, and an option that is missing when deserializing takes its default.
        ///
        /// ```
        /// use bigtwo_core::options::{Bombs, Options};
        ///
        /// let options = Options { players: 3, bombs: Bombs::Both, ..Options::default() };
        /// assert_eq!(options, serde_json::from_str(r#"{"players": 3, "bombs": "both"}"#)?);
        /// # Ok::<(), serde_json::Error>(())
        /// ```
        #[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Options {
            $($(#[$attribute])+ pub $name: $type,)+
        }

        impl Default for Options {
            fn default() -> Options {
                Options { $($name: $default,)+ }
            }
        }
    };
}

options! {
    /// 2, 3 or 4.
    players: usize = 4,
    /// The cards dealt to each seat, 1 to 26. None gives the usual number for so many players.
    hand_size: Option<usize> = None,
    /// Whether two wild cards join the deck.
    jokers: bool = false,
    /// The cards in play, jokers aside. The empty set means all 52.
    deck: CardSet = CardSet::EMPTY,
    /// Whether the other seats see the spare cards.
    spare_face_up: bool = true,
    /// What becomes of cards that are too few to go round.
    spares: SpareCards = SpareCards::ToLowest,
    /// The suits from low to high.
    suit_order: SuitOrder = SuitOrder::USUAL,
    /// Whether a hand of one card of each rank wins on the deal.
    dragon: bool = false,
    /// Other hands that win on the deal.
    instant_wins: Vec<InstantWin> = Vec::new(),

    /// Whether three of a rank may be played alone.
    triples: bool = true,
    /// Whether two pairs may be played together.
    two_pair: bool = false,
    /// How four of a rank are played.
    quads: Quads = Quads::Kicker,
    /// The runs that rank below 34567, low to high.
    low_straights: Vec<Run> = vec![Run::AceToFive, Run::TwoToSix],
    /// The levels above TJQKA, low to high, each with the runs that share it.
    #[serde(deserialize_with = "values::read_levels", serialize_with = "values::write_levels")]
    high_straights: Vec<Vec<Run>> = Vec::new(),
    /// Whose suit breaks a tie between runs that hold a 2.
    deciding_card: DecidingCard = DecidingCard::ByLevel,
    /// How flushes compare.
    flush: Flush = Flush::SuitFirst,
    /// How straight flushes are played, and where they rank.
    straight_flush: StraightFlush = StraightFlush::AboveQuads,
    /// How two straight flushes compare.
    straight_flush_order: StraightFlushOrder = StraightFlushOrder::RunFirst,
    /// Which kinds answer a straight, a flush or a full house.
    five_card_replies: FiveCardReplies = FiveCardReplies::AnyHigher,
    /// The honour hands that beat plays of any size.
    bombs: Bombs = Bombs::Off,
    /// Whether a bomb may be played before its holder's turn.
    bombs_out_of_turn: bool = false,

    /// The way that turns go.
    direction: Direction = Direction::Anticlockwise,
    /// What the holder of the lowest card must open with.
    opening: Opening = Opening::IncludeLowest,
    /// Whether a pass locks the seat out of the trick.
    passing: Passing = Passing::Free,
    /// What a seat must do when the next seat has one card.
    last_card: LastCard = LastCard::Off,
    /// Whether a seat may go out on the deck's highest card as a single.
    top_card_finish: bool = true,
    /// Other cards that a seat may not go out on as a single.
    banned_last_singles: CardSet = CardSet::EMPTY,
    /// Which plays must be announced.
    announce: Announce = Announce::Off,
    /// Whether play goes on until only one seat has cards.
    play_to_last: bool = false,
    /// What a seat draws when it passes on another's play.
    draw_on_pass: DrawOnPass = DrawOnPass::Off,
    /// Whether an empty stock is refilled from finished tricks.
    reshuffle: bool = false,
}

/// How a deal divides the deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DealSizes {
    /// All the cards in play, jokers included.
    pub deck: usize,
    /// The cards dealt to each seat.
    pub hand: usize,
    /// The leftover cards that join a hand.
    pub spares: usize,
    /// The leftover cards that stay face down.
    pub stock: usize,
}

impl Options {
    /// All the cards in play, jokers included.
    pub fn cards(&self) -> CardSet {
        let naturals = if self.deck.is_empty() { CardSet::NATURALS } else { self.deck.naturals() };
        if self.jokers { naturals | CardSet::JOKERS } else { naturals }
    }

    /// Whether four of a rank alone are an honour hand and a bomb, in the place of quads.
    pub fn has_bare_bombs(&self) -> bool {
        self.quads == Quads::Bare && matches!(self.bombs, Bombs::Quads | Bombs::Both)
    }

    /// How a deal divides the deck. Nothing is left over if the deck is too small.
    pub fn deal_sizes(&self) -> DealSizes {
        let deck = self.cards().len();
        let usual = match self.players {
            2 => 17,
            3 => 17 + usize::from(self.jokers),
            _ => 13,
        };
        let hand = self.hand_size.unwrap_or((deck / self.players.max(1)).clamp(1, usual));
        let left_over = usize::saturating_sub(deck, self.players.saturating_mul(hand));
        let are_spares = self.spares == SpareCards::ToLowest && left_over < self.players;
        let spares = if are_spares { left_over } else { 0 };
        DealSizes { deck, hand, spares, stock: left_over - spares }
    }
}
