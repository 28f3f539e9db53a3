//! How much a search may do.

use std::time::Duration;

/// How much a search may do for one decision. It stops at whichever limit it reaches first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Hands played out. With no other limit, the result is repeatable.
    pub simulations: u64,
    /// Wall-clock time.
    pub time: Duration,
}

impl Budget {
    /// A budget of simulations, with no limit on time.
    pub const fn simulations(simulations: u64) -> Budget {
        Budget { simulations, time: Duration::MAX }
    }
}

/// When advice may stop short of its budget, once no move is likely to overtake the best.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Precision {
    /// The fewest deals for the best move.
    pub fewest_deals: u64,
    /// The largest standard error of its chance to win.
    pub win_error: f64,
    /// A gain that is not worth more deals, as a share of the gap between a win and a loss.
    pub negligible_gain: f64,
}
