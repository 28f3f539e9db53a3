//! A policy as the model of every seat: it plays sampled deals out, and says how likely a move was.

use bigtwo_core::{CardSet, Play, Rules, Seat, Sight, State, Turn, View, with_cpu};

use super::Opponents;
use super::manner::{Manner, place_among};
use crate::{Aim, Breadth, Policy, Position};

pub struct Model<'a, P> {
    rules: &'a Rules,
    policy: P,
    /// It plays for all seats but the viewer's, if there is one.
    pub others: Option<Opponents<'a>>,
    moves: Vec<(Play, f32)>,
    /// The turns of the hand being played out, if the policy reads them.
    turns: Vec<Turn>,
}

impl<'a, P: Policy> Model<'a, P> {
    pub fn new(rules: &'a Rules, policy: P) -> Self {
        Model { rules, policy, others: None, moves: Vec::with_capacity(32), turns: Vec::new() }
    }

    /// Makes a move for the view's seat in a deal that fits the view, and plays on until what that
    /// seat gets for `aim` is settled. Every seat, that one included, goes by what it can see.
    pub fn play_out(&mut self, view: &View, state: State, first: Play, aim: Aim) -> State {
        self.play_while(view, state, first, aim, |_, _| true)
    }

    /// The reward that the view's seat can expect after a move in that deal: the mean of the
    /// critic's values after so many turns each. Later values have more noise and less bias.
    pub fn estimate(
        &mut self,
        view: &View,
        state: State,
        first: Play,
        aim: Aim,
        judged_turns: &[usize],
    ) -> f32 {
        let seat = view.sight.seat;
        let (mut turns, mut judged, mut total) = (0, 0, 0.0);
        let end = self.play_while(view, state, first, aim, |policy, state| {
            turns += usize::from(state.offers().is_empty());
            if turns == judged_turns[judged] {
                let Some(value) = policy.value(state, seat) else { return true };
                (judged, total) = (judged + 1, total + value);
            }
            judged < judged_turns.len()
        });
        if judged < judged_turns.len() {
            total += (judged_turns.len() - judged) as f32 * aim.reward(self.rules, &end, seat);
        }
        total / judged_turns.len() as f32
    }

    /// `goes_on` is asked after each turn that leaves the seat's reward open.
    #[inline(always)]
    fn play_while(
        &mut self,
        view: &View,
        mut state: State,
        first: Play,
        aim: Aim,
        mut goes_on: impl FnMut(&mut P, &State) -> bool,
    ) -> State {
        let (rules, viewer) = (self.rules, view.sight.seat);
        if P::READS_HISTORY {
            self.turns.clone_from(&view.transcript.turns);
        }
        let (mut seat, mut play) = (viewer, first);
        with_cpu!(|_cpu| loop {
            if P::READS_HISTORY {
                let turn = Turn::take(&mut state, rules, seat, play, true, &[]);
                if !(turn.out_of_turn && play.is_pass()) {
                    self.turns.push(Turn { drawn: CardSet::EMPTY, ..turn });
                }
            } else {
                state.play_unchecked(rules, play);
            }
            match state.to_move() {
                Some(mover) if !aim.is_settled(rules, &state, viewer) => seat = mover,
                _ => break,
            }
            if !goes_on(&mut self.policy, &state) {
                break;
            }
            let known = state.known_hands(seat, seen_by(seat, view));
            let sight = state.sight_to_move(rules, seat);
            let position = Position { sight: &sight, known: &known, turns: &self.turns };
            play = match &mut self.others {
                Some(others) if seat != viewer => {
                    others.best(position, Breadth::Narrow, &mut self.moves)
                }
                _ => self.policy.best(position, Breadth::Narrow, &mut self.moves),
            };
        });
        state
    }

    /// The chance of the view's turn `index` in the state before it, from a player who is good but
    /// not exactly like this one, and may slip.
    pub fn likelihood(&mut self, view: &View, index: usize, before: &State) -> f32 {
        let (turns, moves) = (&view.transcript.turns, &mut self.moves);
        let Turn { seat, play, .. } = turns[index];
        let sight @ Sight { choices: Some(_), .. } = &before.sight(self.rules, seat) else {
            return 1.0;
        };
        let known = before.known_hands(seat, seen_by(seat, view));
        let position = Position { sight, known: &known, turns: &turns[..index] };
        match &mut self.others {
            Some(others) => chance_of(play, others, position, moves),
            None => chance_of(play, &mut self.policy, position, moves),
        }
    }
}

fn chance_of(
    play: Play,
    policy: &mut impl Policy,
    position: Position,
    moves: &mut Vec<(Play, f32)>,
) -> f32 {
    policy.candidates(position, Breadth::Narrow, moves);
    let made = place_among(play, moves);
    if moves.len() == 1 {
        return 1.0;
    }
    policy.score(position, moves);
    Manner::LOOSE.chance(moves, made)
}

/// The cards that a seat saw go to a hand, as far as the view's seat can tell.
#[inline]
fn seen_by(seat: Seat, view: &View) -> CardSet {
    if seat == view.sight.seat {
        view.known.into_iter().collect()
    } else if view.rules.options().spare_face_up {
        view.transcript.start.spare_cards
    } else {
        CardSet::EMPTY
    }
}
