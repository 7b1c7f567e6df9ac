//! A part of the world that messages are sought or watched in: its spelling goes in, and it tells what lies there.

use crate::engine::{Engine, NameMatch};
use crate::gazetteer::areas::{Outline, OwnedOutline};
use crate::geo::plane::{FULL_TURN, GridPoint, STEPS_A_DEGREE};
use crate::geo::{Bounds, Point};
use crate::record::PlaceJson;
use crate::record::geometry::Shape;
use crate::resolver::Area;

/// A division's places lie within this many of its radii, but for a few islands.
const RADII_OF_A_DIVISION: f64 = 3.0;

#[derive(Debug, thiserror::Error)]
pub enum ZoneError {
    #[error("expected LAT,LON,KM, with decimal points and a radius over 0")]
    Circle,
    #[error("expected WEST,SOUTH,EAST,NORTH in degrees")]
    Box,
    #[error("the gazetteer has no such place; give LAT,LON,KM")]
    UnknownPlace,
    #[error("it has no polygon")]
    NoPolygon,
}

/// It names the parameter, which is also the flag.
#[derive(Debug, thiserror::Error)]
#[error("{0}: {1}")]
pub struct BadZone(&'static str, ZoneError);

pub enum Zone {
    /// With its radius in kilometres.
    Circle(Point, f64),
    /// It holds its own edges.
    Box(Bounds),
    /// Anywhere in one of these, which may overlap.
    Polygons(Vec<OwnedOutline>),
    /// One that no pack has the border of: the country's code and the names down to it, and its circle, which
    /// serves for what has no names.
    Division(Vec<String>, Point, f64),
}

fn numbers(spelling: &str) -> Option<Vec<f64>> {
    spelling.split(',').map(|part| part.trim().parse().ok().filter(|number: &f64| number.is_finite())).collect()
}

fn on_grid(points: &[Point]) -> Vec<GridPoint> {
    points.iter().map(|&point| GridPoint::of(point)).collect()
}

/// A line as a ring that returns along itself, and so holds nothing.
fn outline_of(shape: &Shape) -> OwnedOutline {
    OwnedOutline::new(&[match shape {
        Shape::Polygon(rings) => rings.iter().map(|ring| on_grid(ring)).collect(),
        Shape::Line(points) => vec![on_grid(points).into_iter().chain(on_grid(points).into_iter().rev()).collect()],
        Shape::Point(point) | Shape::Circle(point, _) => vec![on_grid(&[*point; 2])],
    }])
}

impl Zone {
    /// `LAT,LON[,KM]` or a name. A country or a division is itself unless `radius_km` is given.
    pub fn near(spelling: &str, radius_km: Option<f64>, engine: &Engine) -> Result<Zone, ZoneError> {
        let usual_km = radius_km.unwrap_or(Area::DEFAULT_RADIUS_KM);
        let circle =
            |lat, lon, km: f64| Point::new(lat, lon).ok().filter(|_| km > 0.0).map(|centre| Zone::Circle(centre, km));
        match numbers(spelling).as_deref() {
            Some(&[lat, lon]) => return circle(lat, lon, usual_km).ok_or(ZoneError::Circle),
            Some(&[lat, lon, km]) => return circle(lat, lon, km).ok_or(ZoneError::Circle),
            Some(_) => return Err(ZoneError::Circle),
            None => {}
        }
        let Some(&(place, NameMatch::Exact)) = engine.lookup(spelling).first() else {
            return Err(ZoneError::UnknownPlace);
        };
        match (place.boundaries.shape_of(place.spot()), place.area) {
            (Some((area, _)), _) if radius_km.is_none() => {
                Ok(Zone::Polygons(vec![OwnedOutline::new(&area.outline.polygons())]))
            }
            (_, Some((_, levels))) if radius_km.is_none() => {
                let names = [place.country, place.admin1, place.admin2].into_iter().take(levels.into());
                let names = names.map(|name| name.unwrap_or_default().into()).collect();
                Ok(Zone::Division(names, place.point, place.radius_km.into()))
            }
            _ => circle(place.point.lat(), place.point.lon(), usual_km).ok_or(ZoneError::Circle),
        }
    }

    /// Those that a search was given.
    pub fn all_of(near: Option<&str>, bbox: Option<&str>, engine: &Engine) -> Result<Vec<Zone>, BadZone> {
        let near = near.map(|near| Zone::near(near, None, engine).map_err(|cause| BadZone("near", cause)));
        let bbox = bbox.map(|bbox| Zone::bounding_box(bbox).map(Zone::Box).map_err(|cause| BadZone("bbox", cause)));
        near.into_iter().chain(bbox).collect()
    }

    /// WEST exceeds EAST where it crosses the antimeridian. Heights may follow each corner, as OGC allows.
    pub fn bounding_box(spelling: &str) -> Result<Bounds, ZoneError> {
        let (Some(&[west, south, east, north]) | Some(&[west, south, _, east, north, _])) =
            numbers(spelling).as_deref()
        else {
            return Err(ZoneError::Box);
        };
        if south > north || south > 90.0 || north < -90.0 || west.abs() > 360.0 || east.abs() > 360.0 {
            return Err(ZoneError::Box);
        }
        let steps = |degrees: f64| (degrees * STEPS_A_DEGREE).round() as i32;
        let corner = |lat: f64, lon: f64| GridPoint { lat: steps(lat.clamp(-90.0, 90.0)), lon: steps(lon) };
        Ok(Bounds {
            south_west: corner(south, west),
            north_east: corner(north, if west > east { east + 360.0 } else { east }),
        })
    }

    pub fn polygons(shapes: &[Shape]) -> Result<Zone, ZoneError> {
        let outlines: Vec<_> =
            shapes.iter().filter(|shape| matches!(shape, Shape::Polygon(_))).map(outline_of).collect();
        if outlines.is_empty() { Err(ZoneError::NoPolygon) } else { Ok(Zone::Polygons(outlines)) }
    }

    /// They hold all of it, with a margin for rounding.
    pub fn bounds(&self) -> Bounds {
        let around = |centre: Point, km: f64| {
            let mut bounds = Bounds::at(GridPoint::of(centre)).widened(1010.0 * km.min(20_000.0));
            // The circle is widest in degrees on its side toward the pole.
            let poleward = GridPoint { lat: bounds.north_east.lat.max(-bounds.south_west.lat), lon: 0 };
            let steps = Bounds::at(poleward).widened(1010.0 * km.min(20_000.0)).north_east.lon;
            let steps = if poleward.lat >= FULL_TURN / 4 { FULL_TURN / 2 } else { steps };
            let middle = GridPoint::of(centre).lon;
            (bounds.south_west.lon, bounds.north_east.lon) = (middle - steps, middle + steps);
            bounds
        };
        let bounds = match self {
            Zone::Circle(centre, km) => around(*centre, *km),
            Zone::Division(_, centre, km) => around(*centre, km * RADII_OF_A_DIVISION),
            Zone::Box(bounds) => *bounds,
            Zone::Polygons(outlines) => {
                outlines.iter().map(|owned| owned.outline().bounds).reduce(Bounds::with).unwrap_or_default()
            }
        };
        bounds.widened(3.0)
    }

    /// About how far it reaches from its middle.
    pub fn radius_km(&self) -> f64 {
        match self {
            Zone::Circle(_, km) | Zone::Division(_, _, km) => *km,
            _ => self.bounds().radius_metres() / 1000.0,
        }
    }

    pub fn holds(&self, place: &PlaceJson) -> bool {
        let Ok(point) = Point::new(place.lat, place.lon) else { return false };
        if let Zone::Division(names, centre, km) = self {
            let own = [place.country, place.admin1, place.admin2];
            let is_elsewhere = names.iter().zip(own).any(|(name, own)| own.is_some_and(|own| own != name));
            let radii = if own[names.len() - 1].is_some() { RADII_OF_A_DIVISION } else { 1.0 };
            return !is_elsewhere && centre.distance_km(point) <= km * radii;
        }
        self.meets(&Shape::Point(point))
    }

    pub fn meets(&self, shape: &Shape) -> bool {
        let reaches = |outline: Outline, centre: Point, km: f64| {
            outline.holds(GridPoint::of(centre))
                || km > 0.0 && outline.metres_from(GridPoint::of(centre)) <= 1000.0 * km
        };
        let meets_outline = |own: &OwnedOutline| match *shape {
            Shape::Point(point) => reaches(own.outline(), point, 0.0),
            Shape::Circle(centre, km) => reaches(own.outline(), centre, km),
            _ => own.outline().meets(&outline_of(shape).outline()),
        };
        match (self, shape) {
            (Zone::Circle(centre, km) | Zone::Division(_, centre, km), _) => match *shape {
                Shape::Point(point) => centre.distance_km(point) <= *km,
                Shape::Circle(other, other_km) => centre.distance_km(other) <= km + other_km,
                _ => reaches(outline_of(shape).outline(), *centre, *km),
            },
            (Zone::Box(bounds), Shape::Point(point)) => bounds.meets(Bounds::at(GridPoint::of(*point))),
            (Zone::Box(Bounds { south_west, north_east }), _) => {
                let [north_west, south_east] = [
                    GridPoint { lat: north_east.lat, ..*south_west },
                    GridPoint { lat: south_west.lat, ..*north_east },
                ];
                meets_outline(&OwnedOutline::new(&[vec![vec![
                    *south_west,
                    south_east,
                    *north_east,
                    north_west,
                    *south_west,
                ]]]))
            }
            (Zone::Polygons(outlines), _) => outlines.iter().any(meets_outline),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(west: f64, south: f64, side: f64) -> Shape {
        let corners =
            [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]].map(|[east, north]| [west + east, south + north]);
        Shape::polygons(vec![corners.into()]).unwrap().remove(0)
    }

    #[test]
    fn a_shape_meets_a_zone_that_it_holds_lies_in_or_only_crosses() {
        let line = |from, to| Shape::lines(vec![from, to]).unwrap().remove(0);
        let circle = Zone::Circle(Point::new(10.5, 20.5).unwrap(), 56.0);
        let boxed = Zone::Box(Zone::bounding_box("20,10,21,11").unwrap());
        for zone in [circle, boxed, Zone::polygons(&[square(20.0, 10.0, 1.0)]).unwrap()] {
            let meeting = [square(19.0, 9.0, 3.0), square(20.4, 10.4, 0.1), line([19.0, 10.5], [22.0, 10.6])];
            let apart = [square(21.5, 10.0, 1.0), line([19.0, 10.5], [20.5, 13.0])];
            assert_eq!(
                (meeting.map(|shape| zone.meets(&shape)), apart.map(|shape| zone.meets(&shape))),
                ([true; 3], [false; 2])
            );
            assert_eq!([50.0, 60.0].map(|km| zone.meets(&Shape::circle([21.5, 10.5], km).unwrap())), [false, true]);
        }
    }

    #[test]
    fn the_bounds_of_a_circle_hold_it_near_a_pole_and_across_the_antimeridian() {
        let mut random = fastrand::Rng::with_seed(9);
        for (lat, lon, km) in [(70.0, 179.0, 900.0), (-85.0, 10.0, 700.0), (0.0, -179.9, 30.0)] {
            let zone = Zone::Circle(Point::new(lat, lon).unwrap(), km);
            let mut near = || {
                Point::wrapped(
                    (lat + (random.f64() - 0.5) * km / 50.0).clamp(-90.0, 90.0),
                    lon + (random.f64() - 0.5) * km / 3.0,
                )
            };
            let inside: Vec<_> = (0..3000).map(|_| near()).filter(|&point| zone.meets(&Shape::Point(point))).collect();
            assert!(
                inside.len() > 20 && inside.iter().all(|&point| zone.bounds().meets(Bounds::at(GridPoint::of(point))))
            );
        }
    }
}
