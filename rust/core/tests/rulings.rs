//! Edge cases of moves and deals, each with its right answer.

use bigtwo_core::options::{
    Bombs, Direction, DrawOnPass, Flush, InstantWin, LastCard, Quads, SpareCards, StraightFlush,
};
use bigtwo_core::testing::random_position;
use bigtwo_core::{
    CardSet, Choices, Deal, IllegalMove, InvalidDeal, Kind, Options, Play, Rng, Rotation, Rules,
    Seat, Setup, Spares, State, Stock, Tribute,
};

fn cards(text: &str) -> CardSet {
    text.parse().unwrap()
}

fn seat(index: usize) -> Seat {
    Seat::new(index, 4).unwrap()
}

fn rules(options: Options) -> Rules {
    Rules::new(options).unwrap()
}

fn deal(rules: &Rules, hands: &[&str]) -> Deal {
    let hands: Vec<CardSet> = hands.iter().map(|hand| cards(hand)).collect();
    Deal::given(rules, &hands, Stock::EMPTY, Some(seat(0))).unwrap()
}

fn after(rules: &Rules, hands: &[&str], moves: &[&str]) -> State {
    let mut state = State::new(rules, &deal(rules, hands));
    for each in moves {
        state.play(rules, cards(each)).unwrap();
    }
    state
}

#[test]
fn each_summary_of_the_choices_agrees_with_their_list() {
    let mut rng = Rng::new(8);
    for _ in 0..2000 {
        let game = random_position(&mut rng);
        let (rules, state) = (game.rules(), game.state());
        let Some(choices) = state.choices(rules) else { continue };
        let moves = choices.sorted(rules);
        let those = |keep: &dyn Fn(Kind) -> bool| -> Vec<Play> {
            moves.iter().copied().filter(|play| keep(play.kind())).collect()
        };
        let singles = those(&|kind| kind == Kind::Single).into_iter().map(Play::cards);
        assert_eq!(choices.singles(rules), singles.collect());
        assert_eq!(choices.may_pass(), moves.contains(&Play::PASS));
        let cut = Kind::ALL[1 + rng.below(10) as usize];
        assert_eq!(choices.at_least(cut).sorted(rules), those(&|kind| kind >= cut));
        assert_eq!(choices.below(cut).sorted(rules), those(&|kind| kind < cut));
        assert!(choices.at_least(cut).below(cut).is_void());
        assert_eq!(choices.below(Kind::Single).is_void(), !choices.may_pass());
    }
}

#[test]
fn an_opening_requires_the_lowest_card_and_leaves_it_played() {
    let rules = Rules::default();
    let mut state = State::new(&rules, &Deal::seeded(&rules, 0));
    let (opener, lowest) = (state.to_move().unwrap(), cards("3D"));
    assert_eq!(state.choices(&rules).unwrap().required(), lowest);
    state.play(&rules, lowest).unwrap();
    assert_eq!(state.played()[opener], lowest);
}

#[test]
fn a_refused_move_gets_the_right_reason() {
    let rules = rules(Options { bombs: Bombs::Both, jokers: true, ..Options::default() });
    let reason = |played: &str, table: &str| {
        let table = rules.read(cards(table));
        Choices::plays(&rules, cards(played), table).check(&rules, cards(played)).unwrap_err()
    };
    assert!(matches!(reason("3D 4D", "5S"), IllegalMove::NoPlay(_)));
    // The joker makes this pair exactly as strong as the table.
    let tie = (cards("5D") | CardSet::JOKERS.first().unwrap().alone()).to_string();
    assert!(matches!(reason(&tie, "5H 5S"), IllegalMove::TooLow(..)));
    assert!(matches!(reason("4D", "5S"), IllegalMove::TooLow(..)));
    assert!(matches!(reason("9D 9C", "5S"), IllegalMove::WrongSize(..)));
    assert!(matches!(reason("2S", "5D 5C 5H 5S 3D"), IllegalMove::WrongSize(..)));
}

#[test]
fn a_lower_honour_hand_of_another_size_is_too_low() {
    let (quads, straight_flush) = (Quads::Bare, StraightFlush::RoyalAboveQuads);
    let rules = rules(Options { quads, bombs: Bombs::Quads, straight_flush, ..Options::default() });
    let (run, table) = (cards("4H 5H 6H 7H 8H"), rules.read(cards("3D 3C 3H 3S")));
    let refusal = Choices::plays(&rules, run, table).check(&rules, run);
    assert_eq!(refusal, Err(IllegalMove::TooLow(rules.read(run), table)));
}

#[test]
fn by_all_ranks_the_lowest_card_of_a_flush_counts_before_its_suit() {
    let rules = rules(Options { flush: Flush::AllRanks, ..Options::default() });
    let [high, low] = ["4D 6D 8D TD QD", "3S 6S 8S TS QS"].map(|text| rules.read(cards(text)));
    assert!(rules.beats(high, low));
}

#[test]
fn the_best_honour_hand_is_found_whether_or_not_it_is_a_bomb() {
    for bombs in [Bombs::Off, Bombs::Both] {
        let rules = rules(Options { bombs, ..Options::default() });
        let best = rules.best_honour(cards("3D 4D 5D 6D 7D 7C 7H 7S"));
        assert_eq!(best.map(Play::cards), Some(cards("3D 4D 5D 6D 7D")));
    }
}

#[test]
fn straight_flushes_that_share_no_card_are_counted() {
    let rules = rules(Options { jokers: true, ..Options::default() });
    let joker = CardSet::JOKERS.first().unwrap().alone();
    for (hand, most) in [
        (cards("3D 4D 5D 6D 7C"), 0),
        (cards("3D 4D 5D 6D 7D 8D 9D"), 1),
        (cards("3D 4D 5D 6D 7D 8D 9D TD JD QD"), 2),
        (cards("3D 4D 5D 6D 7D 3S 4S 5S 6S 7S"), 2),
        (cards("3D 4D 5D 6D 3S 4S 5S 6S") | joker, 1),
        (cards("3D 4D 5D 6D 3S 4S 5S 6S") | CardSet::JOKERS, 2),
        (cards("3D 4D 5D 6D 7D 8D") | CardSet::JOKERS, 1),
        (cards("3D 4D 5D 6D 7D 8D 9D TD") | CardSet::JOKERS, 2),
        (cards("3D 4D 5D 6D 7D 8D 9D TD JD") | joker, 2),
        (CardSet::of_suit(0) | CardSet::JOKERS, 3),
    ] {
        assert_eq!(rules.most_straight_flushes(hand), most, "{hand}");
    }
}

#[test]
fn the_last_card_duty_does_not_bind_the_first_turn() {
    let rules = rules(Options { players: 2, last_card: LastCard::Enforced, ..Options::default() });
    let state = after(&rules, &["4D 9S", "5C"], &[]);
    assert_eq!(state.choices(&rules).unwrap().singles(&rules), cards("4D 9S"));
}

#[test]
fn leading_the_highest_single_is_a_breach_only_with_a_larger_play_in_hand() {
    let rules = rules(Options { players: 2, last_card: LastCard::Liable, ..Options::default() });
    for (hand, liable) in [("3D 3C 4D 5C 9S", None), ("3D 3C 4D 4C 9S", Some(seat(0)))] {
        let mut state = after(&rules, &[hand, "KS"], &["3D 3C", ""]);
        let lead = rules.read(cards("9S"));
        assert_eq!(state.sight(&rules, seat(0)).breach(&rules, lead).is_some(), liable.is_some());
        for each in ["9S", "KS"] {
            state.play(&rules, cards(each)).unwrap();
        }
        assert_eq!(state.outcome().unwrap().liable, liable, "{hand}");
    }
    let off_duty = after(&rules, &["4D 9S", "5C 6C"], &[]).sight(&rules, seat(0));
    assert_eq!(off_duty.breach(&rules, rules.read(cards("4D"))), None);
}

#[test]
fn a_known_reshuffle_of_other_cards_is_not_used() {
    let draw_on_pass = DrawOnPass::One;
    let rules = rules(Options { players: 2, draw_on_pass, reshuffle: true, ..Options::default() });
    let mut state = after(&rules, &["4D 5D 6D", "3C 3H"], &["4D", "", "5D"]);
    state.advance(&rules, Play::PASS, &[Stock::sorted(cards("2S"))]);
    assert_eq!(state.hands()[1], cards("3C 3H 4D"));
}

#[test]
fn spares_and_a_tribute_must_fit_the_hands() {
    let options = Options { players: 2, ..Options::default() };
    let (usual, card) = (rules(options.clone()), |text| cards(text).first().unwrap());
    let plain = || deal(&usual, &["3D 5C 9S", "4D KS"]);
    let spares = |holder, text| Deal {
        spares: Some(Spares { holder: seat(holder), cards: cards(text) }),
        ..plain()
    };
    let tribute = |loser, winner, given, returned| {
        let (loser, winner, given, returned) =
            (seat(loser), seat(winner), card(given), card(returned));
        Deal { tribute: Some(Tribute { loser, winner, given, returned }), ..plain() }
    };
    assert_eq!(spares(0, "9S").check(&usual), Ok(()));
    assert_eq!(tribute(0, 1, "KS", "5C").check(&usual), Ok(()));
    for wrong in [
        spares(0, "KS"),
        spares(0, ""),
        spares(1, "KS"),
        tribute(0, 1, "4D", "5C"),
        tribute(0, 0, "9S", "5C"),
    ] {
        assert_eq!(wrong.check(&usual), Err(InvalidDeal::Inconsistent), "{wrong:?}");
    }
    let set_aside = rules(Options { spares: SpareCards::Unused, ..options });
    assert_eq!(spares(0, "9S").check(&set_aside), Err(InvalidDeal::Inconsistent));
}

#[test]
fn an_instant_win_must_be_in_the_hand_as_dealt() {
    let instant_wins = vec![InstantWin::FourTwos];
    let rules = rules(Options { players: 2, instant_wins, ..Options::default() });
    let dealt = deal(&rules, &["3D 2D 2C 2H", "4D 2S"]);
    let paid = dealt.with_tribute(&rules, seat(1), seat(0), cards("3D").first().unwrap()).unwrap();
    assert_eq!((paid.hands[0], paid.instant_win(&rules)), (CardSet::TWOS, None));

    let dealt = deal(&rules, &["3D 2D 2C 2H 2S", "4D"]);
    assert_eq!(dealt.instant_win(&rules), Some((seat(0), InstantWin::FourTwos)));
    let spares = Some(Spares { holder: seat(0), cards: cards("2S") });
    assert_eq!(Deal { spares, ..dealt }.instant_win(&rules), None);
}

#[test]
fn a_card_that_is_both_gone_and_in_the_stock_is_named() {
    let rules = rules(Options { players: 2, ..Options::default() });
    let (hands, stock) = ([cards("4D"), cards("5D")], Stock::sorted(cards("7D 8D")));
    let setup = Setup { gone: cards("6D 7D"), ..Setup::default() };
    let resumed = Deal::resumed(&rules, &hands, stock, (seat(0), rules.rotation()), setup);
    assert_eq!(resumed, Err(InvalidDeal::DealtTwice(cards("7D"))));
}

#[test]
fn an_alternating_direction_turns_round_after_each_hand() {
    use Rotation::{Anticlockwise, Clockwise};
    let rules = rules(Options { direction: Direction::Alternate, ..Options::default() });
    let rotations = [0, 1, 2, 3].map(|hand| rules.rotation_of_hand(hand));
    assert_eq!(rotations, [Anticlockwise, Clockwise, Anticlockwise, Clockwise]);
}
