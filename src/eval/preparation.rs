//! A corpus as it was read goes in, and comes out tied to the gazetteer, with a [`Preparation`] that says what was done.

use serde::Serialize;

use super::alignment::{Alignment, align, locate_ids};
use super::corpus::{Corpus, Document, Format};
use super::error::Error;
use super::tables::Fact;
use super::unannotated::{self, Declaration, Unannotated};
use super::warning::Warning;
use crate::Engine;

/// How predictions are held against the gold, in an evaluation and a comparison alike.
#[derive(Clone, Debug, Default)]
pub struct ScoringSettings {
    /// Whether predictions for documents that the gold lacks are passed over.
    pub allow_extra: bool,
    pub unannotated: Vec<Declaration>,
    pub align_gold: bool,
    pub align_predictions: bool,
}

#[derive(Clone, Serialize)]
pub struct Preparation {
    pub name: String,
    path: String,
    format: Format,
    pub unannotated: Vec<Unannotated>,
    counts_from_one: bool,
    moved: usize,
    dropped: usize,
    gold_aligned: Option<Alignment>,
    pub predictions_aligned: Option<Alignment>,
    pub documents_with_home: Option<usize>,
}

impl ScoringSettings {
    /// The corpus's repairs become warnings.
    pub(super) fn prepare_gold(
        &self,
        gold: &mut Corpus,
        engine: &Engine,
        warnings: &mut Vec<Warning>,
    ) -> Result<Preparation, Error> {
        let repairs = std::mem::take(&mut gold.repairs);
        let dropped = repairs.dropped.len();
        warnings.extend(repairs.dropped.into_iter().map(Warning::Dropped));
        warnings.extend(repairs.off_globe.into_iter().map(Warning::OffGlobe));
        let all = gold.toponyms().count();
        let untyped = gold.toponyms().filter(|toponym| toponym.usage.is_none()).count();
        if (1..all).contains(&untyped) {
            warnings.push(Warning::Untyped { corpus: gold.name().into(), untyped, all });
        }
        locate_ids(gold, engine, warnings)?;
        let texts = gold.texts();
        Ok(Preparation {
            gold_aligned: self.align_gold.then(|| align(&mut gold.documents, &texts, engine)),
            name: gold.name().into(),
            path: gold.path.clone(),
            format: gold.format,
            unannotated: unannotated::kinds_for(&self.unannotated, gold),
            counts_from_one: repairs.counts_from_one,
            moved: repairs.moved,
            dropped,
            predictions_aligned: None,
            documents_with_home: None,
        })
    }

    pub(super) fn prepare_predictions(
        &self,
        predicted: &mut [Document],
        gold: &Corpus,
        engine: &Engine,
    ) -> Option<Alignment> {
        self.align_predictions.then(|| align(predicted, &gold.texts(), engine))
    }
}

impl Preparation {
    pub fn facts(&self, documents: usize, toponyms: usize) -> Vec<Fact> {
        let mut facts = vec![("Gold", format!("{}: {documents} documents, {toponyms} toponyms", self.path))];
        if self.format != Format::Jsonl {
            let base = if self.counts_from_one { " (they count from one)" } else { "" };
            facts.push(("  offsets", format!("{} moved{base}, {} dropped", self.moved, self.dropped)));
        }
        let kinds: Vec<_> = self.unannotated.iter().map(|kind| kind.in_words()).collect();
        facts.push(("  unannotated", if kinds.is_empty() { "nothing declared".into() } else { kinds.join("; ") }));
        for (side, alignment) in [("gold", self.gold_aligned), ("predicted", self.predictions_aligned)] {
            facts.extend(alignment.map(|alignment| ("  aligned", alignment.in_words(side))));
        }
        facts.extend(self.documents_with_home.map(|count| ("  home areas", format!("for {count} documents"))));
        facts
    }
}
