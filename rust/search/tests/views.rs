//! Sampling, notes and bots on random positions under random rules.

use std::sync::Arc;

use bigtwo_core::cpu::Plain;
use bigtwo_core::testing::random_rules;
use bigtwo_core::{Card, Deal, Game, Rng, SeenMove, Stock};
use bigtwo_search::{Bot, Budget, Payoffs, Sampler, Style, game_from_notes};

fn random_position(rng: &mut Rng) -> Game {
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

#[test]
fn a_sampled_game_has_the_very_same_view() {
    let (mut rng, mut differing) = (Rng::new(1), 0);
    for _ in 0..4000 {
        let game = random_position(&mut rng);
        for seat in game.rules().seats().iter() {
            let view = game.view(seat);
            let sampled = Sampler::new(&view.rules, &view.transcript)
                .and_then(|mut sampler| sampler.game(&mut rng));
            let world = sampled.unwrap_or_else(|why| panic!("{why}: {seat} of {game:?}"));
            let again = world.view(seat);
            assert_eq!(
                (&again.transcript, again.sight, again.known),
                (&view.transcript, view.sight, view.known)
            );
            differing += usize::from(world.state().hands() != game.state().hands());
        }
    }
    assert!(differing > 5000, "{differing}");
}

#[test]
fn notes_of_a_hand_give_the_view_of_it() {
    let mut rng = Rng::new(2);
    for _ in 0..3000 {
        let game = random_position(&mut rng);
        let seat = game.rules().seat(rng.below(2) as usize).unwrap();
        let view = game.view(seat);
        let turns = &view.transcript.turns;
        let seen = |turn: &bigtwo_core::Turn| SeenMove {
            seat: turn.out_of_turn.then_some(turn.seat),
            cards: turn.play.cards(),
            announced: !turn.missed_announcement,
        };
        let moves: Vec<SeenMove> = turns.iter().map(seen).collect();
        let drawn: Vec<Card> = turns.iter().flat_map(|turn| turn.drawn.iter()).collect();
        let noted = game_from_notes(&view.rules, view.transcript.start, &moves, &drawn);
        assert_eq!(noted.map(|game| game.view(seat).transcript), Ok(view.transcript), "{game:?}");
    }
}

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
