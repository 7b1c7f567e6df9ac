//! The dump's places go in, and a finished pack comes out. Their names are sorted on disk on the way to the library's
//! writer.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::Result;
use tempfile::NamedTempFile;
use toposift_packs::plane::GridPoint;
use toposift_packs::{About, NameKind, Posting, Row, Writer};

use crate::areas::levels;
use crate::dump::Dump;
use crate::names::Names;
use crate::osm::{self, Street, map_lines};
use crate::output;
use crate::progress::Progress;
use crate::report::Report;
use crate::spill::{Sorted, Sorter};

/// After the key in a spilled name: a zero, which sorts a key before those that extend it, and the posting.
const TAIL_LEN: usize = 1 + 4 + 2;
const KINDS: [NameKind; 8] = {
    use NameKind::*;
    [Main, Demonym, Preferred, Bare, Abbreviation, Former, Alternate, Code]
};

pub struct Compiler<'a> {
    pub dump: &'a Dump<'a>,
    pub about: About,
    pub scratch: &'a Path,
}

/// A finished pack, which is deleted unless it is published.
pub struct Draft {
    pub file: NamedTempFile,
    pub size: u64,
    pub report: Report,
}

impl Compiler<'_> {
    pub fn write_all(&self) -> Result<Draft> {
        self.write(|_, _| true, |_, _| true)
    }

    /// Writes a pack of the places that `keeps` accepts, with the names that it leaves them, and of the streets and
    /// lines that `keeps_line` accepts by their length in metres and a point. Areas always keep their shapes.
    pub fn write(
        &self,
        keeps: impl Fn(&Row, &mut Names) -> bool,
        keeps_line: impl Fn(f64, GridPoint) -> bool,
    ) -> Result<Draft> {
        let (mut writer, mut sorter) = (Writer::default(), Sorter::new(self.scratch));
        let mut regions = HashSet::new();
        let mut report = self.dump.places("Storing places", |row, names| {
            if !keeps(row, names) {
                return Ok(false);
            }
            let place = writer.push_place(row)?;
            names.osm_id.into_iter().for_each(|id| writer.push_osm_id(place, id));
            regions.insert(row.region);
            for name in names.kept() {
                sorter.push(&[&name.key, &[0], &place.to_be_bytes(), &[name.kind as u8, name.several_words.into()]])?;
            }
            Ok(true)
        })?;
        for region in regions.into_iter().flat_map(levels).collect::<BTreeSet<_>>() {
            if let Some(name) = self.dump.tables.areas.name(region) {
                writer.name_region(region, name)?;
            }
        }
        push_keys(&mut writer, &sorter.finish()?, report.names_kept.total())?;
        let keeps_street = |street: &Street| keeps_line(street.length_metres, street.point);
        writer.push_sections(osm::sections(&self.dump.extract.streets, keeps_street, &mut report)?);
        let lines = self.dump.extract.map_lines.iter();
        writer.push_sections(map_lines::sections(
            lines.filter(|line| keeps_line(line.worth_in_metres(), line.points[0])),
        )?);
        writer.push_sections(self.dump.boundaries.sections()?);
        // Made only now, so that a build that is killed earlier leaves nothing behind.
        let file = output::temporary_file(self.scratch)?;
        writer.finish(self.about.clone(), file.as_file())?;
        Ok(Draft { size: file.as_file().metadata()?.len(), file, report })
    }
}

fn push_keys(writer: &mut Writer, names: &Sorted, count: u64) -> Result<()> {
    let mut progress = Progress::new("Indexing".into(), "names", Some(count));
    let (mut key, mut postings) = (Vec::new(), Vec::new());
    names.for_each(|record| {
        progress.advance(1);
        let (next_key, tail) = record.split_at(record.len() - TAIL_LEN);
        if next_key != key {
            writer.push_key(&key, &mut postings)?;
            postings.clear();
            next_key.clone_into(&mut key);
        }
        let place = u32::from_be_bytes(tail[1..5].try_into()?);
        postings.push(Posting { place, kind: KINDS[usize::from(tail[5])], several_words: tail[6] == 1 });
        Ok(())
    })?;
    Ok(writer.push_key(&key, &mut postings)?)
}
