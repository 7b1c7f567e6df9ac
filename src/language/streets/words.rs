//! A text goes in, and its words and numbers come out, each with the punctuation before it and what it can mean.

use std::ops::Range;

use super::lexicon::{Role, Senses, senses};
use crate::text::{Case, Class, Gap, Key, Tokens, fold_letters};

/// What stands between a word and the one before it. Of several marks, the last in this order counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// Nothing, as in "23rd".
    Glued,
    Apostrophe,
    /// With no space beside it.
    Hyphen,
    Space,
    /// The full stop of an abbreviation.
    Dot,
    Comma,
    /// `#`
    NumberSign,
    /// `&`, `/`, `@` or `+`
    Joint,
    /// The inside of a time, a decimal or a sum of money.
    InFigure,
    /// Anything else, which no name or address crosses.
    Stop,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub span: Range<usize>,
    /// Empty if it is too long.
    pub folded: Key,
    pub case: Case,
    pub before: Mark,
    /// Its value, if it is made of digits.
    pub digits: Option<u32>,
    pub senses: &'static Senses,
}

impl Word {
    pub fn has(&self, role: Role) -> bool {
        self.senses.has(role)
    }

    pub fn is_capitalised(&self) -> bool {
        matches!(self.case, Case::Title | Case::Upper)
    }

    /// Whether it can be a later word of a name.
    pub fn goes_on(&self) -> bool {
        self.before <= Mark::Dot
    }
}

pub struct Words<'t> {
    text: &'t str,
    tokens: Tokens<'t>,
    follows_abbreviation: bool,
    follows_digits: bool,
}

impl<'t> Words<'t> {
    pub fn new(text: &'t str) -> Self {
        Words { text, tokens: Tokens::new(text), follows_abbreviation: false, follows_digits: false }
    }

    fn mark(&self, sign: &str, gap: Gap, after: &str) -> Mark {
        let is_tight = gap <= Gap::None && !after.starts_with(char::is_whitespace);
        let leads_digits = after.starts_with(|next: char| next.is_ascii_digit());
        match sign {
            "." | "," | ":" | "/" if is_tight && self.follows_digits && leads_digits => Mark::InFigure,
            "$" | "£" | "€" => Mark::InFigure,
            "." if self.follows_abbreviation && gap <= Gap::None => Mark::Dot,
            "'" | "’" | "`" | "ʻ" if is_tight => Mark::Apostrophe,
            "-" | "–" if is_tight => Mark::Hyphen,
            "º" | "ª" | "°" => Mark::Space,
            "," => Mark::Comma,
            "#" => Mark::NumberSign,
            "&" | "/" | "@" | "+" | "\\" => Mark::Joint,
            _ => Mark::Stop,
        }
    }
}

impl Iterator for Words<'_> {
    type Item = Word;

    fn next(&mut self) -> Option<Word> {
        let mut before = Mark::Glued;
        loop {
            let token = self.tokens.next()?;
            let spelling = &self.text[token.range()];
            before = before.max(match token.gap {
                Gap::Joined | Gap::None => Mark::Glued,
                // Logs pad their fields, and people type two spaces.
                Gap::Space | Gap::Wide if !self.text[..token.start].ends_with('\t') => Mark::Space,
                _ => Mark::Stop,
            });
            if !token.is_word() && token.class != Class::Number {
                before = before.max(self.mark(spelling, token.gap, &self.text[token.end..]));
                continue;
            }
            let mut folded = Key::new();
            if fold_letters(spelling, &mut folded).is_none() {
                folded.clear();
            }
            let digits = (token.class == Class::Number).then(|| spelling.parse().unwrap_or(u32::MAX));
            let senses = senses(&folded);
            self.follows_digits = digits.is_some();
            self.follows_abbreviation = senses.is_abbreviation || folded.len() == 1 && digits.is_none();
            return Some(Word { span: token.range(), folded, case: token.case, before, digits, senses });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Mark::*;
    use super::*;

    #[test]
    fn each_word_knows_the_weightiest_mark_before_it() {
        for (text, marks) in [
            ("W. 23rd St., d'Or", &[Stop, Dot, Glued, Space, Comma, Apostrophe][..]),
            ("Main. Street & Oak", &[Stop, Stop, Joint]),
            ("10:30 90-43 #4 - x\ny", &[Stop, InFigure, Space, Hyphen, NumberSign, Stop, Stop]),
        ] {
            assert_eq!(Vec::from_iter(Words::new(text).map(|word| word.before)), marks, "{text}");
        }
    }
}
