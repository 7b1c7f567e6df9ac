//! The bytes of files and streams go in, and records come out, with a typed report of all that is skipped.
//!
//! [`Source`] reads one input in one of the [`formats`], and [`files::Inputs`] all the inputs of a run. The formats'
//! readers are [`plain`], [`csv`], [`json`], [`xml`], [`chat`] and `office`. [`radio`], [`weather`], [`bulletins`] and [`sms`] know
//! kinds of plain text, and [`lines`], [`table`], [`html`] and [`geometry`] serve them all.
//! [`frames`] reads back the radio format, and [`engine`] the files that an engine is made of.

mod bulletins;
mod chat;
mod csv;
pub mod degrees;
pub mod engine;
mod error;
pub mod files;
mod formats;
pub mod frames;
pub mod geometry;
pub mod gzip;
mod html;
mod json;
pub mod lines;
#[cfg(feature = "office")]
mod office;
mod places;
mod plain;
mod radio;
mod radius;
mod recent;
mod settings;
pub mod sms;
mod source;
mod table;
mod weather;
mod window;
mod xml;

pub use error::{Cause, Error, Notice};
pub use formats::InputFormat;
pub use settings::{InputSettings, encoding};
pub use source::{Item, Source};

/// Of JSON values and XML elements.
const MAX_DEPTH: usize = 128;

/// The fields and columns that are read without being named, likeliest first.
const TIME_FIELDS: &[&str] =
    &["time", "timestamp", "sent", "created_at", "datetime", "date", "_submission_time", "date_published"];
const LINK_FIELDS: &[&str] = &["link", "url"];
const LAT_FIELDS: &[&str] = &["lat", "latitude"];
const LON_FIELDS: &[&str] = &["lon", "lng", "long", "longitude"];
