//! Reads all input once, and then hands out its places in order of id, each with its names.

use std::path::Path;

use anyhow::{Result, anyhow};
use toposift_packs::{PointSource, Row};

use crate::boundaries::Boundaries;
use crate::filter::{Filter, REASONS};
use crate::input::{AlternateRow, Feature, Format, PlaceRow, Source};
use crate::names::{NOT_A_NAME, Names};
use crate::namesakes::Namesakes;
use crate::osm::Extract;
use crate::progress::Progress;
use crate::prominence;
use crate::report::Report;
use crate::spill::{Sorted, Sorter};
use crate::tables::Tables;

/// A spilled record is an id, a serial number that keeps the input's order, a tag, and a line.
const HEAD_LEN: usize = 4 + 8 + 1;
// Any other tag is the index of the filter that dropped a place. It has no line, but still replaces an earlier row.
const FEATURE: u8 = 253;
const PLACE: u8 = 254;
const ALTERNATE: u8 = 255;

pub struct Dump<'a> {
    pub tables: Tables,
    pub extract: Extract,
    pub boundaries: Boundaries,
    filter: &'a Filter,
    namesakes: Namesakes,
    records: Sorted,
    record_count: u64,
    /// What reading alone has found.
    report: Report,
}

/// The spilled records of one id.
#[derive(Default)]
struct Group {
    id: [u8; 4],
    /// The tag of the last row, if there is any.
    tag: Option<u8>,
    place: String,
    alternates: String,
}

impl<'a> Dump<'a> {
    pub fn read(
        sources: &[Source],
        mut extract: Extract,
        mut boundaries: Boundaries,
        filter: &'a Filter,
        scratch: &Path,
    ) -> Result<Dump<'a>> {
        let (large, small): (Vec<_>, Vec<_>) =
            sources.iter().partition(|source| matches!(source.format, Format::Places | Format::AlternateNames));
        let (mut tables, mut report) = (Tables::default(), Report::default());
        report.places_dropped = std::mem::take(&mut extract.dropped);
        report.places_dropped.extend(std::mem::take(&mut boundaries.dropped));
        report.bad_rows = boundaries.faults;
        for area in &boundaries.areas {
            *report.areas.entry(area.unit.level).or_default() += 1;
        }
        for source in small {
            report.bad_rows += source.rows(|line| Ok(tables.add(source.format, line)))?;
        }
        let mut namesakes = Namesakes::new(tables.features.values());
        let (mut sorter, mut record_count) = (Sorter::new(scratch), 0u64);
        let mut spill = |id: u32, tag: u8, line: &str| {
            record_count += 1;
            sorter.push(&[&id.to_be_bytes(), &record_count.to_be_bytes(), &[tag], line.as_bytes()]).map(Ok)
        };
        // First, so that GeoNames' own row replaces a feature with its id.
        for (line, feature) in &tables.features {
            if let Some(id) = tables.id_of(feature) {
                spill(id, FEATURE, line)?.map_err(anyhow::Error::msg)?;
            }
        }
        for source in large {
            report.bad_rows += source.rows(|line| match source.format {
                Format::Places => match PlaceRow::parse(line) {
                    Ok(row) => {
                        // Places that are filtered out still name and measure their areas.
                        tables.areas.add_row(&row, is_at_parents_point(&tables, &row));
                        tables.hierarchy.add_row(&row);
                        namesakes.add_row(&row);
                        match filter.reason_to_drop(
                            [row.country, row.other_countries],
                            row.point,
                            row.class,
                            row.population,
                        ) {
                            Some(reason) => spill(row.id, reason, ""),
                            None => {
                                extract.landmarks.add_row(&row);
                                spill(row.id, PLACE, line)
                            }
                        }
                    }
                    Err(cause) => Ok(Err(cause)),
                },
                _ => match AlternateRow::parse(line) {
                    Ok(row) if row.language == "link" => {
                        report.names_dropped.add(NOT_A_NAME, 1);
                        Ok(Ok(()))
                    }
                    Ok(row) => spill(row.id, ALTERNATE, line),
                    Err(cause) => Ok(Err(cause)),
                },
            })?;
        }
        Ok(Dump { tables, extract, boundaries, filter, namesakes, records: sorter.finish()?, record_count, report })
    }

    /// Visits the places that pass the filters. `visit` says whether the size budget has room for each.
    pub fn places(&self, stage: &str, mut visit: impl FnMut(&Row, &mut Names) -> Result<bool>) -> Result<Report> {
        let mut report = self.report.clone();
        let mut names = Names::new(&self.tables, self.filter);
        let mut visit_place = |row: &Row, names: &mut Names, report: &mut Report| {
            if names.kept().is_empty() {
                report.places_dropped.add("with no usable name", 1);
            } else if visit(row, names)? {
                report.places_kept.add(class_label(row.feature_class), 1);
                names.count(&mut report.names_kept, &mut report.names_dropped);
            } else {
                report.places_dropped.add("least useful, to fit --max-size", 1);
            }
            Ok(())
        };
        for feature in self.tables.features.values().filter(|feature| self.tables.id_of(feature).is_none()) {
            self.visit_feature(feature, 0, &mut names, &mut report, &mut visit_place)?;
        }
        for area in &self.boundaries.areas {
            names.gather_area(area);
            visit_place(&area.row(), &mut names, &mut report)?;
        }
        for landmark in &self.extract.landmarks.all {
            if landmark.twin.is_some() {
                report.places_dropped.add("of OpenStreetMap, merged with their rows in GeoNames", 1);
            } else {
                names.gather_landmark(landmark);
                visit_place(&landmark.row(), &mut names, &mut report)?;
            }
        }
        let mut progress = Progress::new(stage.into(), "rows", Some(self.record_count));
        let mut group = Group::default();
        self.records.for_each(|record| {
            progress.advance(1);
            let (head, line) = record.split_at(HEAD_LEN);
            if head[..4] != group.id {
                self.finish_group(&mut group, &mut names, &mut report, &mut visit_place)?;
                group.id.copy_from_slice(&head[..4]);
            }
            match head[HEAD_LEN - 1] {
                ALTERNATE => group.alternates.extend([str::from_utf8(line)?, "\n"]),
                tag => {
                    let replaced = group.tag.replace(tag).is_some();
                    report.places_dropped.add("replaced by a later row with the same id", replaced.into());
                    str::from_utf8(line)?.clone_into(&mut group.place);
                }
            }
            Ok(())
        })?;
        self.finish_group(&mut group, &mut names, &mut report, &mut visit_place)?;
        Ok(report)
    }

    /// Visits each id that the table of alternate names has, in order, with its rows there.
    pub fn alternate_names(&self, mut visit: impl FnMut(u32, &[AlternateRow]) -> Result<()>) -> Result<()> {
        let mut finish = |group: &mut Group| {
            let lines = std::mem::take(&mut group.alternates);
            if lines.is_empty() { Ok(()) } else { visit(u32::from_be_bytes(group.id), &alternate_rows(&lines)?) }
        };
        let mut progress = Progress::new("Choosing names to show".into(), "rows", Some(self.record_count));
        let mut group = Group::default();
        self.records.for_each(|record| {
            progress.advance(1);
            let (head, line) = record.split_at(HEAD_LEN);
            if head[..4] != group.id {
                finish(&mut group)?;
                group.id.copy_from_slice(&head[..4]);
            }
            if head[HEAD_LEN - 1] == ALTERNATE {
                group.alternates.extend([str::from_utf8(line)?, "\n"]);
            }
            Ok(())
        })?;
        finish(&mut group)
    }

    fn visit_feature(
        &self,
        feature: &Feature,
        geonameid: u32,
        names: &mut Names,
        report: &mut Report,
        visit_place: &mut impl VisitPlace,
    ) -> Result<()> {
        if let Some(reason) = self.filter.reason_to_drop([&feature.country, ""], feature.point, feature.class, 0) {
            report.places_dropped.add(REASONS[usize::from(reason)], 1);
        } else if self.namesakes.is_an_area(feature) {
            report.places_dropped.add("features that repeat a country or division", 1);
        } else {
            let prominence = prominence::of_feature(feature).min(self.namesakes.max_prominence(feature));
            names.gather_feature(feature, prominence);
            let row = Row {
                geonameid,
                name: &feature.name,
                point: feature.point,
                point_source: feature.point_source,
                feature_class: feature.class,
                feature_code: &feature.code,
                region: feature.region,
                population: 0,
                prominence,
                alternate_names: (feature.alternates.len() + feature.english_names.len()) as u32,
                radius_km: feature.radius_km,
                code: "",
            };
            visit_place(&row, names, report)?;
        }
        Ok(())
    }

    /// Visits the group's place, if it has one, and empties the group.
    fn finish_group(
        &self,
        group: &mut Group,
        names: &mut Names,
        report: &mut Report,
        visit_place: &mut impl VisitPlace,
    ) -> Result<()> {
        match group.tag.take() {
            Some(PLACE) => {
                let place = PlaceRow::parse(&group.place).map_err(damaged)?;
                let alternates = alternate_rows(&group.alternates)?;
                let row = self.row(&place, alternates.len());
                names.gather_row(&place, &alternates, row.prominence > 0);
                self.extract.landmarks.twin_of(place.id).into_iter().for_each(|twin| names.add_landmark(twin));
                visit_place(&row, names, report)?;
            }
            Some(FEATURE) => self.visit_feature(
                &self.tables.features[&group.place],
                u32::from_be_bytes(group.id),
                names,
                report,
                visit_place,
            )?,
            Some(reason) => report.places_dropped.add(REASONS[usize::from(reason)], 1),
            None => report.names_dropped.add("of places that no file has", group.alternates.lines().count()),
        }
        group.alternates.clear();
        Ok(())
    }

    fn row<'r>(&self, place: &PlaceRow<'r>, alternate_rows: usize) -> Row<'r> {
        let alternate_names =
            Some(place.alternates().count()).filter(|&count| count > 0).unwrap_or(alternate_rows) as u32;
        let derived = place.area().filter(|_| self.tables.with_derived_point.contains(&place.id));
        let (point, point_source) = match derived.and_then(|area| self.tables.areas.mended_point(area)) {
            _ if is_at_parents_point(&self.tables, place) => (place.point, PointSource::Parent),
            Some(mended) => (mended, PointSource::Approximate),
            None => (place.point, PointSource::Own),
        };
        Row {
            geonameid: place.id,
            name: place.name,
            point,
            point_source,
            feature_class: place.class,
            feature_code: place.code,
            region: self.tables.hierarchy.region_of(place),
            population: place.population,
            prominence: prominence::of_row(place, alternate_names),
            alternate_names,
            radius_km: match place.code {
                "CONT" => 3000.0,
                "OCN" => 4000.0,
                _ => place.area().and_then(|area| self.tables.areas.radius_km(area)).unwrap_or(0.0),
            },
            code: "",
        }
    }
}

fn damaged(cause: String) -> anyhow::Error {
    anyhow!("a temporary file was damaged: {cause}")
}

fn alternate_rows(lines: &str) -> Result<Vec<AlternateRow<'_>>> {
    lines.lines().map(|line| AlternateRow::parse(line).map_err(damaged)).collect()
}

trait VisitPlace: FnMut(&Row, &mut Names, &mut Report) -> Result<()> {}
impl<F: FnMut(&Row, &mut Names, &mut Report) -> Result<()>> VisitPlace for F {}

/// A row of GeoNames' own has its own point, whatever was flagged of a derived row with the same id.
fn is_at_parents_point(tables: &Tables, row: &PlaceRow) -> bool {
    !row.is_dated && tables.at_parents_point.contains(&row.id)
}

fn class_label(class: char) -> &'static str {
    match class {
        'A' => "A: countries and divisions",
        'H' => "H: water",
        'L' => "L: regions and parks",
        'P' => "P: settlements",
        'R' => "R: roads and railways",
        'S' => "S: buildings and spots",
        'T' => "T: terrain",
        'U' => "U: undersea",
        'V' => "V: vegetation",
        _ => "of no class",
    }
}
