//! How an input is to be read. Where the user has not said, its name and first bytes tell its format and encoding.

use std::path::Path;

use encoding_rs::Encoding;

use super::error::Fault;
use super::xml::opening::{declared_encoding, is_xml, is_xml_after_a_cut, may_become_xml};
use super::{Cause, InputFormat, chat, json};

#[derive(Clone, Debug, Default)]
pub struct InputSettings {
    pub format: Option<InputFormat>,
    /// The JSON fields or CSV columns to parse; "text" if there are none.
    pub text_fields: Vec<String>,
    pub id_field: Option<String>,
    pub time_field: Option<String>,
    /// Of input with no byte-order mark.
    pub encoding: Option<&'static Encoding>,
    /// The names or numbers of the sheets that may be read of a spreadsheet. Any visible one, if there are none.
    #[cfg_attr(not(feature = "office"), allow(dead_code))]
    pub sheets: Vec<String>,
    /// Whether each record's text is HTML.
    pub strip_html: bool,
}

/// Reads an encoding's label.
pub fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    let known = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    (known(label).or_else(|| known(&label.replace(['-', '_'], ""))))
        .ok_or("expected a label such as utf-8, windows-1252, iso-8859-2, utf-16le or shift_jis")
}

impl InputSettings {
    /// The format and the encoding of an input that opens with `head`, as far as anything tells them.
    pub fn recognise(
        &self,
        path: &Path,
        head: &[u8],
    ) -> Result<(Option<InputFormat>, Option<&'static Encoding>), Cause> {
        if head.starts_with(b"PK\x03\x04") || head.starts_with(b"\xd0\xcf\x11\xe0\xa1\xb1") {
            return Ok((Some(InputFormat::Xlsx), None));
        }
        let (opening, ..) = self.encoding.unwrap_or(encoding_rs::UTF_8).decode(head);
        let opening = opening.trim_start();
        let opens_as_xml = is_xml(opening) || is_xml_after_a_cut(head);
        let format = self.format_of(path, opening, opens_as_xml);
        let row = format.map(InputFormat::row);
        let declares_encoding = row.is_some_and(|row| row.declares_encoding);
        // Its second document may be in UTF-16.
        if !(declares_encoding && (opens_as_xml || opening.starts_with('<'))) {
            check_is_text(path, head, opening)?;
        }
        let encoding = match self.encoding {
            None if !declares_encoding => declared_encoding(opening)?,
            named => named,
        };
        Ok((format, encoding))
    }

    /// Whether a stream's format is to be told from these first bytes, since they may be all of its first record.
    pub(super) fn has_enough_of(&self, head: &[u8]) -> bool {
        let has_line = memchr::memchr2(b'\n', b'\r', head).is_some();
        let may_become_gzip = super::gzip::MAGIC.starts_with(&head[..head.len().min(3)]);
        let is_told = self.format.is_some() || is_xml_after_a_cut(head) || json::is_whole_value(head);
        // Indented JSON says nothing of itself in its first line.
        let is_indented =
            head.trim_ascii_start().strip_prefix(b"{").is_some_and(|rest| matches!(rest.first(), Some(b'\n' | b'\r')));
        if may_become_gzip { head.len() >= 3 } else { is_told || has_line && !may_become_xml(head) && !is_indented }
    }

    fn format_of(&self, path: &Path, opening: &str, opens_as_xml: bool) -> Option<InputFormat> {
        let is_array = opening.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
        let by_extension = match path.extension().and_then(|extension| extension.to_str()?.parse().ok()) {
            // An array saved under the name of JSON Lines.
            Some(InputFormat::Jsonl) if is_array => Some(InputFormat::Json),
            // Web applications give their CSV this name, so that Excel opens it.
            Some(format) if !format.row().is_text => Some(InputFormat::Csv),
            other => other,
        };
        let by_content = match by_extension {
            None | Some(InputFormat::Json) if chat::telegram::is_export(opening) => Some(InputFormat::Telegram),
            None if chat::whatsapp::is_export(&path.to_string_lossy(), opening) => Some(InputFormat::Whatsapp),
            None if json::opens_as_a_feed(opening) => Some(InputFormat::Json),
            _ => None,
        };
        // JSON with the usual field would otherwise be parsed as its source code, and lose its ids and statuses.
        let is_json = is_array || opening.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        let has_fields = !self.text_fields.is_empty() || is_json && opening.contains("\"text\"");
        self.format.or(by_content).or(by_extension).or(match opening.chars().next() {
            _ if opens_as_xml => Some(InputFormat::Cap),
            Some('{') if has_fields && opening.lines().next().is_none_or(|line| line.trim() != "{") => {
                Some(InputFormat::Jsonl)
            }
            Some('{' | '[') if has_fields => Some(InputFormat::Json),
            Some(_) if has_fields => Some(InputFormat::Csv),
            _ => None,
        })
    }
}

/// These would otherwise pass for text that names no places, or be blamed on their encoding.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum NotText {
    #[cfg(not(feature = "office"))]
    #[error("this toposift was built without the feature \"office\"; save the file as CSV or plain text")]
    OfficeLeftOut,
    /// With the file as a shell takes it.
    #[error("this is a PDF; read its text with: pdftotext {0} - | toposift parse --input-format text")]
    Pdf(String),
    #[error("this is compressed twice; pipe it through zcat")]
    Compressed,
    #[error("every other byte is zero; name its encoding with --encoding, such as utf-16le")]
    UnmarkedUtf16,
}

impl Fault for NotText {
    fn without_input(&self) -> String {
        self.to_string()
    }
}

fn shell_word(path: &Path) -> String {
    match path.to_string_lossy() {
        name if name == "stdin" => "-".into(),
        name if name.starts_with('-') => shell_word(&Path::new(".").join(path)),
        name if name.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c)) => name.into(),
        name => format!("'{}'", name.replace('\'', r"'\''")),
    }
}

fn check_is_text(path: &Path, head: &[u8], opening: &str) -> Result<(), NotText> {
    let lone_zeros = opening.split('\0').filter(|between| between.chars().count() == 1).count();
    if opening.starts_with("%PDF-") {
        Err(NotText::Pdf(shell_word(path)))
    } else if head.starts_with(b"\x1f\x8b\x08") {
        Err(NotText::Compressed)
    } else if lone_zeros >= 4 && lone_zeros * 3 >= opening.chars().count() {
        Err(NotText::UnmarkedUtf16)
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_and_then_the_opening_tell_the_format() {
        for (name, head, expected) in [
            ("a.NDJSON", "{}", Some(InputFormat::Jsonl)),
            ("a.jsonl", "[ {}]", Some(InputFormat::Json)),
            ("a.csv", "<?xml version='1.0'?>", Some(InputFormat::Csv)),
            ("a", "\u{feff} <rss version='2'>", Some(InputFormat::Cap)),
            ("a", "{\"text\": 1}", Some(InputFormat::Jsonl)),
            ("a", "{\n\"text\": 1}", Some(InputFormat::Json)),
            ("a", "{\"body\": 1}", None),
        ] {
            let (format, _) = InputSettings::default().recognise(Path::new(name), head.as_bytes()).unwrap();
            assert_eq!(format, expected, "{name}: {head}");
        }
    }

    #[test]
    fn a_streams_format_waits_for_its_first_line_and_no_longer() {
        let has_enough = |head: &str| InputSettings::default().has_enough_of(head.as_bytes());
        assert_eq!(["Fire\n", "<3\r", "<alert a='b'>"].map(has_enough), [true; 3]);
        assert_eq!(["{\"id\": 1, ", "<?xm", "<rss>\n"].map(has_enough), [false; 3]);
    }

    #[test]
    fn what_is_not_text_is_named() {
        let cases: [(&[u8], _); 3] = [
            (b"%PDF-1.7", NotText::Pdf(r"'./-Ana'\''s $x.pdf'".into())),
            (b"\x1f\x8b\x08", NotText::Compressed),
            (b"L\0i\0m\0a\0", NotText::UnmarkedUtf16),
        ];
        for (head, expected) in cases {
            assert_eq!(check_is_text(Path::new("-Ana's $x.pdf"), head, &String::from_utf8_lossy(head)), Err(expected));
        }
    }
}
