//! The user's own places, compiled into a layer at start-up.

use std::collections::BTreeMap;
use std::io;

use super::{About, Gazetteer, Layer, NameKind, PointSource, Posting, Region, Row, Writer};
use crate::geo::Point;
use crate::pack::{Error, Pack};
use crate::text::{Key, Tokens, fold_name};

/// A place of your own, such as a camp or a shelter, for [`EngineBuilder::places`](crate::EngineBuilder::places).
///
/// Its names are found wherever they stand in a text, and it wins over gazetteer places of the same name
/// unless the text says otherwise, as in "Paris, Texas".
#[derive(Clone, Debug)]
pub struct OwnPlace {
    name: String,
    point: Point,
    keys: Vec<(Key, bool)>,
    kind: String,
    code: String,
}

impl OwnPlace {
    /// Fails if `name` has no letter or digit, or more than 120 bytes of them.
    pub fn new(name: &str, point: Point) -> Result<OwnPlace, Error> {
        OwnPlace { name: name.into(), point, keys: Vec::new(), kind: String::new(), code: String::new() }.alias(name)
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
}

/// The population that an own place ranks as.
const PROMINENCE: u64 = 50_000;

impl Gazetteer {
    /// Puts `places` on top of the stack.
    pub fn push_own(&mut self, places: &[OwnPlace]) -> io::Result<()> {
        let mut writer = Writer::default();
        let mut keys: BTreeMap<&[u8], Vec<Posting>> = BTreeMap::new();
        for place in places {
            let index = writer.push_place(&Row {
                geonameid: 0,
                name: &place.name,
                point: place.point,
                point_source: PointSource::Own,
                feature_class: 'P',
                feature_code: &place.kind,
                region: Region::default(),
                population: 0,
                prominence: PROMINENCE,
                alternate_names: 0,
                radius_km: 0.5,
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
