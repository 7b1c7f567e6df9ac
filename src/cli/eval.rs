//! `toposift eval`

use std::path::PathBuf;

use anyhow::Result;

use super::engine::EngineArguments;
use super::input::InputArguments;
use super::scoring::{ScoringArguments, print};
use super::search::SearchArguments;
use super::{Outcome, warn};
use crate::eval::{Evaluation, EvaluationSettings, FeedEvaluation, Outputs};
use crate::read::files::Report;

#[derive(clap::Args)]
#[command(mut_group("InputArguments", |group| group.requires("feed")))]
pub struct Arguments {
    /// Annotated text: JSON Lines, a corpus's own XML (either may be gzipped) or a BRAT folder. Several are pooled
    #[arg(value_name = "GOLD", required = true)]
    gold: Vec<PathBuf>,
    /// Take each GOLD for a feed in any input format, whose records have their true points, and say how near the answers are
    #[arg(long, conflicts_with_all = ["predictions", "oracle_spans", "home_by", "ScoringArguments", "save_predictions",
                                      "errors", "report"])]
    feed: bool,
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
    input: InputArguments,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    if arguments.feed {
        return run_on_feeds(arguments);
    }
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

fn run_on_feeds(Arguments { gold, input, search, engine, json, .. }: Arguments) -> Result<Outcome> {
    let evaluation = FeedEvaluation {
        feeds: gold,
        input: input.settings(&engine),
        search: search.settings(),
        engine: engine.settings(),
    };
    let (engine, mut outcome) = engine.build()?;
    let report = evaluation.run(&engine, &search.options(&engine)?, &mut |report| {
        outcome = outcome.or_skipped(matches!(report, Report::Skipped(_)));
        warn(report);
    })?;
    print(&report, &report.warnings, json)?;
    Ok(outcome)
}
