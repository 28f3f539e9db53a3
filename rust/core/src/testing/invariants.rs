//! What must hold of every hand.

use crate::cpu::Plain;
use crate::{CardSet, Deal, Rng, Rules, Seat, State, with_cpu};

/// Three reshuffles put at most four decks through the hands, and a card costs a few turns at most.
const TURN_LIMIT: u32 = 4 * 54 * 12;

fn ensure(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

/// Plays a seed's deal with checked random moves, and returns the turns or the first fault.
pub fn check_random_hand(rules: &Rules, seed: u64) -> Result<u32, &'static str> {
    let mut rng = Rng::new(seed);
    let deal = Deal::shuffled(rules, &mut rng, Seat::FIRST, rules.rotation(seed));
    ensure(deal.check(rules).is_ok(), "the deal is invalid")?;
    let mut state = State::new(rules, &deal);

    let (mut fast, mut fast_rng) = (state, rng.clone());
    while let Some(choices) = state.choices(rules) {
        ensure(state.turns() < TURN_LIMIT, "the hand does not end")?;
        let play = choices.random(rules, Plain, &mut rng);
        ensure(
            state.play(rules, play.cards()) == Ok(play),
            "no move, or an illegal one, was generated",
        )?;
        let places = || state.hands().iter().chain(state.played()).copied();
        let total = places().map(CardSet::len).sum::<usize>() + state.stock().len();
        let cards = places().collect::<CardSet>() | state.stock().set();
        ensure(cards == rules.deck() && total == cards.len(), "a card was lost or doubled")?;
    }
    with_cpu!(|cpu| fast.play_out_randomly(rules, cpu, &mut fast_rng));
    ensure(fast == state, "the fast loop and checked moves disagree")?;

    let order = || state.outcome.order.into_iter().flatten();
    let is_placed_if_out =
        |seat: Seat| !state.hands()[seat].is_empty() || order().any(|placed| placed == seat);
    ensure(rules.seats().iter().all(is_placed_if_out), "a seat went out but has no place")?;
    ensure(order().collect::<crate::SeatSet>().len() == order().count(), "a seat has two places")?;
    Ok(state.turns())
}
