//! The short cuts for two seats against plain search, under random rules.

use std::collections::HashMap;
use std::sync::Arc;

use bigtwo_core::cpu::Plain;
use bigtwo_core::options::{DrawOnPass, LastCard, Passing};
use bigtwo_core::testing::full_deck_rules;
use bigtwo_core::{CardSet, Deal, Game, Options, Rng, Rules, Seat, State, Stock, Trick};
use bigtwo_search::{Limits, Objective, Solution, solve};

/// Random rules for two, in which the options that disable the short cuts are seldom on.
fn duel_rules(rng: &mut Rng) -> Arc<Rules> {
    let mut options = Options {
        players: 2,
        hand_size: None,
        dragon: false,
        instant_wins: Vec::new(),
        draw_on_pass: DrawOnPass::Off,
        reshuffle: false,
        ..full_deck_rules(rng).options().clone()
    };
    if rng.below(4) > 0 && options.passing == Passing::LockedSelfBeat {
        options.passing = Passing::Locked;
    }
    if rng.below(4) > 0 && options.last_card.forces_highest() {
        options.last_card = LastCard::Off;
    }
    Arc::new(Rules::new(options).unwrap())
}

fn can_force(
    rules: &Rules,
    state: &State,
    known: &mut HashMap<([CardSet; 4], Trick), bool>,
) -> bool {
    let Some(choices) = state.choices(rules).filter(|_| state.winner().is_none()) else {
        return state.winner() == Some(Seat::FIRST);
    };
    let key = (*state.hands(), *state.trick());
    if let Some(&wins) = known.get(&key).filter(|_| state.turns() > 0) {
        return wins;
    }
    let wanted = state.to_move() == Some(Seat::FIRST);
    let gets_its_way = choices.sorted(rules).into_iter().rev().any(|play| {
        let mut next = *state;
        next.play_unchecked(rules, play);
        can_force(rules, &next, known) == wanted
    });
    known.insert(key, gets_its_way == wanted);
    gets_its_way == wanted
}

/// Solves the hands after a random move or two, and checks the answer and each move of the line.
fn checked(rules: Arc<Rules>, hands: [CardSet; 2], rng: &mut Rng) -> Solution {
    let leader = rules.seat(rng.below(3) as usize);
    let deal = Deal::given(&rules, &hands, Stock::EMPTY, leader).unwrap();
    let mut game = Game::new(rules.clone(), deal).unwrap();
    for _ in 0..rng.below(3) {
        if let Some(choices) = game.state().choices(&rules) {
            game.play(choices.random(&rules, Plain, rng).cards(), true).unwrap();
        }
    }
    let limits = Limits { nodes: None, time: None, memory: [100, 1 << 20][rng.below(2) as usize] };
    let solution = solve(&game, Seat::FIRST, Objective::Win, limits, &mut || true);
    let (mut state, mut known) = (*game.state(), HashMap::new());
    let expected = can_force(&rules, &state, &mut known);
    assert_eq!(solution.wins, Some(expected), "{game:?}");
    for play in &solution.line {
        state.play(&rules, play.cards()).unwrap();
        assert_eq!(can_force(&rules, &state, &mut known), expected, "{play} in {game:?}");
    }
    assert_eq!(state.winner() == Some(Seat::FIRST), expected);
    solution
}

#[test]
fn duels_rich_in_combinations_agree_with_plain_search() {
    let (mut rng, mut wins) = (Rng::new(1), 0);
    let rounds = 1200;
    for _ in 0..rounds {
        let rules = duel_rules(&mut rng);
        // Few ranks make sets and straights, and few suits make flushes.
        let (width, suits) =
            [(5, 4), (6, 4), (7, 3), (9, 2), (13, 2), (13, 4)][rng.below(6) as usize];
        let low = rng.below(13) as usize;
        let ranks: CardSet = (low..low + width).map(|rank| CardSet::of_rank(rank % 13)).collect();
        let jokers = if rng.below(4) == 0 { rules.deck().jokers() } else { CardSet::EMPTY };
        let deck = ranks & (4 - suits..4).map(CardSet::of_suit).collect() | jokers;
        let deck = Stock::shuffled(deck, &mut rng);
        let (first, second) =
            deck.cards()[..14 + rng.below(4) as usize].split_at(6 + rng.below(4) as usize);
        let hands = [first, second].map(|cards| cards.iter().copied().collect());
        wins += u32::from(checked(rules, hands, &mut rng).wins == Some(true));
    }
    assert!((rounds / 3..2 * rounds / 3).contains(&wins), "{wins}");
}

#[test]
fn the_closed_form_for_singles_holds_under_every_option() {
    let (mut rng, mut unsearched) = (Rng::new(2), 0);
    for _ in 0..3000 {
        let rules = duel_rules(&mut rng);
        let mut hands = [CardSet::EMPTY; 2];
        for (turn, card) in
            Stock::shuffled(CardSet::NATURALS, &mut rng).cards()[..12].iter().enumerate()
        {
            let hand = &mut hands[if turn < 2 { turn } else { rng.below(2) as usize }];
            if !hand.intersects(CardSet::of_rank(card.rank()))
                && !rules.may_make_five(*hand | card.alone())
            {
                *hand |= card.alone();
            }
        }
        let solution = checked(rules, hands, &mut rng);
        unsearched += u32::from(solution.nodes == solution.line.len() as u64);
    }
    assert!(unsearched > 1000, "{unsearched}");
}
