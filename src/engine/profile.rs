//! Firmware profiles, which say what a board can afford: a name or a TOML file goes in, and checked limits come out.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::Capacities;

const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 65_536;
/// The most threads that a profile or a flag may ask for.
pub const MAX_THREADS: u16 = 1024;

macro_rules! built_in {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../firmware-profiles/", $name, ".toml")))),*] };
}
const BUILT_IN: [(&str, &str); 5] = built_in!("pi-zero", "pi-2", "pi-zero-2w", "pi-4", "pi-5");

/// The name and the text of the profile that `firmware-profiles/build` made this program for.
const OF_THIS_BUILD: Option<(&str, &str)> =
    match (option_env!("TOPOSIFT_BOARD_NAME"), option_env!("TOPOSIFT_BOARD_PROFILE")) {
        (Some(name), Some(text)) => Some((name, text)),
        _ => None,
    };

/// The part of a profile that counts at run time.
#[derive(Clone, Debug)]
pub struct Profile {
    /// Its name, or its file as that was given.
    pub name: String,
    /// How many threads parse. Zero means one for each core.
    pub threads: u16,
    /// The bytes of anonymous memory that parsing on those threads may take.
    pub memory_budget: u64,
    /// The bytes of packs that the board has room for, beside the built-in one.
    pub gazetteer_budget: u64,
    /// What each parser holds at a time.
    pub capacities: Capacities,
}

impl Profile {
    /// The built-in profile of that name, or else the one in that file.
    pub fn load(name_or_file: &str) -> Result<Profile, String> {
        let known = || OF_THIS_BUILD.into_iter().chain(BUILT_IN);
        if let Some((name, text)) = known().find(|&(name, _)| name == name_or_file) {
            return Profile::parse(name, text);
        }
        match read(Path::new(name_or_file)) {
            Ok(text) => Profile::parse(name_or_file, &text),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(format!("it is neither a file nor one of {}", BUILT_IN.map(|(name, _)| name).join(", ")))
            }
            Err(error) => Err(error.to_string()),
        }
    }

    /// The file that it was read from, unless it is built in.
    pub fn file(&self) -> Option<&Path> {
        let is_built_in = OF_THIS_BUILD.into_iter().chain(BUILT_IN).any(|(name, _)| name == self.name);
        (!is_built_in).then(|| Path::new(&self.name))
    }

    /// The name of the board that this program was built for, if there is one.
    pub fn of_this_build() -> Option<&'static str> {
        OF_THIS_BUILD.map(|(name, _)| name)
    }

    fn parse(name: &str, text: &str) -> Result<Profile, String> {
        let locate = |error: toml::de::Error| match error.span().filter(|span| span.end > 0) {
            Some(span) => {
                let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
                format!("line {line}: {}", error.message())
            }
            None => error.message().to_owned(),
        };
        // First, since a later format may have keys that this one does not know.
        match toml::from_str::<Versioned>(text).map_err(locate)?.format_version {
            Some(FORMAT_VERSION) | None => {}
            Some(other) => {
                return Err(format!("its format_version is {other}, and this release reads {FORMAT_VERSION}"));
            }
        }
        let Stored { threads, memory_budget, gazetteer_budget, capacities, .. } =
            toml::from_str(text).map_err(locate)?;
        if threads > MAX_THREADS {
            return Err(format!("threads is {threads}, and the most is {MAX_THREADS}"));
        }
        let usual = Capacities::default();
        let capacities = Capacities {
            cached_words: capacities.cached_words.unwrap_or(usual.cached_words),
            block_tokens: capacities.block_tokens.unwrap_or(usual.block_tokens),
            namesakes: capacities.namesakes.unwrap_or(usual.namesakes),
        };
        capacities.check().map_err(|error| format!("[capacities]: {error}"))?;
        Ok(Profile { name: name.into(), threads, memory_budget, gazetteer_budget, capacities })
    }
}

fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {MAX_FILE_BYTES} bytes")));
    }
    String::from_utf8(bytes).map_err(|_| io::Error::other("it is not in UTF-8, which TOML must be"))
}

#[derive(Deserialize)]
struct Versioned {
    format_version: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "these keys are only checked here")]
struct Stored {
    format_version: u32,
    threads: u16,
    #[serde(deserialize_with = "stored_size")]
    memory_budget: u64,
    #[serde(deserialize_with = "stored_size")]
    gazetteer_budget: u64,
    #[serde(default)]
    capacities: StoredCapacities,
    build: Option<StoredBuild>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCapacities {
    cached_words: Option<usize>,
    block_tokens: Option<usize>,
    namesakes: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "`firmware-profiles/build` reads these")]
struct StoredBuild {
    target: Option<IgnoredAny>,
    cpu_flags: Option<IgnoredAny>,
    emulator_cpu: Option<IgnoredAny>,
    emulator_env: Option<IgnoredAny>,
}

fn stored_size<'de, D: Deserializer<'de>>(stored: D) -> Result<u64, D::Error> {
    let text = String::deserialize(stored).map_err(|_| D::Error::custom("expected a size in quotes, as \"20MB\""))?;
    size(&text).map_err(D::Error::custom)
}

/// The bytes in a size such as "20MB".
pub fn size(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a size such as 500kB, 20MB or 16MiB";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit: u64 = match unit.trim().to_ascii_lowercase().as_str() {
        "" | "b" => 1,
        "k" | "kb" => 1000,
        "m" | "mb" => 1_000_000,
        "g" | "gb" => 1_000_000_000,
        "kib" => 1 << 10,
        "mib" => 1 << 20,
        "gib" => 1 << 30,
        _ => return Err(EXPECTED),
    };
    let number = number.trim().parse().ok().filter(|&number: &f64| number > 0.0).ok_or(EXPECTED)?;
    Ok((number * unit as f64) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_decimal_or_binary_and_above_zero() {
        assert_eq!(["500", "1.5 kB", "20mb", "16MiB"].map(size), [500, 1500, 20_000_000, 16 << 20].map(Ok));
        assert!(["", "0", "-1MB", "MB", "5 bits"].into_iter().all(|text| size(text).is_err()));
    }
}
