//! Results for people. Columns have set widths, since a stream's rows are written as they come.

use std::io::{self, Write};

use super::Output;
use crate::record::found::{Alternative, Weight};
use crate::record::words::{in_words, printable};
use crate::record::{Found, PlaceJson, Record};

#[derive(Default)]
pub struct Table {
    has_header: bool,
    rows: usize,
}

fn row(
    out: &mut dyn Write,
    [text, usage, confidence]: [&str; 3],
    place: Option<PlaceJson>,
    note: &str,
) -> io::Result<()> {
    write!(out, "  {text:22} {usage:11} {confidence:>4} ")?;
    let Some(place) = place else { return writeln!(out, "{:>9} {:>10} {:>6}  unresolved{note}", "-", "-", "-") };
    let (lat, lon) = (place.lat, place.lon);
    let is_within_a_town = place.radius_km < 1.0 && (place.osm_id.is_some() || place.house_number.is_some());
    let (steps, decimals) = if is_within_a_town { (100.0, 2) } else { (1.0, 0) };
    writeln!(
        out,
        "{lat:9.4} {lon:10.4} {:6.decimals$}  {}{note}",
        (place.radius_km * steps).ceil() / steps,
        in_words(&place)
    )
}

impl Output for Table {
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            writeln!(out, "  {:22} {:11} CONF {:>9} {:>10} {:>6}  PLACE", "MENTION", "USAGE", "LAT", "LON", "±KM")?;
        }
        self.rows = 0;
        let caveat = record.alert.caveat_now().map(|caveat| format!(" [{caveat}]")).unwrap_or_default();
        writeln!(out, "{}{caveat}", printable(&record.id))
    }

    fn mention(&mut self, _: &Record, mention: &Found, out: &mut dyn Write) -> io::Result<()> {
        self.rows += 1;
        let inexact = mention.r#match.filter(|&fit| fit != "exact" && mention.place.is_some());
        let note = inexact.map(|fit| format!(", {fit} match")).unwrap_or_default();
        let note = if mention.set_by.is_some() { ", set by a person".into() } else { note };
        let (text, confidence) = (printable(mention.text), format!("{:.2}", mention.confidence));
        row(out, [&text, mention.usage, &confidence], mention.place, &note)?;
        for &Alternative { place, probability } in mention.alternatives.iter().flatten() {
            row(out, ["  or", "", &format!("{probability:.2}")], Some(place), "")?;
        }
        if let Some(weights) = mention
            .explanation
            .as_ref()
            .filter(|weights| mention.place.is_some_and(|place| !weights.is_empty() || place.osm_id.is_none()))
        {
            let weights: Vec<_> =
                weights.iter().map(|Weight { reason, weight }| format!("{reason} {weight:+.1}")).collect();
            let rival = mention.rival.as_ref().map_or("no place".into(), in_words);
            writeln!(out, "    against {rival}: {}", weights.join(", "))?;
        }
        Ok(())
    }

    fn end(&mut self, _: &Record, focus: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        match focus {
            _ if self.rows == 0 => writeln!(out, "  no places"),
            Some(focus) if self.rows > 1 => writeln!(out, "  focus: {}", in_words(&focus)),
            _ => Ok(()),
        }
    }
}
