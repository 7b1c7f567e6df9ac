//! Checks that the graph's nodes compute what `network` does: each operator, each value that it reads, and each attribute.
//!
//! The functions here build the same graph as `graph` in models/training/toposift_training/export.py, node for node.

use std::collections::HashSet;

use tract_onnx::pb::attribute_proto::AttributeType;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::{GraphProto, NodeProto, ValueInfoProto};
use tract_onnx::prelude::TractResult;
use tract_onnx::tract_core::internal::{TractErrorContext, bail, ensure};

use super::{Constants, is_standard};

const INPUTS: [&str; 3] = ["tokens", "positions", "echoes"];

/// `layers` are the residual ones.
pub fn check(graph: &GraphProto, layers: &[Constants]) -> TractResult<()> {
    ensure!(names(&graph.input) == INPUTS, "its inputs are {:?}, not {INPUTS:?}", names(&graph.input));
    check_names_are_unique(graph)?;

    let mut nodes = Nodes { all: &graph.node, checked: 0 };
    let mut states = "tokens";
    for (layer, constants) in layers.iter().enumerate() {
        let inputs = nodes.gather(states, layer, constants.reads_echo)?;
        states = nodes.residual(states, inputs, layer)?;
    }
    let logits = nodes.head(states, layers.len())?;
    ensure!(nodes.checked == graph.node.len(), "it has {} nodes, not {}", graph.node.len(), nodes.checked);
    ensure!(names(&graph.output) == [logits], "its outputs are {:?}, not {:?}", names(&graph.output), [logits]);
    Ok(())
}

fn names(values: &[ValueInfoProto]) -> Vec<&str> {
    values.iter().map(|value| value.name.as_str()).collect()
}

/// Otherwise a node could read the right name and get another value.
fn check_names_are_unique(graph: &GraphProto) -> TractResult<()> {
    ensure!(graph.sparse_initializer.is_empty(), "it has sparse constants");
    let constants = graph.initializer.iter().map(|constant| &constant.name);
    let results = graph.node.iter().flat_map(|node| &node.output);
    let mut seen = HashSet::from(INPUTS);
    for name in constants.chain(results) {
        ensure!(!name.is_empty(), "a value has no name");
        ensure!(seen.insert(name), "two values are named {name:?}");
    }
    Ok(())
}

/// Goes through the nodes in order. Each step returns the name that the graph gives to its result.
struct Nodes<'g> {
    all: &'g [NodeProto],
    checked: usize,
}

impl<'g> Nodes<'g> {
    /// For each token, the states of its taps and then of its echo, side by side.
    fn gather(&mut self, states: &str, layer: usize, reads_echo: bool) -> TractResult<&'g str> {
        let padded = self.next_with("Concat", &["padding", states, "padding"], &[("axis", 0)])?;
        let indices = self.next("Add", &["positions", &format!("taps{layer}")])?;
        let gathered = self.next("Gather", &[padded, indices])?;
        let taps = self.next("Reshape", &[gathered, &format!("flat{layer}")])?;
        if !reads_echo {
            return Ok(taps);
        }
        let echoes = self.next("Gather", &[padded, "echoes"])?;
        self.next_with("Concat", &[taps, echoes], &[("axis", 1)])
    }

    /// `min(127, states + round(max(0, inputs · w + b) × s))`
    fn residual(&mut self, states: &str, inputs: &str, layer: usize) -> TractResult<&'g str> {
        let sums = self.product(inputs, layer)?;
        let rectified = self.next("Max", &[sums, "zero"])?;
        let scaled = self.scale(rectified, layer)?;
        let rounded = self.next("Round", &[scaled])?;
        let steps = self.cast(rounded, DataType::Int32)?;
        let widened = self.cast(states, DataType::Int32)?;
        let total = self.next("Add", &[steps, widened])?;
        let clamped = self.next("Min", &[total, "top"])?;
        self.cast(clamped, DataType::Int8)
    }

    /// `(states · w + b) × s`
    fn head(&mut self, states: &str, layer: usize) -> TractResult<&'g str> {
        let sums = self.product(states, layer)?;
        self.scale(sums, layer)
    }

    fn product(&mut self, inputs: &str, layer: usize) -> TractResult<&'g str> {
        let product = self.next("MatMulInteger", &[inputs, &format!("w{layer}")])?;
        self.next("Add", &[product, &format!("b{layer}")])
    }

    fn scale(&mut self, sums: &str, layer: usize) -> TractResult<&'g str> {
        let floats = self.cast(sums, DataType::Float)?;
        self.next("Mul", &[floats, &format!("s{layer}")])
    }

    fn cast(&mut self, value: &str, to: DataType) -> TractResult<&'g str> {
        self.next_with("Cast", &[value], &[("to", to as i64)])
    }

    fn next(&mut self, operator: &str, inputs: &[&str]) -> TractResult<&'g str> {
        self.next_with(operator, inputs, &[])
    }

    fn next_with(&mut self, operator: &str, inputs: &[&str], attributes: &[(&str, i64)]) -> TractResult<&'g str> {
        let number = self.checked;
        let node = self.all.get(number).with_context(|| format!("it ends where node {number} should be {operator}"))?;
        self.checked += 1;

        ensure!(is_standard(&node.domain), "node {number} is of the domain {:?}, not ONNX's own", node.domain);
        ensure!(node.op_type == operator, "node {number} is {:?}, not {operator:?}", node.op_type);
        ensure!(node.input == inputs, "node {number} ({operator}) reads {:?}, not {inputs:?}", node.input);
        let found: Vec<_> = node.attribute.iter().map(|attribute| (attribute.name.as_str(), attribute.i)).collect();
        let are_integers = node.attribute.iter().all(|attribute| attribute.r#type == AttributeType::Int as i32);
        ensure!(are_integers, "node {number} ({operator}) has an attribute that is no integer");
        ensure!(found == attributes, "node {number} ({operator}) has the attributes {found:?}, not {attributes:?}");
        let [result] = &node.output[..] else {
            bail!("node {number} ({operator}) has {} outputs, not 1", node.output.len())
        };
        Ok(result)
    }
}
