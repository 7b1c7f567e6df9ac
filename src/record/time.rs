//! Times as feeds write them.

use chrono::{DateTime, FixedOffset, SecondsFormat};

/// RFC 3339 if `written` names an instant. One with no zone, or such as 01/02/2024, is kept as it is, not guessed at.
pub fn normalised(written: &str) -> String {
    instant(written).map_or_else(|| written.into(), |time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true))
}

pub fn instant(written: &str) -> Option<DateTime<FixedOffset>> {
    let time = match written.parse::<f64>() {
        // From 1973 to 2286, so that a year or a date such as 20240131 is not taken for one.
        Ok(seconds @ 1e8..1e10) => DateTime::from_timestamp_millis((seconds * 1e3).round() as i64)?.fixed_offset(),
        Ok(milliseconds @ 1e11..1e13) => DateTime::from_timestamp_millis(milliseconds as i64)?.fixed_offset(),
        Ok(_) => return None,
        Err(_) => written.parse().ok().or_else(|| {
            // Feeds get the day of the week wrong, and write a zone that RFC 2822 lacks.
            let date = written.split_once(',').map_or(written, |(_, date)| date);
            DateTime::parse_from_rfc2822(&date.trim().replace("UTC", "GMT")).ok()
        })?,
    };
    (1..=9998).contains(&chrono::Datelike::year(&time)).then_some(time)
}
