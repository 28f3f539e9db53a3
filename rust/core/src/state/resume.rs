//! The state of a hand that starts in the middle.

use super::State;
use crate::{CardSet, CheckedSetup, Rules};

impl State {
    /// Changes a state from before the first turn into the position of the setup.
    #[cold]
    pub(super) fn resume(&mut self, rules: &Rules, setup: &CheckedSetup) {
        let fields = setup.fields();
        self.played = setup.played(rules, &self.hands);
        self.trick = setup.trick(rules, self.trick.rotation);
        self.active = setup.active(rules);
        self.turns = (fields.unplayed != rules.seats()).into();
        self.piles.recycled = rules.seats() - fields.unplayed;
        if rules.options.reshuffle {
            self.piles.discards = fields.gone;
        }
        if fields.order[0].is_some() {
            self.take_facts();
            self.outcome.order = fields.order;
            // Only places are scored here, but an outcome needs a card for each loser.
            let free = rules.deck() - self.hands.into_iter().collect::<CardSet>();
            for (seat, card) in fields.order[1..].iter().flatten().zip(free.iter()) {
                self.outcome.remaining[*seat] = card.alone();
            }
        } else if let Some(special) = self.trick.table.special() {
            self.outcome.unbeaten[self.trick.owner][special as usize] = 1;
        }
    }
}
