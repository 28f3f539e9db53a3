//! The sampler of hidden hands. It draws deals in proportion to the chance of the other seats'
//! moves in them, by Markov chain Monte Carlo.
//!
//! Late in a hand few uniform deals explain every move, so importance weights would fall on a
//! handful. A chain keeps a likely deal, and changes it a few cards at a time. Many chains run side
//! by side, so that the model is asked about many turns at once. A learned belief judges a deal
//! from its hands alone, so its chains take their steps without the model.

use std::sync::Arc;

use bigtwo_core::{
    CardSet, Deal, MAX_SEATS, Play, Rng, Rules, State, Stock, View, derive_seed, with_cpu,
};
use bigtwo_search::{Placing, Sampler};

use super::model::{ByStyle, CERTAIN, Evidence, Model, OtherSeats, likelihood, multiply};
use crate::neural::Belief;
use crate::stopped::check;
use crate::{Position, Stopped, Table, forced, new_table_number};

/// The most cards that two hands exchange in a step.
const MOST_EXCHANGED: u32 = 2;
/// Only this many of the latest turns are weighed, so that the likelihood does not underflow.
const TURNS_WEIGHED: usize = 80;

/// How many chains there are, and how far they walk.
#[derive(Clone, Copy)]
pub struct Mixing {
    pub chains: usize,
    /// A chain's steps before its first deal.
    pub burn_in: usize,
    /// Its steps between one deal and the next.
    pub thinning: usize,
}

/// A chain's state: a deal, and the likelihood of the turns so far in it.
struct Link {
    placing: Placing,
    /// The deal, played up to the present.
    table: Table,
    /// For each turn that is weighed, the hand that it was made from, and its chances.
    turns: Vec<(CardSet, ByStyle)>,
    evidence: Evidence,
}

/// A turn of a proposal that the model has yet to weigh.
struct Unweighed {
    /// Its place in [`Link::turns`].
    place: usize,
    /// The state before it, and the number of turns that the table had kept by then.
    before: (State, usize),
    play: Play,
}

pub struct Chain {
    rng: Rng,
    /// For the rollouts of its deal.
    pub rollout_seed: u64,
    current: Link,
    proposal: Link,
    has_deal: bool,
    steps_left: usize,
    /// Whether the next proposal is a whole new deal, so that every deal can be reached.
    is_fresh_due: bool,
    unweighed: Vec<Unweighed>,
    /// The proposal is accepted if its likelihood is at least this.
    rejection_threshold: f64,
}

impl Chain {
    fn new(rules: &Rules, keeps_turns: bool, seed: u64) -> Chain {
        let link = || {
            let mut table = Table::new(rules, keeps_turns);
            table.shows_hands = true;
            let (placing, turns) = Default::default();
            Link { placing, table, turns, evidence: Default::default() }
        };
        Chain {
            rng: Rng::new(seed),
            rollout_seed: 0,
            current: link(),
            proposal: link(),
            has_deal: false,
            steps_left: 0,
            is_fresh_due: true,
            unweighed: Vec::new(),
            rejection_threshold: 0.0,
        }
    }

    /// Its deal, played up to the present.
    pub fn table(&self) -> &Table {
        &self.current.table
    }

    /// The next deal to consider, if the step finds one that fits the view.
    #[inline]
    fn propose(&mut self, sampler: &mut Sampler) -> Result<Option<(Deal, Vec<Stock>)>, Stopped> {
        self.steps_left -= 1;
        if std::mem::take(&mut self.is_fresh_due) {
            return Ok(Some(sampler.deal(&mut self.rng)?));
        }
        let cards = 1 + self.rng.below(MOST_EXCHANGED) as usize;
        Ok(sampler.deal_near(&self.current.placing, cards, &mut self.rng))
    }

    /// Takes steps until one needs the model, or none is left.
    #[inline(always)]
    fn walk(&mut self, view: &View, sampler: &mut Sampler) -> Result<(), Stopped> {
        while self.unweighed.is_empty() && self.steps_left > 0 {
            let Some((deal, reshuffles)) = self.propose(sampler)? else { continue };
            sampler.note_placing(&mut self.proposal.placing);
            self.proposal.table.start(&view.rules, &deal, &reshuffles);
            self.replay(view, sampler, TURNS_WEIGHED);
            // The Metropolis test, with its random number drawn in advance.
            self.rejection_threshold =
                likelihood(&self.current.evidence) * f64::from(self.rng.unit());
            self.accept_if_weighed();
        }
        Ok(())
    }

    /// Takes all its steps, using a belief. Only the final deal is played up to the present.
    #[inline(always)]
    fn walk_by(
        &mut self,
        belief: &Belief,
        view: &View,
        sampler: &mut Sampler,
    ) -> Result<(), Stopped> {
        let (mut hands, mut accepted) = (*self.current.table.state.hands(), None);
        while self.steps_left > 0 {
            let Some(dealt) = self.propose(sampler)? else { continue };
            let proposed = sampler.last_hands();
            if !self.has_deal || belief.accepts(&view.rules, &hands, &proposed, &mut self.rng) {
                sampler.note_placing(&mut self.current.placing);
                (hands, accepted, self.has_deal) = (proposed, Some(dealt), true);
            }
        }
        if let Some((deal, reshuffles)) = accepted {
            self.proposal.table.start(&view.rules, &deal, &reshuffles);
            self.replay(view, sampler, 0);
            std::mem::swap(&mut self.current.table, &mut self.proposal.table);
        }
        Ok(())
    }

    /// Plays the proposal up to the present, and notes the latest turns to be weighed. A turn that
    /// is made from the same hand as in the current deal keeps its chances.
    #[inline(always)]
    fn replay(&mut self, view: &View, sampler: &Sampler, latest: usize) {
        let (rules, turns) = (&*view.rules, &view.transcript.turns);
        let Link { table, turns: weighed, evidence, .. } = &mut self.proposal;
        table.number = new_table_number();
        weighed.clear();
        *evidence = [CERTAIN; MAX_SEATS];
        for index in 0..=turns.len() {
            while sampler.has_unseen_offer(&table.state, index) {
                table.play(rules, Play::PASS, true);
            }
            let Some(turn) = turns.get(index) else { break };
            if turn.seat != view.sight.seat && index + latest >= turns.len() {
                let (place, hand) = (weighed.len(), table.state.hands()[turn.seat]);
                let known = self.current.turns.get(place).filter(|&&(same, _)| same == hand);
                weighed.push(known.copied().unwrap_or((hand, CERTAIN)));
                multiply(&mut evidence[turn.seat], weighed[place].1);
                if known.is_none() {
                    let before = (table.state, table.turns.len());
                    self.unweighed.push(Unweighed { place, before, play: turn.play });
                }
            }
            table.play(rules, turn.play, !turn.missed_announcement);
        }
    }

    fn accept_if_weighed(&mut self) {
        if self.unweighed.is_empty() {
            std::mem::swap(&mut self.current, &mut self.proposal);
            self.has_deal = true;
        }
    }

    /// Records the chances of the latest unweighed turn. The likelihood can only fall as turns are
    /// weighed, so most proposals are rejected early.
    fn weigh(&mut self, chances: ByStyle) {
        let Some(Unweighed { place, before: (state, _), .. }) = self.unweighed.last() else {
            return;
        };
        self.proposal.turns[*place].1 = chances;
        multiply(&mut self.proposal.evidence[state.to_move().unwrap_or_default()], chances);
        self.unweighed.pop();
        if chances != CERTAIN && likelihood(&self.proposal.evidence) < self.rejection_threshold {
            self.unweighed.clear();
        } else {
            self.accept_if_weighed();
        }
    }
}

/// The chains of one view. Deal `i` comes from chain `i` modulo their number.
pub struct Chains<'v> {
    view: &'v View,
    sampler: Sampler<'v>,
    belief: Option<Belief>,
    mixing: Mixing,
    keeps_turns: bool,
    seed: u64,
    /// Each is made when it is first needed.
    chains: Vec<Chain>,
    /// The numbers of the deals that were last asked for.
    wanted: std::ops::Range<usize>,
}

impl<'v> Chains<'v> {
    pub fn new(
        view: &'v View,
        model: &Model,
        mut mixing: Mixing,
        keeps_turns: bool,
        seed: u64,
    ) -> Result<Chains<'v>, Stopped> {
        let mut belief = None;
        if view.transcript.turns.iter().all(|turn| turn.seat == view.sight.seat) {
            // With no move to explain, each chain's first step is an exact sample.
            (mixing.burn_in, mixing.thinning) = (1, 1);
        } else if model.other_seats == OtherSeats::Learned {
            belief = model.evaluator.belief(&Position::of(view, 0));
        }
        let sampler = Sampler::new(&view.rules, &view.transcript)?;
        Ok(Chains {
            view,
            sampler,
            belief,
            mixing,
            keeps_turns,
            seed,
            chains: Vec::new(),
            wanted: 0..0,
        })
    }

    /// Asks for the next deals, no more than there are chains. [`sample`] then draws them.
    pub fn want(&mut self, deals: usize) {
        self.wanted = self.wanted.end..self.wanted.end + deals;
        for deal in self.wanted.clone() {
            if deal < self.mixing.chains {
                let seed = derive_seed(self.seed, deal as u64);
                self.chains.push(Chain::new(&self.view.rules, self.keeps_turns, seed));
            }
            let (Mixing { chains, burn_in, thinning }, all) = (self.mixing, &mut self.chains);
            let chain = &mut all[deal % chains];
            chain.steps_left = if chain.has_deal { thinning } else { burn_in };
            (chain.is_fresh_due, chain.rollout_seed) = (true, chain.rng.word());
        }
    }

    /// The places of the chains that have the deals that were last asked for, in order.
    pub fn drawn(&self) -> impl Iterator<Item = usize> + use<> {
        let chains = self.mixing.chains;
        self.wanted.clone().map(move |deal| deal % chains)
    }

    pub fn chain(&self, place: usize) -> &Chain {
        &self.chains[place]
    }
}

/// Draws the deals that each view [wants](Chains::want). Each chain has a random stream of its own,
/// so how the turns are batched changes nothing.
pub fn sample(
    rules: &Arc<Rules>,
    all: &mut [&mut Chains],
    model: &mut Model,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<(), Stopped> {
    let mut walking: Vec<(usize, usize)> = (all.iter().enumerate())
        .flat_map(|(view, chains)| chains.drawn().map(move |place| (view, place)))
        .collect();
    let (mut plays, mut chances, mut is_asked) = (Vec::new(), Vec::new(), Vec::new());
    for round in 0usize.. {
        if model.batch_size.is_some() || round % 64 == 0 {
            check(keep_going)?;
        }
        for &(view, place) in &walking {
            let Chains { view, sampler, belief, chains, .. } = &mut *all[view];
            with_cpu!(|_cpu| match belief {
                Some(belief) => chains[place].walk_by(belief, view, sampler),
                None => chains[place].walk(view, sampler),
            })?;
        }
        walking.retain(|&(view, place)| !all[view].chains[place].unweighed.is_empty());
        if walking.is_empty() {
            break;
        }
        // Weighing one turn a chain wastes no work on rejected deals. More only fill a batch.
        let depth = (model.batch_size.unwrap_or(1) / walking.len()).max(1);
        let mut positions = Vec::with_capacity(walking.len());
        plays.clear();
        is_asked.clear();
        for &(view, place) in &walking {
            let (chain, mut asked) = (&all[view].chains[place], 0);
            for Unweighed { before: (state, turns), play, .. } in chain.unweighed.iter().rev() {
                let seat = state.to_move().unwrap_or_default();
                let position =
                    Position::earlier(rules, &chain.proposal.table, (state, *turns), seat);
                let choices = position.sight.choices.filter(|_| model.batch_size.is_some());
                let has_choice = choices.is_none_or(|choices| forced(rules, &choices).is_none());
                is_asked.push((view, place, has_choice));
                if has_choice {
                    positions.push(position);
                    plays.push(*play);
                    asked += 1;
                }
                if asked == depth {
                    break;
                }
            }
        }
        chances.clear();
        model.chances(&positions, &plays, &mut chances, keep_going)?;
        let mut answers = chances.iter().copied();
        for &(view, place, has_choice) in &is_asked {
            let answer = if has_choice { answers.next() } else { None };
            all[view].chains[place].weigh(answer.unwrap_or(CERTAIN));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use bigtwo_core::cpu::Plain;
    use bigtwo_core::{Game, Seat, Turn};

    use super::*;
    use crate::{Bot, Search};

    /// For each card, the weighted share of the deals in which a seat holds it.
    fn shares(seat: Seat, deals: impl Iterator<Item = ([CardSet; 4], f64)>) -> [f64; 52] {
        let (mut held, mut total) = ([0.0; 52], 0.0);
        for (hands, weight) in deals {
            hands[seat].iter().for_each(|card| held[card.index()] += weight);
            total += weight;
        }
        held.map(|weight| weight / total)
    }

    #[test]
    fn chains_hold_cards_where_weighted_uniform_deals_do() {
        let (rules, rng) = (Arc::new(Rules::default()), &mut Rng::new(1));
        let [bot, expert] = ["heuristic", "expert"].map(|name| Bot::named(name).unwrap());
        let mut game = Game::new(rules.clone(), Deal::seeded(&rules, 2)).unwrap();
        let view_of = |game: &Game| game.view(game.state().to_move().unwrap());
        for _ in 0..20 {
            let view = view_of(&game);
            let play = bot.seated(&rules).choose(Position::of(&view, 0), rng, &mut || true);
            game.play(play.unwrap().cards(), true).unwrap();
        }
        let (view, seat) = (view_of(&game), game.history()[19].seat);
        let (mut search, mut deals) = (Search::new(&expert, &rules).unwrap(), Vec::new());
        search.model.other_seats = OtherSeats::Alike;
        search.sample(&view, 20_000, 0, |hands| deals.push((*hands, 1.0)), &mut || true).unwrap();
        let chained = shares(seat, deals.into_iter());

        let (mut sampler, table) =
            (Sampler::new(&rules, &view.transcript).unwrap(), Table::new(&rules, false));
        let mut weighted_deal = |_| {
            let mut evidence = [CERTAIN; MAX_SEATS];
            let weigh = |before: &State, turn: &Turn| {
                if turn.seat != view.sight.seat {
                    let (at, mut chances) =
                        (Position::earlier(&rules, &table, (before, 0), turn.seat), Vec::new());
                    search.model.chances(&[at], &[turn.play], &mut chances, &mut || true).unwrap();
                    multiply(&mut evidence[turn.seat], chances[0]);
                }
            };
            let state = sampler.state(Plain, rng, weigh).unwrap();
            (*state.hands(), likelihood(&evidence))
        };
        let deals: Vec<_> = (0..500_000).map(&mut weighted_deal).collect();
        let weighted = shares(seat, deals.iter().copied());
        let uniform = shares(seat, deals.iter().map(|&(hands, _)| (hands, 1.0)));
        let gap = |other: [f64; 52]| {
            (0..52).map(|card| (other[card] - weighted[card]).abs()).fold(0.0, f64::max)
        };
        assert!(gap(chained) < 0.04 && gap(uniform) > 0.12, "{} {}", gap(chained), gap(uniform));
    }
}
