//! A Word document (ECMA-376): its body goes in, and one record comes out, with its paragraphs and tables.

use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::events::Event;

use super::damaged;
use crate::read::lines::MAX_RECORD_BYTES;
use crate::read::source::ItemList;
use crate::read::{Cause, MAX_DEPTH, Source};
use crate::record::Record;

pub const BODY: &str = "word/document.xml";
/// Text that is deleted or moved away, a second copy of a text box for old readers, and a paragraph's tab stops.
const UNSEEN: [&str; 4] = ["del", "moveFrom", "Fallback", "pPr"];

fn end_with(text: &mut String, separator: &str) {
    text.truncate(text.trim_end_matches([' ', '\t', '\n', ',']).len());
    *text += if text.is_empty() { "" } else { separator };
}

/// A row's cells are parted by commas, so that a village and its district read as a name and its qualifier.
fn words(body: impl BufRead) -> Result<String, Cause> {
    let (mut reader, mut buffer, mut text) = (Reader::from_reader(body), Vec::new(), String::new());
    let (mut depth, mut unseen, mut is_in_text) = (0_usize, 0_usize, false);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => {
                let name = tag.local_name();
                (depth, is_in_text) = (depth + 1, name.as_ref() == "t");
                unseen += usize::from(UNSEEN.contains(&name.as_ref()));
            }
            Event::End(tag) => {
                (depth, is_in_text) = (depth.saturating_sub(1), false);
                match tag.local_name().as_ref() {
                    name if UNSEEN.contains(&name) => unseen = unseen.saturating_sub(1),
                    "p" | "tr" if unseen == 0 && !text.ends_with("\n\n") => {
                        text.truncate(text.trim_end().len());
                        if tag.local_name().as_ref() == "tr" { end_with(&mut text, "\n\n") } else { text += "\n\n" }
                    }
                    "tc" if unseen == 0 => end_with(&mut text, ", "),
                    _ => {}
                }
            }
            Event::Empty(tag) if unseen == 0 => match tag.local_name().as_ref() {
                "tab" => text.push('\t'),
                "br" | "cr" => text.push('\n'),
                "noBreakHyphen" => text.push('-'),
                _ => {}
            },
            Event::Text(run) if is_in_text && unseen == 0 => text += &run.xml10_content(),
            Event::GeneralRef(name) if is_in_text && unseen == 0 => {
                text += &html_escape::decode_html_entities(&format!("&{};", &*name));
            }
            Event::Eof if depth > 0 => return Err(damaged("its text has no end").into()),
            Event::Eof => return Ok(text.trim().into()),
            _ => {}
        }
        if text.len() > MAX_RECORD_BYTES {
            return Err(Cause::TooLarge);
        } else if depth > MAX_DEPTH {
            return Err(Cause::TooDeep);
        }
    }
}

pub fn source(name: &str, body: impl BufRead) -> Source {
    let mut found = ItemList::at(name, 1);
    match words(body) {
        Ok(text) => found.add(Record { text, ..found.new_record(None) }),
        Err(cause) => found.skip(cause),
    }
    Source::with(found.items.into_iter())
}
