//! What good players look at, as numbers for the [network](super::network) to weigh.

use bigtwo_core::options::{DrawOnPass, LastCard, Passing};
use bigtwo_core::{CardSet, Kind, Play, Rules, Sight};

use super::Payoffs;
use crate::plan::{Plan, rivals};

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

#[inline(always)]
fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// Small counts go through `i32`, which the processor converts in one step.
#[inline(always)]
fn number(count: usize) -> f32 {
    count as i32 as f32
}

/// From 0 for a play that nothing beats towards 1, given how many plays are expected to.
#[inline(always)]
fn weakness(answers: f32) -> f32 {
    answers / (answers + 1.5)
}

/// The other hands, as far as counting cards tells.
pub struct Situation<'a> {
    rules: &'a Rules,
    payoffs: &'a Payoffs,
    per_scale: f32,
    sight: &'a Sight,
    unseen: CardSet,
    /// Of the seats with cards: the next, the one after it, and the one before this seat.
    counts: [usize; 3],
    fewest: usize,
    /// The chance that a given unseen card, pair or triple is all in one other hand.
    density: [f32; 3],
    /// How many hands of 13 the other hands are worth in plays of five.
    five_power: f32,
    /// Unseen cards whose rank is unseen at least twice, and at least three times.
    paired: CardSet,
    tripled: CardSet,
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
    #[inline(always)]
    fn plays(&self) -> usize {
        self.singles + self.groups + self.fives
    }
}

impl<'a> Situation<'a> {
    #[inline(always)]
    pub fn new(
        rules: &'a Rules,
        payoffs: &'a Payoffs,
        per_scale: f32,
        sight: &'a Sight,
        plan: &Plan,
    ) -> Situation<'a> {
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
        let mut situation = Situation {
            rules,
            payoffs,
            per_scale,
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
            before: Shape::default(),
        };
        situation.before = situation.shape(sight.hand, plan);
        situation
    }

    /// The expected answers to one, two or three cards of a rank, the best of which has this strength.
    #[inline(always)]
    fn answers(&self, size: usize, strength: usize) -> f32 {
        let above = self.rules.above_strength(strength);
        match size {
            1 => number((self.unseen & above).len()) * self.density[0],
            2 => number((self.paired & above).len()) * self.density[1],
            _ => number((self.tripled & above).len()) * 0.6 * self.density[2],
        }
    }

    /// The weakness of the highest of the cards as a single; `otherwise` if there is none.
    #[inline(always)]
    fn top_single(&self, cards: CardSet, otherwise: f32) -> f32 {
        self.rules
            .highest(cards)
            .map_or(otherwise, |card| weakness(self.answers(1, self.rules.strength(card))))
    }

    #[inline(always)]
    fn shape(&self, hand: CardSet, plan: &Plan) -> Shape {
        let rules = self.rules;
        let [held, paired, tripled, _] = plan.loose.ranks_held();
        let singles = plan.loose & (held - paired).cards();
        let top = rules.highest(plan.loose).map_or(CardSet::EMPTY, |card| card.alone());
        let mut shape = Shape {
            cost: f32::from(plan.cost) * 0.005,
            singles: singles.len(),
            groups: paired.len(),
            fives: plan.fives.into(),
            top_card: self.top_single(hand, 0.0),
            second_card: self.top_single(plan.loose - top, 1.0),
            best_group: 1.0,
            best_five: 1.0,
            ..Shape::default()
        };
        let mut lowest = [0.0; 2];
        for (index, card) in singles.iter().enumerate() {
            let weak = weakness(self.answers(1, rules.strength(card)));
            shape.weakness += weak;
            shape.winners += usize::from(weak == 0.0);
            lowest = [
                if index == 0 { weak } else { lowest[0] },
                if index == 1 { weak } else { lowest[1] },
            ];
        }
        [shape.lowest_single, shape.second_single] = lowest;
        for rank in paired.iter() {
            let is_triple =
                rules.allows(Kind::Triple) & tripled.cards().intersects(CardSet::of_rank(rank));
            let answers = [self.answers(2, 4 * rank + 3), self.answers(3, 4 * rank + 3)];
            let weak = weakness(answers[usize::from(is_triple)]);
            shape.weakness += weak;
            shape.winners += usize::from(weak == 0.0);
            shape.best_group = weakness(answers[0]);
            shape.worst_group = if weak > shape.worst_group { weak } else { shape.worst_group };
        }
        if plan.fives > 0 {
            shape.best_five = weakness(0.4 * plan.rivals.0 * self.five_power);
            let worst = weakness(0.4 * plan.rivals.1 * self.five_power);
            shape.weakness += shape.best_five + worst * number(shape.fives - 1);
            shape.winners += shape.fives * usize::from(self.five_power == 0.0);
        }
        shape
    }

    /// The weakness of a play that is no pass.
    #[inline(always)]
    fn exposure(&self, play: Play) -> f32 {
        weakness(match play.kind() {
            Kind::Single => self.answers(1, play.grade()),
            Kind::Pair => self.answers(2, play.grade()),
            Kind::Triple => self.answers(3, 4 * play.grade() + 3),
            _ => 0.4 * rivals(self.rules, play) * self.five_power,
        })
    }

    /// What is gained, if the hand is lost, by being left with `after` instead of the whole hand.
    #[inline(always)]
    fn relief(&self, after: CardSet) -> f32 {
        let relief =
            (self.payoffs.holding(after) - self.payoffs.holding(self.sight.hand)) * self.per_scale;
        relief / (1.0 + 0.3 * relief.abs())
    }
}

features! {
    SITUATION, of_situation(s: &Situation) {
        let (options, trick) = (s.rules.options(), &s.sight.trick);
        let (table_size, size) = (trick.table.cards().len(), s.sight.hand.len());
        let owner = if table_size == 0 { 13 } else { usize::from(s.sight.counts[trick.owner]) };
        let per_card = s.payoffs.to_holder[3][0] - s.payoffs.to_holder[7][0];
        let tier = s.payoffs.to_holder[size.saturating_sub(3).max(1)][0] - s.payoffs.to_holder[size][0];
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
        "others yet to answer": number(trick.waiting.len() - 1) / 2.0,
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
    MOVE, of_move(s: &Situation, play: Play, plan: &Plan) {
        let (size, left) = (play.cards().len(), s.sight.hand - play.cards());
        let after = if size == 0 { s.before } else { s.shape(left, plan) };
        let exposure = if size == 0 { 1.0 } else { s.exposure(play) };
        let follow_up = [after.top_card, after.best_group, after.best_group, after.best_five][(size.max(1) - 1).min(3)];
        let is_on_duty = s.counts[0] == 1 && s.rules.options().last_card != LastCard::Off;
        let holds_back = size <= 1 && s.rules.highest(left) == s.rules.highest(s.sight.hand);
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
        "may let someone out": exposure * flag(size > 0 && s.counts.contains(&size)),
        "risks liability": flag(is_on_duty && holds_back && s.sight.trick.table.cards().len() <= 1),
    ]
}
