//! The flags that say what is written, and where.

use std::path::PathBuf;

use crate::record::Detail;
use crate::write::{OutputFormat, OutputSettings, counts, separator};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArguments {
    /// Write to this file in place of standard output. Its extension picks the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// [default: by the extension of --output; else jsonl, or table for `parse` on a terminal]
    #[arg(long, value_enum, value_name = "FORMAT", ignore_case = true)]
    output_format: Option<OutputFormat>,
    /// The separator in CSV output: one character, or "tab" [default: a comma, or a tab for a .tsv file]
    #[arg(long, value_name = "CHAR", value_parser = separator)]
    csv_delimiter: Option<u8>,
    /// Start CSV output with a byte-order mark, without which Excel garbles accents
    #[arg(long)]
    csv_bom: bool,
}

impl OutputArguments {
    pub fn settings(&self) -> OutputSettings {
        OutputSettings {
            path: self.output.clone(),
            format: self.output_format,
            csv_delimiter: self.csv_delimiter,
            csv_bom: self.csv_bom,
            ..OutputSettings::default()
        }
    }
}

#[derive(clap::Args)]
pub struct CountArgument {
    /// Count the live records in each area of this level: 0 for countries, 1 for provinces, 2 for districts, and so on
    #[arg(long, value_name = "LEVEL", value_parser = counts::level, help_heading = "Output")]
    pub count_by: Option<u8>,
}

/// What is said of each mention, beyond the usual.
#[derive(clap::Args)]
pub struct DetailArguments {
    /// Also list up to N runners-up for each name (there are at most 8)
    #[arg(long, value_name = "N", default_value_t = 0)]
    alternatives: usize,
    /// Say why each place won
    #[arg(long)]
    explain: bool,
    /// In map formats, draw associative mentions and the anchors of offsets too
    #[arg(long)]
    all_mentions: bool,
}

impl DetailArguments {
    pub fn settings(&self) -> Detail {
        Detail { alternatives: self.alternatives, explain: self.explain, all_mentions: self.all_mentions }
    }
}
