//! Feeds whose records each have a true point go in, in any input format, and a [`FeedReport`] comes out.

use std::path::{Path, PathBuf};

use super::error::Error;
use super::feed_report::{FeedConditions, FeedReport, ScoredFeed};
use super::feed_scores::{Answer, FeedScores, Miss};
use super::warning::Warning;
use crate::read::engine::EngineSettings;
use crate::read::files::{self, Report};
use crate::read::{self, InputFormat, InputSettings, Item, Source};
use crate::record::Record;
use crate::record::home::Scout;
use crate::record::parsed::{rounded, widened};
use crate::record::search::SearchSettings;
use crate::{Engine, Options, Parser, Point, Usage};

pub struct FeedEvaluation {
    /// Several are scored one by one, and pooled.
    pub feeds: Vec<PathBuf>,
    pub input: InputSettings,
    /// What the options and the engine that [`FeedEvaluation::run`] gets were made from.
    pub search: SearchSettings,
    pub engine: EngineSettings,
}

impl FeedEvaluation {
    /// A record that cannot be read goes to `report`, and is not scored.
    pub fn run(&self, engine: &Engine, options: &Options, report: &mut dyn FnMut(Report)) -> Result<FeedReport, Error> {
        let (mut parser, mut all_answers, mut feeds, mut warnings) = (engine.parser(), vec![], vec![], vec![]);
        for path in &self.feeds {
            let mut scout = Scout::new(engine, &self.search, options);
            let (mut answers, mut without_point) = (Vec::new(), 0);
            for mut record in self.records(path, report)? {
                // Taken out, so that it can be neither the record's home nor a clue to the feed's.
                let truth = record.geometry.take().map(|geometry| geometry.extent().0);
                let options = scout.as_mut().map_or(options, |scout| {
                    scout.observe(&record);
                    scout.options()
                });
                match truth {
                    Some(truth) => answers.push(answer(&mut parser, &record.text, options, truth)),
                    None => without_point += 1,
                }
            }
            let path = path.display().to_string();
            if answers.is_empty() {
                return Err(Error::NoTruePoints { feed: path, records: without_point });
            }
            warnings.extend((without_point > 0).then(|| Warning::NoTruePoint { feed: path.clone(), without_point }));
            let learned_home = scout.and_then(|scout| scout.named_home().cloned());
            feeds.push(ScoredFeed { path, learned_home, scores: FeedScores::of(&answers) });
            all_answers.extend(answers);
        }
        let conditions =
            FeedConditions { search: self.search.in_words(), gazetteers: self.engine.describe_gazetteers()? };
        Ok(FeedReport { pooled: FeedScores::of(&all_answers), conditions, feeds, warnings })
    }

    fn records(
        &self,
        path: &Path,
        report: &mut dyn FnMut(Report),
    ) -> Result<impl Iterator<Item = Record>, read::Error> {
        let (name, bytes) = files::open(path)?;
        let source = Source::new(name, bytes, false, InputFormat::Jsonl, &self.input);
        Ok(source?.filter_map(|item| {
            match item {
                Item::Record(record) => return Some(record),
                Item::Skipped(error) => report(Report::Skipped(error)),
                Item::Notice(notice) => report(Report::Notice(notice)),
                Item::PassedOver => {}
            }
            None
        }))
    }
}

fn answer(parser: &mut Parser, text: &str, options: &Options, truth: Point) -> Answer {
    let mut placed = Vec::new();
    let summary = parser.parse_with(text, options, |mention| {
        let place = mention.place().filter(|_| mention.usage() == Usage::Literal);
        placed.extend(place.map(|place| (place, mention.local_confidence())));
    });
    let of_focus = placed.iter().filter(|&&(place, _)| Some(place) == summary.focus);
    let surest = of_focus.filter_map(|&(_, local_confidence)| local_confidence).reduce(f32::max);
    Answer {
        focus: summary.focus.map(|focus| Miss::of(&focus, truth)),
        local_confidence: surest.map(|surest| widened(rounded(surest))),
        mentions: placed.iter().map(|(place, _)| Miss::of(place, truth)).collect(),
    }
}
