//! Does the routes' work, one request at a time on each thread.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;

use hyper::StatusCode;
use tokio::sync::oneshot;

use super::Refusal;
use super::answer::Answer;
use crate::engine::Parser;
use crate::resolver::Options;
use crate::station::panics;
use crate::station::parsing::Parsing;
use crate::station::store::{Reader, Snapshot};
use crate::write::html::Towns;

type Task = Box<dyn FnOnce(&mut Responder) -> Result<Answer, Refusal> + Send>;

enum Order {
    Answer(Task, oneshot::Sender<Result<Answer, Refusal>>),
    Use(Arc<Parsing>),
}

/// What a worker keeps between requests. The routes are its methods, in the files beside this one.
pub struct Responder<'e> {
    store: &'e Path,
    pub parsing: &'e Parsing,
    pub parser: Option<Parser<'e>>,
    /// Kept, since it takes long to find the world's cities.
    pub towns: Towns<'e>,
    /// The home that was last asked for, which took long to survey.
    pub home: Option<(String, Arc<Options>)>,
}

impl Responder<'_> {
    /// The store is opened each time, so that the writer is the last to close it, and leaves it in one file.
    pub fn read<T>(&self, work: impl FnOnce(&Snapshot) -> Result<T, Refusal>) -> Result<T, Refusal> {
        work(&Reader::open(self.store)?.snapshot()?)
    }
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

    pub async fn ask(
        &self,
        task: impl FnOnce(&mut Responder) -> Result<Answer, Refusal> + Send + 'static,
    ) -> Result<Answer, Refusal> {
        let (reply, replied) = oneshot::channel();
        let _ = self.0.send(Order::Answer(Box::new(task), reply));
        let bug =
            || Refusal(StatusCode::INTERNAL_SERVER_ERROR, "a bug keeps the station from answering this request".into());
        replied.await.unwrap_or_else(|_| Err(bug()))
    }
}

/// Answers until it is given other parsing. A panic costs its own request, and what was kept between requests.
fn serve(store: &Path, parsing: &Parsing, queue: &mpsc::Receiver<Order>) -> Option<Arc<Parsing>> {
    let fresh = || Responder { store, parsing, parser: None, towns: Towns::new(&parsing.engine), home: None };
    let mut responder = fresh();
    loop {
        match queue.recv().ok()? {
            Order::Use(next) => return Some(next),
            Order::Answer(_, reply) if reply.is_closed() => {}
            Order::Answer(task, reply) => match panics::caught(|| task(&mut responder)) {
                Some(answer) => drop(reply.send(answer)),
                None => responder = fresh(),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Record;
    use crate::station::settings::Settings;
    use crate::write::OutputFormat;

    #[test]
    fn a_panic_costs_only_its_own_request() {
        let parsing = Arc::new(Parsing::new(&Settings::default(), &mut |_| {}).unwrap());
        let worker = Worker::start(PathBuf::new(), parsing).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let failed = runtime.block_on(worker.ask(|_| panic!("as a bug would")));
        assert!(matches!(failed, Err(Refusal(StatusCode::INTERNAL_SERVER_ERROR, _))));
        let record = Record { text: "Floods in Sylhet".into(), ..Record::default() };
        let answer = runtime.block_on(worker.ask(|responder| responder.parse(record, None, OutputFormat::Jsonl)));
        assert!(format!("{:?}", answer.ok().unwrap().body()).contains("Sylhet Division"));
    }
}
