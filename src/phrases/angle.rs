//! The one reader of degrees, minutes and seconds: a latitude or a longitude goes in, and its degrees come out.
//!
//! `read` takes one out of prose, with its label and hemisphere. `magnitude_of_field` takes a cell or an argument.

use std::fmt;

use super::cursor::{Cursor, Number};
use crate::language::{english, hemispheres, is_any};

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
    /// Whether only the letter O gives its hemisphere. It is then taken for west, and may be east.
    pub is_east_or_west: bool,
}

/// Which names of hemispheres are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Languages {
    English,
    All,
}

/// A hemisphere, as a text names it.
#[derive(Clone, Copy)]
struct Side {
    axis: Axis,
    sign: f64,
    is_letter_o: bool,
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

fn english_side(word: &[u8]) -> Option<Side> {
    hemisphere(word).map(|(axis, sign)| Side { axis, sign, is_letter_o: false })
}

/// All but "O" need a degree sign, since "sur", "est" and "L" follow other numbers too.
fn foreign_side(word: &[u8], has_degree_sign: bool) -> Option<Side> {
    if word == b"O" {
        return Some(Side { axis: Axis::Longitude, sign: -1.0, is_letter_o: true });
    }
    if !has_degree_sign || matches!(word, [letter] if letter.is_ascii_lowercase()) {
        return None;
    }
    let sides = [
        (hemispheres::NORTH, Axis::Latitude, 1.0),
        (hemispheres::SOUTH, Axis::Latitude, -1.0),
        (hemispheres::EAST, Axis::Longitude, 1.0),
        (hemispheres::WEST, Axis::Longitude, -1.0),
    ];
    let (_, axis, sign) = sides.into_iter().find(|(names, ..)| is_any(word, *names))?;
    Some(Side { axis, sign, is_letter_o: false })
}

/// The angle that starts at `cursor`.
pub fn read(cursor: &mut Cursor, languages: Languages) -> Option<Angle> {
    let labelled = cursor.attempt(|ahead| {
        let axis = label(ahead.take_word())?;
        for signs in [&["\"", "'", "."][..], &[":", "="], &["\"", "'"]] {
            ahead.eat(signs);
            ahead.space();
        }
        Some(axis)
    });
    let side_named = |word: &[u8], has_degree_sign: bool| {
        let is_possible = |side: &Side| languages == Languages::All && labelled.is_none_or(|axis| axis == side.axis);
        english_side(word).or_else(|| foreign_side(word, has_degree_sign).filter(is_possible))
    };
    let prefix = cursor.attempt(|ahead| {
        let found = side_named(Some(ahead.take_word()).filter(|word| word.len() == 1)?, false)?;
        ahead.eat(&[":"]);
        ahead.eat_blank();
        Some(found)
    });
    let is_negative = cursor.eat(&MINUS);
    cursor.eat(&["+"]);
    // A comma is a decimal point only where a mark, a label or a hemisphere goes with the number: "27,71°N".
    let mut angle = cursor
        .attempt(|ahead| {
            let angle = magnitude(ahead, |at| at.number(b".,"))?;
            let is_introduced = labelled.is_some() || prefix.is_some();
            let has_suffix = || suffix(&mut { *ahead }, |word| side_named(word, false)).is_some();
            (angle.has_degree_sign || is_introduced || has_suffix()).then_some(angle)
        })
        .or_else(|| magnitude(cursor, |at| at.number(b".")))?;

    let has_degree_sign = angle.has_degree_sign;
    let take_suffix = |cursor: &mut Cursor| suffix(cursor, |word| side_named(word, has_degree_sign));
    // Mariners put the decimals after the mark: "46°33',5N".
    if has_degree_sign
        && angle.decimals == 0
        && let Some(fraction) = cursor.attempt(|ahead| {
            let is_after_mark = !ahead.before().last()?.is_ascii_digit() && ahead.eat(&[",", "."]);
            let fraction = ahead.number(b"").filter(|_| is_after_mark)?;
            take_suffix(&mut { *ahead }).filter(|_| prefix.is_none() && angle.has_minutes).map(|_| fraction)
        })
    {
        angle.decimals = fraction.whole_digits;
        angle.step *= 0.1f64.powi(fraction.whole_digits as i32);
        angle.degrees += fraction.value * angle.step;
    }

    let before_suffix = *cursor;
    let side = prefix.or_else(|| take_suffix(cursor));
    let is_glued_capital = cursor.at == before_suffix.at + 1 && before_suffix.word().iter().all(u8::is_ascii_uppercase);
    angle.is_weak &= labelled.is_none() && !is_glued_capital;
    if let Some(Side { axis, sign, .. }) = side {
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
    angle.degrees *= side.map_or(if is_negative { -1.0 } else { 1.0 }, |side| side.sign);
    angle.axis = side.map(|side| side.axis).or(labelled);
    angle.is_east_or_west = side.is_some_and(|side| side.is_letter_o) && !is_negative;
    Some(angle)
}

/// Takes the hemisphere that follows a number.
fn suffix(cursor: &mut Cursor, side_named: impl FnOnce(&[u8]) -> Option<Side>) -> Option<Side> {
    cursor.attempt(|ahead| {
        // NMEA sentences set the hemisphere off with a comma.
        if !matches!(ahead.rest(), [b',', b'N' | b'S' | b'E' | b'W', b',' | b'*', ..] | [b',', b'E' | b'W'])
            || !ahead.eat(&[","])
        {
            ahead.space();
        }
        let found = side_named(ahead.take_word())?;
        ahead.eat(&DEGREE_SIGNS[..2]);
        Some(found)
    })
}

/// The degrees of a field that holds nothing else, with no sign or hemisphere: `12.5` or `12°30'0"`.
///
/// A program may have written it, so each of its numbers may be any decimal, and none loses a digit.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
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
        is_east_or_west: false,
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
    let Side { axis, .. } = suffix(&mut after, english_side).filter(|_| is_glued_capital)?;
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
        is_east_or_west: false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn degrees(text: &str) -> Option<(f64, Option<Axis>)> {
        read(&mut Cursor::new(text, 0, 0), Languages::All)
            .map(|angle| ((angle.degrees * 1e6).round() / 1e6, angle.axis))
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
