//! What a scoring method compiles to.

use serde::Deserialize;

use super::Fact;

/// A way of scoring, as data.
///
/// A seat's points are
/// `(value of its cards × tier + rank points + bonuses + place points) × multipliers`. The
/// settlement turns points into payoffs, and fines come last. The default scores nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Terms {
    /// What a card left in a hand counts, by rank from the 3 to the 2, and then a joker.
    pub card_values: [u8; 14],
    /// `(cards, multiplier)`, ascending. The last tier that a hand reaches holds.
    pub tiers: Vec<(u16, u16)>,
    /// With fewer cards than this, the tiers apply only to the seat that had the first turn.
    pub tiers_for_all_from: u8,
    /// For the losers of a hand with a winner, starting with the one with the fewest cards. Seats
    /// that tie all get the amount for the best of their places.
    pub rank_points: [u16; 3],
    /// Each amount is added once for each time that its fact holds.
    pub bonuses: Vec<(Fact, i16)>,
    /// For the first three places. The last seat at a table gets none.
    pub place_points: [u16; 3],
    /// Each factor applies once for each time that its fact holds.
    pub multipliers: Vec<(Fact, u16)>,
    /// What a liable seat takes on.
    pub liability: Liability,
    /// How points become payoffs.
    pub settlement: Settlement,
    /// What a missed announcement costs. It is paid to no one.
    pub fine: u16,
}

/// What a liable seat takes on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Liability {
    /// Nothing.
    #[default]
    Off,
    /// Everyone's points, before the settlement.
    Points,
    /// Each negative payoff of the others, after the settlement.
    Payments,
}

/// How points become payoffs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Settlement {
    /// Each pair of seats settles the difference of their points.
    Pairwise,
    /// Each seat pays its points to the winner, if there is one.
    WinnerTakes,
    /// Each pair settles the difference of their card counts, times its tier. If a liable seat
    /// has taken the points, the winner takes them instead.
    CardDifference,
    /// Nobody pays anybody, and a payoff is minus the points.
    None,
    /// Points are good, and a payoff is the points.
    #[default]
    Awards,
}
