//! What must hold of every hand.

use crate::cpu::{Cpu, Plain};
use crate::options::DrawOnPass;
use crate::{CardSet, Deal, Rng, Rotation, Rules, Seat, State, with_cpu};

/// Three reshuffles put at most four decks through the hands, and a card costs a few turns at most.
const TURN_LIMIT: u32 = 4 * 54 * 12;

fn ensure(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

/// How much of a hand there was to check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    pub turns: u32,
    /// The legal moves of all those turns.
    pub moves: u64,
}

/// Plays a seed's deal with checked random moves, and returns the first fault if there is one.
pub fn check_random_hand(rules: &Rules, seed: u64) -> Result<Checked, &'static str> {
    // One hand in sixteen is played on the plain CPU path, and then again on the best one.
    if seed.is_multiple_of(16) {
        check(rules, Plain, seed)
    } else {
        with_cpu!(|cpu| check(rules, cpu, seed))
    }
}

fn play_out(rules: &Rules, state: &mut State, rng: &mut Rng) -> Vec<(Seat, CardSet)> {
    let mut turns = Vec::new();
    let mut record = |seat, cards| turns.push((seat, cards));
    with_cpu!(|cpu| state.play_out_recording(rules, cpu, rng, &mut record));
    turns
}

#[inline(always)]
fn check(rules: &Rules, cpu: impl Cpu, seed: u64) -> Result<Checked, &'static str> {
    let mut rng = Rng::new(seed);
    let rotation = if seed / 16 % 2 == 1 { Rotation::Clockwise } else { rules.rotation() };
    let mut quick_rng = rng.clone();
    let quick = Deal::shuffled_for_play_out(rules, &mut quick_rng);
    let deal = Deal::shuffled(rules, &mut rng, Seat::FIRST, rotation);
    let has_no_draws = rules.options.draw_on_pass == DrawOnPass::Off;
    let stock = if has_no_draws && quick.stock.is_empty() { deal.stock } else { quick.stock };
    let is_alike = rotation != quick.rotation || Deal { stock, ..quick } == deal;
    ensure(is_alike && quick_rng == rng, "the deal for a play-out is another")?;
    ensure(deal.check(rules).is_ok(), "the deal is invalid")?;
    let (mut state, mut moves) = (State::new(rules, &deal), 0);

    // Half the time the fast loop takes over in mid-hand.
    let handover = if seed / 32 % 2 == 1 { (seed / 64 % 60) as u32 } else { 0 };
    let (mut fast, mut fast_rng, mut turns) = (state, rng.clone(), Vec::new());
    let (mut stock, mut stock_size) = (state.stock().set(), state.stock().len());
    while let Some(choices) = state.choices(rules) {
        ensure(state.turns() < TURN_LIMIT, "the hand does not end")?;
        if state.turns() == handover {
            (fast, fast_rng) = (state, rng.clone());
        }
        let count = choices.count(rules, cpu);
        ensure(count > 0, "there is no legal move")?;
        moves += u64::from(count);
        let play = choices.check(rules, choices.nth(rules, cpu, rng.below(count)));
        let play = play.or(Err("an illegal move was generated"))?;
        turns.extend(state.to_move().map(|seat| (seat, play.cards())));
        state.play_unchecked(rules, play);
        if rules.options.reshuffle || state.stock().len() != stock_size {
            (stock, stock_size) = (state.stock().set(), state.stock().len());
        }
        let places = || state.hands().iter().chain(state.played()).copied();
        let total = places().map(CardSet::len).sum::<usize>() + stock_size;
        ensure(
            places().collect::<CardSet>() | stock == rules.deck() && total == rules.deck().len(),
            "a card was lost or doubled",
        )?;
    }
    let expected = &turns[fast.turns() as usize..];
    let recorded = play_out(rules, &mut fast, &mut fast_rng);
    ensure(
        fast == state && fast_rng == rng && recorded == expected,
        "the fast loop and checked moves disagree",
    )?;

    let order = || state.outcome.order.into_iter().flatten();
    let is_placed_if_out =
        |seat: Seat| !state.hands()[seat].is_empty() || order().any(|placed| placed == seat);
    ensure(rules.seats().iter().all(is_placed_if_out), "a seat went out but has no place")?;
    ensure(order().collect::<crate::SeatSet>().len() == order().count(), "a seat has two places")?;
    Ok(Checked { turns: state.turns(), moves })
}
