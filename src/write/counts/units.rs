//! What is counted by: the areas of one level of the packs' boundaries or, without those, the gazetteer's divisions.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::engine::Engine;
use crate::gazetteer::areas::{Outline, StoredArea};
use crate::gazetteer::{Locator, Place, Region};
use crate::geo::{Bounds, Point};
use crate::record::PlaceJson;

#[derive(PartialEq, Eq, Hash)]
pub enum Bucket {
    Area {
        name: String,
        code: String,
    },
    /// Its country's code, and the names of its divisions down to the level.
    Division(Vec<String>),
    TooCoarse,
    /// In no area, or in a division that is not known.
    Elsewhere,
    Unplaced,
}

#[derive(Default, Serialize)]
pub struct Row<'e> {
    pub name: String,
    pub code: String,
    pub count: u64,
    #[serde(skip)]
    pub point: Option<Point>,
    #[serde(skip)]
    pub outline: Option<Outline<'e>>,
}

pub struct Units<'e> {
    engine: &'e Engine,
    pub level: u8,
    has_boundaries: bool,
    /// Made once a place lacks its divisions, as a written coordinate does.
    locator: Option<Locator<'e>>,
}

impl<'e> Units<'e> {
    pub fn new(engine: &'e Engine, level: u8, has_boundaries: bool) -> Self {
        Units { engine, level, has_boundaries, locator: None }
    }

    pub fn bucket_of(&mut self, place: &PlaceJson) -> Bucket {
        let Some(spot) = place.spot() else { return Bucket::Unplaced };
        if !self.has_boundaries {
            return self.division_of(place, spot.point, spot.is_wide());
        }
        match place.area_at(self.level) {
            Some(area) => Bucket::Area { name: area.name.into(), code: area.code.into() },
            None if spot.is_wide() && !self.is_abroad(place, spot.point) => Bucket::TooCoarse,
            None => Bucket::Elsewhere,
        }
    }

    /// Whether it has nothing to do with the areas. Stored places do not tell.
    fn is_abroad(&self, place: &PlaceJson, point: Point) -> bool {
        let gazetteer = &self.engine.gazetteer;
        gazetteer.area_layers().next().is_some()
            && place.areas.is_none_or(|areas| areas.iter().next().is_none())
            && self.engine.areas_at(point).next().is_none()
    }

    fn division_of(&mut self, place: &PlaceJson, point: Point, is_wide: bool) -> Bucket {
        let depth = usize::from(self.level) + 1;
        let of_names = |names: [Option<&str>; 3]| {
            names
                .into_iter()
                .take(depth)
                .map(|name| name.map(String::from))
                .collect::<Option<_>>()
                .map(Bucket::Division)
        };
        match of_names([place.country, place.admin1, place.admin2]) {
            Some(division) => division,
            None if is_wide => Bucket::TooCoarse,
            None => {
                let locator = self.locator.get_or_insert_with(|| Locator::new(&self.engine.gazetteer));
                let (country, admin1, admin2) = locator.divisions_at(point);
                of_names([country.as_deref(), admin1, admin2]).unwrap_or(Bucket::Elsewhere)
            }
        }
    }

    /// Its code is its country's, or its GeoNames id.
    fn division_row(&self, names: &[String], count: u64) -> Row<'e> {
        let (gazetteer, country, name) = (&self.engine.gazetteer, &names[0], &names[names.len() - 1]);
        if self.level == 0 {
            let place = gazetteer.division(Region::new(country, "", "")).map(|entry| gazetteer.place(&entry));
            let name = place.map_or(name.as_str(), |place| place.name).into();
            return Row { name, code: country.clone(), count, point: place.map(|place| place.point), outline: None };
        }
        let is_it = |place: &Place| {
            let own = [place.country, place.admin1, place.admin2];
            place.feature_code == format!("ADM{}", self.level)
                && names.iter().zip(own).all(|(name, own)| own == Some(name))
        };
        let place = self.engine.lookup(name).into_iter().map(|(place, _)| place).find(is_it);
        let code = place.and_then(|place| place.geonameid).map(|id| id.to_string()).unwrap_or_default();
        Row { name: name.clone(), code, count, point: place.map(|place| place.point), outline: None }
    }

    fn areas(&self) -> impl Iterator<Item = StoredArea<'e>> {
        let packs = self.engine.gazetteer.area_layers().filter(|_| self.has_boundaries);
        let all = packs.flat_map(|(_, areas)| areas.around(Bounds::WORLD).filter_map(|offset| areas.area(offset)));
        let mut seen = HashSet::new();
        all.filter(move |area| area.level == self.level && seen.insert((area.name, area.code)))
    }

    /// An area of the packs has a row even if nothing was counted in it.
    pub fn rows(&self, mut counts: HashMap<Bucket, u64>) -> Vec<Row<'e>> {
        let mut rows = Vec::new();
        for StoredArea { name, code, point, outline, .. } in self.areas() {
            let count = counts.remove(&Bucket::Area { name: name.into(), code: code.into() }).unwrap_or(0);
            rows.push(Row {
                name: name.into(),
                code: code.into(),
                count,
                point: Some(point.point()),
                outline: Some(outline),
            });
        }
        for (bucket, &count) in &counts {
            match bucket {
                Bucket::Area { name, code } => {
                    rows.push(Row { name: name.clone(), code: code.clone(), count, ..Row::default() })
                }
                Bucket::Division(names) => rows.push(self.division_row(names, count)),
                _ => {}
            }
        }
        rows.sort_by(|a, b| (b.count, &a.code, &a.name).cmp(&(a.count, &b.code, &b.name)));
        let other = |name: &str, bucket| Row {
            name: name.into(),
            count: counts.get(&bucket).map_or(0, |&count| count),
            ..Row::default()
        };
        let elsewhere = if self.has_boundaries { "(outside the areas)" } else { "(division not known)" };
        rows.extend(Some(other(elsewhere, Bucket::Elsewhere)).filter(|row| row.count > 0));
        rows.extend([other("(too coarse)", Bucket::TooCoarse), other("(no place)", Bucket::Unplaced)]);
        rows
    }
}
