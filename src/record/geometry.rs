//! The points, circles, lines and polygons that a record comes with. They give its home area, and serialise as GeoJSON.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::antimeridian;
pub use super::antimeridian::{Position, Rings};
use crate::geo::Point;

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum ShapeError {
    #[error("{0} km is not a radius")]
    Radius(f64),
    #[error("{1}, {0} is not a latitude and a longitude")]
    OffGlobe(f64, f64),
    #[error("a line needs two points")]
    ShortLine,
    #[error("a polygon needs three corners")]
    ShortRing,
}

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

/// Pacific feeds count longitudes on past 180.
fn check(line: &[Position]) -> Result<(), ShapeError> {
    let stray = line.iter().find(|[lon, lat]| !(lon.abs() <= 360.0 && lat.abs() <= 90.0));
    stray.map_or(Ok(()), |&[lon, lat]| Err(ShapeError::OffGlobe(lon, lat)))
}

fn points(line: &[Position]) -> Vec<Point> {
    antimeridian::onto_the_map(line).filter_map(|[lon, lat]| Point::checked(lat, lon)).collect()
}

impl Shape {
    pub fn circle(centre: Position, radius_km: f64) -> Result<Shape, ShapeError> {
        check(&[centre])?;
        let centre = points(&[centre])[0];
        if !(0.0..=20_040.0).contains(&radius_km) {
            return Err(ShapeError::Radius(radius_km));
        }
        Ok(if radius_km == 0.0 { Shape::Point(centre) } else { Shape::Circle(centre, radius_km) })
    }

    /// In pieces, if it crosses the antimeridian.
    pub fn lines(mut line: Vec<Position>) -> Result<Vec<Shape>, ShapeError> {
        check(&line)?;
        if line.len() < 2 {
            return Err(ShapeError::ShortLine);
        }
        antimeridian::unwrap(&mut line);
        Ok(antimeridian::cut_line(line).iter().map(|piece| Shape::Line(points(piece))).collect())
    }

    /// Closes the rings, and winds and cuts them as RFC 7946 asks.
    pub fn polygons(mut rings: Rings) -> Result<Vec<Shape>, ShapeError> {
        if rings.is_empty() {
            return Err(ShapeError::ShortRing);
        }
        for (index, ring) in rings.iter_mut().enumerate() {
            check(ring)?;
            if ring.first() != ring.last() {
                ring.push(ring[0]);
            }
            if ring.len() < 4 {
                return Err(ShapeError::ShortRing);
            }
            let mut unwrapped = ring.clone();
            antimeridian::unwrap(&mut unwrapped);
            // One that goes round the world has a long edge that is meant so.
            if unwrapped.iter().all(|[lon, _]| (lon - ring[0][0]).abs() <= 360.0) && unwrapped.last() == ring.last() {
                *ring = unwrapped;
            }
            if (antimeridian::signed_area(ring) < 0.0) == (index == 0) {
                ring.reverse();
            }
        }
        let polygon = |rings: &Rings| Shape::Polygon(rings.iter().map(|ring| points(ring)).collect());
        Ok(antimeridian::cut_polygon(rings).iter().map(polygon).collect())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rings_are_closed_and_a_hole_winds_against_its_outline() {
        let clockwise = vec![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]];
        let json = serde_json::to_string(&Coordinates(&Shape::polygons(vec![clockwise; 2]).unwrap()[0])).unwrap();
        assert_eq!(json.replace(".0", ""), "[[[0,0],[1,0],[0,1],[0,0]],[[0,0],[0,1],[1,0],[0,0]]]");
    }

    #[test]
    fn an_extent_may_straddle_the_antimeridian() {
        let line = Shape::lines(vec![[179.5, 0.0], [-178.5, 0.0]]).unwrap();
        let (centre, radius_km) = Geometry::new(line).unwrap().extent();
        assert_eq!((centre.lat(), centre.lon(), radius_km.round()), (0.0, -179.5, 111.0));
    }
}
