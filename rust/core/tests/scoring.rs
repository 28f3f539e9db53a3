//! What the search and the adapters ask of a scoring, besides a hand's score.

use bigtwo_core::options::{DrawOnPass, LastCard};
use bigtwo_core::score::Settlement::{Awards, CardDifference, Pairwise, WinnerTakes};
use bigtwo_core::score::{Fact, Liability, Settlement, Terms};
use bigtwo_core::{Deal, Options, Rng, Rules, Scoring, Special, State};

fn scoring(terms: Terms) -> Scoring {
    Scoring::new(terms).unwrap()
}

#[test]
fn the_default_scoring_pays_the_winner_one() {
    let (rules, mut rng) = (Rules::default(), Rng::new(0));
    let mut state = State::new(&rules, &Deal::seeded(&rules, 0));
    while let Some(choices) = state.choices(&rules) {
        state.play_unchecked(&rules, choices.pick(&rules, &mut rng));
    }
    let mut expected = [0; 4];
    expected[state.winner().unwrap()] = 1;
    assert_eq!(rules.payoffs(state.outcome().unwrap()), expected);
    assert!(!rules.scoring().ranks_losers());
}

#[test]
fn counts_are_enough_unless_a_term_reads_other_cards_than_the_twos() {
    let dear = |rank| Terms {
        card_values: std::array::from_fn(|each| 1 + u8::from(each == rank)),
        ..Terms::default()
    };
    let doubling = |fact| Terms { multipliers: vec![(fact, 2)], ..dear(12) };
    let all = [dear(12), doubling(Fact::TwosHeld), dear(11), dear(13), doubling(Fact::HoldsQuads)];
    assert_eq!(all.map(|terms| scoring(terms).goes_by_counts()), [true, true, false, false, false]);
}

/// With 13 cards, a seat has from `won` to 15 points, and a seat that is out has 2 at most.
fn bounds(settlement: Settlement, liability: Liability, won: i16, duty: LastCard) -> (i64, i64) {
    let bonuses = vec![(Fact::Won, won), (Fact::Unplayed, 2)];
    let terms = Terms { card_values: [1; 14], bonuses, settlement, liability, ..Terms::default() };
    let rules = Rules::new(Options { last_card: duty, ..Options::default() }).unwrap();
    scoring(terms).payoff_bounds(&rules, 13)
}

#[test]
fn payoff_bounds_follow_the_settlement_and_the_liability() {
    use Liability::{Off, Payments, Points};
    for (settlement, won, [plain, points, payments]) in [
        (Pairwise, -10, [(-75, 75), (-141, 120), (-225, 75)]),
        (Pairwise, -20, [(-105, 105), (-141, 240), (-315, 105)]),
        (WinnerTakes, 0, [(-15, 45), (-47, 47), (-45, 45)]),
        (WinnerTakes, -50, [(-150, 50), (-200, 200), (-195, 50)]),
        (Settlement::None, -10, [(-15, 10), (-47, 40), (-47, 40)]),
        (Awards, -10, [(-10, 15), (-40, 47), (-40, 47)]),
    ] {
        let found =
            [Off, Points, Payments].map(|how| bounds(settlement, how, won, LastCard::Liable));
        assert_eq!(found, [plain, points, payments], "{settlement:?}, {won}");
        assert_eq!(bounds(settlement, Points, won, LastCard::Off), plain);
    }
}

#[test]
fn payoff_bounds_allow_for_each_time_that_a_fact_can_hold() {
    let (usual, draw_on_pass) = (Rules::default(), DrawOnPass::One);
    let options = Options { players: 2, draw_on_pass, reshuffle: true, ..Options::default() };
    let quads =
        Terms { bonuses: vec![(Fact::Unbeaten(Special::FourOfAKind), 5)], ..Terms::default() };
    assert_eq!(scoring(quads.clone()).payoff_bounds(&usual, 13), (0, 15));
    assert_eq!(scoring(quads).payoff_bounds(&Rules::new(options).unwrap(), 13), (0, 65));

    let (bonuses, multipliers) = (vec![(Fact::Won, -3)], vec![(Fact::TwosHeld, 2)]);
    let tiered = Terms { tiers: vec![(10, 2)], ..Terms::default() };
    let doubled = Terms { card_values: [1; 14], bonuses, multipliers, ..tiered.clone() };
    assert_eq!(scoring(doubled).payoff_bounds(&usual, 13), (-3 * 16, 13 * 2 * 16));
    let by_cards = Terms { settlement: CardDifference, ..tiered };
    assert_eq!(scoring(by_cards).payoff_bounds(&usual, 13), (-78, 78));
}
