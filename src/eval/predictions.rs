//! A gold corpus goes in, and a system's answers come out, one document for each of the gold's.
//!
//! They are [`read`] from a file, in which anything that does not match the gold is an error, or the engine [`make`]s them.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::path::Path;

use super::corpus::{self, Corpus, Document, OffGlobe, Repairs};
use super::error::Error;
use super::warning::Warning;
use crate::record::{Detail, Found, Record};
use crate::write::Output;
use crate::write::jsonl::JsonLines;
use crate::{Mention, Options, Parser};

#[derive(Debug, thiserror::Error)]
pub enum Mismatch {
    #[error("{predictions} does not match {gold}: {cause}")]
    Documents { predictions: String, gold: String, cause: Box<Unpaired> },
    #[error("{origin}: the text of document {id:?} does not match the gold's, from byte {at}")]
    Text { origin: String, id: String, at: usize },
    #[error("{origin}: a confidence is not between 0 and 1")]
    Confidence { origin: String },
    #[error(transparent)]
    OffGlobe(OffGlobe),
}

#[derive(Debug, thiserror::Error)]
pub enum Unpaired {
    #[error("with no ids or texts to pair them by, its {count} documents must be {wanted}")]
    Count { count: usize, wanted: usize },
    #[error("for {count} of the {wanted} gold documents it has none with the same {key}, first for {id:?} ({origin})")]
    Missing { count: usize, wanted: usize, key: &'static str, id: String, origin: String },
    #[error(
        "the gold lacks the {key} of {count} of its documents, such as {id:?} ({origin}); \
         if the gold is meant to be a part of them, add --allow-extra"
    )]
    Extra { count: usize, key: &'static str, id: String, origin: String },
}

/// What tells which gold document a prediction is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pairing {
    Id,
    Text,
    Order,
}

impl Pairing {
    fn between(gold: &Corpus, predicted: &Corpus) -> Pairing {
        if gold.has_ids && predicted.has_ids {
            Pairing::Id
        } else if predicted.documents.iter().all(|document| document.text.is_some()) {
            Pairing::Text
        } else {
            Pairing::Order
        }
    }

    fn key(self, document: &Document) -> &str {
        match self {
            Pairing::Id => &document.id,
            Pairing::Text => document.text(),
            Pairing::Order => "",
        }
    }
}

pub fn read(
    path: &Path,
    gold: &Corpus,
    allows_extra: bool,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Document>, Error> {
    let mut predicted = Corpus::read(path)?;
    let repairs = std::mem::take(&mut predicted.repairs);
    if let Some(first) = repairs.off_globe.into_iter().next() {
        return Err(Mismatch::OffGlobe(first).into());
    }
    warnings.extend(repairs.dropped.into_iter().map(Warning::Dropped));
    in_gold_order(predicted, gold, allows_extra)
}

fn in_gold_order(predicted: Corpus, gold: &Corpus, allows_extra: bool) -> Result<Vec<Document>, Error> {
    let pairing = Pairing::between(gold, &predicted);
    let (count, wanted) = (predicted.documents.len(), gold.documents.len());
    let refuse = |cause| {
        let (predictions, gold) = (predicted.path.clone(), gold.path.clone());
        Err(Mismatch::Documents { predictions, gold, cause: Box::new(cause) }.into())
    };
    if pairing == Pairing::Order && count != wanted {
        return refuse(Unpaired::Count { count, wanted });
    }

    let mut unpaired: HashMap<String, VecDeque<Document>> = HashMap::new();
    for document in predicted.documents {
        unpaired.entry(pairing.key(&document).into()).or_default().push_back(document);
    }
    let (mut paired, mut missing) = (Vec::new(), Vec::new());
    for document in &gold.documents {
        match unpaired.get_mut(pairing.key(document)).and_then(VecDeque::pop_front) {
            Some(answer) => paired.push(checked(answer, document.text())?),
            None => missing.push(document),
        }
    }

    let key = if pairing == Pairing::Id { "id" } else { "text" };
    if let Some(Document { id, origin, .. }) = missing.first() {
        return refuse(Unpaired::Missing { count: missing.len(), wanted, key, id: id.clone(), origin: origin.clone() });
    }
    match unpaired.into_values().flatten().min_by(|a, b| a.id.cmp(&b.id)) {
        Some(Document { id, origin, .. }) if !allows_extra => {
            refuse(Unpaired::Extra { count: count - wanted, key, id, origin })
        }
        _ => Ok(paired),
    }
}

fn checked(answer: Document, gold_text: &str) -> Result<Document, Error> {
    if let Some(text) = answer.text.as_ref().filter(|&text| text != gold_text) {
        let at = text.bytes().zip(gold_text.bytes()).take_while(|(a, b)| a == b).count();
        return Err(Mismatch::Text { origin: answer.origin, id: answer.id, at }.into());
    }
    answer.check_spans(gold_text)?;
    let mut confidences = answer.toponyms.iter().filter_map(|toponym| toponym.confidence);
    if !confidences.all(|confidence| (0.0..=1.0).contains(&confidence)) {
        return Err(Mismatch::Confidence { origin: answer.origin }.into());
    }
    Ok(answer)
}

pub fn spans(toponyms: &[corpus::Toponym]) -> Vec<Range<usize>> {
    toponyms.iter().map(|toponym| toponym.span.clone()).collect()
}

/// Parses a document, or only resolves `given` spans, and copies its line of output to `saved`.
///
/// What is scored is that line, read back, so saved predictions score just as the run did.
pub fn make(
    parser: &mut Parser,
    gold: &Document,
    given: Option<&[Range<usize>]>,
    options: &Options,
    saved: &mut Vec<u8>,
) -> Result<Document, Error> {
    let record = Record { id: gold.id.clone(), text: gold.text().into(), ..Record::default() };
    let (mut output, mut line) = (JsonLines::default(), Vec::new());
    let mut written = output.begin(&record, &mut line);
    let visit = |mention: &Mention| {
        if written.is_ok() {
            written = output.mention(&record, &Found::new(mention, Detail::default()), &mut line);
        }
    };
    let summary = match given {
        Some(spans) => parser.resolve(gold.text(), spans, options, visit)?,
        None => parser.parse_with(gold.text(), options, visit),
    };
    let written = written.and_then(|()| output.end(&record, summary.focus.map(Into::into), &mut line));
    written.map_err(|source| Error::Write { file: format!("the answer to {}", gold.origin), source })?;
    saved.extend_from_slice(&line);
    Ok(corpus::read_line(&String::from_utf8_lossy(&line), &gold.origin, &mut Repairs::default())?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::corpus::Format;

    /// Each document is given as `ID:TEXT`, either of which may be missing. Its origin is its index.
    fn corpus(documents: &str) -> Corpus {
        let document = |(index, spelling): (usize, &str)| {
            let (id, text) = spelling.split_once(':').unwrap();
            let text = (!text.is_empty()).then(|| text.into());
            Document { id: id.into(), text, origin: index.to_string(), ..Document::default() }
        };
        let has_ids = !documents.starts_with(':');
        let documents = documents.split(' ').enumerate().map(document).collect();
        Corpus { path: String::new(), format: Format::Jsonl, documents, has_ids, repairs: Repairs::default() }
    }

    /// The index of each gold document's answer.
    fn order(predicted: &str, allows_extra: bool) -> Result<String, Error> {
        let paired = in_gold_order(corpus(predicted), &corpus("a:Lima b:Quito c:Lima"), allows_extra)?;
        Ok(paired.into_iter().map(|document| document.origin).collect())
    }

    #[test]
    fn documents_pair_by_id_or_else_text_or_else_order() {
        assert_eq!(order("c: a: b:", false).unwrap(), "120");
        assert_eq!(order(":Quito :Lima :Lima", false).unwrap(), "102");
        assert_eq!(order(": : :", false).unwrap(), "012");
        assert_eq!(order("z: c: a: b:", true).unwrap(), "231");
    }

    #[test]
    fn a_document_without_a_partner_is_an_error() {
        let cause = |predicted, allows_extra| match order(predicted, allows_extra) {
            Err(Error::Predictions(Mismatch::Documents { cause, .. })) => *cause,
            other => panic!("{other:?}"),
        };
        assert!(matches!(cause(":Lima :Quito", true), Unpaired::Missing { count: 1, key: "text", .. }));
        assert!(matches!(cause("z: c: a: b:", false), Unpaired::Extra { count: 1, key: "id", .. }));
        assert!(matches!(cause(": : : :", true), Unpaired::Count { count: 4, wanted: 3 }));
    }
}
