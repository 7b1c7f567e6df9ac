//! The parser's handle: a text goes in, and each mention goes to a callback.

use std::ffi::{c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, TryLockError};

use toposift::{Options, OwnedParser};

use crate::borrowed::{self, Growable};
use crate::engine::Engine;
use crate::options::Home;
use crate::results::{Mention, Place};
use crate::status::{Failure, Status, guarded, handing_out, required};

/// All the memory that parsing writes to. Threads that parse at the same time each need their own.
pub struct Parser(Mutex<State>);

struct State {
    parser: OwnedParser,
    options: Options,
}

/// Gets each mention, in order of its start. Return 0 to go on, and anything else to stop.
pub type OnMention = Option<extern "C" fn(context: *mut c_void, mention: &Mention) -> c_int>;

/// Gets the one place that the text is most about, after the last mention. It is not called if there is none.
pub type OnFocus = Option<extern "C" fn(context: *mut c_void, place: &Place)>;

/// It never waits, as the holder may be the very call whose callback is asking.
fn take(parser: Option<&Parser>) -> Result<MutexGuard<'_, State>, Failure> {
    required(parser, "parser")?.0.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Failure::new(Status::Busy, "the parser is in another call"),
        TryLockError::Poisoned(_) => Failure::new(Status::Internal, "the parser has had an internal error; free it"),
    })
}

/// Makes a parser, which allocates about a megabyte. Keep it for many texts.
#[unsafe(no_mangle)]
pub extern "C" fn toposift_parser_new(
    engine: Option<&Engine>,
    out: Option<&mut MaybeUninit<Option<Box<Parser>>>>,
) -> Status {
    handing_out(out, || {
        let parser = OwnedParser::new(required(engine, "engine")?.0.clone());
        Ok(Parser(Mutex::new(State { parser, options: Options::default() })))
    })
}

/// Frees a parser that is in no call, or does nothing with NULL.
#[unsafe(no_mangle)]
pub extern "C" fn toposift_parser_free(parser: Option<Box<Parser>>) {
    drop(parser);
}

/// Prefers places in and around `home` from now on or, with NULL, nowhere.
///
/// This allocates, and takes some milliseconds. A failure leaves the old home.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn toposift_parser_set_home(parser: Option<&Parser>, home: *const Home) -> Status {
    guarded(|| {
        let mut state = take(parser)?;
        state.options = match home.is_null() {
            true => Options::default(),
            // SAFETY: the caller has set its size.
            false => unsafe { Home::read(home) }?.options(state.parser.engine())?,
        };
        Ok(Status::Ok)
    })
}

/// Finds the places in `length` bytes of UTF-8, which need not end in NUL. Either callback may be NULL.
///
/// It does no I/O. It allocates nothing, except once on a thread that has not yet made or used a parser.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn toposift_parse(
    parser: Option<&Parser>,
    text: *const c_char,
    length: usize,
    on_mention: OnMention,
    on_focus: OnFocus,
    context: *mut c_void,
) -> Status {
    guarded(|| {
        let State { parser, options } = &mut *take(parser)?;
        // SAFETY: the caller keeps the text unchanged during the call.
        let text = borrowed::utf8(unsafe { borrowed::bytes(text.cast(), length, "text") }?, "text")?;
        let outcome = parser.parser().parse_until(text, options, |mention| {
            let answer = on_mention.map_or(0, |visit| Mention::lend(mention, |mention| visit(context, mention)));
            if answer == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let ControlFlow::Continue(summary) = outcome else { return Ok(Status::Stopped) };
        if let Some((visit, focus)) = on_focus.zip(summary.focus) {
            visit(context, &Place::new(&focus));
        }
        Ok(Status::Ok)
    })
}
