//! Many hands, each dealt and played from a seed of its own.

use std::sync::{Arc, Mutex};

use bigtwo_bots::{Clock, Fault, Hands, Seated, Table, Timing, streams};
use bigtwo_core::{
    CardSet, Deal, MAX_SEATS, Rng, Rules, Seat, State, derive_seed, on_cpu, with_cpu,
};
use bigtwo_search::Interrupted;

use crate::recording::{Joiner, Recording};
use crate::{LineUps, Stopped, front, parallel};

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

    #[inline]
    fn write_end(&mut self, row: usize, rules: &Rules, state: &State) {
        self.turns[row] = state.turns() as i32;
        self.winners[row] = state.winner().map_or(-1, |seat| seat.index() as i8);
        write_by_seat(&mut self.payoffs, row, payoffs(rules, state));
    }
}

/// Each seat's payoff; all 0 before the end.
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

/// Called on each fault or overrun with the hand's row in the results, its table, the seat, and the
/// fault, which is None for an overrun. If it returns `Ok`, the run goes on as [`Hands::fault`]
/// says.
pub type Referee<'a> =
    dyn Fn(usize, &Table, Seat, Option<Fault>) -> Result<(), Stopped> + Sync + 'a;

/// Each line-up plays each deal. Deal `i` comes from `derive_seed(seed, i)`, so results do not
/// depend on the threads, or on how the deals are split among runs.
#[derive(Clone)]
pub struct Simulation<'a> {
    pub rules: Arc<Rules>,
    /// Every seat must have a player.
    pub line_ups: LineUps,
    pub seed: u64,
    pub threads: usize,
    pub timing: Timing,
    /// Whether to keep every turn.
    pub recorded: bool,
    /// With no referee, a fault stops the run.
    pub referee: Option<&'a Referee<'a>>,
}

impl Simulation<'_> {
    /// Plays a hand for each row of `results`: deal `first` for each line-up, then the next deal,
    /// and so on. Returns the turns, and each player's clock.
    pub fn run(
        &self,
        first: u64,
        mut results: ResultArrays,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(Recording, Vec<Clock>), Stopped> {
        let (rows, size) = (results.turns.len(), self.line_ups.hands_per_task());
        let tasks = (0..rows.div_ceil(size))
            .map(|task| (task, results.front(size.min(rows - task * size))));
        let is_random = self.line_ups.is_random()
            && self.line_ups.line_ups.len() == 1
            && self.timing == Timing::Off;
        let joiner = Mutex::new(Joiner::new(if is_random { tasks.len() } else { rows }));
        let clocks = Mutex::new(vec![Clock::default(); self.line_ups.players.len()]);
        let workspace = || {
            let crew = self.line_ups.crew(&self.rules, self.recorded, self.timing, self.threads);
            (crew, Recording::default())
        };
        parallel::for_each(
            tasks,
            self.threads,
            keep_going,
            workspace,
            |((driver, players), recording), (task, results), keep_going| {
                if is_random {
                    self.play_randomly(first + (task * size) as u64, results, recording);
                    if self.recorded {
                        joiner.lock().or(Err(Interrupted))?.add(task, recording)?;
                    }
                    return Ok(());
                }
                let (simulation, first_row, joiner) = (self, task * size, &joiner);
                let mut hands = DealtHands {
                    simulation,
                    first,
                    first_row,
                    started: 0,
                    results,
                    recording,
                    joiner,
                };
                driver.run(players, &mut hands, keep_going)?;
                if self.timing != Timing::Off {
                    let mut clocks = clocks.lock().or(Err(Interrupted))?;
                    for (clock, seated) in clocks.iter_mut().zip(players) {
                        *clock += std::mem::take(&mut seated.clock);
                    }
                }
                Ok(())
            },
        )?;
        let recording = joiner.into_inner().or(Err(Interrupted))?.finish();
        Ok((recording, clocks.into_inner().or(Err(Interrupted))?))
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
}

/// The hands of one task, which has the rows of the results from `first_row` on.
struct DealtHands<'a, 'r> {
    simulation: &'a Simulation<'a>,
    /// The deal of the run's first row.
    first: u64,
    first_row: usize,
    started: usize,
    results: ResultArrays<'r>,
    recording: &'a mut Recording,
    joiner: &'a Mutex<Joiner>,
}

impl Hands for DealtHands<'_, '_> {
    fn start(&mut self, table: &mut Table) -> Result<bool, Stopped> {
        if self.started == self.results.turns.len() {
            return Ok(false);
        }
        let Simulation { rules, line_ups: LineUps { line_ups, .. }, seed, .. } = self.simulation;
        let row = self.first_row + self.started;
        let seed = derive_seed(*seed, self.first + (row / line_ups.len()) as u64);
        let deal = Deal::seeded(rules, seed);
        self.results.write_deal(self.started, &deal);
        table.start(rules, &deal, &[]);
        (table.index, table.streams) = (row, streams(seed));
        table.players = line_ups[row % line_ups.len()];
        self.started += 1;
        Ok(true)
    }

    fn finish(&mut self, table: &Table, players: &mut [Seated]) -> Result<(), Stopped> {
        let Simulation { rules, line_ups, recorded, .. } = self.simulation;
        self.results.write_end(table.index - self.first_row, rules, &table.state);
        if *recorded {
            table.turns.iter().for_each(|turn| self.recording.push(turn.seat(), turn.cards()));
            self.joiner.lock().or(Err(Interrupted))?.add(table.index, self.recording)?;
        }
        for seat in rules.seats().iter() {
            if let Some(player) = table.players[seat].map(|player| player as usize)
                && line_ups.players[player].name().is_none()
            {
                let view = || table.view(rules, table.turns.len(), seat);
                players[player].player.hand_ended(&view, payoffs(rules, &table.state))?;
            }
        }
        Ok(())
    }

    fn fault(&mut self, table: &Table, seat: Seat, fault: Fault) -> Result<(), Stopped> {
        match self.simulation.referee {
            Some(referee) => referee(table.index, table, seat, Some(fault)),
            None => Err(fault.into()),
        }
    }

    fn overrun(&mut self, table: &Table, seat: Seat) -> Result<(), Stopped> {
        self.simulation.referee.map_or(Ok(()), |referee| referee(table.index, table, seat, None))
    }
}
