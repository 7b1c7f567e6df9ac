//! Finds where a JSON document starts inside one that was cut short: text goes in, and offsets come out.
//!
//! The next document either breaks the syntax of the cut one within its own first bytes, or passes for a value of it
//! and is followed by no comma. Both are looked for where the parser has stopped.

use std::ops::Range;

use serde_json::value::RawValue;

/// Stands for the first bytes of a character whose rest was lost. JSON allows it nowhere.
const CUT_CHARACTER: char = '\u{1a}';
/// How far from a fault the document that caused it may start.
const MAX_BYTES_FROM_FAULT: usize = 64;

/// Where a value breaks, and serde_json's words for it.
pub struct SyntaxError {
    pub offset: usize,
    pub error: serde_json::Error,
}

/// The length of the value that `json` starts with.
pub fn value_length(json: &str) -> Result<usize, SyntaxError> {
    let value = serde_json::Deserializer::from_str(json).into_iter::<&RawValue>().next().transpose();
    value.map(|value| value.map_or(0, |value| value.get().len())).map_err(|error| {
        let lines_before = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len);
        let offset =
            if error.is_eof() { json.len() } else { (lines_before.sum::<usize>() + error.column()).saturating_sub(1) };
        SyntaxError { offset: json.floor_char_boundary(offset), error }
    })
}

/// Without what may stand between two documents.
pub fn trim_gap(json: &str) -> &str {
    json.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// Without the brackets that open it, which may be all that is left of several documents.
fn trim_openings(json: &str) -> &str {
    json.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '{' | '[' | '\u{feff}' | CUT_CHARACTER))
}

/// Whether it starts as an object does, or an array of objects.
pub fn opens_document(json: &str) -> bool {
    let object = json.strip_prefix('[').map_or(json, str::trim_start);
    object.strip_prefix('{').is_some_and(|members| members.trim_start().starts_with('"'))
}

/// Whether the value before this text was a document, and not a member of one.
pub fn follows_document(json: &str) -> bool {
    trim_gap(json).chars().next().is_none_or(|next| matches!(next, '{' | '[' | CUT_CHARACTER))
}

/// As text, if all that is not UTF-8 in it is characters that were cut short by the start of a document or by the end.
pub fn text_with_cut_characters(bytes: &[u8]) -> Option<String> {
    let (mut text, mut follows_cut) = (String::new(), false);
    for chunk in bytes.utf8_chunks() {
        let (gap_and_brackets, key) = chunk.valid().split_at(chunk.valid().len() - trim_openings(chunk.valid()).len());
        let is_end = key.is_empty() && chunk.invalid().is_empty();
        if follows_cut && !is_end && !(gap_and_brackets.contains('{') && key.starts_with('"')) {
            return None;
        }
        text += chunk.valid();
        follows_cut = match str::from_utf8(chunk.invalid()) {
            Ok(_) => false,
            Err(error) if error.error_len().is_none() => true,
            Err(_) => return None,
        };
        text.extend(follows_cut.then_some(CUT_CHARACTER));
    }
    Some(text)
}

/// The same for a line, in which a fault at the very end is likelier to be another encoding.
pub fn line_with_cut_characters(bytes: &[u8]) -> Option<String> {
    text_with_cut_characters(bytes).filter(|line| !line.trim_end().ends_with(CUT_CHARACTER))
}

/// The start of the document that follows the broken one with which `json` begins.
///
/// A value just before the fault may as well be the broken one's own, so it counts only if it `holds_records`.
pub fn next_document(json: &str, fault: usize, holds_records: impl Fn(&str) -> bool) -> Option<usize> {
    let before = json[..fault].trim_end();
    if follows_document(&json[fault..])
        && let Some((_, last)) = closed_values(before).last()
        && last.end == before.len()
        && holds_records(&json[last.clone()])
    {
        return Some(last.start);
    }
    // serde_json blames a control character in a string on the byte before it.
    let after_fault = json.ceil_char_boundary(fault + 1);
    let last = json.len() - trim_openings(&json[after_fault..]).len();
    let starts = fault.saturating_sub(MAX_BYTES_FROM_FAULT)..last.min(fault + MAX_BYTES_FROM_FAULT);
    starts.filter(|&start| start > 0 && json.get(start..).is_some_and(opens_document)).find(|&start| {
        match value_length(&json[start..]) {
            Ok(length) => start + length > fault && follows_document(&json[start + length..]),
            // It is cut too, but later.
            Err(own) => start + own.offset > fault,
        }
    })
}

/// Each object and array that closes in the well-formed start of a value, with the start of the one around it.
pub fn closed_values(json: &str) -> impl Iterator<Item = (Option<usize>, Range<usize>)> {
    let (mut bytes, mut is_in_string, mut open) = (json.bytes().enumerate(), false, Vec::<u32>::new());
    std::iter::from_fn(move || {
        loop {
            match bytes.next()? {
                (_, b'"') => is_in_string = !is_in_string,
                (_, b'\\') => drop(bytes.next()),
                (at, b'[' | b'{') if !is_in_string => open.push(at as u32),
                (at, b']' | b'}') if !is_in_string => {
                    let start = open.pop()? as usize;
                    return Some((open.last().map(|&parent| parent as usize), start..at + 1));
                }
                _ => {}
            }
        }
    })
}

/// A line's first object, whole or cut, and the rest of the line, if another object starts in it.
pub fn split_line(line: &str, holds_records: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    if !line.starts_with(['{', CUT_CHARACTER]) {
        return None;
    }
    let next = match value_length(line) {
        Ok(length) => line.len() - trim_gap(&line[length..]).len(),
        Err(SyntaxError { offset, .. }) => next_document(line, offset, holds_records)?,
    };
    // The bracket was the last of the cut object's text.
    let (first, rest) = line.split_at(next + usize::from(line[next..].starts_with("[{")));
    rest.starts_with(['{', CUT_CHARACTER]).then(|| (first.trim_end_matches(['\u{feff}', CUT_CHARACTER]), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(line: &str) -> Option<(&str, &str)> {
        split_line(line, |object| object.starts_with(r#"{"text""#))
    }

    #[test]
    fn an_object_is_found_after_one_that_is_cut_anywhere() {
        let (cut, next) = (r#"{"a": [1.5e3, true, {"b": "\"[{\u00e9"}], "c": {}}"#, r#"{"text": "Lima"}"#);
        for length in 1..=cut.len() {
            assert_eq!(split(&format!("{}{next}", &cut[..length])).map(|(_, rest)| rest), Some(next), "{length}");
        }
    }

    #[test]
    fn an_object_is_found_after_several_cuts() {
        let line = line_with_cut_characters(b"{\"a\": \"\xc3{{{\"text\": \"Lima\"}").unwrap();
        assert_eq!(split(&line).map(|(_, rest)| rest), Some(r#"{"text": "Lima"}"#));
    }

    #[test]
    fn an_object_inside_a_broken_one_is_not_taken_for_the_next() {
        for line in [
            r#"{"a": oops, "quoted": {"text": "Lima"}}"#,
            r#"{"quoted": {"text": "Lima"}, "a": oops}"#,
            r#"{"quoted": {"text": oops}}"#,
            r#"{"a": "got {"text": "Lima"} today"}"#,
            r#"{"a": {"b": 1}"#,
            r#"12:00 {"text": "Lima"}"#,
        ] {
            assert_eq!(split(line), None, "{line}");
        }
    }

    #[test]
    fn another_encoding_is_not_taken_for_a_cut() {
        assert_eq!(line_with_cut_characters(b"{\"a\": \"\xe6\x9d{\"b\": 1}").unwrap(), "{\"a\": \"\u{1a}{\"b\": 1}");
        for latin1 in [&b"{\"a\": \"M\xe1laga\"}"[..], b"{\"a\": \"caf\xe9 {1}\"}", b"caf\xe9", b"\xff{\"b\": 1}"] {
            assert_eq!(line_with_cut_characters(latin1), None);
        }
    }
}
