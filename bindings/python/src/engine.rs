//! The one native class. Each of its methods releases the GIL, and answers in JSON.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use pyo3::prelude::*;
use serde::Serialize;
use toposift::{Extras, Options, Parser, Point, bindings};

use crate::parsers::Parsers;
use crate::settings::{Settings, exception, refused};
use crate::text::Text;
use crate::threads;

/// Up to these sizes, Ctrl-C can wait for the work to end, and a thread would be a large part of its cost.
const BRIEF_TEXT_BYTES: usize = 64 * 1024;
const BRIEF_COUNT: usize = 1000;

#[pyclass(frozen, module = "toposift._native")]
pub struct Engine {
    shared: Arc<Shared>,
    /// About rows that were skipped, and the like.
    #[pyo3(get)]
    warnings: Vec<String>,
}

struct Shared {
    parsers: Parsers,
    options: Options,
    extras: Extras,
}

impl Shared {
    /// Empty if it was stopped, which nobody sees.
    fn parse(&self, parser: &mut Parser, record: (String, String), stop: &AtomicBool) -> String {
        bindings::parse_record(parser, record, &self.options, self.extras, stop).map(json).unwrap_or_default()
    }
}

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("results hold only strings, numbers and lists")
}

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python, settings: Settings) -> PyResult<Engine> {
        let (extras, setup) = (settings.extras(), settings.setup()?);
        let built = threads::run(py, false, move |_: &AtomicBool| {
            let mut warnings = Vec::new();
            let (engine, options) = setup.build(|warning| warnings.push(warning))?;
            Ok(Engine { shared: Arc::new(Shared { parsers: Parsers::new(engine), options, extras }), warnings })
        });
        built?.map_err(exception)
    }

    fn parse(&self, py: Python, id: Text, text: Text) -> PyResult<String> {
        let shared = self.shared.clone();
        threads::run(py, text.0.len() <= BRIEF_TEXT_BYTES, move |stop: &AtomicBool| {
            shared.parsers.lend(|parser| shared.parse(parser, (id.0, text.0), stop))
        })
    }

    /// Each record is an id and a text. The threads take them in turn, and the answers are in the records' order.
    fn parse_batch(&self, py: Python, records: Vec<(Text, Text)>, threads: usize) -> PyResult<Vec<String>> {
        let (records, next) = (Arc::new(records), Arc::new(AtomicUsize::new(0)));
        let worker = |_| {
            let (shared, records, next) = (self.shared.clone(), records.clone(), next.clone());
            move |stop: &AtomicBool| {
                shared.parsers.lend(|parser| {
                    let mut answers = Vec::new();
                    while !stop.load(Ordering::Relaxed) {
                        let number = next.fetch_add(1, Ordering::Relaxed);
                        let Some((id, text)) = records.get(number) else { break };
                        answers.push((number, shared.parse(parser, (id.0.clone(), text.0.clone()), stop)));
                    }
                    answers
                })
            }
        };
        let shares = threads::run_side_by_side(py, (0..threads.min(records.len())).map(worker))?;
        Ok(in_order(shares.into_iter().flatten()))
    }

    /// The spans count characters, and may be in any order. The mentions have that order.
    fn resolve(&self, py: Python, id: Text, text: Text, spans: Vec<(i64, i64)>) -> PyResult<String> {
        let mut numbered: Vec<_> = text.byte_ranges(&spans)?.into_iter().enumerate().collect();
        numbered.sort_by_key(|(_, span)| span.start);
        let (numbers, spans): (Vec<_>, Vec<_>) = numbered.into_iter().unzip();
        let shared = self.shared.clone();
        let is_brief = text.0.len() <= BRIEF_TEXT_BYTES && spans.len() <= BRIEF_COUNT;
        let answer = threads::run(py, is_brief, move |_: &AtomicBool| {
            let Shared { parsers, options, extras } = &*shared;
            let resolved =
                parsers.lend(|parser| bindings::resolve_record(parser, (id.0, text.0), &spans, options, *extras));
            resolved.map(|mut record| {
                record.mentions = in_order(numbers.into_iter().zip(record.mentions));
                json(record)
            })
        });
        answer?.map_err(refused)
    }

    fn lookup(&self, py: Python, name: Text, count: usize, towns: bool) -> PyResult<String> {
        let shared = self.shared.clone();
        threads::run(py, name.0.len() <= BRIEF_TEXT_BYTES, move |_: &AtomicBool| {
            json(bindings::lookup(&shared.parsers.engine, &name.0, &shared.options, count, towns))
        })
    }

    fn areas_at(&self, py: Python, lat: f64, lon: f64) -> PyResult<String> {
        let (engine, point) = (self.shared.parsers.engine.clone(), Point::new(lat, lon).map_err(refused)?);
        threads::run(py, true, move |_: &AtomicBool| json(Vec::from_iter(engine.areas_at(point))))
    }

    fn near(&self, py: Python, lat: f64, lon: f64, count: usize, towns: bool) -> PyResult<String> {
        let (engine, point) = (self.shared.parsers.engine.clone(), Point::new(lat, lon).map_err(refused)?);
        threads::run(py, count <= BRIEF_COUNT, move |_: &AtomicBool| json(bindings::near(&engine, point, count, towns)))
    }
}

fn in_order<T>(numbered: impl Iterator<Item = (usize, T)>) -> Vec<T> {
    let mut numbered: Vec<_> = numbered.collect();
    numbered.sort_by_key(|&(number, _)| number);
    numbered.into_iter().map(|(_, value)| value).collect()
}
