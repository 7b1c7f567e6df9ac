//! Tells a house number from a count, a time or a year: a word goes in, and the number of an address there comes out.

use super::grammar::Grammar;
use super::spellings::Spelling;
use crate::language::streets::{HouseNumber, Mark, Role, WrittenNumber};
use crate::language::{english, is_any};
use crate::text::Case;

const YEARS: std::ops::RangeInclusive<u32> = 1900..=2099;

#[derive(Clone, Copy)]
pub struct NumberPhrase {
    pub written: WrittenNumber,
    pub spelling: HouseNumber,
    /// The word after it.
    pub end: usize,
}

impl Grammar<'_> {
    fn number_at(&self, at: usize) -> Option<NumberPhrase> {
        let (written, end) = WrittenNumber::read(self.words, at)?;
        let spelling = HouseNumber::new(&self.text[self.words[at].span.start..self.words[end - 1].span.end]);
        self.words.get(end).is_none_or(|next| next.before != Mark::InFigure).then_some(NumberPhrase {
            written,
            spelling,
            end,
        })
    }

    /// "127A", "10XX block", "1000 block of". It ends where the street's name must start.
    pub(super) fn number_before_street(&self) -> Option<NumberPhrase> {
        let mut number = self.number_at(self.start)?;
        if self.words.get(number.end).is_some_and(|next| next.goes_on() && next.has(Role::Block)) {
            let has_of = self.words.get(number.end + 1).is_some_and(|next| next.goes_on() && next.has(Role::Particle));
            number =
                NumberPhrase { written: number.written.block(), end: number.end + 1 + usize::from(has_of), ..number };
        }
        let first = &self.words[self.start];
        let before = self.start.checked_sub(1).map(|at| &self.words[at]).filter(|_| first.goes_on());
        let is_year = first.digits.is_some_and(|digits| YEARS.contains(&digits)) && number.written.count == 1;
        let is_price = self.text[..first.span.start].ends_with(['$', '£', '€']);
        let is_other_number = is_price
            || before.is_some_and(|before| before.has(Role::CountedThing) || is_year && before.has(Role::BeforeYear));
        // Only French puts a comma after the number.
        let next = self.words.get(number.end)?;
        let is_joined = next.before == Mark::Space
            || next.before == Mark::Comma && next.has(Role::KindBefore)
            || number.written.count > 1 && next.goes_on();
        (is_joined && !is_other_number).then_some(number)
    }

    /// Whether a plural follows the street, so that the number before it is a count: "300 Robson Street residents".
    pub(super) fn is_before_plural(&self, street: &Spelling) -> bool {
        self.words.get(street.words.end).is_some_and(|next| {
            let is_plural = next.folded.len() > 4 && next.folded.ends_with(b"s") && next.senses.is_plain();
            next.before == Mark::Space
                && next.case == Case::Lower
                && is_plural
                && !is_any(&next.folded, english::SAID_OF_ADDRESSES)
        })
    }

    /// "Rua Santana, 120", "Baussan Street #12".
    pub(super) fn number_after(&self, street: &Spelling) -> Option<NumberPhrase> {
        let next =
            self.words.get(street.words.end).filter(|next| (Mark::Space..=Mark::NumberSign).contains(&next.before))?;
        let has_word_for_sign = next.has(Role::NumberSign);
        let at = street.words.end + usize::from(has_word_for_sign);
        let sign = self.words.get(at)?.before;
        let is_signed = has_word_for_sign && sign <= Mark::NumberSign || sign == Mark::NumberSign;
        let number = self.number_at(at).filter(|number| number.written.count == 1)?;
        // "Rue Capois, 3 blessés", "Rue Capois, 14 rue Pavée"
        let counts_something = self.words.get(number.end).is_some_and(|after| {
            after.before == Mark::Space
                && (after.senses.is_plain() && after.case != Case::Title || after.senses.kind != 0)
        });
        (is_signed || street.kind.is_some_and(|kind| kind.is_before) && !has_word_for_sign && !counts_something)
            .then_some(number)
    }
}
