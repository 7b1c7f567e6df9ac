//! Describes a pack or a model without making an engine of it.

use std::path::Path;

use super::source::{Checksums, MODEL, Source, WORLD};
use crate::gazetteer::Layer;
use crate::gazetteer::streets::layout::StreetSummary;
use crate::pack::{Content, Defect, Error, Pack};
use crate::resolver::Ranker;
use crate::tagger::{Arithmetic, Weights};

/// The name of the section in which a model says what it is.
pub const ABOUT_SECTION: &str = "about";

/// What a gazetteer pack or a model holds, and where that came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileInfo {
    /// The version of its stored format.
    pub format_version: u32,
    /// In words, what it covers.
    pub scope: String,
    /// The files that it was compiled from, or the corpora that it was trained on.
    pub sources: Vec<String>,
    /// Whom its data must be credited to.
    pub credits: Vec<String>,
    /// The name of each section, and its bytes.
    pub sections: Vec<(String, u64)>,
    /// Its contents, if it is a gazetteer pack and not a model.
    pub gazetteer: Option<GazetteerInfo>,
}

/// The contents of a gazetteer pack.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GazetteerInfo {
    /// How many places it has.
    pub places: u64,
    /// How many distinct names it has, once case, accents and spacing are folded away.
    pub names: u64,
    /// How many streets it has, from OpenStreetMap.
    pub streets: u64,
    /// How many times two of them meet.
    pub junctions: u64,
    /// How many house numbers the map gave them.
    pub house_numbers: u64,
    /// Each level that it has the boundaries of, with the number of its areas.
    pub areas: Vec<(u8, u64)>,
    /// The ISO codes of the countries that it knows, in order.
    pub countries: Vec<String>,
    /// The languages that it has [names to show](crate::EngineBuilder::names) in, in order.
    pub languages: Vec<String>,
}

impl FileInfo {
    /// Opens a pack or a model, and checks every checksum in it.
    pub fn read(path: impl AsRef<Path>) -> Result<FileInfo, Error> {
        Source::File(path.as_ref().into()).open(Checksums::Verify, FileInfo::of)
    }

    /// As [`read`](Self::read), for a pack or a model that is in memory. Errors call it `name`.
    pub fn from_bytes(name: &str, bytes: impl AsRef<[u8]> + Send + 'static) -> Result<FileInfo, Error> {
        Source::memory(name, bytes).open(Checksums::Verify, FileInfo::of)
    }

    /// Describes the built-in world pack, and checks every checksum in it.
    pub fn of_world() -> Result<FileInfo, Error> {
        WORLD.open(Checksums::Verify, FileInfo::of)
    }

    /// Describes the built-in model, and checks every checksum in it.
    pub fn of_model() -> Result<FileInfo, Error> {
        MODEL.open(Checksums::Verify, FileInfo::of)
    }

    pub(super) fn of(pack: &Pack) -> Result<FileInfo, Defect> {
        let (about, gazetteer) = match pack.content {
            Content::Gazetteer => {
                let layer = Layer::new(pack)?;
                let (places, names) = (layer.records().len() as u64, layer.keys.count() as u64);
                let (countries, languages) = (layer.countries(), layer.translations.languages()?);
                let areas = layer.areas.as_ref().map(|areas| areas.summary.levels.clone()).unwrap_or_default();
                let streets = layer.streets.as_ref().map_or(0, |streets| streets.count().into());
                let StreetSummary { junctions, house_numbers, .. } =
                    layer.streets.as_ref().map(|streets| streets.summary).unwrap_or_default();
                (
                    layer.meta.about.clone(),
                    Some(GazetteerInfo {
                        places,
                        names,
                        streets,
                        junctions,
                        house_numbers,
                        areas,
                        countries,
                        languages,
                    }),
                )
            }
            Content::Model => {
                Weights::load(pack, Arithmetic::fastest())?;
                Ranker::load(pack)?;
                (pack.decode(ABOUT_SECTION)?, None)
            }
        };
        Ok(FileInfo {
            format_version: pack.version,
            scope: about.scope,
            sources: about.sources,
            credits: about.credits,
            sections: pack.sections.iter().map(|section| (section.name.clone(), section.bytes.len() as u64)).collect(),
            gazetteer,
        })
    }
}
