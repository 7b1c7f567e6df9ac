//! [Frames](crate::record::frame) for slow radio links, each with as many of a record's points as fit.

use std::io::{self, Write};

use super::map::Map;
use crate::record::frame::{self, MAX_PACKED_BYTES};
use crate::record::marker::Marker;
use crate::record::{PlaceJson, Record};

#[derive(Default)]
pub struct Postcard {
    /// The points that are not yet sent.
    packed: Vec<u8>,
    /// In all the record's frames so far.
    points: usize,
}

impl Postcard {
    fn send(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        if self.packed.is_empty() {
            return Ok(());
        }
        let frame = frame::encode(record, &self.packed, self.points).map_err(io::Error::other)?;
        self.packed.clear();
        out.write_all(&frame)
    }
}

impl Map for Postcard {
    fn marker(&mut self, record: &Record, marker: &Marker, out: &mut dyn Write) -> io::Result<()> {
        let packed = frame::pack(marker);
        if self.packed.len() + packed.len() > MAX_PACKED_BYTES {
            self.send(record, out)?;
        }
        self.packed.extend(packed);
        self.points += 1;
        Ok(())
    }

    fn end(&mut self, record: &Record, _: Option<PlaceJson>, out: &mut dyn Write) -> io::Result<()> {
        self.send(record, out)?;
        self.points = 0;
        Ok(())
    }
}
