//! A hand with its history.

use std::sync::Arc;

use crate::{CardSet, Deal, IllegalMove, InvalidDeal, Play, Rules, Seat, State, Stock, Trick};

/// One move of a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The seat that moved.
    pub seat: Seat,
    /// Its play, or a pass.
    pub play: Play,
    /// The table that it answered; a pass for a lead.
    pub table: Play,
    /// Whether the move answers an offer to bomb out of turn, with a bomb or a pass.
    pub out_of_turn: bool,
    /// Whether the play had to be announced, and was not.
    pub missed_announcement: bool,
    /// Whether the seat that would answer had one card, so that the last-card rules applied.
    pub on_duty: bool,
    /// How many cards the seat drew.
    pub drew: u8,
    /// Those cards. Other seats' transcripts leave them out.
    pub drawn: CardSet,
    /// The cards that were shuffled into a new stock during the draw.
    pub reshuffled: CardSet,
}

impl Turn {
    /// Makes a move without checking it, and returns its record.
    #[inline]
    pub fn take(
        state: &mut State,
        rules: &Rules,
        seat: Seat,
        play: Play,
        announce: bool,
        known_reshuffles: &[Stock],
    ) -> Turn {
        let (held, table) = (state.hands[seat], state.trick.table);
        let (reshuffles, discards) = (state.piles.reshuffles, state.piles.discards);
        let out_of_turn = !state.offers.is_empty();
        let on_duty = state.is_on_duty(seat, out_of_turn);
        let missed_announcement = !announce && state.needs_announcing(rules, play);
        if missed_announcement {
            state.miss_announcement(seat);
        }
        state.advance(rules, play, known_reshuffles);
        let drawn = state.hands[seat] - held;
        Turn {
            seat,
            play,
            table,
            out_of_turn,
            missed_announcement,
            on_duty,
            drew: drawn.len() as u8,
            drawn,
            reshuffled: if state.piles.reshuffles == reshuffles {
                CardSet::EMPTY
            } else {
                discards
            },
        }
    }
}

/// A [`State`] with its rules, its deal and its moves, which can be taken back.
#[derive(Clone, Debug)]
pub struct Game {
    rules: Arc<Rules>,
    deal: Deal,
    known_reshuffles: Vec<Stock>,
    state: State,
    history: Vec<Turn>,
}

impl Game {
    /// A game before its first turn, if the rules can be played from the deal.
    pub fn new(rules: Arc<Rules>, deal: Deal) -> Result<Game, InvalidDeal> {
        Game::with_reshuffles(rules, deal, Vec::new())
    }

    /// A game whose first reshuffles give these stocks. A stock with the wrong cards is ignored.
    pub fn with_reshuffles(
        rules: Arc<Rules>,
        deal: Deal,
        known_reshuffles: Vec<Stock>,
    ) -> Result<Game, InvalidDeal> {
        deal.check(&rules)?;
        let state = State::new(&rules, &deal);
        Ok(Game { rules, deal, known_reshuffles, state, history: Vec::with_capacity(96) })
    }

    /// The rules that it is played by.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The position before the first turn.
    pub fn deal(&self) -> &Deal {
        &self.deal
    }

    /// The stocks that were [given](Game::with_reshuffles) for the first reshuffles.
    pub fn known_reshuffles(&self) -> &[Stock] {
        &self.known_reshuffles
    }

    /// The present state.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The turns so far, in order.
    pub fn history(&self) -> &[Turn] {
        &self.history
    }

    /// Makes a move, with no cards for a pass, if it is legal.
    pub fn play(&mut self, cards: CardSet, announce: bool) -> Result<Play, IllegalMove> {
        let (seat, choices) = self
            .state
            .to_move()
            .zip(self.state.choices(&self.rules))
            .ok_or(IllegalMove::HandOver)?;
        let play = choices.check(&self.rules, cards)?;
        self.history.push(Turn::take(
            &mut self.state,
            &self.rules,
            seat,
            play,
            announce,
            &self.known_reshuffles,
        ));
        Ok(play)
    }

    /// Takes back the last move. Replaying the rest costs less than keeping every state would.
    pub fn undo(&mut self) -> Option<Turn> {
        let undone = self.history.pop()?;
        self.state = State::new(&self.rules, &self.deal);
        for turn in &self.history {
            if turn.missed_announcement {
                self.state.miss_announcement(turn.seat);
            }
            self.state.advance(&self.rules, turn.play, &self.known_reshuffles);
        }
        Some(undone)
    }

    /// The plays that [`Outcome::unbeaten`](crate::Outcome::unbeaten) counts.
    pub fn unbeaten(&self) -> Vec<(Seat, Play)> {
        let counts = |state: &State| state.outcome.unbeaten.map(|plays| plays.iter().sum::<u8>());
        let mut state = State::new(&self.rules, &self.deal);
        let Trick { owner, table, .. } = state.trick;
        let mut unbeaten = Vec::from_iter((counts(&state)[owner] > 0).then_some((owner, table)));
        let last_special = self.history.iter().rposition(|turn| turn.play.special().is_some());
        for turn in &self.history[..last_special.map_or(0, |last| last + 1)] {
            let (before, owner) = (counts(&state), state.trick.owner);
            state.advance(&self.rules, turn.play, &self.known_reshuffles);
            if counts(&state)[owner] < before[owner] {
                unbeaten.pop();
            }
            if counts(&state)[turn.seat] > before[turn.seat] {
                unbeaten.push((turn.seat, turn.play));
            }
        }
        unbeaten
    }
}
