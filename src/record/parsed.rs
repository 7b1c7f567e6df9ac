//! The library's owned result: a text goes in, and all that was found in it comes out as one value.
//!
//! It serialises as the command line's JSON Lines record. It is built on the visitor, which allocates nothing.

use serde::{Deserialize, Serialize, Serializer};

use crate::engine::{Mention, MentionKind, NameMatch, Parser};
use crate::gazetteer::{AdminArea, OsmId, Place, PointSource};
use crate::geo::Point;
use crate::resolver::{Options, Reason};
use crate::tagger::{ToponymType, Usage};

/// A text with all that was found in it. It borrows nothing, so it can be kept, and sent between threads.
///
/// As JSON it is the line that `toposift parse` writes for a record with this id and text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ParsedRecord {
    /// The one that you gave it.
    pub id: String,
    /// The text that was parsed.
    pub text: String,
    /// In order of their starts.
    pub mentions: Vec<ParsedMention>,
    /// The one place that the text is most about. See [`Summary::focus`](crate::Summary::focus).
    pub focus: Option<ParsedPlace>,
}

/// A [`Mention`] as plain data. Probabilities and weights are rounded to three decimals.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ParsedMention {
    /// The way in which it says where.
    pub kind: MentionKind,
    /// Its words, as they stand in the text.
    pub text: String,
    /// Where it starts in the text, in UTF-8 bytes.
    pub start: usize,
    /// Where it ends in the text, in UTF-8 bytes. The end is exclusive.
    pub end: usize,
    /// Where it starts, in Unicode scalar values.
    pub char_start: usize,
    /// Where it ends, in Unicode scalar values.
    pub char_end: usize,
    /// Whether something is at the place, or only associated with it.
    pub usage: Usage,
    /// The finer type behind its usage.
    #[serde(rename = "type")]
    pub toponym_type: ToponymType,
    /// See [`Mention::confidence`].
    pub confidence: f64,
    /// See [`Mention::local_confidence`].
    pub local_confidence: Option<f64>,
    /// How its text fits the name of its place.
    #[serde(rename = "match")]
    pub name_match: Option<NameMatch>,
    /// See [`Mention::place`].
    pub place: Option<ParsedPlace>,
    /// The runners-up, likeliest first, if [`Extras::alternatives`] asked for any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternatives: Option<Vec<Alternative>>,
    /// Why its place won, if [`Extras::explanation`] asked. See [`Mention::reasons`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Vec<Evidence>>,
    /// Whether it is the name that the offset before it starts from. It is not serialised.
    #[serde(skip)]
    pub is_anchor: bool,
}

/// A [`Place`] that borrows nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ParsedPlace {
    /// Its GeoNames id. Points, your own places and features from other sources have none.
    pub geonameid: Option<u32>,
    /// Its main name. It is empty for an offset or a coordinate.
    pub name: String,
    /// Degrees north, in WGS 84.
    pub lat: f64,
    /// Degrees east, in WGS 84.
    pub lon: f64,
    /// Its GeoNames feature code, or the kind of an own place. May be empty.
    pub feature_code: String,
    /// The ISO 3166-1 alpha-2 code of its country.
    pub country: Option<String>,
    /// The name of its first-level division, such as a state.
    pub admin1: Option<String>,
    /// The name of its second-level division, such as a county.
    pub admin2: Option<String>,
    /// Zero if unknown.
    pub population: u64,
    /// About how far from the point the thing meant may be.
    pub radius_km: f64,
    /// Whether the point is really its own.
    pub point_source: PointSource,
    /// The code that you gave an own place, or the P-code of an area.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// See [`Place::osm_id`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub osm_id: Option<OsmId>,
    /// For a junction, the name of the other street.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_street: Option<String>,
    /// For an address, its number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house_number: Option<String>,
    /// See [`Place::areas`]. `None` if no pack has boundaries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub areas: Option<Vec<ParsedArea>>,
    /// For a whole street, the points of each of its lines. It is not serialised.
    #[serde(skip)]
    pub line: Vec<Vec<Point>>,
}

/// An [`AdminArea`] that borrows nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ParsedArea {
    /// See [`AdminArea::level`].
    pub level: u8,
    /// Its main name.
    pub name: String,
    /// Its P-code, or the code that its source has in place of one.
    pub code: String,
}

impl From<AdminArea<'_>> for ParsedArea {
    fn from(AdminArea { level, name, code }: AdminArea) -> ParsedArea {
        ParsedArea { level, name: name.into(), code: code.into() }
    }
}

/// A place that a name could also mean.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Alternative {
    /// That it is the one meant.
    pub probability: f64,
    /// The place.
    pub place: ParsedPlace,
}

/// What one kind of evidence said for a place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The kind of evidence.
    pub reason: Reason,
    /// The log-odds that it gave the place over the runner-up.
    pub weight: f64,
}

/// What a [`ParsedRecord`] says of each mention beyond the usual. The default is nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    alternatives: usize,
    explanation: bool,
}

impl Extras {
    /// Lists up to so many runners-up for each name, as `--alternatives` does.
    pub fn alternatives(self, most: usize) -> Extras {
        Extras { alternatives: most, ..self }
    }

    /// Says why each place won, as `--explain` does.
    pub fn explanation(self, is_wanted: bool) -> Extras {
        Extras { explanation: is_wanted, ..self }
    }
}

impl Parser<'_> {
    /// Parses `text` into one owned value. Unlike [`parse`](Self::parse), this allocates.
    ///
    /// ```
    /// let engine = toposift::Engine::new()?;
    /// let record = engine.parser().parse_record("7", "Floods cut the road to Sylhet.");
    /// drop(engine);
    ///
    /// assert_eq!(record.mentions[0].text, "Sylhet");
    /// assert_eq!(serde_json::to_value(&record)?["focus"]["country"], "BD");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse_record(&mut self, id: impl Into<String>, text: impl Into<String>) -> ParsedRecord {
        self.parse_record_with(id, text, &Options::default(), Extras::default())
    }

    /// As [`parse_record`](Self::parse_record), with a home area or other settings, and with runners-up or reasons.
    pub fn parse_record_with(
        &mut self,
        id: impl Into<String>,
        text: impl Into<String>,
        options: &Options,
        extras: Extras,
    ) -> ParsedRecord {
        let (text, mut mentions) = (text.into(), Vec::new());
        let summary = self.parse_with(&text, options, |mention| mentions.push(ParsedMention::new(mention, extras)));
        ParsedRecord { id: id.into(), text, mentions, focus: summary.focus.map(ParsedPlace::from) }
    }
}

impl ParsedMention {
    pub(crate) fn new(mention: &Mention, extras: Extras) -> ParsedMention {
        let three_decimals = |value| widened(rounded(value));
        let alternative =
            |(place, share)| Alternative { probability: three_decimals(share), place: ParsedPlace::from(place) };
        let alternatives = || mention.alternatives().take(extras.alternatives).map(alternative).collect();
        let evidence = |(reason, weight)| Evidence { reason, weight: three_decimals(weight) };
        ParsedMention {
            kind: mention.kind(),
            text: mention.text().into(),
            start: mention.range().start,
            end: mention.range().end,
            char_start: mention.char_range().start,
            char_end: mention.char_range().end,
            usage: mention.usage(),
            toponym_type: mention.toponym_type(),
            confidence: three_decimals(mention.confidence()),
            local_confidence: mention.local_confidence().map(three_decimals),
            name_match: mention.name_match(),
            place: mention.place().map(ParsedPlace::from),
            alternatives: (extras.alternatives > 0).then(alternatives),
            explanation: extras.explanation.then(|| mention.reasons().map(evidence).collect()),
            is_anchor: mention.is_anchor(),
        }
    }
}

impl From<Place<'_>> for ParsedPlace {
    fn from(place: Place) -> ParsedPlace {
        ParsedPlace {
            geonameid: place.geonameid,
            name: place.name.into(),
            lat: place.point.lat(),
            lon: place.point.lon(),
            feature_code: place.feature_code.into(),
            country: place.country.map(String::from),
            admin1: place.admin1.map(String::from),
            admin2: place.admin2.map(String::from),
            population: place.population,
            radius_km: widened(place.radius_km),
            point_source: place.point_source,
            code: place.code.map(String::from),
            osm_id: place.osm_id,
            cross_street: place.cross_street.map(String::from),
            house_number: place.house_number.map(|number| number.to_string()),
            areas: place.found_areas().map(|found| found.iter().map(ParsedArea::from).collect()),
            line: place.line.map(|line| line.parts()).unwrap_or_default(),
        }
    }
}

/// To the three decimals that the output has.
pub fn rounded(value: f32) -> f32 {
    (value * 1000.0).round() / 1000.0
}

/// By way of its digits, or 0.1 would become 0.10000000149.
pub fn widened(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

macro_rules! serialise_by_name {
    ($($choice:ty),+) => {$(
        /// As its name in toposift's output.
        impl Serialize for $choice {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }
    )+};
}

serialise_by_name!(MentionKind, NameMatch, PointSource, Reason, ToponymType, Usage);
