//! Places short plus codes: a code and the names around it go in, and a coordinate comes out.
//!
//! A short code repeats across the globe, so it needs a reference: the town beside it, or else a small home area.

use std::ops::Range;

use super::{Area, Options};
use crate::gazetteer::{Entry, Gazetteer, PointSource};
use crate::language::is_any;
use crate::phrases::{Coordinate, ShortCode};

/// An address may have a street and a quarter between its code and its town.
const MAX_GAP_BYTES: usize = 80;
/// What may stand between a code and the town after it, and between a town and the code after it.
const BEFORE_TOWN: &str = "in near en em à a";
const AFTER_TOWN: &str = "at plus code pluscode";
/// Outside the home area, the nearest cell counts only if every other is this many times as far.
const CLEAR_LEAD: f64 = 2.0;

/// A name of the text, with its place.
#[derive(Clone)]
pub struct Town {
    pub span: Range<usize>,
    pub entry: Entry,
    pub confidence: f32,
}

pub struct ShortCodes<'a> {
    text: &'a str,
    gazetteer: &'a Gazetteer,
    home: Option<&'a Area>,
    /// The last name so far. Its span takes in the areas that qualify it.
    previous: Option<Town>,
}

impl<'a> ShortCodes<'a> {
    pub fn new(text: &'a str, options: &'a Options, gazetteer: &'a Gazetteer) -> Self {
        ShortCodes { text, gazetteer, home: options.near.as_ref().or(options.within.as_ref()), previous: None }
    }

    /// Takes note of each name in turn, for a code that may follow it.
    pub fn pass(&mut self, town: Town) {
        match &mut self.previous {
            Some(previous)
                if town.entry.contains(&previous.entry)
                    && self.text.get(previous.span.end..town.span.start) == Some(", ") =>
            {
                previous.span.end = town.span.end;
            }
            previous => *previous = Some(town),
        }
    }

    /// The position of the code at `span`, and how sure its reference is. `towns` has those that follow it, in order.
    pub fn recover(
        &self,
        span: &Range<usize>,
        short: ShortCode,
        towns: impl Iterator<Item = Town>,
    ) -> Option<(Coordinate, f32)> {
        match self.town_after(span.end, short, towns).or_else(|| self.town_before(span.start, short)) {
            Some(town) => Some((short.near(town.entry.record.point(), false), town.confidence)),
            None => self.in_home(short).filter(|_| short.is_introduced).map(|coordinate| (coordinate, 1.0)),
        }
    }

    fn town_after(&self, code_end: usize, short: ShortCode, towns: impl Iterator<Item = Town>) -> Option<Town> {
        let mut surest: Option<Town> = None;
        for town in towns.filter(|town| town.span.start >= code_end) {
            let Some(gap) = self.gap(code_end..town.span.start) else { break };
            if !self.can_serve(&town, short) {
                continue;
            }
            let is_adjacent = words(gap).all(|word| is_any(word, BEFORE_TOWN));
            if is_adjacent && !gap.contains(',') {
                return Some(town);
            }
            // Of an address's parts, a street or a quarter is easily taken for a town elsewhere.
            let is_in_address =
                gap.trim_end().ends_with(',') && !words(gap).any(|word| word.starts_with(char::is_lowercase));
            if (is_adjacent || is_in_address) && surest.as_ref().is_none_or(|other| town.confidence > other.confidence)
            {
                surest = Some(town);
            }
        }
        surest
    }

    fn town_before(&self, code_start: usize, short: ShortCode) -> Option<Town> {
        let town = self.previous.as_ref()?;
        let is_adjacent = words(self.gap(town.span.end..code_start)?).all(|word| is_any(word, AFTER_TOWN));
        (is_adjacent && self.can_serve(town, short)).then(|| town.clone())
    }

    /// The text between a code and a name, if it is short and holds no other code and no end of a line or a sentence.
    fn gap(&self, between: Range<usize>) -> Option<&'a str> {
        self.text
            .get(between)
            .filter(|gap| gap.len() <= MAX_GAP_BYTES && !gap.contains(['\n', '.', '!', '?', ';', '+']))
    }

    /// A state or a country mostly holds the same code many times.
    fn can_serve(&self, town: &Town, short: ShortCode) -> bool {
        town.entry.record.point_source() == PointSource::Own
            && f64::from(self.gazetteer.radius_km(&town.entry)) <= short.code.reach_km()
    }

    /// The code's only cell in the home area or, if that has none, the one that is clearly nearest.
    fn in_home(&self, short: ShortCode) -> Option<Coordinate> {
        let (centre, radius_km) = self.home?.extent()?;
        let nearest = short.near(centre, !short.is_announced);
        let (nearest_km, radius_km) = (centre.distance_km(nearest.point), f64::from(radius_km));
        let clearance_km = if nearest_km <= radius_km { radius_km } else { CLEAR_LEAD * nearest_km };
        short
            .code
            .repeats_beside(nearest.point)
            .all(|other| centre.distance_km(other) > clearance_km)
            .then_some(nearest)
    }
}

fn words(gap: &str) -> impl Iterator<Item = &str> {
    gap.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty())
}
