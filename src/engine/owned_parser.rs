//! A parser that shares its engine in place of borrowing it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Engine;
use super::parser::{Held, Parser, Scratch};

/// A parser's scratch together with a share of its engine, to be kept in a struct, a pool or a binding.
///
/// It has no lifetime and is `Send`. It lends a [`Parser`] to whichever thread holds it. Threads that parse at the same
/// time each need their own, from clones of one `Arc<Engine>`.
///
/// ```
/// use toposift::{Engine, OwnedParser};
///
/// struct Service {
///     places: OwnedParser,
/// }
///
/// impl Service {
///     fn country(&mut self, text: &str) -> Option<String> {
///         let summary = self.places.parser().parse(text, |_| {});
///         Some(summary.focus?.country?.to_owned())
///     }
/// }
///
/// let mut service = Service { places: OwnedParser::new(Engine::new()?) };
/// let worker = std::thread::spawn(move || service.country("Floods cut the road to Sylhet."));
/// assert_eq!(worker.join().unwrap().as_deref(), Some("BD"));
/// # Ok::<(), toposift::Error>(())
/// ```
pub struct OwnedParser {
    engine: Arc<Engine>,
    scratch: Scratch,
    /// The last thread whose part of the scratch was made ready.
    warm_on: usize,
}

/// `thread::current` allocates a handle, which Valgrind reports as a leak on the main thread of a C program.
fn thread_number() -> usize {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static NUMBER: usize = THREADS.fetch_add(1, Ordering::Relaxed));
    NUMBER.with(|number| *number)
}

impl OwnedParser {
    /// Takes an [`Engine`] or an `Arc<Engine>`. This allocates about a megabyte, once.
    pub fn new(engine: impl Into<Arc<Engine>>) -> OwnedParser {
        let engine = engine.into();
        OwnedParser { scratch: Scratch::new(&engine), engine, warm_on: thread_number() }
    }

    /// Its engine.
    pub fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    /// Lends the scratch as a parser for the calling thread. It is cheap enough to call for each text.
    ///
    /// This allocates only on a thread that has not parsed before, and the parser itself never does.
    pub fn parser(&mut self) -> Parser<'_> {
        let this_thread = thread_number();
        if self.warm_on != this_thread {
            self.scratch.tagger.warm_up(&self.engine.tagger);
            self.warm_on = this_thread;
        }
        Parser::new(&self.engine, Held::Lent(&mut self.scratch))
    }
}

impl fmt::Debug for OwnedParser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OwnedParser").field("engine", &self.engine).finish_non_exhaustive()
    }
}
