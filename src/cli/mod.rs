//! The command line. Nothing in the library knows of it.

mod bench;
mod choices;
mod compare;
mod decode;
mod engine;
mod eval;
mod files;
mod input;
mod inspect;
#[cfg(unix)]
mod interrupt;
mod manual;
mod output;
mod parse;
mod profile;
mod progress;
mod query;
mod scoring;
mod search;
#[cfg(feature = "station")]
mod station;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Finds the place names in text, and gives each its GeoNames entry and coordinates. Works offline.
#[derive(Parser)]
#[command(name = "toposift", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    profile: profile::ProfileArgument,
}

const EXIT_STATUS: &str =
    "Exit status: 0 done; 1 some records were skipped, each reported on standard error; 2 could not run.";

#[derive(Subcommand)]
pub enum Command {
    /// Find the places in files or standard input
    Parse(Box<parse::Arguments>),
    /// Follow files and folders, keep their messages in a GeoPackage, and serve a live map
    #[cfg(feature = "station")]
    Watch(Box<station::WatchArguments>),
    /// Write the messages that `watch` has stored, in any output format
    #[cfg(feature = "station")]
    Export(Box<station::ExportArguments>),
    /// Read back the frames that `parse --output-format postcard` wrote
    Decode(decode::Arguments),
    /// List the places that a name could mean, likeliest first
    Lookup(query::LookupArguments),
    /// List the places nearest to a point, with distance and bearing
    Near(query::NearArguments),
    /// Show what a pack or a model holds, and where that came from
    Info(inspect::InfoArguments),
    /// Check every checksum of packs and models; the exit status is 2 if one fails
    Verify(inspect::VerifyArguments),
    /// Score toposift, or another geoparser, against annotated text or the true points of a feed
    Eval(Box<eval::Arguments>),
    /// Test whether two systems' scores really differ
    Compare(compare::Arguments),
    /// Measure speed, latency and memory on this machine; the exit status is 2 if a profile's budget is broken
    Bench(bench::Arguments),
    /// Print a shell's completion script
    Completions(manual::CompletionsArguments),
    /// Print a manual page, or write them all
    Man(manual::ManArguments),
}

/// How a command that could run has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    SomeSkipped,
}

impl Outcome {
    /// Says that an old output file is not replaced by nothing.
    fn old_file_kept(file: &str) -> Outcome {
        warn(format_args!("{file}: left as it was, since no record could be read"));
        Outcome::SomeSkipped
    }

    /// The same, or worse if something has been skipped since.
    pub fn or_skipped(self, has_skipped: bool) -> Outcome {
        if has_skipped { Outcome::SomeSkipped } else { self }
    }
}

/// Unlike `eprintln!`, this survives a closed standard error.
pub fn warn(message: impl std::fmt::Display) {
    progress::erase();
    // Files' names and records' ids may hold a terminal's commands.
    let shown = |c: char| if c.is_control() && c != '\n' { c.escape_default().to_string() } else { c.into() };
    let _ = writeln!(io::stderr(), "toposift: {}", message.to_string().chars().map(shown).collect::<String>());
}

/// On standard output, as JSON or as the table that it displays as.
fn print_report(report: &(impl serde::Serialize + std::fmt::Display), as_json: bool) -> anyhow::Result<()> {
    let text = if as_json { serde_json::to_string_pretty(report)? + "\n" } else { report.to_string() };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// The command that this process was given, once its output is known to be safe.
fn checked_command() -> Result<Command, crate::write::Error> {
    let mut root = Arguments::command();
    let matches = root.try_get_matches_from_mut(search::with_southern_walls(std::env::args_os()));
    let matches = matches.unwrap_or_else(|error| error.exit());
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.format(&mut root).exit());
    files::check(&root, &matches)?;
    // The station has its own answers to signals.
    #[cfg(unix)]
    if matches!(matches.subcommand_name(), Some("parse" | "decode" | "export" | "eval")) {
        interrupt::keep_output_whole();
    }
    Ok(arguments.command)
}

/// Runs the `toposift` command with the arguments of this process.
pub fn run() -> ExitCode {
    let command = match checked_command() {
        Ok(command) => command,
        Err(error) => {
            warn(error);
            return ExitCode::from(2);
        }
    };
    let outcome = match command {
        Command::Parse(arguments) => parse::run(&arguments),
        #[cfg(feature = "station")]
        Command::Watch(arguments) => station::watch(*arguments),
        #[cfg(feature = "station")]
        Command::Export(arguments) => station::export(*arguments),
        Command::Lookup(arguments) => query::lookup(&arguments),
        Command::Near(arguments) => query::near(&arguments),
        Command::Info(arguments) => inspect::info(&arguments),
        Command::Verify(arguments) => inspect::verify(&arguments),
        Command::Eval(arguments) => eval::run(*arguments),
        Command::Compare(arguments) => compare::run(arguments),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Decode(arguments) => decode::run(&arguments),
        Command::Completions(arguments) => manual::completions(&arguments),
        Command::Man(arguments) => manual::man(&arguments),
    };
    let is_closed_pipe = |error: &anyhow::Error| {
        error
            .chain()
            .any(|cause| cause.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == ErrorKind::BrokenPipe))
    };
    match outcome {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::SomeSkipped) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            warn(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
