//! Cuts files and streams into records.

mod cap;
pub mod degrees;
mod element;
mod feed;
pub mod files;
mod georss;
mod html;
pub mod json;
mod json_document;
pub mod json_value;
pub mod lines;
pub mod places;
mod plain;
mod rows;
pub mod table;
mod xml;

use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use encoding_rs::Encoding;

pub use crate::record::{Alert, Receipt, Record, time};

use lines::{Decoded, Lines, decoded};

/// Of JSON values and XML elements.
const MAX_DEPTH: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum InputFormat {
    /// The whole file is one record
    Text,
    /// Each line is a record
    Lines,
    /// Each line is a JSON object
    #[value(alias = "ndjson")]
    Jsonl,
    /// A JSON object, an array of objects, or a GeoJSON feature collection
    #[value(alias = "geojson")]
    Json,
    /// A table with a header, separated by commas, semicolons, tabs or bars
    #[value(alias = "ssv")]
    Csv,
    /// The same as csv
    #[value(alias = "tab")]
    Tsv,
    /// Common Alerting Protocol 1.1 or 1.2
    #[value(alias = "xml")]
    Cap,
    /// An RSS feed
    #[value(alias = "rdf")]
    Rss,
    /// An Atom feed, which may hold CAP alerts
    Atom,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArguments {
    /// How the input is cut into records [default: by the extension or the XML root; else text, or lines for a stream]
    #[arg(long, value_enum, value_name = "FORMAT", ignore_case = true)]
    input_format: Option<InputFormat>,
    /// The JSON fields (payload.text) or CSV columns (name or HXL tag) to parse; may be repeated [default: text]
    #[arg(long, value_name = "NAME")]
    text_field: Vec<String>,
    /// The JSON field or CSV column that identifies a record [default: id, else the file and line]
    #[arg(long, value_name = "NAME")]
    id_field: Option<String>,
    /// The JSON field or CSV column with a record's time [default: time, timestamp, date or the like]
    #[arg(long, value_name = "NAME")]
    time_field: Option<String>,
    /// The encoding of input with no byte-order mark, such as windows-1252 [default: XML's declaration, else utf-8]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Take the text for HTML and parse only its words, as is always done for the bodies of feeds
    #[arg(long)]
    strip_html: bool,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    let known = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    (known(label).or_else(|| known(&label.replace(['-', '_'], ""))))
        .ok_or("expected a label such as utf-8, windows-1252, iso-8859-2, utf-16le or shift_jis")
}

/// The fields and columns that are read without being named, likeliest first.
const TIME_FIELDS: &[&str] = &["time", "timestamp", "sent", "created_at", "datetime", "date", "_submission_time"];
const MSG_TYPE_FIELDS: &[&str] = &["msgType", "msg_type", "messageType"];
const LINK_FIELDS: &[&str] = &["link", "url"];
const LAT_FIELDS: &[&str] = &["lat", "latitude"];
const LON_FIELDS: &[&str] = &["lon", "lng", "long", "longitude"];

type Records = Box<dyn Iterator<Item = Result<Record>>>;

/// The records of one input. An error is one skipped record, and names its file and line.
pub struct Source {
    records: Records,
    strips_html: bool,
    /// A feed gives its items again each time that it is fetched.
    pub is_feed: bool,
    /// The line on which a table's header ends.
    #[cfg_attr(not(feature = "station"), allow(dead_code))]
    pub header_lines: u64,
}

impl Source {
    /// `path` only names the input and tells its format. Where nothing tells, the format is `usual`.
    pub fn new(
        path: &Path,
        mut bytes: impl Read + 'static,
        usual: InputFormat,
        arguments: &InputArguments,
    ) -> Result<Source> {
        let name = path.display().to_string();
        // One read, since a stream may have no more to give yet.
        let mut head = vec![0; 1024];
        let length = bytes.read(&mut head).context(name.clone())?;
        head.truncate(length);
        let (format, encoding) = arguments.recognise(path, &head).context(name)?;
        Source::of(path, decoded(Cursor::new(head).chain(bytes), encoding), format.unwrap_or(usual), 0, arguments)
    }

    /// For text in a known format, which may be a later part of its file.
    pub fn of(
        path: &Path,
        text: Decoded,
        format: InputFormat,
        lines_before: u64,
        arguments: &InputArguments,
    ) -> Result<Source> {
        let name = path.display().to_string();
        let lines = |text| Lines::new(name.clone(), text).after(lines_before);
        let (mut is_feed, mut header_lines) = (false, 0);
        let records: Records = match format {
            InputFormat::Text => Box::new(std::iter::once(plain::whole(path, text))),
            InputFormat::Lines => Box::new(plain::lines(lines(text))),
            InputFormat::Jsonl => Box::new(json::Objects::new(name.clone(), lines(text), arguments)),
            InputFormat::Json => {
                let document = json_document::Document::new(plain::read_all(&name, text, json_document::MAX_MIB)?);
                Box::new(json::Objects::new(name, document, arguments))
            }
            InputFormat::Csv | InputFormat::Tsv => {
                let rows;
                (rows, header_lines) = rows::records(lines(text), arguments)?;
                Box::new(rows)
            }
            InputFormat::Cap | InputFormat::Rss | InputFormat::Atom => {
                let elements = xml::Elements::new(name.clone(), text)?;
                is_feed = elements.is_feed();
                Box::new(elements.flat_map(move |element| match element {
                    Ok(element) => feed::records(&name, &element),
                    Err(error) => vec![Err(error)],
                }))
            }
        };
        Ok(Source { records, strips_html: arguments.strip_html, is_feed, header_lines })
    }
}

impl Iterator for Source {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        let record = self.records.next()?;
        Some(record.map(|record| match self.strips_html {
            true => Record { text: html::words(&record.text), ..record },
            false => record,
        }))
    }
}

impl InputArguments {
    /// The format and the encoding of an input that opens with `head`, as far as anything tells them.
    pub fn recognise(&self, path: &Path, head: &[u8]) -> Result<(Option<InputFormat>, Option<&'static Encoding>)> {
        let (opening, ..) = self.encoding.unwrap_or(encoding_rs::UTF_8).decode(head);
        check_is_text(head, &opening)?;
        let encoding = match self.encoding {
            None => xml::declared_encoding(opening.trim_start())?,
            named => named,
        };
        Ok((self.format(path, opening.trim_start()), encoding))
    }

    fn format(&self, path: &Path, opening: &str) -> Option<InputFormat> {
        let extension = path.extension().and_then(|extension| InputFormat::from_str(extension.to_str()?, true).ok());
        // An array saved under the name of JSON Lines.
        let is_array = opening.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
        let extension =
            extension.map(|format| if format == InputFormat::Jsonl && is_array { InputFormat::Json } else { format });
        // JSON with the usual field would otherwise be parsed as its source code, and lose its ids and statuses.
        let is_json = is_array || opening.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        let has_fields = !self.text_field.is_empty() || is_json && opening.contains("\"text\"");
        self.input_format.or(extension).or(match opening.chars().next() {
            _ if xml::is_opening(opening) => Some(InputFormat::Cap),
            Some('{') if has_fields && opening.lines().next().is_none_or(|line| line.trim() != "{") => {
                Some(InputFormat::Jsonl)
            }
            Some('{' | '[') if has_fields => Some(InputFormat::Json),
            Some(_) if has_fields => Some(InputFormat::Csv),
            _ => None,
        })
    }
}

/// These would otherwise pass for text that names no places, or be blamed on their encoding.
fn check_is_text(head: &[u8], opening: &str) -> Result<()> {
    let is_old_office = head.starts_with(b"\xd0\xcf\x11\xe0\xa1\xb1");
    if head.starts_with(b"PK\x03\x04") || is_old_office {
        bail!("this is a spreadsheet, a document or a zip archive; save it as CSV or plain text");
    }
    ensure!(!opening.starts_with("%PDF-"), "this is a PDF; extract its text first, as with pdftotext");
    ensure!(!head.starts_with(b"\x1f\x8b\x08"), "this is compressed; pipe it through zcat");
    let lone_zeros = opening.split('\0').filter(|between| between.chars().count() == 1).count();
    ensure!(
        lone_zeros < 4 || lone_zeros * 3 < opening.chars().count(),
        "every other byte is zero; name its encoding with --encoding, such as utf-16le"
    );
    Ok(())
}
