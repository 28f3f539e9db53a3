//! What the rules and the aim put at stake, found by scoring a few made-up hands.

use std::cell::Cell;

use bigtwo_core::options::{
    Bombs, DrawOnPass, FiveCardReplies, Flush, LastCard, Passing, StraightFlush,
};
use bigtwo_core::{CardSet, Kind, MAX_SEATS, Outcome, Rules, Scoring, Seat, SeatSet};

use super::row::{Row, squashed};
use crate::Aim;
use crate::numbers::flag;

pub const RULE_INPUTS: usize = 28;

/// Low cards, ordered so that no prefix has a run, a flush or four of a kind.
const FILLER: &str = "3D 4C 5H 6S 8D 9C TH JS KD 3C 4H 5S 6D 8C 9H TS JD KC";

pub struct Stakes<'a> {
    rules: &'a Rules,
    for_winning: Option<Scoring>,
    /// Seat 0 has won, and each other seat is left with four cards.
    usual: Outcome,
    /// The gap between an ordinary win and an ordinary loss. Networks measure payoffs by it.
    pub scale: f32,
    /// By a loser's number of cards, up to 18: the winner's gain over that with the usual four.
    gains: [f32; 19],
    /// A cache of [`Stakes::left_with`] by size, 2s and `is_unplayed`, with NaN for not yet
    /// computed. It is empty unless the scoring goes by counts.
    losses: Vec<[[Cell<f32>; 2]; 5]>,
    pub inputs: [f32; RULE_INPUTS],
}

impl<'a> Stakes<'a> {
    pub fn new(rules: &'a Rules, aim: Aim) -> Stakes<'a> {
        let mut fillers = [CardSet::EMPTY; 19];
        for (count, name) in FILLER.split(' ').enumerate() {
            fillers[count + 1] = fillers[count] | name.parse().unwrap_or_default();
        }
        let mut usual = Outcome {
            remaining: [CardSet::EMPTY; MAX_SEATS],
            // Not the lowest card, which may double the score.
            last_play: rules.single(fillers[2] - fillers[1]),
            order: std::array::from_fn(|place| rules.seat(place)),
            starter: Seat::FIRST,
            liable: None,
            unplayed: SeatSet::EMPTY,
            missed_announcements: SeatSet::EMPTY,
            unbeaten: Default::default(),
        };
        usual.remaining[1..rules.players()].fill(fillers[4]);
        let mut stakes = Stakes {
            rules,
            for_winning: (aim == Aim::Win).then(Scoring::for_winning),
            usual,
            scale: 1.0,
            gains: [0.0; 19],
            losses: Vec::new(),
            inputs: [0.0; RULE_INPUTS],
        };
        let (last, mut gaps) = (rules.players() - 1, 0.0);
        for cards in [2, 4, 7, 10] {
            let payoffs = stakes.supposing(|end| end.remaining[1..=last].fill(fillers[cards]));
            gaps += payoffs[0] - payoffs[last];
        }
        stakes.scale = (gaps / 4.0).max(0.5);
        let base = stakes.supposing(|_| ());
        let left_with = fillers.map(|cards| stakes.supposing(|end| end.remaining[last] = cards));
        stakes.gains = left_with.map(|payoffs| squashed(payoffs[0] - base[0]));

        let change = |seat: usize, how: &dyn Fn(&mut Outcome)| {
            squashed(2.0 * (stakes.supposing(how)[seat] - base[seat]))
        };
        let step = |from: usize, to: usize| squashed(left_with[from][last] - left_with[to][last]);
        let two = CardSet::TWOS & CardSet::of_suit(0);
        let (options, loser) = (rules.options(), rules.seat(last));
        let mut row = Row::new();
        row.put([base[0], base[last], base[1] - base[last]].map(squashed));
        row.put([2.0 * step(1, 7), step(7, 9), step(9, 12), step(12, 13)]);
        // What one loser gains from another's cards, which reveals a pairwise settlement.
        row.put([flag(last > 1) * squashed(4.0 * (left_with[7][1] - base[1]))]);
        row.put([
            change(last, &|end| end.remaining[last] = fillers[3] | two),
            change(0, &|end| end.last_play = rules.single(two)),
            change(0, &|end| end.unbeaten[0][0] = 1),
            change(last, &|end| end.unplayed = loser.into_iter().collect()),
            change(last, &|end| end.liable = loser)
                * flag(matches!(options.last_card, LastCard::Liable | LastCard::LiableSingles)),
        ]);
        row.flags([
            stakes.scoring().has_places(),
            options.passing != Passing::Free,
            options.passing == Passing::LockedSelfBeat,
            options.draw_on_pass != DrawOnPass::Off,
            options.last_card != LastCard::Off,
            options.last_card == LastCard::Liable,
            options.bombs != Bombs::Off,
            options.straight_flush == StraightFlush::PlusTwo,
            options.five_card_replies == FiveCardReplies::SameKind,
            options.flush == Flush::Off,
            !rules.allows(Kind::Triple),
            rules.allows(Kind::TwoPair),
            options.jokers,
            options.players == 2,
            options.players == 3,
        ]);
        stakes.inputs = row.finish();
        if stakes.scoring().goes_by_counts() {
            let unknown = [(); 5].map(|()| [(); 2].map(|()| Cell::new(f32::NAN)));
            stakes.losses = vec![unknown; CardSet::ALL.len() + 1];
        }
        stakes
    }

    pub fn scoring(&self) -> &Scoring {
        self.for_winning.as_ref().unwrap_or(self.rules.scoring())
    }

    /// What a hand pays each seat, in units of the scale.
    pub fn payoffs(&self, outcome: &Outcome) -> [f32; MAX_SEATS] {
        self.scoring().score(self.rules, outcome).payoffs.map(|payoff| payoff as f32 / self.scale)
    }

    fn supposing(&self, change: impl FnOnce(&mut Outcome)) -> [f32; MAX_SEATS] {
        let mut outcome = self.usual;
        change(&mut outcome);
        self.payoffs(&outcome)
    }

    /// The payoff of a seat that loses with these cards.
    #[inline(always)]
    pub fn left_with(&self, hand: CardSet, is_unplayed: bool) -> f32 {
        let Some(losses) = self.losses.get(hand.len()) else {
            return self.scored(hand, is_unplayed);
        };
        let loss = &losses[(hand & CardSet::TWOS).len()][usize::from(is_unplayed)];
        if loss.get().is_nan() {
            loss.set(self.scored(hand, is_unplayed));
        }
        loss.get()
    }

    fn scored(&self, hand: CardSet, is_unplayed: bool) -> f32 {
        let last = self.rules.players() - 1;
        self.supposing(|end| {
            end.remaining[last] = hand;
            end.unplayed = self.rules.seat(last).filter(|_| is_unplayed).into_iter().collect();
        })[last]
    }

    /// The winner's extra gain if a loser is left with this many cards, and not the usual four.
    #[inline]
    pub fn gain(&self, cards: usize) -> f32 {
        self.gains[cards.min(18)]
    }
}
