//! Many hands, each dealt and played from a seed of its own.

use std::ops::Range;

use bigtwo_core::{Deal, Outcome, Rng, Rules, Seat, State, derive_seed, with_cpu};

use crate::parallel::{self, Interrupted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finished {
    pub outcome: Outcome,
    pub turns: u32,
}

pub fn simulate(
    rules: &Rules,
    seed: u64,
    games: Range<u64>,
    threads: usize,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<Vec<Option<Finished>>, Interrupted> {
    let mut results = vec![None; (games.end - games.start) as usize];
    parallel::for_each(
        results.chunks_mut(128).enumerate(),
        threads,
        keep_going,
        |(chunk, results), _| {
            with_cpu!(|cpu| for (result, game) in
                results.iter_mut().zip(games.start + 128 * chunk as u64..)
            {
                let mut rng = Rng::new(derive_seed(seed, game));
                let mut state = State::new(
                    rules,
                    &Deal::shuffled(rules, &mut rng, Seat::FIRST, rules.rotation(0)),
                );
                state.play_out_randomly(rules, cpu, &mut rng);
                *result =
                    state.outcome().map(|&outcome| Finished { outcome, turns: state.turns() });
            })
        },
    )?;
    Ok(results)
}
