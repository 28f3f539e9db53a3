//! The scales for 16-bit quantisation, found by running the network in floats on a few turns.

use std::sync::{Arc, LazyLock};

use bigtwo_core::cpu::Plain;
use bigtwo_core::{Deal, Options, Rng, Rules};
use bigtwo_search::plan::Planner;

use super::critic::{OpenHands, Skill};
use super::history::History;
use super::inputs::InputEncoder;
use super::layer::TINY;
use super::stakes::Stakes;
use super::{CRITIC_INPUTS, LAYERS, MOVE_INPUTS, Matrix, POSITION_INPUTS};
use crate::{Aim, Table};

/// A layer's outputs saturate at this many times the largest seen in calibration.
const HEADROOM: f32 = 4.0;

struct Sample {
    position: [f32; POSITION_INPUTS],
    play: [f32; MOVE_INPUTS],
    state: [f32; CRITIC_INPUTS],
}

/// Every third turn of a random hand for two, three and four players.
static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let (mut samples, rng) = (Vec::new(), &mut Rng::new(0));
    for players in 2..=4 {
        let rules = Rules::new(Options { players, ..Options::default() });
        let rules = &Arc::new(rules.expect("any number of players will do"));
        let (stakes, planner) = (Stakes::new(rules, Aim::Win), &mut Planner::new(rules, 0));
        let mut table = Table::new(rules, true);
        table.start(rules, &Deal::seeded(rules, rng.word()), &[]);
        while let Some((seat, choices)) = table.state.to_move().zip(table.state.choices(rules)) {
            let (play, sight) = (choices.pick(rules, rng), &table.state.sight(rules, seat));
            if table.turns.len().is_multiple_of(3) {
                let (plan, mut history) = (planner.plan(Plain, sight.hand), History::new());
                history.add(rules, table.turns.iter().copied());
                let seen = (sight, Default::default());
                let mut encoder = InputEncoder::new(rules, &stakes, seen, &history, &plan);
                let after = planner.after(Plain, sight.hand, &plan, play.cards());
                let hands = OpenHands::new(rules, &stakes, &table.state);
                let mut row = [0.0; MOVE_INPUTS];
                encoder.of_move(play, &after, &mut row);
                samples.push(Sample {
                    position: encoder.position(),
                    play: row,
                    state: hands.describe(Plain, planner, &[Skill::Network; 4]),
                });
            }
            table.play(rules, play, true);
        }
    }
    samples
});

/// The largest scales for the outputs of `position`, `move`, `mix`, `critic_in` and `critic_mid`.
pub fn scales(matrices: &[Matrix; LAYERS.len()]) -> [f32; 5] {
    let [trunk, context, of_move, mix, _, critic_in, critic_mid, ..] = matrices;
    let mut largest = [TINY; 5];
    let mut note = |layer: usize, values: &[f32]| {
        largest[layer] = values.iter().fold(largest[layer], |most, value| most.max(value.abs()));
    };
    for Sample { position, play, state } in SAMPLES.iter() {
        let read = trunk.product(position, false);
        note(0, &read);
        let shared = context.product(&read, true);
        let (early, late) = shared.split_at(of_move.shape[1]);
        let mut hidden = play.to_vec();
        for (layer, matrix, offsets) in [(1, of_move, early), (2, mix, late)] {
            hidden = matrix.product(&hidden, layer == 2);
            hidden.iter_mut().zip(offsets).for_each(|(sum, offset)| *sum += offset);
            note(layer, offsets);
            note(layer, &hidden);
        }
        let seen = critic_in.product(state, false);
        note(3, &seen);
        note(4, &critic_mid.product(&seen, true));
    }
    largest.map(|largest| f32::from(i16::MAX) / (HEADROOM * largest))
}
