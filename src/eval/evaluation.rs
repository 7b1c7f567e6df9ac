//! Gold corpora go in, with the engine or with another system's predictions, and a [`Report`] of their scores comes out.

use std::path::PathBuf;

use super::corpus::{Corpus, Document};
use super::error::Error;
use super::judge::judge_all;
use super::outputs::{Outputs, write_file};
use super::preparation::{Preparation, ScoringSettings};
use super::report::{Conditions, CorpusReport, Report};
use super::scores::Scores;
use super::warning::{self, Warning};
use super::{baseline, home, html, mistakes, predictions, unannotated};
use crate::read::engine::EngineSettings;
use crate::record::Record;
use crate::record::home::Scout;
use crate::record::search::SearchSettings;
use crate::{Area, Engine, Options, Parser};

pub struct EvaluationSettings {
    /// Several are scored one by one, and pooled.
    pub gold: Vec<PathBuf>,
    /// One file for each gold corpus, or none to score the engine.
    pub predictions: Vec<PathBuf>,
    /// Whether the engine resolves the gold spans, in place of those that it finds.
    pub oracle_spans: bool,
    /// The field that names a document's source, from which its home area is estimated.
    pub home_by: Option<String>,
    pub scoring: ScoringSettings,
    pub outputs: Outputs,
    /// What the options and the engine that [`Evaluation::run`] gets were made from, for the report to say.
    pub search: SearchSettings,
    pub engine: EngineSettings,
}

/// The gold, read and checked. A fault in it is found before any engine is built.
pub struct Evaluation<'s> {
    settings: &'s EvaluationSettings,
    corpora: Vec<Corpus>,
}

/// One corpus, and the answers to it.
struct Answered {
    gold: Corpus,
    predicted: Vec<Document>,
    baseline: Vec<Document>,
    preparation: Preparation,
}

impl<'s> Evaluation<'s> {
    pub fn open(settings: &'s EvaluationSettings) -> Result<Evaluation<'s>, Error> {
        let (gold, predictions) = (settings.gold.len(), settings.predictions.len());
        if predictions != 0 && predictions != gold {
            return Err(Error::PredictionCount { predictions, gold });
        }
        if settings.outputs.predictions.is_some() && gold != 1 {
            return Err(Error::SavesSeveralCorpora);
        }
        let corpora = settings.gold.iter().map(|path| Corpus::read_gold(path)).collect::<Result<Vec<_>, _>>()?;
        unannotated::check_names(&settings.scoring.unannotated, &corpora)?;
        Ok(Evaluation { settings, corpora })
    }

    /// Scores every corpus, and writes the files that the settings name.
    pub fn run(self, engine: &Engine, options: &Options) -> Result<Report, Error> {
        let Evaluation { settings, corpora } = self;
        let (mut parser, mut answered, mut warnings) = (engine.parser(), Vec::new(), Vec::new());
        for (index, mut gold) in corpora.into_iter().enumerate() {
            let mut preparation = settings.scoring.prepare_gold(&mut gold, engine, &mut warnings)?;
            let mut predicted = match settings.predictions.get(index) {
                Some(path) => predictions::read(path, &gold, settings.scoring.allow_extra, &mut warnings)?,
                None => predict(settings, &gold, engine, &mut parser, options, &mut preparation)?,
            };
            preparation.predictions_aligned = settings.scoring.prepare_predictions(&mut predicted, &gold, engine);
            let baseline = baseline::predict(&judge_all(&gold.documents, &predicted, &[]), &mut parser)?;
            answered.push(Answered { gold, predicted, baseline, preparation });
        }
        score(settings, &answered, warnings)
    }
}

/// Runs the engine on a corpus.
fn predict(
    settings: &EvaluationSettings,
    gold: &Corpus,
    engine: &Engine,
    parser: &mut Parser,
    options: &Options,
    preparation: &mut Preparation,
) -> Result<Vec<Document>, Error> {
    let homes = settings.home_by.as_ref().map(|field| home::estimate(gold, field)).transpose()?;
    preparation.documents_with_home = homes.as_ref().map(|homes| homes.iter().flatten().count());
    let (mut predicted, mut lines) = (Vec::new(), Vec::new());
    let mut scout = Scout::new(engine, &settings.search, options);
    for (index, document) in gold.documents.iter().enumerate() {
        let options = scout.as_mut().map_or(options, |scout| {
            scout.observe(&Record { text: document.text().into(), ..Record::default() });
            scout.options()
        });
        let options = match homes.as_ref().and_then(|homes| homes[index]) {
            Some(home) => options.clone().near(engine.survey(Area::circle(home, Area::DEFAULT_RADIUS_KM)?)),
            None => options.clone(),
        };
        let given = settings.oracle_spans.then(|| predictions::spans(&document.toponyms));
        predicted.push(predictions::make(parser, document, given.as_deref(), &options, &mut lines)?);
    }
    if let Some(path) = &settings.outputs.predictions {
        write_file(path, |out| out.write_all(&lines))?;
    }
    Ok(predicted)
}

fn score(settings: &EvaluationSettings, answered: &[Answered], mut warnings: Vec<Warning>) -> Result<Report, Error> {
    let (mut all_judged, mut all_baselines) = (Vec::new(), Vec::new());
    let (mut corpora, mut all_mistakes) = (Vec::new(), Vec::new());
    for Answered { gold, predicted, baseline, preparation } in answered {
        let judged = judge_all(&gold.documents, predicted, &preparation.unannotated);
        let baseline = judge_all(&gold.documents, baseline, &[]);
        let scores = Scores::of(&judged, &baseline, settings.oracle_spans);
        corpora.push(CorpusReport { preparation: preparation.clone(), scores });
        warnings.extend(warning::about_scores(gold.name(), &judged));
        all_mistakes.extend(judged.iter().flat_map(|document| mistakes::find(gold.name(), document)));
        all_judged.extend(judged);
        all_baselines.extend(baseline);
    }
    let pooled = Scores::of(&all_judged, &all_baselines, settings.oracle_spans);
    let report = Report { pooled, conditions: conditions(settings)?, corpora, warnings };

    if let Some(path) = &settings.outputs.mistakes {
        write_file(path, |out| mistakes::write(&all_mistakes, out))?;
    }
    if let Some(path) = &settings.outputs.page {
        write_file(path, |out| html::write(&report, &all_mistakes, out))?;
    }
    Ok(report)
}

fn conditions(settings: &EvaluationSettings) -> Result<Conditions, Error> {
    let scores_engine = settings.predictions.is_empty();
    Ok(Conditions {
        predictions: settings.predictions.iter().map(|path| path.display().to_string()).collect(),
        oracle_spans: settings.oracle_spans,
        search: scores_engine.then(|| settings.search.in_words()),
        home_by: settings.home_by.clone(),
        gazetteers: settings.engine.describe_gazetteers()?,
        model_trained_on: scores_engine.then(|| settings.engine.model_sources()).transpose()?,
    })
}
