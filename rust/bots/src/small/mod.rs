//! The policy of `heuristic` and `expert`: a small network over some fifty features.

mod features;
mod network;
mod stakes;

use std::sync::Arc;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{Card, CardSet, Choices, Kind, Play, Rules, Sight, with_cpu};
use bigtwo_search::plan::{Planner, Shortlist};
use features::FeatureEncoder;
pub use network::Network;
pub(crate) use stakes::Stakes;

use crate::{Aim, Breadth, Evaluator, Position, Scores, Stopped};

/// The hidden units of `heuristic`'s network.
pub const HEURISTIC_UNITS: usize = 8;
/// The hidden units of `expert`'s network.
pub const EXPERT_UNITS: usize = 64;

/// A [`Network`] at work under some rules.
pub struct SmallPolicy<'a, const UNITS: usize> {
    network: &'a Network<UNITS>,
    rules: &'a Rules,
    stakes: Arc<Stakes>,
    planner: Planner<'a>,
}

impl<'a, const UNITS: usize> SmallPolicy<'a, UNITS> {
    /// Remembers up to `2^memory_bits` plans, which changes its speed but not its choices.
    pub fn new(network: &'a Network<UNITS>, rules: &'a Rules, aim: Aim, memory_bits: u32) -> Self {
        let (stakes, planner) = (Stakes::of(rules, aim), Planner::new(rules, memory_bits));
        SmallPolicy { network, rules, stakes, planner }
    }

    /// Appends the moves that are worth scoring.
    pub fn list(&mut self, sight: &Sight, breadth: Breadth, moves: &mut Vec<(Play, f32)>) {
        let Sight { hand, choices: Some(choices), .. } = sight else { return };
        with_cpu!(|cpu| self.add_candidates(cpu, *hand, choices, breadth, moves));
    }

    /// Sets the logits of some legal moves.
    pub fn score(&mut self, sight: &Sight, moves: &mut [(Play, f32)]) {
        let network = self.network;
        with_cpu!(|cpu| {
            let plan = self.planner.plan(cpu, sight.hand);
            let encoder = FeatureEncoder::new(self.rules, &self.stakes, sight, &plan);
            let shared = features::of_position(&encoder);
            let prepared = network.prepare(cpu, &shared);
            for (play, score) in moves.iter_mut() {
                let plan = self.planner.after(cpu, sight.hand, &plan, play.cards());
                let features = features::of_move(&encoder, *play, &plan);
                *score = network.score(&network.units(cpu, &prepared, &features));
            }
        })
    }

    /// Adds the moves, leaving out those that are unlikely to be better than another.
    #[inline(always)]
    fn add_candidates(
        &mut self,
        cpu: impl Cpu,
        hand: CardSet,
        choices: &Choices,
        breadth: Breadth,
        moves: &mut Vec<(Play, f32)>,
    ) {
        let rules = self.rules;
        if hand.len() <= 7
            && let Some(all) = rules.classify(hand).filter(|&play| choices.allows(play))
        {
            return moves.push((all, 0.0));
        }
        let mut singles = choices.singles(rules);
        if singles.len() > 2 {
            singles = worthy_singles(rules, singles, self.planner.plan(cpu, hand).loose, breadth);
        }
        moves.extend(singles.iter().map(|card| (rules.single(card.alone()), 0.0)));
        let sets = choices.at_least(Kind::Pair).below(Kind::TwoPair);
        if !sets.is_void() {
            sets.each(
                rules,
                cpu,
                #[inline(always)]
                |cards| moves.push((rules.read(cards), 0.0)),
            );
        }
        let large = choices.at_least(Kind::TwoPair);
        if !large.is_void()
            && (rules.may_make_five(hand)
                || rules.allows(Kind::TwoPair)
                || rules.allows(Kind::BareQuads))
        {
            let width = if breadth == Breadth::Wide { 6 } else { 2 };
            for cards in Shortlist::of(rules, hand, &large, width).iter() {
                moves.push((rules.read(cards), 0.0));
            }
        }
        if choices.may_pass() {
            moves.push((Play::PASS, 0.0));
        }
    }
}

impl<const UNITS: usize> Evaluator for SmallPolicy<'_, UNITS> {
    fn candidates(
        &mut self,
        _: &Rules,
        sight: &Sight,
        breadth: Breadth,
        moves: &mut Vec<(Play, f32)>,
    ) {
        self.list(sight, breadth, moves);
    }

    fn evaluate(
        &mut self,
        positions: &[Position],
        scores: &mut Scores,
        _: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        scores.score_each(positions, |position, moves| self.score(&position.sight, moves));
        Ok(())
    }

    fn reads_history(&self) -> bool {
        false
    }
}

/// `loose` are the cards of the hand that its plan puts in no play of five.
#[inline(always)]
fn worthy_singles(rules: &Rules, singles: CardSet, loose: CardSet, breadth: Breadth) -> CardSet {
    let lowest = |cards| rules.lowest(cards).map_or(CardSet::EMPTY, Card::alone);
    let highest = |cards| rules.highest(cards).map_or(CardSet::EMPTY, Card::alone);
    if breadth == Breadth::Wide {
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
