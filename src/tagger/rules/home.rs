//! Lets the gazetteer lead at home: a local place's name is a span in any language, case or spelling, unless it reads
//! as a person's name, an everyday word or a part of a street's name.

use std::ops::Range;

use super::BlockView;
use crate::gazetteer::{Hit, NameKind, Slip, size_of_population};
use crate::language::{Generic, InStreet, english, in_street, is_any, is_locality, is_street_word};
use crate::tagger::block::{Style, Word};
use crate::tagger::local::{Home, goes_on};
use crate::tagger::matches::Match;
use crate::tagger::spans::{Span, Spans};
use crate::text::{Case, Class, Gap};

const MOST_LOOSE_WORDS: usize = 3;
/// A place this large is meant by its name whatever stands beside that.
const CITY_POPULATION: f32 = 100_000.0;
/// An everyday word, or a word with no capital, needs a place this large.
const TOWN_POPULATION: f32 = 1000.0;
const PROBABILITY: f32 = 0.85;
const LOOSE_PROBABILITY: f32 = 0.7;

pub fn apply(view: &BlockView, home: Home, spans: &mut Spans) {
    let mut at = 0;
    while at < view.matches.len() {
        let exact = view.matches[at]
            .local_starting
            .filter(|&found| is_plausible(view, found) || is_known_here(view, spans, found));
        let found = exact
            .map(|found| (found.words(), PROBABILITY))
            .or_else(|| Some((misspelt(view, home, spans, at)?, LOOSE_PROBABILITY)));
        at += 1;
        let Some((words, probability)) = found else { continue };
        let is_inside = |at: usize| {
            spans.around(at).is_none_or(|(tagged, _)| words.start <= tagged.start && tagged.end <= words.end)
        };
        let is_tagged = spans.around(words.start).is_some_and(|(tagged, _)| tagged == words);
        if is_inside(words.start) && is_inside(words.end - 1) || ends_an_unknown_run(view, spans, &words) {
            at = words.end;
            let adds_only_a_noun = Generic::of(view.spelling(words.start)).is_some()
                && spans.starting_at(words.start + 1).is_some_and(|(tagged, _)| view.matched(tagged).is_some());
            if !is_tagged
                && !adds_only_a_noun
                && in_street(view.text, &view.block.bytes(words.clone())) != InStreet::Yes
            {
                let mut span = Span::plain(probability);
                span.owns_people = names_an_institution(view, &words);
                spans.set(words, span);
            }
        }
    }
    take_in_localities(view, spans);
}

/// Where capitals say nothing, the network may take a whole address for one name. The town at its end is one of its own.
fn ends_an_unknown_run(view: &BlockView, spans: &Spans, words: &Range<usize>) -> bool {
    const LEAST_WORDS_BEFORE: usize = 2;
    let is_town = view.matches[words.start]
        .local_starting
        .is_some_and(|found| found.words() == *words && found.size >= size_of_population(10.0 * TOWN_POPULATION));
    let is_run = |(run, _): (Range<usize>, Span)| {
        run.end == words.end && run.start + LEAST_WORDS_BEFORE <= words.start && view.matched(run).is_none()
    };
    is_town && view.block.words[words.start].style != Style::Prose && spans.around(words.start).is_some_and(is_run)
}

/// "Upper Frederick" is a name of its own, and not Frederick, where nothing but capitals sets names apart.
fn take_in_localities(view: &BlockView, spans: &mut Spans) {
    for at in 1..view.matches.len() {
        let (before, spelling) = (&view.block.words[at - 1], view.spelling(at - 1));
        if let Some((words, span)) = spans.starting_at(at)
            && (is_locality(spelling) && spelling.len() > 2 || is_any(spelling, "new old"))
            && before.style == Style::Upper
            && view.block.words[at].token.gap == Gap::Space
            && spans.is_free(at - 1..at)
            && at.checked_sub(2).is_none_or(|earlier| !view.block.words[earlier].token.is_word())
        {
            spans.set(at - 1..words.end, span);
        }
    }
}

/// What stands around a name.
struct Setting {
    /// It is all that stands between two marks, as in an address or a field.
    is_field: bool,
    /// A word such as "in" comes before it, or it is the subject of something that is said of places.
    has_cue: bool,
    /// A title, or another capitalised word, makes it look like a part of someone's name.
    looks_personal: bool,
}

/// Whether the word at `at` has a capital that the sentence does not call for.
fn is_proper(view: &BlockView, at: usize) -> bool {
    let is_marked = |word: &Word| {
        word.token.case == Case::Title
            && word.style == Style::Prose
            && !(word.starts_sentence && word.pieces.is_known_word())
    };
    view.block.words.get(at).is_some_and(is_marked) && !is_any(view.spelling(at), english::NEVER_NAMES)
}

fn follows_a_name(view: &BlockView, words: &Range<usize>) -> bool {
    let before = words.start.wrapping_sub(1);
    let title = if view.spelling(before) == "." { before.wrapping_sub(1) } else { before };
    is_any(view.spelling(title), english::TITLES)
        || is_proper(view, before) && view.block.words[words.start].token.gap <= Gap::Space
}

pub fn is_beside_a_name(view: &BlockView, words: &Range<usize>) -> bool {
    let speaks =
        [words.start.wrapping_sub(1), words.end].iter().any(|&at| is_any(view.spelling(at), english::PERSONAL_VERBS));
    speaks
        || follows_a_name(view, words)
        || is_proper(view, words.end) && view.block.words[words.end].token.gap <= Gap::Space
}

impl Setting {
    fn of(view: &BlockView, words: &Range<usize>) -> Setting {
        let (all, before) = (&view.block.words, words.start.wrapping_sub(1));
        let is_border = |at: usize, gap_at: usize| {
            let is_hyphen = view.spelling(at) == "-" && all[at].token.gap == Gap::None;
            all.get(at).is_none_or(|word| !word.token.is_word() && !is_hyphen || all[gap_at].token.gap > Gap::Space)
        };
        let first = &all[words.start];
        // "behind the Grace Hospital"
        let cue = if words.len() > 1 && is_any(view.spelling(before), "the") { before.wrapping_sub(1) } else { before };
        // "Ana Chico" earlier in the text makes a bare "Chico" her.
        let echo = usize::from(first.echo);
        let is_personal_elsewhere = words.len() == 1 && echo < all.len() && follows_a_name(view, &(echo..echo + 1));
        Setting {
            is_field: is_border(before, words.start)
                && is_border(words.end, words.end)
                && view.spelling(words.end) != "'",
            has_cue: is_any(view.spelling(cue), english::PLACE_CUES)
                || first.starts_sentence && super::subjects::is_said_of_a_place(view, words.end),
            looks_personal: is_beside_a_name(view, words) || is_personal_elsewhere,
        }
    }
}

fn is_plausible(view: &BlockView, found: Match) -> bool {
    let words = &found.words();
    let run = &view.block.words[words.clone()];
    let (first, setting) = (&run[0], Setting::of(view, words));
    let has = |population| found.size >= size_of_population(population);
    let letters = view.text[view.block.bytes(words.clone())].chars().count();
    let spelling = view.spelling(words.start);
    let is_noun =
        words.len() == 1 && (Generic::of(spelling).is_some() || is_street_word(spelling) || is_locality(spelling));
    let is_everyday = run.iter().all(|word| word.pieces.is_known_word());
    let is_marked = first.token.is_capitalised() && !first.lower_elsewhere;
    if matches!(found.name_kind, NameKind::Code | NameKind::Abbreviation) || letters < 4 {
        let has_capitals =
            view.text[view.block.bytes(words.clone())].chars().filter(|letter| letter.is_uppercase()).count() > 1;
        return letters >= 3
            && has(CITY_POPULATION)
            && has_capitals
            && (setting.is_field || setting.has_cue || !is_everyday);
    }
    let is_set_apart = setting.is_field || setting.has_cue;
    let is_alternate = found.name_kind >= NameKind::Former;
    match (words.len() > 1, is_everyday) {
        _ if is_noun || setting.looks_personal && words.len() == 1 => false,
        (true, true) => {
            has(TOWN_POPULATION) && !is_alternate && (is_marked || first.style != Style::Prose)
                || is_marked && is_set_apart
        }
        (true, false) => is_marked || is_set_apart || has(TOWN_POPULATION),
        (false, true) if is_alternate => false,
        (false, true) if first.style == Style::Lower => has(CITY_POPULATION) && is_set_apart,
        (false, true) => {
            is_marked && (has(TOWN_POPULATION) && is_set_apart || has(CITY_POPULATION) && first.style != Style::Prose)
        }
        (false, false) if has(TOWN_POPULATION) => {
            is_marked || is_set_apart || letters >= 6 && first.style != Style::Prose
        }
        (false, false) => {
            is_set_apart && (is_marked || first.style == Style::Lower)
                || is_marked && first.style == Style::Prose && !first.starts_sentence
        }
    }
}

fn names_an_institution(view: &BlockView, words: &Range<usize>) -> bool {
    let next =
        view.block.words.get(words.end).filter(|next| next.token.gap == Gap::Space && next.style == Style::Prose);
    next.is_some_and(|next| next.token.is_capitalised()) && is_any(view.spelling(words.end), english::INSTITUTIONS)
}

/// A town's name may stand beside another capital where it names an institution, or is a place elsewhere in the text.
fn is_known_here(view: &BlockView, spans: &Spans, found: Match) -> bool {
    let words = &found.words();
    let first = &view.block.words[words.start];
    let is_town = found.size >= size_of_population(TOWN_POPULATION) && found.name_kind <= NameKind::Bare;
    let is_tagged_at = |at: usize| {
        let same_words = at..at + words.len();
        view.block.words[at].hash == first.hash
            && spans.starting_at(at).is_some_and(|(tagged, span)| tagged == same_words && !span.is_plain)
    };
    is_town
        && first.token.is_capitalised()
        && !follows_a_name(view, words)
        && !is_any(view.spelling(words.end), english::PERSONAL_VERBS)
        && (names_an_institution(view, words) && Generic::of(view.spelling(words.start)).is_none()
            || (0..view.matches.len()).any(is_tagged_at))
}

/// The longest run from `start` that is close to the name of a local town, and has a word that English lacks.
fn misspelt(view: &BlockView, home: Home, spans: &Spans, start: usize) -> Option<Range<usize>> {
    let words = &view.block.words;
    let may_start =
        words[start].token.is_word() && (words[start].token.is_capitalised() || words[start].style == Style::Lower);
    let tokens = (start..words.len()).take_while(|&at| {
        may_start && (at == start || goes_on(view.text, &words[at]) && words[at].token.class != Class::Number)
    });
    let ends: heapless::Vec<usize, MOST_LOOSE_WORDS> =
        tokens.filter(|&at| words[at].token.is_word()).take(MOST_LOOSE_WORDS).collect();
    ends.iter().rev().map(|last| start..last + 1).find(|run| {
        let is_odd = |word: &Word| word.token.is_word() && !word.pieces.is_known_word();
        let is_link = |at: usize| is_any(view.spelling(at), english::NEVER_NAMES) || is_street_word(view.spelling(at));
        let is_listed_here = |at: usize| spans.around(at).is_some_and(|(tagged, _)| view.matched(tagged).is_some());
        if !words[run.clone()].iter().any(is_odd)
            || is_link(run.start)
            || is_link(run.end - 1)
            || view.spelling(run.end - 1) == "s"
            || view.matched(run.clone()).is_some()
        {
            return false;
        }
        let (Some(key), setting) = (view.key(run.clone()), Setting::of(view, run)) else { return false };
        let is_close = |(hit, slip): (Hit, Slip)| {
            let is_town = hit.entry.record.size() >= size_of_population(TOWN_POPULATION);
            // A word that is added to a name is no misspelling of it.
            let is_as_long = run.len() == 1 || slip <= Slip::CutShort || !is_listed_here(run.start);
            is_town && is_as_long && (setting.is_field || setting.has_cue || slip <= Slip::CutShort && key.len() > 6)
        };
        !setting.looks_personal && home.vicinity.close_to(&key, view.gazetteer).any(is_close)
    })
}
