//! `heuristic`: the smallest network, with no search.

use std::sync::LazyLock;

use crate::Entry;
use crate::policy::Caution;
use crate::registry::Method;
use crate::small::{HEURISTIC_UNITS, Network, SmallPolicy};

const MEMORY_BITS: u32 = 6;

pub const HEURISTIC: Entry = Entry {
    name: "heuristic",
    reads_history: false,
    takes_weights: false,
    evaluator: |bot, rules| Box::new(SmallPolicy::new(&NETWORK, rules, bot.aim, MEMORY_BITS)),
    method: Method::Policy(Caution::AvoidLiability),
};

static NETWORK: LazyLock<Network<HEURISTIC_UNITS>> = LazyLock::new(|| {
    include_str!("small/weights/heuristic.txt").parse().expect("the weights match the features")
});
