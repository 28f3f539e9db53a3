//! The move generator. It hands groups of plays to a visitor, so that one piece of code serves
//! counting, picking and listing. Each set of cards comes once, in a fixed order.

pub(crate) mod counts;
mod fives;
pub(crate) mod groups;
mod jokers;
pub(crate) mod list;
pub(crate) mod visitors;

use groups::{Flow, GO_ON, Group, Pairs, Singles, Subsets, Triples};
use visitors::{Each, Visitor};

use crate::cpu::Cpu;
use crate::options::StraightFlush;
use crate::{CardSet, Kind, Play, Rules, on_cpu, with_cpu};

const FOUR_CARD_KINDS: u16 = Kind::TwoPair.bit() | Kind::BareQuads.bit();
const LARGE_KINDS: u16 = u16::MAX << Kind::Straight as u16;

/// Asks for the plays of some kinds in a hand that beat the table.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub rules: &'a Rules,
    pub hand: CardSet,
    /// The cards that may be played as singles, ignoring the table.
    pub singles: CardSet,
    pub table: Play,
    /// Some or all of the kinds that answer the table.
    pub kinds: u16,
}

impl Query<'_> {
    #[inline(always)]
    pub fn generate(&self, cpu: impl Cpu, to: &mut impl Visitor) -> Flow {
        let (rules, hand) = (self.rules, self.hand.naturals());
        if self.wants(Kind::Single) {
            to.visit(cpu, Singles(self.singles & self.above_table()))?;
        }
        if self.wants(Kind::Pair) {
            to.visit(cpu, Pairs::of(hand).touching(self.above_table()))?;
        }
        if self.wants(Kind::Triple) {
            to.visit(cpu, Triples::of(hand & self.ranks_above_table(Kind::Triple)))?;
        }
        // The rarer parts are out of line, and get a copy so that this query can stay in registers.
        if self.kinds & FOUR_CARD_KINDS != 0 {
            let query = *self;
            on_cpu!(cpu, query.fours(cpu, to))?;
        }
        if self.kinds & LARGE_KINDS != 0 && rules.may_hold_five(hand, self.kinds) {
            let query = *self;
            on_cpu!(cpu, query.fives(cpu, to))?;
        }
        if self.hand.has_joker() && self.kinds != Kind::Single.bit() {
            let query = *self;
            on_cpu!(cpu, query.wild_plays(cpu, to))?;
        }
        GO_ON
    }

    #[inline]
    fn wants(&self, kind: Kind) -> bool {
        self.kinds & kind.bit() != 0
    }

    /// The cards above the table's top card, for kinds that compare by it. On a lead, every card.
    #[inline]
    pub fn above_table(&self) -> CardSet {
        if self.table.is_pass() {
            CardSet::NATURALS
        } else {
            self.rules.above_strength(self.table.grade())
        }
    }

    /// For a kind that compares by rank, the cards of the ranks that beat the table.
    #[inline]
    fn ranks_above_table(&self, kind: Kind) -> CardSet {
        let weakest = match kind {
            Kind::BareQuads => self.rules.lowest_bare_quads,
            _ => Play::power_of(kind, 0),
        };
        let lowest = (self.table.power() + 1).saturating_sub(weakest).min(13);
        CardSet(u64::MAX << (4 * lowest)).naturals()
    }

    /// Whether a classified play fits the query. For sets whose kind is not known in advance.
    #[inline]
    fn accepts(&self, play: Option<Play>) -> bool {
        play.is_some_and(|play| self.wants(play.kind()) && play.power() > self.table.power())
    }

    #[inline(always)]
    fn fours(&self, cpu: impl Cpu, to: &mut impl Visitor) -> Flow {
        let hand = self.hand.naturals();
        if self.wants(Kind::TwoPair) {
            Pairs::of(hand).touching(self.above_table()).each(
                #[inline(always)]
                |high| to.visit(cpu, Pairs::of(hand & below_rank_of(high)).plus(high)),
            )?;
        }
        if self.wants(Kind::BareQuads) {
            let [.., fours] = (hand & self.ranks_above_table(Kind::BareQuads)).ranks_held();
            for rank in fours.iter() {
                to.visit(cpu, Subsets(CardSet::of_rank(rank), 4))?;
            }
        }
        GO_ON
    }
}

/// The cards of all ranks below that of `cards`, which are of one rank.
#[inline]
fn below_rank_of(cards: CardSet) -> CardSet {
    CardSet(cards.ranks().0 - 1)
}

impl Rules {
    #[inline]
    pub(crate) fn query(&self, hand: CardSet, table: Play) -> Query<'_> {
        Query { rules: self, hand, singles: hand, table, kinds: self.answers_to(table) }
    }

    /// Whether some play of at most `most_cards` of the cards beats `play`, as a bomb or otherwise.
    ///
    /// ```
    /// use bigtwo_core::{CardSet, Rules};
    ///
    /// let rules = Rules::default();
    /// let aces = rules.read("AD AS".parse()?);
    /// assert!(rules.can_beat(CardSet::TWOS, 2, aces));
    /// assert!(!rules.can_beat(CardSet::TWOS, 1, aces));
    /// # Ok::<(), bigtwo_core::NotCards>(())
    /// ```
    pub fn can_beat(&self, cards: CardSet, most_cards: usize, play: Play) -> bool {
        let has_sevens = self.options.straight_flush == StraightFlush::PlusTwo;
        let too_large = match most_cards {
            0 => Kind::Single,
            1 => Kind::Pair,
            2 => Kind::Triple,
            3 => Kind::TwoPair,
            4 => Kind::Straight,
            5 | 6 if has_sevens => Kind::StraightFlush,
            _ => return self.query(cards & self.deck(), play).exists(),
        };
        let query = self.query(cards & self.deck(), play);
        Query { kinds: query.kinds & (too_large.bit() - 1), ..query }.exists()
    }

    /// Visits every play of some kinds in the hand.
    pub(crate) fn each_of_kinds(&self, hand: CardSet, kinds: u16, mut visit: impl FnMut(CardSet)) {
        let query = Query { kinds: kinds & self.kinds, ..self.query(hand, Play::PASS) };
        let _ = query.each_by_reference(&mut |cards| {
            visit(cards);
            GO_ON
        });
    }
}

impl Query<'_> {
    /// Lists the plays through one copy of the generator, for callers that need not be fastest.
    pub fn each_by_reference(&self, visit: &mut dyn FnMut(CardSet) -> Flow) -> Flow {
        with_cpu!(|cpu| self.generate(cpu, &mut Each(&mut *visit)))
    }

    pub fn exists(&self) -> bool {
        // Many cards nearly always hold a full house, and it is far quicker found than a flush.
        self.has_full_house() || self.each_by_reference(&mut |_| groups::STOP).is_break()
    }
}
