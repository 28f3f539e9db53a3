//! Cards as [`Rules::by_strength`](bigtwo_core::Rules::by_strength) gives them: a higher bit is a
//! stronger card, and each rank has four bits.

/// One bit a card, at its strength.
pub type Ranked = u64;

const LANES: u64 = 0x1_1111_1111_1111;

/// Each card on its own, weakest first.
#[inline]
pub fn each(mut cards: Ranked) -> impl Iterator<Item = Ranked> {
    std::iter::from_fn(move || {
        let card = weakest(cards);
        cards ^= card;
        (card != 0).then_some(card)
    })
}

#[inline]
pub fn count(cards: Ranked) -> i32 {
    cards.count_ones() as i32
}

#[inline]
pub fn weakest(cards: Ranked) -> Ranked {
    cards & cards.wrapping_neg()
}

/// The cards stronger than all of `cards`; every card if `cards` is empty.
#[inline]
pub fn above(cards: Ranked) -> Ranked {
    u64::MAX << (64 - cards.leading_zeros())
}

/// All four cards of a card's rank.
#[inline]
pub fn rank_of(card: Ranked) -> Ranked {
    15 << (card.trailing_zeros() & 60)
}

/// The cards in suits of which five or more are held.
#[inline]
pub fn in_long_suits(cards: Ranked) -> Ranked {
    let long = |suit: u32| Some(cards & LANES << suit).filter(|suited| suited.count_ones() >= 5);
    (0..4).filter_map(long).sum()
}

/// The cards that have at least one, two and three weaker cards of their rank with them.
#[inline]
pub fn repeats(cards: Ranked) -> [Ranked; 3] {
    let (a, b, c) =
        (cards << 1 & (14 * LANES), cards << 2 & (12 * LANES), cards << 3 & (8 * LANES));
    [cards & (a | b | c), cards & (a & b | c & (a | b)), cards & a & b & c]
}

/// Cards sorted into sets of one rank, each set given by its strongest card.
#[derive(Clone, Copy)]
pub struct Sets {
    pub singles: Ranked,
    pub pairs: Ranked,
    pub triples: Ranked,
}

impl Sets {
    /// Four of a rank are two pairs, and without triples three are a pair and a single.
    #[inline(always)]
    pub fn of(cards: Ranked, has_triples: bool) -> Sets {
        let outranked = cards >> 1 & (7 * LANES) | cards >> 2 & (3 * LANES) | cards >> 3 & LANES;
        let (tops, [second, third, fourth]) = (cards & !outranked, repeats(cards));
        let (singles, triples) = (tops & !second, tops & third & !fourth);
        let pairs = tops & second & !third | fourth | fourth >> 2;
        if has_triples {
            Sets { singles, pairs, triples }
        } else {
            // The second card of three has a weaker one and a stronger one.
            let middles = second & !third & outranked & !(fourth >> 2);
            Sets { singles: singles | triples, pairs: pairs | middles, triples: 0 }
        }
    }
}

/// Packs the `held` bits of each plane, one plane after another, below a leading 1.
#[inline(always)]
pub fn packed<const N: usize>(held: Ranked, planes: [Ranked; N]) -> u128 {
    let mut packed = [0u32; N];
    for card in each(held) {
        for (packed, plane) in packed.iter_mut().zip(planes) {
            *packed = *packed << 1 | u32::from(plane & card != 0);
        }
    }
    packed.into_iter().fold(1, |key, plane| key << held.count_ones() | u128::from(plane))
}
