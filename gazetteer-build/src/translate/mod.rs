//! A finished pack goes in, and comes out with the names that `toposift --names` shows.

mod choice;

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use clap::Args;
use toposift_packs::{Layer, Pack, PackFile, Region, TRANSLATIONS, TranslationWriter, language_tag, write_pack};

use crate::compile::{Compiler, Draft};
use crate::filter::Filter;
use crate::input::AlternateRow;
use crate::output;
use choice::Choices;

/// Where `--names` asks for languages, a budget keeps one part in this many for them.
const SHARE_OF_BUDGET: u64 = 24;
/// A section's entry in the container's table.
const TABLE_ENTRY_LEN: u64 = 20;
const NONE: &str = "none";

#[derive(Args)]
pub struct Languages {
    /// Store names to show in these languages (ISO 639 codes: en,ne), or none [default: all that the pack keeps]
    #[arg(long, value_name = "CODES", value_delimiter = ',', value_parser = language_or_none)]
    names: Vec<String>,
}

fn language_or_none(text: &str) -> Result<String, &'static str> {
    let none = text.eq_ignore_ascii_case(NONE).then(|| NONE.into());
    none.or_else(|| language_tag(text)).ok_or("expected ISO 639 language codes, such as en or zh-CN, or none")
}

impl Languages {
    pub fn are_listed(&self) -> bool {
        self.names.iter().any(|tag| tag != NONE)
    }

    pub fn are_none(&self) -> bool {
        !self.names.is_empty() && !self.are_listed()
    }

    /// What a budget leaves for the rest of the pack.
    pub fn leave_of(&self, budget: u64) -> u64 {
        if self.are_listed() { budget - budget / SHARE_OF_BUDGET } else { budget }
    }

    /// The tags under which a place with these alternate names may get a name.
    fn tags(&self, alternates: &[AlternateRow], filter: &Filter) -> BTreeSet<String> {
        if self.are_listed() {
            return self.names.iter().filter(|&tag| tag != NONE).cloned().collect();
        }
        // An underscore marks GeoNames' names of an era, such as fr_1793.
        let tags = alternates.iter().map(|row| row.language).filter(|tag| !tag.contains('_')).chain(["en"]);
        tags.filter(|tag| filter.keeps_language(tag)).filter_map(language_tag).collect()
    }
}

/// Under a budget, the names of the least prominent places are left out.
pub fn add_names(compiler: &Compiler, mut draft: Draft, languages: &Languages, filter: &Filter) -> Result<Draft> {
    let path = draft.file.path().to_owned();
    let pack = Pack::open(PackFile::open(&path)?.map()?)?;
    let writer = gather(compiler, &Layer::new(&pack)?, languages, filter)?;

    let room = filter.budget().map_or(u64::MAX, |budget| budget.saturating_sub(draft.size + TABLE_ENTRY_LEN));
    let (mut section, all) = writer.encode(0)?;
    let mut kept = all;
    if section.len() as u64 > room {
        (section, kept) = most_that_fit(&writer, room)?;
    }
    (draft.report.names_shown, draft.report.names_not_shown) = (kept as u64, (all - kept) as u64);
    if kept == 0 {
        return Ok(draft);
    }
    let sections = pack.sections.iter().map(|section| (section.name.as_str(), &section.bytes[..]));
    let file = output::temporary_file(compiler.scratch)?;
    write_pack(pack.content, &sections.chain([(TRANSLATIONS, &section[..])]).collect::<Vec<_>>(), file.as_file())?;
    // Windows cannot delete the old draft while it is mapped.
    drop(pack);
    Ok(Draft { size: file.as_file().metadata()?.len(), file, report: draft.report })
}

/// The largest section within `room` bytes, and its number of names.
fn most_that_fit(writer: &TranslationWriter, room: u64) -> Result<(Vec<u8>, usize)> {
    let mut best = (Vec::new(), 0);
    let mut untried = 1..=u16::from(u8::MAX);
    while !untried.is_empty() {
        let least_importance = untried.start().midpoint(*untried.end());
        let encoded = writer.encode(least_importance as u8)?;
        if encoded.0.len() as u64 <= room {
            (best, untried) = (encoded, *untried.start()..=least_importance - 1);
        } else {
            untried = least_importance + 1..=*untried.end();
        }
    }
    Ok(best)
}

fn gather(compiler: &Compiler, layer: &Layer, languages: &Languages, filter: &Filter) -> Result<TranslationWriter> {
    // A division may be named in a pack that lacks its row.
    let named = |(id, region)| Some((id, (region, layer.region_name(region)?)));
    let divisions: HashMap<u32, (Region, &str)> = compiler.dump.tables.areas.divisions().filter_map(named).collect();
    let mut writer = TranslationWriter::default();
    compiler.dump.alternate_names(|id, alternates| {
        let record = layer.index_of(id).and_then(|index| layer.record(index));
        let (region, listed_name) = divisions.get(&id).copied().unzip();
        let Some(main) = record.map(|record| layer.text(record).0).or(listed_name) else { return Ok(()) };
        let importance = record.map_or(u8::MAX, |record| record.size());
        let country = record.map(|record| layer.region(record)).or(region).unwrap_or_default().of_country();
        let choices = Choices::new(main, country, alternates, &compiler.dump.tables);
        let is_new = |&name: &&str| name != main || listed_name.is_some_and(|listed| name != listed);
        for tag in languages.tags(alternates, filter) {
            // Under pt-BR even the main name is stored, to stand before another under pt.
            if let Some(name) = choices.name_in(&tag).filter(|name| is_new(name) || tag.contains('-')) {
                writer.push(id, &tag, name, importance)?;
            }
        }
        region.into_iter().for_each(|region| writer.push_area(region, id));
        Ok(())
    })?;
    Ok(writer)
}
