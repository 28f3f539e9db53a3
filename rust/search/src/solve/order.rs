//! The order in which to try moves, under any rules.

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{CardSet, Choices, Play, Rules, SeatSet, State, on_cpu};

use crate::plan::{Planner, loose_cost};

/// With more moves than this, ordering them carefully costs more than it saves.
const MOST_PLANNED: usize = 400;

pub struct Orderer<'a> {
    rules: &'a Rules,
    planner: Planner<'a>,
    costs: Vec<(i16, Play)>,
}

impl<'a> Orderer<'a> {
    pub fn new(rules: &'a Rules) -> Orderer<'a> {
        Orderer { rules, planner: Planner::new(rules, 10), costs: Vec::new() }
    }

    /// Sorts first the moves that leave a cheap hand, with a bonus if the rivals cannot answer
    /// them. The costs were tuned.
    pub fn sort(
        &mut self,
        cpu: impl Cpu,
        state: &State,
        hand: CardSet,
        rivals: SeatSet,
        plays: &mut [Play],
    ) {
        on_cpu!(cpu, {
            self.costs.clear();
            for &play in plays.iter() {
                let left = hand - play.cards();
                if plays.len() > MOST_PLANNED {
                    self.costs.push((loose_cost(left), play));
                    continue;
                }
                let mut answers = 0;
                for rival in rivals.iter().filter(|_| !play.is_pass()) {
                    answers += count(
                        cpu,
                        self.rules,
                        &Choices::plays(self.rules, state.hands()[rival], play),
                    );
                }
                let risk = match answers {
                    _ if play.is_pass() => 100,
                    0 => -60,
                    _ => 10 * answers.min(4) as i16,
                };
                self.costs.push((self.planner.plan(cpu, left).cost + risk, play));
            }
            self.costs.sort_unstable_by_key(|&(cost, play)| (cost, play.power()));
            plays.iter_mut().zip(&self.costs).for_each(|(play, &(_, sorted))| *play = sorted);
        })
    }
}

/// The number of moves, through one copy of the generator.
pub fn count(cpu: impl Cpu, rules: &Rules, choices: &Choices) -> u32 {
    on_cpu!(cpu, choices.count(rules, cpu))
}
