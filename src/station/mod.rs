//! The monitoring station: files and folders go in, and a store of parsed messages and a live page come out.
//!
//! [`watch`] is its loop. [`follow`] reads the inputs into a [`batch`], the [`keeper`] parses that and writes it to
//! the [`store`], and [`http`] and [`export`] read the store.

mod batch;
pub mod clock;
mod configuration;
mod error;
pub mod export;
mod follow;
mod health;
mod http;
mod keeper;
mod learning;
mod log;
mod panics;
mod parsing;
mod reading;
pub mod settings;
mod store;
mod system;
pub mod watch;
mod watchdog;
mod writing;

pub use error::Error;
