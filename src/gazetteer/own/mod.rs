//! The user's own places, compiled into a layer at start-up.

mod radius;
mod region;
mod towns;

use std::collections::BTreeMap;
use std::io;

use super::{About, Gazetteer, Layer, NameKind, PointSource, Posting, Row, Writer};
use crate::geo::Point;
use crate::pack::{Error, Pack};
use crate::text::{Key, Tokens, fold_name};
use region::{REACH_KM, region_among};
use towns::Towns;

/// A place of your own, such as a camp or a shelter, for [`EngineBuilder::places`](crate::EngineBuilder::places).
///
/// Its names are found wherever they stand in a text, and it wins over gazetteer places of the same name
/// unless the text says otherwise, as in "Paris, Texas". It gets the country and divisions of the gazetteer's towns
/// around it, as far as those agree.
#[derive(Clone, Debug)]
pub struct OwnPlace {
    name: String,
    point: Point,
    keys: Vec<(Key, bool)>,
    kind: String,
    code: String,
    radius_km: Option<f32>,
}

impl OwnPlace {
    pub(crate) const MAX_RADIUS_KM: f32 = 20_000.0;

    /// Fails if `name` has no letter or digit, or more than 120 bytes of them.
    pub fn new(name: &str, point: Point) -> Result<OwnPlace, Error> {
        let (keys, kind, code) = Default::default();
        OwnPlace { name: name.into(), point, keys, kind, code, radius_km: None }.alias(name)
    }

    /// Adds another name for it, under the same limits.
    pub fn alias(mut self, name: &str) -> Result<OwnPlace, Error> {
        let expected = "a name: it needs between 1 and 120 bytes of letters or digits";
        let key = fold_name(name).ok_or_else(|| Error::Argument { value: name.into(), expected })?;
        self.keys.push((key, Tokens::new(name).nth(1).is_some()));
        Ok(self)
    }

    /// Says what it is, in your own words. It comes back as [`Place::feature_code`](crate::Place::feature_code).
    pub fn kind(self, kind: &str) -> OwnPlace {
        OwnPlace { kind: kind.into(), ..self }
    }

    /// Gives it a code, such as a P-code. It comes back as [`Place::code`](crate::Place::code).
    pub fn code(self, code: &str) -> OwnPlace {
        OwnPlace { code: code.into(), ..self }
    }

    /// Says how far it reaches from its point. Rounded up to 100 m, that comes back as
    /// [`Place::radius_km`](crate::Place::radius_km). Without it, the radius is estimated from its kind and position.
    ///
    /// Fails unless `km` is over 0 and at most 20,000.
    pub fn radius_km(self, km: f32) -> Result<OwnPlace, Error> {
        if !(km > 0.0 && km <= OwnPlace::MAX_RADIUS_KM) {
            return Err(Error::Argument { value: km.to_string(), expected: "a radius over 0 and up to 20,000 km" });
        }
        Ok(OwnPlace { radius_km: Some(km), ..self })
    }
}

/// The population that an own place ranks as.
const PROMINENCE: u64 = 50_000;

impl Gazetteer {
    /// Puts `places` on top of the stack.
    pub fn push_own(&mut self, places: &[OwnPlace]) -> io::Result<()> {
        let mut writer = Writer::default();
        let mut keys: BTreeMap<&[u8], Vec<Posting>> = BTreeMap::new();
        let towns = Towns::around(self, places.iter().map(|place| place.point), REACH_KM);
        for place in places {
            let neighbours = towns.nearest(place.point, REACH_KM);
            let likely_km = || radius::likely_km(&place.kind, place.point, neighbours.first().map(|&(km, _)| km));
            let index = writer.push_place(&Row {
                geonameid: 0,
                name: &place.name,
                point: place.point,
                point_source: PointSource::Own,
                feature_class: 'P',
                feature_code: &place.kind,
                region: region_among(&neighbours),
                population: 0,
                prominence: PROMINENCE,
                alternate_names: 0,
                radius_km: place.radius_km.unwrap_or_else(likely_km),
                code: &place.code,
            })?;
            for (key, several_words) in &place.keys {
                let posting = Posting { place: index, kind: NameKind::Main, several_words: *several_words };
                keys.entry(key).or_default().push(posting);
            }
        }
        keys.into_iter().try_for_each(|(key, mut postings)| writer.push_key(key, &mut postings))?;
        let mut bytes = Vec::new();
        writer.finish(About { scope: "your own places".into(), ..About::default() }, &mut bytes)?;
        let layer = Pack::open(bytes.into()).and_then(|pack| Layer::new(&pack)).map_err(io::Error::other)?;
        self.own_layer = Some(self.layers.len());
        self.layers.push(layer);
        Ok(())
    }
}
