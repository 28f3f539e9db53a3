//! Random hands under random valid rules, with every invariant checked.
//!
//! `cargo run --profile stress --example stress -- HANDS [SEED]`

use std::process::ExitCode;

use bigtwo_core::Rng;
use bigtwo_core::testing::{check_random_hand, random_rules};

const HANDS_PER_RULES: u64 = 500;
/// Rules with huge hands get fewer of them, or they would take nearly all the time.
const MOVES_PER_RULES: u64 = 100_000;

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> =
        std::env::args().skip(1).map(|number| number.parse()).collect();
    let (hands, seed) = match numbers.as_deref() {
        Ok(&[hands]) => (hands, 0),
        Ok(&[hands, seed]) => (hands, seed),
        _ => {
            eprintln!("usage: stress HANDS [SEED]");
            return ExitCode::from(2);
        }
    };
    let (mut rng, mut played, mut rule_sets, mut turns, mut longest) = (Rng::new(seed), 0, 0, 0, 0);
    while played < hands {
        let (rules, last, mut moves) =
            (random_rules(&mut rng), hands.min(played + HANDS_PER_RULES), 0);
        while played < last && moves < MOVES_PER_RULES {
            let seed = rng.word();
            let Ok(hand) = check_random_hand(&rules, seed).inspect_err(|fault| {
                eprintln!("{fault}: seed {seed} under {:?}", rules.options());
            }) else {
                return ExitCode::FAILURE;
            };
            (played, moves) = (played + 1, moves + hand.moves);
            (turns, longest) = (turns + u64::from(hand.turns), longest.max(hand.turns));
        }
        rule_sets += 1;
    }
    println!(
        "no fault in {hands} hands, {turns} turns, {rule_sets} rule sets; longest hand {longest} turns"
    );
    ExitCode::SUCCESS
}
