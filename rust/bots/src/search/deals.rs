//! Deals that fit a view, weighted by how much sense the other seats' moves make in them.

use bigtwo_core::{Rng, State, Turn, View, with_cpu};
use bigtwo_search::{Interrupted, Sampler};

use super::rollout::Model;
use crate::{Aim, Policy, expert_policy};

/// The deals that are weighed only to learn what a usual weight is.
const PILOT_DEALS: u32 = 4;
/// After so many rejections in a row, the next deal is kept whatever its weight.
const MOST_REJECTIONS: u32 = 40;
/// The bar of rejection control, as a multiple of the mean weight. Tuned.
pub const USUAL_BAR: f64 = 1.2;
/// Its square is still above 0.
const LEAST_WEIGHT: f64 = 1e-150;

/// Gives `count` deals that fit the view to `take`, each as its present state and a weight.
///
/// Weighted means over them are those of a table where the other seats play much as `expert`'s
/// policy does. The weights have no fixed sum. It gives none if no deal fits.
pub fn sample_weighted(
    view: &View,
    count: usize,
    rng: &mut Rng,
    keep_going: &mut dyn FnMut() -> bool,
    mut take: impl FnMut(&State, f64),
) -> Result<(), Interrupted> {
    let Some(mut deals) = Deals::new(view, USUAL_BAR) else { return Ok(()) };
    let mut model = Model::new(&view.rules, expert_policy(&view.rules, Aim::Payoff));
    for (state, weight) in std::iter::from_fn(|| deals.next(&mut model, rng)).take(count) {
        take(&state, weight);
        if !keep_going() {
            return Err(Interrupted);
        }
    }
    Ok(())
}

pub struct Deals<'a> {
    view: &'a View,
    sampler: Sampler<'a>,
    bar: f64,
    tries: u32,
    total_weight: f64,
}

impl<'a> Deals<'a> {
    /// None if no deal fits, which no view of a real game allows.
    pub fn new(view: &'a View, bar: f64) -> Option<Deals<'a>> {
        let sampler = Sampler::new(&view.rules, &view.transcript).ok()?;
        Some(Deals { view, sampler, bar, tries: 0, total_weight: 0.0 })
    }

    /// The present state in one deal, and its weight.
    ///
    /// This is rejection control: a deal that is lighter than a bar is kept only with the chance of
    /// its weight over the bar, and then counts as the bar. It keeps averages unbiased, and spends
    /// few rollouts on deals that hardly count.
    pub fn next(&mut self, model: &mut Model<impl Policy>, rng: &mut Rng) -> Option<(State, f64)> {
        let mut rejections = 0;
        loop {
            let is_pilot = self.tries < PILOT_DEALS;
            let bar = if is_pilot || rejections == MOST_REJECTIONS {
                0.0
            } else {
                self.bar * self.total_weight / f64::from(self.tries)
            };
            let cutoff = bar * f64::from(rng.unit());
            let (state, weight) = self.draw(model, cutoff, rng)?;
            self.tries = self.tries.saturating_add(1);
            if weight < cutoff {
                rejections += 1;
                continue;
            }
            let weight = weight.max(bar).max(LEAST_WEIGHT);
            self.total_weight += weight;
            if !is_pilot {
                return Some((state, weight));
            }
        }
    }

    /// A deal drawn uniformly, and its weight. Weights only fall, so one is left unfinished below `cutoff`.
    fn draw(
        &mut self,
        model: &mut Model<impl Policy>,
        cutoff: f64,
        rng: &mut Rng,
    ) -> Option<(State, f64)> {
        if let Some(others) = &mut model.others {
            others.redraw(rng);
        }
        let (view, mut index, mut weight) = (self.view, 0, 1.0);
        let mut weigh = |before: &State, turn: &Turn| {
            if turn.seat != view.sight.seat && weight >= cutoff {
                weight *= f64::from(model.likelihood(view, index, before));
            }
            index += 1;
        };
        let state = with_cpu!(|cpu| self.sampler.state(cpu, rng, &mut weigh)).ok()?;
        Some((state, weight))
    }
}
