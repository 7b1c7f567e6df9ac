//! A position in a text, with the small steps that the phrase parsers share. A step that fails does not move it.

use super::digits;
use crate::language::is_any;
use crate::text::{Key, fold_letters};

/// No word that a parser knows is longer.
const MAX_WORD: usize = 24;
/// Enough for a line break and the indent after it.
const MAX_SPACE: usize = 32;
const MAX_DIGITS: usize = 20;

#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    bytes: &'t [u8],
    /// Where the last phrase ended. Nothing before it is read.
    floor: usize,
    pub at: usize,
}

/// A number as it was written.
#[derive(Clone, Copy)]
pub struct Number {
    pub value: f64,
    pub whole_digits: usize,
    pub decimals: usize,
}

impl Number {
    /// What its last digit counts.
    pub fn step(self) -> f64 {
        0.1f64.powi(self.decimals as i32)
    }
}

pub fn value_of(digits: &[u8]) -> f64 {
    digits.iter().fold(0.0, |value, digit| value * 10.0 + f64::from(digit - b'0'))
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str, floor: usize, at: usize) -> Self {
        Cursor { bytes: text.as_bytes(), floor, at }
    }

    pub fn rest(&self) -> &'t [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    pub fn before(&self) -> &'t [u8] {
        self.bytes.get(self.floor..self.at).unwrap_or_default()
    }

    /// Up to `len` bytes before here, whatever phrases they are part of.
    pub fn context_before(&self, len: usize) -> &'t [u8] {
        self.bytes.get(self.at.saturating_sub(len)..self.at).unwrap_or_default()
    }

    pub fn moved_back(self, len: usize) -> Self {
        Cursor { at: self.at.saturating_sub(len).max(self.floor), ..self }
    }

    /// Runs `step`, and goes back if it fails.
    pub fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = step(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    fn run(&self, most: usize, belongs: impl Fn(&u8) -> bool) -> &'t [u8] {
        let rest = self.rest();
        &rest[..rest.iter().take(most).take_while(|byte| belongs(byte)).count()]
    }

    pub fn digits(&self) -> &'t [u8] {
        self.run(MAX_DIGITS, u8::is_ascii_digit)
    }

    pub fn take_digits(&mut self) -> &'t [u8] {
        let digits = self.digits();
        self.at += digits.len();
        digits
    }

    /// The ASCII letters that start here, or none if they are only the start of a word such as "São".
    pub fn word(&self) -> &'t [u8] {
        let word = self.run(MAX_WORD, u8::is_ascii_alphabetic);
        if self.rest().get(word.len()).is_some_and(starts_accented_letter) { &[] } else { word }
    }

    pub fn take_word(&mut self) -> &'t [u8] {
        let word = self.word();
        self.at += word.len();
        word
    }

    /// Takes a word of Latin letters, after any space, and gives it in lower case and without accents.
    pub fn take_folded_word(&mut self) -> Option<Key> {
        self.attempt(|ahead| {
            ahead.space();
            let mut rest = ahead.rest();
            while let [b'a'..=b'z' | b'A'..=b'Z', after @ ..] | [0xc3, _, after @ ..] = rest
                && ahead.rest().len() - rest.len() < MAX_WORD
            {
                rest = after;
            }
            let word = str::from_utf8(&ahead.rest()[..ahead.rest().len() - rest.len()]).ok()?;
            ahead.at += word.len();
            let mut folded = Key::new();
            fold_letters(word, &mut folded)?;
            Some(folded).filter(|folded| !folded.is_empty())
        })
    }

    /// Takes one of the space-separated `words`, after any space.
    pub fn eat_word(&mut self, words: &str) -> bool {
        self.attempt(|ahead| {
            ahead.space();
            is_any(ahead.take_word(), words).then_some(())
        })
        .is_some()
    }

    /// Takes the first of `signs` that stands here.
    pub fn eat(&mut self, signs: &[&str]) -> bool {
        let found = signs.iter().find(|sign| self.rest().starts_with(sign.as_bytes()));
        self.at += found.map_or(0, |sign| sign.len());
        found.is_some()
    }

    /// Takes one space that does not break the line.
    pub fn eat_blank(&mut self) -> bool {
        self.eat(&[" ", "\u{a0}", "\u{202f}", "\u{2009}"])
    }

    /// Takes white space, but no empty line, and says whether there was any.
    pub fn space(&mut self) -> bool {
        let start = self.at;
        let mut has_wrapped = false;
        while self.at - start < MAX_SPACE {
            match self.rest().first() {
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                Some(b'\n') if !has_wrapped => {
                    self.at += 1;
                    has_wrapped = true;
                }
                Some(0x80..) if self.eat_blank() => {}
                _ => break,
            }
        }
        self.at > start
    }

    /// Takes digits of any script, and gives their value and their count.
    fn figures(&mut self) -> (f64, usize) {
        let (mut value, mut count) = (0.0, 0);
        while let Some((digit, len)) = digits::first(self.rest()).filter(|_| count < MAX_DIGITS) {
            (value, count) = (value * 10.0 + f64::from(digit), count + 1);
            self.at += len;
        }
        (value, count)
    }

    /// Takes digits of any script, with decimals after one of `points` or Arabic's own.
    pub fn number(&mut self, points: &[u8]) -> Option<Number> {
        let (value, whole_digits) =
            self.attempt(|ahead| Some(ahead.figures()).filter(|(_, count)| (1..=8).contains(count)))?;
        let mut number = Number { value, whole_digits, decimals: 0 };
        let fraction = self.attempt(|ahead| {
            match ahead.rest().first() {
                Some(point) if points.contains(point) => ahead.at += 1,
                _ => ahead.eat(&digits::DECIMAL_POINTS).then_some(())?,
            }
            Some(ahead.figures()).filter(|&(_, count)| count > 0)
        });
        if let Some((value, decimals)) = fraction {
            number.decimals = decimals;
            number.value += value * number.step();
        }
        Some(number)
    }

    /// Takes an unsigned number in any form that a program may write, such as "1E-5", and the white space around it.
    ///
    /// Its value is the nearest to its digits. It counts as one digit, with one decimal unless it is whole.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn exact_number(&mut self) -> Option<Number> {
        let rest = str::from_utf8(self.rest()).ok()?;
        let from_figures = rest.trim_start();
        let after = from_figures.trim_start_matches(|c: char| c.is_ascii_digit() || ".E+-".contains(c));
        let figures = &from_figures[..from_figures.len() - after.len()];
        let value = figures.parse().ok().filter(|value: &f64| value.is_finite() && value.is_sign_positive())?;
        self.at += rest.len() - after.trim_start().len();
        Some(Number { value, whole_digits: 1, decimals: usize::from(value.fract() != 0.0) })
    }

    /// The word that ends here or just before some of `signs`, and a cursor at its start.
    pub fn word_before(&self, signs: &[u8]) -> (&'t [u8], Self) {
        let gap = self.before().iter().rev().take(MAX_SPACE).take_while(|byte| signs.contains(byte)).count();
        let before = self.moved_back(gap).before();
        let len = before.iter().rev().take(MAX_WORD).take_while(|byte| byte.is_ascii_alphabetic()).count();
        (&before[before.len() - len..], self.moved_back(gap + len))
    }

    /// Whether what starts here is no tail of a word, a number, a date or a code.
    pub fn is_at_start(&self) -> bool {
        match self.before() {
            // A link's escaped ":", ";" or "=".
            [.., b'%', b'3', b'A' | b'B' | b'D' | b'a' | b'b' | b'd'] => true,
            [.., last] if last.is_ascii_alphanumeric() || b"_$".contains(last) => false,
            [.., b'0'..=b'9', b'.' | b',' | b':' | b'/' | b'-'] | [.., b' ', b'.'] | [b'.'] => false,
            before if digits::ends_in_point(before) => false,
            [.., first, _] => !starts_accented_letter(first),
            _ => true,
        }
    }

    /// Whether what ends here is no head of a word, a number or a code.
    pub fn is_at_end(&self) -> bool {
        match self.rest() {
            [next, ..] if next.is_ascii_alphanumeric() || *next == b'_' || starts_accented_letter(next) => false,
            [b'.', b'0'..=b'9', ..] => false,
            _ => true,
        }
    }
}

/// Whether `byte` starts a Latin letter beyond ASCII in UTF-8.
fn starts_accented_letter(byte: &u8) -> bool {
    matches!(byte, 0xc3..=0xc9 | 0xe1)
}
