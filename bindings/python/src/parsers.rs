//! Keeps an engine's idle parsers, so that any number of threads can each borrow a warm one.

use std::sync::{Arc, Mutex};
use std::thread;

use toposift::{Engine, OwnedParser, Parser};

pub struct Parsers {
    pub engine: Arc<Engine>,
    /// It is never waited for. After a fork, the thread that held it may be gone.
    idle: Mutex<Vec<OwnedParser>>,
}

impl Parsers {
    pub fn new(engine: Engine) -> Parsers {
        Parsers { engine: Arc::new(engine), idle: Mutex::default() }
    }

    /// That takes more stack than some of Python's threads have.
    fn new_parser(&self) -> OwnedParser {
        let engine = self.engine.clone();
        let made = thread::spawn(move || OwnedParser::new(engine)).join();
        made.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    pub fn lend<T>(&self, work: impl FnOnce(&mut Parser) -> T) -> T {
        let idle = self.idle.try_lock().ok().and_then(|mut idle| idle.pop());
        let mut owned = idle.unwrap_or_else(|| self.new_parser());
        let value = work(&mut owned.parser());
        if let Ok(mut idle) = self.idle.try_lock() {
            idle.push(owned);
        }
        value
    }
}
