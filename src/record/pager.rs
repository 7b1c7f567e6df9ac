//! The lines that multimon-ng prints for POCSAG and FLEX pagers: a line goes in, and its envelope and message come out.

use std::ops::Range;

use chrono::NaiveDateTime;

use super::Envelope;

pub struct Page {
    pub envelope: Envelope,
    pub time: Option<String>,
    /// In the line. A page that is only a tone has an empty one.
    pub message: Range<usize>,
}

/// Whether any line of `text` may be a page.
pub fn may_be_in(text: &str) -> bool {
    text.contains("POCSAG") || text.contains("FLEX")
}

/// A time that opens `text`, with no zone, and what follows it.
fn after_time(text: &str) -> Option<(String, &str)> {
    let parse = |format| NaiveDateTime::parse_and_remainder(text, format).ok();
    let (time, rest) = parse("%Y-%m-%d %H:%M:%S%.f").or_else(|| parse("%Y-%m-%dT%H:%M:%S%.f"))?;
    Some((time.format("%Y-%m-%dT%H:%M:%S").to_string(), rest))
}

/// Without the local time that multimon-ng's `--timestamp` puts before any decoder's line.
pub fn without_timestamp(line: &str) -> (Option<String>, &str) {
    match after_time(line.trim_start()) {
        Some((time, rest)) => (Some(time), rest.trim_start_matches([':', ' '])),
        None => (None, line.trim_start()),
    }
}

impl Page {
    pub fn of(line: &str) -> Option<Page> {
        let (local_time, rest) = without_timestamp(line);
        let (envelope, time, message) = pocsag(rest).or_else(|| flex(rest))?;
        let start = line.len() - message.trim_start().len();
        Some(Page {
            envelope,
            time: time.or(local_time),
            message: start..start + without_padding(&line[start..]).len(),
        })
    }
}

/// Pages are filled up with control characters, which multimon-ng prints by name.
fn without_padding(mut message: &str) -> &str {
    let padding = ["<NUL>", "<ETX>", "<EOT>", "<ETB>", "<CR>", "<LF>", "<LOST SYNC>"];
    while let Some(shorter) = padding.iter().find_map(|name| message.trim_end().strip_suffix(name)) {
        message = shorter;
    }
    message.trim_end()
}

fn word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

/// `POCSAG1200: Address: 1234567  Function: 0  Alpha:   TEXT`
fn pocsag(line: &str) -> Option<(Envelope, Option<String>, &str)> {
    let (_, rest) = line.strip_prefix("POCSAG")?.split_once(':').filter(|(baud, _)| baud.len() <= 5)?;
    let (address, rest) = word(rest.trim_start().strip_prefix("Address:")?);
    let (function, mut rest) = word(rest.trim_start().strip_prefix("Function:")?);
    if let Some(certainty) = rest.trim_start().strip_prefix("Certainty:") {
        rest = word(certainty).1;
    }
    let labelled = ["Alpha:", "Numeric:", "Skyper:"].iter().find_map(|label| rest.trim_start().strip_prefix(label));
    Some((Envelope::new("pocsag").with("address", address).with("function", function), None, labelled.unwrap_or(rest)))
}

/// `FLEX|TIME|1600/2/K/A|07.094|001420999|ALN|TEXT`, with or without the time; the same from `FLEX_NEXT`, with more
/// fields; and the older `FLEX: TIME 1600/2/K/A 07.094 [001420999] ALN TEXT`. The time is in UTC.
fn flex(line: &str) -> Option<(Envelope, Option<String>, &str)> {
    const KINDS: [&str; 10] = ["ALN", "NUM", "TON", "UNK", "GPN", "BIN", "SEC", "SNM", "NNM", "SMS"];
    const MOST_FIELDS: usize = 8;
    let rest = line.strip_prefix("FLEX_NEXT").or_else(|| line.strip_prefix("FLEX"))?;
    let separator: &[char] = if rest.starts_with('|') { &['|'] } else { &[' ', '\u{a0}'] };
    let rest = rest.strip_prefix(['|', ':'])?.trim_start();
    let (time, rest) = after_time(rest).map_or((None, rest), |(time, rest)| (Some(time + "Z"), rest));
    let (mut rest, mut address) = (rest.trim_start_matches(separator), None);
    for _ in 0..MOST_FIELDS {
        let field;
        (field, rest) = rest.split_once(separator).unwrap_or((rest, ""));
        if KINDS.contains(&field) {
            // FLEX_NEXT numbers the fragment before the text: "3.0.K|".
            let is_fragment = |field: &str| matches!(field.as_bytes(), [b'0'..=b'3', b'.', b'0' | b'1', b'.', _]);
            let text = rest.split_once('|').filter(|(field, _)| is_fragment(field)).map_or(rest, |(_, text)| text);
            return Some((Envelope::new("flex").with("address", address?), time, text));
        }
        // A group call lists its addresses with spaces between.
        let digits = field.trim_matches(['[', ']']);
        let is_address = digits.len() >= 7 && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
        address = address.or(is_address.then_some(digits));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_gives_its_address_time_and_message() {
        for (line, address, time, message) in [
            ("POCSAG512: Address:   40213  Function: 3  Alpha:   Fire | barn<EOT><NUL>", "40213", None, "Fire | barn"),
            ("2024-03-05 10:00:01: POCSAG2400: Address: 7  Function: 0 ", "7", Some("2024-03-05T10:00:01"), ""),
            ("POCSAG1200: Address: 8  Function: 0  Certainty:    12  Numeric: 112", "8", None, "112"),
            (
                "FLEX|2024-03-05 10:00:01|1600/2/K/A|01.002|002029568 000120999|ALN|A1 | Ede",
                "002029568 000120999",
                Some("2024-03-05T10:00:01Z"),
                "A1 | Ede",
            ),
            ("FLEX|1600/2/K/A|01.002|000120999|TON", "000120999", None, ""),
            ("FLEX_NEXT|1600/2|01.002.A|0000120999|SS|5|ALN|3.0.K|Ede", "0000120999", None, "Ede"),
            (
                "FLEX: 2024-03-05 10:00:01 1600/2/K/A 01.002 [000120999] ALN P 2 Ede",
                "000120999",
                Some("2024-03-05T10:00:01Z"),
                "P 2 Ede",
            ),
        ] {
            let page = Page::of(line).unwrap();
            assert_eq!(
                (&page.envelope.0["address"][..], page.time.as_deref(), &line[page.message]),
                (address, time, message)
            );
        }
    }

    #[test]
    fn words_about_pagers_are_no_page() {
        for line in ["POCSAG is down in Ede", "FLEX: the NUM lock is on", "FLEXIBLE|000120999|ALN|x", "POCSAG1200: Ede"]
        {
            assert!(Page::of(line).is_none(), "{line}");
        }
    }
}
