//! The moves that are open to one seat at one moment.

use std::collections::TryReserveError;
use std::ops::ControlFlow;

use crate::cpu::Cpu;
use crate::moves::Query;
use crate::moves::counts::Leads;
use crate::moves::groups::{Flow, GO_ON};
use crate::moves::list::Append;
use crate::moves::visitors::{Count, Each, Including, Pick, Visitor};
use crate::options::Opening;
use crate::{CardSet, Kind, Play, Rng, Rules, on_cpu};

/// Why a move is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
pub enum IllegalMove {
    #[error("the hand is over")]
    HandOver,
    #[error("the seat to move does not hold {0}")]
    NotHeld(CardSet),
    #[error("{0} is not a play under these rules")]
    NoPlay(CardSet),
    #[error("a joker cannot be played alone")]
    LoneJoker,
    #[error("{0} does not beat {1}")]
    TooLow(Play, Play),
    #[error("{0} does not beat {1}: the answer must have {len} card(s)", len = .1.cards().len())]
    WrongSize(Play, Play),
    #[error("the leader may not pass")]
    PassOnLead,
    #[error("the opening play must include {0}")]
    OpeningMustInclude(CardSet),
    #[error("the opening play must be {0} alone")]
    OpeningMustBe(CardSet),
    #[error("only a bomb may be played out of turn, and {0} is none")]
    NotABomb(Play),
    #[error("the next seat has one card left, so the only single allowed is the highest, {0}")]
    MustBeHighest(CardSet),
    #[error("the next seat has one card left, so there is no passing while {0} can be played")]
    MayNotPass(CardSet),
    #[error("{0} may not be played alone as the last card")]
    BannedFinish(CardSet),
}

/// A hand, the table, and whatever else limits the move. It holds nothing hidden from the mover.
///
/// Moves are generated in a fixed order. The pass is the empty set, and comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choices {
    pub(crate) hand: CardSet,
    pub(crate) table: Play,
    /// The cards that may be played as singles, ignoring the table.
    pub(crate) singles: CardSet,
    /// The card that the opening play must have, if any.
    pub(crate) required: CardSet,
    pub(crate) kinds: u16,
    pub(crate) may_pass: bool,
    /// Whether the last-card duty (to stop a seat that has one card) applies to the mover.
    pub(crate) on_duty: bool,
}

impl Choices {
    /// Every play in the hand that beats the table, which is [`Play::PASS`] for a lead. No pass.
    #[inline]
    pub fn plays(rules: &Rules, hand: CardSet, table: Play) -> Choices {
        let hand = hand & rules.deck();
        Choices {
            hand,
            table,
            singles: hand.naturals(),
            required: CardSet::EMPTY,
            kinds: rules.answers_to(table),
            may_pass: false,
            on_duty: false,
        }
    }

    /// Makes the opening play include `required`. An empty set requires nothing.
    #[inline]
    pub(crate) fn bind_opening(&mut self, rules: &Rules, required: CardSet) {
        self.required = required;
        if !required.is_empty() && rules.options.opening == Opening::LowestAlone {
            self.kinds = Kind::Single.bit();
        }
    }

    /// Leaves out the kinds below `kind`, and the pass.
    #[inline]
    pub fn at_least(self, kind: Kind) -> Choices {
        Choices { kinds: self.kinds & u16::MAX << kind as u16, may_pass: false, ..self }
    }

    /// Leaves out `kind` and the kinds above it.
    #[inline]
    pub fn below(self, kind: Kind) -> Choices {
        Choices { kinds: self.kinds & (kind.bit() - 1), ..self }
    }

    /// The cards that are legal as singles.
    #[inline]
    pub fn singles(&self, rules: &Rules) -> CardSet {
        let allowed =
            if self.required.is_empty() { self.singles } else { self.singles & self.required };
        if self.kinds & Kind::Single.bit() == 0 {
            CardSet::EMPTY
        } else {
            allowed & self.query(rules).above_table()
        }
    }

    /// Whether no kind of move is allowed, whatever the hand.
    #[inline]
    pub fn is_void(&self) -> bool {
        self.kinds == 0 && !self.may_pass
    }

    /// The card that the opening play must have; none at any other time.
    #[inline]
    pub fn required(&self) -> CardSet {
        self.required
    }

    /// Whether a pass is one of the moves.
    #[inline]
    pub fn may_pass(&self) -> bool {
        self.may_pass
    }

    #[inline]
    fn query<'a>(&self, rules: &'a Rules) -> Query<'a> {
        Query {
            rules,
            hand: self.hand,
            singles: self.singles,
            table: self.table,
            kinds: self.kinds,
        }
    }

    #[inline(always)]
    fn generate(&self, rules: &Rules, cpu: impl Cpu, to: &mut impl Visitor) -> Flow {
        if self.required.is_empty() {
            return self.query(rules).generate(cpu, to);
        }
        let (query, required) = (self.query(rules), self.required);
        on_cpu!(cpu, query.generate(cpu, &mut Including(required, to)))
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn count_leads(rules: &Rules, cpu: impl Cpu, hand: CardSet) -> u32 {
        if rules.is_ordinary(hand) {
            return Leads::of(rules, cpu, hand).count();
        }
        on_cpu!(cpu, Choices::plays(rules, hand, Play::PASS).count(rules, cpu))
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn count(&self, rules: &Rules, cpu: impl Cpu) -> u32 {
        let mut count = Count(self.may_pass.into());
        let _ = self.generate(rules, cpu, &mut count);
        count.0
    }

    /// How many moves there are, found without listing them.
    pub fn total(&self, rules: &Rules) -> u32 {
        crate::with_cpu!(|cpu| self.count(rules, cpu))
    }

    /// Move `n`, which is below [`count`](Self::count).
    #[doc(hidden)]
    #[inline(always)]
    pub fn nth(&self, rules: &Rules, cpu: impl Cpu, n: u32) -> CardSet {
        let mut pick = Pick { skip: n, found: CardSet::EMPTY };
        let _ = self.generate(rules, cpu, &mut pick);
        pick.found
    }

    /// One of the moves, each as likely as any other; a pass if there are none.
    pub fn pick(&self, rules: &Rules, rng: &mut Rng) -> Play {
        crate::with_cpu!(|cpu| self.random(rules, cpu, rng))
    }

    /// The kernel of [`Choices::pick`]. It takes one word from `rng`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn random(&self, rules: &Rules, cpu: impl Cpu, rng: &mut Rng) -> Play {
        let (hand, required) = (self.hand, self.required);
        let is_usual_opening = !required.is_empty() && self.kinds == rules.kinds && !self.may_pass;
        if is_usual_opening && rules.is_ordinary(hand) {
            return on_cpu!(cpu, {
                let leads = Leads::including(rules, cpu, hand, required);
                rules.read(leads.nth(rules, cpu, hand, required, rng.below(leads.count())))
            });
        }
        let count = self.count(rules, cpu);
        let n = rng.below(count);
        if self.may_pass && n + 1 == count {
            Play::PASS
        } else {
            rules.read(self.nth(rules, cpu, n))
        }
    }

    /// Visits each move. A copy of the generator is compiled for each caller: see
    /// [`Self::try_each`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn each(&self, rules: &Rules, cpu: impl Cpu, mut visit: impl FnMut(CardSet)) {
        let mut each = Each(
            #[inline(always)]
            |cards| {
                visit(cards);
                GO_ON
            },
        );
        let _ = self.generate(rules, cpu, &mut each);
        if self.may_pass {
            visit(CardSet::EMPTY);
        }
    }

    /// Appends the moves in the order of [`Self::each`], more quickly than that would.
    #[doc(hidden)]
    #[inline(always)]
    pub fn append(
        &self,
        rules: &Rules,
        cpu: impl Cpu,
        moves: &mut Vec<CardSet>,
    ) -> Result<(), TryReserveError> {
        let mut list = Append { moves, failure: None };
        if self.generate(rules, cpu, &mut list).is_continue() && self.may_pass {
            let _ = list.push(CardSet::EMPTY);
        }
        list.failure.map_or(Ok(()), Err)
    }

    /// Visits each move until `visit` breaks, through a generator that all callers share.
    pub fn try_each(
        &self,
        rules: &Rules,
        mut visit: impl FnMut(CardSet) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.query(rules).each_by_reference(&mut |cards| {
            if cards.contains(self.required) { visit(cards) } else { GO_ON }
        })?;
        if self.may_pass { visit(CardSet::EMPTY) } else { GO_ON }
    }

    /// Appends each move, read as a play.
    pub fn list(&self, rules: &Rules, plays: &mut Vec<Play>) {
        crate::with_cpu!(
            |cpu| self.each(rules, cpu, |cards| on_cpu!(cpu, plays.push(rules.read(cards))))
        );
    }

    /// The moves with the pass first, then by size, kind, strength and mask.
    pub fn sorted(&self, rules: &Rules) -> Vec<Play> {
        let mut plays = Vec::with_capacity(32);
        self.list(rules, &mut plays);
        if rules.options.has_bare_bombs() {
            plays.sort_unstable_by_key(|play| play.listing_key());
        } else {
            plays.sort_unstable();
        }
        plays
    }

    /// Whether a play, which must be made of cards in the hand, is one of the moves.
    #[inline]
    pub fn allows(&self, play: Play) -> bool {
        if play.is_pass() {
            return self.may_pass;
        }
        self.kinds & play.kind().bit() != 0
            && play.power() > self.table.power()
            && play.cards().contains(self.required)
            && (play.kind() != Kind::Single || self.singles.contains(play.cards()))
    }

    /// The move that the cards make, or why they make none.
    pub fn check(&self, rules: &Rules, cards: CardSet) -> Result<Play, IllegalMove> {
        if !self.hand.contains(cards) {
            return Err(IllegalMove::NotHeld(cards - self.hand));
        }
        let play = match rules.classify(cards) {
            Some(play) => play,
            None if cards.is_empty() => Play::PASS,
            None if cards.len() == 1 => return Err(IllegalMove::LoneJoker),
            None => return Err(IllegalMove::NoPlay(cards)),
        };
        if self.allows(play) { Ok(play) } else { Err(self.objection(rules, play)) }
    }

    fn objection(&self, rules: &Rules, play: Play) -> IllegalMove {
        let table = self.table;
        if play.is_pass() {
            if table.is_pass() {
                IllegalMove::PassOnLead
            } else {
                IllegalMove::MayNotPass(self.singles)
            }
        } else if !rules.beats(play, table) {
            let are_honours = play.is_honour() && table.is_honour();
            if play.cards().len() == table.cards().len() || rules.is_bomb(play) || are_honours {
                IllegalMove::TooLow(play, table)
            } else {
                IllegalMove::WrongSize(play, table)
            }
        } else if play.cards() == self.hand && rules.is_banned_finish(self.hand) {
            IllegalMove::BannedFinish(self.hand)
        } else if !self.required.is_empty() {
            match rules.options.opening {
                Opening::LowestAlone => IllegalMove::OpeningMustBe(self.required),
                _ => IllegalMove::OpeningMustInclude(self.required),
            }
        } else if self.kinds & play.kind().bit() == 0 {
            IllegalMove::NotABomb(play)
        } else {
            IllegalMove::MustBeHighest(self.singles)
        }
    }
}
