//! The station, through the real binary. benches/station.py has the long forms of the trials.
#![cfg(target_os = "linux")]

mod configuration;
mod documents;
#[path = "../folder/mod.rs"]
mod folder;
mod kills;
mod logs;
mod routes;
mod running;
mod store;
mod tables;
