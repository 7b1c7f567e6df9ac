//! A point on a map, which stands for a mention, a record's own geometry, or a point of a decoded frame.

use std::ops::Range;

use super::geometry::Shape;
use super::{PlaceJson, Record};
use crate::geo::Point;

#[derive(Clone)]
pub struct Marker<'a> {
    /// A mention's kind, or [`Marker::GEOMETRY`].
    pub kind: &'a str,
    /// In the record's text.
    pub range: Option<Range<usize>>,
    pub usage: Option<&'a str>,
    pub confidence: Option<f32>,
    pub local_confidence: Option<f32>,
    pub set_by: Option<&'a str>,
    pub place: PlaceJson<'a>,
}

impl Marker<'_> {
    /// The kind of the marker that stands for a record's own geometry.
    pub const GEOMETRY: &'static str = "geometry";

    /// The kind of the feature that GeoJSON adds for a street's course.
    pub const LINE: &'static str = "line";

    /// The course of its street, if it stands for a whole one.
    pub fn lines(&self) -> Vec<Shape> {
        self.place.line.iter().flat_map(|line| line.parts()).map(Shape::Line).collect()
    }

    pub fn of_geometry(record: &Record) -> Option<Marker<'static>> {
        let (centre, radius_km) = record.geometry.as_ref()?.extent();
        let place = PlaceJson::bare(centre.lat(), centre.lon(), radius_km as f32);
        Some(Marker {
            kind: Marker::GEOMETRY,
            range: None,
            usage: None,
            confidence: None,
            local_confidence: None,
            set_by: None,
            place,
        })
    }

    pub fn point(&self) -> Option<Point> {
        Point::new(self.place.lat, self.place.lon).ok()
    }
}
