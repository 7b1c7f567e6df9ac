//! MGRS and USNG references, and Maidenhead locators: a cursor at a number goes in, and a coordinate comes out.
//!
//! `geo` does the arithmetic. This tells them from dates, call signs and part numbers, which look much the same.

use super::cursor::{Cursor, value_of};
use super::{Coordinate, Meaning, Phrase};
use crate::geo::{GridReference, maidenhead};
use crate::language::is_any;

const GRID_WORDS: &str = "grid gridsquare square locator loc qth qra maidenhead mgrs usng ref reference";
/// What follows a day or an hour.
const CALENDAR: &str = "jan feb mar apr may jun jul aug sep oct nov dec gmt utc est edt cst cdt mst mdt pst pdt";
/// What follows a number in a code such as "CH47th" or "PM10ug".
const NUMBER_ENDINGS: &str = "st nd rd th am pm km mm cm kg mg ug ml ft hr";

/// The reference whose first digit is at `number`.
pub fn read(number: Cursor) -> Option<Phrase> {
    let at = |start: Cursor, parse: fn(&mut Cursor) -> Option<Coordinate>| {
        let mut end = Some(start).filter(Cursor::is_at_start)?;
        let coordinate = parse(&mut end).filter(|_| end.is_at_end())?;
        Some(Phrase { span: start.at..end.at, meaning: Meaning::Coordinate(coordinate) })
    };
    at(number, military).or_else(|| at(number.moved_back(2), locator))
}

fn is_announced(start: Cursor) -> bool {
    let (word, at_word) = start.word_before(b" \t\r\n:=\"(>.");
    is_any(if is_any(word, "is") { at_word.word_before(b" ").0 } else { word }, GRID_WORDS)
}

fn military(cursor: &mut Cursor) -> Option<Coordinate> {
    let start = *cursor;
    let zone = Some(cursor.take_digits()).filter(|zone| zone.len() <= 2)?;
    let is_band_apart = cursor.eat_blank();
    let (letters, is_one_word) = match *cursor.take_word() {
        [band, column, row] => ([band, column, row], true),
        [band] if cursor.space() => match *cursor.take_word() {
            [column, row] => ([band, column, row], false),
            _ => return None,
        },
        _ => return None,
    };
    cursor.space();
    let first = cursor.take_digits();
    let next_group = |ahead: &mut Cursor| {
        let digits = ahead.space().then(|| ahead.take_digits());
        digits.filter(|digits| !digits.is_empty()).map(|digits| (digits.len(), value_of(digits)))
    };
    // Six digits or more are both halves, so a number after them is something else.
    let second = if first.len() <= 5 { cursor.attempt(next_group) } else { None };
    let (len, easting, northing) = match second {
        Some((len, northing)) if len == first.len() => (len, value_of(first), northing),
        None if first.len().is_multiple_of(2) => {
            let (easting, northing) = first.split_at(first.len() / 2);
            (easting.len(), value_of(easting), value_of(northing))
        }
        _ => return None,
    };
    let following = next_group(&mut { *cursor }).map(|(len, _)| len);
    // "59 49 40 13" and "594911 401311" go on, so what was read is not what was meant.
    let is_cut_short = following == Some(first.len()) && (len == 2 || second.is_none());
    let least_len = match is_one_word {
        true if is_any(letters, CALENDAR) => 5,
        _ if is_announced(start) => 2,
        _ if letters.iter().any(u8::is_ascii_lowercase) => 4 + usize::from(is_band_apart),
        true => 3 + usize::from(is_band_apart),
        false => 2 + usize::from(is_band_apart),
    };
    if !(least_len..=5).contains(&len) || is_cut_short {
        return None;
    }
    let side = 10f64.powi(5 - len as i32);
    let [band, column, row] = letters.map(|letter| letter.to_ascii_uppercase());
    let (easting, northing) = ((easting + 0.5) * side, (northing + 0.5) * side);
    let point = GridReference { zone: value_of(zone) as u8, band, column, row, easting, northing }.point()?;
    Some(Coordinate { point: point.rounded(), radius_km: side / 1000.0 / 2f64.sqrt(), is_unmarked: false })
}

fn locator(cursor: &mut Cursor) -> Option<Coordinate> {
    let start = *cursor;
    let len = start.rest().iter().take(12).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let code = &start.rest()[..len];
    let (point, radius_km) = maidenhead(code)?;
    cursor.at += len;
    // "FN31pr" is how only locators are written. "GB70RS" may be a call sign or a postcode.
    let has_its_case = matches!(code, [b'A'..=b'Z', b'A'..=b'Z', _, _, b'a'..=b'z', b'a'..=b'z', ..]);
    let is_in_link = matches!(start.before(), [.., b'/' | b'@' | b'#' | b'-' | b'=']);
    let is_announced = is_announced(start);
    (is_announced || has_its_case && !is_in_link && !is_any(&code[4..6], NUMBER_ENDINGS)).then_some(Coordinate {
        point: point.rounded(),
        radius_km,
        is_unmarked: !is_announced,
    })
}
