//! The base map that the packs give: pins or a view go in, and the roads, rivers and borders there come out, within a size.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::polyline::{clipped, encoded, fitted};
use crate::gazetteer::Gazetteer;
use crate::gazetteer::areas::StoredArea;
use crate::gazetteer::map_lines::LineKind;
use crate::gazetteer::streets::Line;
use crate::geo::Bounds;
use crate::geo::plane::{GridPoint, METRES_A_STEP, Plane};

/// Pins are merged until there are at most this many, as each line is measured against them all.
const MOST_PINS: usize = 200;
/// A line or a border is kept up to this many of its reaches from a pin.
const MOST_REACHES: f64 = 3.0;
const FURTHEST_METRES: f64 = 150_000.0;
/// What JSON adds to a line or a border.
const WRAPPING_BYTES: usize = 30;

/// Its kind, its name, its reach in kilometres, and its parts.
type DrawnLine<'g> = (&'static str, &'g str, f32, Vec<String>);
/// Its level, its name, its radius in kilometres, its point's latitude and longitude, and its border's stretches.
type DrawnArea<'g> = (u8, &'g str, f32, f64, f64, Vec<String>);

#[derive(Serialize)]
pub struct BaseMap<'g> {
    /// The steps of the grid that the lines' texts count in, and the borders'.
    line_step: i32,
    border_step: i32,
    lines: Vec<DrawnLine<'g>>,
    areas: Vec<DrawnArea<'g>>,
}

/// Where the reader will look.
trait Interest {
    fn bounds(&self) -> Bounds;
    /// How little a thing in `bounds` matters, if it helps to find one's way from `reach_metres` off. `None` for not at all.
    fn rank(&self, bounds: Bounds, reach_metres: f64) -> Option<f64>;
}

struct Pins(Vec<(GridPoint, Plane)>);

impl Pins {
    fn new(pins: &BTreeSet<GridPoint>) -> Pins {
        let merged = |shift: u32| {
            let mut cells = HashSet::new();
            Vec::from_iter(pins.iter().filter(move |pin| cells.insert([pin.lat >> shift, pin.lon >> shift])))
        };
        let few = (8..31).map(merged).find(|merged| merged.len() <= MOST_PINS).unwrap_or_default();
        Pins(few.into_iter().map(|&pin| (pin, Plane::at(pin))).collect())
    }
}

impl Interest for Pins {
    fn bounds(&self) -> Bounds {
        let around = self.0.iter().map(|&(pin, _)| Bounds::at(pin).widened(FURTHEST_METRES));
        around.reduce(Bounds::with).unwrap_or_default()
    }

    fn rank(&self, bounds: Bounds, reach_metres: f64) -> Option<f64> {
        let metres = self.0.iter().map(|(pin, plane)| plane.metres_to(bounds.nearest_to(*pin)));
        metres.reduce(f64::min).map(|metres| metres / reach_metres).filter(|&reaches| reaches <= MOST_REACHES)
    }
}

#[cfg(feature = "station")]
struct View {
    bounds: Bounds,
    metres_a_pixel: f64,
}

#[cfg(feature = "station")]
impl Interest for View {
    fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn rank(&self, bounds: Bounds, reach_metres: f64) -> Option<f64> {
        /// The page draws nothing whose reach is shorter.
        const LEAST_PIXELS: f64 = 40.0;
        (reach_metres >= LEAST_PIXELS * self.metres_a_pixel && bounds.meets(self.bounds)).then_some(-reach_metres)
    }
}

/// The page's name for it, and its reach in metres.
fn style(kind: LineKind) -> (&'static str, f64) {
    match kind {
        LineKind::Coast => ("coast", 15_000.0),
        LineKind::River => ("river", 25_000.0),
        LineKind::Stream => ("stream", 3000.0),
        LineKind::MainRoad => ("main", 20_000.0),
        LineKind::Road => ("road", 2000.0),
    }
}

struct Candidate<'g> {
    rank: f64,
    identity: Identity,
    kind: &'static str,
    name: &'g str,
    reach_metres: f64,
    line: Line<'g>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    Street(u16, u32),
    MapLine(u16, u32),
    Area(u16, u32),
}

/// Gives each line and border once.
pub struct Cartographer<'g> {
    gazetteer: &'g Gazetteer,
    sent: HashSet<Identity>,
}

impl<'g> Cartographer<'g> {
    pub fn new(gazetteer: &'g Gazetteer) -> Self {
        Cartographer { gazetteer, sent: HashSet::new() }
    }

    /// What is nearest to the pins, for its kind, comes first. `None` if there is nothing.
    pub fn around(&mut self, pins: &BTreeSet<GridPoint>, bytes: usize) -> Option<BaseMap<'g>> {
        let map = (!pins.is_empty()).then(|| self.draw(&Pins::new(pins), Bounds::WORLD, 1, bytes))?;
        (!map.lines.is_empty() || !map.areas.is_empty()).then_some(map)
    }

    #[cfg(feature = "station")]
    pub fn in_view(&mut self, bounds: Bounds, metres_a_pixel: f64, bytes: usize) -> BaseMap<'g> {
        let step = (metres_a_pixel / METRES_A_STEP / 2.0).clamp(1.0, 10_000.0) as i32;
        self.draw(&View { bounds, metres_a_pixel }, bounds, step, bytes)
    }

    fn draw(&mut self, interest: &dyn Interest, clip: Bounds, step: i32, bytes: usize) -> BaseMap<'g> {
        let mut candidates = self.lines(interest);
        candidates.retain(|candidate| !self.sent.contains(&candidate.identity));
        candidates.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        let (border_step, areas) =
            self.borders(interest, clip, step, if candidates.is_empty() { bytes * 2 / 3 } else { bytes / 3 });
        let size = |name: &str, parts: &[String]| {
            WRAPPING_BYTES + name.len() + parts.iter().map(|part| part.len() + 3).sum::<usize>()
        };
        let mut room =
            bytes.saturating_sub(areas.iter().map(|(_, name, .., parts)| WRAPPING_BYTES + size(name, parts)).sum());
        let mut lines = Vec::new();
        for Candidate { identity, kind, name, reach_metres, line, .. } in candidates {
            let vertices: Vec<_> = line.vertices().collect();
            let parts = vertices.chunk_by(|_, &(_, starts_line)| !starts_line);
            let parts: Vec<_> = parts.map(|part| encoded(part.iter().map(|&(vertex, _)| vertex), step)).collect();
            let Some(left) = room.checked_sub(size(name, &parts)) else { break };
            room = left;
            self.sent.insert(identity);
            lines.push((kind, name, (reach_metres / 100.0).round() as f32 / 10.0, parts));
        }
        BaseMap { line_step: step, border_step, lines, areas }
    }

    fn lines(&self, interest: &dyn Interest) -> Vec<Candidate<'g>> {
        /// A long street is a landmark from further off than a short one.
        const STREET_REACH_METRES: std::ops::RangeInclusive<f64> = 1200.0..=6000.0;
        let (all, mut candidates) = (interest.bounds(), Vec::new());
        for (layer, pack) in (0..).zip(&self.gazetteer.layers) {
            for (number, kind, name, line) in pack.map_lines.around(all) {
                let ((kind, reach_metres), identity) = (style(kind), Identity::MapLine(layer, number));
                let bounds = Bounds::of(line.vertices().map(|(vertex, _)| vertex)).unwrap_or_default();
                candidates.extend(interest.rank(bounds, reach_metres).map(|rank| Candidate {
                    rank,
                    identity,
                    kind,
                    name,
                    reach_metres,
                    line,
                }));
            }
        }
        for (layer, streets) in self.gazetteer.street_layers() {
            candidates.extend((0..streets.count()).filter_map(|index| {
                let record = streets.record(index)?;
                // Without a cosine for each street of a country: this is wide enough up to 70° of latitude.
                let steps = (record.radius_metres() / METRES_A_STEP) as i32;
                let margin = GridPoint { lat: steps, lon: 3 * steps };
                let bounds = Bounds { south_west: record.point.minus(margin), north_east: record.point.plus(margin) };
                let reach_metres =
                    (2.0 * record.radius_metres()).clamp(*STREET_REACH_METRES.start(), *STREET_REACH_METRES.end());
                let rank = bounds.meets(all).then(|| interest.rank(bounds, reach_metres))??;
                // One that only its addresses name has no course.
                let street = streets.street(index).filter(|street| street.details.way != 0)?;
                let (identity, name) = (Identity::Street(layer, index), street.details.name);
                Some(Candidate { rank, identity, kind: "road", name, reach_metres, line: street.line() })
            }));
        }
        candidates
    }

    fn borders(&mut self, interest: &dyn Interest, clip: Bounds, step: i32, bytes: usize) -> (i32, Vec<DrawnArea<'g>>) {
        /// Leaves each at least so many bytes.
        const BYTES_AN_AREA: usize = 500;
        let mut ranked: Vec<(f64, Identity, StoredArea)> = Vec::new();
        for (layer, areas) in self.gazetteer.area_layers() {
            ranked.extend(areas.around(interest.bounds()).filter_map(|offset| {
                let (area, identity) = (areas.area(offset)?, Identity::Area(layer, offset));
                let rank = interest.rank(area.outline.bounds, 2000.0 * f64::from(area.radius_km))?;
                (!self.sent.contains(&identity)).then_some((rank, identity, area))
            }));
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.truncate(bytes / BYTES_AN_AREA);
        self.sent.extend(ranked.iter().map(|&(_, identity, _)| identity));
        let stretches = |(.., area): &(_, _, StoredArea)| {
            let rings: Vec<Vec<GridPoint>> = area.outline.rings().map(|(ring, _)| ring.collect()).collect();
            rings.iter().flat_map(|ring| clipped(ring, clip)).map(Vec::from).collect()
        };
        let (step, texts) = fitted(&Vec::from_iter(ranked.iter().map(stretches)), step, bytes);
        let drawn = |((.., area), parts): ((_, _, StoredArea<'g>), _)| {
            let point = area.point.point();
            (area.level, area.name, (area.radius_km * 100.0).round() / 100.0, point.lat(), point.lon(), parts)
        };
        (step, ranked.into_iter().zip(texts).map(drawn).collect())
    }
}
