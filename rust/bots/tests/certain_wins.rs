//! Certain wins and liability, under random rules.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use bigtwo_bots::{BOTS, Bot, Budget, Position, Table};
use bigtwo_core::options::{DrawOnPass, LastCard, Options};
use bigtwo_core::testing::random_rules;
use bigtwo_core::{CardSet, Choices, Deal, Game, Play, Rng, Rules, Seat, State};

/// Whether a seat that may still answer could hold a play that beats the table.
fn may_be_beaten(rules: &Rules, state: &State, seat: Seat) -> bool {
    let (sight, trick) = (state.sight(rules, seat), state.trick());
    let most = trick.waiting.iter().map(|other| sight.counts[other]).max().unwrap_or(0);
    let answers = Choices::plays(rules, sight.unseen(rules), trick.table);
    let is_small = |cards: CardSet| {
        cards.len() <= most.into() && !(most == 1 && rules.is_banned_finish(cards))
    };
    answers
        .try_each(rules, |cards| if is_small(cards) { Break(()) } else { Continue(()) })
        .is_break()
}

/// Whether the move, made in the engine, keeps a certain win. It tries every order of every play.
fn keeps_win(rules: &Rules, mut state: State, seat: Seat, play: Play) -> bool {
    let is_own_table = !state.trick().table.is_pass() && state.trick().owner == seat;
    state.play_unchecked(rules, play);
    if state.winner().is_some() {
        return true;
    }
    if if play.is_pass() { !is_own_table } else { may_be_beaten(rules, &state, seat) } {
        return false;
    }
    while state.to_move() != Some(seat) {
        state.play_unchecked(rules, Play::PASS);
    }
    has_win(rules, state, seat)
}

fn has_win(rules: &Rules, state: State, seat: Seat) -> bool {
    let moves = state.choices(rules).unwrap().sorted(rules);
    moves.into_iter().any(|play| keeps_win(rules, state, seat, play))
}

/// Each game of random moves under random rules, at each turn until someone has won.
fn each_turn(hands: usize, seed: u64, mut visit: impl FnMut(&Game, Seat, &mut Rng)) {
    let mut rng = Rng::new(seed);
    for _ in 0..hands {
        let rules = Arc::new(random_rules(&mut rng));
        let mut game = Game::new(rules.clone(), Deal::seeded(&rules, rng.word())).unwrap();
        while let Some(seat) = game.state().to_move().filter(|_| game.state().winner().is_none()) {
            visit(&game, seat, &mut rng);
            let play = game.state().choices(&rules).unwrap().pick(&rules, &mut rng);
            game.play(play.cards(), true).unwrap();
        }
    }
}

#[test]
fn no_bot_above_greedy_misses_a_win_that_brute_force_finds() {
    let mut wins = 0;
    each_turn(3000, 1, |game, seat, rng| {
        let (rules, state) = (game.rules(), *game.state());
        let cards = state.hands()[seat].len();
        // What the others draw depends on the stock, which the seat cannot see.
        let may_draw = rules.options().draw_on_pass != DrawOnPass::Off;
        if cards > if may_draw { 2 } else { 9 } || !has_win(rules, state, seat) {
            return;
        }
        wins += usize::from(cards > 2);
        for entry in &BOTS[2..] {
            let bot = Bot::named(entry.name).unwrap().with_budget(Budget::simulations(6));
            let view = game.view(seat);
            let play = bot.seated(rules).choose(Position::of(&view, 0), rng, &mut || true).unwrap();
            assert!(keeps_win(rules, state, seat, play), "{} {play:?} {view:#?}", entry.name);
        }
    });
    assert!(wins > 300, "only {wins}");
}

#[test]
fn heuristic_is_never_liable() {
    let (mut rng, bot, mut others_liable) = (Rng::new(2), Bot::named("heuristic").unwrap(), 0);
    for hand in 0..3000 {
        let last_card = [LastCard::Liable, LastCard::LiableSingles][hand % 2];
        let options = Options { last_card, ..random_rules(&mut rng).options().clone() };
        let rules = Arc::new(Rules::new(options).unwrap());
        let (mut player, mut table) = (bot.seated(&rules), Table::new(&rules, false));
        table.start(&rules, &Deal::seeded(&rules, rng.word()), &[]);
        while let Some(seat) = table.state.to_move() {
            let play = match seat {
                Seat::FIRST => player
                    .choose(Position::at(&rules, &table, seat), &mut rng, &mut || true)
                    .unwrap(),
                _ => table.state.choices(&rules).unwrap().pick(&rules, &mut rng),
            };
            table.play(&rules, play, true);
        }
        let liable = table.state.outcome().unwrap().liable;
        assert_ne!(liable, Some(Seat::FIRST), "{:?}", rules.options());
        others_liable += usize::from(liable.is_some());
    }
    assert!(others_liable > 50, "only {others_liable}");
}
