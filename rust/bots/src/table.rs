//! One hand that the driver is playing.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bigtwo_core::cpu::prefetch;
use bigtwo_core::{
    Deal, Game, MAX_SEATS, Play, Rng, Rules, Seat, SeatSet, State, Stock, Turn, View, derive_seed,
};

use crate::LoggedTurn;

/// A number that no other hand of this process has.
pub fn new_table_number() -> u64 {
    new_table_numbers(1).start
}

/// A range of `count` such numbers.
pub fn new_table_numbers(count: usize) -> Range<u64> {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let first = NEXT.fetch_add(count as u64, Ordering::Relaxed);
    first..first + count as u64
}

/// Each seat's player has a random stream of its own, which starts afresh with each hand.
pub fn streams(seed: u64) -> [Rng; MAX_SEATS] {
    [0, 1, 2, 3].map(|seat| Rng::new(derive_seed(seed, seat)))
}

/// A hand and its players. A table is reused for hand after hand, and keeps its buffers.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Table {
    /// Where the hand stands.
    pub state: State,
    /// For each seat, its player's place in the driver's list. With none, the driver stops there.
    pub players: [Option<u32>; MAX_SEATS],
    /// The hand's place in its run.
    pub index: usize,
    /// See [`Position::table`](crate::Position::table).
    pub number: u64,
    /// See [`streams`].
    pub streams: [Rng; MAX_SEATS],
    /// Whether an evaluator may see the hidden cards, as it may when they are sampled.
    pub shows_hands: bool,
    /// Whether moves are added to `turns`. That costs time, so it is off if no one reads them.
    pub keeps_turns: bool,
    /// The turns so far, if they are kept.
    pub turns: Vec<LoggedTurn>,
    pub(crate) forfeited: SeatSet,
    /// Whether its deal showed some seat cards of another hand.
    pub(crate) has_shown_cards: bool,
    known_reshuffles: Vec<Stock>,
    pub(crate) deal: Deal,
}

impl Table {
    /// A table with no players, and a placeholder deal.
    pub fn new(rules: &Rules, keeps_turns: bool) -> Table {
        let deal = Deal::seeded(rules, 0);
        Table {
            state: State::new(rules, &deal),
            players: [None; MAX_SEATS],
            index: 0,
            number: 0,
            streams: streams(0),
            shows_hands: false,
            keeps_turns,
            turns: Vec::new(),
            forfeited: SeatSet::EMPTY,
            has_shown_cards: true,
            deal,
            known_reshuffles: Vec::new(),
        }
    }

    /// Starts a hand, whose first reshuffles give those stocks.
    #[inline]
    pub fn start(&mut self, rules: &Rules, deal: &Deal, known_reshuffles: &[Stock]) {
        self.resume(&State::new(rules, deal), known_reshuffles);
        self.set_deal(deal);
    }

    /// Sets the deal of a [resumed](Table::resume) hand. The caller puts its past turns in `turns`.
    #[inline]
    pub fn set_deal(&mut self, deal: &Deal) {
        (self.deal, self.has_shown_cards) =
            (*deal, deal.spares.is_some() || deal.tribute.is_some());
    }

    /// Goes on from a state with no past, for players that read no history.
    #[inline]
    pub fn resume(&mut self, state: &State, known_reshuffles: &[Stock]) {
        self.state = *state;
        self.turns.clear();
        self.known_reshuffles.clear();
        self.known_reshuffles.extend_from_slice(known_reshuffles);
    }

    /// Goes on from a game.
    pub fn load(&mut self, game: &Game) {
        self.resume(game.state(), game.known_reshuffles());
        self.turns.extend(game.history().iter().map(LoggedTurn::from));
        self.set_deal(game.deal());
    }

    /// Goes on from the hand at another table.
    #[inline]
    pub fn copy_hand(&mut self, other: &Table) {
        self.resume(&other.state, &other.known_reshuffles);
        if self.keeps_turns {
            self.turns.extend_from_slice(&other.turns);
            self.set_deal(&other.deal);
        }
    }

    /// Makes a move that must be legal.
    #[inline(always)]
    pub fn play(&mut self, rules: &Rules, play: Play, announce: bool) {
        if !announce {
            return self.play_unannounced(rules, play);
        }
        if self.keeps_turns {
            self.turns.push(LoggedTurn::in_state(&self.state, play.cards()));
        }
        self.state.advance(rules, play, &self.known_reshuffles);
    }

    #[cold]
    fn play_unannounced(&mut self, rules: &Rules, play: Play) {
        let (seat, reshuffles) = (self.state.to_move().unwrap_or_default(), &self.known_reshuffles);
        let turn = Turn::take(&mut self.state, rules, seat, play, false, reshuffles);
        self.turns.push((&turn).into());
    }

    /// What a seat knew after so many turns. The table must have kept every turn since the deal.
    pub fn view(&self, rules: &Arc<Rules>, turns: usize, seat: Seat) -> View {
        let mut state = State::new(rules, &self.deal);
        let take = |turn: &LoggedTurn| {
            let (play, announce) = (rules.read(turn.cards()), turn.is_announced());
            Turn::take(&mut state, rules, turn.seat(), play, announce, &self.known_reshuffles)
        };
        let turns: Vec<Turn> = self.turns[..turns].iter().map(take).collect();
        View::of(rules, &self.deal, &turns, &state, seat)
    }

    /// Prefetches the fields that a turn reads.
    #[inline]
    pub(crate) fn fetch(&self) {
        prefetch(std::ptr::from_ref(self).addr(), std::mem::offset_of!(Table, deal));
    }

    /// Prefetches the memory that the next turns will be written to.
    #[inline]
    pub(crate) fn fetch_next_turns(&self) {
        prefetch(self.turns.as_ptr_range().end.addr(), 1);
    }

    /// The hand so far. The table must have kept every turn since the deal.
    pub fn game(&self, rules: &Arc<Rules>) -> Game {
        let mut game =
            Game::with_reshuffles(rules.clone(), self.deal, self.known_reshuffles.clone())
                .expect("the deal has been played from");
        for turn in &self.turns {
            game.play(turn.cards(), turn.is_announced()).expect("the move was legal");
        }
        game
    }
}
