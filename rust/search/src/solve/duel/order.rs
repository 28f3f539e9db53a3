//! A guess at which move of a duel is best, or at least is the quickest to prove.
//!
//! The numbers were tuned, by simultaneous perturbation, for the fewest nodes on random deals of 12
//! to 15 cards each. They mean nothing alone, and no answer depends on them.

use super::super::ranked::{Ranked, Sets, above, count, each, repeats};
use super::certain::{Kinds, matched};
use super::hand::Hand;
use super::moves::Move;

/// The bonus for the killer move, which last won with the same cards.
pub const KILLER_BONUS: i32 = 42;

/// The cost of holding a play, by how many of the rival's plays of its size beat it.
const HELD_SINGLE: [i32; 8] = [-35, -14, 86, 110, 159, 156, 182, 225];
const HELD_PAIR: [i32; 4] = [-17, 12, 72, 130];
const HELD_TRIPLE: [i32; 2] = [9, 2];
const HELD_FIVE: [i32; 2] = [29, 225];
/// A further cost of holding a pair, by how many of the rival's cards are above it.
const SPLIT_PAIR: [i32; 5] = [-72, -35, 19, 20, 50];
/// The cost of making a play, by how many of the rival's plays of its size beat it.
const PLAYED_SINGLE: [i32; 4] = [-86, 36, 30, 47];
const PLAYED_PAIR: [i32; 4] = [-78, -39, 5, -46];
const PLAYED_TRIPLE: [i32; 2] = [-37, -2];
const PLAYED_FIVE: [i32; 2] = [-88, -24];

/// The rival's hand, summarised once for all the moves of a position.
pub struct Opposition<'a> {
    kinds: Kinds,
    rival: &'a Hand,
    /// The top cards of the rival's pairs and triples.
    pairs: Ranked,
    triples: Ranked,
    /// Its cards outside its planned fives.
    loose: Sets,
    table_size: u32,
}

impl<'a> Opposition<'a> {
    #[inline]
    pub fn new(kinds: Kinds, rival: &'a Hand, table_size: u32) -> Self {
        let [pairs, triples, _] = repeats(rival.cards);
        let loose = Sets::of(rival.cards & !rival.fives.planned, kinds.has_triples);
        Opposition { kinds, rival, pairs, triples, loose, table_size }
    }

    /// Lower is more promising.
    #[inline]
    pub fn cost(&self, played: Move, left: &Hand) -> i32 {
        self.cost_of_holding(left) + self.cost_of_playing(played, left)
    }

    #[inline(always)]
    fn cost_of_holding(&self, hand: &Hand) -> i32 {
        let Opposition { rival, pairs, triples, loose: theirs, .. } = *self;
        let loose = hand.cards & !hand.fives.planned;
        let high = loose & above(rival.cards);
        let low = Sets::of(loose ^ high, self.kinds.has_triples);
        let (mut cost, mut bare_fives) = (0, 0);
        for single in each(low.singles) {
            cost += capped(HELD_SINGLE, stronger(rival.cards, single));
        }
        for pair in each(low.pairs) {
            cost += capped(HELD_PAIR, stronger(pairs, pair));
            cost += capped(SPLIT_PAIR, stronger(rival.cards, pair));
        }
        for triple in each(low.triples) {
            cost += capped(HELD_TRIPLE, stronger(triples, triple));
        }
        for power in hand.fives.powers.into_iter().filter(|&power| power != 0) {
            let is_weak = power <= rival.fives.strongest;
            cost += HELD_FIVE[usize::from(is_weak)];
            bare_fives += if is_weak { 1 } else { -1 };
        }
        // The weak plays for which no control takes the lead back.
        let bare_singles = (count(low.singles) - count(high)).max(0);
        let bare_pairs = (count(low.pairs) - 2 * count(low.pairs & above(pairs))).max(0);
        let has_best_five = hand.fives.strongest > rival.fives.strongest;
        cost + dot([
            (43, count(hand.cards)),
            (-174, count(high)),
            (-25, count(high).min(1)),
            (33, count(repeats(high)[0])),
            (13, bare_pairs),
            (56, (bare_singles + bare_pairs + bare_fives.max(0)).min(3)),
            (-24, matched(low.singles | high, theirs.singles)),
            (25, matched(theirs.singles, low.singles)),
            (41, stronger(rival.cards, hand.cards).min(3)),
            (27, stronger(pairs, repeats(hand.cards)[0]).min(2)),
            (-29, (rival.fives.planned != 0 && has_best_five).into()),
        ])
    }

    #[inline(always)]
    fn cost_of_playing(&self, played: Move, left: &Hand) -> i32 {
        let Opposition { rival, pairs, triples, loose: theirs, table_size, .. } = *self;
        let (cards, leads) = (played.cards, i32::from(table_size == 0));
        match count(cards) {
            0 => {
                209 + 22 * count(rival.cards) / 4
                    + dot([
                        (-20, (table_size > 1).into()),
                        (42, (table_size > 3).into()),
                        (24, count(theirs.singles)),
                        (22, (rival.fives.planned != 0).into()),
                    ])
            }
            1 => {
                let answers = stronger(rival.cards, cards);
                let can_retake =
                    answers > 0 && left.cards & !left.fives.planned & above(rival.cards) != 0;
                capped(PLAYED_SINGLE, answers)
                    + (12 + 2 * leads) * answers / 4
                    + dot([
                        (127, leads),
                        (-31, leads * i32::from(answers == 0)),
                        (-23, can_retake.into()),
                    ])
            }
            2 | 4 => {
                let answers = stronger(pairs, cards);
                let can_retake = answers > 0 && repeats(left.cards)[0] & above(pairs) != 0;
                capped(PLAYED_PAIR, answers)
                    + dot([
                        (40, leads),
                        (-67, leads * i32::from(answers == 0)),
                        (-93, can_retake.into()),
                        (5, stronger(theirs.pairs, cards).min(1)),
                    ])
            }
            3 => capped(PLAYED_TRIPLE, stronger(triples, cards)),
            _ => {
                let power = played.large.power();
                let is_weak = power < rival.fives.strongest;
                let can_retake = is_weak && left.fives.strongest > rival.fives.strongest;
                PLAYED_FIVE[usize::from(is_weak)]
                    + dot([
                        (30, can_retake.into()),
                        (-26, rival.fives.powers.iter().any(|&planned| planned > power).into()),
                    ])
            }
        }
    }
}

/// How many of the cards are above all of `than`.
#[inline]
fn stronger(cards: Ranked, than: Ranked) -> i32 {
    count(cards & above(than))
}

/// The last cost stands for all larger counts.
#[inline]
fn capped<const N: usize>(costs: [i32; N], count: i32) -> i32 {
    costs[(count as usize).min(N - 1)]
}

/// The sum of each weight times its feature.
#[inline]
fn dot<const N: usize>(terms: [(i32, i32); N]) -> i32 {
    terms.into_iter().map(|(weight, feature)| weight * feature).sum()
}
