//! Telegram Desktop's JSON export, of one chat or of a whole account.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::SOMEONE;
use crate::read::error::Fault;
use crate::read::geometry::{self, Shapes};
use crate::read::source::{Input, ItemList};
use crate::read::{Error, Item, Source, plain};
use crate::record::{Record, time};

const MAX_EXPORT_MIB: usize = 64;

#[derive(Debug, thiserror::Error)]
#[error("it is not as Telegram exports it: {0}")]
struct Malformed(serde_json::Error);

impl Fault for Malformed {
    fn without_input(&self) -> String {
        "it is not as Telegram exports it".into()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chat<'a> {
    id: i64,
    #[serde(borrow)]
    messages: Vec<&'a RawValue>,
    /// Of a whole account.
    chats: Chats<'a>,
    left_chats: Chats<'a>,
}

#[derive(Default, Deserialize)]
struct Chats<'a> {
    #[serde(borrow)]
    list: Vec<Chat<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    id: i64,
    r#type: String,
    /// Local, with no zone.
    date: Option<String>,
    date_unixtime: Option<String>,
    /// A string, or a list of strings and of objects with a type and a text.
    text: Value,
    place_name: String,
    address: String,
    location_information: Option<Location>,
}

#[derive(Deserialize)]
struct Location {
    latitude: f64,
    longitude: f64,
}

/// Whether JSON that opens so is an export.
pub fn is_export(opening: &str) -> bool {
    let has = |key: &str| opening.contains(&format!("\"{key}\""));
    let is_chat = ["_chat\"", "_group\"", "_supergroup\"", "_channel\"", "saved_messages\""]
        .iter()
        .any(|end| opening.contains(end));
    opening.starts_with('{')
        && (has("messages") && is_chat || has("about") && opening.contains("Telegram") && !has("text"))
}

fn words(part: &Value) -> String {
    match part {
        Value::Array(parts) => parts.iter().map(words).collect(),
        Value::Object(_) if part["type"] == "mention" || part["type"] == "mention_name" => SOMEONE.into(),
        Value::Object(_) => words(&part["text"]),
        _ => part.as_str().unwrap_or_default().into(),
    }
}

fn add(message: Message, chat: i64, found: &mut ItemList) {
    let parts = [words(&message.text), message.place_name, message.address];
    let text = parts.into_iter().filter(|part| !part.trim().is_empty()).collect::<Vec<_>>().join(", ");
    let point = message
        .location_information
        .map(|at| geometry::from_cells(&at.latitude.to_string(), &at.longitude.to_string()));
    if message.r#type == "service" || text.is_empty() && point.is_none() {
        return found.items.push(Item::PassedOver);
    }
    // A private chat's id is that of the other person.
    let id = format!("telegram:{:04x}:{}", crc32fast::hash(&chat.to_le_bytes()) & 0xffff, message.id);
    let record = Record {
        identity: Some(format!("telegram {chat} {}", message.id)),
        text,
        time: message.date_unixtime.as_deref().map(time::normalised).or(message.date),
        geometry: point.and_then(|point| found.geometry(Shapes::of(point))),
        ..found.new_record(Some(&id))
    };
    found.add(record);
}

pub fn open(input: Input) -> Result<Source, Error> {
    let name = input.name();
    let json = plain::read_all(&name, input.text(), MAX_EXPORT_MIB, |_| None)?;
    let export: Chat = serde_json::from_str(&json).map_err(|error| Error::in_file(&name, Malformed(error)))?;
    let mut places = Vec::new();
    for chat in [&export].into_iter().chain(&export.chats.list).chain(&export.left_chats.list) {
        let starts =
            chat.messages.iter().map(|raw| (raw.get().as_ptr().addr() - json.as_ptr().addr(), raw.get().len()));
        places.extend(starts.map(|(start, length)| (start, length, chat.id)));
    }
    places.sort_unstable();
    let (mut counted, mut line) = (0, 1);
    Ok(Source::with(places.into_iter().flat_map(move |(start, length, chat)| {
        line +=
            memchr::memchr_iter(b'\n', &json.as_bytes()[std::mem::replace(&mut counted, start)..start]).count() as u64;
        let mut found = ItemList::at(&name, line);
        match serde_json::from_str(&json[start..start + length]) {
            Ok(message) => add(message, chat, &mut found),
            Err(error) => found.skip(Malformed(error)),
        }
        found.items
    })))
}
