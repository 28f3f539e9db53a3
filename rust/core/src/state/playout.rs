//! Uniformly random play, which is the engine's hottest loop.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use super::{State, Trick};
use crate::cpu::Cpu;
use crate::moves::groups::{Group, Pairs, Singles};
use crate::options::SuitOrder;
use crate::{Card, CardSet, Choices, Kind, Play, Rng, Rules, Seat, on_cpu};

/// A seat, and the cards that it is about to play.
type Pending = (Seat, CardSet);

/// A trick goes on to its winner's lead, or breaks off at a play that has consequences.
type TrickEnd = ControlFlow<Pending, Seat>;

impl State {
    /// Plays the hand to its end, exactly as [`Choices::pick`] at every turn would.
    pub fn play_out(&mut self, rules: &Rules, rng: &mut Rng) {
        crate::with_cpu!(|cpu| self.play_out_randomly(rules, cpu, rng));
    }

    /// [`State::play_out_randomly`] that tells `record` each turn's seat and cards, in order.
    #[doc(hidden)]
    #[inline(always)]
    pub fn play_out_recording(
        &mut self,
        rules: &Rules,
        cpu: impl Cpu,
        rng: &mut Rng,
        mut record: impl FnMut(Seat, CardSet),
    ) {
        while let Some(choices) = self.choices(rules) {
            let play = choices.random(rules, cpu, rng);
            record(self.mover(), play.cards());
            self.play_unchecked(rules, play);
        }
    }

    /// The kernel of [`State::play_out`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn play_out_randomly(&mut self, rules: &Rules, cpu: impl Cpu, rng: &mut Rng) {
        while let Some(choices) = self.choices(rules) {
            let mut play = choices.random(rules, cpu, rng);
            if rules.has_plain_tricks && self.trick.table.is_pass() {
                play = rules.read(on_cpu!(cpu, self.play_tricks(rules, cpu, rng, play.cards())));
            }
            self.play_unchecked(rules, play);
        }
    }

    /// Plays plain tricks from a lead on. Their turns change nothing but the hands, until a seat
    /// picks its last cards or a special play. It returns those cards, for the seat to lead.
    #[inline(always)]
    fn play_tricks(
        &mut self,
        rules: &Rules,
        cpu: impl Cpu,
        rng: &mut Rng,
        lead: CardSet,
    ) -> CardSet {
        // A copy of the generator can stay in a register.
        let (before, mut stream) = (self.hands, rng.clone());
        let is_in_mask_order = rules.options.suit_order == SuitOrder::USUAL;
        let mut lead = (self.trick.next, lead);
        let (seat, cards) = loop {
            let end = match lead.1.len() {
                1 if is_in_mask_order => {
                    self.play_small_trick::<OfSingles<true>>(rules, cpu, &mut stream, lead)
                }
                1 => self.play_small_trick::<OfSingles<false>>(rules, cpu, &mut stream, lead),
                2 => self.play_small_trick::<OfPairs>(rules, cpu, &mut stream, lead),
                _ => self.play_large_trick(rules, cpu, &mut stream, lead),
            };
            lead = match end {
                ControlFlow::Continue(seat) => {
                    (seat, random_lead(rules, cpu, self.hands[seat], &mut stream))
                }
                ControlFlow::Break(pending) => break pending,
            };
        };
        for seat in Seat::ALL {
            self.played[seat] |= before[seat] - self.hands[seat];
        }
        // Each turn takes a word. The first turn's was taken before, and the last turn is not yet made.
        self.turns += stream.words_since(rng) as u32;
        (self.trick, *rng) = (Trick::led_by(seat, self.active, self.trick.rotation), stream);
        cards
    }

    /// Whether a seat passes cannot be predicted, so no branch depends on it.
    #[inline(always)]
    fn play_small_trick<Size: SmallTrick>(
        &mut self,
        rules: &Rules,
        cpu: impl Cpu,
        rng: &mut Rng,
        (mut seat, mut cards): Pending,
    ) -> TrickEnd {
        let (active, rotation) = (self.active, self.trick.rotation);
        let in_play: CardSet = self.hands.into_iter().collect();
        let (mut hand, mut owner, mut above) = (self.hands[seat], seat, CardSet::NATURALS);
        // The seats that have yet to answer: how many they are, and a pool that has their cards.
        // The pool also has this trick's earlier plays, but those are too low to pass for answers.
        let (mut waiting, mut rivals) = (0, CardSet::EMPTY);
        while cards != hand {
            self.hands[seat] = hand - cards;
            let passed = cards.is_empty();
            owner = select_unpredictable(passed, owner, seat);
            above = select_unpredictable(passed, above, Size::above(rules, cards));
            waiting = select_unpredictable(passed, waiting, active.len()) - 1;
            rivals = select_unpredictable(passed, rivals, in_play) - hand;
            // If none of them can answer, all their passes are settled at once.
            if Size::answers(rivals, above).count() == 0 {
                rng.skip(waiting);
                return ControlFlow::Continue(owner);
            }
            seat = active.after(seat, rotation);
            hand = self.hands[seat];
            let answers = Size::answers(hand, above);
            cards = answers.nth(cpu, rng.below(answers.count() + 1));
        }
        ControlFlow::Break((seat, cards))
    }

    #[inline(always)]
    fn play_large_trick(
        &mut self,
        rules: &Rules,
        cpu: impl Cpu,
        rng: &mut Rng,
        (mut seat, mut cards): Pending,
    ) -> TrickEnd {
        loop {
            let (owner, table) = (seat, rules.read(cards));
            if cards == self.hands[owner] || table.special().is_some() {
                return ControlFlow::Break((owner, cards));
            }
            self.hands[owner] -= cards;
            cards = loop {
                seat = self.active.after(seat, self.trick.rotation);
                if seat == owner {
                    return ControlFlow::Continue(owner);
                }
                let answers = Choices::plays(rules, self.hands[seat].naturals(), table);
                let count = answers.count(rules, cpu);
                let n = rng.below(count + 1);
                if n < count {
                    break answers.nth(rules, cpu, n);
                }
            };
        }
    }
}

/// With the table and the lack of jokers known here, much of the generator compiles away.
#[inline(always)]
fn random_lead(rules: &Rules, cpu: impl Cpu, hand: CardSet, rng: &mut Rng) -> CardSet {
    let (singles, pairs) = (Singles(hand), Pairs::of(hand));
    let larger = Choices::plays(rules, hand.naturals(), Play::PASS).at_least(Kind::Triple);
    let small = singles.count() + pairs.count();
    let n = rng.below(small + larger.count(rules, cpu));
    if n < singles.count() {
        singles.nth(cpu, n)
    } else if n < small {
        pairs.nth(cpu, n - singles.count())
    } else {
        larger.nth(rules, cpu, n - small)
    }
}

#[inline(always)]
fn above_first(rules: &Rules, cards: CardSet) -> CardSet {
    rules.above(Card(cards.0.trailing_zeros() as u8))
}

trait SmallTrick {
    /// A mask that has, of the cards outside a play, those that are higher than all of it.
    fn above(rules: &Rules, cards: CardSet) -> CardSet;
    /// A group whose `nth(count)` is no cards, which stands for the pass.
    fn answers(hand: CardSet, above: CardSet) -> impl Group;
}

/// Where suits rank as they lie in a mask, no turn has to wait for a look-up.
struct OfSingles<const IN_MASK_ORDER: bool>;

impl<const IN_MASK_ORDER: bool> SmallTrick for OfSingles<IN_MASK_ORDER> {
    #[inline(always)]
    fn above(rules: &Rules, cards: CardSet) -> CardSet {
        if IN_MASK_ORDER { CardSet(cards.0.wrapping_neg()) } else { above_first(rules, cards) }
    }

    #[inline(always)]
    fn answers(hand: CardSet, above: CardSet) -> impl Group {
        Singles(hand & above)
    }
}

struct OfPairs;

impl SmallTrick for OfPairs {
    #[inline(always)]
    fn above(rules: &Rules, cards: CardSet) -> CardSet {
        let second = CardSet(cards.0 & cards.0.wrapping_sub(1));
        above_first(rules, cards) & above_first(rules, second)
    }

    #[inline(always)]
    fn answers(hand: CardSet, above: CardSet) -> impl Group {
        Pairs::of(hand).touching(above)
    }
}
