//! Who sits where, and how their hands are shared among threads.

use std::sync::{Arc, Mutex};

use bigtwo_bots::{Answer, Bot, Driver, Player, Position, Seated, Timing};
use bigtwo_core::{MAX_SEATS, Rules};
use bigtwo_search::Interrupted;

use crate::{Stopped, parallel};

/// The positions that each thread of a [`Threaded`] bot gets from a full batch.
const POSITIONS_A_THREAD: usize = 64;

/// For each seat, its player's place in [`LineUps::players`], if it has one.
pub type LineUp = [Option<u32>; MAX_SEATS];

/// Some players, and one or more ways to seat them. A player in several seats is asked about them
/// all in one batch.
#[derive(Clone)]
pub struct LineUps {
    pub players: Vec<Bot>,
    pub line_ups: Vec<LineUp>,
}

impl LineUps {
    /// One line-up, with this bot in every seat.
    pub fn all(bot: Bot) -> LineUps {
        LineUps { players: vec![bot], line_ups: vec![[Some(0); MAX_SEATS]] }
    }

    pub(crate) fn is_random(&self) -> bool {
        self.players.iter().all(Bot::is_random)
    }

    pub(crate) fn reads_history(&self) -> bool {
        self.players.iter().any(Bot::reads_history)
    }

    /// Whether one driver, on the caller's thread, must play all the hands.
    pub(crate) fn needs_one_driver(&self) -> bool {
        self.players.iter().any(|bot| bot.batch_size().is_some() || bot.is_single_threaded())
    }

    /// How many hands a thread takes at a time. A huge hand can take milliseconds, and Ctrl-C may
    /// have to wait for the task.
    pub(crate) fn hands_per_task(&self) -> usize {
        match self {
            _ if self.needs_one_driver() => usize::MAX,
            _ if self.is_random() => 64,
            _ if self.players.iter().any(Bot::searches) => 1,
            _ => 16,
        }
    }

    /// One thread's driver and players. If any player takes batches, the slow built-in bots take
    /// batches too, and split them among the threads.
    pub(crate) fn crew<'a>(
        &'a self,
        rules: &'a Arc<Rules>,
        keeps_turns: bool,
        timing: Timing,
        threads: usize,
    ) -> (Driver<'a>, Vec<Seated<'a>>) {
        let has_batches = self.players.iter().any(|bot| bot.batch_size().is_some());
        // A batch's time is shared evenly, which would hide a move that was late.
        let is_shared = has_batches && threads > 1 && !matches!(timing, Timing::Limit(_));
        let seated = |bot: &'a Bot| {
            let is_slow = bot.name().is_some() && bot.reads_history() && bot.batch_size().is_none();
            if !(is_shared && is_slow && !bot.is_single_threaded()) {
                return bot.seated(rules);
            }
            let player = Box::new(Threaded { bot, rules, threads, idle: Mutex::default() });
            let batch_size = Some(POSITIONS_A_THREAD * threads);
            Seated::new(player, batch_size)
        };
        let driver = Driver::new(rules, keeps_turns || self.reads_history(), timing);
        (driver, self.players.iter().map(seated).collect())
    }
}

/// A bot that shares the positions of a batch among threads.
struct Threaded<'a> {
    bot: &'a Bot,
    rules: &'a Arc<Rules>,
    threads: usize,
    idle: Mutex<Vec<Box<dyn Player + 'a>>>,
}

impl Player for Threaded<'_> {
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let size = if self.bot.searches() { 1 } else { 16 };
        let tasks = positions.chunks(size).zip(answers.chunks_mut(size));
        parallel::for_each(
            tasks,
            self.threads,
            keep_going,
            || (),
            |_, task, keep_going| {
                let idle = self.idle.lock().or(Err(Interrupted))?.pop();
                let mut player = idle.unwrap_or_else(|| self.bot.seated(self.rules).player);
                player.choose(task.0, task.1, keep_going)?;
                self.idle.lock().or(Err(Interrupted))?.push(player);
                Ok(())
            },
        )
    }
}
