//! The hot kernels on each CPU path. The gap between the two is what the `unsafe` in `cpu/` gains.

use std::hint::black_box;

use bigtwo_core::cpu::{Cpu, Plain, detect};
use bigtwo_core::{CardSet, Choices, Deal, Kind, Play, Rng, Rules, State, on_cpu};
use criterion::{Criterion, criterion_group, criterion_main};

/// Enough different inputs that the branch predictor cannot learn them.
const DEALS: u64 = 4096;

fn playout(criterion: &mut Criterion, path: &str, cpu: impl Cpu, rules: &Rules) {
    let mut rng = Rng::new(0);
    criterion.bench_function(&format!("deal and play out/{path}"), |bencher| {
        bencher.iter(|| {
            on_cpu!(cpu, {
                let mut state = State::new(rules, &Deal::seeded(rules, rng.word()));
                state.play_out_randomly(rules, cpu, &mut rng);
                state.turns()
            })
        })
    });
}

fn generator(criterion: &mut Criterion, path: &str, cpu: impl Cpu, rules: &Rules) {
    let leads = |seed| Choices::plays(rules, Deal::seeded(rules, seed).hands[0], Play::PASS);
    let leads: Vec<Choices> = (0..DEALS).map(leads).collect();
    let fives = leads.iter().flat_map(|leads| leads.at_least(Kind::Straight).sorted(rules).pop());
    let fives: Vec<CardSet> = fives.map(Play::cards).collect();
    let (mut leads, mut fives) = (leads.iter().cycle(), fives.iter().cycle());
    criterion.bench_function(&format!("count leads/{path}"), |bencher| {
        bencher.iter(|| on_cpu!(cpu, leads.next().unwrap().count(rules, cpu)))
    });
    criterion.bench_function(&format!("list leads/{path}"), |bencher| {
        bencher.iter(|| {
            on_cpu!(cpu, leads.next().unwrap().each(rules, cpu, |cards| _ = black_box(cards)))
        })
    });
    criterion.bench_function(&format!("classify five/{path}"), |bencher| {
        bencher.iter(|| on_cpu!(cpu, rules.classify(*fives.next().unwrap())))
    });
}

fn planes(criterion: &mut Criterion, path: &str, cpu: impl Cpu) {
    let mut planes = [[0; 54]; 10];
    criterion.bench_function(&format!("ten planes/{path}"), |bencher| {
        bencher.iter(|| {
            on_cpu!(
                cpu,
                for (plane, cards) in
                    black_box(&mut planes).iter_mut().zip(black_box([CardSet::TWOS; 10]))
                {
                    cpu.write_plane(cards, plane);
                }
            )
        })
    });
}

fn kernels(criterion: &mut Criterion) {
    let rules = Rules::default();
    playout(criterion, "plain", Plain, &rules);
    generator(criterion, "plain", Plain, &rules);
    planes(criterion, "plain", Plain);
    if let Some(cpu) = detect() {
        planes(criterion, "fast", cpu);
        playout(criterion, "fast", cpu, &rules);
        generator(criterion, "fast", cpu, &rules);
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
