//! `random` and `greedy`, whose play never changes.

use bigtwo_core::{Choices, Kind, Play, Rules, Sight, with_cpu};

use crate::registry::Method;
use crate::{
    Answer, Breadth, Entry, Evaluator, NEGLIGIBLE_LOGIT, Player, Position, Scores, Stopped,
};

pub const RANDOM: Entry = Entry {
    name: "random",
    reads_history: false,
    takes_weights: false,
    evaluator: |_, _| Box::new(Random),
    method: Method::Baseline(|| Box::new(Random)),
};

pub const GREEDY: Entry = Entry {
    name: "greedy",
    evaluator: |_, _| Box::new(Greedy),
    method: Method::Baseline(|| Box::new(Greedy)),
    ..RANDOM
};

/// Uniform over the legal moves, pass included.
struct Random;

impl Player for Random {
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        _: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        for (position, Answer { rng, play }) in positions.iter().zip(answers) {
            let (rules, choices) = (position.rules(), position.sight.choices.as_ref());
            *play = choices.map(|choices| with_cpu!(|cpu| choices.random(rules, cpu, rng)));
        }
        Ok(())
    }
}

impl Evaluator for Random {
    fn evaluate(
        &mut self,
        _: &[Position],
        scores: &mut Scores,
        _: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        scores.moves.iter_mut().for_each(|(_, logit)| *logit = 0.0);
        Ok(())
    }
}

/// Makes its first legal play in sorted order, and passes only when it must.
struct Greedy;

impl Player for Greedy {
    fn choose(
        &mut self,
        positions: &[Position],
        answers: &mut [Answer],
        _: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        for (position, answer) in positions.iter().zip(answers) {
            let choices = position.sight.choices.as_ref();
            answer.play = choices.map(|choices| first_play(position.rules(), choices));
        }
        Ok(())
    }
}

impl Evaluator for Greedy {
    fn candidates(
        &mut self,
        rules: &Rules,
        sight: &Sight,
        _: Breadth,
        moves: &mut Vec<(Play, f32)>,
    ) {
        moves.extend(sight.choices.map(|choices| (first_play(rules, &choices), 0.0)));
    }

    fn evaluate(
        &mut self,
        positions: &[Position],
        scores: &mut Scores,
        _: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        scores.score_each(positions, |position, moves| {
            let first = position.sight.choices.map(|all| first_play(position.rules(), &all));
            for (play, logit) in moves {
                *logit = if Some(*play) == first { 0.0 } else { NEGLIGIBLE_LOGIT };
            }
        });
        Ok(())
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
