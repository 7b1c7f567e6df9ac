//! `toposift compare`

use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use super::engine::EngineArguments;
use super::scoring::{ScoringArguments, print};
use crate::eval::{Comparison, ComparisonSettings};

#[derive(clap::Args)]
pub struct Arguments {
    /// Annotated text, as for `toposift eval`
    gold: PathBuf,
    /// One system's predictions; `toposift eval --save-predictions` writes toposift's
    a: PathBuf,
    /// Another's
    b: PathBuf,
    /// For the t-test, cut the documents, in order, into this many folds
    #[arg(long, value_name = "K", default_value_t = 5, value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    /// Pass over predictions for documents that the gold lacks
    #[arg(long)]
    allow_extra: bool,
    #[command(flatten)]
    scoring: ScoringArguments,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let settings = ComparisonSettings {
        gold: arguments.gold,
        predictions: [arguments.a, arguments.b],
        folds: arguments.folds.into(),
        scoring: arguments.scoring.settings(arguments.allow_extra),
        engine: arguments.engine.settings(),
    };
    let comparison = Comparison::open(&settings)?;
    let (engine, outcome) = arguments.engine.build()?;
    let report = comparison.run(&engine)?;
    print(&report, &report.warnings, arguments.json)?;
    Ok(outcome)
}
