//! Many hands, each dealt and played from a seed of its own.

use std::sync::{Arc, Mutex};

use bigtwo_core::{
    CardSet, Deal, Game, MAX_SEATS, Rng, Rules, State, derive_seed, on_cpu, with_cpu,
};
use bigtwo_search::Interrupted;

use crate::recording::{Joiner, Recording};
use crate::seating::{Clock, LineUp, Playout, Seating, streams};
use crate::{Stopped, front, parallel};

/// Room for the results of some hands, a row for each.
pub struct ResultArrays<'a> {
    pub turns: &'a mut [i32],
    /// The seat that went out first, or -1.
    pub winners: &'a mut [i8],
    /// A column for each seat at the table.
    pub payoffs: [&'a mut [i64]; MAX_SEATS],
    /// The cards dealt, in the same form; all empty if they are not wanted.
    pub hands: [&'a mut [u64]; MAX_SEATS],
}

impl<'a> ResultArrays<'a> {
    fn front(&mut self, rows: usize) -> ResultArrays<'a> {
        ResultArrays {
            turns: front(&mut self.turns, rows),
            winners: front(&mut self.winners, rows),
            payoffs: self.payoffs.each_mut().map(|column| front(column, rows)),
            hands: self.hands.each_mut().map(|column| front(column, rows)),
        }
    }

    #[inline]
    fn write_deal(&mut self, row: usize, deal: &Deal) {
        write_by_seat(&mut self.hands, row, deal.hands.map(CardSet::mask));
    }

    /// A hand that is not over has no payoffs.
    #[inline(always)]
    pub(crate) fn write_end(&mut self, row: usize, rules: &Rules, state: &State) {
        self.turns[row] = state.turns() as i32;
        self.winners[row] = state.winner().map_or(-1, |seat| seat.index() as i8);
        write_by_seat(&mut self.payoffs, row, payoffs(rules, state));
    }
}

/// All 0 before the end.
#[inline]
pub(crate) fn payoffs(rules: &Rules, state: &State) -> [i64; MAX_SEATS] {
    match state.outcome() {
        Some(outcome) => rules.payoffs(outcome),
        None => [0; MAX_SEATS],
    }
}

#[inline]
fn write_by_seat<T>(columns: &mut [&mut [T]; MAX_SEATS], row: usize, values: [T; MAX_SEATS]) {
    for (column, value) in columns.iter_mut().zip(values) {
        if let Some(cell) = column.get_mut(row) {
            *cell = value;
        }
    }
}

/// Game `i` is dealt from `derive_seed(seed, i)`, so results depend on neither threads nor ranges.
#[derive(Clone, Debug)]
pub struct Simulation {
    pub rules: Arc<Rules>,
    /// Every seat must have a bot.
    pub line_up: LineUp,
    pub seed: u64,
    pub threads: usize,
    /// Whether to time each move.
    pub timed: bool,
    /// Whether to keep every turn.
    pub recorded: bool,
}

impl Simulation {
    /// Plays a game for each row of `results`, from game `first` on. Each is scored by the thread
    /// that played it.
    pub fn run(
        &self,
        first: u64,
        mut results: ResultArrays,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(Recording, Clock), Stopped> {
        let (games, size) = (results.turns.len(), self.line_up.hands_per_task());
        let tasks = (0..games.div_ceil(size))
            .map(|task| (task, results.front(size.min(games - task * size))));
        let totals = Mutex::new((Joiner::new(tasks.len()), Clock::default()));
        let workspace =
            || (Seating::new(&self.rules, &self.line_up, self.timed), Recording::default());
        parallel::for_each(
            tasks,
            self.threads,
            keep_going,
            workspace,
            |(seating, recording), (task, results), keep_going| {
                let first = first + (task * size) as u64;
                if self.timed || !self.line_up.is_random() {
                    self.play_with_bots(seating, first, results, recording, keep_going)?;
                } else {
                    self.play_randomly(first, results, recording);
                }
                if self.recorded || self.timed {
                    let (joiner, clock) = &mut *totals.lock().or(Err(Interrupted))?;
                    joiner.add(task, recording)?;
                    *clock += seating.take_clock();
                }
                Ok(())
            },
        )?;
        let (joiner, clock) = totals.into_inner().or(Err(Interrupted))?;
        Ok((joiner.finish(), clock))
    }

    fn play_randomly(&self, first: u64, mut results: ResultArrays, recording: &mut Recording) {
        let rules = &*self.rules;
        with_cpu!(|cpu| for row in 0..results.turns.len() {
            let mut rng = Rng::new(derive_seed(self.seed, first + row as u64));
            let deal = Deal::shuffled_for_play_out(rules, &mut rng);
            results.write_deal(row, &deal);
            let mut state = State::new(rules, &deal);
            if self.recorded {
                let record = |seat, cards| recording.push(seat, cards);
                on_cpu!(cpu, state.play_out_recording(rules, cpu, &mut rng, record));
            } else {
                state.play_out(rules, &mut rng);
            }
            results.write_end(row, rules, &state);
        });
    }

    fn play_with_bots(
        &self,
        seating: &mut Seating,
        first: u64,
        mut results: ResultArrays,
        recording: &mut Recording,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        let rules = &self.rules;
        for row in 0..results.turns.len() {
            let seed = derive_seed(self.seed, first + row as u64);
            let deal = Deal::seeded(rules, seed);
            results.write_deal(row, &deal);
            let mut hand = if self.line_up.needs_history() {
                Playout::WithHistory(
                    Game::new(rules.clone(), deal).expect("a seed's deal is valid"),
                )
            } else {
                Playout::WithoutHistory(State::new(rules, &deal))
            };
            let observe = |seat, cards| {
                if self.recorded {
                    recording.push(seat, cards);
                }
            };
            seating.play_out(&mut hand, streams(seed), observe, keep_going)?;
            results.write_end(row, rules, hand.state());
        }
        Ok(())
    }
}
