//! A corpus goes in, and a home for each document comes out: where its source is, by the source's other documents.
//!
//! A document's own gold places never count towards its home, as that would give the answer away.

use std::collections::BTreeMap;

use super::corpus::{Corpus, Document};
use super::error::Error;
use crate::Point;

/// A place supports a centre less with distance, and not at all from here.
const REACH_KM: f64 = 100.0;
/// A source's centre is sought among this many of its most often named places.
const MAX_CENTRES: usize = 500;

/// For each document: of the places that others with the same `field` name, the one with most of the rest around it.
pub fn estimate(corpus: &Corpus, field: &str) -> Result<Vec<Option<Point>>, Error> {
    let mut sources: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, document) in corpus.documents.iter().enumerate() {
        if let Some(source) = document.fields.get(field).filter(|source| !source.is_empty()) {
            sources.entry(source).or_default().push(index);
        }
    }
    if sources.is_empty() {
        let known = corpus.documents[0].fields.keys().cloned().collect();
        return Err(Error::UnknownField { corpus: corpus.path.clone(), field: field.into(), known });
    }

    let mut homes = vec![None; corpus.documents.len()];
    for members in sources.values() {
        let named: Vec<_> = members.iter().map(|&index| local_points(&corpus.documents[index])).collect();
        for (&index, home) in members.iter().zip(homes_in_source(&named)) {
            homes[index] = home;
        }
    }
    Ok(homes)
}

/// `named` has the places that each of one source's documents names.
fn homes_in_source(named: &[Vec<Point>]) -> Vec<Option<Point>> {
    let centres = most_named(named);
    let totals: Vec<u64> =
        centres.iter().map(|&(centre, _)| named.iter().map(|points| support(centre, points)).sum()).collect();
    let home = |own: &Vec<Point>| {
        let others = centres.iter().zip(&totals).filter(|((centre, times), _)| *times > own.contains(centre).into());
        let best = others.max_by_key(|&(&(centre, _), total)| (total - support(centre, own), key(centre)));
        best.map(|(&(centre, _), _)| centre)
    };
    named.iter().map(home).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    /// For documents that name these latitudes.
    fn homes(documents: &[&[f64]]) -> Vec<Option<f64>> {
        let points = |lats: &&[f64]| lats.iter().map(|&lat| Point::new(lat, 0.0).unwrap()).collect();
        let named: Vec<Vec<Point>> = documents.iter().map(points).collect();
        homes_in_source(&named).into_iter().map(|home| home.map(|point| point.lat())).collect()
    }

    #[test]
    fn a_documents_own_places_never_count() {
        assert_eq!(homes(&[&[10.0, 10.25, 10.5], &[50.0]]), [Some(50.0), Some(10.25)]);
        assert_eq!(homes(&[&[10.0], &[]]), [None, Some(10.0)]);
    }

    #[test]
    fn a_cluster_outweighs_a_place_that_is_named_more_often() {
        assert_eq!(homes(&[&[], &[10.0, 50.0], &[10.25, 50.0], &[10.5]])[0], Some(10.25));
    }
}
