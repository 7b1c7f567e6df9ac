//! The routes, which docs/station.md describes.

use std::sync::{Arc, PoisonError, RwLock};

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::guard::Guard;
use super::query::Query;
use super::worker::{Task, Worker};
use super::{Refusal, SENDING_TIME};
use crate::record::Record;
use crate::station::health::Health;
use crate::write::OutputFormat;
use crate::write::html::live_page;

const MAX_BODY_BYTES: usize = 64 << 10;
const JSON: &str = "application/json";

type Answer = Response<Full<Bytes>>;

pub struct Routes {
    pub guard: RwLock<Arc<Guard>>,
    pub store_worker: Worker,
    pub parse_worker: Worker,
    pub health: Arc<Health>,
}

fn respond(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Answer {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    let challenge = (status == StatusCode::UNAUTHORIZED).then_some((header::WWW_AUTHENTICATE, "Bearer"));
    let headers = headers.into_iter().chain(challenge).map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}

fn refused(Refusal(status, cause): Refusal) -> Answer {
    respond(status, JSON, format!("{}\n", json!({ "error": cause })))
}

impl Routes {
    pub async fn answer(&self, request: Request<Incoming>) -> Answer {
        self.route(request).await.unwrap_or_else(refused)
    }

    async fn route(&self, request: Request<Incoming>) -> Result<Answer, Refusal> {
        let guard = self.guard.read().unwrap_or_else(PoisonError::into_inner).clone();
        guard.check_site(request.headers())?;
        let is_admitted = guard.admits(request.headers());
        let is_get = request.method() == Method::GET || request.method() == Method::HEAD;
        match request.uri().path() {
            // The page holds no messages, and asks for the token itself.
            "/" if is_get => {
                let status = if is_admitted { StatusCode::OK } else { StatusCode::UNAUTHORIZED };
                Ok(respond(status, "text/html; charset=utf-8", live_page()))
            }
            _ if !is_admitted => {
                Err(Refusal(StatusCode::UNAUTHORIZED, "send the token as Authorization: Bearer TOKEN".into()))
            }
            "/health" if is_get => {
                let status = if self.health.has_outage() { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK };
                Ok(respond(status, JSON, format!("{}\n", self.health.json())))
            }
            "/messages" if is_get => {
                let query = Query::parse(request.uri().query(), Query::OF_MESSAGES)?;
                let mut totals = self.health.totals.subscribe();
                let has_news =
                    totals.wait_for(|totals| !query.range.is_ascending || totals.latest != query.range.after);
                drop(timeout(query.wait, has_news).await);
                work(&self.store_worker, query.format, Task::Messages(query)).await
            }
            "/parse" if request.method() == Method::POST => {
                let Query { format, .. } = Query::parse(request.uri().query(), Query::OF_PARSE)?;
                work(&self.parse_worker, format, Task::Parse(Box::new(posted(request).await?), format)).await
            }
            path @ ("/" | "/health" | "/messages" | "/parse") => {
                let allowed = if path == "/parse" { "POST" } else { "GET, HEAD" };
                let mut answer =
                    refused(Refusal(StatusCode::METHOD_NOT_ALLOWED, format!("this route takes {allowed}")));
                answer.headers_mut().insert(header::ALLOW, HeaderValue::from_static(allowed));
                Ok(answer)
            }
            _ => Err(Refusal(StatusCode::NOT_FOUND, "the routes are /, /messages, /parse and /health".into())),
        }
    }
}

async fn work(worker: &Worker, format: OutputFormat, task: Task) -> Result<Answer, Refusal> {
    let body = worker.ask(task).await.map_err(|error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    Ok(respond(StatusCode::OK, if format == OutputFormat::Geojson { "application/geo+json" } else { JSON }, body))
}

async fn posted(request: Request<Incoming>) -> Result<Record, Refusal> {
    let too_large = || {
        Refusal(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is over the limit of {} KiB", MAX_BODY_BYTES >> 10))
    };
    let content_type = request.headers().get(header::CONTENT_TYPE);
    let is_json = content_type.is_some_and(|value| value.as_bytes().to_ascii_lowercase().starts_with(JSON.as_bytes()));
    if request.body().size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    let body = timeout(SENDING_TIME, Limited::new(request.into_body(), MAX_BODY_BYTES).collect()).await;
    let body = body.map_err(|_| Refusal(StatusCode::REQUEST_TIMEOUT, "the body came too slowly".into()))?;
    let body =
        body.map_err(|error| if error.is::<hyper::Error>() { Refusal::bad(error) } else { too_large() })?.to_bytes();
    let text = str::from_utf8(&body).map_err(|_| Refusal::bad("the body is not UTF-8"))?.trim_start_matches('\u{feff}');
    if !is_json {
        return Ok(Record { id: "posted".into(), text: text.into(), ..Record::default() });
    }
    let object: Value = serde_json::from_str(text).map_err(Refusal::bad)?;
    let text = object["text"].as_str().ok_or_else(|| Refusal::bad("expected an object with a string as its text"))?;
    let id = match &object["id"] {
        Value::Null => "posted".into(),
        id => crate::write::map::spelt(id.clone()),
    };
    Record { id, text: text.into(), ..Record::default() }.checked().map_err(Refusal::bad)
}
