//! The layers of the policy, the critic and the belief, and their file.

use std::fmt;
use std::sync::{Arc, LazyLock};

use bigtwo_core::MAX_SEATS;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::calibration;
use super::layer::{Head, INPUT_SCALE, Layer};
use super::{BELIEF_INPUTS, CRITIC_INPUTS, HAND_FEATURES, MOVE_INPUTS, POSITION_INPUTS};

/// The file's `format`. Its number goes up whenever an input or a layer changes its meaning.
const FORMAT: &str = "bigtwo-neural-2";
/// The older format. Its files lack the belief's layers, and the inputs added since.
const FIRST_FORMAT: &str = "bigtwo-neural-1";
/// Each layer that reads inputs: its index, and its number of inputs in the first format and now.
const GROWN: [(usize, usize, usize); 3] =
    [(0, 216, POSITION_INPUTS), (2, 92, MOVE_INPUTS), (5, 310, CRITIC_INPUTS)];
/// The place of the belief's first layer in [`LAYERS`].
pub(super) const BELIEF: usize = 8;
/// A tensor with the CRC-32 of the layers' bytes, since safetensors has no check of its own.
const CHECKSUM: &str = "checksum";
/// Far above any trained weight, and low enough that no sum overflows.
const LARGEST_WEIGHT: f32 = 1000.0;

/// The most units in a hidden layer.
pub const MAX_WIDTH: usize = 1024;

/// The names of the layers, in the order that [`Weights::new`] takes them.
pub const LAYERS: [&str; 11] = [
    "position",
    "context",
    "move",
    "mix",
    "logit",
    "critic_in",
    "critic_mid",
    "critic_out",
    "belief_in",
    "belief_mid",
    "belief_out",
];
/// The layers whose widths fix all the shapes.
const HIDDEN: [usize; 5] = [0, 3, 5, 6, BELIEF];

/// Why some bytes or matrices are not [`Weights`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidWeights(String);

fn invalid<T>(why: impl Into<String>) -> Result<T, InvalidWeights> {
    Err(InvalidWeights(why.into()))
}

/// A layer as plain numbers: a row of weights for each input, and then a row of biases.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    /// Rows and columns.
    pub shape: [usize; 2],
    /// Row after row.
    pub values: Vec<f32>,
}

impl Matrix {
    /// The layer's outputs, in floats. With `rectifies`, an input below 0 counts as 0.
    pub(super) fn product(&self, inputs: &[f32], rectifies: bool) -> Vec<f32> {
        let mut rows = self.values.chunks(self.shape[1]);
        let mut sums = rows.next_back().unwrap_or_default().to_vec();
        let counts = |input: f32| input > 0.0 || !rectifies && input < 0.0;
        for (row, &input) in rows.zip(inputs).filter(|each| counts(*each.1)) {
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * input);
        }
        sums
    }
}

/// A trained network. One serves all rules and both aims.
#[derive(Clone)]
pub struct Weights {
    /// In the order of [`LAYERS`].
    matrices: [Matrix; LAYERS.len()],
    pub(super) layers: Layers,
}

/// The matrices, in fixed point.
#[derive(Clone)]
pub(super) struct Layers {
    pub trunk: Layer,
    /// The two parts of `context`, with the biases of the layers that they are added to.
    pub early: Layer,
    pub late: Layer,
    pub of_move: Layer,
    pub mix: Layer,
    pub logit: Head,
    pub critic_in: Layer,
    pub critic_mid: Layer,
    pub critic_out: Head,
}

impl Layers {
    fn new(matrices: &[Matrix; LAYERS.len()]) -> Layers {
        let [trunk, context, of_move, mix, logit, critic_in, critic_mid, critic_out, ..] = matrices;
        let (most, fits) = (calibration::scales(matrices), Layer::largest_scale);
        let read = most[0].min(fits(trunk, INPUT_SCALE));
        let first = most[1].min(fits(of_move, INPUT_SCALE)).min(fits(context, read));
        let second = most[2].min(fits(mix, first)).min(fits(context, read));
        let seen = most[3].min(fits(critic_in, INPUT_SCALE));
        let judged = most[4].min(fits(critic_mid, seen));
        let whole = |matrix: &Matrix, scales| Layer::new(matrix, 0..matrix.shape[1], scales);
        let mut layers = Layers {
            trunk: whole(trunk, [INPUT_SCALE, read]),
            early: Layer::new(context, 0..of_move.shape[1], [read, first]),
            late: Layer::new(context, of_move.shape[1]..context.shape[1], [read, second]),
            of_move: whole(of_move, [INPUT_SCALE, first]),
            mix: whole(mix, [first, second]),
            logit: Head::new(logit, second),
            critic_in: whole(critic_in, [INPUT_SCALE, seen]),
            critic_mid: whole(critic_mid, [seen, judged]),
            critic_out: Head::new(critic_out, judged),
        };
        layers.early.add_biases(&layers.of_move);
        layers.late.add_biases(&layers.mix);
        layers
    }
}

impl Weights {
    /// The weights that ship with the crate.
    pub fn shipped() -> &'static Arc<Weights> {
        static SHIPPED: LazyLock<Arc<Weights>> = LazyLock::new(|| {
            let weights = Weights::from_bytes(include_bytes!("weights.safetensors"));
            Arc::new(weights.expect("the shipped weights match the inputs"))
        });
        &SHIPPED
    }

    /// The shape of each matrix, given the units of the policy's wide and narrow hidden layers, of
    /// the critic's, and of the belief's.
    pub fn shapes(units: [usize; 5]) -> [[usize; 2]; LAYERS.len()] {
        let [wide, narrow, critic_wide, critic_narrow, belief] = units;
        let layers = [
            (POSITION_INPUTS, wide),
            (wide, wide.saturating_add(narrow)),
            (MOVE_INPUTS, wide),
            (wide, narrow),
            (narrow, 1),
            (CRITIC_INPUTS, critic_wide),
            (critic_wide, critic_narrow),
            (critic_narrow, MAX_SEATS),
            (BELIEF_INPUTS, belief),
            (belief, belief),
            (belief, HAND_FEATURES),
        ];
        layers.map(|(inputs, outputs)| [inputs.saturating_add(1), outputs])
    }

    /// From a matrix for each of [`LAYERS`].
    pub fn new(matrices: &[Matrix]) -> Result<Weights, InvalidWeights> {
        let Ok(matrices) = <&[Matrix; LAYERS.len()]>::try_from(matrices) else {
            return invalid(format!("there are {} layers, not {}", matrices.len(), LAYERS.len()));
        };
        let units = HIDDEN.map(|layer| matrices[layer].shape[1]);
        if let Some(units) = units.iter().find(|units| !(1..=MAX_WIDTH).contains(units)) {
            return invalid(format!("a layer has {units} units, not 1 to {MAX_WIDTH}"));
        }
        for ((name, matrix), shape) in LAYERS.iter().zip(matrices).zip(Weights::shapes(units)) {
            if matrix.shape != shape || matrix.values.len() != shape[0] * shape[1] {
                return invalid(format!(
                    "layer {name} has shape {:?}, not {shape:?}",
                    matrix.shape
                ));
            }
            let allowed = -LARGEST_WEIGHT..=LARGEST_WEIGHT;
            if let Some(weight) = matrix.values.iter().find(|weight| !allowed.contains(weight)) {
                return invalid(format!(
                    "layer {name} has the weight {weight}, which is not within ±{LARGEST_WEIGHT}"
                ));
            }
        }
        Ok(Weights { matrices: matrices.clone(), layers: Layers::new(matrices) })
    }

    /// From the matrices of the first format. The inputs that they lack get weights of 0, so the
    /// policy plays as it did. The belief does not depend on the policy, and is the shipped one.
    pub fn from_first_format(mut matrices: Vec<Matrix>) -> Result<Weights, InvalidWeights> {
        for (layer, before, now) in GROWN {
            if let Some(Matrix { shape: [rows, columns], values }) = matrices.get_mut(layer)
                && *rows == before + 1
                && *columns <= MAX_WIDTH
            {
                let biases = values.len().saturating_sub(*columns);
                values.splice(biases..biases, vec![0.0; (now - before) * *columns]);
                *rows = now + 1;
            }
        }
        matrices.extend_from_slice(&Weights::shipped().matrices[BELIEF..]);
        Weights::new(&matrices)
    }

    /// The matrices, as [`Weights::new`] takes them.
    pub fn matrices(&self) -> &[Matrix; LAYERS.len()] {
        &self.matrices
    }

    /// The widths of the hidden layers, as [`Weights::shapes`] takes them.
    pub fn units(&self) -> [usize; 5] {
        HIDDEN.map(|layer| self.matrices[layer].shape[1])
    }

    /// Reads a safetensors file.
    pub fn from_bytes(file: &[u8]) -> Result<Weights, InvalidWeights> {
        let unreadable =
            |error| InvalidWeights(format!("it is damaged or no safetensors file ({error})"));
        let (_, header) = SafeTensors::read_metadata(file).map_err(unreadable)?;
        let is_first = match header.metadata().as_ref().and_then(|metadata| metadata.get("format"))
        {
            Some(format) if [FIRST_FORMAT, FORMAT].contains(&&**format) => format == FIRST_FORMAT,
            Some(format) => return invalid(format!("its format is {format:.40?}, not {FORMAT:?}")),
            None => return invalid("it was not written by bigtwo train"),
        };
        let tensors = SafeTensors::deserialize(file).map_err(unreadable)?;
        let tensor = |name| tensors.tensor(name).or_else(|_| invalid(format!("it lacks {name}")));
        let (mut matrices, mut checksum) = (Vec::new(), crc32fast::Hasher::new());
        for name in LAYERS.into_iter().take(if is_first { BELIEF } else { LAYERS.len() }) {
            let layer = tensor(name)?;
            let (Dtype::F32, Ok(shape)) = (layer.dtype(), layer.shape().try_into()) else {
                return invalid(format!("layer {name} is no matrix of 32-bit floats"));
            };
            checksum.update(layer.data());
            let values = layer.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
            matrices.push(Matrix { shape, values: values.collect() });
        }
        let weights =
            if is_first { Weights::from_first_format(matrices) } else { Weights::new(&matrices) }?;
        if tensor(CHECKSUM)?.data() != checksum.finalize().to_le_bytes() {
            return invalid("it is damaged: the layers do not match their checksum");
        }
        Ok(weights)
    }

    /// The safetensors file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let layers = self.matrices.each_ref().map(|Matrix { shape, values }| {
            (*shape, values.iter().copied().flat_map(f32::to_le_bytes).collect::<Vec<u8>>())
        });
        let mut checksum = crc32fast::Hasher::new();
        layers.iter().for_each(|(_, bytes)| checksum.update(bytes));
        let checksum = checksum.finalize().to_le_bytes();
        let tensors = (LAYERS.into_iter().zip(&layers))
            .map(|(name, (shape, bytes))| (name, TensorView::new(Dtype::F32, shape.into(), bytes)))
            .chain([(CHECKSUM, TensorView::new(Dtype::U32, vec![1], &checksum))])
            .map(|(name, tensor)| (name, tensor.expect("the bytes fill the shape")));
        safetensors::serialize(tensors, Some([("format".into(), FORMAT.into())].into()))
            .expect("the tensors are valid")
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Weights{:?}", self.units())
    }
}
