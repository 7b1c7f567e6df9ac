//! Tells English from other languages: a block goes in, and which of its tokens the multilingual network reads comes out.

use serde::{Deserialize, Serialize};

use crate::pack::{Defect, Pack};
use crate::tagger::block::{BLOCK, Block, Style, Word};
use crate::tagger::features::SUFFIXES;
use crate::tagger::vocabulary::Pieces;
use crate::text::{Case, Class, Gap, Script};

/// The name of the section that holds a [`StoredRouting`].
pub const ROUTING_SECTION: &str = "routing";

// Scores are in eighths of the log-odds against English.
/// English is the default, as its network alone knows usages and is trained on bare names and log lines.
const THRESHOLD: i32 = 12;
/// The most that the rest of the block can say of a sentence.
const MOST_FROM_BLOCK: i32 = 20;
/// What a token of another script says of the Latin words beside it.
const OTHER_SCRIPT: i32 = 5;

/// What each of the English vocabulary's pieces, and each suffix, says against English.
#[derive(Serialize, Deserialize)]
pub struct StoredRouting {
    pieces: Vec<i8>,
    suffixes: Vec<i8>,
}

pub struct Routing(StoredRouting);

impl Routing {
    pub fn load(pack: &Pack) -> Result<Routing, Defect> {
        pack.decode(ROUTING_SECTION).map(Routing)
    }

    /// What one Latin word says against English.
    pub fn score(&self, pieces: Pieces, suffix_hash: u16) -> i8 {
        let of_piece = |piece: u16| self.0.pieces.get(usize::from(piece)).copied().unwrap_or(0);
        let of_suffix = self.0.suffixes.get(usize::from(suffix_hash) % SUFFIXES).copied().unwrap_or(0);
        of_piece(pieces.first).saturating_add(of_piece(pieces.last)).saturating_add(of_suffix)
    }

    /// Fills `is_foreign` for each token of `block`, and says whether any is.
    pub fn route(text: &str, block: &Block, is_foreign: &mut [bool; BLOCK]) -> bool {
        let of_block: i32 = block.words.iter().map(evidence).sum();
        let (mut at, mut has_any) = (0, false);
        for sentence in block.words.chunk_by(|_, next| !next.starts_sentence && next.token.gap < Gap::Line) {
            let own: i32 = sentence.iter().map(evidence).sum();
            let is_foreign_sentence = own + (of_block - own).clamp(-MOST_FROM_BLOCK, MOST_FROM_BLOCK) > THRESHOLD;
            for word in sentence {
                is_foreign[at] = match word.token.class {
                    Class::OtherScript | Class::Unspaced => Script::of(&text[word.token.range()]) != Script::Other,
                    _ => is_foreign_sentence,
                };
                has_any |= is_foreign[at];
                at += 1;
            }
        }
        has_any
    }
}

/// A name says nothing of the language around it.
#[inline(always)]
fn evidence(word: &Word) -> i32 {
    match word.token.class {
        Class::Latin if word.token.case == Case::Lower || word.style == Style::Upper => word.foreignness.into(),
        Class::OtherScript | Class::Unspaced => OTHER_SCRIPT,
        _ => 0,
    }
}
