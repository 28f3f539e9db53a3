//! The list of bots. A new one is a file that defines an [`Entry`], and a line in [`BOTS`].

use std::sync::Arc;

use bigtwo_core::Rules;

use crate::neural::Weights;
use crate::{Aim, Budget, Player};

/// The built-in bots, weakest first.
pub static BOTS: &[Entry] = &[
    crate::baselines::RANDOM,
    crate::baselines::GREEDY,
    crate::heuristic::HEURISTIC,
    crate::expert::EXPERT,
    crate::neural::NEURAL,
    crate::master::MASTER,
];

/// One kind of bot.
#[derive(Debug)]
pub struct Entry {
    /// What users call it.
    pub name: &'static str,
    /// Whether it reads the past moves, and so needs a whole view.
    pub needs_view: bool,
    /// Its usual budget for a decision, if it searches.
    pub search: Option<Budget>,
    /// Whether it can play with other weights than those that it comes with.
    pub takes_weights: bool,
    pub(crate) player: for<'a> fn(&'a Bot, &'a Rules) -> Box<dyn Player + 'a>,
}

/// One of [`BOTS`], with its settings. It plays under any rules.
#[derive(Clone, Debug)]
pub struct Bot {
    entry: &'static Entry,
    pub(crate) aim: Aim,
    pub(crate) budget: Budget,
    weights: Option<Arc<Weights>>,
}

impl Bot {
    /// The bot of that name, playing for the payoff with its usual budget.
    pub fn named(name: &str) -> Option<Bot> {
        let entry = BOTS.iter().find(|entry| entry.name == name)?;
        let budget = entry.search.unwrap_or(Budget::simulations(0));
        Some(Bot { entry, aim: Aim::default(), budget, weights: None })
    }

    /// The same bot, playing for this aim.
    pub fn with_aim(self, aim: Aim) -> Bot {
        Bot { aim, ..self }
    }

    /// The same bot, with this budget for a decision if it searches.
    pub fn with_budget(self, budget: Budget) -> Bot {
        Bot { budget, ..self }
    }

    /// The same bot, with these weights if it [takes any](Entry::takes_weights).
    pub fn with_weights(self, weights: Arc<Weights>) -> Bot {
        Bot { weights: Some(weights), ..self }
    }

    pub(crate) fn weights(&self) -> &Weights {
        self.weights.as_ref().unwrap_or_else(|| Weights::shipped())
    }

    /// Its name in [`BOTS`].
    pub fn name(&self) -> &'static str {
        self.entry.name
    }

    /// What it plays for.
    pub fn aim(&self) -> Aim {
        self.aim
    }

    /// What it may spend on a decision, if it searches.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// Whether it plays as [`Choices::random`](bigtwo_core::Choices::random) does.
    pub fn is_random(&self) -> bool {
        self.name() == crate::baselines::RANDOM.name
    }

    /// Whether it reads the past moves, and so cannot [choose at sight](Player::choose_at_sight).
    pub fn needs_view(&self) -> bool {
        self.entry.needs_view
    }

    /// Whether it searches, so that a move can take long.
    pub fn searches(&self) -> bool {
        self.entry.search.is_some()
    }

    /// A player for these rules. Making one costs more than a move, so keep one for each thread.
    pub fn player<'a>(&'a self, rules: &'a Rules) -> Box<dyn Player + 'a> {
        (self.entry.player)(self, rules)
    }
}
