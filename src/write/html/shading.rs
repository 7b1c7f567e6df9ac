//! The counts of `--count-by` as the page takes them: rows go in, and areas with their shapes come out, within a size.

use serde::Serialize;

use super::polyline::fitted;
use crate::geo::plane::GridPoint;
use crate::write::counts::Row;

const MAX_BYTES: usize = 300_000;
/// With more areas than this, those that have nothing are left out.
const MOST_AREAS: usize = 1000;

#[derive(Serialize)]
struct ShadedArea<'r> {
    #[serde(flatten)]
    row: &'r Row<'r>,
    /// Latitude and longitude. A row for what is in no area has none.
    point: Option<[f64; 2]>,
    rings: Vec<String>,
}

#[derive(Serialize)]
pub struct Shading<'r> {
    level: u8,
    step: i32,
    rows: Vec<ShadedArea<'r>>,
}

impl<'r> Shading<'r> {
    pub fn new(level: u8, rows: &'r [Row]) -> Shading<'r> {
        let shown: Vec<_> = rows.iter().filter(|row| row.count > 0 || rows.len() <= MOST_AREAS).collect();
        let rings = |row: &&Row| -> Vec<Vec<GridPoint>> {
            row.outline.iter().flat_map(|outline| outline.rings()).map(|(ring, _)| ring.collect()).collect()
        };
        let (step, texts) = fitted(&Vec::from_iter(shown.iter().map(rings)), 1, MAX_BYTES);
        let area =
            |(row, rings): (&'r Row, _)| ShadedArea { row, point: row.point.map(|at| [at.lat(), at.lon()]), rings };
        Shading { level, step, rows: shown.into_iter().zip(texts).map(area).collect() }
    }
}
