//! `toposift completions` and `toposift man`, both made from the definition that `--help` prints.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_mangen::Man;

use super::Outcome;

#[derive(clap::Args)]
pub struct CompletionsArguments {
    /// The shell to complete for
    #[arg(value_enum, ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn completions(arguments: &CompletionsArguments) -> Result<Outcome> {
    // Through a buffer, since the generator panics at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut super::Arguments::command(), "toposift", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Outcome::Done)
}

#[derive(clap::Args)]
pub struct ManArguments {
    /// The command whose page to print [default: toposift itself]
    #[arg(value_name = "COMMAND", conflicts_with = "out_dir")]
    command: Option<String>,
    /// Write toposift.1 and a page for each command into this folder
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
}

pub fn man(arguments: &ManArguments) -> Result<Outcome> {
    let mut root = super::Arguments::command().disable_help_subcommand(true);
    if let Some(folder) = &arguments.out_dir {
        let written = fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(root, folder));
        return written.map(|()| Outcome::Done).with_context(|| folder.display().to_string());
    }
    root.build();
    let command = match &arguments.command {
        Some(name) => root.find_subcommand(name).with_context(|| format!("there is no command {name:?}"))?,
        None => &root,
    };
    Man::new(command.clone()).render(&mut io::stdout())?;
    Ok(Outcome::Done)
}
