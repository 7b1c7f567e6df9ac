//! JSON Lines: documents with `toponyms`, or toposift's own output with `mentions`.

use std::collections::BTreeMap;
use std::io::Cursor;

use crate::Usage;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Document, Repairs, Toponym};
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
    fn whole(self) -> Result<u32> {
        ensure!(f64::from(self.0 as u32) == self.0, "{} is neither an offset nor an id", self.0);
        Ok(self.0 as u32)
    }
}

pub fn read(content: String, name: &str, repairs: &mut Repairs) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for line in Lines::new(name.into(), Box::new(Cursor::new(content))) {
        let origin = format!("{name}:{}", line.number);
        let text = line.text.map_err(|cause| anyhow!("{origin}: {cause}"))?;
        if !text.trim().is_empty() {
            documents.push(read_line(&text, &origin, repairs)?);
        }
    }
    Ok(documents)
}

pub fn read_line(line: &str, origin: &str, repairs: &mut Repairs) -> Result<Document> {
    document(line, origin, repairs).with_context(|| origin.to_owned())
}

fn document(line: &str, origin: &str, repairs: &mut Repairs) -> Result<Document> {
    let at_column = |error: serde_json::Error| anyhow!(error.to_string().replace(" at line 1 column", " at column"));
    let raw: BTreeMap<String, &RawValue> = serde_json::from_str(line).map_err(at_column)?;
    let Line { text, toponyms, mentions, unplaced } = serde_json::from_str(line).map_err(at_column)?;
    let spans: Vec<_> = match (mentions, toponyms) {
        (Some(all), _) => all.into_iter().filter(|span| span.kind.as_ref().is_none_or(|kind| kind == "name")).collect(),
        (None, Some(toponyms)) => toponyms,
        (None, None) => bail!("expected a list of \"toponyms\" or of \"mentions\""),
    };
    let toponyms = spans.into_iter().map(|span| toponym(span, origin, repairs)).collect::<Result<_>>()?;
    let is_plain = |value: &str| !value.starts_with(['{', '[']) && value != "null";
    let mut fields: BTreeMap<_, String> = raw
        .into_iter()
        .filter(|(key, value)| key != "text" && is_plain(value.get()))
        .map(|(key, value)| (key, serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().into())))
        .collect();
    let id = fields.remove("id").unwrap_or_default();
    Ok(Document { id, text, toponyms, unplaced: unplaced.unwrap_or_default(), fields, origin: origin.into() })
}

fn toponym(span: Span, origin: &str, repairs: &mut Repairs) -> Result<Toponym> {
    let labelled = Toponym::labelled(span.r#type.as_deref().unwrap_or_default().trim());
    let usage = match (span.literal, span.usage.as_deref()) {
        (Some(true), _) | (None, Some("literal")) => Some(Usage::Literal),
        (Some(false), _) | (None, Some("associative")) => Some(Usage::Associative),
        (None, Some(other)) => bail!("the usage {other:?} is neither \"literal\" nor \"associative\""),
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
