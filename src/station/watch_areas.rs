//! The areas that an operator wants to hear about: their settings go in, and they tell which messages lie in them.

use std::fs;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::store::words::{folded, spaced};
use super::zone::{Zone, ZoneError};
use crate::engine::Engine;
use crate::geo::Point;
use crate::read::geometry::from_geojson;
use crate::record::geometry::Shape;
use crate::record::{Detail, Found, PlaceJson, Record};

pub const MAX_WATCH_AREAS: usize = 100;
/// A country's or a province's point may fall in an area that is smaller than it by up to this factor.
const RADIUS_SLACK: f64 = 1.5;
const TOWNS_REACH_KM: f64 = 40.0;

/// One `[[watch-area]]` of the configuration file.
#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct WatchAreaSettings {
    pub name: String,
    circle: Option<String>,
    place: Option<String>,
    radius_km: Option<f64>,
    /// A GeoJSON file, or "LAT,LON LAT,LON ..." as in CAP.
    polygon: Option<String>,
    #[serde(default)]
    words: Vec<String>,
    #[serde(default)]
    min_confidence: f32,
    #[serde(default)]
    min_local_confidence: f32,
    /// A program and its arguments.
    #[serde(default, skip_serializing)]
    command: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum WatchAreaError {
    #[error("give one of circle, place and polygon")]
    NotOneShape,
    #[error("radius-km serves only a place")]
    StrayRadius,
    #[error("a confidence is from 0 to 1")]
    Confidence,
    #[error("the word {0:?} has no letter or digit")]
    EmptyWord(String),
    #[error("another has the same name")]
    SameName,
    #[error(transparent)]
    Zone(#[from] ZoneError),
    #[error("polygon: {0}")]
    Polygon(String),
}

pub struct WatchArea {
    pub name: String,
    pub zone: Zone,
    /// As [`in_words`] gives them. One of them must be in the text.
    phrases: Vec<String>,
    min_confidence: f32,
    min_local_confidence: f32,
    pub command: Vec<String>,
}

/// Folded as a search folds them, with one space before and after each.
fn in_words(text: &str) -> String {
    let text = folded(&spaced(text));
    let words = text.split(|c: char| {
        c.is_whitespace()
            || c.is_ascii_punctuation()
            || matches!(c, '¡' | '¿' | '«' | '»' | '\u{2000}'..='\u{206f}' | '،' | '؟' | '।' | '、' | '。')
    });
    words.filter(|word| !word.is_empty()).fold(" ".into(), |all, word| all + word + " ")
}

fn polygons(spelling: &str) -> Result<Vec<Shape>, String> {
    let corner = |pair: &str| pair.split_once(',').and_then(|(lat, lon)| Some([lon.parse().ok()?, lat.parse().ok()?]));
    if let Some(ring) = spelling.replace(", ", ",").split_whitespace().map(corner).collect::<Option<Vec<_>>>() {
        return Shape::polygons(vec![ring]).map_err(|cause| cause.to_string());
    }
    let in_file = |cause: &dyn std::fmt::Display| format!("{spelling}: {cause}");
    let text = fs::read_to_string(spelling)
        .map_err(|cause| in_file(&cause) + "; expected a GeoJSON file, or LAT,LON LAT,LON ...")?;
    let json: serde_json::Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| in_file(&cause))?;
    let mut shapes = Vec::new();
    for feature in json["features"].as_array().map_or(std::slice::from_ref(&json), Vec::as_slice) {
        let geometry = RawValue::from_string(feature.get("geometry").unwrap_or(feature).to_string())
            .map_err(|cause| in_file(&cause))?;
        let geometry = from_geojson(&geometry).whole().map_err(|cause| in_file(&cause))?;
        shapes.extend(geometry.iter().flat_map(|geometry| geometry.shapes()).cloned());
    }
    Ok(shapes)
}

impl WatchArea {
    pub fn new(settings: &WatchAreaSettings, engine: &Engine) -> Result<WatchArea, WatchAreaError> {
        let WatchAreaSettings {
            name,
            circle,
            place,
            radius_km,
            polygon,
            words,
            min_confidence,
            min_local_confidence,
            command,
        } = settings.clone();
        let zone = match (circle, place, polygon) {
            (_, None, _) if radius_km.is_some() => return Err(WatchAreaError::StrayRadius),
            (Some(circle), None, None) if circle.split(',').count() == 3 => Zone::near(&circle, None, engine)?,
            (Some(_), None, None) => return Err(ZoneError::Circle.into()),
            (None, Some(place), None) => Zone::near(&place, radius_km, engine)?,
            (None, None, Some(polygon)) => Zone::polygons(&polygons(&polygon).map_err(WatchAreaError::Polygon)?)?,
            _ => return Err(WatchAreaError::NotOneShape),
        };
        if ![min_confidence, min_local_confidence].iter().all(|least| (0.0..=1.0).contains(least)) {
            return Err(WatchAreaError::Confidence);
        }
        let phrase = |word: String| match in_words(&word) {
            phrase if phrase == " " => Err(WatchAreaError::EmptyWord(word)),
            phrase if word.ends_with('*') => Ok(phrase.trim_end().into()),
            phrase => Ok(phrase),
        };
        let phrases = words.into_iter().map(phrase).collect::<Result<_, _>>()?;
        Ok(WatchArea { name, zone, phrases, min_confidence, min_local_confidence, command })
    }

    /// A division has no shape, so a bare point belongs to it if its nearest town does.
    fn holds_place(&self, place: PlaceJson, engine: &Engine) -> bool {
        let is_bare = matches!(self.zone, Zone::Division(..)) && place.country.is_none();
        let point = Point::new(place.lat, place.lon).ok().filter(|_| is_bare);
        let town = point.and_then(|point| {
            let town = engine.places_near(point, 1, |town| town.feature_code.starts_with("PPL")).pop();
            town.filter(|town| town.point.distance_km(point) <= TOWNS_REACH_KM)
        });
        self.zone.holds(&town.map_or(place, PlaceJson::from))
    }

    fn holds_mention(&self, mention: &Found, engine: &Engine) -> bool {
        let is_sure =
            mention.confidence >= self.min_confidence && mention.reaches_local_confidence(self.min_local_confidence);
        let place = mention.place.filter(|_| is_sure && Detail::default().draws(mention));
        place.zip(place.and_then(|place| place.spot())).is_some_and(|(place, spot)| {
            let is_far_wider = spot.is_wide() && f64::from(spot.radius_km) > RADIUS_SLACK * self.zone.radius_km();
            !is_far_wider && self.holds_place(place, engine)
        })
    }

    /// Whether a place of the message lies in it or its own geometry meets it, and it has one of the words.
    pub fn holds(&self, record: &Record, mentions: &[Found], engine: &Engine) -> bool {
        let mut shapes = record.geometry.iter().flat_map(|geometry| geometry.shapes());
        let has_words = || {
            let words = in_words(record.words()) + &in_words(record.alert.event.as_deref().unwrap_or_default());
            self.phrases.iter().any(|phrase| words.contains(phrase))
        };
        (mentions.iter().any(|mention| self.holds_mention(mention, engine))
            || shapes.any(|shape| self.zone.meets(shape)))
            && (self.phrases.is_empty() || has_words())
    }
}
