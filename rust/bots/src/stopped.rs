//! Why a long call did not finish.

use std::collections::TryReserveError;
use std::error::Error;

use bigtwo_core::InvalidTranscript;
use bigtwo_search::Interrupted;

/// Why a long call did not finish.
#[derive(Debug, thiserror::Error)]
pub enum Stopped {
    /// The caller's `keep_going` said to stop.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    /// An allocation that grows with the work failed.
    #[error(transparent)]
    NoMemory(#[from] TryReserveError),
    /// No deal was found that fits a view.
    #[error(transparent)]
    NoSample(#[from] InvalidTranscript),
    /// A user's player, evaluator or scoring function has failed.
    #[error(transparent)]
    Failed(#[from] Fault),
}

/// The error of a user's player, evaluator or scoring function.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
pub struct Fault {
    /// The user's own error.
    pub error: Box<dyn Error + Send + Sync>,
    /// The row of the batch that it concerns, or 0 if that is not known.
    pub row: usize,
    /// Whether it also ends a run in which other faults only forfeit a hand.
    pub is_fatal: bool,
}

impl Stopped {
    /// A user's error, which concerns no row in particular.
    pub fn failed(error: impl Into<Box<dyn Error + Send + Sync>>) -> Stopped {
        Fault { error: error.into(), row: 0, is_fatal: false }.into()
    }
}

/// Asks the caller whether to go on.
#[inline]
pub fn check(keep_going: &mut dyn FnMut() -> bool) -> Result<(), Interrupted> {
    keep_going().then_some(()).ok_or(Interrupted)
}
