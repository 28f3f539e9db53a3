//! The moves of a duel, without dominated moves.

use bigtwo_core::{Kind, Play, Rules};

use super::super::ranked::{Ranked, above, each, rank_of, repeats, weakest};
use super::hand::{Combination, Hand, Repertoire};

/// A play or a pass. As the table, a pass stands for a lead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Move {
    pub cards: Ranked,
    /// The play, if it has four or more cards. A smaller one is ranked by its strongest card.
    pub large: Play,
}

impl Move {
    pub const PASS: Move = Move { cards: 0, large: Play::PASS };

    pub fn of(rules: &Rules, play: Play) -> Move {
        let large = if play.kind() > Kind::Triple { play } else { Play::PASS };
        Move { cards: rules.by_strength(play.cards()), large }
    }

    /// Whether this reply to some play may also be made to another of as many cards.
    #[inline]
    pub fn follows(self, rules: &Rules, other: Move) -> bool {
        match (self.large.is_pass(), other.large.is_pass()) {
            (true, _) => self.cards == 0 || self.cards > other.cards,
            (false, true) => rules.is_bomb(self.large),
            (false, false) => rules.beats(self.large, other.large),
        }
    }

    /// False only if the hand cannot beat this move.
    #[inline(always)]
    pub fn may_be_beaten_by(self, hand: &Hand) -> bool {
        let [pairs, triples, _] = repeats(hand.cards);
        hand.fives.has_bomb
            || match self.cards.count_ones() {
                size @ ..4 => {
                    [hand.cards, hand.cards, pairs, triples][size as usize] & above(self.cards) != 0
                }
                4 => true,
                _ => hand.fives.strongest > self.large.power(),
            }
    }
}

#[derive(Clone, Copy)]
pub struct Candidate {
    /// Lower is more promising.
    pub cost: i32,
    pub played: Move,
    pub left: Hand,
}

impl Repertoire {
    /// Appends the moves of `mover`, which must be a hand of this repertoire's seat.
    #[inline(always)]
    pub fn list(
        &mut self,
        rules: &Rules,
        mover: &Hand,
        rival: &Hand,
        table: Move,
        candidates: &mut Vec<Candidate>,
    ) {
        let size = table.cards.count_ones();
        let mut add = |played, left| candidates.push(Candidate { cost: 0, played, left });
        if size > 0 {
            add(Move::PASS, *mover);
        }
        if size <= 1 {
            for cards in each(distinct_singles(mover, rival.cards, table.cards)) {
                add(Move { cards, ..Move::PASS }, self.after(mover, cards));
            }
        }
        let beats = |Combination { played, play, .. }: &Combination| match size {
            0 => true,
            4.. => rules.beats(*play, table.large),
            _ if played.cards.count_ones() == size => played.cards > table.cards,
            _ => rules.is_bomb(*play),
        };
        let wants_fives = mover.fives.cards != 0 && (size == 0 || size > 4 || mover.fives.has_bomb);
        let start = if size == 1 || size > 4 { self.first_five } else { 0 };
        let end = if wants_fives { self.combinations.len() } else { self.first_five };
        for chunk in (start..end).step_by(64) {
            for index in self.within(mover.cards, chunk..end) {
                let combination = self.combinations[index];
                if beats(&combination) {
                    let left = self.after(mover, combination.played.cards);
                    if !left.makes_needless(&combination) {
                        add(combination.played, left);
                    }
                }
            }
        }
    }
}

/// The singles that beat the table and are worth trying.
///
/// Cards with no card of the rival's between them have the same answers. Of such cards it is best
/// to play one that is in no combination, or else the weakest of a rank, unless flushes matter.
#[inline(always)]
fn distinct_singles(mover: &Hand, rival: Ranked, table: Ranked) -> Ranked {
    let (lone, suited) = (mover.lone_cards(), mover.suited_cards());
    let (mut open, mut singles) = (mover.cards & above(table), 0);
    while open != 0 {
        let alike = open & weakest(rival & weakest(open).wrapping_neg()).wrapping_sub(1);
        open ^= alike;
        let needless = if alike & lone != 0 {
            !weakest(alike & lone)
        } else {
            each(alike & !suited).fold(0, |twins, card| twins | rank_of(card) & above(card))
        };
        singles |= alike & !needless;
    }
    singles
}
