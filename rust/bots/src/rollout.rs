//! Playing a sampled deal to its end, and the budget for doing so.

use std::time::Instant;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{Play, State, on_cpu};

use super::judge::{Care, Judge};
use super::{Budget, EXPERT};
use bigtwo_search::Interrupted;

/// What is left of a [`Budget`].
pub struct Allowance {
    budget: Budget,
    spent: u64,
    started: Instant,
}

impl Allowance {
    pub fn new(budget: Budget) -> Allowance {
        Allowance { budget, spent: 0, started: Instant::now() }
    }

    /// Books some rollouts, and says whether the budget has room for them.
    pub fn take(&mut self, rollouts: usize) -> bool {
        self.spent += rollouts as u64;
        match self.budget {
            Budget::Simulations(most) => self.spent <= most.into(),
            Budget::Time(most) => self.started.elapsed() < most,
        }
    }
}

/// Makes a move for the seat to move, and plays on until that seat's payoff is settled.
/// Every seat, that one included, goes by what it can see.
pub fn play_out(
    cpu: impl Cpu,
    judge: &mut Judge,
    mut state: State,
    first: Play,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<State, Interrupted> {
    on_cpu!(cpu, {
        let (rules, mut play) = (judge.rules, first);
        let Some(seat) = state.to_move() else { return Ok(state) };
        loop {
            state.play_unchecked(rules, play);
            let Some(mover) = state.to_move().filter(|_| !judge.payoffs.is_settled(&state, seat))
            else {
                return if keep_going() { Ok(state) } else { Err(Interrupted) };
            };
            play = judge.choose(cpu, &EXPERT, &state.sight_to_move(rules, mover), Care::Quick);
        }
    })
}
