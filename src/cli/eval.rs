//! `toposift eval`

use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use super::engine::EngineArguments;
use super::scoring::{ScoringArguments, print};
use super::search::SearchArguments;
use crate::eval::{Evaluation, EvaluationSettings, Outputs};

#[derive(clap::Args)]
pub struct Arguments {
    /// Annotated text: JSON Lines, a corpus's own XML (either may be gzipped) or a BRAT folder. Several are pooled
    #[arg(value_name = "GOLD", required = true)]
    gold: Vec<PathBuf>,
    /// Score another system's output in place of the engine's; give one for each GOLD, in order
    #[arg(long, value_name = "FILE",
          conflicts_with_all = ["oracle_spans", "save_predictions", "home_by", "resolver", "near", "country", "learn_home", "within"])]
    predictions: Vec<PathBuf>,
    /// Pass over predictions for documents that the gold lacks, as when it is one fold of a corpus
    #[arg(long, requires = "predictions")]
    allow_extra: bool,
    /// Resolve the gold spans, in place of those that the tagger finds
    #[arg(long)]
    oracle_spans: bool,
    /// Give each document a home area, from the gold places of the other documents with the same FIELD, such as domain
    #[arg(long, value_name = "FIELD", conflicts_with_all = ["near", "country", "learn_home"])]
    home_by: Option<String>,
    #[command(flatten)]
    scoring: ScoringArguments,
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

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let settings = EvaluationSettings {
        gold: arguments.gold,
        predictions: arguments.predictions,
        oracle_spans: arguments.oracle_spans,
        home_by: arguments.home_by,
        scoring: arguments.scoring.settings(arguments.allow_extra),
        outputs: Outputs {
            predictions: arguments.save_predictions,
            mistakes: arguments.errors,
            page: arguments.report,
        },
        search: arguments.search.settings(),
        engine: arguments.engine.settings(),
    };
    let evaluation = Evaluation::open(&settings)?;
    let (engine, outcome) = arguments.engine.build()?;
    let report = evaluation.run(&engine, &arguments.search.options(&engine)?)?;
    print(&report, &report.warnings, arguments.json)?;
    Ok(outcome)
}
