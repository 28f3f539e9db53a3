//! Keys that are equal only for states with the same value, within one search.

use std::hash::{Hash, Hasher};

use bigtwo_core::options::Passing;
use bigtwo_core::{CardSet, Kind, MAX_SEATS, Rules, State, Stock, Trick};

use super::goal::{Goal, Objective};
use super::ranked::{packed, repeats};

/// Three bits a card, and a leading 1, must fit between the turn's bits and the flag.
const MOST_PATTERN_CARDS: usize = (126 - State::TURN_KEY_BITS as usize) / 3;
const IS_PATTERN: u128 = 1 << 127;

pub trait Key: Copy + Eq + Hash {
    fn of(goal: &Goal, state: &State) -> Self;
}

/// Without drawing, no card changes hands, so the cards that are left say who holds what.
#[inline]
fn held(state: &State) -> CardSet {
    state.hands().iter().copied().collect()
}

/// Two `u64`s need less alignment than a `u128`.
#[inline]
fn halves(bits: u128) -> (u64, u64) {
    ((bits >> 64) as u64, bits as u64)
}

/// For going out first, under rules with no drawing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FixedHands((u64, u64));

impl Key for FixedHands {
    #[inline(always)]
    fn of(&Goal { rules, .. }: &Goal, state: &State) -> FixedHands {
        let held = held(state);
        let only_order_matters = held.len() <= MOST_PATTERN_CARDS
            && !held.intersects(CardSet::JOKERS | rules.banned_finish())
            && !state.hands()[..rules.players()].iter().any(|&hand| rules.may_make_five(hand));
        let (flag, cards, table) = if only_order_matters {
            (IS_PATTERN, pattern(rules, state), relative_table(rules, state))
        } else {
            (0, held.mask().into(), state.trick().table.power())
        };
        let turn = u128::from(state.turn_key(rules, table));
        FixedHands(halves(flag | cards << State::TURN_KEY_BITS | turn))
    }
}

/// For each card from the weakest up: its holder, and whether they hold a weaker one of its rank.
///
/// Once no hand can make five cards, plays are made by that grouping and compared by that order,
/// so ranks and suits themselves no longer matter. Many different endings share one pattern.
#[inline(always)]
fn pattern(rules: &Rules, state: &State) -> u128 {
    let [a, b, c, d] = state.hands().map(|hand| rules.by_strength(hand));
    let repeated = repeats(a)[0] | repeats(b)[0] | repeats(c)[0] | repeats(d)[0];
    packed(a | b | c | d, [b | d, c | d, repeated])
}

/// The table's tier, and how many of the cards that may still answer it are above it.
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
    table.tier() << 8 | (answerers & above).len() as u32
}

/// For the payoff, under rules with no drawing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ForPayoff {
    held: CardSet,
    turn: u64,
    stakes: (u64, u64),
}

impl Key for ForPayoff {
    #[inline]
    fn of(&Goal { rules, seat, .. }: &Goal, state: &State) -> ForPayoff {
        ForPayoff {
            held: held(state),
            turn: state.turn_key(rules, state.trick().table.power()),
            stakes: halves(state.stakes_key(rules, seat)),
        }
    }
}

/// For either objective, under rules with drawing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WithStock {
    hands: [CardSet; MAX_SEATS],
    turn: u64,
    stock: Stock,
    reshuffling: (u8, CardSet),
    stakes: (u64, u64),
}

impl Hash for WithStock {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hands.iter().for_each(|hand| hand.hash(hasher));
        (self.turn, self.stakes).hash(hasher);
    }
}

impl Key for WithStock {
    #[inline]
    fn of(&Goal { rules, seat, objective, .. }: &Goal, state: &State) -> WithStock {
        let stakes = if objective == Objective::Win { 0 } else { state.stakes_key(rules, seat) };
        WithStock {
            hands: *state.hands(),
            turn: state.turn_key(rules, state.trick().table.power()),
            stock: *state.stock(),
            reshuffling: state.reshuffling(),
            stakes: halves(stakes),
        }
    }
}
