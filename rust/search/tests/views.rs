//! Sampling, notes and bots on random positions under random rules.

use bigtwo_core::testing::random_position;
use bigtwo_core::{Card, Rng, SeenMove};
use bigtwo_search::{Sampler, game_from_notes};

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
