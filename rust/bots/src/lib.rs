//! The built-in players. Each decides from what one seat knows.
//!
//! A [`Bot`] is one of [`BOTS`] with its settings, and makes a [`Player`] for some rules. A
//! [`Policy`] scores moves without search; the search and [`analyze`] work with any policy.
//!
//! ```
//! use bigtwo_bots::Bot;
//! use bigtwo_core::{Deal, Rng, Rules, State};
//!
//! let (rules, bot) = (Rules::default(), Bot::named("heuristic").unwrap());
//! let mut state = State::new(&rules, &Deal::seeded(&rules, 7));
//! let (mut player, mut rng) = (bot.player(&rules), Rng::new(0));
//! while let Some(seat) = state.to_move() {
//!     let play = player.choose_at_sight(&state.sight(&rules, seat), &mut rng).unwrap();
//!     state.play(&rules, play.cards())?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]

mod aim;
mod baselines;
mod certain_win;
mod expert;
mod heuristic;
mod master;
pub mod neural;
mod player;
mod policy;
mod registry;
mod search;
pub mod small;

pub use aim::Aim;
pub use expert::expert_policy;
pub use player::{Player, PolicyPlayer};
pub use policy::{Breadth, Policy, Position, softmax};
pub use registry::{BOTS, Bot, Entry};
pub use search::{Advice, Budget, analyze, sample_weighted};
