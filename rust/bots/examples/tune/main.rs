//! Tunes a bot's weights by self-play, from nothing, and prints them.
//!
//! ```sh
//! cargo run --release --example tune -- heuristic 1000 > heuristic.txt
//! cargo run --release --example tune -- expert 100000 > expert.txt
//! mv heuristic.txt expert.txt rust/bots/src/small/weights/
//! ```

mod trainer;

use bigtwo_bots::Bot;
use bigtwo_bots::small::{EXPERT_UNITS, HEURISTIC_UNITS};
use bigtwo_core::options::{Bombs, Flush, LastCard, Options, Passing, Quads};
use bigtwo_core::score::{Liability, Settlement, Terms};
use bigtwo_core::testing::random_rules;
use bigtwo_core::{Rng, Rules, Scoring};
use trainer::{Task, Trainer};

const TASKS_PER_STEP: usize = 16;
const DEALS_PER_TASK: usize = 6;

/// A point a card, times a tier, paid to the winner or settled between each pair of seats.
fn penalties(tiers: &[(u16, u16)], settlement: Settlement) -> Scoring {
    let (tiers, liability) = (tiers.to_vec(), Liability::Points);
    Scoring::new(Terms { card_values: [1; 14], tiers, liability, settlement, ..Terms::default() })
        .expect("these terms are valid")
}

fn plain_rules(options: Options) -> Rules {
    Rules::new(options).expect("these options are valid")
}

/// Mostly the usual game under the usual scorings, with enough of the rest to cope with any table.
fn task(rng: &mut Rng) -> Task {
    let usual = Options::default();
    let rules = match rng.below(16) {
        0 => loop {
            let rules = random_rules(rng);
            if (8..=18).contains(&rules.hand_size()) {
                break rules;
            }
        },
        1 => plain_rules(Options {
            players: 2 + rng.below(2) as usize,
            hand_size: Some(17),
            ..usual
        }),
        2 => plain_rules(Options {
            passing: Passing::LockedSelfBeat,
            last_card: LastCard::Liable,
            ..usual
        }),
        3 => {
            plain_rules(Options { triples: false, flush: Flush::Off, bombs: Bombs::Both, ..usual })
        }
        4..7 => plain_rules(Options {
            two_pair: true,
            quads: Quads::Bare,
            flush: Flush::TopCard,
            low_straights: vec![],
            ..usual
        }),
        7..12 => plain_rules(usual),
        _ => plain_rules(Options { low_straights: vec![], ..usual }),
    };
    let scoring = match rng.below(8) {
        0 => Scoring::for_winning(),
        1 => penalties(&[(8, 2), (10, 3), (13, 4)], Settlement::WinnerTakes),
        2 | 3 => penalties(&[(10, 2), (13, 3)], Settlement::Pairwise),
        _ => penalties(&[], Settlement::WinnerTakes),
    };
    // Some tables have weaker players, so that the bot does not count on good ones.
    let weak_tables = rng.unit() < 0.3;
    let mut opponent = || {
        [None, Some("greedy"), Some("greedy"), Some("random")][rng.below(4) as usize]
            .filter(|_| weak_tables)
            .and_then(Bot::named)
    };
    Task {
        opponents: [None, opponent(), opponent(), opponent()],
        rules: rules.with_scoring(scoring),
    }
}

/// The learning rate falls from `rate` to 0. A long run ends better with a low one.
fn tune<const UNITS: usize>(steps: usize, rate: f32) {
    let (mut trainer, mut rng) = (Trainer::<UNITS>::new(1), Rng::new(2));
    for step in 1..=steps {
        let left = 1.0 - (step - 1) as f32 / steps as f32;
        for _ in 0..TASKS_PER_STEP {
            trainer.train(&task(&mut rng), DEALS_PER_TASK, 0.004 + 0.02 * left * left);
        }
        trainer.step(rate * left);
        if step % steps.div_ceil(5) == 0 {
            let against = |name| {
                let rules = plain_rules(Options { low_straights: vec![], ..Options::default() })
                    .with_scoring(penalties(&[], Settlement::WinnerTakes));
                trainer.test(&Task { rules, opponents: [name; 4].map(Bot::named) }, 20_000)
            };
            eprintln!(
                "step {step}: {:+.2} against random, {:+.2} against greedy, {:+.2} against heuristic",
                against("random"),
                against("greedy"),
                against("heuristic")
            );
        }
    }
    print!("{}", trainer.network);
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match (
        arguments.first().map(String::as_str),
        arguments.get(1).and_then(|steps| steps.parse().ok()),
    ) {
        (Some("heuristic"), Some(steps)) => tune::<HEURISTIC_UNITS>(steps, 0.007),
        (Some("expert"), Some(steps)) => tune::<EXPERT_UNITS>(steps, 0.0012),
        _ => {
            eprintln!("usage: tune heuristic|expert STEPS");
            std::process::exit(2);
        }
    }
}
