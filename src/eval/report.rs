//! What an evaluation found, and under which conditions.

use std::fmt;

use crate::Engine;
use anyhow::Result;
use serde::Serialize;

use super::corpus::{Corpus, Format};
use super::database::{AlignArguments, Alignment, Side, locate_ids};
use super::judge::{Judged, Verdict};
use super::scores::{FScore, Resolution, Scores, Tagging};
use super::unannotated::Unannotated;
use crate::record::words::printable;
use crate::write::grid::Grid;

/// How a corpus was read.
#[derive(Serialize)]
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

impl Preparation {
    /// Ties `gold` to the gazetteer, as far as it needs and was asked.
    pub fn of(
        gold: &mut Corpus,
        unannotated: Vec<Unannotated>,
        align: &AlignArguments,
        engine: &Engine,
        warnings: &mut Vec<String>,
    ) -> Result<Preparation> {
        warnings.extend_from_slice(&gold.repairs.dropped);
        warnings.extend(gold.repairs.off_globe.iter().map(|fault| format!("{fault}; only its span is scored")));
        let (unlabelled, all) = (gold.toponyms().filter(|each| each.usage.is_none()).count(), gold.toponyms().count());
        if (1..all).contains(&unlabelled) {
            let name = gold.name();
            warnings.push(format!(
                "{name}: {unlabelled} of {all} toponyms have no known type, so there is no two-label F1"
            ));
        }
        warnings.extend(locate_ids(gold, engine)?);
        let texts = gold.texts();
        Ok(Preparation {
            gold_aligned: align.apply(Side::Gold, &mut gold.documents, &texts, engine),
            name: gold.name().into(),
            path: gold.path.clone(),
            format: gold.format,
            unannotated,
            counts_from_one: gold.repairs.counts_from_one,
            moved: gold.repairs.moved,
            dropped: gold.repairs.dropped.len(),
            predictions_aligned: None,
            documents_with_home: None,
        })
    }

    pub fn in_words(&self, documents: usize, toponyms: usize) -> Vec<(&'static str, String)> {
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

/// What would make a corpus's scores misleading.
pub fn cautions(name: &str, documents: &[Judged]) -> Vec<String> {
    let mut cautions = Vec::new();
    let tagging = Tagging::of(documents).exact;
    if let Some(recall) = tagging.recall.filter(|&recall| recall < 50.0) {
        cautions.push(format!("{name}: recall is {recall:.1}%, under 50%, so those resolved may not be a fair sample"));
    }
    let adjectives = |is_spurious: bool| {
        let in_document = |document: &Judged| {
            let toponyms = document.verdicts.iter().filter_map(|&verdict| match verdict {
                Verdict::Spurious { predicted } => Some(predicted).filter(|_| is_spurious),
                _ => verdict.gold().filter(|_| !is_spurious),
            });
            toponyms.filter(|toponym| Unannotated::Adjectives.covers(document.gold.text(), &toponym.span)).count()
        };
        documents.iter().map(in_document).sum::<usize>()
    };
    let (spurious, annotated) = (adjectives(true), adjectives(false));
    if spurious >= 10 * annotated.max(1) {
        cautions.push(format!(
            "{name}: {spurious} false positives are adjectives, and the gold marks {annotated}; see --unannotated"
        ));
    }
    cautions
}

#[derive(Serialize)]
pub struct Setting {
    /// Empty if the engine made them.
    pub predictions: Vec<String>,
    pub oracle_spans: bool,
    pub search: Option<String>,
    pub home_by: Option<String>,
    pub gazetteers: Vec<String>,
    pub model_trained_on: Option<Vec<String>>,
}

#[derive(Serialize)]
pub struct CorpusReport<'p> {
    #[serde(flatten)]
    pub preparation: &'p Preparation,
    #[serde(flatten)]
    pub scores: Scores,
}

#[derive(Serialize)]
pub struct Report<'p> {
    #[serde(flatten)]
    pub pooled: Scores,
    pub setting: Setting,
    pub corpora: Vec<CorpusReport<'p>>,
    pub warnings: Vec<String>,
}

pub fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

pub fn write_facts(facts: &[(&str, String)], f: &mut fmt::Formatter) -> fmt::Result {
    facts.iter().try_for_each(|(label, words)| writeln!(f, "{label:14} {}", printable(words)))
}

pub fn tagging_grid<'s>(rows: impl IntoIterator<Item = (&'s str, &'s FScore)>) -> Grid {
    let mut grid = Grid::new(&["Geotagging", ">Precision", ">Recall", ">F1", ">Right", ">Spurious", ">Missed"]);
    for (name, score) in rows {
        let shares = [score.precision, score.recall, score.f1].map(|share| figure(share, 1));
        let counts = [score.true_positives, score.false_positives, score.false_negatives].map(|n| n.to_string());
        grid.push([name.into()].into_iter().chain(shares).chain(counts));
    }
    grid
}

pub fn resolution_grid(rows: [(&str, &Resolution); 2]) -> Grid {
    let mut grid = Grid::new(&["Resolution", ">Placed", ">Acc@161", ">AUC", ">Mean km", ">Resolved"]);
    for (name, of) in rows {
        let figures = [figure(of.placed, 1), figure(of.acc161, 1), figure(of.auc, 3), figure(of.mean_km, 0)];
        grid.push([name.into()].into_iter().chain(figures).chain([format!("{} of {}", of.resolved, of.placeable)]));
    }
    grid
}

impl Report<'_> {
    pub fn system(&self) -> &'static str {
        if self.setting.predictions.is_empty() { "toposift" } else { "predictions" }
    }

    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let Setting { predictions, oracle_spans, search, home_by, gazetteers, model_trained_on } = &self.setting;
        let in_words = |each: &CorpusReport| each.preparation.in_words(each.scores.documents, each.scores.toponyms);
        let mut facts: Vec<_> = self.corpora.iter().flat_map(in_words).collect();
        facts.extend(predictions.iter().map(|path| ("Predictions", path.clone())));
        if let Some(search) = search {
            let input = if *oracle_spans { "given the gold spans" } else { "on raw text" };
            let home = home_by.as_ref().map(|field| format!(", home areas by {field}")).unwrap_or_default();
            facts.push(("System", format!("toposift {} {input}, {search}{home}", env!("CARGO_PKG_VERSION"))));
        }
        facts.extend(model_trained_on.as_ref().map(|sources| ("Trained on", sources.join(", "))));
        let role = if search.is_some() { "" } else { "for the baseline and alignment only, " };
        facts.extend(gazetteers.iter().map(|gazetteer| ("Gazetteer", format!("{role}{gazetteer}"))));
        if self.corpora.iter().any(|corpus| !corpus.preparation.unannotated.is_empty()) {
            facts.push(("Not counted", format!("{} predictions of unannotated kinds", self.pooled.tagging.excused)));
        }
        let calibration = &self.pooled.calibration;
        let in_words = |ece| format!("expected error {ece:.3}, over {} predictions", calibration.predictions);
        facts.extend(calibration.ece.map(|ece| ("Calibration", in_words(ece))));
        facts
    }

    pub fn grids(&self) -> Vec<Grid> {
        let Scores { tagging, resolution, population_baseline, .. } = &self.pooled;
        let spans = [("exact spans", &tagging.exact), ("overlapping spans", &tagging.overlap)];
        // Given spans are right by construction.
        let spans = spans.into_iter().filter(|_| !self.setting.oracle_spans);
        let mut types = Grid::new(&["Type", ">Recall", ">Found", ">Gold"]);
        for (name, of) in tagging.types.iter().filter(|_| !self.setting.oracle_spans) {
            types.push([name.replace('_', " "), figure(of.recall, 1), of.found.to_string(), of.gold.to_string()]);
        }
        let mut corpora = Grid::new(&["Corpus", ">F1", ">Placed", ">Acc@161", ">AUC", ">Mean km", ">Baseline placed"]);
        for CorpusReport { preparation, scores } in self.corpora.iter().filter(|_| self.corpora.len() > 1) {
            let (f1, of) = (scores.tagging.exact.f1.filter(|_| !self.setting.oracle_spans), &scores.resolution);
            let baseline = scores.population_baseline.placed;
            let figures = [(f1, 1), (of.placed, 1), (of.acc161, 1), (of.auc, 3), (of.mean_km, 0), (baseline, 1)];
            corpora.push([preparation.name.clone()].into_iter().chain(figures.map(|(x, digits)| figure(x, digits))));
        }
        let grids = [
            tagging_grid(spans.chain(tagging.two_label.as_ref().map(|score| ("two labels", score)))),
            resolution_grid([(self.system(), resolution), ("population baseline", population_baseline)]),
            types,
            corpora,
        ];
        grids.into_iter().filter(|grid| !grid.rows.is_empty()).collect()
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_facts(&self.facts(), f)?;
        self.grids().iter().try_for_each(|grid| write!(f, "\n{grid}"))
    }
}
