//! Keys that are equal only for states with the same answer, within one search.

use std::hash::{Hash, Hasher};

use bigtwo_core::options::Passing;
use bigtwo_core::{CardSet, Kind, MAX_SEATS, Rules, State, Stock, Trick};

/// The bits of a key below its cards: the seats of the trick, and the table.
const TURN_BITS: u32 = 43;
/// Three bits a card, and a leading 1, must fit above those and below the flag.
const MOST_PATTERN_CARDS: usize = 27;
const IS_PATTERN: u128 = 1 << 127;

pub trait Key: Copy + Eq + Hash {
    fn of(rules: &Rules, state: &State) -> Self;
}

/// Whose turn it is and what they face, with `table` below 2^22. The first turn is special.
#[inline(always)]
fn turn_key(state: &State, table: u32) -> u64 {
    let Trick { owner, next, waiting, contenders, .. } = *state.trick();
    let seats = [
        owner.index() as u8,
        next.index() as u8,
        waiting.mask(),
        contenders.mask(),
        state.offers().mask(),
    ];
    let first_fields = u64::from(table) << 1 | u64::from(state.turns() == 0);
    seats.into_iter().fold(first_fields, |key, field| key << 4 | u64::from(field))
}

/// Without drawing, no card changes hands, so the cards that are left say who holds what.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FixedHands(u64, u64);

impl Key for FixedHands {
    #[inline(always)]
    fn of(rules: &Rules, state: &State) -> FixedHands {
        let held: CardSet = state.hands().iter().copied().collect();
        let only_order_matters = held.len() <= MOST_PATTERN_CARDS
            && !held.intersects(CardSet::JOKERS | rules.banned_finish())
            && !state.hands()[..rules.players()].iter().any(|&hand| rules.may_make_five(hand));
        let key = if only_order_matters {
            IS_PATTERN
                | pattern(rules, state) << TURN_BITS
                | u128::from(turn_key(state, relative_table(rules, state)))
        } else {
            u128::from(held.mask()) << TURN_BITS
                | u128::from(turn_key(state, state.trick().table.power()))
        };
        FixedHands((key >> 64) as u64, key as u64)
    }
}

/// For each card from the weakest up: its holder, and whether they hold a weaker one of its rank.
///
/// Once no hand can make five cards, plays are made by that grouping and compared by that order,
/// so ranks and suits themselves no longer matter. Many different endings share one pattern.
#[inline(always)]
fn pattern(rules: &Rules, state: &State) -> u128 {
    const NOT_LOWEST_SUIT: u64 = 0xe_eeee_eeee_eeee;
    const TOP_SUITS: u64 = 0xc_cccc_cccc_cccc;
    let [a, b, c, d] = *state.hands();
    let (mut held, mut repeats, mut by_seat) = (0, 0, [0; MAX_SEATS]);
    for (cards, hand) in by_seat.iter_mut().zip([a, b, c, d]).take(rules.players()) {
        *cards = rules.by_strength(hand);
        let one_below = *cards << 1 & NOT_LOWEST_SUIT;
        repeats |= *cards & (one_below | (*cards | one_below) << 2 & TOP_SUITS);
        held |= *cards;
    }
    let planes = [by_seat[1] | by_seat[3], by_seat[2] | by_seat[3], repeats];
    let (count, mut packed) = (held.count_ones(), [0u32; 3]);
    while held != 0 {
        let place = held.trailing_zeros();
        for (packed, plane) in packed.iter_mut().zip(planes) {
            *packed = *packed << 1 | (plane >> place & 1) as u32;
        }
        held &= held - 1;
    }
    packed.into_iter().fold(1, |key, plane| key << count | u128::from(plane))
}

/// The table's kind, and how many of the cards that may still answer it are above it.
#[inline(always)]
fn relative_table(rules: &Rules, state: &State) -> u32 {
    let Trick { table, owner, mut waiting, .. } = *state.trick();
    let above = match table.kind() {
        Kind::Single | Kind::Pair | Kind::TwoPair => rules.above_strength(table.grade()),
        Kind::Triple | Kind::BareQuads => rules.above_strength(4 * table.grade() + 3),
        _ => CardSet::EMPTY,
    };
    if rules.options().passing == Passing::LockedSelfBeat {
        waiting |= owner.alone();
    }
    let answerers: CardSet = waiting.iter().map(|seat| state.hands()[seat]).collect();
    (table.kind() as u32) << 8 | (answerers & above).len() as u32
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WithStock {
    hands: [CardSet; MAX_SEATS],
    turn: u64,
    stock: Stock,
    reshuffling: (u8, CardSet),
}

impl Hash for WithStock {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hands.iter().for_each(|hand| hand.hash(hasher));
        self.turn.hash(hasher);
    }
}

impl Key for WithStock {
    #[inline(always)]
    fn of(_: &Rules, state: &State) -> WithStock {
        let turn = turn_key(state, state.trick().table.power());
        WithStock {
            hands: *state.hands(),
            turn,
            stock: *state.stock(),
            reshuffling: state.reshuffling(),
        }
    }
}
