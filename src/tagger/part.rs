//! One of a tagger's parts, each of which is a vocabulary, a gate, a network and a CRF. Tokens' features go in, and the
//! scores of those that could be in a name come out.

use std::array::from_fn;

use bytes::Bytes;
use half::f16;
use serde::{Deserialize, Serialize};

use super::decode::{Crf, TAGS};
use super::network::Network;
use super::onnx::{LANES, MAX_WIDTH};
use super::product::Arithmetic;
use super::vocabulary::Vocabulary;
use crate::gazetteer::Keys;
use crate::geo::{prefetch, widest};
use crate::pack::{Defect, Pack};

/// The names of a part's sections.
#[derive(Clone, Copy)]
pub struct Sections {
    /// A [`TaggerMeta`].
    pub meta: &'static str,
    /// The FST of its pieces.
    pub vocabulary: &'static str,
    /// Its network's input for each value of each feature.
    pub rows: &'static str,
    /// The same for its gate.
    pub gate: &'static str,
    /// Its ONNX graph.
    pub network: &'static str,
}

/// The description of a tagger, as it is stored.
#[derive(Serialize, Deserialize)]
pub struct TaggerMeta {
    width: u32,
    /// The features that it reads, each with the row of its first value.
    features: Vec<(String, u32)>,
    gate_threshold: i32,
    /// The bits of `f16` scores, from tag to tag.
    transitions: [[u16; TAGS]; TAGS],
}

/// It reads `N` features.
pub struct Part<const N: usize> {
    pub vocabulary: Vocabulary,
    pub network: Network,
    /// The graph that `network` was loaded from.
    #[cfg(any(feature = "cli", feature = "internals"))]
    pub onnx: Bytes,
    pub crf: Crf,
    gate_threshold: i32,
    /// For each of its features, the row of its first value: one past the last where the model does not read it.
    first_rows: [usize; N],
    /// Each row is `width` int8 numbers, in steps half as large as the network's input.
    rows: Bytes,
    /// Each row is what the token adds to the gate's score of the token before it, of itself, and of the one after.
    gate: Bytes,
}

impl<const N: usize> Part<N> {
    pub fn load(
        pack: &Pack,
        sections: Sections,
        features: &[(&str, usize); N],
        arithmetic: Arithmetic,
    ) -> Result<Self, Defect> {
        let meta: TaggerMeta = pack.decode(sections.meta)?;
        let (rows, gate, width) = (pack.section(sections.rows)?, pack.section(sections.gate)?, meta.width as usize);
        let onnx = pack.section(sections.network)?;
        let network = Network::load(&onnx, width, arithmetic);
        let network = network.map_err(|cause| Defect::malformed(sections.network, format!("{cause:#}")))?;
        let row_count = gate.len() / 3;
        if rows.len() / width != row_count {
            return Err(Defect::malformed(
                sections.rows,
                format!("expected {row_count} rows, found {}", rows.len() / width),
            ));
        }
        let mut first_rows = [row_count; N];
        for (name, first_row) in &meta.features {
            let index = features.iter().position(|(known, _)| known == name);
            let index = index.ok_or_else(|| Defect::Unsupported { what: format!("the tagger feature {name:?}") })?;
            match row_count.checked_sub(features[index].1) {
                _ if first_rows[index] != row_count => {
                    return Err(Defect::malformed(sections.meta, "it lists a feature twice"));
                }
                Some(last) if *first_row as usize <= last => first_rows[index] = *first_row as usize,
                _ => return Err(Defect::malformed(sections.rows, format!("it lacks the rows of {name}"))),
            }
        }
        Ok(Part {
            vocabulary: Vocabulary(Keys::of_section(pack, sections.vocabulary)?),
            network,
            #[cfg(any(feature = "cli", feature = "internals"))]
            onnx,
            crf: Crf::new(meta.transitions.map(|row| row.map(|bits| f16::from_bits(bits).to_f32()))),
            gate_threshold: meta.gate_threshold,
            first_rows,
            rows,
            gate,
        })
    }

    #[inline(always)]
    fn row_numbers(&self, features: &[u16; N]) -> impl Iterator<Item = usize> {
        self.first_rows.iter().zip(features).map(|(first_row, &value)| first_row + usize::from(value))
    }

    /// Marks the tokens that could be in a name, by a linear model of each and its two neighbours. It lets nearly every
    /// name through and little else.
    pub fn gate(&self, features: &[[u16; N]], passes: &mut [bool]) {
        let mut scores = features.iter().map(|features| self.gate_scores(features));
        let mut previous = [0; 3];
        let mut current = scores.next().unwrap_or_default();
        for passes in &mut passes[..features.len()] {
            let next = scores.next().unwrap_or_default();
            *passes = previous[2] + current[1] + next[0] >= self.gate_threshold;
            previous = current;
            current = next;
        }
    }

    fn gate_scores(&self, features: &[u16; N]) -> [i32; 3] {
        let (rows, mut sums) = (self.gate.as_chunks::<3>().0, [0; 3]);
        for row in self.row_numbers(features).map(|number| rows.get(number).unwrap_or(&[0; 3])) {
            sums = from_fn(|side| sums[side] + i32::from(row[side].cast_signed()));
        }
        sums
    }

    /// Writes the network's input for each of `tokens`, into its row of `inputs`: the sum of its features' rows.
    pub fn embed(&self, features: &[[u16; N]], tokens: &[u16], inputs: &mut [i8]) {
        const AHEAD: usize = 4;
        let (chunks, inputs) = (self.rows.as_chunks::<LANES>().0, inputs.as_chunks_mut::<LANES>().0);
        let len = self.network.width / LANES;
        // Zeros stand in for what a model does not read, so that the inner loop has a known length.
        let zeros = &[[0; LANES]; MAX_WIDTH / LANES][..len];
        widest(
            #[inline(always)]
            || {
                let row = |at: u16, feature: usize| {
                    let number = self.first_rows[feature] + usize::from(features[usize::from(at)][feature]);
                    chunks.get(number * len..).and_then(|rest| rest.get(..len)).unwrap_or(zeros)
                };
                for (count, &at) in tokens.iter().enumerate() {
                    // The rows of pieces and suffixes are too many to stay in the cache.
                    for feature in 0..3 {
                        if let [first, .., last] = row(tokens[(count + AHEAD).min(tokens.len() - 1)], feature) {
                            prefetch(first);
                            prefetch(last);
                        }
                    }
                    let rows: [_; N] = from_fn(|feature| &row(at, feature)[..len]);
                    for (part, out) in inputs[usize::from(at) * len..][..len].iter_mut().enumerate() {
                        let mut sums = [1i16; LANES];
                        for row in rows {
                            sums = from_fn(|lane| sums[lane] + i16::from(row[part][lane].cast_signed()));
                        }
                        *out = from_fn(|lane| (sums[lane] >> 1).clamp(-127, 127) as i8);
                    }
                }
            },
        );
    }
}
