//! Big Two under every table's rules: cards, combinations, legal moves and the state of a hand.
//!
//! ```
//! use bigtwo_core::{Deal, Rules, State};
//!
//! let rules = Rules::default();
//! let mut state = State::new(&rules, &Deal::seeded(&rules, 7));
//!
//! assert!(state.play(&rules, "pass".parse()?).is_err());
//! while let Some(choices) = state.choices(&rules) {
//!     let strongest = *choices.sorted(&rules).last().unwrap();
//!     state.play(&rules, strongest.cards())?;
//! }
//! assert!(state.winner().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod cards;
mod choices;
mod classify;
#[doc(hidden)]
pub mod cpu;
mod deal;
pub mod encode;
mod game;
mod info_key;
mod moves;
mod notes;
pub mod options;
mod outcome;
mod perft;
mod play;
mod rng;
mod rules;
mod runs;
pub mod score;
mod seat;
mod setup;
mod state;
mod stock;
#[doc(hidden)]
pub mod testing;
mod transcript;
mod view;

pub use cards::{Card, CardSet, NotCards, RankSet};
pub use choices::{Choices, IllegalMove};
pub use deal::{Deal, InvalidDeal, Spares, Tribute};
pub use game::{Game, Turn};
pub use notes::{InvalidTranscript, SeenMove};
pub use options::{InvalidOptions, Options};
pub use outcome::Outcome;
pub use perft::perft;
pub use play::{Kind, Play, Special};
pub use rng::{Rng, derive_seed};
pub use rules::{NotInDeck, Rules};
pub use score::{Score, Scoring};
pub use seat::{MAX_SEATS, Rotation, Seat, SeatSet};
pub use setup::{CheckedSetup, InvalidSetup, Setup};
pub use state::{State, Trick};
pub use stock::Stock;
pub use transcript::{Start, Transcript};
pub use view::{Sight, View};
