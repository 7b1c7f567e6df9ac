//! JSON Lines: a line for each record, with its mentions.
//!
//! This is the output contract, in which fields may be added and never changed.

use std::io::{self, Write};

use serde::Serialize;

use super::Output;
use super::map::Map;
use crate::record::marker::Marker;
use crate::record::{Found, PlaceJson, Receipt, Record};

#[derive(Default)]
pub struct JsonLines {
    separator: &'static str,
    /// A mention is a hundred small writes, which are quicker here than through `dyn Write`.
    buffer: Vec<u8>,
}

fn write_after(prefix: &str, value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(prefix.as_bytes())?;
    Ok(serde_json::to_writer(out, value)?)
}

/// Everything before the first mention.
fn write_record(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    write_after(r#"{"id":"#, &record.id, out)?;
    let carried = [
        (r#","time":"#, &record.time),
        (r#","link":"#, &record.link),
        (r#","status":"#, &record.alert.status),
        (r#","msg_type":"#, &record.alert.msg_type),
        (r#","expires":"#, &record.alert.expires),
    ];
    for (key, value) in carried.into_iter().filter(|(_, value)| value.is_some()) {
        write_after(key, value, out)?;
    }
    if let Some(Receipt { number, at, received, checked, watch_areas, .. }) = &record.receipt {
        write_after(r#","number":"#, number, out)?;
        write_after(r#","at":"#, at, out)?;
        write_after(r#","received":"#, received, out)?;
        if checked.is_some() {
            write_after(r#","checked":"#, checked, out)?;
        }
        if !watch_areas.is_empty() {
            write_after(r#","watch_areas":"#, watch_areas, out)?;
        }
    }
    if record.receipt.is_some() || record.caveat().is_some() {
        write_after(r#","caveat":"#, &record.caveat(), out)?;
    }
    for (name, text) in record.alert.particulars().into_iter().filter(|(_, text)| text.is_some()) {
        write_after(&format!(r#","{name}":"#), text, out)?;
    }
    if !record.envelope.0.is_empty() {
        write_after(r#","envelope":"#, &record.envelope, out)?;
    }
    if !record.alert.references.is_empty() {
        write_after(r#","references":"#, &record.alert.references, out)?;
    }
    if let Some(geometry) = &record.geometry {
        write_after(r#","geometry":"#, geometry, out)?;
    }
    write_after(r#","text":"#, &record.text, out)?;
    out.write_all(br#","mentions":["#)
}

/// As much of the contract as a decoded frame can fill.
#[derive(Default)]
pub struct DecodedLines {
    separator: &'static str,
}

impl Map for DecodedLines {
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        self.separator = "";
        write_record(record, out)
    }

    fn marker(&mut self, _: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        write!(out, r#"{}{{"kind":"{}""#, std::mem::replace(&mut self.separator, ","), marker.kind)?;
        write_after(r#","usage":"#, &marker.usage, out)?;
        write_after(r#","confidence":"#, &marker.confidence, out)?;
        write_after(r#","place":"#, &marker.place, out)?;
        out.write_all(b"}")
    }

    fn end(&mut self, _: &Record, _: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(b"]}\n")
    }
}

impl Output for JsonLines {
    fn begin(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        self.separator = "";
        write_record(record, out)
    }

    fn mention(&mut self, _: &Record, mention: &Found, out: &mut dyn Write) -> io::Result<()> {
        self.buffer.clear();
        self.buffer.extend(std::mem::replace(&mut self.separator, ",").as_bytes());
        serde_json::to_writer(&mut self.buffer, mention)?;
        out.write_all(&self.buffer)
    }

    fn end(&mut self, _: &Record, focus: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        write_after(r#"],"focus":"#, &focus, out)?;
        out.write_all(b"}\n")
    }
}
