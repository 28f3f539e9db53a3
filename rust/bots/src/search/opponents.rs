//! How a search takes the other seats to play, where that is not as it does itself.

use bigtwo_core::{Play, Rng, Rules};

use crate::heuristic::heuristic_policy;
use crate::small::{EXPERT_UNITS, HEURISTIC_UNITS, SmallPolicy};
use crate::{Aim, Breadth, Policy, Position, expert_policy};

/// Rollouts meet the same hands again and again, so it remembers many plans.
const MEMORY_BITS: u32 = 10;

/// A plain player or a good one. Each sampled deal draws one, so the deals' weights favour the one
/// that better explains the moves so far.
pub struct Opponents<'a> {
    plain: SmallPolicy<'a, HEURISTIC_UNITS>,
    good: SmallPolicy<'a, EXPERT_UNITS>,
    are_good: bool,
}

impl<'a> Opponents<'a> {
    pub fn new(rules: &'a Rules, aim: Aim) -> Opponents<'a> {
        let (plain, good) = (heuristic_policy(rules, aim, MEMORY_BITS), expert_policy(rules, aim));
        Opponents { plain, good, are_good: true }
    }

    pub fn redraw(&mut self, rng: &mut Rng) {
        self.are_good = rng.below(2) == 0;
    }
}

impl Policy for Opponents<'_> {
    const READS_HISTORY: bool = false;

    fn candidates(&mut self, position: Position, breadth: Breadth, moves: &mut Vec<(Play, f32)>) {
        match self.are_good {
            true => self.good.candidates(position, breadth, moves),
            false => self.plain.candidates(position, breadth, moves),
        }
    }

    fn score(&mut self, position: Position, moves: &mut [(Play, f32)]) {
        match self.are_good {
            true => self.good.score(position, moves),
            false => self.plain.score(position, moves),
        }
    }
}
