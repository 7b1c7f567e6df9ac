//! Times and durations, as people type them and as the store keeps them.

use std::time::Duration;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, TimeDelta, Utc};

use crate::record::time;

/// GeoPackage's form, which sorts as text.
pub fn spelt(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Millis, true)
}

pub fn duration(spelling: &str) -> Result<Duration, &'static str> {
    let units = [('s', 1.0), ('m', 60.0), ('h', 3600.0), ('d', 86_400.0)];
    let seconds =
        |(unit, seconds): (char, f64)| Some(spelling.strip_suffix(unit)?.trim().parse::<f64>().ok()? * seconds);
    let seconds = units.into_iter().find_map(seconds).filter(|seconds| (0.0..4e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number and s, m, h or d, such as 0.5s or 30d")
}

/// An end of a time range. A duration is that long ago, and a time with no zone is in UTC.
pub fn moment(spelling: &str) -> Result<String, &'static str> {
    let ago = || Utc::now().checked_sub_signed(TimeDelta::from_std(duration(spelling).ok()?).ok()?);
    let naive = || {
        let full = spelling.replacen(' ', "T", 1);
        let day = spelling.parse::<NaiveDate>().map(|day| day.and_time(NaiveTime::MIN));
        day.or_else(|_| full.parse()).or_else(|_| NaiveDateTime::parse_from_str(&full, "%Y-%m-%dT%H:%M")).ok()
    };
    let time = time::instant(spelling).map(|time| time.to_utc()).or_else(ago).or_else(|| Some(naive()?.and_utc()));
    (time.filter(|time| (1000..=9999).contains(&time.year())).map(spelt))
        .ok_or("expected a time such as 2025-03-01 or 2025-03-01T08:00:00Z, or how long ago, such as 6h")
}
