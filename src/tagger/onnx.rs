//! Reads the network's constants from its ONNX file, and checks that the graph is the one that `network` runs.

use tract_onnx::Onnx;
use tract_onnx::data_resolver::FopenDataResolver;
use tract_onnx::pb::GraphProto;
use tract_onnx::prelude::*;
use tract_onnx::tract_core::internal::{TractErrorContext, ensure};

/// `x = min(127, x + round(relu(gather(x) · w + b) × s))`, where `gather` lays the taps side by side.
const LAYER: &str = "MatMulInteger Add Max Cast Mul Round Cast Cast Add Min Cast";
const GATHER: &str = "Concat Add Gather Reshape";
const GATHER_ECHO: &str = "Gather Concat";
/// `logits = (x · w + b) × s`
const HEAD: &str = "MatMulInteger Add Cast Mul";
const MAX_LAYERS: usize = 16;
/// Widths are a multiple of this, so that loops over a token's numbers vectorise.
pub const LANES: usize = 16;
pub const MAX_WIDTH: usize = 512;
/// The furthest that a tap may reach, which is also the padding in the graph.
const MAX_REACH: i64 = 16;

/// One matrix product.
pub struct Constants {
    /// The offsets of the tokens that it reads.
    pub taps: Vec<isize>,
    /// Whether it also reads the token's echo.
    pub reads_echo: bool,
    /// `[inputs, outputs]`
    pub weights: Tensor,
    pub bias: Vec<f32>,
    pub scale: Vec<f32>,
}

/// The residual layers, and then the head.
pub fn read(mut bytes: &[u8], width: usize, outputs: usize) -> TractResult<Vec<Constants>> {
    ensure!((1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(LANES), "a width of {width} is not supported");
    // Without the operator registry, as nothing here builds a plan.
    let graph = Onnx::default().proto_model_for_read(&mut bytes)?.graph.context("it has no graph")?;
    let layers = graph.initializer.iter().filter(|constant| constant.name.starts_with("taps")).count();
    ensure!((1..=MAX_LAYERS).contains(&layers), "it has {layers} layers, not 1 to {MAX_LAYERS}");
    let mut all = Vec::new();
    let mut operators = Vec::new();
    for layer in 0..layers {
        let taps = values::<i64>(&constant(&graph, "taps", layer)?)?;
        ensure!(taps.iter().all(|tap| (-MAX_REACH..=MAX_REACH).contains(tap)), "layer {layer} reaches too far");
        let constants = product(&graph, layer, taps.iter().map(|&tap| tap as isize).collect(), [width, width])?;
        operators
            .extend([Some(GATHER), constants.reads_echo.then_some(GATHER_ECHO), Some(LAYER)].into_iter().flatten());
        all.push(constants);
    }
    all.push(product(&graph, layers, vec![0], [width, outputs])?);
    let expected = operators.into_iter().chain([HEAD]).flat_map(|run| run.split(' '));
    ensure!(
        expected.eq(graph.node.iter().map(|node| &node.op_type)),
        "its operators are not those of a toposift tagger"
    );
    Ok(all)
}

fn constant(graph: &GraphProto, name: &str, layer: usize) -> TractResult<Tensor> {
    let name = format!("{name}{layer}");
    let proto = graph.initializer.iter().find(|constant| constant.name == name);
    let proto = proto.with_context(|| format!("it lacks the constant {name}"))?;
    // tract trusts the shape, and would allocate whatever it says.
    let items = proto.dims.iter().try_fold(1u64, |items, &len| items.checked_mul(len.try_into().ok()?));
    let bytes = proto.raw_data.len() as u64;
    ensure!(items.is_some_and(|items| bytes > 0 && bytes.is_multiple_of(items)), "{name} does not fit its shape");
    tract_onnx::tensor::load_tensor(&FopenDataResolver, proto, None)
}

fn values<T: Datum + Copy>(tensor: &Tensor) -> TractResult<Vec<T>> {
    Ok(tensor.try_as_plain_ram()?.as_slice::<T>()?.to_vec())
}

fn product(graph: &GraphProto, layer: usize, taps: Vec<isize>, [width, outputs]: [usize; 2]) -> TractResult<Constants> {
    let weights = constant(graph, "w", layer)?;
    let bias = values::<i32>(&constant(graph, "b", layer)?)?;
    let scale = values::<f32>(&constant(graph, "s", layer)?)?;
    let reads_echo = weights.shape() == [(taps.len() + 1) * width, outputs];
    ensure!(reads_echo || weights.shape() == [taps.len() * width, outputs], "w{layer} is {:?}", weights.shape());
    ensure!(bias.len() == outputs && scale.len() == outputs, "b{layer} or s{layer} has the wrong length");
    let mut bounds: Vec<i64> = bias.iter().map(|&bias| i64::from(bias).abs()).collect();
    for row in weights.try_as_plain_ram()?.as_slice::<i8>()?.chunks_exact(outputs) {
        bounds.iter_mut().zip(row).for_each(|(bound, &weight)| *bound += 128 * i64::from(weight).abs());
    }
    // Below 2^24, sums of integers are exact in f32, so every kernel gives the same result.
    ensure!(bounds.iter().all(|&bound| bound < 1 << 24), "layer {layer} can overflow");
    ensure!(scale.iter().all(|scale| (0.0..0.25).contains(scale)), "s{layer} is out of range");
    Ok(Constants { taps, reads_echo, weights, bias: bias.iter().map(|&bias| bias as f32).collect(), scale })
}
