//! UTM positions: a cursor at a number goes in, and a coordinate comes out.
//!
//! `geo` does the arithmetic. This reads the zone and the two numbers, and tells them from phone and part numbers.

use super::cursor::{Cursor, Number, value_of};
use super::{Coordinate, Meaning, Phrase};
use crate::geo::{Utm, ZoneSuffix};
use crate::language::{english, hemispheres, is_any};

/// What may stand before a zone's number.
const ZONE_WORDS: &str = "utm zone zona huso fuso fuseau";
const EASTING_LABELS: &str = "e easting x";
const NORTHING_LABELS: &str = "n northing y";
/// Both numbers may end in this many zeros because they were rounded.
const MOST_ROUNDED_DIGITS: i32 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    East,
    North,
}

struct Zone {
    number: u8,
    suffix: ZoneSuffix,
    /// Whether its letter is a capital, or its hemisphere a word.
    is_well_spelt: bool,
}

struct Metres {
    easting: Number,
    northing: Number,
    are_labelled: bool,
}

/// The position whose first digit is at `number`.
pub fn read(number: Cursor) -> Option<Phrase> {
    match number.digits().len() {
        1 | 2 => zone_first(number),
        6 | 7 => zone_last(number),
        _ => None,
    }
}

/// "33U 391776 5820073"
fn zone_first(start: Cursor) -> Option<Phrase> {
    let mut end = start;
    let zone = zone(&mut end).filter(|_| separator(&mut end))?;
    let metres = metres(&mut end)?;
    let (word, _) = start.word_before(b" \t\r\n:=\"(");
    let is_named = is_any(word, ZONE_WORDS);
    if !is_named && !start.is_at_start() {
        return None;
    }
    phrase(start, end, &zone, &metres, is_named || is_any(word, english::POSITION_WORDS))
}

/// "391776mE 5820073mN, zone 33U"
fn zone_last(number: Cursor) -> Option<Phrase> {
    let (word, at_word) = number.word_before(b" :=");
    let start = Some(if direction(word).is_some() { at_word } else { number }).filter(Cursor::is_at_start)?;
    let mut end = start;
    let metres = metres(&mut end).filter(|_| separator(&mut end))?;
    let is_named = end.eat_word(ZONE_WORDS);
    // As in "UTM zone".
    end.eat_word(ZONE_WORDS);
    end.eat(&[":"]);
    end.space();
    let zone = zone(&mut end).filter(|_| is_named || metres.are_labelled)?;
    phrase(start, end, &zone, &metres, is_named)
}

fn phrase(start: Cursor, end: Cursor, zone: &Zone, metres: &Metres, is_announced: bool) -> Option<Phrase> {
    let Metres { easting, northing, are_labelled } = *metres;
    let utm = Utm { zone: zone.number, suffix: zone.suffix, easting: easting.value, northing: northing.value };
    let point = utm.point().filter(|_| end.is_at_end())?;
    let is_unmarked = !is_announced && !are_labelled;
    if is_unmarked && !(zone.is_well_spelt && northing.whole_digits >= 6 && utm.is_in_zone(point) && !goes_on(end)) {
        return None;
    }
    let radius_km = step_metres(easting, northing) / 1000.0 / 2f64.sqrt();
    let coordinate = Coordinate { point: point.rounded(), radius_km, is_unmarked };
    Some(Phrase { span: start.at..end.at, meaning: Meaning::Coordinate(coordinate) })
}

fn zone(cursor: &mut Cursor) -> Option<Zone> {
    let digits = Some(cursor.take_digits()).filter(|digits| (1..=2).contains(&digits.len()))?;
    cursor.eat_blank();
    let (suffix, is_well_spelt) = match cursor.take_word() {
        [letter] => (ZoneSuffix::Letter(letter.to_ascii_uppercase()), letter.is_ascii_uppercase()),
        word if is_any(word, "north") || is_any(word, hemispheres::NORTH) => (ZoneSuffix::North, true),
        word if is_any(word, "south") || is_any(word, hemispheres::SOUTH) => (ZoneSuffix::South, true),
        _ => return None,
    };
    Some(Zone { number: value_of(digits) as u8, suffix, is_well_spelt })
}

/// The easting comes first, unless labels say otherwise.
fn metres(cursor: &mut Cursor) -> Option<Metres> {
    let (first, first_label) = measure(cursor).filter(|_| separator(cursor))?;
    let (second, second_label) = measure(cursor)?;
    match (first_label, second_label) {
        (None, None) => Some(Metres { easting: first, northing: second, are_labelled: false }),
        (Some(Direction::East), Some(Direction::North)) => {
            Some(Metres { easting: first, northing: second, are_labelled: true })
        }
        (Some(Direction::North), Some(Direction::East)) => {
            Some(Metres { easting: second, northing: first, are_labelled: true })
        }
        _ => None,
    }
}

/// "391776", "391776mE", "391776.5 m E" or "E: 391776".
fn measure(cursor: &mut Cursor) -> Option<(Number, Option<Direction>)> {
    let prefix = cursor.attempt(|ahead| {
        let found = direction(ahead.take_word())?;
        ahead.eat_blank();
        ahead.eat(&[":", "="]);
        ahead.eat_blank();
        Some(found)
    });
    let number = cursor.number(b".")?;
    let suffix = cursor.attempt(|ahead| {
        ahead.eat_blank();
        if ahead.eat(&["m"]) {
            ahead.eat_blank();
        }
        // "y" is also the "and" of Spanish.
        let word = Some(ahead.take_word()).filter(|word| !is_any(word, "x y"))?;
        direction(word).filter(|&found| prefix.is_none_or(|prefix| prefix == found))
    });
    if suffix.is_none() {
        cursor.attempt(|ahead| {
            ahead.eat_blank();
            (ahead.take_word() == b"m").then_some(())
        });
    }
    Some((number, prefix.or(suffix)))
}

fn direction(word: &[u8]) -> Option<Direction> {
    let labels = [(EASTING_LABELS, Direction::East), (NORTHING_LABELS, Direction::North)];
    labels.into_iter().find(|(spellings, _)| is_any(word, *spellings)).map(|(_, direction)| direction)
}

/// Takes what parts two pieces, and says whether there was anything.
fn separator(cursor: &mut Cursor) -> bool {
    let start = cursor.at;
    cursor.space();
    cursor.eat(&[",", ";", "/", ":"]);
    cursor.space();
    cursor.at > start
}

/// Whether another long number follows on the line, as in a list of phone numbers. An elevation is shorter.
fn goes_on(mut end: Cursor) -> bool {
    end.eat(&[",", ";", "/", "-"]);
    end.eat_blank();
    end.digits().len() >= 6
}

/// What the last digit that is not rounded away counts.
fn step_metres(easting: Number, northing: Number) -> f64 {
    if easting.decimals > 0 || northing.decimals > 0 {
        return easting.step().max(northing.step());
    }
    let mut steps = (1..=MOST_ROUNDED_DIGITS).rev().map(|zeros| 10f64.powi(zeros));
    steps.find(|step| easting.value % step == 0.0 && northing.value % step == 0.0).unwrap_or(1.0)
}
