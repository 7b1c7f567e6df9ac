//! The words that a message is found by, and what a user typed as a query of the full-text index.

use std::str::FromStr;

use rusqlite::{Connection, OptionalExtension};
use unicode_normalization::UnicodeNormalization;

use super::Result;
use crate::text::Script;

const MAX_WORDS: usize = 8;
/// In a script with no spaces, each counts as a word of the index.
const MAX_CHARACTERS: usize = 200;
/// A shorter start would stand for much of the index.
const SHORTEST_PREFIX: usize = 2;
/// A word that no message has.
const NOTHING: &str = "\"\u{f8fe}\u{f8fe}\u{f8fe}\"";
const MAX_COMPLETIONS: usize = 100;

#[derive(Debug, thiserror::Error)]
#[error("a search takes at most {MAX_WORDS} words, and {MAX_CHARACTERS} characters of a script without spaces")]
pub struct TooManyWords;

/// Each is as it was typed between spaces.
#[derive(Default)]
pub struct Words(Vec<String>);

/// Whether it is of a script that sets no spaces between words, or, as Korean, none before their endings.
fn is_unspaced(c: char) -> bool {
    let is_other = matches!(c, '\u{e80}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{ac00}'..='\u{d7af}');
    is_other || matches!(Script::of_letter(c), Script::Thai | Script::Han | Script::Hiragana | Script::Katakana)
}

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2300}'..='\u{23ff}' | '\u{25a0}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{1f000}'..='\u{1f3fa}' | '\u{1f400}'..='\u{1faff}')
}

fn can_be_found(c: char) -> bool {
    c.is_alphanumeric() || is_emoji(c)
}

/// With each emoji as a word of letters, and each character of an unspaced script as a word of its own.
pub fn spaced(text: &str) -> String {
    let mut spaced = String::new();
    for c in text.chars() {
        match c {
            _ if is_emoji(c) => spaced += &format!(" \u{e000}{:x} ", u32::from(c)),
            _ if is_unspaced(c) => spaced.extend([' ', c, ' ']),
            // Selectors of style, which the index would take for letters.
            '\u{fe00}'..='\u{fe0f}' => {}
            _ => spaced.push(c),
        }
    }
    spaced
}

/// Without the marks that writers of Greek, Russian, Arabic and Hebrew often leave out. The index drops only Latin's.
fn unmarked(text: &str) -> String {
    let is_point =
        |c: &char| matches!(c, '\u{5b0}'..='\u{5bd}' | '\u{5c1}' | '\u{5c2}' | '\u{640}' | '\u{64b}'..='\u{652}');
    let base = |c: char| match c {
        '\u{386}'..='\u{3ce}' | '\u{1f00}'..='\u{1ffc}' | 'ё' | 'Ё' | 'آ' | 'أ' | 'إ' => {
            c.nfd().next().unwrap_or(c)
        }
        _ => c,
    };
    text.chars().filter(|c| !is_point(c)).map(base).collect()
}

/// What the index needs beside a message's text and its places' names. It is stored, so it may only grow.
pub fn terms(id: &str, text: &str, places: &str) -> String {
    // The folders of an id that was made from a path say nothing of the message.
    let is_path = !id.contains("://") && id.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u64>().is_ok());
    let mut terms = spaced(if is_path || id.starts_with('/') { id.rsplit('/').next().unwrap_or(id) } else { id });
    for words in [text, places] {
        let plain = unmarked(words);
        if words.contains(is_unspaced) || plain != words {
            terms.extend([" ", &spaced(&plain)]);
        } else {
            terms += &spaced(&words.chars().filter(|&c| is_emoji(c)).collect::<String>());
        }
    }
    terms
}

impl FromStr for Words {
    type Err = TooManyWords;

    fn from_str(typed: &str) -> std::result::Result<Words, TooManyWords> {
        let typed = unmarked(typed);
        let parts = typed.split(|c: char| !can_be_found(c) && !is_unspaced(c)).filter(|part| !part.is_empty());
        if parts.count() > MAX_WORDS || typed.matches(|c| is_unspaced(c) || is_emoji(c)).count() > MAX_CHARACTERS {
            return Err(TooManyWords);
        }
        Ok(Words(typed.split_whitespace().map(Into::into).collect()))
    }
}

fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace(['"', '\0'], " "))
}

/// As the index spells it: in lower case, and without accents.
pub fn folded(word: &str) -> String {
    unmarked(word)
        .to_lowercase()
        .replace('ς', "σ")
        .chars()
        .map(|c| c.nfd().next().filter(char::is_ascii).unwrap_or(c))
        .collect()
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

/// Whether `word` ends in a star, with enough letters before that to search by.
fn is_prefix(word: &str) -> bool {
    let start = word.trim_end_matches('*');
    let last_part = start.rsplit(|c: char| c.is_ascii_punctuation()).next().unwrap_or_default();
    start != word && last_part.chars().count() >= SHORTEST_PREFIX
}

impl Words {
    pub fn are_none(&self) -> bool {
        self.0.is_empty()
    }

    fn searchable(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|word| word.contains(can_be_found))
    }

    /// Why the search may not find what the user expects.
    pub fn notice(&self) -> Option<&'static str> {
        if !self.are_none() && self.searchable().next().is_none() {
            return Some("the search has no letter, digit or emoji, so nothing matches it");
        }
        let is_too_short = |word: &String| word.ends_with('*') && !is_prefix(word) && spaced(word) == *word;
        self.searchable()
            .any(is_too_short)
            .then_some("* needs two letters before it, so only the whole word was sought")
    }

    /// In the syntax of FTS5. `None` lets every message pass.
    pub fn query(&self, db: &Connection) -> Result<Option<String>> {
        let term = |word: &String| {
            let start = word.trim_end_matches('*');
            let apart = spaced(start);
            if apart != start {
                // Its emoji are not indexed beside its letters, unless its script is unspaced.
                let parts = if start.contains(is_unspaced) {
                    vec![&apart[..]]
                } else {
                    apart.split_whitespace().filter(|part| part.contains(char::is_alphanumeric)).collect()
                };
                return Ok(Vec::from_iter(parts.into_iter().map(quoted)).join(" AND "));
            }
            if !is_prefix(word) {
                return Ok(quoted(start));
            }
            // For a prefix, FTS5 gathers every match before it gives the first. Whole words it reads as it goes.
            let words = completions(&folded(start), db)?;
            Ok(words.map_or(format!("{}*", quoted(start)), |words| format!("({})", words.join(" OR "))))
        };
        let terms = self.searchable().map(term).collect::<Result<Vec<_>>>()?;
        Ok((!self.are_none()).then(|| if terms.is_empty() { NOTHING.into() } else { terms.join(" AND ") }))
    }
}
