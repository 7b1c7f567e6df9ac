//! Records from JSON objects. Only the fields that are wanted get parsed.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::geometry::{Geometry, or_warn};
use super::{Alert, InputArguments, LAT_FIELDS, LINK_FIELDS, LON_FIELDS, MAX_DEPTH, Record, TIME_FIELDS, time};
use crate::cli::lines::Line;
use crate::cli::warn;

const MAX_KEYS: usize = 100_000;

/// A string in which half a surrogate pair, as from an emoji cut short, is replaced and not refused.
struct Lenient<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Lenient<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;
        impl<'de> Visitor<'de> for Bytes {
            type Value = Lenient<'de>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string")
            }
            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Lenient<'de>, E> {
                Ok(Lenient(lossy(bytes)))
            }
            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Lenient<'de>, E> {
                Ok(Lenient(lossy(bytes).into_owned().into()))
            }
        }
        deserializer.deserialize_bytes(Bytes)
    }
}

/// The plain check is much the faster.
fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

#[derive(Default)]
pub struct Object<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Members;
        impl<'de> Visitor<'de> for Members {
            type Value = Object<'de>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a JSON object")
            }
            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Object<'de>, M::Error> {
                let mut members = Vec::new();
                while let Some((Lenient(key), value)) = map.next_entry()? {
                    if members.len() == MAX_KEYS {
                        return Err(Error::custom(format_args!("the object is over the limit of {MAX_KEYS} keys")));
                    }
                    members.push((key, value));
                }
                Ok(Object(members))
            }
        }
        deserializer.deserialize_map(Members)
    }
}

impl<'a> Object<'a> {
    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        let exact = self.0.iter().find(|(own, _)| own == key);
        exact.or_else(|| self.0.iter().find(|(own, _)| own.eq_ignore_ascii_case(key))).map(|&(_, value)| value)
    }

    /// Follows `payload.text` or `items.0.text`. A key may itself hold dots.
    fn at(&self, path: &str) -> Option<&'a RawValue> {
        let below = |(dot, _)| within(self.get(&path[..dot])?, &path[dot + 1..]);
        self.get(path).or_else(|| path.match_indices('.').find_map(below))
    }
}

fn within<'a>(value: &'a RawValue, path: &str) -> Option<&'a RawValue> {
    if !value.get().starts_with('[') {
        return serde_json::from_str::<Object>(value.get()).ok()?.at(path);
    }
    let (index, rest) = path.split_once('.').map_or((path, None), |(index, rest)| (index, Some(rest)));
    let item = *serde_json::from_str::<Vec<&RawValue>>(value.get()).ok()?.get(index.parse::<usize>().ok()?)?;
    rest.map_or(Some(item), |rest| within(item, rest))
}

/// A string's content, or any other value but null as it is written, so that a long number keeps its digits.
fn spelling(value: &RawValue) -> Option<Cow<'_, str>> {
    match value.get() {
        "null" => None,
        json if json.starts_with('"') => serde_json::from_str(json).ok().map(|Lenient(text)| text),
        json => Some(json.into()),
    }
}

fn check_depth(json: &str) -> Result<()> {
    if memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(MAX_DEPTH).is_none() {
        return Ok(());
    }
    let (mut depth, mut is_in_string, mut bytes) = (0_usize, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b'[' | b'{' if !is_in_string => depth += 1,
            b']' | b'}' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        ensure!(depth <= MAX_DEPTH, "it is nested deeper than the limit of {MAX_DEPTH}");
    }
    Ok(())
}

/// The records of a series of objects, each given as a [`Line`].
pub struct Objects<I> {
    name: String,
    objects: I,
    arguments: InputArguments,
    text_fields: Vec<String>,
    has_found_text: bool,
    has_passed_over: bool,
    has_missed_id: bool,
}

impl<I> Objects<I> {
    pub fn new(name: String, objects: I, arguments: &InputArguments) -> Self {
        let named = arguments.text_field.iter().flat_map(|names| names.split(',')).map(|name| name.trim().to_owned());
        let text_fields = if arguments.text_field.is_empty() { vec!["text".into()] } else { named.collect() };
        let arguments = arguments.clone();
        let (has_found_text, has_passed_over, has_missed_id) = Default::default();
        Objects { name, objects, arguments, text_fields, has_found_text, has_passed_over, has_missed_id }
    }

    /// `None` for an object of another kind in a mixed stream, such as a mesh radio's position report.
    fn record(&mut self, json: &str, position: &str) -> Result<Option<Record>> {
        let hint = "; for an array or an indented object, give --input-format json";
        let is_document = json.starts_with('[') || json == "{";
        ensure!(json.starts_with('{') && json != "{", "expected a JSON object{}", if is_document { hint } else { "" });
        check_depth(json)?;
        let object: Object = serde_json::from_str(json).map_err(|error| {
            let found = json.get(error.column().saturating_sub(1)..).unwrap_or_default();
            let hint =
                if found.starts_with("NaN") || found.starts_with("Inf") { "; JSON has no NaN or Infinity" } else { "" };
            anyhow!("{}{hint}", error.to_string().replace(" at line 1 column", " at column"))
        })?;
        // A GeoJSON feature keeps its fields one level down.
        let properties = object.get("properties").and_then(|value| serde_json::from_str(value.get()).ok());
        let properties: Object = properties.unwrap_or_default();
        let find = |path: &str| object.at(path).or_else(|| properties.at(path));

        let texts: Vec<_> = self.text_fields.iter().filter_map(|path| Some((path, find(path)?))).collect();
        if texts.is_empty() {
            let keys = object.0.iter().chain(&properties.0).take(40).map(|(key, _)| format!("{key:.40}"));
            let lack = format!("no field {:?} among {:?}", self.text_fields.join(","), keys.collect::<Vec<_>>());
            ensure!(!self.arguments.text_field.is_empty(), "{lack}; name another with --text-field");
            if !std::mem::replace(&mut self.has_passed_over, true) {
                warn(format_args!("{position}: {lack}; records without it are passed over"));
            }
            return Ok(None);
        }
        self.has_found_text = true;
        let mut parts = Vec::new();
        for (path, value) in texts {
            match value.get().as_bytes()[0] {
                b'"' | b'n' => parts.extend(spelling(value).filter(|part| !part.is_empty())),
                _ => bail!("the field {path:?} is not a string"),
            }
        }

        let field = |path: &str| find(path).and_then(spelling).filter(|value| !value.is_empty());
        let is_plain = |value: &Cow<str>| !value.starts_with(['{', '[']);
        let any = |paths: &[&str]| paths.iter().find_map(|path| field(path).filter(is_plain));
        let id = find(self.arguments.id_field.as_deref().unwrap_or("id")).and_then(spelling);
        if let (None, Some(name)) = (&id, &self.arguments.id_field)
            && !std::mem::replace(&mut self.has_missed_id, true)
        {
            warn(format_args!("{position}: no field {name:?}; records without it get their file and line as id"));
        }
        let time = self.arguments.time_field.as_deref().map_or_else(|| any(TIME_FIELDS), field);
        // "status" alone could mean anything.
        let alert = any(&["msgType", "msg_type", "messageType"]).filter(|kind| Alert::is_msg_type(kind));
        let alert = alert.map(|msg_type| Alert {
            status: field("status").map(Cow::into_owned),
            msg_type: Some(msg_type.into()),
            expires: field("expires").map(|expires| time::normalised(&expires)),
            references: Vec::new(),
        });
        let geometry = match object.get("geometry").filter(|value| value.get().starts_with('{')) {
            Some(geometry) => Geometry::from_geojson(geometry),
            None => {
                any(LAT_FIELDS).zip(any(LON_FIELDS)).map_or(Ok(None), |(lat, lon)| Geometry::from_cells(&lat, &lon))
            }
        };
        let record = Record {
            id: id.map_or(position.into(), Cow::into_owned),
            text: if parts.len() == 1 { parts.remove(0).into_owned() } else { parts.join(", ") },
            time: time.map(|time| time::normalised(&time)),
            link: any(LINK_FIELDS).map(Cow::into_owned),
            alert: alert.unwrap_or_default(),
            geometry: or_warn(geometry, position),
            row: None,
        };
        record.checked().map(Some)
    }
}

impl<I: Iterator<Item = Line>> Iterator for Objects<I> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        while let Some(Line { number, text }) = self.objects.next() {
            let position = format!("{}:{number}", self.name);
            // Files joined end to end keep their byte-order marks.
            let record = match text.as_ref().map(|json| json.trim_start_matches('\u{feff}').trim()) {
                Ok("") => Ok(None),
                Ok(json) => self.record(json, &position),
                Err(cause) => Err(anyhow!("{cause}")),
            };
            if let Some(record) = record.context(position).transpose() {
                return Some(record);
            }
        }
        let is_misnamed = std::mem::take(&mut self.has_passed_over) && !self.has_found_text;
        is_misnamed.then(|| Err(anyhow!("{}: no record has the field {:?}", self.name, self.text_fields.join(","))))
    }
}
