//! A distance with its unit goes in, and kilometres come out, with a margin for how it was rounded: "12 km", "1 1/2
//! miles", "10 to 15 nm", "twenty-five miles", "185 miles (298 km)".

use super::cursor::{Cursor, value_of};
use super::romance;
use crate::language::{english, is_any};

pub const MILE_KM: f64 = 1.609_344;
const NAUTICAL_MILE_KM: f64 = 1.852;
/// A smaller number of "m" may as well be miles.
const LEAST_METRES: f64 = 50.0;

/// A quantity, and how far from it the truth may be for the way in which it was rounded.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub margin: f64,
}

impl Estimate {
    /// A whole number that ends in a zero was probably rounded to tens, or more.
    pub fn whole(value: f64) -> Estimate {
        Estimate { value, margin: if value % 10.0 == 0.0 { (value / 20.0).max(5.0).min(value / 4.0) } else { 0.5 } }
    }

    pub fn times(self, factor: f64) -> Estimate {
        Estimate { value: self.value * factor, margin: self.margin * factor }
    }
}

/// A distance in kilometres. Where it is given again in another unit, the first counts: the second is a conversion.
pub fn read(cursor: &mut Cursor) -> Option<Estimate> {
    let km = measure(cursor)?;
    cursor.attempt(|ahead| {
        ahead.space();
        let is_bracketed = ahead.eat(&["(", "["]);
        (is_bracketed || ahead.eat(&["...", "…", "/", ","]) | ahead.eat_word("or")).then_some(())?;
        ahead.eat_word("about roughly");
        for _ in 0..2 {
            ahead.space();
            measure(ahead).filter(|again| (0.5..2.0).contains(&(again.value / km.value)))?;
            if !ahead.eat(&[";"]) {
                break;
            }
        }
        ahead.space();
        (ahead.eat(&[")", "]", "...", ","]) || !is_bracketed).then_some(())
    });
    Some(km)
}

fn measure(cursor: &mut Cursor) -> Option<Estimate> {
    let start = *cursor;
    let low = amount(cursor)?;
    let high = cursor.attempt(|ahead| {
        let is_spaced = ahead.space();
        let is_dash = ahead.eat(&["-", "–"]);
        (is_dash || ahead.eat_word("to or")).then(|| ahead.space())?;
        // In "M 3.6 - 15 km W of X" and "Update 3 - 12 km W of X" the dash parts two figures, and makes no range.
        let is_parted = is_dash && is_spaced && !is_any(start.word_before(b" .").0, english::HEDGES);
        amount(ahead).filter(|high| !is_parted && high.value > low.value && high.value <= low.value * 5.0)
    });
    let amount = high.map_or(low, |high| {
        let margin = (high.value - low.value) / 2.0;
        Estimate { value: low.value + margin, margin }
    });
    in_km(amount, cursor)
}

/// "1 200 km", as French writes it. In English the first figure would as likely be a road's number.
pub fn with_spaced_thousands(cursor: &mut Cursor) -> Option<Estimate> {
    let thousands = Some(cursor.take_digits()).filter(|digits| (1..=2).contains(&digits.len()))?;
    let rest = cursor.eat(&[" "]).then(|| cursor.take_digits()).filter(|digits| digits.len() == 3)?;
    in_km(Estimate::whole(value_of(thousands) * 1000.0 + value_of(rest)), cursor)
}

/// Takes the unit that follows `amount`.
fn in_km(amount: Estimate, cursor: &mut Cursor) -> Option<Estimate> {
    cursor.eat(&["-"]);
    cursor.space();
    if let Some(km) = cursor.attempt(romance::unit_km) {
        return Some(amount.times(km));
    }
    let word = cursor.take_word();
    let km = match word.first()?.to_ascii_lowercase() {
        b'k' if is_any(word, "km kms kilometre kilometres kilometer kilometers") => 1.0,
        b'm' if is_any(word, "mi mile miles") => MILE_KM,
        b'm' if is_any(word, "metres meters") || is_any(word, "m") && amount.value >= LEAST_METRES => 0.001,
        b's' if is_any(word, "statute") && cursor.eat_word("mile miles") => MILE_KM,
        b'n' if is_any(word, "nm nmi") => NAUTICAL_MILE_KM,
        b'n' if is_any(word, "nautical") && cursor.eat_word("mile miles") => NAUTICAL_MILE_KM,
        b'y' if is_any(word, "yd yds yards") => 0.000_914_4,
        b'f' if is_any(word, "ft feet") => 0.000_304_8,
        _ => return None,
    };
    // The full stop of an abbreviation, unless the next word could start a sentence.
    if word.len() <= 3
        && matches!(
            cursor.rest(),
            [b'.', b' ', b'a'..=b'z' | b'(', ..] | [b'.', b' ', _, b'A'..=b'Z' | b' ' | b'.', ..]
        )
    {
        cursor.at += 1;
    }
    Some(amount.times(km))
}

fn amount(cursor: &mut Cursor) -> Option<Estimate> {
    if let Some(part) = cursor.attempt(fraction) {
        cursor.attempt(|ahead| {
            ahead.eat_word("of");
            ahead.eat_word("a").then_some(())
        });
        return Some(Estimate { value: part, margin: part / 2.0 });
    }
    let whole = cursor.attempt(figures).or_else(|| spelled(cursor).map(Estimate::whole))?;
    let part = cursor.attempt(|ahead| {
        ahead.eat_word("and");
        ahead.eat_blank();
        fraction(ahead)
    });
    Some(part.map_or(whole, |part| Estimate { value: whole.value + part, margin: 0.25 }))
}

fn fraction(cursor: &mut Cursor) -> Option<f64> {
    if let [above @ b'1'..=b'7', b'/', below @ b'2'..=b'8', ..] = *cursor.rest() {
        cursor.at += 3;
        return (above < below).then(|| value_of(&[above]) / value_of(&[below]));
    }
    if let Some((_, value)) = [("¼", 0.25), ("½", 0.5), ("¾", 0.75)].into_iter().find(|(sign, _)| cursor.eat(&[sign]))
    {
        return Some(value);
    }
    cursor.word().first()?;
    let count = if cursor.eat_word("three") { 3.0 } else { 1.0 };
    cursor.eat_word("a one");
    cursor.eat(&["-"]);
    let parts = [("half", 2.0), ("quarter quarters", 4.0)].into_iter().find(|(word, _)| cursor.eat_word(word));
    parts.map(|(_, parts)| count / parts).filter(|&part| part < 1.0)
}

/// "1,200" has a separator of thousands, and "4,5" a decimal comma.
fn figures(cursor: &mut Cursor) -> Option<Estimate> {
    let mut after_digits = *cursor;
    let thousands = after_digits.take_digits();
    let has_thousands = after_digits.eat(&[",", "\u{a0}", "\u{202f}"]) && after_digits.digits().len() == 3;
    if has_thousands {
        *cursor = after_digits;
    }
    let number = cursor.number(b".,").filter(|_| !thousands.is_empty())?;
    let value = number.value + if has_thousands { value_of(thousands) * 1000.0 } else { 0.0 };
    Some(if number.decimals == 0 { Estimate::whole(value) } else { Estimate { value, margin: number.step() / 2.0 } })
}

fn spelled(cursor: &mut Cursor) -> Option<f64> {
    let first = if cursor.eat_word("a") { 1.0 } else { under_a_hundred(cursor)? };
    let scales = [("hundred", 100.0), ("thousand", 1000.0), ("dozen", 12.0)];
    let Some((_, scale)) = scales.into_iter().find(|(word, _)| cursor.eat_word(word)) else { return Some(first) };
    let rest = cursor.attempt(|ahead| {
        ahead.eat_word("and");
        under_a_hundred(ahead)
    });
    Some(first * scale + rest.unwrap_or(0.0))
}

fn under_a_hundred(cursor: &mut Cursor) -> Option<f64> {
    let count = |ahead: &mut Cursor, words: &str| {
        ahead.eat(&["-"]);
        ahead.space();
        let word = Some(ahead.take_word()).filter(|word| word.len() > 2)?;
        words.split(' ').position(|known| known.as_bytes().eq_ignore_ascii_case(word)).map(|at| (at + 1) as f64)
    };
    let tens = cursor.attempt(|ahead| count(ahead, english::TENS));
    let ones = cursor.attempt(|ahead| count(ahead, english::ONES).filter(|&ones| tens.is_none() || ones < 10.0));
    tens.or(ones).map(|_| tens.unwrap_or(0.0) * 10.0 + ones.unwrap_or(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distance_comes_with_the_margin_of_its_rounding() {
        for (text, km, margin) in [
            ("12 km", 12.0, 0.5),
            ("4,5 km", 4.5, 0.05),
            ("1,200 km", 1200.0, 60.0),
            ("10 to 15 km", 12.5, 2.5),
            ("1 1/2 miles", 1.5 * MILE_KM, 0.25 * MILE_KM),
            ("twenty-five nautical miles", 25.0 * NAUTICAL_MILE_KM, 0.5 * NAUTICAL_MILE_KM),
            ("185 miles (298 km)", 185.0 * MILE_KM, 0.5 * MILE_KM),
        ] {
            let mut cursor = Cursor::new(text, 0, 0);
            let found = read(&mut cursor).unwrap();
            assert!((found.value - km).abs() < 1e-9 && (found.margin - margin).abs() < 1e-9, "{text}: {found:?}");
            assert_eq!(cursor.at, text.len(), "{text}");
        }
        assert!(["12 people", "5 m"].iter().all(|text| read(&mut Cursor::new(text, 0, 0)).is_none()));
    }
}
