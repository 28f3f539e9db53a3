//! Deals drawn in proportion to how much sense the other seats' moves make in them, by Markov chain
//! Monte Carlo.
//!
//! Late in a hand few uniform deals make sense of every move, so weighting them leaves a handful
//! that count. A chain keeps a deal that does, and changes it a few cards at a time.

use bigtwo_core::{CardSet, MAX_SEATS, Play, Rng, Sight, State, Turn, View, with_cpu};
use bigtwo_search::{Placing, Sampler};

use super::opponents::{ByStyle, CERTAIN, Evidence, Opponents, likelihood, multiply};

/// The steps before the first deal, and between one deal and the next. Tuned.
const FIRST_STEPS: usize = 120;
const STEPS: usize = 48;
/// The share of proposals that are a whole new deal, so that every deal can be reached.
const FRESH: f32 = 0.02;
/// The most cards that two hands exchange in a step.
const MOST_EXCHANGED: u32 = 2;
/// Only so many of the latest turns are weighed, which keeps a likelihood far above 0.
const TURNS_WEIGHED: usize = 80;

/// A deal, and what the turns so far say of it.
#[derive(Default)]
struct Link {
    placing: Placing,
    state: Option<State>,
    /// For each turn that is weighed, the hand that it was made from, and its chances.
    turns: Vec<(CardSet, ByStyle)>,
    evidence: Evidence,
}

pub struct Chain<'a> {
    view: &'a View,
    sampler: Sampler<'a>,
    current: Link,
    proposal: Link,
    /// The proposal's turns that were made from another hand than in the current deal.
    changed: Vec<(usize, Sight, Play)>,
}

impl<'a> Chain<'a> {
    /// None if no deal fits, which no view of a real game allows.
    pub fn new(view: &'a View) -> Option<Chain<'a>> {
        let sampler = Sampler::new(&view.rules, &view.transcript).ok()?;
        let (current, proposal, changed) = Default::default();
        Some(Chain { view, sampler, current, proposal, changed })
    }

    /// The present state in the next deal. The opponents take styles that suit it.
    pub fn next(&mut self, others: &mut Opponents, rng: &mut Rng) -> Option<State> {
        for _ in 0..if self.current.state.is_none() { FIRST_STEPS } else { STEPS } {
            self.propose(rng);
            if self.proposal.state.is_some() && self.accepts(others, rng) {
                self.sampler.note_placing(&mut self.proposal.placing);
                std::mem::swap(&mut self.current, &mut self.proposal);
            }
            // If no first deal is found, another try would take as long and fail too.
            self.current.state?;
        }
        others.redraw_given(&self.current.evidence, rng);
        self.current.state
    }

    /// Deals the proposal. A turn that is made from the same hand as before keeps its chances.
    fn propose(&mut self, rng: &mut Rng) {
        let Chain { view, sampler, current, proposal, changed } = self;
        let unweighed = view.transcript.turns.len().saturating_sub(TURNS_WEIGHED);
        proposal.turns.clear();
        proposal.evidence = [CERTAIN; MAX_SEATS];
        changed.clear();
        let mut turns = 0;
        let mut note = |before: &State, turn: &Turn| {
            turns += 1;
            if turns <= unweighed || turn.seat == view.sight.seat {
                return;
            }
            let (place, hand) = (proposal.turns.len(), before.hands()[turn.seat]);
            let known = current.turns.get(place).filter(|&&(same, _)| same == hand);
            let chances = known.map_or(CERTAIN, |&(_, chances)| chances);
            if known.is_none() {
                changed.push((place, before.sight(&view.rules, turn.seat), turn.play));
            }
            multiply(&mut proposal.evidence[turn.seat], chances);
            proposal.turns.push((hand, chances));
        };
        let is_fresh = current.state.is_none() || rng.unit() < FRESH;
        let cards = 1 + rng.below(MOST_EXCHANGED) as usize;
        proposal.state = with_cpu!(|cpu| match is_fresh {
            true => sampler.state(cpu, rng, &mut note).ok(),
            false => sampler.state_near(cpu, (&current.placing, cards), rng, &mut note),
        });
    }

    /// The rule of Metropolis. A likelihood only falls as turns are weighed, so most proposals are
    /// refused before the last.
    fn accepts(&mut self, others: &mut Opponents, rng: &mut Rng) -> bool {
        let bar = likelihood(&self.current.evidence) * f64::from(rng.unit());
        let mut choices = self.changed.iter().rev().filter(|(_, sight, _)| sight.choices.is_some());
        choices.all(|(place, sight, play)| {
            let chances = others.chances(sight, *play);
            self.proposal.turns[*place].1 = chances;
            multiply(&mut self.proposal.evidence[sight.seat], chances);
            likelihood(&self.proposal.evidence) >= bar
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use bigtwo_core::options::Options;
    use bigtwo_core::{Deal, Game, Rules, Seat};

    use super::*;
    use crate::{Aim, Bot};

    /// For each card, the weighted share of the deals in which a seat holds it.
    fn shares(seat: Seat, deals: impl Iterator<Item = (State, f64)>) -> [f64; 52] {
        let (mut held, mut total) = ([0.0; 52], 0.0);
        for (state, weight) in deals {
            state.hands()[seat].iter().for_each(|card| held[card.index()] += weight);
            total += weight;
        }
        held.map(|weight| weight / total)
    }

    #[test]
    fn a_chain_holds_cards_where_weighted_uniform_deals_do() {
        let rules = Arc::new(Rules::new(Options::default()).unwrap());
        let (bot, rng) = (Bot::named("heuristic").unwrap(), &mut Rng::new(1));
        let mut game = Game::new(rules.clone(), Deal::seeded(&rules, 2)).unwrap();
        let mover = |game: &Game| game.state().to_move().unwrap();
        for _ in 0..20 {
            let play = bot.player(&rules).choose(&game.view(mover(&game)), rng, &mut || true);
            game.play(play.unwrap().cards(), true).unwrap();
        }
        let (view, seat) = (game.view(mover(&game)), game.history()[19].seat);
        let (others, mut chain) =
            (&mut Opponents::new(&rules, Aim::Payoff), Chain::new(&view).unwrap());
        let chained = shares(seat, (0..5000).map(|_| (chain.next(others, rng).unwrap(), 1.0)));
        let mut weighted_deal = |_| {
            let mut evidence = [CERTAIN; MAX_SEATS];
            let weigh = |before: &State, turn: &Turn| {
                if turn.seat != view.sight.seat {
                    let sight = before.sight(&rules, turn.seat);
                    multiply(&mut evidence[turn.seat], others.chances(&sight, turn.play));
                }
            };
            let state = chain.sampler.state(bigtwo_core::cpu::Plain, rng, weigh).unwrap();
            (state, likelihood(&evidence))
        };
        let deals: Vec<_> = (0..60_000).map(&mut weighted_deal).collect();
        let weighted = shares(seat, deals.iter().copied());
        let uniform = shares(seat, deals.iter().map(|&(state, _)| (state, 1.0)));
        let gap = |other: [f64; 52]| {
            (0..52).map(|card| (other[card] - weighted[card]).abs()).fold(0.0, f64::max)
        };
        assert!(gap(chained) < 0.06 && gap(uniform) > 0.15, "{} {}", gap(chained), gap(uniform));
    }
}
