//! `toposift parse`

use std::path::PathBuf;

use anyhow::Result;

use super::engine::EngineArguments;
use super::input::InputArguments;
use super::output::{CountArgument, DetailArguments, OutputArguments};
use super::profile::ThreadsArgument;
use super::progress::Progress;
use super::search::SearchArguments;
use super::{Outcome, warn};
use crate::read::files::{Inputs, Paths};
use crate::record::Record;
use crate::record::endings::Withdrawals;
use crate::record::home::Scout;
use crate::record::job::{Job, probability};
use crate::write::destination::Pace;
use crate::write::writer::Writer;
use crate::write::{OutputFormat, OutputSettings};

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
    #[command(flatten)]
    counting: CountArgument,
    /// Keep only the places where something is, not "Sylhet's team"
    #[arg(long)]
    literal_only: bool,
    /// Keep only mentions with at least this confidence, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = probability)]
    min_confidence: f32,
    /// Keep only mentions whose place is at least this likely to be right within its own radius, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = probability)]
    min_local_confidence: f32,
    #[command(flatten)]
    detail: DetailArguments,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (input, output) = (arguments.input.settings(&arguments.engine), arguments.output.settings());
    let format = output.format(OutputFormat::Table)?;
    let (engine, outcome) = arguments.engine.build()?;
    let job = Job {
        engine: &engine,
        search: &arguments.search.settings(),
        options: arguments.search.options(&engine)?,
        literal_only: arguments.literal_only,
        min_confidence: arguments.min_confidence,
        min_local_confidence: arguments.min_local_confidence,
        detail: arguments.detail.settings(),
    };
    let paths = Paths::new(&arguments.files);
    let (count_by, area_levels) = (arguments.counting.count_by, engine.gazetteer.area_levels());
    let output = OutputSettings { count_by, area_levels, is_stream: paths.size().is_none(), ..output };
    let protected: Vec<_> = paths.real().collect();
    let out = output.open(format, &protected, Pace::for_input_size(paths.size()))?;
    let mut inputs = Inputs::open(&paths, &input, warn)?;
    if let Some(file) = out.old_file()
        && inputs.are_all_unreadable()
    {
        return Ok(Outcome::old_file_kept(file));
    }

    job.search.hint(&engine, &arguments.engine.settings().gazetteers).into_iter().for_each(warn);

    let mut progress = Progress::new(inputs.bytes_read.clone(), paths.size(), out.is_file());
    let records = inputs.by_ref().inspect(|_| progress.count_record());
    let records: Box<dyn Iterator<Item = Record>> = match Scout::new(&engine, job.search, &job.options) {
        Some(scout) => Box::new(scout.guide(records, warn)),
        None => Box::new(records),
    };
    let is_live_map = output.is_stream && count_by.is_none() && format.draws_markers();
    let records = if is_live_map { Box::new(Withdrawals::new(records)) } else { records };
    let writer = Writer::new(format.writer(&engine, job.detail, &output), out);
    writer.run(&job, records, arguments.threads.count(arguments.engine.profile()))?;
    Ok(outcome.or_skipped(inputs.has_skipped))
}
