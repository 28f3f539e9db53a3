//! Uniformly random play, which is the engine's hottest loop.
//!
//! Most turns only lay cards down or pass, whatever the options. The hand is *calm* while no turn
//! can do more than that, and then [`CalmTricks`] plays it. Other turns go through
//! [`State::advance`].

mod calm;
mod small;

use calm::CalmTricks;

use super::{State, Trick};
use crate::cpu::Cpu;
use crate::options::DrawOnPass;
use crate::{CardSet, Rng, Rules, Seat, on_cpu, with_cpu};

impl State {
    /// Plays the hand to its end, exactly as [`Choices::pick`](crate::Choices::pick) at every turn
    /// would.
    pub fn play_out(&mut self, rules: &Rules, rng: &mut Rng) {
        with_cpu!(|cpu| self.play_out_randomly(rules, cpu, rng));
    }

    /// The kernel of [`State::play_out`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn play_out_randomly(&mut self, rules: &Rules, cpu: impl Cpu, rng: &mut Rng) {
        self.play_out_recording(rules, cpu, rng, ignore_turn);
    }

    /// [`State::play_out_randomly`] that tells `record` each turn's seat and cards, in order.
    #[doc(hidden)]
    #[inline(always)]
    pub fn play_out_recording(
        &mut self,
        rules: &Rules,
        cpu: impl Cpu,
        rng: &mut Rng,
        mut record: impl FnMut(Seat, CardSet),
    ) {
        while let Some(choices) = self.choices(rules) {
            let mut play = choices.random(rules, cpu, rng);
            if !play.is_pass() && self.is_calm(rules) {
                let cards = play.cards();
                play =
                    rules.read(on_cpu!(cpu, self.play_calmly(rules, cpu, rng, cards, &mut record)));
            }
            #[cfg(test)]
            tests::SLOW_TURNS.set(tests::SLOW_TURNS.get() + 1);
            record(self.mover(), play.cards());
            self.play_unchecked(rules, play);
        }
    }

    /// Whether no seat can draw, bomb, beat a special play or be bound by someone's last card.
    /// Hands only shrink from here, so only the last-card condition can arise later.
    #[inline(always)]
    fn is_calm(&self, rules: &Rules) -> bool {
        let options = &rules.options;
        let may_draw = options.draw_on_pass != DrawOnPass::Off
            && (options.reshuffle || !self.stock().is_empty());
        let [a, b, c, d] = self.hands;
        let is_calm = |hand: CardSet| hand.is_empty() | rules.is_calm_to_hold(hand);
        !may_draw
            && self.trick.table.special().is_none()
            && is_calm(a) & is_calm(b) & is_calm(c) & is_calm(d)
            && (rules.bombs == 0
                || !(rules.may_hold_bomb(a)
                    | rules.may_hold_bomb(b)
                    | rules.may_hold_bomb(c)
                    | rules.may_hold_bomb(d)))
    }

    /// Plays on from the mover's `cards` until a seat picks a play that needs the state machine. It
    /// returns that play's cards, and leaves that seat to move.
    #[inline(always)]
    fn play_calmly(
        &mut self,
        rules: &Rules,
        cpu: impl Cpu,
        rng: &mut Rng,
        cards: CardSet,
        record: &mut impl FnMut(Seat, CardSet),
    ) -> CardSet {
        let Trick { next, contenders, rotation, .. } = self.trick;
        let (before, active) = (self.hands, self.active);
        let are_all_ordinary = before.iter().fold(true, |all, &hand| all & rules.is_ordinary(hand));
        // A local copy of `rng` can stay in a register.
        let mut tricks = CalmTricks {
            rules,
            cpu,
            rng: rng.clone(),
            record,
            hands: &mut self.hands,
            active,
            contenders,
            rotation,
            are_all_ordinary,
        };
        let (seat, cards) = tricks.play((next, cards));
        // The table can be empty: the pending play's effect does not depend on what it beats.
        self.trick =
            Trick { contenders: tricks.contenders, ..Trick::led_by(seat, active, rotation) };
        // Each turn draws one word. The first turn's word was drawn earlier, which offsets the word
        // of the last turn, not yet made.
        self.turns += tricks.rng.words_since(rng) as u32;
        *rng = tricks.rng;
        for seat in Seat::ALL {
            self.played[seat] |= before[seat] - self.hands[seat];
        }
        cards
    }
}

fn ignore_turn(_: Seat, _: CardSet) {}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use crate::{Deal, Rng, Rules, State};

    thread_local! {
        /// The turns of random play that went through the state machine.
        pub static SLOW_TURNS: Cell<u32> = const { Cell::new(0) };
    }

    /// The share of turns that the fast loop plays. Results are the same without it, so only this
    /// shows that it runs.
    fn fast_share(options: &str) -> f64 {
        let rules = Rules::new(serde_json::from_str(options).unwrap()).unwrap();
        let mut turns = 0;
        SLOW_TURNS.set(0);
        for seed in 0..200 {
            let mut state = State::new(&rules, &Deal::seeded(&rules, seed));
            state.play_out(&rules, &mut Rng::new(seed));
            turns += state.turns;
        }
        1.0 - f64::from(SLOW_TURNS.get()) / f64::from(turns)
    }

    #[test]
    fn the_fast_loop_plays_most_turns_unless_a_seat_can_draw() {
        for (options, expected) in [
            (r#"{}"#, 0.9..=1.0),
            (r#"{"players": 2}"#, 0.9..=1.0),
            (r#"{"players": 3, "jokers": true}"#, 0.9..=1.0),
            (r#"{"passing": "locked", "suit_order": "CDHS", "direction": "clockwise"}"#, 0.9..=1.0),
            (r#"{"play_to_last": true}"#, 0.9..=1.0),
            (r#"{"bombs": "both", "bombs_out_of_turn": true}"#, 0.9..=1.0),
            (r#"{"last_card": "enforced"}"#, 0.7..=1.0),
            (r#"{"players": 2, "draw_on_pass": "one", "reshuffle": true}"#, 0.0..=0.0),
        ] {
            let share = fast_share(options);
            assert!(expected.contains(&share), "{share} under {options}");
        }
    }
}
