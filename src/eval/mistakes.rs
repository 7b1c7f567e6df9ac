//! Every miss, in its context.

use std::ops::Range;

use serde::Serialize;

use super::corpus::Toponym;
use super::judge::{Judged, NEAR_KM, Verdict};

const CONTEXT_CHARS: usize = 80;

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
    pub error: &'static str,
    pub corpus: &'d str,
    pub id: &'d str,
    pub before: &'d str,
    pub text: &'d str,
    pub after: &'d str,
    pub km: Option<f64>,
    pub gold: Option<Answer<'d>>,
    pub predicted: Option<Answer<'d>>,
}

fn faults(verdict: Verdict) -> Vec<&'static str> {
    match verdict {
        Verdict::Missed { .. } => vec!["missed"],
        Verdict::Spurious { .. } => vec!["spurious"],
        Verdict::Overlap { .. } => vec!["boundary"],
        Verdict::Exact { gold, predicted } => {
            let faults = [
                ("unresolved", gold.has_place() && predicted.point.is_none()),
                ("misplaced", verdict.error_km().is_some_and(|km| km > NEAR_KM)),
                ("usage", gold.usage.zip(predicted.usage).is_some_and(|(gold, predicted)| gold != predicted)),
            ];
            faults.into_iter().filter_map(|(name, is_made)| is_made.then_some(name)).collect()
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
pub fn of<'d>(corpus: &'d str, document: &Judged<'d>) -> Vec<Mistake<'d>> {
    let (id, whole) = (document.gold.id.as_str(), document.gold.text());
    let answer = |toponym: &'d Toponym| Answer {
        text: &whole[toponym.span.clone()],
        start: toponym.span.start,
        end: toponym.span.end,
        usage: toponym.usage.map(|usage| usage.as_str()),
        r#type: toponym.toponym_type.map(|of| of.as_str()),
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
        for error in faults(verdict) {
            let [before, text, after] = context(whole, span);
            let (km, gold, predicted) =
                (verdict.error_km(), verdict.gold().map(answer), verdict.predicted().map(answer));
            mistakes.push(Mistake { error, corpus, id, before, text, after, km, gold, predicted });
        }
    }
    for text in &document.predicted.unplaced {
        let (error, before, after) = ("spurious", "", "");
        mistakes.push(Mistake { error, corpus, id, before, text, after, km: None, gold: None, predicted: None });
    }
    mistakes
}
