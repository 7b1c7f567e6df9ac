//! `toposift eval`: the evaluation of Gritta, Pilehvar and Collier, *A Pragmatic Guide to Geoparsing Evaluation* (2019).

mod baseline;
pub mod compare;
mod corpus;
mod database;
mod home;
mod html;
mod judge;
mod mistakes;
mod predictions;
mod report;
mod scores;
mod statistics;
mod unannotated;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Area, Engine, Parser};
use anyhow::{Context, Result, ensure};

use self::corpus::{Corpus, Document};
use self::database::{AlignArguments, Side};
use self::judge::judge_all;
use self::report::{CorpusReport, Preparation, Report, Setting};
use self::scores::Scores;
use self::unannotated::UnannotatedArguments;
use crate::cli::engine::EngineArguments;
use crate::cli::search::SearchArguments;
use crate::cli::{Outcome, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// Annotated text: JSON Lines, a corpus's own XML (either may be gzipped) or a BRAT folder. Several are pooled
    #[arg(value_name = "GOLD", required = true)]
    gold: Vec<PathBuf>,
    /// Score another system's output in place of the engine's; give one for each GOLD, in order
    #[arg(long, value_name = "FILE",
          conflicts_with_all = ["oracle_spans", "save_predictions", "home_by", "resolver", "near", "country", "within"])]
    predictions: Vec<PathBuf>,
    /// Pass over predictions for documents that the gold lacks, as when it is one fold of a corpus
    #[arg(long, requires = "predictions")]
    allow_extra: bool,
    /// Resolve the gold spans, in place of those that the tagger finds
    #[arg(long)]
    oracle_spans: bool,
    /// Give each document a home area, from the gold places of the other documents with the same FIELD, such as domain
    #[arg(long, value_name = "FIELD", conflicts_with_all = ["near", "country"])]
    home_by: Option<String>,
    #[command(flatten)]
    unannotated: UnannotatedArguments,
    #[command(flatten)]
    align: AlignArguments,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    /// Write the engine's output, as `toposift parse` gives it in JSON Lines
    #[arg(long, value_name = "FILE")]
    save_predictions: Option<PathBuf>,
    /// Write every miss with its context, as JSON Lines
    #[arg(long, value_name = "FILE")]
    errors: Option<PathBuf>,
    /// Write one self-contained HTML page, with plots and the worst errors
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

/// One corpus, and the answers to it.
struct Trial {
    gold: Corpus,
    predicted: Vec<Document>,
    baseline: Vec<Document>,
    preparation: Preparation,
}

impl Arguments {
    fn check(&self) -> Result<()> {
        let (golds, files) = (self.gold.len(), self.predictions.len());
        ensure!(files == 0 || files == golds, "give one --predictions for each GOLD, not {files} for {golds}");
        ensure!(self.save_predictions.is_none() || golds == 1, "--save-predictions takes one GOLD at a time");
        let resolved = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let mut used: Vec<_> = self.gold.iter().chain(&self.predictions).filter_map(resolved).collect();
        for output in [&self.save_predictions, &self.errors, &self.report].into_iter().flatten() {
            let Some(path) = resolved(output).filter(|path| path.is_file() || !path.exists()) else { continue };
            ensure!(!used.contains(&path), "{}: writing it would overwrite another file of this run", output.display());
            used.push(path);
        }
        Ok(())
    }

    /// Runs the engine on a corpus.
    fn predict(&self, trial: &mut Trial, engine: &Engine, parser: &mut Parser) -> Result<()> {
        let options = self.search.options(engine)?;
        let homes = self.home_by.as_ref().map(|field| home::estimate(&trial.gold, field)).transpose()?;
        trial.preparation.documents_with_home = homes.as_ref().map(|homes| homes.iter().flatten().count());
        let mut saved = Vec::new();
        for (index, gold) in trial.gold.documents.iter().enumerate() {
            let options = match homes.as_ref().and_then(|homes| homes[index]) {
                Some(home) => options.clone().near(Area::circle(home, Area::DEFAULT_RADIUS_KM)?),
                None => options.clone(),
            };
            let given = self.oracle_spans.then(|| predictions::spans(&gold.toponyms));
            trial.predicted.push(predictions::make(parser, gold, given.as_deref(), &options, &mut saved)?);
        }
        self.save_predictions.as_ref().map_or(Ok(()), |path| write_file(path, |out| out.write_all(&saved)))
    }
}

fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = File::create(path).map(BufWriter::new).and_then(|mut out| write(&mut out).and_then(|()| out.flush()));
    written.with_context(|| path.display().to_string())
}

/// The JSON or the table on standard output, and the warnings on standard error.
fn print(report: &(impl serde::Serialize + std::fmt::Display), warnings: &[String], is_json: bool) -> Result<()> {
    let text = if is_json { serde_json::to_string_pretty(report)? + "\n" } else { report.to_string() };
    io::stdout().write_all(text.as_bytes())?;
    warnings.iter().for_each(|warning| warn(format_args!("warning: {warning}")));
    Ok(())
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    arguments.check()?;
    let corpora = arguments.gold.iter().map(|path| Corpus::read_gold(path)).collect::<Result<Vec<_>>>()?;
    let unannotated = arguments.unannotated.of(&corpora)?;
    let (engine, outcome) = arguments.engine.build()?;
    let mut parser = engine.parser();

    let (mut trials, mut warnings) = (Vec::new(), Vec::new());
    for (index, (mut gold, unannotated)) in corpora.into_iter().zip(unannotated).enumerate() {
        let preparation = Preparation::of(&mut gold, unannotated, &arguments.align, &engine, &mut warnings)?;
        let mut trial = Trial { gold, predicted: Vec::new(), baseline: Vec::new(), preparation };
        match arguments.predictions.get(index) {
            Some(path) => trial.predicted = predictions::read(path, &trial.gold, arguments.allow_extra, &mut warnings)?,
            None => arguments.predict(&mut trial, &engine, &mut parser)?,
        }
        trial.preparation.predictions_aligned =
            arguments.align.apply(Side::Predictions, &mut trial.predicted, &trial.gold.texts(), &engine);
        trial.baseline = baseline::of(&judge_all(&trial.gold.documents, &trial.predicted, &[]), &mut parser)?;
        trials.push(trial);
    }

    let (mut judged, mut baselines, mut corpora, mut mistakes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for Trial { gold, predicted, baseline, preparation } in &trials {
        let documents = judge_all(&gold.documents, predicted, &preparation.unannotated);
        let baseline = judge_all(&gold.documents, baseline, &[]);
        mistakes.extend(documents.iter().flat_map(|document| mistakes::of(gold.name(), document)));
        let scores = Scores::of(&documents, &baseline, arguments.oracle_spans);
        warnings.extend(report::cautions(gold.name(), &documents));
        corpora.push(CorpusReport { preparation, scores });
        judged.extend(documents);
        baselines.extend(baseline);
    }
    let is_engine = arguments.predictions.is_empty();
    let report = Report {
        setting: Setting {
            predictions: arguments.predictions.iter().map(|path| path.display().to_string()).collect(),
            oracle_spans: arguments.oracle_spans,
            search: is_engine.then(|| arguments.search.settings().in_words()),
            home_by: arguments.home_by.clone(),
            gazetteers: arguments.engine.settings().describe_gazetteers()?,
            model_trained_on: is_engine.then(|| arguments.engine.settings().model_sources()).transpose()?,
        },
        pooled: Scores::of(&judged, &baselines, arguments.oracle_spans),
        corpora,
        warnings,
    };

    if let Some(path) = &arguments.errors {
        write_file(path, |out| {
            mistakes.iter().try_for_each(|mistake| writeln!(out, "{}", serde_json::to_string(mistake)?))
        })?;
    }
    if let Some(path) = &arguments.report {
        write_file(path, |out| html::write(&report, &mistakes, out))?;
    }
    print(&report, &report.warnings, arguments.json)?;
    Ok(outcome)
}
