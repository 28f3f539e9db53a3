//! The generator and the classifier against brute force.

use std::collections::BTreeMap;

use bigtwo_core::cpu::{Cpu, Plain};
use bigtwo_core::options::{Bombs, LastCard, Opening, Options, StraightFlush};
use bigtwo_core::testing::full_deck_rules;
use bigtwo_core::{Card, CardSet, Choices, Deal, Kind, Play, Rng, Rules, State, Stock, with_cpu};

fn subsets(cards: CardSet) -> impl Iterator<Item = CardSet> {
    let next = move |&subset: &u64| (subset != 0).then(|| (subset - 1) & cards.mask());
    std::iter::successors(Some(cards.mask()), next).map(|mask| CardSet::new(mask).unwrap())
}

/// Usually drawn from a narrow part of the deck, so that large plays are common.
fn random_hand(rules: &Rules, size: usize, rng: &mut Rng) -> CardSet {
    let low = rng.below(13) as usize;
    let pool: CardSet = match rng.below(4) {
        0 => (0..4).map(|step| CardSet::of_rank((low + step) % 13)).collect(),
        1 => (0..7).map(|step| CardSet::of_rank((low + step) % 13)).collect(),
        2 => CardSet::of_suit(low) | CardSet::of_rank(low),
        _ => CardSet::NATURALS,
    };
    let jokers = CardSet::new(u64::from(rng.below(4)) << 52).unwrap() & rules.deck();
    let naturals = Stock::shuffled(pool, rng);
    jokers.iter().chain(naturals.cards().iter().copied()).take(size).collect()
}

fn listed(rules: &Rules, choices: &Choices, cpu: impl Cpu) -> Vec<CardSet> {
    let mut moves = Vec::new();
    choices.each(rules, cpu, |cards| moves.push(cards));
    assert_eq!(choices.count(rules, cpu) as usize, moves.len());
    let mut appended = vec![CardSet::ALL];
    choices.append(rules, cpu, &mut appended).unwrap();
    assert_eq!(appended.split_first(), Some((&CardSet::ALL, &moves[..])));
    for (n, &cards) in moves.iter().enumerate().step_by(1 + moves.len() / 100) {
        assert_eq!(choices.nth(rules, cpu, n as u32), cards);
    }
    moves
}

#[test]
fn the_deck_has_the_known_number_of_each_five_card_kind() {
    let rules = Rules::default();
    let (mut kinds, mut sets) = (BTreeMap::new(), 0);
    let mut mask = 31u64;
    while mask < 1 << 52 {
        if let Some(play) = rules.classify(CardSet::new(mask).unwrap()) {
            *kinds.entry(play.kind()).or_insert(0) += 1;
        }
        sets += 1;
        let carried = mask + (mask & mask.wrapping_neg());
        mask = carried | (mask ^ carried) >> 2 >> mask.trailing_zeros();
    }
    assert_eq!(sets, 2_598_960);
    assert_eq!(kinds.into_values().collect::<Vec<_>>(), [10_200, 5_108, 3_744, 624, 40]);
    let fives = Choices::plays(&rules, CardSet::NATURALS, Play::PASS).at_least(Kind::Straight);
    assert_eq!(listed(&rules, &fives, Plain).len(), 10_200 + 5_108 + 3_744 + 624 + 40);
}

#[test]
fn listing_counting_and_picking_agree_with_trying_every_subset() {
    let mut rng = Rng::new(1);
    for _ in 0..3000 {
        let rules = full_deck_rules(&mut rng);
        let hand = random_hand(&rules, 1 + rng.below(13) as usize, &mut rng);
        let plays: Vec<Play> = subsets(hand).filter_map(|cards| rules.classify(cards)).collect();
        let others =
            Choices::plays(&rules, random_hand(&rules, 12, &mut rng), Play::PASS).sorted(&rules);
        let mut tables = vec![Play::PASS];
        for pool in [&others, &plays].into_iter().filter(|pool| !pool.is_empty()) {
            tables.extend((0..6).map(|_| pool[rng.below(pool.len() as u32) as usize]));
        }
        for table in tables {
            let choices = Choices::plays(&rules, hand, table);
            let mut moves = listed(&rules, &choices, Plain);
            assert_eq!(moves, with_cpu!(|cpu| listed(&rules, &choices, cpu)));
            moves.sort_by(|a, b| b.cmp(a));
            let expected = plays.iter().filter(|&&play| rules.beats(play, table));
            let expected: Vec<CardSet> = expected.map(|play| play.cards()).collect();
            assert_eq!(moves, expected, "{hand} on {table} under {:?}", rules.options());
        }
    }
}

#[test]
fn an_opening_has_exactly_the_leads_with_the_lowest_card_in_their_order() {
    let mut rng = Rng::new(6);
    for _ in 0..5000 {
        let options = full_deck_rules(&mut rng).options().clone();
        let options = Options {
            opening: Opening::IncludeLowest,
            dragon: false,
            instant_wins: Vec::new(),
            top_card_finish: true,
            banned_last_singles: CardSet::EMPTY,
            last_card: LastCard::Off,
            ..options
        };
        let rules = Rules::new(options).unwrap();
        let hand = random_hand(&rules, 3 + rng.below(14) as usize, &mut rng);
        let lowest = rules.lowest(hand).unwrap();
        let higher = rules.above(lowest) - hand;
        let hands: Vec<CardSet> = [hand]
            .into_iter()
            .chain(higher.iter().map(Card::alone))
            .take(rules.players())
            .collect();
        let Ok(deal) = Deal::given(&rules, &hands, Stock::EMPTY, None) else { continue };
        let opening = State::new(&rules, &deal).choices(&rules).unwrap();
        let mut expected = listed(&rules, &Choices::plays(&rules, hand, Play::PASS), Plain);
        expected.retain(|cards| cards.contains(lowest.alone()));
        assert_eq!(
            with_cpu!(|cpu| listed(&rules, &opening, cpu)),
            expected,
            "{hand} under {:?}",
            rules.options()
        );
    }
}

fn best_substitution(rules: &Rules, cards: CardSet) -> Option<(u32, Kind)> {
    let Some(joker) = cards.jokers().first().map(Card::alone) else {
        return rules.classify(cards).map(|play| (play.power(), play.kind()));
    };
    let stand_ins = (CardSet::NATURALS - cards).iter();
    stand_ins.filter_map(|card| best_substitution(rules, (cards - joker) | card.alone())).max()
}

#[test]
fn jokers_make_the_strongest_play_of_any_cards_they_could_stand_for() {
    let mut rng = Rng::new(2);
    for _ in 0..20_000 {
        let rules = full_deck_rules(&mut rng);
        let cards =
            random_hand(&rules, [2, 3, 4, 4, 5, 5, 5, 6, 7][rng.below(9) as usize], &mut rng);
        let read = rules.classify(cards).map(|play| (play.power(), play.kind()));
        assert_eq!(read, best_substitution(&rules, cards), "{cards} under {:?}", rules.options());
    }
}

#[test]
fn cards_can_beat_a_play_exactly_when_one_of_their_small_enough_plays_does() {
    let mut rng = Rng::new(7);
    for _ in 0..3000 {
        let rules = full_deck_rules(&mut rng);
        let [own, others] = [0, 1].map(|_| random_hand(&rules, 12, &mut rng));
        let play = Choices::plays(&rules, own, Play::PASS).pick(&rules, &mut rng);
        let answers = Choices::plays(&rules, others, play).sorted(&rules);
        for most in 0..9 {
            let expected = answers.iter().any(|answer| answer.cards().len() <= most);
            assert_eq!(
                rules.can_beat(others, most, play),
                expected,
                "{most} of {others} on {play}"
            );
        }
    }
}

#[test]
fn the_worst_hands_are_listed_whole() {
    let rules = Rules::default();
    let spades = Choices::plays(&rules, CardSet::of_suit(3), Play::PASS);
    assert_eq!(listed(&rules, &spades, Plain).len(), 1300);

    let rules = Rules::new(Options {
        jokers: true,
        bombs: Bombs::Both,
        straight_flush: StraightFlush::PlusTwo,
        ..Options::default()
    })
    .unwrap();
    let hand = Stock::shuffled(CardSet::NATURALS, &mut Rng::new(3)).cards()[..24]
        .iter()
        .copied()
        .collect();
    let hand = CardSet::JOKERS | hand;
    let mut moves = Choices::plays(&rules, hand, Play::PASS).sorted(&rules);
    moves.dedup();
    let cards: Vec<Card> = hand.iter().collect();
    let small = (1u32..1 << 26).filter(|picks| picks.count_ones() <= 7);
    let picked =
        |picks: u32| (0..26).filter(|at| picks >> at & 1 == 1).map(|at| cards[at]).collect();
    assert_eq!(moves.len(), small.filter_map(|picks| rules.classify(picked(picks))).count());
    assert!(moves.iter().all(|play| !play.is_pass()));
}
