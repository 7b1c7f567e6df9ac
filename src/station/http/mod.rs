//! The HTTP server. One thread holds the connections, and [workers](worker) do their work.
//!
//! [`routes`] takes each request by its row of the [`table`]. [`messages`], [`places`], [`map`] and [`ogc`] answer reads,
//! and writes go to the station's desk.

mod answer;
mod body;
mod guard;
mod map;
mod messages;
mod ogc;
mod places;
mod query;
mod rate;
mod routes;
mod table;
mod worker;

use std::convert::Infallible;
use std::net::IpAddr;
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;
use std::{io, thread};

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::Error;
use super::health::Health;
use super::log::Log;
use super::orders::Desk;
use super::parsing::Parsing;
use super::settings::ServerSettings;
use answer::Refusal;
pub use guard::{Guard, GuardError};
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

/// An address that is taken, and not yet served.
pub struct Listener {
    socket: std::net::TcpListener,
    guard: Guard,
}

/// It runs until the process ends.
pub struct Server(Arc<Routes>);

impl Listener {
    /// `None` if the settings ask for none.
    pub fn bind(settings: &ServerSettings, log: &Log) -> Result<Option<Listener>, Error> {
        let Some(address) = settings.listen else { return Ok(None) };
        let guard = Guard::new(address, settings, log)?;
        let socket = std::net::TcpListener::bind(address).map_err(|cause| Error::Listen { address, cause })?;
        socket.set_nonblocking(true)?;
        Ok(Some(Listener { socket, guard }))
    }

    pub fn serve(self, store: &Path, parsing: Arc<Parsing>, health: Arc<Health>, desk: Desk) -> io::Result<Server> {
        let address = self.socket.local_addr()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { TcpListener::from_std(self.socket) })?;
        let worker = || Worker::start(store.into(), parsing.clone());
        let routes = Arc::new(Routes {
            guard: RwLock::new(Arc::new(self.guard)),
            store_worker: worker()?,
            parse_worker: worker()?,
            map_worker: worker()?,
            rates: Default::default(),
            desk,
            health,
        });
        let served = routes.clone();
        thread::Builder::new().spawn(move || runtime.block_on(accept(listener, served)))?;
        routes.health.log.say(format_args!("listening on http://{address}/"));
        Ok(Server(routes))
    }
}

impl Server {
    pub fn set_guard(&self, guard: Guard) {
        *self.0.guard.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(guard);
    }

    pub fn set_parsing(&self, parsing: Arc<Parsing>) {
        let Routes { store_worker, parse_worker, map_worker, .. } = &*self.0;
        [store_worker, parse_worker, map_worker].into_iter().for_each(|worker| worker.set_parsing(parsing.clone()));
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
            open.push((peer, tokio::spawn(serve(stream, peer, routes.clone()))));
        } else if let Ok(mut stream) = stream.into_std() {
            let _ = io::Write::write(&mut stream, BUSY);
        }
    }
}

async fn serve(stream: TcpStream, peer: IpAddr, routes: Arc<Routes>) {
    let service = service_fn(|request| async { Ok::<_, Infallible>(routes.answer(request, peer).await) });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(SENDING_TIME)
        .max_buf_size(MAX_HEAD_BYTES)
        .keep_alive(false)
        .serve_connection(TokioIo::new(stream), service);
    // A client that fails or dawdles concerns only itself.
    let _ = timeout(CONNECTION_TIME, connection).await;
}
