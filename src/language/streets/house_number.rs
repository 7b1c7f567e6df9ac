//! House numbers as people and maps write them: "127A", "90-43", "10XX".

use std::fmt;
use std::io::Write;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Mark, Word};

const MAX_NUMBER: u32 = 999_999;
/// "10-14" is one building, and "108-777" a flat and a building.
const WIDEST_RANGE: u32 = 20;

/// A house number as it is written, of up to 15 bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HouseNumber([u8; 15]);

impl HouseNumber {
    /// What does not fit is cut off.
    pub(crate) fn new(spelling: impl fmt::Display) -> HouseNumber {
        let mut bytes = [0; 15];
        let _cut = write!(&mut bytes[..], "{spelling}");
        HouseNumber(bytes)
    }

    /// Its digits and letters, such as `127A` or `90-43`.
    pub fn as_str(&self) -> &str {
        self.0.utf8_chunks().next().map_or("", |chunk| chunk.valid().trim_end_matches('\0'))
    }
}

impl fmt::Display for HouseNumber {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for HouseNumber {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for HouseNumber {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for HouseNumber {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<HouseNumber, D::Error> {
        String::deserialize(deserializer).map(HouseNumber::new)
    }
}

/// The figures of a house number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrittenNumber {
    first: u32,
    /// After a hyphen.
    second: Option<u32>,
    /// How many numbers it stands for: 100 for "10XX".
    pub count: u32,
}

impl WrittenNumber {
    pub fn of(first: u32) -> WrittenNumber {
        WrittenNumber { first, second: None, count: 1 }
    }

    /// The number at `words[at]`, and the word after it.
    pub fn read(words: &[Word], at: usize) -> Option<(WrittenNumber, usize)> {
        let is_blank =
            |word: &Word| (1..=3).contains(&word.folded.len()) && word.folded.iter().all(|&byte| byte == b'x');
        let blanked = |first: u32, blank: &Word| {
            let count = 10u32.pow(blank.folded.len() as u32);
            WrittenNumber { first: first.saturating_mul(count).min(MAX_NUMBER), second: None, count }
        };
        let word = words.get(at)?;
        if is_blank(word) && word.is_capitalised() {
            return Some((blanked(0, word), at + 1));
        }
        let mut number = WrittenNumber::of(word.digits.filter(|&first| first <= MAX_NUMBER)?);
        let mut end = at + 1;
        if let Some(next) = words.get(end).filter(|next| next.before == Mark::Hyphen && next.digits.is_some()) {
            number.second = Some(next.digits.filter(|&second| second <= MAX_NUMBER)?);
            end += 1;
        }
        match words.get(end).filter(|next| next.before == Mark::Glued) {
            Some(blank) if is_blank(blank) => Some((blanked(number.first, blank), end + 1)),
            Some(letter) if letter.folded.len() == 1 || &letter.folded[..] == b"bis" => Some((number, end + 1)),
            Some(_) => None,
            None => Some((number, end)),
        }
    }

    /// The hundred numbers that start at it, as in "the 1000 block".
    pub fn block(self) -> WrittenNumber {
        if self.count == 1 { WrittenNumber { first: self.first / 100 * 100, second: None, count: 100 } } else { self }
    }

    /// Whether it can only be a cross street and a house, as "90-43" is in Queens.
    #[allow(dead_code, reason = "toposift-gazetteer calls it")]
    pub fn is_surely_hyphenated(self) -> bool {
        self.second
            .is_some_and(|second| second < 100 && !(self.first + 1..=self.first + WIDEST_RANGE).contains(&second))
    }

    /// Its place in the run of a street's numbers. For several numbers, that of the middle one.
    pub fn value(self, is_street_hyphenated: bool) -> u32 {
        match self.second {
            Some(second) if is_street_hyphenated => self.first * 100 + second.min(99),
            Some(second) if second > self.first + WIDEST_RANGE => second,
            _ => self.first + self.count / 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Words;
    use super::*;

    #[test]
    fn a_number_has_a_place_in_its_street() {
        for (text, expected) in [
            ("127A Main", Some((127, 127, 2))),
            ("90-43", Some((90, 9043, 2))),
            ("10-14", Some((10, 1014, 2))),
            ("108-777", Some((777, 10899, 2))),
            ("10XX", Some((1050, 1050, 2))),
            ("X Main", Some((5, 5, 1))),
            ("23rd", None),
            ("6045551234", None),
        ] {
            let read = WrittenNumber::read(&Vec::from_iter(Words::new(text)), 0);
            assert_eq!(read.map(|(number, end)| (number.value(false), number.value(true), end)), expected, "{text}");
        }
    }

    #[test]
    fn a_long_number_is_cut_between_characters() {
        assert_eq!(HouseNumber::new("12345678901234é").as_str(), "12345678901234");
    }
}
