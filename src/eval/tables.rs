//! Scores go in, and the lines and tables that an evaluation and a comparison share come out.

use std::fmt;

use super::scores::{FScore, Resolution};
use crate::record::words::printable;
use crate::write::grid::Grid;

/// A label and its words, for the lines above the tables.
pub type Fact = (&'static str, String);

/// A dash stands for a figure that is not defined.
pub fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

pub fn write_facts(facts: &[Fact], f: &mut fmt::Formatter) -> fmt::Result {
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
    for (name, &Resolution { placed, acc161, auc, mean_km, resolved, placeable, .. }) in rows {
        let figures = [figure(placed, 1), figure(acc161, 1), figure(auc, 3), figure(mean_km, 0)];
        grid.push([name.into()].into_iter().chain(figures).chain([format!("{resolved} of {placeable}")]));
    }
    grid
}
