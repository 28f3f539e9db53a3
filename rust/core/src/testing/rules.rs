//! Random rules.

use serde::de::value::{Error, MapAccessDeserializer, MapDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use crate::options::*;
use crate::score::Terms;
use crate::{CardSet, Rng, Rules, Scoring, Stock};

/// Valid rules with every option drawn at random.
pub fn random_rules(rng: &mut Rng) -> Rules {
    loop {
        if let Ok(rules) = Rules::new(random_options(rng)) {
            return rules;
        }
    }
}

/// [`random_rules`] with all 52 cards, for tests that make up hands of their own.
pub fn full_deck_rules(rng: &mut Rng) -> Rules {
    loop {
        if let Ok(rules) = Rules::new(Options { deck: CardSet::EMPTY, ..random_options(rng) }) {
            return rules;
        }
    }
}

/// Any mix of score terms, which is more than the scoring methods and their options can make.
pub fn random_scoring(rng: &mut Rng) -> Scoring {
    loop {
        let [tiers, bonuses, multipliers] = [4, 4, 5].map(|most| rng.below(most) as u16);
        let terms = Terms {
            card_values: [(); 14].map(|()| pick(rng, &[1, 1, 2, 15])),
            tiers: (0..tiers).map(|tier| (7 + 3 * tier, 1 + rng.below(5) as u16)).collect(),
            tiers_for_all_from: pick(rng, &[0, 13]),
            rank_points: pick(rng, &[[0; 3], [0; 3], [1, 20, 300]]),
            bonuses: (0..bonuses).map(|_| (drawn(rng), pick(rng, &[-50, 1, 50]))).collect(),
            place_points: pick(rng, &[[0; 3], [5, 3, 2]]),
            multipliers: (0..multipliers).map(|_| (drawn(rng), pick(rng, &[2, 3]))).collect(),
            liability: drawn(rng),
            settlement: drawn(rng),
            fine: pick(rng, &[0, 10]),
        };
        if let Ok(scoring) = Scoring::new(terms) {
            return scoring;
        }
    }
}

/// The options that are neither switches nor named values.
const DRAWN_BY_HAND: [&str; 8] = [
    "players",
    "hand_size",
    "deck",
    "instant_wins",
    "suit_order",
    "low_straights",
    "high_straights",
    "banned_last_singles",
];

fn random_options(rng: &mut Rng) -> Options {
    let mut options: Options = drawn(rng);
    options.players = pick(rng, &[2, 3, 4]);
    let any_size = 1 + rng.below(26) as usize;
    options.hand_size = pick(rng, &[None, Some(13), Some(52 / options.players), Some(any_size)]);
    rng.shuffle(&mut options.suit_order.0, 4);
    (options.low_straights, options.high_straights) = random_runs(rng);
    let half_the_deck = CardSet(rng.word()).naturals();
    options.banned_last_singles =
        pick(rng, &[CardSet::EMPTY, CardSet::EMPTY, CardSet::TWOS, half_the_deck]);
    let wins = [InstantWin::FourTwos, InstantWin::SixPairs];
    options.instant_wins = wins.into_iter().filter(|_| rng.below(5) == 0).collect();
    if rng.below(5) == 0 {
        let size = 2 + rng.below(50) as usize;
        let cards = Stock::shuffled(CardSet::NATURALS, rng);
        options.deck = cards.cards()[..size].iter().copied().collect();
    }

    // Independent draws would seldom turn all of these off together, as the standard game does.
    if rng.below(4) == 0 {
        options = Options {
            jokers: false,
            bombs: Bombs::Off,
            bombs_out_of_turn: false,
            passing: Passing::Free,
            last_card: LastCard::Off,
            top_card_finish: true,
            banned_last_singles: CardSet::EMPTY,
            draw_on_pass: DrawOnPass::Off,
            reshuffle: false,
            ..options
        };
    }
    options
}

fn random_runs(rng: &mut Rng) -> (Vec<Run>, Vec<Vec<Run>>) {
    let mut runs = Run::ALL;
    rng.shuffle(&mut runs, Run::ALL.len());
    let (mut low, mut high) = (Vec::new(), Vec::<Vec<Run>>::new());
    for run in runs {
        match (rng.below(4), high.last_mut()) {
            (0, _) if run.may_be_low() => low.push(run),
            (1, _) => high.push(vec![run]),
            (2, Some(level)) => level.push(run),
            _ => {}
        }
    }
    (low, high)
}

fn pick<T: Copy>(rng: &mut Rng, values: &[T]) -> T {
    values[rng.below(values.len() as u32) as usize]
}

fn drawn<T: DeserializeOwned>(rng: &mut Rng) -> T {
    T::deserialize(Draw(Rng::new(rng.word())))
        .expect("an option is a switch, has named values, or is drawn by hand")
}

/// A deserializer of random values, so that a new switch or named value needs no code here.
struct Draw(Rng);

impl<'de> Deserializer<'de> for Draw {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.0.below(2) == 1)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        _: &str,
        values: &'static [&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let entry = (pick(&mut self.0, values), self);
        visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new([entry].into_iter())))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        _: &str,
        options: &'static [&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let drawn = options.iter().filter(|option| !DRAWN_BY_HAND.contains(option));
        let entries = drawn.map(|&option| (option, Draw(Rng::new(self.0.word()))));
        visitor.visit_map(MapDeserializer::new(entries))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option
        unit_struct newtype_struct seq tuple tuple_struct map identifier ignored_any
    }
}

impl IntoDeserializer<'_> for Draw {
    type Deserializer = Draw;

    fn into_deserializer(self) -> Draw {
        self
    }
}
