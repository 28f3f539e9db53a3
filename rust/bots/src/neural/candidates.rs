//! The moves worth scoring: all but those that differ from another only by an unimportant suit,
//! and the poorer of many large plays.

use std::ops::ControlFlow;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{Card, CardSet, Choices, Kind, Play, Rules, Sight};
use bigtwo_search::plan::{Planner, loose_cost};

/// Limits the scan for hands that have drawn half the deck, which have very many plays.
const MOST_SCANNED: usize = 1500;
/// The suit of a single matters once at most this many unseen cards beat it.
const NEAR_THE_TOP: usize = 4;

pub struct Candidates {
    /// Large plays, each with the cost of the cards that it leaves.
    large: Vec<(i16, Play)>,
}

impl Candidates {
    pub fn new() -> Candidates {
        Candidates { large: Vec::new() }
    }

    /// Fills `moves`. Of the plays of four or more cards it keeps `most_large`, and the strongest.
    #[inline(always)]
    pub fn list(
        &mut self,
        cpu: impl Cpu,
        rules: &Rules,
        planner: &mut Planner,
        sight: &Sight,
        most_large: usize,
        moves: &mut Vec<(Play, f32)>,
    ) {
        moves.clear();
        let Some(choices) = &sight.choices else { return moves.push((Play::PASS, 0.0)) };
        let hand = sight.hand;
        if hand.len() <= 7
            && let Some(all) = rules.classify(hand).filter(|&play| choices.allows(play))
        {
            return moves.push((all, 0.0));
        }
        let mut singles = choices.singles(rules);
        if !singles.ranks_held()[1].is_empty() {
            singles = distinct_singles(rules, sight, singles, planner.plan(cpu, hand).loose);
        }
        moves.extend(singles.iter().map(|card| (rules.single(card.alone()), 0.0)));
        let sets = choices.at_least(Kind::Pair).below(Kind::TwoPair);
        if !sets.is_void() {
            let _ = sets.try_each(rules, |cards| {
                moves.push((rules.read(cards), 0.0));
                ControlFlow::Continue(())
            });
        }
        let large = choices.at_least(Kind::TwoPair);
        if !large.is_void() && hand.len() >= 4 {
            self.rank_large(cpu, rules, planner, hand, &large, most_large);
            moves.extend(self.large.iter().map(|&(_, play)| (play, 0.0)));
        }
        if choices.may_pass() {
            moves.push((Play::PASS, 0.0));
        }
    }

    #[inline(always)]
    fn rank_large(
        &mut self,
        cpu: impl Cpu,
        rules: &Rules,
        planner: &mut Planner,
        hand: CardSet,
        choices: &Choices,
        most: usize,
    ) {
        let large = &mut self.large;
        large.clear();
        let _ = choices.try_each(rules, |cards| {
            large.push((loose_cost(hand - cards), rules.read(cards)));
            if large.len() < MOST_SCANNED {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        if large.len() <= 2 {
            return;
        }
        let strongest = large.iter().copied().max_by_key(|&(cost, play)| (play.power(), -cost));
        // The cards left may make another five, which only a plan finds. Planning a large hand is
        // slow, so shortlist first.
        keep_cheapest(large, if hand.len() <= 14 { 5 * most } else { most + 2 });
        for (cost, play) in large.iter_mut() {
            *cost = planner.plan(cpu, hand - play.cards()).cost;
        }
        large.sort_unstable_by_key(|&(cost, play)| (cost, std::cmp::Reverse(play)));
        large.dedup_by_key(|(cost, play)| (*cost, play.kind(), play.cards().ranks()));
        large.truncate(most);
        large.extend(
            strongest
                .filter(|&(_, best)| large.iter().all(|(_, play)| play.power() < best.power())),
        );
    }
}

fn keep_cheapest(plays: &mut Vec<(i16, Play)>, count: usize) {
    if plays.len() > count {
        plays.select_nth_unstable(count);
        plays.truncate(count);
    }
}

/// The lowest single of each rank, preferring one that is in no planned five. Also the highest of
/// the rank, if its suit may matter.
#[inline(always)]
fn distinct_singles(rules: &Rules, sight: &Sight, singles: CardSet, loose: CardSet) -> CardSet {
    let (unseen, mut kept) = (sight.unseen(rules), CardSet::EMPTY);
    for rank in singles.ranks().iter() {
        let cards = singles & CardSet::of_rank(rank);
        let spare = if cards.intersects(loose) { cards & loose } else { cards };
        let matters = |&card: &Card| {
            let above = rules.above(card);
            (unseen & above).len() <= NEAR_THE_TOP || !sight.hand.intersects(above)
        };
        kept |=
            rules.lowest(spare).into_iter().chain(rules.highest(cards).filter(matters)).collect();
    }
    kept
}
