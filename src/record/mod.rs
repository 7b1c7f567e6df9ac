//! What readers, writers and the station exchange.
//!
//! A [`Record`] is a message with its envelope: id, time, link, alert fields and geometry. A [`Job`](job::Job) parses
//! one, and gives each mention as plain data, a [`Found`]. [`parsed`] has the same result in the owned form that the
//! library gives out, and is the only public part.

pub mod alert;
mod antimeridian;
pub mod choices;
mod countries;
pub mod endings;
pub mod found;
pub mod frame;
pub mod geometry;
pub mod header;
pub mod home;
pub mod job;
pub mod marker;
pub mod pager;
pub mod parsed;
pub mod printable;
pub mod same;
pub mod search;
pub mod time;
pub mod wording;
pub mod words;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub use alert::Alert;
use endings::Revision;
pub use found::{AreaList, BY_A_PERSON, Detail, Found, PlaceJson};
use geometry::Geometry;
use header::{Cells, Header};

use crate::resolver::Options;

/// Map formats repeat an id, a time and a link for each mention.
const MAX_FIELD_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("its {name} is over the limit of {MAX_FIELD_BYTES} bytes")]
pub struct FieldTooLong {
    name: &'static str,
}

#[derive(Clone, Default)]
pub struct Record {
    /// Its own, or else its file and line.
    pub id: String,
    /// Whether the input gave the id. One that a reader made up says nothing of which message this is.
    pub has_own_id: bool,
    /// What makes it the same message by whichever way it comes, if its format tells.
    pub identity: Option<String>,
    pub text: String,
    /// RFC 3339 if the input names an instant, else as written.
    pub time: Option<String>,
    /// As written, so it may have any scheme.
    pub link: Option<String>,
    pub alert: Alert,
    pub envelope: Envelope,
    pub geometry: Option<Geometry>,
    /// The header and cells of the table row that it came from.
    pub row: Option<(Arc<Header>, Cells)>,
    pub receipt: Option<Receipt>,
    /// In place of the run's, where the home is [learned](home).
    pub options: Option<Arc<Options>>,
    pub revision: Revision,
    /// Filled by [`Record::words`].
    pub blanked: OnceLock<Option<String>>,
}

/// What a station knows of a record that it has stored.
#[derive(Clone, serde::Serialize)]
#[cfg_attr(not(feature = "station"), allow(dead_code))]
pub struct Receipt {
    pub number: i64,
    /// Its own time, or else when its file was written.
    pub at: String,
    pub received: String,
    /// When a person said that it is right.
    pub checked: Option<String>,
    /// Whether a person has set any of its mentions.
    pub is_corrected: bool,
    pub can_be_undone: bool,
    pub needs_a_look: bool,
    /// The names of those that it lies in.
    pub watch_areas: Vec<String>,
}

/// The fields of the radio line that a message came in, with its `format` among them.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Envelope(pub BTreeMap<String, String>);

impl Envelope {
    pub fn new(format: &str) -> Envelope {
        Envelope::default().with("format", format)
    }

    pub fn with(mut self, name: &str, value: &str) -> Envelope {
        self.0.extend((!value.trim().is_empty()).then(|| (name.into(), value.trim().into())));
        self
    }
}

impl Record {
    /// Why it is not a live report, such as "Exercise" or "Cancel", whatever the time is.
    pub fn caveat(&self) -> Option<&'static str> {
        self.alert.caveat()
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        let cells = self.row.iter().flat_map(|(_, cells)| &cells.texts);
        let others = cells.chain(&self.alert.instruction).chain(&self.alert.subjects).chain(&self.alert.references);
        let others = others.map(|text| size_of::<String>() + text.len()).sum::<usize>();
        self.text.len() + others + self.geometry.as_ref().map_or(0, Geometry::size)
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
