//! The words of a record, which are all that the parser sees: its text goes in, and its mentions come out.
//!
//! Colour codes and radio envelopes are blanked and not cut, so that offsets still count in the text as it was given.

use std::borrow::Cow;
use std::ops::Range;

use super::pager::{self, Page};
use super::{AreaList, Detail, Found, PlaceJson, Record, same};
use crate::engine::{Engine, Parser};
use crate::gazetteer::Place;
use crate::resolver::Options;

/// Where a text has a terminal's control sequences (ECMA-48, 5.4), such as those that set colours.
fn control_sequences(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr_iter(0x1b, text.as_bytes()).filter_map(|start| {
        // `tput sgr0` also chooses the character set.
        let (b'[' | b'(', rest) = text.as_bytes()[start + 1..].split_first()? else { return None };
        let parameters = rest.iter().take_while(|byte| (0x20..0x40).contains(*byte)).count();
        (0x40..0x7f).contains(rest.get(parameters)?).then_some(start..start + parameters + 3)
    })
}

pub fn without_colours(text: String) -> String {
    let (mut plain, mut done) = (String::new(), 0);
    for sequence in control_sequences(&text) {
        plain += &text[done..sequence.start];
        done = sequence.end;
    }
    if done == 0 { text } else { plain + &text[done..] }
}

/// Each character stays one, of the same length.
fn blank(text: &mut Cow<str>, ranges: Vec<Range<usize>>) {
    for range in ranges.into_iter().filter(|range| !range.is_empty()) {
        let spaces: String = text[range.clone()].chars().map(|c| if c.is_ascii() { ' ' } else { c }).collect();
        text.to_mut().replace_range(range, &spaces);
    }
}

fn pager_envelopes(text: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    for line in text.split(['\n', '\r']) {
        if let Some(Page { message, .. }) = Page::of(line) {
            ranges.extend([start..start + message.start, start + message.end..start + line.len()]);
        }
        start += line.len() + 1;
    }
    ranges
}

fn ranges_of(text: &str, word: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices(word).map(|(start, word)| start..start + word.len())
}

/// SAME headers, with the marks that a decoder prints around them.
fn broadcast_envelopes(text: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<_> = same::headers(text).map(|header| header.range).collect();
    if !ranges.is_empty() {
        ranges.extend(["EAS:", "NNNN"].into_iter().flat_map(|mark| ranges_of(text, mark)));
    }
    ranges
}

/// `None` if it is all words.
fn blanked(original: &str) -> Option<String> {
    let mut text = Cow::Borrowed(original);
    blank(&mut text, control_sequences(original).collect());
    blank(&mut text, broadcast_envelopes(original));
    let weather_keywords = ["LAT...LON", "TIME...MOT...LOC"].into_iter().filter(|_| original.contains("..."));
    blank(&mut text, weather_keywords.flat_map(|keyword| ranges_of(original, keyword)).collect());
    if pager::may_be_in(original) {
        let envelopes = pager_envelopes(&text);
        blank(&mut text, envelopes);
    }
    if let Cow::Owned(text) = text { Some(text) } else { None }
}

impl Record {
    /// As long as its text.
    pub fn words(&self) -> &str {
        self.blanked.get_or_init(|| blanked(&self.text)).as_deref().unwrap_or(&self.text)
    }

    /// Visits its mentions in order, and gives its focus.
    pub fn parse<'a, 'e: 'a>(
        &'a self,
        (engine, parser): (&'e Engine, &mut Parser<'e>),
        options: &Options,
        detail: Detail,
        mut visit: impl FnMut(Found<'a>),
    ) -> Option<PlaceJson<'e>> {
        let (words, mut counted) = (self.words(), (0, 0));
        let coded = same::headers(&self.text).flat_map(|header| {
            counted = (header.range.start, counted.1 + self.text[counted.0..header.range.start].chars().count());
            header.mentions(&self.text, counted.1, engine).collect::<Vec<_>>()
        });
        let mut coded = coded.peekable();
        // The focus of a short text is one of its first places, whose areas need not be sought twice.
        let mut first_areas = heapless::Vec::<_, 4>::new();
        let identity = |place: &PlaceJson| (place.key(), place.geonameid, place.radius_km);
        let summary = parser.parse_with(words, options, |mention| {
            while let Some(county) = coded.next_if(|county| county.start < mention.range().start) {
                visit(county);
            }
            let found = Found { text: &self.text[mention.range()], ..Found::new(mention, detail) };
            if let Some(place @ PlaceJson { areas: Some(AreaList::Found(areas)), .. }) = &found.place {
                let _ = first_areas.push((identity(place), areas.within(&engine.gazetteer)));
            }
            visit(found);
        });
        coded.for_each(visit);
        let with_areas = |place: Place<'e>| {
            let bare = PlaceJson::from(Place { boundaries: Default::default(), ..place });
            let known = first_areas.iter().find(|(other, _)| *other == identity(&bare)).map(|&(_, areas)| areas);
            PlaceJson { areas: known.or_else(|| place.found_areas()).map(AreaList::Found), ..bare }
        };
        summary.focus.map(with_areas).or_else(|| same::headers(&self.text).next()?.first_place(engine))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_are_cut_or_blanked_and_a_lone_escape_stays() {
        let text = "\u{1b}[1;31mCafé\u{1b}(B\u{1b}[m \u{1b}é";
        assert_eq!(without_colours(text.into()), "Café \u{1b}é");
        assert_eq!(blanked(text).unwrap(), "       Café       \u{1b}é");
        assert_eq!(blanked("FLEX your POCSAG"), None);
    }
}
