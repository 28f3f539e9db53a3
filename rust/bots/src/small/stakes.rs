//! How a loser's payoff depends on its cards, found by scoring made-up outcomes.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use bigtwo_core::options::Options;
use bigtwo_core::{Card, CardSet, MAX_SEATS, Outcome, Rules, Scoring, Seat, SeatSet, derive_seed};

use crate::Aim;

/// The cards that each loser has at an ordinary end.
const USUAL_CARDS: usize = 4;
/// Ranks can affect the score, so each amount is the mean over this many outcomes.
const TRIALS: usize = 12;
const BELOW_TWOS: usize = 48;
const RULES_REMEMBERED: usize = 64;

/// Inputs of the small networks, and the unit in which a search measures payoffs.
#[derive(Debug)]
pub struct Stakes {
    /// By the cards in a hand and the 2s among them: a loser's payoff, less that at an ordinary
    /// end.
    pub holding: [[f32; 5]; 55],
    /// The gap between an ordinary win and an ordinary loss.
    pub scale: f32,
}

impl Stakes {
    /// Computing the stakes costs as much as many moves, so those of recent rules are cached.
    pub fn of(rules: &Rules, aim: Aim) -> Arc<Stakes> {
        static RECENT: Mutex<VecDeque<(Options, Scoring, Arc<Stakes>)>> =
            Mutex::new(VecDeque::new());
        if aim == Aim::Win {
            return Arc::new(Stakes { holding: [[0.0; 5]; 55], scale: 1.0 });
        }
        let (options, scoring) = (rules.options(), rules.scoring());
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., stakes)) =
            recent.iter().find(|seen| (&seen.0, &seen.1) == (options, scoring))
        {
            return stakes.clone();
        }
        let stakes = Arc::new(Stakes::measure(rules));
        recent.truncate(RULES_REMEMBERED - 1);
        recent.push_front((options.clone(), scoring.clone(), stakes.clone()));
        stakes
    }

    /// Seat 0 has won with a single, and only seat 1's cards vary.
    fn measure(rules: &Rules) -> Stakes {
        let players = rules.players();
        let hands: [[_; MAX_SEATS]; TRIALS] = std::array::from_fn(|trial| {
            std::array::from_fn(|seat| growing_hands((MAX_SEATS * trial + seat) as u64))
        });
        let mut ordinary = Outcome {
            remaining: [CardSet::EMPTY; MAX_SEATS],
            // Not the lowest card, which may double the score.
            last_play: rules.single("4C".parse().unwrap_or_default()),
            order: std::array::from_fn(|place| rules.seat(place)),
            starter: Seat::FIRST,
            liable: None,
            unplayed: SeatSet::EMPTY,
            missed_announcements: SeatSet::EMPTY,
            unbeaten: Default::default(),
        };
        let mut mean_payoffs = |cards: usize, twos: usize| {
            let (mut sums, held_twos) =
                ([0.0; MAX_SEATS], CardSet::TWOS.iter().take(twos).collect());
            for hands in &hands {
                (2..players).for_each(|seat| ordinary.remaining[seat] = hands[seat][USUAL_CARDS]);
                ordinary.remaining[1] =
                    hands[1][cards.saturating_sub(twos).min(BELOW_TWOS)] | held_twos;
                for (sum, payoff) in sums.iter_mut().zip(rules.payoffs(&ordinary)) {
                    *sum += payoff as f64;
                }
            }
            sums.map(|sum| sum / TRIALS as f64)
        };

        let usual = mean_payoffs(USUAL_CARDS, 0);
        let losers = if rules.scoring().has_places() { players - 1 } else { 1 }..players;
        let loss = usual[losers.clone()].iter().sum::<f64>() / losers.len() as f64;
        Stakes {
            holding: std::array::from_fn(|cards| {
                std::array::from_fn(|twos| (mean_payoffs(cards, twos)[1] - usual[1]) as f32)
            }),
            scale: (usual[0] as f32 - loss as f32).max(0.5),
        }
    }

    /// The payoff of a loser with these cards, relative to an ordinary loss.
    #[inline]
    pub fn holding(&self, hand: CardSet) -> f32 {
        self.holding[hand.len()][(hand & CardSet::TWOS).len()]
    }
}

/// Hands of 0 to 48 cards without 2s. Each is the one before it plus one card.
fn growing_hands(seed: u64) -> [CardSet; BELOW_TWOS + 1] {
    let mut cards: Vec<Card> = (CardSet::NATURALS - CardSet::TWOS).iter().collect();
    cards.sort_by_cached_key(|card| derive_seed(seed, card.index() as u64));
    let mut hands = [CardSet::EMPTY; BELOW_TWOS + 1];
    for (size, card) in cards.into_iter().enumerate() {
        hands[size + 1] = hands[size] | card.alone();
    }
    hands
}
