//! Sorts the paths on a command line into inputs and outputs, so that no command writes over what it reads.
//!
//! Every path counts as an input unless its flag is listed here, so a new flag's file is safe from the start.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Command};

use crate::engine::profile::Profile;
use crate::write::{Error, overwrite};

const RESULTS_FLAG: &str = "output";
const REPORT_FLAGS: [&str; 3] = ["save-predictions", "errors", "report"];

pub fn check(root: &Command, matches: &ArgMatches) -> Result<(), Error> {
    let Some((name, matches)) = matches.subcommand() else { return Ok(()) };
    let (mut inputs, mut results, mut reports) = (Vec::new(), None, Vec::new());
    for argument in root.find_subcommand(name).into_iter().flat_map(Command::get_arguments) {
        let id = argument.get_id().as_str();
        let profile = matches.try_get_one::<Profile>(id).ok().flatten();
        inputs.extend(profile.and_then(Profile::file).map(Path::to_owned));
        for path in matches.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten() {
            match argument.get_long() {
                Some(RESULTS_FLAG) => results = Some(path).filter(|&path| path != "-"),
                Some(flag) if REPORT_FLAGS.contains(&flag) => reports.push(path.clone()),
                flag => inputs.extend(files_read(path, flag)),
            }
        }
    }
    overwrite::check_redirections(&inputs)?;
    overwrite::check_outputs(&reports, &inputs)?;
    results.map_or(Ok(()), |output| overwrite::check_output(output, &inputs))
}

/// The file that a path names, and those that are read with it.
fn files_read(path: &Path, flag: Option<&str>) -> Vec<PathBuf> {
    match flag {
        None if path == "-" => vec!["/dev/stdin".into()],
        Some("store") => {
            ["", "-wal", "-shm"].map(|end| [path.as_os_str(), end.as_ref()].join("".as_ref()).into()).into()
        }
        // A corpus in BRAT's format.
        _ if path.is_dir() => {
            let files = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            let annotations = files.filter(|file| file.extension().is_some_and(|extension| extension == "ann"));
            annotations.flat_map(|file| [file.with_extension("txt"), file]).collect()
        }
        _ => vec![path.into()],
    }
}
