//! A quick heuristic partition of a hand, for bots and for ordering moves.

use std::ops::ControlFlow;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::{CardSet, Choices, Kind, Play, Rules, on_cpu};

/// Costs are in hundredths of a lead that the hand needs. Cards that win a lead cost less than 0.
const SINGLE: [i16; 13] = [125, 122, 118, 114, 110, 105, 100, 92, 82, 68, 48, 15, -50];
const PAIR: [i16; 13] = [105, 100, 95, 88, 80, 70, 60, 48, 34, 18, -2, -35, -100];
const TRIPLE: [i16; 13] = [65, 60, 55, 50, 44, 38, 30, 22, 12, 0, -15, -45, -150];
const JOKER: i16 = -70;
const LONE_JOKER: i16 = 500;
/// In a larger hand, replanning after each small play that breaks up a five would be too slow.
const LARGEST_REPLANNED: usize = 18;
const BROKEN_FIVE: i16 = 60;

/// The cost of two ranks' cards, by their byte of the mask.
static BYTE_COSTS: [[i16; 256]; 7] = {
    let mut table = [[0; 256]; 7];
    let mut entry = 0;
    while entry < 13 * 256 {
        let (rank, byte) = (entry / 256, entry % 256);
        table[rank / 2][byte] += match (byte >> (rank % 2 * 4) & 15).count_ones() {
            0 => 0,
            1 => SINGLE[rank],
            2 => PAIR[rank],
            3 => TRIPLE[rank],
            _ => 2 * PAIR[rank],
        };
        entry += 1;
    }
    table
};

/// The cost of cards that go as singles, pairs and triples.
#[inline]
pub fn loose_cost(cards: CardSet) -> i16 {
    let mut cost = 0;
    for (costs, byte) in BYTE_COSTS.iter().zip(cards.mask().to_le_bytes()) {
        cost += costs[usize::from(byte)];
    }
    let jokers = ((cards.mask() >> 52) + 1) as i16 / 2;
    cost + if jokers == 1 && cards.naturals().is_empty() { LONE_JOKER } else { jokers * JOKER }
}

/// Roughly how many plays in a random hand of 13 beat a play of four or more cards.
#[inline]
pub fn rivals(rules: &Rules, play: Play) -> f32 {
    let top = play.cards().ranks().top() as f32 / 12.0;
    let by_rank = play.grade() as f32 / 12.0;
    match play.kind() {
        Kind::TwoPair => 9.0 - 8.5 * top,
        Kind::Straight => {
            let flushes = if rules.allows(Kind::Flush) { 2.5 } else { 0.0 };
            7.0 + flushes - play.grade() as f32 / 9.0
        }
        Kind::Flush => 4.5 - 1.5 * top,
        Kind::FullHouse => 2.1 - 1.8 * by_rank,
        Kind::Quads | Kind::BareQuads => 0.3 - 0.28 * by_rank,
        _ => 0.02,
    }
}

/// The cost of a five with so many [`rivals`].
#[inline]
pub(crate) fn five_cost(rivals: f32) -> i16 {
    (130.0 * rivals / (rivals + 3.0)) as i16 - 40
}

/// A hand as plays of five or more cards, and the loose cards beside them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    pub loose: CardSet,
    pub cost: i16,
    pub fives: u8,
    /// The fewest and the most [`rivals`] of the fives, if there are any.
    pub rivals: (f32, f32),
}

/// The few plays that leave the cheapest loose cards, cheapest first.
pub struct Shortlist {
    entries: [(i16, CardSet); Shortlist::CAPACITY],
    len: usize,
}

impl Shortlist {
    const CAPACITY: usize = 8;
    /// Limits the scan for hands that have drawn half the deck, which have very many plays.
    const MOST_SCANNED: usize = 1500;

    /// Keeps `width` of the plays among the choices.
    #[inline]
    pub fn of(rules: &Rules, hand: CardSet, choices: &Choices, width: usize) -> Shortlist {
        let mut list =
            Shortlist { entries: [(i16::MAX, CardSet::EMPTY); Shortlist::CAPACITY], len: 0 };
        let mut scanned = 0;
        let _ = choices.try_each(rules, |cards| {
            let mut entry = (loose_cost(hand - cards), cards);
            if entry.0 < list.entries[width - 1].0 {
                for kept in &mut list.entries[..width] {
                    if entry.0 < kept.0 {
                        std::mem::swap(kept, &mut entry);
                    }
                }
            }
            scanned += 1;
            if scanned < Shortlist::MOST_SCANNED {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        list.len = scanned.min(width);
        list
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = CardSet> {
        self.entries[..self.len].iter().map(|entry| entry.1)
    }
}

/// Makes plans under one set of rules, and remembers recent ones.
pub struct Planner<'a> {
    rules: &'a Rules,
    recent: Vec<(CardSet, Plan)>,
}

impl<'a> Planner<'a> {
    /// Remembers up to `2^bits` plans.
    pub fn new(rules: &'a Rules, bits: u32) -> Planner<'a> {
        Planner { rules, recent: vec![Default::default(); 1 << bits] }
    }

    #[inline(always)]
    pub fn plan(&mut self, cpu: impl Cpu, hand: CardSet) -> Plan {
        let all_loose = Plan { loose: hand, cost: loose_cost(hand), ..Plan::default() };
        if !self.rules.may_make_five(hand) {
            return all_loose;
        }
        let slot = (hand.mask().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize
            & (self.recent.len() - 1);
        if self.recent[slot].0 != hand {
            let plan = self.improve(cpu, all_loose);
            self.recent[slot] = (hand, plan);
        }
        self.recent[slot].1
    }

    /// The plan for the hand after a play. A play of loose cards keeps the plan's fives.
    #[inline(always)]
    pub fn after(&mut self, cpu: impl Cpu, hand: CardSet, plan: &Plan, play: CardSet) -> Plan {
        let breaks_a_five = !plan.loose.contains(play);
        if breaks_a_five && (hand.len() <= LARGEST_REPLANNED || play.len() >= 5) {
            return self.plan(cpu, hand - play);
        }
        let loose = plan.loose - play;
        let change =
            loose_cost(loose) - loose_cost(plan.loose) + BROKEN_FIVE * i16::from(breaks_a_five);
        Plan { loose, cost: plan.cost + change, ..*plan }
    }

    /// The cheapest of `all_loose` and the plans that set aside a five from it.
    fn improve(&mut self, cpu: impl Cpu, all_loose: Plan) -> Plan {
        on_cpu!(cpu, {
            let (rules, hand, mut best) = (self.rules, all_loose.loose, all_loose);
            let width = match hand.len() {
                ..10 => 2,
                10..15 => 5,
                15..20 => 2,
                _ => 1,
            };
            let fives = Choices::plays(rules, hand, Play::PASS).at_least(Kind::Straight);
            for five in Shortlist::of(rules, hand, &fives, width).iter() {
                let (rest, rivals) = (self.plan(cpu, hand - five), rivals(rules, rules.read(five)));
                let cost = rest.cost + five_cost(rivals);
                if cost < best.cost {
                    let others = if rest.fives == 0 { (rivals, rivals) } else { rest.rivals };
                    let rivals = (others.0.min(rivals), others.1.max(rivals));
                    best = Plan { loose: rest.loose, cost, fives: rest.fives + 1, rivals };
                }
            }
            best
        })
    }
}
