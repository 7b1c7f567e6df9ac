//! `toposift compare`

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::corpus::Corpus;
use super::database::{AlignArguments, Alignment, Side};
use super::judge::{Judged, judge_all, verdicts};
use super::predictions;
use super::report::{Preparation, cautions, figure, resolution_grid, tagging_grid, write_facts};
use super::scores::{Resolution, Tagging};
use super::statistics::{McNemar, PairedT, Wilcoxon};
use super::unannotated::UnannotatedArguments;
use crate::cli::Outcome;
use crate::cli::engine::EngineArguments;
use crate::write::grid::Grid;

/// Under this many differing pairs, the sum of ranks is not yet near normal.
const LEAST_RANKED_PAIRS: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Annotated text, as for `toposift eval`
    gold: PathBuf,
    /// One system's predictions; `toposift eval --save-predictions` writes toposift's
    a: PathBuf,
    /// Another's
    b: PathBuf,
    /// For the t-test, cut the documents, in order, into this many folds
    #[arg(long, value_name = "K", default_value_t = 5, value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    /// Pass over predictions for documents that the gold lacks
    #[arg(long)]
    allow_extra: bool,
    #[command(flatten)]
    unannotated: UnannotatedArguments,
    #[command(flatten)]
    align: AlignArguments,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

#[derive(Serialize)]
struct System {
    path: String,
    aligned: Option<Alignment>,
    tagging: Tagging,
    resolution: Resolution,
}

#[derive(Serialize)]
struct FoldTests {
    folds: usize,
    f1: PairedT,
    placed: PairedT,
    acc161: PairedT,
    auc: PairedT,
    mean_km: PairedT,
}

impl FoldTests {
    /// Folds are runs of whole documents, unshuffled as the paper asks. One that lacks a figure is left out of its test.
    fn of(a: &[Judged], b: &[Judged], folds: usize) -> FoldTests {
        let test = |metric: fn(&[Judged]) -> Option<f64>| {
            let ranges = (0..folds).map(|fold| fold * a.len() / folds..(fold + 1) * a.len() / folds);
            PairedT::test(&ranges.filter_map(|fold| metric(&a[fold.clone()]).zip(metric(&b[fold]))).collect::<Vec<_>>())
        };
        FoldTests {
            folds,
            f1: test(|fold| Tagging::of(fold).exact.f1),
            placed: test(|fold| {
                let resolution = Resolution::of(fold);
                resolution.placed.or((resolution.placeable > 0).then_some(0.0))
            }),
            acc161: test(|fold| Resolution::of(fold).acc161),
            auc: test(|fold| Resolution::of(fold).auc),
            mean_km: test(|fold| Resolution::of(fold).mean_km),
        }
    }
}

#[derive(Serialize)]
struct Comparison {
    gold: Preparation,
    documents: usize,
    toponyms: usize,
    gazetteers: Vec<String>,
    a: System,
    b: System,
    /// Over the gold toponyms.
    mcnemar: McNemar,
    /// Also over each span that either system tagged wrongly, which the other is right to leave.
    mcnemar_with_spurious: McNemar,
    wilcoxon: Wilcoxon,
    t_test: FoldTests,
    warnings: Vec<String>,
}

/// For each false positive of either: whether A avoided it, and whether B did.
fn avoided(a: &Judged, b: &Judged) -> Vec<(bool, bool)> {
    let [a, b] = [a, b].map(|document| {
        let wrong = document.verdicts.iter().filter(|verdict| !verdict.is_exact()).filter_map(|each| each.predicted());
        let unplaced = document.predicted.unplaced.iter().map(|words| Err(words.clone()));
        wrong.map(|toponym| Ok(toponym.span.clone())).chain(unplaced).collect::<HashSet<_>>()
    });
    a.union(&b).map(|item| (!a.contains(item), !b.contains(item))).collect()
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let mut gold = Corpus::read_gold(&arguments.gold)?;
    let unannotated = arguments.unannotated.of(std::slice::from_ref(&gold))?.concat();
    let (engine, outcome) = arguments.engine.build()?;
    let mut warnings = Vec::new();
    let preparation = Preparation::of(&mut gold, unannotated, &arguments.align, &engine, &mut warnings)?;
    let mut read = |path: &PathBuf| -> Result<_> {
        let mut predicted = predictions::read(path, &gold, arguments.allow_extra, &mut warnings)?;
        let aligned = arguments.align.apply(Side::Predictions, &mut predicted, &gold.texts(), &engine);
        Ok((path.display().to_string(), predicted, aligned))
    };
    let answers = [read(&arguments.a)?, read(&arguments.b)?];
    let [(a, system_a), (b, system_b)] = answers.each_ref().map(|(path, predicted, aligned)| {
        let judged = judge_all(&gold.documents, predicted, &preparation.unannotated);
        warnings.extend(cautions(path, &judged));
        let (tagging, resolution) = (Tagging::of(&judged), Resolution::of(&judged));
        (judged, System { path: path.clone(), aligned: *aligned, tagging, resolution })
    });

    let of_gold = |documents| verdicts(documents).filter(|verdict| verdict.gold().is_some());
    let pairs: Vec<_> = of_gold(&a).zip(of_gold(&b)).collect();
    let found = pairs.iter().map(|(a, b)| (a.is_exact(), b.is_exact()));
    let mcnemar = McNemar::test(found.clone());
    let mcnemar_with_spurious = McNemar::test(found.chain(a.iter().zip(&b).flat_map(|(a, b)| avoided(a, b))));
    let errors: Vec<_> = pairs.iter().filter_map(|(a, b)| a.error_km().zip(b.error_km())).collect();
    let wilcoxon = Wilcoxon::test(&errors);
    let folds = usize::from(arguments.folds).min(a.len());

    if mcnemar.has_small_counts() {
        let (McNemar { only_a, only_b, .. }, least) = (&mcnemar, McNemar::LEAST_COUNT);
        warnings.push(format!(
            "McNemar's test is poorly approximated for counts under {least}, and these are {only_a} and {only_b}; \
             go by the exact p"
        ));
    }
    if let differing @ 1..LEAST_RANKED_PAIRS = wilcoxon.a_smaller + wilcoxon.b_smaller {
        warnings.push(format!("only {differing} errors differ, so Wilcoxon's z and p are rough"));
    }
    if folds < arguments.folds.into() {
        warnings.push(format!("there are only {folds} documents, so the t-test has {folds} folds"));
    }
    let comparison = Comparison {
        gold: preparation,
        documents: a.len(),
        toponyms: pairs.len(),
        gazetteers: arguments.engine.settings().describe_gazetteers()?,
        a: system_a,
        b: system_b,
        mcnemar,
        mcnemar_with_spurious,
        wilcoxon,
        t_test: FoldTests::of(&a, &b, folds),
        warnings,
    };
    super::print(&comparison, &comparison.warnings, arguments.json)?;
    Ok(outcome)
}

fn probability(p: Option<f64>) -> String {
    p.filter(|&p| p < 0.001).map_or(figure(p, 3), |p| format!("{p:.1e}"))
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Comparison { a, b, wilcoxon, t_test, .. } = self;
        let mut facts = self.gold.in_words(self.documents, self.toponyms);
        for (name, system) in [("A", a), ("B", b)] {
            facts.push((name, system.path.clone()));
            facts.extend(system.aligned.map(|alignment| ("  aligned", alignment.in_words("predicted"))));
        }
        facts.extend(self.gazetteers.iter().map(|each| ("Gazetteer", format!("for ids and alignment only, {each}"))));
        write_facts(&facts, f)?;

        let mut tagging = Grid::new(&["McNemar", ">Both", ">Only A", ">Only B", ">Neither", ">Chi²", ">p", ">Exact p"]);
        for (name, test) in [("gold toponyms", &self.mcnemar), ("and spurious spans", &self.mcnemar_with_spurious)] {
            let counts = [test.both, test.only_a, test.only_b, test.neither].map(|count| count.to_string());
            let figures = [figure(Some(test.chi2), 2), probability(Some(test.p)), probability(Some(test.p_exact))];
            tagging.push([name.into()].into_iter().chain(counts).chain(figures));
        }
        let mut resolution = Grid::new(&["Wilcoxon", ">Pairs", ">A nearer", ">B nearer", ">z", ">p"]);
        let counts = [wilcoxon.pairs, wilcoxon.a_smaller, wilcoxon.b_smaller].map(|count| count.to_string());
        let figures = [figure(wilcoxon.z, 2), probability(wilcoxon.p)];
        resolution.push(["error in km".into()].into_iter().chain(counts).chain(figures));
        let mut folds = Grid::new(&["Paired t-test", ">Folds", ">t", ">p"]);
        let FoldTests { f1, placed, acc161, auc, mean_km, .. } = t_test;
        for (name, test) in [("F1", f1), ("placed", placed), ("Acc@161", acc161), ("AUC", auc), ("mean km", mean_km)] {
            folds.push([name.into(), test.a.len().to_string(), figure(test.t, 2), probability(test.p)]);
        }
        let scores = [
            tagging_grid([("A", &a.tagging.exact), ("B", &b.tagging.exact)]),
            resolution_grid([("A", &a.resolution), ("B", &b.resolution)]),
        ];
        scores.into_iter().chain([tagging, resolution, folds]).try_for_each(|grid| write!(f, "\n{grid}"))
    }
}
