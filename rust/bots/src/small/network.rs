//! A network with one hidden layer of a few ReLU units, over the features.

use std::str::FromStr;

use bigtwo_core::cpu::Cpu;
use bigtwo_core::on_cpu;

use super::features::{MOVE, POSITION};

/// The position's rows, the move's rows, and each unit's share of the score.
const ROWS: usize = POSITION.len() + MOVE.len() + 1;
const LANES: usize = 8;

/// The inputs that all moves of a decision share.
pub type PositionFeatures = [f32; POSITION.len()];
/// The inputs that describe one move.
pub type MoveFeatures = [f32; MOVE.len()];

/// A row of weights for each of the position's features, each of a move's, and the output.
///
/// `UNITS` is a multiple of 8. Sums are taken in one fixed order, so all processors agree.
#[derive(Clone, Debug)]
#[repr(align(32))]
pub struct Network<const UNITS: usize>(pub [[f32; UNITS]; ROWS]);

#[inline(always)]
fn add_rows<const UNITS: usize, const INPUTS: usize>(
    sums: &[f32; UNITS],
    rows: &[[f32; UNITS]],
    inputs: &[f32; INPUTS],
) -> [f32; UNITS] {
    const { assert!(INPUTS.is_multiple_of(4)) };
    let (mut sums, rows) = ([*sums, [0.0; UNITS], [0.0; UNITS], [0.0; UNITS]], &rows[..INPUTS]);
    // With few units, four separate sums hide the latency of the additions.
    let chains = if UNITS <= LANES { 4 } else { 1 };
    for group in 0..INPUTS / chains {
        for chain in 0..chains {
            let (row, input) = (&rows[group * chains + chain], inputs[group * chains + chain]);
            for unit in 0..UNITS {
                sums[chain][unit] += row[unit] * input;
            }
        }
    }
    let [mut total, b, c, d] = sums;
    if chains > 1 {
        for unit in 0..UNITS {
            total[unit] = (total[unit] + b[unit]) + (c[unit] + d[unit]);
        }
    }
    total
}

// Each step is compiled out of line: among the features' code the compiler does not vectorise it.
impl<const UNITS: usize> Network<UNITS> {
    /// The part of each unit's input that all moves share.
    #[inline(always)]
    pub(super) fn prepare(&self, cpu: impl Cpu, position: &PositionFeatures) -> [f32; UNITS] {
        on_cpu!(cpu, add_rows(&[0.0; UNITS], &self.0, position))
    }

    #[inline(always)]
    pub(super) fn units(
        &self,
        cpu: impl Cpu,
        prepared: &[f32; UNITS],
        features: &MoveFeatures,
    ) -> [f32; UNITS] {
        on_cpu!(cpu, {
            let mut units = add_rows(prepared, &self.0[POSITION.len()..], features);
            for unit in &mut units {
                *unit = if *unit > 0.0 { *unit } else { 0.0 };
            }
            units
        })
    }

    /// The logarithm of how likely a good player is to make the move, up to a constant.
    #[inline(always)]
    pub(super) fn score(&self, units: &[f32; UNITS]) -> f32 {
        let mut sums = [0.0; LANES];
        for (units, shares) in
            units.as_chunks::<LANES>().0.iter().zip(self.0[ROWS - 1].as_chunks::<LANES>().0)
        {
            for lane in 0..LANES {
                sums[lane] += units[lane] * shares[lane];
            }
        }
        ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
    }
}

fn row_names() -> impl Iterator<Item = &'static str> {
    POSITION.into_iter().chain(MOVE).chain(["share of the score"])
}

/// One line a feature: its name, a colon, and a weight for each unit.
impl<const UNITS: usize> FromStr for Network<UNITS> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut rows = [[0.0; UNITS]; ROWS];
        for (name, row) in row_names().zip(&mut rows) {
            let line = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
            let weights: Option<Vec<f32>> = line.and_then(|line| {
                line.split_whitespace().map(|weight| weight.parse().ok()).collect()
            });
            *row = weights
                .and_then(|weights| weights.try_into().ok())
                .ok_or(format!("expected {UNITS} weights for {name:?}"))?;
        }
        Ok(Network(rows))
    }
}
