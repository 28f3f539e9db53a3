//! Tunes a bot's weights by self-play, from nothing, and prints them.
//!
//! ```sh
//! cargo run --release --example tune -- heuristic 1000 > heuristic.txt
//! cargo run --release --example tune -- expert 100000 > expert.txt
//! mv heuristic.txt expert.txt rust/bots/src/weights/
//! ```

use bigtwo_bots::tuning::{EXPERT_UNITS, HEURISTIC_UNITS, Lesson, Trainer};
use bigtwo_bots::{Payoffs, Style};
use bigtwo_core::options::{Bombs, Flush, LastCard, Options, Passing, Quads};
use bigtwo_core::testing::{four_player_options, random_rules};
use bigtwo_core::{Rng, Rules};

const LESSONS_PER_STEP: usize = 16;
const DEALS_PER_LESSON: usize = 6;

/// A point a card, times a tier, paid to the winner or settled between each pair of seats.
fn penalties(players: usize, tiers: &[(usize, f32)], is_pairwise: bool) -> Payoffs {
    let multiplier = |cards| tiers.iter().rfind(|tier| cards >= tier.0).map_or(1.0, |tier| tier.1);
    let table =
        |times: f32| std::array::from_fn(|cards| [times * cards as f32 * multiplier(cards); 5]);
    Payoffs {
        winning: [0.0; 5],
        to_holder: table(if is_pairwise { 1.0 - players as f32 } else { -1.0 }),
        to_winner: table(1.0),
        to_others: table(if is_pairwise { 1.0 } else { 0.0 }),
        liable: -8.0 * if is_pairwise { players as f32 } else { 1.0 },
        ..Payoffs::for_winning()
    }
}

fn plain_rules(options: Options) -> Rules {
    Rules::new(options).expect("these options are valid")
}

/// Mostly the usual game under the usual scorings, with enough of the rest to cope with any table.
fn lesson(rng: &mut Rng) -> Lesson {
    let usual = four_player_options();
    let rules = match rng.below(16) {
        0 => loop {
            let rules = random_rules(rng);
            if (8..=18).contains(&rules.options().hand_size) {
                break rules;
            }
        },
        1 => plain_rules(Options { players: 2 + rng.below(2) as usize, hand_size: 17, ..usual }),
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
    let payoffs = match rng.below(8) {
        0 => Payoffs::for_winning(),
        1 => penalties(rules.players(), &[(8, 2.0), (10, 3.0), (13, 4.0)], false),
        2 | 3 => penalties(rules.players(), &[(10, 2.0), (13, 3.0)], true),
        _ => penalties(rules.players(), &[], false),
    };
    // Some tables have weaker players, so that the bot does not count on good ones.
    let weak_tables = rng.unit() < 0.3;
    let mut partner = || {
        [None, Some(Style::Greedy), Some(Style::Greedy), Some(Style::Random)][rng.below(4) as usize]
            .filter(|_| weak_tables)
    };
    Lesson { sparring: [None, partner(), partner(), partner()], rules, payoffs }
}

/// The learning rate falls from `rate` to 0. A long run ends better with a low one.
fn tune<const UNITS: usize>(steps: usize, rate: f32) {
    let (mut trainer, mut rng) = (Trainer::<UNITS>::new(1), Rng::new(2));
    for step in 1..=steps {
        let left = 1.0 - (step - 1) as f32 / steps as f32;
        for _ in 0..LESSONS_PER_STEP {
            trainer.practise(&lesson(&mut rng), DEALS_PER_LESSON, 0.004 + 0.02 * left * left);
        }
        trainer.step(rate * left);
        if step % steps.div_ceil(5) == 0 {
            let against = |style| {
                let rules = plain_rules(Options { low_straights: vec![], ..four_player_options() });
                trainer.test(
                    &Lesson {
                        rules,
                        payoffs: penalties(4, &[], false),
                        sparring: [Some(style); 4],
                    },
                    20_000,
                )
            };
            eprintln!(
                "step {step}: {:+.2} against random, {:+.2} against greedy, {:+.2} against heuristic",
                against(Style::Random),
                against(Style::Greedy),
                against(Style::Heuristic)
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
