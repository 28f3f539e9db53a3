//! Playing by an evaluator, with no search.

use bigtwo_core::{Play, Rules, Sight, State};

use crate::certain_win::keep_certain_win;
use crate::{Answer, Breadth, Evaluator, Player, Position, Scores, Stopped, Values};

/// The moves that a player rules out, whatever their logits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Caution {
    None,
    /// Rules out moves that give up a certain win.
    KeepWins,
    /// As `KeepWins`, and also rules out moves that could make the seat liable.
    AvoidLiability,
}

/// Makes an evaluator's best move, or draws one at a temperature.
pub struct PolicyPlayer<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) evaluator: Box<dyn Evaluator + 'a>,
    pub(crate) caution: Caution,
    pub(crate) temperature: f32,
    pub(crate) scores: Scores,
    pub(crate) listed: Vec<(Play, f32)>,
}

impl PolicyPlayer<'_> {
    /// The moves that it might make in each position, with their logits.
    pub fn scores(
        &mut self,
        positions: &[Position],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<&mut Scores, Stopped> {
        let PolicyPlayer { rules, evaluator, caution, scores, listed: spare, .. } = self;
        scores.clear();
        for Position { sight, .. } in positions {
            if *caution == Caution::None {
                evaluator.candidates(rules, sight, Breadth::Wide, &mut scores.moves);
            } else {
                // The first row is worked on in place.
                let is_first = scores.moves.is_empty();
                let listed = if is_first { &mut scores.moves } else { &mut *spare };
                evaluator.candidates(rules, sight, Breadth::Wide, listed);
                let is_safe = |&(play, _): &(Play, f32)| !risks_liability(rules, sight, play);
                let is_won = keep_certain_win(rules, sight, listed);
                if *caution == Caution::AvoidLiability
                    && !is_won
                    && rules.options().last_card.has_liability()
                    && listed.iter().any(is_safe)
                {
                    listed.retain(is_safe);
                }
                if !is_first {
                    scores.moves.append(spare);
                }
            }
            scores.end_row();
        }
        evaluator.evaluate(positions, scores, keep_going)?;
        Ok(scores)
    }

    /// Like `scores`, with the other legal moves that the evaluator scores but would not make.
    pub fn all_scores(
        &mut self,
        positions: &[Position],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<&mut Scores, Stopped> {
        let mut made = std::mem::take(self.scores(positions, keep_going)?);
        self.scores.values = std::mem::take(&mut made.values);
        for (row, position) in positions.iter().enumerate() {
            self.listed.extend_from_slice(made.row(row));
            self.evaluator.add_others(position, &mut self.listed);
            self.scores.moves.append(&mut self.listed);
            self.scores.end_row();
        }
        Ok(&mut self.scores)
    }

    /// The critic's value for each seat: its expected payoff, or its chance to win if that is the
    /// aim. None if the evaluator has no critic that sees all hands.
    pub fn critique(&mut self, state: &State) -> Option<Values> {
        self.evaluator.critique(state)
    }
}

/// Whether the next seat's last card could be one that makes this move a costly breach.
fn risks_liability(rules: &Rules, sight: &Sight, play: Play) -> bool {
    sight.breach(rules, play).is_some_and(|costly_below| {
        let mut winners = sight.unseen(rules).naturals();
        // After a pass the lead may fall to that seat, and then any card wins.
        if !play.is_pass() {
            winners = winners & rules.above_strength(play.grade());
        }
        rules.lowest(winners).is_some_and(|card| rules.strength(card) < costly_below.into())
    })
}

impl Player for PolicyPlayer<'_> {
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        let temperature = self.temperature;
        self.scores(positions, keep_going)?.pick(temperature, answers);
        Ok(())
    }
}
