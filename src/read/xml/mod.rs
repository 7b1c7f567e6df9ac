//! CAP, RSS and Atom: bytes go in, and a record comes out for each alert, item or entry.
//!
//! [`documents`] cuts a stream into documents, [`elements`] takes a small tree for each record out of them, and
//! [`feed`], [`cap`] and [`georss`] read a tree's fields. [`opening`] tells XML by its first bytes.

mod cap;
mod documents;
mod element;
mod elements;
mod fault;
mod feed;
mod georss;
mod markup;
pub mod opening;

pub use feed::open;
pub use georss::GeorssError;

const FEED_ROOTS: [&str; 3] = ["rss", "feed", "rdf"];
const ALERT_ROOTS: [&str; 3] = ["alert", "alerts", ENVELOPE];
/// EDXL-DE's root.
const ENVELOPE: &str = "edxldistribution";
const FEED_RECORDS: [&str; 2] = ["item", "entry"];

/// Without its prefix.
fn local_name(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or_default()
}

/// With any prefix, and in any letter case.
fn is_among(name: &str, known: &[&str]) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(local_name(name)))
}

fn is_root(name: &str) -> bool {
    is_among(name, &FEED_ROOTS) || is_among(name, &ALERT_ROOTS)
}
