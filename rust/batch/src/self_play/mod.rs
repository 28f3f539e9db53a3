//! The hands that `bigtwo train` learns from. The network plays them here, and only its gradients
//! are left to PyTorch.
//!
//! The network makes its best move. Where it is in doubt, a *branch* tries another move in the same
//! deal. The luck of the deal cancels between the two, and the policy learns the difference.

mod experience;
mod habits;
mod learner;

use std::sync::Arc;

use bigtwo_bots::neural::{NeuralPolicy, Skill, Weights};
use bigtwo_bots::{Aim, Bot, Hands, LoggedTurn, Seated, Table, Timing, streams};
use bigtwo_core::{Deal, MAX_SEATS, Rng, Rules, State, derive_seed};
pub use experience::Experience;
use experience::{Branch, rewards};
use habits::Habits;
use learner::Learner;

use crate::{LineUp, LineUps, Stopped};

/// In this share of hands, some of the learner's seats have [`Habits`].
const SHARE_WITH_HABITS: f32 = 0.25;
/// In this share of hands the learner is told no past turns, as in a position that is set up.
const SHARE_WITHOUT_HISTORY: f32 = 0.05;

/// Some hands under one set of rules, with the learner in each seat that has no bot.
#[derive(Clone)]
pub struct SelfPlay<'a> {
    /// The learner's weights.
    pub weights: &'a Weights,
    /// The rules of every hand.
    pub rules: Arc<Rules>,
    /// What the learner plays for.
    pub aim: Aim,
    /// One line-up of opponents. At least one seat must be left empty for the learner.
    pub line_ups: LineUps,
    /// A bot to imitate. The learner then draws its moves from this bot's policy.
    pub teacher: Option<&'a Bot>,
}

impl SelfPlay<'_> {
    /// Plays `tables` hands, and appends their training data to `out`.
    pub fn run(
        &self,
        tables: usize,
        seed: u64,
        out: &mut Experience,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let mut hands: Vec<Hand> =
            (0..tables).map(|table| self.new_hand(derive_seed(seed, table as u64))).collect();
        let (mut policy, mut branches) =
            (NeuralPolicy::new(self.weights, &self.rules, self.aim), Vec::new());

        let deals: Vec<_> = hands.iter().map(|hand| (hand.deal, hand.seed)).collect();
        let deal = |index: usize, table: &mut Table| {
            table.start(&self.rules, &deals[index].0, &[]);
            table.streams = streams(deals[index].1);
        };
        let learner = self.learner(&mut policy, &mut hands, &mut branches, out, false);
        let ends = self.play(learner, tables, deal, keep_going)?;
        hands.iter_mut().zip(&ends).for_each(|(hand, end)| hand.end = end.0);
        let values: Vec<_> = hands.iter_mut().map(|hand| out.add_hand(&mut policy, hand)).collect();

        if self.teacher.is_none() {
            let starts: Vec<_> =
                branches.iter().map(|each| (each.hand, each.before.clone(), each.play)).collect();
            let fork = |index: usize, table: &mut Table| {
                let (hand, (state, streams, turns), play) = &starts[index];
                table.resume(state, &[]);
                table.set_deal(&deals[*hand].0);
                table.turns.extend_from_slice(&ends[*hand].1[..*turns]);
                table.streams = streams.clone();
                table.play(&self.rules, *play, true);
            };
            let learner = self.learner(&mut policy, &mut hands, &mut branches, out, true);
            let ends = self.play(learner, starts.len(), fork, keep_going)?;
            for (Branch { seat, verdict, .. }, (end, _)) in branches.iter_mut().zip(ends) {
                verdict.add(u32::MAX, || rewards(&policy, &end)[*seat]);
            }
        }
        out.add_branches(&branches, &values);
        Ok(())
    }

    /// Deals the same first hand as a table of a [`BatchEnv`](crate::BatchEnv) with this seed.
    fn new_hand(&self, table_seed: u64) -> Hand {
        let (seed, mut rng) =
            (derive_seed(table_seed, 0), Rng::new(derive_seed(table_seed, u64::MAX)));
        let (opponents, deal) = (self.line_ups.line_ups[0], Deal::seeded(&self.rules, seed));
        let mut skills =
            opponents.map(|player| skill(player.map(|i| &self.line_ups.players[i as usize])));
        let mut habits = [None; MAX_SEATS];
        if self.teacher.is_none() && rng.unit() < SHARE_WITH_HABITS {
            let mut own: Vec<usize> =
                (0..self.rules.players()).filter(|&seat| opponents[seat].is_none()).collect();
            // At least one seat gets no habits, since only such seats train the policy.
            own.remove(rng.below(own.len() as u32) as usize);
            for seat in own {
                if rng.unit() < 0.8 {
                    (habits[seat], skills[seat]) = (Some(Habits::draw(&mut rng)), Skill::Other);
                }
            }
        }
        let (has_history, end) =
            (rng.unit() >= SHARE_WITHOUT_HISTORY, State::new(&self.rules, &deal));
        Hand {
            seed,
            deal,
            skills,
            habits,
            has_history,
            rng,
            decisions: Vec::with_capacity(48),
            end,
        }
    }

    fn learner<'a, 'p>(
        &'p self,
        policy: &'a mut NeuralPolicy<'p>,
        hands: &'a mut [Hand],
        branches: &'a mut Vec<Branch>,
        out: &'a mut Experience,
        plays_branches: bool,
    ) -> Learner<'a, 'p> {
        let teacher = self.teacher.and_then(|bot| bot.policy(&self.rules));
        Learner { policy, teacher, hands, branches, plays_branches, out, moves: Vec::new() }
    }

    /// Plays from `count` starting positions. Returns the last state and the turns of each.
    fn play(
        &self,
        learner: Learner,
        count: usize,
        set_up: impl FnMut(usize, &mut Table),
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<(State, Vec<LoggedTurn>)>, Stopped> {
        let (mut driver, mut players) = self.line_ups.crew(&self.rules, true, Timing::Off, 1);
        let line_up = self.line_ups.line_ups[0].map(|player| player.or(Some(players.len() as u32)));
        players.push(Seated::new(Box::new(learner), None));
        let mut starts = Starts { line_up, set_up, started: 0, ends: vec![None; count] };
        driver.run(&mut players, &mut starts, keep_going)?;
        Ok(starts.ends.into_iter().flatten().collect())
    }
}

/// What the learner keeps of one hand.
struct Hand {
    seed: u64,
    deal: Deal,
    skills: [Skill; MAX_SEATS],
    habits: [Option<Habits>; MAX_SEATS],
    has_history: bool,
    rng: Rng,
    /// The state at each choice of the learner's seats.
    decisions: Vec<State>,
    end: State,
}

impl Hand {
    /// Whether some seat does not play as the network does.
    fn is_mixed(&self) -> bool {
        self.skills != [Skill::Network; MAX_SEATS]
    }
}

struct Starts<F> {
    line_up: LineUp,
    set_up: F,
    started: usize,
    ends: Vec<Option<(State, Vec<LoggedTurn>)>>,
}

impl<F: FnMut(usize, &mut Table)> Hands for Starts<F> {
    fn start(&mut self, table: &mut Table) -> Result<bool, Stopped> {
        if self.started == self.ends.len() {
            return Ok(false);
        }
        (self.set_up)(self.started, table);
        (table.index, table.players) = (self.started, self.line_up);
        self.started += 1;
        Ok(true)
    }

    fn finish(&mut self, table: &Table, _: &mut [Seated]) -> Result<(), Stopped> {
        self.ends[table.index] = Some((table.state, table.turns.clone()));
        Ok(())
    }
}

fn skill(opponent: Option<&Bot>) -> Skill {
    match opponent.map(Bot::name) {
        None | Some(Some("neural")) => Skill::Network,
        Some(Some("random")) => Skill::Random,
        Some(Some("greedy")) => Skill::Greedy,
        Some(_) => Skill::Other,
    }
}
