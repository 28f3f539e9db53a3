//! Dealing cards at random into piles that each accept only some of them.

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{Card, CardSet, Rng};

/// Random exchanges for each card, where no exact method applies. About ten are enough to mix.
const EXCHANGES_PER_CARD: usize = 80;

#[derive(Clone, Copy, Debug)]
pub struct Pile {
    /// The cards that are certainly in it.
    pub certain: CardSet,
    /// How many more it takes, and which it would accept.
    pub room: usize,
    pub accepts: CardSet,
}

/// Piles whose sizes add up to the number of cards.
#[derive(Clone, Debug)]
pub struct Piles {
    piles: Vec<Pile>,
    method: Method,
}

#[derive(Clone, Debug)]
enum Method {
    /// Any two piles accept nested or disjoint sets. They are filled in this order, smallest set
    /// first. A pile's number of options then does not depend on earlier draws, so the result is
    /// exactly uniform.
    Nested(Vec<usize>),
    /// One valid placing of the open cards, to be mixed by random exchanges.
    Mixed(Vec<(Card, usize)>),
}

impl Piles {
    /// None if the cards cannot be dealt into the piles.
    pub fn new(cards: CardSet, mut piles: Vec<Pile>) -> Option<Piles> {
        let open = settle_certainties(cards, &mut piles)?;
        let mut order: Vec<usize> = (0..piles.len()).filter(|&pile| piles[pile].room > 0).collect();
        order.sort_by_key(|&pile| piles[pile].accepts.len());
        let nests = |a: &Pile, b: &Pile| {
            a.accepts.contains(b.accepts)
                || b.accepts.contains(a.accepts)
                || !a.accepts.intersects(b.accepts)
        };
        let is_nested = piles.iter().all(|a| piles.iter().all(|b| nests(a, b)));
        let method = if is_nested {
            // Hall's condition: each accepted set has enough cards for the piles confined to it.
            let has_enough = |outer: &Pile| {
                let within = piles.iter().filter(|pile| outer.accepts.contains(pile.accepts));
                within.map(|pile| pile.room).sum::<usize>() <= outer.accepts.len()
            };
            piles.iter().all(has_enough).then_some(Method::Nested(order))?
        } else {
            Method::Mixed(find_placing(open, &piles)?)
        };
        Some(Piles { piles, method })
    }

    pub fn len(&self) -> usize {
        self.piles.len()
    }

    /// A pile's cards, if they are all certain.
    pub fn settled(&self, pile: usize) -> Option<CardSet> {
        (self.piles[pile].room == 0).then_some(self.piles[pile].certain)
    }

    /// The cards whose pile is not certain, and that this pile accepts.
    pub fn accepted_by(&self, pile: usize) -> CardSet {
        self.piles[pile].accepts
    }

    /// The cards whose pile is not certain.
    pub fn open_cards(&self) -> CardSet {
        self.piles.iter().map(|pile| pile.accepts).collect()
    }

    /// Writes the cards of each pile.
    #[inline(always)]
    pub fn deal(&self, cpu: impl Cpu, rng: &mut Rng, dealt: &mut [CardSet]) {
        for (cards, pile) in dealt.iter_mut().zip(&self.piles) {
            *cards = pile.certain;
        }
        match &self.method {
            Method::Nested(order) => {
                let mut taken = CardSet::EMPTY;
                for &index in order {
                    let Pile { room, accepts, .. } = self.piles[index];
                    let chosen = choose(cpu, rng, accepts - taken, room);
                    dealt[index] |= chosen;
                    taken |= chosen;
                }
            }
            Method::Mixed(placing) => {
                for (card, pile) in self.mixed(placing.clone(), rng) {
                    dealt[pile] |= card.alone();
                }
            }
        }
    }

    /// Each exchange is as likely as the one that undoes it, so the placings tend to uniform.
    fn mixed(&self, mut placing: Vec<(Card, usize)>, rng: &mut Rng) -> Vec<(Card, usize)> {
        let count = placing.len();
        for step in 0..count * EXCHANGES_PER_CARD {
            // Every other step rotates three cards, since swaps may not reach every placing.
            let size = (2 + step % 2).min(count);
            rng.shuffle(&mut placing, size);
            let ring = &mut placing[..size];
            if (0..size)
                .all(|at| self.piles[ring[(at + 1) % size].1].accepts.contains(ring[at].0.alone()))
            {
                for at in 1..size {
                    (ring[at - 1].1, ring[at].1) = (ring[at].1, ring[at - 1].1);
                }
            }
        }
        placing
    }
}

#[inline(always)]
pub fn choose(cpu: impl Cpu, rng: &mut Rng, pool: CardSet, count: usize) -> CardSet {
    let size = pool.len();
    let draws = count.min(size - count);
    let mut left = pool;
    for drawn in 0..draws {
        left -= left.nth(cpu, rng.below((size - drawn) as u32));
    }
    if draws == count { pool - left } else { left }
}

/// Places each card that has only one pile, and fills each pile that has no choice.
/// Returns the cards that are still open.
fn settle_certainties(mut open: CardSet, piles: &mut [Pile]) -> Option<CardSet> {
    loop {
        let (mut once, mut twice) = (CardSet::EMPTY, CardSet::EMPTY);
        for pile in piles.iter_mut() {
            pile.accepts = if pile.room == 0 { CardSet::EMPTY } else { pile.accepts & open };
            twice |= once & pile.accepts;
            once |= pile.accepts;
        }
        let forced = |pile: &Pile| {
            if pile.accepts.len() == pile.room { pile.accepts } else { pile.accepts - twice }
        };
        let Some(pile) = piles.iter_mut().find(|pile| !forced(pile).is_empty()) else {
            return (piles.iter().map(|pile| pile.room).sum::<usize>() == open.len())
                .then_some(open);
        };
        let cards = forced(pile);
        pile.room = pile.room.checked_sub(cards.len())?;
        pile.certain |= cards;
        open -= cards;
    }
}

/// A pile for every card, found by augmenting paths.
fn find_placing(cards: CardSet, piles: &[Pile]) -> Option<Vec<(Card, usize)>> {
    fn place(card: Card, piles: &[Pile], held: &mut [CardSet], tried: &mut [bool]) -> bool {
        for (index, pile) in piles.iter().enumerate() {
            if !pile.accepts.contains(card.alone()) || std::mem::replace(&mut tried[index], true) {
                continue;
            }
            if held[index].len() == pile.room {
                let Some(moved) =
                    held[index].iter().find(|&other| place(other, piles, held, tried))
                else {
                    continue;
                };
                held[index] -= moved.alone();
            }
            held[index] |= card.alone();
            return true;
        }
        false
    }
    let mut held = vec![CardSet::EMPTY; piles.len()];
    let is_placed =
        cards.iter().all(|card| place(card, piles, &mut held, &mut vec![false; piles.len()]));
    let placed = held
        .iter()
        .enumerate()
        .flat_map(|(pile, cards)| cards.iter().map(move |card| (card, pile)));
    is_placed.then(|| placed.collect())
}
