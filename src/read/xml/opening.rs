//! What an input's first bytes say: whether it is XML, and in which encoding.

use encoding_rs::Encoding;
use quick_xml::Reader;
use quick_xml::events::Event;

use super::fault::XmlFault;
use super::{ALERT_ROOTS, FEED_ROOTS, is_root};

/// Whether text that opens so is XML.
pub fn is_xml(opening: &str) -> bool {
    let (mut reader, mut is_in_root) = (Reader::from_str(opening), false);
    loop {
        match reader.read_event() {
            Ok(Event::Decl(_)) => return true,
            Ok(Event::Start(_)) if is_in_root => return true,
            Ok(Event::Start(tag)) if is_root(tag.name().0) => match tag.attributes().next() {
                Some(_) => return true,
                // A log's "<alert> Fire in Chico" is a line of text.
                None => is_in_root = true,
            },
            Ok(Event::Comment(_)) => {}
            Ok(Event::Text(text)) if text.trim().is_empty() => {}
            _ => return false,
        }
    }
}

/// Whether these bytes are a document that was cut within its first tags, and then another, in any encodings.
pub fn is_xml_after_a_cut(head: &[u8]) -> bool {
    let ascii: String = head.iter().filter(|byte| (1..0x80).contains(*byte)).map(|&byte| char::from(byte)).collect();
    let ascii = ascii.trim_start();
    ascii.match_indices('<').any(|(at, _)| may_be_cut_xml(&ascii[..at]) && is_xml(&ascii[at..]))
}

/// Whether more bytes may yet show that these are XML.
pub fn may_become_xml(head: &[u8]) -> bool {
    head.contains(&b'<') && is_xml_after_a_cut(&[head, b"<?xml version='1.0'?>"].concat())
}

fn may_be_cut_xml(start: &str) -> bool {
    let Some(tag) = start.strip_prefix('<') else { return start.is_empty() };
    if let Some(comment) = tag.strip_prefix("!--") {
        return comment.split_once("-->").is_none_or(|(_, after)| may_be_cut_xml(after.trim_start()));
    }
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == ':';
    let (name, rest) = tag.split_at(tag.find(|c| !is_in_name(c)).unwrap_or(tag.len()));
    match rest.split_once('>') {
        _ if tag.starts_with("?xml") => true,
        _ if ["!--", "?xml"].iter().any(|whole| whole.starts_with(tag)) => true,
        // Only the start of a tag may follow: with words after it, it is a line of a log.
        Some((_, after)) => is_root(name) && after.trim_start().chars().next().is_none_or(|next| next == '<'),
        None if rest.is_empty() => {
            let local_name = name.rsplit(':').next().unwrap_or_default().to_ascii_lowercase();
            FEED_ROOTS.iter().chain(&ALERT_ROOTS).chain(&["cap", "atom"]).any(|root| root.starts_with(&local_name))
        }
        None => is_root(name),
    }
}

pub fn declared_encoding(opening: &str) -> Result<Option<&'static Encoding>, XmlFault> {
    let Ok(Event::Decl(declaration)) = Reader::from_str(opening).read_event() else { return Ok(None) };
    // With a bracket in it, it was cut, and runs on into the next document's.
    let Some(Ok(label)) = declaration.encoding().filter(|_| !declaration.contains('<')) else { return Ok(None) };
    let encoding = crate::read::encoding(&label).ok();
    // UTF-16 has a byte-order mark, or else this declaration could not have been read.
    let encoding = encoding.map(|encoding| Some(encoding.output_encoding()));
    encoding.ok_or_else(|| XmlFault::UnknownEncoding(label.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_of_a_log_are_not_taken_for_xml_nor_waited_on() {
        for line in
            ["<alert> Fire in Chico\n", "<3 Chico\n", "<b>Fire</b>\n", "<34>Oct 11 Fire\n", "<al> Fire\n", "Fire\n"]
        {
            assert!(
                !is_xml(line) && !is_xml_after_a_cut(line.as_bytes()) && !may_become_xml(line.as_bytes()),
                "{line}"
            );
        }
    }

    #[test]
    fn a_cut_opening_is_waited_on_and_known_by_the_next_document() {
        for whole in ["<?xml version='1.0'?>", "<!-- a\nb -->\n<rss>\n<channel>", "<cap:alert\n xmlns:cap='urn:cap'>"] {
            for cut in (1..whole.len()).map(|length| &whole[..length]) {
                assert!(may_become_xml(cut.as_bytes()), "{cut}");
                assert!(is_xml_after_a_cut(format!("{cut}\u{feff}<feed><entry>").as_bytes()), "{cut}");
            }
        }
    }
}
