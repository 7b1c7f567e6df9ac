//! The lines that only the base map needs: ways go in, and the sections that hold them come out.
//!
//! Named streets are drawn from their own lines, so they are here only where they are main roads.

use anyhow::Result;
use toposift_packs::plane::GridPoint;
use toposift_packs::{LineKind, MapLineWriter};

use super::shapes::{length_metres, place_on_curve, simplified};
use super::tags::Tags;

pub struct MapLine {
    kind: LineKind,
    name: Box<str>,
    pub points: Box<[GridPoint]>,
}

pub fn kind_of(tags: &Tags, is_street: bool) -> Option<LineKind> {
    let class = tags.get("highway").map(|class| class.trim_end_matches("_link"));
    match (class, tags.get("waterway")) {
        (Some("motorway" | "trunk" | "primary" | "secondary"), _) => Some(LineKind::MainRoad),
        (Some("tertiary" | "unclassified" | "residential" | "road"), _) if !is_street => Some(LineKind::Road),
        _ if tags.get("tunnel").is_some() => None,
        (_, Some("river" | "canal" | "tidal_channel")) => Some(LineKind::River),
        (_, Some("stream" | "wadi")) if tags.get("name").is_some() => Some(LineKind::Stream),
        _ => tags.is_any("natural", &["coastline"]).then_some(LineKind::Coast),
    }
}

impl MapLine {
    /// A way is cut where it lacks nodes, as it does at an extract's edge.
    pub fn of_way(kind: LineKind, name: &str, points: &[Option<GridPoint>]) -> impl Iterator<Item = MapLine> {
        points.split(Option::is_none).filter(|run| run.len() > 1).map(move |run| {
            let points = simplified(&Vec::from_iter(run.iter().flatten().copied())).into();
            MapLine { kind, name: name.into(), points }
        })
    }

    /// What a street of its usefulness would measure.
    pub fn worth_in_metres(&self) -> f64 {
        if self.kind == LineKind::Road { 0.0 } else { length_metres(&self.points) / 10.0 }
    }
}

pub fn sections<'l>(lines: impl Iterator<Item = &'l MapLine>) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let (mut lines, mut writer) = (Vec::from_iter(lines), MapLineWriter::default());
    lines.sort_by_key(|line| place_on_curve(line.points[0]));
    lines.into_iter().try_for_each(|line| writer.push(line.kind, &line.name, &line.points))?;
    Ok(writer.finish())
}
