//! A record's own geometry, from GeoJSON or from a latitude and a longitude in two cells.

use serde_json::value::RawValue;

use super::degrees::{Axis, DegreesError, degrees, point};
use super::json::value::List;
use super::xml::GeorssError;
use crate::geo::Point;
use crate::pack::Error;
use crate::record::geometry::{Geometry, Shape, ShapeError};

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
}

/// Empty cells and 0, 0 stand for none.
pub fn from_cells(lat: &str, lon: &str) -> Result<Option<Geometry>, GeometryError> {
    if ![lat, lon].iter().any(|cell| cell.contains(char::is_numeric)) {
        return Ok(None);
    }
    let point = point(degrees(lat, Axis::Latitude)?, degrees(lon, Axis::Longitude)?)?;
    if point.lat() == 0.0 && point.lon() == 0.0 {
        return Ok(None);
    }
    Ok(Geometry::new(vec![Shape::Point(point)]))
}

pub fn from_geojson(json: &RawValue) -> Result<Option<Geometry>, GeometryError> {
    let object = GeoJson::new(json)?;
    let mut shapes = Vec::new();
    if object.r#type.eq_ignore_ascii_case("GeometryCollection") {
        for member in items(object.coordinates)? {
            GeoJson::new(member)?.add_shapes(&mut shapes)?;
        }
    } else {
        object.add_shapes(&mut shapes)?;
    }
    Ok(Geometry::new(shapes))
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

    fn add_shapes(&self, shapes: &mut Vec<Shape>) -> Result<(), GeometryError> {
        let kind = self.r#type.to_ascii_lowercase();
        let (kind, parts) = match kind.strip_prefix("multi") {
            Some(kind) => (kind, items(self.coordinates)?),
            None => (kind.as_str(), vec![self.coordinates]),
        };
        for part in parts {
            shapes.push(match kind {
                "point" => Shape::circle(serde_json::from_str::<Position>(part.get())?.0, self.radius_km)?,
                "linestring" => Shape::line(points(part)?)?,
                "polygon" => Shape::polygon(items(part)?.into_iter().map(points).collect::<Result<_, _>>()?)?,
                _ => return Err(GeometryError::UnknownType),
            });
        }
        Ok(())
    }
}

fn items(array: &RawValue) -> serde_json::Result<Vec<&RawValue>> {
    Ok(serde_json::from_str::<List>(array.get())?.0)
}

fn points(array: &RawValue) -> serde_json::Result<Vec<Point>> {
    Ok(serde_json::from_str::<Vec<Position>>(array.get())?.into_iter().map(|position| position.0).collect())
}

/// Longitude first. An altitude is dropped.
#[derive(serde::Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Position(Point);

impl TryFrom<Vec<f64>> for Position {
    type Error = GeometryError;

    fn try_from(numbers: Vec<f64>) -> Result<Position, GeometryError> {
        let [lon, lat, ..] = numbers[..] else { return Err(GeometryError::ShortPosition) };
        Ok(Position(Point::new(lat, lon)?))
    }
}
