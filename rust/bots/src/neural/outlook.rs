//! A planned hand, measured against the other cards.

use bigtwo_core::{CardSet, Kind, Rules};
use bigtwo_search::plan::{Plan, loose_cost};

use super::rivals::{Rivals, safety};
use super::row::Row;
use crate::numbers::{flag, number, weakness};

pub const OUTLOOK_INPUTS: usize = 52;

/// Singles are counted in nine bands, by how many cards beat them.
const BAND_OF_SINGLE: [u8; 25] =
    [0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 7, 8];
/// Pairs are counted in six bands, by how many of these thresholds their expected answers exceed.
const PAIR_BANDS: [f32; 5] = [0.0, 0.25, 0.7, 1.5, 3.0];

/// The plays of one size in a plan.
#[derive(Clone, Copy, Default)]
pub struct SizeSummary {
    pub count: usize,
    /// The safety of the best; 0 if there is none.
    pub best: f32,
    /// The weakness of the worst; 0 if there is none.
    pub worst: f32,
}

pub struct Outlook {
    /// Singles, pairs, triples and fives.
    pub by_size: [SizeSummary; 4],
    pub plays: usize,
    /// The plays that something may beat.
    pub losers: usize,
    /// The sum of the plays' weaknesses.
    pub weakness: f32,
    /// The lowest safety of a play, the second lowest, and the product of the others.
    safeties: [f32; 3],
    pub cost: f32,
    pub inputs: [f32; OUTLOOK_INPUTS],
}

/// A cache of the last five's expected answers. Most moves leave the plan's five unchanged.
#[derive(Default)]
pub struct LastFive(CardSet, Option<(f32, Kind)>);

impl LastFive {
    #[inline(always)]
    fn measure<const POOLS: usize>(
        &mut self,
        rules: &Rules,
        rivals: &Rivals<POOLS>,
        cards: CardSet,
    ) -> Option<(f32, Kind)> {
        if cards != self.0 {
            let measured = rules.classify(cards).map(|five| (rivals.to_play(five), five.kind()));
            *self = LastFive(cards, measured);
        }
        self.1
    }
}

impl Outlook {
    #[inline(always)]
    pub fn new<const POOLS: usize>(
        rules: &Rules,
        rivals: &Rivals<POOLS>,
        hand: CardSet,
        plan: &Plan,
        last_five: &mut LastFive,
    ) -> Outlook {
        let mut outlook = Outlook {
            by_size: Default::default(),
            plays: 0,
            losers: 0,
            weakness: 0.0,
            safeties: [1.0; 3],
            cost: f32::from(plan.cost) * 0.004,
            inputs: [0.0; OUTLOOK_INPUTS],
        };
        let strength = |cards| rules.highest(cards).map_or(0, |card| rules.strength(card));
        let [held, paired, tripled, fours] = plan.loose.ranks_held();
        let triples = if rules.allows(Kind::Triple) { tripled - fours } else { Default::default() };
        let lone = rules.by_strength(plan.loose & (held - paired).cards())
            | rules.by_strength((tripled - fours - triples).cards() & CardSet::of_suit(0));

        let (mut single_bands, mut lowest_singles, mut rest) = ([0.0; 9], [0.0; 3], lone);
        while rest != 0 {
            let single = rest.trailing_zeros() as usize;
            let above = rivals.above(single);
            single_bands[usize::from(BAND_OF_SINGLE[above.min(24)])] += 0.5;
            if let Some(share) = lowest_singles.get_mut(outlook.plays) {
                *share = rivals.share_above(single);
            }
            outlook.add(0, number(above) * rivals.chances[1]);
            rest &= rest - 1;
        }
        let mut pair_bands = [0.0; 6];
        for rank in (paired - triples).iter().chain(fours.iter()) {
            let answers = rivals.to_pair(strength(plan.loose & CardSet::of_rank(rank)));
            pair_bands[PAIR_BANDS.iter().filter(|&&floor| answers > floor).count()] += 0.5;
            outlook.add(1, answers);
        }
        for rank in triples.iter() {
            outlook.add(2, rivals.to_triple(rank));
        }
        let mut has_honour = false;
        if plan.fives == 1
            && let Some((answers, kind)) = last_five.measure(rules, rivals, hand - plan.loose)
        {
            outlook.add(3, answers);
            has_honour = kind.is_honour();
        } else if plan.fives > 0 {
            // The plan does not say which cards make which five, so use its rough estimates.
            outlook.add(3, 0.15 * plan.rivals.0 * rivals.five_power);
            (1..plan.fives).for_each(|_| outlook.add(3, 0.15 * plan.rivals.1 * rivals.five_power));
            has_honour = plan.rivals.0 <= 0.3;
        }

        let control = |cards: u64| {
            cards.checked_ilog2().map_or(0.0, |top| 1.0 / number(1 + rivals.above(top as usize)))
        };
        let without_top = |cards: u64| cards & !(1 << (cards | 1).ilog2());
        let (loose, any_pairs) = (rules.by_strength(plan.loose), hand.ranks_held()[1]);
        let best_pair = strength(hand & any_pairs.cards());
        let [singles, pairs, triples, fives] = outlook.by_size;

        let mut row = Row::new();
        row.put(single_bands);
        row.put(lowest_singles);
        row.put([loose, without_top(loose), without_top(without_top(loose))].map(control));
        row.put([control(rules.by_strength(hand))]);
        row.put(pair_bands);
        row.put([pairs.best, pairs.worst]);
        row.put([number(triples.count), triples.best, triples.worst]);
        row.put([number(fives.count), fives.best, fives.worst, flag(has_honour)]);
        row.put([number(singles.count) / 4.0, number(pairs.count) / 2.0]);
        row.one_hot(outlook.plays, 1, 4);
        row.put([number(outlook.plays) / 5.0]);
        row.one_hot(outlook.losers, 0, 3);
        row.put([number(outlook.plays - outlook.losers) / 2.0, outlook.weakness / 3.0]);
        row.put([outlook.run_out(), outlook.safeties[2]]);
        row.put([outlook.cost, f32::from(loose_cost(hand) - plan.cost) * 0.004]);
        row.put([number(hand.len()) / 8.0, number((hand & CardSet::TWOS).len()) / 2.0]);
        row.put([number(hand.jokers().len()), number(any_pairs.len()) / 3.0]);
        row.put([flag(!any_pairs.is_empty()) * safety(rivals.to_pair(best_pair))]);
        outlook.inputs = row.finish();
        outlook
    }

    #[inline(always)]
    fn add(&mut self, size: usize, answers: f32) {
        let (safety, weakness, summary) =
            (safety(answers), weakness(answers), &mut self.by_size[size]);
        *summary = SizeSummary {
            count: summary.count + 1,
            best: summary.best.max(safety),
            worst: summary.worst.max(weakness),
        };
        self.plays += 1;
        self.losers += usize::from(answers > 0.0);
        self.weakness += weakness;
        let [lowest, next, rest] = self.safeties;
        let other = lowest.max(safety);
        // Flush tiny chances to 0, since subnormal floats are slow.
        let rest = Some(rest * next.max(other)).filter(|&rest| rest > 1e-3).unwrap_or(0.0);
        self.safeties = [lowest.min(safety), next.min(other), rest];
    }

    /// Roughly the chance of going out without losing the lead, if the weakest play goes last.
    #[inline]
    pub fn run_out(&self) -> f32 {
        self.safeties[1] * self.safeties[2]
    }
}
