//! Results for people. Columns have set widths, since a stream's rows are written as they come.

use std::io::{self, Write};

use toposift::{Mention, NameMatch, Place, PointSource, Summary};

use super::{Detail, Output, Record};

pub struct Table {
    detail: Detail,
    has_header: bool,
    rows: usize,
}

impl Table {
    pub fn new(detail: Detail) -> Table {
        Table { detail, has_header: false, rows: 0 }
    }
}

/// On one line, and without anything that a terminal would take for a command.
pub fn printable(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// "Chico, California, US (PPL)"
pub fn describe(place: &Place) -> String {
    if place.name.is_empty() {
        return format!("the point {:.4}, {:.4}", place.point.lat(), place.point.lon());
    }
    let admin1 = place.admin1.filter(|&admin1| admin1 != place.name);
    let names: Vec<_> = [Some(place.name), admin1, place.country].into_iter().flatten().collect();
    let source = match place.point_source {
        PointSource::Own => "",
        PointSource::Parent => "its parent's point",
        _ => "approximate",
    };
    let notes: Vec<_> = [place.feature_code, place.code.unwrap_or_default(), source]
        .into_iter()
        .filter(|note| !note.is_empty())
        .collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
    printable(&(names.join(", ") + &notes))
}

fn row(out: &mut dyn Write, [text, usage, confidence]: [&str; 3], place: Option<Place>, note: &str) -> io::Result<()> {
    write!(out, "  {text:22} {usage:11} {confidence:>4} ")?;
    let Some(place) = place else { return writeln!(out, "{:>9} {:>10} {:>6}  unresolved", "-", "-", "-") };
    let (lat, lon) = (place.point.lat(), place.point.lon());
    writeln!(out, "{lat:9.4} {lon:10.4} {:6.0}  {}{note}", place.radius_km.ceil(), describe(&place))
}

impl Output for Table {
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            writeln!(out, "  {:22} {:11} CONF {:>9} {:>10} {:>6}  PLACE", "MENTION", "USAGE", "LAT", "LON", "±KM")?;
        }
        self.rows = 0;
        let caveat = record.caveat().map(|caveat| format!(" [{caveat}]")).unwrap_or_default();
        writeln!(out, "{}{caveat}", printable(&record.id))
    }

    fn mention(&mut self, _: &Record, mention: &Mention, out: &mut dyn Write) -> io::Result<()> {
        self.rows += 1;
        let inexact = mention.name_match().filter(|&fit| fit != NameMatch::Exact);
        let note = inexact.map(|fit| format!(", {} match", fit.as_str())).unwrap_or_default();
        let (text, confidence) = (printable(mention.text()), format!("{:.2}", mention.confidence()));
        row(out, [&text, mention.usage().as_str(), &confidence], mention.place(), &note)?;
        for (place, probability) in mention.alternatives().take(self.detail.alternatives) {
            row(out, ["  or", "", &format!("{probability:.2}")], Some(place), "")?;
        }
        if self.detail.explain && mention.place().is_some() {
            let weights: Vec<_> =
                mention.reasons().map(|(reason, weight)| format!("{} {weight:+.1}", reason.as_str())).collect();
            let rival = mention.alternatives().next().map_or("no place".into(), |(place, _)| describe(&place));
            writeln!(out, "    against {rival}: {}", weights.join(", "))?;
        }
        Ok(())
    }

    fn end(&mut self, _: &Record, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        match summary.focus {
            _ if self.rows == 0 => writeln!(out, "  no places"),
            Some(focus) if self.rows > 1 => writeln!(out, "  focus: {}", describe(&focus)),
            _ => Ok(()),
        }
    }
}
