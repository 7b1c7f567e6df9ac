//! Parses and reads the store for the routes, on a thread of its own, one request at a time.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;

use crate::Parser;
use anyhow::{Context, Result};
use serde_json::json;
use tokio::sync::oneshot;

use super::query::Query;
use crate::record::Detail;
use crate::record::Record;
use crate::station::parsing::Parsing;
use crate::station::store::Reader;
use crate::write::geojson::GeoJson;
use crate::write::html::PageRecords;
use crate::write::jsonl::JsonLines;
use crate::write::map::Drawn;
use crate::write::{Output, OutputFormat};

/// A page ends with the message that passes this, since a slow client's answer waits in memory.
const MAX_PAGE_BYTES: usize = 512 << 10;

pub enum Task {
    Messages(Query),
    Parse(Box<Record>, OutputFormat),
}

pub struct Worker(mpsc::Sender<(Task, oneshot::Sender<Result<Vec<u8>>>)>);

impl Worker {
    pub fn start(store: PathBuf, parsing: Arc<Parsing>) -> io::Result<Worker> {
        let (tasks, queue) = mpsc::channel::<(Task, oneshot::Sender<_>)>();
        thread::Builder::new().spawn(move || {
            let page = PageRecords::new(&parsing.engine, Detail::default());
            let writers = Writers { page, other: Box::<JsonLines>::default() };
            let mut desk = Desk { store, parsing: &parsing, parser: parsing.engine.parser(), writers };
            for (task, answer) in queue.into_iter().filter(|(_, answer)| !answer.is_closed()) {
                let _ = answer.send(match task {
                    Task::Messages(query) => desk.messages(&query),
                    Task::Parse(record, format) => desk.parse(&record, format),
                });
            }
        })?;
        Ok(Worker(tasks))
    }

    pub async fn ask(&self, task: Task) -> Result<Vec<u8>> {
        let (answer, answered) = oneshot::channel();
        let _ = self.0.send((task, answer));
        answered.await.context("the station cannot answer; restart it")?
    }
}

struct Writers<'e> {
    /// Kept, since it takes long to find the world's cities.
    page: PageRecords<'e>,
    other: Box<dyn Output>,
}

impl Writers<'_> {
    fn new_for(&mut self, format: OutputFormat) -> &mut dyn Output {
        self.other = match format {
            OutputFormat::Html => return self.page.for_a_new_reader(),
            OutputFormat::Geojson => Box::new(Drawn(Box::<GeoJson>::default(), Detail::default())),
            _ => Box::<JsonLines>::default(),
        };
        &mut *self.other
    }
}

struct Desk<'e> {
    store: PathBuf,
    parsing: &'e Parsing,
    parser: Parser<'e>,
    writers: Writers<'e>,
}

impl Desk<'_> {
    fn parse(&mut self, record: &Record, format: OutputFormat) -> Result<Vec<u8>> {
        let (mentions, focus) = self.parsing.parse(&mut self.parser, record);
        let (writer, mut body) = (self.writers.new_for(format), Vec::new());
        writer.header(&mut body)?;
        writer.begin(record, &mut body)?;
        mentions.iter().try_for_each(|mention| writer.mention(record, mention, &mut body))?;
        writer.end(record, focus, &mut body)?;
        writer.footer(&mut body)?;
        Ok(body)
    }

    fn messages(&mut self, query: &Query) -> Result<Vec<u8>> {
        // Opened each time, so that the writer is the last to close the store, and leaves it in one file.
        let mut reader = Reader::open(&self.store)?;
        let snapshot = reader.snapshot()?;
        let mut page = snapshot.select(&query.filter, query.range, query.limit)?;
        let (writer, is_geojson) = (self.writers.new_for(query.format), query.format == OutputFormat::Geojson);
        let mut body = if is_geojson { Vec::new() } else { br#"{"messages":["#.to_vec() };
        writer.header(&mut body)?;
        for (index, &number) in page.numbers.iter().enumerate() {
            body.extend((index > 0 && !is_geojson).then_some(b','));
            snapshot.replay(number, query.filter.min_confidence, query.format, writer, &mut body)?;
            if body.len() > MAX_PAGE_BYTES && index + 1 < page.numbers.len() {
                page.rest = Some(query.range.beyond(number));
                break;
            }
        }
        if query.format == OutputFormat::Html {
            write!(body, r#"],"revision":{}"#, snapshot.totals.revision)?;
        } else {
            body.push(b']');
        }
        let next = json!(page.rest.map(|rest| query.next(rest)));
        writeln!(body, r#","next":{next},"latest":{}}}"#, snapshot.totals.latest)?;
        Ok(body)
    }
}
