//! One position, played to its end many times.

use std::sync::Arc;

use bigtwo_core::{
    Game, InvalidTranscript, MAX_SEATS, Play, Rng, Rules, State, View, derive_seed, with_cpu,
};
use bigtwo_search::{Interrupted, Sampler};

use crate::seating::{LineUp, Playout, Seating, streams};
use crate::simulate::payoffs;
use crate::{Stopped, parallel};

/// Where rollouts start.
#[derive(Clone, Copy, Debug)]
pub enum RolloutSource<'a> {
    Game(&'a Game),
    /// Each rollout starts from a deal drawn from those that fit the view.
    View(&'a View),
}

impl<'a> RolloutSource<'a> {
    pub fn rules(self) -> &'a Arc<Rules> {
        match self {
            RolloutSource::Game(game) => game.rules(),
            RolloutSource::View(view) => &view.rules,
        }
    }
}

/// Rollout `j` draws its deal and then its random moves from `derive_seed(seed, j)`, after each of
/// the first moves alike.
#[derive(Clone, Debug)]
pub struct Rollouts<'a> {
    pub source: RolloutSource<'a>,
    /// The legal moves to compare. A None leaves the first move to the line-up too.
    pub first_moves: &'a [Option<Play>],
    /// Every seat must have a bot.
    pub line_up: LineUp,
    pub seed: u64,
    pub threads: usize,
}

/// One thread's supply of starting positions.
enum Starts<'a> {
    Game(&'a Game),
    Sampled(Box<Sampler<'a>>),
}

impl Starts<'_> {
    fn state(&mut self, rng: &mut Rng) -> Result<State, InvalidTranscript> {
        match self {
            Starts::Game(game) => Ok(*game.state()),
            Starts::Sampled(sampler) => with_cpu!(|cpu| sampler.present_state(cpu, rng)),
        }
    }

    fn game(&mut self, rng: &mut Rng) -> Result<Game, InvalidTranscript> {
        match self {
            Starts::Game(game) => Ok(game.clone()),
            Starts::Sampled(sampler) => sampler.game(rng),
        }
    }
}

impl Rollouts<'_> {
    /// Fills `payoffs`, whose shape is (first moves, rollouts, players).
    pub fn run(
        &self,
        payoffs: &mut [i64],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        if payoffs.is_empty() {
            return Ok(());
        }
        let (rules, moves) = (self.source.rules(), self.first_moves.len());
        let (cells, size) = (payoffs.len() / moves, self.line_up.hands_per_task().div_ceil(moves));
        let mut by_move: Vec<_> = payoffs
            .chunks_mut(cells)
            .map(|payoffs| payoffs.chunks_mut(size * rules.players()))
            .collect();
        let tasks = (0..cells / rules.players())
            .step_by(size)
            .map(|first| (first, by_move.iter_mut().flat_map(Iterator::next).collect::<Vec<_>>()));
        let workspace = || {
            let starts = match self.source {
                RolloutSource::Game(game) => Ok(Starts::Game(game)),
                RolloutSource::View(view) => {
                    Sampler::new(rules, &view.transcript).map(Box::new).map(Starts::Sampled)
                }
            };
            (starts, Seating::new(rules, &self.line_up, false))
        };
        parallel::for_each(
            tasks,
            self.threads,
            keep_going,
            workspace,
            |(starts, seating), (first, mut by_move), keep_going| {
                let starts = starts.as_mut().map_err(|why| why.clone())?;
                for row in 0..by_move[0].len() / rules.players() {
                    let rng = Rng::new(derive_seed(self.seed, (first + row) as u64));
                    let write = |index: usize, payoffs: [i64; MAX_SEATS]| {
                        let cells = &mut by_move[index][row * rules.players()..][..rules.players()];
                        cells.iter_mut().zip(payoffs).for_each(|(cell, payoff)| *cell = payoff);
                    };
                    self.roll_out(starts, seating, rng, write, keep_going)?;
                }
                Ok(())
            },
        )
    }

    /// Plays one deal out after each first move.
    fn roll_out(
        &self,
        starts: &mut Starts,
        seating: &mut Seating,
        mut rng: Rng,
        mut write: impl FnMut(usize, [i64; MAX_SEATS]),
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let rules = &**self.source.rules();
        // Only a game knows the order of reshuffles that a record has fixed in advance.
        let has_fixed_reshuffles =
            matches!(starts, Starts::Game(game) if !game.known_reshuffles().is_empty());
        let start = if self.line_up.needs_history() || has_fixed_reshuffles {
            Playout::WithHistory(starts.game(&mut rng)?)
        } else {
            Playout::WithoutHistory(starts.state(&mut rng)?)
        };
        for (index, &first_move) in self.first_moves.iter().enumerate() {
            if (index + 1).is_multiple_of(self.line_up.hands_per_task()) && !keep_going() {
                return Err(Interrupted.into());
            }
            let (mut hand, mut rng) = (start.clone(), rng.clone());
            if let Some(play) = first_move {
                hand.play(rules, play);
            }
            match &mut hand {
                Playout::WithoutHistory(state) if self.line_up.is_random() => {
                    state.play_out(rules, &mut rng);
                }
                hand => seating.play_out(hand, streams(rng.word()), |_, _| (), keep_going)?,
            }
            write(index, payoffs(rules, hand.state()));
        }
        Ok(())
    }
}
