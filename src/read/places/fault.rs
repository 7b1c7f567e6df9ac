//! The ways in which a list, or a place in it, cannot be used.

use super::Room;
use crate::geo::Point;
use crate::read::degrees::{Axis, DegreesError};
use crate::read::error::Fault;
use crate::read::radius::RadiusFault;

#[derive(Debug, thiserror::Error)]
pub enum ListFault {
    #[error("is a directory")]
    Directory,
    #[error("it is over the limit of {0} names")]
    TooManyNames(usize),
    #[error(
        "the lists are over the limit of {} places or {} MiB of names; compile this one with \
         `toposift-gazetteer build {file} -o places.pack`, and pass `--gazetteer places.pack` in its place",
        Room::AT_START.places,
        Room::AT_START.text_bytes >> 20
    )]
    TooManyPlaces { file: String },
    #[error("it has no usable places")]
    NoPlaces,
    #[error("its header lacks a name, a latitude or a longitude")]
    MissingColumn,
    #[error("the columns {0:?} and {1:?} mean the same; rename or remove one")]
    DoubledColumn(String, String),
    #[error("a KMZ file is a zip file; unzip it, and give the doc.kml inside")]
    Zipped,
    #[cfg(not(feature = "office"))]
    #[error("this program reads no spreadsheets; save the sheet as CSV")]
    Spreadsheet,
    #[cfg(feature = "office")]
    #[error(transparent)]
    OtherSheets(crate::read::error::NoticeCause),
    #[error("it is not {format}: {cause}")]
    Syntax { format: &'static str, cause: String },
    #[error("the feature has no position")]
    NoGeometry,
    #[error("the feature is a {0:?}, and only a single point can be a place")]
    NotAPoint(String),
    #[error("the point's coordinates are not a longitude and a latitude, with an altitude at most")]
    NotAPosition,
    #[error("the waypoint has no {0}")]
    NoAttribute(Axis),
    #[error("the place has no name")]
    NoName,
    #[error("decimal commas seem to have split its coordinates; write them with decimal points")]
    SplitCoordinates,
    #[error("{name:?} has no {axis}")]
    NoCoordinate { name: String, axis: Axis },
    #[error("{0:?} is at 0, 0, which is what a device gives when it has no position")]
    AtZero(String),
    #[error(
        "{}, {} is far from the other places, and among them if latitude and longitude are swapped; correct it or, if \
         it is right, put it in a file of its own",
        .0.lat(),
        .0.lon()
    )]
    LooksSwapped(Point),
    #[error(transparent)]
    Degrees(#[from] DegreesError),
    #[error(transparent)]
    Radius(#[from] RadiusFault),
    #[error(transparent)]
    Refused(#[from] crate::pack::Error),
}

impl Fault for ListFault {
    fn without_input(&self) -> String {
        match self {
            ListFault::DoubledColumn(..) => "two columns mean the same; rename or remove one".into(),
            #[cfg(feature = "office")]
            ListFault::OtherSheets(cause) => cause.without_input(),
            ListFault::Syntax { format, .. } => format!("it is not {format}"),
            ListFault::NotAPoint(_) => "the feature is no single point".into(),
            ListFault::NoCoordinate { .. }
            | ListFault::AtZero(_)
            | ListFault::LooksSwapped(_)
            | ListFault::Degrees(_) => "the place has no usable position".into(),
            ListFault::Refused(_) => "the place has a name that cannot be used".into(),
            ListFault::Radius(_) => "the place has no usable radius, so it gets an estimated one".into(),
            _ => self.to_string(),
        }
    }
}
