//! Reads "12 km NNE of": a cursor at a number goes in, and a distance and a bearing come out.
//!
//! The name that follows is the offset's anchor. Finding it is the tagger's job.

use super::cursor::Cursor;
use super::distance::{self, Estimate, MILE_KM};
use super::{Meaning, Phrase, romance};
use crate::geo::Point;
use crate::language::{english, is_any};

/// Further than this, nobody gives a position by distance and bearing.
const MAX_KM: f64 = 5000.0;
const POINTS: [&str; 16] =
    ["n", "nne", "ne", "ene", "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"];
const POINT_DEGREES: f64 = 22.5;

/// How the anchor is joined to the bearing, which says how sure it is that a place follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connector {
    /// "12 km NNE of X"
    Of,
    /// "12 km NNE X"
    Direct,
    /// "4 W X", in miles, which an address resembles.
    Unitless,
}

#[derive(Clone, Copy, Debug)]
pub struct Offset {
    km: Estimate,
    bearing: f64,
    /// How far to either side of the bearing the same words would be used, in degrees.
    spread: f64,
    pub connector: Connector,
}

impl Offset {
    /// The point that it gives from `anchor`, and how far off that may be. The distance starts `from_km` out.
    pub fn displace(&self, anchor: Point, from_km: f64) -> (Point, f64) {
        let km = self.km.value + from_km;
        let sideways = 2.0 * km * (self.spread.to_radians() / 2.0).sin();
        (anchor.destination(self.bearing, km).rounded(), sideways.hypot(self.km.margin))
    }
}

/// The offset whose first digit is at `start`.
pub fn read(start: Cursor) -> Option<Phrase> {
    let mut end = Some(start).filter(Cursor::is_at_start)?;
    let offset = end.attempt(with_unit).or_else(|| end.attempt(in_romance)).or_else(|| unitless(&mut end))?;
    Some(Phrase { span: start.at..end.at, meaning: Meaning::Offset(offset) })
}

/// The offset whose distance is in words, and whose unit starts at `unit`.
pub fn read_spelled(unit: Cursor) -> Option<Phrase> {
    const MOST_WORDS: usize = 6;
    const BETWEEN: &[u8] = b" \r\n-";
    // Most miles are followed by no bearing, and going forward is cheaper than going back.
    let mut after = Some(unit).filter(Cursor::is_at_start)?;
    after.take_word();
    after.space();
    if !after.eat(&["(", "[", ".", ",", "/"]) && bearing(&mut after).is_none() {
        return None;
    }
    let (mut start, mut longest) = (unit, None);
    for _ in 0..MOST_WORDS {
        let word;
        (word, start) = start.word_before(BETWEEN);
        if word.is_empty() {
            break;
        }
        longest = read(start).map(|phrase| (phrase, start)).or(longest);
    }
    // What is left of a number that was not understood would be a wrong distance.
    let (phrase, start) = longest?;
    let (word, at_word) = start.word_before(BETWEEN);
    let word = if is_any(word, "and of") { at_word.word_before(BETWEEN).0 } else { word };
    (!is_any(word, "hundred thousand point third thirds eighth tenth tenths")).then_some(phrase)
}

fn with_unit(cursor: &mut Cursor) -> Option<Offset> {
    let (mut offset, is_lettered) = leg(cursor)?;
    // "3 miles east and 2 miles south of"
    let second = cursor.attempt(|ahead| {
        ahead.eat_word("and").then(|| ahead.space())?;
        leg(ahead).map(|(second, _)| second).filter(|second| (second.bearing - offset.bearing).abs() % 180.0 == 90.0)
    });
    if let Some(second) = second {
        let along = |part: fn(f64) -> f64| -> f64 {
            [offset, second].iter().map(|leg| leg.km.value * part(leg.bearing.to_radians())).sum()
        };
        let (east, north) = (along(f64::sin), along(f64::cos));
        let km = Estimate { value: east.hypot(north), margin: offset.km.margin.hypot(second.km.margin) };
        offset = Offset { km, bearing: east.atan2(north).to_degrees(), spread: POINT_DEGREES / 2.0, ..offset };
    }
    if !cursor.eat_word("of from off") {
        offset.connector = Some(Connector::Direct).filter(|_| is_lettered)?;
    }
    (cursor.is_at_end() && offset.km.value <= MAX_KM).then_some(offset)
}

/// "12 km al norte de", in French, Spanish or Portuguese.
fn in_romance(cursor: &mut Cursor) -> Option<Offset> {
    // These languages set off thousands with a point.
    let start = *cursor;
    let has_three_after = |sign| { start }.number(sign).is_some_and(|it| it.decimals == 3 && it.value >= 1.0);
    let km = cursor.attempt(distance::with_spaced_thousands).or_else(|| distance::read(cursor))?;
    let km = km.times(if has_three_after(b".") { 1000.0 } else { 1.0 });
    // "2,500 km" is two and a half in France, and thousands in Mexico.
    if has_three_after(b",") && km.value >= 1000.0 {
        return None;
    }
    let (bearing, spread) = compass_point(&romance::bearing(cursor)?)?;
    (km.value <= MAX_KM).then_some(Offset { km, bearing, spread, connector: Connector::Of })
}

/// A distance and a bearing, and whether the bearing is in capital letters alone.
fn leg(cursor: &mut Cursor) -> Option<(Offset, bool)> {
    let km = distance::read(cursor)?;
    let (bearing, spread, is_lettered) = bearing(cursor)?;
    Some((Offset { km, bearing, spread, connector: Connector::Of }, is_lettered))
}

fn unitless(cursor: &mut Cursor) -> Option<Offset> {
    let start = *cursor;
    let miles = cursor.number(b".").filter(|miles| miles.whole_digits <= 2 && miles.decimals <= 1)?;
    let letters = cursor.eat_blank().then(|| cursor.take_word())?;
    let (bearing, spread) = compass_point(letters).filter(|_| letters.iter().all(u8::is_ascii_uppercase))?;
    let (before, _) = start.word_before(b" .-#");
    let is_in_column = start.before().ends_with(b"  ");
    // "at 12 N Madison" is how an address is given.
    let is_address = letters.len() < 3 && matches!(before, b"at" | b"to");
    if !is_in_column && (is_address || is_any(before, english::NUMBERED_THINGS))
        || start.rest().starts_with(b"0") && miles.decimals == 0
    {
        return None;
    }
    let connector = if cursor.eat_word("of") { Connector::Direct } else { Connector::Unitless };
    let km = Estimate { value: miles.value, margin: miles.step() / 2.0 }.times(MILE_KM);
    cursor.rest().starts_with(b" ").then_some(Offset { km, bearing, spread, connector })
}

/// The bearing and spread of "NNE" and the like. Only a point of three letters shows that all sixteen were in use.
fn compass_point(letters: &[u8]) -> Option<(f64, f64)> {
    let point = POINTS.iter().position(|point| point.as_bytes().eq_ignore_ascii_case(letters))?;
    Some((point as f64 * POINT_DEGREES, if letters.len() == 3 { POINT_DEGREES / 2.0 } else { POINT_DEGREES }))
}

/// "NNE", "N.E.", "to the north-east", "due west": the bearing, its spread, and whether it is in capitals alone.
fn bearing(cursor: &mut Cursor) -> Option<(f64, f64, bool)> {
    cursor.eat_word("away offshore");
    if cursor.eat_word("to towards toward") {
        cursor.eat_word("the");
    }
    let is_due = cursor.eat_word("due directly");
    cursor.space();
    let mut letters = heapless::Vec::<u8, 3>::new();
    let first = cursor.word();
    let is_lettered = compass_point(first).is_some();
    let mut take_part = |ahead: &mut Cursor| {
        if !letters.is_empty() && !ahead.eat(&["-", "–", "."]) && is_lettered {
            return None;
        }
        if !is_lettered {
            ahead.space();
        }
        let mut word = Some(ahead.take_word()).filter(|word| !word.is_empty())?;
        let mut more = letters.clone();
        if is_lettered {
            more.extend_from_slice(std::mem::take(&mut word)).ok()?;
        }
        while let Some(&initial) = word.first() {
            let starts = |name: &&str| word.get(..name.len()).is_some_and(|head| is_any(head, *name));
            word = &word[["north", "south", "east", "west"].into_iter().find(starts)?.len()..];
            more.push(initial).ok()?;
        }
        letters = more;
        Some(())
    };
    while cursor.attempt(&mut take_part).is_some() {}
    if is_lettered && cursor.rest().starts_with(b". o") {
        cursor.at += 1;
    }
    let (bearing, spread) = compass_point(&letters)?;
    let is_capitals = is_lettered && first.iter().all(u8::is_ascii_uppercase);
    Some((bearing, if is_due { POINT_DEGREES / 2.0 } else { spread }, is_capitals))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bearing_is_as_narrow_as_its_words() {
        for (text, expected) in [
            ("NNE", Some((22.5, 11.25, true))),
            ("N.E.", Some((45.0, 22.5, true))),
            ("to the south-west", Some((225.0, 22.5, false))),
            ("due west", Some((270.0, 11.25, false))),
            ("north-south", None),
            ("Northampton", None),
        ] {
            assert_eq!(bearing(&mut Cursor::new(text, 0, 0)), expected, "{text}");
        }
    }
}
