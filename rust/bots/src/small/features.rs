//! What good players look at, as numbers for the [network](super::network) to weigh.

use bigtwo_core::options::{DrawOnPass, LastCard, Passing};
use bigtwo_core::{CardSet, Kind, Play, RankSet, Rules, Sight};
use bigtwo_search::plan::{Plan, rivals};

use super::Stakes;
use crate::numbers::{flag, number, weakness};

/// Defines the names and the values of some features side by side.
macro_rules! features {
    ($names:ident, $function:ident($($argument:ident: $type:ty),*) { $($setup:stmt;)* } [$($name:literal: $value:expr,)+]) => {
        pub const $names: [&str; [$($name),+].len()] = [$($name),+];

        #[inline(always)]
        pub fn $function($($argument: $type),*) -> [f32; $names.len()] {
            $($setup)*
            [$($value),+]
        }
    };
}

/// A weakness for each rank, in fifteenths, in the rank's four bits. Only unbeatable plays have 0.
#[derive(Clone, Copy, Default)]
struct ByRank(u64);

impl ByRank {
    #[inline]
    fn set(&mut self, rank: usize, weakness: f32) {
        self.0 |= u64::from((weakness * 15.0 + 0.999) as u8) << (4 * rank);
    }

    #[inline]
    fn only(self, ranks: RankSet) -> u64 {
        self.0 & ranks.cards().mask()
    }

    /// The weakness of the lowest of the ranks; 0 if there is none.
    #[inline]
    fn of_lowest(self, ranks: RankSet) -> f32 {
        number((self.0 >> (ranks.cards().mask() | 1 << 56).trailing_zeros() & 15) as usize)
            * (1.0 / 15.0)
    }

    /// The weakness of the highest of the ranks; 1 if there is none.
    #[inline]
    fn of_highest(self, ranks: RankSet) -> f32 {
        let fifteenths = (self.0 >> (4 * ranks.top()) & 15) | (15 * u64::from(ranks.is_empty()));
        number(fifteenths as usize) * (1.0 / 15.0)
    }
}

/// What the features of one position and its moves are computed from.
pub struct FeatureEncoder<'a> {
    rules: &'a Rules,
    stakes: &'a Stakes,
    per_scale: f32,
    sight: &'a Sight,
    unseen: CardSet,
    /// Of the seats with cards: the next, the one after it, and the one before this seat.
    counts: [usize; 3],
    fewest: usize,
    /// The chance that a given unseen card, pair or triple is all in one other hand.
    density: [f32; 3],
    /// The other hands' strength in plays of five, relative to one hand of 13.
    five_power: f32,
    /// Unseen cards whose rank is unseen at least twice, and at least three times.
    paired: CardSet,
    tripled: CardSet,
    /// The weakness of this hand's best single, pair and triple of each rank.
    weaknesses: [ByRank; 3],
    before: Shape,
}

/// A planned hand, measured against the unseen cards.
#[derive(Clone, Copy, Default)]
struct Shape {
    cost: f32,
    singles: usize,
    groups: usize,
    fives: usize,
    /// The plays that nothing unseen beats.
    winners: usize,
    /// The sum of the plays' weaknesses.
    weakness: f32,
    lowest_single: f32,
    second_single: f32,
    top_card: f32,
    second_card: f32,
    best_group: f32,
    worst_group: f32,
    best_five: f32,
}

impl Shape {
    #[inline]
    fn plays(&self) -> usize {
        self.singles + self.groups + self.fives
    }
}

impl<'a> FeatureEncoder<'a> {
    #[inline(always)]
    pub fn new(
        rules: &'a Rules,
        stakes: &'a Stakes,
        sight: &'a Sight,
        plan: &Plan,
    ) -> FeatureEncoder<'a> {
        const FIVE_POWER: [f32; 14] =
            [0.0, 0.0, 0.0, 0.0, 0.0, 0.01, 0.02, 0.04, 0.08, 0.15, 0.25, 0.42, 0.66, 1.0];
        let (unseen, rotation) = (sight.unseen(rules), sight.trick.rotation);
        let holders = sight.holders() - sight.seat.alone();
        let next = holders.after(sight.seat, rotation);
        let second = holders.after(next, rotation);
        let last = if holders.len() == 3 { holders.after(second, rotation) } else { second };

        let (mut sums, mut five_power, mut fewest) = ([0.0; 3], 0.0, usize::MAX);
        for seat in holders.iter() {
            let count = usize::from(sight.counts[seat]);
            let n = number(count);
            sums = [sums[0] + n, sums[1] + n * (n - 1.0), sums[2] + n * (n - 1.0) * (n - 2.0)];
            five_power += FIVE_POWER[count.min(13)];
            fewest = fewest.min(count);
        }
        let per_card = 1.0 / number(unseen.len().max(1));
        let [_, paired, tripled, _] = unseen.ranks_held();
        let mut encoder = FeatureEncoder {
            rules,
            stakes,
            per_scale: 1.0 / stakes.scale,
            sight,
            unseen,
            counts: [next, second, last].map(|seat| sight.counts[seat].into()),
            fewest,
            density: [
                sums[0] * per_card,
                sums[1] * per_card * per_card,
                sums[2] * per_card * per_card * per_card,
            ],
            five_power,
            paired: unseen & paired.cards(),
            tripled: unseen & tripled.cards(),
            weaknesses: Default::default(),
            before: Shape::default(),
        };
        let [held, pairs, ..] = sight.hand.ranks_held();
        for rank in held.iter() {
            let best = rules.highest(sight.hand & CardSet::of_rank(rank));
            let answers = encoder.answers(1, best.map_or(0, |card| rules.strength(card)));
            encoder.weaknesses[0].set(rank, weakness(answers));
        }
        for rank in pairs.iter() {
            for size in [2, 3] {
                let answers = encoder
                    .answers(if rules.allows(Kind::Triple) { size } else { 2 }, 4 * rank + 3);
                encoder.weaknesses[size - 1].set(rank, weakness(answers));
            }
        }
        encoder.before = encoder.shape(sight.hand, plan);
        encoder
    }

    /// The expected answers to one, two or three cards of a rank, the best of which has this
    /// strength.
    #[inline]
    fn answers(&self, size: usize, strength: usize) -> f32 {
        let above = self.rules.above_strength(strength);
        match size {
            1 => number((self.unseen & above).len()) * self.density[0],
            2 => number((self.paired & above).len()) * self.density[1],
            _ => number((self.tripled & above).len()) * 0.6 * self.density[2],
        }
    }

    /// It has no branch, since search spends much of its time here.
    #[inline(always)]
    fn shape(&self, hand: CardSet, plan: &Plan) -> Shape {
        const LOW_HALVES: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        let [as_single, as_pair, as_triple] = self.weaknesses;
        let [held, paired, tripled, _] = plan.loose.ranks_held();
        let singles = held - paired;
        let groups = ByRank(as_pair.only(paired - tripled) | as_triple.only(tripled));
        let loose = as_single.only(singles) | groups.0;
        let total =
            ((loose & LOW_HALVES) + (loose >> 4 & LOW_HALVES)).wrapping_mul(u64::MAX / 255) >> 56;
        let losers = CardSet::new(loose).unwrap_or_default().ranks().len();

        let (fives, has_five) = (usize::from(plan.fives), flag(plan.fives > 0));
        let [best_five, worst_five] =
            [plan.rivals.0, plan.rivals.1].map(|rivals| weakness(0.4 * rivals * self.five_power));
        Shape {
            cost: f32::from(plan.cost) * 0.005,
            singles: singles.len(),
            groups: paired.len(),
            fives,
            winners: held.len() - losers + fives * usize::from(self.five_power == 0.0),
            weakness: number(total as usize) * (1.0 / 15.0)
                + best_five
                + worst_five * (number(fives) - has_five),
            lowest_single: as_single.of_lowest(singles),
            second_single: as_single.of_lowest(singles.without_lowest()),
            top_card: as_single.of_highest(hand.ranks()),
            second_card: as_single.of_highest(held.without_highest() | paired),
            best_group: as_pair.of_highest(paired),
            worst_group: groups.of_lowest(paired),
            best_five: best_five + (1.0 - has_five),
        }
    }

    /// The weakness of a play, which must not be a pass.
    #[inline(always)]
    fn exposure(&self, play: Play) -> f32 {
        weakness(match play.kind() {
            Kind::Single => self.answers(1, play.grade()),
            Kind::Pair => self.answers(2, play.grade()),
            Kind::Triple => self.answers(3, 4 * play.grade() + 3),
            _ => 0.4 * rivals(self.rules, play) * self.five_power,
        })
    }

    /// The penalty saved, if the seat loses, by holding `after` instead of the whole hand.
    #[inline]
    fn relief(&self, after: CardSet) -> f32 {
        let relief =
            (self.stakes.holding(after) - self.stakes.holding(self.sight.hand)) * self.per_scale;
        relief / (1.0 + 0.3 * relief.abs())
    }
}

features! {
    POSITION, of_position(s: &FeatureEncoder) {
        let (options, trick) = (s.rules.options(), &s.sight.trick);
        let (table_size, size) = (trick.table.cards().len(), s.sight.hand.len());
        let owner = if table_size == 0 { 13 } else { usize::from(s.sight.counts[trick.owner]) };
        let per_card = s.stakes.holding[3][0] - s.stakes.holding[7][0];
        let tier = s.stakes.holding[size.saturating_sub(3).max(1)][0] - s.stakes.holding[size][0];
    } [
        "always": 1.0,
        "on the lead": flag(table_size == 0),
        "single on the table": flag(table_size == 1),
        "five on the table": flag(table_size >= 5),
        "weakness of the table": if table_size == 0 { 0.0 } else { s.exposure(trick.table) },
        "own cards": number(size.min(20)) / 8.0,
        "plays needed": number(s.before.plays()) / 4.0,
        "shortness of the next hand": 2.0 / number(s.counts[0] + 1),
        "shortness of the second hand": 2.0 / number(s.counts[1] + 1),
        "shortness of the previous hand": 2.0 / number(s.counts[2] + 1),
        "shortness of the owner's hand": 2.0 / number(owner + 1),
        "cards in the shortest hand": number(s.fewest.min(16)) / 8.0,
        "cards in the other hands": number((s.counts[0] + s.counts[1] + s.counts[2]).min(48)) / 24.0,
        "someone has one card": flag(s.fewest == 1),
        "the next seat has one card": flag(s.counts[0] == 1),
        "others yet to answer": (number(trick.waiting.len()) - 1.0) / 2.0,
        "2s unseen": number((s.unseen & CardSet::TWOS).len()) / 2.0,
        "aces unseen": number((s.unseen & CardSet::of_rank(11)).len()) / 2.0,
        "penalty for a card": (per_card * s.per_scale).clamp(0.0, 2.0),
        "penalty for the next three cards": (0.5 * tier * s.per_scale).clamp(0.0, 2.0),
        "a pass locks": flag(options.passing != Passing::Free),
        "a pass draws": flag(options.draw_on_pass != DrawOnPass::Off && s.sight.stock_size > 0),
        "empty seats": number(4 - s.sight.holders().len()),
        "beating one's own play": flag(table_size > 0 && trick.owner == s.sight.seat),
    ]
}

features! {
    MOVE, of_move(s: &FeatureEncoder, play: Play, plan: &Plan) {
        let (size, left) = (play.cards().len(), s.sight.hand - play.cards());
        let after = s.shape(left, plan);
        let exposure = if size == 0 { 1.0 } else { s.exposure(play) };
        let follow_up = [after.top_card, after.best_group, after.best_group, after.best_five][(size.max(1) - 1).min(3)];
        let is_on_duty = s.counts[0] == 1 && s.rules.options().last_card != LastCard::Off;
        let holds_back = || size <= 1 && s.rules.highest(left) == s.rules.highest(s.sight.hand);
        let needs_leads = after.plays() - after.winners;
    } [
        "pass": flag(size == 0),
        "single": flag(size == 1),
        "pair": flag(size == 2),
        "five": flag(size >= 5),
        "top rank": number(play.cards().ranks().top()) / 8.0,
        "weakness": exposure,
        "unbeatable": flag(exposure == 0.0),
        "2s and jokers spent": number((play.cards() & (CardSet::TWOS | CardSet::JOKERS)).len()),
        "plays saved": number(s.before.plays()) - number(after.plays()),
        "cost saved": 2.0 * (s.before.cost - after.cost),
        "weakness shed": s.before.weakness - after.weakness,
        "cost left": after.cost,
        "weakness left": 0.5 * after.weakness,
        "one play left": flag(after.plays() == 1),
        "two plays left": flag(after.plays() == 2),
        "winners left": 0.5 * number(after.winners),
        "at most one loser left": flag(needs_leads <= 1),
        "runs out from here": flag(needs_leads <= 1) * (1.0 - exposure),
        "singles left": number(after.singles) / 3.0,
        "pairs and triples left": number(after.groups) / 2.0,
        "fives left": number(after.fives),
        "lowest single left": after.lowest_single,
        "second lowest single left": after.second_single,
        "top card left": after.top_card,
        "second loose card left": after.second_card,
        "best pair left": after.best_group,
        "worst pair left": after.worst_group,
        "answer left in this size": follow_up,
        "penalty saved": s.relief(left),
        "too large for the shortest hand": flag(size > s.fewest),
        "may let someone out": exposure * flag((size == s.counts[0]) | (size == s.counts[1]) | (size == s.counts[2])),
        "risks liability": flag(is_on_duty && holds_back() && s.sight.trick.table.cards().len() <= 1),
    ]
}
