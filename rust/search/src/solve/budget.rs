//! What a search may spend.

use std::time::{Duration, Instant};

/// The number of moves examined between checks of the deadline and of `keep_going`.
const WORK_PER_CHECK: usize = 4096;

/// Where a search gives up.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most positions to search.
    pub nodes: Option<u64>,
    /// The longest time to take.
    pub time: Option<Duration>,
    /// Bytes for the transposition tables. Full tables drop entries, which slows the search but
    /// never changes its answer.
    pub memory: usize,
}

pub struct Stopped;

pub struct Budget<'a> {
    pub nodes: u64,
    max_nodes: u64,
    deadline: Option<Instant>,
    work_since_check: usize,
    keep_going: &'a mut dyn FnMut() -> bool,
}

impl<'a> Budget<'a> {
    pub fn new(limits: Limits, keep_going: &'a mut dyn FnMut() -> bool) -> Budget<'a> {
        Budget {
            nodes: 0,
            max_nodes: limits.nodes.unwrap_or(u64::MAX),
            deadline: limits.time.and_then(|time| Instant::now().checked_add(time)),
            work_since_check: 0,
            keep_going,
        }
    }

    #[inline]
    pub fn count_node(&mut self) -> Result<(), Stopped> {
        if self.nodes == self.max_nodes {
            return Err(Stopped);
        }
        self.nodes += 1;
        self.count_work(1)
    }

    #[inline]
    pub fn count_work(&mut self, moves: usize) -> Result<(), Stopped> {
        self.work_since_check += moves;
        if self.work_since_check > WORK_PER_CHECK {
            let is_late = self.deadline.is_some_and(|deadline| Instant::now() > deadline);
            if is_late || !(self.keep_going)() {
                return Err(Stopped);
            }
            self.work_since_check = 0;
        }
        Ok(())
    }
}
