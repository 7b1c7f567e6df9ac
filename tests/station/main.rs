//! The station, through the real binary. benches/station.py has the long forms of the trials.
#![cfg(target_os = "linux")]

mod alarms;
mod alerts;
mod backlogs;
mod configuration;
mod corrections;
#[path = "../district/mod.rs"]
mod district;
mod documents;
#[path = "../folder/mod.rs"]
mod folder;
mod gzip;
mod home;
mod kills;
mod logs;
mod messages;
mod mishaps;
mod model;
mod ogc;
mod openapi;
mod reparsing;
mod routes;
mod running;
mod search;
mod signals;
mod spool;
mod store;
mod tables;
mod tiles;
mod writes;
