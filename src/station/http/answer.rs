//! What goes back to a client: an answer, or a refusal with its cause.

use std::io;

use bytes::Bytes;
use http_body_util::Full;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{Response, StatusCode};
use serde::Serialize;
use serde_json::json;

use crate::station::orders::Declined;
use crate::station::store;
use crate::write::OutputFormat;

pub const JSON: &str = "application/json";
pub const GEOJSON: &str = "application/geo+json";

pub type Answer = Response<Full<Bytes>>;

pub fn respond(content_type: &'static str, body: impl Into<Bytes>) -> Answer {
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    headers
        .into_iter()
        .fold(Response::new(Full::new(body.into())), |answer, (name, value)| with_header(answer, name, value))
}

pub fn with_header(mut answer: Answer, name: HeaderName, value: &'static str) -> Answer {
    answer.headers_mut().insert(name, HeaderValue::from_static(value));
    answer
}

pub fn with_status(mut answer: Answer, status: StatusCode) -> Answer {
    *answer.status_mut() = status;
    match status {
        StatusCode::UNAUTHORIZED => with_header(answer, header::WWW_AUTHENTICATE, "Bearer"),
        StatusCode::TOO_MANY_REQUESTS => with_header(answer, header::RETRY_AFTER, "1"),
        _ => answer,
    }
}

pub fn json_answer(value: &impl Serialize) -> Answer {
    respond(JSON, serde_json::to_string(value).unwrap_or_default() + "\n")
}

pub fn in_format(format: OutputFormat, body: Vec<u8>) -> Answer {
    respond(if format == OutputFormat::Geojson { GEOJSON } else { JSON }, body)
}

/// Why a request gets no answer.
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn bad(cause: impl std::fmt::Display) -> Refusal {
        Refusal(StatusCode::BAD_REQUEST, cause.to_string())
    }

    pub fn missing(what: &'static str) -> Refusal {
        Declined::Missing(what).into()
    }

    pub fn failed(cause: impl std::fmt::Display) -> Refusal {
        Refusal(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
    }

    pub fn answer(self) -> Answer {
        with_status(json_answer(&json!({ "error": self.1 })), self.0)
    }
}

impl From<store::Error> for Refusal {
    fn from(error: store::Error) -> Refusal {
        Refusal::failed(error)
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Refusal {
        Refusal::failed(error)
    }
}

impl From<Declined> for Refusal {
    fn from(declined: Declined) -> Refusal {
        let status = match declined {
            Declined::Invalid(_) => StatusCode::BAD_REQUEST,
            Declined::Missing(_) => StatusCode::NOT_FOUND,
            Declined::Conflict(_) => StatusCode::CONFLICT,
            Declined::KeyReused => StatusCode::UNPROCESSABLE_ENTITY,
            Declined::Store(_) | Declined::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Declined::Bug => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Refusal(status, declined.to_string())
    }
}
