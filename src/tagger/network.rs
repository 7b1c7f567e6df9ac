//! Runs the network only where a name could be: each layer computes just the tokens that the next one reads.

use tract_data::TractResult;

use super::block::{BLOCK, NOWHERE};
use super::onnx::{self, Constants};
use super::product::{Arithmetic, BATCH, Product, Workspace};

/// The scores of a token: its tags, then the taxonomy's types, then the kinds of place, then padding.
pub const OUTPUTS: usize = 32;
/// The scores of one token.
pub type Logits = [f32; OUTPUTS];

struct Layer {
    taps: Vec<isize>,
    reads_echo: bool,
    product: Product,
    bias: Vec<f32>,
    scale: Vec<f32>,
}

/// The loaded network, which all threads share.
pub struct Network {
    width: usize,
    /// The residual layers, and then the head.
    layers: Vec<Layer>,
}

/// One thread's buffers for a `Network`.
pub struct Activations {
    workspaces: Vec<Workspace>,
    /// Each is a row a token, and then a row of zeros.
    states: [Box<[i8]>; 2],
    /// For each token, how many layers must be run on it.
    depths: [u8; BLOCK + 1],
    pub logits: Box<[Logits]>,
}

impl Layer {
    /// The tokens that this layer reads for the token `at`, of `echoes.len()`.
    fn sources(&self, at: usize, echoes: &[u16]) -> impl Iterator<Item = usize> {
        let taps = self.taps.iter().map(move |&tap| at.wrapping_add_signed(tap));
        let sources = taps.chain(self.reads_echo.then(|| usize::from(echoes[at])));
        sources.map(|source| if source < echoes.len() { source } else { NOWHERE.into() })
    }

    fn add_to_residual(&self, sums: &[f32], residual: &[i8], out: &mut [i8]) {
        // Adding this leaves the nearest whole number, ties to even, in the low bits, and vectorises everywhere.
        const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
        let terms = sums.iter().zip(&self.bias).zip(&self.scale).zip(residual);
        for (out, (((sum, bias), scale), &residual)) in out.iter_mut().zip(terms) {
            let step = (sum + bias) * scale;
            let step = if step > 0.0 { step } else { 0.0 };
            let step = if step < 255.0 { step } else { 255.0 };
            *out = (i16::from(residual) + (step + ROUNDER).to_bits() as i16).min(127) as i8;
        }
    }
}

impl Network {
    pub fn load(onnx: &[u8], width: usize, arithmetic: Arithmetic) -> TractResult<Network> {
        let layer = |Constants { taps, reads_echo, weights, bias, scale }| {
            Ok(Layer { taps, reads_echo, product: Product::new(&weights, arithmetic)?, bias, scale })
        };
        let layers = onnx::read(onnx, width, OUTPUTS)?.into_iter().map(layer).collect::<TractResult<_>>()?;
        let network = Network { width, layers };
        // A kernel that cannot run must fail here, as parsing has no way to.
        network.layers.iter().try_for_each(|layer| layer.product.run(&mut layer.product.workspace(), 1).map(drop))?;
        Ok(network)
    }

    pub fn kernel_name(&self) -> &str {
        self.layers[0].product.kernel_name()
    }

    /// Also warms up tract's scratch for the calling thread.
    pub fn activations(&self, tokens: usize) -> Activations {
        let mut activations = Activations {
            workspaces: self.layers.iter().map(|layer| layer.product.workspace()).collect(),
            states: [(); 2].map(|()| vec![0; (tokens + 1) * self.width].into()),
            depths: [0; BLOCK + 1],
            logits: vec![[0.0; OUTPUTS]; tokens].into(),
        };
        self.run(&mut activations, &[true; BATCH], &[NOWHERE; BATCH], |_, _| {});
        activations
    }

    /// Fills `activations.logits` for each wanted token. `embed` writes the input of any token that this needs.
    pub fn run(
        &self,
        activations: &mut Activations,
        wanted: &[bool],
        echoes: &[u16],
        mut embed: impl FnMut(usize, &mut [i8]),
    ) {
        let Activations { workspaces, states, depths, logits } = activations;
        let (len, width) = (wanted.len(), self.width);
        let zeros = logits.len();
        let row = |at: usize| at.min(zeros) * width..(at.min(zeros) + 1) * width;
        self.plan(wanted, echoes, depths);
        (0..len).filter(|&at| depths[at] > 0).for_each(|at| embed(at, &mut states[0][row(at)]));

        for (index, (layer, workspace)) in self.layers.iter().zip(workspaces).enumerate() {
            let [before, after] = states;
            let mut pending = (0..len).filter(|&at| usize::from(depths[at]) > index + 1);
            loop {
                let batch: heapless::Vec<usize, BATCH> = pending.by_ref().take(BATCH).collect();
                if batch.is_empty() {
                    break;
                }
                for (column, &at) in batch.iter().enumerate() {
                    for (tap, source) in layer.sources(at, echoes).enumerate() {
                        layer.product.set(workspace, column, tap * width, &before[row(source)]);
                    }
                }
                // `load` has run each product, and nothing that can fail depends on the text.
                let sums = layer.product.run(workspace, batch.len()).unwrap_or_default();
                for (&at, sums) in batch.iter().zip(sums.chunks_exact(layer.bias.len())) {
                    if index + 1 < self.layers.len() {
                        layer.add_to_residual(sums, &before[row(at)], &mut after[row(at)]);
                    } else {
                        logits[at] =
                            std::array::from_fn(|output| (sums[output] + layer.bias[output]) * layer.scale[output]);
                    }
                }
            }
            states.swap(0, 1);
        }
    }

    /// Works back from the wanted tokens. A depth of 1 means the input alone, and each layer adds one.
    fn plan(&self, wanted: &[bool], echoes: &[u16], depths: &mut [u8; BLOCK + 1]) {
        let full = self.layers.len() as u8 + 1;
        depths.iter_mut().zip(wanted).for_each(|(depth, &wanted)| *depth = if wanted { full } else { 0 });
        for (index, layer) in self.layers.iter().enumerate().rev() {
            let of_input = index as u8 + 1;
            for at in 0..wanted.len() {
                if depths[at] > of_input {
                    layer.sources(at, echoes).for_each(|source| depths[source] = depths[source].max(of_input));
                }
            }
        }
    }
}
