//! Wins and losses that are seen without search.

use super::super::ranked::{Ranked, Sets, above, count, each, repeats, weakest};
use super::hand::Hand;

/// The size of the largest matching of cards of `upper` with weaker cards of `lower`.
#[inline]
pub fn matched(upper: Ranked, lower: Ranked) -> i32 {
    let mut unmatched = lower;
    for card in each(upper) {
        unmatched ^= weakest(unmatched) & (card - 1);
    }
    count(lower ^ unmatched)
}

/// Whether the mover wins if both play only singles. On a lead, `table` is 0.
#[inline(always)]
fn wins_with_singles(mover: Ranked, rival: Ranked, table: Ranked) -> bool {
    // The shift makes room for an empty table, as a card below all.
    let (mover, rival, table) = (mover << 1, rival << 1, (table << 1).max(1));
    matched(mover, rival ^ weakest(rival) | table) > matched(rival, mover ^ weakest(mover))
}

/// What the rules say about sets and fives.
#[derive(Clone, Copy)]
pub struct Kinds {
    pub has_triples: bool,
    /// Whether a five beats every five with less power.
    pub has_ordered_fives: bool,
}

impl Kinds {
    /// Whether the mover wins, if that can be decided without search. On a lead, `table` is 0.
    #[inline(always)]
    pub fn verdict(self, mover: &Hand, rival: &Hand, table: Ranked) -> Option<bool> {
        if table == 0 && self.keeps_lead(mover, rival) {
            return Some(true);
        } else if table.count_ones() > 1 {
            return None;
        }
        // A seat may choose to play only singles, so it wins if singles win against a rival that
        // has nothing else.
        match (mover.has_singles_only(), rival.has_singles_only()) {
            (false, false) => None,
            (false, true) if table == 0 => {
                self.outplays_singles(mover, rival.cards).then_some(true)
            }
            (is_mover_bound, is_rival_bound) => {
                let wins = wins_with_singles(mover.cards, rival.cards, table);
                (if wins { is_rival_bound } else { is_mover_bound }).then_some(wins)
            }
        }
    }

    /// Whether the leader can go out without ever giving up the lead.
    ///
    /// A *control* is a play that the rival cannot beat, and any other is *weak*. Whatever answers
    /// a weak play, a control of its size takes the lead back, and one weak play can be the last.
    #[inline(always)]
    fn keeps_lead(self, leader: &Hand, rival: &Hand) -> bool {
        if rival.fives.has_bomb {
            return false;
        }
        let loose = leader.cards & !leader.fives.planned;
        let high = loose & above(rival.cards);
        let (low, [rival_pairs, rival_triples, _]) =
            (Sets::of(loose ^ high, self.has_triples), repeats(rival.cards));
        if count(low.singles) > count(high) + 1 {
            return false;
        }
        let weak_and_controls = |sets: Ranked, rival_sets| {
            let controls = count(sets & above(rival_sets));
            (count(sets) - controls, controls)
        };
        let (weak_pairs, pair_controls) = weak_and_controls(low.pairs, rival_pairs);
        let (weak_triples, triple_controls) = weak_and_controls(low.triples, rival_triples);
        let (mut weak_fives, mut five_controls) = (0, 0);
        for power in leader.fives.powers {
            weak_fives += i32::from(power != 0 && power <= rival.fives.strongest);
            five_controls += i32::from(power > rival.fives.strongest && self.has_ordered_fives);
        }
        let bare_triples = (weak_triples - triple_controls).max(0);
        let bare_fives = (weak_fives - five_controls).max(0);
        let bare_pairs = (weak_pairs - pair_controls).max(0);
        // High cards of one rank are controls either as singles or as a pair.
        let is_covered = |paired: &i32| {
            let bare_singles = (count(low.singles) - count(high) + 2 * paired).max(0);
            bare_singles + bare_pairs - paired + bare_triples + bare_fives <= 1
        };
        let most_paired = count(Sets::of(high, false).pairs).min(bare_pairs);
        let Some(paired) = [most_paired, (most_paired - 1).max(0)].into_iter().find(is_covered)
        else {
            return false;
        };
        // The rival must not go out with its answers. It gets no answer to the last play.
        let last = 2 * (bare_pairs - paired) + 3 * bare_triples + 5 * bare_fives;
        let answered = if last == 0 { low.singles ^ weakest(low.singles) } else { low.singles };
        let mut shed = 2 * weak_pairs + 3 * weak_triples + 5 * weak_fives - last;
        shed += count(answered).min(count(rival.cards & weakest(answered).wrapping_neg()));
        shed < count(rival.cards)
    }

    /// Whether the leader beats a rival that has only singles, by playing its sets and fives first.
    #[inline(always)]
    fn outplays_singles(self, leader: &Hand, rival: Ranked) -> bool {
        let loose = leader.cards & !leader.fives.planned;
        let high = loose & above(rival);
        let kept = high | Sets::of(loose ^ high, self.has_triples).singles;
        kept == 0 || wins_with_singles(kept, rival, 0)
    }
}
