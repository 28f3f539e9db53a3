//! Many hands, each dealt and played from a seed of its own.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bigtwo_bots::Bot;
use bigtwo_core::{Deal, MAX_SEATS, Outcome, Rng, Rules, Seat, State, derive_seed, with_cpu};
use bigtwo_search::Interrupted;

use crate::parallel;
use crate::table::{Seating, Table, tables_per_task};

/// With huge hands a game can take milliseconds, and a task must stay well below half a second.
const RANDOM_GAMES_PER_TASK: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finished {
    pub outcome: Outcome,
    pub turns: u32,
}

impl Finished {
    #[inline(always)]
    pub(crate) fn of(state: &State) -> Option<Finished> {
        state.outcome().map(|&outcome| Finished { outcome, turns: state.turns() })
    }
}

/// For each seat, the time that its bot took and the moves that it made.
pub type Clock = [(Duration, u64); MAX_SEATS];

/// Game `i` is dealt from `derive_seed(seed, i)`, so results depend on neither threads nor ranges.
#[derive(Clone, Debug)]
pub struct Simulation {
    pub rules: Arc<Rules>,
    /// A seat with none plays at random.
    pub bots: [Option<Bot>; MAX_SEATS],
    pub seed: u64,
    pub threads: usize,
    /// Whether to time each move.
    pub timed: bool,
}

impl Simulation {
    /// The games in order, in the batches that threads played: joining them would take one thread.
    pub fn run(
        &self,
        games: Range<u64>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(Vec<Vec<Finished>>, Clock), Interrupted> {
        let is_all_random = !self.timed && self.bots.iter().flatten().all(Bot::is_random);
        let task_size =
            if is_all_random { RANDOM_GAMES_PER_TASK } else { tables_per_task(&self.bots) };
        let mut results =
            vec![Vec::new(); (games.end.saturating_sub(games.start) as usize).div_ceil(task_size)];
        let clock = Mutex::new(Clock::default());
        parallel::for_each(
            results.iter_mut().enumerate(),
            self.threads,
            keep_going,
            |(task, results), keep_going| {
                let first = games.start + (task * task_size) as u64;
                let games = first..games.end.min(first.saturating_add(task_size as u64));
                results.reserve_exact(task_size);
                if is_all_random {
                    self.play_randomly(games, results);
                    return Ok(());
                }
                let spent = self.play_with_bots(games, results, keep_going)?;
                for (total, (time, moves)) in
                    clock.lock().or(Err(Interrupted))?.iter_mut().zip(spent)
                {
                    *total = (total.0 + time, total.1 + moves);
                }
                Ok(())
            },
        )?;
        Ok((results, clock.into_inner().unwrap_or_default()))
    }

    fn play_randomly(&self, games: Range<u64>, results: &mut Vec<Finished>) {
        let rules = &*self.rules;
        with_cpu!(|cpu| for game in games {
            let mut rng = Rng::new(derive_seed(self.seed, game));
            let deal = Deal::shuffled(rules, &mut rng, Seat::FIRST, rules.rotation());
            let mut state = State::new(rules, &deal);
            state.play_out_randomly(rules, cpu, &mut rng);
            results.extend(Finished::of(&state));
        });
    }

    fn play_with_bots(
        &self,
        games: Range<u64>,
        results: &mut Vec<Finished>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Clock, Interrupted> {
        let (rules, mut clock) = (&self.rules, Clock::default());
        let (mut seating, mut moves) = (Seating::new(rules, &self.bots), Vec::new());
        for game in games {
            let mut table = Table::deal(rules, derive_seed(self.seed, game), moves);
            while let Some((seat, choices)) = table.state.to_move().zip(table.state.choices(rules))
            {
                let started = self.timed.then(Instant::now);
                let play = match seating.choose(&mut table, seat, keep_going)? {
                    Some(play) => play,
                    None => with_cpu!(|cpu| choices.random(rules, cpu, &mut table.streams[seat])),
                };
                if let Some(started) = started {
                    clock[seat] = (clock[seat].0 + started.elapsed(), clock[seat].1 + 1);
                }
                table.play(rules, play);
            }
            results.extend(Finished::of(&table.state));
            moves = table.moves;
        }
        Ok(clock)
    }
}
