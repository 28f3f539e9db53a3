//! What a seat can force, with all hands open and all other seats against it.

mod budget;
mod duel;
mod goal;
mod key;
mod memo;
mod order;
mod ranked;
mod tree;

use bigtwo_core::options::DrawOnPass;
use bigtwo_core::{Game, Play, Seat};
pub use budget::Limits;
use budget::{Budget, Stopped};
use goal::Goal;
pub use goal::Objective;
use key::{FixedHands, ForPayoff, Key, WithStock};
use tree::Tree;

/// What [`solve`] found before it ended or was stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    /// Whether the seat can force going out first.
    pub wins: Option<bool>,
    /// A line of optimal play for both sides: until the first seat is out, or for
    /// [`Objective::Payoff`] to the end. It is cut short if the search was stopped.
    pub line: Vec<Play>,
    /// The positions searched.
    pub nodes: u64,
    /// For [`Objective::Payoff`], the payoff that the seat can force.
    pub value: Option<i64>,
    /// For [`Objective::Payoff`], each legal move in sorted order, with that payoff after it.
    pub values: Vec<(Play, Option<i64>)>,
}

/// Searches until it has the whole answer, reaches a limit, or `keep_going` says no.
pub fn solve(
    game: &Game,
    seat: Seat,
    objective: Objective,
    limits: Limits,
    keep_going: &mut dyn FnMut() -> bool,
) -> Solution {
    let mut solver = Solver {
        game,
        seat,
        memory: limits.memory,
        budget: Budget::new(limits, keep_going),
        solution: Solution::default(),
    };
    // What was found before a stop is in the solution.
    let _ = if game.rules().options().draw_on_pass == DrawOnPass::Off {
        solver.run::<FixedHands, ForPayoff>(objective)
    } else {
        solver.run::<WithStock, WithStock>(objective)
    };
    Solution { nodes: solver.budget.nodes, ..solver.solution }
}

struct Solver<'a> {
    game: &'a Game,
    seat: Seat,
    memory: usize,
    budget: Budget<'a>,
    solution: Solution,
}

impl<'a> Solver<'a> {
    fn run<W: Key, P: Key>(&mut self, objective: Objective) -> Result<(), Stopped> {
        let (rules, root) = (self.game.rules(), self.game.state());
        if let Some(choices) = root.choices(rules).filter(|_| objective == Objective::Payoff) {
            self.solution.values =
                choices.sorted(rules).into_iter().map(|play| (play, None)).collect();
        }
        let mut tree = self.tree::<W>(Objective::Win);
        let (wins, first) = tree.best(&mut self.budget, root, goal::ANY_VALUE)?;
        self.solution.wins = Some(wins == 1);
        if objective == Objective::Win {
            return self.trace(&mut tree, wins, first);
        }

        // The two searches do not take memory at the same time.
        drop(tree);
        let mut tree = self.tree::<P>(Objective::Payoff);
        let (value, first) = tree.best(&mut self.budget, root, goal::ANY_VALUE)?;
        self.solution.value = Some(value);
        self.trace(&mut tree, value, first)?;
        let (lowest, highest) = goal::ANY_VALUE;
        let is_own_move = root.to_move() == Some(self.seat);
        let range = if is_own_move { (lowest, value) } else { (value, highest) };
        for (play, after) in &mut self.solution.values {
            let mut next = *root;
            next.advance(rules, *play, self.game.known_reshuffles());
            *after = Some(tree.best(&mut self.budget, &next, range)?.0);
        }
        Ok(())
    }

    fn tree<K: Key>(&self, objective: Objective) -> Tree<'a, K> {
        Tree::new(self.game, Goal::new(self.game.rules(), self.seat, objective), self.memory)
    }

    /// Follows the best moves from the first on.
    fn trace<K: Key>(
        &mut self,
        tree: &mut Tree<K>,
        value: i64,
        mut best: Option<Play>,
    ) -> Result<(), Stopped> {
        let mut state = *self.game.state();
        while let Some(play) = best {
            self.solution.line.push(play);
            state.advance(self.game.rules(), play, self.game.known_reshuffles());
            best = tree.best(&mut self.budget, &state, (value, value))?.1;
        }
        Ok(())
    }
}
