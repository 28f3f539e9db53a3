//! Tricks of singles and of pairs, in which the table is just a mask of the cards above it.

use crate::moves::groups::{Group, Pairs, Singles};
use crate::{Card, CardSet, Rules};

pub(super) trait SmallTrick {
    /// A mask of the cards higher than the whole play. The play's own bits are arbitrary.
    fn above(rules: &Rules, cards: CardSet) -> CardSet;
    /// The answers in the hand. Its `nth(count)` is the empty set, which stands for the pass.
    fn answers(hand: CardSet, above: CardSet) -> impl Group;
}

#[inline]
fn above_first(rules: &Rules, cards: CardSet) -> CardSet {
    rules.above(Card(cards.0.trailing_zeros() as u8))
}

/// With `IN_MASK_ORDER` (suits rank in mask order, and no jokers), `above` needs no lookup.
pub(super) struct OfSingles<const IN_MASK_ORDER: bool>;

impl<const IN_MASK_ORDER: bool> SmallTrick for OfSingles<IN_MASK_ORDER> {
    #[inline]
    fn above(rules: &Rules, cards: CardSet) -> CardSet {
        if IN_MASK_ORDER { CardSet(cards.0.wrapping_neg()) } else { above_first(rules, cards) }
    }

    #[inline]
    fn answers(hand: CardSet, above: CardSet) -> impl Group {
        Singles(hand & above)
    }
}

pub(super) struct OfPairs;

impl SmallTrick for OfPairs {
    #[inline]
    fn above(rules: &Rules, cards: CardSet) -> CardSet {
        let second = CardSet(cards.0 & cards.0.wrapping_sub(1));
        above_first(rules, cards) & above_first(rules, second)
    }

    #[inline]
    fn answers(hand: CardSet, above: CardSet) -> impl Group {
        Pairs::of(hand).touching(above)
    }
}
