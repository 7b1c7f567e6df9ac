//! `toposift export`: a store goes in, and its messages come out in any output format.

use std::path::{Path, PathBuf};

use super::Error;
use super::lessons::LessonList;
use super::store::{self, Filter, Range, Reader};
use super::zone::Zone;
use crate::engine::Engine;
use crate::record::Detail;
use crate::write::destination::Pace;
use crate::write::{OutputFormat, OutputSettings};

/// Messages are read so many at a time, since a long read would make a running station's log file grow.
const PAGE: usize = 1000;

pub struct Settings {
    pub store: PathBuf,
    /// As [`moment`](super::clock::moment) spells them.
    pub since: Option<String>,
    pub until: Option<String>,
    pub words: String,
    pub min_confidence: f32,
    pub min_local_confidence: f32,
    pub near: Option<String>,
    pub bbox: Option<String>,
    pub all_mentions: bool,
    pub output: OutputSettings,
}

/// What a damaged store could not give.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Shortfall {
    #[error(
        "{}: it is damaged: up to {unreadable} messages could not be read, and {partial} lack some of their places; all the rest is written",
        store.display()
    )]
    Some { store: PathBuf, unreadable: usize, partial: usize },
    #[error("{}: it is damaged: no message could be read, so {old_file} is left as it was", store.display())]
    All { store: PathBuf, old_file: String },
}

/// Writes what the station has been taught, as the file that another reads.
pub fn lessons(store: &Path, list: LessonList, output: &OutputSettings) -> Result<(), Error> {
    let lessons = Reader::open(store).and_then(|mut reader| reader.snapshot()?.lessons());
    let lessons = lessons.map_err(|cause| Error::in_store(store, cause))?;
    let mut out = output.open(OutputFormat::Csv, &Vec::from_iter(store::files(store)), Pace::Batch)?;
    list.write(&lessons, &mut out)?;
    Ok(out.finish()?)
}

/// The `engine` draws the map page, finds a place to search near, and may give places their areas anew.
pub fn run(settings: Settings, engine: &Engine, warn: impl Fn(&str)) -> Result<Option<Shortfall>, Error> {
    let Settings { store, since, until, words, min_confidence, min_local_confidence, near, bbox, all_mentions, output } =
        settings;
    let in_store = |cause: store::Error| Error::in_store(&store, cause);
    let format = output.format(OutputFormat::Table)?;
    let zones = Zone::all_of(near.as_deref(), bbox.as_deref(), engine)?;
    let filter = Filter {
        since,
        until,
        words: words.parse()?,
        min_confidence,
        min_local_confidence,
        zones,
        ..Filter::default()
    };
    filter.words.notice().into_iter().for_each(warn);
    let mut reader = Reader::open(&store).map_err(in_store)?;
    let totals = reader.snapshot().map_err(in_store)?.totals;
    let (before, output) =
        (totals.latest + 1, OutputSettings { area_levels: totals.area_levels_with(engine), ..output });

    let protected: Vec<_> = store::files(&store).collect();
    let mut out = output.open(format, &protected, Pace::Batch)?;
    let mut writer = format.writer(engine, Detail::drawing_all(all_mentions), &output);
    writer.header(&mut out)?;
    let (mut written, mut unreadable, mut partial) = (0, 0, 0);
    let mut range = Some(Range { after: 0, before, is_ascending: true });
    while let Some(part) = range {
        let snapshot = reader.snapshot().map_err(in_store)?;
        let page = snapshot.select(&filter, part, PAGE).map_err(in_store)?;
        unreadable += page.unreadable.len();
        for number in page.numbers {
            match snapshot.load(number, format).map_err(in_store)? {
                Some(message) => {
                    written += 1;
                    partial += usize::from(message.is_partial);
                    message.write(&filter, engine.gazetteer.boundaries(), &mut *writer, &mut out)?;
                    out.publish(writer.closing())?;
                }
                None => unreadable += 1,
            }
        }
        range = page.rest;
    }
    if let Some(old_file) = out.old_file().filter(|_| written == 0 && unreadable > 0) {
        return Ok(Some(Shortfall::All { store, old_file: old_file.into() }));
    }
    writer.footer(&mut out)?;
    out.finish()?;
    Ok((unreadable + partial > 0).then_some(Shortfall::Some { store, unreadable, partial }))
}
