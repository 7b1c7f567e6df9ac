//! Notes what later alerts do to earlier ones, in whichever order they are stored.

use rusqlite::{OptionalExtension, params};

use super::{Result, Store};
use crate::record::alert::caveat_of;
use crate::record::endings::Ending;
use crate::record::{Alert, Record};

impl Store {
    fn ending(&self, name: &str) -> Result<Option<Ending>> {
        let mut ending = self.db.prepare_cached("SELECT fate, issued FROM toposift_fates WHERE id = ?")?;
        let read = |row: &rusqlite::Row| Ok(Ending { fate: caveat_of(&row.get::<_, String>(0)?), issued: row.get(1)? });
        Ok(ending.query_row([name], read).optional()?)
    }

    /// What the alerts that have been stored do to this one.
    pub(super) fn fate(&self, record: &Record) -> Result<Option<&'static str>> {
        let mut failure = None;
        let fate = record.fate_by(|name| self.ending(name).map_err(|error| failure = Some(error)).ok()?);
        failure.map_or(Ok(fate), Err)
    }

    pub(super) fn end_earlier_alerts(&mut self, record: &Record) -> Result<()> {
        let mut ended = Vec::new();
        for (name, ending) in record.endings() {
            let Ending { fate, issued } = self.ending(name)?.map_or(ending, |known| known.or_later(ending));
            self.writing("REPLACE INTO toposift_fates VALUES (?, ?, ?)")?.execute(params![name, fate, issued])?;
            let mut alerts = self.db.prepare_cached(
                "SELECT fid FROM messages WHERE id = ?1 AND coalesce(status, msg_type) IS NOT NULL
                   AND coalesce(caveat IN ('Superseded', 'Rejected') AND caveat != ?2, 1)",
            )?;
            for number in alerts.query_map([name, fate], |row| row.get::<_, i64>(0))? {
                ended.push((number?, fate));
            }
        }
        if !record.alert.follows_up.is_empty() {
            ended.extend(self.ended_by_subject(record)?);
        }
        for (number, fate) in ended {
            self.writing("UPDATE messages SET caveat = ? WHERE fid = ?")?.execute(params![fate, number])?;
            self.writing("UPDATE mentions SET caveat = ? WHERE message = ?")?.execute(params![fate, number])?;
            self.added.totals.revision += 1;
        }
        Ok(())
    }

    /// Only those are looked at that had not expired when `later` was issued. Their times are all in UTC.
    fn ended_by_subject(&self, later: &Record) -> Result<Vec<(i64, &'static str)>> {
        let mut open = self.db.prepare_cached(
            "SELECT fid, time, subjects FROM messages
             WHERE subjects IS NOT NULL AND caveat IS NULL AND coalesce(expires, 'never') >= ?",
        )?;
        let (mut rows, mut ended) = (open.query([later.time.as_deref().unwrap_or_default()])?, Vec::new());
        while let Some(row) = rows.next()? {
            let subjects: Vec<String> = serde_json::from_str(row.get_ref(2)?.as_str()?)?;
            if later.alert.follows_up.iter().any(|(subject, _)| subjects.contains(subject)) {
                let earlier =
                    Record { time: row.get(1)?, alert: Alert { subjects, ..Alert::default() }, ..Record::default() };
                let number = row.get(0)?;
                ended.extend(self.fate(&earlier)?.map(|fate| (number, fate)));
            }
        }
        Ok(ended)
    }
}
