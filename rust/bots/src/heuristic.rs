//! `heuristic`: the smallest network, with no search.

use std::sync::LazyLock;

use crate::small::{HEURISTIC_UNITS, Network, SmallPolicy};
use crate::{Entry, PolicyPlayer};

const MEMORY_BITS: u32 = 6;

pub const HEURISTIC: Entry = Entry {
    name: "heuristic",
    needs_view: false,
    search: None,
    takes_weights: false,
    player: |bot, rules| {
        let policy = SmallPolicy::new(network(), rules, bot.aim, MEMORY_BITS);
        Box::new(PolicyPlayer::new(rules, policy).avoiding_liability())
    },
};

static NETWORK: LazyLock<Network<HEURISTIC_UNITS>> = LazyLock::new(|| {
    include_str!("small/weights/heuristic.txt").parse().expect("the weights match the features")
});

/// Its network.
pub fn network() -> &'static Network<HEURISTIC_UNITS> {
    &NETWORK
}
