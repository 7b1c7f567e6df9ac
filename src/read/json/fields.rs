//! Makes a record of a JSON object, from the fields that the user named or from the usual ones.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::value::{List, Object, as_text, check_depth};
use crate::read::error::{Fault, NoticeCause};
use crate::read::geometry::Shapes;
use crate::read::source::ItemList;
use crate::read::weather;
use crate::read::{Cause, InputSettings, Item, geometry, html};
use crate::read::{LAT_FIELDS, LINK_FIELDS, LON_FIELDS, TIME_FIELDS};
use crate::record::{Alert, Envelope, Record, time};

#[derive(Debug, thiserror::Error)]
enum JsonFault {
    #[error("expected a JSON object")]
    NotAnObject,
    #[error("expected a JSON object; for an array or an indented object, give --input-format json")]
    Document,
    /// In serde_json's words. They quote nothing, as every member is taken raw, whatever its type.
    #[error("{0}")]
    Syntax(String),
    #[error("{0}; JSON has no NaN or Infinity")]
    NotANumber(String),
    #[error("no field {field:?} among {keys:?}; name another with --text-field")]
    NoText { field: String, keys: Vec<String> },
    #[error("the field {0:?} is not a string")]
    NotAString(String),
}

impl Fault for JsonFault {
    fn without_input(&self) -> String {
        match self {
            JsonFault::NoText { field, .. } => format!("no field {field:?}; name another with --text-field"),
            _ => self.to_string(),
        }
    }
}

fn parse_object(json: &str) -> Result<Object<'_>, Cause> {
    if json.starts_with('[') || json == "{" {
        return Err(JsonFault::Document.into());
    } else if !json.starts_with('{') {
        return Err(JsonFault::NotAnObject.into());
    }
    check_depth(json)?;
    serde_json::from_str(json).map_err(|error| {
        let found = json.get(error.column().saturating_sub(1)..).unwrap_or_default();
        let words = error.to_string().replace(" at line 1 column", " at column");
        let is_not_a_number = found.starts_with("NaN") || found.starts_with("Inf");
        if is_not_a_number { JsonFault::NotANumber(words).into() } else { JsonFault::Syntax(words).into() }
    })
}

/// A GeoJSON feature keeps its fields one level down.
fn properties<'a>(object: &Object<'a>) -> Object<'a> {
    object.get("properties").and_then(|value| serde_json::from_str(value.get()).ok()).unwrap_or_default()
}

/// A list, as CAP spells it: the ids of references with spaces between, and other words with commas.
fn listed(list: &RawValue) -> Option<String> {
    let entry = |item: &RawValue| match serde_json::from_str::<Object>(item.get()) {
        Ok(reference) => reference.get("identifier").or(reference.get("id")).and_then(as_text).map(Cow::into_owned),
        Err(_) => as_text(item).map(Cow::into_owned),
    };
    Some(serde_json::from_str::<List>(list.get()).ok()?.0.into_iter().filter_map(entry).collect::<Vec<_>>().join(" "))
}

/// The words of an alert, of a JSON Feed's item or of a feature with a title, which have no "text".
fn text_of_feed_item<'a>(field: impl Fn(&str) -> Option<Cow<'a, str>>, is_feature: bool) -> Option<String> {
    let body = field("content_text").or_else(|| Some(html::words(&field("content_html")?).into()));
    let parts = if Alert::MSG_TYPE_FIELDS.iter().any(|name| field(name).is_some())
        && field("areaDesc").or(field("references")).is_some()
    {
        vec![field("headline"), field("description"), field("areaDesc")]
    } else if body.is_some() {
        vec![field("title"), body]
    } else {
        vec![Some(field("title").filter(|_| is_feature)?), field("description")]
    };
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
}

/// Meshtastic's gateways each publish a packet that they hear, under its sender's number and its own.
fn mesh_packet(object: &Object) -> Option<(String, Envelope)> {
    let number = |name| object.get(name)?.get().parse::<i64>().ok();
    let (from, id) = (number("from")?, number("id").filter(|&id| id != 0)?);
    object.get("payload").and(object.get("sender").or(object.get("channel")).or(object.get("type")))?;
    Some((
        format!("meshtastic {from} {id}"),
        Envelope::new("meshtastic").with("from", &format!("!{:08x}", from as u32)),
    ))
}

/// The fields to read, and which of them the input has turned out to lack.
#[derive(Clone)]
pub struct Fields {
    settings: InputSettings,
    text_fields: Vec<String>,
    has_found_text: bool,
    has_passed_over: bool,
    has_missed_id: bool,
}

impl Fields {
    pub fn new(settings: &InputSettings) -> Fields {
        let named = settings.text_fields.iter().flat_map(|names| names.split(',')).map(|name| name.trim().to_owned());
        Fields {
            settings: settings.clone(),
            text_fields: if settings.text_fields.is_empty() { vec!["text".into()] } else { named.collect() },
            has_found_text: false,
            has_passed_over: false,
            has_missed_id: false,
        }
    }

    pub fn has_text(&self, json: &str) -> bool {
        let Ok(object) = parse_object(json) else { return false };
        let levels = [properties(&object), object];
        self.text_fields.iter().any(|path| levels.iter().any(|level| level.at(path).is_some()))
    }

    /// The fault of an input that has been read to its end, if all its objects were passed over.
    pub fn take_final_fault(&mut self) -> Option<Cause> {
        let is_misspelt = std::mem::take(&mut self.has_passed_over) && !self.has_found_text;
        is_misspelt.then(|| Cause::NoRecordHasField(self.text_fields.join(",")))
    }

    pub fn read(&mut self, json: &str, found: &mut ItemList) -> Result<(), Cause> {
        // Files joined end to end keep their byte-order marks.
        let json = json.trim_start_matches('\u{feff}').trim();
        if json.is_empty() {
            return Ok(());
        }
        let object = parse_object(json)?;
        let properties = properties(&object);
        let find = |path: &str| object.at(path).or_else(|| properties.at(path));

        let texts: Vec<_> = self.text_fields.iter().filter_map(|path| Some((path, find(path)?))).collect();
        let field = |path: &str| find(path).and_then(as_text).filter(|value| !value.is_empty());
        let is_usual = texts.is_empty() && self.settings.text_fields.is_empty();
        let usual = is_usual.then(|| text_of_feed_item(field, object.get("properties").is_some())).flatten();
        if texts.is_empty() && usual.is_none() {
            return self.pass_over(object.keys().chain(properties.keys()), found);
        }
        self.has_found_text = true;
        let mut parts = Vec::from_iter(usual.map(Cow::from));
        for (path, value) in texts {
            match value.get().as_bytes()[0] {
                b'"' | b'n' => parts.extend(as_text(value).filter(|part| !part.is_empty())),
                _ => return Err(JsonFault::NotAString(path.clone()).into()),
            }
        }

        let is_plain = |value: &Cow<str>| !value.starts_with(['{', '[']);
        let any = |paths: &[&str]| paths.iter().find_map(|path| field(path).filter(is_plain));
        let mut alert = Alert::from_fields(|names| {
            let list = || find(names[0]).filter(|value| value.get().starts_with('[')).and_then(listed);
            any(names).map(Cow::into_owned).or_else(list)
        });
        if alert.is_stated() {
            let codes = find("parameters.VTEC").and_then(listed).unwrap_or_default();
            alert.fate = alert.fate.or(weather::fate_by_codes(codes.split(' ')).filter(|_| alert.caveat().is_none()));
        }
        // A feature's own id is its address, and references give the alert's.
        let alert_id = || find("identifier").or(properties.get("id")).filter(|_| alert.msg_type.is_some());
        let id = self.settings.id_field.as_deref().map_or_else(|| alert_id().or(find("id")), find).and_then(as_text);
        if let (None, Some(name)) = (&id, &self.settings.id_field)
            && !std::mem::replace(&mut self.has_missed_id, true)
        {
            found.notice(NoticeCause::NoIdField(name.clone()));
        }
        let time = self.settings.time_field.as_deref().map_or_else(|| any(TIME_FIELDS), field);
        let geometry = match object.get("geometry").filter(|value| value.get().starts_with('{')) {
            Some(geometry) => geometry::from_geojson(geometry),
            None => Shapes::of(
                any(LAT_FIELDS)
                    .zip(any(LON_FIELDS))
                    .map_or(Ok(Vec::new()), |(lat, lon)| geometry::from_cells(&lat, &lon)),
            ),
        };
        let (identity, envelope) = mesh_packet(&object).unzip();
        let record = Record {
            text: if parts.len() == 1 { parts.remove(0).into_owned() } else { parts.join(", ") },
            time: time.map(|time| time::normalised(&time)),
            link: any(LINK_FIELDS).map(Cow::into_owned),
            alert,
            identity,
            envelope: envelope.unwrap_or_default(),
            geometry: found.geometry(geometry),
            ..found.new_record(id.as_deref())
        };
        found.add(record);
        Ok(())
    }

    /// An object without a field that the user named is of another kind. One without the usual field is malformed.
    fn pass_over<'k>(&mut self, keys: impl Iterator<Item = &'k str>, found: &mut ItemList) -> Result<(), Cause> {
        let field = self.text_fields.join(",");
        let keys = keys.take(40).map(|key| format!("{key:.40}"));
        if self.settings.text_fields.is_empty() {
            return Err(JsonFault::NoText { field, keys: keys.collect() }.into());
        }
        if !std::mem::replace(&mut self.has_passed_over, true) {
            found.notice(NoticeCause::NoTextField { field, keys: keys.collect() });
        }
        found.items.push(Item::PassedOver);
        Ok(())
    }
}
