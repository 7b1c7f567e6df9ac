//! `toposift parse`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::Result;
use toposift::{Mention, Usage};

use super::engine::EngineArguments;
use super::input::{InputFormat, Source};
use super::output::{Detail, OutputFormat};
use super::search::SearchArguments;
use super::{Outcome, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// The files to read; standard input if there are none, or for "-"
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How the input is cut into records [default: by the file's extension, else text; lines for standard input]
    #[arg(long, value_enum, value_name = "FORMAT")]
    input_format: Option<InputFormat>,
    /// [default: table on a terminal, else jsonl]
    #[arg(long, value_enum, value_name = "FORMAT")]
    output_format: Option<OutputFormat>,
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

fn probability(spelling: &str) -> Result<f32, &'static str> {
    spelling
        .parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("expected a number from 0 to 1, such as 0.8")
}

impl Arguments {
    fn keeps(&self, mention: &Mention) -> bool {
        (!self.literal_only || mention.usage() == Usage::Literal) && mention.confidence() >= self.min_confidence
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (engine, mut outcome) = arguments.engine.build()?;
    let options = arguments.search.options(&engine)?;
    let mut parser = engine.parser();
    let usual = if io::stdout().is_terminal() { OutputFormat::Table } else { OutputFormat::Jsonl };
    let mut output = arguments.output_format.unwrap_or(usual).writer(&engine, arguments.detail);
    let mut out = BufWriter::new(io::stdout().lock());
    output.header(&mut out)?;

    let standard_input = [PathBuf::from("-")];
    let files = if arguments.files.is_empty() { &standard_input[..] } else { &arguments.files };
    let mut unopened = 0;
    for (number, path) in files.iter().enumerate() {
        let source = match Source::open(path, arguments.input_format) {
            Ok(source) => source,
            Err(error) if unopened == number && number + 1 == files.len() => return Err(error),
            Err(error) => {
                warn(format_args!("{error:#}"));
                (outcome, unopened) = (Outcome::SomeSkipped, unopened + 1);
                continue;
            }
        };
        let is_stream = source.is_stream;
        for record in source {
            let Ok(record) = record.inspect_err(|error| warn(format_args!("{error:#}"))) else {
                outcome = Outcome::SomeSkipped;
                continue;
            };
            let mut written = output.begin(&record, &mut out);
            let summary = parser.parse_with(&record.text, &options, |mention| {
                if written.is_ok() && arguments.keeps(mention) {
                    written = output.mention(&record, mention, &mut out);
                }
            });
            written?;
            output.end(&record, &summary, &mut out)?;
            if is_stream {
                out.flush()?;
            }
        }
    }
    output.footer(&mut out)?;
    out.flush()?;
    Ok(outcome)
}
