//! The flags of `toposift watch` and `toposift export`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::engine::EngineArguments;
use super::input::InputArguments;
use super::output::OutputArguments;
use super::search::SearchArguments;
use super::{Outcome, warn};
use crate::record::job::probability;
use crate::station::clock::{duration, moment};
use crate::station::settings::{ServerSettings, Settings, WatchedPath, address};
use crate::station::{self, export};

#[derive(clap::Args)]
#[group(id = "watch")]
pub struct WatchArguments {
    /// Files that grow, and folders where files are dropped or replaced
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read flags and inputs from a TOML file. A flag on the command line wins
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The GeoPackage that keeps the messages; it is made if need be
    #[arg(long, value_name = "FILE", default_value = "station.gpkg")]
    store: PathBuf,
    /// Delete a message once the station has run this long since it came, such as 30d [default: never]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    retention: Option<Duration>,
    /// Write to the store at most this often. Longer spares an SD card, and delays the page
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "0.5s")]
    commit_every: Duration,
    #[command(flatten)]
    server: ServerArguments,
    #[command(flatten)]
    input: InputArguments,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Live page")]
struct ServerArguments {
    /// Serve the live page and the HTTP routes at IP:PORT, an IP or a port [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "localhost", value_parser = address)]
    listen: Option<SocketAddr>,
    /// Ask every client for the token in this file, which is made if need be. Any address but loopback needs it
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Answer to this host name too, as behind a proxy; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
}

/// The names of the flags on the command line.
fn typed_flags() -> Vec<String> {
    let words = std::env::args_os().take_while(|word| word != "--");
    words.filter_map(|word| Some(word.to_string_lossy().strip_prefix("--")?.split('=').next()?.into())).collect()
}

pub fn watch(arguments: WatchArguments) -> Result<Outcome> {
    let WatchArguments { paths, config, store, retention, commit_every, server, input, search, engine } = arguments;
    let settings = Settings {
        inputs: paths.into_iter().map(|path| WatchedPath { path, reading: input.settings(&engine) }).collect(),
        store,
        retention,
        commit_every,
        server: ServerSettings {
            listen: server.listen,
            token_file: server.token_file,
            allowed_hosts: server.allow_host,
        },
        search: search.settings(),
        engine: engine.settings(),
        configuration: config,
        typed_keys: typed_flags(),
    };
    station::watch::run(&settings, |line| warn(line))?;
    Ok(Outcome::Done)
}

#[derive(clap::Args)]
pub struct ExportArguments {
    /// The GeoPackage that `watch` writes; the station may be running
    #[arg(long, value_name = "FILE", default_value = "station.gpkg")]
    store: PathBuf,
    /// Only messages from this time on: 2025-03-01 (UTC), 2025-03-01T08:00:00+05:45, or how long ago, as 6h
    #[arg(long, value_name = "TIME", value_parser = moment)]
    since: Option<String>,
    /// Only messages before this time
    #[arg(long, value_name = "TIME", value_parser = moment)]
    until: Option<String>,
    /// Only messages with all these words in their text or places; flood* also finds "flooded"
    #[arg(long, value_name = "WORDS")]
    text: Option<String>,
    /// Only mentions with at least this confidence, from 0 to 1, and only messages that they put on the map
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = probability)]
    min_confidence: f32,
    /// The same for the probability that a place is right within its own radius
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = probability)]
    min_local_confidence: f32,
    /// In map formats, draw associative mentions and the anchors of offsets too
    #[arg(long)]
    all_mentions: bool,
    #[command(flatten)]
    output: OutputArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn export(arguments: ExportArguments) -> Result<Outcome> {
    let ExportArguments {
        store,
        since,
        until,
        text,
        min_confidence,
        min_local_confidence,
        all_mentions,
        output,
        engine,
    } = arguments;
    let (words, output) = (text.unwrap_or_default(), output.settings());
    let settings =
        export::Settings { store, since, until, words, min_confidence, min_local_confidence, all_mentions, output };
    let (engine, outcome) = engine.build()?;
    let shortfall = export::run(settings, &engine)?;
    Ok(outcome.or_skipped(shortfall.inspect(|shortfall| warn(shortfall)).is_some()))
}
