//! The station, through the real binary. benches/station.py has the long forms of the trials.
#![cfg(target_os = "linux")]

mod backlogs;
mod configuration;
mod documents;
#[path = "../folder/mod.rs"]
mod folder;
mod gzip;
mod kills;
mod logs;
mod mishaps;
mod model;
mod routes;
mod running;
mod signals;
mod spool;
mod store;
mod tables;
