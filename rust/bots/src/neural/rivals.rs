//! How many answers a play can expect from the other hands.

use bigtwo_core::options::{FiveCardReplies, Flush};
use bigtwo_core::{CardSet, Kind, Play, RankSet, Rules};

use crate::numbers::number;

/// Roughly the chance that there is no answer.
#[inline]
pub fn safety(answers: f32) -> f32 {
    1.0 / (1.0 + answers * (1.0 + 0.5 * answers))
}

/// Counts overlapping plays as at most one, since a hand tends to hold all of them or none.
#[inline]
fn clustered(plays: f32) -> f32 {
    plays / (1.0 + plays)
}

/// For each size up to 5, the chance that this many given cards of a pool are all in a hand.
#[inline]
pub fn chances_within(hand: usize, pool: usize) -> [f32; 6] {
    let mut chances = [1.0; 6];
    for size in 1..6 {
        let (room, left) = ((hand + 1).saturating_sub(size), (pool + 1).saturating_sub(size));
        chances[size] = chances[size - 1] * number(room) / number(left.max(1));
    }
    chances
}

/// The ways to pick two of a rank, from ranks held at least twice, three times and four times.
#[inline]
fn pairs_in([_, two, three, four]: [RankSet; 4], ranks: RankSet) -> usize {
    (two & ranks).len() + 2 * (three & ranks).len() + 3 * (four & ranks).len()
}

/// Pools of cards that answers may come from: the unseen cards for a seat, and each other hand for
/// the critic. Jokers, bombs against smaller plays and runs with a 2 are left out of the estimates.
pub struct Rivals<'a, const POOLS: usize> {
    rules: &'a Rules,
    pools: [(CardSet, [RankSet; 4]); POOLS],
    /// All the pools.
    pub cards: CardSet,
    /// For each size, the chance that this many given cards of a pool are all in one other hand.
    pub chances: [f32; 6],
    /// The other hands' number of five-card subsets, relative to one hand of 13.
    pub five_power: f32,
}

impl<'a, const POOLS: usize> Rivals<'a, POOLS> {
    #[inline(always)]
    pub fn new(
        rules: &'a Rules,
        pools: [CardSet; POOLS],
        chances: [f32; 6],
        counts: [usize; 3],
    ) -> Self {
        let fives = |count: usize| FIVES_IN[count.min(13)] / FIVES_IN[13];
        Rivals {
            rules,
            pools: pools.map(|pool| (pool, pool.ranks_held())),
            cards: pools.into_iter().collect::<CardSet>().naturals(),
            chances,
            five_power: fives(counts[0]) + fives(counts[1]) + fives(counts[2]),
        }
    }

    /// How many of the cards beat a single of this strength.
    #[inline]
    pub fn above(&self, strength: usize) -> usize {
        (self.cards & self.rules.above_strength(strength)).len()
    }

    /// [`Rivals::above`] as a share of all the cards.
    #[inline]
    pub fn share_above(&self, strength: usize) -> f32 {
        number(self.above(strength)) / number(self.cards.len().max(1))
    }

    /// The answers to a pair whose higher card has this strength.
    #[inline(always)]
    pub fn to_pair(&self, strength: usize) -> f32 {
        let (above, mut pairs) = (self.rules.above_strength(strength), 0);
        for &(pool, held) in &self.pools {
            pairs += pairs_in(held, (pool & above).ranks());
        }
        number(pairs) * self.chances[2]
    }

    #[inline(always)]
    pub fn to_triple(&self, rank: usize) -> f32 {
        let (above, mut triples) = (self.ranks_above(rank), 0);
        for &(_, [.., three, four]) in &self.pools {
            triples += (three & above).len() + 3 * (four & above).len();
        }
        number(triples) * self.chances[3]
    }

    /// The answers to any play but a pass.
    #[inline(always)]
    pub fn to_play(&self, play: Play) -> f32 {
        match play.kind() {
            Kind::Single => number(self.above(play.grade())) * self.chances[1],
            Kind::Pair => self.to_pair(play.grade()),
            Kind::Triple => self.to_triple(play.grade()),
            _ => self.to_large(play),
        }
    }

    #[inline]
    fn ranks_above(&self, rank: usize) -> RankSet {
        self.rules.above_strength(4 * rank + 3).ranks()
    }

    fn to_large(&self, play: Play) -> f32 {
        let (kind, all, mut answers) = (play.kind(), CardSet::NATURALS.ranks(), 0.0);
        let is_in_kind = self.rules.options().five_card_replies == FiveCardReplies::SameKind;
        let replies = |reply: Kind| kind == reply || kind < reply && !is_in_kind;
        let ranks_for = |is_by_rank| if is_by_rank { self.ranks_above(play.grade()) } else { all };
        for &(pool, held) in &self.pools {
            let pairs = pairs_in(held, all);
            if kind == Kind::TwoPair {
                let high = pairs_in(held, (pool & self.rules.above_strength(play.grade())).ranks());
                answers +=
                    number(high * (2 * pairs - high).saturating_sub(1)) * 0.5 * self.chances[4];
            }
            let quads = held[3] & ranks_for(matches!(kind, Kind::Quads | Kind::BareQuads));
            let quads_reply = kind < Kind::Straight
                || self.rules.allows(Kind::Quads)
                || self.rules.options().has_bare_bombs();
            if kind != Kind::StraightFlush && quads_reply {
                answers += number(quads.len()) * self.chances[4];
            }
            if kind < Kind::Straight || self.chances[5] == 0.0 {
                continue;
            }
            if replies(Kind::Straight) {
                answers += self.straights(pool, play);
            }
            if replies(Kind::Flush) && self.rules.allows(Kind::Flush) {
                answers += self.flushes(pool, play);
            }
            if replies(Kind::FullHouse) {
                let high = ranks_for(kind == Kind::FullHouse);
                let houses = |triples, own_pairs| {
                    clustered(number(triples * pairs.saturating_sub(own_pairs)) * self.chances[5])
                };
                answers += number(((held[2] - held[3]) & high).len()) * houses(1, 3)
                    + number((held[3] & high).len()) * houses(4, 6);
            }
        }
        answers
    }

    /// The expected answers to a straight among the runs from 34567 to TJQKA.
    fn straights(&self, pool: CardSet, straight: Play) -> f32 {
        let level = straight.grade() / 4 + 1;
        let lowest = level.saturating_sub(self.rules.options().low_straights.len());
        let held: [usize; 12] = std::array::from_fn(|rank| (pool & CardSet::of_rank(rank)).len());
        let ways = held.windows(5).skip(lowest).map(|run| run.iter().product::<usize>());
        let ties = if (1..=8).contains(&lowest) && straight.grade() % 4 < 3 { 0.1 } else { 0.0 };
        clustered(ways.map(number).sum::<f32>() * self.chances[5] * 0.5) * 2.0
            + ties * self.five_power
    }

    /// The expected number of suits with a flush that beats a straight or a flush.
    fn flushes(&self, pool: CardSet, play: Play) -> f32 {
        let top = self.rules.highest(play.cards()).map_or(0, |card| self.rules.strength(card));
        let is_by_suit = self.rules.options().flush == Flush::SuitFirst;
        let mut answers = 0.0;
        for suit in (0..4).map(CardSet::of_suit) {
            let place = self.rules.highest(suit).map_or(0, |card| self.rules.strength(card)) % 4;
            let too_low = match play.kind() {
                Kind::Flush if is_by_suit && place < top % 4 => suit,
                Kind::Flush if !is_by_suit || place == top % 4 => {
                    suit - self.rules.above_strength(top)
                }
                _ => CardSet::EMPTY,
            };
            let ways = FIVES_IN[(pool & suit).len()] - FIVES_IN[(pool & too_low).len()];
            answers += clustered(ways * self.chances[5]);
        }
        answers
    }
}

/// `n` choose 5, for `n` up to 13.
const FIVES_IN: [f32; 14] =
    [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 6.0, 21.0, 56.0, 126.0, 252.0, 462.0, 792.0, 1287.0];
