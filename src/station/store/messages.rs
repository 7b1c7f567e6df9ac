//! Adds messages and their mentions to the open transaction, and replaces the mentions of a stored one.

use chrono::{DateTime, Utc};
use rusqlite::params;

use super::{Result, Store, words};
use crate::geo::Point;
use crate::record::geometry::Shape;
use crate::record::{BY_A_PERSON, Detail, Found, PlaceJson, Record, time};
use crate::station::clock;

/// How many messages share a row of `toposift_blocks`.
pub const BLOCK: i64 = 1024;

/// A place is doubtful below this local confidence. The map page has the same figure.
const DOUBTFUL: f32 = 0.5;

/// What is stored beside a message.
#[derive(Default)]
pub struct Findings<'a> {
    pub mentions: Vec<Found<'a>>,
    pub focus: Option<PlaceJson<'a>>,
    /// The names of its places' countries.
    pub countries: Vec<&'a str>,
    /// The names of those that it lies in.
    pub watch_areas: Vec<&'a str>,
}

impl Findings<'_> {
    fn drawn(&self) -> impl Iterator<Item = &Found<'_>> {
        self.mentions.iter().filter(|mention| Detail::default().draws(mention))
    }

    fn confidence(&self, record: &Record) -> f64 {
        real(self.drawn().map(|mention| mention.confidence).fold(record.geometry.is_some().into(), f32::max))
    }

    fn is_corrected(&self) -> bool {
        self.mentions.iter().any(|mention| mention.set_by.is_some())
    }

    fn needs_a_look(&self, record: &Record) -> bool {
        let is_doubtful = |mention: &Found| {
            mention.set_by.is_none()
                && mention.is_literal()
                && !mention.is_anchor
                && !mention.reaches_local_confidence(DOUBTFUL)
        };
        let has_no_place = self.drawn().next().is_none() && record.geometry.is_none() && !self.is_corrected();
        has_no_place || self.mentions.iter().any(is_doubtful)
    }

    /// So that a search for a state or a country finds its towns.
    fn place_names(&self) -> String {
        let places = || self.mentions.iter().filter_map(|mention| mention.place);
        let areas = places().flat_map(|place| place.areas).flat_map(|areas| areas.iter()).filter(|area| area.level > 0);
        let own = places().flat_map(|place| [Some(place.name), place.cross_street, place.admin1, place.code]).flatten();
        let mut names: Vec<_> =
            own.chain(areas.flat_map(|area| [area.name, area.code])).chain(self.countries.iter().copied()).collect();
        names.retain(|name| !name.is_empty());
        names.sort_unstable();
        names.dedup();
        names.join(", ")
    }
}

/// Null for an empty list.
fn json_list(list: &[impl serde::Serialize]) -> Result<Option<String>> {
    Ok((!list.is_empty()).then(|| serde_json::to_string(list)).transpose()?)
}

/// By way of its digits, or 0.1 would become 0.10000000149.
pub fn real(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

impl Store {
    /// `written` is when its file last changed, which dates a backlog better than the clock does. Gives its number.
    pub fn add(&mut self, record: &Record, findings: &Findings, written: DateTime<Utc>) -> Result<i64> {
        let (alert, now) = (&record.alert, Utc::now());
        let own_time = record.time.as_deref().and_then(time::instant);
        let at = clock::spelt(own_time.map_or(written.min(now), |time| time.to_utc()));
        let caveat = record.caveat().or(self.fate(record)?);
        let places = findings.place_names();
        let terms = words::terms(&record.id, &record.text, &places);
        let shapes = record.geometry.as_ref().map(|geometry| self.added.shapes.blob(geometry.shapes()));
        let number = self
            .writing(
                "INSERT INTO messages (geom, at, confidence, uptime, received, caveat, id, time, link, status, msg_type,
                   expires, refers_to, text, places, focus, geojson, event, severity, urgency, instruction, envelope, part,
                   subjects, terms, needs_a_look, watch_areas)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            )?
            .insert(params![
                shapes,
                at,
                findings.confidence(record),
                self.uptime(),
                clock::spelt(now),
                caveat,
                record.id,
                record.time,
                record.link,
                alert.status,
                alert.msg_type,
                alert.expires,
                json_list(&alert.references)?,
                record.text,
                places,
                findings.focus.as_ref().map(serde_json::to_string).transpose()?,
                record.geometry.as_ref().map(serde_json::to_string).transpose()?,
                alert.event,
                alert.severity,
                alert.urgency,
                alert.instruction,
                (!record.envelope.0.is_empty()).then(|| serde_json::to_string(&record.envelope)).transpose()?,
                alert.part,
                json_list(&alert.subjects)?,
 terms,
 findings.needs_a_look(record),
 json_list(&findings.watch_areas)?,
            ])?;
        self.writing("INSERT INTO toposift_words (rowid, text, places, terms) VALUES (?, ?, ?, ?)")?
            .execute(params![number, record.text, places, terms])?;
        self.writing(
            "INSERT INTO toposift_blocks VALUES (?1, ?2, ?2)
             ON CONFLICT DO UPDATE SET earliest = min(earliest, ?2), latest = max(latest, ?2)",
        )?
        .execute(params![number - number % BLOCK, at])?;
        for mention in &findings.mentions {
            self.add_mention(number, caveat, mention)?;
        }
        self.end_earlier_alerts(record)?;
        self.added.totals.messages += 1;
        self.added.totals.latest = number;
        Ok(number)
    }

    /// `record` is the stored message with this number.
    pub fn replace_findings(
        &mut self,
        number: i64,
        record: &Record,
        findings: &Findings,
        checked: Option<&str>,
    ) -> Result<()> {
        let places = findings.place_names();
        let caveat: Option<String> = self
            .writing(
                "UPDATE messages SET confidence = ?, places = ?, terms = ?, focus = ?, set_by = ?, checked = ?,
                   needs_a_look = ?, watch_areas = ? WHERE fid = ? RETURNING caveat",
            )?
            .query_row(
                params![
                    findings.confidence(record),
                    places,
                    words::terms(&record.id, &record.text, &places),
                    findings.focus.as_ref().map(serde_json::to_string).transpose()?,
                    findings.is_corrected().then_some(BY_A_PERSON),
                    checked,
                    checked.is_none() && findings.needs_a_look(record),
                    json_list(&findings.watch_areas)?,
                    number,
                ],
                |row| row.get(0),
            )?;
        let deleted = self.writing("DELETE FROM mentions WHERE message = ?")?.execute([number])?;
        self.added.totals.mentions -= deleted as i64;
        self.added.totals.revision += 1;
        findings.mentions.iter().try_for_each(|mention| self.add_mention(number, caveat.as_deref(), mention))
    }

    fn add_mention(&mut self, message: i64, caveat: Option<&str>, mention: &Found) -> Result<()> {
        let place = mention.place;
        let point = place.and_then(|place| Point::new(place.lat, place.lon).ok());
        let point = point.map(|point| self.added.points.blob(&[Shape::Point(point)]));
        let areas = place.and_then(|place| place.areas);
        areas
            .iter()
            .flat_map(|areas| areas.iter())
            .for_each(|area| self.added.totals.area_levels |= 1 << (area.level % 16));
        self.added.totals.mentions += 1;
        self.writing(
            "INSERT INTO mentions (geom, message, caveat, kind, text, byte_start, byte_end, char_start, char_end, usage,
               type, confidence, name_match, is_anchor, geonameid, name, lat, lon, feature_code, country, admin1, admin2,
               population, radius_km, point_source, code, local_confidence, osm_id, cross_street, house_number, line,
               areas, set_by, machine)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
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
            areas.as_ref().map(serde_json::to_string).transpose()?,
            mention.set_by,
            mention.machine.as_ref().map(serde_json::to_string).transpose()?,
        ])?;
        Ok(())
    }
}
