//! The table of output formats. A new one is a file beside this one, and a row here.

use super::area_columns::AreaColumns;
use super::counts::{Counter, Counts};
use super::map::{Drawn, Map};
use super::rows::{Grid, Rows};
use super::{Output, OutputSettings, cot, csv, geojson, html, jsonl, kml, postcard, table};
use crate::engine::Engine;
use crate::record::Detail;
use crate::record::choices::choices;

type NewOutput = for<'e> fn(&'e Engine, Detail, &OutputSettings) -> Box<dyn Output + 'e>;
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
fn new_xlsx() -> Box<dyn Grid> {
    Box::new(super::xlsx::Xlsx::new())
}

#[cfg(not(feature = "office"))]
fn new_xlsx() -> Box<dyn Grid> {
    unreachable!("OutputSettings::format refuses it")
}

fn new_csv(settings: &OutputSettings) -> Box<dyn Grid> {
    Box::new(csv::Csv::new(settings.csv_delimiter(), settings.csv_bom))
}

fn columns(settings: &OutputSettings) -> AreaColumns {
    AreaColumns::of(&settings.area_levels)
}

choices! {
    pub enum OutputFormat: Row {
        Table => Row::new(
            "table",
            &["txt"],
            "A row for each mention, for people",
            Writes::Mentions(|_, _, _| Box::<table::Table>::default()),
        ),
        Jsonl => Row::new(
            "jsonl",
            &["ndjson"],
            "A JSON object for each record, for programs",
            Writes::Either(|_, _, _| Box::<jsonl::JsonLines>::default(), |_| Box::<jsonl::DecodedLines>::default()),
        ),
        Geojson => Row::new(
            "geojson",
            &["json"],
            "A point for each mention, for QGIS and web maps",
            Writes::Markers(|settings| Box::new(geojson::GeoJson::new(columns(settings)))),
        ),
        Csv => Row::new(
            "csv",
            &["tsv"],
            "A row for each mention; for CSV input, the input's rows with their main place",
            Writes::Markers(|settings| Box::new(Rows::new(new_csv(settings), columns(settings)))),
        ),
        Xlsx => Row {
            is_binary: true,
            ..Row::new("xlsx", &[], "The same as csv, as an Excel workbook", Writes::Markers(|settings| Box::new(Rows::new(new_xlsx(), columns(settings)))))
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
            Writes::Mentions(|engine, detail, settings| Box::new(html::Html::new(engine, detail, settings))),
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
        if let Some(counts) = Counter::new(engine, settings).and_then(|counter| self.counts(counter, settings)) {
            return Box::new(counts);
        }
        match self.row().writes {
            Writes::Mentions(output) | Writes::Either(output, _) => output(engine, detail, settings),
            Writes::Markers(map) => Box::new(Drawn(map(settings), detail)),
        }
    }

    pub fn holds_counts(self) -> bool {
        !matches!(self, OutputFormat::Kml | OutputFormat::Cot | OutputFormat::Postcard)
    }

    /// `None` for the map page too, which has the counts beside the records.
    fn counts<'e>(self, counter: Counter<'e>, settings: &OutputSettings) -> Option<Counts<'e>> {
        match self {
            OutputFormat::Table => Some(Counts::Table(counter)),
            OutputFormat::Jsonl => Some(Counts::JsonLines(counter)),
            OutputFormat::Geojson => Some(Counts::GeoJson(counter)),
            OutputFormat::Csv => Some(Counts::Cells(counter, new_csv(settings))),
            OutputFormat::Xlsx => Some(Counts::Cells(counter, new_xlsx())),
            _ => None,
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
