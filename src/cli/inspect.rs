//! `toposift info` and `toposift verify`

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Engine, Error, FileInfo};
use anyhow::{Result, ensure};
use serde::Serialize;

use super::Outcome;
use crate::engine::verify;
use crate::write::grid::{Facts, Grid};

const WORLD: &str = "built-in world pack";
const MODEL: &str = "built-in model";

/// Each file with its name, or the built-in ones if there are none.
fn open(files: &[PathBuf]) -> Vec<(String, Result<FileInfo, Error>)> {
    match files {
        [] => vec![(WORLD.into(), FileInfo::of_world()), (MODEL.into(), FileInfo::of_model())],
        _ => files.iter().map(|path| (path.display().to_string(), FileInfo::read(path))).collect(),
    }
}

#[derive(clap::Args)]
pub struct InfoArguments {
    /// A pack or a model [default: the built-in ones]
    file: Option<PathBuf>,
    /// Print a JSON array in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Section {
    name: String,
    bytes: u64,
}

#[derive(Serialize)]
struct Description {
    file: String,
    kind: &'static str,
    format_version: u32,
    scope: String,
    places: Option<u64>,
    names: Option<u64>,
    countries: Option<Vec<String>>,
    sources: Vec<String>,
    credits: Vec<String>,
    sections: Vec<Section>,
    kernels: Option<BTreeMap<&'static str, String>>,
}

/// The kernels that run a model, or the built-in one, on this CPU.
fn kernels(model: Option<&Path>) -> Result<BTreeMap<&'static str, String>> {
    let engine = model.into_iter().fold(Engine::builder(), |builder, model| builder.model(model)).build()?;
    Ok(engine.kernels().map(|(job, kernel)| (job, kernel.into())).collect())
}

impl Description {
    fn new(file: String, path: Option<&Path>, info: FileInfo) -> Result<Description> {
        Ok(Description {
            kernels: info.gazetteer.is_none().then(|| kernels(path)).transpose()?,
            file,
            kind: if info.gazetteer.is_some() { "gazetteer" } else { "model" },
            format_version: info.format_version,
            scope: info.scope,
            places: info.gazetteer.as_ref().map(|contents| contents.places),
            names: info.gazetteer.as_ref().map(|contents| contents.names),
            countries: info.gazetteer.map(|contents| contents.countries),
            sources: info.sources,
            credits: info.credits,
            sections: info.sections.into_iter().map(|(name, bytes)| Section { name, bytes }).collect(),
        })
    }

    fn in_words(&self) -> String {
        let countries = self.countries.iter().flat_map(|codes| codes.chunks(30)).map(|codes| codes.join(" "));
        let facts = [
            ("File", vec![self.file.clone()]),
            ("Kind", vec![format!("{}, format version {}", self.kind, self.format_version)]),
            ("Scope", vec![self.scope.clone()]),
            ("Places", self.places.iter().map(u64::to_string).collect()),
            ("Names", self.names.iter().map(u64::to_string).collect()),
            ("Countries", countries.collect()),
            ("Sources", self.sources.clone()),
            ("Credits", self.credits.clone()),
            ("Sections", self.sections.iter().map(|each| format!("{}: {} bytes", each.name, each.bytes)).collect()),
            ("Kernels", self.kernels.iter().flatten().map(|(job, kernel)| format!("{job}: {kernel}")).collect()),
        ];
        Facts(&facts).to_string()
    }
}

pub fn info(arguments: &InfoArguments) -> Result<Outcome> {
    let describe = |(name, info): (_, Result<_, _>)| Description::new(name, arguments.file.as_deref(), info?);
    let files = open(arguments.file.as_slice()).into_iter().map(describe).collect::<Result<Vec<_>>>()?;
    let text = match arguments.json {
        true => serde_json::to_string_pretty(&files)? + "\n",
        false => files.iter().map(Description::in_words).collect::<Vec<_>>().join("\n"),
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(Outcome::Done)
}

#[derive(clap::Args)]
pub struct VerifyArguments {
    /// Packs or models [default: the built-in ones]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print a JSON array in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Check {
    file: String,
    ok: bool,
    error: Option<String>,
}

pub fn verify(arguments: &VerifyArguments) -> Result<Outcome> {
    let (mut checks, mut faults, mut grid) = (Vec::new(), Vec::new(), Grid::new(&["RESULT", "FILE"]));
    let results = match &arguments.files[..] {
        [] => vec![(WORLD.into(), verify::built_in_world()), (MODEL.into(), verify::built_in_model())],
        files => files.iter().map(|path| (path.display().to_string(), verify::file(path))).collect(),
    };
    for (file, result) in results {
        let error = result.err().map(|error| error.to_string());
        grid.push([if error.is_none() { "ok" } else { "FAILED" }.into(), file.clone()]);
        faults.extend(error.clone());
        checks.push(Check { file, ok: error.is_none(), error });
    }
    let text = if arguments.json { serde_json::to_string_pretty(&checks)? + "\n" } else { grid.to_string() };
    // A closed pipe must not turn a damaged file into success.
    let written = io::stdout().write_all(text.as_bytes());
    ensure!(faults.is_empty(), "{}", faults.join("\ntoposift: "));
    written?;
    Ok(Outcome::Done)
}
