//! A search of the game's own states, which is right under any rules.
//!
//! Each pass asks only whether the seat can reach a target. The answer is a bound: at or above the
//! target, the seat can force at least that; below it, the others can hold the seat to that.

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{CardSet, Game, Play, State, Stock, on_cpu, with_cpu};

use super::budget::{Budget, Stopped};
use super::duel::Duel;
use super::goal::{Goal, Objective};
use super::key::Key;
use super::memo::{Memo, slot};
use super::order::{Orderer, count};

const KILLERS: usize = 1 << 12;

pub struct Tree<'a, K> {
    goal: Goal<'a>,
    known_reshuffles: &'a [Stock],
    /// The least and the most that each position can be worth.
    memo: Memo<K, (i64, i64)>,
    /// The quicker two-seat solver, used for each state that it covers.
    duel: Option<Duel<'a>>,
    orderer: Orderer<'a>,
    /// The ordered moves of each node on the path.
    plays: Vec<Play>,
    /// By hand and table, the last move that worked, whatever the other hands were.
    killers: Vec<(CardSet, Play)>,
}

impl<'a, K: Key> Tree<'a, K> {
    pub fn new(game: &'a Game, goal: Goal<'a>, memory: usize) -> Self {
        let is_for_win = goal.objective == Objective::Win;
        let duel =
            is_for_win.then(|| Duel::new(goal.rules, game.state(), memory / 4 * 3)).flatten();
        Tree {
            known_reshuffles: game.known_reshuffles(),
            memo: Memo::new(if duel.is_some() { memory / 4 } else { memory }),
            duel,
            orderer: Orderer::new(goal.rules),
            plays: Vec::new(),
            killers: vec![(CardSet::EMPTY, Play::PASS); KILLERS],
            goal,
        }
    }

    /// The value, which must be within `range`, and a move that keeps it unless play has ended.
    pub fn best(
        &mut self,
        budget: &mut Budget,
        state: &State,
        range: (i64, i64),
    ) -> Result<(i64, Option<Play>), Stopped> {
        let (mut least, mut most) = narrowed(self.goal.range(state), range);
        let (is_own_move, mut best) = (state.to_move() == Some(self.goal.seat), None);
        while least < most || best.is_none() && !self.goal.is_end(state) {
            // Once the value is known, the mover succeeds at this target, which yields its move.
            let target = least + (most - least) / 2 + i64::from(least < most || !is_own_move);
            let (bound, play) = with_cpu!(|cpu| self.search(cpu, budget, state, target))?;
            *(if bound >= target { &mut least } else { &mut most }) = bound;
            if (bound >= target) == is_own_move || best.is_none() {
                best = Some(play);
            }
        }
        Ok((least, best))
    }

    /// A bound, and a move that succeeds for the mover, or else its most promising move.
    fn search(
        &mut self,
        cpu: impl Cpu,
        budget: &mut Budget,
        state: &State,
        target: i64,
    ) -> Result<(i64, Play), Stopped> {
        on_cpu!(cpu, {
            let Goal { rules, seat, .. } = self.goal;
            let (mover, choices) = state.to_move().zip(state.choices(rules)).ok_or(Stopped)?;
            let (is_own_move, hand) = (mover == seat, state.hands()[mover]);
            budget.count_node()?;
            let slot = slot(&(hand, u64::from(state.trick().table.power())), KILLERS);
            let (holding, killer) = self.killers[slot];
            let hunch = [rules.classify(hand), Some(killer).filter(|_| holding == hand)]
                .into_iter()
                .flatten()
                .find(|&play| choices.allows(play));
            let mut closest = if is_own_move { i64::MIN } else { i64::MAX };
            if let Some(play) = hunch {
                closest = self.bound_after(cpu, budget, state, play, target)?;
                if (closest >= target) == is_own_move {
                    return Ok((closest, play));
                }
            }

            let first = self.plays.len();
            choices.list(rules, &mut self.plays);
            budget.count_work(self.plays.len() - first)?;
            if let Some(duel) = self.duel.as_mut().filter(|duel| duel.covers(state)) {
                let plays = self.plays.split_off(first);
                self.plays.extend(duel.ordered(state, &plays));
            } else if self.plays.len() > first + 1 {
                let rivals = if is_own_move { rules.seats() - seat.alone() } else { seat.alone() };
                self.orderer.sort(cpu, state, hand, rivals, &mut self.plays[first..]);
            }
            let mut best = self.plays[first];
            for index in first..self.plays.len() {
                let play = self.plays[index];
                if hunch == Some(play) {
                    continue;
                }
                let bound = self.bound_after(cpu, budget, state, play, target)?;
                closest = if is_own_move { closest.max(bound) } else { closest.min(bound) };
                if (bound >= target) == is_own_move {
                    (self.killers[slot], best) = ((hand, play), play);
                    break;
                }
            }
            self.plays.truncate(first);
            Ok((closest, best))
        })
    }

    /// The state after a move, and after each pass that is then the only move.
    #[inline(always)]
    fn after(&self, cpu: impl Cpu, state: &State, mut play: Play) -> State {
        let (rules, mut next) = (self.goal.rules, *state);
        loop {
            next.advance(rules, play, self.known_reshuffles);
            match next.choices(rules).filter(|_| !self.goal.is_end(&next)) {
                Some(choices) if choices.may_pass() && count(cpu, rules, &choices) == 1 => {}
                _ => return next,
            }
            play = Play::PASS;
        }
    }

    fn bound_after(
        &mut self,
        cpu: impl Cpu,
        budget: &mut Budget,
        state: &State,
        play: Play,
        target: i64,
    ) -> Result<i64, Stopped> {
        on_cpu!(cpu, {
            let next = self.after(cpu, state, play);
            let range = self.goal.range(&next);
            if let Some(bound) = deciding_bound(range, target) {
                return Ok(bound);
            }
            if let Some(duel) = self.duel.as_mut().filter(|duel| duel.covers(&next)) {
                let is_own_move = next.to_move() == Some(self.goal.seat);
                return Ok((duel.mover_wins(cpu, budget, &next)? == is_own_move).into());
            }
            let key = K::of(&self.goal, &next);
            let range = self.memo.get(&key).unwrap_or(range);
            if let Some(bound) = deciding_bound(range, target) {
                return Ok(bound);
            }
            let nodes_before = budget.nodes;
            let (bound, _) = self.search(cpu, budget, &next, target)?;
            // A result that took one node is as quick to recompute as to look up.
            if budget.nodes - nodes_before > 1 {
                let range = if bound >= target { (bound, range.1) } else { (range.0, bound) };
                self.memo.insert(key, range, budget.nodes - nodes_before);
            }
            Ok(bound)
        })
    }
}

#[inline]
fn deciding_bound((least, most): (i64, i64), target: i64) -> Option<i64> {
    if least >= target { Some(least) } else { (most < target).then_some(most) }
}

fn narrowed(a: (i64, i64), b: (i64, i64)) -> (i64, i64) {
    (a.0.max(b.0), a.1.min(b.1))
}
