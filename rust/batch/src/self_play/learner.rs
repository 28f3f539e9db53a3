//! The network as the player of its hands, and of their branches.

use bigtwo_bots::neural::NeuralPolicy;
use bigtwo_bots::{
    Answer, Breadth, Evaluator, Player, PolicyPlayer, Position, Stopped, Table, softmax,
};
use bigtwo_core::{Play, Rng};

use super::Hand;
use super::experience::{Branch, Experience};

/// A decision branches with `BRANCHING` times the probability that the policy, at `TEMPERATURE`,
/// gives to the moves that were not made.
const BRANCHING: f32 = 2.0;
const TEMPERATURE: f32 = 2.0;
/// Extra probability of a branch, shared among the moves not made, so that each is still explored.
const CURIOSITY: f32 = 0.02;
/// The share of decisions that train the belief: if all seats play as the network does, and if not.
const BELIEF_SHARES: [f32; 2] = [0.015, 0.08];

pub struct Learner<'a, 'p> {
    pub policy: &'a mut NeuralPolicy<'p>,
    pub teacher: Option<PolicyPlayer<'p>>,
    pub hands: &'a mut [Hand],
    pub branches: &'a mut Vec<Branch>,
    /// Whether a table's index is that of a branch, rather than of a hand.
    pub plays_branches: bool,
    pub out: &'a mut Experience,
    pub moves: Vec<(Play, f32)>,
}

impl Player for Learner<'_, '_> {
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        for (position, answer) in positions.iter().zip(answers) {
            let Some(table) = position.open_table() else { continue };
            self.moves.clear();
            self.policy.candidates(
                position.rules(),
                &position.sight,
                Breadth::Wide,
                &mut self.moves,
            );
            answer.play = if self.moves.len() == 1 || self.policy.is_settled(&table.state) {
                Some(self.moves[0].0)
            } else if self.plays_branches {
                self.choose_in_branch(position, table)
            } else {
                Some(self.choose_in_hand(position, table, keep_going)?)
            };
        }
        Ok(())
    }
}

impl Learner<'_, '_> {
    /// Scores the moves, and returns the place of the one that the seat likes best.
    fn best(&mut self, position: &Position, hand: usize) -> usize {
        let (hand, sight) = (&self.hands[hand], &position.sight);
        let seen = if hand.has_history { *position } else { position.without_history() };
        self.policy.score(&seen, &mut self.moves);
        let bias =
            |play| hand.habits[sight.seat].map_or(0.0, |habits| habits.bias(sight.hand, play));
        let liked = self.moves.iter().map(|&(play, logit)| logit + bias(play)).enumerate();
        liked.min_by(|a, b| b.1.total_cmp(&a.1)).map_or(0, |(place, _)| place)
    }

    /// None once the critic has judged the branch.
    fn choose_in_branch(&mut self, position: &Position, table: &Table) -> Option<Play> {
        let Branch { hand, before, seat, verdict, .. } = &mut self.branches[table.index];
        let (hand, turns) = (*hand, table.state.turns() - before.0.turns());
        verdict.add(turns, || {
            self.policy.appraise(&table.state, &self.hands[hand].skills).values[*seat]
        });
        if verdict.is_whole() {
            return None;
        }
        let made = self.best(position, hand);
        Some(self.moves[made].0)
    }

    /// Notes the decision, and perhaps another move to try in a branch.
    fn choose_in_hand(
        &mut self,
        position: &Position,
        table: &Table,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Play, Stopped> {
        let mut made = self.best(position, table.index);
        let Learner { policy, teacher, hands, branches, out, moves, .. } = self;
        let (hand, seat, mut chances) =
            (&mut hands[table.index], position.sight.seat, moves.clone());
        hand.decisions.push(table.state);
        if hand.rng.unit() < BELIEF_SHARES[usize::from(hand.is_mixed())] {
            let seen = if hand.has_history { *position } else { position.without_history() };
            let mut rng = Rng::new(hand.rng.word());
            policy.learn_belief(&seen, table.state.hands(), &mut rng, |tells, surprise| {
                out.tells.extend(tells);
                out.surprises.extend(surprise);
            });
        }
        if let Some(teacher) = teacher {
            let taught = teacher.scores(&[*position], keep_going)?.row_mut(0);
            softmax(taught, 1.0);
            imitate(taught, &mut chances);
            made = draw(chances.iter().map(|each| each.1), hand.rng.unit()).unwrap_or(0);
        } else {
            softmax(&mut chances, TEMPERATURE);
        }
        out.entropies.push(chances.iter().map(|&(_, p)| -p * p.max(1e-9).ln()).sum());

        let floor = if teacher.is_some() { 1.0 } else { CURIOSITY } / (moves.len() - 1) as f32;
        let weights = chances
            .iter()
            .enumerate()
            .map(|(place, each)| if place == made { 0.0 } else { BRANCHING * each.1 + floor });
        let ticket = hand.rng.unit() * weights.clone().sum::<f32>().max(1.0);
        if let Some(other) = draw(weights, ticket).filter(|_| hand.habits[seat].is_none()) {
            let (position, inputs) = policy.inputs();
            branches.push(Branch {
                hand: table.index,
                before: (table.state, table.streams.clone(), table.turns.len()),
                seat,
                play: moves[other].0,
                position: *position,
                moves: [inputs[made], inputs[other]],
                gap: moves[other].1 - moves[made].1,
                taught: teacher.is_some().then(|| (chances[other].1 / chances[made].1).ln()),
                verdict: Default::default(),
            });
        }
        Ok(moves[made].0)
    }
}

/// Gives the moves a teacher's chances, smoothed so that the learner also explores other moves.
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

/// The index at which the running sum of the weights exceeds `ticket`; None if it never does.
fn draw(mut weights: impl Iterator<Item = f32>, mut ticket: f32) -> Option<usize> {
    weights.position(|weight| {
        ticket -= weight;
        ticket < 0.0
    })
}
