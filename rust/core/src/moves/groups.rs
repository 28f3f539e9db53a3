//! Groups of plays that can be counted, and indexed, without being listed.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use super::list::Append;
use crate::CardSet;
use crate::cards::{LANES, bits};
use crate::cpu::Cpu;

/// Breaks to stop the generator early.
pub(crate) type Flow = ControlFlow<()>;
pub(crate) const GO_ON: Flow = ControlFlow::Continue(());
pub(crate) const STOP: Flow = ControlFlow::Break(());

/// Different sets of cards in a fixed order, which `nth` and `each` share.
pub(crate) trait Group: Copy {
    fn count(self) -> u32;
    fn nth(self, cpu: impl Cpu, n: u32) -> CardSet;
    fn each(self, visit: impl FnMut(CardSet) -> Flow) -> Flow;

    /// Appends the sets in the order of `each`. The overrides' chunk sizes were tuned.
    #[inline(always)]
    fn append_to(self, list: &mut Append) -> Flow {
        self.each(
            #[inline(always)]
            |cards| list.push(cards),
        )
    }

    /// Keeps, in order, the sets that have `card`, which is one card or none.
    fn including(self, card: CardSet) -> impl Group;

    /// Adds the same cards to each set.
    #[inline]
    fn plus(self, cards: CardSet) -> Plus<Self> {
        Plus(self, cards)
    }

    /// Keeps the sets that pass a test, at the price of looking at each.
    #[inline]
    fn only<F: Fn(CardSet) -> bool + Copy>(self, test: F) -> Only<Self, F> {
        Only(self, test)
    }

    /// Gives the group a known count, so that its sets need not be counted.
    #[inline]
    fn numbering(self, count: u32) -> Numbering<Self> {
        Numbering(self, count)
    }
}

/// Each of the cards as a single. `nth(count)` is the empty set.
#[derive(Clone, Copy)]
pub(crate) struct Singles(pub CardSet);

impl Group for Singles {
    #[inline]
    fn including(self, card: CardSet) -> impl Group {
        if card.is_empty() { self } else { Singles(self.0 & card) }
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.0.count_ones()
    }

    #[inline(always)]
    fn nth(self, cpu: impl Cpu, n: u32) -> CardSet {
        self.0.nth(cpu, n)
    }

    #[inline(always)]
    fn each(self, mut visit: impl FnMut(CardSet) -> Flow) -> Flow {
        for card in bits(self.0.0) {
            visit(CardSet(card))?;
        }
        GO_ON
    }

    #[inline(always)]
    fn append_to(self, list: &mut Append) -> Flow {
        list.push_bits::<8>(self.0.0, CardSet)
    }
}

/// Moves each card one suit down within its rank, diamonds going round to spades.
#[inline]
fn suit_down(cards: u64) -> u64 {
    cards >> 1 & (LANES * 7) | (cards & LANES) << 3
}

#[inline]
fn suit_up(cards: u64) -> u64 {
    (cards & (LANES * 7)) << 1 | cards >> 3 & LANES
}

/// Pairs, one bit each. Of a rank's six, four are neighbours in the circle of suits and two are
/// opposites. `nth(count)` is the empty set.
#[derive(Clone, Copy)]
pub(crate) struct Pairs {
    neighbours: u64,
    opposites: u64,
}

impl Pairs {
    #[inline]
    pub fn of(cards: CardSet) -> Pairs {
        Pairs {
            neighbours: cards.0 & suit_down(cards.0),
            opposites: cards.0 & cards.0 >> 2 & (LANES * 3),
        }
    }

    /// Keeps the pairs that have one of `cards`.
    #[inline]
    pub fn touching(self, cards: CardSet) -> Pairs {
        Pairs {
            neighbours: self.neighbours & (cards.0 | suit_down(cards.0)),
            opposites: self.opposites & (cards.0 | cards.0 >> 2),
        }
    }
}

impl Group for Pairs {
    #[inline]
    fn including(self, card: CardSet) -> impl Group {
        if card.is_empty() { self } else { self.touching(card) }
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.neighbours.count_ones() + self.opposites.count_ones()
    }

    #[inline(always)]
    fn nth(self, cpu: impl Cpu, n: u32) -> CardSet {
        let neighbours = self.neighbours.count_ones();
        let is_opposite = n >= neighbours;
        let pairs = select_unpredictable(is_opposite, self.opposites, self.neighbours);
        let card =
            cpu.nth_bit(pairs, select_unpredictable(is_opposite, n.wrapping_sub(neighbours), n));
        CardSet(card | select_unpredictable(is_opposite, card << 2, suit_up(card)))
    }

    #[inline(always)]
    fn each(self, mut visit: impl FnMut(CardSet) -> Flow) -> Flow {
        for card in bits(self.neighbours) {
            visit(CardSet(card | suit_up(card)))?;
        }
        for card in bits(self.opposites) {
            visit(CardSet(card * 5))?;
        }
        GO_ON
    }

    #[inline(always)]
    fn append_to(self, list: &mut Append) -> Flow {
        list.push_bits::<5>(self.neighbours, |card| CardSet(card | suit_up(card)))?;
        list.push_bits::<3>(self.opposites, |card| CardSet(card * 5))
    }
}

/// Triples, each stored as the bit of the missing card of its rank. `nth(count)` is the empty set.
#[derive(Clone, Copy)]
pub(crate) struct Triples(u64);

impl Triples {
    #[inline]
    pub fn of(cards: CardSet) -> Triples {
        let next = suit_down(cards.0);
        Triples(suit_up(cards.0) & next & suit_down(next))
    }

    #[inline]
    fn without(card: u64) -> CardSet {
        CardSet(card).ranks().cards() - CardSet(card)
    }
}

impl Group for Triples {
    #[inline]
    fn including(self, card: CardSet) -> impl Group {
        if card.is_empty() { self } else { Triples(self.0 & Triples::without(card.0).0) }
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    fn nth(self, cpu: impl Cpu, n: u32) -> CardSet {
        Triples::without(cpu.nth_bit(self.0, n))
    }

    #[inline(always)]
    fn each(self, mut visit: impl FnMut(CardSet) -> Flow) -> Flow {
        for card in bits(self.0) {
            visit(Triples::without(card))?;
        }
        GO_ON
    }

    #[inline(always)]
    fn append_to(self, list: &mut Append) -> Flow {
        list.push_bits::<2>(self.0, Triples::without)
    }
}

/// One card of each of `N` ranks.
#[derive(Clone, Copy)]
pub(crate) struct Spread<const N: usize>([u64; N]);

impl<const N: usize> Spread<N> {
    /// The cards of `hand` in the `N` ranks whose lowest bits make up `ranks`.
    #[inline]
    pub fn of(hand: CardSet, mut ranks: u64) -> Spread<N> {
        let mut pools = [0; N];
        for pool in &mut pools {
            *pool = hand.0 & ((ranks & ranks.wrapping_neg()) * 15);
            ranks &= ranks.wrapping_sub(1);
        }
        Spread(pools)
    }
}

impl<const N: usize> Group for Spread<N> {
    #[inline]
    fn including(self, card: CardSet) -> impl Group {
        let is_possible = self.0.into_iter().map(CardSet).collect::<CardSet>().contains(card);
        let narrowed = self.0.map(|pool| if pool & card.0 == 0 { pool } else { card.0 });
        Spread(if is_possible { narrowed } else { [0; N] })
    }

    #[inline(always)]
    fn count(self) -> u32 {
        let mut count = 1;
        for pool in self.0 {
            count *= pool.count_ones();
        }
        count
    }

    #[inline(always)]
    fn nth(self, cpu: impl Cpu, mut n: u32) -> CardSet {
        // 2^16 / divisor, rounded up: exact for every n that four suits in five ranks can give.
        const RECIPROCAL: [u32; 8] = [0, 65536, 32768, 21846, 16384, 0, 0, 0];
        let mut cards = 0;
        for pool in self.0 {
            let suits = pool.count_ones();
            let rest = (n * RECIPROCAL[suits as usize % 8]) >> 16;
            cards |= cpu.nth_of_four(pool, n - rest * suits);
            n = rest;
        }
        CardSet(cards)
    }

    #[inline(always)]
    fn each(self, mut visit: impl FnMut(CardSet) -> Flow) -> Flow {
        // An odometer with no branch but the loop's: each wheel holds the cards not yet shown.
        let mut wheels = self.0;
        for _ in 0..self.count() {
            let (mut cards, mut turning) = (0, true);
            for (wheel, pool) in wheels.iter_mut().zip(self.0) {
                let shown = *wheel & wheel.wrapping_neg();
                cards |= shown;
                let rest = *wheel ^ select_unpredictable(turning, shown, 0);
                turning = rest == 0;
                *wheel = select_unpredictable(turning, pool, rest);
            }
            visit(CardSet(cards))?;
        }
        GO_ON
    }

    /// Starts with the lowest card of each rank. For each other card, it copies the sets listed for
    /// the lower ranks, with that card in place of the lowest of its rank.
    #[inline(always)]
    fn append_to(self, list: &mut Append) -> Flow {
        let (first, mut lowest, mut others) = (list.moves.len(), 0, 0);
        if self.0.contains(&0) {
            return GO_ON;
        }
        for pool in self.0 {
            (lowest, others) = (lowest | pool & pool.wrapping_neg(), others | pool & (pool - 1));
        }
        list.push(CardSet(lowest))?;
        let (mut count, mut replaced) = (1, 0);
        for card in bits(others) {
            let its_lowest = lowest & CardSet(card).ranks().cards().0;
            count = select_unpredictable(its_lowest == replaced, count, list.moves.len() - first);
            replaced = its_lowest;
            list.repeat(first, count, card | its_lowest)?;
        }
        GO_ON
    }
}

/// `CHOOSE[k][n]`: the ways to choose `k` of `n`.
static CHOOSE: [[u32; 64]; 8] = {
    let mut ways = [[0; 64]; 8];
    ways[0] = [1; 64];
    let mut entry = 64;
    while entry < 512 {
        let (k, n) = (entry / 64, entry % 64);
        if n > 0 {
            ways[k][n] = ways[k][n - 1] + ways[k - 1][n - 1];
        }
        entry += 1;
    }
    ways
};

/// The ways to choose `k`, at most 7, of `n`.
#[inline]
pub(crate) fn choose(n: usize, k: usize) -> u32 {
    CHOOSE[k % 8][n % 64]
}

/// Every subset of a given size, at most 7, of a pool, in ascending order of mask.
#[derive(Clone, Copy)]
pub(crate) struct Subsets(pub CardSet, pub usize);

impl Group for Subsets {
    #[inline]
    fn including(self, card: CardSet) -> impl Group {
        match self.1.checked_sub(card.len()).filter(|_| self.0.contains(card)) {
            Some(others) => Subsets(self.0 - card, others),
            None => Subsets(CardSet::EMPTY, 1),
        }
        .plus(card)
    }

    #[inline(always)]
    fn count(self) -> u32 {
        choose(self.0.len(), self.1)
    }

    #[inline(always)]
    fn nth(self, _: impl Cpu, mut n: u32) -> CardSet {
        // The combinatorial number system, read from the last card of the pool down.
        let (mut cards, mut pool, mut wanted) = (0, self.0.0, self.1);
        for position in (0..self.0.len()).rev() {
            let without = choose(position, wanted);
            let taken = n >= without;
            let last = 1 << (pool | 1).ilog2();
            (cards, pool) = (cards | select_unpredictable(taken, last, 0), pool ^ last);
            n -= without * u32::from(taken);
            wanted -= usize::from(taken);
        }
        CardSet(cards)
    }

    #[inline(always)]
    fn each(self, mut visit: impl FnMut(CardSet) -> Flow) -> Flow {
        let (pool, size) = (self.0.0, self.1);
        // `lowest[k]` is the lowest `k` cards of the pool.
        let (mut cards, mut lowest, mut rest) = (0, [0; 8], pool);
        for each in &mut lowest {
            (*each, rest) = (pool ^ rest, rest & rest.wrapping_sub(1));
        }
        for _ in 0..self.count() {
            // Gosper's step within a mask: carry past the lowest block, and refill from the bottom.
            cards = (cards | !pool).wrapping_add(cards & u64::wrapping_neg(cards)) & pool;
            cards |= lowest[size.wrapping_sub(cards.count_ones() as usize) % 8];
            visit(CardSet(cards))?;
        }
        GO_ON
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Plus<G>(G, CardSet);

impl<G: Group> Group for Plus<G> {
    #[inline]
    fn including(self, card: CardSet) -> impl Group {
        Plus(self.0.including(card - self.1), self.1)
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.count()
    }

    #[inline(always)]
    fn nth(self, cpu: impl Cpu, n: u32) -> CardSet {
        self.0.nth(cpu, n) | self.1
    }

    #[inline(always)]
    fn each(self, mut visit: impl FnMut(CardSet) -> Flow) -> Flow {
        self.0.each(
            #[inline(always)]
            |cards| visit(cards | self.1),
        )
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Only<G, F>(G, F);

impl<G: Group, F: Fn(CardSet) -> bool + Copy> Group for Only<G, F> {
    #[inline]
    fn including(self, card: CardSet) -> impl Group {
        Only(self.0.including(card), self.1)
    }

    #[inline(always)]
    fn count(self) -> u32 {
        let mut count = 0;
        let _ = self.0.each(
            #[inline(always)]
            |cards| {
                count += u32::from(self.1(cards));
                GO_ON
            },
        );
        count
    }

    #[inline(always)]
    fn nth(self, _: impl Cpu, mut n: u32) -> CardSet {
        let mut found = CardSet::EMPTY;
        let _ = self.0.each(
            #[inline(always)]
            |cards| {
                found = cards;
                let passed;
                (n, passed) = n.overflowing_sub(self.1(cards).into());
                if passed { STOP } else { GO_ON }
            },
        );
        found
    }

    #[inline(always)]
    fn each(self, mut visit: impl FnMut(CardSet) -> Flow) -> Flow {
        self.0.each(
            #[inline(always)]
            |cards| if self.1(cards) { visit(cards) } else { GO_ON },
        )
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Numbering<G>(G, u32);

impl<G: Group> Group for Numbering<G> {
    #[inline]
    fn including(self, card: CardSet) -> impl Group {
        self.0.including(card)
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.1
    }

    #[inline(always)]
    fn nth(self, cpu: impl Cpu, n: u32) -> CardSet {
        self.0.nth(cpu, n)
    }

    #[inline(always)]
    fn each(self, visit: impl FnMut(CardSet) -> Flow) -> Flow {
        if self.1 == 0 { GO_ON } else { self.0.each(visit) }
    }
}
