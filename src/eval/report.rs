//! What an evaluation found, and under which conditions. It serialises as JSON, and displays as facts and tables.

use std::fmt;

use serde::Serialize;

use super::preparation::Preparation;
use super::scores::{Resolution, Scores};
use super::tables::{Fact, figure, resolution_grid, tagging_grid, write_facts};
use super::warning::Warning;
use crate::write::grid::Grid;

#[derive(Serialize)]
pub struct Conditions {
    /// Empty if the engine made them.
    pub predictions: Vec<String>,
    pub oracle_spans: bool,
    pub search: Option<String>,
    pub home_by: Option<String>,
    pub gazetteers: Vec<String>,
    pub model_trained_on: Option<Vec<String>>,
}

#[derive(Serialize)]
pub struct CorpusReport {
    #[serde(flatten)]
    pub preparation: Preparation,
    #[serde(flatten)]
    pub scores: Scores,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub pooled: Scores,
    #[serde(rename = "setting")]
    pub conditions: Conditions,
    pub corpora: Vec<CorpusReport>,
    pub warnings: Vec<Warning>,
}

impl Report {
    pub fn system(&self) -> &'static str {
        if self.conditions.predictions.is_empty() { "toposift" } else { "predictions" }
    }

    pub fn facts(&self) -> Vec<Fact> {
        let Conditions { predictions, oracle_spans, search, home_by, gazetteers, model_trained_on } = &self.conditions;
        let mut facts = Vec::new();
        for CorpusReport { preparation, scores } in &self.corpora {
            facts.extend(preparation.facts(scores.documents, scores.toponyms));
        }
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

    /// The tables that have a row.
    pub fn grids(&self) -> Vec<Grid> {
        let Scores { resolution, population_baseline, .. } = &self.pooled;
        let resolution = resolution_grid([(self.system(), resolution), ("population baseline", population_baseline)]);
        let grids = [self.spans_grid(), resolution, self.types_grid(), self.corpora_grid()];
        grids.into_iter().filter(|grid| !grid.rows.is_empty()).collect()
    }

    /// Given spans are right by construction, so their scores are not shown.
    fn shows_tagging(&self) -> bool {
        !self.conditions.oracle_spans
    }

    fn spans_grid(&self) -> Grid {
        let tagging = &self.pooled.tagging;
        let spans = [("exact spans", &tagging.exact), ("overlapping spans", &tagging.overlap)];
        let labels = tagging.two_label.as_ref().map(|score| ("two labels", score));
        tagging_grid(spans.into_iter().filter(|_| self.shows_tagging()).chain(labels))
    }

    fn types_grid(&self) -> Grid {
        let mut grid = Grid::new(&["Type", ">Recall", ">Found", ">Gold"]);
        for (name, score) in self.pooled.tagging.types.iter().filter(|_| self.shows_tagging()) {
            grid.push([
                name.replace('_', " "),
                figure(score.recall, 1),
                score.found.to_string(),
                score.gold.to_string(),
            ]);
        }
        grid
    }

    fn corpora_grid(&self) -> Grid {
        let mut grid = Grid::new(&["Corpus", ">F1", ">Placed", ">Acc@161", ">AUC", ">Mean km", ">Baseline placed"]);
        for CorpusReport { preparation, scores } in self.corpora.iter().filter(|_| self.corpora.len() > 1) {
            let Resolution { placed, acc161, auc, mean_km, .. } = scores.resolution;
            grid.push([
                preparation.name.clone(),
                figure(scores.tagging.exact.f1.filter(|_| self.shows_tagging()), 1),
                figure(placed, 1),
                figure(acc161, 1),
                figure(auc, 3),
                figure(mean_km, 0),
                figure(scores.population_baseline.placed, 1),
            ]);
        }
        grid
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_facts(&self.facts(), f)?;
        self.grids().iter().try_for_each(|grid| write!(f, "\n{grid}"))
    }
}
