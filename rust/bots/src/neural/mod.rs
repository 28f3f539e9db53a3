//! The network of the bots `neural` and `master`, which `bigtwo train` trains.
//!
//! The policy encodes the position once. That encoding is added to both hidden layers of a smaller
//! network, which gives each move's logit. There are also a critic, which sees all hands, and a
//! belief, which guesses them. The policy and the critic work in 16-bit integers, and all three use
//! only arithmetic that is the same on every platform.

mod belief;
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
mod tells;
mod weights;

pub use belief::{Belief, HAND_FEATURES};
pub use critic::{Appraisal, CRITIC_INPUTS, Skill};
pub use inputs::{MOVE_INPUTS, POSITION_INPUTS};
pub use policy::NeuralPolicy;
pub use tells::BELIEF_INPUTS;
pub use weights::{InvalidWeights, LAYERS, MAX_WIDTH, Matrix, Weights};

use crate::Entry;
use crate::policy::Caution;
use crate::registry::Method;

/// The difference in expected reward that one unit of logit stands for in a trained network, in
/// units of [`NeuralPolicy::scale`].
pub const REWARD_PER_LOGIT: f32 = 0.008;

pub(crate) const NEURAL: Entry = Entry {
    name: "neural",
    reads_history: true,
    takes_weights: true,
    evaluator: |bot, rules| Box::new(NeuralPolicy::new(bot.weights(), rules, bot.aim)),
    method: Method::Policy(Caution::KeepWins),
};
