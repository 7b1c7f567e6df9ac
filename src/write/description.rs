//! The answer of `info`: what a pack or a model says of itself goes in, and comes out as JSON or in words.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::grid::Facts;
use crate::engine::{Engine, FileInfo};
use crate::pack::Error;

#[derive(Serialize)]
struct Section {
    name: String,
    bytes: u64,
}

#[derive(Serialize)]
struct StreetCounts {
    streets: u64,
    junctions: u64,
    house_numbers: u64,
}

#[derive(Serialize)]
struct AreaCount {
    level: u8,
    count: u64,
}

#[derive(Serialize)]
pub struct Description {
    file: String,
    kind: &'static str,
    format_version: u32,
    scope: String,
    places: Option<u64>,
    names: Option<u64>,
    #[serde(flatten)]
    streets: Option<StreetCounts>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    areas: Vec<AreaCount>,
    countries: Option<Vec<String>>,
    languages: Option<Vec<String>>,
    sources: Vec<String>,
    credits: Vec<String>,
    sections: Vec<Section>,
    kernels: Option<BTreeMap<&'static str, String>>,
}

/// The kernels that run a model, or the built-in one, on this CPU.
fn kernels(model: Option<&Path>) -> Result<BTreeMap<&'static str, String>, Error> {
    let engine = model.into_iter().fold(Engine::builder(), |builder, model| builder.model(model)).build()?;
    Ok(engine.kernels().map(|(job, kernel)| (job, kernel.into())).collect())
}

impl Description {
    /// `path` is absent for a built-in file.
    pub fn new(file: String, path: Option<&Path>, info: FileInfo) -> Result<Description, Error> {
        Ok(Description {
            kernels: info.gazetteer.is_none().then(|| kernels(path)).transpose()?,
            file,
            kind: if info.gazetteer.is_some() { "gazetteer" } else { "model" },
            format_version: info.format_version,
            scope: info.scope,
            places: info.gazetteer.as_ref().map(|contents| contents.places),
            names: info.gazetteer.as_ref().map(|contents| contents.names),
            streets: info.gazetteer.as_ref().filter(|contents| contents.streets > 0).map(|contents| StreetCounts {
                streets: contents.streets,
                junctions: contents.junctions,
                house_numbers: contents.house_numbers,
            }),
            areas: Vec::from_iter(
                info.gazetteer
                    .iter()
                    .flat_map(|contents| &contents.areas)
                    .map(|&(level, count)| AreaCount { level, count }),
            ),
            languages: info.gazetteer.as_ref().map(|contents| contents.languages.clone()),
            countries: info.gazetteer.map(|contents| contents.countries),
            sources: info.sources,
            credits: info.credits,
            sections: info.sections.into_iter().map(|(name, bytes)| Section { name, bytes }).collect(),
        })
    }

    pub fn in_words(&self) -> String {
        let countries = self.countries.iter().flat_map(|codes| codes.chunks(30)).map(|codes| codes.join(" "));
        let languages = self.languages.iter().flat_map(|tags| tags.chunks(25)).map(|tags| tags.join(" "));
        let streets = |StreetCounts { streets, junctions, house_numbers }: &StreetCounts| {
            format!("{streets}, with {junctions} junctions and {house_numbers} house numbers")
        };
        let facts = [
            ("File", vec![self.file.clone()]),
            ("Kind", vec![format!("{}, format version {}", self.kind, self.format_version)]),
            ("Scope", vec![self.scope.clone()]),
            ("Places", self.places.iter().map(u64::to_string).collect()),
            ("Names", self.names.iter().map(u64::to_string).collect()),
            ("Streets", self.streets.iter().map(streets).collect()),
            ("Areas", self.areas.iter().map(|AreaCount { level, count }| format!("level {level}: {count}")).collect()),
            ("Countries", countries.collect()),
            ("Languages", languages.collect()),
            ("Sources", self.sources.clone()),
            ("Credits", self.credits.clone()),
            ("Sections", self.sections.iter().map(|each| format!("{}: {} bytes", each.name, each.bytes)).collect()),
            ("Kernels", self.kernels.iter().flatten().map(|(job, kernel)| format!("{job}: {kernel}")).collect()),
        ];
        Facts(&facts).to_string()
    }
}
