//! The tagger's part of a model file. Once it is loaded, a token's features go in, and its gate scores and its input to
//! the network come out.

use std::array::from_fn;

use bytes::Bytes;
use half::f16;
use serde::{Deserialize, Serialize};

use super::decode::{Crf, TAGS};
use super::features::{FEATURES, Features};
use super::network::Network;
use super::onnx::{LANES, MAX_WIDTH};
use super::product::Arithmetic;
use super::vocabulary::Vocabulary;
use crate::gazetteer::Keys;
use crate::geo::{prefetch, widest};
use crate::pack::{Defect, Pack};

/// The names of the tagger's sections: its description, vocabulary, input rows, gate rows and ONNX network.
#[cfg(feature = "internals")]
pub const TAGGER_SECTIONS: [&str; 5] = [TAGGER, VOCABULARY, ROWS, GATE, NETWORK];
const TAGGER: &str = "tagger";
const VOCABULARY: &str = "pieces";
const ROWS: &str = "rows";
const GATE: &str = "gate";
const NETWORK: &str = "network";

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

pub struct Weights {
    pub vocabulary: Vocabulary,
    pub network: Network,
    /// The graph that `network` was loaded from.
    #[cfg(any(feature = "cli", feature = "internals"))]
    pub onnx: Bytes,
    pub crf: Crf,
    pub gate_threshold: i32,
    /// For each of `FEATURES`, the row of its first value: one past the last where the model does not read it.
    first_rows: [usize; FEATURES.len()],
    /// Each row is `width` int8 numbers, in steps half as large as the network's input.
    rows: Bytes,
    /// Each row is what the token adds to the gate's score of the token before it, of itself, and of the one after.
    gate: Bytes,
}

impl Weights {
    pub fn load(pack: &Pack, arithmetic: Arithmetic) -> Result<Weights, Defect> {
        let meta: TaggerMeta = pack.decode(TAGGER)?;
        let (rows, gate, width) = (pack.section(ROWS)?, pack.section(GATE)?, meta.width as usize);
        let onnx = pack.section(NETWORK)?;
        let network = Network::load(&onnx, width, arithmetic);
        let network = network.map_err(|cause| Defect::malformed(NETWORK, format!("{cause:#}")))?;
        let row_count = gate.len() / 3;
        if rows.len() / width != row_count {
            return Err(Defect::malformed(ROWS, format!("expected {row_count} rows, found {}", rows.len() / width)));
        }
        let mut first_rows = [row_count; FEATURES.len()];
        for (name, first_row) in &meta.features {
            let index = FEATURES.iter().position(|(known, _)| known == name);
            let index = index.ok_or_else(|| Defect::Unsupported { what: format!("the tagger feature {name:?}") })?;
            match row_count.checked_sub(FEATURES[index].1) {
                _ if first_rows[index] != row_count => {
                    return Err(Defect::malformed(TAGGER, "it lists a feature twice"));
                }
                Some(last) if *first_row as usize <= last => first_rows[index] = *first_row as usize,
                _ => return Err(Defect::malformed(ROWS, format!("it lacks the rows of {name}"))),
            }
        }
        Ok(Weights {
            vocabulary: Vocabulary(Keys::of_section(pack, VOCABULARY)?),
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
    fn row_numbers(&self, features: &Features) -> impl Iterator<Item = usize> {
        self.first_rows.iter().zip(features).map(|(first_row, &value)| first_row + usize::from(value))
    }

    pub fn gate_scores(&self, features: &Features) -> [i32; 3] {
        let (rows, mut sums) = (self.gate.as_chunks::<3>().0, [0; 3]);
        for row in self.row_numbers(features).map(|number| rows.get(number).unwrap_or(&[0; 3])) {
            sums = from_fn(|side| sums[side] + i32::from(row[side].cast_signed()));
        }
        sums
    }

    /// Writes the network's input for each of `tokens`, into its row of `inputs`: the sum of its features' rows.
    pub fn embed(&self, features: &[Features], tokens: &[u16], inputs: &mut [i8]) {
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
                    let rows: [_; FEATURES.len()] = from_fn(|feature| &row(at, feature)[..len]);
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
