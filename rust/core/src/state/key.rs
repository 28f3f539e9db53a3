//! Keys of positions: all that the rest of a hand and its payoffs depend on, and nothing else.

use super::{Breaches, State};
use crate::options::{DrawOnPass, LastCard};
use crate::score::{Fact, Liability};
use crate::{
    CardSet, Game, Kind, MAX_SEATS, Outcome, Play, Rules, Seat, SeatSet, Trick, Turn, View,
};

/// The public facts of earlier play that affect the rest of the hand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PastFacts {
    is_first_turn: bool,
    is_opening_bound: bool,
    reshuffling: (u8, CardSet),
    starter: Seat,
    unplayed: SeatSet,
    missed_announcements: SeatSet,
    unbeaten: [[u8; 3]; MAX_SEATS],
}

impl PastFacts {
    /// Whose turn it is and what they face. `table` is below 2^22.
    #[inline]
    fn turn_key(&self, rules: &Rules, trick: &Trick, offers: SeatSet, table: u32) -> u64 {
        let is_exempt = self.is_first_turn && rules.options.last_card != LastCard::Off;
        let owner = if trick.table.is_pass() { trick.next } else { trick.owner };
        let fields = [
            (owner.index() << 2 | trick.next.index()) as u8,
            trick.waiting.mask(),
            trick.contenders.mask(),
            offers.mask(),
            (trick.rotation as u8) << 2
                | u8::from(is_exempt) << 1
                | u8::from(self.is_opening_bound),
        ];
        fields.into_iter().fold(table.into(), |key, field| key << 4 | u64::from(field))
    }

    /// The facts so far that the scoring reads, in 106 bits.
    fn scored_facts(&self, rules: &Rules) -> u128 {
        let terms = rules.scoring().terms();
        let mut key = 0;
        let mut push = |is_read: bool, bits: u32, field: u8| {
            key = key << bits | (u128::from(field) * u128::from(is_read));
        };
        if reads(rules, |fact| matches!(fact, Fact::Unbeaten(_))) {
            self.unbeaten.as_flattened().iter().for_each(|&plays| push(true, 8, plays));
        }
        push(
            terms.tiers_for_all_from > 1 && !terms.tiers.is_empty(),
            2,
            self.starter.index() as u8,
        );
        push(reads(rules, |fact| fact == Fact::Unplayed), 4, self.unplayed.mask());
        push(terms.fine > 0, 4, self.missed_announcements.mask());
        key
    }
}

fn reads(rules: &Rules, is_wanted: impl Fn(Fact) -> bool) -> bool {
    let terms = rules.scoring().terms();
    terms.bonuses.iter().any(|&(fact, _)| is_wanted(fact))
        || terms.multipliers.iter().any(|&(fact, _)| is_wanted(fact))
}

fn is_liability_scored(rules: &Rules) -> bool {
    rules.options.last_card.has_liability()
        && (rules.scoring().terms().liability != Liability::Off
            || reads(rules, |fact| fact == Fact::Blamed))
}

/// Three bits for each seat, or its absence.
fn seats_key(seats: [Option<Seat>; MAX_SEATS]) -> u64 {
    seats.into_iter().fold(0, |key, seat| key << 3 | seat.map_or(0, |seat| seat.index() as u64 + 1))
}

impl State {
    /// The size of a [`State::turn_key`].
    #[doc(hidden)]
    pub const TURN_KEY_BITS: u32 = 42;

    #[inline]
    pub(crate) fn past_facts(&self) -> PastFacts {
        let Outcome { starter, unplayed, missed_announcements, unbeaten, .. } = self.outcome;
        let is_settled = self.is_over() || self.winner().is_some();
        PastFacts {
            is_first_turn: self.turns == 0,
            is_opening_bound: !self.required.is_empty(),
            reshuffling: self.reshuffling(),
            starter,
            unplayed: if is_settled { unplayed } else { self.unplayed() },
            missed_announcements,
            unbeaten,
        }
    }

    /// A key of whose turn it is and what they face. `table` is any code for the table below 2^22.
    #[doc(hidden)]
    #[inline]
    pub fn turn_key(&self, rules: &Rules, table: u32) -> u64 {
        self.past_facts().turn_key(rules, &self.trick, self.offers, table)
    }

    /// A key of all the earlier play that affects the seat's payoff.
    #[doc(hidden)]
    pub fn stakes_key(&self, rules: &Rules, seat: Seat) -> u128 {
        if self.is_over() || self.winner().is_some() {
            let order = seats_key(self.outcome.order) * u64::from(rules.scoring().has_places());
            let payoff = rules.payoffs(&self.outcome)[seat] as u64;
            return 1 << 127 | u128::from(order) << 64 | u128::from(payoff);
        }
        self.past_facts().scored_facts(rules) << 12 | u128::from(seats_key(self.liabilities(rules)))
    }

    /// For each seat, who would be liable if that seat went out with the next play. None if no
    /// payoff would change.
    fn liabilities(&self, rules: &Rules) -> [Option<Seat>; MAX_SEATS] {
        let (mut liable, mut state) = ([None; MAX_SEATS], *self);
        if self.breaches == Breaches::default() || !is_liability_scored(rules) {
            return liable;
        }
        while let Some((seat, choices)) = state.to_move().zip(state.choices(rules)) {
            let all = rules.classify(state.hands[seat]);
            if let Some(play) = all.filter(|&play| choices.allows(play)) {
                let mut end = state;
                end.play_unchecked(rules, play);
                let blameless = Outcome { liable: None, ..end.outcome };
                if rules.payoffs(&end.outcome) != rules.payoffs(&blameless) {
                    liable[seat] = liable[seat].or(end.outcome.liable);
                }
            }
            if state.play(rules, CardSet::EMPTY).is_err() {
                break;
            }
        }
        liable
    }
}

/// The bytes of a key.
struct Writer(Vec<u8>);

impl Writer {
    fn new(tag: u8) -> Writer {
        let mut bytes = Vec::with_capacity(128);
        bytes.push(tag);
        Writer(bytes)
    }

    fn word(&mut self, word: u64) {
        self.0.extend(word.to_le_bytes());
    }

    fn sets(&mut self, sets: &[CardSet]) {
        sets.iter().for_each(|cards| self.word(cards.mask()));
    }

    /// Writes the length first, so that the end of the list is unambiguous.
    fn list(&mut self, items: impl ExactSizeIterator<Item = u8>) {
        self.0.push(items.len() as u8);
        self.0.extend(items);
    }
}

impl Game {
    /// Bytes that, under one set of rules, are equal only for games in which the same moves stay
    /// legal and lead to the same payoffs. The order of play that led here is no part of them.
    pub fn key(&self) -> Vec<u8> {
        let (rules, state) = (self.rules(), self.state());
        let mut key = Writer::new(state.is_over().into());
        key.sets(&state.hands[..rules.players()]);
        let is_settled = state.is_over() || state.winner().is_some();
        for seat in rules.seats().iter().take(if is_settled { MAX_SEATS } else { 1 }) {
            key.0.extend(state.stakes_key(rules, seat).to_le_bytes());
        }
        if state.is_over() {
            return key.0;
        }
        key.word(state.turn_key(rules, state.trick.table.power()));
        if rules.options.draw_on_pass != DrawOnPass::Off {
            key.list(state.stock().cards().iter().map(|card| card.index() as u8));
        }
        if rules.options.reshuffle && state.may_reshuffle() {
            let (done, discards) = state.reshuffling();
            key.0.push(done);
            key.sets(&[discards, state.played.into_iter().collect()]);
            key.word(self.deal().reshuffle_seed);
            for stock in self.known_reshuffles().iter().skip(done.into()) {
                key.list(stock.cards().iter().map(|card| card.index() as u8));
            }
        }
        key.0
    }
}

impl View {
    /// What this seat can see of [`Game::key`], with the cards that it knows to be gone or held.
    ///
    /// What the others' moves suggest or prove about their hands is no part of it.
    pub fn key(&self) -> Vec<u8> {
        let (rules, sight, past_facts) = (&*self.rules, &self.sight, &self.past_facts);
        let mut key = Writer::new(2 + sight.seat.index() as u8);
        key.0.extend(sight.counts);
        key.sets(&[sight.hand, sight.unseen(rules)]);
        key.sets(&self.known[..rules.players()]);
        let offers = if sight.out_of_turn { sight.seat.alone() } else { SeatSet::EMPTY };
        let turn = past_facts.turn_key(rules, &sight.trick, offers, sight.trick.table.power());
        key.word(sight.to_move.map_or(0, |_| turn));
        key.word(seats_key(sight.order));
        key.0.extend(past_facts.scored_facts(rules).to_le_bytes());
        if rules.options.draw_on_pass != DrawOnPass::Off {
            key.0.extend([sight.stock_size, past_facts.reshuffling.0]);
            key.sets(&[past_facts.reshuffling.1]);
        }

        let mut turns = &self.transcript.turns[..];
        if rules.scoring().has_places() {
            return key.0;
        }
        // The score is taken when the first seat goes out, from hands that this seat cannot see.
        let is_by_winner = |turn: &Turn| Some(turn.seat) == sight.order[0];
        let mut finish = Play::PASS;
        if let Some(last) = turns.iter().rposition(is_by_winner) {
            let mut moved = [CardSet::EMPTY; MAX_SEATS];
            for turn in &turns[last + 1..] {
                moved[turn.seat] = (moved[turn.seat] | turn.play.cards()) - turn.drawn;
            }
            key.sets(&moved);
            (finish, turns) = (turns[last].play, &turns[..last]);
        }
        let duties = if is_liability_scored(rules) { duties(rules, turns) } else { Vec::new() };
        if !duties.is_empty() || reads(rules, Fact::is_of_finish) {
            key.sets(&[finish.cards()]);
        }
        key.list(duties.into_iter());
        key.0
    }
}

/// The turns since the last play that, as far as the viewer can tell, may have breached the
/// last-card duty.
fn duties(rules: &Rules, turns: &[Turn]) -> Vec<u8> {
    let last_play = turns.iter().rposition(|turn| !turn.play.is_pass()).unwrap_or(0);
    let is_strict = rules.options.last_card == LastCard::Liable;
    let mut duties = Vec::new();
    for turn in turns[last_play..].iter().filter(|turn| turn.on_duty) {
        let seat = turn.seat.index() as u8;
        match (turn.play.kind(), turn.table.kind()) {
            (Kind::Single, table) => duties.extend([
                seat << 2 | u8::from(is_strict && table == Kind::Pass),
                turn.play.grade() as u8,
            ]),
            (Kind::Pass, Kind::Single) if is_strict => {
                duties.extend([seat << 2 | 2, turn.table.grade() as u8]);
            }
            _ => {}
        }
    }
    duties
}
