//! `toposift-gazetteer`: GeoNames dump files, OpenStreetMap extracts and boundaries in, a gazetteer pack out.
//!
//! `input` reads rows, which `download` may have fetched. `dump` sorts them by id and hands out each place with its
//! `names`. `compile` feeds those to the library's writer, several times over if `budget` has a size to meet.
//! `translate` then adds the names to show in each language. `osm` reads extracts into streets and further places,
//! and `boundaries` reads administrative areas.
//! `lists` compiles the user's own places, which make a pack by themselves.

mod areas;
mod boundaries;
mod budget;
mod compile;
mod download;
mod dump;
mod filter;
mod hierarchy;
mod input;
mod lists;
mod names;
mod namesakes;
mod osm;
mod output;
mod progress;
mod prominence;
mod report;
mod spill;
mod tables;
mod translate;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Parser};
use toposift_packs::About;

use boundaries::{Boundaries, FieldFlags};
use compile::{Compiler, Draft};
use download::Download;
use dump::Dump;
use filter::Filter;
use input::{Format, Source};
use osm::Extract;
use progress::warn;
use report::grouped;
use translate::Languages;

const GEONAMES_CREDIT: &str = "GeoNames (https://www.geonames.org), CC BY 4.0";

/// Compiles GeoNames dump files, OpenStreetMap extracts, administrative boundaries and lists of your own places into gazetteer packs for toposift.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Compile a pack
    Build(Build),
}

#[derive(Args)]
struct Build {
    /// GeoNames files, zipped or not, OpenStreetMap extracts (.osm.pbf) and boundaries (Shapefiles or GeoJSON, zipped or not), in any order; of two rows with one id, the later wins. Or lists of your own places, as `toposift parse --places` takes them
    #[arg(value_name = "FILE", required_unless_present = "download")]
    files: Vec<PathBuf>,
    /// The pack to write; temporary files go beside it
    #[arg(short, long, value_name = "PACK")]
    output: PathBuf,
    /// A credit for the pack to carry beside its sources'; may be repeated
    #[arg(long, value_name = "TEXT")]
    credit: Vec<String>,
    /// What the pack says that it covers, in `toposift info` and in evaluation reports [default: its filters]
    #[arg(long, value_name = "TEXT")]
    scope: Option<String>,
    /// For lists of your own places: a pack whose towns tell their country and divisions; may be repeated
    #[arg(long, value_name = "PACK")]
    gazetteer: Vec<PathBuf>,
    #[command(flatten)]
    languages: Languages,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    download: Download,
    #[command(flatten)]
    fields: FieldFlags,
}

fn main() -> ExitCode {
    let Command::Build(build) = Command::parse();
    build.run().unwrap_or_else(|error| {
        warn(format_args!("toposift-gazetteer: {error:#}"));
        ExitCode::from(2)
    })
}

impl Build {
    fn run(&self) -> Result<ExitCode> {
        let cannot_write = || format!("cannot write {}", self.output.display());
        let pack = output::destination(&self.output).with_context(cannot_write)?;
        let own_files =
            self.files.iter().chain(&self.gazetteer).map(PathBuf::as_path).chain(self.filter.profile_file());
        output::check_inputs(&pack, own_files).with_context(cannot_write)?;
        let mut files = self.files.clone();
        let boundary_files = boundaries::take_from(&mut files, self.fields.are_given());
        ensure!(
            !self.fields.are_given() || !boundary_files.is_empty(),
            "--name-field serves only boundaries, and no file has any"
        );
        if let Some(list) = files.iter().find(|file| lists::is_list(file)) {
            return self.compile_lists(list, &pack);
        }
        ensure!(self.gazetteer.is_empty(), "--gazetteer serves only lists of your own places, and no file is one");
        // The user's own files are checked before a long download, and win over it.
        let (mut extracts, mut tables) = (Vec::new(), Vec::new());
        for file in &files {
            if osm::is_extract(file)? { &mut extracts } else { &mut tables }.push(file.clone());
        }
        let given = input::sources(&tables)?;
        let from_files = (!boundary_files.is_empty())
            .then(|| boundaries::read(&boundary_files, &self.fields, &self.filter))
            .transpose()?;
        let downloads = self.download.files()?;
        output::check_inputs(&pack, downloads.iter().map(PathBuf::as_path)).with_context(cannot_write)?;
        let mut sources = input::sources(&downloads)?;
        sources.extend(given);
        let has = |format| sources.iter().any(|source| source.format == format);
        ensure!(
            has(Format::Places) || has(Format::Features) || !extracts.is_empty() || from_files.is_some(),
            "no file holds places; add allCountries.zip, a country's file such as NP.zip, or a cities file"
        );
        for (flag, is_given) in [
            ("--languages", self.filter.selects_languages() && !sources.is_empty()),
            ("--names", self.languages.are_listed()),
        ] {
            ensure!(
                has(Format::AlternateNames) || !is_given,
                "{flag} needs alternateNamesV2.zip or a country's part of it, as only that gives each name's language"
            );
        }

        if self.filter.selects_countries() && !extracts.is_empty() {
            warn("--countries does not cut extracts, whose objects do not say their country; --bbox does");
        }

        let scratch = output::folder_of(&pack);
        let mut extract = Extract::read(&extracts, &self.filter, scratch)?;
        // The levels of the two do not mean the same.
        let mapped = std::mem::take(&mut extract.units);
        let boundaries = from_files.unwrap_or_else(|| Boundaries::of(mapped, Default::default(), &self.filter));
        let dump = Dump::read(&sources, extract, boundaries, &self.filter, scratch)?;
        let compiler = Compiler { dump: &dump, about: self.about(&sources, &extracts, &boundary_files), scratch };
        let mut draft = match self.filter.budget() {
            Some(budget) => budget::write(&compiler, self.languages.leave_of(budget)),
            None => compiler.write_all(),
        }
        .with_context(cannot_write)?;
        if has(Format::AlternateNames) && !self.languages.are_none() {
            draft = translate::add_names(&compiler, draft, &self.languages, &self.filter).with_context(cannot_write)?;
        }
        let Draft { file, size, report } = draft;
        let places = report.places_kept.total() + report.streets;
        if places == 0 {
            bail!("no place is left, so no pack was written\n{}", report.to_string().trim_end());
        }
        output::publish(file.as_file(), file.path(), &pack).with_context(cannot_write)?;

        let (path, each) = (self.output.display(), size as f64 / places as f64);
        let _ = writeln!(std::io::stdout(), "{report}Wrote {path}: {} bytes, {each:.1} a place", grouped(size));
        Ok(ExitCode::from(u8::from(report.bad_rows > 0)))
    }

    /// `list` is the first of the files that is one.
    fn compile_lists(&self, list: &Path, pack: &Path) -> Result<ExitCode> {
        ensure!(
            !self.filter.is_given() && !self.download.is_given() && !self.languages.are_listed(),
            "{} is a list of your own places, which is compiled whole: leave out the filters, --names and --download",
            list.display()
        );
        if let Some(other) = self.files.iter().find(|file| file.is_file() && !lists::is_list(file)) {
            bail!(
                "{} is a list of your own places, and {} is not, or lacks a header with name, latitude and longitude. \
                 Lists make a pack by themselves",
                list.display(),
                other.display()
            );
        }
        if self.files.iter().any(|file| boundaries::has_polygons(file)) {
            warn("hint: its polygons are taken for places of your own; for administrative areas, give --name-field");
        }
        if self.gazetteer.is_empty() {
            progress::warn(
                "hint: the places get no country or divisions; for those, give a pack of their area with --gazetteer",
            );
        }
        let lists::Compiled { writer, places, faults } = lists::compile(&self.files, &self.gazetteer)?;
        let names = self.files.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy().into());
        let scope = self.scope.clone().unwrap_or_else(|| "your own places".into());
        let about = About { scope, sources: names.collect(), credits: self.credit.clone() };
        let write = || {
            let file = output::temporary_file(output::folder_of(pack))?;
            writer.finish(about, file.as_file())?;
            output::publish(file.as_file(), file.path(), pack)?;
            file.as_file().metadata()
        };
        let path = self.output.display();
        let size = write().with_context(|| format!("cannot write {path}"))?.len();
        let _ = writeln!(
            std::io::stdout(),
            "Wrote {path}: {} of your own places, {} bytes",
            grouped(places),
            grouped(size)
        );
        Ok(ExitCode::from(u8::from(faults > 0)))
    }

    fn about(&self, tables: &[Source], extracts: &[PathBuf], boundary_files: &[PathBuf]) -> About {
        let other_names = extracts
            .iter()
            .chain(boundary_files)
            .map(|path| path.file_name().unwrap_or_default().to_string_lossy().into());
        let mut sources: Vec<_> = tables.iter().map(Source::file_name).chain(other_names).collect();
        sources.sort();
        sources.dedup();
        let owed = [(!tables.is_empty()).then_some(GEONAMES_CREDIT), (!extracts.is_empty()).then_some(osm::CREDIT)];
        let credits = owed.into_iter().flatten().map(String::from).chain(self.credit.iter().cloned()).collect();
        About { scope: self.scope.clone().unwrap_or_else(|| self.filter.scope()), sources, credits }
    }
}
