//! Cursor-on-Target 2.0, as ATAK reads it: an event a line, each a document of its own.

use std::io::{self, Write};

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};

use super::map::{DrawnPoints, Map, xml};
use crate::record::marker::Marker;
use crate::record::time;
use crate::record::{PlaceJson, Record};

const UNKNOWN_METRES: f32 = 9_999_999.0;
const LIFETIME: TimeDelta = TimeDelta::hours(24);
/// As ATAK's signed ARGB.
const RED: i32 = -65_536;
const GREY: i32 = -8_947_849;

#[derive(Default)]
pub struct CursorOnTarget {
    drawn: DrawnPoints,
}

/// The same for the same record and point in every run and release, so that a marker is updated and not doubled.
fn uid(record: &Record, marker: &Marker) -> String {
    let point = match marker.kind {
        Marker::GEOMETRY => String::new(),
        _ => format!("{:.4},{:.4}", marker.place.lat, marker.place.lon),
    };
    // A stream's line numbers start again at each run.
    let words = if record.id.starts_with("stdin:") { marker.excerpt(record) } else { String::new() };
    let fnv_1a = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("toposift-{:016x}", format!("{}\n{point}\n{words}", record.id).bytes().fold(0xcbf2_9ce4_8422_2325, fnv_1a))
}

impl Map for CursorOnTarget {
    fn marker(&mut self, record: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        if !self.drawn.is_new(marker) {
            return Ok(());
        }
        let instant = |written: &Option<String>| Some(time::instant(written.as_ref()?)?.to_utc());
        let now = Utc::now();
        let is_withdrawn = record.caveat().is_some() && !record.alert.is_drill();
        let stale = if is_withdrawn { now } else { instant(&record.alert.expires).unwrap_or(now + LIFETIME) };
        let start = instant(&record.time).unwrap_or(now).min(now).min(stale);
        let [now, start, stale] =
            [now, start, stale].map(|time: DateTime<Utc>| time.to_rfc3339_opts(SecondsFormat::Millis, true));
        let opex = if record.alert.is_drill() { r#" opex="e""# } else { "" };
        let colour = record.caveat().map_or(RED, |_| GREY);
        let PlaceJson { lat, lon, radius_km, .. } = marker.place;
        let ce = if radius_km > 0.0 { (radius_km * 1000.0).round().clamp(1.0, UNKNOWN_METRES) } else { UNKNOWN_METRES };
        let remarks =
            format!("{} [{}] {}", marker.excerpt(record), record.id, record.link.as_deref().unwrap_or_default());
        let (uid, label, remarks) = (uid(record, marker), xml(&marker.label(record)), xml(&remarks));
        write!(out, r#"<event version="2.0" uid="{uid}" type="b-m-p-s-m" how="m-r"{opex} "#)?;
        write!(out, r#"time="{now}" start="{start}" stale="{stale}">"#)?;
        write!(out, r#"<point lat="{lat}" lon="{lon}" hae="{UNKNOWN_METRES}" ce="{ce}" le="{UNKNOWN_METRES}"/>"#)?;
        write!(out, r#"<detail><contact callsign="{label}"/><color argb="{colour}"/>"#)?;
        write!(out, r#"<usericon iconsetpath="COT_MAPPING_SPOTMAP/b-m-p-s-m/{colour}"/>"#)?;
        writeln!(out, "<remarks>{remarks}</remarks></detail></event>")
    }

    fn end(&mut self, _: &Record, _: Option<PlaceJson>, _: &mut dyn Write) -> io::Result<()> {
        self.drawn = DrawnPoints::default();
        Ok(())
    }
}
