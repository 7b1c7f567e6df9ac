//! An offline geoparser.
#![allow(dead_code, unused_imports)]

mod error;
mod gazetteer;
mod geo;
mod pack;
mod place;
mod text;

pub use error::{Defect, Error};
pub use gazetteer::{OwnPlace, PointSource};
pub use geo::Point;
pub use place::Place;

/// What the project's own tools need. Not a stable interface: any release may change it.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::gazetteer::{About, NameKind, Posting, Region, Row, Writer};
    pub use crate::geo::Kernel;
    pub use crate::text::{Generic, Key, Tokens, fold_name, strip_generic};
}
