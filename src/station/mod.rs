//! The monitoring station: `toposift watch` and `toposift export`.

mod arguments;
mod clock;
mod configuration;
pub mod export;
mod follow;
mod health;
mod http;
pub mod log;
mod parsing;
mod store;
pub mod watch;

use std::fs::File;
use std::io;
use std::path::Path;

pub use arguments::Arguments;
pub use configuration::configured;

/// Opens a file to append to. If it is made, only its owner may read it.
fn private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path)
}
