//! The table of input formats. A new one is a file beside this one, and a row here.

use super::source::{Input, Source};
use super::{Error, feed, json, json_document, plain, rows};
use crate::record::choices::choices;

/// Its error is for an input that cannot be read at all.
type Open = fn(Input) -> Result<Source, Error>;

pub struct Row {
    /// This and the aliases are also the extensions that pick it.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub help: &'static str,
    /// Only text has an encoding, and is refused if it opens as an archive or a PDF does.
    pub is_text: bool,
    pub(super) open: Open,
}

impl Row {
    const fn text(name: &'static str, aliases: &'static [&'static str], help: &'static str, open: Open) -> Row {
        Row { name, aliases, help, is_text: true, open }
    }
}

choices! {
    pub enum InputFormat: Row {
        Text => Row::text("text", &[], "The whole file is one record", plain::open_whole),
        Lines => Row::text("lines", &[], "Each line is a record", plain::open_lines),
        Jsonl => Row::text("jsonl", &["ndjson"], "Each line is a JSON object", json::open),
        Json => Row::text(
            "json",
            &["geojson"],
            "A JSON object, an array of objects, or a GeoJSON feature collection",
            json_document::open,
        ),
        Csv => Row::text(
            "csv",
            &["ssv"],
            "A table with a header, separated by commas, semicolons, tabs or bars",
            rows::open,
        ),
        Tsv => Row::text("tsv", &["tab"], "The same as csv", rows::open),
        Cap => Row::text("cap", &["xml"], "Common Alerting Protocol 1.1 or 1.2", feed::open),
        Rss => Row::text("rss", &["rdf"], "An RSS feed", feed::open),
        Atom => Row::text("atom", &[], "An Atom feed, which may hold CAP alerts", feed::open),
    }
}
