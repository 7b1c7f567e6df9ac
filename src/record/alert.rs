//! What an alert says of itself: whether it is real, how long it lasts, how grave it is, and which earlier ones it ends.

use super::time;

/// The words for a message that is not a live report: CAP's four statuses and three message types, ours for any other,
/// what a later alert can do to it, and how it can be over by itself.
/// The postcard format sends their positions, so only add to the end.
pub const CAVEATS: [&str; 13] = [
    "Exercise", "Test", "System", "Draft", "Cancel", "Error", "Ack", "Not live", CANCELLED, SUPERSEDED, REJECTED,
    ALL_CLEAR, EXPIRED,
];
pub const CANCELLED: &str = "Cancelled";
pub const SUPERSEDED: &str = "Superseded";
pub const REJECTED: &str = "Rejected";
pub const ALL_CLEAR: &str = "All clear";
pub const EXPIRED: &str = "Expired";

pub const MAX_REFERENCES: usize = 1000;

/// In CAP's terms, and as written.
#[derive(Clone, Default)]
pub struct Alert {
    pub status: Option<String>,
    pub msg_type: Option<String>,
    pub expires: Option<String>,
    /// The ids of the alerts that it updates or cancels.
    pub references: Vec<String>,
    pub event: Option<String>,
    pub severity: Option<String>,
    pub urgency: Option<String>,
    pub instruction: Option<String>,
    /// Why it is over, by its own word or by a later alert's: one of the [`CAVEATS`].
    pub fate: Option<&'static str>,
    /// What tells it from other records of the same alert, which have its id.
    pub part: Option<String>,
    /// What it warns of, in a format that does not refer to earlier messages by their ids: an event in a county, say.
    pub subjects: Vec<String>,
    /// The subjects on which it has the later word, each with what that does to an earlier record.
    pub follows_up: Vec<(String, &'static str)>,
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// One of the [`CAVEATS`], whatever the word.
pub fn caveat_of(word: &str) -> &'static str {
    CAVEATS.into_iter().find(|known| known.eq_ignore_ascii_case(word)).unwrap_or("Not live")
}

/// The ids in CAP's list of "sender,identifier,sent". An entry with no comma is taken for an id.
pub fn references(list: &str) -> impl Iterator<Item = String> {
    let ids = list.split_whitespace().map(|entry| entry.split(',').nth(1).unwrap_or(entry));
    ids.filter(|id| !id.is_empty()).take(MAX_REFERENCES).map(str::to_owned)
}

/// The fate of an alert with these response types.
pub fn all_clear<'a>(mut responses: impl Iterator<Item = &'a str>) -> Option<&'static str> {
    responses.any(|response| is_among(response.trim(), &["AllClear", "All Clear"])).then_some(ALL_CLEAR)
}

impl Alert {
    /// The least that gives a record this caveat.
    pub fn with_caveat(caveat: &str) -> Alert {
        match caveat {
            "Cancel" | "Error" | "Ack" => Alert { msg_type: Some(caveat.into()), ..Alert::default() },
            _ => Alert { status: Some(caveat.into()), ..Alert::default() },
        }
    }

    /// `field` gives the value under the first of some names. Call it only for what is known to be an alert.
    pub fn of(field: impl Fn(&[&str]) -> Option<String>) -> Alert {
        let responses = field(&["responseType", "response_type", "response"]).unwrap_or_default();
        Alert {
            status: field(&["status"]),
            msg_type: field(Alert::MSG_TYPE_FIELDS),
            // The weather service's API has the end of the hazard in "ends", and only that of the message in "expires".
            expires: field(&["ends", "expires"]).map(|written| time::normalised(&written)),
            references: references(&field(&["references"]).unwrap_or_default()).collect(),
            event: field(&["event"]),
            severity: field(&["severity"]),
            urgency: field(&["urgency"]),
            instruction: field(&["instruction"]),
            fate: all_clear(responses.split([',', ';'])),
            ..Alert::default()
        }
    }

    pub const MSG_TYPE_FIELDS: &[&str] = &["msgType", "msg_type", "messageType", "message_type"];

    /// From the fields of an object or the cells of a row. There "status" and the rest could mean anything, so they
    /// count only beside one of CAP's message types, or where the status plainly names a drill.
    pub fn from_fields(field: impl Fn(&[&str]) -> Option<String>) -> Alert {
        let is_type = |word: &String| is_among(word, &["Alert", "Update", "Cancel", "Ack", "Error"]);
        if field(Alert::MSG_TYPE_FIELDS).is_some_and(|word| is_type(&word)) {
            return Alert::of(field);
        }
        let status = field(&["status"]).filter(|word| is_among(word, &["Exercise", "Test", "Drill"]));
        Alert { status, ..Alert::default() }
    }

    /// Whether the record is an alert at all.
    pub fn is_stated(&self) -> bool {
        self.status.is_some() || self.msg_type.is_some()
    }

    /// Whether its status says that nothing real has happened.
    pub fn is_drill(&self) -> bool {
        self.status.as_ref().is_some_and(|status| !status.eq_ignore_ascii_case("Actual"))
    }

    /// Why it is not a live report, whatever the time is.
    pub fn caveat(&self) -> Option<&'static str> {
        let status = self.status.as_deref().filter(|_| self.is_drill());
        let kind = self.msg_type.as_deref().filter(|kind| !is_among(kind, &["Alert", "Update"]));
        status.or(kind).map(caveat_of).or(self.fate)
    }

    /// The same by this machine's clock. Whatever draws it must show this.
    pub fn caveat_now(&self) -> Option<&'static str> {
        let has_expired = || time::instant(self.expires.as_ref()?).filter(|&expiry| expiry < chrono::Utc::now());
        self.caveat().or_else(|| has_expired().map(|_| EXPIRED))
    }

    /// What it does to the alerts that it refers to. A drill's cancellation ends no real alert.
    pub fn fate_of_references(&self) -> Option<&'static str> {
        match self.msg_type.as_deref().filter(|_| !self.is_drill())?.to_ascii_lowercase().as_str() {
            "cancel" => Some(CANCELLED),
            "update" => Some(SUPERSEDED),
            "error" => Some(REJECTED),
            _ => None,
        }
    }

    /// What it says of the hazard, by the names that the output gives them.
    pub fn particulars(&self) -> [(&'static str, &Option<String>); 4] {
        [
            ("event", &self.event),
            ("severity", &self.severity),
            ("urgency", &self.urgency),
            ("instruction", &self.instruction),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_counts_only_beside_a_message_type_or_as_a_drill() {
        for (status, msg_type, expected) in [
            ("open", None, None),
            ("exercise", None, Some("Exercise")),
            ("Drill", None, Some("Not live")),
            ("Actual", Some("Update"), None),
            ("Actual", Some("cancel"), Some("Cancel")),
            ("Draft", Some("Cancel"), Some("Draft")),
        ] {
            let alert = Alert::from_fields(|names| match names[0] {
                "status" => Some(status.into()),
                "msgType" => msg_type.map(String::from),
                _ => None,
            });
            assert_eq!(alert.caveat(), expected, "{status:?}, {msg_type:?}");
        }
    }
}
