//! Holds the network's fast path to tract's own plan for the same ONNX graph. Both get the same random tokens, and must
//! give the same scores, bit for bit.
//!
//! The plan follows the graph node by node, and packs its operands itself. It allocates freely, so parsing never uses it.

use std::sync::Arc;

use tract_onnx::prelude::*;
use tract_onnx::tract_core::internal::{TractErrorContext, ensure};

use super::block::NOWHERE;
use super::network::{Logits, Network, OUTPUTS};
use super::onnx::PADDING;

/// One block of random tokens.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// How many there are, from 1 to `BLOCK`.
    pub tokens: usize,
    /// The largest size of an input. Small inputs keep the states from saturating.
    pub largest_input: i8,
    /// The fast path is asked for the first token, and for one in this many of the others.
    pub wanted_one_in: u8,
}

/// Shorter and longer than a tile and than a batch, with every token wanted and with few.
pub const TRIALS: [Trial; 6] = [
    Trial { tokens: 1, largest_input: 127, wanted_one_in: 1 },
    Trial { tokens: 2, largest_input: 20, wanted_one_in: 1 },
    Trial { tokens: 7, largest_input: 127, wanted_one_in: 2 },
    Trial { tokens: 48, largest_input: 30, wanted_one_in: 1 },
    Trial { tokens: 49, largest_input: 127, wanted_one_in: 1 },
    Trial { tokens: 130, largest_input: 60, wanted_one_in: 8 },
];

/// Fails at the first score of `network` that is not the one that tract computes from `onnx`.
pub fn compare(network: &Network, mut onnx: &[u8], trials: &[Trial]) -> TractResult<()> {
    let model = tract_onnx::onnx().model_for_read(&mut onnx);
    let plan = model.and_then(|model| model.into_optimized()?.into_runnable()).context("tract cannot plan it")?;
    let mut random = fastrand::Rng::with_seed(7);
    for &Trial { tokens, largest_input, wanted_one_in } in trials {
        let inputs: Vec<i8> = (0..tokens * network.width).map(|_| random.i8(-largest_input..=largest_input)).collect();
        let echoes: Vec<u16> =
            (0..tokens).map(|_| if random.bool() { random.u16(..tokens as u16) } else { NOWHERE }).collect();
        let wanted: Vec<bool> = (0..tokens).map(|at| at == 0 || random.u8(..wanted_one_in) == 0).collect();

        let expected = run_plan(&plan, network.width, &inputs, &echoes).context("tract cannot run it")?;
        let found = network.run_once(&inputs, &wanted, &echoes);
        for token in (0..tokens).filter(|&token| wanted[token]) {
            for (output, (found, expected)) in found[token].iter().zip(expected[token]).enumerate() {
                ensure!(
                    found.to_bits() == expected.to_bits(),
                    "score {output} of token {token} of {tokens} is {found} on the kernel {}, and {expected} on tract's plan",
                    network.kernel_name()
                );
            }
        }
    }
    Ok(())
}

fn run_plan(plan: &Arc<TypedRunnableModel>, width: usize, inputs: &[i8], echoes: &[u16]) -> TractResult<Vec<Logits>> {
    let tokens = echoes.len();
    // The graph counts rows from the start of its padding, whose first row stands for "no echo".
    let row_of = |token: usize| (PADDING + token) as i64;
    let positions: Vec<i64> = (0..tokens).map(row_of).collect();
    let echoes: Vec<i64> = echoes.iter().map(|&echo| if echo == NOWHERE { 0 } else { row_of(echo.into()) }).collect();
    let outputs = plan.run(tvec![
        Tensor::from_shape(&[tokens, width], inputs)?.into(),
        Tensor::from_shape(&[tokens, 1], &positions)?.into(),
        tensor1(&echoes).into(),
    ])?;
    let logits = outputs.first().context("it has no output")?;
    ensure!(logits.shape() == [tokens, OUTPUTS], "its output is {:?}", logits.shape());
    Ok(logits.try_as_plain_ram()?.as_slice::<f32>()?.as_chunks().0.to_vec())
}

#[cfg(test)]
mod tests {
    use prost::Message;
    use tract_onnx::pb::ModelProto;

    use super::super::Arithmetic;
    use super::*;
    use crate::pack::Pack;

    #[test]
    fn a_network_that_differs_from_its_graph_in_one_bias_is_caught() {
        let pack = Pack::open(include_bytes!("../../tests/data/v1.model")[..].into()).unwrap();
        let onnx = pack.section("network").unwrap();
        let mut changed = ModelProto::decode(&onnx[..]).unwrap();
        let constants = &mut changed.graph.as_mut().unwrap().initializer;
        let width = constants.iter().find(|constant| constant.name == "b0").unwrap().dims[0] as usize;
        let bias_of_head = constants.iter_mut().rfind(|constant| constant.name.starts_with('b')).unwrap();
        bias_of_head.raw_data[3 * size_of::<i32>()] ^= 1;

        let network = Network::load(&onnx, width, Arithmetic::fastest()).unwrap();
        compare(&network, &onnx, &TRIALS).unwrap();
        let message = compare(&network, &changed.encode_to_vec(), &TRIALS).unwrap_err().to_string();
        assert!(message.starts_with("score 3 of token 0 of 1 is "), "{message}");
    }
}
