//! Cursor-on-Target 2.0, as ATAK reads it: an event a line, each a document of its own.

use std::io::{self, Write};

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};

use super::map::{DrawnPoints, Map, xml};
use crate::record::marker::Marker;
use crate::record::time;
use crate::record::{PlaceJson, Record};

/// An unknown thing on the ground. ATAK greys it when it is stale and then removes it, which it never does to a spot marker.
const MARKER: &str = "a-u-G";
const DELETION: &str = "t-x-d-d";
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
///
/// `place` is absent for a record's own geometry. `more` tells apart records with one id.
fn uid(id: &str, place: Option<&PlaceJson>, more: &str) -> String {
    let point = place.map(|place| format!("{:.4},{:.4}", place.lat, place.lon)).unwrap_or_default();
    let fnv_1a = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("toposift-{:016x}", format!("{id}\n{point}\n{more}").bytes().fold(0xcbf2_9ce4_8422_2325, fnv_1a))
}

/// ATAK counts the time from `start` to `stale` from when it gets the event, so `start` is now, whenever the record's was.
fn times(now: DateTime<Utc>, stale: DateTime<Utc>) -> String {
    let [now, start, stale] =
        [now, now.min(stale), stale].map(|time| time.to_rfc3339_opts(SecondsFormat::Millis, true));
    format!(r#"time="{now}" start="{start}" stale="{stale}""#)
}

fn point(lat: f64, lon: f64, ce: f32) -> String {
    format!(r#"<point lat="{lat}" lon="{lon}" hae="{UNKNOWN_METRES}" ce="{ce}" le="{UNKNOWN_METRES}"/>"#)
}

fn delete(uid: &str, place: Option<&PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
    // A server does not pass on an event that is stale.
    let (now, (lat, lon)) = (Utc::now(), place.map_or((0.0, 0.0), |place| (place.lat, place.lon)));
    write!(
        out,
        r#"<event version="2.0" uid="{uid}-end" type="{DELETION}" how="m-r" {}>"#,
        times(now, now + TimeDelta::minutes(5))
    )?;
    write!(out, r#"{}<detail><link uid="{uid}" type="{MARKER}" relation="none"/>"#, point(lat, lon, UNKNOWN_METRES))?;
    writeln!(out, "<__forcedelete/></detail></event>")
}

/// The earlier alerts may have been sent by another run, so their markers are known only by what this one repeats of them.
fn delete_earlier(record: &Record, place: Option<&PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
    const MAX_EARLIER: usize = 50;
    let ended = record
        .alert
        .references
        .iter()
        .rev()
        .filter(|&id| *id != record.id && record.alert.fate_of_references().is_some());
    ended.take(MAX_EARLIER).try_for_each(|id| delete(&uid(id, place, ""), place, out))
}

impl Map for CursorOnTarget {
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        delete_earlier(record, None, out)?;
        Marker::of_geometry(record).map_or(Ok(()), |marker| self.marker(record, &marker, out))
    }

    fn marker(&mut self, record: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        if !self.drawn.is_new(marker) {
            return Ok(());
        }
        let (alert, place) = (&record.alert, Some(&marker.place).filter(|_| marker.kind != Marker::GEOMETRY));
        // A stream's line numbers start again at each run.
        let more = if record.id.starts_with("stdin:") {
            marker.excerpt(record)
        } else {
            alert.part.clone().unwrap_or_default()
        };
        let uid = uid(&record.id, place, &more);
        if place.is_some() {
            delete_earlier(record, place, out)?;
        }
        if alert.fate.is_some() {
            return delete(&uid, Some(&marker.place), out);
        }
        let (now, expiry) = (Utc::now(), alert.expires.as_deref().and_then(time::instant));
        let is_withdrawn = record.caveat().is_some() && !alert.is_drill();
        let stale = if is_withdrawn { now } else { expiry.map_or(now + LIFETIME, |expiry| expiry.to_utc()) };
        let opex = if alert.is_drill() { r#" opex="e""# } else { "" };
        let colour = alert.caveat_now().map_or(RED, |_| GREY);
        let PlaceJson { lat, lon, radius_km, .. } = marker.place;
        let ce = if radius_km > 0.0 { (radius_km * 1000.0).round().clamp(1.0, UNKNOWN_METRES) } else { UNKNOWN_METRES };
        let about =
            [Some(&record.id), record.time.as_ref()].into_iter().flatten().map(String::as_str).collect::<Vec<_>>();
        let remarks = format!(
            "{} [{}] {}",
            marker.description(record),
            about.join(", "),
            record.link.as_deref().unwrap_or_default()
        );
        let (label, remarks) = (xml(&marker.label(record)), xml(&remarks));
        write!(out, r#"<event version="2.0" uid="{uid}" type="{MARKER}" how="m-r"{opex} {}>"#, times(now, stale))?;
        write!(out, r#"{}<detail><contact callsign="{label}"/><color argb="{colour}"/>"#, point(lat, lon, ce))?;
        writeln!(out, "<remarks>{remarks}</remarks></detail></event>")
    }

    fn end(&mut self, _: &Record, _: Option<PlaceJson>, _: &mut dyn Write) -> io::Result<()> {
        self.drawn = DrawnPoints::default();
        Ok(())
    }
}
