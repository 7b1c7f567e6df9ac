//! Estimates where each document's source is, from the source's other documents.

use std::collections::BTreeMap;

use crate::Point;
use anyhow::{Result, ensure};

use super::corpus::{Corpus, Document};

/// A place supports a centre less with distance, and not at all from here.
const REACH_KM: f64 = 100.0;
/// A source's centre is sought among this many of its most often named places.
const MAX_CENTRES: usize = 500;

/// For each document: of the places that others with the same `field` name, the one with most of the rest around it.
pub fn estimate(corpus: &Corpus, field: &str) -> Result<Vec<Option<Point>>> {
    let mut sources: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, document) in corpus.documents.iter().enumerate() {
        if let Some(source) = document.fields.get(field).filter(|source| !source.is_empty()) {
            sources.entry(source).or_default().push(index);
        }
    }
    let known = corpus.documents[0].fields.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
    ensure!(!sources.is_empty(), "--home-by: no document of {} has {field:?}; the first has [{known}]", corpus.path);

    let mut homes = vec![None; corpus.documents.len()];
    for members in sources.values() {
        let named: Vec<_> = members.iter().map(|&index| local_points(&corpus.documents[index])).collect();
        let centres = most_named(&named);
        let totals: Vec<u64> =
            centres.iter().map(|&(centre, _)| named.iter().map(|points| support(centre, points)).sum()).collect();
        for (&index, own) in members.iter().zip(&named) {
            let others =
                centres.iter().zip(&totals).filter(|((centre, times), _)| *times > own.contains(centre).into());
            let best = others.max_by_key(|&(&(centre, _), total)| (total - support(centre, own), key(centre)));
            homes[index] = best.map(|(&(centre, _), _)| centre);
        }
    }
    Ok(homes)
}

fn key(point: Point) -> (u64, u64) {
    (point.lat().to_bits(), point.lon().to_bits())
}

/// Each once. The middle of a country or a state says little of where a source is.
fn local_points(document: &Document) -> Vec<Point> {
    let is_vast = |code: &String| code.starts_with("PCL") || ["ADM1", "CONT", "RGN", "OCN"].contains(&code.as_str());
    let local = document.toponyms.iter().filter(|toponym| !toponym.feature_code.as_ref().is_some_and(is_vast));
    let distinct: BTreeMap<_, _> = local.filter_map(|toponym| toponym.point).map(|point| (key(point), point)).collect();
    distinct.into_values().collect()
}

/// Each with the number of documents that name it.
fn most_named(named: &[Vec<Point>]) -> Vec<(Point, usize)> {
    let mut counts = BTreeMap::new();
    for &point in named.iter().flatten() {
        counts.entry(key(point)).or_insert((point, 0)).1 += 1;
    }
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
    counts.truncate(MAX_CENTRES);
    counts
}

/// In whole metres, so that taking a document's share from the total leaves no trace of it.
fn support(centre: Point, points: &[Point]) -> u64 {
    points.iter().map(|&point| ((REACH_KM - centre.distance_km(point)).max(0.0) * 1000.0) as u64).sum()
}
