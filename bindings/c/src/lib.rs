//! toposift as a C library. cbindgen writes `include/toposift.h` from these files, comments included.
//!
//! Handles cross the boundary as references and boxes, so `borrowed` has all but one of the reads through a raw pointer.
#![allow(unsafe_code)]
#![allow(clippy::missing_safety_doc, reason = "the top of the header says what every caller owes")]

mod areas;
mod borrowed;
mod builder;
mod engine;
mod labels;
mod options;
mod parser;
mod results;
mod status;

use std::ffi::c_char;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn toposift_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
