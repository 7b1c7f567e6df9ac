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

/// Reads on in well-known binary.
struct Wkb<'b>(&'b [u8]);

impl Wkb<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn count(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn points(&mut self, count: u32, extent: &mut Extent) -> Option<()> {
        (0..count).try_for_each(|_| {
            extent.include(f64::from_le_bytes(self.take()?), f64::from_le_bytes(self.take()?));
            Some(())
        })
    }
}

/// West, south, east and north. `None` for a blob that is empty, or is not flat and little-endian, as ours and GDAL's are.
pub fn envelope(blob: &[u8]) -> Option<[f64; 4]> {
    let envelope_bytes = [0, 32, 48, 48, 64].get(usize::from(blob.get(3)? >> 1 & 7))?;
    let (mut wkb, mut extent) = (Wkb(blob.get(HEADER.len() + envelope_bytes..)?), Extent::default());
    // The members of a collection simply follow it.
    while let Some(byte_order) = wkb.take() {
        match wkb.count().filter(|_| byte_order == [1])? {
            1 => wkb.points(1, &mut extent)?,
            2 => wkb.count().and_then(|count| wkb.points(count, &mut extent))?,
            3 => (0..wkb.count()?).try_for_each(|_| wkb.count().and_then(|count| wkb.points(count, &mut extent)))?,
            4..=COLLECTION => _ = wkb.count()?,
            _ => return None,
        }
    }
    extent.0.filter(|sides| sides.iter().all(|side| side.is_finite()))
}

impl Extent {
    fn include(&mut self, x: f64, y: f64) {
        let [west, south, east, north] = self.0.unwrap_or([x, y, x, y]);
        self.0 = Some([west.min(x), south.min(y), east.max(x), north.max(y)]);
    }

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
        self.include(x, y);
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
