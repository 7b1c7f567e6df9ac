//! A mention as the writers take it: plain data, which may come from a parser or from a station's store.

use crate::{Mention, NameMatch, Reason};
use serde::Serialize;

use super::Detail;
use super::jsonl::{PlaceJson, rounded};

#[derive(Serialize)]
pub struct Alternative<'a> {
    pub probability: f32,
    pub place: PlaceJson<'a>,
}

#[derive(Serialize)]
pub struct Weight {
    pub reason: &'static str,
    pub weight: f32,
}

/// It serialises as the output contract's mention.
#[derive(Serialize)]
pub struct Found<'a> {
    pub kind: &'a str,
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    pub char_start: usize,
    pub char_end: usize,
    pub usage: &'a str,
    pub r#type: &'a str,
    pub confidence: f32,
    pub r#match: Option<&'a str>,
    pub place: Option<PlaceJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternatives: Option<Vec<Alternative<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Vec<Weight>>,
    /// The runner-up that the explanation weighs it against.
    #[serde(skip)]
    pub rival: Option<PlaceJson<'a>>,
    #[serde(skip)]
    pub is_anchor: bool,
}

impl<'a> Found<'a> {
    pub fn new(mention: &Mention<'a>, detail: Detail) -> Found<'a> {
        let alternatives = || {
            let alternative =
                |(place, share)| Alternative { probability: rounded(share), place: PlaceJson::from(place) };
            mention.alternatives().map(alternative)
        };
        let weight = |(reason, weight): (Reason, f32)| Weight { reason: reason.as_str(), weight: rounded(weight) };
        Found {
            kind: mention.kind().as_str(),
            text: mention.text(),
            start: mention.range().start,
            end: mention.range().end,
            char_start: mention.char_range().start,
            char_end: mention.char_range().end,
            usage: mention.usage().as_str(),
            r#type: mention.toponym_type().as_str(),
            confidence: rounded(mention.confidence()),
            r#match: mention.name_match().map(NameMatch::as_str),
            place: mention.place().map(PlaceJson::from),
            alternatives: (detail.alternatives > 0).then(|| alternatives().take(detail.alternatives).collect()),
            explanation: detail.explain.then(|| mention.reasons().map(weight).collect()),
            rival: detail.explain.then(|| alternatives().next()).flatten().map(|rival| rival.place),
            is_anchor: mention.is_anchor(),
        }
    }

    pub fn is_literal(&self) -> bool {
        self.usage == "literal"
    }
}
