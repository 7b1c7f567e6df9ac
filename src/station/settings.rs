//! What `watch` is told, by flags and by its [configuration file](super::configuration).

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use super::watch_areas::WatchAreaSettings;
use crate::read::InputSettings;
use crate::read::engine::EngineSettings;
use crate::record::search::SearchSettings;

const USUAL_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 8080);

#[derive(Clone, Default)]
pub struct Settings {
    pub inputs: Vec<WatchedPath>,
    pub store: PathBuf,
    /// How long the station runs before it deletes a message.
    pub retention: Option<Duration>,
    /// The least time between writes to the store, unless the station is behind.
    pub commit_every: Duration,
    /// Whether stored messages are parsed again whenever the packs, the model, the lists or the home have changed.
    pub reparses: bool,
    pub watch_areas: Vec<WatchAreaSettings>,
    pub server: ServerSettings,
    pub search: SearchSettings,
    pub engine: EngineSettings,
    /// A TOML file with more settings and inputs.
    pub configuration: Option<PathBuf>,
    /// The keys that the file may not set, since the user has typed them as flags.
    pub typed_keys: Vec<String>,
}

/// A file that grows, or a folder where files are dropped.
#[derive(Clone, Default)]
pub struct WatchedPath {
    pub path: PathBuf,
    pub reading: InputSettings,
}

#[derive(Clone, Default)]
pub struct ServerSettings {
    pub listen: Option<SocketAddr>,
    pub token_file: Option<PathBuf>,
    pub write_token_file: Option<PathBuf>,
    pub tiles: Option<PathBuf>,
    pub allowed_hosts: Vec<String>,
}

/// Reads `IP:PORT`, an IP or a port.
pub fn address(spelling: &str) -> Result<SocketAddr, &'static str> {
    let spelling = spelling.replacen("localhost", "127.0.0.1", 1);
    (spelling.parse().ok())
        .or_else(|| Some(SocketAddr::new(spelling.parse().ok()?, USUAL_ADDRESS.port())))
        .or_else(|| Some(SocketAddr::new(USUAL_ADDRESS.ip(), spelling.parse().ok()?)))
        .ok_or("expected an address such as 0.0.0.0:8080, or a port; put paths before --listen")
}

#[cfg(test)]
mod tests {
    use super::address;

    #[test]
    fn an_address_may_lack_its_ip_or_its_port() {
        for (spelling, whole) in [
            ("localhost", "127.0.0.1:8080"),
            ("9000", "127.0.0.1:9000"),
            ("0.0.0.0", "0.0.0.0:8080"),
            ("[::1]:80", "[::1]:80"),
        ] {
            assert_eq!(address(spelling).unwrap().to_string(), whole);
        }
        assert!(address("pager.log").is_err());
    }
}
