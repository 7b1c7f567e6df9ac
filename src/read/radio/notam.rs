//! Notices to airmen in ICAO's form (Annex 15), whose Q-line ends in a point and a radius in nautical miles.

use chrono::NaiveDateTime;

use crate::read::geometry::{GeometryError, Shapes};
use crate::read::source::ItemList;
use crate::record::alert::{CANCELLED, SUPERSEDED};
use crate::record::geometry::Shape;
use crate::record::{Envelope, Record, time};

const KM_A_NAUTICAL_MILE: f64 = 1.852;
/// The radius of a notice for a whole region.
const EVERYWHERE: f64 = 999.0;

/// Where item `letter` starts, as "B)".
fn start_of(text: &str, letter: char) -> Option<usize> {
    let opens_a_word = |at: usize| text[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || c == '(');
    text.match_indices(')')
        .filter_map(|(at, _)| Some(text[..at].strip_suffix(letter)?.len()))
        .find(|&at| opens_a_word(at))
}

/// An item's value, up to the first of the `later` items.
fn item<'t>(text: &'t str, letter: char, later: &str) -> Option<&'t str> {
    let rest = &text[start_of(text, letter)? + 2..];
    Some(rest[..later.chars().filter_map(|letter| start_of(rest, letter)).min().unwrap_or(rest.len())].trim())
}

/// `5129N00028W005`
fn circle(spelling: &str) -> Option<Shape> {
    let number = |range| {
        spelling
            .get(range)
            .filter(|digits: &&str| digits.bytes().all(|byte| byte.is_ascii_digit()))?
            .parse::<f64>()
            .ok()
    };
    let angle = |degrees, minutes, letter: usize, [plus, minus]: [u8; 2]| {
        let size = ((number(degrees)? + number(minutes).filter(|&minutes| minutes < 60.0)? / 60.0) * 1e6).round() / 1e6;
        let letter = *spelling.as_bytes().get(letter)?;
        (letter == plus).then_some(size).or((letter == minus).then_some(-size))
    };
    let centre = [angle(5..8, 8..10, 10, *b"EW").filter(|lon| lon.abs() <= 180.0)?, angle(0..2, 2..4, 4, *b"NS")?];
    let miles = if spelling.len() == 11 { 0.0 } else { number(11..14)?.min(EVERYWHERE) };
    Shape::circle(centre, (miles * KM_A_NAUTICAL_MILE * 1e3).round() / 1e3).ok()
}

fn instant(item: Option<&str>) -> Option<String> {
    Some(time::spelt(NaiveDateTime::parse_from_str(item?, "%y%m%d%H%M").ok()?.and_utc()))
}

/// Whether a line starts as `A0123/24 NOTAMN` does.
pub fn opens(line: &str) -> bool {
    let mut words = line.trim_start().trim_start_matches('(').split_whitespace();
    words.next().is_some_and(|number| number.contains('/'))
        && matches!(words.next(), Some("NOTAMN" | "NOTAMR" | "NOTAMC"))
}

/// Fills in a record whose text is one notice, or only its Q-line. Item E is then its text.
pub fn read(record: &mut Record, found: &mut ItemList) {
    let text = &record.text;
    let Some(start) = text.contains("Q)").then(|| start_of(text, 'Q')).flatten() else { return };
    let qualifiers: Vec<_> = item(text, 'Q', "ABE").unwrap_or_default().splitn(8, '/').map(str::trim).collect();
    let [region, code, .., place] = qualifiers[..] else { return };
    if qualifiers.len() != 8
        || !code.starts_with('Q')
        || region.len() != 4
        || start_of(&text[start + 2..], 'Q').is_some()
    {
        return;
    }
    let (place, after_place) = place.split_once(char::is_whitespace).unwrap_or((place, ""));
    let shape = circle(place).map(|circle| vec![circle]).ok_or(GeometryError::Unreadable("NOTAM's Q-line"));
    record.geometry = found.geometry(if place.is_empty() { Shapes::default() } else { Shapes::of(shape) });

    // Each country numbers its own: "A0123/24 NOTAMR A0101/24".
    let heading: Vec<_> = text[..start].split_whitespace().map(|word| word.trim_start_matches('(')).collect();
    let subject = |number: &str| format!("notam {region} {number}");
    let mut envelope = Envelope::new("notam").with("region", region).with("code", code);
    if let Some(at) = heading.iter().position(|word| word.starts_with("NOTAM")).filter(|&at| at > 0) {
        let (alert, number) = (&mut record.alert, heading[at - 1]);
        let (msg_type, fate) = match heading[at] {
            "NOTAMC" => ("Cancel", Some(CANCELLED)),
            "NOTAMR" => ("Update", Some(SUPERSEDED)),
            _ => ("Alert", None),
        };
        (alert.msg_type, alert.subjects) = (Some(msg_type.into()), vec![subject(number)]);
        alert.follows_up.extend(heading.get(at + 1).map(|earlier| subject(earlier)).zip(fate));
        envelope = envelope.with("number", number);
    }
    record.envelope = envelope.with("location", item(text, 'A', "BCDE").unwrap_or_default());
    record.time = instant(item(text, 'B', "CDE")).or(record.time.take());
    // One whose end is "EST" lasts until it is replaced or cancelled, and so has no expiry.
    record.alert.expires = instant(item(text, 'C', "DE"));
    record.text = item(text, 'E', "FG").unwrap_or(after_place.trim()).into();
}
