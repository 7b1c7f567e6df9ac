//! The monitoring station: files and folders go in, and a store of parsed messages and a live page come out.
//!
//! [`watch`] is its loop. [`follow`] reads the inputs into a [`batch`], the [`keeper`] parses that and writes it to
//! the [`store`], and [`http`] and [`export`] read the store. What a person writes reaches the [`clerk`] as [`orders`]:
//! [`corrections`], which may teach [`lessons`], and [`reparsing`]. [`watch_areas`] raise [`alarms`].

mod alarms;
mod batch;
mod clerk;
pub mod clock;
mod closed;
mod configuration;
mod corrections;
mod error;
pub mod export;
mod follow;
mod health;
mod http;
mod keeper;
mod learning;
pub mod lessons;
mod log;
mod orders;
mod panics;
mod parsing;
mod reading;
mod reparsing;
pub mod settings;
mod store;
mod system;
mod tiles;
pub mod watch;
mod watch_areas;
mod watchdog;
mod writing;
mod zone;

pub use error::Error;
