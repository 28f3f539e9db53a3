//! What each seat's turns so far say of its hand.

use bigtwo_core::{CardSet, Kind, MAX_SEATS, Play, Rules, Sight};

use crate::LoggedTurn;

/// Singles, pairs, triples and larger plays are 0 to 3.
#[inline]
pub fn size_class(play: Play) -> usize {
    play.cards().len().clamp(1, 4) - 1
}

/// A summary of one seat's turns. A field is `Play::PASS` if there has been no such play.
#[derive(Clone, Copy)]
pub struct Record {
    /// By size class, the weakest play that the seat passed on.
    pub weakest_passed: [Play; 4],
    pub last_passed_single: Play,
    /// The last single that it played, and the table that this answered.
    pub last_single: (Play, Play),
    pub last_lead: Play,
    /// How often it beat a play that it had passed on before: a sign that it holds back.
    pub held_back: usize,
    pub passes: usize,
    /// Its last move, if it has made one.
    pub last_move: Option<Play>,
    /// By size class, how many plays it has made.
    pub plays: [u8; 4],
}

pub struct History {
    pub records: [Record; MAX_SEATS],
    played: CardSet,
    /// The last play.
    table: Play,
    /// How many turns have been added.
    pub turns: usize,
}

impl History {
    pub fn new() -> History {
        let blank = Record {
            weakest_passed: [Play::PASS; 4],
            last_passed_single: Play::PASS,
            last_single: (Play::PASS, Play::PASS),
            last_lead: Play::PASS,
            held_back: 0,
            passes: 0,
            last_move: None,
            plays: [0; 4],
        };
        History { records: [blank; MAX_SEATS], played: CardSet::EMPTY, table: Play::PASS, turns: 0 }
    }

    /// False for a position that was set up without the turns that led to it.
    #[inline]
    pub fn is_whole(&self, sight: &Sight) -> bool {
        self.played.contains(sight.played.into_iter().collect())
    }

    /// Adds turns. Declined offers of a bomb are ignored, since only that seat knows of them.
    #[inline(always)]
    pub fn add(&mut self, rules: &Rules, turns: impl Iterator<Item = LoggedTurn>) {
        for turn in turns {
            let (record, play) = (&mut self.records[turn.seat()], rules.read(turn.cards()));
            let table = if turn.is_lead() { Play::PASS } else { self.table };
            self.turns += 1;
            self.played |= play.cards();
            if turn.is_public() {
                record.last_move = Some(play);
            }
            if !play.is_pass() {
                self.table = play;
                record.plays[size_class(play)] = record.plays[size_class(play)].saturating_add(1);
                if table.is_pass() {
                    record.last_lead = play;
                }
                let passed = &mut record.weakest_passed[size_class(play)];
                if !passed.is_pass() && play.power() > passed.power() {
                    record.held_back += 1;
                }
                if play.kind() == Kind::Single {
                    record.last_single = (play, table);
                }
            } else if turn.is_public() && !table.is_pass() {
                record.passes += 1;
                let passed = &mut record.weakest_passed[size_class(table)];
                if passed.is_pass() || table.power() < passed.power() {
                    *passed = table;
                }
                if table.kind() == Kind::Single {
                    record.last_passed_single = table;
                }
            }
        }
    }
}
