//! Does the routes' work, one request at a time on each thread. Parsing has a thread apart from reading the store.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;

use serde_json::json;
use tokio::sync::oneshot;

use super::query::Query;
use crate::engine::Parser;
use crate::record::{Detail, Record};
use crate::station::panics;
use crate::station::parsing::Parsing;
use crate::station::store::{self, Reader};
use crate::write::geojson::GeoJson;
use crate::write::html::PageRecords;
use crate::write::jsonl::JsonLines;
use crate::write::map::Drawn;
use crate::write::{Output, OutputFormat};

/// A page ends with the message that passes this, since a slow client's answer waits in memory.
const MAX_PAGE_BYTES: usize = 512 << 10;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("a bug keeps the station from answering this request")]
    Bug,
}

pub enum Task {
    Messages(Query),
    Parse(Box<Record>, OutputFormat),
    #[cfg(test)]
    Panic,
}

type Reply = oneshot::Sender<Result<Vec<u8>, Failure>>;

enum Order {
    Answer(Task, Reply),
    Use(Arc<Parsing>),
}

pub struct Worker(mpsc::Sender<Order>);

impl Worker {
    pub fn start(store: PathBuf, mut parsing: Arc<Parsing>) -> io::Result<Worker> {
        let (orders, queue) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            while let Some(next) = serve(&store, &parsing, &queue) {
                parsing = next;
            }
        })?;
        Ok(Worker(orders))
    }

    /// For the requests that come from now on.
    pub fn set_parsing(&self, parsing: Arc<Parsing>) {
        let _ = self.0.send(Order::Use(parsing));
    }

    pub async fn ask(&self, task: Task) -> Result<Vec<u8>, Failure> {
        let (reply, replied) = oneshot::channel();
        let _ = self.0.send(Order::Answer(task, reply));
        replied.await.unwrap_or(Err(Failure::Bug))
    }
}

/// Answers until it is given other parsing. A panic costs its own request, and what was kept between requests.
fn serve(store: &Path, parsing: &Parsing, queue: &mpsc::Receiver<Order>) -> Option<Arc<Parsing>> {
    let fresh = || Responder {
        store,
        parsing,
        parser: None,
        writers: Writers { parsing, page: None, other: Box::<JsonLines>::default() },
    };
    let mut responder = fresh();
    loop {
        match queue.recv().ok()? {
            Order::Use(next) => return Some(next),
            Order::Answer(_, reply) if reply.is_closed() => {}
            Order::Answer(task, reply) => match panics::caught(|| responder.answer(task)) {
                Some(answer) => drop(reply.send(answer)),
                None => responder = fresh(),
            },
        }
    }
}

struct Writers<'e> {
    parsing: &'e Parsing,
    /// Kept, since it takes long to find the world's cities.
    page: Option<PageRecords<'e>>,
    other: Box<dyn Output>,
}

impl Writers<'_> {
    fn new_for(&mut self, format: OutputFormat) -> &mut dyn Output {
        self.other = match format {
            OutputFormat::Html => {
                return self
                    .page
                    .get_or_insert_with(|| PageRecords::new(&self.parsing.engine, Detail::default()))
                    .for_a_new_reader();
            }
            OutputFormat::Geojson => Box::new(Drawn(Box::new(GeoJson::new(Default::default())), Detail::default())),
            _ => Box::<JsonLines>::default(),
        };
        &mut *self.other
    }
}

struct Responder<'e> {
    store: &'e Path,
    parsing: &'e Parsing,
    parser: Option<Parser<'e>>,
    writers: Writers<'e>,
}

impl Responder<'_> {
    fn answer(&mut self, task: Task) -> Result<Vec<u8>, Failure> {
        match task {
            Task::Messages(query) => self.messages(&query),
            Task::Parse(record, format) => Ok(self.parse(&record, format)?),
            #[cfg(test)]
            Task::Panic => panic!("as a bug would"),
        }
    }

    fn parse(&mut self, record: &Record, format: OutputFormat) -> io::Result<Vec<u8>> {
        let parser = self.parser.get_or_insert_with(|| self.parsing.engine.parser());
        let (mentions, focus) = self.parsing.parse(parser, record);
        let (writer, mut body) = (self.writers.new_for(format), Vec::new());
        writer.header(&mut body)?;
        writer.begin(record, &mut body)?;
        mentions.iter().try_for_each(|mention| writer.mention(record, mention, &mut body))?;
        writer.end(record, focus, &mut body)?;
        writer.footer(&mut body)?;
        Ok(body)
    }

    fn messages(&mut self, query: &Query) -> Result<Vec<u8>, Failure> {
        // Opened each time, so that the writer is the last to close the store, and leaves it in one file.
        let mut reader = Reader::open(self.store)?;
        let snapshot = reader.snapshot()?;
        let mut page = snapshot.select(&query.filter, query.range, query.limit)?;
        let (writer, is_geojson) = (self.writers.new_for(query.format), query.format == OutputFormat::Geojson);
        let mut body = if is_geojson { Vec::new() } else { br#"{"messages":["#.to_vec() };
        writer.header(&mut body)?;
        let mut is_first = true;
        for (index, &number) in page.numbers.iter().enumerate() {
            let Some(message) = snapshot.load(number, query.format)? else { continue };
            body.extend((!std::mem::take(&mut is_first) && !is_geojson).then_some(b','));
            message.write(&query.filter, writer, &mut body)?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::station::settings::Settings;

    #[test]
    fn a_panic_costs_only_its_own_request() {
        let parsing = Arc::new(Parsing::new(&Settings::default(), &mut |_| {}).unwrap());
        let worker = Worker::start(PathBuf::new(), parsing).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        assert!(matches!(runtime.block_on(worker.ask(Task::Panic)), Err(Failure::Bug)));
        let record = Box::new(Record { text: "Floods in Sylhet".into(), ..Record::default() });
        let answer = runtime.block_on(worker.ask(Task::Parse(record, OutputFormat::Jsonl))).unwrap();
        assert!(String::from_utf8(answer).unwrap().contains("\"country\":\"BD\""));
    }
}
