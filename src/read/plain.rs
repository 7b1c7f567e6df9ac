//! Plain text: a record a file, or a record a line.

use std::io::Read;
use std::path::Path;

use chrono::NaiveDateTime;

use super::error::{Fault, Position};
use super::lines::{Decoded, MAX_RECORD_BYTES, Mend};
use super::source::Input;
use super::{Cause, Error, Item, Source};
use crate::record::{Alert, Record};

#[derive(Debug, thiserror::Error)]
#[error("the file is over the limit of {limit_mib} MiB; for a record a line, give --input-format lines or jsonl")]
pub struct FileTooLarge {
    pub limit_mib: usize,
}

impl Fault for FileTooLarge {
    fn without_input(&self) -> String {
        self.to_string()
    }
}

pub fn read_all(name: &str, text: Decoded, limit_mib: usize, mend: Mend) -> Result<String, Error> {
    let mut bytes = Vec::new();
    text.take((limit_mib as u64) << 20 | 1).read_to_end(&mut bytes).map_err(|cause| Error::in_file(name, cause))?;
    if bytes.len() > limit_mib << 20 {
        return Err(Error::in_file(name, FileTooLarge { limit_mib }));
    }
    String::from_utf8(bytes).or_else(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + memchr::memchr_iter(b'\n', valid).count() as u64;
        mend(error.as_bytes()).ok_or_else(|| Position { file: name, line }.error(Cause::NotUtf8))
    })
}

pub fn open_whole(input: Input) -> Result<Source, Error> {
    Ok(Source::with(std::iter::once(whole(input).into())))
}

fn whole(input: Input) -> Result<Record, Error> {
    let (name, time) = (input.name(), sms_time(&input.path));
    let text = read_all(&name, input.text(), MAX_RECORD_BYTES >> 20, |_| None)?;
    let id = match &time {
        // The checksum tells apart two messages of one second.
        Some(time) => format!("sms:{time}:{:08x}", crc32fast::hash(text.as_bytes())),
        None => format!("{name}:1"),
    };
    let alert = weather_caveat(&text).map(Alert::with_caveat).unwrap_or_default();
    Ok(Record { id, text, time, alert, ..Record::default() })
}

/// For a National Weather Service product whose event codes (VTEC), such as `/T.NEW.KILX.TO.W.0099.`, are all of the
/// test class, or all cancel their event.
fn weather_caveat(text: &str) -> Option<&'static str> {
    let codes = text.split(['\r', '\n']).map(str::trim_start).filter(|line| {
        matches!(line.as_bytes(), [b'/', _, b'.', _, _, _, b'.', _, _, _, _, b'.', _, _, b'.', _, b'.', ..])
    });
    let all_open = |opening| codes.clone().next().is_some() && codes.clone().all(|code| code.starts_with(opening));
    [("/T.", "Test"), ("/O.CAN.", "Cancel")]
        .into_iter()
        .find_map(|(opening, caveat)| all_open(opening).then_some(caveat))
}

pub fn open_lines(input: Input) -> Result<Source, Error> {
    let name = input.name();
    let public_name = sms_time(&input.path).map_or(name.clone(), |time| format!("sms:{time}"));
    Ok(Source::with(input.lines().filter_map(move |line| match line.text {
        Ok(text) if text.trim().is_empty() => None,
        Ok(text) => {
            Some(Item::Record(Record { id: format!("{public_name}:{}", line.number), text, ..Record::default() }))
        }
        Err(cause) => Some(Item::Skipped(Position { file: &name, line: line.number }.error(cause))),
    })))
}

/// The local time in gammu-smsd's `IN<date>_<time>_<serial>_<sender>_<part>.txt`. Such a name holds a phone number,
/// which must not reach a map by way of the id.
fn sms_time(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?.strip_prefix("IN")?;
    let (time, _) = NaiveDateTime::parse_and_remainder(name, "%Y%m%d_%H%M%S_").ok()?;
    Some(time.format("%Y-%m-%dT%H:%M:%S").to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_message_has_the_time_in_its_name() {
        let time = |name| sms_time(Path::new(name));
        assert_eq!(time("in/IN20240305_101500_00_+15550100_00.txt").unwrap(), "2024-03-05T10:15:00");
        assert_eq!([time("IN20241305_101500_00.txt"), time("INBOX.txt")], [None, None]);
    }
}
