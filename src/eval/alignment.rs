//! Toponyms with coordinates or ids from another database go in, and come out with the gazetteer's points.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::corpus::{Corpus, Document, Format};
use super::error::Error;
use super::judge::NEAR_KM;
use super::warning::Warning;
use crate::{Engine, NameMatch, Place, Point};

/// BRAT's notes give only ids. There is a warning for each way in which that changes the scores.
pub fn locate_ids(corpus: &mut Corpus, engine: &Engine, warnings: &mut Vec<Warning>) -> Result<(), Error> {
    let ids: HashSet<_> =
        corpus.toponyms().filter(|each| each.point.is_none()).filter_map(|each| each.geonameid).collect();
    if corpus.format != Format::Brat || ids.is_empty() {
        return Ok(());
    }
    let is_wanted = |place: &Place| place.geonameid.is_some_and(|id| ids.contains(&id));
    let places = engine.places_near(Point::new(0.0, 0.0)?, ids.len(), is_wanted);
    let places: HashMap<_, _> = places.into_iter().map(|place| (place.geonameid, place)).collect();
    let (mut unknown, mut wide) = (0, 0);
    let toponyms = corpus.documents.iter_mut().flat_map(|document| &mut document.toponyms);
    for toponym in toponyms.filter(|toponym| toponym.point.is_none() && toponym.geonameid.is_some()) {
        let place = places.get(&toponym.geonameid);
        toponym.point = place.map(|place| place.point);
        toponym.place_name = place.map(|place| place.name.into());
        toponym.feature_code = place.map(|place| place.feature_code.into());
        toponym.is_off_gazetteer = place.is_none();
        unknown += usize::from(place.is_none());
        wide += usize::from(place.is_some_and(|place| f64::from(place.radius_km) > NEAR_KM));
    }
    if unknown > 0 {
        warnings.push(Warning::UnknownIds { corpus: corpus.name().into(), count: unknown });
    }
    if wide > 0 {
        warnings.push(Warning::WideAreaIds { corpus: corpus.name().into(), count: wide });
    }
    Ok(())
}

/// What the database alignment of section 5.4 did.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Alignment {
    pub moved: usize,
    /// Of those, by over 161 km: likelier a namesake than the same place.
    pub moved_far: usize,
    /// Left alone, as the gazetteer lacks the name.
    pub unknown: usize,
}

impl Alignment {
    pub fn in_words(self, side: &str) -> String {
        let Alignment { moved, moved_far, unknown } = self;
        format!("{moved} {side} points moved ({moved_far} by over 161 km); {unknown} names not in the gazetteer")
    }
}

/// Moves each point to the nearest gazetteer entry of its name. The documents have `texts`, in order.
pub fn align(documents: &mut [Document], texts: &[String], engine: &Engine) -> Alignment {
    let mut alignment = Alignment::default();
    let mut candidates = HashMap::new();
    for (document, text) in documents.iter_mut().zip(texts) {
        for toponym in &mut document.toponyms {
            let (Some(point), words) = (toponym.point, &text[toponym.span.clone()]) else { continue };
            let namesakes = candidates.entry(words).or_insert_with(|| engine.lookup(words));
            let exact = namesakes.iter().filter(|(_, fit)| *fit == NameMatch::Exact);
            let distances = exact.map(|(place, _)| (place, point.distance_km(place.point)));
            let Some((place, km)) = distances.min_by(|a, b| a.1.total_cmp(&b.1)) else {
                alignment.unknown += 1;
                continue;
            };
            alignment.moved += usize::from(km > 0.01);
            alignment.moved_far += usize::from(km > NEAR_KM);
            (toponym.point, toponym.geonameid) = (Some(place.point), place.geonameid);
            toponym.place_name = Some(place.name.into());
        }
    }
    alignment
}
