//! `toposift parse`

use std::io;
use std::path::PathBuf;

use crate::{Engine, Options, Parser, Usage};
use anyhow::Result;

use super::engine::EngineArguments;
use super::profile::ThreadsArgument;
use super::progress::Progress;
use super::search::SearchArguments;
use super::{Outcome, threads};
use crate::read::files::{Inputs, Paths};
use crate::read::{InputArguments, Record};
use crate::write::destination::{OutputArguments, Writer};
use crate::write::jsonl::PlaceJson;
use crate::write::{Detail, Found, OutputFormat};

#[derive(clap::Args)]
pub struct Arguments {
    /// The files to read; standard input if there are none, or for "-"
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    threads: ThreadsArgument,
    #[command(flatten)]
    input: InputArguments,
    #[command(flatten)]
    output: OutputArguments,
    /// Keep only the places where something is, not "Sylhet's team"
    #[arg(long)]
    literal_only: bool,
    /// Keep only mentions with at least this confidence, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = probability)]
    min_confidence: f32,
    #[command(flatten)]
    detail: Detail,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn probability(spelling: &str) -> Result<f32, &'static str> {
    spelling
        .parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("expected a number from 0 to 1, such as 0.8")
}

/// How each record of a run is parsed.
pub struct Job<'e> {
    pub engine: &'e Engine,
    options: Options,
    arguments: &'e Arguments,
}

impl Job<'_> {
    /// Visits the mentions that the user wants, and gives the focus.
    pub fn parse<'a, 'e: 'a>(
        &self,
        parser: &mut Parser<'e>,
        record: &'a Record,
        mut visit: impl FnMut(Found<'a>),
    ) -> Option<PlaceJson<'e>> {
        let Arguments { literal_only, min_confidence, search, detail, .. } = self.arguments;
        let summary = parser.parse_with(&record.text, &search.for_record(&self.options, record), |mention| {
            let is_sure = *min_confidence == 0.0 || mention.confidence() >= *min_confidence;
            if is_sure && (!literal_only || mention.usage() == Usage::Literal) {
                visit(Found::new(mention, *detail));
            }
        });
        summary.focus.map(PlaceJson::from)
    }

    fn run_on_this_thread(&self, records: impl Iterator<Item = Record>, writer: &mut Writer) -> io::Result<()> {
        let mut parser = self.engine.parser();
        for record in records {
            let Writer { output, out } = writer;
            let mut written = output.begin(&record, out);
            let focus = self.parse(&mut parser, &record, |mention| {
                if written.is_ok() {
                    written = output.mention(&record, &mention, out);
                }
            });
            written?;
            output.end(&record, focus, out)?;
            writer.publish()?;
        }
        Ok(())
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let format = arguments.output.format(OutputFormat::Table)?;
    let (engine, outcome) = arguments.engine.build()?;
    let job = Job { engine: &engine, options: arguments.search.options(&engine)?, arguments };
    let paths = Paths::new(&arguments.files);
    let mut out = arguments.output.open(format, &paths)?;
    let mut inputs = Inputs::open(&paths, &arguments.input, Progress::new(paths.size(), out.is_file()))?;
    out.truncate()?;
    let mut writer = Writer { output: format.writer(&engine, arguments.detail, &arguments.output), out };
    writer.output.header(&mut writer.out)?;
    writer.publish()?;
    match arguments.threads.count(arguments.engine.profile()) {
        1 => job.run_on_this_thread(&mut inputs, &mut writer)?,
        threads => threads::run(&job, &mut inputs, &mut writer, threads)?,
    }
    writer.output.footer(&mut writer.out)?;
    writer.out.finish()?;
    Ok(if outcome == Outcome::Done { inputs.outcome } else { outcome })
}
