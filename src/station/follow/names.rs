//! What a file's name says of it.

use std::path::Path;

use crate::read::InputFormat;

/// The ends of names under which programs keep what is not finished, and those of a store.
const PASSED_OVER: [&str; 13] = [
    "~",
    ".tmp",
    ".temp",
    ".part",
    ".partial",
    ".filepart",
    ".crdownload",
    ".swp",
    ".lock",
    ".gpkg",
    ".gpkg-wal",
    ".gpkg-shm",
    ".gpkg-lock",
];

pub fn is_passed_over(name: &str) -> bool {
    // Office marks an open file with another whose name starts so.
    name.starts_with('.')
        || name.starts_with("~$")
        || PASSED_OVER.iter().any(|end| name.to_ascii_lowercase().ends_with(end))
}

/// Without a count or a date at its end: "pager" for "pager-2025-03-01".
fn without_serial(name: &str) -> &str {
    let is_separator = |c| matches!(c, '.' | '-' | '_');
    let run = name.trim_end_matches(|c: char| c.is_ascii_digit() || is_separator(c) || c == ':' || c == 'T').len();
    let starts_serial = |&at: &usize| name[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let start = name[run..].match_indices(is_separator).map(|(at, _)| run + at).find(starts_serial);
    start.filter(|&start| start > 0).map_or(name, |start| &name[..start])
}

/// The name that it had before any rotation: "pager.log" for "pager.log.2.gz".
pub fn unrotated(name: &str) -> &str {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    [".old", ".bak"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or_else(|| without_serial(name))
}

/// Whether rotation has made `name` of `original`, which may itself end in a number.
pub fn is_rotation(name: &str, original: &str) -> bool {
    name.strip_prefix(original).is_some_and(|end| !end.is_empty() && unrotated(&format!("x{end}")) == "x")
}

/// The log that it may be a copy of: "pager.log" for "pager.1.log".
pub fn original(name: &str) -> Option<String> {
    let (stem, extension) = name.rsplit_once('.')?;
    Some(format!("{}.{extension}", without_serial(stem))).filter(|original| original != name)
}

pub fn is_log(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("log"))
}

pub fn tells_format(name: &str) -> bool {
    is_log(name) || name.rsplit_once('.').is_some_and(|(_, extension)| extension.parse::<InputFormat>().is_ok())
}

/// As ids and messages spell it. A mark of quotation would upset the log's redaction.
pub fn shown(path: &Path) -> String {
    path.display().to_string().replace(['"', '`', '<', '>'], "_")
}
