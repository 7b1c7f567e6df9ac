//! Gives a stored message to a writer, as a parser would have.

use std::io::{self, Write};

use rusqlite::Row;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::mention::{self, Columns, StoredMention, StoredPlace};
use super::reader::{Filter, Snapshot};
use super::{Error, Result};
use crate::gazetteer::areas::Boundaries;
use crate::read::geometry::from_geojson;
use crate::record::alert::caveat_of;
use crate::record::geometry::Geometry;
use crate::record::{Alert, Receipt, Record};
use crate::write::{Output, OutputFormat};

const COLUMNS: &str = "at, received, id, text, time, link, geojson, status, msg_type, expires, refers_to";
/// A store of version 1 lacks these.
const LATER_COLUMNS: [&str; 10] = [
    "event",
    "severity",
    "urgency",
    "instruction",
    "part",
    "envelope",
    "watch_areas",
    "needs_a_look",
    "EXISTS (SELECT 1 FROM toposift_edits WHERE message = fid)",
    "checked",
];

/// All of a message that a person or a re-parse may change. Its JSON is stored, to undo to.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    /// When a person said that it is right.
    pub checked: Option<String>,
    pub focus: Option<StoredPlace>,
    /// In order of their starts.
    pub mentions: Vec<StoredMention>,
}

/// A message, read whole before any of it is written, so that damage cannot leave half of one in the output.
pub struct Replayed {
    pub record: Record,
    pub annotation: Annotation,
    /// Damage has taken some of its mentions.
    pub is_partial: bool,
}

pub fn geometry(json: Option<Box<RawValue>>) -> Result<Option<Geometry>> {
    let geometry = json.map_or(Ok(None), |json| from_geojson(&json).whole());
    geometry.map_err(|_| Error::Damaged("a geometry cannot be read".into()))
}

fn message(row: &Row, number: i64, format: OutputFormat) -> Result<Replayed> {
    let row = &mut Columns::of(row);
    let (at, received): (String, _) = (row.next()?, row.next()?);
    let mut record = Record {
        id: row.next()?,
        text: row.next()?,
        // Only these can give both the message's time and the station's.
        time: row.next::<Option<_>>()?.or((format != OutputFormat::Jsonl).then(|| at.clone())),
        link: row.next()?,
        geometry: geometry(row.next_json()?)?,
        alert: Alert {
            status: row.next()?,
            msg_type: row.next()?,
            expires: row.next()?,
            references: row.next_json()?.unwrap_or_default(),
            event: row.next()?,
            severity: row.next()?,
            urgency: row.next()?,
            instruction: row.next()?,
            part: row.next()?,
            ..Alert::default()
        },
        envelope: row.next_json()?.unwrap_or_default(),
        ..Record::default()
    };
    let receipt = Receipt {
        number,
        at,
        received,
        watch_areas: row.next_json()?.unwrap_or_default(),
        needs_a_look: row.next::<Option<_>>()?.unwrap_or_default(),
        can_be_undone: row.next::<Option<_>>()?.unwrap_or_default(),
        checked: row.next()?,
        is_corrected: false,
    };
    let annotation = Annotation { checked: receipt.checked.clone(), focus: row.next_json()?, mentions: Vec::new() };
    record.alert.fate =
        row.next::<Option<String>>()?.filter(|_| record.caveat().is_none()).map(|fate| caveat_of(&fate));
    Ok(Replayed { record: Record { receipt: Some(receipt), ..record }, annotation, is_partial: false })
}

impl Snapshot<'_> {
    /// `None` if there is none, or damage hides it.
    pub fn load(&self, number: i64, format: OutputFormat) -> Result<Option<Replayed>> {
        let later = LATER_COLUMNS.map(|name| self.later_column(name)).join(", ");
        let sql = format!("SELECT {COLUMNS}, {later}, focus, caveat FROM messages WHERE fid = ?");
        let found = self.db.prepare_cached(&sql)?.query_row([number], |row| Ok(message(row, number, format)));
        let mut message = match found.map_err(Error::from).flatten() {
            Err(Error::Damaged(_) | Error::Sqlite(rusqlite::Error::QueryReturnedNoRows)) => return Ok(None),
            message => message?,
        };
        let mentions = &mut message.annotation.mentions;
        match self.load_mentions(number, mentions) {
            Err(Error::Damaged(_)) => message.is_partial = true,
            loaded => loaded?,
        }
        // The text may have been edited by hand since, as to take a name out.
        mentions.retain(|mention| message.record.text.get(mention.start..mention.end) == Some(&mention.text));
        if let Some(receipt) = &mut message.record.receipt {
            receipt.is_corrected = mentions.iter().any(|mention| mention.machine.is_some());
        }
        Ok(Some(message))
    }

    fn load_mentions(&self, number: i64, mentions: &mut Vec<StoredMention>) -> Result<()> {
        let later = mention::LATER_COLUMNS.map(|name| self.later_column(name)).join(", ");
        let sql = format!("SELECT {}, {later} FROM mentions WHERE message = ? ORDER BY fid", mention::COLUMNS);
        let mut statement = self.db.prepare_cached(&sql)?;
        let mut rows = statement.query([number])?;
        while let Some(row) = rows.next()? {
            mentions.push(StoredMention::of_row(row)?);
        }
        Ok(())
    }
}

impl Replayed {
    /// Its places get their areas anew, if there are `boundaries`.
    pub fn write(
        &self,
        filter: &Filter,
        boundaries: Boundaries,
        writer: &mut dyn Output,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let (record, Annotation { mentions, focus, .. }) = (&self.record, &self.annotation);
        writer.begin(record, out)?;
        for mention in mentions.iter().map(|mention| mention.lent(boundaries)).filter(|mention| filter.keeps(mention)) {
            writer.mention(record, &mention, out)?;
        }
        writer.end(record, focus.as_ref().map(|focus| focus.lent(boundaries)), out)
    }
}
