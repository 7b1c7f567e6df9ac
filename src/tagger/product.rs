//! One matrix product on a kernel of tract-linalg: a batch of tokens' inputs goes in, and their sums come out.
//!
//! Its buffers are allocated once. All that tract can refuse is tried when it is made, so that running it cannot fail.
#![allow(unsafe_code)]

use std::sync::Arc;

use tract_data::internal::*;
use tract_linalg::MmmDispatch;
use tract_linalg::mmm::AsInputValue::Borrowed;
use tract_linalg::mmm::{EagerPackedInput, FusedSpec, MMMInputValue, MatMatMul, Query, ScratchSpace};

use super::packing::{Layout, Packer, packer};

/// The tokens of one call: a multiple of every tile that has a packer.
pub const BATCH: usize = 48;
/// This kernel stores a row of sums at once, and a column one number at a time.
const ROW_MAJOR: &str = "avx512vnni_mmm_i32_16x16";
/// On x86-64, the first of these that the CPU has. tract's own choice suits larger products, and is slow to make.
const PREFERRED: [&str; 4] = [ROW_MAJOR, "avxvnni_mmm_i32_8x8", "avx512_mmm_f32_48x4", "fma_mmm_f32_32x3"];

/// Which kernels multiply the int8 numbers. Both are exact, so they agree bit for bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// Integer kernels.
    Int8,
    /// `f32` kernels, on numbers widened from int8.
    Widened,
}

impl Arithmetic {
    /// tract's integer kernels are only the faster ones with NEON or VNNI.
    pub fn fastest() -> Arithmetic {
        let integer = MmmDispatch::native().suitable(&Query::plain(i32::datum_type(), None, None, Some(BATCH)));
        let is_fast = |name: &str| name.starts_with("arm64") || name.starts_with("armv7neon") || name.contains("vnni");
        if integer.iter().any(|choice| is_fast(choice.0.name())) { Arithmetic::Int8 } else { Arithmetic::Widened }
    }

    /// The types of the operands and of their sums.
    fn types(self) -> (DatumType, DatumType) {
        match self {
            Arithmetic::Int8 => (DatumType::I8, DatumType::I32),
            Arithmetic::Widened => (DatumType::F32, DatumType::F32),
        }
    }
}

/// Packed weights and their kernel, which all threads share.
pub struct Product {
    arithmetic: Arithmetic,
    kernel: Box<dyn MatMatMul>,
    packing: usize,
    /// Whether the tokens are the left operand.
    tokens_are_rows: bool,
    panel_tokens: usize,
    layout: Layout,
    packer: Packer,
    weights: Box<dyn MMMInputValue>,
    inputs: usize,
    outputs: usize,
}

/// One thread's buffers for a `Product`.
pub struct Workspace {
    input: EagerPackedInput,
    sums: Tensor,
    scratch: Box<dyn ScratchSpace>,
}

pub enum Sums<'w> {
    Integers(&'w [i32]),
    Floats(&'w [f32]),
}

impl Product {
    /// `weights` is int8, `[inputs, outputs]`.
    pub fn new(weights: &Tensor, arithmetic: Arithmetic) -> TractResult<Product> {
        let &[inputs, outputs] = weights.shape() else { bail!("weights are not a matrix") };
        let (operand, sum) = arithmetic.types();
        let mut query = Query::plain(sum, Some(outputs), Some(inputs), Some(BATCH));
        query.allow_extractor = false;
        let dispatch = MmmDispatch::native();
        let mut choices = dispatch.suitable(&query);
        choices.retain(|(kernel, ..)| packer(kernel.nr()).is_some());
        let named = |name: &str| choices.iter().find(|(kernel, ..)| kernel.name() == name);
        let choice = PREFERRED
            .into_iter()
            .find_map(named)
            .or_else(|| named(dispatch.pick(&query)?.0.name()))
            .or_else(|| choices.iter().max_by_key(|(kernel, ..)| kernel.mr() * kernel.nr()));
        let (kernel, packing, _) = choice.context("tract has no kernel of a known shape for this CPU")?.clone();

        let (left, right) = &kernel.packings()[packing];
        let tokens_are_rows = kernel.name() == ROW_MAJOR;
        let (input_format, weight_format) = if tokens_are_rows { (left, right) } else { (right, left) };
        let layout = match (arithmetic, input_format.k_alignment()) {
            (Arithmetic::Widened, 1) => Layout::Floats,
            (Arithmetic::Int8, 1) => Layout::Bytes,
            (Arithmetic::Int8, 4) => Layout::Fours,
            _ => bail!("{} packs in an unknown way", kernel.name()),
        };
        let panel_tokens = input_format.r();
        let product = Product {
            arithmetic,
            tokens_are_rows,
            panel_tokens,
            layout,
            packer: packer(panel_tokens).context("the kernel's tile has an unknown shape")?,
            weights: weight_format.prepare_one(&*weights.cast_to_dt(operand)?, 0, 1)?,
            inputs,
            outputs,
            kernel,
            packing,
        };
        // Batches differ only in their numbers, which a kernel never refuses, and in how many whole tiles they have.
        product.try_run(&mut product.try_workspace()?, panel_tokens).context("the kernel does not run on this CPU")?;
        Ok(product)
    }

    pub fn kernel_name(&self) -> &str {
        self.kernel.name()
    }

    pub fn workspace(&self) -> Workspace {
        self.try_workspace().expect("one was made when the model was loaded")
    }

    fn try_workspace(&self) -> TractResult<Workspace> {
        let ((operand, sum), (left, right)) = (self.arithmetic.types(), &self.kernel.packings()[self.packing]);
        let input_format = if self.tokens_are_rows { left } else { right };
        // Packed zeros are a buffer of the right size and alignment, in whichever format the kernel has.
        let zeros = input_format.prepare_one(&Tensor::zero_dt(operand, &[self.inputs, BATCH])?, 0, 1)?;
        let input = *zeros.downcast().ok().context("the packed input is not a plain buffer")?;
        // SAFETY: it only boxes a default value.
        let scratch = unsafe { self.kernel.allocate_scratch_space() };
        Ok(Workspace { input, sums: Tensor::zero_dt(sum, &[BATCH, self.outputs])?, scratch })
    }

    /// Sets the inputs from `first` on. `rows` has one for each token of the batch.
    pub fn set(&self, workspace: &mut Workspace, first: usize, rows: &[&[i8]]) {
        // A workspace never shares its buffer, so this copies nothing.
        let packed = Arc::make_mut(&mut workspace.input.packed);
        let panels = packed.as_bytes_mut().chunks_mut(workspace.input.panel_bytes);
        for (rows, panel) in rows.chunks(self.panel_tokens).zip(panels) {
            (self.packer)(rows, first, self.layout, panel);
        }
    }

    /// Multiplies the first `tokens` of the batch, and returns their sums as `[tokens, outputs]`.
    ///
    /// The first call on a thread sizes tract's thread-local scratch. Later ones allocate nothing.
    pub fn run<'w>(&self, workspace: &'w mut Workspace, tokens: usize) -> Sums<'w> {
        // Only a bug could make this fail. Going on with stale sums would then lose names in silence.
        self.try_run(workspace, tokens).expect("this product ran when the model was loaded")
    }

    fn try_run<'w>(&self, workspace: &'w mut Workspace, tokens: usize) -> TractResult<Sums<'w>> {
        let (whole_tiles, outputs) = (tokens.next_multiple_of(self.panel_tokens), self.outputs);
        ensure!(whole_tiles <= BATCH && workspace.sums.shape() == [BATCH, outputs]);
        ensure!(workspace.input.k() == self.inputs && workspace.sums.datum_type() == self.arithmetic.types().1);
        // Each operand, with its size and its axis in the sums.
        let input = (&workspace.input as &dyn MMMInputValue, whole_tiles, 0);
        let weights = (&*self.weights, outputs, 1);
        let [(a, m, m_axis), (b, n, n_axis)] = if self.tokens_are_rows { [input, weights] } else { [weights, input] };
        // SAFETY: `sums` is borrowed exclusively, and has a row of `outputs` for each token, rounded up to a tile.
        let sums = unsafe { self.kernel.c_view(Some(m_axis), Some(n_axis)).wrap(&workspace.sums.view_mut()) };
        let multiply = FusedSpec::AddMatMul { a: Borrowed(a), b: Borrowed(b), packing: self.packing };
        // SAFETY: `new` packed both operands for this kernel, and the workspace's sizes were checked above.
        unsafe {
            self.kernel.run_with_scratch_space(m, n, &mut *workspace.scratch, &[multiply, FusedSpec::Store(sums)])?;
        }
        // SAFETY: the tensor holds the type that `Arithmetic::types` gives for sums.
        Ok(unsafe {
            match self.arithmetic {
                Arithmetic::Int8 => Sums::Integers(&workspace.sums.as_slice_unchecked()[..tokens * outputs]),
                Arithmetic::Widened => Sums::Floats(&workspace.sums.as_slice_unchecked()[..tokens * outputs]),
            }
        })
    }
}
