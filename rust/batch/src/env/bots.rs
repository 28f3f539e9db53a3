//! The bots' turns at an environment's tables, which the driver plays.

use bigtwo_bots::{Bot, Hands, NEGLIGIBLE_LOGIT, Position, Seated, Table, check};
use bigtwo_core::{CardSet, Play};

use super::block::Block;
use super::rows::MOST_TABLES;
use super::{BatchEnv, EnvOptions};
use crate::simulate::payoffs;
use crate::{Stopped, front, room_for};

/// Lends the driver each table that waits for a bot, until no table waits.
pub(super) struct BotTurns<'a> {
    options: &'a EnvOptions,
    blocks: &'a mut [Block],
    /// No block before this one has a table that waits.
    first_waiting: usize,
    with_history: bool,
}

impl<'a> BotTurns<'a> {
    pub fn new(options: &'a EnvOptions, blocks: &'a mut [Block]) -> Self {
        let with_history = options.line_ups.reads_history();
        BotTurns { options, blocks, first_waiting: 0, with_history }
    }
}

impl Hands for BotTurns<'_> {
    fn start(&mut self, table: &mut Table) -> Result<bool, Stopped> {
        while let Some(block) = self.blocks.get_mut(self.first_waiting) {
            if let Some(row) = block.for_bots.next() {
                block.slots[row].lend(
                    &self.options.rules,
                    block.log.turns(row),
                    self.with_history,
                    table,
                );
                table.index = self.first_waiting * MOST_TABLES + row;
                table.players = self.options.line_ups.line_ups[0];
                return Ok(true);
            }
            self.first_waiting += 1;
        }
        Ok(false)
    }

    fn finish(&mut self, table: &Table, _: &mut [Seated]) -> Result<(), Stopped> {
        let (index, row) = (table.index / MOST_TABLES, table.index % MOST_TABLES);
        let block = &mut self.blocks[index];
        block.slots[row].take_back(&self.options.rules, table, (&mut block.log, row))?;
        block.play_on(row, self.options)?;
        if block.for_bots.contains(row) {
            self.first_waiting = self.first_waiting.min(index);
        }
        Ok(())
    }
}

impl BatchEnv {
    /// Writes a bot's logit for each move of the present step. If it has a critic, which sees all
    /// hands, this also writes each table's values by seat, and returns true.
    pub fn evaluate(
        &self,
        bot: &Bot,
        mut logits: &mut [f32],
        values: &mut [f32],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<bool, Stopped> {
        let (rules, players, mut has_values) = (self.rules(), self.rules().players(), false);
        let mut policy = bot.policy(rules).ok_or_else(|| Stopped::failed("it has no evaluator"))?;
        let mut waiting = room_for(self.tables)?;
        for (table, values) in values.chunks_mut(players).enumerate() {
            let (block, row) = self.place_of(table);
            let state = &block.slots[row].state;
            if let Some(seat) = state.to_move() {
                waiting.push((block, row, seat, values));
            } else {
                values.iter_mut().zip(payoffs(rules, state)).for_each(|(a, b)| *a = b as f32);
            }
        }
        let size = bot.evaluator_batch_size().unwrap_or(MOST_TABLES).min(waiting.len()).max(1);
        let mut tables = room_for(size)?;
        tables.resize(size, Table::new(rules, bot.reads_history()));
        for batch in waiting.chunks_mut(size) {
            check(keep_going)?;
            let mut positions = room_for(batch.len())?;
            for ((block, row, seat, _), table) in batch.iter().zip(&mut tables) {
                block.slots[*row].lend(rules, block.log.turns(*row), bot.reads_history(), table);
                table.shows_hands = true;
                positions.push(Position::at(rules, table, *seat));
            }
            let scores = policy.all_scores(&positions, keep_going)?;
            for (index, (block, row, _, values)) in batch.iter_mut().enumerate() {
                let moves = block.moves_of(&block.decisions[*row]);
                write_logits(scores.row_mut(index), moves, front(&mut logits, moves.len()));
                if let Some(found) = scores.values.get(index) {
                    values.copy_from_slice(&found[..players]);
                    has_values = true;
                }
            }
            for (block, row, _, values) in batch {
                let Some(found) = policy.critique(&block.slots[*row].state) else { break };
                values.copy_from_slice(&found[..players]);
                has_values = true;
            }
        }
        Ok(has_values)
    }
}

/// A built-in bot may score only some of the legal moves, in an order of its own.
fn write_logits(scored: &mut [(Play, f32)], moves: &[CardSet], logits: &mut [f32]) {
    if scored.iter().map(|(play, _)| play.cards()).eq(moves.iter().copied()) {
        return logits.iter_mut().zip(scored).for_each(|(logit, each)| *logit = each.1);
    }
    let mask = |(play, _): &(Play, f32)| play.cards().mask();
    scored.sort_unstable_by_key(mask);
    let best = scored.iter().map(|each| each.1).fold(f32::MIN, f32::max);
    for (cards, logit) in moves.iter().zip(logits) {
        let place = scored.binary_search_by_key(&cards.mask(), mask);
        *logit = place.map_or(best + NEGLIGIBLE_LOGIT, |place| scored[place].1);
    }
}
