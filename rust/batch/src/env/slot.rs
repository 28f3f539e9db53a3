//! One table of an environment. Its turns are in its block's [`Log`], at its row.

use std::collections::TryReserveError;
use std::sync::Arc;

use bigtwo_core::{CardSet, Deal, Game, IllegalMove, MAX_SEATS, Play, Rules, Seat, State, Turn};

use super::dealer::{Dealer, HandNumber};
use super::log::{Log, LoggedTurn, Turns};
use crate::seating::{Streams, streams};

/// Where a table stood before its bots, its forced turns or its next deal.
#[derive(Debug)]
struct Checkpoint {
    hand: u64,
    turn: usize,
    streams: Streams,
}

#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct Slot {
    /// Whether `seen` has had any cards in this hand.
    has_seen: bool,
    pub state: State,
    /// The cards that each seat saw go to a hand, and that have not been played since.
    seen: [CardSet; MAX_SEATS],
    pub number: HandNumber,
    pub streams: Streams,
    checkpoint: Checkpoint,
}

impl Slot {
    /// An ordinary turn reads only its first two cache lines.
    pub const BUSY_BYTES: usize = 128;

    /// A table in its first hand. If that was given, it stands where that game does.
    pub fn new(rules: &Rules, dealer: &Dealer, table: usize, given: Option<&Game>) -> Slot {
        let number = HandNumber { table, hand: 0 };
        let (deal, streams) = (dealer.opening(rules, number).deal, streams(dealer.seed(number)));
        let mut slot = Slot {
            has_seen: false,
            state: given.map_or_else(|| State::new(rules, &deal), |game| *game.state()),
            seen: Default::default(),
            checkpoint: Checkpoint { hand: 0, turn: 0, streams: streams.clone() },
            number,
            streams,
        };
        slot.note_seen(rules, &deal, given.map_or(&[], Game::history));
        slot
    }

    fn note_seen(&mut self, rules: &Rules, deal: &Deal, turns: &[Turn]) {
        let played: CardSet = turns.iter().map(|turn| turn.play.cards()).collect();
        rules.seats().iter().for_each(|seat| self.seen[seat] = deal.known_to(rules, seat) - played);
        self.has_seen = self.seen != [CardSet::EMPTY; MAX_SEATS];
    }

    pub fn deal_next(&mut self, rules: &Rules, dealer: &Dealer, (log, row): (&mut Log, usize)) {
        self.number.hand += 1;
        let seed = dealer.seed(self.number);
        let deal = Deal::seeded(rules, seed);
        (self.state, self.streams) = (State::new(rules, &deal), streams(seed));
        self.note_seen(rules, &deal, &[]);
        log.begin_hand(row, self.checkpoint.turn);
    }

    /// Makes a legal move.
    #[inline(always)]
    pub fn play(
        &mut self,
        rules: &Rules,
        dealer: &Dealer,
        (log, row): (&mut Log, usize),
        play: Play,
    ) -> Result<(), TryReserveError> {
        let (seat, offers) = (self.state.to_move().unwrap_or_default(), self.state.offers());
        log.push(row, LoggedTurn::new(seat, play.cards(), !offers.is_empty()))?;
        if self.has_seen {
            // A reshuffle can bring played cards into any hand.
            self.seen = self.seen.map(|seen| seen - play.cards());
        }
        let given = if rules.options().reshuffle { dealer.given(self.number) } else { None };
        self.state.advance(rules, play, given.map_or(&[], |given| &given.known_reshuffles));
        Ok(())
    }

    /// The cards that `seat` knows to be in each other hand.
    #[inline(always)]
    pub fn known(&self, seat: Seat) -> [CardSet; MAX_SEATS] {
        if !self.has_seen {
            return [CardSet::EMPTY; MAX_SEATS];
        }
        self.state.known_hands(seat, self.seen[seat])
    }

    pub fn game(&self, rules: &Arc<Rules>, dealer: &Dealer, turns: Turns) -> Game {
        self.replayed(rules, dealer, turns).expect("the moves were legal when they were made")
    }

    fn replayed(
        &self,
        rules: &Arc<Rules>,
        dealer: &Dealer,
        turns: Turns,
    ) -> Result<Game, IllegalMove> {
        let mut game = dealer.opening(rules, self.number).game(rules);
        for turn in turns.iter() {
            game.play(turn.cards(), turn.is_announced())?;
        }
        Ok(game)
    }

    /// Takes up hand `hand` after some turns.
    pub fn resume(
        &mut self,
        rules: &Arc<Rules>,
        dealer: &Dealer,
        hand: u64,
        turns: Turns,
    ) -> Result<(), IllegalMove> {
        self.number.hand = hand;
        let game = self.replayed(rules, dealer, turns)?;
        self.state = *game.state();
        self.note_seen(rules, game.deal(), game.history());
        Ok(())
    }

    /// Notes where the table stands, before turn `turn`. That is far less work than a copy of it.
    pub fn save_checkpoint(&mut self, turn: usize) {
        self.checkpoint =
            Checkpoint { hand: self.number.hand, turn, streams: self.streams.clone() };
    }

    /// Goes back to so many turns before the checkpoint.
    pub fn return_to_checkpoint(
        &mut self,
        rules: &Arc<Rules>,
        dealer: &Dealer,
        (log, row): (&mut Log, usize),
        turns: usize,
    ) {
        log.rewind(row, self.checkpoint.turn - turns);
        self.streams = self.checkpoint.streams.clone();
        self.resume(rules, dealer, self.checkpoint.hand, log.turns(row))
            .expect("the moves were legal when they were made");
    }
}
