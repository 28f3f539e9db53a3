//! Random hands under random valid rules and score terms, with every invariant checked.
//!
//! `cargo run --profile stress --example stress -- HANDS [SEED]`
//!
//! It uses every core, and plays the same hands whatever the number of cores.

use std::process::{ExitCode, exit};
use std::sync::Mutex;
use std::thread;

use bigtwo_core::testing::{Checker, random_rules, random_scoring};
use bigtwo_core::{Rng, derive_seed};

const HANDS_PER_RULES: u64 = 500;
/// Limits the work on rules with huge hands, which would otherwise take nearly all the time.
const MOVES_PER_RULES: u64 = 100_000;
const HANDS_PER_TASK: u64 = 100_000;
const HANDS_PER_REPORT: u64 = 10_000_000;

#[derive(Default)]
struct Totals {
    hands: u64,
    turns: u64,
    rule_sets: u64,
    longest: u32,
}

impl Totals {
    fn add(&mut self, more: &Totals) {
        self.hands += more.hands;
        self.turns += more.turns;
        self.rule_sets += more.rule_sets;
        self.longest = self.longest.max(more.longest);
    }
}

/// Ends the program at the first fault.
fn play(hands: u64, rng: &mut Rng) -> Totals {
    let mut totals = Totals::default();
    while totals.hands < hands {
        let checker = Checker::new(random_rules(rng).with_scoring(random_scoring(rng)));
        let (last, mut moves) = (hands.min(totals.hands + HANDS_PER_RULES), 0);
        while totals.hands < last && moves < MOVES_PER_RULES {
            let seed = rng.word();
            let hand = checker.check_random_hand(seed).unwrap_or_else(|fault| {
                let (options, scoring) = (checker.rules().options(), checker.rules().scoring());
                eprintln!("{fault}: seed {seed} under {options:?} and {:?}", scoring.terms());
                exit(1)
            });
            moves += hand.moves;
            let (turns, longest) = (hand.turns.into(), hand.turns);
            totals.add(&Totals { hands: 1, turns, rule_sets: 0, longest });
        }
        totals.rule_sets += 1;
    }
    totals
}

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> =
        std::env::args().skip(1).map(|number| number.parse()).collect();
    let (wanted, seed) = match numbers.as_deref() {
        Ok(&[hands]) => (hands, 0),
        Ok(&[hands, seed]) => (hands, seed),
        _ => {
            eprintln!("usage: stress HANDS [SEED]");
            return ExitCode::from(2);
        }
    };
    let tasks = Mutex::new((0..wanted).step_by(HANDS_PER_TASK as usize));
    let (next_task, totals) = (|| tasks.lock().unwrap().next(), Mutex::new(Totals::default()));
    let work = || {
        while let Some(first) = next_task() {
            let rng = &mut Rng::new(derive_seed(seed, first));
            let played = play(HANDS_PER_TASK.min(wanted - first), rng);
            let totals = &mut *totals.lock().unwrap();
            totals.add(&played);
            let Totals { hands, turns, rule_sets, longest } = *totals;
            if hands == wanted || hands % HANDS_PER_REPORT < played.hands {
                println!(
                    "no fault in {hands} hands, {turns} turns, {rule_sets} rule sets; \
                     longest hand {longest} turns"
                );
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    ExitCode::SUCCESS
}
