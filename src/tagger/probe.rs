//! The tagger's stages one at a time, for training, tests and benchmarks.

use std::ops::Range;

pub use super::block::{BLOCK, NOWHERE};
pub use super::features::{FEATURES, Features};
pub use super::network::{Logits, OUTPUTS};
pub use super::weights::{TAGGER_SECTIONS, TaggerMeta};
use super::{Limits, Reader, Stopwatch, Tagger, is_taggable};

/// A token as the network gets it.
pub struct Described {
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// The value of each of `FEATURES`.
    pub features: Features,
    /// The index in its block of another occurrence, or `NOWHERE`.
    pub echo: u16,
    /// Whether its block reports it, rather than having it for context.
    pub is_owned: bool,
    /// Whether the network may tag it.
    pub is_taggable: bool,
}

/// Visits each block of each text, with the text's number.
pub fn describe<'t>(
    tagger: Tagger,
    limits: Limits,
    texts: impl IntoIterator<Item = &'t str>,
    mut visit: impl FnMut(usize, &mut dyn Iterator<Item = Described>),
) {
    let mut reader = Reader::new(limits);
    for (number, text) in texts.into_iter().enumerate() {
        let mut tokens = reader.start(text, tagger.lexicon());
        loop {
            reader.read(text, &mut tokens, tagger.lexicon(), &mut Stopwatch::default());
            let mut described = reader.block.words.iter().enumerate().map(|(at, word)| Described {
                span: word.token.range(),
                features: reader.features[at],
                echo: word.echo,
                is_owned: reader.block.owned.contains(&at),
                is_taggable: is_taggable(&word.token),
            });
            visit(number, &mut described);
            if reader.block.is_last {
                break;
            }
        }
    }
}
