//! A dense layer in 16-bit fixed point. It skips the inputs that are 0, as most are.
//!
//! A number is stored as its value times a *scale*. Each output adds its terms in the order of the
//! inputs, so every processor gets the same bits.

use std::ops::Range;

use bigtwo_core::cpu::{Cpu, LANES, Lanes};

use super::Matrix;

/// The scale of a network's inputs, which therefore saturate at ±16.
pub const INPUT_SCALE: f32 = 2048.0;
/// [`Cpu::add_product`] divides by this.
const PRODUCT_SCALE: f32 = 32768.0;
/// A floor on the largest magnitude, so that the scale of all-zero numbers is finite.
pub const TINY: f32 = 1e-4;
/// The number of inputs whose flags of being active fit one `u64`.
const GROUP: usize = 4 * LANES;

/// Numbers that a layer reads or writes, in whole cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Line([Lanes; 2]);

/// A zeroed buffer for `numbers` numbers, rounded up to whole groups.
pub fn lines(numbers: usize) -> Vec<Line> {
    vec![Line::default(); 2 * numbers.div_ceil(GROUP)]
}

/// Rounds to the nearest, in arithmetic that compilers can vectorise.
#[inline]
fn rounded(value: f32) -> i16 {
    // Adding this leaves an `f32` no bits for a fraction, so its low bits are the rounded value.
    const LARGE: f32 = (3 << 22) as f32;
    let limit = f32::from(i16::MAX);
    let value = if value < limit { value } else { limit };
    ((if value > -limit { value } else { -limit }) + LARGE).to_bits() as i16
}

/// Puts a network's inputs in fixed point.
#[inline(always)]
pub fn quantise<const N: usize>(inputs: &[f32; N], lines: &mut [Line]) {
    let lines = &mut lines[..N.div_ceil(2 * LANES)];
    for (line, inputs) in lines.iter_mut().zip(inputs.chunks(2 * LANES)) {
        let cells = &mut line.0.as_flattened_mut()[..inputs.len()];
        for index in 0..inputs.len() {
            cells[index] = rounded(inputs[index] * INPUT_SCALE);
        }
    }
}

/// The weights for `LINES` lines of outputs, few enough to sum in registers. A row for each input.
#[derive(Clone)]
struct Block<const LINES: usize>(Vec<[[Line; LINES]; GROUP]>);

impl<const LINES: usize> Block<LINES> {
    fn new(rows: &[Vec<Line>], first: usize) -> Self {
        let row = |rows: &[Vec<Line>], index: usize| {
            std::array::from_fn(|line| {
                rows.get(index).map_or_else(Line::default, |row| row[first + line])
            })
        };
        Block(
            rows.chunks(GROUP).map(|rows| std::array::from_fn(|index| row(rows, index))).collect(),
        )
    }

    #[inline(always)]
    fn apply(
        &self,
        cpu: impl Cpu,
        (inputs, rectifies): (&[Line], bool),
        start: &[Line],
        outputs: &mut [Line],
    ) {
        let (start, mut sums) = (&start[..LINES], [[cpu.load(&[0; LANES]); 2]; LINES]);
        for line in 0..LINES {
            sums[line] = [cpu.load(&start[line].0[0]), cpu.load(&start[line].0[1])];
        }
        for (rows, [low, high]) in self.0.iter().zip(inputs.as_chunks().0) {
            let mut active = u64::from(cpu.above_zero(&high.0, !rectifies)) << 32
                | u64::from(cpu.above_zero(&low.0, !rectifies));
            let factors = [low.0, high.0];
            while active != 0 {
                let index = active.trailing_zeros() as usize;
                let (factor, row) = (factors.as_flattened().as_flattened()[index], &rows[index]);
                for line in 0..LINES {
                    sums[line][0] = cpu.add_product(sums[line][0], &row[line].0[0], factor);
                    sums[line][1] = cpu.add_product(sums[line][1], &row[line].0[1], factor);
                }
                active &= active - 1;
            }
        }
        let outputs = &mut outputs[..LINES];
        for line in 0..LINES {
            outputs[line] = Line([cpu.store(sums[line][0]), cpu.store(sums[line][1])]);
        }
    }
}

/// Some columns of a [`Matrix`], quantised and split into the fewest blocks.
#[derive(Clone)]
pub struct Layer {
    wide: Vec<Block<4>>,
    middle: Option<Block<2>>,
    narrow: Option<Block<1>>,
    pub biases: Vec<Line>,
}

impl Layer {
    /// The largest scale of the outputs at which every weight fits.
    pub fn largest_scale(matrix: &Matrix, input_scale: f32) -> f32 {
        let weights = &matrix.values[..matrix.values.len() - matrix.shape[1]];
        input_scale / weights.iter().fold(TINY, |most: f32, weight| most.max(weight.abs()))
    }

    pub fn new(matrix: &Matrix, columns: Range<usize>, [input_scale, scale]: [f32; 2]) -> Layer {
        let width = columns.len().div_ceil(2 * LANES);
        let row = |values: &[f32], factor: f32| {
            let mut row = vec![Line::default(); width];
            for (line, values) in row.iter_mut().zip(values[columns.clone()].chunks(2 * LANES)) {
                let cells = line.0.as_flattened_mut().iter_mut();
                cells.zip(values).for_each(|(cell, value)| *cell = rounded(value * factor));
            }
            row
        };
        let (weights, biases) = matrix.values.split_at(matrix.values.len() - matrix.shape[1]);
        let factor = PRODUCT_SCALE * scale / input_scale;
        let rows: Vec<_> = weights.chunks(matrix.shape[1]).map(|each| row(each, factor)).collect();
        Layer {
            wide: (0..width / 4).map(|block| Block::new(&rows, 4 * block)).collect(),
            middle: (width % 4 >= 2).then(|| Block::new(&rows, width / 4 * 4)),
            narrow: (width % 2 == 1).then(|| Block::new(&rows, width - 1)),
            biases: row(biases, scale),
        }
    }

    /// Adds another layer's biases to its own.
    pub fn add_biases(&mut self, other: &Layer) {
        let own = self.biases.iter_mut().flat_map(|line| line.0.as_flattened_mut());
        let others = other.biases.iter().flat_map(|line| line.0.as_flattened());
        own.zip(others).for_each(|(own, &other)| *own = own.saturating_add(other));
    }

    /// Writes `start` plus the product of the weights and the inputs. With `rectifies`, an input
    /// below 0 counts as 0.
    #[inline(always)]
    pub fn apply(
        &self,
        cpu: impl Cpu,
        inputs: (&[Line], bool),
        start: &[Line],
        outputs: &mut [Line],
    ) {
        let mut done = 0;
        for block in &self.wide {
            block.apply(cpu, inputs, &start[done..], &mut outputs[done..]);
            done += 4;
        }
        if let Some(block) = &self.middle {
            block.apply(cpu, inputs, &start[done..], &mut outputs[done..]);
            done += 2;
        }
        if let Some(block) = &self.narrow {
            block.apply(cpu, inputs, &start[done..], &mut outputs[done..]);
        }
    }
}

/// A last layer, of few outputs. It works in floats, so that its results are not rounded.
#[derive(Clone)]
pub struct Head {
    /// For each output, a weight for each input, and the bias.
    columns: Vec<(Vec<[f32; 2 * LANES]>, f32)>,
}

impl Head {
    pub fn new(matrix: &Matrix, input_scale: f32) -> Head {
        let [rows, outputs] = matrix.shape;
        let column = |output: usize| {
            let mut weights = vec![[0.0; 2 * LANES]; (rows - 1).div_ceil(2 * LANES)];
            let values = matrix.values[output..].iter().step_by(outputs).take(rows - 1);
            let cells = weights.as_flattened_mut().iter_mut();
            cells.zip(values).for_each(|(cell, value)| *cell = value / input_scale);
            (weights, matrix.values[(rows - 1) * outputs + output])
        };
        Head { columns: (0..outputs).map(column).collect() }
    }

    /// One output. An input below 0 counts as 0.
    #[inline(always)]
    pub fn output(&self, output: usize, inputs: &[Line]) -> f32 {
        let ((weights, bias), mut sums) = (&self.columns[output], [0.0; 8]);
        for (weights, line) in weights.iter().zip(inputs) {
            let inputs = line.0.as_flattened();
            for first in [0, 8, 16, 24] {
                for lane in 0..8 {
                    sums[lane] += weights[first + lane] * f32::from(inputs[first + lane].max(0));
                }
            }
        }
        let [a, b, c, d, e, f, g, h] = sums;
        ((a + e) + (c + g)) + ((b + f) + (d + h)) + bias
    }
}
