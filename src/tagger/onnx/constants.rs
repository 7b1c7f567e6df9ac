//! Takes the constants out of the ONNX graph by their names, and checks the type, shape and range of each.

use tract_onnx::data_resolver::FopenDataResolver;
use tract_onnx::pb::GraphProto;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::prelude::*;
use tract_onnx::tract_core::internal::{TractErrorContext, ensure};

use super::PADDING;

const MAX_LAYERS: usize = 16;
/// Below this, sums of integers are exact in `f32`, so every kernel gives the same result.
const EXACT_SUMS: i64 = 1 << 24;
/// Keeps a scaled sum within the range that `network` can round.
const MAX_SCALE: f32 = 0.25;

/// One matrix product.
pub struct Constants {
    /// The offsets of the tokens that it reads.
    pub taps: Vec<isize>,
    /// Whether it also reads the token's echo: another occurrence of the same word.
    pub reads_echo: bool,
    /// `[inputs, outputs]`
    pub weights: Tensor,
    pub bias: Vec<f32>,
    pub scale: Vec<f32>,
}

/// The residual layers, and the head.
pub fn read(graph: &GraphProto, width: usize, outputs: usize) -> TractResult<(Vec<Constants>, Constants)> {
    let count = graph.initializer.iter().filter(|constant| constant.name.starts_with("taps")).count();
    ensure!((1..=MAX_LAYERS).contains(&count), "it has {count} layers, not 1 to {MAX_LAYERS}");
    let layers = (0..count).map(|layer| residual_layer(graph, layer, width)).collect::<TractResult<_>>()?;
    let head = product(graph, count, vec![0], width, outputs)?;
    ensure!(!head.reads_echo, "w{count} is {:?}", head.weights.shape());

    // `network` has these built in.
    require(graph, "padding", &[PADDING, width], &vec![0i8; PADDING * width])?;
    require(graph, "zero", &[], &[0i32])?;
    require(graph, "top", &[], &[i32::from(i8::MAX)])?;
    Ok((layers, head))
}

fn residual_layer(graph: &GraphProto, layer: usize, width: usize) -> TractResult<Constants> {
    let taps = list::<i64>(graph, &format!("taps{layer}"))?;
    ensure!(taps.iter().all(|tap| tap.unsigned_abs() <= PADDING as u64), "layer {layer} reaches too far");
    require(graph, &format!("flat{layer}"), &[2], &[-1, (taps.len() * width) as i64])?;
    product(graph, layer, taps.iter().map(|&tap| tap as isize).collect(), width, width)
}

fn product(graph: &GraphProto, layer: usize, taps: Vec<isize>, width: usize, outputs: usize) -> TractResult<Constants> {
    let weights = tensor::<i8>(graph, &format!("w{layer}"))?;
    let bias = list::<i32>(graph, &format!("b{layer}"))?;
    let scale = list::<f32>(graph, &format!("s{layer}"))?;
    let reads_echo = weights.shape() == [(taps.len() + 1) * width, outputs];
    ensure!(reads_echo || weights.shape() == [taps.len() * width, outputs], "w{layer} is {:?}", weights.shape());
    ensure!(bias.len() == outputs && scale.len() == outputs, "b{layer} or s{layer} has the wrong length");

    let mut largest_sums: Vec<i64> = bias.iter().map(|&bias| i64::from(bias).abs()).collect();
    for row in numbers::<i8>(&weights)?.chunks_exact(outputs) {
        largest_sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += 128 * i64::from(weight).abs());
    }
    ensure!(largest_sums.iter().all(|&sum| sum < EXACT_SUMS), "layer {layer} can overflow");
    ensure!(scale.iter().all(|scale| (0.0..MAX_SCALE).contains(scale)), "s{layer} is out of range");
    Ok(Constants { taps, reads_echo, weights, bias: bias.iter().map(|&bias| bias as f32).collect(), scale })
}

/// A type of number that the graph holds.
trait Number: Datum + Copy {
    const STORED_AS: DataType;
}

impl Number for i8 {
    const STORED_AS: DataType = DataType::Int8;
}

impl Number for i32 {
    const STORED_AS: DataType = DataType::Int32;
}

impl Number for i64 {
    const STORED_AS: DataType = DataType::Int64;
}

impl Number for f32 {
    const STORED_AS: DataType = DataType::Float;
}

fn tensor<T: Number>(graph: &GraphProto, name: &str) -> TractResult<Tensor> {
    let stored = graph.initializer.iter().find(|constant| constant.name == name);
    let stored = stored.with_context(|| format!("it lacks the constant {name}"))?;
    // tract trusts the type and the shape: it would panic on some, and allocate whatever others say.
    ensure!(stored.data_type == T::STORED_AS as i32, "{name} is not of the type {:?}", T::STORED_AS);
    let bytes = stored.dims.iter().try_fold(size_of::<T>(), |bytes, &len| bytes.checked_mul(len.try_into().ok()?));
    ensure!(!stored.raw_data.is_empty() && bytes == Some(stored.raw_data.len()), "{name} does not fit its shape");
    tract_onnx::tensor::load_tensor(&FopenDataResolver, stored, None)
}

fn numbers<T: Number>(tensor: &Tensor) -> TractResult<&[T]> {
    tensor.try_as_plain_ram()?.as_slice()
}

/// A constant with one axis. With more, ONNX would broadcast it in another way.
fn list<T: Number>(graph: &GraphProto, name: &str) -> TractResult<Vec<T>> {
    let tensor = tensor::<T>(graph, name)?;
    ensure!(tensor.rank() == 1, "{name} is {:?}, not a list", tensor.shape());
    Ok(numbers(&tensor)?.to_vec())
}

fn require<T: Number>(graph: &GraphProto, name: &str, shape: &[usize], expected: &[T]) -> TractResult<()> {
    let tensor = tensor::<T>(graph, name)?;
    ensure!(tensor.shape() == shape && numbers::<T>(&tensor)? == expected, "{name} has the wrong value");
    Ok(())
}
