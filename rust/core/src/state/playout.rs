//! Uniformly random play, which is the engine's hottest loop.

use std::hint::select_unpredictable;

use super::{State, Trick};
use crate::cpu::Cpu;
use crate::moves::groups::{Group, Pairs, Singles};
use crate::{Card, CardSet, Choices, Play, Rng, Rules, on_cpu};

impl State {
    /// Plays the hand to its end, exactly as [`Choices::random`] at every turn would.
    #[inline(always)]
    pub fn play_out_randomly(&mut self, rules: &Rules, cpu: impl Cpu, rng: &mut Rng) {
        while !self.is_over() {
            if !(rules.has_plain_tricks && self.trick.table.is_pass()) {
                let Some(choices) = self.choices(rules) else { return };
                self.play_unchecked(rules, choices.random(rules, cpu, rng));
                continue;
            }
            let lead = self.random_plain_lead(rules, cpu, rng);
            match lead.len() {
                1 => self.play_trick::<OfSingles>(rules, cpu, rng, lead),
                2 => self.play_trick::<OfPairs>(rules, cpu, rng, lead),
                _ => self.play_unchecked(rules, rules.read(lead)),
            }
        }
    }

    /// With the table and the lack of jokers known here, much of the generator compiles away.
    #[inline(always)]
    fn random_plain_lead(&mut self, rules: &Rules, cpu: impl Cpu, rng: &mut Rng) -> CardSet {
        let mut choices = Choices::plays(rules, self.hands[self.trick.next].naturals(), Play::PASS);
        choices.bind_opening(rules, std::mem::take(&mut self.required));
        choices.nth(rules, cpu, rng.below(choices.count(rules, cpu)))
    }

    /// Takes turns, from the lead on, until one has consequences. With plain tricks, those before
    /// it change only the hands and the trick, which stays in registers.
    #[inline(always)]
    fn play_trick<Size: SmallTrick>(
        &mut self,
        rules: &Rules,
        cpu: impl Cpu,
        rng: &mut Rng,
        lead: CardSet,
    ) {
        let (seat, cards) = on_cpu!(cpu, {
            let Trick { next, contenders, rotation, .. } = self.trick;
            let (mut trick, mut stream, mut turns) =
                (Trick::led_by(next, contenders, rotation), rng.clone(), self.turns);
            let (mut seat, mut hand, mut cards, mut table) = (next, self.hands[next], lead, lead);
            let in_play: CardSet = self.hands.into_iter().collect();
            loop {
                turns += 1;
                self.lay_down(seat, cards);
                trick.take_turn(seat, cards.is_empty());
                table = select_unpredictable(cards.is_empty(), table, cards);
                if hand == cards || trick.waiting.is_empty() {
                    break;
                }
                // If no other seat can answer, all their passes are settled at once.
                if Size::answers(rules, in_play - self.hands[trick.owner], table).count() == 0 {
                    let passes = std::mem::take(&mut trick.waiting).len();
                    turns += passes as u32;
                    stream.skip(passes);
                    break;
                }
                (seat, hand) = (trick.next, self.hands[trick.next]);
                let answers = Size::answers(rules, hand, table);
                cards = answers.nth(cpu, stream.below(answers.count() + 1));
            }
            trick.table = Size::read(rules, table);
            (self.trick, *rng, self.turns) = (trick, stream, turns);
            (seat, cards)
        });
        self.settle(rules, seat, Play::select(cards.is_empty(), Play::PASS, self.trick.table));
    }
}

trait SmallTrick {
    /// A group whose `nth(count)` is no cards, which stands for the pass.
    fn answers(rules: &Rules, hand: CardSet, table: CardSet) -> impl Group;
    fn read(rules: &Rules, cards: CardSet) -> Play;
}

struct OfSingles;

impl SmallTrick for OfSingles {
    #[inline(always)]
    fn answers(rules: &Rules, hand: CardSet, table: CardSet) -> impl Group {
        Singles(hand & rules.above(Card(table.0.trailing_zeros() as u8)))
    }

    #[inline(always)]
    fn read(rules: &Rules, cards: CardSet) -> Play {
        rules.single(cards)
    }
}

struct OfPairs;

impl SmallTrick for OfPairs {
    #[inline(always)]
    fn answers(rules: &Rules, hand: CardSet, table: CardSet) -> impl Group {
        Pairs::of(hand).touching(rules.above_strength(rules.pair(table).grade()))
    }

    #[inline(always)]
    fn read(rules: &Rules, cards: CardSet) -> Play {
        rules.pair(cards)
    }
}
