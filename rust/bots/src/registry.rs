//! The list of built-in bots. A new one is a file that defines an [`Entry`], and a line in
//! [`BOTS`].

use bigtwo_core::Rules;

use crate::policy::Caution;
use crate::search::Tuning;
use crate::{Bot, Budget, Evaluator, Player};

/// The built-in bots, weakest first.
pub static BOTS: &[Entry] = &[
    crate::baselines::RANDOM,
    crate::baselines::GREEDY,
    crate::heuristic::HEURISTIC,
    crate::expert::EXPERT,
    crate::neural::NEURAL,
    crate::master::MASTER,
];

/// One kind of built-in bot.
pub struct Entry {
    /// What users call it.
    pub name: &'static str,
    /// Whether it can play with other weights than those that it comes with.
    pub takes_weights: bool,
    pub(crate) reads_history: bool,
    /// Its policy, with no search.
    pub(crate) evaluator: for<'a> fn(&'a Bot, &'a Rules) -> Box<dyn Evaluator + 'a>,
    pub(crate) method: Method,
}

/// How a built-in bot chooses its move.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    /// By a player that is quicker than its evaluator.
    Baseline(fn() -> Box<dyn Player>),
    /// It makes its evaluator's best move.
    Policy(Caution),
    /// By search. It holds the usual budget, and a function from simulations to a tuning.
    Search(Budget, fn(u64) -> Tuning),
}

impl Entry {
    /// Its usual budget for a decision, if it searches.
    pub fn budget(&self) -> Option<Budget> {
        match self.method {
            Method::Search(budget, _) => Some(budget),
            _ => None,
        }
    }
}
