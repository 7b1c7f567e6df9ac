//! A place goes in, and the areas of all the packs that it lies in come out.
//!
//! A province's point lies in some district, but the province does not. So a wide place gets only the levels that hold
//! it whole.

use std::fmt;

use super::{AdminArea, Areas, LEVELS, SharedArea, StoredArea};
use crate::gazetteer::{Entry, Gazetteer, Kind};
use crate::geo::plane::GridPoint;
use crate::geo::{Bounds, Point};
use crate::language::nouns::strip_foreign_noun;
use crate::language::strip_generic;
use crate::text::fold_name;

/// A sea, a range or a desert that reaches this far is not at its point.
const WIDE_KM: f32 = 40.0;
/// Radii are rough, so an area may hold a place that seems this much wider.
const RADIUS_SLACK: f32 = 1.5;

/// What tells which areas a place lies in. A stored place has it too.
#[derive(Clone, Copy)]
pub struct Spot<'s> {
    pub name: &'s str,
    pub feature_code: &'s str,
    pub code: Option<&'s str>,
    pub point: Point,
    pub radius_km: f32,
    pub has_parents_point: bool,
}

impl Spot<'_> {
    /// Its level, if it is a country or a division. One of no rank may be of any.
    fn level(&self) -> Option<u8> {
        match self.feature_code.as_bytes() {
            [b'P', b'C', b'L', ..] | b"TERR" => Some(0),
            [b'A', b'D', b'M', digit @ b'1'..=b'5', ..] => Some(digit - b'0'),
            b"ADMD" | b"ADMDH" => Some(LEVELS as u8),
            _ => None,
        }
    }

    /// Whether all of it may lie in an area that holds its point.
    fn fits_in(&self, area: &StoredArea, is_from_openstreetmap: bool) -> bool {
        let is_small_enough = self.radius_km <= RADIUS_SLACK * area.radius_km;
        match self.level() {
            Some(_) if area.level == 0 => true,
            Some(0) => false,
            Some(level) if self.has_parents_point => area.level == 1 && level > 1,
            Some(_) if is_from_openstreetmap => is_small_enough,
            // Sources agree on provinces more often than on what lies below them.
            Some(level) => area.level == 1 && level <= 2 || area.level <= level && is_small_enough,
            None if self.has_parents_point => area.level <= 1,
            // Its middle must also be well inside, or it may as well lie in the next district.
            None => {
                is_small_enough
                    && (area.level <= 1
                        || area.outline.metres_from(GridPoint::of(self.point)) >= 250.0 * f64::from(self.radius_km))
            }
        }
    }

    /// Whether its point only stands for somewhere larger.
    pub fn is_wide(&self) -> bool {
        let is_named = !self.feature_code.is_empty() && !self.feature_code.starts_with("PPL");
        let is_region = matches!(self.feature_code, "AREA" | "RGN");
        self.level().is_some() || self.has_parents_point || is_region || is_named && self.radius_km >= WIDE_KM
    }
}

/// The packs' boundaries, if any pack has them.
#[derive(Clone, Copy, Default)]
pub struct Boundaries<'a>(Option<&'a Gazetteer>);

/// Two places that are otherwise the same are equal.
impl PartialEq for Boundaries<'_> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Boundaries<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.0.is_some() { "some" } else { "none" })
    }
}

/// At most one area of each level.
#[derive(Clone, Copy)]
pub struct FoundAreas<'a> {
    gazetteer: &'a Gazetteer,
    /// Each is a layer and an offset there.
    by_level: [Option<(u16, u32)>; LEVELS],
}

impl<'a> FoundAreas<'a> {
    fn areas_of(&self, layer: u16) -> Option<&'a Areas> {
        self.gazetteer.layers[usize::from(layer)].areas.as_ref()
    }

    fn at_level(&self, level: usize) -> Option<(StoredArea<'a>, &'a Areas)> {
        let (layer, offset) = self.by_level[level]?;
        let areas = self.areas_of(layer)?;
        Some((areas.area(offset)?, areas))
    }

    /// Widest first.
    pub fn iter(self) -> impl Iterator<Item = AdminArea<'a>> {
        self.by_level.into_iter().flatten().filter_map(move |(layer, offset)| self.areas_of(layer)?.label(offset))
    }

    /// The same, for as long as the gazetteer that they were found in is borrowed.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn within(self, gazetteer: &Gazetteer) -> FoundAreas<'_> {
        FoundAreas { gazetteer, by_level: self.by_level }
    }

    fn cut_at(mut self, level: usize) -> Self {
        self.by_level[level..].fill(None);
        self
    }

    /// The level of the area that is `spot` itself.
    fn level_of(&self, spot: &Spot) -> Option<usize> {
        let is_it =
            |area: StoredArea| area.code == spot.code.unwrap_or_default() && area.point == GridPoint::of(spot.point);
        (0..LEVELS).find(|&level| self.at_level(level).is_some_and(|(area, _)| is_it(area)))
    }
}

impl<'a> Boundaries<'a> {
    /// `None` if no pack has boundaries.
    pub fn areas_of(self, spot: Spot) -> Option<FoundAreas<'a>> {
        let gazetteer = self.0?;
        if let Some((found, level)) = gazetteer.as_area(&spot) {
            return Some(found.cut_at(level + 1));
        }
        let found = gazetteer.areas_at(spot.point);
        if !spot.is_wide() {
            return Some(found);
        }
        let is_too_small = |&level: &usize| {
            found.at_level(level).is_some_and(|(area, pack)| !spot.fits_in(&area, pack.summary.is_from_openstreetmap))
                || spot.level().is_some_and(|own| usize::from(own) == level) && gazetteer.outranks_its_level(&spot)
        };
        Some((0..LEVELS).find(is_too_small).map_or(found, |level| found.cut_at(level)))
    }

    /// The area that `spot` is, if it is a country or a division that the packs have.
    pub fn shape_of(self, spot: Spot) -> Option<(StoredArea<'a>, SharedArea)> {
        let (found, level) = self.0?.as_area(&spot)?;
        let (area, pack) = found.at_level(level)?;
        Some((area, pack.share(found.by_level[level]?.1)))
    }
}

impl Gazetteer {
    pub fn boundaries(&self) -> Boundaries<'_> {
        Boundaries(self.layers.iter().any(|layer| layer.areas.is_some()).then_some(self))
    }

    /// The packs that give areas, the one that wins a level first. Those from OpenStreetMap serve only where there is no
    /// other, as its levels mean something else.
    pub fn area_layers(&self) -> impl Iterator<Item = (u16, &Areas)> + Clone {
        let all = self.layers.iter().enumerate().rev();
        let all = all.filter_map(|(index, layer)| Some((index as u16, layer.areas.as_ref()?)));
        let has_files = all.clone().any(|(_, areas)| !areas.summary.is_from_openstreetmap);
        all.filter(move |(_, areas)| areas.summary.is_from_openstreetmap != has_files)
    }

    /// Those that the packs in use have areas of, in order.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn area_levels(&self) -> Vec<u8> {
        let has =
            |level| self.area_layers().any(|(_, areas)| areas.summary.levels.iter().any(|&(own, _)| own == level));
        (0..LEVELS as u8).filter(|&level| has(level)).collect()
    }

    pub fn areas_at(&self, point: Point) -> FoundAreas<'_> {
        let mut by_level = [None; LEVELS];
        for (layer, areas) in self.area_layers() {
            for (offset, level) in areas.holding(GridPoint::of(point)) {
                by_level.get_mut(usize::from(level)).map(|found| found.get_or_insert((layer, offset)));
            }
        }
        FoundAreas { gazetteer: self, by_level }
    }

    /// Whether it is a division of GeoNames in a country where the packs count levels otherwise. Haiti's second level
    /// is 42 arrondissements there, and 140 communes for OCHA, some with the same names.
    fn outranks_its_level(&self, spot: &Spot) -> bool {
        let is_finer = |(layer, areas): (u16, &Areas)| {
            let in_geonames = |country| self.layers.iter().map(|other| other.county_count(country)).max().unwrap_or(0);
            let counties: usize = self.layers[usize::from(layer)].country_codes().map(in_geonames).sum();
            let has_far_more = |&(level, count): &(u8, u64)| level == 2 && count as usize > 2 * counties;
            !areas.summary.is_from_openstreetmap && counties > 0 && areas.summary.levels.iter().any(has_far_more)
        };
        let may_hold_it =
            |(_, areas): &(u16, &Areas)| areas.around(Bounds::at(GridPoint::of(spot.point))).next().is_some();
        spot.code.is_none()
            && spot.level().is_some_and(|level| level >= 2)
            && self.area_layers().filter(may_hold_it).any(is_finer)
    }

    /// For a country or a division: the areas at the point of the area that it is, and that one's level.
    fn as_area(&self, spot: &Spot) -> Option<(FoundAreas<'_>, usize)> {
        spot.level().filter(|_| !self.outranks_its_level(spot))?;
        let spot = if spot.code.is_some() { *spot } else { self.namesake_area(spot)? };
        let found = self.areas_at(spot.point);
        Some((found, found.level_of(&spot)?))
    }

    /// The nearest area of the name and the rank of a division from GeoNames, whose point may lie outside it.
    fn namesake_area(&self, spot: &Spot) -> Option<Spot<'_>> {
        let bare = [strip_generic(spot.name), strip_foreign_noun(spot.name)].map(|parts| parts.map(|(bare, _)| bare));
        let keys = [Some(spot.name)].into_iter().chain(bare).flatten().filter_map(fold_name);
        let lists = keys.flat_map(|key| {
            let layers = self.area_layers().map(|(layer, _)| usize::from(layer));
            layers.filter_map(move |layer| Some((layer, self.layers[layer].keys.get(&key)?)))
        });
        let namesakes = lists.flat_map(|(layer, value)| self.hits(layer, value)).filter(|hit| self.is_area(&hit.entry));
        let km = |other: &Spot| other.point.distance_km(spot.point) as f32;
        let is_alike = |other: &Spot| {
            let has_no_rank = other.level() == Some(LEVELS as u8) && spot.radius_km <= RADIUS_SLACK * other.radius_km;
            (other.level() == spot.level() || has_no_rank) && km(other) <= other.radius_km + spot.radius_km
        };
        namesakes.map(|hit| self.place(&hit.entry).spot()).filter(is_alike).min_by(|a, b| km(a).total_cmp(&km(b)))
    }

    /// Whether it is the place that stands for one of its pack's areas.
    pub fn is_area(&self, entry: &Entry) -> bool {
        matches!(entry.feature.kind, Kind::Country | Kind::Admin1 | Kind::Admin2 | Kind::Division)
            && entry.record.geonameid() == 0
            && self.layers[usize::from(entry.layer)].areas.is_some()
    }

    /// As [`Entry::contains`], and by its shape where `outer` has one.
    pub fn encloses(&self, outer: &Entry, inner: &Entry) -> bool {
        let by_shape = || {
            let areas = self.layers[usize::from(outer.layer)].areas.as_ref()?;
            let [own_point, point] = [outer, inner].map(|entry| GridPoint::of(entry.record.point()));
            let mut around = areas.around(Bounds::at(point)).filter_map(|offset| areas.area(offset));
            let area = around.find(|area| area.point == own_point)?;
            Some(area.outline.holds(point) && self.radius_km(inner) < self.radius_km(outer).max(WIDE_KM))
        };
        outer.contains(inner) || self.is_area(outer) && outer.identity() != inner.identity() && by_shape() == Some(true)
    }
}
