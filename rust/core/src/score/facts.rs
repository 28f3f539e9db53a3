//! The things about the end of a hand that score terms can name.

use serde::Deserialize;

use crate::{CardSet, Kind, MAX_SEATS, Outcome, Play, Rules, Seat, Special};

/// Something that holds for a seat a number of times, most often once or not at all.
///
/// The *finish* is the winner's last play. Facts that start with `Finish` hold for every seat
/// alike. A joker never counts as a 2, and is not wild in a hand that is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// The seat went out first.
    Won,
    /// Someone won, and this seat is the one to blame: it is liable, or else it holds the highest
    /// honour hand, or else the highest ace or 2, or else the most cards and then the highest.
    Blamed,
    /// The seat played no card.
    Unplayed,
    /// Once for each 2 that the seat holds.
    TwosHeld,
    /// The seat holds a 2.
    HoldsAnyTwo,
    /// The seat holds the deck's highest card.
    HoldsTopCard,
    /// The seat holds all four of a rank.
    HoldsQuads,
    /// The seat holds five of a suit in a run.
    HoldsStraightFlush,
    /// Once for each 2 in the finish.
    FinishTwos,
    /// The finish has a 2.
    FinishAnyTwo,
    /// The finish is nothing but 2s.
    FinishAllTwos,
    /// The finish has a 2, and is ranked by it.
    FinishDecidingTwo,
    /// The finish is an honour hand.
    FinishHonourHand,
    /// The finish has the deck's lowest card.
    FinishLowestCard,
    /// Once for each play of this kind by the seat that no other seat beat, the finish included.
    Unbeaten(Special),
    /// The seat won with such a play.
    WonWith(Special),
    /// For a winner whose finish is no special play, once for each 2 in it.
    WonWithPlainTwos,
    /// The seat won with neither a special play nor a 2.
    WonWithoutTwos,
}

impl Fact {
    /// Whether it needs more information about the remaining hands than their sizes and their 2s.
    pub(super) fn reads_cards_left(self) -> bool {
        use Fact::*;
        match self {
            Blamed | HoldsTopCard | HoldsQuads | HoldsStraightFlush => true,
            Won | Unplayed | TwosHeld | HoldsAnyTwo | FinishTwos | FinishAnyTwo | FinishAllTwos
            | FinishDecidingTwo | FinishHonourHand | FinishLowestCard | Unbeaten(_)
            | WonWith(_) | WonWithPlainTwos | WonWithoutTwos => false,
        }
    }

    /// How many times it holds for each seat.
    #[inline]
    pub fn count(self, rules: &Rules, outcome: &Outcome) -> [u8; MAX_SEATS] {
        let (finish, winner) = (outcome.last_play, outcome.winner());
        let finish_twos = (finish.cards() & CardSet::TWOS).len() as u8;
        let only = |seat: Option<Seat>, times: u8| {
            Seat::ALL.map(|each| times * u8::from(Some(each) == seat))
        };
        let everyone = |holds: bool| [holds.into(); MAX_SEATS];
        let hands = outcome.remaining;
        match self {
            Fact::Won => only(winner, 1),
            Fact::Blamed => only(winner.map(|_| blamed(rules, outcome)), 1),
            Fact::Unplayed => Seat::ALL.map(|seat| outcome.unplayed.contains(seat).into()),
            Fact::TwosHeld => hands.map(|hand| (hand & CardSet::TWOS).len() as u8),
            Fact::HoldsAnyTwo => hands.map(|hand| hand.intersects(CardSet::TWOS).into()),
            Fact::HoldsTopCard => hands.map(|hand| hand.intersects(rules.top_card).into()),
            Fact::HoldsQuads => hands.map(|hand| (!hand.ranks_held()[3].is_empty()).into()),
            Fact::HoldsStraightFlush => {
                hands.map(|hand| (rules.runs.suited_within(hand.naturals()) != 0).into())
            }
            Fact::FinishTwos => [finish_twos; MAX_SEATS],
            Fact::FinishAnyTwo => everyone(finish_twos > 0),
            Fact::FinishAllTwos => {
                everyone(finish_twos > 0 && CardSet::TWOS.contains(finish.cards()))
            }
            Fact::FinishDecidingTwo => everyone(finish_twos > 0 && is_ranked_by_two(rules, finish)),
            Fact::FinishHonourHand => everyone(finish.is_honour()),
            Fact::FinishLowestCard => everyone(finish.cards().intersects(rules.lowest_card)),
            Fact::Unbeaten(special) => outcome.unbeaten.map(|plays| plays[special as usize]),
            Fact::WonWith(special) => only(winner, (finish.special() == Some(special)).into()),
            Fact::WonWithPlainTwos => {
                only(winner, finish_twos * u8::from(finish.special().is_none()))
            }
            Fact::WonWithoutTwos => {
                only(winner, (finish_twos == 0 && finish.special().is_none()).into())
            }
        }
    }

    /// Whether it depends on what the finish was.
    pub(crate) fn is_of_finish(self) -> bool {
        match self {
            Fact::FinishTwos
            | Fact::FinishAnyTwo
            | Fact::FinishAllTwos
            | Fact::FinishDecidingTwo
            | Fact::FinishHonourHand
            | Fact::FinishLowestCard
            | Fact::WonWith(_)
            | Fact::WonWithPlainTwos
            | Fact::WonWithoutTwos => true,
            Fact::Won
            | Fact::Blamed
            | Fact::Unplayed
            | Fact::TwosHeld
            | Fact::HoldsAnyTwo
            | Fact::HoldsTopCard
            | Fact::HoldsQuads
            | Fact::HoldsStraightFlush
            | Fact::Unbeaten(_) => false,
        }
    }

    /// The most times that it can hold for a seat that plays at most so many cards.
    pub(super) fn most(self, cards_played: usize) -> u32 {
        match self {
            Fact::TwosHeld | Fact::FinishTwos | Fact::WonWithPlainTwos => 4,
            Fact::Unbeaten(_) => cards_played as u32 / 4,
            _ => 1,
        }
    }
}

fn blamed(rules: &Rules, outcome: &Outcome) -> Seat {
    const LOWEST_ACE: u32 = 44;
    let blame = |&seat: &Seat| {
        let hand = outcome.remaining[seat];
        // No two hands share a card, so the greater mask is the one with the highest card.
        let ranked = rules.by_strength(hand);
        let honour = rules.best_honour(hand).map(Play::power);
        let aces_and_twos = if honour.is_some() { 0 } else { ranked >> LOWEST_ACE };
        let size = honour.is_none().then_some((hand.len(), ranked));
        (honour, aces_and_twos, size, std::cmp::Reverse(seat))
    };
    outcome.liable.or_else(|| rules.seats().iter().max_by_key(blame)).unwrap_or_default()
}

/// Whether a play that includes a 2 is ranked by that 2.
fn is_ranked_by_two(rules: &Rules, play: Play) -> bool {
    let cards = play.cards();
    let run = match play.kind() {
        Kind::FullHouse | Kind::Quads => return CardSet::of_rank(play.grade()) == CardSet::TWOS,
        Kind::Straight => {
            rules.runs.around(cards.ranks()).max_by_key(|run| rules.straight(cards, run))
        }
        Kind::StraightFlush => rules
            .suited_runs(cards)
            .max_by_key(|&(run, suit)| rules.straight_flush(cards, run, suit))
            .map(|(run, _)| run),
        _ => return true,
    };
    run.is_some_and(|run| run.deciders == CardSet::TWOS)
}
