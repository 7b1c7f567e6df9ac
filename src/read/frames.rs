//! Reads back the radio format: bytes go in, and each [frame](crate::record::frame) comes out with its places named.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read};

use super::error::Fault;
use super::files::{self, Paths};
use super::{Cause, Error};
use crate::engine::Engine;
use crate::gazetteer::Place;
use crate::record::PlaceJson;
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

/// The frames of all a run's inputs. A bad frame is reported and skipped. An error is an input that cannot be read on.
pub struct FrameInputs<'e> {
    inputs: VecDeque<(String, Frames<Box<dyn Read>>)>,
    names: PlaceNames<'e>,
    report: Box<dyn FnMut(Error) + 'e>,
    /// The first frame, if it was read ahead.
    first: Option<Result<Frame<'e>, Error>>,
    pub has_skipped: bool,
}

impl<'e> FrameInputs<'e> {
    /// Fails if any of them cannot be opened.
    pub fn open(paths: &Paths, engine: &'e Engine, report: impl FnMut(Error) + 'e) -> Result<Self, Error> {
        let opened = paths.iter().map(|path| files::open(path));
        let inputs = opened.map(|input| input.map(|(name, bytes)| (name.display().to_string(), Frames::new(bytes))));
        Ok(FrameInputs {
            inputs: inputs.collect::<Result<_, _>>()?,
            names: PlaceNames { engine, recent: HashMap::new() },
            report: Box::new(report),
            first: None,
            has_skipped: false,
        })
    }

    /// Whether they hold bad frames and no good one. Ask before taking a frame; it waits for a stream's first.
    pub fn are_all_unreadable(&mut self) -> bool {
        self.first = self.next();
        self.first.is_none() && self.has_skipped
    }
}

impl<'e> Iterator for FrameInputs<'e> {
    type Item = Result<Frame<'e>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(first) = self.first.take() {
            return Some(first);
        }
        loop {
            let (name, frames) = self.inputs.front_mut()?;
            match frames.read() {
                Ok(Some(Frame { record, markers })) => {
                    let markers = markers.into_iter().map(|marker| self.names.add_to(marker)).collect();
                    return Some(Ok(Frame { record, markers }));
                }
                Ok(None) => drop(self.inputs.pop_front()),
                Err(cause @ Cause::Io(_)) => return Some(Err(Error::in_file(name, cause))),
                Err(cause) => {
                    (self.report)(Error::in_file(name, cause));
                    self.has_skipped = true;
                }
            }
        }
    }
}

/// The frames of one input.
struct Frames<R> {
    bytes: BufReader<R>,
    offset: usize,
    /// A whole frame that followed a cut one, with no delimiter between them.
    after_cut: Option<Frame<'static>>,
}

impl<R: Read> Frames<R> {
    fn new(bytes: R) -> Self {
        Frames { bytes: BufReader::new(bytes), offset: 0, after_cut: None }
    }

    /// The bytes up to the next delimiter and with it, or the last of them if they are too many for a frame.
    fn delimited(&mut self) -> io::Result<Vec<u8>> {
        let mut frame = Vec::new();
        loop {
            let length = (&mut self.bytes).take(MAX_FRAME_BYTES as u64).read_until(0, &mut frame)?;
            self.offset += length;
            frame.drain(..frame.len().saturating_sub(MAX_FRAME_BYTES));
            if length == 0 || frame.ends_with(&[0]) {
                return Ok(frame);
            }
        }
    }

    fn read(&mut self) -> Result<Option<Frame<'static>>, Cause> {
        if let Some(frame) = self.after_cut.take() {
            return Ok(Some(frame));
        }
        loop {
            let offset = self.offset;
            let bytes = self.delimited()?;
            let is_too_long = self.offset - offset > bytes.len();
            let cause = match &bytes[..] {
                [] => return Ok(None),
                [0] => continue,
                _ if is_too_long => FrameError::CutShort,
                bytes => match frame::decode(bytes) {
                    Ok(frame) => return Ok(Some(frame)),
                    Err(cause) => cause,
                },
            };
            // Its stuffing, checksum, version and length must all fit, so other bytes hardly ever pass for a frame.
            self.after_cut = (0..bytes.len()).find_map(|start| frame::decode(&bytes[start..]).ok());
            let cause = if self.after_cut.is_some() { FrameError::CutShort } else { cause };
            return Err(BadFrame { offset, cause }.into());
        }
    }
}

/// A frame carries no names. The receiver's gazetteer has them, if it has the same place at the same point.
struct PlaceNames<'e> {
    engine: &'e Engine,
    /// A search costs far more than a frame, and reports keep naming the same places.
    recent: HashMap<(Option<u32>, [u64; 2], u32), Option<Place<'e>>>,
}

impl<'e> PlaceNames<'e> {
    const KEPT: usize = 4096;
    /// A town shares its point with a few divisions at most.
    const SEARCHED: usize = 32;

    fn add_to(&mut self, marker: Marker<'e>) -> Marker<'e> {
        let Some(point) = marker.point().filter(|_| matches!(marker.kind, "name" | "junction")) else { return marker };
        if self.recent.len() == PlaceNames::KEPT {
            self.recent.clear();
        }
        let id = marker.place.geonameid;
        let is_same = |place: &Place| {
            let is_same_kind =
                place.cross_street.is_some() == (marker.kind == "junction") && place.house_number.is_none();
            // Two streets may cross at the middle of one, and a stretch is sent as a junction. Their radii differ.
            let is_of_streets = place.cross_street.is_some() || place.line.is_some();
            let is_as_wide = (0.8..1.05).contains(&(place.radius_km / marker.place.radius_km));
            is_same_kind
                && (is_as_wide || !is_of_streets)
                && place.geonameid == id
                && place.point.distance_km(point) < frame::PRECISION_KM
        };
        let search = || self.engine.near(point, PlaceNames::SEARCHED, |_| true).into_iter().find(is_same);
        let known =
            *self.recent.entry((id, marker.place.key(), marker.place.radius_km.to_bits())).or_insert_with(search);
        // `near` measures a street from another point.
        let radius_km = known
            .filter(|place| place.cross_street.is_none() && place.line.is_none())
            .map_or(marker.place.radius_km, |place| place.radius_km);
        Marker { place: PlaceJson { radius_km, ..known.map_or(marker.place, Into::into) }, ..marker }
    }
}
