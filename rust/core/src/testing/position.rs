//! Games in mid-hand.

use std::sync::Arc;

use super::random_rules;
use crate::cpu::Plain;
use crate::{Deal, Game, Rng, Stock};

/// A hand under random rules, after a random number of random moves.
pub fn random_position(rng: &mut Rng) -> Game {
    let rules = Arc::new(random_rules(rng));
    let mut deal = Deal::seeded(&rules, rng.word());
    let [loser, winner, leader] = [3, 3, 9].map(|seats| rules.seat(rng.below(seats) as usize));
    deal.leader = leader;
    if let Some((loser, winner)) =
        loser.zip(winner).filter(|(a, b)| a != b && deal.dragon(&rules).is_none())
    {
        let returned = Stock::shuffled(deal.hands[winner], rng).cards()[0];
        deal = deal.with_tribute(&rules, loser, winner, returned).unwrap_or(deal);
    }
    let mut game = Game::new(rules.clone(), deal).unwrap();
    let most_turns = [3, 40, 400][rng.below(3) as usize];
    for _ in 0..rng.below(most_turns) {
        let Some(choices) = game.state().choices(&rules) else { break };
        game.play(choices.random(&rules, Plain, rng).cards(), rng.below(4) > 0).unwrap();
    }
    game
}
