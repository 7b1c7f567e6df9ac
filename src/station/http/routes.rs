//! Finds a request's route, checks who asks, and hands the work to a worker or to the desk. openapi.json describes them.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Instant;

use hyper::body::Incoming;
use hyper::header::{self, HeaderValue};
use hyper::{Method, Request, StatusCode};
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::Refusal;
use super::answer::{Answer, json_answer, respond, with_status};
use super::body::Body;
use super::guard::{Access, Guard};
use super::ogc;
use super::query::Query;
use super::rate::Rates;
use super::table::{ROUTES, Route, Row};
use super::worker::Worker;
use crate::station::health::Health;
use crate::station::lessons::LessonList;
use crate::station::orders::{Change, Desk, Edit};
use crate::write::html::live_page;

pub const OPENAPI: &str = include_str!("openapi.json");
pub const OPENAPI_TYPE: &str = "application/vnd.oai.openapi+json;version=3.0";

pub struct Routes {
    pub guard: RwLock<Arc<Guard>>,
    pub rates: Mutex<Rates>,
    pub store_worker: Worker,
    /// A long text or a wide map must not hold up the messages.
    pub parse_worker: Worker,
    pub map_worker: Worker,
    pub desk: Desk,
    pub health: Arc<Health>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Check {
    checked: bool,
}

fn number_in<T: std::str::FromStr>(arguments: &[String], at: usize, what: &'static str) -> Result<T, Refusal> {
    arguments[at].parse().map_err(|_| Refusal::missing(what))
}

fn wrong_method(rows: &[&Row]) -> Answer {
    let methods = rows.iter().map(|row| if row.method == Method::GET { "GET, HEAD" } else { row.method.as_str() });
    let allowed = Vec::from_iter(methods).join(", ");
    let mut answer = Refusal(StatusCode::METHOD_NOT_ALLOWED, format!("this route takes {allowed}")).answer();
    answer.headers_mut().extend(HeaderValue::from_str(&allowed).map(|allowed| (header::ALLOW, allowed)));
    answer
}

impl Routes {
    pub async fn answer(&self, request: Request<Incoming>, peer: IpAddr) -> Answer {
        self.route(request, peer).await.unwrap_or_else(Refusal::answer)
    }

    async fn route(&self, request: Request<Incoming>, peer: IpAddr) -> Result<Answer, Refusal> {
        let guard = self.guard.read().unwrap_or_else(PoisonError::into_inner).clone();
        guard.check_site(request.headers())?;
        let (path, method) = (request.uri().path(), request.method());
        let method = if method == Method::HEAD { &Method::GET } else { method };
        let rows: Vec<_> = ROUTES.iter().filter(|row| row.arguments(path).is_some()).collect();
        let row = rows.iter().find(|row| row.method == method);
        let admission = guard.admit(request.headers(), row.map_or(Access::Read, |row| row.access));
        let row = match row {
            // The page holds no messages, and asks for the token itself.
            Some(Row { route: Route::Page, .. }) => {
                let status = if admission.is_ok() { StatusCode::OK } else { StatusCode::UNAUTHORIZED };
                return Ok(with_status(respond("text/html; charset=utf-8", live_page()), status));
            }
            Some(row) => admission.map(|()| row)?,
            None if rows.is_empty() => {
                return admission.and(Err(Refusal(
                    StatusCode::NOT_FOUND,
                    "there is no such route; /openapi.json lists them".into(),
                )));
            }
            None => return admission.map(|()| wrong_method(&rows)),
        };
        let query = Query::parse(request.uri().query(), row.parameters)?;
        let arguments: Vec<String> = row.arguments(path).into_iter().flatten().map(String::from).collect();
        if row.access == Access::Read {
            return self.read(row.route, request, query, arguments, &guard).await;
        }
        if !self.rates.lock().unwrap_or_else(PoisonError::into_inner).allows(peer, Instant::now()) {
            return Err(Refusal(StatusCode::TOO_MANY_REQUESTS, "writes are limited to 20 a second; try again".into()));
        }
        self.write(row.route, Body::of(request).await?, query, &arguments).await
    }

    async fn read(
        &self,
        route: Route,
        request: Request<Incoming>,
        query: Query,
        arguments: Vec<String>,
        guard: &Guard,
    ) -> Result<Answer, Refusal> {
        let (store, mut totals) = (&self.store_worker, self.health.totals.subscribe());
        let (format, site) = (query.format, ogc::Site::of(request.headers()));
        match route {
            Route::OpenApi => Ok(respond(OPENAPI_TYPE, OPENAPI)),
            Route::Health => {
                drop(
                    timeout(query.wait, totals.wait_for(|totals| query.get("state") != Some(&self.health.tag(totals))))
                        .await,
                );
                let status = if self.health.has_outage() { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK };
                Ok(with_status(json_answer(&self.health.json()), status))
            }
            Route::Messages => {
                let has_news =
                    totals.wait_for(|totals| !query.range.is_ascending || totals.latest != query.range.after);
                drop(timeout(query.wait, has_news).await);
                store.ask(|responder| responder.messages(query)).await
            }
            Route::Message => {
                store.ask(move |responder| responder.message(number_in(&arguments, 0, "message")?, format)).await
            }
            Route::Count => store.ask(|responder| responder.count(query)).await,
            Route::Unplaced => store.ask(move |responder| responder.unplaced(&query)).await,
            Route::Lessons => store.ask(|responder| responder.lessons()).await,
            Route::LessonPlaces => store.ask(|responder| responder.lesson_list(LessonList::Places)).await,
            Route::LessonIgnore => store.ask(|responder| responder.lesson_list(LessonList::Ignore)).await,
            Route::Parse => {
                let (record, home) = Body::of(request).await?.message()?;
                let home = query.get("near").map(String::from).or(home);
                self.parse_worker.ask(move |responder| responder.parse(record, home, format)).await
            }
            Route::Choices => {
                self.parse_worker
                    .ask(move |responder| responder.choices(number_in(&arguments, 0, "message")?, &query))
                    .await
            }
            Route::Places => self.parse_worker.ask(move |responder| responder.places(&query)).await,
            Route::MapAbout => {
                let writing = guard.writing_in_words(request.headers());
                store.ask(move |responder| responder.about_map(writing)).await
            }
            Route::Map => self.map_worker.ask(move |responder| responder.base_map(&query)).await,
            Route::Tile => {
                let (zoom, [column, row]) =
                    (number_in(&arguments, 0, "tile")?, [1, 2].map(|at| number_in(&arguments, at, "tile")));
                self.map_worker.ask(move |responder| responder.tile(zoom, column?, row?)).await
            }
            Route::Landing => Ok(site.landing()),
            Route::Conformance => Ok(ogc::conformance()),
            Route::Collections => store.ask(move |responder| responder.collections(&site, None)).await,
            Route::Collection => store.ask(move |responder| responder.collections(&site, Some(&arguments[0]))).await,
            Route::Items => store.ask(move |responder| responder.items(&site, &arguments[0], query)).await,
            Route::Item => store.ask(move |responder| responder.item(&site, &arguments[0], &arguments[1])).await,
            _ => Err(Refusal::failed("this route is listed, but nothing answers it")),
        }
    }

    async fn write(&self, route: Route, body: Body, query: Query, arguments: &[String]) -> Result<Answer, Refusal> {
        let edit = |edit| {
            let received = query.get("received").map(String::from);
            number_in(arguments, 0, "message").map(|number| Change::Edit { number, received, edit })
        };
        let change = match route {
            Route::Keep => Change::Keep(Box::new(body.message_to_keep()?)),
            Route::Correct => edit(Edit::Correct(body.json()?))?,
            Route::Check => edit(Edit::Check(body.json::<Check>()?.checked))?,
            Route::Undo => edit(Edit::Undo)?,
            Route::Unlearn => Change::Unlearn(number_in(arguments, 0, "lesson")?),
            Route::Reparse => Change::Reparse(query.get("name").unwrap_or_default().into()),
            Route::StopReparsing => Change::StopReparsing,
            _ => return Err(Refusal::failed("this route is listed, but nothing answers it")),
        };
        let done = self.desk.order(change, body.key).await?;
        let Some(number) = done.message else { return Ok(json_answer(&json!({}))) };
        let answer = self.store_worker.ask(move |responder| responder.message(number, query.format)).await?;
        Ok(with_status(
            answer,
            if route == Route::Keep && !done.is_repeat { StatusCode::CREATED } else { StatusCode::OK },
        ))
    }
}
