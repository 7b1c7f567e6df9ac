//! `toposift info` and `toposift verify`

use std::io::{self, Write};
use std::path::PathBuf;

use crate::{Error, FileInfo};
use anyhow::{Result, ensure};
use serde::Serialize;

use super::Outcome;
use crate::engine::verify;
use crate::write::description::Description;
use crate::write::grid::Grid;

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

pub fn info(arguments: &InfoArguments) -> Result<Outcome> {
    let describe = |(name, info): (_, Result<_, _>)| Description::new(name, arguments.file.as_deref(), info?);
    let files = open(arguments.file.as_slice()).into_iter().map(describe).collect::<Result<Vec<_>, _>>()?;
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
