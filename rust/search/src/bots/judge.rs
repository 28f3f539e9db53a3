//! Scores moves at a glance, with no search.

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{CardSet, Choices, Kind, Play, Rules, Sight, on_cpu};

use super::Payoffs;
use super::features::{self, MOVE, SITUATION, Situation};
use super::network::Network;
use crate::plan::{Planner, Shortlist};

/// The plays of four or more cards that get a closer look.
const LARGE_PLAYS: usize = 5;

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

    /// Fills `moves`, leaving out those that are plainly no better than another.
    #[inline(always)]
    pub(super) fn consider(&mut self, cpu: impl Cpu, hand: CardSet, choices: &Choices) {
        on_cpu!(cpu, {
            let rules = self.rules;
            self.moves.clear();
            let small = choices.below(Kind::TwoPair);
            small.each(rules, cpu, |cards| self.moves.push((rules.read(cards), 0.0)));
            let large = choices.at_least(Kind::TwoPair);
            if hand.len() >= 4 && !large.is_void() {
                let shortlist = Shortlist::of(rules, hand, &large, LARGE_PLAYS);
                self.moves.extend(shortlist.iter().map(|cards| (rules.read(cards), 0.0)));
            }
            if self.moves.len() > 1 {
                self.prune(cpu, hand);
            }
        })
    }

    #[inline(always)]
    fn prune(&mut self, cpu: impl Cpu, hand: CardSet) {
        if let Some(&all) = self.moves.iter().find(|(play, _)| play.cards() == hand) {
            self.moves.clear();
            return self.moves.push(all);
        }
        // Of the singles of one rank: a loose card before one that a five needs, else the first.
        let loose = self.planner.plan(cpu, hand).loose;
        let top = self.rules.highest(hand).map_or(CardSet::EMPTY, |card| card.alone());
        let singles = self.moves.iter().filter(|(play, _)| play.kind() == Kind::Single);
        let singles: CardSet = singles.map(|(play, _)| play.cards()).collect();
        let mut wanted = singles - ((singles & loose).ranks().cards() - loose);
        self.moves.retain(|(play, _)| {
            let is_kept = play.kind() != Kind::Single || (wanted | top).contains(play.cards());
            if is_kept && play.kind() == Kind::Single {
                wanted -= play.cards().ranks().cards();
            }
            is_kept
        });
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
            let prepared = network.prepare(&shared);
            for (play, score) in &mut self.moves {
                let plan = self.planner.plan(cpu, sight.hand - play.cards());
                let features = features::of_move(&situation, *play, &plan);
                observe(&shared, &features);
                *score = network.score(&network.units(&prepared, &features));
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
    ) -> Play {
        let Some(choices) = &sight.choices else { return Play::PASS };
        self.consider(cpu, sight.hand, choices);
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
