//! Random tricks in which a turn changes nothing but a hand, and who is locked.

use std::hint::select_unpredictable;
use std::ops::ControlFlow::{self, Break, Continue};

use super::small::{OfPairs, OfSingles, SmallTrick};
use crate::cpu::Cpu;
use crate::moves::groups::{Group, Pairs, Singles};
use crate::options::{Passing, SuitOrder};
use crate::{CardSet, Choices, Kind, MAX_SEATS, Play, Rng, Rotation, Rules, Seat, SeatSet, on_cpu};

/// A seat, and the cards that it is about to play.
type Pending = (Seat, CardSet);

/// A trick goes on to its winner's lead, or breaks off at a play that has consequences.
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
}

impl<C: Cpu, R: FnMut(Seat, CardSet)> CalmTricks<'_, C, R> {
    /// Plays from one play on to the first that is special or ends the calm, which is not made.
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

    #[inline(always)]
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
        // The contenders' cards. This trick's plays stay among them, but are too low to be answers.
        let mut in_play = self.in_play();
        if LOCKS {
            (self.active - self.contenders).iter().for_each(|locked| in_play -= self.hands[locked]);
        }
        // The seats that have yet to answer: how many they are, and their part of those cards.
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

    #[inline(always)]
    fn lay_down(&mut self, seat: Seat, hand: CardSet, cards: CardSet) {
        (self.record)(seat, cards);
        self.hands[seat] = hand - cards;
    }

    /// The passes of so many seats that have no other move.
    #[inline(always)]
    fn pass_after(&mut self, mut seat: Seat, passes: usize) {
        self.rng.skip(passes);
        for _ in 0..passes {
            seat = self.contenders.after(seat, self.rotation);
            (self.record)(seat, CardSet::EMPTY);
        }
    }

    /// A trick of any size, through the whole generator.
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
                let answers = Choices::plays(rules, self.hands[seat], table);
                let count = answers.count(rules, self.cpu);
                let n = self.rng.below(count + 1);
                if n < count {
                    break answers.nth(rules, self.cpu, n);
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

    /// With the table and the lack of jokers known here, much of the generator compiles away.
    #[inline(always)]
    fn lead(&mut self, hand: CardSet) -> CardSet {
        let (rules, cpu) = (self.rules, self.cpu);
        if hand.has_joker() {
            let mut rng = self.rng.clone();
            self.rng.skip(1);
            return on_cpu!(cpu, {
                let leads = Choices::plays(rules, hand, Play::PASS);
                leads.nth(rules, cpu, rng.below(leads.count(rules, cpu)))
            });
        }
        let (singles, pairs) = (Singles(hand), Pairs::of(hand));
        let larger = Choices::plays(rules, hand.naturals(), Play::PASS).at_least(Kind::Triple);
        let small = singles.count() + pairs.count();
        let n = self.rng.below(small + larger.count(rules, cpu));
        if n < singles.count() {
            singles.nth(cpu, n)
        } else if n < small {
            pairs.nth(cpu, n - singles.count())
        } else {
            larger.nth(rules, cpu, n - small)
        }
    }
}
