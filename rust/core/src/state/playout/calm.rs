//! The fast loop: random tricks in which a turn changes only a hand, and which seats are locked.

use std::hint::select_unpredictable;
use std::ops::ControlFlow::{self, Break, Continue};

use super::small::{OfPairs, OfSingles, SmallTrick};
use crate::cpu::Cpu;
use crate::moves::counts::{Fives, Leads};
use crate::moves::groups::Group;
use crate::options::{Passing, SuitOrder};
use crate::{CardSet, Choices, MAX_SEATS, Play, Rng, Rotation, Rules, Seat, SeatSet, on_cpu};

/// A seat, and the cards that it is about to play.
type Pending = (Seat, CardSet);

/// `Continue` has the seat that leads next. `Break` has a play that needs the state machine.
type TrickEnd = ControlFlow<Pending, Seat>;

pub(super) struct CalmTricks<'a, C, R> {
    pub rules: &'a Rules,
    pub cpu: C,
    pub rng: Rng,
    pub record: &'a mut R,
    pub hands: &'a mut [CardSet; MAX_SEATS],
    pub active: SeatSet,
    pub contenders: SeatSet,
    pub rotation: Rotation,
    /// Whether every hand was [ordinary](crate::moves::counts) at the start, and so still is.
    pub are_all_ordinary: bool,
}

impl<C: Cpu, R: FnMut(Seat, CardSet)> CalmTricks<'_, C, R> {
    /// Plays on from `play`, and returns the first play that is special or ends the calm, unmade.
    #[inline(always)]
    pub fn play(&mut self, mut play: Pending) -> Pending {
        let options = &self.rules.options;
        let locks = options.passing != Passing::Free;
        let is_in_mask_order = options.suit_order == SuitOrder::USUAL && !options.jokers;
        loop {
            let end = match (play.1.len(), locks) {
                (1, false) if is_in_mask_order => self.small_trick::<OfSingles<true>, false>(play),
                (1, false) => self.small_trick::<OfSingles<false>, false>(play),
                (1, true) => self.small_trick::<OfSingles<false>, true>(play),
                (2, _) if options.jokers && self.in_play().has_joker() => self.any_trick(play),
                (2, false) => self.small_trick::<OfPairs, false>(play),
                (2, true) => self.small_trick::<OfPairs, true>(play),
                _ => self.any_trick(play),
            };
            play = match end {
                Continue(leader) => (leader, self.lead(self.hands[leader])),
                Break(pending) => return pending,
            };
            self.contenders = self.active;
        }
    }

    #[inline]
    fn in_play(&self) -> CardSet {
        self.hands.iter().copied().collect()
    }

    /// Whether a seat passes cannot be predicted, so no branch depends on it.
    #[inline(always)]
    fn small_trick<Size: SmallTrick, const LOCKS: bool>(
        &mut self,
        (mut seat, mut cards): Pending,
    ) -> TrickEnd {
        let rules = self.rules;
        let (mut hand, mut owner, mut above) = (self.hands[seat], seat, CardSet::NATURALS);
        // The contenders' cards. This trick's plays stay in the set: they are too low to answer.
        let mut in_play = self.in_play();
        if LOCKS {
            (self.active - self.contenders).iter().for_each(|locked| in_play -= self.hands[locked]);
        }
        // The number of seats that have yet to answer, and the cards that those seats hold.
        let (mut waiting, mut rivals) = (0, CardSet::EMPTY);
        while rules.is_calm_to_hold(hand - cards) {
            self.lay_down(seat, hand, cards);
            let passed = cards.is_empty();
            if LOCKS {
                self.contenders -= select_unpredictable(passed, seat.alone(), SeatSet::EMPTY);
                in_play -= select_unpredictable(passed, hand, CardSet::EMPTY);
            }
            owner = select_unpredictable(passed, owner, seat);
            above = select_unpredictable(passed, above, Size::above(rules, cards));
            waiting = select_unpredictable(passed, waiting, self.contenders.len()) - 1;
            rivals = select_unpredictable(passed, rivals, in_play) - hand;
            // If none of them can answer, all their passes are settled at once.
            if Size::answers(rivals, above).count() == 0 {
                self.pass_after(seat, waiting);
                if LOCKS && rules.options.passing == Passing::LockedSelfBeat {
                    return self.beat_own_play::<Size>(owner, above);
                }
                return Continue(owner);
            }
            seat = self.contenders.after(seat, self.rotation);
            hand = self.hands[seat];
            cards = self.answer::<Size>(hand, above);
        }
        Break((seat, cards))
    }

    #[inline(always)]
    fn beat_own_play<Size: SmallTrick>(&mut self, owner: Seat, mut above: CardSet) -> TrickEnd {
        self.contenders = owner.alone();
        loop {
            let hand = self.hands[owner];
            let cards = self.answer::<Size>(hand, above);
            if !self.rules.is_calm_to_hold(hand - cards) {
                return Break((owner, cards));
            }
            self.lay_down(owner, hand, cards);
            if cards.is_empty() {
                return Continue(owner);
            }
            above = Size::above(self.rules, cards);
        }
    }

    #[inline(always)]
    fn answer<Size: SmallTrick>(&mut self, hand: CardSet, above: CardSet) -> CardSet {
        let answers = Size::answers(hand, above);
        answers.nth(self.cpu, self.rng.below(answers.count() + 1))
    }

    #[inline]
    fn lay_down(&mut self, seat: Seat, hand: CardSet, cards: CardSet) {
        (self.record)(seat, cards);
        self.hands[seat] = hand - cards;
    }

    /// Records the forced passes of the next `passes` seats.
    #[inline]
    fn pass_after(&mut self, mut seat: Seat, passes: usize) {
        self.rng.skip(passes);
        for _ in 0..passes {
            seat = self.contenders.after(seat, self.rotation);
            (self.record)(seat, CardSet::EMPTY);
        }
    }

    /// A trick of any size.
    #[inline(always)]
    fn any_trick(&mut self, (mut seat, mut cards): Pending) -> TrickEnd {
        let (rules, passing) = (self.rules, self.rules.options.passing);
        loop {
            let (owner, hand, table) = (seat, self.hands[seat], rules.read(cards));
            if !rules.is_calm_to_hold(hand - cards) || table.special().is_some() {
                return Break((owner, cards));
            }
            self.lay_down(owner, hand, cards);
            cards = loop {
                seat = self.contenders.after(seat, self.rotation);
                if seat == owner && passing != Passing::LockedSelfBeat {
                    return Continue(owner);
                }
                if let Some(answer) = self.answer_any(self.hands[seat], table) {
                    break answer;
                }
                (self.record)(seat, CardSet::EMPTY);
                if seat == owner {
                    return Continue(owner);
                } else if passing != Passing::Free {
                    self.contenders -= seat.alone();
                }
            };
        }
    }

    /// None for a pass.
    #[inline(always)]
    fn answer_any(&mut self, hand: CardSet, table: Play) -> Option<CardSet> {
        let (rules, cpu) = (self.rules, self.cpu);
        if Fives::can_answer(rules, table) && self.is_ordinary(hand) {
            let query = rules.query(hand, table);
            let answers = Fives::answering(cpu, &query);
            let n = self.rng.below(answers.count() + 1);
            return if n < answers.count() {
                Some(answers.nth(cpu, query, CardSet::EMPTY, n))
            } else {
                None
            };
        }
        Some(self.pick(hand, table)).filter(|cards| !cards.is_empty())
    }

    #[inline]
    fn lead(&mut self, hand: CardSet) -> CardSet {
        let (rules, cpu) = (self.rules, self.cpu);
        if self.is_ordinary(hand) {
            let leads = Leads::of(rules, cpu, hand);
            return leads.nth(rules, cpu, hand, CardSet::EMPTY, self.rng.below(leads.count()));
        }
        self.pick(hand, Play::PASS)
    }

    #[inline]
    fn is_ordinary(&self, hand: CardSet) -> bool {
        self.are_all_ordinary || self.rules.is_ordinary(hand)
    }

    /// Any move, through the whole generator.
    #[inline(always)]
    fn pick(&mut self, hand: CardSet, table: Play) -> CardSet {
        let (rules, cpu, mut rng) = (self.rules, self.cpu, self.rng.clone());
        self.rng.skip(1);
        on_cpu!(cpu, {
            let plays = Choices::plays(rules, hand, table);
            let count = plays.count(rules, cpu);
            let n = rng.below(count + u32::from(!table.is_pass()));
            if n < count { plays.nth(rules, cpu, n) } else { CardSet::EMPTY }
        })
    }
}
