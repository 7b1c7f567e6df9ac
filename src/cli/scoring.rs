//! The flags and the printing that `eval` and `compare` share.

use std::fmt::Display;

use anyhow::Result;
use serde::Serialize;

use super::{print_report, warn};
use crate::eval::{Declaration, ScoringSettings, Warning};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Side {
    Predictions,
    Gold,
}

#[derive(clap::Args)]
pub struct ScoringArguments {
    /// What the corpus never marks, and so is no false positive: "adjectives" (and demonyms), "hashtags" (names inside
    /// compound ones). NAME=KINDS, as in geovirus=adjectives, says it of one GOLD among several; may be repeated
    #[arg(long, value_name = "KINDS")]
    unannotated: Vec<Declaration>,
    /// Move each point to the nearest gazetteer entry of its name, for a system or corpus built on another database
    /// [default: predictions]
    #[arg(long, value_enum, value_name = "SIDES", value_delimiter = ',', num_args = 0..=1, require_equals = true,
          default_missing_value = "predictions")]
    align: Vec<Side>,
}

impl ScoringArguments {
    pub fn settings(&self, allow_extra: bool) -> ScoringSettings {
        ScoringSettings {
            allow_extra,
            unannotated: self.unannotated.clone(),
            align_gold: self.align.contains(&Side::Gold),
            align_predictions: self.align.contains(&Side::Predictions),
        }
    }
}

/// The report on standard output, and then its warnings on standard error.
pub fn print(report: &(impl Serialize + Display), warnings: &[Warning], as_json: bool) -> Result<()> {
    print_report(report, as_json)?;
    for warning in warnings {
        warn(format_args!("warning: {warning}"));
    }
    Ok(())
}
