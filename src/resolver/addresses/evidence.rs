//! A spelling and a street go in, and out come the log-odds that those words mean a street at all.
//!
//! A city has a street for nearly every word and surname, so a name counts for little without its kind, its capitals or a
//! street that it meets. The weights are set by hand, and a phrase is kept if its sum is above zero.

use super::grammar::Grammar;
use super::setting::Tagged;
use super::spellings::{Spelling, contradict};
use crate::gazetteer::streets::{KeyKind, StreetPosting};
use crate::language::streets::{Mark, Role, Word};
use crate::language::{english, is_any};
use crate::text::Case;

/// What the case of a name's letters says. Tables of weights are in this order.
#[derive(Clone, Copy, PartialEq)]
enum Capitals {
    Marked,
    /// All are capitals, or the whole text has none.
    Even,
    Missing,
}

const WITH_ITS_KIND: [f32; 3] = [3.0, 2.5, 1.0];
const WITH_ANOTHER_KIND: [f32; 3] = [1.0, 1.0, -1.5];
const WITH_ITS_WEAK_KIND: [f32; 3] = [2.5, 1.5, -1.5];
const WITH_ANOTHER_WEAK_KIND: [f32; 3] = [-0.5, -0.3, -3.0];
/// As "Broadway" is.
const WHOLE_WITHOUT_KIND: [f32; 3] = [-0.5, -0.75, -2.0];
const KIND_LEFT_OUT: [f32; 3] = [-1.5, -1.75, -3.0];
const USED_AS_A_PLACE: f32 = 2.0;

impl Grammar<'_> {
    /// `is_expected` where a number, a cue or another street speaks for it.
    pub(super) fn evidence(&self, spelling: &Spelling, posting: StreetPosting, is_expected: bool) -> f32 {
        let capitals = self.capitals(spelling);
        let is_its_kind = spelling.affixes.kind == posting.affixes.kind;
        let weights = match spelling.kind {
            _ if posting.kind == KeyKind::RoadNumber => return self.of_road_number(spelling),
            Some(kind) if kind.is_weak && is_its_kind => WITH_ITS_WEAK_KIND,
            Some(kind) if kind.is_weak && kind.is_before && self.words[kind.at].senses.is_abbreviation => {
                WITH_ANOTHER_KIND
            }
            Some(kind) if kind.is_weak => WITH_ANOTHER_WEAK_KIND,
            Some(_) if is_its_kind => WITH_ITS_KIND,
            Some(_) => WITH_ANOTHER_KIND,
            None if is_its_kind && spelling.number.is_none() => WHOLE_WITHOUT_KIND,
            None => KIND_LEFT_OUT,
        };
        let is_loose = posting.kind == KeyKind::Part || spelling.slips > 0;
        let looseness = if spelling.kind.is_some() { 1.2 } else { 2.0 };
        let adds_direction = spelling.affixes.direction != 0 && posting.affixes.direction == 0;
        weights[capitals as usize]
            + self.by_core(spelling, posting, capitals)
            + self.by_word_before(spelling, posting, capitals)
            + self.by_word_after(spelling, is_loose)
            + self.by_use(spelling, posting, capitals, is_expected)
            - 0.5 * f32::from(adds_direction)
            - looseness * (f32::from(spelling.slips) + f32::from(posting.kind == KeyKind::Part))
    }

    /// "B8" may as well be a seat or a vitamin.
    fn of_road_number(&self, spelling: &Spelling) -> f32 {
        let first = &self.words[spelling.words.start];
        let mut before = self.words[..spelling.words.start].iter().rev().filter(|word| !word.has(Role::Determiner));
        let has_cue = before.next().is_some_and(|word| word.senses.has_any(&[Role::On, Role::At]))
            || self.after_state(spelling.words.end) > spelling.words.end;
        let is_spaced_word = !first.senses.is_plain()
            && self.words[spelling.words.start + 1..spelling.words.end].iter().any(|word| word.before == Mark::Space);
        let looks =
            if first.case == Case::Upper && (self.setting.is_label() || first.folded.len() > 1) { 0.75 } else { -0.5 };
        looks + 1.75 * f32::from(has_cue) - 1.5 * f32::from(is_spaced_word) - 3.0 * f32::from(spelling.slips)
    }

    fn capitals(&self, spelling: &Spelling) -> Capitals {
        let is_lettered = |word: &&Word| {
            word.case != Case::None
                && !word.has(Role::Particle)
                && !(word.before == Mark::Glued && word.has(Role::OrdinalEnding))
        };
        let kind = spelling.kind.map(|kind| (&self.words[kind.at], kind));
        // "First place" has its capital from the sentence.
        let everyday_kind =
            kind.filter(|(word, kind)| kind.is_weak && !word.senses.is_abbreviation && word.case == Case::Lower);
        let of_core = self.words[spelling.core.clone()].iter().find(is_lettered);
        match of_core.or_else(|| self.words[spelling.words.clone()].iter().find(is_lettered)) {
            _ if everyday_kind.is_some_and(|(_, kind)| !kind.is_before || self.setting.lacks_capitals()) => {
                Capitals::Missing
            }
            Some(word) if word.case == Case::Upper && word.folded.len() > 1 => Capitals::Even,
            Some(word) if word.case == Case::Lower && self.setting.lacks_capitals() => Capitals::Even,
            Some(word) if word.case == Case::Lower => Capitals::Missing,
            _ => Capitals::Marked,
        }
    }

    fn by_core(&self, spelling: &Spelling, posting: StreetPosting, capitals: Capitals) -> f32 {
        let core = &self.words[spelling.core.clone()];
        let has_direction = spelling.affixes.direction & posting.affixes.direction != 0;
        let Some(is_ordinal) = spelling.number else {
            // "Delmas 33" and "Central Park West" are no accidents, and nor is "Rue A".
            let is_long = spelling.kind.is_none() && core.len() > 1;
            let is_numbered = is_long && core.iter().any(|word| word.digits.is_some());
            let is_small_letter = matches!(core, [only] if only.folded.len() == 1 && (only.case == Case::Lower || spelling.kind.is_none()));
            // The "Street" of "Canal Street" is not South Street Viaduct.
            let is_only_a_kind = matches!(core, [only] if only.has(Role::KindAfter)) && spelling.words.len() == 1;
            return 0.75 * f32::from(has_direction) + 0.75 * f32::from(is_long) + 1.5 * f32::from(is_numbered)
                - 4.0 * f32::from(is_small_letter || is_only_a_kind);
        };
        let kind = spelling.kind.map(|kind| &self.words[kind.at]);
        let is_other_kind =
            kind.is_some() && posting.affixes.kind != spelling.affixes.kind && posting.affixes.kind != 0;
        // "2 street lights are out"
        let may_count = kind.is_none_or(|kind| {
            !kind.senses.is_abbreviation && (capitals != Capitals::Marked || kind.folded.ends_with(b"s"))
        });
        let from_cardinal = match (is_ordinal || !may_count, has_direction, kind) {
            (true, ..) => 0.0,
            (false, true, _) => -1.0,
            (false, false, Some(kind)) if kind.case == Case::Upper => -1.0,
            (false, false, _) => -2.75,
        };
        2.0 * f32::from(has_direction) + from_cardinal - 6.0 * f32::from(is_other_kind)
    }

    fn by_word_before(&self, spelling: &Spelling, posting: StreetPosting, capitals: Capitals) -> f32 {
        let start = spelling.words.start;
        let Some(before) = self.words[..start].last().filter(|before| before.before != Mark::Glued) else { return 0.0 };
        let is_bare = spelling.kind.is_none();
        if spelling.kind.is_some_and(|kind| kind.is_before) {
            return 0.0;
        }
        let singular = before.folded.strip_suffix(b"s").filter(|singular| singular.len() > 3);
        // "Falei com Nelson", but not "Rua Sete com Nelson".
        let is_joined = start > self.start;
        let is_title =
            is_any(singular.unwrap_or(&before.folded), english::TITLES) || is_any(&before.folded, english::TITLES);
        match () {
            () if is_bare && (is_title || before.has(Role::BeforeAPerson) && !is_joined) => -4.0,
            () if !self.words[start].goes_on() => 0.0,
            // It is the rest of a street that the pack lacks: "E 50th", "St. Martin Street".
            () if before.is_capitalised()
                && contradict(before.senses.direction, posting.affixes.direction)
                && spelling.affixes.direction == 0 =>
            {
                -8.0
            }
            () if before.is_capitalised() && before.has(Role::ShortForm) && before.before > Mark::Space => -3.0,
            () if before.has(Role::Determiner)
                && (capitals != Capitals::Marked || is_bare && posting.affixes.kind != 0) =>
            {
                -3.0
            }
            // It is the end of a longer name, of a person or of a street that the pack lacks.
            () if self.is_proper(before)
                && before.before != Mark::Stop
                && spelling.affixes.direction == 0
                && spelling.number.is_none() =>
            {
                if is_bare {
                    -3.0
                } else {
                    -2.0
                }
            }
            () => 0.0,
        }
    }

    fn by_word_after(&self, spelling: &Spelling, is_loose: bool) -> f32 {
        let Some(next) = self.words.get(spelling.words.end).filter(|next| next.goes_on()) else { return 0.0 };
        let is_noun = next.case != Case::None && (next.senses.is_plain() || next.has(Role::CountedThing));
        match spelling.kind {
            Some(kind) if kind.is_before && is_noun && next.case == self.words[spelling.words.end - 1].case => {
                if is_loose {
                    -2.5
                } else {
                    -0.75
                }
            }
            Some(_) => 0.0,
            None if next.before == Mark::Apostrophe || is_any(&next.folded, english::PERSONAL_VERBS) => -3.0,
            None if self.is_proper(next) => -3.0,
            // "the 1st and 2nd floors"
            None if is_noun && spelling.number.is_some() => -2.0,
            None if is_noun => -0.5,
            None => 0.0,
        }
    }

    /// Whether it has a capital that marks a name, as it does not in a title or a field.
    fn is_proper(&self, word: &Word) -> bool {
        word.case == Case::Title && word.senses.is_plain() && !self.setting.is_label()
    }

    /// "Lexington" is the avenue only if the text speaks of it as of a street, or the world has no town of that name.
    fn by_use(&self, spelling: &Spelling, posting: StreetPosting, capitals: Capitals, is_expected: bool) -> f32 {
        if spelling.kind.is_some() {
            return 0.0;
        }
        let is_used_as_a_street =
            self.follows_on(spelling.words.start) || self.after_state(spelling.words.end) > spelling.words.end;
        let core = self.words[spelling.core.start].span.start..self.words[spelling.core.end - 1].span.end;
        let is_meant = match self.setting.tagged(&core) {
            None => {
                let is_date =
                    self.words.get(spelling.words.end).is_some_and(|next| next.goes_on() && next.digits.is_some());
                is_used_as_a_street
                    && capitals == Capitals::Marked
                    && spelling.number.is_none()
                    && !is_date
                    && self.setting.has_home()
            }
            Some(_) if is_expected || is_used_as_a_street => true,
            Some(Tagged::Unknown) => self.setting.has_home(),
            Some(Tagged::Obscure) => {
                posting.affixes.kind == 0 && self.words[spelling.words.start].before != Mark::NumberSign
            }
            Some(Tagged::WellKnown) => false,
        };
        if is_meant { USED_AS_A_PLACE } else { 0.0 }
    }

    /// "A crash on Nelson", but not "check on Nelson".
    pub(super) fn follows_on(&self, start: usize) -> bool {
        match &self.words[..start] {
            [.., verb, _] if verb.has(Role::BeforeOnAPerson) => false,
            before => before.last().is_some_and(|word| word.has(Role::On)),
        }
    }

    /// The word after "is closed" or "northbound", if such words stand at `at`, and else `at`.
    pub(super) fn after_state(&self, at: usize) -> usize {
        let is_part = |word: &&Word| word.goes_on() && word.senses.has_any(&[Role::FunctionWord, Role::SaidOfStreets]);
        let state = self.words[at..]
            .iter()
            .take(4)
            .take_while(is_part)
            .enumerate()
            .filter(|(_, word)| word.has(Role::SaidOfStreets));
        state.last().map_or(at, |(last, _)| at + last + 1)
    }
}
