//! The fewest plays that empty a hand, by branch and bound.

mod covers;

use std::collections::HashMap;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{CardSet, Choices, Kind, Play, Rules, on_cpu, with_cpu};

use covers::Covers;

use crate::Interrupted;

/// Above this many cards it pays to remember the hands that have failed.
const REMEMBER_FROM: usize = 12;
const MAX_REMEMBERED: usize = 1 << 20;
const PLAYS_PER_CHECK: usize = 1 << 16;

/// Finds the fewest plays that empty a hand. It keeps its buffers from one hand to the next.
pub struct Partitioner<'a> {
    rules: &'a Rules,
    covers: Covers,
    /// For each depth of the search, the plays of several cards that are left, largest first.
    plays: Vec<CardSet>,
    path: Vec<CardSet>,
    best: Vec<CardSet>,
    /// One more than the most plays that a new partition may have.
    to_beat: usize,
    /// For each hand already searched, the smallest depth at which that was done.
    searched: HashMap<CardSet, u8>,
    work_since_check: usize,
}

impl<'a> Partitioner<'a> {
    pub fn new(rules: &'a Rules) -> Partitioner<'a> {
        Partitioner {
            rules,
            covers: Covers::default(),
            plays: Vec::new(),
            path: Vec::new(),
            best: Vec::new(),
            to_beat: 0,
            searched: HashMap::new(),
            work_since_check: 0,
        }
    }

    /// The number of plays in [`Partitioner::partition`].
    pub fn count(
        &mut self,
        hand: CardSet,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Option<usize>, Interrupted> {
        let mut fewest = None;
        self.count_after(hand, &[CardSet::EMPTY], |_, count| fewest = count, keep_going)?;
        Ok(fewest)
    }

    /// Gives `each` the index of each move and the [count](Partitioner::count) of the cards that it
    /// leaves. That is far quicker than counting them one by one.
    #[inline]
    pub fn count_after(
        &mut self,
        hand: CardSet,
        moves: &[CardSet],
        mut each: impl FnMut(usize, Option<usize>),
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        self.note_work(100 * moves.len(), keep_going)?;
        with_cpu!(|cpu| {
            let is_covered = self.covers.find(cpu, self.rules, hand);
            for (index, &cards) in moves.iter().enumerate() {
                let count = if is_covered {
                    Some(self.covers.fewest_plays(self.rules, hand - cards))
                } else {
                    self.count_by_search(hand - cards, keep_going)?
                };
                each(index, count);
            }
            Ok(())
        })
    }

    /// The fewest plays, by branch and bound. It leaves the plays in `best`.
    fn count_by_search(
        &mut self,
        hand: CardSet,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Option<usize>, Interrupted> {
        self.plays.clear();
        self.path.clear();
        if !self.searched.is_empty() {
            self.searched = HashMap::new();
        }
        self.to_beat = usize::MAX;
        with_cpu!(|cpu| {
            let several = Choices::plays(self.rules, hand, Play::PASS).at_least(Kind::Pair);
            several.each(self.rules, cpu, |cards| self.plays.push(cards));
            self.plays.sort_unstable_by_key(|cards| usize::MAX - cards.len());
            self.note_work(self.plays.len() + 100, keep_going)?;
            self.search(cpu, hand, 0, keep_going)
        })?;
        Ok((self.to_beat != usize::MAX).then_some(self.to_beat))
    }

    /// The fewest plays that empty the hand, in ascending order; None if a joker would be left.
    pub fn partition(
        &mut self,
        hand: CardSet,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Vec<Play>>, Interrupted> {
        Ok(self.count_by_search(hand, keep_going)?.map(|_| {
            let mut plays: Vec<Play> =
                self.best.iter().map(|&cards| self.rules.read(cards)).collect();
            plays.sort_unstable_by_key(|play| play.listing_key());
            plays
        }))
    }

    /// Extends `path` to empty the hand, whose plays are `plays[first..]`.
    fn search(
        &mut self,
        cpu: impl Cpu,
        hand: CardSet,
        first: usize,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        on_cpu!(cpu, {
            let (last, depth) = (self.plays.len(), self.path.len());
            let by_size = largest_play_sizes(hand, &self.plays[first..]);
            let floor = depth + self.fewest_conceivable(hand, &by_size);
            if floor >= self.to_beat
                || by_size[1].intersects(CardSet::JOKERS)
                || self.has_failed(hand)
            {
                return Ok(());
            }
            self.path.extend(by_size[1].iter().map(|card| card.alone()));
            let hand = hand - by_size[1];

            // Some play must include this card. Branch on it, as it tends to be in few plays.
            let Some(card) = by_size[2..].iter().find_map(|cards| cards.first()) else {
                self.to_beat = self.path.len();
                self.best.clone_from(&self.path);
                self.path.truncate(depth);
                return Ok(());
            };
            for index in first..=last {
                let play = if index < last { self.plays[index] } else { card.alone().naturals() };
                if !play.contains(card.alone()) {
                    continue;
                }
                self.note_work(last - first + 1, keep_going)?;
                self.keep_clear_of(play, first);
                self.path.push(play);
                self.search(cpu, hand - play, last, keep_going)?;
                self.path.pop();
                self.plays.truncate(last);
                if floor >= self.to_beat {
                    break;
                }
            }
            self.path.truncate(depth);
            Ok(())
        })
    }

    #[inline]
    fn note_work(
        &mut self,
        plays: usize,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        self.work_since_check += plays;
        if self.work_since_check < PLAYS_PER_CHECK {
            return Ok(());
        }
        self.work_since_check = 0;
        if keep_going() { Ok(()) } else { Err(Interrupted) }
    }

    /// Appends the plays from `first` on that share no card with `play`.
    #[inline]
    fn keep_clear_of(&mut self, play: CardSet, first: usize) {
        let last = self.plays.len();
        self.plays.extend_from_within(first..);
        let mut kept = last;
        for index in last..self.plays.len() {
            let other = self.plays[index];
            self.plays[kept] = other;
            kept += usize::from(!other.intersects(play));
        }
        self.plays.truncate(kept);
    }

    /// A lower bound: a card whose largest play has `n` cards takes up at least `1 / n` of a play.
    #[inline]
    fn fewest_conceivable(&self, hand: CardSet, by_size: &[CardSet; 8]) -> usize {
        const SHARES: [usize; 8] = [0, 420, 210, 140, 105, 84, 70, 60];
        let shares: usize =
            by_size.iter().zip(SHARES).map(|(cards, share)| cards.len() * share).sum();
        let by_shares = shares.div_ceil(420);
        if by_size[7].is_empty() {
            return by_shares;
        }
        // Any card can be an extra in a seven-card play, but each such play needs a suited run.
        let sevens = self.rules.most_straight_flushes(hand).min(hand.len() / 7);
        by_shares.max((hand.len() - 2 * sevens).div_ceil(5))
    }

    /// Whether the hand was searched before at this depth or less. If not, it records the hand.
    #[inline]
    fn has_failed(&mut self, hand: CardSet) -> bool {
        if hand.len() < REMEMBER_FROM || self.path.len() < 2 {
            return false;
        }
        let depth = self.path.len() as u8;
        let has_failed = self.searched.get(&hand).is_some_and(|&earlier| earlier <= depth);
        if !has_failed && self.searched.len() < MAX_REMEMBERED {
            self.searched.insert(hand, depth);
        }
        has_failed
    }
}

/// For each size, the cards whose largest play has that size.
#[inline]
fn largest_play_sizes(hand: CardSet, plays: &[CardSet]) -> [CardSet; 8] {
    let mut by_size = [CardSet::EMPTY; 8];
    by_size[1] = hand;
    for &play in plays {
        by_size[play.len() % 8] |= play;
    }
    let mut larger = CardSet::EMPTY;
    for cards in by_size.iter_mut().rev() {
        (*cards, larger) = (*cards - larger, *cards | larger);
    }
    by_size
}
