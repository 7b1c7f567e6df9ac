//! Turns what a user typed into a query of the full-text index.

use std::str::FromStr;

use rusqlite::{Connection, OptionalExtension};
use unicode_normalization::UnicodeNormalization;

use super::Result;

const MAX_WORDS: usize = 8;
/// A shorter start would stand for much of the index.
const SHORTEST_PREFIX: usize = 3;
const MAX_COMPLETIONS: usize = 100;

#[derive(Debug, thiserror::Error)]
#[error("a search takes at most {MAX_WORDS} words")]
pub struct TooManyWords;

#[derive(Default)]
pub struct Words(Vec<String>);

impl FromStr for Words {
    type Err = TooManyWords;

    fn from_str(typed: &str) -> std::result::Result<Words, TooManyWords> {
        let parts = typed.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
        if parts.count() > MAX_WORDS {
            return Err(TooManyWords);
        }
        Ok(Words(
            typed.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).map(Into::into).collect(),
        ))
    }
}

fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace(['"', '\0'], " "))
}

/// As the index spells it: in lower case, and without the accents of Latin letters.
fn folded(word: &str) -> String {
    word.to_lowercase().chars().map(|c| c.nfd().next().filter(char::is_ascii).unwrap_or(c)).collect()
}

/// The words of the index that begin so. `None` if there are none, or too many to list.
fn completions(start: &str, db: &Connection) -> Result<Option<Vec<String>>> {
    db.execute_batch(
        "CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab (main, toposift_words, instance)",
    )?;
    let mut next = db.prepare_cached("SELECT term FROM vocabulary WHERE term >= ? LIMIT 1")?;
    let (mut words, mut from) = (Vec::new(), start.to_owned());
    while let Some(word) = next.query_row([&from], |row| row.get::<_, String>(0)).optional()?
        && word.starts_with(start)
    {
        if words.len() == MAX_COMPLETIONS {
            return Ok(None);
        }
        from = format!("{word}\u{1}");
        words.push(quoted(&word));
    }
    Ok(Some(words).filter(|words| !words.is_empty()))
}

impl Words {
    /// In the syntax of FTS5. `None` lets every message pass.
    pub fn query(&self, db: &Connection) -> Result<Option<String>> {
        let term = |word: &String| {
            let start = word.trim_end_matches('*');
            let last_part = start.rsplit(|c: char| c.is_ascii_punctuation()).next().unwrap_or_default();
            if start == word || last_part.chars().count() < SHORTEST_PREFIX {
                return Ok(quoted(start));
            }
            // For a prefix, FTS5 gathers every match before it gives the first. Whole words it reads as it goes.
            let words = completions(&folded(start), db)?;
            Ok(words.map_or(format!("{}*", quoted(start)), |words| format!("({})", words.join(" OR "))))
        };
        let terms = self.0.iter().map(term).collect::<Result<Vec<_>>>()?;
        Ok((!terms.is_empty()).then(|| terms.join(" AND ")))
    }
}
