//! Where a text is: its home area and its resolved names go in, and out comes whether a street can be meant, and how well.

use std::ops::Range;

use crate::gazetteer::streets::{Site, SiteKind, StreetRecord};
use crate::gazetteer::{Entry, Gazetteer, Kind, size_of_population};
use crate::geo::plane::{GridPoint, Plane};
use crate::language::streets::{Role, Word, Words};
use crate::language::{english, is_any};
use crate::resolver::candidate::Candidate;
use crate::resolver::groups::BATCH;
use crate::resolver::surroundings::{Link, is_label};
use crate::resolver::{Area, Options, Ranking, Variant};
use crate::tagger::{Name, ToponymType, Usage};
use crate::text::Case;

/// How far beyond a home area, or a place that the text names, its streets reach.
const MARGIN_KM: f64 = 3.0;
/// The same for the town that a street is written with.
const OUTSKIRTS_KM: f64 = 12.0;
/// A place that reaches further says little of which street is meant.
const WIDEST_TOWN_KM: f64 = 60.0;
/// With no home area and no town, only a text this short is taken to be about the pack's city.
const MESSAGE_BYTES: usize = 300;
const WELL_KNOWN_POPULATION: f32 = 50_000.0;
const CITY_POPULATION: f32 = 100_000.0;
/// From a street to the town that it is written with, past a number or a second street.
const LONGEST_ADDRESS_BYTES: usize = 60;
const TOWN_POPULATION: f32 = 2000.0;

pub type Names = heapless::Vec<KnownName, BATCH>;

/// How well the gazetteer knows a name, whether or not it got a place.
#[derive(Clone, Copy)]
pub enum Tagged {
    Unknown,
    Obscure,
    WellKnown,
}

pub struct KnownName {
    tagged: Tagged,
    /// Whether its likeliest place is a city outside the home area, though that may have been too doubtful to keep.
    is_far_city: bool,
    span: Range<usize>,
    toponym_type: ToponymType,
    place: Option<KnownPlace>,
}

struct KnownPlace {
    entry: Entry,
    plane: Plane,
    radius_km: f64,
    is_own: bool,
    is_at_home: bool,
}

impl KnownPlace {
    fn km_beyond(&self, point: GridPoint) -> f64 {
        self.plane.metres_to(point) / 1000.0 - self.radius_km
    }
}

fn is_area_or_has(entry: &Entry, population: f32) -> bool {
    entry.feature.kind.area_levels().is_some() || entry.record.size() >= size_of_population(population)
}

pub struct Setting<'a> {
    text: &'a str,
    options: &'a Options,
    gazetteer: &'a Gazetteer,
    names: &'a mut Names,
    is_query: bool,
    is_label: bool,
    lacks_capitals: bool,
    /// Where the search starts again, after names that gave it no town to go by.
    start: usize,
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl<'a> Setting<'a> {
    pub fn new(text: &'a str, options: &'a Options, gazetteer: &'a Gazetteer, names: &'a mut Names) -> Self {
        names.clear();
        let lacks_capitals = !text.chars().skip(1).any(char::is_uppercase);
        Setting { text, options, gazetteer, names, is_query: false, is_label: is_label(text), lacks_capitals, start: 0 }
    }

    /// For a text that is known to be a street's name or an address, and nothing else.
    pub fn of_query(text: &'a str, options: &'a Options, gazetteer: &'a Gazetteer, names: &'a mut Names) -> Self {
        Setting { is_query: true, is_label: true, ..Setting::new(text, options, gazetteer, names) }
    }

    pub fn is_query(&self) -> bool {
        self.is_query
    }

    /// Takes the names of the next stretch of the text, in place of those before.
    pub fn set_names<'n>(&mut self, names: impl Iterator<Item = (&'n Name, &'n Ranking)>) {
        if !self.may_have_streets() {
            self.start = self.names.last().map_or(self.start, |last| last.span.end);
        }
        let (gazetteer, home) = (self.gazetteer, self.home());
        let place = |entry: &Entry| KnownPlace {
            entry: *entry,
            plane: Plane::at(GridPoint::of(entry.record.point())),
            radius_km: gazetteer.radius_km(entry).into(),
            is_own: gazetteer.is_own(entry),
            is_at_home: home.is_some_and(|home| home.holds(entry)),
        };
        let is_far_city = |first: &Candidate| {
            first.variant == Variant::Exact
                && first.entry().record.size() >= size_of_population(CITY_POPULATION)
                && home.is_some_and(|home| home.radii_outside(first.entry(), OUTSKIRTS_KM as f32) > 0.0)
        };
        self.names.clear();
        self.names.extend(names.take(BATCH).map(|(name, ranking)| {
            KnownName {
                tagged: match ranking
                    .ranked
                    .first()
                    .map(|first| &first.candidate)
                    .filter(|first| first.variant == Variant::Exact)
                {
                    None => Tagged::Unknown,
                    Some(first) if is_area_or_has(first.entry(), WELL_KNOWN_POPULATION) => Tagged::WellKnown,
                    Some(_) => Tagged::Obscure,
                },
                is_far_city: ranking.ranked.first().is_some_and(|first| is_far_city(&first.candidate)),
                span: name.span.clone(),
                toponym_type: name.reading.toponym_type,
                place: ranking.entry().filter(|_| !name.is_in_street).map(place),
            }
        }));
    }

    fn home(&self) -> Option<&'a Area> {
        self.options.near.as_ref().or(self.options.within.as_ref()).filter(|home| home.is_district())
    }

    /// False spares the search of an article that names no town near any pack's streets.
    pub fn may_have_streets(&self) -> bool {
        let is_near_streets = |place: &KnownPlace| {
            let mut extents = self.gazetteer.street_layers().map(|(_, pack)| pack.summary);
            place.radius_km <= WIDEST_TOWN_KM
                && extents.any(|pack| place.km_beyond(pack.centre) <= f64::from(pack.radius_km) + MARGIN_KM)
        };
        self.home().is_some()
            || self.text.len() <= MESSAGE_BYTES
            || self.names.iter().filter_map(|name| name.place.as_ref()).any(is_near_streets)
    }

    pub fn covers(&self, byte: usize) -> bool {
        byte >= self.start
    }

    pub fn is_label(&self) -> bool {
        self.is_label
    }

    /// Whether the text has no capital, but for its first letter.
    pub fn lacks_capitals(&self) -> bool {
        self.lacks_capitals
    }

    /// In log-odds. `None` if the phrase at `span` cannot mean this street.
    pub fn fit(&self, span: &Range<usize>, layer: u16, street: StreetRecord) -> Option<f32> {
        let (region, reach_km) =
            (self.gazetteer.layers[usize::from(layer)].surroundings.region, street.radius_metres() / 1000.0);
        let km_outside = |area: &Area| area.km_outside(street.point.point(), region) - reach_km;
        if self.options.within.as_ref().is_some_and(|wall| km_outside(wall) > 0.0) {
            return None;
        }
        let (mut support, mut is_elsewhere, mut doubt) = (None, false, 0.0f32);
        for name in self.names.iter().filter(|name| !overlap(&name.span, span)) {
            let is_its_town = || self.is_written_with(span, &name.span);
            let Some(place) = &name.place else {
                if name.is_far_city && is_its_town() {
                    return None;
                }
                // It may be a quarter that the packs lack, or the famous town after all.
                doubt = doubt.max(if matches!(name.tagged, Tagged::WellKnown) && is_its_town() { 3.0 } else { 0.0 });
                continue;
            };
            let lies_in_area = place
                .entry
                .feature
                .kind
                .area_levels()
                .is_some_and(|levels| place.entry.region.shared_levels(region) >= levels);
            let km = if lies_in_area { 0.0 } else { place.km_beyond(street.point) - reach_km };
            if km > OUTSKIRTS_KM && is_area_or_has(&place.entry, TOWN_POPULATION) && is_its_town() {
                return None;
            }
            if km <= MARGIN_KM && place.radius_km <= WIDEST_TOWN_KM {
                // A village tells namesakes apart better than a city does.
                let weight = if km <= 0.0 && place.radius_km <= MARGIN_KM { 2.5 } else { 1.5 };
                support = Some(support.map_or(weight, |other: f32| other.max(weight)));
            }
            is_elsewhere |= km > OUTSKIRTS_KM && !place.is_at_home && name.toponym_type.usage() == Usage::Literal;
        }
        let alone = match (self.home(), &self.options.near) {
            (Some(home), _) if km_outside(home) <= MARGIN_KM => {
                Some(-home.share_of_radius(street.point.point()) - 1.5 * f32::from(is_elsewhere && support.is_none()))
            }
            (Some(_), _) => None,
            (None, country) if country.as_ref().is_some_and(|country| km_outside(country) > 0.0) => None,
            (None, _) => (self.text.len() <= MESSAGE_BYTES && !is_elsewhere).then_some(-0.25),
        };
        support.map(|support| support + alone.unwrap_or(-1.0)).or(alone).map(|fit| fit - doubt)
    }

    /// Whether `town` ends the address that `street` is in: "Main St & 12th Ave, Seattle", "Rua Sete, 120, em Recife".
    fn is_written_with(&self, street: &Range<usize>, town: &Range<usize>) -> bool {
        let Some(gap) = self.text.get(street.end..town.start).filter(|gap| gap.len() <= LONGEST_ADDRESS_BYTES) else {
            return false;
        };
        let leads_to_town = gap.trim_end().ends_with(',')
            || gap.split_whitespace().next_back().is_some_and(|last| is_any(last, "in em en à nan"));
        let is_of_a_clause = |word: Word| {
            word.case == Case::Lower && word.senses.is_plain() && word.folded.len() > 3
                || word.has(Role::Until) && word.folded.len() > 1
                || is_any(&word.folded, english::SENTENCE_WORDS)
        };
        Link::between(self.text, street, town).may_qualify()
            || leads_to_town && !gap.contains(['\n', ';']) && !Words::new(gap).any(is_of_a_clause)
    }

    pub fn has_home(&self) -> bool {
        self.home().is_some()
    }

    /// `None` unless the tagger took these words for a place, perhaps with a direction before them.
    pub fn tagged(&self, core: &Range<usize>) -> Option<Tagged> {
        let is_just_it = |name: &&KnownName| {
            name.span.end == core.end
                && name.span.start <= core.start
                && name.span.len() <= core.len() + "Northwest ".len()
        };
        let name = self.names.iter().find(is_just_it).filter(|name| name.toponym_type.usage() == Usage::Literal)?;
        Some(name.tagged)
    }

    /// An own place wins over a street of its name, and so does a place close by: "Union Square", "Madison Square Park".
    /// But one is in a town or at a station, and not on it.
    pub fn has_better_name(&self, span: &Range<usize>, site: &Site, follows_on: bool) -> bool {
        self.names.iter().filter(|name| overlap(&name.span, span)).any(|name| {
            let Some(place) = &name.place else { return false };
            let is_close = place.is_at_home || place.km_beyond(site.point) <= OUTSKIRTS_KM;
            let is_longer = name.span.len() > span.len() && (site.kind == SiteKind::Street || holds(&name.span, span));
            let is_same = name.span == *span && !follows_on && place.entry.feature.kind != Kind::Water;
            place.is_own && holds(&name.span, span) || is_close && (is_longer || is_same)
        })
    }

    /// The tagger knows that "Wall Street fears a crash" is about no street.
    pub fn type_of(&self, span: &Range<usize>, site: &Site) -> ToponymType {
        let tagged =
            self.names.iter().find(|name| holds(&name.span, span) && site.kind == SiteKind::Street && !self.is_label);
        tagged.map_or(ToponymType::Literal, |name| name.toponym_type)
    }
}
