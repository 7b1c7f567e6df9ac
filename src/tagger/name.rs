//! What the tagger hands to the resolver. A span's scores go in, and its type and the likely kind of its place come
//! out.

use std::array::from_fn;
use std::ops::Range;

use super::decode::TAGS;
use super::network::Logits;
use super::{ToponymType, Usage};
use crate::gazetteer::Kind;
use crate::geo::Point;

const TYPES: usize = ToponymType::ALL.len();

/// A place name in a text.
#[derive(Clone, Debug)]
pub struct Name {
    pub span: Range<usize>,
    /// The text to look up: the span, or the name that an abbreviation was defined for.
    pub spelled: Range<usize>,
    /// That just this span is a toponym.
    pub probability: f32,
    pub reading: Reading,
    pub sentence: u32,
    pub paragraph: u32,
    /// False for a name that only serves as context for given spans.
    pub is_reported: bool,
    /// Whether an offset starts from it.
    pub is_anchor: bool,
    /// Whether it is only a part of a street's name. The resolver fills this in.
    pub is_in_street: bool,
    /// The coordinate that the text gives nearest to it. The parser fills this in.
    pub written_near: Option<Point>,
}

/// The network's view of how a name is used, and of what it names.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub toponym_type: ToponymType,
    pub literal: f32,
    /// The probability of each `Kind` of place.
    pub kinds: [f32; Kind::COUNT],
}

impl Reading {
    /// For a name that a rule found, where the network has no say.
    pub const PLAIN: Reading =
        Reading { toponym_type: ToponymType::Literal, literal: 1.0, kinds: [1.0 / Kind::COUNT as f32; Kind::COUNT] };

    pub fn of(tokens: &[Logits]) -> Reading {
        let types: [f32; TYPES] = softmax_of_mean(tokens, TAGS);
        let typed = || ToponymType::ALL.into_iter().zip(types);
        let literal = typed().filter(|(of, _)| of.usage() == Usage::Literal).map(|(_, share)| share).sum();
        // Usage first: the likeliest type alone would often be on the less likely side.
        let usage = if literal >= 0.5 { Usage::Literal } else { Usage::Associative };
        let likeliest = typed().filter(|(of, _)| of.usage() == usage).max_by(|a, b| a.1.total_cmp(&b.1));
        let toponym_type = likeliest.map_or(ToponymType::Literal, |(of, _)| of);
        Reading { toponym_type, literal, kinds: softmax_of_mean(tokens, TAGS + TYPES) }
    }
}

fn softmax_of_mean<const N: usize>(tokens: &[Logits], first: usize) -> [f32; N] {
    let means: [f32; N] =
        from_fn(|at| tokens.iter().map(|logits| logits[first + at]).sum::<f32>() / tokens.len() as f32);
    let top = means.into_iter().fold(f32::MIN, f32::max);
    let odds = means.map(|mean| (mean - top).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_is_the_likeliest_on_the_likelier_side() {
        let mut logits: Logits = from_fn(|_| -100.0);
        for (of, share) in [(ToponymType::Metonymy, 0.4f32), (ToponymType::Mixed, 0.35), (ToponymType::Literal, 0.25)] {
            logits[TAGS + of as usize] = share.ln();
        }
        let reading = Reading::of(&[logits]);
        assert_eq!(reading.toponym_type, ToponymType::Mixed);
        assert!((reading.literal - 0.6).abs() < 1e-6);
    }
}
