//! The hands that `bigtwo train` learns from. The network plays them here, and only its gradients
//! are left to PyTorch.

mod experience;

use std::sync::Arc;

use bigtwo_bots::neural::{NeuralPolicy, Skill, Weights};
use bigtwo_bots::{Aim, Bot, Breadth, Player, Policy, Position, softmax};
use bigtwo_core::{Game, Play, Rng, Rules, derive_seed};

pub use experience::Experience;
use experience::Trajectory;

use crate::{BatchEnv, EnvOptions, FirstHands, LineUp, Stopped};

/// Advantages are scaled down to this root mean square, so that no scoring drowns out the others.
const WIDEST_SPREAD: f32 = 0.2;
/// In this share of hands the learner is told no past turns, as in a position that is set up.
const SHARE_WITHOUT_HISTORY: f32 = 0.05;

/// Some hands under one set of rules, with the learner in each seat that has no bot.
#[derive(Clone, Debug)]
pub struct SelfPlay<'a> {
    /// The learner's.
    pub weights: &'a Weights,
    /// The rules of every hand.
    pub rules: Arc<Rules>,
    /// What the learner plays for.
    pub aim: Aim,
    /// The opponents. One of the table's seats must have none.
    pub line_up: LineUp,
    /// A bot whose chances the learner plays by in place of its own, to imitate them.
    pub teacher: Option<&'a Bot>,
}

impl SelfPlay<'_> {
    /// Plays one hand at each of so many tables of a [`BatchEnv`], and adds what they teach to `out`.
    pub fn run(
        &self,
        tables: usize,
        seed: u64,
        out: &mut Experience,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let options = EnvOptions {
            rules: self.rules.clone(),
            line_up: self.line_up.clone(),
            skip_forced: true,
            auto_reset: false,
            timed: false,
            threads: 1,
        };
        let mut env = BatchEnv::new(options, tables, seed, FirstHands::Dealt, keep_going)?;
        let game_at = |env: &BatchEnv, table| env.game(table).expect("there is such a table").0;
        let new_hand = |table: usize| {
            let mut rng = Rng::new(derive_seed(derive_seed(seed, table as u64), u64::MAX));
            let has_history = rng.unit() >= SHARE_WITHOUT_HISTORY;
            Hand { game: game_at(&env, table), trajectory: Trajectory::new(), has_history, rng }
        };
        let mut hands: Vec<Hand> = (0..tables).map(new_hand).collect();
        let mut learner = Learner {
            policy: NeuralPolicy::new(self.weights, &self.rules, self.aim),
            teacher: self.teacher.map(|bot| bot.player(&self.rules)),
            moves: Vec::new(),
        };

        let mut actions = vec![0; tables];
        env.advance(None, keep_going)?;
        while env.positions().next().is_some() {
            for (table, position) in env.waiting_for(self.rules.seats()).zip(env.positions()) {
                let cards = learner.choose(&mut hands[table], &position).cards();
                let action = position.moves.iter().position(|&legal| legal == cards);
                actions[table] = action.expect("a policy's moves are legal") as i64;
            }
            env.commit();
            env.advance(Some(&actions), keep_going)?;
        }

        let skills = self.line_up.0.each_ref().map(|bot| skill(bot.as_ref()));
        let (first, mut squares, mut decisions) = (out.advantages.len(), 0.0, 0);
        for (table, Hand { trajectory, rng, .. }) in hands.iter_mut().enumerate() {
            let (end, keeps_all) = (*game_at(&env, table).state(), self.teacher.is_some());
            squares += trajectory.credit(&mut learner.policy, &end, &skills, keeps_all, rng, out);
            decisions += trajectory.len();
        }
        let spread = (squares / decisions.max(1) as f32).sqrt().max(WIDEST_SPREAD);
        out.advantages[first..].iter_mut().for_each(|each| *each *= WIDEST_SPREAD / spread);
        Ok(())
    }
}

/// What the learner keeps of one table.
struct Hand {
    /// It follows the table, whose own log lacks the plays that the passes answered.
    game: Game,
    trajectory: Trajectory,
    has_history: bool,
    rng: Rng,
}

struct Learner<'a> {
    policy: NeuralPolicy<'a>,
    teacher: Option<Box<dyn Player + 'a>>,
    moves: Vec<(Play, f32)>,
}

impl Learner<'_> {
    /// Draws a move by its chance, and notes it if there was a choice that matters.
    fn choose(&mut self, hand: &mut Hand, table: &crate::Position) -> Play {
        let (Learner { policy, teacher, moves }, game) = (self, &mut hand.game);
        for turn in table.turns.after(game.history().len()) {
            game.play(turn.cards(), true).expect("the move was legal at the table");
        }
        let turns = if hand.has_history { game.history() } else { &[] };
        let position = Position { sight: &table.sight, known: &table.known, turns };
        policy.candidates(position, Breadth::Wide, moves);
        if moves.len() == 1 || policy.is_settled(game.state()) {
            return moves[0].0;
        }
        policy.score(position, moves);
        match teacher {
            Some(teacher) => imitate(&teacher.chances(&game.view(table.sight.seat)), moves),
            None => softmax(moves, 1.0),
        }
        let made = draw(moves, &mut hand.rng);
        hand.trajectory.push(policy, game.state(), moves, made);
        moves[made].0
    }
}

fn skill(bot: Option<&Bot>) -> Skill {
    match bot.map(Bot::name) {
        None | Some("neural") => Skill::Network,
        Some("random") => Skill::Random,
        Some("greedy") => Skill::Greedy,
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
