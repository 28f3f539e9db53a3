//! Prints a hash of some work's results, which must be the same on every processor and CPU path.
//!
//! `fingerprint BOT HANDS` plays hands between copies of a bot. `fingerprint observations HANDS`
//! writes the observation at each turn of some random hands.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bigtwo_batch::{LineUps, RolloutSource, Rollouts};
use bigtwo_bots::{Bot, Position, Table};
use bigtwo_core::encode::OBSERVATION_SIZE;
use bigtwo_core::{Deal, Game, Rng, Rules, with_cpu};

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, work, hands] = &arguments[..] else { panic!("give a kind of work, and the hands") };
    let hands: usize = hands.parse().expect("the hands are a number");
    let (rules, mut hash) = (Arc::new(Rules::default()), DefaultHasher::new());
    if let Some(bot) = Bot::named(work) {
        let game = Game::new(rules.clone(), Deal::seeded(&rules, 1)).unwrap();
        let view = game.view(game.state().to_move().unwrap());
        let (source, line_ups) = (RolloutSource::View(&view), LineUps::all(bot));
        let mut payoffs = vec![0; hands * rules.players()];
        let rollouts = Rollouts { source, first_moves: &[None], line_ups, seed: 0, threads: 1 };
        rollouts.run(&mut payoffs, &mut || true).unwrap();
        payoffs.hash(&mut hash);
    } else {
        assert_eq!(work, "observations", "the work is a bot's name or \"observations\"");
        let (mut table, rng) = (Table::new(&rules, false), &mut Rng::new(0));
        let mut bytes = [0; OBSERVATION_SIZE];
        for _ in 0..hands {
            table.start(&rules, &Deal::seeded(&rules, rng.word()), &[]);
            while let Some((seat, choices)) = table.state.to_move().zip(table.state.choices(&rules))
            {
                let position = Position::at(&rules, &table, seat);
                with_cpu!(|cpu| position.write_observation(cpu, &mut bytes));
                // Hash one random byte, since hashing them all would cost more than writing them.
                bytes[rng.below(OBSERVATION_SIZE as u32) as usize].hash(&mut hash);
                table.play(&rules, choices.pick(&rules, rng), true);
            }
        }
    }
    println!("{} {:016x}", bigtwo_core::cpu::name(), hash.finish());
}
