//! What a player or an evaluator is asked about.

use std::sync::Arc;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::encode::{self, OBSERVATION_SIZE};
use bigtwo_core::{CardSet, MAX_SEATS, Rules, Seat, Sight, State, View};

use crate::{LoggedTurn, Table};

/// One table as the seat to move sees it. It does not reveal the real hidden cards.
#[derive(Clone, Copy, Debug)]
pub struct Position<'a> {
    /// The present moment, with the legal moves.
    pub sight: Sight,
    /// A number that is the same throughout a hand, and is never used for another.
    pub table: u64,
    /// How many turns of `source` came before this position.
    pub(crate) turns: usize,
    source: Source<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Source<'a> {
    View(&'a View),
    /// The state is the table's own, or an earlier one.
    Table(&'a Arc<Rules>, &'a Table, &'a State),
}

impl<'a> Position<'a> {
    /// The position of a view whose seat is to move.
    pub fn of(view: &'a View, table: u64) -> Position<'a> {
        let turns = view.transcript.turns.len();
        Position { sight: view.sight, table, turns, source: Source::View(view) }
    }

    /// The position of a seat that is to move at a table.
    #[inline(always)]
    pub fn at(rules: &'a Arc<Rules>, table: &'a Table, seat: Seat) -> Position<'a> {
        Position::earlier(rules, table, (&table.state, table.turns.len()), seat)
    }

    /// Like [`Position::at`], for the table's earlier state after `turns` turns.
    #[inline(always)]
    pub(crate) fn earlier(
        rules: &'a Arc<Rules>,
        table: &'a Table,
        (state, turns): (&'a State, usize),
        seat: Seat,
    ) -> Position<'a> {
        Position {
            sight: state.sight_to_move(rules, seat),
            table: table.number,
            turns,
            source: Source::Table(rules, table, state),
        }
    }

    /// The rules of the hand.
    #[inline]
    pub fn rules(&self) -> &'a Arc<Rules> {
        match self.source {
            Source::View(view) => &view.rules,
            Source::Table(rules, ..) => rules,
        }
    }

    /// All that the seat knows.
    pub fn view(&self) -> View {
        match self.source {
            Source::View(view) => view.clone(),
            Source::Table(rules, table, _) => table.view(rules, self.turns, self.sight.seat),
        }
    }

    /// The turns from number `first` on. They can include offers that other seats declined.
    #[inline]
    pub(crate) fn turns_from(&self, first: usize) -> impl DoubleEndedIterator<Item = LoggedTurn> {
        (first..self.turns).map(|number| match self.source {
            Source::View(view) => (&view.transcript.turns[number]).into(),
            Source::Table(_, table, _) => table.turns[number],
        })
    }

    /// The seat and the cards of each turn that this seat saw. A pass has no cards.
    #[inline]
    pub fn history(&self) -> impl DoubleEndedIterator<Item = (Seat, CardSet)> {
        let seen = self.turns_from(0).filter(|turn| turn.is_seen_by(self.sight.seat));
        seen.map(|turn| (turn.seat(), turn.cards()))
    }

    /// Every hand, for a critic: in a sampled deal, or for the owner of a `BatchEnv`. None in play.
    #[inline]
    pub fn shown_hands(&self) -> Option<&'a [CardSet; MAX_SEATS]> {
        match self.source {
            Source::Table(_, table, state) if table.shows_hands => Some(state.hands()),
            _ => None,
        }
    }

    /// Writes [`View::observation`], without making the view.
    #[inline(always)]
    pub fn write_observation(&self, cpu: impl Cpu, out: &mut [u8; OBSERVATION_SIZE]) {
        match self.source {
            Source::View(view) => *out = view.observation(),
            Source::Table(_, table, state)
                if self.saw_cards(table) && state.reshuffling().0 > 0 =>
            {
                *out = self.view().observation();
            }
            Source::Table(rules, _, state) => {
                encode::observation(cpu, rules, (state, self.sight.seat), &self.known(), out);
            }
        }
    }

    /// [`View::known`], without making the view.
    #[inline(always)]
    pub fn known(&self) -> [CardSet; MAX_SEATS] {
        match self.source {
            Source::View(view) => view.known,
            Source::Table(_, table, _) if !self.saw_cards(table) => Default::default(),
            // Which of those cards were reshuffled is known only from the full turns.
            Source::Table(_, _, state) if state.reshuffling().0 > 0 => self.view().known,
            Source::Table(rules, table, state) => {
                state.known_hands(self.sight.seat, table.deal.known_to(rules, self.sight.seat))
            }
        }
    }

    /// Whether the deal showed this seat some cards of another hand.
    #[inline]
    fn saw_cards(&self, table: &Table) -> bool {
        table.has_shown_cards && !table.deal.known_to(self.rules(), self.sight.seat).is_empty()
    }

    /// The table with all its cards, for this project's own trainer and critic.
    #[doc(hidden)]
    #[inline]
    pub fn open_table(&self) -> Option<&'a Table> {
        match self.source {
            Source::View(_) => None,
            Source::Table(_, table, _) => Some(table),
        }
    }

    /// The same moment with no past turns, as if it had been set up.
    #[doc(hidden)]
    pub fn without_history(self) -> Position<'a> {
        Position { turns: 0, ..self }
    }
}
