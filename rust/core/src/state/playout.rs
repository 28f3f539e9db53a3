//! Uniformly random play, which is the engine's hottest loop.

use super::State;
use crate::cpu::Cpu;
use crate::moves::groups::{Group, Pairs, Singles};
use crate::{Card, CardSet, Kind, Play, Rng, Rules};

impl State {
    /// Plays the hand to its end, exactly as [`Choices::random`](crate::Choices::random) at every turn would.
    #[inline(always)]
    pub fn play_out_randomly(&mut self, rules: &Rules, cpu: impl Cpu, rng: &mut Rng) {
        while let Some(choices) = self.choices(rules) {
            self.play_unchecked(rules, choices.random(rules, cpu, rng));
            if !rules.has_plain_tricks || self.is_over() {
                continue;
            }
            match self.trick.table.kind() {
                Kind::Single => self.answer_randomly(
                    rules,
                    rng,
                    #[inline(always)]
                    |hand, table, rng| {
                        let table = Card(table.cards().0.trailing_zeros() as u8);
                        rules.single(pick_or_pass(Singles(hand & rules.above(table)), cpu, rng))
                    },
                ),
                Kind::Pair => self.answer_randomly(
                    rules,
                    rng,
                    #[inline(always)]
                    |hand, table, rng| {
                        let pairs = Pairs::of(hand).touching(rules.above_strength(table.grade()));
                        rules.pair(pick_or_pass(pairs, cpu, rng))
                    },
                ),
                _ => {}
            }
        }
    }

    /// Takes turns until one has consequences. With plain tricks, the turns before it change only
    /// the hands and the trick, which stays in registers.
    #[inline(always)]
    fn answer_randomly(
        &mut self,
        rules: &Rules,
        rng: &mut Rng,
        answer: impl Fn(CardSet, Play, &mut Rng) -> Play,
    ) {
        let mut trick = self.trick;
        loop {
            let seat = trick.next;
            let hand = self.hands[seat];
            let play = answer(hand, trick.table, rng);
            self.turns += 1;
            self.lay_down(seat, play.cards());
            trick.take(seat, play);
            if hand == play.cards() || trick.waiting.is_empty() {
                self.trick = trick;
                return self.settle(rules, seat, play);
            }
        }
    }
}

#[inline(always)]
fn pick_or_pass(group: impl Group, cpu: impl Cpu, rng: &mut Rng) -> CardSet {
    group.nth(cpu, rng.below(group.count() + 1))
}
