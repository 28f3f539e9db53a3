//! Deals that differ from a given one by a few cards, as the proposals of a Markov chain.

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{CardSet, Deal, Rng, Stock, with_cpu};

use super::Sampler;
use super::piles::choose;

/// Where each card is in a sampled deal.
#[derive(Clone, Debug, Default)]
pub struct Placing(Vec<Vec<CardSet>>);

impl Sampler<'_> {
    /// Copies the placing of the last sampled deal into `placing`.
    pub fn note_placing(&self, placing: &mut Placing) {
        placing.0.clone_from(&self.dealt);
    }

    /// Like [`Sampler::deal`], but made from `placing` by swapping up to `cards` cards between two
    /// hidden hands or piles. The proposal is symmetric. None if the result does not fit.
    pub fn deal_near(
        &mut self,
        placing: &Placing,
        cards: usize,
        rng: &mut Rng,
    ) -> Option<(Deal, Vec<Stock>)> {
        let deal = with_cpu!(|cpu| self.exchange(cpu, placing, cards, rng))?;
        Some(self.with_stocks(deal, rng))
    }

    #[inline(always)]
    fn exchange(
        &mut self,
        cpu: impl Cpu,
        placing: &Placing,
        cards: usize,
        rng: &mut Rng,
    ) -> Option<Deal> {
        self.dealt.clone_from(&placing.0);
        let index = rng.below(self.shuffles.len() as u32) as usize;
        let ((shuffle, piles), dealt) = (&self.shuffles[index], &mut self.dealt[index]);
        let hidden = piles.open_cards() - shuffle.played;
        let mut holder_of_one = |among: CardSet| {
            let card = choose(cpu, rng, among, among.len().min(1));
            dealt.iter().position(|packet| packet.intersects(card))
        };
        let first = holder_of_one(hidden)?;
        let second = holder_of_one(hidden - dealt[first])?;
        let movable = hidden & piles.accepted_by(first) & piles.accepted_by(second);
        let offers = [first, second].map(|packet| dealt[packet] & movable);
        let count = cards.min(offers[0].len()).min(offers[1].len());
        let [given, taken] = offers.map(|offer| choose(cpu, rng, offer, count));
        dealt[first] = (dealt[first] - given) | taken;
        dealt[second] = (dealt[second] - taken) | given;
        self.as_dealt(rng)
    }
}
