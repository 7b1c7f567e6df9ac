//! What the station says on standard error, which never holds a message's words.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{LazyLock, Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

use crate::record::words::printable;

const MAX_NOTICES: usize = 10_000;

/// For the station's own words.
pub fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("toposift: {}\n", printable(&message.to_string())).as_bytes());
}

/// A reader's notice. A file is read in many parts, and each would repeat it with another line number.
pub fn notice(notice: &crate::read::Notice) {
    static GIVEN: LazyLock<Mutex<HashSet<u64>>> = LazyLock::new(Mutex::default);
    let message = notice.without_input();
    let mut given = GIVEN.lock().unwrap_or_else(PoisonError::into_inner);
    if given.len() == MAX_NOTICES {
        given.clear();
    }
    if given.insert(xxh3_64(message.replace(char::is_numeric, "").as_bytes())) {
        say(message);
    }
}
