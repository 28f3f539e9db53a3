//! Built-in bots in their seats.

use std::ops::AddAssign;
use std::time::{Duration, Instant};

use bigtwo_bots::{Bot, Player};
use bigtwo_core::{CardSet, Game, MAX_SEATS, Play, Rng, Rules, Seat, State, View, derive_seed};
use bigtwo_search::Interrupted;

/// The bot in each seat, if it has one.
#[derive(Clone, Debug)]
pub struct LineUp(pub [Option<Bot>; MAX_SEATS]);

impl LineUp {
    fn bots(&self) -> impl Iterator<Item = &Bot> {
        self.0.iter().flatten()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.bots().next().is_none()
    }

    pub(crate) fn is_random(&self) -> bool {
        self.bots().all(Bot::is_random)
    }

    pub(crate) fn needs_history(&self) -> bool {
        self.bots().any(Bot::needs_view)
    }

    /// How many hands a thread takes at a time. With huge hands one can take milliseconds, and
    /// Ctrl-C may have to wait for the task.
    pub(crate) fn hands_per_task(&self) -> usize {
        match self {
            _ if self.is_random() => 64,
            _ if self.bots().any(Bot::searches) => 1,
            _ => 16,
        }
    }
}

/// For each seat, the time that its bot took and the moves that it made.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub time: [Duration; MAX_SEATS],
    pub moves: [u64; MAX_SEATS],
}

impl AddAssign for Clock {
    fn add_assign(&mut self, other: Clock) {
        for seat in 0..MAX_SEATS {
            self.time[seat] += other.time[seat];
            self.moves[seat] += other.moves[seat];
        }
    }
}

/// Each seat's bot has a random stream of its own, which starts afresh with each hand.
pub(crate) type Streams = [Rng; MAX_SEATS];

pub(crate) fn streams(seed: u64) -> Streams {
    [0, 1, 2, 3].map(|seat| Rng::new(derive_seed(seed, seat)))
}

/// A hand for bots to play out. Its history is kept only if they read it, since that costs time.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there is one at a time, on the stack")]
pub(crate) enum Playout {
    WithoutHistory(State),
    WithHistory(Game),
}

impl Playout {
    pub fn state(&self) -> &State {
        match self {
            Playout::WithoutHistory(state) => state,
            Playout::WithHistory(game) => game.state(),
        }
    }

    /// Makes a move that must be legal.
    pub fn play(&mut self, rules: &Rules, play: Play) {
        match self {
            Playout::WithoutHistory(state) => state.play_unchecked(rules, play),
            Playout::WithHistory(game) => {
                game.play(play.cards(), true).expect("the move is legal");
            }
        }
    }

    fn view(&self, seat: Seat) -> View {
        match self {
            Playout::WithHistory(game) => game.view(seat),
            Playout::WithoutHistory(_) => unreachable!("a line-up that needs the history has it"),
        }
    }
}

/// One thread's players.
pub(crate) struct Seating<'a> {
    rules: &'a Rules,
    players: [Option<Box<dyn Player + 'a>>; MAX_SEATS],
    /// None unless moves are timed.
    clock: Option<Clock>,
    /// When the last timed move was chosen, if the next follows it at once. Reading the time costs
    /// as much as a quick bot's move, so that reading serves both.
    lap: Option<Instant>,
}

impl<'a> Seating<'a> {
    pub fn new(rules: &'a Rules, line_up: &'a LineUp, timed: bool) -> Seating<'a> {
        let players = line_up.0.each_ref().map(|bot| bot.as_ref().map(|bot| bot.player(rules)));
        Seating { rules, players, clock: timed.then(Clock::default), lap: None }
    }

    /// What has been timed since the last call.
    pub fn take_clock(&mut self) -> Clock {
        self.clock.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Call it before a run of moves at one table, so that no other work counts as theirs.
    pub fn begin_moves(&mut self) {
        self.lap = None;
    }

    /// The move of the bot in `seat`, which is to move; None if there is no bot there.
    pub fn choose(
        &mut self,
        state: &State,
        seat: Seat,
        view: impl FnOnce() -> View,
        rng: &mut Rng,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Play>, Interrupted> {
        let Some(player) = &mut self.players[seat] else { return Ok(None) };
        let started = self.clock.is_some().then(|| self.lap.unwrap_or_else(Instant::now));
        let play = match player.choose_at_sight(&state.sight_to_move(self.rules, seat), rng) {
            Some(play) => play,
            None if keep_going() => player.choose(&view(), rng, keep_going)?,
            None => return Err(Interrupted),
        };
        if let Some((clock, started)) = self.clock.as_mut().zip(started) {
            clock.time[seat] += *self.lap.insert(Instant::now()) - started;
            clock.moves[seat] += 1;
        }
        Ok(Some(play))
    }

    /// Plays a hand to its end, and shows `observe` each turn. Every seat must have a bot.
    pub fn play_out(
        &mut self,
        hand: &mut Playout,
        mut streams: Streams,
        mut observe: impl FnMut(Seat, CardSet),
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        self.begin_moves();
        while let Some(seat) = hand.state().to_move() {
            let (state, rng) = (hand.state(), &mut streams[seat]);
            let play = self.choose(state, seat, || hand.view(seat), rng, keep_going)?;
            let play = play.expect("every seat has a bot");
            observe(seat, play.cards());
            hand.play(self.rules, play);
        }
        Ok(())
    }
}
