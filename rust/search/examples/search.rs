//! Views, sampling, partitions and the solver: `cargo run --release --example search`.

use std::sync::Arc;

use bigtwo_core::options::*;
use bigtwo_core::{Deal, Game, Rng, Rules, Seat};
use bigtwo_search::{Limits, Partitioner, Sampler, solve};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Arc::new(Rules::new(Options {
        players: 2,
        hand_size: 9,
        jokers: false,
        spare_face_up: true,
        suit_order: "CDHS".parse()?,
        dragon: false,
        triples: false,
        two_pair: false,
        quads: Quads::Kicker,
        low_straights: vec![Run::AceToFive],
        high_straights: vec![vec![Run::TwoToSix]],
        flush: Flush::Off,
        straight_flush: StraightFlush::AboveQuads,
        five_card_replies: FiveCardReplies::AnyHigher,
        bombs: Bombs::Both,
        bombs_out_of_turn: false,
        direction: Direction::Anticlockwise,
        opening: Opening::IncludeLowest,
        passing: Passing::Free,
        last_card: LastCard::Off,
        top_card_finish: true,
        announce: Announce::Off,
        play_to_last: false,
        draw_on_pass: DrawOnPass::Off,
        reshuffle: false,
    })?);
    let game = Game::new(rules.clone(), Deal::seeded(&rules, 7))?;
    let view = game.view(Seat::FIRST);
    let plays = Partitioner::new(&rules).partition(view.sight.hand, &mut || true)?;
    println!("seat 0 holds {}, which splits into {plays:?}", view.sight.hand);

    let limits = Limits { nodes: Some(1_000_000), time: None, memory: 64 << 20 };
    let solution = solve(&game, Seat::FIRST, limits, &mut || true);
    println!("with open hands it wins: {:?}, by {:?}", solution.wins, solution.line);

    let (mut sampler, mut rng, mut won) = (Sampler::new(&rules, &view.transcript)?, Rng::new(0), 0);
    for _ in 0..100 {
        let world = sampler.game(&mut rng)?;
        won += u32::from(solve(&world, Seat::FIRST, limits, &mut || true).wins == Some(true));
    }
    println!("it can force a win in {won} of 100 deals that fit its view");
    Ok(())
}
