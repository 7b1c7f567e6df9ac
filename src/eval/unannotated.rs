//! What a corpus never marks, so that a system is not blamed for finding it.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde::Serialize;

use super::corpus::Corpus;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Unannotated {
    Adjectives,
    Hashtags,
}

impl Unannotated {
    pub fn in_words(self) -> &'static str {
        match self {
            Unannotated::Adjectives => "adjectives and demonyms",
            Unannotated::Hashtags => "names inside compound hashtags",
        }
    }

    pub fn covers(self, text: &str, span: &Range<usize>) -> bool {
        match self {
            Unannotated::Adjectives => is_adjective(&text[span.clone()]),
            Unannotated::Hashtags => is_part_of_hashtag(text, span),
        }
    }
}

fn is_adjective(words: &str) -> bool {
    static ADJECTIVES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let lines = include_str!("adjectives.txt").lines().filter(|line| !line.starts_with('#'));
        lines.flat_map(|line| line.split_terminator(',')).map(str::trim).collect()
    });
    let lower = words.to_lowercase();
    ADJECTIVES.contains(lower.as_str()) || lower.strip_suffix('s').is_some_and(|one| ADJECTIVES.contains(one))
}

/// "Kerala" in "#KeralaFloods", but not in "#Kerala".
fn is_part_of_hashtag(text: &str, span: &Range<usize>) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let before_tag = text[..span.start].trim_end_matches(is_word);
    let has_more = before_tag.len() < span.start || text[span.end..].starts_with(is_word);
    before_tag.ends_with('#') && text[span.clone()].chars().all(is_word) && has_more
}

/// One `--unannotated`: kinds, and the corpus that they are for if not all.
#[derive(Clone)]
pub struct Declaration {
    corpus: Option<String>,
    kinds: Vec<Unannotated>,
}

#[derive(clap::Args)]
pub struct UnannotatedArguments {
    /// What the corpus never marks, and so is no false positive: "adjectives" (and demonyms), "hashtags" (names inside
    /// compound ones). NAME=KINDS, as in geovirus=adjectives, says it of one GOLD among several; may be repeated
    #[arg(long, value_name = "KINDS", value_parser = declaration)]
    unannotated: Vec<Declaration>,
}

fn declaration(spelling: &str) -> Result<Declaration, &'static str> {
    let (corpus, kinds) =
        spelling.rsplit_once('=').map_or((None, spelling), |(name, kinds)| (Some(name.into()), kinds));
    let kinds = kinds.split(',').map(|kind| Unannotated::from_str(kind.trim(), true)).collect::<Result<_, _>>();
    Ok(Declaration { corpus, kinds: kinds.or(Err("expected adjectives, hashtags, or both with a comma"))? })
}

impl UnannotatedArguments {
    /// The kinds for each corpus.
    pub fn of(&self, corpora: &[Corpus]) -> Result<Vec<Vec<Unannotated>>> {
        let is_named = |corpus: &Corpus, name: &str| corpus.path == name || corpus.name().eq_ignore_ascii_case(name);
        for name in self.unannotated.iter().filter_map(|each| each.corpus.as_deref()) {
            let names = corpora.iter().map(Corpus::name).collect::<Vec<_>>().join(", ");
            ensure!(corpora.iter().any(|corpus| is_named(corpus, name)), "--unannotated: {name:?} is none of {names}");
        }
        let kinds_of = |corpus| {
            let own =
                self.unannotated.iter().filter(|each| each.corpus.as_ref().is_none_or(|name| is_named(corpus, name)));
            let mut kinds: Vec<_> = own.flat_map(|each| each.kinds.clone()).collect();
            kinds.sort();
            kinds.dedup();
            kinds
        };
        Ok(corpora.iter().map(kinds_of).collect())
    }
}
