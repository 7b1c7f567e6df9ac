//! What the station says as it runs, which never holds a message's words.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

use super::reading::hash;
use crate::record::words::printable;

const MAX_REMEMBERED: usize = 10_000;

pub struct Log {
    print: Box<dyn Fn(&str) + Send + Sync>,
    said: Mutex<HashSet<i64>>,
}

impl Log {
    /// `print` is given a line at a time.
    pub fn new(print: impl Fn(&str) + Send + Sync + 'static) -> Log {
        Log { print: Box::new(print), said: Mutex::default() }
    }

    pub fn say(&self, message: impl Display) {
        (self.print)(&printable(&message.to_string()));
    }

    /// Unless it has been said with other numbers. A file is read in many parts, and each would give the same notice.
    pub fn say_once(&self, message: &str) {
        let mut said = self.said.lock().unwrap_or_else(PoisonError::into_inner);
        if said.len() == MAX_REMEMBERED {
            said.clear();
        }
        if said.insert(hash(message.replace(char::is_numeric, "").as_bytes())) {
            self.say(message);
        }
    }
}
