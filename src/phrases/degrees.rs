//! Finds a latitude and a longitude that stand together in prose: a cursor at a number goes in, and a coordinate comes out.
//!
//! `angle` reads each half. This decides whether the two are a position, and which is which.

use super::angle::{self, Angle, Axis, Languages, MINUS, label};
use super::cursor::Cursor;
use super::links::{self, ESCAPED_COMMAS};
use super::{Coordinate, Meaning, Phrase, letter_o};
use crate::geo::{Point, cell_radius_km};
use crate::language::{english, is_any};

/// What may stand between a word and the number that it introduces.
const AFTER_LABEL: &[u8] = b" \t\r\n:=\"'.(";

/// The coordinate whose first digit is at `number`.
pub fn read(number: Cursor) -> Option<Phrase> {
    let sign = MINUS.iter().chain(&["+"]).find(|sign| number.before().ends_with(sign.as_bytes()));
    let signed = number.moved_back(sign.map_or(0, |sign| sign.len()));
    let (word, at_word) = signed.word_before(AFTER_LABEL);
    let is_prefix = matches!(word, b"N" | b"S" | b"E" | b"W" | b"O") || label(word).is_some();
    // In "Camp-27.71N" the hyphen is no minus, but without a hemisphere nothing would tell.
    let starts = [(at_word, is_prefix), (signed, true), (number, sign.is_some() && !signed.is_at_start())];
    starts.into_iter().filter(|(start, is_possible)| *is_possible && start.is_at_start()).find_map(|(start, _)| {
        let mut end = start;
        let coordinate = pair(&mut end, start.at == signed.at)?;
        Some(Phrase { span: start.at..end.at, meaning: Meaning::Coordinate(coordinate) })
    })
}

fn pair(cursor: &mut Cursor, may_be_bare: bool) -> Option<Coordinate> {
    let start = *cursor;
    let first = angle::read(cursor, Languages::All)?;
    let after_first = cursor.at;
    cursor.eat(&["\""]);
    cursor.space();
    let has_separator = cursor.eat(&["...", ",", ";", "/", "|", "&", "،", "，", "、"]) || cursor.eat(&ESCAPED_COMMAS);
    cursor.eat(&["%20"]);
    if first.axis.is_some() {
        let _is_joined = cursor.eat_word("and by x y et und") || cursor.eat(&["- ", "– ", "_"]);
    }
    cursor.space();
    cursor.eat(&["\""]);
    let is_spaced = cursor.at > after_first;
    // After two bare numbers, "O" and "sur" are the sentence going on.
    let languages = if first.axis.is_some() { Languages::All } else { Languages::English };
    // Before an angle that has its own hemisphere, "e" is the "and" of Portuguese and Italian.
    let after_and = cursor.attempt(|ahead| {
        ahead.eat(&["e "]).then(|| angle::read(ahead, languages))?.filter(|second| second.axis.is_some())
    });
    let second = after_and.or_else(|| angle::read(cursor, languages)).filter(|_| cursor.is_at_end())?;

    let is_whole = first.step == 1.0 && second.step == 1.0;
    let (lat, lon, is_unmarked) = match (first.axis, second.axis) {
        _ if is_whole && (first.is_weak || second.is_weak || !is_spaced && !first.has_degree_sign) => return None,
        (Some(Axis::Latitude), Some(Axis::Longitude)) => (first, second, false),
        (Some(Axis::Longitude), Some(Axis::Latitude)) if !follows_latitude(start) => (second, first, false),
        (None, None) if may_be_bare && is_spaced => bare(start, [first, second], has_separator, *cursor)?,
        _ => return None,
    };
    let east = if lon.is_east_or_west { lon.degrees.abs() * letter_o::sign(start, *cursor)? } else { lon.degrees };
    let point = Point::checked(lat.degrees, east)?.rounded();
    Some(Coordinate { point, radius_km: cell_radius_km(point, lat.step, lon.step), is_unmarked })
}

/// Whether a longitude here is the rest of a broken coordinate, which must not take the next one's latitude.
fn follows_latitude(start: Cursor) -> bool {
    matches!(start.word_before(b" /").0, b"N" | b"S")
}

/// Two numbers with no hemisphere or label of their own: the fewer their decimals, the more the words must say.
fn bare(start: Cursor, [first, second]: [Angle; 2], has_separator: bool, end: Cursor) -> Option<(Angle, Angle, bool)> {
    let (cue, at_cue) = start.word_before(AFTER_LABEL);
    let decimals = first.decimals.min(second.decimals);
    let has_signs = first.has_degree_sign && second.has_degree_sign;
    let has_minutes = first.has_minutes && second.has_minutes;
    if decimals == 0 && !(has_signs && has_minutes) || !has_signs && (first.has_minutes || second.has_minutes) {
        return None;
    }
    match (label(at_cue.word_before(b" /,.-&").0), label(cue)) {
        (Some(Axis::Latitude), Some(Axis::Longitude)) => return Some((first, second, false)),
        (Some(Axis::Longitude), Some(Axis::Latitude)) => return Some((second, first, false)),
        // Well-known text puts the longitude first.
        _ if cue == b"POINT" && !has_separator => return Some((second, first, false)),
        _ => {}
    }
    // GeoJSON's arrays put the longitude first and most others the latitude.
    if start.before().ends_with(b"[") || is_in_series(start, end) || is_measure(cue, end) {
        return None;
    }
    let is_announced = is_any(cue, english::POSITION_WORDS) || links::is_position_value(start);
    if has_signs && has_minutes || is_announced && decimals >= 2 {
        return Some((first, second, false));
    }
    let is_negative = first.degrees < 0.0 || second.degrees < 0.0;
    let hints =
        [is_negative, has_signs, is_any(cue, english::PLACE_PREPOSITIONS)].into_iter().filter(|&hint| hint).count();
    let needed = if has_separator || is_negative { 4 } else { 5 };
    let is_fraction = first.degrees.abs() < 1.0 && second.degrees.abs() < 1.0;
    // Programs drop the zeros at a number's end, so one half may make up for the other.
    (decimals >= 2 && first.decimals.midpoint(second.decimals) + hints >= needed && !is_fraction)
        .then_some((first, second, true))
}

/// Whether a third decimal stands before or after the pair, as in a row of results.
fn is_in_series(start: Cursor, mut end: Cursor) -> bool {
    let gap = start.before().iter().rev().take(4).take_while(|byte| b" \t,;".contains(byte)).count();
    let before = start.moved_back(gap).before();
    let digits = before.iter().rev().take(20).take_while(|byte| byte.is_ascii_digit()).count();
    let _has_comma = end.eat(&[","]) || end.eat(&ESCAPED_COMMAS);
    end.eat(&[" ", "\t"]);
    end.eat(&MINUS);
    digits > 1 && before[..before.len() - digits].ends_with(b".") || end.number(b".").is_some_and(|n| n.decimals > 1)
}

fn is_measure(cue: &[u8], mut end: Cursor) -> bool {
    end.eat_blank();
    let is_percentage = end.rest().starts_with(b"%") && !links::starts_with_escape(end.rest());
    is_any(cue, english::MEASURE_WORDS) || is_any(end.word(), english::MEASURE_WORDS) || is_percentage
}
