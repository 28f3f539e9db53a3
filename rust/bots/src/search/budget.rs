//! How much a search may do.

use std::time::{Duration, Instant};

/// How much a search may do for one decision. It stops at whichever limit it reaches first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Hands played out. With no other limit, the result is repeatable.
    pub simulations: u64,
    /// Time on the clock.
    pub time: Duration,
}

impl Budget {
    /// So many hands played out, however long they take.
    pub const fn simulations(simulations: u64) -> Budget {
        Budget { simulations, time: Duration::MAX }
    }
}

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
        self.spent <= self.budget.simulations && self.started.elapsed() < self.budget.time
    }
}
