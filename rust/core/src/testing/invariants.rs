//! What must hold of every hand.

use std::ops::RangeInclusive;

use crate::cpu::{Cpu, Plain};
use crate::options::DrawOnPass;
use crate::score::Settlement;
use crate::{CardSet, Deal, Rng, Rotation, Rules, Seat, SeatSet, State, with_cpu};

/// Three reshuffles put at most four decks through the hands, and a card costs a few turns at most.
const TURN_LIMIT: u32 = 4 * 54 * 12;
const USUAL_TURNS: usize = 128;

type Turns = Vec<(Seat, CardSet)>;

fn ensure(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

/// The size of a checked hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    pub turns: u32,
    /// The legal moves of all those turns.
    pub moves: u64,
}

/// Checks hands under one set of rules.
pub struct Checker {
    rules: Rules,
    payoffs: RangeInclusive<i64>,
}

impl Checker {
    pub fn new(rules: Rules) -> Checker {
        let sizes = rules.deal_sizes();
        let has_draws = rules.options.draw_on_pass != DrawOnPass::Off;
        let most_cards = if has_draws { sizes.deck } else { sizes.hand + sizes.spares };
        let (lowest, highest) = rules.scoring().payoff_bounds(&rules, most_cards);
        Checker { rules, payoffs: lowest..=highest }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Plays a seed's deal with checked random moves, and returns the first fault if there is one.
    ///
    /// One hand in 4 is replayed by the fast loop, which must make the same moves. One in 64 is
    /// checked on the plain CPU path.
    pub fn check_random_hand(&self, seed: u64) -> Result<Checked, &'static str> {
        let (rules, is_plain) = (&self.rules, seed.is_multiple_of(64));
        let mut rng = Rng::new(seed);
        let rotation = if seed / 64 % 2 == 1 { Rotation::Clockwise } else { rules.rotation() };
        let deal = with_cpu!(|_cpu| Deal::shuffled(rules, &mut rng, Seat::FIRST, rotation));
        ensure(deal.check(rules).is_ok(), "the deal is invalid")?;
        let (mut state, mut moves) = (State::new(rules, &deal), 0);
        let mut play_to = |state: &mut State, rng: &mut Rng, turn, record: &mut Turns| {
            moves += if is_plain {
                play_checked(rules, Plain, state, rng, turn, record)
            } else {
                with_cpu!(|cpu| play_checked(rules, cpu, state, rng, turn, record))
            }?;
            Ok(())
        };

        // Half the time the fast loop takes over in mid-hand.
        let is_replayed = seed.is_multiple_of(4);
        let handover = if is_replayed && seed / 128 % 2 == 1 { seed / 256 % 60 } else { 0 };
        let mut turns = Vec::with_capacity(USUAL_TURNS);
        if handover > 0 {
            play_to(&mut state, &mut rng, handover as u32, &mut turns)?;
            turns.clear();
        }
        let (mut fast, mut fast_rng) = (state, rng.clone());
        play_to(&mut state, &mut rng, TURN_LIMIT, &mut turns)?;
        ensure(state.is_over(), "the hand does not end")?;
        if is_replayed {
            check_quick_deal(rules, seed)?;
            let is_alike = play_out(rules, &mut fast, &mut fast_rng) == turns;
            ensure(
                is_alike && fast == state && fast_rng == rng,
                "the fast loop and checked moves disagree",
            )?;
        }
        self.check_end(&state).map(|()| Checked { turns: state.turns(), moves })
    }

    fn check_end(&self, state: &State) -> Result<(), &'static str> {
        let rules = &self.rules;
        let order = || state.outcome.order.into_iter().flatten();
        let is_placed_if_out =
            |seat: Seat| !state.hands()[seat].is_empty() || order().any(|placed| placed == seat);
        ensure(rules.seats().iter().all(is_placed_if_out), "a seat went out but has no place")?;
        ensure(order().collect::<SeatSet>().len() == order().count(), "a seat has two places")?;

        let payoffs = &rules.payoffs(&state.outcome)[..rules.players()];
        let is_bounded = payoffs.iter().all(|payoff| self.payoffs.contains(payoff));
        ensure(is_bounded, "a payoff is out of its bounds")?;
        let settlement = rules.scoring().terms().settlement;
        let may_not_cancel = matches!(settlement, Settlement::None | Settlement::Awards);
        ensure(may_not_cancel || payoffs.iter().sum::<i64>() == 0, "the payments do not cancel")
    }
}

fn play_out(rules: &Rules, state: &mut State, rng: &mut Rng) -> Turns {
    let mut turns = Vec::with_capacity(USUAL_TURNS);
    let mut record = |seat, cards| turns.push((seat, cards));
    with_cpu!(|cpu| state.play_out_recording(rules, cpu, rng, &mut record));
    turns
}

fn check_quick_deal(rules: &Rules, seed: u64) -> Result<(), &'static str> {
    let (mut rng, mut quick_rng) = (Rng::new(seed), Rng::new(seed));
    let deal = Deal::shuffled(rules, &mut rng, Seat::FIRST, rules.rotation());
    let quick = Deal::shuffled_for_play_out(rules, &mut quick_rng);
    let has_no_draws = rules.options.draw_on_pass == DrawOnPass::Off;
    let stock = if has_no_draws && quick.stock.is_empty() { deal.stock } else { quick.stock };
    ensure(
        Deal { stock, ..quick } == deal && quick_rng == rng,
        "the deal for a play-out is another",
    )
}

/// Plays to the end, or to turn `most_turns`. Returns the total number of legal moves seen.
#[inline(always)]
fn play_checked(
    rules: &Rules,
    cpu: impl Cpu,
    state: &mut State,
    rng: &mut Rng,
    most_turns: u32,
    turns: &mut Turns,
) -> Result<u64, &'static str> {
    let (mut stock, mut moves) = (state.stock().set(), 0);
    while state.turns() < most_turns
        && let Some(choices) = state.choices(rules)
    {
        let count = choices.count(rules, cpu);
        ensure(count > 0, "there is no legal move")?;
        moves += u64::from(count);
        let play = choices.check(rules, choices.nth(rules, cpu, rng.below(count)));
        let play = play.or(Err("an illegal move was generated"))?;
        turns.extend(state.to_move().map(|seat| (seat, play.cards())));
        let piles = |state: &State| (state.stock().len(), state.piles.reshuffles);
        let before = piles(state);
        state.play_unchecked(rules, play);
        if piles(state) != before {
            stock = state.stock().set();
        }
        let places = || state.hands().iter().chain(state.played()).copied();
        let total = places().map(CardSet::len).sum::<usize>() + state.stock().len();
        ensure(
            places().collect::<CardSet>() | stock == rules.deck() && total == rules.deck().len(),
            "a card was lost or doubled",
        )?;
    }
    Ok(moves)
}
