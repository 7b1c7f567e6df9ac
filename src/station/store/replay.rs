//! Gives a stored message to a writer, as a parser would have.

use std::io::{self, Write};

use rusqlite::Row;
use rusqlite::types::{FromSql, Value, ValueRef};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::reader::{Filter, Snapshot};
use super::{Error, Result};
use crate::gazetteer::streets::Line;
use crate::language::streets::HouseNumber;
use crate::read::geometry::from_geojson;
use crate::record::alert::caveat_of;
use crate::record::{Alert, Found, PlaceJson, Receipt, Record};
use crate::write::{Output, OutputFormat};

const MESSAGE_COLUMNS: &str =
    "id, text, time, at, link, status, msg_type, expires, refers_to, geojson, received, caveat, focus";
const MENTION_COLUMNS: &str = "
    kind, text, byte_start, byte_end, char_start, char_end, usage, type, confidence, name_match, is_anchor,
    geonameid, name, lat, lon, feature_code, country, admin1, admin2, population, radius_km, point_source, code";
/// A store of version 1 lacks these.
const LATER_MESSAGE_COLUMNS: [&str; 6] = ["event", "severity", "urgency", "instruction", "part", "envelope"];
const LATER_COLUMNS: [&str; 5] = ["local_confidence", "osm_id", "cross_street", "house_number", "line"];

/// A message, read whole before any of it is written, so that damage cannot leave half of one in the output.
pub struct Replayed {
    record: Record,
    focus: Option<serde_json::Value>,
    /// Each has the [`MENTION_COLUMNS`], and then the [`LATER_COLUMNS`].
    mentions: Vec<Vec<Value>>,
    /// Damage has taken some of its mentions.
    pub is_partial: bool,
}

fn json<'r, T: Deserialize<'r>>(row: &'r Row, column: usize) -> Result<Option<T>> {
    Ok(row.get_ref(column)?.as_str_or_null()?.map(serde_json::from_str).transpose()?)
}

fn message(row: &Row, number: i64, format: OutputFormat) -> Result<Replayed> {
    let (time, at): (Option<String>, String) = (row.get(2)?, row.get(3)?);
    let geometry = json::<&RawValue>(row, 9)?.map_or(Ok(None), |json| from_geojson(json).whole());
    let mut record = Record {
        id: row.get(0)?,
        text: row.get(1)?,
        // Only JSON Lines can give both the message's time and the station's.
        time: time.or((format != OutputFormat::Jsonl).then(|| at.clone())),
        link: row.get(4)?,
        alert: Alert {
            status: row.get(5)?,
            msg_type: row.get(6)?,
            expires: row.get(7)?,
            references: json(row, 8)?.unwrap_or_default(),
            event: row.get(13)?,
            severity: row.get(14)?,
            urgency: row.get(15)?,
            instruction: row.get(16)?,
            part: row.get(17)?,
            ..Alert::default()
        },
        envelope: json(row, 18)?.unwrap_or_default(),
        geometry: geometry.map_err(|_| Error::Damaged("a geometry cannot be read".into()))?,
        receipt: Some(Receipt { number, at, received: row.get(10)? }),
        ..Record::default()
    };
    if record.caveat().is_none() {
        record.alert.fate = row.get_ref(11)?.as_str_or_null()?.map(caveat_of);
    }
    Ok(Replayed { record, focus: json(row, 12)?, mentions: Vec::new(), is_partial: false })
}

fn get<T: FromSql>(value: &Value) -> Result<T> {
    Ok(T::column_result(value.into())?)
}

fn text(value: &Value) -> Result<&str> {
    Ok(ValueRef::from(value).as_str()?)
}

fn any_text(value: &Value) -> Result<Option<&str>> {
    Ok(ValueRef::from(value).as_str_or_null()?)
}

fn place(row: &[Value], lat: f64) -> Result<PlaceJson<'_>> {
    Ok(PlaceJson {
        geonameid: get(&row[11])?,
        name: text(&row[12])?,
        lat,
        lon: get(&row[14])?,
        feature_code: text(&row[15])?,
        country: any_text(&row[16])?,
        admin1: any_text(&row[17])?,
        admin2: any_text(&row[18])?,
        population: get(&row[19])?,
        radius_km: get(&row[20])?,
        point_source: text(&row[21])?,
        code: any_text(&row[22])?,
        osm_id: any_text(&row[24])?.and_then(|id| id.parse().ok()),
        cross_street: any_text(&row[25])?,
        house_number: any_text(&row[26])?.map(HouseNumber::new),
        areas: None,
        line: ValueRef::from(&row[27]).as_blob_or_null()?.map(Line),
    })
}

fn mention(row: &[Value]) -> Result<Found<'_>> {
    Ok(Found {
        kind: text(&row[0])?,
        text: text(&row[1])?,
        start: get(&row[2])?,
        end: get(&row[3])?,
        char_start: get(&row[4])?,
        char_end: get(&row[5])?,
        usage: text(&row[6])?,
        r#type: text(&row[7])?,
        confidence: get(&row[8])?,
        local_confidence: get(&row[23])?,
        r#match: any_text(&row[9])?,
        is_anchor: get(&row[10])?,
        place: get::<Option<f64>>(&row[13])?.map(|lat| place(row, lat)).transpose()?,
        alternatives: None,
        explanation: None,
        rival: None,
    })
}

impl Snapshot<'_> {
    /// `None` if damage hides it.
    pub fn load(&self, number: i64, format: OutputFormat) -> Result<Option<Replayed>> {
        let later = LATER_MESSAGE_COLUMNS.map(|name| self.later_column(name)).join(", ");
        let sql = format!("SELECT {MESSAGE_COLUMNS}, {later} FROM messages WHERE fid = ?");
        let found = self.db.prepare_cached(&sql)?.query_row([number], |row| Ok(message(row, number, format)));
        let mut message = match found.map_err(Error::from).flatten() {
            Err(Error::Damaged(_) | Error::Sqlite(rusqlite::Error::QueryReturnedNoRows)) => return Ok(None),
            message => message?,
        };
        match self.load_mentions(number, &mut message.mentions) {
            Err(Error::Damaged(_)) => message.is_partial = true,
            loaded => loaded?,
        }
        Ok(Some(message))
    }

    fn load_mentions(&self, number: i64, mentions: &mut Vec<Vec<Value>>) -> Result<()> {
        let later = LATER_COLUMNS.map(|name| self.later_column(name)).join(", ");
        let sql = format!("SELECT {MENTION_COLUMNS}, {later} FROM mentions WHERE message = ? ORDER BY fid");
        let mut statement = self.db.prepare_cached(&sql)?;
        let columns = statement.column_count();
        let mut rows = statement.query([number])?;
        while let Some(row) = rows.next()? {
            let values = (0..columns).map(|column| row.get(column)).collect::<rusqlite::Result<Vec<Value>>>()?;
            mention(&values)?;
            mentions.push(values);
        }
        Ok(())
    }
}

impl Replayed {
    pub fn write(&self, filter: &Filter, writer: &mut dyn Output, out: &mut dyn Write) -> io::Result<()> {
        let record = &self.record;
        writer.begin(record, out)?;
        for mention in self.mentions.iter().filter_map(|row| mention(row).ok()) {
            // The text may have been edited by hand since, as to take a name out.
            let is_in_place = record.text.get(mention.start..mention.end) == Some(mention.text);
            if is_in_place && filter.keeps(&mention) {
                writer.mention(record, &mention, out)?;
            }
        }
        writer.end(record, self.focus.as_ref().and_then(|focus| PlaceJson::deserialize(focus).ok()), out)
    }
}
