//! Parses stored messages again, newest first, a short turn at a time. Each turn commits how far it has got.

use std::time::{Duration, Instant};

use super::orders;
use super::panics;
use super::parsing::Parsing;
use super::store::{self, Annotation, Filter, Range, Reparsing, Store, StoredMention, StoredPlace};
use crate::engine::Parser;
use crate::text::fold_name;
use crate::write::OutputFormat;

/// New messages and orders wait for at most about this long.
const TURN: Duration = Duration::from_millis(150);
const MESSAGES_A_TURN: usize = 1000;

/// In any spelling that a lesson matches. A run of letters that is too long to fold may hold anything.
fn may_have(text: &str, key: &[u8]) -> bool {
    let words = text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    let folded: Option<Vec<Vec<u8>>> = words.map(|word| Some(fold_name(word)?.to_vec())).collect();
    folded.is_none_or(|words| memchr::memmem::find(&words.concat(), key).is_some())
}

/// Into the open transaction. One that a person has checked is left as it is, and so is all that a person has set.
pub fn take_turn<'e>(
    reparsing: &Reparsing,
    store: &mut Store,
    parsing: &'e Parsing,
    parser: &mut Parser<'e>,
) -> Result<(), store::Error> {
    let (began, range) = (Instant::now(), Range { before: reparsing.below, ..Range::NEWEST_FIRST });
    let (key, filter) = (fold_name(&reparsing.words), Filter::default());
    let page = store.snapshot()?.select(&filter, range, MESSAGES_A_TURN)?;
    for number in page.numbers {
        let stored = store.snapshot()?.load(number, OutputFormat::Jsonl)?;
        let stored = stored.filter(|stored| key.as_ref().is_none_or(|key| may_have(&stored.record.text, key)));
        if let Some(stored) = stored.filter(|stored| stored.annotation.checked.is_none() && !stored.is_partial) {
            let parse = || {
                let (mentions, focus) = parsing.parse(parser, &stored.record);
                Annotation {
                    checked: None,
                    focus: focus.map(StoredPlace::of),
                    mentions: mentions.iter().map(StoredMention::of).collect(),
                }
            };
            match panics::caught(parse).map(|fresh| stored.annotation.renewed(fresh)) {
                Some(renewed) if parsing.is_stored_as(&stored, &renewed) => {}
                Some(renewed) => orders::save(number, &stored, &renewed, false, store, parsing)?,
                None => *parser = parsing.engine.parser(),
            }
        }
        if began.elapsed() > TURN {
            return store.advance_reparsing(&reparsing.words, Some(number));
        }
    }
    store.advance_reparsing(&reparsing.words, page.rest.map(|rest| rest.before))
}
