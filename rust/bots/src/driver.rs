//! The one loop that plays hands. It advances many tables, gathers those that wait for the same
//! player, asks that player once, and applies the answers.

use std::collections::VecDeque;
use std::ops::AddAssign;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{Choices, Kind, Play, Rng, Rules, Seat, SeatSet, on_cpu, with_cpu};

use crate::stopped::check;
use crate::{Answer, Fault, Player, Position, Stopped, Table, new_table_number};

/// At most this many full batches of tables are in play, however many players take batches.
const MOST_BATCHES: usize = 4;
/// A batch's tables do not fit in the cache, so each is prefetched this many tables ahead.
const TABLES_AHEAD: usize = 8;

/// A run of hands: where each starts, and what becomes of it.
pub trait Hands {
    /// Sets the table up for the next hand, with its players and streams. False if there is
    /// none for now; the run ends when there is none and no table is in play.
    fn start(&mut self, table: &mut Table) -> Result<bool, Stopped>;

    /// Whether a hand that is not over has been played far enough.
    #[inline]
    fn is_done(&self, _: &Table) -> bool {
        false
    }

    /// Takes a hand that is over, is done, or has come to a seat with no player.
    fn finish(&mut self, table: &Table, players: &mut [Seated]) -> Result<(), Stopped>;

    /// The seat's player has failed. If this returns no error, the seat forfeits the hand: it
    /// passes when it may, and else plays its lowest move.
    fn fault(&mut self, _: &Table, _: Seat, fault: Fault) -> Result<(), Stopped> {
        Err(fault.into())
    }

    /// The seat's move took longer than the limit. The move stands.
    fn overrun(&mut self, _: &Table, _: Seat) -> Result<(), Stopped> {
        Ok(())
    }
}

/// A player, and how the driver treats it.
pub struct Seated<'a> {
    /// Who chooses the moves.
    pub player: Box<dyn Player + 'a>,
    /// The most tables to ask it about at once. With None, it is asked about one turn at a time.
    pub batch_size: Option<usize>,
    /// Whether it is asked about a turn with one legal move. A player that takes batches never is.
    pub hears_forced: bool,
    /// What its moves have taken, if they are timed.
    pub clock: Clock,
}

impl<'a> Seated<'a> {
    /// A player that is not asked about forced moves.
    pub fn new(player: Box<dyn Player + 'a>, batch_size: Option<usize>) -> Seated<'a> {
        Seated { player, batch_size, hears_forced: false, clock: Clock::default() }
    }
}

/// The time that a player took, and the moves that it made, forced ones included.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs)]
pub struct Clock {
    pub time: Duration,
    pub moves: u64,
}

impl AddAssign for Clock {
    fn add_assign(&mut self, other: Clock) {
        self.time += other.time;
        self.moves += other.moves;
    }
}

/// Whether moves are timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// They are not.
    Off,
    /// Each player's [`Clock`] runs.
    On,
    /// As `On`, and a move over the limit is an overrun. A batch's time is shared among its tables.
    Limit(Duration),
}

/// Plays hands under one set of rules. It keeps its tables from run to run.
pub struct Driver<'a> {
    rules: &'a Arc<Rules>,
    keeps_turns: bool,
    timing: Timing,
    tables: Vec<Table>,
    /// The places in `tables` that have no hand.
    free: Vec<usize>,
    /// For each player, the tables that wait for it.
    queues: Vec<VecDeque<usize>>,
}

impl<'a> Driver<'a> {
    /// `keeps_turns` must be set if a player reads the history.
    pub fn new(rules: &'a Arc<Rules>, keeps_turns: bool, timing: Timing) -> Driver<'a> {
        let (tables, free, queues) = Default::default();
        Driver { rules, keeps_turns, timing, tables, free, queues }
    }

    /// Plays all the hands. If no player takes batches, they are played one after another.
    pub fn run(
        &mut self,
        players: &mut [Seated],
        hands: &mut impl Hands,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        // With room for all the batches, some player's batch is full whenever no table is free.
        let sizes = || players.iter().filter_map(|seated| seated.batch_size);
        let width = sizes().max().map_or(1, |most| sizes().sum::<usize>().min(MOST_BATCHES * most));
        self.queues.iter_mut().for_each(VecDeque::clear);
        self.queues.resize_with(players.len(), VecDeque::new);
        self.free.clear();
        self.free.extend((0..self.tables.len().min(width)).rev());
        loop {
            while let Some(place) = self.free_place(width)? {
                check(keep_going)?;
                let table = &mut self.tables[place];
                (table.number, table.forfeited) = (new_table_number(), SeatSet::EMPTY);
                if !hands.start(table)? {
                    self.free.push(place);
                    break;
                }
                self.advance(place, None, players, hands, keep_going)?;
            }
            let Some((player, size)) = self.fullest_batch(players) else { return Ok(()) };
            check(keep_going)?;
            let places: Vec<usize> = self.queues[player].drain(..size).collect();
            let plays = self.ask_batch(&places, &mut players[player], hands, keep_going)?;
            for (row, (&place, play)) in places.iter().zip(plays).enumerate() {
                if let Some([near, .., far]) = places[row..]
                    .first_chunk::<TABLES_AHEAD>()
                    .map(|ahead| &ahead[TABLES_AHEAD / 2..])
                {
                    self.tables[*far].fetch();
                    self.tables[*near].fetch_next_turns();
                }
                self.advance(place, play, players, hands, keep_going)?;
            }
        }
    }

    fn free_place(&mut self, width: usize) -> Result<Option<usize>, Stopped> {
        if self.free.is_empty() && self.tables.len() < width {
            self.tables.try_reserve(1)?;
            self.free.push(self.tables.len());
            self.tables.push(Table::new(self.rules, self.keeps_turns));
        }
        Ok(self.free.pop())
    }

    /// The player whose batch is nearest to full, and the tables in that batch.
    fn fullest_batch(&self, players: &[Seated]) -> Option<(usize, usize)> {
        let waiting = self.queues.iter().zip(players).enumerate();
        let batches = waiting.filter(|(_, (queue, _))| !queue.is_empty()).filter_map(
            |(player, (queue, seated))| Some((player, queue.len(), seated.batch_size?)),
        );
        let fullest = batches.max_by(|a, b| (a.1 * b.2).cmp(&(b.1 * a.2)));
        fullest.map(|(player, waiting, size)| (player, waiting.min(size)))
    }

    /// Makes a move at one table if it is given, and plays on until the table must wait for a
    /// batch, or its hand is finished.
    fn advance(
        &mut self,
        place: usize,
        mut next: Option<Play>,
        players: &mut [Seated],
        hands: &mut impl Hands,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let (rules, table, timing) = (self.rules, &mut self.tables[place], self.timing);
        // Reading the time costs as much as a quick bot's move, so the end of one move is taken as
        // the start of the next.
        let mut last_reading = None;
        let waits_for = with_cpu!(|cpu| loop {
            if let Some(play) = next.take() {
                table.play(rules, play, true);
            }
            let Some(seat) = table.state.to_move() else { return Ok::<_, Stopped>(None) };
            let Some(player) = table.players[seat].filter(|_| !hands.is_done(table)) else {
                return Ok(None);
            };
            let seated = &mut players[player as usize];
            next = if table.forfeited.contains(seat) {
                table.state.choices(rules).map(|choices| choices.sorted(rules)[0])
            } else if !seated.hears_forced
                && let Some(choices) = table.state.choices(rules)
                && let Some(play) = forced_on(cpu, rules, &choices)
            {
                seated.clock.moves += 1;
                Some(play)
            } else if seated.batch_size.is_some() {
                return Ok(Some(player as usize));
            } else {
                let began =
                    (timing != Timing::Off).then(|| last_reading.unwrap_or_else(Instant::now));
                let mut answers = [Answer { rng: table.streams[seat].clone(), play: None }];
                let positions = [Position::at(rules, table, seat)];
                let result = seated.player.choose(&positions, &mut answers, keep_going);
                let time = began.map(|began| *last_reading.insert(Instant::now()) - began);
                seated.clock += Clock { time: time.unwrap_or_default(), moves: 1 };
                if let Err(why) = result {
                    forfeit(table, hands, why)?;
                    last_reading = None;
                    continue;
                }
                if time.is_some_and(|time| is_late(timing, time)) {
                    hands.overrun(table, seat)?;
                    last_reading = None;
                }
                let [Answer { rng, play }] = answers;
                table.streams[seat] = rng;
                play
            };
            if next.is_none() {
                return Ok(None);
            }
        })?;
        if let Some(player) = waits_for {
            self.queues[player].push_back(place);
            return Ok(());
        }
        self.free.push(place);
        hands.finish(table, players)
    }

    /// Asks one player about some tables, and returns the moves that it gave.
    fn ask_batch(
        &mut self,
        places: &[usize],
        seated: &mut Seated,
        hands: &mut impl Hands,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<Option<Play>>, Stopped> {
        let (rules, mut positions, mut answers) = (self.rules, Vec::new(), Vec::new());
        positions.try_reserve_exact(places.len())?;
        answers.try_reserve_exact(places.len())?;
        with_cpu!(|_cpu| for (row, &place) in places.iter().enumerate() {
            if let Some(&later) = places.get(row + TABLES_AHEAD) {
                self.tables[later].fetch();
            }
            let table = &self.tables[place];
            let seat = table.state.to_move().unwrap_or_default();
            positions.push(Position::at(rules, table, seat));
            answers.push(Answer { rng: table.streams[seat].clone(), play: None });
        });
        let began = Instant::now();
        let result = seated.player.choose(&positions, &mut answers, keep_going);
        let time = began.elapsed();
        match result {
            // Retry each table alone, so that only the hands that fail are forfeited.
            Err(Stopped::Failed(Fault { is_fatal: false, .. }))
                if places.len() > 1 && matches!(self.timing, Timing::Limit(_)) =>
            {
                let mut plays = Vec::new();
                for one in places.chunks(1) {
                    plays.extend(self.ask_batch(one, seated, hands, keep_going)?);
                }
                return Ok(plays);
            }
            Err(Stopped::Failed(fault)) => {
                seated.clock += Clock { time, moves: 1 };
                forfeit(&mut self.tables[places[fault.row]], hands, fault.into())?;
                return Ok(vec![None; places.len()]);
            }
            other => other?,
        }
        seated.clock += Clock { time, moves: places.len() as u64 };
        let is_overrun = is_late(self.timing, time / places.len() as u32);
        let take = |(&place, Answer { rng, play }): (&usize, Answer)| {
            let table = &mut self.tables[place];
            let seat = table.state.to_move().unwrap_or_default();
            if is_overrun {
                hands.overrun(table, seat)?;
            }
            table.streams[seat] = rng;
            if play.is_none() {
                table.players[seat] = None;
            }
            Ok(play)
        };
        places.iter().zip(answers).map(take).collect()
    }
}

/// Makes the seat to move forfeit the hand, if the run goes on after such an error.
#[cold]
fn forfeit(table: &mut Table, hands: &mut impl Hands, why: Stopped) -> Result<(), Stopped> {
    let Stopped::Failed(fault @ Fault { is_fatal: false, .. }) = why else { return Err(why) };
    let seat = table.state.to_move().unwrap_or_default();
    hands.fault(table, seat, fault)?;
    table.forfeited |= seat.alone();
    Ok(())
}

fn is_late(timing: Timing, time: Duration) -> bool {
    matches!(timing, Timing::Limit(limit) if time > limit)
}

/// The only legal move, if there is just one.
pub fn forced(rules: &Rules, choices: &Choices) -> Option<Play> {
    with_cpu!(|cpu| forced_on(cpu, rules, choices))
}

#[inline(always)]
fn forced_on(cpu: impl Cpu, rules: &Rules, choices: &Choices) -> Option<Play> {
    let simple = choices.singles(rules).len() + usize::from(choices.may_pass());
    let larger = choices.at_least(Kind::Pair);
    if simple > 1
        || !larger.is_void() && simple + on_cpu!(cpu, larger.count(rules, cpu)) as usize != 1
    {
        return None;
    }
    Some(if choices.may_pass() { Play::PASS } else { choices.pick(rules, &mut Rng::new(0)) })
}

impl Seated<'_> {
    /// Its move in one position, outside any run.
    pub fn choose(
        &mut self,
        position: Position,
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Play, Stopped> {
        let choices = position.sight.choices.filter(|_| !self.hears_forced);
        if let Some(play) = choices.and_then(|choices| forced(position.rules(), &choices)) {
            return Ok(play);
        }
        let mut answers = [Answer { rng: rng.clone(), play: None }];
        self.player.choose(&[position], &mut answers, keep_going)?;
        let [answer] = answers;
        *rng = answer.rng;
        answer.play.ok_or_else(|| Stopped::failed("the player gave no move"))
    }
}
