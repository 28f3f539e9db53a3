//! The built-in players. Each decides from what one seat knows.

mod analysis;
mod expert;
mod features;
mod judge;
mod network;
mod payoffs;
mod rollout;
#[doc(hidden)]
pub mod tuning;
mod worlds;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

pub use analysis::{Advice, analyze};
use bigtwo_core::{Choices, Play, Rng, Rules, Sight, View, with_cpu};
use judge::{Care, Judge};
use network::Network;
pub use payoffs::Payoffs;

use bigtwo_search::Interrupted;

/// A search meets the same hands again and again, so it remembers more plans.
const SEARCH_MEMORY_BITS: u32 = 12;
const HEURISTIC_UNITS: usize = 8;
const EXPERT_UNITS: usize = 64;

static HEURISTIC: LazyLock<Network<HEURISTIC_UNITS>> = LazyLock::new(|| {
    include_str!("weights/heuristic.txt").parse().expect("the weights match the features")
});
/// The expert's first impression of a move, and its model of every player.
static EXPERT: LazyLock<Network<EXPERT_UNITS>> = LazyLock::new(|| {
    include_str!("weights/expert.txt").parse().expect("the weights match the features")
});

/// How much a search may do for one decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// Hands played out. The result is repeatable.
    Simulations(u32),
    Time(Duration),
}

impl Budget {
    /// The expert's usual budget.
    pub const DEFAULT: Budget = Budget::Simulations(300);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Uniform over the legal moves, pass included.
    Random,
    /// Its first play in sorted order; it passes only when it must.
    Greedy,
    /// Weighs each move's features, with no search.
    Heuristic,
    /// Plays its best few moves out over deals that fit what it has seen.
    Expert(Budget),
}

/// A way of playing, and what it plays for.
#[derive(Clone, Debug)]
pub struct Bot {
    pub style: Style,
    pub payoffs: Arc<Payoffs>,
}

/// A bot with the memory that it thinks in. One can serve any number of hands and seats.
pub struct Thinker<'a> {
    style: Style,
    judge: Judge<'a>,
}

impl Bot {
    pub fn thinker<'a>(&'a self, rules: &'a Rules) -> Thinker<'a> {
        let memory_bits = match self.style {
            Style::Random | Style::Greedy => 0,
            Style::Heuristic => 6,
            Style::Expert(_) => SEARCH_MEMORY_BITS,
        };
        Thinker { style: self.style, judge: Judge::new(rules, &self.payoffs, memory_bits) }
    }

    /// Whether it looks at the past moves, and so needs a whole [`View`].
    pub fn needs_view(&self) -> bool {
        matches!(self.style, Style::Expert(_))
    }
}

impl Thinker<'_> {
    /// A legal move for a seat whose move it is.
    pub fn choose(
        &mut self,
        view: &View,
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Play, Interrupted> {
        match self.style {
            Style::Expert(budget) => expert::choose(&mut self.judge, view, budget, rng, keep_going),
            _ => Ok(self.choose_at_sight(&view.sight, rng)),
        }
    }

    /// Like [`Thinker::choose`] for a bot that [needs no view](Bot::needs_view). An expert does not search.
    pub fn choose_at_sight(&mut self, sight: &Sight, rng: &mut Rng) -> Play {
        let (rules, Some(choices)) = (self.judge.rules, &sight.choices) else { return Play::PASS };
        with_cpu!(|cpu| match self.style {
            Style::Random => choices.random(rules, cpu, rng),
            Style::Greedy => first_play(rules, cpu, choices),
            Style::Heuristic => self.judge.choose(cpu, &HEURISTIC, sight, Care::Thorough),
            Style::Expert(_) => self.judge.choose(cpu, &EXPERT, sight, Care::Thorough),
        })
    }
}

#[inline(always)]
fn first_play(rules: &Rules, cpu: impl bigtwo_core::cpu::Cpu, choices: &Choices) -> Play {
    bigtwo_core::on_cpu!(cpu, {
        let mut first = Play::PASS;
        choices.each(rules, cpu, |cards| {
            let play = rules.read(cards);
            if first.is_pass() || (!play.is_pass() && play < first) {
                first = play;
            }
        });
        first
    })
}
