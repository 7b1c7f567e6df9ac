//! Reads the number in a street's name, in digits or in words: "23rd", "twenty third", "vinte e quatro".

use std::io::Write;

use super::{Mark, Role, Word};
use crate::text::Key;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: u32,
    pub is_ordinal: bool,
    /// The word after it.
    pub end: usize,
}

impl Number {
    /// Its part of a key. The full stop keeps "1 2" from spelling 12.
    pub fn key(self) -> Key {
        let mut digits = [0; 11];
        let mut room = &mut digits[..];
        let _a_u32_fits = write!(room, "{}.", self.value);
        let unused = room.len();
        digits[..digits.len() - unused].iter().copied().collect()
    }
}

/// The longest number that starts at `words[at]`.
pub fn number_at(words: &[Word], at: usize) -> Option<Number> {
    let first = words.get(at)?;
    if let Some(value) = first.digits {
        let is_ordinal =
            words.get(at + 1).is_some_and(|next| next.before == Mark::Glued && next.has(Role::OrdinalEnding));
        return Some(Number { value, is_ordinal, end: at + 1 + usize::from(is_ordinal) });
    }
    let spoken = |at: usize| {
        let word = words.get(at).filter(|word| word.senses.number != 0)?;
        Some(Number { value: word.senses.number, is_ordinal: word.has(Role::Ordinal), end: at + 1 })
    };
    let mut number = spoken(at)?;
    while !number.is_ordinal {
        let next_at = number.end + usize::from(words.get(number.end).is_some_and(|word| word.has(Role::And)));
        let Some(next) = spoken(next_at).filter(|_| words[number.end..=next_at].iter().all(Word::goes_on)) else {
            break;
        };
        let value = match (number.value, next.value) {
            (ones @ 1..10, 100) if next_at == number.end => ones * 100,
            // "One twenty fifth"
            (ones @ 1..10, tens @ 10..100) if next_at == number.end => ones * 100 + tens,
            (hundreds, rest @ 1..100) if hundreds % 100 == 0 => hundreds + rest,
            (tens, ones @ 1..10) if tens % 10 == 0 => tens + ones,
            _ => break,
        };
        number = Number { value, ..next };
    }
    Some(number)
}

#[cfg(test)]
mod tests {
    use super::super::Words;
    use super::*;

    #[test]
    fn a_number_is_read_in_digits_or_in_words() {
        for (text, expected) in [
            ("23rd St", Some((23, true, 2))),
            ("08 St", Some((8, false, 1))),
            ("twenty-third", Some((23, true, 2))),
            ("one hundred and twenty fifth", Some((125, true, 5))),
            ("one twenty fifth", Some((125, true, 3))),
            ("vinte e quatro de maio", Some((24, false, 3))),
            ("seventh and eighth", Some((7, true, 1))),
            ("two three", Some((2, false, 1))),
            ("street", None),
        ] {
            let number = number_at(&Vec::from_iter(Words::new(text)), 0);
            assert_eq!(number.map(|number| (number.value, number.is_ordinal, number.end)), expected, "{text}");
        }
        assert_eq!(&Number { value: u32::MAX, is_ordinal: false, end: 0 }.key()[..], b"4294967295.");
    }
}
