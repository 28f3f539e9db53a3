//! Fixed and random rules.

use crate::options::*;
use crate::{Rng, Rules};

/// Four players, 13 cards each, and no optional rule.
pub fn four_player_options() -> Options {
    Options {
        players: 4,
        hand_size: 13,
        jokers: false,
        spare_face_up: true,
        suit_order: SuitOrder([0, 1, 2, 3]),
        dragon: false,
        triples: true,
        two_pair: false,
        quads: Quads::Kicker,
        low_straights: vec![Run::AceToFive, Run::TwoToSix],
        high_straights: vec![],
        flush: Flush::SuitFirst,
        straight_flush: StraightFlush::AboveQuads,
        five_card_replies: FiveCardReplies::AnyHigher,
        bombs: Bombs::Off,
        bombs_out_of_turn: false,
        direction: Direction::Anticlockwise,
        opening: Opening::IncludeLowest,
        passing: Passing::Free,
        last_card: LastCard::Off,
        top_card_finish: true,
        announce: Announce::Off,
        play_to_last: false,
        draw_on_pass: DrawOnPass::Off,
        reshuffle: false,
    }
}

fn pick<T: Copy>(rng: &mut Rng, values: &[T]) -> T {
    values[rng.below(values.len() as u32) as usize]
}

/// Valid rules with every option drawn at random.
pub fn random_rules(rng: &mut Rng) -> Rules {
    loop {
        if let Ok(rules) = Rules::new(random_options(rng)) {
            return rules;
        }
    }
}

fn random_options(rng: &mut Rng) -> Options {
    const EITHER: &[bool] = &[false, true];
    let mut suits = [0, 1, 2, 3];
    rng.shuffle(&mut suits, 4);
    let mut runs = [Run::AceToFive, Run::TwoToSix, Run::JackToTwo];
    rng.shuffle(&mut runs, 3);
    let (mut low_straights, mut high_straights) = (Vec::new(), Vec::<Vec<Run>>::new());
    for run in runs {
        match (rng.below(4), high_straights.last_mut()) {
            (0, _) if run != Run::JackToTwo => low_straights.push(run),
            (1, _) => high_straights.push(vec![run]),
            (2, Some(level)) => level.push(run),
            _ => {}
        }
    }
    let players = pick(rng, &[2, 3, 4]);
    let any_size = 1 + rng.below(26) as usize;
    let mut options = Options {
        players,
        hand_size: pick(rng, &[13, 52 / players, any_size]),
        jokers: pick(rng, EITHER),
        spare_face_up: pick(rng, EITHER),
        suit_order: SuitOrder(suits),
        dragon: pick(rng, EITHER),
        triples: pick(rng, EITHER),
        two_pair: pick(rng, EITHER),
        quads: pick(rng, Quads::ALL),
        low_straights,
        high_straights,
        flush: pick(rng, Flush::ALL),
        straight_flush: pick(rng, StraightFlush::ALL),
        five_card_replies: pick(rng, FiveCardReplies::ALL),
        bombs: pick(rng, Bombs::ALL),
        bombs_out_of_turn: pick(rng, EITHER),
        direction: pick(rng, Direction::ALL),
        opening: pick(rng, Opening::ALL),
        passing: pick(rng, Passing::ALL),
        last_card: pick(rng, LastCard::ALL),
        top_card_finish: pick(rng, EITHER),
        announce: pick(rng, Announce::ALL),
        play_to_last: pick(rng, EITHER),
        draw_on_pass: pick(rng, DrawOnPass::ALL),
        reshuffle: pick(rng, EITHER),
    };
    // Chance alone would seldom turn off all that the fastest loop needs off.
    if rng.below(4) == 0 {
        options = Options {
            jokers: false,
            bombs: Bombs::Off,
            bombs_out_of_turn: false,
            passing: Passing::Free,
            last_card: LastCard::Off,
            top_card_finish: true,
            draw_on_pass: DrawOnPass::Off,
            reshuffle: false,
            ..options
        };
    }
    options
}
