//! A time as a feed writes it goes in, and comes out as RFC 3339 if it names an instant.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_instant_becomes_rfc_3339_and_nothing_else_is_guessed_at() {
        for written in ["1709632800", "1709632800000", "Fri, 05 Mar 2024 10:00:00 UTC", "2024-03-05 10:00:00+00:00"] {
            assert_eq!(normalised(written), "2024-03-05T10:00:00Z");
        }
        for written in ["2024", "20240305", "05/03/2024", "2024-03-05T10:00:00", "NaN"] {
            assert_eq!(normalised(written), written);
        }
    }
}
