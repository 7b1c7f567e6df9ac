//! The flags of `toposift watch`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use super::clock::duration;
use crate::cli::engine::EngineArguments;
use crate::cli::input::InputArguments;
use crate::cli::search::SearchArguments;

const USUAL_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 8080);

#[derive(clap::Args)]
#[group(id = "watch")]
pub struct Arguments {
    /// Files that grow, and folders where files are dropped or replaced
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Read flags and inputs from a TOML file. A flag on the command line wins
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The GeoPackage that keeps the messages; it is made if need be
    #[arg(long, value_name = "FILE", default_value = "station.gpkg")]
    pub store: PathBuf,
    /// Delete a message once the station has run this long since it came, such as 30d [default: never]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub retention: Option<Duration>,
    /// Write to the store at most this often. Longer spares an SD card, and delays the page
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "0.5s")]
    pub commit_every: Duration,
    #[command(flatten)]
    pub server: ServerArguments,
    #[command(flatten)]
    pub input: InputArguments,
    #[command(flatten)]
    pub search: SearchArguments,
    #[command(flatten)]
    pub engine: EngineArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Live page")]
pub struct ServerArguments {
    /// Serve the live page and the HTTP routes at IP:PORT, an IP or a port [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "localhost", value_parser = address)]
    pub listen: Option<SocketAddr>,
    /// Ask every client for the token in this file, which is made if need be. Any address but loopback needs it
    #[arg(long, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// Answer to this host name too, as behind a proxy; may be repeated
    #[arg(long, value_name = "NAME")]
    pub allow_host: Vec<String>,
}

fn address(spelling: &str) -> Result<SocketAddr, &'static str> {
    let spelling = spelling.replacen("localhost", "127.0.0.1", 1);
    (spelling.parse().ok())
        .or_else(|| Some(SocketAddr::new(spelling.parse().ok()?, USUAL_ADDRESS.port())))
        .or_else(|| Some(SocketAddr::new(USUAL_ADDRESS.ip(), spelling.parse().ok()?)))
        .ok_or("expected an address such as 0.0.0.0:8080, or a port; put paths before --listen")
}
