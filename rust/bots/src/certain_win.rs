//! Wins that a seat's own cards make certain: no one can beat any of its plays but the last.

use std::cell::{Cell, OnceCell};
use std::ops::ControlFlow;

use bigtwo_core::options::{DrawOnPass, Passing, StraightFlush};
use bigtwo_core::{Card, CardSet, Choices, Kind, Play, Rules, SeatSet, Sight, with_cpu};

/// The most plays examined. Only a hand that has drawn much of the deck has more.
const MOST_PLAYS: usize = 20_000;
/// Limits the work to a few milliseconds.
const MOST_STEPS: usize = 2_000_000;

/// If the seat to move has a certain win, keeps only the moves that preserve it (one at least), and
/// returns true.
pub fn keep_certain_win(rules: &Rules, sight: &Sight, moves: &mut Vec<(Play, f32)>) -> bool {
    let Some(choices) = sight.choices.filter(|_| sight.order[0].is_none()) else { return false };
    let finder = Finder { rules, sight, plays: OnceCell::new(), steps: Cell::new(0) };
    if with_cpu!(|_cpu| finder.has_two_lone_losers()) {
        return false;
    }
    let mut found = None;
    let _ = choices.try_each(rules, |cards| {
        found = Some(rules.read(cards)).filter(|&play| finder.wins_with(play));
        let is_done = found.is_some() || !finder.spend(MOST_STEPS / MOST_PLAYS);
        if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let Some(found) = found else { return false };
    moves.retain(|&(play, _)| play == found || finder.wins_with(play));
    if moves.is_empty() {
        moves.push((found, 0.0));
    }
    true
}

/// A superset of the unpaired cards that can be in a play of five or more. The hand has no joker.
#[inline]
fn unpaired_in_fives(rules: &Rules, hand: CardSet) -> CardSet {
    if !rules.may_make_five(hand) {
        return CardSet::EMPTY;
    }
    let suits = (0..4).map(|suit| hand & CardSet::of_suit(suit));
    let in_flushes: CardSet = suits.filter(|suit| suit.len() >= 5).collect();
    let takes_extras = rules.options().straight_flush == StraightFlush::PlusTwo;
    if !hand.ranks_held()[3].is_empty() || takes_extras && !in_flushes.is_empty() {
        return hand;
    }
    // A bit for each rank, twice over, since a run may wrap round.
    let ring = hand.ranks().iter().fold(0u32, |ring, rank| ring | (1 << 13 | 1) << rank);
    let starts = (1..5).fold(ring, |starts, step| starts & ring >> step);
    let in_runs = (1..5).fold(starts, |ranks, step| ranks | starts << step);
    let in_run = |rank: &usize| (in_runs | in_runs >> 13) >> rank & 1 == 1;
    in_flushes | hand.ranks().iter().filter(in_run).map(CardSet::of_rank).collect()
}

struct Finder<'a> {
    rules: &'a Rules,
    sight: &'a Sight,
    /// Every play in the hand, largest first, and whether the hands as they are could beat it.
    plays: OnceCell<Vec<(Play, bool)>>,
    steps: Cell<usize>,
}

impl Finder<'_> {
    /// Counts some steps, and says whether the total is still within the limit.
    fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get() + steps);
        self.steps.get() <= MOST_STEPS
    }

    #[inline]
    fn most_cards(&self, seats: SeatSet) -> usize {
        let others = (seats - self.sight.seat.alone()).mask();
        let count = |seat: usize| self.sight.counts[seat] * (others >> seat & 1);
        count(0).max(count(1)).max(count(2).max(count(3))).into()
    }

    /// Whether a seat that holds at most so many of the cards could beat the play.
    fn can_beat(&self, cards: CardSet, most_cards: usize, play: Play) -> bool {
        self.rules.can_beat(self.playable(cards, most_cards), most_cards, play)
    }

    /// Seats with one card cannot play a banned one.
    fn playable(&self, cards: CardSet, most_cards: usize) -> CardSet {
        if most_cards == 1 { cards - self.rules.banned_finish() } else { cards }
    }

    /// A quick test that rules out a win: two cards can only be singles, and both might be beaten.
    #[inline]
    fn has_two_lone_losers(&self) -> bool {
        let (rules, sight) = (self.rules, self.sight);
        let most_cards = self.most_cards(sight.trick.contenders);
        let Some(top) = rules.highest(self.playable(sight.unseen(rules), most_cards)) else {
            return false;
        };
        let losers = sight.hand - sight.hand.ranks_held()[1].cards() - rules.above(top);
        losers.len() >= 2
            && !sight.hand.has_joker()
            && most_cards > 0
            && (losers - unpaired_in_fives(rules, sight.hand)).len() >= 2
    }

    fn plays(&self) -> &[(Play, bool)] {
        self.plays.get_or_init(|| {
            let (rules, sight) = (self.rules, self.sight);
            let mut plays = Vec::with_capacity(64);
            let _ = Choices::plays(rules, sight.hand, Play::PASS).try_each(rules, |cards| {
                plays.push((rules.read(cards), true));
                if plays.len() < MOST_PLAYS {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            plays.sort_unstable_by(|a, b| b.cmp(a));
            let (unseen, most_cards) = (sight.unseen(rules), self.most_cards(rules.seats()));
            for kind in plays.chunk_by_mut(|a, b| a.0.kind() == b.0.kind()) {
                // What beats a play beats the weaker ones of its kind too.
                kind.chunk_by_mut(|a, b| a.0.power() == b.0.power())
                    .take_while(|equals| !self.can_beat(unseen, most_cards, equals[0].0))
                    .for_each(|equals| equals.iter_mut().for_each(|play| play.1 = false));
            }
            plays
        })
    }

    /// Whether this legal move starts a certain win.
    fn wins_with(&self, first: Play) -> bool {
        let (rules, sight, trick) = (self.rules, self.sight, &self.sight.trick);
        let rest = sight.hand - first.cards();
        if rest.is_empty() {
            return true;
        }
        let keeps_lead = if first.is_pass() {
            !trick.table.is_pass() && trick.owner == sight.seat
        } else {
            // Seats that are locked out of this trick cannot answer.
            !self.can_beat(sight.unseen(rules), self.most_cards(trick.contenders), first)
        };
        if !keeps_lead || !self.spend(self.plays().len()) {
            return false;
        }

        let within_rest = || self.plays().iter().filter(|(play, _)| rest.contains(play.cards()));
        let may_stand =
            |&&(play, is_beatable): &&(Play, bool)| !is_beatable || self.may_follow(first, play);
        let standing: Vec<Play> = within_rest().filter(may_stand).map(|&(play, _)| play).collect();
        let left_over = rest - standing.iter().map(|play| play.cards()).collect();
        within_rest().map(|(last, _)| last.cards()).any(|last| {
            last.contains(left_over)
                && !rules.is_banned_finish(last)
                && self.splits(rest - last, &standing, first, last, &mut Vec::new())
        })
    }

    /// Whether the seat may beat its own `first` with this play, which no one may answer.
    fn may_follow(&self, first: Play, play: Play) -> bool {
        self.rules.options().passing == Passing::LockedSelfBeat
            && !first.is_pass()
            && self.rules.beats(play, first)
    }

    /// Whether the cards split into `plays` that can all be made between `first` and `last`.
    /// `followed` has the powers of those that are to follow `first` in its trick.
    fn splits(
        &self,
        cards: CardSet,
        plays: &[Play],
        first: Play,
        last: CardSet,
        followed: &mut Vec<u32>,
    ) -> bool {
        let Some(lowest) = cards.first().map(Card::alone) else { return true };
        let fits = |play: &&Play| play.cards().contains(lowest) && cards.contains(play.cards());
        self.spend(plays.len())
            && plays.iter().filter(fits).any(|&play| {
                let follows = self.may_follow(first, play) && !followed.contains(&play.power());
                followed.extend(follows.then_some(play.power()));
                let splits = (follows || self.may_lead(play, last))
                    && self.splits(cards - play.cards(), plays, first, last, followed);
                followed.pop_if(|_| follows);
                splits
            })
    }

    /// Whether a play can be led and not beaten, if larger plays go first and singles from the top.
    /// If passing draws cards, each seat is assumed to have drawn for all the other plays before
    /// `last`.
    fn may_lead(&self, play: Play, last: CardSet) -> bool {
        let (rules, sight, options) = (self.rules, self.sight, self.rules.options());
        let next = sight.holders().after(sight.seat, sight.trick.rotation);
        if play.kind() == Kind::Single
            && options.last_card.forces_highest()
            && sight.counts[next] == 1
            && last.intersects(rules.above_strength(play.grade()))
        {
            return false;
        }
        let (earlier, stock) = (sight.hand - last - play.cards(), usize::from(sight.stock_size));
        let mut drawn = if options.draw_on_pass == DrawOnPass::Off { 0 } else { earlier.len() };
        let mut threats = sight.unseen(rules);
        if options.reshuffle && drawn * (rules.players() - 1) > stock {
            threats = rules.deck() - last - play.cards();
        } else {
            drawn = drawn.min(stock);
        }
        !self.can_beat(threats, self.most_cards(rules.seats()) + drawn, play)
    }
}
