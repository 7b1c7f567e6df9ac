//! Runs `toposift-gazetteer`, and reads its packs back through the public API.

mod areas;
mod boundaries;
mod download;
mod extract;
mod extracts;
mod files;
mod filters;
mod lists;
mod names;
mod released;
mod streets;
mod support;
mod town;
mod translations;
mod world;
