//! Country codes go in, and the paths of GeoNames' files in a cache come out. A download resumes where it broke off.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use ureq::Agent;

use crate::progress::{Progress, warn};
use crate::{filter, input, output};

const TABLES: [&str; 4] = ["countryInfo.txt", "admin1CodesASCII.txt", "admin2Codes.txt", "hierarchy.zip"];
/// allCountries.zip has about 400 MB.
const MAX_FILE_BYTES: u64 = 8 << 30;
const TIMEOUT: Duration = Duration::from_secs(60);
/// The pauses between attempts that get no further than an earlier one.
const PAUSES: [Duration; 3] = [Duration::from_millis(200), Duration::from_secs(1), Duration::from_secs(3)];

#[derive(Args)]
#[command(next_help_heading = "Downloading")]
pub struct Download {
    /// First fetch these countries (ISO codes: NP,HT) or `all`, with their alternate names and the code tables
    #[arg(long, value_name = "CODES", value_delimiter = ',', value_parser = country_or_all)]
    download: Vec<String>,
    /// Fetch from this copy of GeoNames' dump folder
    #[arg(long, value_name = "URL", requires = "download", value_parser = url)]
    #[arg(default_value = "https://download.geonames.org/export/dump")]
    mirror: String,
    /// Keep the downloads here, and use what is here already [default: toposift/geonames in your cache folder]
    #[arg(long, value_name = "FOLDER", requires = "download")]
    cache: Option<PathBuf>,
}

fn country_or_all(text: &str) -> Result<String, &'static str> {
    if text.eq_ignore_ascii_case("all") { Ok("all".into()) } else { filter::country(text) }
}

fn url(text: &str) -> Result<String, &'static str> {
    let is_web = text.starts_with("http://") || text.starts_with("https://");
    is_web.then(|| text.trim_end_matches('/').into()).ok_or("expected a URL that starts with http:// or https://")
}

enum Failure {
    /// Another attempt may succeed.
    Temporary(anyhow::Error),
    Permanent(anyhow::Error),
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Failure {
        Failure::Permanent(error.into())
    }
}

impl Download {
    pub fn is_given(&self) -> bool {
        !self.download.is_empty()
    }

    /// The cached files, after fetching those that are missing.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        if self.download.is_empty() {
            return Ok(Vec::new());
        }
        let cache = self.cache.clone().or_else(default_cache).context("found no home folder; pass --cache")?;
        // This fails only if a provider is installed already.
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, which public files do not need")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let agent: Agent = Agent::config_builder()
            .http_status_as_error(false)
            .user_agent(concat!("toposift-gazetteer/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(TIMEOUT))
            .timeout_per_read(Some(TIMEOUT))
            .build()
            .into();
        let fetch = |name: String| {
            let (url, path) = (format!("{}/{name}", self.mirror), cache.join(name));
            fetch(&agent, &url, &path).with_context(|| format!("cannot download {url} to {}", path.display()))?;
            Ok(path)
        };
        self.names().into_iter().map(fetch).collect()
    }

    fn names(&self) -> Vec<String> {
        let mut codes = self.download.clone();
        codes.sort();
        codes.dedup();
        let mut names: Vec<String> = if codes.iter().any(|code| code == "all") {
            vec!["allCountries.zip".into(), "alternateNamesV2.zip".into()]
        } else {
            codes.iter().flat_map(|code| [format!("{code}.zip"), format!("alternatenames/{code}.zip")]).collect()
        };
        names.extend(TABLES.map(String::from));
        names
    }
}

fn default_cache() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
    Some(folder.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("toposift").join("geonames"))
}

fn fetch(agent: &Agent, url: &str, path: &Path) -> Result<()> {
    if let Ok(cached) = path.metadata() {
        let days = cached.modified()?.elapsed().unwrap_or_default().as_secs() / 86_400;
        warn(format_args!("Using {} (age in days: {days}; delete it to fetch it anew)", path.display()));
        return Ok(());
    }
    fs::create_dir_all(output::folder_of(path))?;
    let (part_path, version_path) = (path.with_added_extension("part"), path.with_added_extension("version"));
    let part = File::options().create(true).write(true).truncate(false).open(&part_path)?;
    // A file system without locks is no reason to stop.
    ensure!(!matches!(part.try_lock(), Err(TryLockError::WouldBlock)), "another build is downloading it");
    warn(format_args!("Fetching {url}"));
    let (mut pauses, mut farthest) = (PAUSES.iter(), part.metadata()?.len());
    while let Err(failure) = attempt(agent, url, &part, &version_path) {
        let len = part.metadata()?.len();
        if len > farthest {
            (pauses, farthest) = (PAUSES.iter(), len);
        }
        match (failure, pauses.next()) {
            (Failure::Temporary(_), Some(&pause)) => std::thread::sleep(pause),
            (Failure::Temporary(error), None) if len > 0 => return Err(anyhow!("{error}; run again to resume")),
            (Failure::Temporary(error) | Failure::Permanent(error), _) => return Err(error),
        }
    }
    let _ = fs::remove_file(version_path);
    let _ = part.unlock();
    // A captive portal answers every request with its own page, which must not stay in the cache.
    if let Err(error) = input::check(&part_path) {
        fs::remove_file(part_path)?;
        return Err(error.context("the server sent something else, or a damaged file"));
    }
    Ok(output::publish(&part, &part_path, path)?)
}

/// Appends the rest of the file to `part`, or starts over if the server's file is no longer the one that it began with.
fn attempt(agent: &Agent, url: &str, mut part: &File, version_path: &Path) -> Result<(), Failure> {
    let mut len = part.metadata()?.len();
    let mut request = agent.get(url);
    if let Some(version) = fs::read_to_string(version_path).ok().filter(|version| len > 0 && !version.is_empty()) {
        request = request.header("Range", format!("bytes={len}-")).header("If-Range", version);
    }
    let response = request.call().map_err(|error| Failure::Temporary(error.into()))?;
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
    let refusal = anyhow!("the server answered {}", response.status());
    let mut total = response.body().content_length();
    match response.status().as_u16() {
        200 => {
            part.set_len(0)?;
            len = 0;
            // A weak tag does not promise the same bytes, so it cannot resume.
            let version = header("etag").filter(|tag| !tag.starts_with("W/")).or_else(|| header("last-modified"));
            fs::write(version_path, version.unwrap_or_default())?;
        }
        206 if let Some(range) =
            header("content-range").filter(|range| range.starts_with(&format!("bytes {len}-"))) =>
        {
            total = range.rsplit('/').next().and_then(|total| total.parse().ok());
        }
        206 | 416 => {
            part.set_len(0)?;
            return Err(Failure::Temporary(refusal));
        }
        408 | 429 | 500.. => return Err(Failure::Temporary(refusal)),
        _ => return Err(Failure::Permanent(refusal)),
    }
    let mut progress = Progress::new("Downloading".into(), "bytes", total);
    progress.advance(part.seek(SeekFrom::Start(len))?);
    let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; 64 << 10]);
    loop {
        if total.unwrap_or(0).max(len) > MAX_FILE_BYTES {
            return Err(Failure::Permanent(anyhow!("it is larger than the limit of 8 GiB")));
        }
        match body.read(&mut buffer).map_err(|error| Failure::Temporary(error.into()))? {
            0 if total.is_some_and(|total| len < total) => return Err(Failure::Temporary(anyhow!("it ended early"))),
            0 => return Ok(()),
            read => {
                part.write_all(&buffer[..read])?;
                progress.advance(read as u64);
                len += read as u64;
            }
        }
    }
}
