//! Uniformly random play, which is the engine's hottest loop.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use super::{State, Trick};
use crate::cpu::Cpu;
use crate::moves::groups::{Group, Pairs, Singles};
use crate::{Card, CardSet, Choices, Kind, Play, Rng, Rules, Seat, on_cpu};

impl State {
    /// Plays the hand to its end, exactly as [`Choices::random`] at every turn would.
    #[inline(always)]
    pub fn play_out_randomly(&mut self, rules: &Rules, cpu: impl Cpu, rng: &mut Rng) {
        while let Some(choices) = self.choices(rules) {
            let mut play = choices.random(rules, cpu, rng);
            if rules.has_plain_tricks && self.trick.table.is_pass() && play.kind() <= Kind::Pair {
                play = rules.read(on_cpu!(cpu, self.play_small_tricks(rules, cpu, rng, play)));
            }
            self.play_unchecked(rules, play);
        }
    }

    /// From a lead of a single or a pair, plays plain tricks, which change nothing but the hands. It
    /// stops before a larger lead or a seat's last cards, and returns those cards, still to be played.
    #[inline(always)]
    fn play_small_tricks(
        &mut self,
        rules: &Rules,
        cpu: impl Cpu,
        rng: &mut Rng,
        first: Play,
    ) -> CardSet {
        let (before, mut leader, mut stream) = (self.hands, self.trick.next, rng.clone());
        let mut lead = first.cards();
        let (seat, cards) = loop {
            let end = match lead.len() {
                1 => self.play_trick::<OfSingles>(rules, cpu, &mut stream, leader, lead),
                2 => self.play_trick::<OfPairs>(rules, cpu, &mut stream, leader, lead),
                _ => ControlFlow::Break((leader, lead)),
            };
            match end {
                ControlFlow::Continue(winner) => leader = winner,
                ControlFlow::Break(turn) => break turn,
            }
            lead = random_lead(rules, cpu, self.hands[leader], &mut stream);
        };
        for seat in Seat::ALL {
            self.played[seat] |= before[seat] - self.hands[seat];
        }
        // Each turn takes one word. That of the first was taken before, and the last is not yet made.
        self.turns += stream.words_since(rng) as u32;
        (self.trick, *rng) = (Trick::led_by(seat, self.active, self.trick.rotation), stream);
        cards
    }

    /// Goes on with the trick's winner, or breaks with a turn that would empty a hand.
    #[inline(always)]
    fn play_trick<Size: SmallTrick>(
        &mut self,
        rules: &Rules,
        cpu: impl Cpu,
        rng: &mut Rng,
        leader: Seat,
        lead: CardSet,
    ) -> ControlFlow<(Seat, CardSet), Seat> {
        let (active, rotation) = (self.active, self.trick.rotation);
        let in_play: CardSet = self.hands.into_iter().collect();
        let (mut seat, mut hand, mut cards) = (leader, self.hands[leader], lead);
        // The seats that have yet to answer, as their number and their cards.
        let (mut waiting, mut rivals) = (0, CardSet::EMPTY);
        let (mut owner, mut above) = (leader, CardSet::NATURALS);
        loop {
            if hand == cards {
                return ControlFlow::Break((seat, cards));
            }
            self.hands[seat] = hand - cards;
            let passed = cards.is_empty();
            owner = select_unpredictable(passed, owner, seat);
            above = select_unpredictable(passed, above, Size::above(rules, cards));
            waiting = select_unpredictable(passed, waiting, active.len()) - 1;
            rivals = select_unpredictable(passed, rivals, in_play) - hand;
            // If none of them can answer, all their passes are settled at once.
            if Size::answers(rivals, above).count() == 0 {
                rng.skip(waiting);
                return ControlFlow::Continue(owner);
            }
            seat = active.after(seat, rotation);
            hand = self.hands[seat];
            let answers = Size::answers(hand, above);
            cards = answers.nth(cpu, rng.below(answers.count() + 1));
        }
    }
}

/// With the table and the lack of jokers known here, much of the generator compiles away.
#[inline(always)]
fn random_lead(rules: &Rules, cpu: impl Cpu, hand: CardSet, rng: &mut Rng) -> CardSet {
    let choices = Choices::plays(rules, hand.naturals(), Play::PASS);
    choices.nth(rules, cpu, rng.below(choices.count(rules, cpu)))
}

trait SmallTrick {
    /// The cards that are higher than all of a play's.
    fn above(rules: &Rules, cards: CardSet) -> CardSet;
    /// A group whose `nth(count)` is no cards, which stands for the pass.
    fn answers(hand: CardSet, above: CardSet) -> impl Group;
}

struct OfSingles;

impl SmallTrick for OfSingles {
    #[inline(always)]
    fn above(rules: &Rules, cards: CardSet) -> CardSet {
        rules.above(Card(cards.0.trailing_zeros() as u8))
    }

    #[inline(always)]
    fn answers(hand: CardSet, above: CardSet) -> impl Group {
        Singles(hand & above)
    }
}

struct OfPairs;

impl SmallTrick for OfPairs {
    #[inline(always)]
    fn above(rules: &Rules, cards: CardSet) -> CardSet {
        OfSingles::above(rules, cards)
            & OfSingles::above(rules, CardSet(cards.0 & cards.0.wrapping_sub(1)))
    }

    #[inline(always)]
    fn answers(hand: CardSet, above: CardSet) -> impl Group {
        Pairs::of(hand).touching(above)
    }
}
