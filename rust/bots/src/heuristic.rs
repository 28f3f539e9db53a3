//! `heuristic`: the smallest network, with no search.

use std::sync::LazyLock;

use bigtwo_core::Rules;

use crate::small::{HEURISTIC_UNITS, Network, SmallPolicy};
use crate::{Aim, Entry, PolicyPlayer};

const MEMORY_BITS: u32 = 6;

pub const HEURISTIC: Entry = Entry {
    name: "heuristic",
    needs_view: false,
    search: None,
    takes_weights: false,
    player: |bot, rules| {
        let policy = heuristic_policy(rules, bot.aim, MEMORY_BITS);
        Box::new(PolicyPlayer::new(rules, policy).avoiding_liability())
    },
};

static NETWORK: LazyLock<Network<HEURISTIC_UNITS>> = LazyLock::new(|| {
    include_str!("small/weights/heuristic.txt").parse().expect("the weights match the features")
});

/// Its network, remembering up to `2^memory_bits` plans.
pub fn heuristic_policy(
    rules: &Rules,
    aim: Aim,
    memory_bits: u32,
) -> SmallPolicy<'_, HEURISTIC_UNITS> {
    SmallPolicy::new(&NETWORK, rules, aim, memory_bits)
}
