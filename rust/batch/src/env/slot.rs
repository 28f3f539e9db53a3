//! One table of an environment. Its turns are in its block's [`Log`], at its row.

use std::collections::TryReserveError;
use std::sync::Arc;

use bigtwo_bots::{Table, new_table_number, streams};
use bigtwo_core::options::DrawOnPass;
use bigtwo_core::{
    CardSet, Deal, Game, IllegalMove, MAX_SEATS, Play, Rng, Rules, Seat, State, Turn,
};

use super::dealer::Dealer;
use super::keys::Keys;
use super::log::{Log, LoggedTurn, Turns};

type Streams = [Rng; MAX_SEATS];

/// A table's position before its bots' turns, its forced turns or its next deal.
#[derive(Clone, Debug)]
struct Checkpoint {
    hand: u64,
    table_number: u64,
    turn: usize,
    streams: Streams,
}

#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Slot {
    /// Whether `seen` has had any cards in this hand.
    has_seen: bool,
    /// Whether a turn must also update `seen` or the table's [`Keys`].
    is_followed: bool,
    pub state: State,
    /// The cards that each seat saw go to a hand, and that have not been played since.
    seen: [CardSet; MAX_SEATS],
    pub dealer: Dealer,
    /// See [`Position::table`](bigtwo_bots::Position::table).
    pub table_number: u64,
    pub streams: Streams,
    checkpoint: Checkpoint,
}

impl Slot {
    /// An ordinary turn reads only a slot's first two cache lines.
    pub const BUSY_BYTES: usize = 128;

    /// A table in the dealer's present hand: at its start, or where a game of that hand stands.
    pub fn new(
        rules: &Rules,
        dealer: Dealer,
        so_far: Option<&Game>,
        keys: Option<&mut Keys>,
    ) -> Slot {
        let (deal, streams) = (dealer.deal(rules), streams(dealer.seed()));
        let mut slot = Slot {
            has_seen: false,
            is_followed: false,
            state: so_far.map_or_else(|| State::new(rules, &deal), |game| *game.state()),
            seen: Default::default(),
            checkpoint: Checkpoint { hand: 0, table_number: 0, turn: 0, streams: streams.clone() },
            dealer,
            table_number: new_table_number(),
            streams,
        };
        slot.note_past(rules, &deal, so_far.map_or(&[], Game::history), keys);
        slot
    }

    fn note_past(&mut self, rules: &Rules, deal: &Deal, turns: &[Turn], keys: Option<&mut Keys>) {
        let played: CardSet = turns.iter().map(|turn| turn.play.cards()).collect();
        rules.seats().iter().for_each(|seat| self.seen[seat] = deal.known_to(rules, seat) - played);
        self.has_seen = self.seen != [CardSet::EMPTY; MAX_SEATS];
        self.is_followed = self.has_seen || keys.is_some();
        if let Some(keys) = keys {
            *keys = Keys::of(rules, deal, turns);
        }
    }

    #[inline]
    fn follow(&mut self, turn: LoggedTurn, drawn: CardSet, keys: Option<&mut Keys>) {
        if self.has_seen {
            // A reshuffle can bring played cards into any hand.
            self.seen = self.seen.map(|seen| seen - turn.cards());
        }
        if let Some(keys) = keys {
            keys.add(turn, drawn);
        }
    }

    pub fn deal_next(&mut self, rules: &Rules, (log, row): (&mut Log, usize)) {
        self.dealer.hand += 1;
        self.table_number = new_table_number();
        let seed = self.dealer.seed();
        let deal = Deal::seeded(rules, seed);
        (self.state, self.streams) = (State::new(rules, &deal), streams(seed));
        self.note_past(rules, &deal, &[], log.keys.get_mut(row));
        log.begin_hand(row, self.checkpoint.turn);
    }

    /// Makes a legal move.
    #[inline(always)]
    pub fn play(
        &mut self,
        rules: &Rules,
        (log, row): (&mut Log, usize),
        play: Play,
    ) -> Result<(), TryReserveError> {
        let (seat, turn) = (
            self.state.to_move().unwrap_or_default(),
            LoggedTurn::in_state(&self.state, play.cards()),
        );
        log.push(row, turn)?;
        let reshuffles =
            if rules.options().reshuffle { self.dealer.known_reshuffles() } else { &[] };
        let held = self.state.hands()[seat];
        self.state.advance(rules, play, reshuffles);
        if self.is_followed {
            self.follow(turn, self.state.hands()[seat] - held, log.keys.get_mut(row));
        }
        Ok(())
    }

    /// Makes a legal move, without announcing a last card.
    pub fn play_unannounced(
        &mut self,
        rules: &Rules,
        (log, row): (&mut Log, usize),
        play: Play,
    ) -> Result<(), TryReserveError> {
        let (seat, reshuffles) =
            (self.state.to_move().unwrap_or_default(), self.dealer.known_reshuffles());
        let turn = Turn::take(&mut self.state, rules, seat, play, false, reshuffles);
        log.push(row, (&turn).into())?;
        self.follow((&turn).into(), turn.drawn, log.keys.get_mut(row));
        Ok(())
    }

    /// Sets a driver's table up with this hand and, if `with_history`, with its turns.
    pub fn lend(&self, rules: &Rules, turns: Turns, with_history: bool, table: &mut Table) {
        table.resume(&self.state, self.dealer.known_reshuffles());
        if with_history {
            table.set_deal(&self.dealer.deal(rules));
            table.turns.extend(turns.iter());
        }
        (table.number, table.streams) = (self.table_number, self.streams.clone());
    }

    /// Takes the hand back from a table that it was [lent](Slot::lend) to.
    pub fn take_back(
        &mut self,
        rules: &Rules,
        table: &Table,
        (log, row): (&mut Log, usize),
    ) -> Result<(), TryReserveError> {
        let made = (table.state.turns() - self.state.turns()) as usize;
        for &turn in &table.turns[table.turns.len() - made..] {
            if self.is_followed && rules.options().draw_on_pass != DrawOnPass::Off {
                // The draw is not logged, so replay the move to find it.
                self.play(rules, (log, row), rules.read(turn.cards()))?;
            } else {
                log.push(row, turn)?;
                self.follow(turn, CardSet::EMPTY, log.keys.get_mut(row));
            }
        }
        (self.state, self.streams) = (table.state, table.streams.clone());
        Ok(())
    }

    /// The cards that `seat` knows to be in each other hand.
    #[inline]
    pub fn known(&self, seat: Seat) -> [CardSet; MAX_SEATS] {
        if !self.has_seen {
            return [CardSet::EMPTY; MAX_SEATS];
        }
        self.state.known_hands(seat, self.seen[seat])
    }

    /// Its hand so far, and the seed that dealt it, if one did.
    pub fn game(&self, rules: &Arc<Rules>, turns: Turns) -> (Game, Option<u64>) {
        let (mut game, seed) = self.dealer.game(rules);
        play_turns(&mut game, turns.iter()).expect("the moves were legal when they were made");
        (game, seed)
    }

    /// Saves a checkpoint before turn `turn`. That is far cheaper than copying the slot.
    pub fn save_checkpoint(&mut self, turn: usize) {
        let (hand, table_number, streams) =
            (self.dealer.hand, self.table_number, self.streams.clone());
        self.checkpoint = Checkpoint { hand, table_number, turn, streams };
    }

    /// Goes back to `turns` turns before the checkpoint.
    pub fn return_to_checkpoint(
        &mut self,
        rules: &Arc<Rules>,
        (log, row): (&mut Log, usize),
        turns: usize,
    ) {
        log.rewind(row, self.checkpoint.turn - turns);
        self.streams = self.checkpoint.streams.clone();
        (self.table_number, self.dealer.hand) =
            (self.checkpoint.table_number, self.checkpoint.hand);
        let (game, _) = self.game(rules, log.turns(row));
        self.state = *game.state();
        self.note_past(rules, game.deal(), game.history(), log.keys.get_mut(row));
    }
}

pub(super) fn play_turns(
    game: &mut Game,
    mut turns: impl Iterator<Item = LoggedTurn>,
) -> Result<(), IllegalMove> {
    turns.try_for_each(|turn| game.play(turn.cards(), turn.is_announced()).map(drop))
}
