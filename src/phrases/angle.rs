//! The one reader of degrees, minutes and seconds: a latitude or a longitude goes in, and its degrees come out.
//!
//! `read` takes one out of prose, with its label and hemisphere. `magnitude_of_field` takes a cell or an argument.

use std::fmt;

use super::cursor::{Cursor, Number};
use crate::language::{english, is_any};

pub const MINUS: [&str; 3] = ["-", "−", "–"];
/// With what keyboards and converters put in its place.
const DEGREE_SIGNS: [&str; 6] = ["°", "º", "˚", "⁰", "Â°", "*"];
const MINUTE_SIGNS: [&str; 7] = ["'", "′", "’", "‘", "´", "`", "ʹ"];
const SECOND_SIGNS: [&str; 9] = ["\"", "″", "”", "“", "''", "′′", "’’", "´´", "ʺ"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Latitude,
    Longitude,
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Axis::Latitude { "latitude" } else { "longitude" })
    }
}

/// One half of a coordinate.
#[derive(Clone, Copy)]
pub struct Angle {
    pub degrees: f64,
    /// Its degrees, minutes and seconds as they were written, without a sign.
    parts: [f64; 3],
    /// What its last digit counts, in degrees.
    pub step: f64,
    pub decimals: usize,
    /// By its label or its hemisphere.
    pub axis: Option<Axis>,
    pub has_degree_sign: bool,
    pub has_minutes: bool,
    /// Whether it looks as much like a quantity or an address: "5 N", "20w".
    pub is_weak: bool,
}

pub fn label(word: &[u8]) -> Option<Axis> {
    match word.first()? {
        b'l' | b'L' if is_any(word, english::LATITUDE) => Some(Axis::Latitude),
        b'l' | b'L' if is_any(word, english::LONGITUDE) => Some(Axis::Longitude),
        _ => None,
    }
}

/// The axis and the sign of "N", "south" and the like.
pub fn hemisphere(word: &[u8]) -> Option<(Axis, f64)> {
    let (found, spellings) = match word.first()?.to_ascii_lowercase() {
        b'n' => ((Axis::Latitude, 1.0), "n north"),
        b's' => ((Axis::Latitude, -1.0), "s south"),
        b'e' => ((Axis::Longitude, 1.0), "e east"),
        b'w' => ((Axis::Longitude, -1.0), "w west"),
        _ => return None,
    };
    is_any(word, spellings).then_some(found)
}

/// The angle that starts at `cursor`.
pub fn read(cursor: &mut Cursor) -> Option<Angle> {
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
            let angle = magnitude(ahead, |at| at.number(b".,"))?;
            (angle.has_degree_sign || suffix(&mut { *ahead }).is_some()).then_some(angle)
        })
        .or_else(|| magnitude(cursor, |at| at.number(b".")))?;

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

/// Takes the hemisphere that follows a number.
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

/// The degrees of a field that holds nothing else, with no sign or hemisphere: `12.5` or `12°30'0"`.
///
/// A program may have written it, so each of its numbers may be any decimal, and none loses a digit.
#[cfg(feature = "cli")]
pub fn magnitude_of_field(field: &str) -> Option<f64> {
    const MINUTES: [char; 3] = ['\'', '′', '’'];
    const SECONDS: [char; 4] = ['"', '″', '”', '\''];
    // With no hemisphere to vouch for it, a field takes only the usual signs: "30*12" and "12:30" are no angles.
    let is_usual = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".E+-°º'′’\"″”".contains(c);
    let mut cursor = Cursor::new(field, 0, 0);
    let angle = magnitude(&mut cursor, Cursor::exact_number)?;
    let is_bare_number = !angle.has_minutes && !field.starts_with(char::is_whitespace);
    let marks_minutes_twice = field.split_once(MINUTES).is_some_and(|(_, seconds)| seconds.contains(['′', '’']));
    if !field.chars().all(is_usual) || !(angle.has_degree_sign || is_bare_number) || marks_minutes_twice {
        return None;
    }

    // Spreadsheets double quotes, and some exports mark the minutes and seconds that they leave out.
    let (taken, rest) = field.split_at_checked(cursor.at)?;
    let after_minutes = if taken.contains(MINUTES) { Some(rest) } else { rest.trim_start().strip_prefix(MINUTES) };
    let rest = after_minutes
        .filter(|_| angle.has_degree_sign)
        .map_or(rest, |spare| spare.trim_start_matches(|c: char| c.is_whitespace() || SECONDS.contains(&c)));
    let [degrees, minutes, seconds] = angle.parts;
    rest.is_empty().then_some(degrees + minutes / 60.0 + seconds / 3600.0)
}

/// Degrees, and minutes and seconds if they follow. `number` takes the figures of each.
fn magnitude<'t>(cursor: &mut Cursor<'t>, number: impl Fn(&mut Cursor<'t>) -> Option<Number>) -> Option<Angle> {
    let degrees = number(cursor)?;
    if degrees.whole_digits > 3 {
        return packed(degrees, *cursor);
    }
    let has_degree_sign = mark(cursor, &DEGREE_SIGNS, "deg degs degree degrees", b"do");
    let mut angle = Angle {
        degrees: degrees.value,
        parts: [degrees.value, 0.0, 0.0],
        step: degrees.step(),
        decimals: degrees.decimals,
        axis: None,
        has_degree_sign,
        has_minutes: false,
        is_weak: degrees.decimals == 0 && !has_degree_sign,
    };
    let mut is_marked = has_degree_sign;
    let mut is_lettered = false;
    for (at, share) in [(1, 1.0 / 60.0), (2, 1.0 / 3600.0)] {
        let Some(part) = cursor.attempt(|ahead| {
            let is_apart = ahead.eat_blank() || !is_marked && ahead.eat(&["-", ":"]);
            number(ahead).filter(|part| angle.decimals == 0 && (is_marked || is_apart) && part.whole_digits <= 2)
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
        angle.parts[at] = part.value;
        angle.degrees += part.value * share;
        angle.step = part.step() * share;
        angle.decimals = part.decimals;
        angle.has_minutes = true;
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
    let (degrees_and_minutes, seconds, share) = match (axis, number.whole_digits) {
        (Axis::Latitude, 4) | (Axis::Longitude, 5) => (number.value, 0.0, 1.0 / 60.0),
        (Axis::Latitude, 6) | (Axis::Longitude, 7) => {
            ((number.value / 100.0).floor(), number.value % 100.0, 1.0 / 3600.0)
        }
        _ => return None,
    };
    let (degrees, minutes) = ((degrees_and_minutes / 100.0).floor(), degrees_and_minutes % 100.0);
    (minutes < 60.0 && seconds < 60.0).then(|| Angle {
        degrees: degrees + minutes / 60.0 + seconds / 3600.0,
        parts: [degrees, minutes, seconds],
        step: number.step() * share,
        decimals: number.decimals,
        axis: None,
        has_degree_sign: false,
        has_minutes: true,
        is_weak: false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn degrees(text: &str) -> Option<(f64, Option<Axis>)> {
        read(&mut Cursor::new(text, 0, 0)).map(|angle| ((angle.degrees * 1e6).round() / 1e6, angle.axis))
    }

    #[test]
    fn every_notation_gives_the_same_angle() {
        for text in ["27.75S", "S 27,75°", "27°45′S", "27 45 00 south", "27d45m00s S", "2745S", "lat: -27.75"] {
            assert_eq!(degrees(text), Some((-27.75, Some(Axis::Latitude))), "{text}");
        }
    }

    #[test]
    fn an_angle_that_contradicts_itself_is_none() {
        assert_eq!(["-86.03E", "lat 86.03W", "27°60′N", "181.5"].map(degrees), [None; 4]);
    }
}
