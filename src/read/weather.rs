//! The text products of the US National Weather Service: a product goes in, and a record comes out for each segment.
//!
//! NWS directives 10-1701, 10-1702 and 10-1703 give the layout, the zone codes (UGC) and the event codes (VTEC).

use chrono::{DateTime, Datelike, NaiveDateTime, TimeDelta, Utc};

use super::geometry::{GeometryError, Shapes};
use super::source::ItemList;
use crate::record::alert::{CANCELLED, EXPIRED, SUPERSEDED};
use crate::record::geometry::Shape;
use crate::record::{Alert, Record, time};

/// Of events in zones, for one segment.
const MAX_SUBJECTS: usize = 2000;
/// The commoner hazards. Any other goes by its code.
const PHENOMENA: &str = "AF Ashfall,BZ Blizzard,CF Coastal Flood,DS Dust Storm,EC Extreme Cold,EH Excessive Heat,\
    EW Extreme Wind,FA Flood,FF Flash Flood,FG Dense Fog,FL Flood,FW Fire Weather,FZ Freeze,GL Gale,HT Heat,HU Hurricane,\
    HW High Wind,IS Ice Storm,MA Marine,SC Small Craft,SQ Snow Squall,SS Storm Surge,SV Severe Thunderstorm,TO Tornado,\
    TR Tropical Storm,TS Tsunami,TY Typhoon,WI Wind,WS Winter Storm,WW Winter Weather,XH Extreme Heat";

/// `/O.NEW.KBMX.SV.W.0148.120531T2311Z-120601T0000Z/`
struct EventCode<'a> {
    is_test: bool,
    action: &'a str,
    /// The office, the phenomenon, the significance and the number.
    event: &'a str,
    begins: Option<DateTime<Utc>>,
    ends: Option<DateTime<Utc>>,
}

impl EventCode<'_> {
    fn of(line: &str) -> Option<EventCode<'_>> {
        let line = Some(line.trim()).filter(|line| line.is_ascii() && line.len() >= 21)?;
        let is_code =
            matches!(line.as_bytes(), [b'/', _, b'.', _, _, _, b'.', _, _, _, _, b'.', _, _, b'.', _, b'.', ..]);
        // Zeros stand for "already begun" and "until further notice".
        let time = |range| Some(NaiveDateTime::parse_from_str(line.get(range)?, "%y%m%dT%H%MZ").ok()?.and_utc());
        let (action, event) = (&line[3..6], &line[7..21]);
        is_code.then(|| EventCode {
            is_test: line.starts_with("/T"),
            action,
            event,
            begins: time(22..34),
            ends: time(35..47),
        })
    }

    /// What it does to earlier words on its event.
    fn fate_of_earlier(&self) -> Option<&'static str> {
        match self.action {
            "NEW" | "ROU" => None,
            "CAN" => Some(CANCELLED),
            "EXP" => Some(EXPIRED),
            _ => Some(SUPERSEDED),
        }
    }

    fn is_over(&self) -> bool {
        matches!(self.action, "CAN" | "EXP" | "UPG")
    }

    fn name(&self) -> String {
        let (phenomenon, significance) = (&self.event[5..7], &self.event[8..9]);
        let hazard = PHENOMENA.split(',').find_map(|entry| entry.strip_prefix(phenomenon)?.strip_prefix(' '));
        let kinds = [("W", "Warning"), ("A", "Watch"), ("Y", "Advisory"), ("S", "Statement")];
        let kind = kinds.into_iter().find_map(|(code, kind)| (code == significance).then_some(kind));
        hazard.zip(kind).map_or_else(|| self.event[5..9].into(), |(hazard, kind)| format!("{hazard} {kind}"))
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty())
}

/// The day, hour and minute in `WUUS54 KBMX 312311`, in UTC.
fn heading(text: &str) -> Option<&str> {
    lines(text).take(4).find_map(|line| {
        let words: Vec<_> = line.splitn(4, ' ').collect();
        let is_capitals = |word: &str| word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        let is_heading = words.len() >= 3
            && words.iter().zip([6, 4, 6]).all(|(word, length)| word.len() == length && is_capitals(word));
        is_heading.then(|| words[2]).filter(|time| time.parse::<u32>().is_ok())
    })
}

/// Whether a line is a heading, of one of the US offices, with nothing else but a mark of correction.
pub fn is_strict_heading(line: &str) -> bool {
    let line = line.trim();
    let has_shape =
        matches!(line.as_bytes(), [_, _, _, _, b'0'..=b'9', b'0'..=b'9', b' ', b'K' | b'P' | b'T' | b'N', ..]);
    has_shape && matches!(line.len(), 18 | 22) && heading(line).is_some()
}

pub fn is_event_code(line: &str) -> bool {
    line.starts_with('/') && EventCode::of(line).is_some()
}

/// Why an alert with these event codes is over, if all of them say so.
pub fn fate_by_codes<'a>(codes: impl Iterator<Item = &'a str>) -> Option<&'static str> {
    let codes: Vec<_> = codes.filter_map(EventCode::of).collect();
    codes.first().filter(|_| codes.iter().all(EventCode::is_over))?.fate_of_earlier()
}

pub fn is_product(text: &str) -> bool {
    heading(text).is_some() || text.contains("Z/") && lines(text).any(|line| EventCode::of(line).is_some())
}

/// The time with this day of the month, hour and minute that is nearest to `near`.
fn nearest(day_and_time: &str, near: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let number = |range| day_and_time.get(range).and_then(|digits: &str| digits.parse::<u32>().ok());
    let (day, hour, minute) = (number(0..2)?, number(2..4)?, number(4..6)?);
    let dates = (-15..=15).map(|days| near.date_naive() + TimeDelta::days(days));
    dates.filter(|date| date.day() == day).find_map(|date| Some(date.and_hms_opt(hour, minute, 0)?.and_utc()))
}

/// The heading has no month, so that comes from `611 PM CDT THU MAY 31 2012`, or from an event code.
fn issued(text: &str) -> Option<DateTime<Utc>> {
    let date_line = lines(text).find_map(|line| {
        let words: Vec<_> = line.split_whitespace().take(8).collect();
        let [clock, .., _, month, day, year] = words[..] else { return None };
        clock
            .parse::<u16>()
            .ok()
            .and(NaiveDateTime::parse_from_str(&format!("{month} {day} {year} 12:00"), "%b %d %Y %R").ok())
    });
    let codes = || lines(text).filter_map(EventCode::of);
    let near = date_line.filter(|date| (1900..2200).contains(&date.year())).map(|date| date.and_utc());
    match heading(text) {
        Some(heading) => nearest(heading, near.or_else(|| codes().find_map(|code| code.begins.or(code.ends)))?),
        None => None,
    }
}

/// The zones in `ALC119-GUZ001>004-010000-`, which may run over lines, and when the segment is to be purged.
fn zones(segment: &str) -> (Vec<String>, Option<&str>) {
    let opens = |line: &&str| {
        matches!(line.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'C' | b'Z', b'0'..=b'9', _, _, b'-' | b'>', ..])
    };
    let listed =
        lines(segment).skip_while(|line| !opens(line)).take_while(|line| line.ends_with('-') && line.is_ascii());
    let (mut zones, mut state) = (Vec::new(), "");
    for code in listed.flat_map(|line| line.split('-')).filter(|code| !code.is_empty()) {
        if code.len() == 6 && code.parse::<u32>().is_ok() {
            return (zones, Some(code));
        }
        let numbers = code.trim_start_matches(char::is_alphabetic);
        state = if numbers.len() < code.len() { &code[..code.len() - numbers.len()] } else { state };
        let (first, last) = numbers.split_once('>').unwrap_or((numbers, numbers));
        let (Ok(first), Ok(last)) = (first.parse::<u16>(), last.parse()) else { break };
        zones.extend((first..=last).take(MAX_SUBJECTS - zones.len()).map(|number| format!("{state:.3}{number:03}")));
    }
    (zones, None)
}

/// `LAT...LON 3259 8839 3276 8813`, in hundredths of degrees north and west. Guam's office counts east.
fn polygon(segment: &str, counts_east: bool) -> Shapes {
    let Some((_, list)) = segment.split_once("LAT...LON") else { return Shapes::default() };
    let numbers = list.split_whitespace().take_while(|word| word.len() >= 4);
    let numbers: Vec<_> = numbers.map_while(|word| Some(f64::from(word.parse::<u16>().ok()?) / 100.0)).collect();
    let (corners, []) = numbers.as_chunks() else {
        return Shapes::of(Err(GeometryError::Unreadable("LAT...LON list")));
    };
    // American Samoa's lies south of the equator, which the list does not say.
    let north = if segment.contains(".NSTU.") { -1.0 } else { 1.0 };
    let ring = corners.iter().map(|&[lat, lon]| [if counts_east { lon } else { -lon }, north * lat]).collect();
    Shapes::of(Shape::polygons(vec![ring]).map_err(Into::into))
}

fn alert(segment: &str, issued: Option<DateTime<Utc>>) -> Alert {
    let codes: Vec<_> = lines(segment).filter_map(EventCode::of).collect();
    let Some(first) = codes.first() else { return Alert::default() };
    let live: Vec<_> = codes.iter().filter(|code| !code.is_over()).collect();
    let (zones, purge) = zones(segment);
    // Events are numbered anew each year, but a word ends only what came before it.
    let subjects = |code: &EventCode| zones.iter().map(|zone| format!("{} {zone}", code.event)).collect::<Vec<_>>();
    let followed = codes.iter().filter(|_| issued.is_some()).filter_map(|code| Some((code, code.fate_of_earlier()?)));
    let follows_up = followed.flat_map(|(code, fate)| subjects(code).into_iter().map(move |subject| (subject, fate)));
    let expires = match live.iter().map(|code| code.ends).collect::<Option<Vec<_>>>() {
        Some(ends) => ends.into_iter().max().or(first.ends),
        // Until further notice, which is due by the purge time.
        None => purge.zip(issued).and_then(|(purge, issued)| nearest(purge, issued)),
    };
    let msg_type = match &live[..] {
        [] if codes.iter().all(|code| code.action == "CAN") => "Cancel",
        _ if codes.iter().all(|code| code.action == "NEW") => "Alert",
        _ => "Update",
    };
    Alert {
        status: Some(if codes.iter().all(|code| code.is_test) { "Test" } else { "Actual" }.into()),
        msg_type: Some(msg_type.into()),
        expires: expires.map(time::spelt),
        event: Some(live.first().copied().unwrap_or(first).name()),
        fate: first.fate_of_earlier().filter(|_| live.is_empty()),
        subjects: live.iter().filter(|_| issued.is_some()).flat_map(|code| subjects(code)).take(MAX_SUBJECTS).collect(),
        follows_up: follows_up.take(MAX_SUBJECTS).collect(),
        ..Alert::default()
    }
}

/// Where each segment with event codes starts. What has none stays with the one before.
fn segment_starts(text: &str) -> Vec<usize> {
    let (mut starts, mut start, mut at, mut has_codes) = (Vec::new(), 0, 0, false);
    for line in text.split_inclusive(['\r', '\n']) {
        at += line.len();
        if line.trim() == "$$" {
            (start, has_codes) = (at + text[at..].bytes().take_while(u8::is_ascii_whitespace).count(), false);
        } else if !has_codes && EventCode::of(line).is_some() {
            starts.push(if starts.is_empty() { 0 } else { start });
            has_codes = true;
        }
    }
    if starts.is_empty() { vec![0] } else { starts }
}

/// What the last heading has said, which holds for the segments that follow it.
#[derive(Default)]
pub struct Products {
    time: Option<DateTime<Utc>>,
    counts_east: bool,
}

impl Products {
    /// Reads whole segments, of one product or of several that follow each other.
    pub fn add(&mut self, name: &str, text: &str, found: &mut ItemList) {
        let starts = segment_starts(text);
        for (index, &start) in starts.iter().enumerate() {
            let segment = &text[start..starts.get(index + 1).copied().unwrap_or(text.len())];
            let line_starts = std::iter::once(0).chain(segment.match_indices('\n').take(8).map(|(at, _)| at));
            if let Some(product) = line_starts.map(|at| &segment[at..]).find(|rest| heading(rest).is_some()) {
                self.time = issued(product);
                self.counts_east = lines(product).take(4).any(|line| line.contains(" PGUM "));
            }
            let geometry = found.geometry(polygon(segment, self.counts_east || segment.contains(".PGUM.")));
            let (id, alert) = (format!("{name}:{}", found.line()), alert(segment, self.time));
            let time = self.time.map(time::spelt);
            found.add(Record { id, text: segment.into(), time, alert, geometry, ..Record::default() });
            found.advance(memchr::memchr_iter(b'\n', segment.as_bytes()).count() as u64);
        }
    }
}
