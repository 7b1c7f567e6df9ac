//! The flags of `toposift watch` and `toposift export`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::engine::EngineArguments;
use super::input::InputArguments;
use super::output::{CountArgument, OutputArguments};
use super::search::SearchArguments;
use super::{Outcome, warn};
use crate::record::job::probability;
use crate::station::clock::{duration, moment};
use crate::station::lessons::LessonList;
use crate::station::settings::{ServerSettings, Settings, WatchedPath, address};
use crate::station::{self, export};
use crate::write::OutputSettings;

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
    /// Parse the stored messages again whenever the packs, the model, the lists or the home have changed
    #[arg(long)]
    reparse: bool,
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
    /// Ask every client for the token in this file, which is made if need be, and only reads. Any address but loopback needs it
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Let only those correct and store messages who have the token in this file, which is made if need be
    #[arg(long, value_name = "FILE")]
    write_token_file: Option<PathBuf>,
    /// Draw the page's map with the tiles of this PMTiles or MBTiles file, raster or vector
    #[arg(long, value_name = "FILE")]
    tiles: Option<PathBuf>,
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
    let WatchArguments { paths, config, store, retention, commit_every, reparse, server, input, search, engine } =
        arguments;
    let settings = Settings {
        inputs: paths.into_iter().map(|path| WatchedPath { path, reading: input.settings(&engine) }).collect(),
        store,
        retention,
        commit_every,
        reparses: reparse,
        watch_areas: Vec::new(),
        server: ServerSettings {
            listen: server.listen,
            token_file: server.token_file,
            write_token_file: server.write_token_file,
            tiles: server.tiles,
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
    /// Only messages with all these words in their text, id or places; flood* also finds "flooded"
    #[arg(long, value_name = "WORDS")]
    text: Option<String>,
    /// Only mentions with at least this confidence, from 0 to 1, and only messages that they put on the map
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = probability)]
    min_confidence: f32,
    /// The same for the probability that a place is right within its own radius
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = probability)]
    min_local_confidence: f32,
    /// Only messages with a place here: LAT,LON[,KM] (50 km unless given), or the name of a town or an area
    #[arg(long, value_name = "WHERE", allow_hyphen_values = true)]
    near: Option<String>,
    /// Only messages with a place in this box, in degrees
    #[arg(long, value_name = "WEST,SOUTH,EAST,NORTH", allow_hyphen_values = true)]
    bbox: Option<String>,
    /// Write one of the lists that the station has been taught, in place of its messages
    #[arg(long, value_enum, value_name = "LIST", ignore_case = true, conflicts_with_all = ["count_by", "output_format"])]
    lessons: Option<LessonList>,
    /// In map formats, draw associative mentions and the anchors of offsets too
    #[arg(long)]
    all_mentions: bool,
    #[command(flatten)]
    output: OutputArguments,
    #[command(flatten)]
    counting: CountArgument,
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
        near,
        bbox,
        lessons,
        all_mentions,
        output,
        counting,
        engine,
    } = arguments;
    let (words, output) =
        (text.unwrap_or_default(), OutputSettings { count_by: counting.count_by, ..output.settings() });
    if let Some(list) = lessons {
        export::lessons(&store, list, &output)?;
        return Ok(Outcome::Done);
    }
    let settings = export::Settings {
        store,
        since,
        until,
        words,
        min_confidence,
        min_local_confidence,
        near,
        bbox,
        all_mentions,
        output,
    };
    let (engine, outcome) = engine.build()?;
    let shortfall = export::run(settings, &engine, |notice| warn(notice))?;
    Ok(outcome.or_skipped(shortfall.inspect(|shortfall| warn(shortfall)).is_some()))
}
