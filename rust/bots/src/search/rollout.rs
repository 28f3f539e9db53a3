//! Sampled deals, played out through the driver. Each seat uses only what it can see.

use std::cell::Cell;
use std::sync::Arc;

use bigtwo_core::{MAX_SEATS, Play, Rules, Seat};

use super::model::Model;
use super::race::{Rewards, objective};
use crate::{
    Aim, Answer, Breadth, Driver, Hands, Player, Position, Scorer, Seated, Stopped, Table, streams,
};

/// One move in one sampled deal.
pub struct Rollout<'t> {
    pub start: &'t Table,
    /// The seat that the search is for, and its move.
    pub viewer: Seat,
    pub first_move: Play,
    /// The same for every move in a deal: common random numbers reduce the variance of differences.
    pub seed: u64,
}

/// What rollouts are scored by.
pub struct Judge<'a> {
    pub aim: Aim,
    pub scorer: Option<&'a Scorer>,
    pub judged_turns: &'a [u32],
    /// Whether the evaluator's values are in the units of the aim, so that they can be used.
    pub trusts_values: bool,
}

/// The count and the sum of the critic's values for one rollout so far.
#[derive(Clone, Copy, Default)]
struct Opinions {
    count: usize,
    total: f32,
}

/// The viewer's rewards in each rollout. With a critic, the objective's reward is the mean of the
/// values after the judged turns: later values have more noise and less bias.
pub fn play_out(
    (rules, driver): (&Arc<Rules>, &mut Driver),
    (model, temperature): (&mut Model, f32),
    judge: &Judge,
    rollouts: &[Rollout],
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<Vec<Rewards>, Stopped> {
    let (batch_size, mut opinions) = (model.batch_size, vec![Opinions::default(); rollouts.len()]);
    let rewards = vec![Rewards::default(); rollouts.len()];
    let held_lead = vec![Cell::new(None); rollouts.len()];
    let mut hands = RolloutHands { rules, judge, rollouts, started: 0, rewards, held_lead };
    let player = RolloutPlayer { model, temperature, judge, rollouts, opinions: &mut opinions };
    let player = Seated::new(Box::new(player), batch_size);
    driver.run(&mut [player], &mut hands, keep_going)?;

    let judged = judge.judged_turns.len() as f64;
    for (rewards, Opinions { count, total }) in hands.rewards.iter_mut().zip(opinions) {
        if count > 0 {
            let reward = &mut rewards[objective(judge.aim)];
            *reward = (f64::from(total) + (judged - count as f64) * *reward) / judged;
        }
    }
    Ok(hands.rewards)
}

struct RolloutHands<'a> {
    rules: &'a Arc<Rules>,
    judge: &'a Judge<'a>,
    rollouts: &'a [Rollout<'a>],
    started: usize,
    rewards: Vec<Rewards>,
    /// Whether no other seat beat the first move; None while it is on the table.
    held_lead: Vec<Cell<Option<bool>>>,
}

impl RolloutHands<'_> {
    /// Must be called after every turn.
    #[inline]
    fn watch_first_move(&self, table: &Table) {
        let (held, trick) = (&self.held_lead[table.index], table.state.trick());
        let Rollout { viewer, first_move, .. } = self.rollouts[table.index];
        if held.get().is_none() && trick.table != first_move {
            held.set(Some(viewer == if trick.table.is_pass() { trick.next } else { trick.owner }));
        }
    }
}

impl Hands for RolloutHands<'_> {
    fn start(&mut self, table: &mut Table) -> Result<bool, Stopped> {
        let Some(rollout) = self.rollouts.get(self.started) else { return Ok(false) };
        table.copy_hand(rollout.start);
        table.play(self.rules, rollout.first_move, true);
        (table.index, table.shows_hands) = (self.started, true);
        (table.players, table.streams) = ([Some(0); MAX_SEATS], streams(rollout.seed));
        self.started += 1;
        Ok(true)
    }

    #[inline]
    fn is_done(&self, table: &Table) -> bool {
        let (Judge { aim, scorer, .. }, state) = (self.judge, &table.state);
        self.watch_first_move(table);
        state.winner().is_some()
            && scorer.is_none()
            && aim.is_settled(self.rules, state, self.rollouts[table.index].viewer)
    }

    fn finish(&mut self, table: &Table, _: &mut [Seated]) -> Result<(), Stopped> {
        let (state, viewer) = (&table.state, self.rollouts[table.index].viewer);
        if state.is_over() || state.winner().is_some() {
            let payoffs = match self.judge.scorer {
                Some(scorer) => scorer(&table.game(self.rules))?,
                None => self.rules.payoffs(state.outcome_so_far()),
            };
            let won = state.winner() == Some(viewer);
            let held_lead = self.held_lead[table.index].get().unwrap_or(won);
            self.rewards[table.index] = [payoffs[viewer] as f64, won.into(), held_lead.into()];
        }
        Ok(())
    }
}

/// Plays every seat, and ends a rollout once the critic has judged it often enough.
struct RolloutPlayer<'a, 'm> {
    model: &'a mut Model<'m>,
    temperature: f32,
    judge: &'a Judge<'a>,
    rollouts: &'a [Rollout<'a>],
    opinions: &'a mut [Opinions],
}

impl RolloutPlayer<'_, '_> {
    /// How many of the judged turns the table has passed since it was last judged.
    #[inline]
    fn opinions_due(&self, table: &Table) -> usize {
        let turns = table.state.turns() - self.rollouts[table.index].start.state.turns();
        let later = &self.judge.judged_turns[self.opinions[table.index].count..];
        let due = later.iter().take_while(|&&judged| judged <= turns).count();
        if table.state.offers().is_empty() { due } else { 0 }
    }

    /// Adds the value for each judged turn that is due. True if the rollout now has them all.
    fn add_opinion(&mut self, table: &Table, value: f32) -> bool {
        let due = self.opinions_due(table);
        let opinions = &mut self.opinions[table.index];
        opinions.count += due;
        opinions.total += due as f32 * value;
        due > 0 && opinions.count == self.judge.judged_turns.len()
    }
}

impl Player for RolloutPlayer<'_, '_> {
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        // Only built-in evaluators have a separate critic, and they take one position at a time.
        if let [position] = positions
            && let Some(table) = position.open_table()
            && self.opinions_due(table) > 0
            && let Some(values) = self.model.evaluator.critique(&table.state)
            && self.add_opinion(table, values[self.rollouts[table.index].viewer])
        {
            return Ok(());
        }
        let Model { rules, evaluator, scores, .. } = self.model;
        scores.clear();
        for Position { sight, .. } in positions {
            evaluator.candidates(rules, sight, Breadth::Narrow, &mut scores.moves);
            scores.end_row();
        }
        evaluator.evaluate(positions, scores, keep_going)?;
        scores.pick(self.temperature, answers);
        for (row, (position, answer)) in positions.iter().zip(answers).enumerate() {
            let values = self.model.scores.values.get(row).filter(|_| self.judge.trusts_values);
            if let Some((&values, table)) = values.zip(position.open_table())
                && self.add_opinion(table, values[self.rollouts[table.index].viewer])
            {
                answer.play = None;
            }
        }
        Ok(())
    }
}
