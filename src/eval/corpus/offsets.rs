//! Turns publishers' character offsets, which may count from one or have drifted, into byte ranges that hold the name.

use std::ops::Range;

use super::{Document, Dropped, Repairs, Toponym};

/// A name further than this from its offsets is another mention.
const MAX_DRIFT_CHARS: usize = 1000;

pub fn to_bytes(documents: &mut [Document], repairs: &mut Repairs) {
    // How many names stand where they say, counting from zero and from one.
    let mut fitting = [0, 0];
    for document in documents.iter() {
        let text = Characters::new(document.text());
        for (base, count) in fitting.iter_mut().enumerate() {
            *count += document.toponyms.iter().filter(|toponym| text.stated(toponym, base).is_some()).count();
        }
    }
    repairs.counts_from_one = fitting[1] > fitting[0];
    documents.iter_mut().for_each(|document| locate_toponyms(document, repairs));
}

fn locate_toponyms(document: &mut Document, repairs: &mut Repairs) {
    let base = usize::from(repairs.counts_from_one);
    let toponyms = std::mem::take(&mut document.toponyms);
    let text = Characters::new(document.text());
    // Names that stand where they say keep their place, and the others share what is left.
    let mut taken = vec![false; text.text.len()];
    toponyms.iter().filter_map(|toponym| text.stated(toponym, base)).for_each(|span| taken[span].fill(true));
    let mut located = Vec::new();
    for toponym in toponyms {
        let Some(span) = text.stated(&toponym, base).or_else(|| text.nearest(&toponym, base, &taken)) else {
            let (origin, words) = (document.origin.clone(), words(&toponym).into());
            repairs.dropped.push(Dropped { origin, words, start: toponym.span.start });
            continue;
        };
        repairs.moved += usize::from(text.bytes(toponym.span.clone()) != Some(span.clone()));
        taken[span.clone()].fill(true);
        located.push(Toponym { span, words: None, ..toponym });
    }
    document.toponyms = located;
}

fn words(toponym: &Toponym) -> &str {
    toponym.words.as_deref().unwrap_or_default()
}

struct Characters<'t> {
    text: &'t str,
    /// The byte offset of each character, and of the end.
    starts: Vec<usize>,
}

impl<'t> Characters<'t> {
    fn new(text: &'t str) -> Self {
        Characters { text, starts: text.char_indices().map(|(at, _)| at).chain([text.len()]).collect() }
    }

    fn bytes(&self, chars: Range<usize>) -> Option<Range<usize>> {
        Some(*self.starts.get(chars.start)?..*self.starts.get(chars.end)?)
    }

    /// Its span, if its name starts where it says. A line may break inside the name.
    fn stated(&self, toponym: &Toponym, base: usize) -> Option<Range<usize>> {
        let (start, words) = (toponym.span.start.checked_sub(base)?, words(toponym));
        let span = self.bytes(start..start.checked_add(words.chars().count())?)?;
        self.text[span.clone()].split_whitespace().eq(words.split_whitespace()).then_some(span)
    }

    /// The nearest occurrence of its name that no other toponym has, as a whole word if there is one.
    fn nearest(&self, toponym: &Toponym, base: usize, taken: &[bool]) -> Option<Range<usize>> {
        let (start, words) = (toponym.span.start.saturating_sub(base), words(toponym));
        let byte = |character: usize| self.starts.get(character).copied().unwrap_or(self.text.len());
        let from = byte(start.saturating_sub(MAX_DRIFT_CHARS));
        let window = &self.text[from..byte(start.saturating_add(MAX_DRIFT_CHARS + words.len()))];
        let spans = window.match_indices(words).map(|(at, _)| from + at..from + at + words.len());
        let is_inside_word = |span: &Range<usize>| {
            self.text[..span.start].ends_with(char::is_alphabetic)
                || self.text[span.end..].starts_with(char::is_alphabetic)
        };
        spans
            .filter(|span| !taken[span.clone()].contains(&true))
            .min_by_key(|span| (is_inside_word(span), span.start.abs_diff(byte(start))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where each "Lima" that is said to start at these characters is found, in bytes.
    fn starts(text: &str, stated: &[usize]) -> (Vec<usize>, Repairs) {
        let lima =
            |&start: &usize| Toponym { span: start..start + 4, words: Some("Lima".into()), ..Toponym::default() };
        let mut documents =
            [Document { toponyms: stated.iter().map(lima).collect(), ..Document::with_spans(text, &[]) }];
        let mut repairs = Repairs::default();
        to_bytes(&mut documents, &mut repairs);
        (documents[0].toponyms.iter().map(|toponym| toponym.span.start).collect(), repairs)
    }

    #[test]
    fn characters_from_zero_or_one_become_bytes() {
        for (stated, counts_from_one) in [([5, 11], false), ([6, 12], true)] {
            let (found, repairs) = starts("Café Lima, Lima", &stated);
            assert_eq!((found, repairs.counts_from_one), (vec![6, 12], counts_from_one));
        }
    }

    #[test]
    fn a_drifted_name_takes_the_nearest_whole_word_that_is_free() {
        let (found, repairs) = starts("Lima Limassol and Lima", &[0, 3]);
        assert_eq!((found, repairs.moved), (vec![0, 18], 1));
    }

    #[test]
    fn a_name_that_is_too_far_is_dropped() {
        let text = format!("{}Lima", " ".repeat(MAX_DRIFT_CHARS + 10));
        assert_eq!(starts(&text, &[10]).0, [MAX_DRIFT_CHARS + 10]);
        let (found, repairs) = starts(&text, &[9]);
        assert_eq!((found.len(), repairs.dropped[0].start), (0, 9));
    }
}
