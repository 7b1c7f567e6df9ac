//! JSON Lines go in, with `toponyms` or, as toposift writes them, with `mentions`, and their documents come out.

use std::collections::BTreeMap;
use std::io::Cursor;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Cause, Document, Error, Repairs, Toponym};
use crate::Usage;
use crate::read::lines::Lines;

#[derive(Deserialize)]
struct Line {
    text: Option<String>,
    toponyms: Option<Vec<Span>>,
    mentions: Option<Vec<Span>>,
    unplaced: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Span {
    start: Number,
    end: Number,
    text: Option<String>,
    kind: Option<String>,
    r#type: Option<String>,
    literal: Option<bool>,
    usage: Option<String>,
    confidence: Option<f64>,
    place: Option<Position>,
    #[serde(flatten)]
    position: Position,
}

#[derive(Deserialize)]
struct Position {
    lat: Option<Number>,
    lon: Option<Number>,
    geonameid: Option<Number>,
    name: Option<String>,
    #[serde(alias = "fcode")]
    feature_code: Option<String>,
}

/// Data frames write `17` as `17.0`, and converted XML has `"17"`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
struct Number(f64);

impl TryFrom<Value> for Number {
    type Error = String;

    fn try_from(value: Value) -> Result<Number, String> {
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        number.filter(|number| number.is_finite()).map(Number).ok_or_else(|| format!("{value} is not a number"))
    }
}

impl Number {
    fn whole(self) -> Result<u32, Cause> {
        let whole = self.0 as u32;
        if f64::from(whole) == self.0 { Ok(whole) } else { Err(Cause::NotWhole(self.0)) }
    }
}

pub fn read(content: String, name: &str, repairs: &mut Repairs) -> Result<Vec<Document>, Error> {
    let mut documents = Vec::new();
    for line in Lines::new(name.into(), Box::new(Cursor::new(content))) {
        let origin = format!("{name}:{}", line.number);
        let text = line.text.map_err(|cause| Cause::Line(cause).at(&origin))?;
        if !text.trim().is_empty() {
            documents.push(read_line(&text, &origin, repairs)?);
        }
    }
    Ok(documents)
}

pub fn read_line(line: &str, origin: &str, repairs: &mut Repairs) -> Result<Document, Error> {
    document(line, origin, repairs).map_err(|cause| cause.at(origin))
}

fn document(line: &str, origin: &str, repairs: &mut Repairs) -> Result<Document, Cause> {
    let raw: BTreeMap<String, &RawValue> = serde_json::from_str(line).map_err(Cause::Json)?;
    let Line { text, toponyms, mentions, unplaced } = serde_json::from_str(line).map_err(Cause::Json)?;
    let spans: Vec<_> = match (mentions, toponyms) {
        (Some(all), _) => all.into_iter().filter(|span| span.kind.as_ref().is_none_or(|kind| kind == "name")).collect(),
        (None, Some(toponyms)) => toponyms,
        (None, None) => return Err(Cause::NoSpanList),
    };
    let toponyms = spans.into_iter().map(|span| toponym(span, origin, repairs)).collect::<Result<_, _>>()?;
    let is_plain = |value: &str| !value.starts_with(['{', '[']) && value != "null";
    let mut fields: BTreeMap<_, String> = raw
        .into_iter()
        .filter(|(key, value)| key != "text" && is_plain(value.get()))
        .map(|(key, value)| (key, serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().into())))
        .collect();
    let id = fields.remove("id").unwrap_or_default();
    Ok(Document { id, text, toponyms, unplaced: unplaced.unwrap_or_default(), fields, origin: origin.into() })
}

fn toponym(span: Span, origin: &str, repairs: &mut Repairs) -> Result<Toponym, Cause> {
    let labelled = Toponym::labelled(span.r#type.as_deref().unwrap_or_default().trim());
    let usage = match (span.literal, span.usage.as_deref()) {
        (Some(true), _) | (None, Some("literal")) => Some(Usage::Literal),
        (Some(false), _) | (None, Some("associative")) => Some(Usage::Associative),
        (None, Some(other)) => return Err(Cause::UnknownUsage(other.into())),
        (None, None) => labelled.usage,
    };
    let position = span.place.unwrap_or(span.position);
    Ok(Toponym {
        span: span.start.whole()? as usize..span.end.whole()? as usize,
        words: span.text,
        point: repairs.point(position.lat.map(|lat| lat.0), position.lon.map(|lon| lon.0), origin)?,
        geonameid: position.geonameid.map(Number::whole).transpose()?,
        place_name: position.name,
        feature_code: position.feature_code,
        confidence: span.confidence,
        usage,
        ..labelled
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<Document, Cause> {
        document(line, "a.jsonl:1", &mut Repairs::default())
    }

    #[test]
    fn only_names_are_taken_from_mentions() {
        let line = r#"{"id": 7, "domain": "x", "tags": [], "mentions": [
            {"start": 0, "end": 9, "kind": "offset"},
            {"start": "5", "end": 9.0, "kind": "name", "usage": "literal", "place": {"lat": 1, "lon": 2}}]}"#;
        let document = read(line).unwrap();
        let [toponym] = &document.toponyms[..] else { panic!("{document:?}") };
        assert_eq!((&toponym.span, toponym.usage), (&(5..9), Some(Usage::Literal)));
        assert_eq!(toponym.point.map(|point| [point.lat(), point.lon()]), Some([1.0, 2.0]));
        assert_eq!((document.id, Vec::from_iter(document.fields)), ("7".into(), vec![("domain".into(), "x".into())]));
    }

    #[test]
    fn each_fault_has_its_cause() {
        let cause = |fields: &str| read(&format!(r#"{{"toponyms": [{{"start": 0, {fields}}}]}}"#)).unwrap_err();
        assert!(matches!(cause(r#""end": 1.5"#), Cause::NotWhole(1.5)));
        assert!(matches!(cause(r#""end": -1"#), Cause::NotWhole(-1.0)));
        assert!(matches!(cause(r#""end": 1, "lat": 2"#), Cause::HalfPoint));
        assert!(matches!(cause(r#""end": 1, "usage": "both""#), Cause::UnknownUsage(_)));
        assert!(matches!(cause(r#""end": "x""#), Cause::Json(_)));
        assert!(matches!(read("{}"), Err(Cause::NoSpanList)));
    }
}
