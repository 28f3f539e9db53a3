//! Players, the loop that seats them, and search. Each player decides from what one seat knows.
//!
//! A [`Bot`] is one of [`BOTS`] with its settings, or is made from your own [`Player`] or
//! [`Evaluator`]. The [`Driver`] plays hands between any of them, and [`Search`] works with any
//! evaluator.
//!
//! ```
//! use std::sync::Arc;
//!
//! use bigtwo_bots::{Bot, Position};
//! use bigtwo_core::{Deal, Game, Rng, Rules};
//!
//! let (rules, bot) = (Arc::new(Rules::default()), Bot::named("heuristic").unwrap());
//! let mut game = Game::new(rules.clone(), Deal::seeded(&rules, 7))?;
//! let (mut player, mut rng) = (bot.seated(&rules), Rng::new(0));
//! while let Some(seat) = game.state().to_move() {
//!     let play = player.choose(Position::of(&game.view(seat), 0), &mut rng, &mut || true)?;
//!     game.play(play.cards(), true)?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]

mod aim;
mod baselines;
mod bot;
mod certain_win;
mod driver;
mod evaluator;
mod expert;
mod heuristic;
mod logged;
mod master;
pub mod neural;
mod numbers;
mod player;
mod policy;
mod position;
mod registry;
mod search;
mod small;
mod stopped;
mod table;

pub use aim::Aim;
pub use bot::{Bot, Scorer};
pub use driver::{Clock, Driver, Hands, Seated, Timing, forced};
pub use evaluator::{Breadth, Evaluator, NEGLIGIBLE_LOGIT, Scores, Values, legal_moves, softmax};
pub use logged::LoggedTurn;
pub use player::{Answer, Player};
pub use policy::PolicyPlayer;
pub use position::Position;
pub use registry::{BOTS, Entry};
pub use search::{
    Budget, Estimate, Finding, MoveValue, Precision, Progress, Purpose, Root, Search,
};
pub use stopped::{Fault, Stopped, check};
pub use table::{Table, new_table_number, new_table_numbers, streams};
