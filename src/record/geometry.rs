//! The geometry that a record comes with.

use crate::Point;
use anyhow::{Context, Result, bail, ensure};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

use crate::read::degrees::{Axis, degrees, point};
use crate::read::json_value::List;

#[derive(Clone, PartialEq)]
pub enum Shape {
    Point(Point),
    /// With its radius in kilometres.
    Circle(Point, f64),
    Line(Vec<Point>),
    /// Closed rings, the outer one first.
    Polygon(Vec<Vec<Point>>),
}

/// One shape or more. It serialises as a GeoJSON geometry, in which a circle is a point with `radius_km`.
#[derive(Clone)]
pub struct Geometry(Vec<Shape>);

impl Shape {
    pub fn circle(centre: Point, radius_km: f64) -> Result<Shape> {
        ensure!((0.0..=20_040.0).contains(&radius_km), "{radius_km} km is not a radius");
        Ok(if radius_km == 0.0 { Shape::Point(centre) } else { Shape::Circle(centre, radius_km) })
    }

    pub fn line(points: Vec<Point>) -> Result<Shape> {
        ensure!(points.len() >= 2, "a line needs two points");
        Ok(Shape::Line(points))
    }

    /// Closes the rings, and winds them as RFC 7946 asks.
    pub fn polygon(mut rings: Vec<Vec<Point>>) -> Result<Shape> {
        ensure!(!rings.is_empty(), "a polygon needs three corners");
        for (index, ring) in rings.iter_mut().enumerate() {
            if ring.first() != ring.last() {
                ring.push(ring[0]);
            }
            ensure!(ring.len() >= 4, "a polygon needs three corners");
            let strip = |edge: &[Point]| (edge[1].lon() - edge[0].lon()) * (edge[1].lat() + edge[0].lat());
            let is_clockwise = ring.windows(2).map(strip).sum::<f64>() > 0.0;
            if is_clockwise == (index == 0) {
                ring.reverse();
            }
        }
        Ok(Shape::Polygon(rings))
    }

    pub fn geojson_type(&self) -> &'static str {
        match self {
            Shape::Point(_) | Shape::Circle(..) => "Point",
            Shape::Line(_) => "LineString",
            Shape::Polygon(_) => "Polygon",
        }
    }

    /// The points that bound it, and how far it reaches beyond them.
    fn outline(&self) -> (&[Point], f64) {
        match self {
            Shape::Point(point) => (std::slice::from_ref(point), 0.0),
            Shape::Circle(centre, radius_km) => (std::slice::from_ref(centre), *radius_km),
            Shape::Line(points) => (points, 0.0),
            Shape::Polygon(rings) => (&rings[0], 0.0),
        }
    }
}

impl Geometry {
    /// Leaves out a shape that repeats the one before, as feeds give one point in several notations.
    pub fn new(mut shapes: Vec<Shape>) -> Option<Geometry> {
        shapes.dedup();
        (!shapes.is_empty()).then_some(Geometry(shapes))
    }

    pub fn from_geojson(json: &RawValue) -> Result<Option<Geometry>> {
        let mut shapes = Vec::new();
        add_geojson(json, &mut shapes, true)?;
        Ok(Geometry::new(shapes))
    }

    /// A point from a table's cells. Empty cells and 0, 0 stand for none.
    pub fn from_cells(lat: &str, lon: &str) -> Result<Option<Geometry>> {
        if ![lat, lon].iter().any(|cell| cell.contains(char::is_numeric)) {
            return Ok(None);
        }
        let point = point(degrees(lat, Axis::Latitude)?, degrees(lon, Axis::Longitude)?)?;
        Ok((point.lat() != 0.0 || point.lon() != 0.0).then(|| Geometry(vec![Shape::Point(point)])))
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        self.0.iter().map(|shape| size_of::<Shape>() + size_of_val(shape.outline().0)).sum()
    }

    pub fn shapes(&self) -> &[Shape] {
        &self.0
    }

    /// A circle that holds it all: its centre, and its radius in kilometres.
    pub fn extent(&self) -> (Point, f64) {
        let outlines = || self.0.iter().map(Shape::outline);
        let first = self.0[0].outline().0[0];
        // Measured from the first point, so that a shape may straddle the antimeridian.
        let wrapped = |lon: f64| (lon + 540.0) % 360.0 - 180.0;
        let middle = |offset: &dyn Fn(&Point) -> f64| {
            let offsets = outlines().flat_map(|(points, _)| points).map(offset);
            let (low, high) = offsets.fold((0.0, 0.0), |(low, high), next| (next.min(low), next.max(high)));
            (low + high) / 2.0
        };
        let rounded = |degrees: f64| (degrees * 1e7).round() / 1e7;
        let lat = first.lat() + middle(&|point| point.lat() - first.lat());
        let lon = wrapped(first.lon() + middle(&|point| wrapped(point.lon() - first.lon())));
        let centre = Point::new(rounded(lat), rounded(lon)).unwrap_or(first);
        let reaches = outlines().flat_map(|(points, km)| points.iter().map(move |&at| centre.distance_km(at) + km));
        (centre, (reaches.fold(0.0, f64::max) * 1000.0).round() / 1000.0)
    }
}

/// Faulty geometry does not cost a record its text.
pub fn or_warn(geometry: Result<Option<Geometry>>, position: &str) -> Option<Geometry> {
    geometry.unwrap_or_else(|error| {
        crate::cli::warn(format_args!("{position}: its geometry is left out: {error:#}"));
        None
    })
}

/// Longitude first. An altitude is dropped.
#[derive(serde::Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Position(Point);

impl TryFrom<Vec<f64>> for Position {
    type Error = anyhow::Error;

    fn try_from(numbers: Vec<f64>) -> Result<Position> {
        let [lon, lat, ..] = numbers[..] else { bail!("a position needs two numbers") };
        Ok(Position(Point::new(lat, lon)?))
    }
}

fn add_geojson(json: &RawValue, shapes: &mut Vec<Shape>, may_collect: bool) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Object<'a> {
        r#type: String,
        #[serde(borrow, alias = "geometries")]
        coordinates: &'a RawValue,
        #[serde(default)]
        radius_km: f64,
    }
    fn each<'a>(list: &'a str, add: impl FnMut(&'a RawValue) -> Result<()>) -> Result<()> {
        serde_json::from_str::<List>(list)?.0.into_iter().try_for_each(add)
    }
    let points = |json: &str| Ok(serde_json::from_str::<Vec<Position>>(json)?.into_iter().map(|at| at.0).collect());
    let object: Object = serde_json::from_str(json.get()).context("it is not a GeoJSON geometry")?;
    let shape = |kind: &str, json: &str| match kind {
        "point" => Shape::circle(serde_json::from_str::<Position>(json)?.0, object.radius_km),
        "linestring" => Shape::line(points(json)?),
        "polygon" => {
            let mut rings = Vec::new();
            each(json, |ring| points(ring.get()).map(|ring| rings.push(ring)))?;
            Shape::polygon(rings)
        }
        _ => bail!("its type is not one of GeoJSON's"),
    };
    let (kind, parts) = (object.r#type.to_ascii_lowercase(), object.coordinates.get());
    match kind.strip_prefix("multi") {
        _ if kind == "geometrycollection" && may_collect => each(parts, |part| add_geojson(part, shapes, false)),
        Some(kind) => each(parts, |part| shape(kind, part.get()).map(|shape| shapes.push(shape))),
        None => shape(&kind, parts).map(|shape| shapes.push(shape)),
    }
}

/// A shape's `coordinates` in GeoJSON.
pub struct Coordinates<'a>(pub &'a Shape);

impl Serialize for Coordinates<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let position = |point: &Point| [point.lon(), point.lat()];
        let positions = |points: &Vec<Point>| points.iter().map(position).collect::<Vec<_>>();
        match self.0 {
            Shape::Point(point) | Shape::Circle(point, _) => position(point).serialize(serializer),
            Shape::Line(points) => positions(points).serialize(serializer),
            Shape::Polygon(rings) => serializer.collect_seq(rings.iter().map(positions)),
        }
    }
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", self.geojson_type())?;
        map.serialize_entry("coordinates", &Coordinates(self))?;
        if let Shape::Circle(_, radius_km) = self {
            map.serialize_entry("radius_km", radius_km)?;
        }
        map.end()
    }
}

impl Serialize for Geometry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let [only] = &self.0[..] {
            return only.serialize(serializer);
        }
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", "GeometryCollection")?;
        map.serialize_entry("geometries", &self.0)?;
        map.end()
    }
}
