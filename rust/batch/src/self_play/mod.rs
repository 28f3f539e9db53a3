//! The hands that `bigtwo train` learns from. The network plays them here, and only its gradients
//! are left to PyTorch.

mod experience;

use std::sync::Arc;

use bigtwo_bots::neural::{NeuralPolicy, Skill, Weights};
use bigtwo_bots::{
    Aim, Answer, Bot, Breadth, Evaluator, Hands, Player, PolicyPlayer, Position, Seated, Table,
    Timing, softmax, streams,
};
use bigtwo_core::{Deal, Play, Rng, Rules, State, derive_seed};
pub use experience::Experience;
use experience::Trajectory;

use crate::{LineUp, LineUps, Stopped};

/// Advantages are scaled down to this root mean square, so that no scoring drowns out the others.
const WIDEST_SPREAD: f32 = 0.2;
/// In this share of hands the learner is told no past turns, as in a position that is set up.
const SHARE_WITHOUT_HISTORY: f32 = 0.05;

/// Some hands under one set of rules, with the learner in each seat that has no bot.
#[derive(Clone)]
pub struct SelfPlay<'a> {
    /// The learner's.
    pub weights: &'a Weights,
    /// The rules of every hand.
    pub rules: Arc<Rules>,
    /// What the learner plays for.
    pub aim: Aim,
    /// One line-up of opponents. One of the table's seats must have none.
    pub line_ups: LineUps,
    /// A bot whose chances the learner plays by in place of its own, to imitate them.
    pub teacher: Option<&'a Bot>,
}

impl SelfPlay<'_> {
    /// Plays so many hands, and adds what they teach to `out`.
    pub fn run(
        &self,
        tables: usize,
        seed: u64,
        out: &mut Experience,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let new_hand = |table: usize| {
            let mut rng = Rng::new(derive_seed(derive_seed(seed, table as u64), u64::MAX));
            let has_history = rng.unit() >= SHARE_WITHOUT_HISTORY;
            Hand { trajectory: Trajectory::new(), has_history, rng }
        };
        let mut hands: Vec<Hand> = (0..tables).map(new_hand).collect();
        let (rules, opponents) = (&self.rules, self.line_ups.line_ups[0]);
        let mut policy = NeuralPolicy::new(self.weights, rules, self.aim);
        let (mut driver, mut players) = self.line_ups.crew(rules, true, Timing::Off, 1);
        let line_up = opponents.map(|player| player.or(Some(players.len() as u32)));
        let teacher = self.teacher.and_then(|bot| bot.policy(rules));
        let learner =
            Learner { policy: &mut policy, teacher, hands: &mut hands, moves: Vec::new() };
        players.push(Seated::new(Box::new(learner), None));
        let mut dealt = Dealt { rules, line_up, seed, started: 0, ends: vec![None; tables] };
        driver.run(&mut players, &mut dealt, keep_going)?;
        drop(players);

        let skills =
            opponents.map(|player| skill(player.map(|i| &self.line_ups.players[i as usize])));
        let (first, mut squares, mut decisions) = (out.advantages.len(), 0.0, 0);
        for (Hand { trajectory, rng, .. }, end) in hands.iter_mut().zip(dealt.ends.iter().flatten())
        {
            let keeps_all = self.teacher.is_some();
            squares += trajectory.credit(&mut policy, end, &skills, keeps_all, rng, out);
            decisions += trajectory.len();
        }
        let spread = (squares / decisions.max(1) as f32).sqrt().max(WIDEST_SPREAD);
        out.advantages[first..].iter_mut().for_each(|each| *each *= WIDEST_SPREAD / spread);
        Ok(())
    }
}

/// Hand `i` is dealt as the first hand of table `i` of a [`BatchEnv`](crate::BatchEnv) is.
struct Dealt<'a> {
    rules: &'a Rules,
    line_up: LineUp,
    seed: u64,
    started: usize,
    ends: Vec<Option<State>>,
}

impl Hands for Dealt<'_> {
    fn start(&mut self, table: &mut Table) -> Result<bool, Stopped> {
        if self.started == self.ends.len() {
            return Ok(false);
        }
        let seed = derive_seed(derive_seed(self.seed, self.started as u64), 0);
        table.start(self.rules, &Deal::seeded(self.rules, seed), &[]);
        (table.index, table.players, table.streams) = (self.started, self.line_up, streams(seed));
        self.started += 1;
        Ok(true)
    }

    fn finish(&mut self, table: &Table, _: &mut [Seated]) -> Result<(), Stopped> {
        self.ends[table.index] = Some(table.state);
        Ok(())
    }
}

/// What the learner keeps of one hand.
struct Hand {
    trajectory: Trajectory,
    has_history: bool,
    rng: Rng,
}

struct Learner<'a, 'p> {
    policy: &'a mut NeuralPolicy<'p>,
    teacher: Option<PolicyPlayer<'p>>,
    hands: &'a mut [Hand],
    moves: Vec<(Play, f32)>,
}

impl Player for Learner<'_, '_> {
    /// Draws a move by its chance, and notes it if there was a choice that matters.
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let Learner { policy, teacher, hands, moves } = self;
        for (position, answer) in positions.iter().zip(answers) {
            let Some(table) = position.open_table() else { continue };
            moves.clear();
            policy.candidates(position.rules(), &position.sight, Breadth::Wide, moves);
            let (hand, mut made) = (&mut hands[table.index], 0);
            if moves.len() > 1 && !policy.is_settled(&table.state) {
                let seen = if hand.has_history { *position } else { position.without_history() };
                policy.score(&seen, moves);
                match teacher {
                    Some(teacher) => {
                        let taught = teacher.scores(&[*position], keep_going)?.row_mut(0);
                        softmax(taught, 1.0);
                        imitate(taught, moves);
                    }
                    None => softmax(moves, 1.0),
                }
                made = draw(moves, &mut hand.rng);
                hand.trajectory.push(policy, &table.state, moves, made);
            }
            answer.play = Some(moves[made].0);
        }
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

/// Gives the moves a teacher's chances, evened out so that the learner goes on to try others too.
fn imitate(taught: &[(Play, f32)], moves: &mut [(Play, f32)]) {
    const IN_OTHER_SUITS: f32 = 0.3;
    const FLOOR: f32 = 0.004;
    for (play, chance) in moves.iter_mut() {
        let alike = taught.iter().filter(|(other, _)| {
            other.kind() == play.kind() && other.cards().ranks() == play.cards().ranks()
        });
        let share = |&(other, chance): &(Play, f32)| {
            chance.sqrt() * if other == *play { 1.0 } else { IN_OTHER_SUITS }
        };
        *chance = alike.map(share).fold(FLOOR, f32::max);
    }
    let total: f32 = moves.iter().map(|(_, chance)| chance).sum();
    moves.iter_mut().for_each(|(_, chance)| *chance /= total);
}

/// The index of a move, by their chances.
fn draw(moves: &[(Play, f32)], rng: &mut Rng) -> usize {
    let mut ticket = rng.unit();
    let is_drawn = |&(_, chance): &(Play, f32)| {
        ticket -= chance;
        ticket < 0.0
    };
    moves.iter().position(is_drawn).unwrap_or(moves.len() - 1)
}
