//! Keeps names out of written coordinates, distances and bearings, and finds the name that an offset starts from.

use std::ops::Range;

use super::BlockView;
use crate::gazetteer::{Kind, size_of_population};
use crate::language::{ends_a_street, english, is_any, romance};
use crate::phrases::{Connector, Meaning, Phrases};
use crate::tagger::block::Style;
use crate::tagger::spans::{Span, Spans};
use crate::text::{Case, Class, Gap};

const PROBABILITY: f32 = 0.99;
/// The tokens of a name that only its capitals mark.
const MAX_RUN: usize = 10;

/// `phrases` is moved past those that no later block can hold.
pub fn apply(view: &BlockView, spans: &mut Spans, phrases: &mut Phrases) {
    let words = &view.block.words;
    let Some((first, last)) = words.first().zip(words.last()) else { return };
    while phrases.next_if(view.text, |phrase| phrase.span.end <= first.token.start).is_some() {}
    let tokens = |bytes: &Range<usize>| {
        words.partition_point(|word| word.token.end <= bytes.start)
            ..words.partition_point(|word| word.token.start < bytes.end)
    };
    let mut ahead = phrases.clone();
    let mut in_block = std::iter::from_fn(|| ahead.next_if(view.text, |phrase| phrase.span.start < last.token.end))
        .map(|phrase| (tokens(&phrase.span), phrase.meaning))
        .peekable();
    while let Some((inside, meaning)) = in_block.next() {
        let limit = in_block.peek().map_or(words.len(), |(next, _)| next.start);
        let Meaning::Offset(offset) = meaning else {
            cut_out(spans, inside.clone());
            if matches!(meaning, Meaning::ShortCode(_))
                && let Some(town) = missed_town(view, spans, inside.end).filter(|town| town.end <= limit)
            {
                spans.set(town, Span::plain(PROBABILITY));
            }
            continue;
        };
        let anchor = AnchorSearch { view, spans, limit, bearing: inside.clone(), connector: offset.connector }.anchor();
        // Without an anchor, "4 W" may well be part of a name or an address.
        if anchor.is_some() || offset.connector != Connector::Unitless {
            cut_out(spans, inside);
        }
        if let Some(anchor) = anchor {
            let same = spans.starting_at(anchor.start).filter(|(tagged, _)| *tagged == anchor);
            let mut span = Span::plain(PROBABILITY);
            span.is_anchor = true;
            span.stands_for = same.and_then(|(_, span)| span.stands_for);
            spans.set(anchor.clone(), span);
            if let Some(area) = qualifier(view, anchor.end).filter(|area| area.end <= limit)
                && spans.around(area.start).is_none_or(|(tagged, _)| tagged.end <= area.end)
            {
                spans.set(area, Span::plain(PROBABILITY));
            }
        }
    }
}

fn is_street_word(word: &str) -> bool {
    ends_a_street(word) || is_any(word, english::ROAD_CLASSES)
}

/// Takes `words` out of every name. A name that only started in them, as "W BRUCE" may, is found again as an anchor.
fn cut_out(spans: &mut Spans, words: Range<usize>) {
    let before = spans.around(words.start).filter(|(around, _)| around.start < words.start);
    spans.clear(words.clone());
    if let Some((around, span)) = before {
        spans.set(around.start..words.start, span);
    }
}

/// The town after a short plus code that ends at `at`, if the network did not find it.
fn missed_town(view: &BlockView, spans: &Spans, at: usize) -> Option<Range<usize>> {
    let start = at + usize::from(view.spelling(at) == ",");
    let found = view.matches.get(start)?.starting.filter(|found| found.kind == Kind::Town)?;
    let first = &view.block.words[start];
    let is_name = first.token.case == Case::Title || !first.pieces.is_known_word();
    (is_name && first.token.gap <= Gap::Space && spans.around(start).is_none()).then(|| found.words())
}

/// The country or state that follows a name which ends at `at`.
fn qualifier(view: &BlockView, at: usize) -> Option<Range<usize>> {
    let has_comma = view.spelling(at) == ",";
    let start = at + usize::from(has_comma);
    let found = view.matches.get(start)?.starting.filter(|found| matches!(found.kind, Kind::Country | Kind::Admin1))?;
    let (first, words) = (&view.block.words[start], found.words());
    // "CHICO IN" and "Chico, OR 5 miles" go on; "Chico, CA" ends.
    let goes_on = view.block.words.get(words.end).is_some_and(|next| next.token.class != Class::Symbol);
    let is_code = view.block.bytes(words.clone()).len() <= 3;
    let is_doubtful = is_code && (!has_comma || goes_on && is_any(view.spelling(start), english::NEVER_NAMES));
    // Without a comma, a small province is likelier to be the rest of the name: "New Idria".
    let is_obscure = !has_comma && found.size < size_of_population(100_000.0);
    (first.token.is_capitalised() && !is_obscure && first.token.gap != Gap::Paragraph && !is_doubtful).then_some(words)
}

/// The search for one offset's anchor.
struct AnchorSearch<'a> {
    view: &'a BlockView<'a>,
    spans: &'a Spans,
    /// The tokens of the distance and the bearing.
    bearing: Range<usize>,
    connector: Connector,
    /// The first token of the next phrase.
    limit: usize,
}

impl AnchorSearch<'_> {
    fn anchor(&self) -> Option<Range<usize>> {
        let at = self.bearing.end;
        let anchor = match self.connector {
            Connector::Of => self
                .after_filler(at)
                .or_else(|| self.after_romance_filler(at))
                .and_then(|start| self.name(start))
                .or_else(|| self.after_article(at))?,
            Connector::Direct | Connector::Unitless => self.without_preposition(at)?,
        };
        (anchor.end <= self.limit && !self.is_road_or_border(&anchor)).then_some(anchor)
    }

    /// Whether the name is a road's or a border's, from which a distance gives no point.
    fn is_road_or_border(&self, name: &Range<usize>) -> bool {
        let word = |at: usize| self.view.spelling(at);
        let next = self.view.block.words.get(name.end).filter(|next| next.token.gap <= Gap::Space);
        let following = next.map_or("", |_| word(name.end));
        let is_town = self.view.matched(name.clone()).is_some_and(|found| found.kind == Kind::Town);
        let is_numbered =
            |at: usize| word(at + 1 + usize::from(matches!(word(at + 1), "-" | "."))).starts_with(char::is_numeric);
        let is_numbered_road = name
            .clone()
            .any(|at| is_numbered(at) && (is_street_word(word(at)) || is_any(word(at), english::ROAD_LETTERS)));
        // Some town has each letter for a name.
        is_numbered_road && word(name.start).len() <= 2
            || is_street_word(following)
            || is_any(following, english::LINES)
            || is_any(following, "state county") && is_any(word(name.end + 1), "line")
            || !is_town
                && (is_numbered_road
                    || is_street_word(word(name.end - 1))
                    || is_any(word(name.end - 1), english::LINES))
    }

    /// Where the name starts in "the town of Chico" and "downtown Chico".
    fn after_filler(&self, at: usize) -> Option<usize> {
        let word = |at: usize| self.view.spelling(at);
        let is_in_listed = self.listed(at).is_some_and(|listed| listed.len() > 1);
        if is_any(word(at), "downtown #") || word(at) == "central" && !is_in_listed {
            return Some(at + 1);
        }
        let first = at + usize::from(is_any(word(at), "the"));
        let is_description =
            |&at: &usize| is_any(word(at), english::SETTLEMENT_ADJECTIVES) || is_any(word(at), english::SETTLEMENTS);
        let noun = (first..first + 3)
            .take_while(is_description)
            .last()
            .filter(|&noun| is_any(word(noun), english::SETTLEMENTS))?;
        // "Port of Spain" and "the Port Blair airport" are names from their first word.
        let is_in_name = self.listed(first).is_some_and(|listed| listed.end > noun + 1);
        let is_linked = is_any(word(noun + 1), "of ,");
        (!is_in_name && (is_linked || word(noun).starts_with(char::is_lowercase)))
            .then_some(noun + 1 + usize::from(is_linked))
    }

    /// The same for "de la ciudad de Tarija", "da cidade de Beira" and "de l'île de Ré", and after a bare article.
    fn after_romance_filler(&self, at: usize) -> Option<usize> {
        let after = |at: usize, words: &str| {
            let is_one = self.view.block.words.get(at).is_some_and(|word| word.token.case == Case::Lower)
                && self.view.key(at..at + 1).is_some_and(|key| is_any(key, words));
            is_one.then(|| at + 1 + usize::from(matches!(self.view.spelling(at + 1), "'" | "’")))
        };
        let after_article = after(at, romance::ARTICLES);
        let after_noun = after(after_article.unwrap_or(at), romance::SETTLEMENTS);
        let start = after_noun.and_then(|at| after(at, romance::OF)).or(after_article)?;
        // "de la Paz" is a name from its first word.
        self.listed(at).is_none_or(|listed| listed.end <= start).then_some(start)
    }

    fn after_article(&self, at: usize) -> Option<Range<usize>> {
        if !is_any(self.view.spelling(at), "the") {
            return self.name(at);
        }
        let is_titled = self.view.block.words[at].token.case == Case::Title && !self.has_even_case(at);
        let listed = self.listed(at).filter(|listed| listed.len() > 1 && self.view.spelling(at) != "the");
        // "the Colorado State Capitol" is not Colorado.
        let is_whole = |name: &Range<usize>| {
            let is_state = self.view.matched(name.clone()).is_some_and(|found| found.kind == Kind::Admin1);
            !is_state
                && (self.has_even_case(at) || self.capitalised_run(name.start).is_none_or(|run| run.end <= name.end))
        };
        // "the" comes before more nouns than names, so there the network must agree.
        listed.or_else(|| if is_titled { self.name(at) } else { self.tagged(at + 1).filter(is_whole) })
    }

    /// After "4 W" or "1 km NE", only a town or the shape of a storm report's column shows that a place follows.
    fn without_preposition(&self, at: usize) -> Option<Range<usize>> {
        let words = &self.view.block.words;
        let run = self.capitalised_run(at)?;
        let is_in_column = words[self.bearing.start].token.gap >= Gap::Wide
            && words.get(run.end).is_some_and(|next| next.token.gap == Gap::Wide || run.end == self.limit);
        if is_in_column {
            return Some(self.listed(at).filter(|listed| listed.end > run.end).unwrap_or(run));
        }
        let name = self.name(at)?;
        let is_town = self.view.matched(name.clone()).is_some_and(|found| found.kind == Kind::Town);
        let is_word = name.len() == 1 && words[at].pieces.is_known_word() && self.tagged(at).is_none();
        let is_alone = words[self.bearing.start].token.gap >= Gap::Wide && name.end == words.len();
        let is_street = (name.end..run.end).any(|at| is_street_word(self.view.spelling(at)));
        let is_plain_bearing =
            self.connector == Connector::Direct || self.view.spelling(self.bearing.end - 1).len() == 3;
        let is_sure = is_town && (!is_word || is_alone) || is_plain_bearing && (is_town || self.tagged(at).is_some());
        // Forecasters count from the three-letter codes of airfields, which are no names.
        let is_short = words[at].token.case == Case::Upper && self.view.spelling(at).len() <= 3;
        let is_code = is_short && (name.len() == 1 || !is_town);
        (is_sure && !is_street && !is_code).then_some(name)
    }

    /// The name that certainly starts at `at`, if any does.
    fn name(&self, at: usize) -> Option<Range<usize>> {
        let first =
            self.view.block.words.get(at).filter(|first| at < self.limit && first.token.gap != Gap::Paragraph)?;
        let (tagged, listed) = (self.tagged(at), self.listed(at));
        let is_never = is_any(self.view.spelling(at), english::NEVER_NAMES) && first.token.case != Case::Title;
        let listed = listed.filter(|listed| {
            let is_rare = listed.len() > 1 || !first.pieces.is_known_word();
            (!is_never || listed.len() > 1)
                && (first.token.case != Case::Lower || first.style == Style::Lower && is_rare)
        });
        let tagged = tagged.filter(|tagged| !is_never || tagged.len() > 1);
        let known = [tagged, listed.clone()].into_iter().flatten().max_by_key(|words| words.end);
        let run = self.capitalised_run(at).filter(|_| !is_never);
        // "Halifax Nova Scotia" is two names, unless the gazetteer has it as one.
        if let Some(listed) = listed
            && qualifier(self.view, listed.end).is_some()
        {
            return Some(listed);
        }
        match (known, run) {
            // Where capitals mean something, "Willow Creek" is not Willow, though the gazetteer may know only that.
            (Some(known), Some(run)) if run.end > known.end && (!self.has_even_case(at) || self.is_qualified(&run)) => {
                Some(run)
            }
            (known, run) => known.or(run),
        }
    }

    fn is_qualified(&self, words: &Range<usize>) -> bool {
        self.view.spelling(words.end) == "," && qualifier(self.view, words.end).is_some()
    }

    /// Whether the word before `at` has a capital too, as in a headline or a teletype.
    fn has_even_case(&self, at: usize) -> bool {
        let words = &self.view.block.words;
        words[at].token.case == Case::Upper
            || self.connector == Connector::Of && words[self.bearing.end - 1].token.is_capitalised()
    }

    fn tagged(&self, at: usize) -> Option<Range<usize>> {
        let (words, _) = self.spans.around(at)?;
        let next_sentence = (at + 1..words.end).find(|&at| self.view.block.words[at].starts_sentence);
        Some(at..next_sentence.unwrap_or(words.end).min(self.limit)).filter(|words| !words.is_empty())
    }

    fn listed(&self, at: usize) -> Option<Range<usize>> {
        let here = self.view.matches.get(at)?;
        let len = here.starting.map_or(0, |found| found.len).max(here.own_len);
        Some(at..at + usize::from(len)).filter(|words| !words.is_empty() && words.end <= self.limit)
    }

    /// The capitalised words from `at`, with the particles, hyphens and apostrophes between them.
    fn capitalised_run(&self, at: usize) -> Option<Range<usize>> {
        let mut end = at;
        for (here, word) in self.view.block.words.iter().enumerate().take(self.limit).skip(at).take(MAX_RUN) {
            let (token, spelling) = (&word.token, self.view.spelling(here));
            let is_glued = here > at && token.gap <= Gap::None;
            if here > at
                && (token.gap > Gap::Space
                    || word.starts_sentence
                    || is_any(spelling, english::NEVER_NAMES) && !is_glued)
            {
                break;
            }
            match token.class {
                Class::Latin if token.is_capitalised() || is_glued && spelling != "s" => end = here + 1,
                Class::Latin if here > at && is_any(spelling, english::NAME_PARTICLES) => {}
                Class::Symbol if matches!(spelling, "ʻ" | "‘") || is_glued && matches!(spelling, "-" | "'" | "’") =>
                    {}
                Class::Symbol
                    if is_glued && spelling == "." && is_any(self.view.spelling(here - 1), "st ste mt ft pt") => {}
                _ => break,
            }
        }
        Some(at..end).filter(|run| !run.is_empty())
    }
}
