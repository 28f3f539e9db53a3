//! Deals that fit a view, weighted by how much sense the other seats' moves make in them.

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{Rng, Seat, State, Turn, View, on_cpu};

use super::EXPERT;
use super::judge::{Care, Judge};
use bigtwo_search::Sampler;

/// The deals that are weighed only to learn what a usual weight is.
const PILOT_DEALS: u32 = 4;
/// After so many rejections in a row, the next deal is kept whatever its weight.
const MOST_REJECTIONS: u32 = 40;
/// The bar, as a multiple of the mean weight.
const BAR: f64 = 1.2;
/// How much less sure of their moves other players are taken to be than the network.
const TEMPERATURE: f32 = 2.5;
/// The share of their moves that are taken to be arbitrary.
const SLIP: f32 = 0.2;

pub struct Worlds<'a> {
    sampler: Sampler<'a>,
    viewer: Seat,
    tries: u32,
    total_weight: f64,
}

impl<'a> Worlds<'a> {
    /// None if no deal fits, which no view of a real game allows.
    pub fn new(view: &'a View) -> Option<Worlds<'a>> {
        let sampler = Sampler::new(&view.rules, &view.transcript).ok()?;
        Some(Worlds { sampler, viewer: view.sight.seat, tries: 0, total_weight: 0.0 })
    }

    /// The present state in one deal, and its weight.
    ///
    /// This is rejection control: a deal that is lighter than a bar is kept only with the chance of
    /// its weight over the bar, and then counts as the bar. It keeps averages unbiased, and spends
    /// few rollouts on deals that hardly count.
    pub fn next(
        &mut self,
        cpu: impl Cpu,
        judge: &mut Judge,
        rng: &mut Rng,
    ) -> Option<(State, f64)> {
        on_cpu!(cpu, {
            let mut rejections = 0;
            loop {
                let is_pilot = self.tries < PILOT_DEALS;
                let bar = if is_pilot || rejections == MOST_REJECTIONS {
                    0.0
                } else {
                    BAR * self.total_weight / f64::from(self.tries)
                };
                let (cutoff, mut weight) = (bar * f64::from(rng.unit()), 1.0);
                let weigh = |before: &State, turn: &Turn| {
                    // Weights only fall, so there is no need to go on below the cutoff.
                    if turn.seat != self.viewer && weight >= cutoff {
                        weight *= f64::from(likelihood(cpu, judge, before, turn));
                    }
                };
                let state = self.sampler.state(cpu, rng, weigh).ok()?;
                self.tries = self.tries.saturating_add(1);
                if weight < cutoff {
                    rejections += 1;
                    continue;
                }
                let weight = weight.max(bar).max(1e-150);
                self.total_weight += weight;
                if !is_pilot {
                    return Some((state, weight));
                }
            }
        })
    }
}

/// The chance of a move, from a player who is good but not exactly like this one, and may slip.
fn likelihood(cpu: impl Cpu, judge: &mut Judge, before: &State, turn: &Turn) -> f32 {
    on_cpu!(cpu, {
        let sight = before.sight(judge.rules, turn.seat);
        let Some(choices) = &sight.choices else { return 1.0 };
        judge.consider(cpu, sight.hand, choices, Care::Quick);
        let index =
            judge.moves.iter().position(|&(play, _)| play == turn.play).unwrap_or_else(|| {
                judge.moves.push((turn.play, 0.0));
                judge.moves.len() - 1
            });
        if judge.moves.len() == 1 {
            return 1.0;
        }
        judge.score(cpu, &EXPERT, &sight);
        judge.scores_to_chances(TEMPERATURE);
        (1.0 - SLIP) * judge.moves[index].1 + SLIP / judge.moves.len() as f32
    })
}
