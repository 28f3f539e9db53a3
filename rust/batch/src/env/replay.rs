//! Recorded hands, as steps with a row for each turn.

use std::collections::{TryReserveError, VecDeque};
use std::sync::Arc;

use bigtwo_core::{CardSet, Game, MAX_SEATS, Play, Rules, with_cpu};
use bigtwo_search::{Interrupted, Partitioner};

use super::log::Log;
use super::slot::Slot;
use super::{Dealer, LoggedTurn, Opening, StepArrays, StepSize};
use crate::try_push;

/// Why recorded hands cannot be replayed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotReplayed {
    #[error("turn {} of game {game} is not a legal move", turn + 1)]
    Illegal { game: u64, turn: u32 },
    #[error("the moves of game {game} stop before it is over")]
    Unfinished { game: u64 },
    #[error(transparent)]
    NoMemory(#[from] TryReserveError),
}

struct Recorded {
    /// The game's number in error messages.
    number: u64,
    dealer: Dealer,
    turns_left: usize,
    payoffs: [i64; MAX_SEATS],
}

/// What a learner is to predict, with a row for each row of a step.
pub struct Targets<'a> {
    pub actions: &'a mut [i64],
    /// By seat, for the whole hand.
    pub payoffs: &'a mut [i64],
}

/// A queue of recorded hands. Their turns leave it in order, as rows of steps.
pub struct Replay {
    rules: Arc<Rules>,
    skip_forced: bool,
    hands: VecDeque<Recorded>,
    turns: VecDeque<LoggedTurn>,
    /// The table of the first hand in the queue, once that hand has begun.
    slot: Option<Slot>,
    log: Log,
    /// The legal moves of the last step, and for each of its rows the hand and its number of moves.
    moves: Vec<CardSet>,
    rows: Vec<(CardSet, usize)>,
}

impl Replay {
    pub fn new(rules: Arc<Rules>, skip_forced: bool, keys: bool) -> Result<Self, TryReserveError> {
        let (hands, turns, slot, moves, rows) = Default::default();
        Ok(Replay { rules, skip_forced, hands, turns, slot, log: Log::new(1, keys)?, moves, rows })
    }

    /// The number of turns in the queue.
    pub fn turns(&self) -> usize {
        self.turns.len()
    }

    /// Adds a hand that a seed dealt.
    pub fn add_dealt(
        &mut self,
        (number, seed): (u64, u64),
        moves: &[CardSet],
        payoffs: [i64; MAX_SEATS],
    ) -> Result<(), TryReserveError> {
        let dealer = Dealer { first_seed: seed, ..Dealer::default() };
        self.add(number, dealer, moves.iter().map(|cards| LoggedTurn(cards.mask())), payoffs)
    }

    /// Adds a game that is over, under these rules.
    pub fn add_game(
        &mut self,
        game: &Game,
        payoffs: [i64; MAX_SEATS],
    ) -> Result<(), TryReserveError> {
        let first_opening = Some(Arc::new(Opening::of(game, None)));
        let dealer = Dealer { first_opening, ..Dealer::default() };
        self.add(0, dealer, game.history().iter().map(LoggedTurn::from), payoffs)
    }

    fn add(
        &mut self,
        number: u64,
        dealer: Dealer,
        turns: impl ExactSizeIterator<Item = LoggedTurn>,
        payoffs: [i64; MAX_SEATS],
    ) -> Result<(), TryReserveError> {
        self.hands.try_reserve(1)?;
        self.turns.try_reserve(turns.len())?;
        self.hands.push_back(Recorded { number, dealer, turns_left: turns.len(), payoffs });
        self.turns.extend(turns);
        Ok(())
    }

    /// Fills the arrays that have a row for each table, until they are full or the queue is empty.
    /// [`Replay::write_moves`] then fills the others.
    pub fn write_tables(
        &mut self,
        arrays: &mut StepArrays,
        targets: Targets,
    ) -> Result<StepSize, NotReplayed> {
        let Replay { rules, skip_forced, hands, turns, slot: begun, log, moves, rows } = self;
        let (rules, players) = (&**rules, rules.players());
        let latest = &mut Vec::new();
        moves.clear();
        rows.clear();
        with_cpu!(|cpu| {
            while let Some(hand) = hands.front_mut() {
                let slot = begun.get_or_insert_with(|| {
                    log.clear(0);
                    Slot::new(rules, hand.dealer.clone(), None, log.keys.first_mut())
                });
                while hand.turns_left > 0 {
                    let (row, first_move) = (rows.len(), moves.len());
                    if row == arrays.seats.len() {
                        return Ok(());
                    }
                    let turn = turns.pop_front().unwrap_or_default();
                    hand.turns_left -= 1;
                    if let Some(choices) = slot.state.choices(rules) {
                        choices.append(rules, cpu, moves)?;
                    }
                    let (legal, cards) = (&moves[first_move..], turn.cards());
                    let found = legal.iter().position(|&each| each == cards);
                    let Some((action, seat)) = found.zip(slot.state.to_move()) else {
                        return Err(NotReplayed::Illegal {
                            game: hand.number,
                            turn: slot.state.turns(),
                        });
                    };
                    if *skip_forced && legal.len() == 1 {
                        moves.pop();
                    } else {
                        try_push(rows, (slot.state.hands()[seat], legal.len()))?;
                        (arrays.seats[row], arrays.move_ends[row]) =
                            (seat.index() as i8, moves.len() as i64);
                        (arrays.tables[row], targets.actions[row]) =
                            (slot.table_number as i64, action as i64);
                        let payoffs = targets.payoffs[row * players..][..players].iter_mut();
                        payoffs.zip(hand.payoffs).for_each(|(cell, payoff)| *cell = payoff);
                        arrays.write_observation(cpu, rules, row, (slot, Some(seat)));
                        arrays.write_optional(
                            cpu,
                            rules,
                            row,
                            (slot, Some(seat)),
                            (log, 0),
                            latest,
                        );
                    }
                    match turn.is_announced() {
                        true if cards.is_empty() => slot.play(rules, (log, 0), Play::PASS),
                        true => slot.play(rules, (log, 0), rules.read(cards)),
                        false => slot.play_unannounced(rules, (log, 0), rules.read(cards)),
                    }?;
                }
                if !slot.state.is_over() {
                    return Err(NotReplayed::Unfinished { game: hand.number });
                }
                *begun = None;
                hands.pop_front();
            }
            Ok(())
        })?;
        Ok(StepSize { tables: rows.len(), moves: moves.len() })
    }

    /// Fills the arrays that have a row for each move.
    pub fn write_moves(
        &self,
        arrays: &mut StepArrays,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interrupted> {
        arrays.moves.iter_mut().zip(&self.moves).for_each(|(cell, cards)| *cell = cards.mask());
        let mut moves = &self.moves[..];
        let rows = self
            .rows
            .iter()
            .map(|&(hand, count)| (hand, moves.split_off(..count).unwrap_or_default()));
        arrays.write_move_features(
            &self.rules,
            rows,
            &mut Partitioner::new(&self.rules),
            keep_going,
        )
    }
}
