//! Search: moves are played out over the same sampled deals, with a policy in every seat.

mod analysis;
mod budget;
mod chain;
mod deals;
mod elimination;
mod manner;
mod opponents;
mod rollout;

pub use analysis::{Advice, analyze};
use bigtwo_core::{Play, Rng, Rules, State, View};
use bigtwo_search::Interrupted;
use budget::Allowance;
pub use budget::Budget;
use chain::Chain;
use deals::Deals;
pub use deals::{USUAL_BAR, sample_weighted};
pub use elimination::Tuning;
use elimination::{Elimination, MAX_CANDIDATES};
use opponents::Opponents;
use rollout::Model;

use crate::small::Stakes;
use crate::{Aim, Bot, Player, Policy, PolicyPlayer, Position};

/// The prior `P` picks the candidates, and the model `M` weights the deals and plays them out.
pub struct Searcher<'a, P, M> {
    prior: PolicyPlayer<'a, P>,
    model: Model<'a, M>,
    aim: Aim,
    budget: Budget,
    tuning: Tuning,
    /// The unit of rewards.
    scale: f32,
}

impl<'a, P: Policy, M: Policy> Searcher<'a, P, M> {
    pub fn new(bot: &Bot, rules: &'a Rules, tuning: Tuning, prior: P, model: M) -> Self {
        Searcher {
            prior: PolicyPlayer::new(rules, prior),
            model: Model::new(rules, model),
            aim: bot.aim,
            budget: bot.budget,
            tuning,
            scale: Stakes::of(rules, bot.aim).scale,
        }
    }

    /// The same search, where the model plays only for the seat itself, and [`Opponents`] for the
    /// others. That is quicker, and does not count on their playing in the model's own style.
    pub fn among_ordinary_players(mut self, rules: &'a Rules) -> Self {
        self.model.others = Some(Opponents::new(rules, self.aim));
        self
    }

    /// A chain's deals depend on each other, so they serve to choose, but not to give an error.
    fn source<'v>(&self, view: &'v View) -> Option<Source<'v>> {
        match self.model.others {
            Some(_) => Chain::new(view).map(|chain| Source::Chain(Box::new(chain))),
            None => {
                Deals::new(view, self.tuning.bar).map(|deals| Source::Weighted(Box::new(deals)))
            }
        }
    }
}

/// Where the deals for a choice come from.
enum Source<'a> {
    Weighted(Box<Deals<'a>>),
    Chain(Box<Chain<'a>>),
}

impl Source<'_> {
    fn next(&mut self, model: &mut Model<impl Policy>, rng: &mut Rng) -> Option<(State, f64)> {
        match self {
            Source::Weighted(deals) => deals.next(model, rng),
            Source::Chain(chain) => Some((chain.next(model.others.as_mut()?, rng)?, 1.0)),
        }
    }
}

impl<P: Policy, M: Policy> Player for Searcher<'_, P, M> {
    fn choose(
        &mut self,
        view: &View,
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Play, Interrupted> {
        let mut allowance = Allowance::new(self.budget);
        let (rules, seat, aim) = (&*view.rules, view.sight.seat, self.aim);
        let unsearched = self.prior.decide(Position::of(view));
        let is_decided = view.sight.order[0].is_some() && !aim.has_places(rules);
        if self.prior.moves.len() < 2 || is_decided {
            return Ok(unsearched);
        }
        let mut elimination = Elimination::new(&self.prior.moves, self.tuning);
        let Some(mut deals) = self.source(view) else { return Ok(unsearched) };
        while elimination.running().len() > 1 && allowance.take(elimination.running().len()) {
            let Some((state, weight)) = deals.next(&mut self.model, rng) else { break };
            let mut rewards = [0.0; MAX_CANDIDATES];
            for (candidate, play) in elimination.running() {
                let reward = match self.tuning.judged_turns {
                    [] => aim.reward(rules, &self.model.play_out(view, state, play, aim), seat),
                    turns => self.model.estimate(view, state, play, aim, turns),
                };
                rewards[candidate] = f64::from(reward / self.scale);
                keep_going().then_some(()).ok_or(Interrupted)?;
            }
            elimination.add(weight, &rewards);
        }
        Ok(elimination.best())
    }

    fn chances(&mut self, view: &View) -> Vec<(Play, f32)> {
        self.prior.chances(view)
    }

    fn play_out(
        &mut self,
        view: &View,
        plays: &[Play],
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
        take: &mut dyn FnMut(f64, &[State]) -> bool,
    ) -> Result<(), Interrupted> {
        let Some(mut deals) = Deals::new(view, self.tuning.bar) else { return Ok(()) };
        let mut ends = Vec::with_capacity(plays.len());
        while let Some((state, weight)) = deals.next(&mut self.model, rng) {
            ends.clear();
            for &play in plays {
                ends.push(self.model.play_out(view, state, play, Aim::Payoff));
                keep_going().then_some(()).ok_or(Interrupted)?;
            }
            if !take(weight, &ends) {
                break;
            }
        }
        Ok(())
    }
}
