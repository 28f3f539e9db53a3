//! A solver for two seats with plain turns: each seat beats the other or gives up the lead.

mod certain;
mod hand;
mod moves;
mod order;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::options::{DrawOnPass, FiveCardReplies, Flush, Passing, StraightFlush};
use bigtwo_core::{CardSet, Kind, Play, Rules, State, on_cpu};
use certain::Kinds;
use hand::{Hand, Repertoire};
use moves::{Candidate, Move};
use order::{KILLER_BONUS, Opposition};

use super::budget::{Budget, Stopped};
use super::memo::{Memo, slot};
use super::ranked::{Ranked, above, packed, repeats};

/// Larger hands have too many plays to list at once.
const MOST_CARDS: usize = 27;
/// Two bits a card, a leading 1 and a flag must fit in a key.
const MOST_PATTERN_CARDS: u32 = 31;

/// With at most this many cards, the killer move is tried before listing the moves. It was tuned.
const MOST_UNWEIGHED_CARDS: u32 = 16;

/// The last move that won with some cards against some table, whatever the other hand was.
#[derive(Clone, Copy)]
struct Killer {
    situation: (Ranked, u64),
    played: Move,
}

/// How a position ends for the seat to move.
#[derive(Clone, Copy)]
enum Verdict {
    Loses,
    /// With the move, if it took a search to find.
    Wins(Option<Move>),
}

impl Verdict {
    fn of(wins: bool) -> Verdict {
        if wins { Verdict::Wins(None) } else { Verdict::Loses }
    }

    fn is_win(self) -> bool {
        matches!(self, Verdict::Wins(_))
    }
}

pub struct Duel<'a> {
    rules: &'a Rules,
    kinds: Kinds,
    repertoires: [Repertoire; 2],
    /// Whether the leader wins. Storing positions within a trick too would cost more than it saves.
    memo: Memo<u64, bool>,
    /// The moves of each node on the path.
    candidates: Vec<Candidate>,
    killers: Vec<Killer>,
}

impl<'a> Duel<'a> {
    /// None unless the rules allow the rest of the hand to be solved as a duel.
    pub fn new(rules: &'a Rules, state: &State, memory: usize) -> Option<Duel<'a>> {
        let (options, [first, second, ..]) =
            (rules.options(), state.hands().map(CardSet::naturals));
        let has_ordered_fives = options.five_card_replies == FiveCardReplies::AnyHigher;
        // Under these rules a stronger card can turn a straight into a flush, which is no answer.
        let punishes_suits = !has_ordered_fives
            && options.straight_flush == StraightFlush::PlusTwo
            && options.flush != Flush::Off;
        let is_plain = rules.players() == 2
            && options.draw_on_pass == DrawOnPass::Off
            && options.passing != Passing::LockedSelfBeat
            && !options.last_card.forces_highest()
            && !punishes_suits
            && first.len().max(second.len()) <= MOST_CARDS;
        let killers = (1 << (first | second).len().div_ceil(2).saturating_sub(2).min(16))
            .min(memory / 8 / size_of::<Killer>() + 1);
        is_plain.then(|| Duel {
            rules,
            kinds: Kinds { has_triples: rules.allows(Kind::Triple), has_ordered_fives },
            repertoires: Repertoire::both(rules, [first, second], state.trick().table, memory / 16),
            memo: Memo::new(memory / 4 * 3),
            candidates: Vec::new(),
            killers: vec![Killer { situation: (0, 0), played: Move::PASS }; killers],
        })
    }

    /// Whether the state is a duel: no joker, banned last card or bomb of four cards is left.
    #[inline]
    pub fn covers(&self, state: &State) -> bool {
        let [first, second, ..] = *state.hands();
        let table = state.trick().table.cards();
        let has_four = |cards: CardSet| !cards.ranks_held()[3].is_empty();
        let has_bare_bomb = self.rules.options().has_bare_bombs()
            && [first, second, table].into_iter().any(has_four);
        !(first | second).intersects(CardSet::JOKERS | self.rules.banned_finish())
            && !table.intersects(CardSet::JOKERS)
            && !has_bare_bomb
    }

    /// Whether the seat to move wins a state that this [covers](Duel::covers), after the opening.
    pub fn mover_wins(
        &mut self,
        cpu: impl Cpu,
        budget: &mut Budget,
        state: &State,
    ) -> Result<bool, Stopped> {
        let (mover, rival) = self.hands(state);
        let table = Move::of(self.rules, state.trick().table);
        Ok(self.solve(cpu, budget, &mover, &rival, table)?.is_win())
    }

    /// The legal moves of such a state that are worth trying, in the order in which to try them.
    pub fn ordered(&mut self, state: &State, legal: &[Play]) -> Vec<Play> {
        let ((mover, rival), seat) = (self.hands(state), state.trick().next.index());
        let opposition =
            Opposition::new(self.kinds, &rival, state.trick().table.cards().len() as u32);
        let mut costs = Vec::new();
        for &play in legal {
            let (played, own) = (Move::of(self.rules, play), &mut self.repertoires[seat]);
            let left = own.after(&mover, played.cards);
            if !own.find(play).is_some_and(|combination| left.makes_needless(combination)) {
                let is_sure = self.is_sure_win(played, &left, &rival);
                costs.push((!is_sure, opposition.cost(played, &left), play));
            }
        }
        costs.sort_unstable();
        costs.into_iter().map(|(.., play)| play).collect()
    }

    /// The mover's hand and its rival's.
    fn hands(&mut self, state: &State) -> (Hand, Hand) {
        let mover = state.trick().next.index();
        [mover, 1 - mover]
            .map(|seat| self.repertoires[seat].hand(self.rules.by_strength(state.hands()[seat])))
            .into()
    }

    #[inline]
    fn seat_of(&self, hand: &Hand) -> usize {
        usize::from(hand.cards & self.repertoires[1].dealt != 0)
    }

    /// A key of a lead. Leads with equal keys have the same winner.
    #[inline(always)]
    fn key(&self, leader: &Hand, rival: &Hand) -> u64 {
        let held = leader.cards | rival.cards;
        // With no fives, only the order of the cards and their grouping by rank can matter.
        if leader.fives.cards | rival.fives.cards == 0 && held.count_ones() <= MOST_PATTERN_CARDS {
            let repeated = repeats(leader.cards)[0] | repeats(rival.cards)[0];
            (packed(held, [leader.cards, repeated]) as u64) << 1 | 1
        } else {
            (held << 1 | self.seat_of(leader) as u64) << 1
        }
    }

    #[inline]
    fn is_sure_win(&self, played: Move, left: &Hand, rival: &Hand) -> bool {
        left.cards == 0
            || !played.may_be_beaten_by(rival) && self.kinds.verdict(left, rival, 0) == Some(true)
    }

    /// The rival's verdict after a move that leaves the mover with `left`.
    #[inline(always)]
    fn answer(
        &mut self,
        cpu: impl Cpu,
        budget: &mut Budget,
        played: Move,
        left: &Hand,
        rival: &Hand,
    ) -> Result<Verdict, Stopped> {
        if left.cards == 0 {
            Ok(Verdict::Loses)
        } else if played.may_be_beaten_by(rival) {
            self.solve(cpu, budget, rival, left, played)
        } else if self.solve(cpu, budget, left, rival, Move::PASS)?.is_win() {
            Ok(Verdict::Loses)
        } else {
            Ok(Verdict::Wins(Some(Move::PASS)))
        }
    }

    fn solve(
        &mut self,
        cpu: impl Cpu,
        budget: &mut Budget,
        mover: &Hand,
        rival: &Hand,
        table: Move,
    ) -> Result<Verdict, Stopped> {
        on_cpu!(cpu, {
            if let Some(wins) = self.kinds.verdict(mover, rival, table.cards) {
                return Ok(Verdict::of(wins));
            }
            let key = (table.cards == 0).then(|| self.key(mover, rival));
            if let Some(wins) = key.and_then(|key| self.memo.get(&key)) {
                return Ok(Verdict::of(wins));
            }
            let (nodes_before, first) = (budget.nodes, self.candidates.len());
            budget.count_node()?;
            // Tables that leave the mover the same answers share a killer move.
            let faced = match table.cards.count_ones() {
                size @ ..4 => (mover.cards & above(table.cards)).count_ones() << 2 | size,
                _ => table.large.power(),
            };
            let situation = (mover.cards, faced.into());
            let slot = slot(&situation, self.killers.len());
            let killer = Some(self.killers[slot]).filter(|killer| killer.situation == situation);
            let winning =
                self.search(cpu, budget, mover, rival, table, killer.map(|k| k.played))?;
            self.candidates.truncate(first);
            if let Some(played) = winning {
                self.killers[slot] = Killer { situation, played };
            }
            if let Some(key) = key {
                self.memo.insert(key, winning.is_some(), budget.nodes - nodes_before);
            }
            Ok(if winning.is_some() { Verdict::Wins(winning) } else { Verdict::Loses })
        })
    }

    /// A move that wins, if there is one.
    #[inline(always)]
    fn search(
        &mut self,
        cpu: impl Cpu,
        budget: &mut Budget,
        mover: &Hand,
        rival: &Hand,
        table: Move,
        killer: Option<Move>,
    ) -> Result<Option<Move>, Stopped> {
        let seat = self.seat_of(mover);
        let hunch =
            killer.filter(|_| (mover.cards | rival.cards).count_ones() <= MOST_UNWEIGHED_CARDS);
        if let Some(played) = hunch {
            let left = self.repertoires[seat].after(mover, played.cards);
            if !self.answer(cpu, budget, played, &left, rival)?.is_win() {
                return Ok(hunch);
            }
        }
        let first = self.candidates.len();
        self.repertoires[seat].list(self.rules, mover, rival, table, &mut self.candidates);
        budget.count_work(self.candidates.len() - first)?;
        for Candidate { played, left, .. } in &self.candidates[first..] {
            if self.is_sure_win(*played, left, rival) {
                return Ok(Some(*played));
            }
        }
        let opposition = Opposition::new(self.kinds, rival, table.cards.count_ones());
        for Candidate { cost, played, left } in &mut self.candidates[first..] {
            *cost =
                opposition.cost(*played, left) - KILLER_BONUS * i32::from(killer == Some(*played));
        }
        // The first move usually wins, so moves are selected one at a time, and not sorted.
        while let Some(best) =
            (first..self.candidates.len()).min_by_key(|&at| self.candidates[at].cost)
        {
            let Candidate { played, left, .. } = self.candidates.swap_remove(best);
            if hunch == Some(played) {
                continue;
            }
            match self.answer(cpu, budget, played, &left, rival)? {
                Verdict::Loses => return Ok(Some(played)),
                Verdict::Wins(Some(reply)) => self.drop_refuted(first, &left, rival, reply),
                Verdict::Wins(None) => {}
            }
        }
        Ok(None)
    }

    /// Drops the candidates that `reply` also refutes: those that it can follow, and that leave a
    /// hand no better than `beaten`.
    #[inline(always)]
    fn drop_refuted(&mut self, first: usize, beaten: &Hand, rival: &Hand, reply: Move) {
        for index in (first..self.candidates.len()).rev() {
            let Candidate { played, left, .. } = &self.candidates[index];
            if left.is_no_better_than(beaten.cards, rival.cards)
                && reply.follows(self.rules, *played)
            {
                self.candidates.swap_remove(index);
            }
        }
    }
}
