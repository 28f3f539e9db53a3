//! Bots under random rules.

use bigtwo_bots::{BOTS, Bot, Budget};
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
            let (mut player, view) = (bot.player(game.rules()), game.view(seat));
            let at_sight = player.choose_at_sight(&view.sight, &mut rng.clone());
            let play = player.choose(&view, &mut rng, &mut || true).unwrap();
            assert_eq!(game.clone().play(play.cards(), true), Ok(play), "{}", entry.name);
            assert_eq!(at_sight, (!bot.needs_view()).then_some(play), "{}", entry.name);
        }
    }
}
