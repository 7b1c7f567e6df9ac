//! Ties coordinates and ids from elsewhere to the gazetteer.

use std::collections::{HashMap, HashSet};

use crate::{Engine, NameMatch, Place, Point};
use anyhow::Result;
use serde::Serialize;

use super::corpus::{Corpus, Document, Format};
use super::judge::NEAR_KM;

/// BRAT's notes give only ids. Returns a warning for each way in which that changes the scores.
pub fn locate_ids(corpus: &mut Corpus, engine: &Engine) -> Result<Vec<String>> {
    let ids: HashSet<_> =
        corpus.toponyms().filter(|each| each.point.is_none()).filter_map(|each| each.geonameid).collect();
    if corpus.format != Format::Brat || ids.is_empty() {
        return Ok(Vec::new());
    }
    let is_wanted = |place: &Place| place.geonameid.is_some_and(|id| ids.contains(&id));
    let places = engine.near(Point::new(0.0, 0.0)?, ids.len(), is_wanted);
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
    let consequences = [
        (
            unknown,
            "the gazetteer lacks, so only the same id counts as placed; add a fuller pack with --gazetteer, or use",
        ),
        (
            wide,
            "is a wide area's, whose centre differs between databases; for a system without ids, add --align, or use",
        ),
    ];
    let warning = |(count, rest)| {
        format!(
            "{}: {count} toponyms have only an id, which {rest} a form of the corpus with coordinates",
            corpus.name()
        )
    };
    Ok(consequences.into_iter().filter(|&(count, _)| count > 0).map(warning).collect())
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Side {
    Predictions,
    Gold,
}

#[derive(clap::Args)]
pub struct AlignArguments {
    /// Move each point to the nearest gazetteer entry of its name, for a system or corpus built on another database
    /// [default: predictions]
    #[arg(long, value_enum, value_name = "SIDES", value_delimiter = ',', num_args = 0..=1, require_equals = true,
          default_missing_value = "predictions")]
    align: Vec<Side>,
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

impl AlignArguments {
    /// Aligns `documents`, if that was asked for their side. They have `texts`, in order.
    pub fn apply(
        &self,
        side: Side,
        documents: &mut [Document],
        texts: &[String],
        engine: &Engine,
    ) -> Option<Alignment> {
        self.align.contains(&side).then(|| align(documents, texts, engine))
    }
}

fn align(documents: &mut [Document], texts: &[String], engine: &Engine) -> Alignment {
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
