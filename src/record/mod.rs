//! What readers, writers and the station exchange.
//!
//! A [`Record`] is a message with its envelope: id, time, link, alert fields and geometry. A [`Job`](job::Job) parses
//! one, and gives each mention as plain data, a [`Found`]. [`parsed`] has the same result in the owned form that the
//! library gives out, and is the only public part.

pub mod choices;
mod countries;
pub mod found;
pub mod frame;
pub mod geometry;
pub mod header;
pub mod home;
pub mod job;
pub mod marker;
pub mod parsed;
pub mod search;
pub mod time;
pub mod words;

use std::sync::Arc;

pub use found::{Detail, Found, PlaceJson};
use geometry::Geometry;
use header::Header;

use crate::resolver::Options;

/// Map formats repeat an id, a time and a link for each mention.
const MAX_FIELD_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("its {name} is over the limit of {MAX_FIELD_BYTES} bytes")]
pub struct FieldTooLong {
    name: &'static str,
}

#[derive(Default)]
pub struct Record {
    /// Its own, or else its file and line.
    pub id: String,
    /// Whether the input gave the id. One that a reader made up says nothing of which message this is.
    #[cfg_attr(not(feature = "station"), allow(dead_code))]
    pub has_own_id: bool,
    pub text: String,
    /// RFC 3339 if the input names an instant, else as written.
    pub time: Option<String>,
    /// As written, so it may have any scheme.
    pub link: Option<String>,
    pub alert: Alert,
    pub geometry: Option<Geometry>,
    /// The header and cells of the table row that it came from.
    pub row: Option<(Arc<Header>, Vec<String>)>,
    pub receipt: Option<Receipt>,
    /// In place of the run's, where the home is [learned](home).
    pub options: Option<Arc<Options>>,
}

/// What a station knows of a record that it has stored.
#[cfg_attr(not(feature = "station"), allow(dead_code))]
pub struct Receipt {
    pub number: i64,
    /// Its own time, or else when its file was written.
    pub at: String,
    pub received: String,
    /// What a later alert did to it, as one of [`Record::CAVEATS`].
    pub fate: Option<String>,
}

/// What CAP says of a message, as written.
#[derive(Clone, Default)]
pub struct Alert {
    pub status: Option<String>,
    pub msg_type: Option<String>,
    pub expires: Option<String>,
    /// The ids of the alerts that it updates or cancels.
    pub references: Vec<String>,
}

impl Alert {
    /// The least that gives a record this [caveat](Record::caveat).
    pub fn with_caveat(caveat: &str) -> Alert {
        match caveat {
            "Cancel" | "Error" | "Ack" => Alert { msg_type: Some(caveat.into()), ..Alert::default() },
            _ => Alert { status: Some(caveat.into()), ..Alert::default() },
        }
    }

    /// From the fields of an object or the cells of a row. There "status" could mean anything, so it counts only
    /// beside one of CAP's message types, or where it plainly names a drill.
    pub fn from_fields(status: Option<&str>, msg_type: Option<&str>, expires: Option<&str>) -> Alert {
        let is_among = |word: &str, words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        let msg_type = msg_type.filter(|word| is_among(word, &["Alert", "Update", "Cancel", "Ack", "Error"]));
        let status = status.filter(|word| msg_type.is_some() || is_among(word, &["Exercise", "Test", "Drill"]));
        Alert {
            status: status.map(str::to_owned),
            msg_type: msg_type.map(str::to_owned),
            expires: expires.filter(|_| msg_type.is_some()).map(time::normalised),
            references: Vec::new(),
        }
    }

    /// Whether its status says that nothing real has happened.
    pub fn is_drill(&self) -> bool {
        self.status.as_ref().is_some_and(|status| !status.eq_ignore_ascii_case("Actual"))
    }
}

impl Record {
    /// CAP's words for a message that is not a live report: four statuses, three message types, ours for any other,
    /// and what a later alert can do to it.
    /// The postcard format sends their positions, so only add to the end.
    pub const CAVEATS: [&str; 11] = [
        "Exercise",
        "Test",
        "System",
        "Draft",
        "Cancel",
        "Error",
        "Ack",
        "Not live",
        "Cancelled",
        "Superseded",
        "Rejected",
    ];

    /// Why it is not a live report, such as "Exercise" or "Cancel". Whatever draws it must show this.
    pub fn caveat(&self) -> Option<&'static str> {
        let is_news = |kind: &&String| kind.eq_ignore_ascii_case("Alert") || kind.eq_ignore_ascii_case("Update");
        let status = self.alert.status.as_ref().filter(|_| self.alert.is_drill());
        let word = status.or(self.alert.msg_type.as_ref().filter(|kind| !is_news(kind)));
        let word = word.or(self.receipt.as_ref().and_then(|receipt| receipt.fate.as_ref()))?;
        Record::CAVEATS.into_iter().find(|known| known.eq_ignore_ascii_case(word)).or(Some("Not live"))
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        let cells = self.row.iter().flat_map(|(_, cells)| cells).map(|cell| size_of::<String>() + cell.len());
        self.text.len() + cells.sum::<usize>() + self.geometry.as_ref().map_or(0, Geometry::size)
    }

    pub fn checked(self) -> Result<Record, FieldTooLong> {
        let Alert { status, msg_type, expires, .. } = &self.alert;
        let fields = [("time", &self.time), ("link", &self.link), ("status", status), ("msgType", msg_type)];
        let fields = fields.into_iter().chain([("expiry", expires)]).map(|(name, value)| (name, value.as_ref()));
        for (name, value) in fields.chain([("id", Some(&self.id))]) {
            if value.is_some_and(|value| value.len() > MAX_FIELD_BYTES) {
                return Err(FieldTooLong { name });
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_counts_only_beside_a_message_type_or_as_a_drill() {
        for (status, msg_type, expected) in [
            (Some("open"), None, None),
            (Some("exercise"), None, Some("Exercise")),
            (Some("Drill"), None, Some("Not live")),
            (Some("Actual"), Some("Update"), None),
            (Some("Actual"), Some("cancel"), Some("Cancel")),
            (Some("Draft"), Some("Cancel"), Some("Draft")),
        ] {
            let record = Record { alert: Alert::from_fields(status, msg_type, None), ..Record::default() };
            assert_eq!(record.caveat(), expected, "{status:?}, {msg_type:?}");
        }
    }
}
