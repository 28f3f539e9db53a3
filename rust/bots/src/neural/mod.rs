//! The network of the bots `neural` and `master`, which `bigtwo train` trains.
//!
//! The policy reads the position once. What it makes of it is added to both hidden layers of a
//! smaller network, which gives each move's logit. A critic that sees all hands stands beside it.
//! The layers work in 16-bit integers, and the inputs use only arithmetic that is the same on every
//! platform.

mod calibration;
mod candidates;
mod critic;
mod history;
mod inputs;
mod layer;
mod outlook;
mod policy;
mod rivals;
mod row;
mod stakes;
mod weights;

pub use critic::{Appraisal, CRITIC_INPUTS, Skill};
pub use inputs::{MOVE_INPUTS, POSITION_INPUTS};
pub use policy::NeuralPolicy;
pub use weights::{InvalidWeights, LAYERS, MAX_WIDTH, Matrix, Weights};

use crate::Entry;
use crate::policy::Caution;
use crate::registry::Method;

pub(crate) const NEURAL: Entry = Entry {
    name: "neural",
    reads_history: true,
    takes_weights: true,
    evaluator: |bot, rules| Box::new(NeuralPolicy::new(bot.weights(), rules, bot.aim)),
    method: Method::Policy(Caution::KeepWins),
};
