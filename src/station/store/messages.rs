//! Adds messages and their mentions to the open transaction.

use chrono::{DateTime, Utc};
use rusqlite::params;

use super::{Result, Store};
use crate::geo::Point;
use crate::record::geometry::Shape;
use crate::record::{Detail, Found, PlaceJson, Record, time};
use crate::station::clock;

/// How many messages share a row of `toposift_blocks`.
pub const BLOCK: i64 = 1024;

/// By way of its digits, or 0.1 would become 0.10000000149.
pub fn real(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

/// So that a search for a state finds its towns.
fn place_names(mentions: &[Found]) -> String {
    let places = mentions.iter().filter_map(|mention| mention.place);
    let mut names: Vec<_> =
        places.flat_map(|place| [Some(place.name), place.cross_street, place.admin1, place.code]).flatten().collect();
    names.retain(|name| !name.is_empty());
    names.sort_unstable();
    names.dedup();
    names.join(", ")
}

impl Store {
    /// `written` is when its file last changed, which dates a backlog better than the clock does.
    pub fn add(
        &mut self,
        record: &Record,
        mentions: &[Found],
        focus: Option<PlaceJson>,
        written: DateTime<Utc>,
    ) -> Result<()> {
        let (alert, now) = (&record.alert, Utc::now());
        let own_time = record.time.as_deref().and_then(time::instant);
        let at = clock::spelt(own_time.map_or(written.min(now), |time| time.to_utc()));
        let drawn = mentions.iter().filter(|mention| Detail::default().draws(mention));
        let confidence = drawn.map(|mention| mention.confidence).fold(record.geometry.is_some().into(), f32::max);
        let caveat = record.caveat().or(self.fate(record)?);
        let places = place_names(mentions);
        let shapes = record.geometry.as_ref().map(|geometry| self.added.shapes.blob(geometry.shapes()));
        let number = self
            .writing(
                "INSERT INTO messages (geom, at, confidence, uptime, received, caveat, id, time, link, status, msg_type,
                   expires, refers_to, text, places, focus, geojson, event, severity, urgency, instruction, envelope, part,
                   subjects)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            )?
            .insert(params![
                shapes,
                at,
                real(confidence),
                self.uptime(),
                clock::spelt(now),
                caveat,
                record.id,
                record.time,
                record.link,
                alert.status,
                alert.msg_type,
                alert.expires,
                (!alert.references.is_empty()).then(|| serde_json::to_string(&alert.references)).transpose()?,
                record.text,
                places,
                focus.as_ref().map(serde_json::to_string).transpose()?,
                record.geometry.as_ref().map(serde_json::to_string).transpose()?,
                alert.event,
                alert.severity,
                alert.urgency,
                alert.instruction,
                (!record.envelope.0.is_empty()).then(|| serde_json::to_string(&record.envelope)).transpose()?,
                alert.part,
                (!alert.subjects.is_empty()).then(|| serde_json::to_string(&alert.subjects)).transpose()?,
            ])?;
        self.writing("INSERT INTO toposift_words (rowid, text, places) VALUES (?, ?, ?)")?.execute(params![
            number,
            record.text,
            places
        ])?;
        self.writing(
            "INSERT INTO toposift_blocks VALUES (?1, ?2, ?2)
             ON CONFLICT DO UPDATE SET earliest = min(earliest, ?2), latest = max(latest, ?2)",
        )?
        .execute(params![number - number % BLOCK, at])?;
        for mention in mentions {
            self.add_mention(number, caveat, mention)?;
        }
        self.end_earlier_alerts(record)?;
        self.added.totals.messages += 1;
        self.added.totals.mentions += mentions.len() as i64;
        self.added.totals.latest = number;
        Ok(())
    }

    fn add_mention(&mut self, message: i64, caveat: Option<&str>, mention: &Found) -> Result<()> {
        let place = mention.place;
        let point = place.and_then(|place| Point::new(place.lat, place.lon).ok());
        let point = point.map(|point| self.added.points.blob(&[Shape::Point(point)]));
        self.writing(
            "INSERT INTO mentions (geom, message, caveat, kind, text, byte_start, byte_end, char_start, char_end, usage,
               type, confidence, name_match, is_anchor, geonameid, name, lat, lon, feature_code, country, admin1, admin2,
               population, radius_km, point_source, code, local_confidence, osm_id, cross_street, house_number, line)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?
        .execute(params![
            point,
            message,
            caveat,
            mention.kind,
            mention.text,
            mention.start,
            mention.end,
            mention.char_start,
            mention.char_end,
            mention.usage,
            mention.r#type,
            real(mention.confidence),
            mention.r#match,
            mention.is_anchor,
            place.and_then(|place| place.geonameid),
            place.map(|place| place.name),
            place.map(|place| place.lat),
            place.map(|place| place.lon),
            place.map(|place| place.feature_code),
            place.and_then(|place| place.country),
            place.and_then(|place| place.admin1),
            place.and_then(|place| place.admin2),
            place.map(|place| place.population.min(i64::MAX as u64)),
            place.map(|place| real(place.radius_km)),
            place.map(|place| place.point_source),
            place.and_then(|place| place.code),
            mention.local_confidence.map(real),
            place.and_then(|place| place.osm_id).map(|id| id.to_string()),
            place.and_then(|place| place.cross_street),
            place.and_then(|place| place.house_number).map(|number| number.to_string()),
            place.and_then(|place| place.line).map(|line| line.0),
        ])?;
        Ok(())
    }
}
