//! One position, played to its end many times.

use std::sync::Arc;

use bigtwo_bots::{Hands, Seated, Table, Timing, check, streams};
use bigtwo_core::{
    Game, InvalidTranscript, MAX_SEATS, Play, Rng, Rules, State, View, derive_seed, with_cpu,
};
use bigtwo_search::Sampler;

use crate::simulate::payoffs;
use crate::{LineUps, Stopped, parallel};

/// Random play calls `keep_going` after this many first moves of one deal.
const MOVES_PER_CHECK: usize = 64;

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

/// Rollout `j` draws its deal and then its random moves from `derive_seed(seed, j)`. Every first
/// move gets the same deal and the same stream.
#[derive(Clone)]
pub struct Rollouts<'a> {
    pub source: RolloutSource<'a>,
    /// The legal moves to compare. A None leaves the first move to the line-up too.
    pub first_moves: &'a [Option<Play>],
    /// One line-up, with a player in every seat.
    pub line_ups: LineUps,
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

    /// Sets the table up with the next position, and with its history if the table keeps turns.
    fn set_up(&mut self, table: &mut Table, rng: &mut Rng) -> Result<(), InvalidTranscript> {
        match self {
            Starts::Game(game) => table.load(game),
            Starts::Sampled(sampler) if table.keeps_turns => table.load(&sampler.game(rng)?),
            Starts::Sampled(_) => table.resume(&self.state(rng)?, &[]),
        }
        Ok(())
    }
}

/// One task's part of the payoffs: for each first move, the rows from rollout `first` on.
struct Part<'p> {
    first: usize,
    by_move: Vec<&'p mut [i64]>,
    players: usize,
}

impl Part<'_> {
    fn rows(&self) -> usize {
        self.by_move[0].len() / self.players
    }

    #[inline]
    fn write(&mut self, first_move: usize, row: usize, payoffs: [i64; MAX_SEATS]) {
        let cells = &mut self.by_move[first_move][row * self.players..][..self.players];
        cells.iter_mut().zip(payoffs).for_each(|(cell, payoff)| *cell = payoff);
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
        let (players, rows) = (rules.players(), payoffs.len() / moves / rules.players());
        let size = self.line_ups.hands_per_task().div_ceil(moves).min(rows);
        let mut by_move: Vec<_> =
            payoffs.chunks_mut(rows * players).map(|all| all.chunks_mut(size * players)).collect();
        let tasks = (0..rows).step_by(size).map(|first| Part {
            first,
            by_move: by_move.iter_mut().flat_map(Iterator::next).collect(),
            players,
        });
        // The random loop ignores reshuffles that a record has fixed, so those need the driver.
        let is_random = self.line_ups.is_random()
            && !matches!(self.source, RolloutSource::Game(game) if !game.known_reshuffles().is_empty());
        let workspace = || {
            let starts = match self.source {
                RolloutSource::Game(game) => Ok(Starts::Game(game)),
                RolloutSource::View(view) => {
                    Sampler::new(rules, &view.transcript).map(Box::new).map(Starts::Sampled)
                }
            };
            (starts, self.line_ups.crew(rules, false, Timing::Off, self.threads))
        };
        parallel::for_each(
            tasks,
            self.threads,
            keep_going,
            workspace,
            |(starts, (driver, players)), part, keep_going| {
                let starts = starts.as_mut().map_err(|why| why.clone())?;
                if is_random {
                    return self.play_randomly(starts, part, keep_going);
                }
                let start = Table::new(rules, self.line_ups.reads_history());
                let mut hands = RolledOut { rollouts: self, starts, part, start, started: 0 };
                driver.run(players, &mut hands, keep_going)
            },
        )
    }

    fn play_randomly(
        &self,
        starts: &mut Starts,
        mut part: Part,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let rules = &**self.source.rules();
        for row in 0..part.rows() {
            let mut rng = Rng::new(derive_seed(self.seed, (part.first + row) as u64));
            let start = starts.state(&mut rng)?;
            for (index, &first_move) in self.first_moves.iter().enumerate() {
                if (index + 1).is_multiple_of(MOVES_PER_CHECK) {
                    check(keep_going)?;
                }
                let mut state = start;
                if let Some(play) = first_move {
                    state.play_unchecked(rules, play);
                }
                state.play_out(rules, &mut rng.clone());
                part.write(index, row, payoffs(rules, &state));
            }
        }
        Ok(())
    }
}

/// The hands of one task: one deal with each first move in turn, then the next deal.
struct RolledOut<'a, 's, 'p> {
    rollouts: &'a Rollouts<'a>,
    starts: &'a mut Starts<'s>,
    part: Part<'p>,
    /// The latest deal, and its players' streams.
    start: Table,
    started: usize,
}

impl Hands for RolledOut<'_, '_, '_> {
    fn start(&mut self, table: &mut Table) -> Result<bool, Stopped> {
        let Rollouts { source, first_moves, line_ups, seed, .. } = self.rollouts;
        let (row, index) = (self.started / first_moves.len(), self.started % first_moves.len());
        if row == self.part.rows() {
            return Ok(false);
        }
        if index == 0 {
            let rng = &mut Rng::new(derive_seed(*seed, (self.part.first + row) as u64));
            self.starts.set_up(&mut self.start, rng)?;
            self.start.streams = streams(rng.word());
        }
        table.copy_hand(&self.start);
        if let Some(play) = first_moves[index] {
            table.play(source.rules(), play, true);
        }
        (table.index, table.streams) = (self.started, self.start.streams.clone());
        table.players = line_ups.line_ups[0];
        table.shows_hands = matches!(source, RolloutSource::View(_));
        self.started += 1;
        Ok(true)
    }

    fn finish(&mut self, table: &Table, _: &mut [Seated]) -> Result<(), Stopped> {
        let (rules, moves) = (self.rollouts.source.rules(), self.rollouts.first_moves.len());
        self.part.write(table.index % moves, table.index / moves, payoffs(rules, &table.state));
        Ok(())
    }
}
