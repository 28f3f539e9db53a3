//! The solver and the partitioner against brute force, under random rules.

use std::collections::HashMap;
use std::sync::Arc;

use bigtwo_core::testing::full_deck_rules;
use bigtwo_core::{CardSet, Choices, Deal, Game, Play, Rng, Rules, Seat, State, Stock};
use bigtwo_search::{Limits, Objective, Partitioner, solve};

/// A few neighbouring ranks, so that small hands make large plays.
fn narrow_deck(rules: &Rules, rng: &mut Rng) -> Stock {
    let (low, width) = (rng.below(13) as usize, [4, 5, 7, 13][rng.below(4) as usize]);
    let ranks: CardSet = (low..low + width).map(|rank| CardSet::of_rank(rank % 13)).collect();
    Stock::shuffled(ranks | rules.deck().jokers(), rng)
}

fn fewest_plays(
    plays: &[Play],
    hand: CardSet,
    known: &mut HashMap<CardSet, Option<usize>>,
) -> Option<usize> {
    let Some(card) = hand.first() else { return Some(0) };
    if let Some(&fewest) = known.get(&hand) {
        return fewest;
    }
    let usable = plays
        .iter()
        .filter(|play| hand.contains(play.cards()) && play.cards().contains(card.alone()));
    let fewest =
        usable.filter_map(|play| Some(1 + fewest_plays(plays, hand - play.cards(), known)?)).min();
    known.insert(hand, fewest);
    fewest
}

#[test]
fn a_partition_has_exactly_the_fewest_plays() {
    let mut rng = Rng::new(1);
    for _ in 0..3000 {
        let rules = full_deck_rules(&mut rng);
        let size = rng.below(16) as usize;
        let hand: CardSet =
            narrow_deck(&rules, &mut rng).cards().iter().copied().take(size).collect();
        let plays = Choices::plays(&rules, hand, Play::PASS).sorted(&rules);
        let partition = Partitioner::new(&rules).partition(hand, &mut || true).unwrap();
        let fewest = fewest_plays(&plays, hand, &mut HashMap::new());
        assert_eq!(partition.as_ref().map(Vec::len), fewest, "{hand} under {:?}", rules.options());
        if let Some(partition) = partition {
            assert!(partition.iter().all(|play| plays.contains(play)));
            assert_eq!(partition.iter().map(|play| play.cards()).collect::<CardSet>(), hand);
            assert_eq!(partition.iter().map(|play| play.cards().len()).sum::<usize>(), hand.len());
        }
    }
}

/// Plain minimax. None if it would take more than `fuel` nodes.
fn can_force(rules: &Rules, state: &State, seat: Seat, fuel: &mut u32) -> Option<bool> {
    *fuel = fuel.checked_sub(1)?;
    let Some(choices) = state.choices(rules).filter(|_| state.winner().is_none()) else {
        return Some(state.winner() == Some(seat));
    };
    let wanted = state.to_move() == Some(seat);
    for play in choices.sorted(rules).into_iter().rev() {
        let mut next = *state;
        next.play_unchecked(rules, play);
        if can_force(rules, &next, seat, fuel)? == wanted {
            return Some(wanted);
        }
    }
    Some(!wanted)
}

fn small_game(rng: &mut Rng) -> Game {
    let rules = Arc::new(full_deck_rules(rng));
    let deck = narrow_deck(&rules, rng);
    let mut cards = deck.cards().iter().copied();
    let most = 14 / rules.players() as u32;
    let mut hand = |_| cards.by_ref().take((most - rng.below(3)) as usize).collect();
    let hands: Vec<CardSet> = (0..rules.players()).map(&mut hand).collect();
    let stock = Stock::new(cards.take(rng.below(3) as usize)).unwrap();
    let deal = Deal::given(&rules, &hands, stock, rules.seat(rng.below(6) as usize)).unwrap();
    Game::new(rules, deal).unwrap()
}

#[test]
fn the_solver_agrees_with_minimax_and_its_line_bears_it_out() {
    let (mut rng, mut verdicts) = (Rng::new(2), [0, 0]);
    for round in 0..2500 {
        let game = small_game(&mut rng);
        let rules = game.rules();
        let seat = rules.seat(round % rules.players()).unwrap();
        let Some(expected) = can_force(rules, game.state(), seat, &mut 30_000) else { continue };
        // The smallest table forgets nearly everything, which must not change the answer.
        let memory = [100, 1 << 20][round / 12 % 2];
        let limits = Limits { nodes: None, time: None, memory };
        let solution = solve(&game, seat, Objective::Win, limits, &mut || true);
        assert_eq!(solution.wins, Some(expected), "{:?} under {:?}", game.deal(), rules.options());

        let mut state = *game.state();
        for play in solution.line {
            state.play(rules, play.cards()).unwrap();
            assert_ne!(can_force(rules, &state, seat, &mut 3000), Some(!expected));
        }
        assert_eq!(state.winner() == Some(seat), expected);
        verdicts[usize::from(expected)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 400), "{verdicts:?}");
}
