//! Runs `toposift-gazetteer`, and reads its packs back through the public API.

mod areas;
mod download;
mod files;
mod filters;
mod names;
mod released;
mod support;
mod translations;
mod world;
