//! The user's own places, compiled into a layer at start-up, or into a pack beforehand.

mod keys;
mod list;
mod locator;
mod radius;
mod region;
mod towns;

use std::io;

use serde::{Deserialize, Serialize};

use super::layout::OWN;
use super::{About, Gazetteer, Layer, NameKind, PointSource, Posting, Row, Writer};
use crate::geo::Point;
use crate::pack::Error;
use crate::text::{Tokens, fold_name};
use keys::KeySorter;
pub use list::OwnPlaces;
pub use locator::Locator;
use region::{REACH_KM, region_among};
use towns::Towns;

/// A place of your own, such as a camp or a shelter, for [`EngineBuilder::places`](crate::EngineBuilder::places).
///
/// Its names are found wherever they stand in a text, and it wins over gazetteer places of the same name
/// unless the text says otherwise, as in "Paris, Texas". It gets the country and divisions of the gazetteer's towns
/// around it, as far as those agree.
#[derive(Clone, Debug)]
pub struct OwnPlace {
    point: Point,
    description: Description,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Description {
    name: String,
    /// Each name's key, and whether the name has several tokens.
    keys: Vec<(Vec<u8>, bool)>,
    kind: String,
    code: String,
    radius_km: Option<f32>,
}

impl OwnPlace {
    pub(crate) const MAX_RADIUS_KM: f32 = 20_000.0;

    /// Fails if `name` has no letter or digit, or more than 120 bytes of them.
    pub fn new(name: &str, point: Point) -> Result<OwnPlace, Error> {
        OwnPlace { point, description: Description { name: name.into(), ..Description::default() } }.alias(name)
    }

    /// Adds another name for it, under the same limits.
    pub fn alias(mut self, name: &str) -> Result<OwnPlace, Error> {
        let expected = "a name: it needs between 1 and 120 bytes of letters or digits";
        let key = fold_name(name).ok_or_else(|| Error::Argument { value: name.into(), expected })?;
        self.description.keys.push((key.to_vec(), Tokens::new(name).nth(1).is_some()));
        Ok(self)
    }

    /// Says what it is, in your own words. It comes back as [`Place::feature_code`](crate::Place::feature_code).
    pub fn kind(mut self, kind: &str) -> OwnPlace {
        self.description.kind = kind.into();
        self
    }

    /// Gives it a code, such as a P-code. It comes back as [`Place::code`](crate::Place::code).
    pub fn code(mut self, code: &str) -> OwnPlace {
        self.description.code = code.into();
        self
    }

    /// Says how far it reaches from its point. Rounded up to 100 m, that comes back as
    /// [`Place::radius_km`](crate::Place::radius_km). Without it, the radius is estimated from its kind and position.
    ///
    /// Fails unless `km` is over 0 and at most 20,000.
    pub fn radius_km(mut self, km: f32) -> Result<OwnPlace, Error> {
        if !(km > 0.0 && km <= OwnPlace::MAX_RADIUS_KM) {
            return Err(Error::Argument { value: km.to_string(), expected: "a radius over 0 and up to 20,000 km" });
        }
        self.description.radius_km = Some(km);
        Ok(self)
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) fn point(&self) -> Point {
        self.point
    }
}

/// The population that an own place ranks as.
const PROMINENCE: u64 = 50_000;

impl Gazetteer {
    /// Puts `places` on top of the stack.
    pub fn push_own(&mut self, places: OwnPlaces) -> io::Result<()> {
        let pack =
            self.compile_own(places)?.into_pack(About { scope: "your own places".into(), ..About::default() })?;
        self.layers.push(Layer::new(&pack).map_err(io::Error::other)?);
        Ok(())
    }

    /// A pack of `places` that is ready to be finished. They get their areas from the towns of this stack.
    pub fn compile_own(&self, places: OwnPlaces) -> io::Result<Writer> {
        let (mut writer, mut keys) = (Writer::default(), KeySorter::default());
        let towns = Towns::around(self, places.points().iter().copied(), REACH_KM);
        for OwnPlace { point, description } in places {
            let neighbours = towns.nearest(point, REACH_KM);
            let likely_km = || radius::likely_km(&description.kind, point, neighbours.first().map(|&(km, _)| km));
            let place = writer.push_place(&Row {
                geonameid: 0,
                name: &description.name,
                point,
                point_source: PointSource::Own,
                feature_class: 'P',
                feature_code: &description.kind,
                region: region_among(&neighbours),
                population: 0,
                prominence: PROMINENCE,
                alternate_names: 0,
                radius_km: description.radius_km.unwrap_or_else(likely_km),
                code: &description.code,
            })?;
            for (key, several_words) in description.keys {
                keys.push(&key, Posting { place, kind: NameKind::Main, several_words });
            }
        }
        drop(towns);
        keys.write_to(&mut writer)?;
        writer.push_sections(vec![(OWN, Vec::new())]);
        Ok(writer)
    }
}
