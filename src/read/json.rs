//! Records from JSON objects.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::json_value::{Object, check_depth, spelling};
use super::{Alert, InputArguments, LAT_FIELDS, LINK_FIELDS, LON_FIELDS, MSG_TYPE_FIELDS, Record, TIME_FIELDS, time};
use crate::cli::warn;
use crate::read::lines::Line;
use crate::record::geometry::{Geometry, or_warn};

#[derive(Debug, thiserror::Error)]
#[error("{0}: no record has the field {1:?}")]
pub struct NoText(String, String);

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
            let keys = object.keys().chain(properties.keys()).take(40).map(|key| format!("{key:.40}"));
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
        let (status, msg_type, expires) = (any(&["status"]), any(MSG_TYPE_FIELDS), any(&["expires"]));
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
            alert: Alert::from_fields(status.as_deref(), msg_type.as_deref(), expires.as_deref()),
            geometry: or_warn(geometry, position),
            ..Record::default()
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
        is_misnamed.then(|| Err(NoText(self.name.clone(), self.text_fields.join(",")).into()))
    }
}
