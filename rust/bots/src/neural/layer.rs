//! A dense layer that skips the inputs which are 0, as most are.
//!
//! Each output adds its terms in the order of the inputs, so every processor gets the same bits.

use super::vector::{Kernel, LANES, Vector, dispatch};

/// One vector of outputs.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(32))]
struct Lanes([f32; LANES]);

/// A row of weights for each input, and then a row of biases.
#[derive(Clone, PartialEq)]
pub struct Layer {
    rows: Vec<Lanes>,
    outputs: usize,
}

impl Layer {
    /// From whole rows of so many outputs, one after another.
    pub fn new(values: &[f32], outputs: usize) -> Layer {
        let padded = |some: &[f32]| {
            let mut lanes = Lanes::default();
            lanes.0[..some.len()].copy_from_slice(some);
            lanes
        };
        let rows = values.chunks(outputs).flat_map(|row| row.chunks(LANES).map(padded));
        Layer { rows: rows.collect(), outputs }
    }

    pub fn inputs(&self) -> usize {
        self.rows.len() / self.stride() - 1
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// What [`Layer::new`] was given.
    pub fn values(&self) -> impl Iterator<Item = f32> {
        let rows = self.rows.chunks(self.stride());
        rows.flat_map(|row| row.iter().flat_map(|lanes| lanes.0).take(self.outputs))
    }

    fn stride(&self) -> usize {
        self.outputs.div_ceil(LANES)
    }
}

/// Values on their way through one layer after another.
#[derive(Default)]
pub struct Activations {
    inputs: Vec<[f32; LANES]>,
    /// The indices of the inputs that count.
    active: Vec<u16>,
    outputs: Vec<[f32; LANES]>,
}

impl Activations {
    /// Applies a first layer.
    #[inline(always)]
    pub fn enter(&mut self, layer: &Layer, inputs: &[f32]) -> &mut Activations {
        self.inputs.resize(inputs.len().div_ceil(LANES), [0.0; LANES]);
        self.inputs[inputs.len().div_ceil(LANES) - 1] = [0.0; LANES];
        self.inputs.as_flattened_mut()[..inputs.len()].copy_from_slice(inputs);
        dispatch(Product { layer, activations: self, rectifies: false });
        self
    }

    /// Applies a rectifier (ReLU) to the last outputs, and then a further layer.
    #[inline(always)]
    pub fn then(&mut self, layer: &Layer) -> &mut Activations {
        std::mem::swap(&mut self.inputs, &mut self.outputs);
        dispatch(Product { layer, activations: self, rectifies: true });
        self
    }

    /// Adds to the last outputs.
    #[inline(always)]
    pub fn plus(&mut self, offsets: &[f32]) -> &mut Activations {
        let outputs = &mut self.outputs.as_flattened_mut()[..offsets.len()];
        for index in 0..offsets.len() {
            outputs[index] += offsets[index];
        }
        self
    }

    /// The last outputs, padded with 0 to whole vectors.
    #[inline(always)]
    pub fn outputs(&self) -> &[f32] {
        self.outputs.as_flattened()
    }
}

/// For each byte, the places of its set bits.
static SET_BITS: [[u16; LANES]; 256] = {
    let (mut table, mut entry) = ([[0; LANES]; 256], 0);
    while entry < 256 * LANES {
        let (byte, bit) = (entry / LANES, entry % LANES);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u16;
        }
        entry += 1;
    }
    table
};

struct Product<'a> {
    layer: &'a Layer,
    activations: &'a mut Activations,
    rectifies: bool,
}

impl Kernel for Product<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Activations { inputs, active, outputs } = self.activations;
        if active.len() < inputs.len() * LANES {
            active.resize(inputs.len() * LANES, 0);
        }
        let (active, mut count, mut first) = (active.as_mut_slice(), 0, 0);
        for values in inputs.iter() {
            let bits = V::load(values).above_zero(!self.rectifies);
            let mut indices = SET_BITS[usize::from(bits)];
            for index in &mut indices {
                *index += first;
            }
            active[count..count + LANES].copy_from_slice(&indices);
            count += bits.count_ones() as usize;
            first += LANES as u16;
        }
        outputs.resize(self.layer.stride(), [0.0; LANES]);
        let (rows, inputs, active) = (&self.layer.rows, inputs.as_flattened(), &active[..count]);
        let done = blocks::<V, 8>(rows, inputs, active, outputs, 0);
        let done = blocks::<V, 4>(rows, inputs, active, outputs, done);
        blocks::<V, 1>(rows, inputs, active, outputs, done);
    }
}

/// Computes the outputs from `done` on, `VECTORS` at a time so that the sums stay in registers.
/// Returns how far it got.
#[inline(always)]
fn blocks<V: Vector, const VECTORS: usize>(
    rows: &[Lanes],
    inputs: &[f32],
    active: &[u16],
    outputs: &mut [[f32; LANES]],
    mut done: usize,
) -> usize {
    let stride = outputs.len();
    while done + VECTORS <= stride {
        let (columns, mut sums) = (&rows[done..], [V::load(&[0.0; LANES]); VECTORS]);
        add_row(&mut sums, &columns[rows.len() - stride..], 1.0);
        for &index in active {
            let index = usize::from(index);
            add_row(&mut sums, &columns[index * stride..][..VECTORS], inputs[index]);
        }
        for vector in 0..VECTORS {
            outputs[done + vector] = sums[vector].values();
        }
        done += VECTORS;
    }
    done
}

#[inline(always)]
fn add_row<V: Vector, const VECTORS: usize>(sums: &mut [V; VECTORS], row: &[Lanes], factor: f32) {
    for vector in 0..VECTORS {
        sums[vector] = sums[vector].plus(&row[vector].0, factor);
    }
}
