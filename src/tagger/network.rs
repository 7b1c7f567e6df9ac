//! The network's fast path: a block's embedded tokens go in, and the scores of the wanted ones come out.
//!
//! It runs only where a name could be: each layer computes just the tokens that the next one reads. `onnx` loads it, and
//! `reference` holds it to what tract computes from the same file.

use std::array::from_fn;

use tract_data::TractResult;

use super::block::{BLOCK, NOWHERE};
use super::onnx::{self, Constants, LANES};
use super::product::{Arithmetic, BATCH, Product, Sums, Workspace};
use crate::geo::widest;

/// The scores of a token: its tags, then the taxonomy's types, then the kinds of place, then padding.
pub const OUTPUTS: usize = 32;
/// The scores of one token.
pub type Logits = [f32; OUTPUTS];

/// Before and after a layer. Each is a row a token, and then a row of zeros.
type States = [Box<[i8]>; 2];

struct Layer {
    /// The offsets of the tokens that it reads.
    taps: Vec<isize>,
    /// Whether it also reads the token's echo: another occurrence of the same word.
    reads_echo: bool,
    product: Product,
    bias: Vec<f32>,
    scale: Vec<f32>,
}

/// The loaded network, which all threads share.
pub struct Network {
    pub width: usize,
    /// The residual layers, and then the head.
    layers: Vec<Layer>,
}

/// One thread's buffers for a `Network`.
pub struct Activations {
    workspaces: Vec<Workspace>,
    states: States,
    /// For each token, how many layers must be run on it.
    depths: [u8; BLOCK + 1],
    pending: [u16; BLOCK],
}

impl Layer {
    /// How many tokens it reads for each.
    fn parts(&self) -> usize {
        self.taps.len() + usize::from(self.reads_echo)
    }

    /// Visits each index of `tokens`, with the token that it reads as its input number `part`: `NOWHERE` if that is
    /// outside the block. `echoes` has an item for each token of the block.
    #[inline(always)]
    fn sources(&self, part: usize, tokens: &[u16], echoes: &[u16], mut visit: impl FnMut(usize, usize)) {
        let tokens = tokens.iter().map(|&token| usize::from(token)).enumerate();
        let inside = |source: usize| if source < echoes.len().min(BLOCK) { source } else { NOWHERE.into() };
        match self.taps.get(part) {
            Some(&tap) => tokens.for_each(|(at, token)| visit(at, inside(token.wrapping_add_signed(tap)))),
            None => tokens.for_each(|(at, token)| visit(at, inside(echoes[token].into()))),
        }
    }

    /// Writes the next state of each token of `batch`.
    #[inline(always)]
    fn add_to_residuals<S: Copy>(&self, sums: &[S], to_f32: impl Fn(S) -> f32, batch: &[u16], states: &mut States) {
        // Adding this leaves the nearest whole number, ties to even, in the low bits, and vectorises everywhere.
        const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
        let (width, [before, after]) = (self.bias.len(), states);
        let (bias, scale) = (self.bias.as_chunks::<LANES>().0, self.scale.as_chunks::<LANES>().0);
        for (&at, sums) in batch.iter().zip(sums.chunks_exact(width)) {
            let row = usize::from(at) * width..(usize::from(at) + 1) * width;
            let (residuals, out) = (before[row.clone()].as_chunks::<LANES>().0, after[row].as_chunks_mut::<LANES>().0);
            let terms = sums.as_chunks::<LANES>().0.iter().zip(bias).zip(scale).zip(residuals);
            for (out, (((sums, bias), scale), residuals)) in out.iter_mut().zip(terms) {
                let mut next = [0; LANES];
                for lane in 0..LANES {
                    let step = (to_f32(sums[lane]) + bias[lane]) * scale[lane];
                    let step = (step + ROUNDER).to_bits().cast_signed() - ROUNDER.to_bits().cast_signed();
                    next[lane] = (i32::from(residuals[lane]) + step.max(0)).clamp(-128, 127) as i8;
                }
                *out = next;
            }
        }
    }

    #[inline(always)]
    fn score<S: Copy>(&self, sums: &[S], to_f32: impl Fn(S) -> f32, batch: &[u16], logits: &mut [Logits]) {
        let (bias, scale) = (&self.bias[..OUTPUTS], &self.scale[..OUTPUTS]);
        for (&at, sums) in batch.iter().zip(sums.as_chunks::<OUTPUTS>().0) {
            logits[usize::from(at)] = from_fn(|output| (to_f32(sums[output]) + bias[output]) * scale[output]);
        }
    }
}

impl Network {
    pub fn load(onnx: &[u8], width: usize, arithmetic: Arithmetic) -> TractResult<Network> {
        let layer = |Constants { taps, reads_echo, weights, bias, scale }| {
            Ok(Layer { taps, reads_echo, product: Product::new(&weights, arithmetic)?, bias, scale })
        };
        let layers = onnx::read(onnx, width, OUTPUTS)?.into_iter().map(layer).collect::<TractResult<_>>()?;
        Ok(Network { width, layers })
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
            pending: [0; BLOCK],
        };
        self.warm_up(&mut activations);
        activations
    }

    /// Lets tract allocate its scratch for the calling thread, so that no later run does.
    pub fn warm_up(&self, activations: &mut Activations) {
        self.run(activations, &[true; BATCH], &[NOWHERE; BATCH], |_, _| {}, &mut [[0.0; OUTPUTS]; BATCH]);
    }

    /// Fills `logits` for each wanted token. `embed` writes the input rows of the tokens that it needs.
    pub fn run(
        &self,
        activations: &mut Activations,
        wanted: &[bool],
        echoes: &[u16],
        embed: impl FnOnce(&[u16], &mut [i8]),
        logits: &mut [Logits],
    ) {
        let Activations { workspaces, states, depths, pending } = activations;
        let (len, width) = (wanted.len(), self.width);
        let row_of_zeros = states[0].len() / width - 1;
        self.plan(wanted, echoes, depths, pending);
        embed(deeper_than(0, &depths[..len], pending), &mut states[0]);

        for (depth, (layer, workspace)) in (1..).zip(self.layers.iter().zip(workspaces)) {
            let is_head = usize::from(depth) == self.layers.len();
            for batch in deeper_than(depth, &depths[..len], pending).chunks(BATCH) {
                let mut rows: [&[i8]; BATCH] = [&[]; BATCH];
                for part in 0..layer.parts() {
                    layer.sources(part, batch, echoes, |at, source| {
                        rows[at] = &states[0][source.min(row_of_zeros) * width..][..width];
                    });
                    layer.product.set(workspace, part * width, &rows[..batch.len()]);
                }
                let sums = layer.product.run(workspace, batch.len());
                widest(
                    #[inline(always)]
                    || match sums {
                        Sums::Integers(sums) if is_head => layer.score(sums, |sum| sum as f32, batch, logits),
                        Sums::Floats(sums) if is_head => layer.score(sums, |sum| sum, batch, logits),
                        Sums::Integers(sums) => layer.add_to_residuals(sums, |sum| sum as f32, batch, states),
                        Sums::Floats(sums) => layer.add_to_residuals(sums, |sum| sum, batch, states),
                    },
                );
            }
            states.swap(0, 1);
        }
    }

    /// `run` on buffers of its own. `inputs` has a row for each token, and so has the result: only the wanted ones count.
    #[cfg(any(feature = "cli", feature = "internals"))]
    pub fn run_once(&self, inputs: &[i8], wanted: &[bool], echoes: &[u16]) -> Vec<Logits> {
        let mut activations = self.activations(BLOCK);
        let len = wanted.len() * self.width;
        let mut logits = vec![[0.0; OUTPUTS]; wanted.len()];
        self.run(&mut activations, wanted, echoes, |_, rows| rows[..len].copy_from_slice(&inputs[..len]), &mut logits);
        logits
    }

    /// Works back from the wanted tokens. A depth of 1 means the input alone, and each layer adds one.
    fn plan(&self, wanted: &[bool], echoes: &[u16], depths: &mut [u8; BLOCK + 1], scratch: &mut [u16; BLOCK]) {
        let full = self.layers.len() as u8 + 1;
        depths.iter_mut().zip(wanted).for_each(|(depth, &wanted)| *depth = if wanted { full } else { 0 });
        for (index, layer) in self.layers.iter().enumerate().rev() {
            let of_input = index as u8 + 1;
            let tokens = deeper_than(of_input, &depths[..wanted.len()], scratch);
            for part in 0..layer.parts() {
                layer.sources(part, tokens, echoes, |_, source| depths[source] = of_input.max(depths[source]));
            }
        }
    }
}

/// Lists those tokens in `list`, without a branch that the CPU could not foresee.
fn deeper_than<'l>(least: u8, depths: &[u8], list: &'l mut [u16; BLOCK]) -> &'l [u16] {
    let mut len = 0;
    for (at, &depth) in depths.iter().enumerate() {
        list[len % BLOCK] = at as u16;
        len += usize::from(depth > least);
    }
    &list[..len]
}
