//! `random` and `greedy`, whose play never changes.

use bigtwo_core::{Choices, Kind, Play, Rng, Rules, Sight, View, with_cpu};
use bigtwo_search::Interrupted;

use crate::{Entry, Player};

pub const RANDOM: Entry = Entry {
    name: "random",
    needs_view: false,
    search: None,
    takes_weights: false,
    player: |_, rules| Box::new(Baseline::Random(rules)),
};

pub const GREEDY: Entry =
    Entry { name: "greedy", player: |_, rules| Box::new(Baseline::Greedy(rules)), ..RANDOM };

enum Baseline<'a> {
    /// Uniform over the legal moves, pass included.
    Random(&'a Rules),
    /// Its first play in sorted order; it passes only when it must.
    Greedy(&'a Rules),
}

impl Player for Baseline<'_> {
    fn choose(
        &mut self,
        view: &View,
        rng: &mut Rng,
        _: &mut dyn FnMut() -> bool,
    ) -> Result<Play, Interrupted> {
        Ok(self.choose_at_sight(&view.sight, rng).unwrap_or(Play::PASS))
    }

    fn choose_at_sight(&mut self, sight: &Sight, rng: &mut Rng) -> Option<Play> {
        let Some(choices) = &sight.choices else { return Some(Play::PASS) };
        Some(match *self {
            Baseline::Random(rules) => with_cpu!(|cpu| choices.random(rules, cpu, rng)),
            Baseline::Greedy(rules) => first_play(rules, choices),
        })
    }

    fn chances(&mut self, view: &View) -> Vec<(Play, f32)> {
        let Some(choices) = &view.sight.choices else { return Vec::new() };
        let plays = match *self {
            Baseline::Random(rules) => choices.sorted(rules),
            Baseline::Greedy(rules) => vec![first_play(rules, choices)],
        };
        plays.iter().map(|&play| (play, 1.0 / plays.len() as f32)).collect()
    }
}

fn first_play(rules: &Rules, choices: &Choices) -> Play {
    if rules.options().has_bare_bombs() {
        return choices.at_least(Kind::Single).sorted(rules).first().copied().unwrap_or(Play::PASS);
    }
    let mut first = Play::PASS;
    with_cpu!(|cpu| choices.each(rules, cpu, |cards| {
        let play = rules.read(cards);
        if first.is_pass() || (!play.is_pass() && play < first) {
            first = play;
        }
    }));
    first
}
