//! The HTTP server. One thread holds the connections, and another does their work.

mod guard;
mod query;
mod routes;
mod worker;

use std::convert::Infallible;
use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use anyhow::{Context, Result};
use hyper::StatusCode;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::arguments::ServerArguments;
use super::health::Health;
use super::log;
use super::parsing::Parsing;
use guard::Guard;
use routes::Routes;
use worker::Worker;

const MAX_CONNECTIONS: usize = 64;
/// So that one device cannot take them all. Loopback may be a proxy for many.
const MAX_CONNECTIONS_A_PEER: usize = 16;
const MAX_HEAD_BYTES: usize = 16 << 10;
/// For a request's head, and again for its body.
const SENDING_TIME: Duration = Duration::from_secs(10);
/// A connection carries one request, and must be done with it in this time.
const CONNECTION_TIME: Duration = Duration::from_secs(60);
const BUSY: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\ncontent-length: 0\r\nconnection: close\r\n\r\n";

/// Why a request gets no answer.
struct Refusal(StatusCode, String);

impl Refusal {
    fn bad(cause: impl std::fmt::Display) -> Refusal {
        Refusal(StatusCode::BAD_REQUEST, cause.to_string())
    }
}

pub struct Server {
    listener: std::net::TcpListener,
    guard: Guard,
}

impl Server {
    /// `None` without `--listen`.
    pub fn prepare(arguments: &ServerArguments) -> Result<Option<Server>> {
        let Some(address) = arguments.listen else { return Ok(None) };
        let guard = Guard::new(address, arguments)?;
        let listener = std::net::TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
        listener.set_nonblocking(true)?;
        Ok(Some(Server { listener, guard }))
    }

    /// It runs until the process ends.
    pub fn start(self, store: &Path, parsing: Arc<Parsing>, health: Arc<Health>) -> io::Result<()> {
        let address = self.listener.local_addr()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { TcpListener::from_std(self.listener) })?;
        let routes = Arc::new(Routes { guard: self.guard, worker: Worker::start(store.into(), parsing)?, health });
        thread::Builder::new().spawn(move || runtime.block_on(accept(listener, routes)))?;
        log::say(format_args!("listening on http://{address}/"));
        Ok(())
    }
}

async fn accept(listener: TcpListener, routes: Arc<Routes>) {
    let mut open: Vec<(IpAddr, JoinHandle<()>)> = Vec::new();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let peer = peer.ip().to_canonical();
        open.retain(|(_, task)| !task.is_finished());
        let of_peer = open.iter().filter(|(other, _)| *other == peer && !peer.is_loopback()).count();
        if open.len() < MAX_CONNECTIONS && of_peer < MAX_CONNECTIONS_A_PEER {
            open.push((peer, tokio::spawn(serve(stream, routes.clone()))));
        } else if let Ok(mut stream) = stream.into_std() {
            let _ = io::Write::write(&mut stream, BUSY);
        }
    }
}

async fn serve(stream: TcpStream, routes: Arc<Routes>) {
    let service = service_fn(|request| async { Ok::<_, Infallible>(routes.answer(request).await) });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(SENDING_TIME)
        .max_buf_size(MAX_HEAD_BYTES)
        .keep_alive(false)
        .serve_connection(TokioIo::new(stream), service);
    // A client that fails or dawdles concerns only itself.
    let _ = timeout(CONNECTION_TIME, connection).await;
}
