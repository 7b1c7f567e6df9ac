//! What the station says on standard error, which never holds a message's words.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

use crate::write::table::printable;

/// What the readers quote of their own, and not of their input.
const HARMLESS: [&str; 8] = ["\"text\"", "\"<\"", "<alert>", "<item>", "<entry>", "</rss>", "</feed>", "</alerts>"];
const MAX_NOTICES: usize = 10_000;

static TAKES_NOTICES: AtomicBool = AtomicBool::new(false);

/// From now on, every warning of the program is taken for a reader's [`notice`].
pub fn take_notices() {
    TAKES_NOTICES.store(true, Ordering::Relaxed);
}

pub fn takes_notices() -> bool {
    TAKES_NOTICES.load(Ordering::Relaxed)
}

/// For the station's own words.
pub fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("toposift: {}\n", printable(&message.to_string())).as_bytes());
}

/// The readers quote what they cannot read. All from the first quotation to the last is left out, since a
/// quotation may itself hold any mark.
pub fn redacted(message: &str) -> String {
    let mut masked = message.to_owned();
    for harmless in HARMLESS {
        masked = masked.replace(harmless, &" ".repeat(harmless.len()));
    }
    let Some(start) = masked.find(['"', '`', '<']) else { return message.into() };
    let end = masked.rfind(['"', '`', '>']).filter(|&end| end > start).map_or(message.len(), |end| end + 1);
    format!("{}…{}", &message[..start], &message[end..])
}

/// A reader's notice. A file is read in many parts, and each would repeat it with another line number.
pub fn notice(message: &str) {
    static GIVEN: LazyLock<Mutex<HashSet<u64>>> = LazyLock::new(Mutex::default);
    let message = redacted(message);
    let mut given = GIVEN.lock().unwrap_or_else(PoisonError::into_inner);
    if given.len() == MAX_NOTICES {
        given.clear();
    }
    if given.insert(xxh3_64(message.replace(char::is_numeric, "").as_bytes())) {
        say(message);
    }
}
