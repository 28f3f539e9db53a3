//! The tables that one thread takes at a time.

use std::collections::TryReserveError;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{CardSet, MAX_SEATS, Rules, Seat, SeatSet, on_cpu, with_cpu};

use super::dealer::Dealer;
use super::slot::Slot;
use super::{EnvOptions, Position, StepSize};
use crate::seating::{Clock, Seating};
use crate::simulate::payoffs;
use crate::{Stopped, room_for, try_push};

/// The seat that a table waits for, and where its moves are. A finished table has neither.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Decision {
    pub seat: Option<Seat>,
    first_move: u32,
    pub move_count: u32,
}

impl Decision {
    /// Whether its table has a row in a step for these seats; None stands for all tables.
    #[inline]
    pub fn is_among(&self, seats: Option<SeatSet>) -> bool {
        seats.is_none_or(|seats| self.seat.is_some_and(|seat| seats.contains(seat)))
    }
}

#[derive(Debug)]
pub(super) struct Block {
    pub slots: Vec<Slot>,
    pub decisions: Vec<Decision>,
    moves: Vec<CardSet>,
    /// The tables whose hands the last step ended, with their payoffs.
    pub ended: Vec<(usize, [i64; MAX_SEATS])>,
    pub clock: Clock,
    /// The number of the last step that it began.
    pub step: u64,
}

impl Block {
    pub fn new(slots: Vec<Slot>) -> Result<Block, TryReserveError> {
        let mut decisions = room_for(slots.len())?;
        decisions.resize(slots.len(), Decision::default());
        let (moves, ended) = (Vec::new(), Vec::new());
        Ok(Block { slots, decisions, moves, ended, clock: Clock::default(), step: 0 })
    }

    #[inline]
    pub fn moves_of(&self, decision: &Decision) -> &[CardSet] {
        &self.moves[decision.first_move as usize..][..decision.move_count as usize]
    }

    /// None if the hand is over.
    #[inline(always)]
    pub fn position(&self, rules: &Rules, row: usize) -> Option<Position<'_>> {
        let decision = &self.decisions[row];
        Some(self.slots[row].position(rules, decision.seat?, self.moves_of(decision)))
    }

    /// Makes the caller's moves, if it has any yet, and plays on to its next decisions.
    pub fn advance(
        &mut self,
        options: &EnvOptions,
        dealer: &Dealer,
        seating: &mut Seating,
        actions: Option<&[i64]>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let rules = &*options.rules;
        self.slots.iter_mut().for_each(Slot::save_checkpoint);
        self.ended.clear();
        with_cpu!(|cpu| {
            if let Some(actions) = actions {
                self.act(cpu, rules, dealer, actions)?;
            }
            let is_automatic = options.skip_forced || !options.line_up.is_empty();
            for row in 0..self.slots.len() {
                let was_waiting = actions.is_none() || self.decisions[row].seat.is_some();
                if was_waiting && (is_automatic || self.slots[row].state.is_over()) {
                    self.play_on(row, options, dealer, seating, actions.is_some(), keep_going)?;
                }
            }
            Ok::<(), Stopped>(())
        })?;
        self.clock += seating.take_clock();
        Ok(self.list_moves(rules)?)
    }

    #[inline(always)]
    fn act(
        &mut self,
        _cpu: impl Cpu,
        rules: &Rules,
        dealer: &Dealer,
        actions: &[i64],
    ) -> Result<(), TryReserveError> {
        for ((slot, decision), &action) in self.slots.iter_mut().zip(&self.decisions).zip(actions) {
            if let Some(seat) = decision.seat {
                let cards = self.moves[decision.first_move as usize + action as usize];
                slot.play(rules, dealer, seat, rules.read(cards))?;
            }
        }
        Ok(())
    }

    /// Plays one table's bots and forced turns, and settles its hand if that ends.
    #[inline(never)]
    fn play_on(
        &mut self,
        row: usize,
        options: &EnvOptions,
        dealer: &Dealer,
        seating: &mut Seating,
        mut has_acted: bool,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let (rules, slot) = (&*options.rules, &mut self.slots[row]);
        let mut skip_forced = options.skip_forced;
        with_cpu!(|cpu| loop {
            let Some((seat, choices)) = slot.state.to_move().zip(slot.state.choices(rules)) else {
                if has_acted || !options.auto_reset {
                    try_push(&mut self.ended, (slot.number.table, payoffs(rules, &slot.state)))?;
                }
                if !options.auto_reset {
                    return Ok(());
                }
                // A hand in which the caller had no say is dropped. Some rules force every
                // move, so the next hand then stops at a forced turn too.
                skip_forced &= std::mem::take(&mut has_acted);
                slot.deal_next(rules, dealer);
                continue;
            };
            let mut rng = slot.streams[seat].clone();
            let view = || slot.game(&options.rules, dealer).view(seat);
            let play = match seating.choose(&slot.state, seat, view, &mut rng, keep_going)? {
                Some(play) => play,
                None if skip_forced && choices.count(rules, cpu) == 1 => {
                    on_cpu!(cpu, rules.read(choices.nth(rules, cpu, 0)))
                }
                None => return Ok(()),
            };
            slot.streams[seat] = rng;
            slot.play(rules, dealer, seat, play)?;
        })
    }

    pub fn list_moves(&mut self, rules: &Rules) -> Result<(), TryReserveError> {
        self.moves.clear();
        let mut result = Ok(());
        with_cpu!(|cpu| for (slot, decision) in self.slots.iter().zip(&mut self.decisions) {
            let first_move = self.moves.len() as u32;
            if let Some(choices) = slot.state.choices(rules) {
                choices.each(
                    rules,
                    cpu,
                    #[inline(always)]
                    |cards| {
                        if let Err(error) = try_push(&mut self.moves, cards) {
                            result = Err(error);
                        }
                    },
                );
            }
            let move_count = self.moves.len() as u32 - first_move;
            *decision = Decision { seat: slot.state.to_move(), first_move, move_count };
        });
        result
    }

    /// Its part of a step for these seats.
    pub fn size(&self, seats: Option<SeatSet>) -> StepSize {
        let chosen = self.decisions.iter().filter(|decision| decision.is_among(seats));
        chosen.fold(StepSize::default(), |size, each| StepSize {
            tables: size.tables + 1,
            moves: size.moves + each.move_count as usize,
        })
    }
}
