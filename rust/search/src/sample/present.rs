//! The present state of a sampled deal, without a replay of the whole hand.
//!
//! Hidden cards decide who is offered a bomb and what a breach of the last-card duty costs, and
//! each play recomputes both. So one state from before the last play serves every deal.

use bigtwo_core::cpu::Cpu;
use bigtwo_core::options::DrawOnPass;
use bigtwo_core::{CardSet, InvalidTranscript, Rng, State, Stock, Turn, on_cpu};

use super::Sampler;

/// Some deal's state just before the last play.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    state: State,
    /// That play's place in the transcript.
    index: usize,
}

impl Sampler<'_> {
    /// The present state of a deal that fits, with the hands that [`Sampler::hands`] would draw.
    /// The order of a stock that no one draws from is not random.
    #[doc(hidden)]
    #[inline(always)]
    pub fn present_state(
        &mut self,
        cpu: impl Cpu,
        rng: &mut Rng,
    ) -> Result<State, InvalidTranscript> {
        let Some(Checkpoint { state, index }) = self.checkpoint else {
            return self.state_and_checkpoint(cpu, rng);
        };
        let mut hands = self.hands(cpu, rng)?;
        let last_play = &self.transcript.turns[index];
        hands[last_play.seat] |= last_play.play.cards();
        let undealt = self.rules.deck() - hands.iter().chain(state.played()).copied().collect();
        let stock = stock_of(undealt, state.stock().len());
        Ok(self.replay(state.with_cards(hands, stock), index, &[], |_, _| {}))
    }

    fn state_and_checkpoint(
        &mut self,
        cpu: impl Cpu,
        rng: &mut Rng,
    ) -> Result<State, InvalidTranscript> {
        on_cpu!(cpu, {
            if self.rules.options().draw_on_pass != DrawOnPass::Off {
                return self.state(cpu, rng, |_, _| {});
            }
            let (mut checkpoint, mut index) = (None, 0);
            let observe = |state: &State, turn: &Turn| {
                if !turn.play.is_pass() {
                    checkpoint = Some(Checkpoint { state: *state, index });
                }
                index += 1;
            };
            // Consume the same random draws as the checkpoint path.
            let mut deal = self.draw(cpu, rng)?;
            let undealt = self.rules.deck() - deal.hands.into_iter().collect();
            deal.stock = stock_of(undealt, self.transcript.start.stock_size.into());
            let present = self.replay(State::new(self.rules, &deal), 0, &[], observe);
            // Once a seat is out, the outcome holds this deal's hands, and cannot be reused.
            self.checkpoint = checkpoint.filter(|_| present.winner().is_none());
            Ok(present)
        })
    }
}

#[inline]
fn stock_of(undealt: CardSet, size: usize) -> Stock {
    if size == 0 { Stock::EMPTY } else { Stock::sorted(undealt.iter().take(size).collect()) }
}
