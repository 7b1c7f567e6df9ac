//! One matrix product on a kernel of tract-linalg, over buffers that are allocated once.
#![allow(unsafe_code)]

use std::sync::Arc;

use tract_data::internal::*;
use tract_linalg::MmmDispatch;
use tract_linalg::mmm::AsInputValue::Borrowed;
use tract_linalg::mmm::{EagerPackedInput, FusedSpec, MMMInputValue, MatMatMul, Query, ScratchSpace};

use super::onnx::LANES;

/// The tokens of one call: a multiple of nearly every kernel's tile.
pub const BATCH: usize = 48;

/// Which kernels multiply the int8 numbers. Both are exact, so they agree bit for bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// Integer kernels.
    Int8,
    /// `f32` kernels, on numbers widened from int8.
    Widened,
}

impl Arithmetic {
    /// tract's integer kernels are only the faster ones on ARM with NEON.
    pub fn fastest() -> Arithmetic {
        let integer = MmmDispatch::native().pick(&Query::plain(i32::datum_type(), None, None, Some(BATCH)));
        let is_neon = |name: &str| name.starts_with("arm64") || name.starts_with("armv7neon");
        if integer.is_some_and(|choice| is_neon(choice.0.name())) { Arithmetic::Int8 } else { Arithmetic::Widened }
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
    weights: Box<dyn MMMInputValue>,
    /// Packed zeros: a buffer of the right size and alignment, in whichever format the kernel has.
    blank_input: EagerPackedInput,
    blank_sums: Tensor,
}

/// One thread's buffers for a `Product`.
pub struct Workspace {
    input: EagerPackedInput,
    sums: Tensor,
    scratch: Box<dyn ScratchSpace>,
}

impl Product {
    /// `weights` is int8, `[inputs, outputs]`.
    pub fn new(weights: &Tensor, arithmetic: Arithmetic) -> TractResult<Product> {
        let &[inputs, outputs] = weights.shape() else { bail!("weights are not a matrix") };
        let (operand, sum) = arithmetic.types();
        let mut query = Query::plain(sum, Some(outputs), Some(inputs), Some(BATCH));
        query.allow_extractor = false;
        let dispatch = MmmDispatch::native();
        let usual = dispatch.pick(&query).context("tract has no kernel for this CPU")?;
        // On AVX2 this tile is a quarter faster than tract's choice, and wastes less on a short message.
        let narrow = dispatch.suitable(&query).into_iter().find(|choice| choice.0.name() == "fma_mmm_f32_32x3");
        let (kernel, packing, _) = narrow.filter(|_| usual.0.name().starts_with("fma_")).unwrap_or(usual);
        let (weight_format, input_format) = &kernel.packings()[packing];
        ensure!(matches!(input_format.k_alignment(), 1 | 4), "{} packs in an unknown way", kernel.name());
        let columns = BATCH.next_multiple_of(kernel.nr());
        let blank_input = input_format.prepare_one(&Tensor::zero_dt(operand, &[inputs, columns])?, 0, 1)?;
        Ok(Product {
            arithmetic,
            weights: weight_format.prepare_one(&*weights.cast_to_dt(operand)?, 0, 1)?,
            blank_input: *blank_input.downcast().ok().context("the packed input is not a plain buffer")?,
            blank_sums: Tensor::zero_dt(sum, &[columns, outputs])?,
            kernel,
            packing,
        })
    }

    pub fn kernel_name(&self) -> &str {
        self.kernel.name()
    }

    pub fn workspace(&self) -> Workspace {
        let packed = Arc::new(Blob::clone(&self.blank_input.packed));
        // SAFETY: it only boxes a default value.
        let scratch = unsafe { self.kernel.allocate_scratch_space() };
        Workspace {
            input: EagerPackedInput { packed, ..self.blank_input.clone() },
            sums: self.blank_sums.clone(),
            scratch,
        }
    }

    /// Sets the inputs from `first` on, of the batch's token number `column`.
    pub fn set(&self, workspace: &mut Workspace, column: usize, first: usize, values: &[i8]) {
        let (lanes, panel_bytes) = (self.kernel.nr(), workspace.input.panel_bytes);
        let in_fours = workspace.input.format().k_alignment() == 4;
        let Some(packed) = Arc::get_mut(&mut workspace.input.packed) else { return };
        let panel = &mut packed.as_bytes_mut()[column / lanes * panel_bytes..][..panel_bytes];
        let lane = column % lanes;
        match self.arithmetic {
            // With the tile's width known, the loop unrolls.
            Arithmetic::Widened if lanes == 3 && lane < 3 => {
                let cells = panel.as_chunks_mut::<4>().0.as_chunks_mut::<3>().0[first..].as_chunks_mut::<LANES>().0;
                for (cells, values) in cells.iter_mut().zip(values.as_chunks::<LANES>().0) {
                    cells
                        .iter_mut()
                        .zip(values.map(f32::from))
                        .for_each(|(cell, value)| cell[lane] = value.to_ne_bytes());
                }
            }
            Arithmetic::Widened => {
                let cells = panel.as_chunks_mut::<4>().0[first * lanes..].chunks_exact_mut(lanes);
                cells.zip(values).for_each(|(cell, &value)| cell[lane] = f32::from(value).to_ne_bytes());
            }
            // Kernels with a dot product instruction want `[input / 4][lane][input % 4]`.
            Arithmetic::Int8 if in_fours => {
                let cells = panel.as_chunks_mut::<4>().0[first / 4 * lanes..].chunks_exact_mut(lanes);
                cells.zip(values.as_chunks::<4>().0).for_each(|(cell, four)| cell[lane] = four.map(i8::cast_unsigned));
            }
            Arithmetic::Int8 => {
                let cells = panel[first * lanes..].chunks_exact_mut(lanes);
                cells.zip(values).for_each(|(cell, &value)| cell[lane] = value.cast_unsigned());
            }
        }
    }

    /// Multiplies the first `columns` tokens, and returns their sums as `[columns, outputs]`.
    ///
    /// The first call on a thread sizes tract's thread-local scratch. Later ones allocate nothing.
    pub fn run<'w>(&self, workspace: &'w mut Workspace, columns: usize) -> TractResult<&'w [f32]> {
        ensure!(columns <= BATCH && workspace.sums.shape() == self.blank_sums.shape());
        ensure!(workspace.input.panel_bytes == self.blank_input.panel_bytes);
        let outputs = self.blank_sums.shape()[1];
        // SAFETY: `sums` is borrowed exclusively, and has a row of `outputs` for each column, rounded up to a tile.
        let sums = unsafe { self.kernel.c_view(Some(1), Some(0)).wrap(&workspace.sums.view_mut()) };
        let multiply =
            FusedSpec::AddMatMul { a: Borrowed(&*self.weights), b: Borrowed(&workspace.input), packing: self.packing };
        let whole_tiles = columns.next_multiple_of(self.kernel.nr());
        // SAFETY: `new` packed both operands for this kernel, and the workspace's sizes were checked above.
        unsafe {
            self.kernel.run_with_scratch_space(
                outputs,
                whole_tiles,
                &mut *workspace.scratch,
                &[multiply, FusedSpec::Store(sums)],
            )?;
        }
        // SAFETY: the tensor holds `i32` or `f32`, which have the same size and alignment and no invalid bits.
        let sums = unsafe { &mut workspace.sums.as_slice_mut_unchecked::<f32>()[..columns * outputs] };
        if self.arithmetic == Arithmetic::Int8 {
            sums.iter_mut().for_each(|sum| *sum = sum.to_bits().cast_signed() as f32);
        }
        Ok(sums)
    }
}
