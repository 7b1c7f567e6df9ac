//! GeoPackage's geometry blobs, and the extents of its layers.

use rusqlite::{Connection, params};

use crate::geo::Point;
use crate::record::geometry::Shape;

/// Version 0, little-endian, no envelope, EPSG:4326.
const HEADER: [u8; 8] = [b'G', b'P', 0, 1, 0xe6, 0x10, 0, 0];
/// What well-known binary adds to a type for several of them, and its type for a mixture.
const MULTI: u32 = 3;
const COLLECTION: u32 = 7;

/// West, south, east and north.
#[derive(Clone, Copy, Default)]
pub struct Extent(Option<[f64; 4]>);

fn wkb_type(shape: &Shape) -> u32 {
    match shape {
        Shape::Point(_) | Shape::Circle(..) => 1,
        Shape::Line(_) => 2,
        Shape::Polygon(_) => 3,
    }
}

fn push_type(code: u32, blob: &mut Vec<u8>) {
    blob.push(1);
    blob.extend(code.to_le_bytes());
}

fn push_count(count: usize, blob: &mut Vec<u8>) {
    blob.extend((count as u32).to_le_bytes());
}

impl Extent {
    /// The blob of one shape or more, which the extent then holds too. A circle is its centre.
    pub fn blob(&mut self, shapes: &[Shape]) -> Vec<u8> {
        let mut blob = HEADER.to_vec();
        if let [first, _, ..] = shapes {
            let is_uniform = shapes.iter().all(|shape| wkb_type(shape) == wkb_type(first));
            push_type(if is_uniform { MULTI + wkb_type(first) } else { COLLECTION }, &mut blob);
            push_count(shapes.len(), &mut blob);
        }
        for shape in shapes {
            push_type(wkb_type(shape), &mut blob);
            match shape {
                Shape::Point(point) | Shape::Circle(point, _) => self.push_point(*point, &mut blob),
                Shape::Line(points) => self.push_line(points, &mut blob),
                Shape::Polygon(rings) => {
                    push_count(rings.len(), &mut blob);
                    rings.iter().for_each(|ring| self.push_line(ring, &mut blob));
                }
            }
        }
        blob
    }

    fn push_line(&mut self, points: &[Point], blob: &mut Vec<u8>) {
        push_count(points.len(), blob);
        points.iter().for_each(|&point| self.push_point(point, blob));
    }

    fn push_point(&mut self, point: Point, blob: &mut Vec<u8>) {
        let (x, y) = (point.lon(), point.lat());
        let [west, south, east, north] = self.0.unwrap_or([x, y, x, y]);
        self.0 = Some([west.min(x), south.min(y), east.max(x), north.max(y)]);
        blob.extend([x, y].into_iter().flat_map(f64::to_le_bytes));
    }

    pub fn widen(self, layer: &str, db: &Connection) -> rusqlite::Result<()> {
        let Some([west, south, east, north]) = self.0 else { return Ok(()) };
        db.prepare_cached(
            "UPDATE gpkg_contents SET last_change = strftime('%Y-%m-%dT%H:%M:%fZ', 'now'),
               min_x = min(coalesce(min_x, ?2), ?2), min_y = min(coalesce(min_y, ?3), ?3),
               max_x = max(coalesce(max_x, ?4), ?4), max_y = max(coalesce(max_y, ?5), ?5)
             WHERE table_name = ?1",
        )?
        .execute(params![layer, west, south, east, north])
        .map(drop)
    }
}
