//! Sampling and notes on random positions under random rules.

use bigtwo_core::cpu::Plain;
use bigtwo_core::testing::random_position;
use bigtwo_core::{Card, CardSet, Game, Rng, SeenMove};
use bigtwo_search::{Placing, Sampler, game_from_notes};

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
fn a_present_state_plays_on_like_one_that_replayed_the_whole_hand() {
    let mut rng = Rng::new(3);
    for _ in 0..3000 {
        let game = random_position(&mut rng);
        let view = game.view(game.rules().seat(rng.below(2) as usize).unwrap());
        let (rules, seat) = (&view.rules, view.sight.seat);
        let mut sampler = Sampler::new(rules, &view.transcript).unwrap();
        for seed in [rng.word(), rng.word(), rng.word()] {
            let mut quick = sampler.present_state(Plain, &mut Rng::new(seed)).unwrap();
            let mut whole = sampler.state(Plain, &mut Rng::new(seed), |_, _| {}).unwrap();
            assert_eq!((quick.hands(), quick.offers()), (whole.hands(), whole.offers()));
            assert_eq!(quick.sight(rules, seat), view.sight);
            let missed = game.state().outcome_so_far().missed_announcements;
            assert_eq!(quick.outcome_so_far().missed_announcements, missed);
            quick.play_out(rules, &mut Rng::new(seed));
            whole.play_out(rules, &mut Rng::new(seed));
            assert_eq!(quick.outcome(), whole.outcome(), "{game:?}");
        }
    }
}

#[test]
fn a_walk_through_nearby_deals_stays_among_those_that_fit() {
    let (mut rng, mut placing, mut moved) = (Rng::new(4), Placing::default(), 0);
    for _ in 0..2000 {
        let game = random_position(&mut rng);
        let view = game.view(game.rules().seat(rng.below(2) as usize).unwrap());
        let (rules, seat) = (&view.rules, view.sight.seat);
        let mut sampler = Sampler::new(rules, &view.transcript).unwrap();
        let replayed = |sampler: &Sampler, (deal, reshuffles)| {
            let mut game = Game::with_reshuffles(rules.clone(), deal, reshuffles).unwrap();
            for index in 0..=view.transcript.turns.len() {
                while sampler.has_unseen_offer(game.state(), index) {
                    game.play(CardSet::EMPTY, true).unwrap();
                }
                if let Some(turn) = view.transcript.turns.get(index) {
                    game.play(turn.play.cards(), !turn.missed_announcement).unwrap();
                }
            }
            *game.state()
        };
        let first = sampler.deal(&mut rng).unwrap();
        let mut last = replayed(&sampler, first);
        sampler.note_placing(&mut placing);
        for cards in [1, 2, 3].repeat(8) {
            let Some(dealt) = sampler.deal_near(&placing, cards, &mut rng) else { continue };
            let state = replayed(&sampler, dealt);
            sampler.note_placing(&mut placing);
            assert_eq!(state.sight(rules, seat), view.sight, "{game:?}");
            assert!(state.hands().iter().zip(view.known).all(|(hand, known)| hand.contains(known)));
            moved += usize::from(state.hands() != last.hands());
            last = state;
        }
    }
    assert!(moved > 20_000, "{moved}");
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
