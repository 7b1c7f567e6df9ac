//! Tells a list's format by its opening, or else by its extension.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::read::lines::decoded;

const OPENING_BYTES: u64 = 1024;
const XML_OPENINGS: [&str; 4] = ["<?xml", "<!--", "<kml", "<gpx"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Table,
    GeoJson,
    /// KML or GPX.
    Xml,
    Kmz,
    Spreadsheet,
}

impl Format {
    pub fn of(path: &Path) -> Format {
        opening(path).and_then(|opening| Format::of_opening(&opening)).unwrap_or_else(|| Format::of_extension(path))
    }

    /// A table's title may start with a bracket too, so more than that is needed.
    fn of_opening(opening: &str) -> Option<Format> {
        let opening = opening.trim_start();
        if opening.strip_prefix('{').is_some_and(|members| members.trim_start().starts_with('"')) {
            return Some(Format::GeoJson);
        }
        XML_OPENINGS.iter().any(|start| opening.starts_with(start)).then_some(Format::Xml)
    }

    fn of_extension(path: &Path) -> Format {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("geojson" | "geojsonl" | "json") => Format::GeoJson,
            Some("kml" | "gpx") => Format::Xml,
            Some("kmz") => Format::Kmz,
            Some("xlsx" | "xlsm" | "xls" | "ods") => Format::Spreadsheet,
            _ => Format::Table,
        }
    }
}

/// `None` for a pipe, which can be read only once, and for a file that cannot be read: its reader says why.
fn opening(path: &Path) -> Option<String> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let mut bytes = Vec::new();
    decoded(file, None).take(OPENING_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}
