//! The lines that radio decoders print: a record of one line goes in, and comes out as its message, envelope and position.

mod aprs;
mod nmea;
mod notam;

use chrono::Utc;

use super::Item;
use super::source::ItemList;
use crate::record::pager::{self, Page};
use crate::record::{Record, same, time};

pub use notam::{opens as opens_notam, read as notam};

/// A line with no envelope stays as it is.
pub fn add(mut record: Record, found: &mut ItemList) {
    if let Some(page) = Page::of(&record.text) {
        let (text, time) = (record.text[page.message].into(), page.time.or(record.time));
        return found.add(Record { text, time, envelope: page.envelope, ..record });
    }
    let line = std::mem::take(&mut record.text);
    let (local_time, packet) = pager::without_timestamp(&line);
    if packet.starts_with('$') && nmea::add(packet, &record, found) {
        return;
    }
    if aprs::read(packet, &mut record, found) {
        record.time = record.time.or(local_time);
    } else if matches!(packet.trim_end(), "NNNN" | "EAS: NNNN") || aprs::is_server_remark(packet) {
        // The first two end an emergency broadcast.
        return found.items.push(Item::PassedOver);
    } else {
        record.text = line;
        broadcast(&mut record);
        notam(&mut record, found);
    }
    found.add(record);
}

/// Fills in a record whose text has one SAME header, however often.
pub fn broadcast(record: &mut Record) {
    let mut headers = same::headers(&record.text);
    let Some(header) = headers.next() else { return };
    let spelt = &record.text[header.range.clone()];
    if headers.all(|other| record.text[other.range] == *spelt) {
        let now = Utc::now();
        (record.alert, record.envelope) = (header.alert(now), header.envelope());
        record.time = header.issued(now).map(time::spelt);
        // A header is sent three times, and by each station that relays it.
        let before_station = spelt.trim_end_matches('-').rsplit_once('-').map_or(spelt, |(before, _)| before);
        record.identity = Some(format!("{before_station} {}", record.time.as_deref().unwrap_or_default()));
    }
}
