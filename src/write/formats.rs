//! The table of output formats. A new one is a file beside this one, and a row here.

use super::map::{Drawn, Map};
use super::rows::Rows;
use super::{Output, OutputSettings, cot, csv, geojson, html, jsonl, kml, postcard, table};
use crate::engine::Engine;
use crate::record::Detail;
use crate::record::choices::choices;

type NewOutput = for<'e> fn(&'e Engine, Detail) -> Box<dyn Output + 'e>;
type NewMap = fn(&OutputSettings) -> Box<dyn Map>;

/// What a format is written from.
enum Writes {
    /// Whole mentions, which `decode` does not have.
    Mentions(NewOutput),
    /// Only the points that belong on a map.
    Markers(NewMap),
    /// Whole mentions where there are any, and else markers.
    Either(NewOutput, NewMap),
}

pub struct Row {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// Those that pick it, beside its name.
    extensions: &'static [&'static str],
    pub help: &'static str,
    /// Such a format is never written to a terminal.
    pub is_binary: bool,
    writes: Writes,
}

impl Row {
    const fn new(name: &'static str, extensions: &'static [&'static str], help: &'static str, writes: Writes) -> Row {
        Row { name, aliases: &[], extensions, help, is_binary: false, writes }
    }
}

#[cfg(feature = "office")]
fn new_xlsx(_: &OutputSettings) -> Box<dyn Map> {
    Box::new(Rows::new(super::xlsx::Xlsx::new()))
}

#[cfg(not(feature = "office"))]
fn new_xlsx(_: &OutputSettings) -> Box<dyn Map> {
    unreachable!("OutputSettings::format refuses it")
}

choices! {
    pub enum OutputFormat: Row {
        Table => Row::new(
            "table",
            &["txt"],
            "A row for each mention, for people",
            Writes::Mentions(|_, _| Box::<table::Table>::default()),
        ),
        Jsonl => Row::new(
            "jsonl",
            &["ndjson"],
            "A JSON object for each record, for programs",
            Writes::Either(|_, _| Box::<jsonl::JsonLines>::default(), |_| Box::<jsonl::DecodedLines>::default()),
        ),
        Geojson => Row::new(
            "geojson",
            &["json"],
            "A point for each mention, for QGIS and web maps",
            Writes::Markers(|_| Box::<geojson::GeoJson>::default()),
        ),
        Csv => Row::new(
            "csv",
            &["tsv"],
            "A row for each mention; for CSV input, the input's rows with their main place",
            Writes::Markers(|settings| Box::new(Rows::new(csv::Csv::new(settings.csv_delimiter(), settings.csv_bom)))),
        ),
        Xlsx => Row {
            is_binary: true,
            ..Row::new("xlsx", &[], "The same as csv, as an Excel workbook", Writes::Markers(new_xlsx))
        },
        Kml => Row::new(
            "kml",
            &[],
            "A pin for each place, for Google Earth and phone maps",
            Writes::Markers(|_| Box::<kml::Kml>::default()),
        ),
        Cot => Row::new(
            "cot",
            &[],
            "A Cursor-on-Target event for each place, for ATAK",
            Writes::Markers(|_| Box::<cot::CursorOnTarget>::default()),
        ),
        Postcard => Row {
            is_binary: true,
            ..Row::new(
                "postcard",
                &[],
                "Small binary frames for LoRa links, which `toposift decode` reads",
                Writes::Markers(|_| Box::<postcard::Postcard>::default()),
            )
        },
        Html => Row::new(
            "html",
            &["htm"],
            "One page with a map, which needs no network",
            Writes::Mentions(|engine, detail| Box::new(html::Html::new(engine, detail))),
        ),
    }
}

impl OutputFormat {
    /// `extension` is in lower case.
    pub fn of_extension(extension: &str) -> Option<OutputFormat> {
        let by_extension = OutputFormat::ALL.iter().find(|format| format.row().extensions.contains(&extension));
        by_extension.copied().or_else(|| extension.parse().ok())
    }

    pub fn writer<'e>(self, engine: &'e Engine, detail: Detail, settings: &OutputSettings) -> Box<dyn Output + 'e> {
        match self.row().writes {
            Writes::Mentions(output) | Writes::Either(output, _) => output(engine, detail),
            Writes::Markers(map) => Box::new(Drawn(map(settings), detail)),
        }
    }

    /// Whether it draws points, which a later record may have to take back.
    pub fn draws_markers(self) -> bool {
        matches!(self.row().writes, Writes::Markers(_))
    }

    /// `None` for a format that needs more than markers.
    pub fn map(self, settings: &OutputSettings) -> Option<Box<dyn Map>> {
        match self.row().writes {
            Writes::Markers(map) | Writes::Either(_, map) => Some(map(settings)),
            Writes::Mentions(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_row_hides_another() {
        for &format in OutputFormat::ALL {
            let Row { name, aliases, extensions, .. } = format.row();
            for extension in [name].into_iter().chain(*aliases).chain(*extensions) {
                assert_eq!(OutputFormat::of_extension(extension), Some(format), "{extension}");
            }
        }
    }
}
