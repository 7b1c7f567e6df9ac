//! What a client sends: a request goes in, and its text, its JSON or its message comes out.

use http_body_util::{BodyExt, Limited};
use hyper::body::{Body as _, Incoming};
use hyper::{Request, StatusCode, header};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::timeout;

use super::answer::JSON;
use super::{Refusal, SENDING_TIME};
use crate::record::{Record, time};
use crate::station::reading::hash;
use crate::station::store::WriteKey;
use crate::write::map::spelt;

const MAX_BODY_BYTES: usize = 64 << 10;

pub struct Body {
    text: String,
    is_json: bool,
    pub key: Option<WriteKey>,
}

impl Body {
    pub async fn of(request: Request<Incoming>) -> Result<Body, Refusal> {
        let too_large = || {
            Refusal(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the body is over the limit of {} KiB", MAX_BODY_BYTES >> 10),
            )
        };
        let (head, body) = request.into_parts();
        let content_type = head.headers.get(header::CONTENT_TYPE);
        let is_json =
            content_type.is_some_and(|value| value.as_bytes().to_ascii_lowercase().starts_with(JSON.as_bytes()));
        if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
            return Err(too_large());
        }
        let body = timeout(SENDING_TIME, Limited::new(body, MAX_BODY_BYTES).collect()).await;
        let body = body.map_err(|_| Refusal(StatusCode::REQUEST_TIMEOUT, "the body came too slowly".into()))?;
        let body = body
            .map_err(|error| if error.is::<hyper::Error>() { Refusal::bad(error) } else { too_large() })?
            .to_bytes();
        let text =
            str::from_utf8(&body).map_err(|_| Refusal::bad("the body is not UTF-8"))?.trim_start_matches('\u{feff}');
        let request = hash(format!("{} {}\n{text}", head.method, head.uri).as_bytes());
        let key = head.headers.get("idempotency-key").filter(|key| !key.is_empty());
        Ok(Body { text: text.into(), is_json, key: key.map(|key| WriteKey { key: hash(key.as_bytes()), request }) })
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        serde_json::from_str(&self.text).map_err(Refusal::bad)
    }

    /// A field that was passed over could turn a drill into a live report.
    pub fn message_to_keep(&self) -> Result<Record, Refusal> {
        let fields: serde_json::Map<String, Value> = if self.is_json { self.json()? } else { Default::default() };
        if let Some(other) = fields.keys().find(|name| !["text", "id", "time"].contains(&name.as_str())) {
            return Err(Refusal::bad(format_args!("a message to store has only text, id and time, and not {other:?}")));
        }
        let (record, _) = self.message()?;
        if record.text.trim().is_empty() { Err(Refusal::bad("the message has no text")) } else { Ok(record) }
    }

    /// The message, and the home area that it names.
    pub fn message(&self) -> Result<(Record, Option<String>), Refusal> {
        let record = Record { id: "posted".into(), ..Record::default() };
        if !self.is_json {
            return Ok((Record { text: self.text.clone(), ..record }, None));
        }
        let object: Value = self.json()?;
        let text =
            object["text"].as_str().ok_or_else(|| Refusal::bad("expected an object with a string as its text"))?;
        let field = |name: &str| Some(object[name].clone()).filter(|value| !value.is_null()).map(spelt);
        let time = field("time").map(|written| time::normalised(&written));
        let record = Record { id: field("id").unwrap_or(record.id), text: text.into(), time, ..record };
        Ok((record.checked().map_err(Refusal::bad)?, field("near")))
    }
}
