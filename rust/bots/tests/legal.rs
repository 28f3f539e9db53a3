//! Bots under random rules.

use std::sync::Arc;

use bigtwo_bots::{Bot, Budget, Payoffs, Style};
use bigtwo_core::Rng;
use bigtwo_core::testing::random_position;

#[test]
fn every_bot_makes_a_legal_move_under_any_rules() {
    let (mut rng, payoffs) = (Rng::new(3), Arc::new(Payoffs::for_winning()));
    for _ in 0..500 {
        let game = random_position(&mut rng);
        let Some(seat) = game.state().to_move() else { continue };
        for style in
            [Style::Random, Style::Greedy, Style::Heuristic, Style::Expert(Budget::Simulations(6))]
        {
            let bot = Bot { style, payoffs: payoffs.clone() };
            let play =
                bot.thinker(game.rules()).choose(&game.view(seat), &mut rng, &mut || true).unwrap();
            assert_eq!(game.clone().play(play.cards(), true), Ok(play), "{style:?}");
        }
    }
}
