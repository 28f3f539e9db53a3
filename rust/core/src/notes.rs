//! Notes taken at a real table, made into a transcript.
//!
//! Turn order depends on hidden hands only through their sizes, so the usual state machine runs
//! with stand-ins for them. Whether any deal fits the result is for a sampler to find out.

use crate::{
    Card, CardSet, Choices, Deal, IllegalMove, NotInDeck, Play, Rules, Seat, SeatSet, Start, State,
    Stock, Transcript, Turn,
};

/// A move as someone at the table would note it down.
#[derive(Clone, Copy, Debug)]
pub struct SeenMove {
    /// Needed only out of turn.
    pub seat: Option<Seat>,
    /// No cards for a pass.
    pub cards: CardSet,
    /// False if the play had to be announced, and was not.
    pub announced: bool,
}

/// Why the notes cannot describe a legal hand.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
pub enum InvalidTranscript {
    #[error("{0}")]
    Start(&'static str),
    #[error(transparent)]
    Deck(#[from] NotInDeck),
    #[error("move {number} ({seat}): {why}")]
    Illegal { number: usize, seat: Seat, why: IllegalMove },
    #[error("move {number}: it is the turn of {next}, not of {seat}")]
    NotTheirTurn { number: usize, seat: Seat, next: Seat },
    #[error("move {number}: {seat} cannot have held {cards}")]
    CannotHold { number: usize, seat: Seat, cards: CardSet },
    #[error("this seat has drawn {0} card(s), but {1} are given as drawn")]
    TooManyDrawn(usize, usize),
    #[error("this seat has drawn more cards than are given as drawn")]
    TooFewDrawn,
    #[error("this seat cannot have drawn {0}, which was not in the stock")]
    CannotDraw(CardSet),
    #[error("no deal fits all that this seat has seen")]
    NoDealFits,
}

impl Start {
    /// The seat that made each move, and the next to move. It reads no card of the start.
    pub fn movers(
        self,
        rules: &Rules,
        moves: &[SeenMove],
    ) -> Result<(Vec<Seat>, Option<Seat>), InvalidTranscript> {
        if let Some(fault) = self.fault_of_counts(rules) {
            return Err(InvalidTranscript::Start(fault));
        }
        let notes = Notes::new(rules, self, None, &[]).follow_all(moves)?;
        let next = notes.state.to_move().map(|_| notes.state.trick.next);
        Ok((notes.turns.iter().map(|turn| turn.seat).collect(), next))
    }

    /// For notes that record passes by locked seats, which the rules skip: the index and seat of
    /// each such pass. It stops at the first impossible move.
    pub fn locked_passes(self, rules: &Rules, moves: &[SeenMove]) -> Vec<(usize, Seat)> {
        let mut passes = Vec::new();
        if self.fault_of_counts(rules).is_some() {
            return passes;
        }
        let mut notes = Notes::new(rules, self, None, &[]);
        let mut moves = moves.iter().enumerate().peekable();
        while let Some((index, seen)) = moves.next() {
            let trick = notes.state.trick;
            if notes.follow(index + 1, seen).is_err() || notes.state.is_over() {
                break;
            }
            let (locked, next) = (notes.state.active - trick.contenders, notes.state.trick.next);
            let order = rules.turn_order(seen.seat.unwrap_or(trick.next), trick.rotation);
            let skipped = order[1..rules.players()].iter().take_while(|&&seat| seat != next);
            for &seat in skipped.filter(|&&seat| locked.contains(seat)) {
                let is_its_pass = |(_, seen): &(usize, &SeenMove)| {
                    seen.cards.is_empty() && seen.seat.is_none_or(|named| named == seat)
                };
                passes.extend(moves.next_if(is_its_pass).map(|(index, _)| (index, seat)));
            }
        }
        passes
    }
}

impl Transcript {
    /// `drawn` is the seat's own draws, in order.
    pub fn from_notes(
        rules: &Rules,
        start: Start,
        moves: &[SeenMove],
        drawn: &[Card],
    ) -> Result<Transcript, InvalidTranscript> {
        rules.check_deck("the hand", start.hand)?;
        rules.check_deck("the deal", start.spare_cards)?;
        if let Some(fault) = start.fault_of_counts(rules).or(start.fault_of_cards(rules)) {
            return Err(InvalidTranscript::Start(fault));
        }
        let notes = Notes::new(rules, start, Some(start.seat), drawn).follow_all(moves)?;
        if notes.drawn.is_empty() {
            Ok(Transcript { start, turns: notes.turns })
        } else {
            Err(InvalidTranscript::TooManyDrawn(drawn.len() - notes.drawn.len(), drawn.len()))
        }
    }
}

/// Some `count` cards that are not among `avoided`.
fn stand_ins(count: usize, avoided: CardSet) -> CardSet {
    (CardSet::ALL - avoided).iter().take(count).collect()
}

struct Notes<'a> {
    rules: &'a Rules,
    /// The seat whose hand is real.
    viewer: Option<Seat>,
    state: State,
    turns: Vec<Turn>,
    /// The viewer's draws that are still to come.
    drawn: &'a [Card],
}

impl<'a> Notes<'a> {
    fn new(rules: &'a Rules, start: Start, viewer: Option<Seat>, drawn: &'a [Card]) -> Notes<'a> {
        let mut hands = start.counts.map(|count| stand_ins(count.into(), CardSet::EMPTY));
        if let Some(viewer) = viewer {
            hands[viewer] = start.hand;
        }
        let deal = Deal {
            hands,
            stock: Stock::new(CardSet::ALL.iter().take(start.stock_size.into()))
                .unwrap_or(Stock::EMPTY),
            ..start.empty_deal()
        };
        let mut state = State::before_first_turn(rules, &deal, start.starter);
        if start.dragon.is_some() {
            state.active = SeatSet::EMPTY;
        }
        Notes { rules, viewer, state, turns: Vec::new(), drawn }
    }

    fn follow_all(mut self, moves: &[SeenMove]) -> Result<Self, InvalidTranscript> {
        moves.iter().enumerate().try_for_each(|(index, seen)| self.follow(index + 1, seen))?;
        Ok(self)
    }

    fn follow(&mut self, number: usize, seen: &SeenMove) -> Result<(), InvalidTranscript> {
        let trick = self.state.trick;
        let seat = seen.seat.unwrap_or(trick.next);
        let illegal = |why| InvalidTranscript::Illegal { number, seat, why };
        if self.state.is_over() {
            return Err(illegal(IllegalMove::HandOver));
        }
        if seat != trick.next && !self.may_be_offered(seat, seen.cards) {
            return Err(InvalidTranscript::NotTheirTurn { number, seat, next: trick.next });
        }
        // Notes omit a declined offer to bomb, so the viewer's is inserted here.
        if let Some(viewer) =
            self.viewer.filter(|&viewer| viewer != seat && self.state.offers.contains(viewer))
            && (seat == trick.next
                || (viewer.alone() | seat.alone()).after(trick.owner, trick.rotation) == viewer)
        {
            self.state.offers = viewer.alone();
            self.take(viewer, Play::PASS, true)?;
        }
        self.state.offers = seat.alone() - trick.next.alone();

        let choices = match self.state.choices(self.rules) {
            Some(choices) if self.viewer == Some(seat) => choices,
            _ => self.reveal(number, seat, seen.cards)?,
        };
        self.take(seat, choices.check(self.rules, seen.cards).map_err(illegal)?, seen.announced)
    }

    /// Whether the seat, whose turn it is not, can be answering an offer with these cards.
    fn may_be_offered(&self, seat: Seat, cards: CardSet) -> bool {
        if self.viewer == Some(seat) {
            return self.state.offers.contains(seat);
        }
        let last_turn = self.turns.iter().rfind(|turn| !(turn.out_of_turn && turn.play.is_pass()));
        self.rules.options().bombs_out_of_turn
            && last_turn.is_some_and(|turn| !turn.play.is_pass())
            && self.state.trick.waiting.contains(seat)
            && (self.viewer.is_none() || !cards.is_empty())
    }

    fn unseen(&self, state: &State) -> CardSet {
        let own_hand = self.viewer.map_or(CardSet::EMPTY, |viewer| state.hands[viewer]);
        self.rules.deck() - own_hand - state.played.into_iter().collect()
    }

    /// Puts the cards into a hidden hand, in place of stand-ins. Returns the most permissive
    /// choices that the seat can have had.
    fn reveal(
        &mut self,
        number: usize,
        seat: Seat,
        cards: CardSet,
    ) -> Result<Choices, InvalidTranscript> {
        let (rules, count) = (self.rules, self.state.hands[seat].len());
        // With no viewer yet, two jokers written without a number may both have been read as X1.
        let unsure = if self.viewer.is_none() { CardSet::JOKERS } else { CardSet::EMPTY };
        let impossible = cards - self.unseen(&self.state) - unsure;
        if !impossible.is_empty() || cards.len() > count {
            let cards = if impossible.is_empty() { cards } else { impossible };
            return Err(InvalidTranscript::CannotHold { number, seat, cards });
        }
        self.state.hands[seat] = cards | stand_ins(count - cards.len(), cards);
        let mut choices = Choices::plays(rules, cards, self.state.trick.table);
        choices.may_pass = !choices.table.is_pass() || count == 1;
        if !self.state.offers.is_empty() {
            choices.kinds &= rules.bombs;
        }
        Ok(choices)
    }

    fn take(&mut self, seat: Seat, play: Play, announced: bool) -> Result<(), InvalidTranscript> {
        let before = self.state;
        let mut turn = Turn::take(&mut self.state, self.rules, seat, play, announced, &[]);
        // A drawn stand-in may already be in the hand, so count the draw by the stock's size.
        let drew = before.stock().len() + turn.reshuffled.len() - self.state.stock().len();
        let kept = before.hands[seat] - play.cards();
        (turn.drew, turn.drawn) = (drew as u8, CardSet::EMPTY);
        if self.viewer == Some(seat) {
            let hidden = self.unseen(&before) | turn.reshuffled;
            for card in self.drawn.split_off(..drew).ok_or(InvalidTranscript::TooFewDrawn)? {
                if !(hidden - turn.drawn).contains(card.alone()) {
                    return Err(InvalidTranscript::CannotDraw(card.alone()));
                }
                turn.drawn |= card.alone();
            }
            self.state.hands[seat] = kept | turn.drawn;
        } else {
            self.state.hands[seat] = kept | stand_ins(drew, kept);
        }
        self.turns.push(turn);
        Ok(())
    }
}
