//! The headers of US emergency broadcasts (SAME, 47 CFR 11.31), which name counties only by their FIPS codes.

use std::ops::Range;

use chrono::{DateTime, Datelike, NaiveDate, TimeDelta, Utc};
use sameplace::MessageHeader;

use super::{Alert, Envelope, Found, PlaceJson, time};
use crate::engine::Engine;
use crate::gazetteer::Region;

/// 31 places make the longest, of 252 bytes.
const MAX_HEADER_BYTES: usize = 256;
/// The postal code for each FIPS code from 1 to 56, which is how GeoNames knows the states.
const STATES: &str = "AL AK -- AZ AR CA -- CO CT DE DC FL GA -- HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV \
                      NH NJ NM NY NC ND OH OK OR PA -- RI SC SD TN TX UT VT VA -- WA WV WI WY";
/// GeoNames has these as countries, with their counties as first-level divisions.
const TERRITORIES: [(usize, &str); 5] = [(60, "AS"), (66, "GU"), (69, "MP"), (72, "PR"), (78, "VI")];

pub struct Header {
    decoded: MessageHeader,
    /// In the text.
    pub range: Range<usize>,
}

pub fn headers(text: &str) -> impl Iterator<Item = Header> {
    text.match_indices("ZCZC-").filter_map(|(start, _)| {
        let line = text[start..].bytes().take(MAX_HEADER_BYTES).take_while(|byte| (b' '..=b'~').contains(byte));
        let decoded = MessageHeader::new(&text[start..start + line.count()]).ok()?;
        Some(Header { range: start..start + decoded.as_str().len(), decoded })
    })
}

impl Header {
    /// It has no year, and is taken for the latest that has come, or is less than two days off.
    pub fn issued(&self, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        let (day, hour, minute) = self.decoded.issue_daytime_fields();
        let in_year = |year| NaiveDate::from_yo_opt(year, day.into())?.and_hms_opt(hour.into(), minute.into(), 0);
        let mut times = (now.year() - 4..=now.year() + 1).rev().filter_map(in_year).map(|time| time.and_utc());
        times.find(|&time| time < now + TimeDelta::days(2))
    }

    pub fn alert(&self, now: DateTime<Utc>) -> Alert {
        let (event, (hours, minutes)) = (self.decoded.event(), self.decoded.valid_duration_fields());
        let lifetime = TimeDelta::minutes(60 * i64::from(hours) + i64::from(minutes));
        Alert {
            status: Some(if event.is_test() { "Test" } else { "Actual" }.into()),
            msg_type: Some("Alert".into()),
            expires: self.issued(now).map(|issued| time::spelt(issued + lifetime)),
            event: Some(if event.is_unrecognized() {
                self.decoded.event_str().into()
            } else {
                event.to_display_string()
            }),
            ..Alert::default()
        }
    }

    pub fn envelope(&self) -> Envelope {
        let envelope = Envelope::new("same").with("originator", self.decoded.originator_str());
        envelope.with("code", self.decoded.event_str()).with("station", self.decoded.callsign())
    }

    pub fn first_place<'e>(&self, engine: &'e Engine) -> Option<PlaceJson<'e>> {
        self.decoded.location_str_iter().find_map(|code| area(code, engine)).map(|(place, _)| place)
    }

    /// A mention for each code. `text` holds the header, after so many `characters`.
    pub fn mentions<'a>(
        &self,
        text: &'a str,
        characters: usize,
        engine: &'a Engine,
    ) -> impl Iterator<Item = Found<'a>> {
        const FIRST: usize = "ZCZC-WXR-TOR-".len();
        (FIRST..).step_by("012079-".len()).zip(self.decoded.location_str_iter()).map(move |(offset, code)| {
            let (start, place) = (self.range.start + offset, area(code, engine));
            Found {
                kind: "name",
                text: &text[start..start + code.len()],
                start,
                end: start + code.len(),
                char_start: characters + offset,
                char_end: characters + offset + code.len(),
                usage: "literal",
                r#type: "literal",
                confidence: 1.0,
                local_confidence: place.map(|_| 1.0),
                r#match: place.map(|(_, fit)| fit),
                place: place.map(|(place, _)| place),
                ..Found::default()
            }
        })
    }
}

/// For `PSSCCC`: a part of a county, a state and a county. It is the state for a county that the gazetteer lacks.
fn area<'e>(code: &str, engine: &'e Engine) -> Option<(PlaceJson<'e>, &'static str)> {
    let (state, county): (usize, _) = (code.get(1..3)?.parse().ok()?, code.get(3..)?);
    let (whole, part) = match TERRITORIES.iter().find(|(number, _)| *number == state) {
        Some((_, country)) => (Region::new(country, "", ""), Region::new(country, county, "")),
        None => {
            let state = STATES.split(' ').nth(state.checked_sub(1)?)?;
            (Region::new("US", state, ""), Region::new("US", state, county))
        }
    };
    let gazetteer = &engine.gazetteer;
    let place = |region| gazetteer.division(region).map(|entry| PlaceJson::from(gazetteer.place(&entry)));
    match county {
        "000" => Some((place(whole)?, "exact")),
        _ => place(part).map(|county| (county, "exact")).or_else(|| Some((place(whole)?, "partial"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_of_the_old_years_last_day_is_not_a_year_ahead() {
        let header = headers("EAS: ZCZC-WXR-TOR-020091+0045-3652350-KEAX/NWS-").next().unwrap();
        let alert = header.alert("2026-01-01T00:05:00Z".parse().unwrap());
        assert_eq!(
            (alert.expires.unwrap(), alert.event.unwrap()),
            ("2026-01-01T00:35:00Z".into(), "Tornado Warning".into())
        );
    }
}
