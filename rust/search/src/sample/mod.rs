//! Deals drawn at random from those that fit what one seat has seen.

mod evidence;
mod given;
mod nearby;
mod piles;
mod present;

use std::sync::Arc;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::options::{DrawOnPass, InstantWin};
use bigtwo_core::{
    Card, CardSet, Deal, Game, InvalidTranscript, MAX_SEATS, Rng, Rules, SeenMove, Spares, Start,
    State, Stock, Transcript, Tribute, Turn, with_cpu,
};
use evidence::{Origin, Shuffle};
pub use given::{UnfitHands, game_with_hands};
pub use nearby::Placing;
use piles::Piles;
use present::Checkpoint;

/// Enough for rejection sampling: at least one deal in some thousands passes the checks.
const MAX_TRIES: usize = 100_000;
/// Six pairs are sampled by rejection, and a hand of 12 has them in about one deal of 2,000.
const MAX_TRIES_FOR_SIX_PAIRS: usize = 100 * MAX_TRIES;

/// Draws starting positions (hands and stock) uniformly from those that fit a transcript.
pub struct Sampler<'a> {
    rules: &'a Arc<Rules>,
    transcript: &'a Transcript,
    shuffles: Vec<(Shuffle, Piles)>,
    /// The cards of each packet of each shuffle, as last drawn.
    dealt: Vec<Vec<CardSet>>,
    /// Set by the first call of `present_state` that can make one.
    checkpoint: Option<Checkpoint>,
    max_tries: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(
        rules: &'a Arc<Rules>,
        transcript: &'a Transcript,
    ) -> Result<Sampler<'a>, InvalidTranscript> {
        let has_six_pairs = transcript.start.instant_win == Some(InstantWin::SixPairs);
        let tries = if has_six_pairs { MAX_TRIES_FOR_SIX_PAIRS } else { MAX_TRIES };
        Sampler::of(rules, transcript, evidence::shuffles(rules, transcript), tries)
    }

    fn of(
        rules: &'a Arc<Rules>,
        transcript: &'a Transcript,
        evidence: Vec<Shuffle>,
        max_tries: usize,
    ) -> Result<Sampler<'a>, InvalidTranscript> {
        let start = &transcript.start;
        let piles_of = |shuffle: &Shuffle| {
            Piles::new(shuffle.cards, shuffle.piles()).ok_or(InvalidTranscript::NoDealFits)
        };
        let mut shuffles = Vec::new();
        for mut shuffle in evidence {
            let mut piles = piles_of(&shuffle)?;
            // Once the opener's whole hand is known, so is the lowest card dealt.
            let opener = shuffle
                .packets
                .iter()
                .position(|packet| packet.origin == Origin::Dealt(start.starter));
            let hand = opener
                .and_then(|packet| piles.settled(packet))
                .filter(|hand| hand.len() == start.counts[start.starter].into());
            if let Some(lowest) =
                hand.and_then(|hand| rules.lowest(hand)).filter(|_| !start.starter_named)
            {
                shuffle.lowest_dealt_is(rules, lowest);
                piles = piles_of(&shuffle)?;
            }
            shuffles.push((shuffle, piles));
        }
        let dealt = shuffles.iter().map(|(_, piles)| vec![CardSet::EMPTY; piles.len()]).collect();
        Ok(Sampler { rules, transcript, shuffles, dealt, checkpoint: None, max_tries })
    }

    /// Samples a deal, and returns its present hands.
    #[doc(hidden)]
    #[inline(always)]
    pub fn hands(
        &mut self,
        cpu: impl Cpu,
        rng: &mut Rng,
    ) -> Result<[CardSet; MAX_SEATS], InvalidTranscript> {
        let dealt = self.draw(cpu, rng)?.hands;
        if self.rules.options().draw_on_pass == DrawOnPass::Off {
            return Ok(dealt.map(|hand| hand - self.shuffles[0].0.played));
        }
        Ok(self.last_hands())
    }

    /// The present hands of the last sampled deal.
    #[inline]
    pub fn last_hands(&self) -> [CardSet; MAX_SEATS] {
        let mut hands = [CardSet::EMPTY; MAX_SEATS];
        for ((shuffle, _), dealt) in self.shuffles.iter().zip(&self.dealt) {
            for (packet, &cards) in shuffle.packets.iter().zip(dealt) {
                if let Origin::Dealt(seat) | Origin::Drawn(seat) = packet.origin {
                    hands[seat] |= cards - shuffle.played;
                }
            }
        }
        hands
    }

    /// Samples a deal as it was before its first turn, with the stocks of the reshuffles so far.
    pub fn deal(&mut self, rng: &mut Rng) -> Result<(Deal, Vec<Stock>), InvalidTranscript> {
        let deal = with_cpu!(|cpu| self.draw(cpu, rng))?;
        Ok(self.with_stocks(deal, rng))
    }

    /// Whether, before turn `index` of the transcript, another seat declines an offer of a bomb
    /// that the viewer did not see.
    #[inline]
    pub fn has_unseen_offer(&self, state: &State, index: usize) -> bool {
        is_unseen_offer(state, self.transcript.turns.get(index), self.transcript.start.seat)
    }

    /// Samples a deal, and plays the transcript's moves on it, checking each.
    pub fn game(&mut self, rng: &mut Rng) -> Result<Game, InvalidTranscript> {
        let (deal, reshuffles) = self.deal(rng)?;
        let (viewer, turns) = (self.transcript.start.seat, &self.transcript.turns);
        let mut game = Game::with_reshuffles(self.rules.clone(), deal, reshuffles)
            .or(Err(InvalidTranscript::NoDealFits))?;
        for index in 0..=turns.len() {
            while is_unseen_offer(game.state(), turns.get(index), viewer) {
                game.play(CardSet::EMPTY, true).or(Err(InvalidTranscript::NoDealFits))?;
            }
            if let Some(turn) = turns.get(index) {
                let illegal =
                    |why| InvalidTranscript::Illegal { number: index + 1, seat: turn.seat, why };
                game.play(turn.play.cards(), !turn.missed_announcement).map_err(illegal)?;
            }
        }
        Ok(game)
    }

    /// Samples a deal and returns its present state. `observe` gets each turn and its prior state.
    #[doc(hidden)]
    #[inline(always)]
    pub fn state(
        &mut self,
        cpu: impl Cpu,
        rng: &mut Rng,
        observe: impl FnMut(&State, &Turn),
    ) -> Result<State, InvalidTranscript> {
        let deal = self.draw(cpu, rng)?;
        Ok(self.played(deal, rng, observe))
    }

    #[inline(always)]
    fn played(&self, deal: Deal, rng: &mut Rng, observe: impl FnMut(&State, &Turn)) -> State {
        let (deal, reshuffles) = self.with_stocks(deal, rng);
        self.replay(State::new(self.rules, &deal), 0, &reshuffles, observe)
    }

    /// Makes the turns from number `index` on, and declines the offers that the viewer did not see.
    #[inline(always)]
    fn replay(
        &self,
        mut state: State,
        mut index: usize,
        reshuffles: &[Stock],
        mut observe: impl FnMut(&State, &Turn),
    ) -> State {
        let (viewer, turns) = (self.transcript.start.seat, &self.transcript.turns);
        loop {
            let play = if is_unseen_offer(&state, turns.get(index), viewer) {
                bigtwo_core::Play::PASS
            } else {
                let Some(turn) = turns.get(index) else { return state };
                observe(&state, turn);
                if turn.missed_announcement {
                    state.miss_announcement(turn.seat);
                }
                index += 1;
                turn.play
            };
            state.advance(self.rules, play, reshuffles);
        }
    }

    /// The deal with its stock, and the stocks of the reshuffles so far.
    #[inline]
    fn with_stocks(&self, mut deal: Deal, rng: &mut Rng) -> (Deal, Vec<Stock>) {
        deal.reshuffle_seed = rng.word();
        let stock_size = self.transcript.start.stock_size.into();
        if stock_size > 0 {
            deal.stock = self.stock(0, stock_size, rng);
        }
        let later = (1..self.shuffles.len()).map(|shuffle| self.stock(shuffle, usize::MAX, rng));
        (deal, later.collect())
    }

    fn stock(&self, shuffle: usize, size: usize, rng: &mut Rng) -> Stock {
        let mut cards = Vec::new();
        for (packet, &dealt) in self.shuffles[shuffle].0.packets.iter().zip(&self.dealt[shuffle]) {
            if !matches!(packet.origin, Origin::Dealt(_)) {
                cards.extend(Stock::shuffled(dealt, rng).cards());
            }
        }
        Stock::new(cards.into_iter().take(size)).unwrap_or(Stock::EMPTY)
    }

    /// Fills `dealt`, and returns its deal without a stock.
    #[inline(always)]
    fn draw(&mut self, cpu: impl Cpu, rng: &mut Rng) -> Result<Deal, InvalidTranscript> {
        for _ in 0..self.max_tries {
            for ((_, piles), dealt) in self.shuffles.iter().zip(&mut self.dealt) {
                piles.deal(cpu, rng, dealt);
            }
            if let Some(deal) = self.as_dealt(rng) {
                return Ok(deal);
            }
        }
        Err(InvalidTranscript::NoDealFits)
    }

    /// The deal in `dealt`, without a stock, if the facts that depend on several cards hold for it.
    #[inline(always)]
    fn as_dealt(&self, rng: &mut Rng) -> Option<Deal> {
        let start = &self.transcript.start;
        let mut deal = start.empty_deal();
        for (packet, &cards) in self.shuffles[0].0.packets.iter().zip(&self.dealt[0]) {
            if let Origin::Dealt(seat) = packet.origin {
                deal.hands[seat] |= cards;
            }
        }
        if deal.starter(self.rules) != start.starter {
            return None;
        }
        if start.spare_holder.is_some() || start.tribute_seats.is_some() {
            return with_past(self.rules, start, deal, rng);
        }
        (deal.instant_win(self.rules) == start.dragon.zip(start.instant_win)).then_some(deal)
    }
}

/// Whether another seat is being offered a bomb, which the next turn seen shows that it declined.
#[inline]
fn is_unseen_offer(state: &State, next: Option<&Turn>, viewer: bigtwo_core::Seat) -> bool {
    !state.offers().is_empty() && state.to_move() != Some(next.map_or(viewer, |turn| turn.seat))
}

/// The deal with a tribute and spares that can have led to its hands, if there are any.
fn with_past(rules: &Rules, start: &Start, mut deal: Deal, rng: &mut Rng) -> Option<Deal> {
    let Some((loser, winner)) = start.tribute_seats else {
        return with_spares(rules, start, deal, rng);
    };
    let (may_give, may_return) = match start.tribute_cards {
        Some((given, returned)) => (given.alone(), returned.alone()),
        None => (deal.hands[winner] | deal.hands[loser], deal.hands[loser]),
    };
    for &returned in Stock::shuffled(may_return, rng).cards() {
        for &given in Stock::shuffled(may_give, rng).cards() {
            deal.tribute = Some(Tribute { loser, winner, given, returned });
            if let Some(deal) = with_spares(rules, start, deal, rng) {
                return Some(deal);
            }
        }
    }
    None
}

fn with_spares(rules: &Rules, start: &Start, mut deal: Deal, rng: &mut Rng) -> Option<Deal> {
    let Some((holder, count)) = start.spare_holder else {
        return deal.has_possible_past(rules).then_some(deal);
    };
    let before_tribute = deal.before_tribute(rules)?;
    let candidates =
        if start.spare_cards.is_empty() { before_tribute[holder] } else { start.spare_cards };
    for cards in Stock::shuffled(candidates, rng).cards().windows(count.into()) {
        deal.spares = Some(Spares { holder, cards: cards.iter().copied().collect() });
        if deal.has_possible_past(rules) {
            return Some(deal);
        }
    }
    None
}

/// Some game that fits notes taken at a real table. The note-taker's view of it matches the notes.
pub fn game_from_notes(
    rules: &Arc<Rules>,
    start: Start,
    moves: &[SeenMove],
    drawn: &[Card],
) -> Result<Game, InvalidTranscript> {
    let transcript = Transcript::from_notes(rules, start, moves, drawn)?;
    Sampler::new(rules, &transcript)?.game(&mut Rng::new(0))
}
