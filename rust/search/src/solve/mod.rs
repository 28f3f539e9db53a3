//! Can a seat force going out first, with all hands open and all other seats against it?

mod key;
mod table;

use std::time::{Duration, Instant};

use bigtwo_core::cpu::Cpu;
use bigtwo_core::options::DrawOnPass;
use bigtwo_core::{
    CardSet, Choices, Game, Play, Rules, Seat, State, Stock, derive_seed, on_cpu, with_cpu,
};
use key::{FixedHands, Key, WithStock};
use table::Table;

use crate::plan::{Planner, loose_cost};

/// Moves to look at between two looks at the clock.
const WORK_PER_CHECK: usize = 2048;
/// With more moves than this, ordering them carefully costs more than it saves.
const MOST_PLANNED: usize = 400;
const KILLERS: usize = 1 << 12;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// Bytes for the transposition table. A full table forgets, which costs time but not truth.
    pub memory: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// None if the search was stopped first.
    pub wins: Option<bool>,
    /// Moves until the first seat is out, in which the side that can force its way always does.
    /// It is cut short if the search was stopped while tracing it.
    pub line: Vec<Play>,
    pub nodes: u64,
}

pub fn solve(
    game: &Game,
    seat: Seat,
    limits: Limits,
    keep_going: &mut dyn FnMut() -> bool,
) -> Solution {
    if game.rules().options().draw_on_pass == DrawOnPass::Off {
        Solver::<FixedHands>::new(game, seat, limits, keep_going).solve(*game.state())
    } else {
        Solver::<WithStock>::new(game, seat, limits, keep_going).solve(*game.state())
    }
}

struct Stopped;

struct Solver<'a, K> {
    rules: &'a Rules,
    known_reshuffles: &'a [Stock],
    seat: Seat,
    table: Table<K>,
    planner: Planner<'a>,
    /// The ordered moves of each node on the path.
    moves: Vec<(i16, Play)>,
    /// By hand and table, the last move that worked, whatever the other hands were.
    killers: Vec<Option<(CardSet, Play)>>,
    nodes: u64,
    max_nodes: u64,
    deadline: Option<Instant>,
    work_since_check: usize,
    keep_going: &'a mut dyn FnMut() -> bool,
}

impl<'a, K: Key> Solver<'a, K> {
    fn new(
        game: &'a Game,
        seat: Seat,
        limits: Limits,
        keep_going: &'a mut dyn FnMut() -> bool,
    ) -> Self {
        Solver {
            rules: game.rules(),
            known_reshuffles: game.known_reshuffles(),
            seat,
            table: Table::new(limits.memory),
            planner: Planner::new(game.rules(), 10),
            moves: Vec::new(),
            killers: vec![None; KILLERS],
            nodes: 0,
            max_nodes: limits.nodes.unwrap_or(u64::MAX),
            deadline: limits.time.and_then(|time| Instant::now().checked_add(time)),
            work_since_check: 0,
            keep_going,
        }
    }

    fn solve(mut self, mut state: State) -> Solution {
        let (mut wins, mut line) = (self.verdict(&state), Vec::new());
        while self.verdict(&state).is_none() {
            let Ok((result, best)) = with_cpu!(|cpu| self.best_move(cpu, &state)) else { break };
            wins = Some(result);
            line.push(best);
            state.advance(self.rules, best, self.known_reshuffles);
        }
        Solution { wins, line, nodes: self.nodes }
    }

    #[inline(always)]
    fn verdict(&self, state: &State) -> Option<bool> {
        (state.is_over() || state.winner().is_some()).then(|| state.winner() == Some(self.seat))
    }

    /// The state after a move, and after each pass that is then the only move.
    #[inline(always)]
    fn after(&self, cpu: impl Cpu, state: &State, mut play: Play) -> State {
        on_cpu!(cpu, {
            let mut next = *state;
            loop {
                next.advance(self.rules, play, self.known_reshuffles);
                let choices = next.choices(self.rules).filter(|_| next.winner().is_none());
                if !choices.is_some_and(|choices| {
                    choices.may_pass() && choices.count(self.rules, cpu) == 1
                }) {
                    return next;
                }
                play = Play::PASS;
            }
        })
    }

    /// Whether the seat wins, and a move that gets the mover its way or else its most promising one.
    fn best_move(&mut self, cpu: impl Cpu, state: &State) -> Result<(bool, Play), Stopped> {
        on_cpu!(cpu, {
            let (mover, choices) = state.to_move().zip(state.choices(self.rules)).ok_or(Stopped)?;
            let (wanted, hand) = (mover == self.seat, state.hands()[mover]);
            self.count_node()?;
            // Going out settles the question, so no other move can be better.
            if let Some(all) = self.rules.classify(hand).filter(|&play| choices.allows(play)) {
                return Ok((wanted, all));
            }
            let slot = (derive_seed(hand.mask(), state.trick().table.power().into())
                % KILLERS as u64) as usize;
            let killer = self.killers[slot]
                .filter(|&(holding, play)| holding == hand && choices.allows(play));
            if let Some((_, play)) = killer
                && self.wins_after(cpu, state, play)? == wanted
            {
                return Ok((wanted, play));
            }

            let first = self.moves.len();
            self.push_ordered(cpu, state, mover, &choices);
            let mut result = (!wanted, self.moves[first].1);
            for index in first..self.moves.len() {
                let play = self.moves[index].1;
                if killer != Some((hand, play)) && self.wins_after(cpu, state, play)? == wanted {
                    self.killers[slot] = Some((hand, play));
                    result = (wanted, play);
                    break;
                }
            }
            self.moves.truncate(first);
            Ok(result)
        })
    }

    #[inline(always)]
    fn wins_after(&mut self, cpu: impl Cpu, state: &State, play: Play) -> Result<bool, Stopped> {
        let next = self.after(cpu, state, play);
        if let Some(wins) = self.verdict(&next) {
            return Ok(wins);
        }
        let key = K::of(self.rules, &next);
        if let Some(wins) = self.table.get(&key) {
            return Ok(wins);
        }
        let nodes_before = self.nodes;
        let (wins, _) = self.best_move(cpu, &next)?;
        // A result that took one step is as quick to find again as to look up.
        if self.nodes - nodes_before > 1 {
            self.table.insert(key, wins, self.nodes - nodes_before);
        }
        Ok(wins)
    }

    #[inline(always)]
    fn count_node(&mut self) -> Result<(), Stopped> {
        if self.nodes == self.max_nodes {
            return Err(Stopped);
        }
        self.nodes += 1;
        if self.work_since_check > WORK_PER_CHECK {
            self.work_since_check = 0;
            if self.deadline.is_some_and(|deadline| Instant::now() > deadline)
                || !(self.keep_going)()
            {
                return Err(Stopped);
            }
        }
        Ok(())
    }

    /// Moves that leave a cheap hand come first, all the more if the other side cannot answer them.
    #[inline(always)]
    fn push_ordered(&mut self, cpu: impl Cpu, state: &State, mover: Seat, choices: &Choices) {
        let (rules, hand, first) = (self.rules, state.hands()[mover], self.moves.len());
        choices.each(rules, cpu, |cards| self.moves.push((0, rules.read(cards))));
        let moves = &mut self.moves[first..];
        self.work_since_check += moves.len();
        if moves.len() == 1 {
            return;
        }
        let is_careful = moves.len() <= MOST_PLANNED;
        let rivals =
            if mover == self.seat { rules.seats() - mover.alone() } else { self.seat.alone() };
        for (cost, play) in moves.iter_mut() {
            let left = hand - play.cards();
            if !is_careful {
                *cost = loose_cost(left);
                continue;
            }
            *cost = self.planner.plan(cpu, left).cost;
            let mut answers = 0;
            for rival in rivals.iter().filter(|_| !play.is_pass()) {
                answers += on_cpu!(
                    cpu,
                    Choices::plays(rules, state.hands()[rival], *play).count(rules, cpu)
                );
            }
            *cost += match answers {
                _ if play.is_pass() => 100,
                0 => -60,
                _ => 10 * answers.min(4) as i16,
            };
        }
        moves.sort_unstable_by_key(|&(cost, play)| (cost, play.power()));
    }
}
