//! Lays tokens side by side, as tract's kernels read them: a row for each token goes in, and a panel comes out.

use std::array::from_fn;

use super::onnx::LANES;
use crate::geo::widest;

/// How a panel holds its tokens' inputs.
#[derive(Clone, Copy)]
pub enum Layout {
    /// `[input][token]`, as `f32`.
    Floats,
    /// `[input][token]`
    Bytes,
    /// `[input / 4][token][input % 4]`, for kernels with a dot product instruction.
    Fours,
}

/// Writes one row for each token of a panel, as its inputs from a given one on. Rows have the same length.
pub type Packer = fn(&[&[i8]], usize, Layout, &mut [u8]);

/// The packer for panels of so many tokens. With that number known, its loops unroll and vectorise.
pub fn packer(tokens: usize) -> Option<Packer> {
    Some(match tokens {
        3 => pack::<3>,
        4 => pack::<4>,
        6 => pack::<6>,
        8 => pack::<8>,
        12 => pack::<12>,
        16 => pack::<16>,
        _ => return None,
    })
}

fn pack<const TOKENS: usize>(rows: &[&[i8]], first: usize, layout: Layout, panel: &mut [u8]) {
    // The sums of a last panel's spare tokens are never read.
    let rows: [&[i8]; TOKENS] = from_fn(|token| rows[token.min(rows.len() - 1)]);
    widest(
        #[inline(always)]
        || match layout {
            Layout::Floats => interleave(rows, first, panel.as_chunks_mut().0, |value| f32::from(value).to_ne_bytes()),
            Layout::Bytes => interleave(rows, first, panel, i8::cast_unsigned),
            Layout::Fours => interleave_fours(rows, first, panel.as_chunks_mut().0),
        },
    );
}

#[inline(always)]
fn interleave<A: Copy, B, const TOKENS: usize>(
    rows: [&[A]; TOKENS],
    first: usize,
    panel: &mut [B],
    convert: impl Fn(A) -> B,
) {
    let cells = &mut panel.as_chunks_mut::<TOKENS>().0[first..][..rows[0].len()];
    let rows: [&[A]; TOKENS] = from_fn(|token| &rows[token][..cells.len()]);
    for (at, cell) in cells.iter_mut().enumerate() {
        for token in 0..TOKENS {
            cell[token] = convert(rows[token][at]);
        }
    }
}

/// Token by token, which measures faster for these than cell by cell.
#[inline(always)]
fn interleave_fours<const TOKENS: usize>(rows: [&[i8]; TOKENS], first: usize, panel: &mut [[u8; 4]]) {
    let runs = panel.as_chunks_mut::<TOKENS>().0[first / 4..].as_chunks_mut::<{ LANES / 4 }>().0;
    for (token, row) in rows.into_iter().enumerate() {
        for (cells, values) in runs.iter_mut().zip(row.as_chunks::<LANES>().0) {
            for (cell, four) in cells.iter_mut().zip(values.as_chunks::<4>().0) {
                cell[token] = from_fn(|at| four[at].cast_unsigned());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_has_each_input_where_its_kernels_read_it() {
        const TOKENS: usize = 4;
        let value = |token: usize, input: usize| (token * LANES + input) as i8 - 30;
        let rows: [[i8; LANES]; TOKENS] = from_fn(|token| from_fn(|input| value(token, input)));
        // As the second of two parts.
        let packed = |layout| {
            let mut panel = [0; 2 * LANES * TOKENS * size_of::<f32>()];
            packer(TOKENS).unwrap()(&rows.each_ref().map(|row| &row[..]), LANES, layout, &mut panel);
            panel
        };
        let [floats, bytes, fours] = [Layout::Floats, Layout::Bytes, Layout::Fours].map(packed);
        for (token, input) in (0..TOKENS).flat_map(|token| (0..LANES).map(move |input| (token, input))) {
            let (at, expected) = (LANES + input, value(token, input));
            assert_eq!(f32::from_ne_bytes(floats.as_chunks().0[at * TOKENS + token]), f32::from(expected));
            assert_eq!(bytes[at * TOKENS + token].cast_signed(), expected);
            assert_eq!(fours[(at / 4 * TOKENS + token) * 4 + at % 4].cast_signed(), expected);
        }
    }
}
