//! The layers of the policy and of the critic, and their file.

use std::fmt;
use std::sync::{Arc, LazyLock};

use bigtwo_core::MAX_SEATS;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::calibration;
use super::layer::{Head, INPUT_SCALE, Layer};
use super::{CRITIC_INPUTS, MOVE_INPUTS, POSITION_INPUTS};

/// The file's `format`. Its number goes up whenever an input or a layer changes its meaning.
const FORMAT: &str = "bigtwo-neural-1";
/// A tensor with the CRC-32 of the layers' bytes, since safetensors has no check of its own.
const CHECKSUM: &str = "checksum";
/// Far above what training gives, and so low that no sum overflows.
const LARGEST_WEIGHT: f32 = 1000.0;

/// The most units in a hidden layer.
pub const MAX_WIDTH: usize = 1024;

/// The names of the layers, in the order that [`Weights::new`] takes them.
pub const LAYERS: [&str; 8] =
    ["position", "context", "move", "mix", "logit", "critic_in", "critic_mid", "critic_out"];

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
        let [trunk, context, of_move, mix, logit, critic_in, critic_mid, critic_out] = matrices;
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
    /// Those that come with the crate.
    pub fn shipped() -> &'static Arc<Weights> {
        static SHIPPED: LazyLock<Arc<Weights>> = LazyLock::new(|| {
            let weights = Weights::from_bytes(include_bytes!("weights.safetensors"));
            Arc::new(weights.expect("the shipped weights match the inputs"))
        });
        &SHIPPED
    }

    /// The shape of each matrix, given the units of the policy's wide and narrow hidden layers, and
    /// of the critic's.
    pub fn shapes(units: [usize; 4]) -> [[usize; 2]; LAYERS.len()] {
        let [wide, narrow, critic_wide, critic_narrow] = units;
        let layers = [
            (POSITION_INPUTS, wide),
            (wide, wide.saturating_add(narrow)),
            (MOVE_INPUTS, wide),
            (wide, narrow),
            (narrow, 1),
            (CRITIC_INPUTS, critic_wide),
            (critic_wide, critic_narrow),
            (critic_narrow, MAX_SEATS),
        ];
        layers.map(|(inputs, outputs)| [inputs.saturating_add(1), outputs])
    }

    /// From a matrix for each of [`LAYERS`].
    pub fn new(matrices: &[Matrix]) -> Result<Weights, InvalidWeights> {
        let Ok(matrices) = <&[Matrix; LAYERS.len()]>::try_from(matrices) else {
            return invalid(format!("there are {} layers, not {}", matrices.len(), LAYERS.len()));
        };
        let units = [0, 3, 5, 6].map(|layer| matrices[layer].shape[1]);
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

    /// What [`Weights::new`] takes.
    pub fn matrices(&self) -> &[Matrix; LAYERS.len()] {
        &self.matrices
    }

    /// The units of the policy's wide and narrow hidden layers, and of the critic's.
    pub(super) fn units(&self) -> [usize; 4] {
        [0, 3, 5, 6].map(|layer| self.matrices[layer].shape[1])
    }

    /// Reads a safetensors file.
    pub fn from_bytes(file: &[u8]) -> Result<Weights, InvalidWeights> {
        let unreadable =
            |error| InvalidWeights(format!("it is damaged or no safetensors file ({error})"));
        let (_, header) = SafeTensors::read_metadata(file).map_err(unreadable)?;
        match header.metadata().as_ref().and_then(|metadata| metadata.get("format")) {
            Some(format) if format == FORMAT => {}
            Some(format) => return invalid(format!("its format is {format:.40?}, not {FORMAT:?}")),
            None => return invalid("it was not written by bigtwo train"),
        }
        let tensors = SafeTensors::deserialize(file).map_err(unreadable)?;
        let tensor = |name| tensors.tensor(name).or_else(|_| invalid(format!("it lacks {name}")));
        let (mut matrices, mut checksum) = (Vec::new(), crc32fast::Hasher::new());
        for name in LAYERS {
            let layer = tensor(name)?;
            let (Dtype::F32, Ok(shape)) = (layer.dtype(), layer.shape().try_into()) else {
                return invalid(format!("layer {name} is no matrix of 32-bit floats"));
            };
            checksum.update(layer.data());
            let values = layer.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
            matrices.push(Matrix { shape, values: values.collect() });
        }
        let weights = Weights::new(&matrices)?;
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
