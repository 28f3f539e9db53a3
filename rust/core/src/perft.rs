//! Counting move sequences, which tests the generator and the turns together.

use std::ops::ControlFlow;

use crate::{Rules, State};

/// The sequences of `depth` moves from here; a finished hand counts as one.
/// None if `keep_going`, which is asked many times a millisecond, says to stop.
pub fn perft(
    rules: &Rules,
    state: &State,
    depth: u32,
    keep_going: &mut dyn FnMut() -> bool,
) -> Option<u64> {
    let Some(choices) = state.choices(rules).filter(|_| depth > 0) else { return Some(1) };
    if !keep_going() {
        return None;
    }
    if depth == 1 {
        return Some(choices.total(rules).into());
    }
    let mut total = 0;
    let flow = choices.try_each(rules, |cards| {
        let mut next = *state;
        next.play_unchecked(rules, rules.read(cards));
        let Some(count) = perft(rules, &next, depth - 1, keep_going) else {
            return ControlFlow::Break(());
        };
        total += count;
        ControlFlow::Continue(())
    });
    flow.is_continue().then_some(total)
}
