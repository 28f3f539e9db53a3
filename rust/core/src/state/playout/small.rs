//! Tricks of singles and of pairs, in which the table is just a mask of the cards above it.

use crate::moves::groups::{Group, Pairs, Singles};
use crate::{Card, CardSet, Rules};

pub(super) trait SmallTrick {
    /// A mask that has, of the cards outside a play, those that are higher than all of it.
    fn above(rules: &Rules, cards: CardSet) -> CardSet;
    /// A group whose `nth(count)` is no cards, which stands for the pass.
    fn answers(hand: CardSet, above: CardSet) -> impl Group;
}

#[inline]
fn above_first(rules: &Rules, cards: CardSet) -> CardSet {
    rules.above(Card(cards.0.trailing_zeros() as u8))
}

/// Where suits rank as they lie in a mask, and no joker lies above them, no turn has to wait for a
/// look-up.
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
