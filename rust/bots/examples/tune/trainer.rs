//! REINFORCE with Adam.
//!
//! Each deal is played several times. A seat's advantage is how its reward compares with the same
//! seat's in the other playings, which takes out the luck of the cards.

use bigtwo_bots::small::{MoveFeatures, Network, SituationFeatures, SmallPolicy};
use bigtwo_bots::{Aim, Bot, Breadth, Player, Policy, PolicyPlayer, Position, softmax};
use bigtwo_core::{Deal, MAX_SEATS, Play, Rng, Rules, Seat, Sight, State};

const PLAYINGS: usize = 6;
/// Keeps weights that nothing depends on from drifting.
const WEIGHT_DECAY: f32 = 0.004;

const MEMORY_BITS: u32 = 10;

/// Rules to train under, and the seats, if any, that a built-in bot plays.
pub struct Task {
    pub rules: Rules,
    pub opponents: [Option<Bot>; MAX_SEATS],
}

impl Task {
    fn opponents(&self) -> [Option<Box<dyn Player + '_>>; MAX_SEATS] {
        self.opponents.each_ref().map(|bot| bot.as_ref().map(|bot| bot.player(&self.rules)))
    }
}

struct Decision {
    seat: Seat,
    playing: usize,
    situation: SituationFeatures,
    /// The features of each candidate, and its chance.
    candidates: Vec<(MoveFeatures, f32)>,
    chosen: usize,
}

pub struct Trainer<const UNITS: usize> {
    pub network: Network<UNITS>,
    gradient: Network<UNITS>,
    moments: [Network<UNITS>; 2],
    steps: i32,
    rng: Rng,
}

impl<const UNITS: usize> Trainer<UNITS> {
    pub fn new(seed: u64) -> Self {
        let (mut rng, mut network) = (Rng::new(seed), Network::ZERO);
        network.0.as_flattened_mut().fill_with(|| 0.6 * (rng.unit() - 0.5));
        let moments = [Network::ZERO, Network::ZERO];
        Trainer { network, gradient: Network::ZERO, moments, steps: 0, rng }
    }

    /// Plays some deals, and adds their policy gradient to the one gathered so far.
    pub fn train(&mut self, task: &Task, deals: usize, entropy_bonus: f32) {
        let (rules, rng, mut opponents) = (&task.rules, &mut self.rng, task.opponents());
        let mut policy = SmallPolicy::new(&self.network, rules, Aim::Payoff, MEMORY_BITS);
        let (per_scale, mut decisions) = (1.0 / policy.scale(), Vec::new());
        for _ in 0..deals {
            let mut ends = [State::new(rules, &Deal::seeded(rules, rng.word())); PLAYINGS];
            for (playing, state) in ends.iter_mut().enumerate() {
                while let Some(seat) = state.to_move() {
                    let sight = state.sight(rules, seat);
                    let play = opponents[seat]
                        .as_mut()
                        .and_then(|opponent| opponent.choose_at_sight(&sight, rng))
                        .unwrap_or_else(|| {
                            sample(&mut policy, &sight, playing, rng, &mut decisions)
                        });
                    state.play_unchecked(rules, play);
                }
            }
            let rewards = rules.seats().iter().map(|seat| {
                let reward = |end| Aim::Payoff.reward(rules, end, seat) * per_scale;
                ends.each_ref().map(|end| reward(end).clamp(-6.0, 6.0))
            });
            for (seat, rewards) in rules.seats().iter().zip(rewards) {
                let mean = rewards.iter().sum::<f32>() / PLAYINGS as f32;
                for decision in decisions.iter().filter(|decision| decision.seat == seat) {
                    let advantage = rewards[decision.playing] - mean;
                    decision.add_gradient(
                        &self.network,
                        advantage,
                        entropy_bonus,
                        &mut self.gradient,
                    );
                }
            }
            decisions.clear();
        }
    }

    /// Moves the weights along the gradient gathered since the last step.
    pub fn step(&mut self, rate: f32) {
        self.steps += 1;
        let [means, squares] = self.moments.each_mut().map(|moment| moment.0.as_flattened_mut());
        let gradient = self.gradient.0.as_flattened_mut();
        for (index, weight) in self.network.0.as_flattened_mut().iter_mut().enumerate() {
            let partial = std::mem::take(&mut gradient[index]);
            means[index] += 0.1 * (partial - means[index]);
            squares[index] += 0.005 * (partial * partial - squares[index]);
            let spread = (squares[index] / (1.0 - 0.995f32.powi(self.steps))).sqrt();
            *weight += rate * (means[index] / (spread + 1e-2) - WEIGHT_DECAY * *weight);
        }
    }

    /// The mean payoff of its best moves in seat 0, where the task has a bot in each other seat.
    pub fn test(&self, task: &Task, deals: u64) -> f32 {
        let (rules, mut players, mut rng) = (&task.rules, task.opponents(), Rng::new(0));
        let policy = SmallPolicy::new(&self.network, rules, Aim::Payoff, MEMORY_BITS);
        players[0] = Some(Box::new(PolicyPlayer::new(rules, policy)));
        let mut total = 0.0;
        for _ in 0..deals {
            let mut state = State::new(rules, &Deal::seeded(rules, rng.word()));
            while let Some(seat) = state.to_move() {
                let player = players[seat].as_mut().expect("every seat has a player");
                let play = player.choose_at_sight(&state.sight(rules, seat), &mut rng);
                state.play_unchecked(rules, play.expect("no player needs a view"));
            }
            total += Aim::Payoff.reward(rules, &state, Seat::FIRST);
        }
        total / deals as f32
    }
}

/// A move drawn by the policy's chances. A real choice is added to `decisions`.
fn sample<const UNITS: usize>(
    policy: &mut SmallPolicy<UNITS>,
    sight: &Sight,
    playing: usize,
    rng: &mut Rng,
    decisions: &mut Vec<Decision>,
) -> Play {
    let mut moves = Vec::with_capacity(32);
    policy.candidates(Position::at_sight(sight), Breadth::Wide, &mut moves);
    if let [(only, _)] = moves[..] {
        return only;
    }
    let (mut situation, mut candidates) = (Default::default(), Vec::with_capacity(moves.len()));
    policy.score_observed(sight, &mut moves, |shared, features| {
        situation = *shared;
        candidates.push((*features, 0.0));
    });
    softmax(&mut moves, 1.0);
    let (mut ticket, mut chosen) = (rng.unit(), 0);
    for (index, &(_, chance)) in moves.iter().enumerate() {
        candidates[index].1 = chance;
        chosen = if ticket >= 0.0 { index } else { chosen };
        ticket -= chance;
    }
    decisions.push(Decision { seat: sight.seat, playing, situation, candidates, chosen });
    moves[chosen].0
}

impl Decision {
    fn add_gradient<const UNITS: usize>(
        &self,
        network: &Network<UNITS>,
        advantage: f32,
        entropy_bonus: f32,
        gradient: &mut Network<UNITS>,
    ) {
        let entropy: f32 = self.candidates.iter().map(|&(_, chance)| -chance * chance.ln()).sum();
        let (output, mut shared) = (network.0.len() - 1, [0.0; UNITS]);
        for (index, (features, chance)) in self.candidates.iter().enumerate() {
            let by_score = advantage * (f32::from(index == self.chosen) - chance)
                - entropy_bonus * chance * (chance.ln() + entropy);
            if by_score.abs() < 1e-4 {
                continue;
            }
            let (units, mut by_input) =
                (network.activations(&self.situation, features), [0.0; UNITS]);
            for unit in 0..UNITS {
                by_input[unit] =
                    if units[unit] > 0.0 { by_score * network.0[output][unit] } else { 0.0 };
                shared[unit] += by_input[unit];
                gradient.0[output][unit] += by_score * units[unit];
            }
            add_outer_product(&mut gradient.0[self.situation.len()..], features, by_input);
        }
        add_outer_product(&mut gradient.0, &self.situation, shared);
    }
}

fn add_outer_product<const UNITS: usize>(
    rows: &mut [[f32; UNITS]],
    inputs: &[f32],
    by: [f32; UNITS],
) {
    for (row, &input) in rows.iter_mut().zip(inputs) {
        for unit in 0..UNITS {
            row[unit] += input * by[unit];
        }
    }
}
