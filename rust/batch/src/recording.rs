//! The turns of many hands, end to end.

use std::collections::{BTreeMap, TryReserveError};

use bigtwo_core::{CardSet, Seat};

/// Each turn of some hands, in order. A pass is no cards.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub moves: Vec<u64>,
    pub seats: Vec<i8>,
}

impl Recording {
    #[inline]
    pub(crate) fn push(&mut self, seat: Seat, cards: CardSet) {
        self.moves.push(cards.mask());
        self.seats.push(seat.index() as i8);
    }

    /// Moves the turns of `part` to the end. To grow, it reserves `growth` times what it needs.
    fn append(&mut self, part: &mut Recording, growth: f64) -> Result<(), TryReserveError> {
        let needed = self.moves.len() + part.moves.len();
        if needed > self.moves.capacity() {
            let more = (needed as f64 * growth) as usize - self.moves.len();
            self.moves.try_reserve_exact(more)?;
            self.seats.try_reserve_exact(more)?;
        }
        self.moves.append(&mut part.moves);
        self.seats.append(&mut part.seats);
        Ok(())
    }
}

/// Joins the recordings of numbered tasks, which threads finish in any order.
#[derive(Default)]
pub(crate) struct Joiner {
    tasks: usize,
    joined_tasks: usize,
    joined: Recording,
    early: BTreeMap<usize, Recording>,
}

impl Joiner {
    pub fn new(tasks: usize) -> Joiner {
        Joiner { tasks, ..Joiner::default() }
    }

    /// Takes the turns of a task, and leaves `part` empty.
    pub fn add(&mut self, task: usize, part: &mut Recording) -> Result<(), TryReserveError> {
        if task != self.joined_tasks {
            let mut early = Recording::default();
            early.append(part, 1.0)?;
            self.early.insert(task, early);
            return Ok(());
        }
        self.join(part)?;
        while let Some(mut part) = self.early.remove(&self.joined_tasks) {
            self.join(&mut part)?;
        }
        Ok(())
    }

    fn join(&mut self, part: &mut Recording) -> Result<(), TryReserveError> {
        self.joined_tasks += 1;
        // Reserve the total that the tasks so far predict, so that too large a run fails at once.
        self.joined.append(part, 1.05 * self.tasks as f64 / self.joined_tasks as f64)
    }

    pub fn finish(mut self) -> Recording {
        self.joined.moves.shrink_to_fit();
        self.joined.seats.shrink_to_fit();
        self.joined
    }
}
