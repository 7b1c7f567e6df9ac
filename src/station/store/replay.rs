//! Gives a stored message to a writer, as a parser would have.

use std::io::Write;

use anyhow::{Context, Result};
use rusqlite::Row;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::reader::Snapshot;
use crate::read::geometry::from_geojson;
use crate::record::Found;
use crate::record::PlaceJson;
use crate::record::{Alert, Receipt, Record};
use crate::write::{Output, OutputFormat};

const MESSAGE: &str = "
    SELECT id, text, time, at, link, status, msg_type, expires, refers_to, geojson, received, caveat, focus
    FROM messages WHERE fid = ?";
const MENTIONS: &str = "
    SELECT kind, text, byte_start, byte_end, char_start, char_end, usage, type, confidence, name_match, is_anchor,
      geonameid, name, lat, lon, feature_code, country, admin1, admin2, population, radius_km, point_source, code
    FROM mentions WHERE message = ? ORDER BY fid";

fn json<'r, T: Deserialize<'r>>(row: &'r Row, column: usize) -> Result<Option<T>> {
    Ok(row.get_ref(column)?.as_str_or_null()?.map(serde_json::from_str).transpose()?)
}

/// With its focus.
fn record(row: &Row, number: i64, format: OutputFormat) -> Result<(Record, Option<Value>)> {
    let (time, at): (Option<String>, String) = (row.get(2)?, row.get(3)?);
    let record = Record {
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
        },
        geometry: json::<&RawValue>(row, 9)?.map_or(Ok(None), from_geojson)?,
        receipt: Some(Receipt { number, at, received: row.get(10)?, fate: row.get(11)? }),
        ..Record::default()
    };
    Ok((record, json(row, 12)?))
}

fn mention<'r>(row: &'r Row) -> Result<Found<'r>> {
    let text = |column: usize| anyhow::Ok(row.get_ref(column)?.as_str()?);
    let any_text = |column: usize| anyhow::Ok(row.get_ref(column)?.as_str_or_null()?);
    let place = |lat| {
        anyhow::Ok(PlaceJson {
            geonameid: row.get(11)?,
            name: text(12)?,
            lat,
            lon: row.get(14)?,
            feature_code: text(15)?,
            country: any_text(16)?,
            admin1: any_text(17)?,
            admin2: any_text(18)?,
            population: row.get(19)?,
            radius_km: row.get(20)?,
            point_source: text(21)?,
            code: any_text(22)?,
        })
    };
    Ok(Found {
        kind: text(0)?,
        text: text(1)?,
        start: row.get(2)?,
        end: row.get(3)?,
        char_start: row.get(4)?,
        char_end: row.get(5)?,
        usage: text(6)?,
        r#type: text(7)?,
        confidence: row.get(8)?,
        r#match: any_text(9)?,
        is_anchor: row.get(10)?,
        place: row.get::<_, Option<f64>>(13)?.map(place).transpose()?,
        alternatives: None,
        explanation: None,
        rival: None,
    })
}

impl Snapshot<'_> {
    pub fn replay(
        &self,
        number: i64,
        min_confidence: f32,
        format: OutputFormat,
        writer: &mut dyn Output,
        out: &mut dyn Write,
    ) -> Result<()> {
        let damaged = || format!("message {number} of the store is damaged");
        let stored = self.db.prepare_cached(MESSAGE)?.query_row([number], |row| Ok(record(row, number, format)))?;
        let (record, focus) = stored.with_context(damaged)?;
        writer.begin(&record, out)?;
        let mut mentions = self.db.prepare_cached(MENTIONS)?;
        let mut mentions = mentions.query([number])?;
        while let Some(row) = mentions.next()? {
            let mention = mention(row).with_context(damaged)?;
            // The text may have been edited by hand since, as to take a name out.
            let is_in_place = record.text.get(mention.start..mention.end) == Some(mention.text);
            if is_in_place && mention.confidence >= min_confidence {
                writer.mention(&record, &mention, out)?;
            }
        }
        let focus = focus.as_ref().map(PlaceJson::deserialize).transpose().with_context(damaged)?;
        Ok(writer.end(&record, focus, out)?)
    }
}
