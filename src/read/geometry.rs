//! A record's own geometry, from GeoJSON or from a latitude and a longitude in two cells.

use serde_json::value::RawValue;

use super::degrees::{Axis, DegreesError, degrees, point};
use super::json::value::List;
use super::xml::GeorssError;
use crate::pack::Error;
use crate::record::geometry::{Geometry, Position, Shape, ShapeError};

#[derive(Debug, thiserror::Error)]
pub enum GeometryError {
    #[error(transparent)]
    Shape(#[from] ShapeError),
    #[error(transparent)]
    OffGlobe(#[from] Error),
    #[error(transparent)]
    Degrees(#[from] DegreesError),
    #[error(transparent)]
    Georss(#[from] GeorssError),
    #[error(transparent)]
    Coordinates(#[from] serde_json::Error),
    #[error("it is not a GeoJSON geometry: {0}")]
    NotGeoJson(serde_json::Error),
    #[error("its type is not one of GeoJSON's")]
    UnknownType,
    #[error("a position needs two numbers")]
    ShortPosition,
    #[error("its {0} cannot be read")]
    Unreadable(&'static str),
}

/// The shapes of one record. One that is faulty does not cost the others.
#[derive(Default)]
pub struct Shapes {
    pub list: Vec<Shape>,
    pub first_fault: Option<GeometryError>,
}

impl Shapes {
    pub fn of(shapes: Result<Vec<Shape>, GeometryError>) -> Shapes {
        let mut all = Shapes::default();
        all.add(shapes);
        all
    }

    pub fn add(&mut self, shapes: Result<Vec<Shape>, GeometryError>) {
        match shapes {
            Ok(shapes) => self.list.extend(shapes),
            Err(fault) => _ = self.first_fault.get_or_insert(fault),
        }
    }

    /// For geometry that toposift itself has written.
    #[cfg_attr(not(feature = "station"), allow(dead_code))]
    pub fn whole(self) -> Result<Option<Geometry>, GeometryError> {
        self.first_fault.map_or(Ok(Geometry::new(self.list)), Err)
    }
}

/// Empty cells and 0, 0 stand for none.
pub fn from_cells(lat: &str, lon: &str) -> Result<Vec<Shape>, GeometryError> {
    if ![lat, lon].iter().any(|cell| cell.contains(char::is_numeric)) {
        return Ok(Vec::new());
    }
    let lat = degrees(lat, Axis::Latitude)?;
    if let Ok(lon @ 180.0..=360.0) = lon.trim().parse() {
        return Ok(vec![Shape::circle([lon, lat], 0.0)?]);
    }
    let point = point(lat, degrees(lon, Axis::Longitude)?)?;
    Ok(Vec::from_iter((point.lat() != 0.0 || point.lon() != 0.0).then_some(Shape::Point(point))))
}

pub fn from_geojson(json: &RawValue) -> Shapes {
    let mut shapes = Shapes::default();
    let read = GeoJson::new(json).and_then(|object| {
        if !object.r#type.eq_ignore_ascii_case("GeometryCollection") {
            return object.add_shapes(&mut shapes);
        }
        for member in items(object.coordinates)? {
            let read = GeoJson::new(member).and_then(|member| member.add_shapes(&mut shapes));
            shapes.add(read.map(|()| Vec::new()));
        }
        Ok(())
    });
    shapes.add(read.map(|()| Vec::new()));
    shapes
}

#[derive(serde::Deserialize)]
struct GeoJson<'a> {
    r#type: String,
    #[serde(borrow, alias = "geometries")]
    coordinates: &'a RawValue,
    #[serde(default)]
    radius_km: f64,
}

impl<'a> GeoJson<'a> {
    fn new(json: &'a RawValue) -> Result<Self, GeometryError> {
        serde_json::from_str(json.get()).map_err(GeometryError::NotGeoJson)
    }

    fn add_shapes(&self, shapes: &mut Shapes) -> Result<(), GeometryError> {
        let kind = self.r#type.to_ascii_lowercase();
        let (kind, parts) = match kind.strip_prefix("multi") {
            Some(kind) => (kind, items(self.coordinates)?),
            None => (kind.as_str(), vec![self.coordinates]),
        };
        parts.into_iter().for_each(|part| shapes.add(self.part(kind, part)));
        Ok(())
    }

    fn part(&self, kind: &str, part: &RawValue) -> Result<Vec<Shape>, GeometryError> {
        Ok(match kind {
            "point" => vec![Shape::circle(serde_json::from_str::<Numbers>(part.get())?.0, self.radius_km)?],
            "linestring" => Shape::lines(positions(part)?)?,
            "polygon" => Shape::polygons(items(part)?.into_iter().map(positions).collect::<Result<_, _>>()?)?,
            _ => return Err(GeometryError::UnknownType),
        })
    }
}

fn items(array: &RawValue) -> serde_json::Result<Vec<&RawValue>> {
    Ok(serde_json::from_str::<List>(array.get())?.0)
}

fn positions(array: &RawValue) -> serde_json::Result<Vec<Position>> {
    Ok(serde_json::from_str::<Vec<Numbers>>(array.get())?.into_iter().map(|numbers| numbers.0).collect())
}

/// A position's. An altitude is dropped.
#[derive(serde::Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Numbers(Position);

impl TryFrom<Vec<f64>> for Numbers {
    type Error = GeometryError;

    fn try_from(numbers: Vec<f64>) -> Result<Numbers, GeometryError> {
        numbers.first_chunk().map(|&position| Numbers(position)).ok_or(GeometryError::ShortPosition)
    }
}
