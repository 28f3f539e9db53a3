//! The policy's inputs: a row for the position, and a row for each move.
//!
//! New inputs go at the end of a row. Older weights are then padded with zeros, and play as they
//! did.

use bigtwo_core::options::LastCard;
use bigtwo_core::{CardSet, Kind, MAX_SEATS, Play, Rules, Seat, Sight};
use bigtwo_search::plan::Plan;

use super::history::{History, size_class};
use super::outlook::{LastFive, OUTLOOK_INPUTS, Outlook};
use super::rivals::{Rivals, chances_within, safety};
use super::row::{Row, SHAPE_INPUTS, squashed};
use super::stakes::{RULE_INPUTS, Stakes};
use crate::numbers::{flag, number, weakness};

pub const TABLE_INPUTS: usize = 10;
const OPPONENT_INPUTS: usize = 29;
const OPPONENT_DETAILS: usize = 21;

/// Where the shape of the hand starts in a position's row.
const POSITION_SHAPE: usize =
    OUTLOOK_INPUTS + RULE_INPUTS + TABLE_INPUTS + 3 * OPPONENT_INPUTS + 39;
/// The length of the row that describes a position.
pub const POSITION_INPUTS: usize = POSITION_SHAPE + SHAPE_INPUTS + 3 * OPPONENT_DETAILS + 46;
/// Where the outlook and the shape of the hand that a move leaves start in the move's row.
const HAND_LEFT: usize = 40;
/// The length of the row that describes a move.
pub const MOVE_INPUTS: usize = HAND_LEFT + OUTLOOK_INPUTS + SHAPE_INPUTS + 16;

/// The part of a move's row that describes the hand, as it is before any move.
#[inline]
pub fn unmoved(position: &[f32; POSITION_INPUTS]) -> [f32; MOVE_INPUTS] {
    let mut row = [0.0; MOVE_INPUTS];
    let (outlook, shape) = row[HAND_LEFT..].split_at_mut(OUTLOOK_INPUTS);
    outlook.copy_from_slice(&position[..OUTLOOK_INPUTS]);
    shape[..SHAPE_INPUTS].copy_from_slice(&position[POSITION_SHAPE..][..SHAPE_INPUTS]);
    row
}

const ACES: CardSet = CardSet::of_rank(11);

/// The inputs that describe the play to beat. `answers` is its expected number of answers.
#[inline]
pub fn table_inputs(table: Play, answers: f32) -> [f32; TABLE_INPUTS] {
    let mut row = Row::new();
    row.one_hot(table.cards().len().min(5), 0, 6);
    row.put([weakness(answers), safety(answers) * flag(!table.is_pass())]);
    row.put([number(table.cards().ranks().top()) / 8.0, five_level(table)]);
    row.finish()
}

/// From 0 for a straight or anything smaller to 1 for a straight flush.
#[inline]
fn five_level(play: Play) -> f32 {
    number((play.kind() as usize).saturating_sub(Kind::Straight as usize)) / 4.0
}

/// Another seat that has cards.
#[derive(Clone, Copy)]
struct Opponent {
    seat: Seat,
    count: usize,
    /// Its [`chances_within`] the unseen cards.
    chances: [f32; 6],
}

/// All that the rows of one position and its moves are made from.
pub struct InputEncoder<'a> {
    rules: &'a Rules,
    stakes: &'a Stakes<'a>,
    sight: &'a Sight,
    history: &'a History,
    /// The cards that each other seat is known to hold.
    known: [CardSet; MAX_SEATS],
    /// The next seat, the one after it, and the one before this seat. With two opponents the middle
    /// entry is None, and with one only the first is set.
    opponents: [Option<Opponent>; 3],
    counts: [usize; 3],
    unseen: Rivals<'a, 1>,
    plan: &'a Plan,
    last_five: LastFive,
    before: Outlook,
    table_answers: f32,
    /// The payoff for losing with the whole hand.
    loss: f32,
}

impl<'a> InputEncoder<'a> {
    #[inline(always)]
    pub fn new(
        rules: &'a Rules,
        stakes: &'a Stakes<'a>,
        (sight, known): (&'a Sight, [CardSet; MAX_SEATS]),
        history: &'a History,
        plan: &'a Plan,
    ) -> InputEncoder<'a> {
        let (cards, holders) = (sight.unseen(rules), sight.holders() - sight.seat.alone());
        let (mut opponents, mut seat, mut total) = ([None; 3], sight.seat, [0.0; 6]);
        for index in 0..holders.len() {
            seat = holders.after(seat, sight.trick.rotation);
            let count = usize::from(sight.counts[seat]);
            let chances = chances_within(count, cards.len());
            total.iter_mut().zip(chances).for_each(|(total, chance)| *total += chance);
            let place = if index == 0 { 0 } else { index + 3 - holders.len() };
            opponents[place] = Some(Opponent { seat, count, chances });
        }
        let counts = opponents.map(|opponent| opponent.map_or(0, |opponent| opponent.count));
        let (unseen, table) = (Rivals::new(rules, [cards], total, counts), sight.trick.table);
        let mut last_five = LastFive::default();
        InputEncoder {
            before: Outlook::new(rules, &unseen, sight.hand, plan, &mut last_five),
            table_answers: if table.is_pass() { 0.0 } else { unseen.to_play(table) },
            loss: stakes.left_with(sight.hand, sight.played[sight.seat].is_empty()),
            history,
            known,
            rules,
            stakes,
            sight,
            opponents,
            counts,
            unseen,
            plan,
            last_five,
        }
    }

    #[inline]
    fn fewest(&self) -> usize {
        self.counts.into_iter().filter(|&count| count > 0).min().unwrap_or(0)
    }

    #[inline(always)]
    pub fn position(&self) -> [f32; POSITION_INPUTS] {
        let (rules, sight, trick) = (self.rules, self.sight, &self.sight.trick);
        let (unseen, hand) = (sight.unseen(rules), sight.hand);
        let mut row = Row::new();
        row.put(self.before.inputs);
        row.put(self.stakes.inputs);
        row.put(table_inputs(trick.table, self.table_answers));
        for opponent in &self.opponents {
            match opponent {
                Some(opponent) => row.put(self.opponent(opponent)),
                None => row.skip(OPPONENT_INPUTS),
            }
        }
        for rank in 0..14 {
            row.put([number((unseen & CardSet::of_rank(rank)).len()) / 3.0]);
        }
        for rank in 0..13 {
            row.put([number((hand & CardSet::of_rank(rank)).len()) / 2.0]);
        }
        row.put([
            squashed(self.loss),
            number(self.fewest()) / 8.0,
            2.0 / number(self.fewest() + 1),
            1.0 - self.unseen.chances[1],
            number(trick.waiting.len().saturating_sub(1)) / 2.0,
            self.unseen.five_power / 2.0,
        ]);
        row.flags([
            !self.history.is_whole(sight),
            sight.out_of_turn,
            !trick.table.is_pass() && trick.owner == sight.seat,
            sight.order[0].is_some(),
            sight.stock_size > 0,
            hand.intersects(rules.banned_finish()),
        ]);

        row.shape(hand);
        for opponent in &self.opponents {
            match opponent {
                Some(opponent) => row.put(self.details(opponent)),
                None => row.skip(OPPONENT_DETAILS),
            }
        }
        for cards in [hand, unseen] {
            // The aces and the 2s, one by one.
            let highest = rules.by_strength(cards) >> 44;
            row.flags(std::array::from_fn::<_, 8, _>(|card| highest >> card & 1 == 1));
            let suits = [0, 1, 2, 3].map(|suit| (cards & CardSet::of_suit(suit)).len());
            row.put([number(suits.into_iter().max().unwrap_or(0)) / 5.0]);
        }
        row.ranks(unseen.naturals().ranks_held()[1]);
        row.ranks(trick.table.cards().naturals().ranks());
        // What the other seats can tell from this seat's own passes.
        let [single, pair, ..] = self.history.records[sight.seat].weakest_passed;
        row.put([flag(!single.is_pass()) * self.unseen.share_above(single.grade())]);
        row.put([flag(!pair.is_pass())]);
        row.finish()
    }

    #[inline(always)]
    fn details(&self, &Opponent { seat, count, .. }: &Opponent) -> [f32; OPPONENT_DETAILS] {
        let (record, known) = (&self.history.records[seat], self.known[seat]);
        let last = record.last_move.map(Play::cards);
        let mut row = Row::new();
        row.one_hot(count, 6, 8);
        row.one_hot(last.map_or(usize::MAX, |cards| cards.len().min(4)), 0, 5);
        row.put([number(last.unwrap_or_default().ranks().top()) / 8.0]);
        row.put(record.plays.map(|plays| f32::from(plays.min(8)) / 2.0));
        row.put([number(known.len()) / number(count), number((known & CardSet::TWOS).len())]);
        row.put([number(known.ranks().top()) / 8.0]);
        row.finish()
    }

    #[inline(always)]
    fn opponent(&self, &Opponent { seat, count, .. }: &Opponent) -> [f32; OPPONENT_INPUTS] {
        let (sight, record) = (self.sight, &self.history.records[seat]);
        let (trick, played) = (&sight.trick, sight.played[seat]);
        let share_above =
            |single: Play| flag(!single.is_pass()) * self.unseen.share_above(single.grade());
        let [single, pair, triple, large] = record.weakest_passed;
        let (last_single, answered) = record.last_single;
        let mut row = Row::new();
        row.one_hot(count, 1, 5);
        row.put([number(count) / 8.0, 2.0 / number(count + 1), self.stakes.gain(count)]);
        row.flags([
            !trick.table.is_pass() && trick.owner == seat,
            sight.passed().contains(seat),
            !trick.contenders.contains(seat),
        ]);
        row.put([CardSet::TWOS, ACES].map(|cards| number((played & cards).len()) / 2.0));
        row.put([number((played & self.rules.above_strength(31)).len()) / 4.0]);
        row.put([number(played.ranks_held()[1].len()) / 2.0]);
        row.put([share_above(single), share_above(record.last_passed_single)]);
        row.put([flag(!pair.is_pass()) * weakness(self.unseen.to_pair(pair.grade()))]);
        row.put([flag(!triple.is_pass()), flag(!large.is_pass()) * (1.0 - five_level(large))]);
        row.put([number(record.passes.min(12)) / 4.0, number(record.held_back.min(4)) / 2.0]);
        // A seat that answered or led with a high single probably lacks the cards that it skipped.
        let skipped = if answered.is_pass() { 1.0 } else { share_above(answered) };
        row.put([
            share_above(last_single),
            flag(!last_single.is_pass()) * (skipped - share_above(last_single)),
        ]);
        row.one_hot(record.last_lead.cards().len().min(4), 1, 4);
        row.put([number(record.last_lead.cards().ranks().top()) / 8.0]);
        row.finish()
    }

    /// `plan` is that of the cards left after the move.
    #[inline(always)]
    pub fn of_move(&mut self, play: Play, plan: &Plan, inputs: &mut [f32; MOVE_INPUTS]) {
        let (rules, sight, before) = (self.rules, self.sight, &self.before);
        let (cards, left) = (play.cards(), sight.hand - play.cards());
        let mut row = Row::new();
        let is_on_duty = self.counts[0] == 1 && rules.options().last_card != LastCard::Off;
        let keeps_highest = rules.highest(left) == rules.highest(sight.hand);
        row.one_hot(cards.len().min(5), 0, 6);
        row.flags([
            is_on_duty && keeps_highest && cards.len().max(sight.trick.table.cards().len()) <= 1,
            rules.banned_finish().contains(left.naturals()) && left.len() == 1,
        ]);
        if play.is_pass() {
            row.skip(HAND_LEFT - 8);
            row.put(before.inputs);
            row.shape(left);
            row.skip(16);
            *inputs = row.finish();
            return;
        }

        let after = Outlook::new(rules, &self.unseen, left, plan, &mut self.last_five);
        let (answers, size, class) = (self.unseen.to_play(play), cards.len(), size_class(play));
        let (safe, weak, same_size) = (safety(answers), weakness(answers), after.by_size[class]);
        let share = if size == 1 { self.unseen.share_above(play.grade()) } else { weak };
        row.put([number(cards.ranks().top()) / 8.0, five_level(play), weak, safe, share]);
        row.put([flag(answers == 0.0), safe * after.run_out(), same_size.best * after.run_out()]);
        row.put([CardSet::TWOS, ACES, CardSet::JOKERS].map(|high| number((cards & high).len())));
        row.flags([
            !self.plan.loose.contains(cards) && size < 5,
            (self.plan.loose - cards).intersects(cards.ranks().cards()),
            !keeps_highest,
            rules.is_bomb(play),
            size > self.fewest(),
            weak >= same_size.worst,
        ]);
        row.put([
            number(before.plays) - number(after.plays),
            number(before.losers) - number(after.losers),
            2.5 * (before.cost - after.cost),
            before.weakness - after.weakness,
            squashed(3.0 * (self.stakes.left_with(left, false) - self.loss)),
            same_size.best,
            number(same_size.count) / 3.0,
            (weakness(self.table_answers) - weak).max(0.0),
        ]);
        let (mut lets_out, total) = (0.0, self.unseen.chances[size.min(5)].max(1e-9));
        for opponent in &self.opponents {
            let Some(Opponent { seat, count, chances }) = *opponent else {
                row.skip(2);
                continue;
            };
            let may_answer = flag(sight.trick.contenders.contains(seat))
                * (1.0 - safety(answers * chances[size.min(5)] / total));
            let passed = self.history.records[seat].weakest_passed[class];
            row.put([may_answer, flag(!passed.is_pass() && passed.power() <= play.power())]);
            lets_out += may_answer * flag(count == size);
        }
        row.put([lets_out]);
        row.put(after.inputs);
        row.shape(left);
        row.ranks(cards.naturals().ranks());
        let answering = if size == 1 { rules.above_strength(play.grade()) } else { CardSet::EMPTY };
        row.flags(self.opponents.map(|opponent| {
            opponent.is_some_and(|opponent| self.known[opponent.seat].intersects(answering))
        }));
        *inputs = row.finish();
    }
}
