//! The population baseline: a system's true positives go in, and the most populous namesake of each comes out.

use std::collections::HashMap;

use super::corpus::{Document, Toponym};
use super::error::Error;
use super::judge::Judged;
use crate::{Options, Parser, Resolver};

/// It uses no context, so each name is resolved once and alone, which spares the tagger a second pass over the corpus.
pub fn predict(documents: &[Judged], parser: &mut Parser) -> Result<Vec<Document>, Error> {
    let options = Options::default().resolver(Resolver::Population);
    let mut known = HashMap::new();
    let mut answers = Vec::new();
    for document in documents {
        let mut toponyms = Vec::new();
        for gold in document.verdicts.iter().filter(|verdict| verdict.is_exact()).filter_map(|verdict| verdict.gold()) {
            let words = &document.gold.text()[gold.span.clone()];
            if gold.has_place() && !known.contains_key(words) {
                parser.resolve(words, std::slice::from_ref(&(0..words.len())), &options, |mention| {
                    known.insert(words, mention.place());
                })?;
            }
            let place = known.get(words).copied().flatten();
            let (point, geonameid) = (place.map(|place| place.point), place.and_then(|place| place.geonameid));
            toponyms.push(Toponym { span: gold.span.clone(), point, geonameid, ..Toponym::default() });
        }
        answers.push(Document { toponyms, ..Document::default() });
    }
    Ok(answers)
}
