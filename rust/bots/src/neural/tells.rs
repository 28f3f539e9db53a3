//! The belief's inputs: what one other seat has played and passed on, rank by rank.

use bigtwo_core::{CardSet, Kind, MAX_SEATS, Play, Rules, Seat};

use super::history::size_class;
use super::row::Row;
use super::stakes::{RULE_INPUTS, Stakes};
use crate::Position;
use crate::numbers::{flag, number};

/// The length of the row that describes one other seat to the belief.
pub const BELIEF_INPUTS: usize = RULE_INPUTS + 13 * (2 * BY_SIZE + 5) + 37;

/// The number of fields of [`Tells`].
const BY_SIZE: usize = 7;
/// A pass is more informative once some other hand has at most this many cards.
const NEARLY_OUT: usize = 3;
/// The decay of [`Tells::recent_passes`] at each later turn of the seat.
const FADING: f32 = 0.7;

type ByRank = [f32; 13];

/// What a seat did with singles, or with pairs.
#[derive(Clone, Copy, Default)]
struct Tells {
    leads: ByRank,
    answers: ByRank,
    /// The ranks between a table and the seat's answer to it.
    skipped: ByRank,
    last_play: ByRank,
    passes: ByRank,
    recent_passes: ByRank,
    /// The passes that it made while another seat was nearly out.
    urgent_passes: ByRank,
}

fn top_rank(play: Play) -> usize {
    play.cards().naturals().ranks().iter().last().unwrap_or(12)
}

impl Tells {
    fn add(&mut self, play: Play, table: Play, is_urgent: bool) {
        let (rank, below) = (top_rank(play), top_rank(table));
        if play.is_pass() {
            self.passes[below] += 0.5;
            self.recent_passes[below] += 1.0;
            self.urgent_passes[below] += flag(is_urgent);
            return;
        }
        self.last_play = [0.0; 13];
        self.last_play[rank] = 1.0;
        if table.is_pass() {
            self.leads[rank] += 1.0;
        } else {
            self.answers[rank] += 1.0;
            (below + 1..rank).for_each(|skipped| self.skipped[skipped] += 0.5);
        }
    }

    fn rows(self) -> [ByRank; BY_SIZE] {
        let Tells { leads, answers, skipped, last_play, passes, recent_passes, urgent_passes } =
            self;
        [leads, answers, skipped, last_play, passes, recent_passes, urgent_passes]
    }
}

/// The row for another seat that has cards.
pub fn tells(
    rules: &Rules,
    stakes: &Stakes,
    position: &Position,
    seat: Seat,
) -> [f32; BELIEF_INPUTS] {
    let sight = &position.sight;
    // The counts at the deal. Cards that were drawn since make them too high, which does no harm.
    let mut counts: [usize; MAX_SEATS] =
        std::array::from_fn(|each| usize::from(sight.counts[each]) + sight.played[each].len());
    let (mut small, mut table) = ([Tells::default(); 2], Play::PASS);
    let [mut in_triples, mut in_large, mut large_tops] = [[0.0; 13]; 3];
    let (mut leads, mut large_passes, mut last, mut last_lead) = ([0.0; 4], [0.0; 4], None, None);
    let (mut turns, mut seen) = (0, CardSet::EMPTY);
    for turn in position.turns_from(0).filter(|turn| turn.is_public()) {
        let play = rules.read(turn.cards());
        if turn.is_lead() {
            table = Play::PASS;
        }
        if turn.seat() == seat && !(play.is_pass() && table.is_pass()) {
            let others = (rules.seats() - seat.alone()).iter();
            let is_urgent = others.map(|each| counts[each]).any(|n| (1..=NEARLY_OUT).contains(&n));
            let class = size_class(if play.is_pass() { table } else { play });
            small.iter_mut().flat_map(|each| &mut each.recent_passes).for_each(|n| *n *= FADING);
            match class {
                0 | 1 => small[class].add(play, table, is_urgent),
                _ if play.is_pass() => {
                    let beyond = [Kind::Triple, Kind::Straight, Kind::Flush];
                    large_passes[beyond.iter().filter(|&&kind| table.kind() > kind).count()] += 1.0;
                }
                2 => in_triples[top_rank(play)] += 1.0,
                _ => {
                    play.cards().naturals().iter().for_each(|card| in_large[card.rank()] += 0.5);
                    large_tops[top_rank(play)] += 1.0;
                }
            }
            if table.is_pass() {
                (leads[class], last_lead) = (leads[class] + 0.5, Some(class));
            }
            (last, turns) = (Some(play.cards().len().min(4)), turns + 1);
        }
        counts[turn.seat()] = counts[turn.seat()].saturating_sub(play.cards().len());
        seen |= play.cards();
        if !play.is_pass() {
            table = play;
        }
    }

    let (count, unseen) = (usize::from(sight.counts[seat]), sight.unseen(rules));
    let by_rank = |cards: CardSet| -> ByRank {
        std::array::from_fn(|rank| number((cards & CardSet::of_rank(rank)).len()) / 2.0)
    };
    let mut row = Row::new();
    row.put(stakes.inputs);
    small.into_iter().flat_map(Tells::rows).for_each(|each| row.put(each));
    for each in [in_triples, in_large, large_tops, by_rank(unseen), by_rank(sight.hand)] {
        row.put(each);
    }
    row.one_hot(count.min(14), 1, 14);
    row.one_hot(last.unwrap_or(usize::MAX), 0, 5);
    row.one_hot(last_lead.unwrap_or(usize::MAX), 0, 4);
    row.put(leads);
    row.put(large_passes);
    row.put([number(count) / 8.0, number(turns) / 8.0, number(sight.played[seat].len()) / 8.0]);
    row.put([number(unseen.len()) / 26.0, flag(sight.stock_size > 0)]);
    row.put([flag(!seen.contains(sight.played[seat]))]);
    // Hands with reshuffles can be very long.
    row.finish().map(|input| input.min(4.0))
}
