//! The tagger's stages one at a time, for training, tests and benchmarks.

use std::ops::Range;

pub use super::block::{BLOCK, NOWHERE};
pub use super::features::FEATURES;
pub use super::multilingual::features::FEATURES as MULTILINGUAL_FEATURES;
pub use super::multilingual::{ROUTING_SECTION, SECTIONS as MULTILINGUAL_SECTIONS, StoredRouting};
pub use super::network::{Logits, OUTPUTS};
pub use super::part::{Sections, TaggerMeta};
pub use super::weights::ENGLISH_SECTIONS;
use super::{Limits, Reader, Stopwatch, Tagger, is_taggable, may_be_english};

/// A token as a network gets it.
pub struct Described<'r> {
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// The value of each of that network's features.
    pub features: &'r [u16],
    /// The index in its block of another occurrence, or `NOWHERE`.
    pub echo: u16,
    /// Whether its block reports it, rather than having it for context.
    pub is_owned: bool,
    /// Whether the network may tag it.
    pub is_taggable: bool,
}

/// Which of a model's networks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// It reads `FEATURES`.
    English,
    /// It reads `MULTILINGUAL_FEATURES`.
    Other,
}

/// Reads texts as far as the networks' input. It serves one engine only.
pub struct Describer(Box<Reader>);

impl Describer {
    pub(crate) fn new(limits: Limits) -> Describer {
        Describer(Reader::new(limits))
    }

    /// Visits each block of `text`, as if it were all in `language`.
    pub(crate) fn describe(
        &mut self,
        tagger: Tagger,
        text: &str,
        language: Language,
        mut visit: impl FnMut(&mut dyn Iterator<Item = Described>),
    ) {
        let (reader, is_english) = (&mut self.0, language == Language::English);
        let mut tokens = reader.start(text, tagger.lexicon());
        loop {
            reader.read(text, &mut tokens, tagger, &mut Stopwatch::default());
            if !is_english && !reader.has_foreign {
                reader.describe_foreign(text, tagger);
            }
            visit(&mut reader.block.words.iter().enumerate().map(|(at, word)| Described {
                span: word.token.range(),
                features: if is_english { &reader.features[at] } else { &reader.foreign_features[at] },
                echo: word.echo,
                is_owned: reader.block.owned.contains(&at),
                is_taggable: if is_english { may_be_english(&word.token) } else { is_taggable(&word.token) },
            }));
            if reader.block.is_last {
                return;
            }
        }
    }
}
