//! A call's failure or panic goes in, and a status comes out, with its message kept for the calling thread.

use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::Display;
use std::io::Write;
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};

use toposift::Error;

/// How a call went. Errors are negative, and `toposift_error_message` describes them.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum Status {
    Ok = 0,
    /// A callback asked to stop.
    Stopped = 1,
    /// An argument is NULL or makes no sense.
    Argument = -1,
    /// A text or another string is not UTF-8.
    Encoding = -2,
    /// A file cannot be read.
    Io = -3,
    /// A pack or a model is damaged, foreign or too new.
    Format = -4,
    /// The parser is in another call, on this thread or another.
    Busy = -5,
    /// A bug in toposift, or a damaged pack whose checksums were skipped. Free the parser that gave it.
    Internal = -6,
}

const MESSAGE_BYTES: usize = 1024;

thread_local! {
    /// Of a fixed size, so that not even a failure allocates.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// An error whose message has been kept.
pub struct Failure(Status);

impl Failure {
    pub fn new(status: Status, message: impl Display) -> Failure {
        let mut bytes = [0; MESSAGE_BYTES];
        let _cut = write!(&mut bytes[..MESSAGE_BYTES - 1], "{message}");
        if let Err(half_a_character) = str::from_utf8(&bytes) {
            bytes[half_a_character.valid_up_to()] = 0;
        }
        MESSAGE.set(bytes);
        Failure(status)
    }

    pub fn null(name: &str) -> Failure {
        Failure::new(Status::Argument, format_args!("{name} is NULL"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let status = match error {
            Error::Io { .. } => Status::Io,
            Error::Format { .. } => Status::Format,
            _ => Status::Argument,
        };
        Failure::new(status, error)
    }
}

pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T, Failure> {
    pointer.ok_or_else(|| Failure::null(name))
}

/// The body of every function that can fail, so that no panic reaches C.
pub fn guarded(call: impl FnOnce() -> Result<Status, Failure>) -> Status {
    let outcome = panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let cause = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("of an unknown kind");
        Err(Failure::new(Status::Internal, format_args!("internal error: {cause}")))
    });
    outcome.unwrap_or_else(|Failure(status)| status)
}

/// As [`guarded`], for a function that gives out a handle. That is NULL after a failure.
pub fn handing_out<T>(
    out: Option<&mut MaybeUninit<Option<Box<T>>>>,
    make: impl FnOnce() -> Result<T, Failure>,
) -> Status {
    guarded(|| {
        let handle = required(out, "out")?.write(None);
        *handle = Some(Box::new(make()?));
        Ok(Status::Ok)
    })
}

/// Describes this thread's last error, naming the file and the cause. It is never NULL, and lasts until the thread's
/// next error or its end. Its wording may change between releases.
#[unsafe(no_mangle)]
pub extern "C" fn toposift_error_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}
