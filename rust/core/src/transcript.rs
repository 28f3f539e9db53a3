//! A hand as one seat saw it, and the making of one from notes taken at a real table.

use crate::{
    Card, CardSet, Choices, Deal, IllegalMove, MAX_SEATS, Play, Rotation, Rules, Seat, SeatSet,
    State, Stock, Turn,
};

/// What a seat knows of the [`Deal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    pub seat: Seat,
    /// Its hand after spares and tribute.
    pub hand: CardSet,
    pub counts: [u8; MAX_SEATS],
    pub stock_size: u8,
    pub starter: Seat,
    /// Whether the starter was named, rather than found by the lowest card.
    pub starter_named: bool,
    pub rotation: Rotation,
    pub dragon: Option<Seat>,
    /// Who took the spare cards, and how many.
    pub spare_holder: Option<(Seat, u8)>,
    /// The spare cards, if this seat saw them.
    pub spare_cards: CardSet,
    /// The loser and the winner who exchanged cards.
    pub tribute_seats: Option<(Seat, Seat)>,
    /// The card given and the card returned, if this seat is one of the two.
    pub tribute_cards: Option<(Card, Card)>,
}

impl Start {
    pub fn of(rules: &Rules, deal: &Deal, seat: Seat) -> Start {
        let seen_spares =
            deal.spares.filter(|spares| rules.options().spare_face_up || spares.holder == seat);
        let seen_tribute =
            deal.tribute.filter(|tribute| seat == tribute.loser || seat == tribute.winner);
        Start {
            seat,
            hand: deal.hands[seat],
            counts: deal.hands.map(|hand| hand.len() as u8),
            stock_size: deal.stock.len() as u8,
            starter: deal.starter(rules),
            starter_named: deal.leader.is_some(),
            rotation: deal.rotation,
            dragon: deal.dragon(rules),
            spare_holder: deal.spares.map(|spares| (spares.holder, spares.cards.len() as u8)),
            spare_cards: seen_spares.map_or(CardSet::EMPTY, |spares| spares.cards),
            tribute_seats: deal.tribute.map(|tribute| (tribute.loser, tribute.winner)),
            tribute_cards: seen_tribute.map(|tribute| (tribute.given, tribute.returned)),
        }
    }

    fn fault(&self, rules: &Rules) -> Option<&'static str> {
        let counts = &self.counts[..rules.players()];
        let in_play = counts.iter().map(|&count| usize::from(count)).sum::<usize>()
            + usize::from(self.stock_size);
        let is_party = self
            .tribute_seats
            .is_some_and(|(loser, winner)| self.seat == loser || self.seat == winner);
        let spares = self.spare_holder.map_or(0, |(_, count)| usize::from(count));
        let sees_spares = self
            .spare_holder
            .is_some_and(|(holder, _)| rules.options().spare_face_up || holder == self.seat);
        let checks = [
            (counts.contains(&0), "every seat must start with a card"),
            (in_play > rules.deck().len(), "the hands and the stock have more cards than the deck"),
            (
                self.hand.len() != self.counts[self.seat].into(),
                "the hand does not have as many cards as its seat",
            ),
            (
                !rules.deck().contains(self.hand | self.spare_cards),
                "there is a joker, but the rules have none",
            ),
            (
                self.spare_cards.len() != if sees_spares { spares } else { 0 },
                "the spare cards must be given exactly when this seat saw them",
            ),
            (
                self.spare_holder
                    .is_some_and(|(holder, count)| count == 0 || count >= self.counts[holder]),
                "the seat with the spare cards must have others too",
            ),
            (
                self.tribute_cards.is_some() != is_party,
                "the tribute's cards must be given exactly when this seat took part",
            ),
        ];
        checks.into_iter().find_map(|(faulty, fault)| faulty.then_some(fault))
    }
}

/// A hand as one seat saw it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transcript {
    pub start: Start,
    /// Other seats' declined offers and drawn cards are left out.
    pub turns: Vec<Turn>,
}

/// A move as someone at the table would note it down.
#[derive(Clone, Copy, Debug)]
pub struct SeenMove {
    /// Needed only out of turn.
    pub seat: Option<Seat>,
    pub cards: CardSet,
    pub announced: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidTranscript {
    #[error("{0}")]
    Start(&'static str),
    #[error("move {number} ({seat}): {why}")]
    Illegal { number: usize, seat: Seat, why: IllegalMove },
    #[error("move {number}: it is the turn of {next}, not of {seat}")]
    NotTheirTurn { number: usize, seat: Seat, next: Seat },
    #[error("move {number}: {seat} cannot have held {cards}")]
    CannotHold { number: usize, seat: Seat, cards: CardSet },
    #[error("the cards given as drawn are not as many as this seat has drawn, or were in sight")]
    Drawn,
    #[error("no deal fits all that this seat has seen")]
    NoDealFits,
}

/// Some `count` cards that are not among `avoided`.
fn stand_ins(count: usize, avoided: CardSet) -> CardSet {
    (CardSet::ALL - avoided).iter().take(count).collect()
}

impl Transcript {
    /// Works out who made each move, with `drawn` as the seat's own draws in order.
    ///
    /// Turn order depends on hidden hands only through their sizes, so the usual state machine
    /// runs with stand-ins for them. It remains to be seen whether any deal fits the result.
    pub fn from_notes(
        rules: &Rules,
        start: Start,
        moves: &[SeenMove],
        drawn: &[Card],
    ) -> Result<Transcript, InvalidTranscript> {
        if let Some(fault) = start.fault(rules) {
            return Err(InvalidTranscript::Start(fault));
        }
        let mut notes = Notes::new(rules, start, drawn);
        for (index, seen) in moves.iter().enumerate() {
            notes.follow(index + 1, seen)?;
        }
        if notes.drawn.is_empty() { Ok(notes.transcript) } else { Err(InvalidTranscript::Drawn) }
    }
}

struct Notes<'a> {
    rules: &'a Rules,
    state: State,
    transcript: Transcript,
    /// The seat's own draws that are still to come.
    drawn: &'a [Card],
}

impl<'a> Notes<'a> {
    fn new(rules: &'a Rules, start: Start, drawn: &'a [Card]) -> Notes<'a> {
        let mut hands = start.counts.map(|count| stand_ins(count.into(), CardSet::EMPTY));
        hands[start.seat] = start.hand;
        let deal = Deal {
            hands,
            stock: Stock::new(CardSet::ALL.iter().take(start.stock_size.into()))
                .unwrap_or(Stock::EMPTY),
            leader: start.starter_named.then_some(start.starter),
            rotation: start.rotation,
            spares: None,
            tribute: None,
            reshuffle_seed: 0,
        };
        let mut state = State::before_first_turn(rules, &deal, start.starter);
        if start.dragon.is_some() {
            state.active = SeatSet::EMPTY;
        }
        Notes { rules, state, transcript: Transcript { start, turns: Vec::new() }, drawn }
    }

    fn follow(&mut self, number: usize, seen: &SeenMove) -> Result<(), InvalidTranscript> {
        let (me, trick) = (self.transcript.start.seat, self.state.trick);
        let seat = seen.seat.unwrap_or(trick.next);
        let illegal = |why| InvalidTranscript::Illegal { number, seat, why };
        if self.state.is_over() {
            return Err(illegal(IllegalMove::HandOver));
        }
        let is_offered = self.state.offers.contains(me);
        if seat != trick.next {
            let may_bomb = self.rules.options().bombs_out_of_turn
                && self
                    .transcript
                    .turns
                    .iter()
                    .rfind(|turn| !(turn.out_of_turn && turn.play.is_pass()))
                    .is_some_and(|last| !last.play.is_pass())
                && trick.waiting.contains(seat)
                && !seen.cards.is_empty();
            if !if seat == me { is_offered } else { may_bomb } {
                return Err(InvalidTranscript::NotTheirTurn { number, seat, next: trick.next });
            }
        }
        // Nobody notes down a bomb that they kept.
        let offered_first = (me.alone() | seat.alone()).after(trick.owner, trick.rotation) == me;
        if is_offered && seat != me && (seat == trick.next || offered_first) {
            self.state.offers = me.alone();
            self.take(me, Play::PASS, true)?;
        }
        self.state.offers = if seat == trick.next { SeatSet::EMPTY } else { seat.alone() };

        let choices = if seat == me {
            self.state.choices(self.rules)
        } else {
            Some(self.reveal(number, seat, seen.cards)?)
        };
        let play = choices
            .ok_or(IllegalMove::HandOver)
            .and_then(|choices| choices.check(self.rules, seen.cards));
        self.take(seat, play.map_err(illegal)?, seen.announced)
    }

    /// Puts the cards among another seat's stand-ins, and gives the widest choices it can have had.
    fn reveal(
        &mut self,
        number: usize,
        seat: Seat,
        cards: CardSet,
    ) -> Result<Choices, InvalidTranscript> {
        let (rules, count) = (self.rules, self.state.hands[seat].len());
        let impossible = cards - self.state.sight(rules, self.transcript.start.seat).unseen(rules);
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
        let (rules, before) = (self.rules, self.state);
        let mut turn = Turn::take(&mut self.state, rules, seat, play, announced, &[]);
        // A stand-in drawn may already be in the hand, so the stock tells how many cards came.
        let drew = before.stock().len() + turn.reshuffled.len() - self.state.stock().len();
        let kept = before.hands[seat] - play.cards();
        (turn.drew, turn.drawn) = (drew as u8, CardSet::EMPTY);
        if seat == self.transcript.start.seat {
            turn.drawn = self
                .drawn
                .split_off(..drew)
                .ok_or(InvalidTranscript::Drawn)?
                .iter()
                .copied()
                .collect();
            let unseen = before.sight(rules, seat).unseen(rules) | turn.reshuffled;
            if (turn.drawn & unseen).len() != drew {
                return Err(InvalidTranscript::Drawn);
            }
            self.state.hands[seat] = kept | turn.drawn;
        } else {
            self.state.hands[seat] = kept | stand_ins(drew, kept);
        }
        self.transcript.turns.push(turn);
        Ok(())
    }
}
