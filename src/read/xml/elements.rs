//! Takes the alerts and items out of XML, one small tree at a time. A broken one does not cost the rest.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::rc::Rc;

use encoding_rs::Encoding;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::documents::Documents;
use super::element::Element;
use super::fault::{XmlFault, shown};
use super::{ENVELOPE, FEED_RECORDS, FEED_ROOTS, is_among, is_root, local_name};
use crate::read::error::Position;
use crate::read::lines::{Decoded, MAX_RECORD_BYTES, decoded};
use crate::read::{Cause, Error, MAX_DEPTH, html};

const MAX_ELEMENTS: usize = 200_000;
/// Of the documents that are refused before the first that is not.
const MAX_HELD_ERRORS: usize = 100;

fn element(tag: &BytesStart, line: u64) -> Element {
    let mut attributes = tag.attributes();
    let wanted = attributes.with_checks(false).map_while(Result::ok).filter_map(|attribute| {
        let name = Element::ATTRIBUTES.into_iter().find(|name| name.eq_ignore_ascii_case(attribute.key.0))?;
        Some((name, html_escape::decode_html_entities(&attribute.value).into_owned()))
    });
    let attributes = wanted.take(Element::ATTRIBUTES.len()).collect();
    Element { name: tag.name().0.into(), line, attributes, ..Element::default() }
}

/// Each document gets a decoder of its own, and all of them read the same stream.
#[derive(Clone)]
struct SharedDocuments(Rc<RefCell<Documents<Box<dyn Read>>>>);

impl Read for SharedDocuments {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.borrow_mut().read(buffer)
    }
}

/// The text of one document. It counts lines, and fails once `allowance` bytes are read.
struct DocumentText {
    text: Decoded,
    line: u64,
    allowance: usize,
    has_ended: bool,
}

impl DocumentText {
    fn new(text: Decoded, line: u64) -> DocumentText {
        DocumentText { text, line, allowance: MAX_RECORD_BYTES, has_ended: false }
    }

    fn skip_to_end(&mut self) -> io::Result<()> {
        while !self.has_ended {
            self.allowance = MAX_RECORD_BYTES;
            let length = self.fill_buf()?.len();
            self.consume(length);
        }
        Ok(())
    }
}

impl Read for DocumentText {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for DocumentText {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.allowance == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let buffer = self.text.fill_buf()?;
        self.has_ended = buffer.is_empty();
        Ok(buffer)
    }

    fn consume(&mut self, length: usize) {
        if length > 0
            && let Ok(buffer) = self.text.fill_buf()
        {
            self.line += memchr::memchr_iter(b'\n', &buffer[..length]).count() as u64;
        }
        self.allowance = self.allowance.saturating_sub(length);
        self.text.consume(length);
    }
}

/// An event, reduced to what matters here.
enum Token {
    Open { element: Element, is_empty: bool },
    Close(String),
    Text(String),
    End,
}

/// What is known of the document that is being read.
#[derive(Default)]
struct Document {
    is_declared: bool,
    /// Its name, with its prefix.
    root: String,
    is_root_open: bool,
    /// The start of the next record, if it has been read.
    opened: Option<Token>,
    /// After a fault, until the next record: what follows from it is not reported again.
    is_recovering: bool,
    /// Whether there is more of it to read.
    is_readable: bool,
}

/// Each `alert`, `item` or `entry` of a document, or of several that follow each other.
pub struct Elements {
    name: String,
    documents: SharedDocuments,
    documents_started: u64,
    input: DocumentText,
    document: Document,
    refusals: VecDeque<Error>,
    has_failed_to_read: bool,
}

impl Elements {
    /// `encoding` is the one that the user named. The error is for an input of one document, which is refused.
    pub fn new(name: String, bytes: Box<dyn Read>, encoding: Option<&'static Encoding>) -> Result<Elements, Error> {
        let mut elements = Elements {
            name,
            documents: SharedDocuments(Rc::new(RefCell::new(Documents::new(bytes, encoding)))),
            documents_started: 0,
            input: DocumentText::new(Box::new(io::empty()), 1),
            document: Document::default(),
            refusals: VecDeque::new(),
            has_failed_to_read: false,
        };
        // The first root tells whether this is a feed.
        while elements.refusals.len() < MAX_HELD_ERRORS
            && let Err(error) = elements.find_next_root()
        {
            elements.refusals.push_back(error);
        }
        match elements.refusals.front() {
            Some(error) if elements.refusals.len() == 1 && !elements.document.is_readable => Err(error.clone()),
            _ => Ok(elements),
        }
    }

    fn error(&mut self, cause: Cause) -> Error {
        self.has_failed_to_read |= matches!(cause, Cause::Io(_));
        Position { file: &self.name, line: self.input.line }.error(cause)
    }

    /// For a fault of a whole document. Where that may be the whole input, it has no line.
    fn refusal(&mut self, fault: XmlFault) -> Error {
        if self.documents_started == 1 { Error::in_file(&self.name, fault) } else { self.error(fault.into()) }
    }

    /// Whether all of this document has been read, and another follows.
    fn is_at_next_document(&self) -> bool {
        self.input.has_ended && self.documents.0.borrow().has_next
    }

    /// Leaves this document, and reads the next up to its root. False at the end of the input.
    fn find_next_root(&mut self) -> Result<bool, Error> {
        while self.start_next_document()? {
            loop {
                match self.token() {
                    Ok(Token::Open { element, is_empty }) if is_root(&element.name) => {
                        self.document.root = element.name.clone();
                        self.document.opened = Some(Token::Open { element, is_empty });
                        self.document.is_readable = true;
                        return Ok(true);
                    }
                    Ok(Token::Open { element, .. }) => {
                        return Err(self.refusal(XmlFault::ForeignRoot(shown("", &element.name))));
                    }
                    // Such as a blank line before a declaration.
                    Ok(Token::End) if self.is_at_next_document() && !self.document.is_declared => break,
                    Ok(Token::End) | Err(_) if self.is_at_next_document() => {
                        return Err(self.error(XmlFault::CutShort.into()));
                    }
                    Ok(Token::End) => return Err(self.refusal(XmlFault::NoElement)),
                    Ok(_) => {}
                    Err(cause) => return Err(self.error(cause)),
                }
            }
        }
        Ok(false)
    }

    fn start_next_document(&mut self) -> Result<bool, Error> {
        self.document = Document::default();
        if self.has_failed_to_read {
            return Ok(false);
        }
        self.input.skip_to_end().map_err(|error| self.error(error.into()))?;
        if !self.is_at_next_document() {
            return Ok(false);
        }
        self.documents_started += 1;
        let started = self.documents.0.borrow_mut().start_next();
        let encoding = started.map_err(|error| self.error(error.into()))?;
        let text = decoded(self.documents.clone(), encoding.as_ref().ok().copied().flatten());
        self.input = DocumentText::new(text, self.input.line);
        encoding.map(|_| true).map_err(|fault| self.refusal(fault))
    }

    pub fn is_feed(&self) -> bool {
        is_among(&self.document.root, &FEED_ROOTS)
    }

    fn is_record(&self, name: &str) -> bool {
        // Under a root with no prefix, one with a prefix is another vocabulary's.
        let is_foreign = name.contains(':') && !self.document.root.contains(':');
        let is_item = is_among(name, &FEED_RECORDS) && !is_foreign;
        // Items after an alert are the rest of a feed that was taken for cut where it held that alert.
        if self.is_feed() {
            is_item
        } else {
            is_among(name, &["alert", ENVELOPE]) || is_item && !self.document.is_root_open
        }
    }

    /// The reader is new each time, as it stops for good at a fault, and keeps the name of every unclosed element.
    fn token(&mut self) -> Result<Token, Cause> {
        if let Some(token) = self.document.opened.take() {
            return Ok(token);
        }
        let (line, mut buffer) = (self.input.line, Vec::new());
        let mut reader = Reader::from_reader(&mut self.input);
        let config = reader.config_mut();
        (config.allow_dangling_amp, config.allow_unmatched_ends) = (true, true);
        let open = |tag: &BytesStart, is_empty| {
            let is_tag = tag.starts_with(|c: char| c.is_alphabetic() || c == '_') && !tag.contains('<');
            if !is_tag {
                return Err(XmlFault::StrayBracket.into());
            }
            Ok(Token::Open { element: element(tag, line), is_empty })
        };
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) => open(&tag, false),
            Ok(Event::Empty(tag)) => open(&tag, true),
            Ok(Event::End(tag)) => Ok(Token::Close(tag.name().0.into())),
            Ok(Event::Text(text)) => Ok(Token::Text(text.xml10_content().into())),
            Ok(Event::CData(text)) => Ok(Token::Text(text.xml10_content().into())),
            Ok(Event::GeneralRef(name)) => {
                Ok(Token::Text(html_escape::decode_html_entities(&format!("&{};", &*name)).into()))
            }
            Ok(Event::DocType(definition)) if definition.contains("<!ENTITY") => {
                self.document.is_readable = false;
                Err(XmlFault::Entities.into())
            }
            Ok(Event::Decl(_)) => {
                self.document.is_declared = true;
                Ok(Token::Text(String::new()))
            }
            // Half a character of UTF-16 leaves no trace in the text.
            Ok(Event::Eof) if self.documents.0.borrow().is_cut_in_markup() => Err(XmlFault::CutShort.into()),
            Ok(Event::Eof) => Ok(Token::End),
            Ok(_) => Ok(Token::Text(String::new())),
            Err(quick_xml::Error::Encoding(_)) => Err(Cause::NotUtf8),
            Err(quick_xml::Error::Io(error)) if error.kind() == io::ErrorKind::FileTooLarge => Err(Cause::TooLarge),
            Err(quick_xml::Error::Io(error)) => {
                (self.document.is_readable, self.has_failed_to_read) = (false, true);
                Err(Cause::Io(error))
            }
            Err(error) => Err(XmlFault::Syntax(error).into()),
        }
    }

    /// Reads on to the end of `record`.
    fn complete(&mut self, record: Element) -> Result<Element, Cause> {
        let (record_name, is_alert) = (record.name.clone(), record.is("alert"));
        let (mut current, mut parents, mut count) = (record, Vec::<Element>::new(), 0);
        loop {
            match self.token()? {
                Token::Text(text) => current.text += &text,
                // An item may hold another vocabulary's items, but an alert holds no alert.
                Token::Open { element, is_empty }
                    if element.name == record_name && (parents.is_empty() || is_alert) =>
                {
                    self.document.opened = Some(Token::Open { element, is_empty });
                    return Err(XmlFault::NotClosed(shown("", &record_name)).into());
                }
                Token::Open { element, is_empty } => {
                    count += 1;
                    if count > MAX_ELEMENTS {
                        return Err(XmlFault::TooManyElements(MAX_ELEMENTS).into());
                    } else if parents.len() >= MAX_DEPTH {
                        return Err(Cause::TooDeep);
                    } else if is_empty || ["br", "hr", "img"].iter().any(|void| element.is(void)) {
                        current.children.push((current.text.len(), element));
                    } else {
                        parents.push(std::mem::replace(&mut current, element));
                    }
                }
                Token::Close(name) => {
                    let is_open = parents.iter().chain([&current]).any(|element| element.name == name);
                    // HTML that is pasted in unescaped need not be balanced.
                    while is_open || !html::is_element(&name) {
                        let is_match = current.name == name;
                        let is_html = html::is_element(&current.name) && !current.is("title") && !current.is("link");
                        if !(is_match || is_open && is_html) {
                            let (open, close) = (shown("", &current.name), shown("/", &name));
                            return Err(XmlFault::Mismatched { open, close }.into());
                        }
                        let Some(parent) = parents.pop() else { return Ok(current) };
                        let child = std::mem::replace(&mut current, parent);
                        current.children.push((current.text.len(), child));
                        if is_match {
                            break;
                        }
                    }
                }
                Token::End => return Err(XmlFault::EndsInside(shown("", &current.name)).into()),
            }
        }
    }

    /// Reads one token, and the rest of its record if it opens one. `None` for anything between records.
    fn step(&mut self) -> Result<Option<Element>, Cause> {
        self.input.allowance = MAX_RECORD_BYTES;
        match self.token()? {
            Token::Open { element, is_empty } => {
                // An alert is a root only where nothing encloses it.
                let is_alert = element.is("alert") || element.is(ENVELOPE);
                if is_root(&element.name) && !(is_alert && self.document.is_root_open) {
                    self.document.root = element.name.clone();
                    self.document.is_root_open = !is_empty && !is_alert;
                }
                if self.is_record(&element.name) {
                    self.document.is_recovering = false;
                    return if is_empty { Ok(element) } else { self.complete(element) }.map(Some);
                }
            }
            Token::Close(name) if name == self.document.root => self.document.is_root_open = false,
            Token::Close(name) if !self.document.is_recovering && self.is_record(&name) => {
                return Err(XmlFault::ClosesNothing(local_name(&name).into()).into());
            }
            Token::End => {
                self.document.is_readable = false;
                if self.document.is_root_open {
                    return Err(XmlFault::EndsBefore(local_name(&self.document.root).into()).into());
                }
            }
            _ => {}
        }
        Ok(None)
    }
}

impl Iterator for Elements {
    type Item = Result<Element, Error>;

    fn next(&mut self) -> Option<Result<Element, Error>> {
        if let Some(error) = self.refusals.pop_front() {
            return Some(Err(error));
        }
        loop {
            if !self.document.is_readable {
                match self.find_next_root() {
                    Ok(true) => {}
                    Ok(false) => return None,
                    Err(error) => return Some(Err(error)),
                }
            }
            match self.step() {
                Ok(Some(element)) => return Some(Ok(element)),
                Ok(None) => {}
                Err(_) if self.is_at_next_document() => {
                    self.document.is_readable = false;
                    return Some(Err(self.error(XmlFault::CutShort.into())));
                }
                Err(cause) => {
                    let was_recovering = std::mem::replace(&mut self.document.is_recovering, true);
                    if !was_recovering || self.has_failed_to_read {
                        return Some(Err(self.error(cause)));
                    }
                }
            }
        }
    }
}
