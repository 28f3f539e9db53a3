//! Random play: its statistics, and the fast loop against checked moves.

use std::collections::HashMap;

use bigtwo_core::cpu::Plain;
use bigtwo_core::options::{LastCard, Options};
use bigtwo_core::score::{Fact, Liability, Settlement, Terms};
use bigtwo_core::testing::{Checker, random_rules, random_scoring};
use bigtwo_core::{CardSet, Choices, Deal, Play, Rng, Rules, Scoring, State, Stock, with_cpu};

#[test]
fn splitmix_gives_its_reference_output() {
    let mut rng = Rng::new(0);
    assert_eq!([rng.word(), rng.word()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
}

#[test]
fn random_hands_under_random_rules_keep_the_invariants() {
    let mut rng = Rng::new(4);
    for _ in 0..3000 {
        let checker = Checker::new(random_rules(&mut rng).with_scoring(random_scoring(&mut rng)));
        let (options, terms) = (checker.rules().options(), checker.rules().scoring().terms());
        // The low bits of a seed choose the replay by the fast loop, and the CPU path.
        for seed in [rng.word(), rng.word() << 2, rng.word() << 2, rng.word() << 6] {
            assert_eq!(checker.check_random_hand(seed).err(), None, "{options:?} {terms:?}");
        }
    }
}

#[test]
fn a_random_hand_of_thirteen_has_28_leads() {
    let rules = Rules::default();
    let leads = |seed| {
        Choices::plays(&rules, Deal::seeded(&rules, seed).hands[0], Play::PASS).count(&rules, Plain)
    };
    let mean = f64::from((0..200_000).map(leads).sum::<u32>()) / 200_000.0;
    assert!((mean - 28.0).abs() < 0.15, "{mean}");
}

/// A chi-squared test that fails at five standard deviations above the mean.
fn assert_uniform<T>(tally: &HashMap<T, u32>, outcomes: usize) {
    assert_eq!(tally.len(), outcomes);
    let expected = f64::from(tally.values().sum::<u32>()) / outcomes as f64;
    let chi_square: f64 =
        tally.values().map(|&seen| (f64::from(seen) - expected).powi(2) / expected).sum();
    let freedom = outcomes as f64 - 1.0;
    assert!(chi_square < freedom + 5.0 * (2.0 * freedom).sqrt(), "{chi_square} on {freedom}");
}

#[test]
fn each_legal_move_is_picked_equally_often() {
    let rules = Rules::default();
    let hands = ["3D 3C 4C 5C 6C 7D", "4D 5D 5H 5S 6D 6H 6S 7H 8D 8H 9H JH QD", "2S", "2H"];
    let hands: Vec<CardSet> = hands.iter().map(|hand| hand.parse().unwrap()).collect();
    let mut rng = Rng::new(5);
    for (leader, lead) in
        [(1, None), (0, Some("3D")), (0, Some("3D 3C")), (0, Some("3D 4C 5C 6C 7D"))]
    {
        let deal = Deal::given(&rules, &hands, Stock::EMPTY, rules.seat(leader)).unwrap();
        let mut state = State::new(&rules, &deal);
        if let Some(lead) = lead {
            state.play(&rules, lead.parse().unwrap()).unwrap();
        }
        let choices = state.choices(&rules).unwrap();
        let mut tally = HashMap::new();
        for _ in 0..50_000 {
            *tally.entry(with_cpu!(|cpu| choices.random(&rules, cpu, &mut rng))).or_insert(0) += 1;
        }
        assert_uniform(&tally, choices.sorted(&rules).len());
    }
}

#[test]
fn each_card_goes_to_each_seat_equally_often() {
    let rules = Rules::default();
    let mut tally = HashMap::new();
    for seed in 0..20_000 {
        for (seat, hand) in Deal::seeded(&rules, seed).hands.into_iter().enumerate() {
            hand.iter().for_each(|card| *tally.entry((seat, card)).or_insert(0) += 1);
        }
    }
    assert_uniform(&tally, 4 * 52);
}

#[test]
fn the_bounds_hold_where_a_liable_seat_takes_on_the_winners_points_too() {
    use Settlement::*;
    let rules = Rules::new(Options { last_card: LastCard::Liable, ..Options::default() }).unwrap();
    for settlement in [Pairwise, WinnerTakes, None, Awards] {
        for (liability, amount) in [(Liability::Points, -50), (Liability::Payments, 50)] {
            let bonuses = vec![(Fact::FinishAnyTwo, amount)];
            let terms = Terms { bonuses, liability, settlement, ..Terms::default() };
            let checker = Checker::new(rules.clone().with_scoring(Scoring::new(terms).unwrap()));
            let fault = (0..5000).find_map(|seed| checker.check_random_hand(seed).err());
            assert_eq!(fault, Option::None, "{settlement:?}, {liability:?}");
        }
    }
}
