//! A document's verdicts go in, and every [`Mistake`] comes out, with the words around it.

use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;

use super::corpus::Toponym;
use super::judge::{Judged, NEAR_KM, Verdict};

const CONTEXT_CHARS: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Missed,
    Spurious,
    /// The spans overlap.
    Boundary,
    /// It was found, and given no place.
    Unresolved,
    /// Its place is over 161 km out.
    Misplaced,
    /// Literal was taken for associative, or the reverse.
    Usage,
}

/// What the gold or the system says of a span.
#[derive(Serialize)]
pub struct Answer<'d> {
    pub text: &'d str,
    start: usize,
    end: usize,
    pub usage: Option<&'static str>,
    r#type: Option<&'static str>,
    pub name: Option<&'d str>,
    geonameid: Option<u32>,
    pub lat: Option<f64>,
    pub lon: Option<f64>,
    confidence: Option<f64>,
}

#[derive(Serialize)]
pub struct Mistake<'d> {
    #[serde(rename = "error")]
    pub kind: Kind,
    pub corpus: &'d str,
    pub id: &'d str,
    pub before: &'d str,
    pub text: &'d str,
    pub after: &'d str,
    pub km: Option<f64>,
    pub gold: Option<Answer<'d>>,
    pub predicted: Option<Answer<'d>>,
}

fn kinds(verdict: Verdict) -> Vec<Kind> {
    match verdict {
        Verdict::Missed { .. } => vec![Kind::Missed],
        Verdict::Spurious { .. } => vec![Kind::Spurious],
        Verdict::Overlap { .. } => vec![Kind::Boundary],
        Verdict::Exact { gold, predicted } => {
            let possible = [
                (Kind::Unresolved, gold.has_place() && predicted.point.is_none()),
                (Kind::Misplaced, verdict.error_km().is_some_and(|km| km > NEAR_KM)),
                (Kind::Usage, gold.usage.zip(predicted.usage).is_some_and(|(gold, predicted)| gold != predicted)),
            ];
            possible.into_iter().filter_map(|(kind, is_made)| is_made.then_some(kind)).collect()
        }
    }
}

/// The words before a span, in it and after it.
fn context<'t>(text: &'t str, span: &Range<usize>) -> [&'t str; 3] {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let from = before.char_indices().nth_back(CONTEXT_CHARS - 1).map_or(0, |(at, _)| at);
    let to = after.char_indices().nth(CONTEXT_CHARS).map_or(after.len(), |(at, _)| at);
    // A word that was cut is left out.
    let before = before[from..].split_once(' ').filter(|_| from > 0).map_or(&before[from..], |(_, rest)| rest);
    let after = after[..to].rsplit_once(' ').filter(|_| to < after.len()).map_or(&after[..to], |(rest, _)| rest);
    [before, &text[span.clone()], after]
}

/// In the order of the text.
pub fn find<'d>(corpus: &'d str, document: &Judged<'d>) -> Vec<Mistake<'d>> {
    let (id, whole) = (document.gold.id.as_str(), document.gold.text());
    let answer = |toponym: &'d Toponym| Answer {
        text: &whole[toponym.span.clone()],
        start: toponym.span.start,
        end: toponym.span.end,
        usage: toponym.usage.map(|usage| usage.as_str()),
        r#type: toponym.toponym_type.map(|toponym_type| toponym_type.as_str()),
        name: toponym.place_name.as_deref(),
        geonameid: toponym.geonameid,
        lat: toponym.point.map(|point| point.lat()),
        lon: toponym.point.map(|point| point.lon()),
        confidence: toponym.confidence,
    };
    let spanned = document.verdicts.iter().filter_map(|&each| Some((&each.gold().or(each.predicted())?.span, each)));
    let mut spanned: Vec<_> = spanned.collect();
    spanned.sort_by_key(|(span, _)| span.start);
    let mut mistakes = Vec::new();
    for (span, verdict) in spanned {
        for kind in kinds(verdict) {
            let [before, text, after] = context(whole, span);
            let (km, gold, predicted) =
                (verdict.error_km(), verdict.gold().map(answer), verdict.predicted().map(answer));
            mistakes.push(Mistake { kind, corpus, id, before, text, after, km, gold, predicted });
        }
    }
    for text in &document.predicted.unplaced {
        let (kind, before, after) = (Kind::Spurious, "", "");
        mistakes.push(Mistake { kind, corpus, id, before, text, after, km: None, gold: None, predicted: None });
    }
    mistakes
}

/// As JSON Lines.
pub fn write(mistakes: &[Mistake], out: &mut dyn Write) -> io::Result<()> {
    mistakes.iter().try_for_each(|mistake| writeln!(out, "{}", serde_json::to_string(mistake)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Point, Usage};

    #[test]
    fn a_true_positive_can_be_wrong_in_place_and_in_usage() {
        let at = |lat, usage| Toponym { point: Point::new(lat, 0.0).ok(), usage, ..Toponym::default() };
        let kinds = |predicted| kinds(Verdict::Exact { gold: &at(0.0, Some(Usage::Literal)), predicted: &predicted });
        assert_eq!(kinds(at(1.4, None)), []);
        assert_eq!(kinds(at(1.5, Some(Usage::Associative))), [Kind::Misplaced, Kind::Usage]);
        assert_eq!(kinds(Toponym::default()), [Kind::Unresolved]);
    }

    #[test]
    fn context_is_whole_words_within_the_limit() {
        assert_eq!(context("In Lima now", &(3..7)), ["In ", "Lima", " now"]);
        let (before, after) = ("déjàvu ".repeat(20), " déjàvu".repeat(20));
        let text = format!("{before}Lima{after}");
        let expected = ["déjàvu ".repeat(11), "Lima".into(), " déjàvu".repeat(11)];
        assert_eq!(context(&text, &(before.len()..before.len() + 4)), expected);
    }
}
