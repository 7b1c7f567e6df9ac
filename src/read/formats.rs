//! The table of input formats. A new one is a file beside this one, and a row here.
//!
//! The row gives it its flag value, help, completions and extensions, in every command that reads records.

use super::source::{Input, Source};
use super::{Error, chat, csv, json, plain, xml};
use crate::record::choices::choices;

/// Its error is for an input that cannot be read at all.
type Open = fn(Input) -> Result<Source, Error>;

#[cfg(feature = "office")]
use super::office::open as open_office;

#[cfg(not(feature = "office"))]
fn open_office(input: Input) -> Result<Source, Error> {
    Err(Error::in_file(input.name(), super::settings::NotText::OfficeLeftOut))
}

pub struct Row {
    /// This and the aliases are also the extensions that pick it.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub help: &'static str,
    /// Only text has an encoding, and is refused if it opens as an archive or a PDF does.
    pub is_text: bool,
    /// Whether each document in it declares an encoding, which its reader then finds.
    pub declares_encoding: bool,
    pub(super) open: Open,
}

impl Row {
    const fn text(name: &'static str, aliases: &'static [&'static str], help: &'static str, open: Open) -> Row {
        Row { name, aliases, help, is_text: true, declares_encoding: false, open }
    }

    /// The content tells these formats apart, so they share a reader.
    const fn office(name: &'static str, aliases: &'static [&'static str], help: &'static str) -> Row {
        Row { is_text: false, ..Row::text(name, aliases, help, open_office) }
    }

    /// The root element tells these formats apart, so they share a reader.
    const fn xml(name: &'static str, aliases: &'static [&'static str], help: &'static str) -> Row {
        Row { declares_encoding: true, ..Row::text(name, aliases, help, xml::open) }
    }
}

choices! {
    pub enum InputFormat: Row {
        Text => Row::text("text", &[], "The whole file is one record", plain::open_whole),
        Lines => Row::text("lines", &[], "Each line is a record", plain::open_lines),
        Jsonl => Row::text("jsonl", &["ndjson"], "Each line is a JSON object", json::open_lines),
        Json => Row::text(
            "json",
            &["geojson"],
            "A JSON object, an array of objects, or a GeoJSON feature collection",
            json::open_document,
        ),
        Csv => Row::text(
            "csv",
            &["ssv"],
            "A table with a header, separated by commas, semicolons, tabs or bars",
            csv::open,
        ),
        Tsv => Row::text("tsv", &["tab"], "The same as csv", csv::open),
        Cap => Row::xml("cap", &["xml", "edxl"], "Common Alerting Protocol 1.1 or 1.2, also in an EDXL-DE envelope"),
        Rss => Row::xml("rss", &["rdf"], "An RSS feed"),
        Atom => Row::xml("atom", &[], "An Atom feed, which may hold CAP alerts"),
        Xlsx => Row::office("xlsx", &["xlsm"], "An Excel workbook; each row below the header is a record"),
        Xls => Row::office("xls", &[], "The same, from Excel 2003 or earlier"),
        Ods => Row::office("ods", &[], "The same, from LibreOffice"),
        Docx => Row::office("docx", &[], "A Word document, which is one record"),
        Whatsapp => Row::text("whatsapp", &[], "WhatsApp's export of a chat", chat::whatsapp::open),
        Telegram => Row::text("telegram", &[], "Telegram's export as JSON", chat::telegram::open),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_row_hides_another() {
        for &format in InputFormat::ALL {
            for name in [&format.row().name].into_iter().chain(format.row().aliases) {
                assert_eq!(name.to_uppercase().parse().ok(), Some(format), "{name}");
            }
        }
    }
}
