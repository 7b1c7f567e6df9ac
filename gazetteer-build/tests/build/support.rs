use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use toposift::{Engine, NameMatch, Place};
use zip::write::{SimpleFileOptions, ZipWriter};

/// A row of places from `id;name;alternates;lat;lon;class.code;country.admin1.admin2;population`.
pub fn row(short: &str) -> String {
    let [id, name, alternates, lat, lon, feature, region, population] = short.split(';').collect::<Vec<_>>()[..] else {
        panic!("{short}");
    };
    let feature = feature.replace('.', "\t");
    let region: Vec<_> = region.split('.').chain(["", ""]).collect();
    let (country, admin1, admin2) = (region[0], region[1], region[2]);
    format!(
        "{id}\t{name}\t{name}\t{alternates}\t{lat}\t{lon}\t{feature}\t{country}\t\t{admin1}\t{admin2}\t\t\t{population}\t\t\t\t\n"
    )
}

pub fn rows(short: &[&str]) -> String {
    short.iter().map(|short| row(short)).collect()
}

pub fn country_info(iso: &str, iso3: &str, name: &str, area: u32, languages: &str, id: u32) -> String {
    format!("{iso}\t{iso3}\t0\t\t{name}\t\t{area}\t0\tAF\t\t\t\t\t\t\t{languages}\t{id}\t\t\n")
}

pub fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A folder to build `out.pack` in.
pub struct Folder(TempDir);

pub struct Outcome {
    pub status: i32,
    pub report: String,
    pub errors: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Folder {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_toposift-gazetteer"));
        command.current_dir(self.0.path()).args(["build", "-o", "out.pack"]).args(arguments.split(' '));
        // No proxy may carry a test's requests off the machine, and no test may touch the user's cache.
        for proxy in ["http_proxy", "https_proxy", "all_proxy"] {
            command.env_remove(proxy).env_remove(proxy.to_uppercase());
        }
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { status: output.status.code().unwrap(), report: text(output.stdout), errors: text(output.stderr) }
    }

    pub fn build(&self, arguments: &str) -> Outcome {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, 0, "{}", outcome.errors);
        outcome
    }

    pub fn refuses(&self, arguments: &str, message: &str) {
        let outcome = self.run(arguments);
        assert!(outcome.status == 2 && outcome.errors.contains(message), "{arguments}: {}", outcome.errors);
    }

    pub fn pack(&self) -> Vec<u8> {
        std::fs::read(self.path("out.pack")).unwrap()
    }

    pub fn engine(&self) -> Engine {
        Engine::builder().without_world().gazetteer(self.path("out.pack")).build().unwrap()
    }

    /// The ids of all places in the pack, in order.
    pub fn ids(&self) -> Vec<u32> {
        let engine = self.engine();
        let places = engine.near(toposift::Point::new(0.0, 0.0).unwrap(), 10_000, |_| true);
        let mut ids: Vec<_> = places.iter().filter_map(|place| place.geonameid).collect();
        ids.sort();
        ids
    }
}

impl Outcome {
    /// The report's count for a label, which is 0 if it has no such line.
    pub fn count(&self, label: &str) -> u64 {
        let line = self.report.lines().find_map(|line| line.strip_suffix(label)?.strip_suffix("  "));
        line.map_or(0, |count| count.trim().replace(',', "").parse().unwrap())
    }
}

/// The places that have this very name, likeliest first.
pub fn named<'e>(engine: &'e Engine, name: &str) -> Vec<Place<'e>> {
    engine.lookup(name).into_iter().filter(|found| found.1 == NameMatch::Exact).map(|found| found.0).collect()
}

pub fn ids_named(engine: &Engine, name: &str) -> Vec<u32> {
    named(engine, name).iter().map(|place| place.geonameid.unwrap_or(0)).collect()
}
