//! Views, sampling, partitions and the solver: `cargo run --release --example search`.

use std::sync::Arc;

use bigtwo_core::options::*;
use bigtwo_core::{Deal, Game, Rng, Rules, Seat};
use bigtwo_search::{Limits, Objective, Partitioner, Sampler, solve};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Arc::new(Rules::new(Options {
        players: 2,
        hand_size: Some(9),
        suit_order: "CDHS".parse()?,
        bombs: Bombs::Both,
        ..Options::default()
    })?);
    let game = Game::new(rules.clone(), Deal::seeded(&rules, 7))?;
    let view = game.view(Seat::FIRST);
    let plays = Partitioner::new(&rules).partition(view.sight.hand, &mut || true)?;
    println!("seat 0 holds {}, which splits into {plays:?}", view.sight.hand);

    let limits = Limits { nodes: Some(1_000_000), time: None, memory: 64 << 20 };
    let solution = solve(&game, Seat::FIRST, Objective::Win, limits, &mut || true);
    println!("with open hands it wins: {:?}, by {:?}", solution.wins, solution.line);

    let (mut sampler, mut rng, mut won) = (Sampler::new(&rules, &view.transcript)?, Rng::new(0), 0);
    for _ in 0..100 {
        let world = sampler.game(&mut rng)?;
        won += u32::from(
            solve(&world, Seat::FIRST, Objective::Win, limits, &mut || true).wins == Some(true),
        );
    }
    println!("it can force a win in {won} of 100 deals that fit its view");
    Ok(())
}
