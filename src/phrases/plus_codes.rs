//! Plus codes: a cursor at a digit or a plus sign goes in, and a coordinate or a short code comes out.
//!
//! `geo` does the arithmetic. This tells them from sums, phone numbers and ids.

use super::cursor::Cursor;
use super::{Coordinate, Meaning, Phrase};
use crate::geo::{PlusCode, Point};
use crate::language::{english, is_any};

/// In a link it is escaped.
const PLUS_SIGNS: [&str; 3] = ["+", "%2B", "%2b"];
/// One more than either half may have, so that a longer run is seen to be one.
const MAX_RUN: usize = 9;
const BEFORE_CODE: &[u8] = b" \t\r\n:=\"'(";

/// A plus code without its first digits.
#[derive(Clone, Copy, Debug)]
pub struct ShortCode {
    pub code: PlusCode,
    /// Whether the text calls it a plus code.
    pub is_announced: bool,
    /// Whether it reads as a position even with no town beside it: after a word such as "at", or alone on its line.
    pub is_introduced: bool,
}

impl ShortCode {
    /// What it means near `reference`.
    pub fn near(&self, reference: Point, is_unmarked: bool) -> Coordinate {
        let centre = self.code.recover(reference);
        Coordinate { point: centre.rounded(), radius_km: self.code.radius_km(centre), is_unmarked }
    }
}

/// The code that has `inside` in its first half, or at its plus sign.
pub fn read(inside: Cursor) -> Option<Phrase> {
    let is_in_escape = inside.before().ends_with(b"%");
    let mut end = inside.moved_back(usize::from(is_in_escape));
    end.at += run_len(end.rest().iter());
    let at_plus = end;
    if !end.eat(&PLUS_SIGNS) {
        return None;
    }
    let start = Some(at_plus.moved_back(run_len(at_plus.before().iter().rev()))).filter(Cursor::is_at_start)?;
    let before_plus = &start.rest()[..at_plus.at - start.at];
    let after_plus = &end.rest()[..run_len(end.rest().iter())];
    end.at += after_plus.len();
    let code = PlusCode::new(before_plus, after_plus).filter(|_| end.is_at_end())?;

    let has = |is_of_class: fn(&u8) -> bool| before_plus.iter().chain(after_plus).any(is_of_class);
    let (has_capitals, has_small_letters) = (has(u8::is_ascii_uppercase), has(u8::is_ascii_lowercase));
    let is_announced = is_announced(start);
    // Without letters it may be a sum or a phone number, and in mixed case it is part of a key or a hash.
    if has_capitals == has_small_letters && !is_announced {
        return None;
    }
    let meaning = if let Some(centre) = code.centre() {
        let is_unmarked = !is_announced && (has_small_letters || after_plus.is_empty());
        let coordinate = Coordinate { point: centre.rounded(), radius_km: code.radius_km(centre), is_unmarked };
        (is_announced || has(u8::is_ascii_digit)).then_some(Meaning::Coordinate(coordinate))?
    } else {
        let has_usual_shape = before_plus.len() >= 4 && (2..=3).contains(&after_plus.len());
        let is_in_formula =
            matches!(start.before(), [.., b'+' | b'*' | b'^' | b'-']) || matches!(end.rest(), [b'+' | b'=' | b'^', ..]);
        let is_placeholder = before_plus.iter().chain(after_plus).all(|sign| Some(sign) == before_plus.first());
        let short = ShortCode { code, is_announced, is_introduced: is_announced || is_introduced(start, end) };
        (is_announced || has_usual_shape && !is_in_formula && !is_placeholder).then_some(Meaning::ShortCode(short))?
    };
    Some(Phrase { span: start.at..end.at, meaning })
}

fn run_len<'t>(bytes: impl Iterator<Item = &'t u8>) -> usize {
    bytes.take(MAX_RUN).take_while(|byte| byte.is_ascii_alphanumeric()).count()
}

/// After "plus code", "plus code is" or "OLC", or in a link to plus.codes.
fn is_announced(start: Cursor) -> bool {
    let (word, at_word) = match start.word_before(BEFORE_CODE) {
        (word, at_word) if is_any(word, "is") => at_word.word_before(b" "),
        found => found,
    };
    is_any(word, "pluscode olc")
        || is_any(word, "code") && is_any(at_word.word_before(b" -_").0, "plus")
        || start.before().ends_with(b"plus.codes/")
}

fn is_introduced(start: Cursor, end: Cursor) -> bool {
    let (word, _) = start.word_before(BEFORE_CODE);
    let is_alone = matches!(start.context_before(1), [] | [b'\n']) && matches!(end.rest(), [] | [b'\r' | b'\n', ..]);
    is_alone || is_any(word, english::PLACE_PREPOSITIONS) || is_any(word, english::POSITION_WORDS)
}
