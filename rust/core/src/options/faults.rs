//! Checks for invalid options. The Python package shows these messages unchanged.

use super::{Bombs, DealSizes, DrawOnPass, Options, Run, StraightFlush};

/// One thing that is wrong with some [`Options`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The names of the options involved. If one option requires the others, it comes first.
    pub options: &'static [&'static str],
    /// What is wrong, and what would mend it.
    pub message: String,
}

/// Every fault of some [`Options`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.iter().map(|fault| &*fault.message).collect::<Vec<_>>().join("; "))]
pub struct InvalidOptions(pub Vec<Fault>);

impl Options {
    /// Everything that is wrong with the options.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        // A macro, so that a message is formatted only if its check fails.
        macro_rules! refuse {
            ([$($option:ident),+] if $is_faulty:expr, $($message:tt)+) => {
                if $is_faulty {
                    let options = &[$(stringify!($option)),+];
                    faults.push(Fault { options, message: format!($($message)+) });
                }
            };
        }
        let DealSizes { deck, hand, stock, .. } = self.deal_sizes();
        let (players, draws) = (self.players, self.draw_on_pass != DrawOnPass::Off);

        refuse!([players] if !(2..=4).contains(&players), "players must be 2, 3 or 4");
        refuse!([hand_size] if !(1..=26).contains(&hand), "hand_size must be from 1 to 26");
        refuse!([deck] if self.deck.has_joker(), "deck must have no joker: the option jokers adds them");
        refuse!(
            [hand_size, players, jokers, deck] if players.saturating_mul(hand) > deck,
            "hand_size {hand} for {players} players needs more than the deck's {deck} cards \
             (at most {} each)",
            deck / players
        );
        refuse!(
            [high_straights] if self.high_straights.iter().any(Vec::is_empty),
            "high_straights has a level with no run"
        );
        for run in Run::ALL {
            let low = self.low_straights.iter().filter(|&&listed| listed == run).count();
            let high =
                self.high_straights.iter().flatten().filter(|&&listed| listed == run).count();
            refuse!([low_straights] if low > 0 && !run.may_be_low(), "{run} is never a low run");
            refuse!([low_straights] if low > 1, "low_straights lists {run} twice");
            refuse!([high_straights] if high > 1, "high_straights lists {run} twice");
            refuse!(
                [high_straights, low_straights] if low > 0 && high > 0,
                "low_straights and high_straights both list {run}: a run has one place"
            );
        }
        refuse!(
            [straight_flush, bombs]
                if self.straight_flush == StraightFlush::PlusTwo && self.bombs != Bombs::Both,
            "straight_flush 'plus_two' needs bombs 'both'"
        );
        refuse!(
            [bombs_out_of_turn, bombs] if self.bombs_out_of_turn && self.bombs == Bombs::Off,
            "bombs_out_of_turn needs bombs 'quads', 'straight_flush' or 'both'"
        );
        refuse!(
            [draw_on_pass, players, hand_size, jokers, spares, deck] if draws && stock == 0,
            "draw_on_pass needs a stock, and {hand} cards each for {players} players leave none \
             (lower hand_size)"
        );
        refuse!(
            [reshuffle, draw_on_pass] if self.reshuffle && !draws,
            "reshuffle needs draw_on_pass 'one' or 'play_size'"
        );
        faults
    }
}
