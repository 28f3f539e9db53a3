//! Tuning the bots' weights by self-play, for `examples/tune.rs`. Not part of the stable interface.
//!
//! It is REINFORCE with Adam. Each deal is played several times, and a seat's moves are judged by
//! how its payoff compares with the same seat's in the other playings, which takes out the luck of
//! the cards.

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{Deal, MAX_SEATS, Play, Rng, Rules, Seat, Sight, State, on_cpu, with_cpu};

use super::features::{MOVE, SITUATION};
use super::judge::{Care, Judge};
pub use super::network::Network;
use super::network::ROWS;
use super::{Bot, Payoffs, Style};

pub const HEURISTIC_UNITS: usize = super::HEURISTIC_UNITS;
pub const EXPERT_UNITS: usize = super::EXPERT_UNITS;
const PLAYINGS: usize = 6;
/// Keeps weights that nothing depends on from drifting.
const WEIGHT_DECAY: f32 = 0.004;

/// Rules and payoffs to practise under, and the seats, if any, that a baseline plays.
pub struct Lesson {
    pub rules: Rules,
    pub payoffs: Payoffs,
    pub sparring: [Option<Style>; MAX_SEATS],
}

struct Decision {
    seat: Seat,
    playing: usize,
    situation: [f32; SITUATION.len()],
    /// A range of [`Trainer::options`].
    options: std::ops::Range<usize>,
    chosen: usize,
}

pub struct Trainer<const UNITS: usize> {
    pub network: Network<UNITS>,
    gradient: Network<UNITS>,
    moments: [Network<UNITS>; 2],
    steps: i32,
    rng: Rng,
    decisions: Vec<Decision>,
    /// The features of each move considered, and its chance.
    options: Vec<([f32; MOVE.len()], f32)>,
}

impl<const UNITS: usize> Trainer<UNITS> {
    pub fn new(seed: u64) -> Self {
        let (mut rng, zero) = (Rng::new(seed), || Network([[0.0; UNITS]; ROWS]));
        let mut network = zero();
        network
            .0
            .as_flattened_mut()
            .iter_mut()
            .for_each(|weight| *weight = 0.6 * (rng.unit() - 0.5));
        Trainer {
            network,
            gradient: zero(),
            moments: [zero(), zero()],
            steps: 0,
            rng,
            decisions: Vec::new(),
            options: Vec::new(),
        }
    }

    /// Plays some deals and adds what they teach to the gradient. `curiosity` rewards doubt.
    pub fn practise(&mut self, lesson: &Lesson, deals: usize, curiosity: f32) {
        let Lesson { rules, payoffs, sparring } = lesson;
        let mut judge = Judge::new(rules, payoffs, 10);
        let bots =
            sparring.map(|style| style.map(|style| Bot { style, payoffs: payoffs.clone().into() }));
        let mut partners = bots.each_ref().map(|bot| bot.as_ref().map(|bot| bot.thinker(rules)));
        let per_scale = 1.0 / payoffs.scale(rules.players());
        with_cpu!(|cpu| for _ in 0..deals {
            let start = State::new(rules, &Deal::seeded(rules, self.rng.word()));
            self.decisions.clear();
            self.options.clear();
            let mut ends = [start; PLAYINGS];
            for (playing, state) in ends.iter_mut().enumerate() {
                while let Some(seat) = state.to_move() {
                    let sight = state.sight(rules, seat);
                    let play = match &mut partners[seat] {
                        Some(partner) => partner.choose_at_sight(&sight, &mut self.rng),
                        None => self.explore(cpu, &mut judge, &sight, playing),
                    };
                    state.play_unchecked(rules, play);
                }
            }
            for seat in rules.seats().iter() {
                let rewards =
                    ends.each_ref().map(|end| (payoffs.of(end, seat) * per_scale).clamp(-6.0, 6.0));
                self.credit(cpu, seat, &rewards, curiosity);
            }
        });
    }

    #[inline(always)]
    fn explore(&mut self, cpu: impl Cpu, judge: &mut Judge, sight: &Sight, playing: usize) -> Play {
        let Some(choices) = &sight.choices else { return Play::PASS };
        judge.consider(cpu, sight.hand, choices, Care::Thorough);
        if judge.moves.len() == 1 {
            return judge.best().0;
        }
        let (first, mut situation) = (self.options.len(), [0.0; SITUATION.len()]);
        judge.score_observed(cpu, &self.network, sight, |shared, features| {
            situation = *shared;
            self.options.push((*features, 0.0));
        });
        judge.scores_to_chances(1.0);
        let (mut ticket, mut chosen) = (self.rng.unit(), 0);
        for (index, &(_, chance)) in judge.moves.iter().enumerate() {
            self.options[first + index].1 = chance;
            chosen = if ticket >= 0.0 { index } else { chosen };
            ticket -= chance;
        }
        self.decisions.push(Decision {
            seat: sight.seat,
            playing,
            situation,
            options: first..self.options.len(),
            chosen,
        });
        judge.moves[chosen].0
    }

    #[inline(always)]
    fn credit(&mut self, cpu: impl Cpu, seat: Seat, rewards: &[f32; PLAYINGS], curiosity: f32) {
        let mean = rewards.iter().sum::<f32>() / PLAYINGS as f32;
        for decision in self.decisions.iter().filter(|decision| decision.seat == seat) {
            let options = &self.options[decision.options.clone()];
            let entropy: f32 = options.iter().map(|&(_, chance)| -chance * chance.ln()).sum();
            let prepared = self.network.prepare(cpu, &decision.situation);
            let mut shared_slopes = [0.0; UNITS];
            for (index, (features, chance)) in options.iter().enumerate() {
                let surprise = f32::from(u8::from(index == decision.chosen)) - chance;
                let slope = (rewards[decision.playing] - mean) * surprise
                    - curiosity * chance * (chance.ln() + entropy);
                if slope.abs() < 1e-4 {
                    continue;
                }
                let units = self.network.units(cpu, &prepared, features);
                let mut slopes = [0.0; UNITS];
                for unit in 0..UNITS {
                    slopes[unit] = if units[unit] > 0.0 {
                        slope * self.network.0[ROWS - 1][unit]
                    } else {
                        0.0
                    };
                    shared_slopes[unit] += slopes[unit];
                    self.gradient.0[ROWS - 1][unit] += slope * units[unit];
                }
                add_products(cpu, &mut self.gradient.0[SITUATION.len()..], features, &slopes);
            }
            add_products(cpu, &mut self.gradient.0, &decision.situation, &shared_slopes);
        }
    }

    /// Moves the weights along the gradient gathered since the last step.
    pub fn step(&mut self, rate: f32) {
        self.steps += 1;
        let [means, squares] = self.moments.each_mut().map(|moment| moment.0.as_flattened_mut());
        let gradient = self.gradient.0.as_flattened_mut();
        for (index, weight) in self.network.0.as_flattened_mut().iter_mut().enumerate() {
            let slope = std::mem::take(&mut gradient[index]);
            means[index] += 0.1 * (slope - means[index]);
            squares[index] += 0.005 * (slope * slope - squares[index]);
            let spread = (squares[index] / (1.0 - 0.995f32.powi(self.steps))).sqrt();
            *weight += rate * (means[index] / (spread + 1e-2) - WEIGHT_DECAY * *weight);
        }
    }

    /// The mean payoff of seat 0 playing its best moves, with the lesson's baselines in the others.
    pub fn test(&self, lesson: &Lesson, deals: u64) -> f32 {
        let Lesson { rules, payoffs, sparring } = lesson;
        let bot =
            Bot { style: sparring[1].unwrap_or(Style::Greedy), payoffs: payoffs.clone().into() };
        let (mut judge, mut partner, mut rng) =
            (Judge::new(rules, payoffs, 10), bot.thinker(rules), Rng::new(0));
        let mut total = 0.0;
        for _ in 0..deals {
            let mut state = State::new(rules, &Deal::seeded(rules, rng.word()));
            while let Some(seat) = state.to_move() {
                let sight = state.sight(rules, seat);
                let play = if seat == Seat::FIRST {
                    with_cpu!(|cpu| judge.choose(cpu, &self.network, &sight, Care::Thorough))
                } else {
                    partner.choose_at_sight(&sight, &mut rng)
                };
                state.play_unchecked(rules, play);
            }
            total += payoffs.of(&state, Seat::FIRST);
        }
        total / deals as f32
    }
}

#[inline(always)]
fn add_products<const UNITS: usize>(
    cpu: impl Cpu,
    rows: &mut [[f32; UNITS]],
    inputs: &[f32],
    slopes: &[f32; UNITS],
) {
    on_cpu!(cpu, {
        let slopes = *slopes;
        for (row, &input) in rows.iter_mut().zip(inputs) {
            for unit in 0..UNITS {
                row[unit] += input * slopes[unit];
            }
        }
    })
}
