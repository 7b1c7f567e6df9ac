//! Puts an area's rings in order: onto the grid, each hole in its polygon, and in one piece across the antimeridian.

use geo::orient::Direction;
use geo::{Area, Contains, Coord, Euclidean, InteriorPoint, Length, LineString, Orient, unary_union};
use toposift_packs::plane::{FULL_TURN, GridPoint, STEPS_A_DEGREE};
use toposift_packs::{Bounds, Polygon};

use super::files::Flaw;

/// An edge that seems longer than this goes the other way round the world.
const LONGEST_EDGE: i32 = FULL_TURN / 4 * 3;
/// In steps of the grid: a gap between neighbours that is narrower is a flaw of their drawing.
const WIDEST_SLIVER: f64 = 20.0;

pub type Ring = Vec<GridPoint>;

pub fn line_string(ring: &[GridPoint]) -> LineString {
    ring.iter().map(|point| Coord { x: f64::from(point.lon), y: f64::from(point.lat) }).collect()
}

pub fn on_grid(position: Coord) -> GridPoint {
    GridPoint { lat: position.y.round() as i32, lon: position.x.round() as i32 }
}

fn geo_polygon(rings: &[Ring]) -> geo::Polygon {
    geo::Polygon::new(line_string(&rings[0]), rings[1..].iter().map(|hole| line_string(hole)).collect())
}

fn bounds(ring: &[GridPoint]) -> Bounds {
    Bounds::of(ring.iter().copied()).unwrap_or_default()
}

fn shift(ring: &mut Ring, turns: i32) {
    ring.iter_mut().for_each(|point| point.lon += turns * FULL_TURN);
}

/// Closed, without repeats, and with no jump at the antimeridian. `None` if it has fewer than three corners.
fn tidied(mut ring: Ring) -> Option<Ring> {
    ring.push(*ring.first()?);
    let mut unwrapped = ring.clone();
    for at in 1..ring.len() {
        let step = ring[at].lon - ring[at - 1].lon;
        let step = if step.abs() > LONGEST_EDGE { step - step.signum() * FULL_TURN } else { step };
        unwrapped[at].lon = unwrapped[at - 1].lon.saturating_add(step);
    }
    // One that goes round a pole has a long edge that is meant so.
    let span = bounds(&unwrapped);
    if unwrapped.first() == unwrapped.last() && span.north_east.lon.abs_diff(span.south_west.lon) <= FULL_TURN as u32 {
        ring = unwrapped;
    }
    let turns = (bounds(&ring).south_west.lon + FULL_TURN / 2).div_euclid(FULL_TURN);
    shift(&mut ring, -turns);
    ring.dedup();
    (ring.len() > 3).then_some(ring)
}

/// Each hole goes to the smallest outer ring around it. One that lies in none is an outer ring that was wound wrongly.
pub fn nested(outers: Vec<Ring>, holes: Vec<Ring>) -> Vec<Polygon> {
    let mut polygons: Vec<Polygon> = outers.into_iter().filter_map(tidied).map(|outer| vec![outer]).collect();
    let mut shells: Vec<_> = polygons.iter().map(|rings| (bounds(&rings[0]), geo_polygon(rings))).enumerate().collect();
    shells.sort_by_cached_key(|(_, (_, shell))| shell.unsigned_area() as u64);
    for mut hole in holes.into_iter().filter_map(tidied) {
        let inside = geo_polygon(std::slice::from_ref(&hole)).interior_point().unwrap_or_default().0;
        let around = shells.iter().find_map(|(at, (shell_bounds, shell))| {
            let turns = i32::from(hole[0].lon < shell_bounds.south_west.lon);
            let holds_box = shell_bounds.with(Bounds::at(hole[0].plus(GridPoint { lat: 0, lon: turns * FULL_TURN })))
                == *shell_bounds;
            (holds_box && shell.contains(&Coord { x: inside.x + f64::from(turns * FULL_TURN), ..inside }))
                .then_some((*at, turns))
        });
        match around {
            Some((at, turns)) => {
                shift(&mut hole, turns);
                polygons[at].push(hole);
            }
            None => polygons.push(vec![hole]),
        }
    }
    polygons
}

/// Of longitudes and latitudes.
pub fn of_positions(outers: &[Vec<[f64; 2]>], holes: &[Vec<[f64; 2]>]) -> Result<Vec<Polygon>, Flaw> {
    // Pacific countries count longitudes on past 180.
    let is_on_globe = |[lon, lat]: &&[f64; 2]| lon.abs() <= 360.0 && lat.abs() <= 90.0;
    if let Some(&[x, y]) = outers.iter().chain(holes).flatten().find(|position| !is_on_globe(position)) {
        return Err(Flaw::OffTheGlobe(x, y));
    }
    let ring =
        |ring: &Vec<[f64; 2]>| ring.iter().map(|&position| on_grid(Coord::from(position) * STEPS_A_DEGREE)).collect();
    let polygons = nested(outers.iter().map(ring).collect(), holes.iter().map(ring).collect());
    let is_flat = polygons.is_empty() && !outers.is_empty();
    if is_flat { Err(Flaw::Flat) } else { Ok(polygons) }
}

/// Moves the polygons that lie east of the antimeridian a turn further, if that brings them all closer together.
pub fn take_the_short_way(polygons: &mut [Polygon]) {
    polygons.sort_by_cached_key(|rings| bounds(&rings[0]).south_west.lon);
    let boxes: Vec<_> = polygons.iter().map(|rings| bounds(&rings[0])).collect();
    let Some(all) = boxes.iter().copied().reduce(Bounds::with) else { return };
    let (mut widest, mut first_to_stay) = (all.south_west.lon + FULL_TURN - all.north_east.lon, 0);
    let mut east = all.south_west.lon;
    for (at, bounds) in boxes.iter().enumerate() {
        if bounds.south_west.lon - east > widest {
            (widest, first_to_stay) = (bounds.south_west.lon - east, at);
        }
        east = east.max(bounds.north_east.lon);
    }
    polygons[..first_to_stay].iter_mut().flatten().for_each(|ring| shift(ring, 1));
}

/// As one shape, without the borders between them.
pub fn dissolved(polygons: &[Polygon]) -> Vec<Polygon> {
    let oriented: Vec<_> = polygons.iter().map(|rings| geo_polygon(rings).orient(Direction::Default)).collect();
    let is_sliver = |ring: &&LineString| {
        2.0 * geo::Polygon::new((*ring).clone(), Vec::new()).unsigned_area() < WIDEST_SLIVER * Euclidean.length(*ring)
    };
    let rings = |polygon: geo::Polygon| -> Polygon {
        let rings = [polygon.exterior()].into_iter().chain(polygon.interiors().iter().filter(|ring| !is_sliver(ring)));
        rings.map(|ring| ring.coords().copied().map(on_grid).collect()).collect()
    };
    unary_union(&oriented).into_iter().map(rings).collect()
}

/// In its largest polygon.
pub fn inner_point(polygons: &[Polygon]) -> Option<GridPoint> {
    let shapes = polygons.iter().map(|rings| geo_polygon(rings));
    let largest =
        shapes.max_by_key(|shape| shape.unsigned_area() as u64).filter(|shape| shape.unsigned_area() > 1.0)?;
    Some(on_grid(largest.interior_point()?.0))
}
