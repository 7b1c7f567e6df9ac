//! The population that a place ranks as, where it has none but is well known.
//!
//! Zero is kept for obscure places: the engine never lets one of those turn a common word into a place.

use toposift_packs::PointSource;

use crate::input::{Feature, PlaceRow};

/// The least that a well-known place ranks as.
const KNOWN: u64 = 10_000;
/// Only a landmark has names in this many languages.
const NAMES_OF_A_LANDMARK: u32 = 15;

pub fn of_row(row: &PlaceRow, alternate_names: u32) -> u64 {
    let is_international = row.country.is_empty();
    match (row.class, row.code) {
        _ if row.population > 0 => row.population,
        (_, "OCN" | "CONT") => 100_000_000,
        ('H', "SEA") => 1_000_000,
        ('L', "RGN" | "RGNE") | ('A', "ZN") if is_international => 1_000_000,
        (_, "GULF" | "STRT" | "MTS" | "DSRT" | "PEN") if is_international => 100_000,
        ('A', "ADM1") => 50_000,
        ('A', "ADM2") => 2_000,
        _ if row.is_country() => KNOWN,
        ('H' | 'L' | 'T' | 'V', _) if alternate_names >= NAMES_OF_A_LANDMARK => KNOWN,
        _ => 0,
    }
}

pub fn of_feature(feature: &Feature) -> u64 {
    // Powers of ten at scale rank 0, and how they fall with each rank. Rivers start low, as a state or a town of
    // the same name is the likelier reading.
    let (top, step) = match (feature.class, feature.code.as_str()) {
        (_, "OCN") => (8.0, 0.0),
        // Most of Antarctica's features rank high on a map only because there is room for their labels.
        _ if feature.point.lat() < -63.0 => (4.5, 0.25),
        ('L', _) if feature.point_source == PointSource::Approximate => (8.0, 0.5),
        (_, "SEA" | "GULF" | "BAY" | "STRT" | "CHN") => (6.8, 0.35),
        (_, "CAPE") => (5.0, 0.2),
        ('H', _) => (5.6, 0.18),
        _ => (6.5, 0.3),
    };
    (10f64.powf(top - step * f64::from(feature.scale_rank)).round() as u64).max(KNOWN)
}
