//! Scores moves at a glance, with no search.

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{Card, CardSet, Choices, Kind, Play, Rules, Sight, on_cpu};

use super::Payoffs;
use super::features::{self, MOVE, SITUATION, Situation};
use super::network::Network;
use bigtwo_search::plan::{Planner, Shortlist};

/// How many moves get a closer look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    Thorough,
    /// For the many decisions within a search.
    Quick,
}

pub struct Judge<'a> {
    pub(super) rules: &'a Rules,
    pub(super) payoffs: &'a Payoffs,
    per_scale: f32,
    planner: Planner<'a>,
    /// The moves worth considering, with their scores once they have been [scored](Judge::score).
    pub(super) moves: Vec<(Play, f32)>,
}

impl<'a> Judge<'a> {
    /// Remembers up to `2^memory_bits` plans, which changes its speed but not its choices.
    pub fn new(rules: &'a Rules, payoffs: &'a Payoffs, memory_bits: u32) -> Judge<'a> {
        Judge {
            rules,
            payoffs,
            per_scale: 1.0 / payoffs.scale(rules.players()),
            planner: Planner::new(rules, memory_bits),
            moves: Vec::with_capacity(32),
        }
    }

    /// Fills `moves`, leaving out those that are unlikely to be better than another.
    #[inline(always)]
    pub(super) fn consider(&mut self, cpu: impl Cpu, hand: CardSet, choices: &Choices, care: Care) {
        on_cpu!(cpu, {
            let rules = self.rules;
            self.moves.clear();
            if hand.len() <= 7
                && let Some(all) = rules.classify(hand).filter(|&play| choices.allows(play))
            {
                return self.moves.push((all, 0.0));
            }
            let mut singles = choices.singles(rules);
            if singles.len() > 2 {
                singles = self.worthy_singles(cpu, hand, singles, care);
            }
            self.moves.extend(singles.iter().map(|card| (rules.single(card.alone()), 0.0)));
            let sets = choices.at_least(Kind::Pair).below(Kind::TwoPair);
            if !sets.is_void() {
                sets.each(
                    rules,
                    cpu,
                    #[inline(always)]
                    |cards| self.moves.push((rules.read(cards), 0.0)),
                );
            }
            let large = choices.at_least(Kind::TwoPair);
            if !large.is_void()
                && (rules.may_make_five(hand)
                    || rules.allows(Kind::TwoPair)
                    || rules.allows(Kind::BareQuads))
            {
                let width = if care == Care::Thorough { 6 } else { 2 };
                for cards in Shortlist::of(rules, hand, &large, width).iter() {
                    self.moves.push((rules.read(cards), 0.0));
                }
            }
            if choices.may_pass() {
                self.moves.push((Play::PASS, 0.0));
            }
        })
    }

    #[inline(always)]
    fn worthy_singles(
        &mut self,
        cpu: impl Cpu,
        hand: CardSet,
        singles: CardSet,
        care: Care,
    ) -> CardSet {
        let rules = self.rules;
        let lowest = |cards| rules.lowest(cards).map_or(CardSet::EMPTY, Card::alone);
        let highest = |cards| rules.highest(cards).map_or(CardSet::EMPTY, Card::alone);
        let loose = self.planner.plan(cpu, hand).loose;
        if care == Care::Thorough {
            // One of each rank, and a loose card rather than one that a five needs.
            let cards = singles - ((singles & loose).ranks().cards() - loose);
            let each_rank: CardSet =
                cards.ranks().iter().map(|rank| lowest(cards & CardSet::of_rank(rank))).collect();
            return each_rank | highest(singles);
        }
        let [_, paired, ..] = loose.ranks_held();
        let lone = singles & (loose - paired.cards());
        let cheapest = if lone.is_empty() { lowest(singles & loose) } else { lowest(lone) };
        cheapest | lowest(lone - cheapest) | highest(lone - highest(singles)) | highest(singles)
    }

    /// Scores `moves`. `observe` sees the features of the situation with those of each move.
    #[inline(always)]
    pub(super) fn score_observed<const UNITS: usize>(
        &mut self,
        cpu: impl Cpu,
        network: &Network<UNITS>,
        sight: &Sight,
        mut observe: impl FnMut(&[f32; SITUATION.len()], &[f32; MOVE.len()]),
    ) {
        on_cpu!(cpu, {
            let plan = self.planner.plan(cpu, sight.hand);
            let situation = Situation::new(self.rules, self.payoffs, self.per_scale, sight, &plan);
            let shared = features::of_situation(&situation);
            let prepared = network.prepare(cpu, &shared);
            for (play, score) in &mut self.moves {
                let plan = self.planner.after(cpu, sight.hand, &plan, play.cards());
                let features = features::of_move(&situation, *play, &plan);
                observe(&shared, &features);
                *score = network.score(&network.units(cpu, &prepared, &features));
            }
        })
    }

    #[inline(always)]
    pub(super) fn score<const UNITS: usize>(
        &mut self,
        cpu: impl Cpu,
        network: &Network<UNITS>,
        sight: &Sight,
    ) {
        self.score_observed(cpu, network, sight, |_, _| ());
    }

    /// The move with the best score; a pass if it is not this seat's move.
    #[inline(always)]
    pub(super) fn choose<const UNITS: usize>(
        &mut self,
        cpu: impl Cpu,
        network: &Network<UNITS>,
        sight: &Sight,
        care: Care,
    ) -> Play {
        let Some(choices) = &sight.choices else { return Play::PASS };
        self.consider(cpu, sight.hand, choices, care);
        if self.moves.len() > 1 {
            self.score(cpu, network, sight);
        }
        self.best().0
    }

    #[inline(always)]
    pub(super) fn best(&self) -> (Play, f32) {
        let better =
            |best: (Play, f32), next: (Play, f32)| if next.1 > best.1 { next } else { best };
        self.moves.iter().copied().reduce(better).unwrap_or((Play::PASS, 0.0))
    }

    /// Turns the scores into chances that add up to 1. A higher temperature evens them out.
    #[inline(always)]
    pub(super) fn scores_to_chances(&mut self, temperature: f32) {
        let (best, mut total) = (self.best().1, 0.0);
        for (_, score) in &mut self.moves {
            *score = decay((best - *score) / temperature);
            total += *score;
        }
        self.moves.iter_mut().for_each(|(_, chance)| *chance /= total);
    }
}

/// Close to `exp(-gap)`, in plain arithmetic that is the same on every platform.
#[inline(always)]
fn decay(gap: f32) -> f32 {
    let step = gap.min(40.0) / 16.0;
    let mut value = 1.0 / (1.0 + step * (1.0 + step * (0.5 + step / 6.0)));
    for _ in 0..4 {
        value *= value;
    }
    value
}
