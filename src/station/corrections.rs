//! What a person says of a message's words goes in, and its mentions come out with that in the machine's place.

use std::ops::Range;

use serde::Deserialize;

use super::store::{Annotation, StoredMention, StoredPlace};
use crate::gazetteer::OwnPlace;
use crate::geo::Point;
use crate::record::Detail;

const MAX_MENTION_CHARACTERS: usize = 200;
const MAX_NAME_BYTES: usize = 1024;
/// Of a point that was given with none.
const USUAL_RADIUS_KM: f32 = 0.1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    /// In Unicode scalar values.
    char_start: usize,
    char_end: usize,
    /// Null says that the words are no place. It must be given, so that a slip of the field's name is not taken for that.
    #[serde(deserialize_with = "given_place")]
    place: Option<StoredPlace>,
    /// Whether it is to hold for these words from now on.
    #[serde(default)]
    pub always: bool,
}

fn given_place<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<StoredPlace>, D::Error> {
    use serde::de::Error;
    match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Null => Ok(None),
        json if json["lat"].is_number() && json["lon"].is_number() => {
            serde_json::from_value(json).map_err(Error::custom)
        }
        _ => Err(Error::custom("a place needs lat and lon, as numbers")),
    }
}

fn checked(place: StoredPlace) -> Result<StoredPlace, String> {
    Point::new(place.lat, place.lon).map_err(|cause| cause.to_string())?;
    if !(0.0..=OwnPlace::MAX_RADIUS_KM).contains(&place.radius_km) {
        return Err("radius_km is from 0 to 20,000".into());
    }
    let optional =
        [&place.country, &place.admin1, &place.admin2, &place.code, &place.cross_street, &place.house_number];
    if optional.into_iter().flatten().chain([&place.name, &place.feature_code]).any(|name| name.len() > MAX_NAME_BYTES)
    {
        return Err(format!("a place's names have at most {MAX_NAME_BYTES} bytes each"));
    }
    let point_source =
        ["parent", "approximate"].into_iter().find(|&source| source == place.point_source).unwrap_or("own");
    let radius_km = if place.radius_km > 0.0 { place.radius_km } else { USUAL_RADIUS_KM };
    Ok(StoredPlace { point_source: point_source.into(), radius_km, line: None, areas: None, ..place })
}

/// Takes those of `mentions` that `span` touches, and with an offset its anchor.
fn take_overlapping(mentions: &mut Vec<StoredMention>, span: &Range<usize>) -> Vec<StoredMention> {
    let touches = |mention: &StoredMention, span: &Range<usize>| mention.start < span.end && span.start < mention.end;
    let touched = mentions.iter().filter(|mention| touches(mention, span));
    let whole = touched.fold(span.clone(), |whole, mention| whole.start.min(mention.start)..whole.end.max(mention.end));
    mentions.extract_if(.., |mention| touches(mention, &whole)).collect()
}

impl Correction {
    /// The mention that it makes of `text`, without the spaces at its ends.
    pub fn mention(self, text: &str) -> Result<StoredMention, String> {
        let byte_at = |at: usize| text.char_indices().map(|(byte, _)| byte).chain([text.len()]).nth(at);
        let selected = byte_at(self.char_start)
            .zip(byte_at(self.char_end))
            .and_then(|(start, end)| Some((start, text.get(start..end)?)));
        let (start, selected) = selected
            .filter(|(_, words)| !words.trim().is_empty())
            .ok_or("char_start and char_end hold no words of the text")?;
        let (words, start) = (selected.trim(), start + selected.len() - selected.trim_start().len());
        if words.chars().count() > MAX_MENTION_CHARACTERS {
            return Err(format!("a mention has at most {MAX_MENTION_CHARACTERS} characters"));
        }
        let (place, char_start) = (self.place.map(checked).transpose()?, text[..start].chars().count());
        let kind = match &place {
            Some(place) if place.house_number.is_some() => "address",
            Some(place) if place.cross_street.is_some() => "junction",
            _ => "name",
        };
        Ok(StoredMention {
            kind: kind.into(),
            text: words.into(),
            start,
            end: start + words.len(),
            char_start,
            char_end: char_start + words.chars().count(),
            usage: "literal".into(),
            r#type: "literal".into(),
            confidence: place.is_some().into(),
            local_confidence: place.as_ref().map(|_| 1.0),
            place: place
                .map(|place| if place.name.is_empty() { StoredPlace { name: words.into(), ..place } } else { place }),
            machine: Some(Vec::new()),
            ..StoredMention::default()
        })
    }
}

impl Annotation {
    fn insert(&mut self, mention: StoredMention) {
        self.mentions.insert(self.mentions.partition_point(|other| other.start <= mention.start), mention);
    }

    pub fn correct(&mut self, mention: StoredMention) {
        let replaced = take_overlapping(&mut self.mentions, &(mention.start..mention.end));
        let machine = replaced.into_iter().flat_map(|mut old| old.machine.take().unwrap_or_else(|| vec![old]));
        self.insert(StoredMention { machine: Some(machine.collect()), ..mention });
        self.refocus();
    }

    /// Without what a person has set, and with what that replaced.
    pub fn machines_mentions(&self) -> Vec<StoredMention> {
        let machines = |mention: &StoredMention| mention.machine.clone().unwrap_or_else(|| vec![mention.clone()]);
        self.mentions.iter().flat_map(machines).collect()
    }

    pub fn uncorrected(mut self) -> Annotation {
        self.mentions = self.machines_mentions();
        self.refocus();
        self
    }

    /// The machine's new answer, with all that a person has set in this one.
    pub fn renewed(&self, mut fresh: Annotation) -> Annotation {
        let corrections: Vec<_> = self.mentions.iter().filter(|mention| mention.machine.is_some()).collect();
        corrections
            .iter()
            .for_each(|mention| drop(take_overlapping(&mut fresh.mentions, &(mention.start..mention.end))));
        corrections.iter().for_each(|&mention| fresh.insert(mention.clone()));
        if !corrections.is_empty() {
            fresh.refocus();
        }
        Annotation { checked: self.checked.clone(), ..fresh }
    }

    /// A person's place is what the message is about, unless it is only the region around another.
    fn refocus(&mut self) {
        let rank = |mention: &&StoredMention| {
            let place = mention.lent(Default::default()).place;
            let is_wide = place.and_then(|place| place.spot()).is_none_or(|spot| spot.is_wide());
            let was_focus =
                self.focus.as_ref().map(|focus| (focus.lat, focus.lon)) == place.map(|place| (place.lat, place.lon));
            (!is_wide, mention.machine.is_some(), was_focus, (mention.confidence * 1000.0) as u32)
        };
        let drawn =
            self.mentions.iter().rev().filter(|mention| Detail::default().draws(&mention.lent(Default::default())));
        self.focus = drawn.max_by_key(rank).and_then(|mention| mention.place.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "Fire é 5 km N of Chico, Peru";

    fn machine(span: Range<usize>, lat: f64, feature_code: &str) -> StoredMention {
        let place = Some(StoredPlace { lat, feature_code: feature_code.into(), ..StoredPlace::default() });
        StoredMention {
            text: TEXT[span.clone()].into(),
            start: span.start,
            end: span.end,
            usage: "literal".into(),
            place,
            ..StoredMention::default()
        }
    }

    fn parsed() -> Annotation {
        let mentions = vec![
            machine(8..23, 1.0, ""),
            StoredMention { is_anchor: true, ..machine(18..23, 2.0, "PPL") },
            machine(25..29, 3.0, "PCLI"),
        ];
        Annotation { checked: None, focus: mentions[0].place.clone(), mentions }
    }

    fn said(json: &str) -> StoredMention {
        serde_json::from_str::<Correction>(json).unwrap().mention(TEXT).unwrap()
    }

    #[test]
    fn a_correction_takes_an_offset_with_its_anchor_and_keeps_the_machines_first_answer() {
        let mut annotation = parsed();
        annotation.correct(said(r#"{"char_start": 6, "char_end": 12, "place": {"lat": 8, "lon": 0}}"#));
        annotation.correct(said(r#"{"char_start": 7, "char_end": 22, "place": {"lat": 9, "lon": 0}}"#));
        let texts = |mentions: &[StoredMention]| Vec::from_iter(mentions.iter().map(|mention| mention.text.clone()));
        assert_eq!(texts(&annotation.mentions), ["5 km N of Chico", "Peru"]);
        assert!(annotation.mentions[0].machine.as_deref() == Some(&parsed().mentions[..2]));
        assert_eq!(annotation.focus.as_ref().unwrap().lat, 9.0);
        assert!(annotation.renewed(parsed()) == annotation);
    }

    #[test]
    fn the_focus_leaves_words_that_are_no_place_and_does_not_go_to_a_country_over_a_point() {
        let mut annotation = parsed();
        annotation.correct(said(
            r#"{"char_start": 24, "char_end": 28, "place": {"lat": 7, "lon": 0, "feature_code": "PCLI"}}"#,
        ));
        assert_eq!(annotation.focus.as_ref().unwrap().lat, 1.0);
        annotation.correct(said(r#"{"char_start": 7, "char_end": 22, "place": null}"#));
        assert_eq!(annotation.focus.unwrap().lat, 7.0);
    }
}
