//! Options, compiled once into masks and small tables.

use std::fmt::Display;

use crate::cards::LANES;
use crate::classify::FivePowers;
use crate::options::*;
use crate::runs::Runs;
use crate::{Card, CardSet, Kind, MAX_SEATS, Play, Rotation, Scoring, Seat, SeatSet};

/// Cards that the rules' deck lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place} has {cards}, but {}", match cards.naturals().is_empty() {
    true => "the rules have no jokers",
    false => "that is not in the rules' deck",
})]
pub struct NotInDeck {
    place: String,
    cards: CardSet,
}

/// [`Options`] that have been checked and compiled, with a [`Scoring`]. The default is the standard
/// game, with a point for winning.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) options: Options,
    pub(crate) scoring: Scoring,
    deal_sizes: DealSizes,
    deck: CardSet,
    /// Each card of the deck as a set, in mask order. It is padded to 64, so that indexing with
    /// `% 64` needs no bounds check.
    pub(crate) sorted_deck: [CardSet; 64],
    /// The deck's lowest and highest card.
    pub(crate) lowest_card: CardSet,
    pub(crate) top_card: CardSet,
    /// The hands that win on the deal, the best first.
    pub(crate) instant_wins: Vec<InstantWin>,
    /// The power of four 3s alone.
    pub(crate) lowest_bare_quads: u32,
    pub(crate) runs: Runs,
    pub(crate) fives: FivePowers,
    /// Each card's place in the order of singles, 0 to 51.
    strength: [u8; 64],
    /// For each strength, the cards that are stronger.
    above_strength: [CardSet; 64],
    /// For each card, the cards that are stronger.
    above_card: [CardSet; 64],
    /// For each set of suits, the weakest and the strongest.
    suit_range: [(u8, u8); 16],
    /// By rotation and first seat.
    turn_orders: [[[Seat; MAX_SEATS]; MAX_SEATS]; 2],
    /// By rotation, first seat and set: see [`Rules::members_in_turn_order`].
    members: [[[[u8; MAX_SEATS]; 16]; MAX_SEATS]; 2],
    /// The kinds that can be made.
    pub(crate) kinds: u16,
    /// For each kind on the table, the kinds that beat it if they have more power.
    answers: [u16; 16],
    /// The kinds that beat plays of any size.
    pub(crate) bombs: u16,
    /// The cards that may not finish a hand alone.
    banned_finish: CardSet,
    /// The cards that a seat can hold as its last without changing anyone's legal moves.
    calm_last_cards: CardSet,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::new(Options::default()).expect("the standard game is valid")
    }
}

impl Rules {
    /// Checks and compiles the options. The error has every fault.
    pub fn new(options: Options) -> Result<Rules, InvalidOptions> {
        let faults = options.faults();
        if !faults.is_empty() {
            return Err(InvalidOptions(faults));
        }

        let suits = options.suit_order.0;
        let strength: [u8; 64] = std::array::from_fn(|card| {
            let suits = if card < 52 { suits } else { SuitOrder::USUAL.0 };
            card as u8 / 4 * 4 + suits[card % 4]
        });
        let above_strength: [CardSet; 64] = std::array::from_fn(|floor| {
            let stronger = |card: &Card| usize::from(strength[card.index()]) > floor;
            CardSet::NATURALS.iter().filter(stronger).collect()
        });
        let suit_range = std::array::from_fn(|set| {
            let held = || (0..4u8).filter(|suit| set >> suit & 1 == 1);
            let key = |&suit: &u8| suits[usize::from(suit)];
            (held().min_by_key(key).unwrap_or(0), held().max_by_key(key).unwrap_or(0))
        });
        let kinds = kinds_where(|kind| match kind {
            Kind::Pass => false,
            Kind::Triple => options.triples,
            Kind::TwoPair => options.two_pair,
            Kind::BareQuads => options.quads != Quads::Kicker,
            Kind::Flush => options.flush != Flush::Off,
            Kind::Quads => options.quads != Quads::Bare,
            _ => true,
        });
        let quads = if options.has_bare_bombs() { Kind::BareQuads } else { Kind::Quads };
        let bombs = match options.bombs {
            Bombs::Off => 0,
            Bombs::Quads => quads.bit(),
            Bombs::StraightFlush => Kind::StraightFlush.bit(),
            Bombs::Both => quads.bit() | Kind::StraightFlush.bit(),
        };
        let mut answers = [0; 16];
        for table in Kind::ALL {
            let usual = kinds_where(|kind| answers_by_size(&options, kind, table));
            answers[table as usize] = (usual | bombs) & kinds;
        }

        let deck = options.cards();
        let (naturals, place) = (|| deck.naturals().iter(), |card: &Card| strength[card.index()]);
        let [lowest_card, top_card] = [naturals().min_by_key(place), naturals().max_by_key(place)]
            .map(|card| card.map_or(CardSet::EMPTY, Card::alone));
        let banned_top = if options.top_card_finish { CardSet::EMPTY } else { top_card };
        let banned_finish = options.banned_last_singles.naturals() | banned_top;
        let mut sorted_deck = [CardSet::EMPTY; 64];
        sorted_deck.iter_mut().zip(deck.iter()).for_each(|(place, card)| *place = card.alone());

        let mut instant_wins = options.instant_wins.clone();
        instant_wins.extend(options.dragon.then_some(InstantWin::Dragon));
        instant_wins.sort_unstable_by(|a, b| b.cmp(a));

        let turn_orders = [Rotation::Anticlockwise, Rotation::Clockwise]
            .map(|rotation| Seat::ALL.map(|first| first.turn_order(options.players, rotation)));
        let members = |order: [Seat; MAX_SEATS]| {
            std::array::from_fn(|set| order.map(|seat| (set >> seat.index() & 1) as u8))
        };

        Ok(Rules {
            turn_orders,
            members: turn_orders.map(|orders| orders.map(members)),
            scoring: Scoring::for_winning(),
            runs: Runs::new(&options),
            fives: FivePowers::new(&options),
            above_card: strength.map(|place| above_strength[usize::from(place)]),
            banned_finish,
            deal_sizes: options.deal_sizes(),
            deck,
            sorted_deck,
            lowest_card,
            top_card,
            instant_wins,
            lowest_bare_quads: Play::power_of_bare_quads(options.has_bare_bombs()),
            calm_last_cards: match options.last_card {
                LastCard::Off => CardSet::NATURALS - banned_finish,
                _ => CardSet::EMPTY,
            },
            options,
            strength,
            above_strength,
            suit_range,
            kinds,
            answers,
            bombs,
        })
    }

    /// The options that they were made from.
    #[inline]
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// How many seats there are.
    #[inline]
    pub fn players(&self) -> usize {
        self.options.players
    }

    /// All the seats.
    #[inline]
    pub fn seats(&self) -> SeatSet {
        SeatSet::all(self.players())
    }

    /// The seat with this number, if there is one.
    pub fn seat(&self, index: usize) -> Option<Seat> {
        Seat::new(index, self.players())
    }

    /// All the cards in play, jokers included.
    #[inline]
    pub fn deck(&self) -> CardSet {
        self.deck
    }

    /// Refuses cards that the deck lacks. The error says that `place` has them.
    pub fn check_deck(&self, place: impl Display, cards: CardSet) -> Result<(), NotInDeck> {
        if self.deck().contains(cards) {
            Ok(())
        } else {
            Err(NotInDeck { place: place.to_string(), cards: cards - self.deck })
        }
    }

    /// How a deal divides the deck.
    #[inline]
    pub fn deal_sizes(&self) -> DealSizes {
        self.deal_sizes
    }

    /// The cards dealt to each seat, whether the options set that or not.
    #[inline]
    pub fn hand_size(&self) -> usize {
        self.deal_sizes.hand
    }

    /// The way that turns go in a single hand, or the first of a match.
    #[inline]
    pub fn rotation(&self) -> Rotation {
        self.rotation_of_hand(0)
    }

    /// The way that turns go in a hand of a match, counting from 0.
    #[inline]
    pub fn rotation_of_hand(&self, number: u64) -> Rotation {
        match self.options.direction {
            Direction::Clockwise => Rotation::Clockwise,
            Direction::Alternate if number % 2 == 1 => Rotation::Clockwise,
            Direction::Anticlockwise | Direction::Alternate => Rotation::Anticlockwise,
        }
    }

    /// Whether `seat` sees the spare cards that `holder` takes.
    #[inline]
    pub fn sees_spares(&self, seat: Seat, holder: Seat) -> bool {
        self.options.spare_face_up || seat == holder
    }

    /// The seats in the order that they play from `first` on, and then any that the table lacks.
    #[inline]
    pub fn turn_order(&self, first: Seat, rotation: Rotation) -> [Seat; MAX_SEATS] {
        self.turn_orders[rotation as usize][first]
    }

    /// For each seat of that order, 1 if it is in the set, and else 0.
    #[inline]
    pub(crate) fn members_in_turn_order(
        &self,
        set: SeatSet,
        first: Seat,
        rotation: Rotation,
    ) -> [u8; MAX_SEATS] {
        self.members[rotation as usize][first][usize::from(set.mask() % 16)]
    }

    /// Whether `play` may be played on `table`. Every play beats a pass, which stands for a lead.
    #[inline]
    pub fn beats(&self, play: Play, table: Play) -> bool {
        (play.power() > table.power()) & (self.answers_to(table) & play.kind().bit() != 0)
    }

    #[inline]
    pub(crate) fn answers_to(&self, table: Play) -> u16 {
        self.answers[table.kind() as usize]
    }

    /// Whether plays of this kind can be made.
    #[inline]
    pub fn allows(&self, kind: Kind) -> bool {
        self.kinds & kind.bit() != 0
    }

    /// The cards that may not finish a hand alone.
    #[inline]
    pub fn banned_finish(&self) -> CardSet {
        self.banned_finish
    }

    /// Whether the hand is one card, and that may not be played.
    #[inline]
    pub fn is_banned_finish(&self, hand: CardSet) -> bool {
        self.banned_finish.contains(hand) && hand.len() == 1
    }

    /// Whether the hand has two cards or more, or one of `calm_last_cards`.
    #[inline]
    pub(crate) fn is_calm_to_hold(&self, hand: CardSet) -> bool {
        hand.0 & (hand.0.wrapping_sub(1) | self.calm_last_cards.0) != 0
    }

    /// Whether the play beats plays of any size.
    #[inline]
    pub fn is_bomb(&self, play: Play) -> bool {
        self.bombs & play.kind().bit() != 0
    }

    /// The card's place in the order of singles, 0 to 51. The jokers come after those.
    #[inline]
    pub fn strength(&self, card: Card) -> usize {
        self.strength[card.index() % 64].into()
    }

    /// One bit for each of the cards, jokers aside, at its [strength](Rules::strength).
    #[inline]
    pub fn by_strength(&self, cards: CardSet) -> u64 {
        let moved = |suit: usize| (cards.0 >> suit & LANES) << self.strength[suit];
        moved(0) | moved(1) | moved(2) | moved(3)
    }

    /// The cards that beat `card` as singles.
    #[inline]
    pub fn above(&self, card: Card) -> CardSet {
        self.above_card[card.index() % 64]
    }

    /// The cards of more than this [strength](Rules::strength).
    #[inline]
    pub fn above_strength(&self, strength: usize) -> CardSet {
        self.above_strength[strength % 64]
    }

    /// The weakest of the cards, jokers aside.
    #[inline]
    pub fn lowest(&self, cards: CardSet) -> Option<Card> {
        let base = cards.naturals().first()?.0 & !3;
        Some(Card(base + self.suit_range[(cards.0 >> base & 15) as usize].0))
    }

    /// The strongest of the cards, jokers aside.
    #[inline]
    pub fn highest(&self, cards: CardSet) -> Option<Card> {
        let base = cards.naturals().last()?.0 & !3;
        Some(Card(base + self.suit_range[(cards.0 >> base & 15) as usize].1))
    }
}

fn kinds_where(wanted: impl Fn(Kind) -> bool) -> u16 {
    Kind::ALL.into_iter().filter(|&kind| wanted(kind)).map(Kind::bit).sum()
}

/// Whether a strong enough `kind` answers `table` without being a bomb.
fn answers_by_size(options: &Options, kind: Kind, table: Kind) -> bool {
    match table {
        Kind::Pass => true,
        Kind::BareQuads if options.has_bare_bombs() => kind.is_honour(),
        Kind::Single | Kind::Pair | Kind::Triple | Kind::BareQuads => kind == table,
        Kind::TwoPair => kind == table || kind == Kind::BareQuads,
        _ if kind == table || kind.is_honour() => true,
        _ => kind > table && options.five_card_replies == FiveCardReplies::AnyHigher,
    }
}
