//! One table of an environment.

use std::collections::TryReserveError;
use std::sync::Arc;

use bigtwo_core::{CardSet, Deal, Game, IllegalMove, MAX_SEATS, Play, Rules, Seat, State};

use super::dealer::{Dealer, HandNumber};
use super::{LoggedTurn, Position};
use crate::seating::{Streams, streams};
use crate::try_push;

/// Where a table stood before its bots, its forced turns or its next deal.
#[derive(Debug)]
struct Checkpoint {
    hand: u64,
    turns: usize,
    streams: Streams,
}

#[derive(Debug)]
pub(super) struct Slot {
    pub state: State,
    /// The cards that each seat saw go to a hand, and that have not been played since.
    seen: [CardSet; MAX_SEATS],
    /// The turns of the hand, from `first_turn` on. Those before it are the last hand's, which
    /// stay until the step that ended it can no longer be undone.
    log: Vec<LoggedTurn>,
    first_turn: usize,
    pub number: HandNumber,
    pub streams: Streams,
    checkpoint: Checkpoint,
}

fn seen_in(rules: &Rules, deal: &Deal, turns: &[LoggedTurn]) -> [CardSet; MAX_SEATS] {
    let played: CardSet = turns.iter().map(|turn| turn.cards()).collect();
    let mut seen = [CardSet::EMPTY; MAX_SEATS];
    rules.seats().iter().for_each(|seat| seen[seat] = deal.known_to(rules, seat) - played);
    seen
}

impl Slot {
    /// A table in its first hand. If that was given, it stands at `state` after the turns of `log`.
    pub fn new(
        rules: &Rules,
        dealer: &Dealer,
        table: usize,
        state: Option<&State>,
        log: Vec<LoggedTurn>,
    ) -> Slot {
        let number = HandNumber { table, hand: 0 };
        let (deal, streams) = (dealer.opening(rules, number).deal, streams(dealer.seed(number)));
        Slot {
            state: state.copied().unwrap_or_else(|| State::new(rules, &deal)),
            seen: seen_in(rules, &deal, &log),
            checkpoint: Checkpoint { hand: 0, turns: log.len(), streams: streams.clone() },
            log,
            first_turn: 0,
            number,
            streams,
        }
    }

    pub fn deal_next(&mut self, rules: &Rules, dealer: &Dealer) {
        self.number.hand += 1;
        let seed = dealer.seed(self.number);
        let deal = Deal::seeded(rules, seed);
        (self.state, self.seen) = (State::new(rules, &deal), seen_in(rules, &deal, &[]));
        self.streams = streams(seed);
        self.log.truncate(self.checkpoint.turns);
        self.first_turn = self.log.len();
    }

    #[inline]
    pub fn turns(&self) -> &[LoggedTurn] {
        &self.log[self.first_turn..]
    }

    /// Makes a legal move.
    #[inline(always)]
    pub fn play(
        &mut self,
        rules: &Rules,
        dealer: &Dealer,
        play: Play,
    ) -> Result<(), TryReserveError> {
        let (seat, offers) = (self.state.to_move().unwrap_or_default(), self.state.offers());
        try_push(&mut self.log, LoggedTurn::new(seat, play.cards(), !offers.is_empty()))?;
        // A reshuffle can bring played cards into any hand.
        self.seen = self.seen.map(|seen| seen - play.cards());
        let reshuffles = dealer.given(self.number).map_or(&[][..], |given| &given.known_reshuffles);
        self.state.advance(rules, play, reshuffles);
        Ok(())
    }

    /// The cards that `seat` knows to be in each other hand.
    #[inline(always)]
    pub fn known(&self, seat: Seat) -> [CardSet; MAX_SEATS] {
        if self.seen[seat].is_empty() {
            return [CardSet::EMPTY; MAX_SEATS];
        }
        self.state.known_hands(seat, self.seen[seat])
    }

    /// The table as `seat`, which is to move, finds it.
    #[inline(always)]
    pub fn position<'a>(&'a self, rules: &Rules, seat: Seat, moves: &'a [CardSet]) -> Position<'a> {
        Position {
            sight: self.state.sight_to_move(rules, seat),
            known: self.known(seat),
            hands: self.state.hands(),
            moves,
            turns: self.turns(),
        }
    }

    pub fn game(&self, rules: &Arc<Rules>, dealer: &Dealer) -> Game {
        self.replayed(rules, dealer).expect("the moves were legal when they were made")
    }

    fn replayed(&self, rules: &Arc<Rules>, dealer: &Dealer) -> Result<Game, IllegalMove> {
        let mut game = dealer.opening(rules, self.number).game(rules);
        for turn in self.turns() {
            game.play(turn.cards(), turn.is_announced())?;
        }
        Ok(game)
    }

    /// Takes up hand `hand` after the turns of `log`.
    pub fn resume(
        &mut self,
        rules: &Arc<Rules>,
        dealer: &Dealer,
        hand: u64,
        log: Vec<LoggedTurn>,
    ) -> Result<(), IllegalMove> {
        (self.number.hand, self.log, self.first_turn) = (hand, log, 0);
        let game = self.replayed(rules, dealer)?;
        (self.state, self.seen) = (*game.state(), seen_in(rules, game.deal(), &self.log));
        Ok(())
    }

    /// Notes where the table stands, which is far less work than a copy of it.
    pub fn save_checkpoint(&mut self) {
        let streams = self.streams.clone();
        self.checkpoint = Checkpoint { hand: self.number.hand, turns: self.log.len(), streams };
    }

    pub fn drop_checkpoint(&mut self) {
        if self.first_turn > 0 {
            self.log.drain(..std::mem::take(&mut self.first_turn));
        }
    }

    /// Goes back to so many turns before the checkpoint.
    pub fn return_to_checkpoint(&mut self, rules: &Arc<Rules>, dealer: &Dealer, turns: usize) {
        let mut log = std::mem::take(&mut self.log);
        log.truncate(self.checkpoint.turns - turns);
        self.streams = self.checkpoint.streams.clone();
        self.resume(rules, dealer, self.checkpoint.hand, log)
            .expect("the moves were legal when they were made");
    }
}
