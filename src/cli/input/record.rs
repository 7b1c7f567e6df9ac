//! What every reader gives and every writer takes.

use std::sync::Arc;

use super::geometry::Geometry;
use crate::cli::table::Header;

#[derive(Default)]
pub struct Record {
    /// Its own, or else its file and line.
    pub id: String,
    pub text: String,
    /// RFC 3339 if the input names an instant, else as written.
    pub time: Option<String>,
    /// As written, so it may have any scheme.
    pub link: Option<String>,
    pub alert: Alert,
    pub geometry: Option<Geometry>,
    /// The header and cells of the table row that it came from.
    pub row: Option<(Arc<Header>, Vec<String>)>,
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

impl Record {
    /// Why it is not a live report, such as "Exercise" or "Cancel". Whatever draws it must show this.
    pub fn caveat(&self) -> Option<&str> {
        let is_live = |word: &&str| ["actual", "alert", "update"].iter().any(|live| word.eq_ignore_ascii_case(live));
        [&self.alert.status, &self.alert.msg_type].into_iter().filter_map(Option::as_deref).find(|word| !is_live(word))
    }
}
