//! The state of one hand, and the one place where turns are decided.

mod drawing;
mod key;
mod last_card;
mod playout;
mod resume;
mod trick;

use drawing::Piles;
pub(crate) use key::PastFacts;
use last_card::Breaches;
pub use trick::Trick;

use crate::moves::Query;
use crate::options::{Announce, DrawOnPass, LastCard, Opening, Passing};
use crate::{
    Card, CardSet, Choices, Deal, IllegalMove, Kind, MAX_SEATS, Outcome, Play, Rules, Seat,
    SeatSet, Stock,
};

/// A hand in progress, without its history. Every call must be given the rules that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// The fields that every turn reads come first, up to the stock's size, to fit in two cache lines.
#[repr(C)]
pub struct State {
    pub(crate) hands: [CardSet; MAX_SEATS],
    /// What each seat has played, less what has been reshuffled.
    pub(crate) played: [CardSet; MAX_SEATS],
    pub(crate) trick: Trick,
    /// The seats that have cards; none once the hand is over.
    pub(crate) active: SeatSet,
    /// The seats that have yet to be offered a bomb out of turn.
    pub(crate) offers: SeatSet,
    turns: u32,
    /// The card that the opening play must have, until the first turn is taken.
    pub(crate) required: CardSet,
    pub(crate) piles: Piles,
    breaches: Breaches,
    pub(crate) outcome: Outcome,
}

impl State {
    /// The start of a hand. The deal must be [valid](Deal::check).
    #[inline(always)]
    pub fn new(rules: &Rules, deal: &Deal) -> State {
        let starter = deal.starter(rules);
        let mut state = State::before_first_turn(rules, deal, starter);
        if let Some(winner) = deal.dragon(rules) {
            state.go_out(rules, winner, Play::PASS);
            state.end();
        }
        if let Some(setup) = &deal.setup {
            state.resume(rules, setup);
        }
        state
    }

    #[inline(always)]
    pub(crate) fn before_first_turn(rules: &Rules, deal: &Deal, starter: Seat) -> State {
        let is_bound = deal.leader.is_none() && rules.options.opening != Opening::Free;
        let required = rules.lowest(deal.hands[starter]).filter(|_| is_bound);
        State {
            hands: deal.hands,
            played: [CardSet::EMPTY; MAX_SEATS],
            trick: Trick::led_by(starter, rules.seats(), deal.rotation),
            active: rules.seats(),
            offers: SeatSet::EMPTY,
            required: required.map_or(CardSet::EMPTY, Card::alone),
            turns: 0,
            piles: Piles::new(deal),
            breaches: Breaches::default(),
            outcome: Outcome::pending(starter),
        }
    }

    /// This state with other hidden cards. Nothing already in the state may depend on those cards.
    #[doc(hidden)]
    #[inline]
    pub fn with_cards(mut self, hands: [CardSet; MAX_SEATS], stock: Stock) -> State {
        (self.hands, self.piles.stock) = (hands, stock);
        self
    }

    /// By seat. A seat that is out, or that the game lacks, has no cards.
    #[inline]
    pub fn hands(&self) -> &[CardSet; MAX_SEATS] {
        &self.hands
    }

    /// What each seat has played, less what has been reshuffled.
    #[inline]
    pub fn played(&self) -> &[CardSet; MAX_SEATS] {
        &self.played
    }

    /// The table, and whose turn it is.
    #[inline]
    pub fn trick(&self) -> &Trick {
        &self.trick
    }

    /// The face-down cards that are left.
    #[inline]
    pub fn stock(&self) -> &Stock {
        &self.piles.stock
    }

    /// The seats that have yet to be offered a bomb out of turn. Other seats cannot see this.
    #[inline]
    pub fn offers(&self) -> SeatSet {
        self.offers
    }

    /// The moves made so far, passes and declined offers included.
    #[inline]
    pub fn turns(&self) -> u32 {
        self.turns
    }

    /// Whether no more moves can be made.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.active.is_empty()
    }

    /// The first seat to go out. With `play_to_last` it is known before the hand is over.
    #[inline]
    pub fn winner(&self) -> Option<Seat> {
        self.outcome.winner()
    }

    /// What scoring works from; None until the hand is over.
    #[inline]
    pub fn outcome(&self) -> Option<&Outcome> {
        self.is_over().then_some(&self.outcome)
    }

    /// The outcome so far. Once there is a [winner](State::winner), only its order can change.
    #[inline]
    pub fn outcome_so_far(&self) -> &Outcome {
        &self.outcome
    }

    /// The seat that must move, in turn or to an offer of a bomb; None once the hand is over.
    #[inline]
    pub fn to_move(&self) -> Option<Seat> {
        (!self.is_over()).then(|| self.mover())
    }

    #[inline]
    fn mover(&self) -> Seat {
        if self.offers.is_empty() {
            self.trick.next
        } else {
            self.offers.after(self.trick.owner, self.trick.rotation)
        }
    }

    /// The seats that have cards and have played none.
    #[inline]
    pub fn unplayed(&self) -> SeatSet {
        self.active - SeatSet::matching(|seat| !self.played[seat].is_empty()) - self.piles.recycled
    }

    /// The legal moves; None once the hand is over.
    #[inline(always)]
    pub fn choices(&self, rules: &Rules) -> Option<Choices> {
        Some(self.choices_of(rules, self.to_move()?, !self.offers.is_empty()))
    }

    #[inline(always)]
    pub(crate) fn choices_of(&self, rules: &Rules, seat: Seat, out_of_turn: bool) -> Choices {
        let (hand, table) = (self.hands[seat], self.trick.table);
        let mut choices = Choices::plays(rules, hand, table);
        if rules.is_banned_finish(hand) {
            choices.singles = CardSet::EMPTY;
        }
        let is_stuck = choices.singles.is_empty() && hand != CardSet::JOKERS;
        choices.may_pass = !table.is_pass() || is_stuck;
        if out_of_turn {
            choices.kinds &= rules.bombs;
        } else if !self.required.is_empty() {
            choices.bind_opening(rules, self.required);
        } else if rules.options.last_card != LastCard::Off && self.is_on_duty(seat, out_of_turn) {
            choices.bind_duty(rules);
        }
        choices
    }

    /// Makes a move, with no cards for a pass, if it is legal.
    pub fn play(&mut self, rules: &Rules, cards: CardSet) -> Result<Play, IllegalMove> {
        let play = self.choices(rules).ok_or(IllegalMove::HandOver)?.check(rules, cards)?;
        self.advance(rules, play, &[]);
        Ok(play)
    }

    /// Makes a move that must be one of [`State::choices`].
    #[inline(always)]
    pub fn play_unchecked(&mut self, rules: &Rules, play: Play) {
        self.advance(rules, play, &[]);
    }

    /// Whether the seat to move would have to announce this play.
    pub(crate) fn needs_announcing(&self, rules: &Rules, play: Play) -> bool {
        let most = match rules.options.announce {
            Announce::Off => 0,
            Announce::LastCard => 1,
            Announce::LastTwo => 2,
        };
        !play.is_pass() && (1..=most).contains(&(self.hands[self.mover()] - play.cards()).len())
    }

    /// Notes that the seat does not announce the play that it is about to make.
    pub fn miss_announcement(&mut self, seat: Seat) {
        if self.winner().is_none() {
            self.outcome.missed_announcements |= seat.alone();
        }
    }

    /// [`State::play_unchecked`] for a [`Game`](crate::Game) that knows its first reshuffles.
    #[inline(always)]
    pub fn advance(&mut self, rules: &Rules, play: Play, known_reshuffles: &[Stock]) {
        let (seat, options) = (self.mover(), &rules.options);
        if options.last_card.has_liability() {
            self.judge_last_card(rules, seat, play);
        }
        self.turns += 1;
        self.required = CardSet::EMPTY;
        if !self.offers.is_empty() && play.is_pass() {
            self.offers -= seat.alone();
            return;
        }
        if play.is_pass() {
            if !self.trick.table.is_pass() {
                if options.draw_on_pass != DrawOnPass::Off && seat != self.trick.owner {
                    self.draw(rules, seat, known_reshuffles);
                }
                if options.passing != Passing::Free {
                    self.trick.contenders -= seat.alone();
                }
            }
        } else if play.kind() >= Kind::BareQuads {
            self.count_specials(seat, play);
        }
        self.hands[seat] -= play.cards();
        self.played[seat] |= play.cards();
        self.trick.take(seat, play);
        self.settle(rules, seat, play);
    }

    /// What follows from a move: a seat going out, the end of the trick, offers of a bomb.
    #[inline(always)]
    fn settle(&mut self, rules: &Rules, seat: Seat, play: Play) {
        self.offers = SeatSet::EMPTY;
        if self.hands[seat].is_empty() {
            self.go_out(rules, seat, play);
            if self.is_over() {
                return;
            }
        }
        if self.trick.waiting.is_empty() {
            self.end_trick(rules);
        } else if rules.options.bombs_out_of_turn && !play.is_pass() {
            self.offer_bombs(rules);
        }
    }

    #[inline(always)]
    fn end_trick(&mut self, rules: &Rules) {
        let Trick { table, owner, contenders, rotation, .. } = self.trick;
        if table.is_pass() {
            self.end();
        } else if rules.options.passing == Passing::LockedSelfBeat && contenders.contains(owner) {
            self.trick.next = owner;
        } else {
            let leader = if self.active.contains(owner) {
                owner
            } else {
                self.active.after(owner, rotation)
            };
            self.trick = Trick::led_by(leader, self.active, rotation);
            if rules.options.reshuffle {
                self.piles.discards = self.played.into_iter().collect();
            }
        }
    }

    fn offer_bombs(&mut self, rules: &Rules) {
        let holds_bomb = |&seat: &Seat| {
            let query = rules.query(self.hands[seat], self.trick.table);
            Query { kinds: query.kinds & rules.bombs, ..query }.exists()
        };
        self.offers =
            (self.trick.waiting - self.trick.next.alone()).iter().filter(holds_bomb).collect();
    }

    #[inline]
    fn count_specials(&mut self, seat: Seat, play: Play) {
        // Only a special play beats one, and the count stops when the first seat is out.
        let Some(special) = play.special().filter(|_| self.winner().is_none()) else { return };
        self.outcome.unbeaten[seat][special as usize] += 1;
        if let Some(beaten) = self.trick.table.special().filter(|_| seat != self.trick.owner) {
            self.outcome.unbeaten[self.trick.owner][beaten as usize] -= 1;
        }
    }

    #[inline(always)]
    fn go_out(&mut self, rules: &Rules, seat: Seat, play: Play) {
        if self.winner().is_none() {
            self.take_facts();
            self.outcome.remaining[seat] = CardSet::EMPTY;
            self.outcome.unplayed -= seat.alone();
            self.outcome.last_play = play;
        }
        self.outcome.place(seat);
        self.active -= seat.alone();
        self.trick.contenders -= seat.alone();
        if !rules.options.play_to_last {
            self.end();
        } else if self.active.len() == 1 {
            self.outcome.place(self.active.after(seat, self.trick.rotation));
            self.end();
        }
    }

    #[inline]
    fn take_facts(&mut self) {
        self.outcome.remaining = self.hands;
        self.outcome.unplayed = self.unplayed();
    }

    #[inline]
    fn end(&mut self) {
        if self.winner().is_none() {
            self.take_facts();
        }
        self.active = SeatSet::EMPTY;
    }
}
