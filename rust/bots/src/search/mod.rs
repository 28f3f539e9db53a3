//! The search: candidate moves are played out over the same sampled deals, with an evaluator in
//! every seat. Many positions are searched in lockstep, so that the evaluator gets full batches.

mod budget;
mod chains;
mod model;
mod race;
mod rollout;
mod tuning;

use std::sync::Arc;
use std::time::Instant;

use bigtwo_core::{CardSet, MAX_SEATS, Play, Rng, Rules, View, derive_seed};
pub use budget::{Budget, Precision};
use chains::Chains;
pub use chains::Mixing;
use model::Model;
pub use model::OtherSeats;
pub use race::{Estimate, Finding, MoveValue};
use race::{Race, objective};
use rollout::{Judge, Rollout};
use tuning::MANY_CHAINS;
pub use tuning::Tuning;

use crate::certain_win::keep_certain_win;
use crate::small::Stakes;
use crate::{
    Aim, Answer, Bot, Breadth, Driver, Fault, Player, Position, Stopped, Timing, legal_moves,
    new_table_number,
};

/// A standard error needs two deals, so advice gets at least two whatever the budget.
const FEWEST_DEALS: u64 = 2;
/// The rollouts in a round of advice, roughly. This limit still allows `SMALLEST_ROUND` deals.
const ROUND_OF_ADVICE: u64 = 512;
const SMALLEST_ROUND: u64 = 16;
/// Advice starts no round in the last `1 / SCRAP` of its budget: a tiny round costs a network as
/// many calls as a full one.
const SCRAP: u64 = 12;
/// The floor on a prior's logits, relative to the best, which keeps them finite.
const LOWEST_LOGIT: f32 = -1000.0;

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The best move. Nothing is played out where the prior leaves one candidate.
    Play,
    /// The same move, with an improved policy and values for a learner to train on.
    Training,
    /// Every legal move's payoff and chance to win, with errors, from hands played to the end.
    Advice,
}

/// A position to search.
#[derive(Clone, Copy, Debug)]
pub struct Root<'v> {
    /// Its seat must be to move.
    pub view: &'v View,
    /// The most hands to play out.
    pub simulations: u64,
    /// The seed, the view and the budget fix the result, whatever other positions are in the batch.
    pub seed: u64,
    /// A move that is played out in every deal, however poor it proves, on top of the budget.
    pub watched: Option<Play>,
    /// The legal moves that advice weighs. If there are none, it weighs them all.
    pub candidates: &'v [Play],
    /// With this, advice may stop before its simulations are spent.
    pub precision: Option<Precision>,
}

impl<'v> Root<'v> {
    /// A position with no watched move, whose search picks its candidates and spends its budget.
    pub fn new(view: &'v View, simulations: u64, seed: u64) -> Root<'v> {
        Root { view, simulations, seed, watched: None, candidates: &[], precision: None }
    }
}

/// Called after each round with the number of positions done, with fractions for those under way.
pub type Progress<'a> = dyn FnMut(f64) -> Result<(), Stopped> + Send + 'a;

/// The search of one position, under way.
struct Searched<'v> {
    root: Root<'v>,
    tuning: Tuning,
    race: Race,
    chains: Chains<'v>,
    spent: u64,
}

/// A searching bot at work under some rules.
pub struct Search<'a> {
    bot: &'a Bot,
    rules: &'a Arc<Rules>,
    tuning: Tuning,
    model: Model<'a>,
    driver: Driver<'a>,
    keeps_turns: bool,
    progress: Option<Box<Progress<'a>>>,
}

impl<'a> Search<'a> {
    /// None unless the bot [searches](Bot::searches).
    pub fn new(bot: &'a Bot, rules: &'a Arc<Rules>) -> Option<Search<'a>> {
        let tuning = bot.tuning(bot.budget.simulations)?;
        let model = Model {
            rules,
            evaluator: bot.evaluator(rules)?,
            batch_size: bot.evaluator_batch_size(),
            other_seats: tuning.other_seats,
            scores: Default::default(),
        };
        let keeps_turns = model.evaluator.reads_history() || bot.scorer.is_some();
        let driver = Driver::new(rules, keeps_turns, Timing::Off);
        Some(Search { bot, rules, tuning, model, driver, keeps_turns, progress: None })
    }

    /// The same search, which calls `progress` during each [run](Search::run). An error stops it.
    pub fn with_progress(self, progress: Box<Progress<'a>>) -> Search<'a> {
        Search { progress: Some(progress), ..self }
    }

    /// Gives `take` the present hands of `count` deals that fit the view. A deal's chance is
    /// roughly proportional to the likelihood of the other seats' moves in it.
    pub fn sample(
        &mut self,
        view: &View,
        count: usize,
        seed: u64,
        mut take: impl FnMut(&[CardSet; MAX_SEATS]),
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let mixing = Mixing { chains: MANY_CHAINS, burn_in: 120, thinning: 48 };
        let mut chains = Chains::new(view, &self.model, mixing, self.keeps_turns, seed)?;
        for first in (0..count).step_by(mixing.chains) {
            chains.want(mixing.chains.min(count - first));
            chains::sample(self.rules, &mut [&mut chains], &mut self.model, keep_going)?;
            chains.drawn().for_each(|place| take(chains.chain(place).table().state.hands()));
        }
        Ok(())
    }

    /// Searches each position, within its simulations and the bot's time. It holds in memory only
    /// enough positions to fill the evaluator's batch.
    pub fn run(
        &mut self,
        roots: &[Root],
        purpose: Purpose,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<Finding>, Stopped> {
        let chains =
            if purpose == Purpose::Advice { MANY_CHAINS } else { self.tuning.mixing.chains };
        let mut findings = Vec::new();
        findings.try_reserve_exact(roots.len())?;
        for roots in roots.chunks(self.model.batch_size.unwrap_or(1).div_ceil(chains)) {
            let time = self.bot.budget.time.saturating_mul(roots.len() as u32);
            let began = Instant::now();
            let deadline = began.checked_add(time);
            let mut all = self.begin(roots, purpose, keep_going)?;
            let (mut is_first, mut is_late) = (true, false);
            while !is_late {
                let mut keep_going = || {
                    let is_timed = purpose == Purpose::Play || !is_first;
                    is_late = is_timed && deadline.is_some_and(|time| Instant::now() > time);
                    !is_late && keep_going()
                };
                match self.play_round(&mut all, purpose, deadline.is_some(), &mut keep_going) {
                    Ok(true) => is_first = false,
                    Ok(false) => break,
                    // The unfinished round is left out.
                    Err(Stopped::Interrupted(_)) if is_late => {}
                    Err(why) => return Err(why),
                }
                if let Some(progress) = &mut self.progress {
                    let by_time = began.elapsed().div_duration_f64(time);
                    let share = |each: &Searched| {
                        (each.spent as f64 / each.root.simulations as f64).max(by_time).min(1.0)
                    };
                    progress(findings.len() as f64 + all.iter().map(share).sum::<f64>())?;
                }
            }
            findings.extend(all.into_iter().map(|each| each.race.finding()));
        }
        Ok(findings)
    }

    /// Finds each position's candidates.
    fn begin<'v>(
        &mut self,
        roots: &[Root<'v>],
        purpose: Purpose,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<Searched<'v>>, Stopped> {
        let (bot, rules, Model { evaluator, scores, .. }) = (self.bot, self.rules, &mut self.model);
        let trusts_prior = purpose != Purpose::Advice && bot.scorer.is_none();
        let mut candidates = vec![Vec::new(); roots.len()];
        let mut positions = Vec::new();
        scores.clear();
        for (Root { view, candidates: given, .. }, moves) in roots.iter().zip(&mut candidates) {
            match trusts_prior {
                true => evaluator.candidates(rules, &view.sight, Breadth::Wide, moves),
                false if given.is_empty() => legal_moves(rules, &view.sight, moves),
                false => moves.extend(given.iter().map(|&play| (play, 0.0))),
            }
            if moves.len() > 1 && purpose != Purpose::Advice {
                scores.moves.append(moves);
                scores.end_row();
                positions.push(Position::of(view, new_table_number()));
            }
        }
        if !positions.is_empty() {
            evaluator.evaluate(&positions, scores, keep_going)?;
        }

        let scale =
            if bot.scorer.is_some() { 1.0 } else { Stakes::of(rules, bot.aim).scale.into() };
        let mut rows = (0..positions.len()).map(|row| self.model.scores.row(row).to_vec());
        let begin = |(&root, mut moves): (&Root<'v>, Vec<(Play, f32)>)| {
            let (sight, turns) = (&root.view.sight, root.view.transcript.turns.len());
            sight.choices.ok_or_else(|| Stopped::failed("the seat of a view is not to move"))?;
            if moves.is_empty() {
                moves = rows.next().unwrap_or_default();
            }
            if trusts_prior {
                keep_certain_win(rules, sight, &mut moves);
            }
            // Positions that share a seed should still get independent random streams.
            let seed = derive_seed(derive_seed(root.seed, sight.hand.mask()), turns as u64);
            // Shuffle first, so that ties between logits are broken at random.
            let rng = &mut Rng::new(seed);
            (1..moves.len()).for_each(|last| moves.swap(last, rng.below(last as u32 + 1) as usize));
            moves.sort_by(|a, b| b.1.total_cmp(&a.1));
            let best = moves[0].1;
            moves.iter_mut().for_each(|(_, logit)| *logit = (*logit - best).max(LOWEST_LOGIT));
            let mut tuning = bot.tuning(root.simulations).unwrap_or(self.tuning);
            tuning.most_candidates = (tuning.most_candidates as u64).min(root.simulations) as usize;
            if purpose == Purpose::Advice {
                tuning = tuning.for_advice(root.simulations, moves.len());
            }
            let race = Race::new(moves, root.watched, tuning, bot.aim, scale);
            let chains =
                Chains::new(root.view, &self.model, tuning.mixing, self.keeps_turns, seed)?;
            Ok(Searched { root, tuning, race, chains, spent: 0 })
        };
        roots.iter().zip(candidates).map(begin).collect()
    }

    /// The deals of a position's next round: no more than one from each chain.
    fn deals_due(&self, each: &Searched, purpose: Purpose, is_timed: bool) -> u64 {
        let Searched { root, tuning, race, spent, .. } = each;
        let running = race.running() as u64;
        let mut deals = (root.simulations.saturating_sub(*spent) / running)
            .min(tuning.mixing.chains as u64)
            .min((ROUND_OF_ADVICE / running).max(SMALLEST_ROUND));
        if is_timed {
            deals = deals.min(race.deals.max(FEWEST_DEALS));
        }
        let is_settled = root.view.sight.order[0].is_some()
            && !self.bot.aim.has_places(self.rules)
            && self.bot.scorer.is_none();
        let is_scrap = *spent > root.simulations - root.simulations / SCRAP;
        match purpose {
            Purpose::Play if running == 1 || is_settled => 0,
            Purpose::Training if running == 1 && race.deals >= tuning.first_deals => 0,
            Purpose::Advice if root.precision.is_some_and(|it| race.has_reached(it)) => 0,
            Purpose::Advice if is_scrap && race.deals >= FEWEST_DEALS => 0,
            Purpose::Advice => deals.max(FEWEST_DEALS.saturating_sub(race.deals)),
            _ => deals,
        }
    }

    /// Draws more deals for each position, and plays its candidates out in them. False if no
    /// position needs more.
    fn play_round(
        &mut self,
        all: &mut [Searched],
        purpose: Purpose,
        is_timed: bool,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<bool, Stopped> {
        let mut active = Vec::new();
        for each in all {
            if let deals @ 1.. = self.deals_due(each, purpose, is_timed) {
                each.chains.want(deals as usize);
                active.push(each);
            }
        }
        let Some(judged_turns) = active.first().map(|each| each.tuning.judged_turns) else {
            return Ok(false);
        };
        let mut chains: Vec<_> = active.iter_mut().map(|each| &mut each.chains).collect();
        chains::sample(self.rules, &mut chains, &mut self.model, keep_going)?;

        let mut rollouts = Vec::new();
        for Searched { root, race, chains, .. } in active.iter().map(|each| &**each) {
            for chain in chains.drawn().map(|place| chains.chain(place)) {
                let (start, viewer, seed) =
                    (chain.table(), root.view.sight.seat, chain.rollout_seed);
                let rollout = |(_, first_move)| Rollout { start, viewer, first_move, seed };
                rollouts.extend(race.entrants().map(rollout));
            }
        }
        let judge = Judge {
            // Advice reports the payoff whatever the aim, so it plays on until that is settled.
            aim: if purpose == Purpose::Advice { Aim::Payoff } else { self.bot.aim },
            scorer: self.bot.scorer.as_deref(),
            judged_turns,
            trusts_values: self.bot.aim == Aim::Payoff,
        };
        let model = (&mut self.model, self.bot.temperature());
        let rewards = rollout::play_out(
            (self.rules, &mut self.driver),
            model,
            &judge,
            &rollouts,
            keep_going,
        )?;

        let mut rewards = rewards.into_iter();
        for Searched { root, race, chains, spent, .. } in active {
            let entrants: Vec<usize> = race.entrants().map(|(candidate, _)| candidate).collect();
            for _ in chains.drawn() {
                for (place, (&candidate, rewards)) in entrants.iter().zip(&mut rewards).enumerate()
                {
                    race.add(candidate, race.deals, rewards);
                    if judge.scorer.is_some() && place < race.running() {
                        // A user's scoring has no known unit, so the largest reward is the unit.
                        race.scale = race.scale.max(rewards[objective(self.bot.aim)].abs());
                    }
                }
                race.deals += 1;
                *spent += race.running() as u64;
            }
            let fewest = if purpose == Purpose::Advice { 2 } else { 1 };
            race.drop_laggards(root.simulations.saturating_sub(*spent), fewest);
        }
        Ok(true)
    }
}

impl Player for Search<'_> {
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let (simulations, mut open) = (self.bot.budget.simulations, Vec::new());
        for (position, answer) in positions.iter().zip(answers) {
            answer.play = position.sight.choices.and_then(|all| crate::forced(self.rules, &all));
            if answer.play.is_none() {
                open.push((position.view(), answer.rng.word(), answer));
            }
        }
        let roots: Vec<Root> =
            open.iter().map(|(view, seed, _)| Root::new(view, simulations, *seed)).collect();
        let findings = self.run(&roots, Purpose::Play, keep_going).map_err(|why| match why {
            // The fault's row refers to a batch inside the search, and not to `positions`.
            Stopped::Failed(fault) => Fault { row: 0, ..fault }.into(),
            why => why,
        })?;
        for ((.., answer), finding) in open.into_iter().zip(findings) {
            answer.play = Some(finding.moves[0].play);
        }
        Ok(())
    }
}
