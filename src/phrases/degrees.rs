//! A latitude and a longitude in degrees, with or without minutes and seconds.

use super::cursor::{Cursor, Number};
use super::{Coordinate, Meaning, Phrase};
use crate::geo::{Point, cell_radius_km};
use crate::language::{english, is_any};

const MINUS: [&str; 3] = ["-", "−", "–"];
/// With what keyboards and converters put in its place.
const DEGREE_SIGNS: [&str; 6] = ["°", "º", "˚", "⁰", "Â°", "*"];
const MINUTE_SIGNS: [&str; 7] = ["'", "′", "’", "‘", "´", "`", "ʹ"];
const SECOND_SIGNS: [&str; 9] = ["\"", "″", "”", "“", "''", "′′", "’’", "´´", "ʺ"];
/// What may stand between a word and the number that it introduces.
const AFTER_LABEL: &[u8] = b" \t\r\n:=\"'.(";

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    Lat,
    Lon,
}

/// One half of a coordinate.
#[derive(Clone, Copy)]
struct Angle {
    degrees: f64,
    /// What its last digit counts, in degrees.
    step: f64,
    decimals: usize,
    /// By its label or its hemisphere.
    axis: Option<Axis>,
    has_degree_sign: bool,
    has_minutes: bool,
    /// Whether it looks as much like a quantity or an address: "5 N", "20w".
    is_weak: bool,
}

/// The coordinate whose first digit is at `number`.
pub fn read(number: Cursor) -> Option<Phrase> {
    let sign = MINUS.iter().chain(&["+"]).find(|sign| number.before().ends_with(sign.as_bytes()));
    let signed = number.moved_back(sign.map_or(0, |sign| sign.len()));
    let (word, at_word) = signed.word_before(AFTER_LABEL);
    let is_prefix = matches!(word, b"N" | b"S" | b"E" | b"W") || label(word).is_some();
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
    let first = angle(cursor)?;
    let after_first = cursor.at;
    cursor.eat(&["\""]);
    cursor.space();
    let has_separator = cursor.eat(&["...", ",", ";", "/", "|", "&"]);
    if first.axis.is_some() {
        let _is_joined = cursor.eat_word("and by x") || cursor.eat(&["- ", "– ", "_"]);
    }
    cursor.space();
    cursor.eat(&["\""]);
    let is_spaced = cursor.at > after_first;
    let second = angle(cursor).filter(|_| cursor.is_at_end())?;

    let is_whole = first.step == 1.0 && second.step == 1.0;
    let (lat, lon, is_unmarked) = match (first.axis, second.axis) {
        _ if is_whole && (first.is_weak || second.is_weak || !is_spaced && !first.has_degree_sign) => return None,
        (Some(Axis::Lat), Some(Axis::Lon)) => (first, second, false),
        (Some(Axis::Lon), Some(Axis::Lat)) if !follows_latitude(start) => (second, first, false),
        (None, None) if may_be_bare && is_spaced => bare(start, [first, second], has_separator, *cursor)?,
        _ => return None,
    };
    let point = Point::checked(lat.degrees, lon.degrees)?.rounded();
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
        (Some(Axis::Lat), Some(Axis::Lon)) => return Some((first, second, false)),
        (Some(Axis::Lon), Some(Axis::Lat)) => return Some((second, first, false)),
        // Well-known text puts the longitude first.
        _ if cue == b"POINT" && !has_separator => return Some((second, first, false)),
        _ => {}
    }
    // GeoJSON's arrays put the longitude first and most others the latitude.
    if start.before().ends_with(b"[") || is_in_series(start, end) || is_measure(cue, end) {
        return None;
    }
    if has_signs && has_minutes || is_any(cue, english::POSITION_WORDS) && decimals >= 2 {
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
    end.eat(&[","]);
    end.eat(&[" ", "\t"]);
    end.eat(&MINUS);
    digits > 1 && before[..before.len() - digits].ends_with(b".") || end.number(b".").is_some_and(|n| n.decimals > 1)
}

fn is_measure(cue: &[u8], mut end: Cursor) -> bool {
    end.eat_blank();
    is_any(cue, english::MEASURE_WORDS) || is_any(end.word(), english::MEASURE_WORDS) || end.eat(&["%"])
}

fn label(word: &[u8]) -> Option<Axis> {
    match word.first()? {
        b'l' | b'L' if is_any(word, english::LATITUDE) => Some(Axis::Lat),
        b'l' | b'L' if is_any(word, english::LONGITUDE) => Some(Axis::Lon),
        _ => None,
    }
}

fn hemisphere(word: &[u8]) -> Option<(Axis, f64)> {
    let (found, spellings) = match word.first()?.to_ascii_lowercase() {
        b'n' => ((Axis::Lat, 1.0), "n north"),
        b's' => ((Axis::Lat, -1.0), "s south"),
        b'e' => ((Axis::Lon, 1.0), "e east"),
        b'w' => ((Axis::Lon, -1.0), "w west"),
        _ => return None,
    };
    is_any(word, spellings).then_some(found)
}

fn angle(cursor: &mut Cursor) -> Option<Angle> {
    let labelled = cursor.attempt(|ahead| {
        let axis = label(ahead.take_word())?;
        for signs in [&["\"", "'", "."][..], &[":", "="], &["\"", "'"]] {
            ahead.eat(signs);
            ahead.space();
        }
        Some(axis)
    });
    let prefix = cursor.attempt(|ahead| {
        let found = hemisphere(Some(ahead.take_word()).filter(|word| word.len() == 1)?)?;
        ahead.eat(&[":"]);
        ahead.eat_blank();
        Some(found)
    });
    let is_negative = cursor.eat(&MINUS);
    cursor.eat(&["+"]);
    // A comma is a decimal point only where a mark or a hemisphere ends the number: "27,71°N".
    let mut angle = cursor
        .attempt(|ahead| {
            let angle = magnitude(ahead, b".,")?;
            (angle.has_degree_sign || suffix(&mut { *ahead }).is_some()).then_some(angle)
        })
        .or_else(|| magnitude(cursor, b"."))?;

    let before_suffix = *cursor;
    let side = prefix.or_else(|| suffix(cursor));
    let is_glued_capital = cursor.at == before_suffix.at + 1 && before_suffix.word().iter().all(u8::is_ascii_uppercase);
    angle.is_weak &= labelled.is_none() && !is_glued_capital;
    if let Some((axis, sign)) = side {
        // "-86.03W" says west twice, and "-86.03E" contradicts itself.
        if labelled.is_some_and(|labelled| labelled != axis) || is_negative && sign > 0.0 {
            return None;
        }
        cursor.attempt(|ahead| {
            ahead.eat_blank();
            let is_own_label = label(ahead.take_word()) == Some(axis);
            (is_own_label && labelled.is_none()).then_some(())
        });
    } else if angle.degrees > 180.0 || angle.has_minutes && !angle.has_degree_sign && labelled.is_none() {
        return None;
    }
    angle.degrees *= side.map_or(if is_negative { -1.0 } else { 1.0 }, |(_, sign)| sign);
    angle.axis = side.map(|(axis, _)| axis).or(labelled);
    Some(angle)
}

fn suffix(cursor: &mut Cursor) -> Option<(Axis, f64)> {
    cursor.attempt(|ahead| {
        // NMEA sentences set the hemisphere off with a comma.
        if !matches!(ahead.rest(), [b',', b'N' | b'S' | b'E' | b'W', b',' | b'*', ..] | [b',', b'E' | b'W'])
            || !ahead.eat(&[","])
        {
            ahead.space();
        }
        let found = hemisphere(ahead.take_word())?;
        ahead.eat(&DEGREE_SIGNS[..2]);
        Some(found)
    })
}

/// Degrees, and minutes and seconds if they follow.
fn magnitude(cursor: &mut Cursor, points: &[u8]) -> Option<Angle> {
    let degrees = cursor.number(points)?;
    if degrees.whole_digits > 3 {
        return packed(degrees, *cursor);
    }
    let has_degree_sign = mark(cursor, &DEGREE_SIGNS, "deg degs degree degrees", b"do");
    let mut angle = Angle {
        degrees: degrees.value,
        step: degrees.step(),
        decimals: degrees.decimals,
        axis: None,
        has_degree_sign,
        has_minutes: false,
        is_weak: degrees.decimals == 0 && !has_degree_sign,
    };
    let mut is_marked = has_degree_sign;
    let mut is_lettered = false;
    for share in [1.0 / 60.0, 1.0 / 3600.0] {
        let Some(part) = cursor.attempt(|ahead| {
            let is_apart = ahead.eat_blank() || !is_marked && ahead.eat(&["-", ":"]);
            ahead.number(points).filter(|part| angle.decimals == 0 && (is_marked || is_apart) && part.whole_digits <= 2)
        }) else {
            break;
        };
        if part.value >= 60.0 {
            return None;
        }
        is_marked = if angle.has_minutes {
            // After "42m" an "s" is seconds; otherwise it is south.
            is_lettered && cursor.eat(&["s"])
                || mark(cursor, &SECOND_SIGNS, "sec secs second seconds", b"")
                || mark(cursor, &MINUTE_SIGNS, "sec", b"")
        } else {
            is_lettered = cursor.rest().starts_with(b"m");
            mark(cursor, &MINUTE_SIGNS, "min mins minute minutes", b"m")
        };
        angle.is_weak &= part.whole_digits < 2 && part.decimals == 0;
        (angle.degrees, angle.step) = (angle.degrees + part.value * share, part.step() * share);
        (angle.decimals, angle.has_minutes) = (part.decimals, true);
    }
    Some(angle)
}

/// Takes a unit: one of `signs`, one of `words`, or one of `letters` straight after the number.
fn mark(cursor: &mut Cursor, signs: &[&str], words: &str, letters: &[u8]) -> bool {
    let take = |ahead: &mut Cursor| {
        let is_spaced = ahead.eat_blank();
        if ahead.eat(signs) {
            return Some(());
        }
        let word = ahead.take_word();
        let is_letter = matches!(word, [letter] if !is_spaced && letters.contains(letter));
        (is_letter || word.len() > 2 && is_any(word, words)).then_some(())
    };
    cursor.attempt(take).is_some()
}

/// "2742N", "0851912E" and "4903.50N", as in NOTAMs, APRS and NMEA: a latitude has two digits of degrees and a
/// longitude three.
fn packed(number: Number, mut after: Cursor) -> Option<Angle> {
    let is_glued_capital = matches!(after.rest(), [b'N' | b'S' | b'E' | b'W', ..] | [b',', b'A'..=b'Z', ..]);
    let (axis, _) = suffix(&mut after).filter(|_| is_glued_capital)?;
    let (minutes, seconds, share) = match (axis, number.whole_digits) {
        (Axis::Lat, 4) | (Axis::Lon, 5) => (number.value, 0.0, 1.0 / 60.0),
        (Axis::Lat, 6) | (Axis::Lon, 7) => ((number.value / 100.0).floor(), number.value % 100.0, 1.0 / 3600.0),
        _ => return None,
    };
    (minutes % 100.0 < 60.0 && seconds < 60.0).then(|| Angle {
        degrees: (minutes / 100.0).floor() + minutes % 100.0 / 60.0 + seconds / 3600.0,
        step: number.step() * share,
        decimals: number.decimals,
        axis: None,
        has_degree_sign: false,
        has_minutes: true,
        is_weak: false,
    })
}
