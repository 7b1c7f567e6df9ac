//! Reads back the radio format: bytes go in, and each [frame](crate::record::frame) comes out with its places named.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};

use super::error::Fault;
use super::{Cause, Error};
use crate::engine::Engine;
use crate::gazetteer::Place;
use crate::record::frame::{self, Frame, FrameError, MAX_FRAME_BYTES};
use crate::record::marker::Marker;

#[derive(Debug, thiserror::Error)]
#[error("the frame at byte {offset}: {cause}")]
struct BadFrame {
    offset: usize,
    cause: FrameError,
}

impl Fault for BadFrame {
    fn without_input(&self) -> String {
        self.to_string()
    }
}

/// The frames of one input. After an error the next frame is read, unless its cause is [`Cause::Io`].
pub struct Frames<'e, R> {
    name: String,
    bytes: BufReader<R>,
    offset: usize,
    names: Names<'e>,
}

impl<'e, R: Read> Frames<'e, R> {
    pub fn new(name: String, bytes: R, engine: &'e Engine) -> Self {
        Frames { name, bytes: BufReader::new(bytes), offset: 0, names: Names { engine, recent: HashMap::new() } }
    }

    /// The bytes up to the next delimiter and with it, or the first of them if they are too many for a frame.
    fn delimited(&mut self) -> io::Result<Vec<u8>> {
        let mut frame = Vec::new();
        self.offset += (&mut self.bytes).take(MAX_FRAME_BYTES as u64).read_until(0, &mut frame)?;
        if frame.len() == MAX_FRAME_BYTES && frame.last() != Some(&0) {
            self.offset += self.bytes.skip_until(0)?;
        }
        Ok(frame)
    }

    fn read(&mut self) -> Result<Option<Frame<'e>>, Cause> {
        loop {
            let offset = self.offset;
            match &self.delimited()?[..] {
                [] => return Ok(None),
                [0] => {}
                bytes => {
                    let Frame { record, markers } = frame::decode(bytes).map_err(|cause| BadFrame { offset, cause })?;
                    let markers = markers.into_iter().map(|marker| self.names.add_to(marker)).collect();
                    return Ok(Some(Frame { record, markers }));
                }
            }
        }
    }
}

impl<'e, R: Read> Iterator for Frames<'e, R> {
    type Item = Result<Frame<'e>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().map_err(|cause| Error::in_file(&self.name, cause)).transpose()
    }
}

/// A frame carries no names. The receiver's gazetteer has them, if it has the same place at the same point.
struct Names<'e> {
    engine: &'e Engine,
    /// A search costs far more than a frame, and reports keep naming the same places.
    recent: HashMap<(Option<u32>, [u64; 2]), Option<Place<'e>>>,
}

impl<'e> Names<'e> {
    const KEPT: usize = 4096;
    /// A town shares its point with a few divisions at most.
    const SEARCHED: usize = 32;

    fn add_to(&mut self, marker: Marker<'e>) -> Marker<'e> {
        let Some(point) = marker.point().filter(|_| marker.kind == "name") else { return marker };
        if self.recent.len() == Names::KEPT {
            self.recent.clear();
        }
        let id = marker.place.geonameid;
        let is_same = |place: &Place| place.geonameid == id && place.point.distance_km(point) < frame::PRECISION_KM;
        let search = || self.engine.near(point, Names::SEARCHED, |_| true).into_iter().find(is_same);
        let known = *self.recent.entry((id, marker.place.key())).or_insert_with(search);
        Marker { place: known.map_or(marker.place, Into::into), ..marker }
    }
}
