//! Reads the network's ONNX file: its bytes go in, and the constants of each matrix product come out.
//!
//! `network` computes from those constants alone, and never follows the graph. So a graph is refused unless it is just
//! the one that `network` computes: `constants` checks its numbers, and `wiring` its nodes.

mod constants;
mod wiring;

use tract_onnx::Onnx;
use tract_onnx::prelude::*;
use tract_onnx::tract_core::internal::{TractErrorContext, ensure};

pub use constants::Constants;

/// The first version of ONNX's operators in which they all take the types that the graph gives them.
const LEAST_OPSET: i64 = 12;
/// Widths are a multiple of this, so that loops over a token's numbers vectorise.
pub const LANES: usize = 16;
pub const MAX_WIDTH: usize = 512;
/// The rows of zeros that the graph puts on each side of the tokens, and so the furthest that a tap may reach.
pub const PADDING: usize = 16;

/// The residual layers, and then the head.
pub fn read(mut bytes: &[u8], width: usize, outputs: usize) -> TractResult<Vec<Constants>> {
    ensure!((1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(LANES), "a width of {width} is not supported");
    // Without the operator registry, as nothing here builds a plan.
    let model = Onnx::default().proto_model_for_read(&mut bytes)?;
    let opset = model.opset_import.iter().find(|opset| is_standard(&opset.domain)).map_or(0, |opset| opset.version);
    ensure!(opset >= LEAST_OPSET, "its opset is {opset}, not {LEAST_OPSET} or later");
    let graph = model.graph.context("it has no graph")?;
    let (mut layers, head) = constants::read(&graph, width, outputs)?;
    wiring::check(&graph, &layers)?;
    layers.push(head);
    Ok(layers)
}

/// Whether operators of this domain are ONNX's own.
fn is_standard(domain: &str) -> bool {
    matches!(domain, "" | "ai.onnx")
}
