//! The fewest plays for an ordinary hand and for any part of it, with no search.
//!
//! Such a hand has few ways to set aside plays of four cards or more. The cards that each way
//! leaves are played rank by rank, so their plays can be counted directly.

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{CardSet, Choices, Kind, Play, Rules, on_cpu};

/// Past this many, branch and bound is quicker.
const MOST_COVERS: usize = 512;

/// A set of disjoint plays of four cards or more.
#[derive(Clone, Copy)]
struct Cover {
    cards: CardSet,
    plays: u32,
    /// The first large play that may be added to it, so that each cover is found once.
    next: u32,
}

/// Every cover of one hand, but for the empty one.
#[derive(Default)]
pub(super) struct Covers(Vec<Cover>);

impl Covers {
    /// Finds the covers of a hand. False if it has a joker, or too many covers.
    #[inline(always)]
    pub fn find(&mut self, cpu: impl Cpu, rules: &Rules, hand: CardSet) -> bool {
        self.0.clear();
        if hand.intersects(CardSet::JOKERS) {
            return false;
        }
        let large = Choices::plays(rules, hand, Play::PASS).at_least(Kind::TwoPair);
        large.each(
            rules,
            cpu,
            #[inline(always)]
            |cards| self.0.push(Cover { cards, plays: 1, next: self.0.len() as u32 + 1 }),
        );
        self.0.len() < 2 || on_cpu!(cpu, self.combine())
    }

    #[inline]
    fn combine(&mut self) -> bool {
        let (large_plays, mut index) = (self.0.len(), 0);
        while let Some(&cover) = self.0.get(index) {
            if self.0.len() > MOST_COVERS {
                return false;
            }
            for other in cover.next as usize..large_plays {
                let Cover { cards, next, .. } = self.0[other];
                if !cards.intersects(cover.cards) {
                    self.0.push(Cover { cards: cover.cards | cards, plays: cover.plays + 1, next });
                }
            }
            index += 1;
        }
        true
    }

    /// The fewest plays that empty a part of the hand.
    #[inline]
    pub fn fewest_plays(&self, rules: &Rules, part: CardSet) -> usize {
        let has_triples = rules.allows(Kind::Triple);
        let mut fewest = small_plays(part, has_triples);
        for cover in &self.0 {
            let plays = cover.plays as usize + small_plays(part - cover.cards, has_triples);
            fewest = fewest.min(if part.contains(cover.cards) { plays } else { fewest });
        }
        fewest
    }
}

/// Each rank takes one play, and a second if it has more cards than the largest play of one rank.
#[inline]
fn small_plays(cards: CardSet, has_triples: bool) -> usize {
    let [held, _, tripled, quadrupled] = cards.ranks_held();
    held.len() + if has_triples { quadrupled } else { tripled }.len()
}
