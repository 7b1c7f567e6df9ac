//! The configuration file. Its keys are the flags of `watch`, so each setting is defined and checked in one place.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, CommandFactory, Parser};
use toml::{Table, Value};

use super::Arguments;
use super::follow::Input;
use crate::cli;
use crate::cli::input::InputArguments;
use crate::cli::search::with_southern_walls;

/// An `[[input]]` table.
#[derive(Parser)]
#[command(disable_help_flag = true)]
struct InputTable {
    #[arg(long)]
    path: PathBuf,
    #[command(flatten)]
    reading: InputArguments,
}

/// The settings, and the `[[input]]` tables.
fn read(path: &Path) -> Result<(Table, Vec<Table>)> {
    let mut settings: Table = fs::read_to_string(path)?.parse()?;
    let inputs = settings.remove("input").map(Value::try_into).transpose();
    Ok((settings, inputs.context("each input must be a table under [[input]]")?.unwrap_or_default()))
}

fn keys(command: &clap::Command) -> Vec<&str> {
    command.get_arguments().filter_map(clap::Arg::get_long).collect()
}

fn flags(table: &Table, known: &[&str]) -> Result<Vec<String>> {
    let mut flags = Vec::new();
    for (key, values) in table {
        if !known.contains(&key.as_str()) {
            bail!("unknown key {key:?}; the keys here are {}", known.join(", "));
        }
        for value in values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice) {
            match value {
                Value::Boolean(is_on) => flags.extend(is_on.then(|| format!("--{key}"))),
                Value::String(text) => flags.push(format!("--{key}={text}")),
                Value::Integer(number) => flags.push(format!("--{key}={number}")),
                _ => bail!("{key} takes text in quotation marks, true, false, or a list of texts"),
            }
        }
    }
    Ok(flags)
}

/// Without the usage of a command that the user did not type.
fn briefly(error: clap::Error) -> anyhow::Error {
    let text = error.to_string();
    let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    anyhow!("{}", cause.replace("--", "").split_whitespace().collect::<Vec<_>>().join(" "))
}

/// With what their configuration file adds.
pub fn configured(arguments: Arguments) -> Result<Arguments> {
    let Some(path) = &arguments.config else { return Ok(arguments) };
    let line = with_flags_of(with_southern_walls(std::env::args_os()).collect(), path)?;
    match cli::Arguments::parse_from(line).command {
        cli::Command::Watch(arguments) => Ok(*arguments),
        _ => unreachable!("flags do not change the command"),
    }
}

fn with_flags_of(mut line: Vec<OsString>, path: &Path) -> Result<Vec<OsString>> {
    let added = (|| {
        let (mut settings, _) = read(path)?;
        let (watch, input) = (Arguments::augment_args(clap::Command::new("watch")), InputTable::command());
        let mut known = keys(&watch);
        known.retain(|&key| key != "config" && !keys(&input).contains(&key));
        watch.clone().no_binary_name(true).try_get_matches_from(flags(&settings, &known)?).map_err(briefly)?;
        let typed: Vec<_> =
            line.iter().filter_map(|word| word.to_str()?.strip_prefix("--")?.split('=').next()).collect();
        settings.retain(|key, _| !typed.contains(&key));
        flags(&settings, &known)
    })();
    let end = line.iter().position(|word| word == "--").unwrap_or(line.len());
    line.splice(end..end, added.context(path.display().to_string())?.into_iter().map(OsString::from));
    Ok(line)
}

/// Those on the command line, then those in the file.
pub fn inputs(arguments: &Arguments) -> Result<Vec<Input>> {
    let mut inputs: Vec<_> = arguments.paths.iter().map(|path| Input::new(path, &arguments.input.settings())).collect();
    let Some(file) = &arguments.config else { return Ok(inputs) };
    for (number, table) in (1..).zip(read(file)?.1) {
        let parse = |flags: Vec<_>| InputTable::try_parse_from([String::new()].into_iter().chain(flags));
        let table = flags(&table, &keys(&InputTable::command())).and_then(|flags| parse(flags).map_err(briefly));
        let InputTable { path, reading } = table.with_context(|| format!("{}: input {number}", file.display()))?;
        inputs.push(Input::new(&path, &reading.settings()));
    }
    Ok(inputs)
}
