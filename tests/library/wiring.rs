//! A model is refused unless its ONNX graph is the one that the fast path computes.

use prost::Message;
use toposift::internals::{self, Content};
use toposift::{Defect, Engine, Error};
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::{AttributeProto, GraphProto, ModelProto, NodeProto, TensorProto};

use crate::support::data;

/// The sections of a sound model, to be written again with another graph and fitting checksums.
struct Model {
    sections: Vec<(String, Vec<u8>)>,
    onnx: ModelProto,
}

impl Model {
    fn new(file: Vec<u8>) -> Model {
        let sections = internals::sections(file).unwrap().into_iter().map(|(name, bytes)| (name, bytes.to_vec()));
        let (network, sections): (Vec<_>, Vec<_>) = sections.partition(|(name, _)| name == "network");
        Model { sections, onnx: ModelProto::decode(&network[0].1[..]).unwrap() }
    }

    fn small() -> Model {
        Model::new(std::fs::read(data("v1.model")).unwrap())
    }

    /// It has several layers, of which the last reads echoes.
    fn built_in() -> Model {
        Model::new(include_bytes!("../../models/world.model").into())
    }

    fn graph(&self) -> &GraphProto {
        self.onnx.graph.as_ref().unwrap()
    }

    /// Why it is refused after `change`, if it is.
    fn refusal(&self, change: impl FnOnce(&mut GraphProto)) -> Option<String> {
        let mut onnx = self.onnx.clone();
        change(onnx.graph.as_mut().unwrap());
        let network = onnx.encode_to_vec();
        let others = self.sections.iter().map(|(name, bytes)| (&name[..], &bytes[..]));
        let mut file = Vec::new();
        internals::write(Content::Model, &Vec::from_iter(others.chain([("network", &network[..])])), &mut file)
            .unwrap();
        match Engine::builder().model_bytes("changed", file).build() {
            Ok(_) => None,
            Err(Error::Format { defect: Defect::Malformed { section: "network", cause, .. }, .. }) => Some(cause),
            Err(other) => panic!("{other}"),
        }
    }
}

fn first<'g>(graph: &'g mut GraphProto, operator: &str) -> &'g mut NodeProto {
    graph.node.iter_mut().find(|node| node.op_type == operator).unwrap()
}

fn constant<'g>(graph: &'g mut GraphProto, name: &str) -> &'g mut TensorProto {
    graph.initializer.iter_mut().find(|constant| constant.name == name).unwrap()
}

#[test]
fn every_input_and_every_attribute_of_every_node_is_checked() {
    for model in [Model::small(), Model::built_in()] {
        assert_eq!(model.refusal(|_| {}), None);
        for (number, node) in model.graph().node.iter().enumerate() {
            let assert_refused = |change: &dyn Fn(&mut NodeProto)| {
                let cause = model.refusal(|graph| change(&mut graph.node[number]));
                assert!(cause.is_some_and(|cause| cause.starts_with(&format!("node {number} "))), "{node:?}");
            };
            for (at, input) in node.input.iter().enumerate() {
                assert_refused(&|node| node.input[at] = if input == "tokens" { "padding" } else { "tokens" }.into());
            }
            for at in 0..node.attribute.len() {
                assert_refused(&|node| node.attribute[at].i += 1);
            }
        }
    }
}

#[test]
fn the_refusal_says_what_is_miswired() {
    type Change = fn(&mut GraphProto);
    let changes: [(Change, &str); 18] = [
        (
            |graph| first(graph, "MatMulInteger").input[1] = "w1".into(),
            r#"node 4 (MatMulInteger) reads ["v3", "w1"], not ["v3", "w0"]"#,
        ),
        (|graph| first(graph, "MatMulInteger").input.push("zero".into()), "node 4 (MatMulInteger) reads"),
        (|graph| first(graph, "Max").op_type = "Min".into(), r#"node 6 is "Min", not "Max""#),
        (|graph| first(graph, "Round").domain = "org.example".into(), "not ONNX's own"),
        (
            |graph| {
                let axis = AttributeProto { i: 1, ..first(graph, "Concat").attribute[0].clone() };
                first(graph, "Gather").attribute.push(axis);
            },
            r#"node 2 (Gather) has the attributes [("axis", 1)], not []"#,
        ),
        (|graph| first(graph, "Round").output.push("spare".into()), "has 2 outputs"),
        (|graph| first(graph, "Concat").output[0] = "w0".into(), r#"two values are named "w0""#),
        (|graph| graph.initializer.push(graph.initializer[0].clone()), "two values are named"),
        (|graph| drop(graph.node.pop()), "it ends where node"),
        (|graph| graph.node.push(NodeProto::default()), "nodes, not"),
        (|graph| graph.input.swap(1, 2), "its inputs are"),
        (|graph| graph.output[0].name = "v3".into(), r#"its outputs are ["v3"]"#),
        (|graph| constant(graph, "padding").raw_data[5] = 1, "padding has the wrong value"),
        (|graph| constant(graph, "zero").raw_data[0] = 1, "zero has the wrong value"),
        (|graph| constant(graph, "top").raw_data[0] = 100, "top has the wrong value"),
        (|graph| constant(graph, "flat1").raw_data[8] ^= 16, "flat1 has the wrong value"),
        (|graph| constant(graph, "b0").dims.push(1), "not a list"),
        (|graph| constant(graph, "w0").data_type = DataType::String as i32, "w0 is not of the type Int8"),
    ];
    let model = Model::built_in();
    for (change, expected) in changes {
        let cause = model.refusal(change);
        assert!(cause.as_ref().is_some_and(|cause| cause.contains(expected)), "{cause:?}, not {expected:?}");
    }
}

#[test]
fn a_head_with_weights_for_an_echo_is_refused() {
    let cause = Model::small().refusal(|graph| {
        let weights = graph.initializer.iter_mut().rfind(|constant| constant.name.starts_with('w')).unwrap();
        weights.dims[0] *= 2;
        weights.raw_data.extend_from_within(..);
    });
    assert!(cause.is_some_and(|cause| cause.starts_with('w')));
}

#[test]
fn the_results_of_nodes_may_have_any_names() {
    let rename = |name: &mut String| name.extend(name.starts_with('v').then_some("_renamed"));
    let cause = Model::small().refusal(|graph| {
        graph.node.iter_mut().flat_map(|node| node.input.iter_mut().chain(&mut node.output)).for_each(rename);
        rename(&mut graph.output[0].name);
    });
    assert_eq!(cause, None);
}
