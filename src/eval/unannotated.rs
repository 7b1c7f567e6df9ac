//! What a corpus never marks, so that a system is not blamed for finding it.
//!
//! The user's [`Declaration`]s go in, and for each corpus the kinds of span that are no false positives come out.

use std::collections::HashSet;
use std::ops::Range;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::Serialize;

use super::corpus::Corpus;
use super::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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

/// Kinds that one corpus never marks, or every corpus. It is spelt `[NAME=]KIND[,KIND]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    corpus: Option<String>,
    kinds: Vec<Unannotated>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("expected adjectives, hashtags, or both with a comma")]
pub struct UnknownKind;

impl FromStr for Declaration {
    type Err = UnknownKind;

    fn from_str(spelling: &str) -> Result<Declaration, UnknownKind> {
        let (corpus, kinds) = match spelling.rsplit_once('=') {
            Some((name, kinds)) => (Some(name.into()), kinds),
            None => (None, spelling),
        };
        let kind = |name: &str| match name.trim().to_ascii_lowercase().as_str() {
            "adjectives" => Ok(Unannotated::Adjectives),
            "hashtags" => Ok(Unannotated::Hashtags),
            _ => Err(UnknownKind),
        };
        Ok(Declaration { corpus, kinds: kinds.split(',').map(kind).collect::<Result<_, _>>()? })
    }
}

impl Declaration {
    fn applies_to(&self, corpus: &Corpus) -> bool {
        self.corpus.as_ref().is_none_or(|name| corpus.path == *name || corpus.name().eq_ignore_ascii_case(name))
    }
}

/// A misspelt name would otherwise declare nothing, and say nothing.
pub fn check_names(declarations: &[Declaration], corpora: &[Corpus]) -> Result<(), Error> {
    let unused = declarations.iter().find(|declaration| !corpora.iter().any(|corpus| declaration.applies_to(corpus)));
    match unused.and_then(|declaration| declaration.corpus.clone()) {
        Some(name) => {
            Err(Error::UnknownCorpus { name, known: corpora.iter().map(|each| each.name().into()).collect() })
        }
        None => Ok(()),
    }
}

pub fn kinds_for(declarations: &[Declaration], corpus: &Corpus) -> Vec<Unannotated> {
    let own = declarations.iter().filter(|declaration| declaration.applies_to(corpus));
    let mut kinds: Vec<_> = own.flat_map(|declaration| declaration.kinds.clone()).collect();
    kinds.sort();
    kinds.dedup();
    kinds
}

#[cfg(test)]
mod tests {
    use super::Unannotated::{Adjectives, Hashtags};
    use super::*;

    #[test]
    fn adjectives_are_known_in_any_case_and_number() {
        assert_eq!(["Kenyan", "KENYANS", "Kenya", "s"].map(is_adjective), [true, true, false, false]);
    }

    #[test]
    fn only_a_part_of_a_longer_hashtag_is_covered() {
        for (text, is_covered) in [
            ("#KeralaFloods", true),
            ("#Help_Kerala", true),
            ("#Kerala floods", false),
            ("KeralaFloods", false),
            ("#Help Kerala2018", false),
        ] {
            let start = text.find("Kerala").unwrap();
            assert_eq!(Hashtags.covers(text, &(start..start + 6)), is_covered, "{text}");
        }
    }

    #[test]
    fn a_declaration_may_name_its_corpus() {
        assert_eq!("Hashtags, adjectives".parse(), Ok(Declaration { corpus: None, kinds: vec![Hashtags, Adjectives] }));
        assert_eq!(
            "k=2.xml=hashtags".parse(),
            Ok(Declaration { corpus: Some("k=2.xml".into()), kinds: vec![Hashtags] })
        );
        for spelling in ["", "verbs", "lgl=", "adjectives,"] {
            assert_eq!(spelling.parse::<Declaration>(), Err(UnknownKind), "{spelling}");
        }
    }
}
