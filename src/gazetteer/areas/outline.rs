//! An area's rings as they are stored, and the test of whether they hold a point.
//!
//! The outline's height is cut into bands, and each band lists the edges that cross it. So a test reads a dozen edges,
//! however long the border is.

use serde::{Deserialize, Serialize};

use crate::geo::Bounds;
use crate::geo::plane::{FULL_TURN, GridPoint, Plane};
use crate::pack::field;

const VERTEX_LEN: usize = 8;
const VERTICES_A_BAND: usize = 6;
/// Long edges are listed in many bands. The bands are widened until the lists are at most this many times the edges.
const MOST_LISTINGS_AN_EDGE: usize = 3;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Outline<'a> {
    pub bounds: Bounds,
    /// Each ring's, with its first again at its end.
    vertices: &'a [u8],
    /// For each ring: twice the count of its vertices, and one more for a hole in the ring before.
    rings: &'a [u8],
    band_height: u32,
    /// Where each band's edges start in `edges`, and where the last one's end.
    bands: &'a [u8],
    /// Each is the index of its first vertex.
    edges: &'a [u8],
}

/// Closed rings, the outer one first.
pub type Polygon = Vec<Vec<GridPoint>>;

fn numbers(bytes: &[u8]) -> &[[u8; 4]] {
    bytes.as_chunks().0
}

fn index(bytes: &[u8; 4]) -> usize {
    u32::from_le_bytes(*bytes) as usize
}

fn vertex(bytes: &[u8; VERTEX_LEN]) -> GridPoint {
    GridPoint { lat: i32::from_le_bytes(field(bytes, 0)), lon: i32::from_le_bytes(field(bytes, 4)) }
}

/// Whether a ray that runs east from `point` crosses the edge. It is exact, so two neighbours never share a point.
fn crosses([from, to]: [GridPoint; 2], point: GridPoint) -> bool {
    if (from.lat > point.lat) == (to.lat > point.lat) {
        return false;
    }
    let (low, high) = if from.lat < to.lat { (from, to) } else { (to, from) };
    let (along, toward) = (high.minus(low), point.minus(low));
    i64::from(toward.lon) * i64::from(along.lat) < i64::from(along.lon) * i64::from(toward.lat)
}

impl<'a> Outline<'a> {
    pub fn holds(&self, point: GridPoint) -> bool {
        let turn = if point.lon < self.bounds.south_west.lon { FULL_TURN } else { 0 };
        let point = point.plus(GridPoint { lat: 0, lon: turn });
        let band = (point.lat.wrapping_sub(self.bounds.south_west.lat) as u32 / self.band_height.max(1)) as usize;
        let Some([start, end, ..]) = numbers(self.bands).get(band..) else { return false };
        let vertices = self.vertices.as_chunks().0;
        let edges = numbers(self.edges).get(index(start)..index(end)).unwrap_or_default();
        let edges = edges.iter().filter_map(|first| vertices.get(index(first)..)?.first_chunk());
        edges.filter(|[from, to]| crosses([vertex(from), vertex(to)], point)).count() % 2 == 1
    }

    /// Each with whether it is a hole.
    pub fn rings(&self) -> impl Iterator<Item = (impl Iterator<Item = GridPoint> + Clone + use<'a>, bool)> + use<'a> {
        numbers(self.rings).iter().scan(self.vertices.as_chunks().0, |rest, ring| {
            Some((rest.split_off(..index(ring) / 2)?.iter().map(vertex), index(ring) % 2 == 1))
        })
    }

    fn edges(&self) -> impl Iterator<Item = [GridPoint; 2]> + use<'a> {
        self.rings().flat_map(|(ring, _)| ring.clone().zip(ring.skip(1)).map(<[GridPoint; 2]>::from))
    }

    /// Whether the two share any ground, or their borders cross.
    #[cfg_attr(not(feature = "station"), allow(dead_code))]
    pub fn meets(&self, other: &Outline) -> bool {
        let side = |[from, to]: [GridPoint; 2], point: GridPoint| {
            let (along, toward) = (to.minus(from), point.minus(from));
            (i64::from(toward.lon) * i64::from(along.lat)).cmp(&(i64::from(along.lon) * i64::from(toward.lat)))
        };
        let parts = |one: [GridPoint; 2], [from, to]: [GridPoint; 2]| side(one, from) != side(one, to);
        let has_corner_in = |one: &Outline, around: &Outline| {
            one.rings()
                .filter_map(|(mut ring, _)| ring.next())
                .any(|corner| around.holds(GridPoint::of(corner.point())))
        };
        let is_near = |edge: &[GridPoint; 2]| Bounds::at(edge[0]).with(Bounds::at(edge[1])).meets(other.bounds);
        self.bounds.meets(other.bounds)
            && (has_corner_in(self, other)
                || has_corner_in(other, self)
                || self.edges().filter(is_near).any(|one| other.edges().any(|two| parts(one, two) && parts(two, one))))
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn polygons(&self) -> Vec<Polygon> {
        let mut polygons: Vec<Polygon> = Vec::new();
        for (ring, is_hole) in self.rings() {
            match polygons.last_mut().filter(|_| is_hole) {
                Some(rings) => rings.push(ring.collect()),
                None => polygons.push(vec![ring.collect()]),
            }
        }
        polygons
    }

    /// To the nearest point of its border.
    pub fn metres_from(&self, point: GridPoint) -> f64 {
        Plane::at(point).nearest(self.edges()).map_or(f64::INFINITY, |(_, metres)| metres)
    }
}

/// The bytes that an [`Outline`] borrows.
pub struct OwnedOutline {
    bounds: Bounds,
    band_height: u32,
    parts: [Vec<u8>; 4],
}

#[allow(dead_code, reason = "toposift-gazetteer calls it")]
impl OwnedOutline {
    /// The westernmost longitude must be at least -180°, and less than 180°.
    pub fn new(polygons: &[Polygon]) -> OwnedOutline {
        let rings = || polygons.iter().flatten();
        let vertices: Vec<GridPoint> = rings().flatten().copied().collect();
        let bounds = Bounds::of(vertices.iter().copied()).unwrap_or_default();
        let starts = rings().scan(0, |next, ring| Some(std::mem::replace(next, *next + ring.len())..*next - 1));
        let edges: Vec<usize> = starts.flatten().filter(|&at| vertices[at].lat != vertices[at + 1].lat).collect();

        let above_south = |point: GridPoint| point.lat.abs_diff(bounds.south_west.lat) as usize;
        let bands_of = |edge: usize, height: usize| {
            let [one, other] = [edge, edge + 1].map(|at| above_south(vertices[at]) / height);
            one.min(other)..one.max(other) + 1
        };
        let mut height = above_south(bounds.north_east) / edges.len().div_ceil(VERTICES_A_BAND).max(1) + 1;
        while edges.iter().map(|&edge| bands_of(edge, height).len()).sum::<usize>()
            > MOST_LISTINGS_AN_EDGE * edges.len()
        {
            height *= 2;
        }
        let mut bands = vec![Vec::new(); above_south(bounds.north_east) / height + 1];
        for edge in edges {
            bands[bands_of(edge, height)].iter_mut().for_each(|band| band.push(edge));
        }

        let ring_codes = polygons.iter().flat_map(|polygon| polygon.iter().enumerate());
        let band_ends = bands.iter().scan(0, |end, band| {
            *end += band.len();
            Some(*end)
        });
        let parts = [
            vertices.iter().flat_map(|point| [point.lat, point.lon]).flat_map(i32::to_le_bytes).collect(),
            encoded(ring_codes.map(|(at, ring)| 2 * ring.len() + usize::from(at > 0))),
            encoded([0].into_iter().chain(band_ends)),
            encoded(bands.iter().flatten().copied()),
        ];
        OwnedOutline { bounds, band_height: height as u32, parts }
    }

    pub fn outline(&self) -> Outline<'_> {
        let [vertices, rings, bands, edges] = &self.parts;
        Outline { bounds: self.bounds, vertices, rings, band_height: self.band_height, bands, edges }
    }
}

fn encoded(numbers: impl Iterator<Item = usize>) -> Vec<u8> {
    numbers.flat_map(|number| (number as u32).to_le_bytes()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A jagged ring around a point, which also has level edges and vertices on round latitudes.
    fn star(random: &mut fastrand::Rng, centre: GridPoint, radii: std::ops::Range<i32>) -> Vec<GridPoint> {
        let mut ring: Vec<_> = (0..300)
            .map(|step| {
                ((f64::from(step) / 300.0 * std::f64::consts::TAU).sin_cos(), f64::from(random.i32(radii.clone())))
            })
            .map(|((sine, cosine), radius)| GridPoint { lat: (sine * radius) as i32, lon: (cosine * radius) as i32 })
            .map(|step| centre.plus(step))
            .collect();
        ring.push(ring[0]);
        ring
    }

    /// By the angles that each ring turns through, as seen from the point.
    fn holds_plainly(polygons: &[Polygon], point: GridPoint) -> bool {
        let surrounds = |ring: &&Vec<GridPoint>| {
            let turn = |[from, to]: &[GridPoint; 2]| {
                let [a, b] = [from, to].map(|end| [end.lon - point.lon, end.lat - point.lat].map(f64::from));
                (a[0] * b[1] - a[1] * b[0]).atan2(a[0] * b[0] + a[1] * b[1])
            };
            ring.array_windows().map(turn).sum::<f64>().abs() > 1.0
        };
        polygons.iter().flatten().filter(surrounds).count() % 2 == 1
    }

    #[test]
    fn the_bands_agree_with_a_plain_test_in_holes_on_islands_and_across_the_antimeridian() {
        let mut random = fastrand::Rng::with_seed(6);
        let centre = GridPoint { lat: -1_700_000, lon: FULL_TURN / 2 - 100 };
        let polygons = [
            vec![star(&mut random, centre, 500..900), star(&mut random, centre, 200..400)],
            vec![star(&mut random, centre, 50..150)],
        ];
        let owned = OwnedOutline::new(&polygons);
        let mut inside = 0;
        for _ in 0..3000 {
            let point = centre.plus(GridPoint { lat: random.i32(-1000..1000), lon: random.i32(-1000..1000) });
            let on_the_map = GridPoint::of(point.point());
            if owned.outline().metres_from(on_the_map) > 0.01 {
                assert_eq!(owned.outline().holds(on_the_map), holds_plainly(&polygons, point), "{point:?}");
                inside += usize::from(holds_plainly(&polygons, point));
            }
        }
        assert!((500..2500).contains(&inside));
    }
}
