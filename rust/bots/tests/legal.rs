//! Bots under random rules.

use bigtwo_bots::{BOTS, Bot, Budget, Position};
use bigtwo_core::Rng;
use bigtwo_core::testing::random_position;

#[test]
fn every_bot_makes_a_legal_move_under_any_rules() {
    let mut rng = Rng::new(3);
    for _ in 0..500 {
        let game = random_position(&mut rng);
        let Some(seat) = game.state().to_move() else { continue };
        for entry in BOTS {
            let bot = Bot::named(entry.name).unwrap().with_budget(Budget::simulations(6));
            let (mut player, view) = (bot.seated(game.rules()), game.view(seat));
            let play = player.choose(Position::of(&view, 0), &mut rng, &mut || true).unwrap();
            assert_eq!(game.clone().play(play.cards(), true), Ok(play), "{}", entry.name);
        }
    }
}
