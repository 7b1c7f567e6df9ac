//! What a comparison of two systems found. It serialises as JSON, and displays as facts and tables.

use std::fmt;

use serde::Serialize;

use super::alignment::Alignment;
use super::preparation::Preparation;
use super::scores::{Resolution, Tagging};
use super::statistics::{McNemar, PairedT, Wilcoxon};
use super::tables::{figure, resolution_grid, tagging_grid, write_facts};
use super::warning::Warning;
use crate::write::grid::Grid;

#[derive(Serialize)]
pub struct ComparisonReport {
    pub gold: Preparation,
    pub documents: usize,
    pub toponyms: usize,
    pub gazetteers: Vec<String>,
    pub a: System,
    pub b: System,
    /// Over the gold toponyms.
    pub mcnemar: McNemar,
    /// Also over each span that either system tagged wrongly, which the other is right to leave.
    pub mcnemar_with_spurious: McNemar,
    pub wilcoxon: Wilcoxon,
    pub t_test: FoldTests,
    pub warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub struct System {
    pub path: String,
    pub aligned: Option<Alignment>,
    pub tagging: Tagging,
    pub resolution: Resolution,
}

#[derive(Serialize)]
pub struct FoldTests {
    pub folds: usize,
    pub f1: PairedT,
    pub placed: PairedT,
    pub acc161: PairedT,
    pub auc: PairedT,
    pub mean_km: PairedT,
}

fn p_value(p: Option<f64>) -> String {
    p.filter(|&p| p < 0.001).map_or(figure(p, 3), |p| format!("{p:.1e}"))
}

impl fmt::Display for ComparisonReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ComparisonReport { a, b, wilcoxon, t_test, .. } = self;
        let mut facts = self.gold.facts(self.documents, self.toponyms);
        for (name, system) in [("A", a), ("B", b)] {
            facts.push((name, system.path.clone()));
            facts.extend(system.aligned.map(|alignment| ("  aligned", alignment.in_words("predicted"))));
        }
        facts.extend(self.gazetteers.iter().map(|each| ("Gazetteer", format!("for ids and alignment only, {each}"))));
        write_facts(&facts, f)?;

        let mut tagging = Grid::new(&["McNemar", ">Both", ">Only A", ">Only B", ">Neither", ">Chi²", ">p", ">Exact p"]);
        for (name, test) in [("gold toponyms", &self.mcnemar), ("and spurious spans", &self.mcnemar_with_spurious)] {
            let counts = [test.both, test.only_a, test.only_b, test.neither].map(|count| count.to_string());
            let figures = [figure(Some(test.chi2), 2), p_value(Some(test.p)), p_value(Some(test.p_exact))];
            tagging.push([name.into()].into_iter().chain(counts).chain(figures));
        }
        let mut resolution = Grid::new(&["Wilcoxon", ">Pairs", ">A nearer", ">B nearer", ">z", ">p"]);
        let counts = [wilcoxon.pairs, wilcoxon.a_smaller, wilcoxon.b_smaller].map(|count| count.to_string());
        let figures = [figure(wilcoxon.z, 2), p_value(wilcoxon.p)];
        resolution.push(["error in km".into()].into_iter().chain(counts).chain(figures));
        let mut folds = Grid::new(&["Paired t-test", ">Folds", ">t", ">p"]);
        let FoldTests { f1, placed, acc161, auc, mean_km, .. } = t_test;
        for (name, test) in [("F1", f1), ("placed", placed), ("Acc@161", acc161), ("AUC", auc), ("mean km", mean_km)] {
            folds.push([name.into(), test.a.len().to_string(), figure(test.t, 2), p_value(test.p)]);
        }
        let scores = [
            tagging_grid([("A", &a.tagging.exact), ("B", &b.tagging.exact)]),
            resolution_grid([("A", &a.resolution), ("B", &b.resolution)]),
        ];
        scores.into_iter().chain([tagging, resolution, folds]).try_for_each(|grid| write!(f, "\n{grid}"))
    }
}
