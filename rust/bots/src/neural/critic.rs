//! The critic, which sees all hands and estimates each seat's payoff.

use std::ops::ControlFlow;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{CardSet, Choices, MAX_SEATS, Play, Rules, Seat, State, with_cpu};
use bigtwo_search::plan::Planner;

use super::inputs::{TABLE_INPUTS, table_inputs};
use super::layer::quantise;
use super::outlook::{LastFive, OUTLOOK_INPUTS, Outlook};
use super::policy::NeuralPolicy;
use super::rivals::Rivals;
use super::row::{Row, SHAPE_INPUTS, squashed};
use super::stakes::{RULE_INPUTS, Stakes};
use crate::numbers::{flag, number};

const SEAT_INPUTS: usize = OUTLOOK_INPUTS + 16;

/// The length of the row that describes a state to the critic.
pub const CRITIC_INPUTS: usize =
    RULE_INPUTS + TABLE_INPUTS + MAX_SEATS * (SEAT_INPUTS + SHAPE_INPUTS) + 13;

/// How well a seat plays, which the critic is told while it trains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skill {
    /// The network, or a snapshot of it.
    #[default]
    Network,
    /// The bot `random`.
    Random,
    /// The bot `greedy`.
    Greedy,
    /// Any other bot, or the network with biased logits (`Habits`).
    Other,
}

/// The critic's row for a state, and its estimates.
#[derive(Clone, Debug)]
pub struct Appraisal {
    /// What the critic saw.
    pub inputs: [f32; CRITIC_INPUTS],
    /// The seat that each of the critic's outputs is for: the one to move, then those that follow.
    pub seats: [Seat; MAX_SEATS],
    /// By seat, the expected payoff in units of [`NeuralPolicy::scale`].
    pub values: [f32; MAX_SEATS],
}

impl NeuralPolicy<'_> {
    /// The critic's opinion of a state in which the seat to move has a choice.
    pub fn appraise(&mut self, state: &State, skills: &[Skill; MAX_SEATS]) -> Appraisal {
        let (layers, hands) =
            (&self.weights.layers, OpenHands::new(self.rules, &self.stakes, state));
        let (seats, mut values) = (hands.seats, [0.0; MAX_SEATS]);
        let inputs = with_cpu!(|cpu| hands.describe(cpu, &mut self.planner, skills));
        let [row, seen, judged] = &mut self.critic_lines;
        with_cpu!(|cpu| {
            quantise(&inputs, row);
            layers.critic_in.apply(cpu, (row, false), &layers.critic_in.biases, seen);
            layers.critic_mid.apply(cpu, (seen, true), &layers.critic_mid.biases, judged);
            for (output, seat) in seats.into_iter().enumerate() {
                values[seat] = layers.critic_out.output(output, judged);
            }
        });
        Appraisal { inputs, seats, values }
    }
}

pub(super) struct OpenHands<'a> {
    rules: &'a Rules,
    stakes: &'a Stakes<'a>,
    state: &'a State,
    seats: [Seat; MAX_SEATS],
}

impl<'a> OpenHands<'a> {
    pub fn new(rules: &'a Rules, stakes: &'a Stakes<'a>, state: &'a State) -> OpenHands<'a> {
        let seats = rules.turn_order(state.to_move().unwrap_or_default(), state.trick().rotation);
        OpenHands { rules, stakes, state, seats }
    }

    #[inline(always)]
    pub fn describe(
        &self,
        cpu: impl Cpu,
        planner: &mut Planner,
        skills: &[Skill; MAX_SEATS],
    ) -> [f32; CRITIC_INPUTS] {
        let (rules, state, trick) = (self.rules, self.state, self.state.trick());
        let mut row = Row::new();
        row.put(self.stakes.inputs);
        let answers =
            if trick.table.is_pass() { 0.0 } else { self.rivals_of(0).to_play(trick.table) };
        row.put(table_inputs(trick.table, answers));
        for (place, seat) in self.seats.into_iter().enumerate() {
            let hand = state.hands()[seat];
            let finished = state.outcome_so_far().order.iter().position(|&out| out == Some(seat));
            row.put([finished.map_or(0.0, |finished| 1.0 / number(finished + 1))]);
            if hand.is_empty() {
                row.skip(SEAT_INPUTS - 1);
                continue;
            }
            let plan = planner.plan(cpu, hand);
            let rivals = self.rivals_of(place);
            let outlook = Outlook::new(rules, &rivals, hand, &plan, &mut LastFive::default());
            let [held, paired, ..] = plan.loose.ranks_held();
            // The cards that could answer without breaking up a play of the plan.
            let spare = match trick.table.cards().len() {
                1 => plan.loose & (held - paired).cards(),
                2..=4 => plan.loose,
                _ => hand - plan.loose,
            };
            let can_answer = self.can_beat(hand, trick.table);
            row.put(outlook.inputs);
            row.one_hot(hand.len(), 1, 4);
            row.one_hot(skills[seat] as usize, 1, 3);
            row.flags([
                can_answer,
                can_answer && self.can_beat(spare, trick.table),
                !trick.table.is_pass() && trick.owner == seat,
                !trick.waiting.contains(seat),
                !trick.contenders.contains(seat),
            ]);
            row.put([
                squashed(self.stakes.left_with(hand, state.played()[seat].is_empty())),
                self.stakes.gain(hand.len()),
                flag(can_answer) * outlook.run_out(),
            ]);
        }
        self.seats.into_iter().for_each(|seat| row.shape(state.hands()[seat]));
        row.ranks(trick.table.cards().naturals().ranks());
        row.finish()
    }

    #[inline]
    fn rivals_of(&self, place: usize) -> Rivals<'_, 3> {
        let hands =
            [1, 2, 3].map(|step| self.state.hands()[self.seats[(place + step) % MAX_SEATS]]);
        Rivals::new(self.rules, hands, [1.0; 6], hands.map(CardSet::len))
    }

    fn can_beat(&self, cards: CardSet, table: Play) -> bool {
        let plays = Choices::plays(self.rules, cards, table);
        !table.is_pass() && plays.try_each(self.rules, |_| ControlFlow::Break(())).is_break()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use bigtwo_core::{Deal, Game, Rng};

    use super::*;
    use crate::neural::Weights;
    use crate::{Aim, Bot, Position};

    #[test]
    fn the_shipped_critic_foresees_much_of_how_hands_end() {
        let (rules, bot) = (Arc::new(Rules::default()), Bot::named("neural").unwrap());
        let mut policy = NeuralPolicy::new(Weights::shipped(), &rules, Aim::Payoff);
        let (mut player, mut squared_errors, mut squared_rewards) = (bot.seated(&rules), 0.0, 0.0);
        for seed in 0..200 {
            let mut game = Game::new(rules.clone(), Deal::seeded(&rules, seed)).unwrap();
            let mut values = Vec::new();
            while let Some(seat) = game.state().to_move() {
                if game.state().trick().table.is_pass() {
                    values.push(policy.appraise(game.state(), &Default::default()).values);
                }
                let view = game.view(seat);
                let play = player.choose(Position::of(&view, 0), &mut Rng::new(0), &mut || true);
                game.play(play.unwrap().cards(), true).unwrap();
            }
            let rewards = policy.rewards(game.state().outcome_so_far());
            for (value, reward) in values.iter().flat_map(|each| each.iter().zip(rewards)) {
                squared_errors += (value - reward).powi(2);
                squared_rewards += reward.powi(2);
            }
        }
        assert!(squared_errors < 0.5 * squared_rewards, "{squared_errors} {squared_rewards}");
    }
}
