//! A time as a feed writes it goes in, and comes out as RFC 3339 if it names an instant.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDateTime, SecondsFormat, Utc};

/// Zones that RFC 2822 lacks, by their offsets. Names that are in use for several, such as IST and AST, are left out.
/// BST is Britain's, since feeds from Bangladesh write the offset.
const ZONES: [(&str, &str); 24] = [
    ("-1000", "HST"),
    ("-0900", "AKST"),
    ("-0800", "AKDT"),
    ("-0500", "COT PET"),
    ("-0400", "CLT VET BOT"),
    ("-0330", "NST"),
    ("-0300", "ADT BRT ART CLST UYT"),
    ("-0230", "NDT"),
    ("+0000", "UTC Z WET"),
    ("+0100", "CET MEZ BST WEST WAT"),
    ("+0200", "CEST MESZ EET CAT SAST"),
    ("+0300", "EEST MSK EAT TRT"),
    ("+0500", "PKT"),
    ("+0545", "NPT"),
    ("+0630", "MMT"),
    ("+0700", "ICT WIB"),
    ("+0800", "AWST HKT SGT MYT PHT WITA"),
    ("+0900", "JST KST WIT"),
    ("+0930", "ACST"),
    ("+1000", "AEST CHST PGT"),
    ("+1030", "ACDT"),
    ("+1100", "AEDT"),
    ("+1200", "NZST FJT"),
    ("+1300", "NZDT"),
];

/// RFC 3339 if `written` names an instant. One with no zone, or such as 01/02/2024, is kept as it is, not guessed at.
pub fn normalised(written: &str) -> String {
    instant(written).map_or_else(|| written.into(), |time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true))
}

pub fn spelt(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::AutoSi, true)
}

pub fn instant(written: &str) -> Option<DateTime<FixedOffset>> {
    let time = match written.parse::<f64>() {
        Ok(_) if may_be_a_date(written) => return None,
        // From 1973 to 2286, so that a year or a date such as 20240131 is not taken for one.
        Ok(seconds @ 1e8..1e10) => DateTime::from_timestamp_millis((seconds * 1e3).round() as i64)?.fixed_offset(),
        Ok(milliseconds @ 1e11..1e13) => DateTime::from_timestamp_millis(milliseconds as i64)?.fixed_offset(),
        Ok(_) => return None,
        Err(_) => written.parse().ok().or_else(|| as_in_mail(written))?,
    };
    (1..=9998).contains(&time.year()).then_some(time)
}

/// Whether a number is also a date and a time with nothing between their digits.
fn may_be_a_date(number: &str) -> bool {
    let digits = number.strip_suffix(".0").unwrap_or(number);
    let year = |digits: &str, format| NaiveDateTime::parse_from_str(digits, format).map_or(0, |time| time.year());
    let is_of_our_time = |year| (1990..2100).contains(&year);
    match digits.len() {
        // Unix time stays below 21 hundred million until 2036.
        10 => {
            is_of_our_time(year(&format!("{digits}00"), "%Y%m%d%H%M"))
                || digits > "21" && year(digits, "%y%m%d%H%M") > 0
        }
        12 => ["%Y%m%d%H%M", "%y%m%d%H%M%S", "%d%m%Y%H%M", "%m%d%Y%H%M"]
            .iter()
            .any(|format| is_of_our_time(year(digits, format))),
        _ => false,
    }
}

/// RFC 2822, as feeds write it: with a wrong day of the week, a month in full, or a zone that it lacks.
fn as_in_mail(written: &str) -> Option<DateTime<FixedOffset>> {
    let date = written.split_once(',').map_or(written, |(_, date)| date).trim();
    DateTime::parse_from_rfc2822(date).ok().or_else(|| {
        let (time, zone) = date.rsplit_once(' ')?;
        let zone = zone.to_ascii_uppercase();
        let named = ZONES.iter().find(|(_, names)| names.split(' ').any(|name| name == zone));
        let zone = match (named, zone.strip_prefix("GMT").or(zone.strip_prefix("UTC")).unwrap_or(&zone)) {
            (Some((offset, _)), _) => (*offset).to_owned(),
            (None, offset) if offset.starts_with(['+', '-']) => {
                let (hours, minutes) = offset[1..].split_once(':').unwrap_or((&offset[1..], "00"));
                if hours.len() > 2 { offset.into() } else { format!("{}{hours:0>2}{minutes}", &offset[..1]) }
            }
            _ => zone,
        };
        let [day, month, rest] = time.splitn(3, ' ').collect::<Vec<_>>()[..] else { return None };
        DateTime::parse_from_rfc2822(&format!("{day} {month:.3} {rest} {zone}")).ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_instant_becomes_rfc_3339_and_nothing_else_is_guessed_at() {
        for written in ["1709632800", "1709632800000", "Fri, 05 Mar 2024 10:00:00 UTC", "2024-03-05 10:00:00+00:00"] {
            assert_eq!(normalised(written), "2024-03-05T10:00:00Z");
        }
        for written in ["2024", "20240305", "05/03/2024", "2024-03-05T10:00:00", "NaN", "5 Mar 2024 10:00 IST"] {
            assert_eq!(normalised(written), written);
        }
    }

    #[test]
    fn a_number_that_may_be_a_date_is_not_unix_time() {
        for written in ["202403051200", "2024030512", "2403051200", "240305120000", "250320241200", "2024030512.0"] {
            assert_eq!(normalised(written), written);
        }
        // Its digits also spell 12 September 2017, but a clock is far likelier to have made it.
        assert_eq!(normalised("1709121530"), "2024-02-28T11:58:50Z");
    }

    #[test]
    fn a_zone_goes_by_its_name() {
        for (zone, offset) in [
            ("CEST", "+02:00"),
            ("nzdt", "+13:00"),
            ("EDT", "-04:00"),
            ("GMT+6", "+06:00"),
            ("UTC+05:45", "+05:45"),
            ("GMT-0330", "-03:30"),
        ] {
            for month in ["Mar", "March"] {
                assert_eq!(
                    normalised(&format!("Tue, 5 {month} 2024 10:00:00 {zone}")),
                    format!("2024-03-05T10:00:00{offset}")
                );
            }
        }
    }
}
