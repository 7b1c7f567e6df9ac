//! A system's answers, one document for each of the gold's: read from a file, or made by the engine.

use std::collections::{HashMap, VecDeque};
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use crate::{Mention, Options, Parser};
use anyhow::{Result, bail, ensure};

use super::corpus::{self, Corpus, Document, Repairs};
use crate::record::Record;
use crate::record::{Detail, Found};
use crate::write::Output;
use crate::write::jsonl::JsonLines;

/// Reads predictions and puts them in the gold's order. Anything that does not match is an error.
pub fn read(path: &Path, gold: &Corpus, allows_extra: bool, warnings: &mut Vec<String>) -> Result<Vec<Document>> {
    let mut predicted = Corpus::read(path)?;
    if let Some(fault) = predicted.repairs.off_globe.first() {
        bail!("{fault}");
    }
    let (name, gold_name) = (&predicted.path, &gold.path);
    let by_id = gold.has_ids && predicted.has_ids;
    let by_text = !by_id && predicted.documents.iter().all(|document| document.text.is_some());
    let (count, wanted) = (predicted.documents.len(), gold.documents.len());
    ensure!(
        by_id || by_text || count == wanted,
        "{name} does not match {gold_name}: with no ids or texts to pair them by, its {count} documents must be {wanted}"
    );
    let key = |document: &Document| match (by_id, by_text) {
        (true, _) => document.id.clone(),
        (_, true) => document.text().into(),
        _ => String::new(),
    };
    let mut unpaired: HashMap<String, VecDeque<Document>> = HashMap::new();
    for document in predicted.documents.drain(..) {
        unpaired.entry(key(&document)).or_default().push_back(document);
    }

    let pairing = if by_id { "id" } else { "text" };
    let mut missing = Vec::new();
    for document in &gold.documents {
        let Some(answer) = unpaired.get_mut(&key(document)).and_then(VecDeque::pop_front) else {
            missing.push(document);
            continue;
        };
        if let Some(text) = answer.text.as_ref().filter(|&text| text != document.text()) {
            let at = text.bytes().zip(document.text().bytes()).take_while(|(a, b)| a == b).count();
            bail!("{}: the text of document {:?} does not match the gold's, from byte {at}", answer.origin, answer.id);
        }
        answer.check_spans(document.text())?;
        let is_probability =
            answer.toponyms.iter().filter_map(|each| each.confidence).all(|p| (0.0..=1.0).contains(&p));
        ensure!(is_probability, "{}: a confidence is not between 0 and 1", answer.origin);
        predicted.documents.push(answer);
    }
    if let [first, ..] = missing[..] {
        bail!(
            "{name} does not match {gold_name}: for {} of the {wanted} gold documents it has none with the same \
             {pairing}, first for {:?} ({})",
            missing.len(),
            first.id,
            first.origin
        );
    }
    if let Some(extra) = unpaired.values().flatten().min_by_key(|extra| &extra.id).filter(|_| !allows_extra) {
        bail!(
            "{name} does not match {gold_name}: the gold lacks the {pairing} of {} of its documents, such as {:?} ({}); \
             if the gold is meant to be a part of them, add --allow-extra",
            count - wanted,
            extra.id,
            extra.origin
        );
    }
    warnings.append(&mut predicted.repairs.dropped);
    Ok(predicted.documents)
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
    saved: &mut dyn Write,
) -> Result<Document> {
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
    written?;
    output.end(&record, summary.focus.map(Into::into), &mut line)?;
    saved.write_all(&line)?;
    corpus::read_line(str::from_utf8(&line)?, &gold.origin, &mut Repairs::default())
}
