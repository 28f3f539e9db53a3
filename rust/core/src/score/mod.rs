//! The evaluator of score terms. It knows no scoring method by name.

mod facts;
mod terms;

pub use facts::Fact;
pub use terms::{Liability, Settlement, Terms};

use crate::options::Fault;
use crate::{CardSet, InvalidOptions, MAX_SEATS, Outcome, Rules, Seat};

const MOST_CARDS: usize = 54;
/// The first deal and up to three reshuffles.
const MOST_PASSES_OF_DECK: usize = 4;
/// Far above any real score, and low enough that no settlement overflows.
const MOST_POINTS: f64 = 1e17;

/// What a hand scored, by seat. Seats that the table lacks have 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// What goes on the score sheet.
    pub points: [i64; MAX_SEATS],
    /// What each seat gains. Higher is always better.
    pub payoffs: [i64; MAX_SEATS],
}

/// What a score depends on besides the [`Outcome`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Amendments<'a> {
    /// Counts of facts given by the caller. They replace the counts that the outcome would give.
    pub told: &'a [(Fact, [u8; MAX_SEATS])],
    /// Replaces the outcome's hands, if their cards are not known.
    pub counted: Option<&'a [Counted; MAX_SEATS]>,
    /// A seat whose points are halved, rounded up, before the settlement.
    pub halved: Option<Seat>,
}

/// A hand known only by its counts. Every card other than a 2 is valued as a 3.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counted {
    /// How many cards it has.
    pub cards: u8,
    /// How many of those are 2s.
    pub twos: u8,
}

/// [`Terms`], compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scoring {
    terms: Terms,
    /// The tier's multiplier for each number of cards.
    tiers: [u16; MOST_CARDS + 1],
    /// A hand's value is the sum, over these `(set, amount)`, of `amount` for each card in `set`.
    values: Vec<(CardSet, i64)>,
}

impl Scoring {
    /// Refuses terms whose points could overflow.
    pub fn new(terms: Terms) -> Result<Scoring, InvalidOptions> {
        let tiers = std::array::from_fn(|cards| {
            let reached = terms.tiers.iter().rfind(|&&(from, _)| usize::from(from) <= cards);
            reached.map_or(1, |&(_, multiplier)| multiplier)
        });
        // One set for each binary digit of a card's value.
        let digit = |amount: u8| {
            let ranks = (0..14).filter(|&rank| terms.card_values[rank] & amount != 0);
            (ranks.map(CardSet::of_rank).collect::<CardSet>(), amount.into())
        };
        let values = (0..8).map(|bit| digit(1 << bit)).filter(|(set, _)| !set.is_empty()).collect();
        let scoring = Scoring { terms, tiers, values };
        let (fewest, most) = scoring.point_bounds(MOST_CARDS, MOST_PASSES_OF_DECK * MOST_CARDS);
        if most.max(-fewest) > MOST_POINTS {
            let message = "the score terms can give too many points".into();
            return Err(InvalidOptions(vec![Fault { options: &[], message }]));
        }
        Ok(scoring)
    }

    /// 1 for going out first, and nothing else.
    pub fn for_winning() -> Scoring {
        Scoring::new(Terms { bonuses: vec![(Fact::Won, 1)], ..Terms::default() })
            .expect("one point is not too many")
    }

    /// The terms that it was made from.
    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// Whether anything is at stake after the first seat is out.
    pub fn has_places(&self) -> bool {
        self.terms.place_points != [0; 3]
    }

    /// Whether a loser's points depend on how many cards the others have left.
    pub fn ranks_losers(&self) -> bool {
        self.terms.rank_points != [0; 3]
    }

    /// Whether a remaining hand's score depends only on its size and its number of 2s.
    pub fn goes_by_counts(&self) -> bool {
        let Terms { card_values, bonuses, multipliers, .. } = &self.terms;
        let facts = bonuses.iter().map(|each| each.0).chain(multipliers.iter().map(|each| each.0));
        card_values[..12].iter().chain(&card_values[13..]).all(|&value| value == card_values[0])
            && !facts.into_iter().any(Fact::reads_cards_left)
    }

    /// The score of a hand. Without [places](Scoring::has_places), it is final once a seat is out.
    pub fn score(&self, rules: &Rules, outcome: &Outcome) -> Score {
        crate::with_cpu!(|_cpu| self.score_amended(rules, outcome, Amendments::default()))
    }

    /// [`Scoring::score`], for a score sheet.
    #[inline]
    pub fn score_amended(&self, rules: &Rules, outcome: &Outcome, amended: Amendments) -> Score {
        let (terms, players) = (&self.terms, rules.players());
        let liable = |how| outcome.liable.filter(|_| terms.liability == how);
        let (sizes, values) = match amended.counted {
            None => (
                outcome.remaining.map(CardSet::len),
                outcome.remaining.map(|hand| self.value(hand)),
            ),
            Some(hands) => (
                hands.map(|hand| usize::from(hand.cards).min(MOST_CARDS)),
                hands.map(|hand| self.counted_value(hand)),
            ),
        };
        let (mut points, mut settlement) =
            (self.points(rules, outcome, sizes, values, amended.told), terms.settlement);
        if let Some(seat) = liable(Liability::Points) {
            points[seat] = std::mem::take(&mut points).iter().sum();
            if settlement == Settlement::CardDifference {
                settlement = Settlement::WinnerTakes;
            }
        }
        if let Some(seat) = amended.halved {
            points[seat] = (points[seat] + 1).div_euclid(2);
        }
        let mut payoffs = self.settle(settlement, &sizes[..players], outcome.winner(), points);
        if let Some(seat) = liable(Liability::Payments) {
            let debts: i64 = payoffs.iter().map(|&payoff| payoff.min(0)).sum();
            payoffs = payoffs.map(|payoff| payoff.max(0));
            payoffs[seat] += debts;
        }
        for seat in outcome.missed_announcements.iter() {
            let fine = i64::from(terms.fine);
            points[seat] += if settlement == Settlement::Awards { -fine } else { fine };
            payoffs[seat] -= fine;
        }
        Score { points, payoffs }
    }

    #[inline]
    fn points(
        &self,
        rules: &Rules,
        outcome: &Outcome,
        sizes: [usize; MAX_SEATS],
        values: [i64; MAX_SEATS],
        told: &[(Fact, [u8; MAX_SEATS])],
    ) -> [i64; MAX_SEATS] {
        let terms = &self.terms;
        let count = |fact: Fact| match told.iter().find(|(known, _)| *known == fact) {
            Some(&(_, times)) => times,
            None => fact.count(rules, outcome),
        };
        let mut points = Seat::ALL.map(|seat| {
            let is_tiered =
                sizes[seat] >= terms.tiers_for_all_from.into() || seat == outcome.starter;
            values[seat] * if is_tiered { self.tiers[sizes[seat]].into() } else { 1 }
        });
        if self.ranks_losers()
            && let Some(winner) = outcome.winner()
        {
            let losers = rules.seats() - winner.alone();
            for seat in losers.iter() {
                let place = losers.iter().filter(|&other| sizes[other] < sizes[seat]).count();
                points[seat] += i64::from(terms.rank_points[place]);
            }
        }
        for &(fact, amount) in &terms.bonuses {
            for (points, times) in points[..rules.players()].iter_mut().zip(count(fact)) {
                *points += i64::from(amount) * i64::from(times);
            }
        }
        if self.has_places() {
            let placed = outcome.order[..rules.players() - 1].iter().flatten();
            for (&seat, amount) in placed.zip(terms.place_points) {
                points[seat] += i64::from(amount);
            }
        }
        for &(fact, factor) in &terms.multipliers {
            for (points, times) in points.iter_mut().zip(count(fact)) {
                *points *= i64::from(factor).pow(times.into());
            }
        }
        points
    }

    #[inline]
    fn value(&self, hand: CardSet) -> i64 {
        self.values.iter().map(|&(cards, amount)| amount * (hand & cards).len() as i64).sum()
    }

    fn counted_value(&self, Counted { cards, twos }: Counted) -> i64 {
        let [three, .., two, _] = self.terms.card_values.map(i64::from);
        three * i64::from(cards.saturating_sub(twos)) + two * i64::from(twos)
    }

    #[inline]
    fn settle(
        &self,
        settlement: Settlement,
        sizes: &[usize],
        winner: Option<Seat>,
        points: [i64; MAX_SEATS],
    ) -> [i64; MAX_SEATS] {
        let (total, players) = (points.iter().sum::<i64>(), sizes.len());
        let payoff = |seat: Seat| match settlement {
            _ if seat.index() >= players => 0,
            Settlement::Pairwise => total - players as i64 * points[seat],
            Settlement::WinnerTakes if winner.is_none() => 0,
            Settlement::WinnerTakes => total * i64::from(winner == Some(seat)) - points[seat],
            Settlement::CardDifference => {
                let own = sizes[seat.index()];
                let owed = |&other: &usize| {
                    (other as i64 - own as i64) * i64::from(self.tiers[other.abs_diff(own)])
                };
                sizes.iter().map(owed).sum()
            }
            Settlement::None => -points[seat],
            Settlement::Awards => points[seat],
        };
        Seat::ALL.map(payoff)
    }

    /// Bounds, not always tight, on a payoff if no seat ever holds more than `most_cards` cards.
    pub fn payoff_bounds(&self, rules: &Rules, most_cards: usize) -> (i64, i64) {
        let passes = if rules.options.reshuffle { MOST_PASSES_OF_DECK } else { 1 };
        let points = |most_held: usize| {
            let (fewest, most) = self.point_bounds(most_held.min(MOST_CARDS), passes * most_cards);
            // Round away from 0, so that the bounds still hold where a float is inexact.
            [fewest, most].map(|points| (points * (1.0 + 1e-15)) as i64)
        };
        let ([fewest, most], others) = (points(most_cards), rules.players() as i64 - 1);
        let (settlement, mut spread) = (self.terms.settlement, others * (most - fewest));
        if settlement == Settlement::CardDifference {
            let gaps = self.tiers.iter().zip(0..=most_cards as i64);
            let owed = gaps.map(|(&tier, gap)| others * gap * i64::from(tier));
            spread = owed.fold(spread, i64::max);
        }
        let (mut lowest, mut highest) = match settlement {
            Settlement::Pairwise | Settlement::CardDifference => (-spread, spread),
            Settlement::WinnerTakes => ((others * fewest).min(-most), (others * most).max(-fewest)),
            Settlement::None => (-most, -fewest),
            Settlement::Awards => (fewest, most),
        };
        if self.terms.liability != Liability::Off && rules.options.last_card.has_liability() {
            // Bounds on the sum of all points. If a seat is liable, another seat has no cards.
            let (low, high) = ((others + 1) * fewest, others * most + points(0)[1]);
            let (liable_lowest, liable_highest) = match (settlement, self.terms.liability) {
                (Settlement::None, _) => (-high, -low),
                (Settlement::Awards, _) => (low, high),
                (Settlement::WinnerTakes, Liability::Payments) => (-spread, highest),
                (_, Liability::Payments) => (-others * spread, highest),
                (Settlement::WinnerTakes, _) => (low.min(-high), high.max(-low)),
                _ => (low.min(-others * high), high.max(-others * low)),
            };
            (lowest, highest) = (lowest.min(liable_lowest), highest.max(liable_highest));
        }
        (lowest - i64::from(self.terms.fine), highest)
    }

    /// Limits on the points of one seat, before any liability.
    fn point_bounds(&self, most_held: usize, most_played: usize) -> (f64, f64) {
        let terms = &self.terms;
        let mut values: Vec<i64> =
            CardSet::ALL.iter().map(|card| self.value(card.alone())).collect();
        values.sort_unstable();
        let cards: i64 = values.iter().rev().take(most_held).sum();
        let tier = self.tiers[..=most_held].iter().copied().fold(1, u16::max);
        let place = terms.place_points.into_iter().fold(0, u16::max);
        let rank = terms.rank_points.into_iter().fold(0, u16::max);
        let (mut fewest, mut most) =
            (0.0, cards as f64 * f64::from(tier) + f64::from(place) + f64::from(rank));
        for &(fact, amount) in &terms.bonuses {
            let bonus = f64::from(amount) * f64::from(fact.most(most_played));
            (fewest, most) = (fewest + bonus.min(0.0), most + bonus.max(0.0));
        }
        let factor = |&(fact, factor): &(Fact, u16)| {
            f64::from(factor.max(1)).powi(fact.most(most_played) as i32)
        };
        let factor: f64 = terms.multipliers.iter().map(factor).product();
        (fewest * factor, most * factor)
    }
}

impl Rules {
    /// These rules, scored in another way.
    pub fn with_scoring(mut self, scoring: Scoring) -> Rules {
        self.scoring = scoring;
        self
    }

    /// How hands are scored: [a point for winning](Scoring::for_winning), unless it was changed.
    pub fn scoring(&self) -> &Scoring {
        &self.scoring
    }

    /// The points and payoffs of a hand.
    #[inline]
    pub fn score(&self, outcome: &Outcome) -> Score {
        self.scoring.score(self, outcome)
    }

    /// What each seat gains from a hand.
    #[inline]
    pub fn payoffs(&self, outcome: &Outcome) -> [i64; MAX_SEATS] {
        self.score(outcome).payoffs
    }
}
