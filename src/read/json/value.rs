//! Looks into JSON one level at a time, so that what is not wanted is never built.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::read::{Cause, MAX_DEPTH};

/// Of an object or an array that is looked into.
const MAX_MEMBERS: usize = 100_000;

/// A string in which half a surrogate pair, as from an emoji cut short, is replaced and not refused.
struct LossyString<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for LossyString<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;
        impl<'de> Visitor<'de> for Bytes {
            type Value = LossyString<'de>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string")
            }
            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<LossyString<'de>, E> {
                Ok(LossyString(lossy(bytes)))
            }
            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<LossyString<'de>, E> {
                Ok(LossyString(lossy(bytes).into_owned().into()))
            }
        }
        deserializer.deserialize_bytes(Bytes)
    }
}

/// The plain check is much the faster.
fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

#[derive(Default)]
pub struct Object<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Members;
        impl<'de> Visitor<'de> for Members {
            type Value = Object<'de>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a JSON object")
            }
            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Object<'de>, M::Error> {
                let mut members = Vec::new();
                while let Some((LossyString(key), value)) = map.next_entry()? {
                    if members.len() == MAX_MEMBERS {
                        return Err(Error::custom(format_args!("the object is over the limit of {MAX_MEMBERS} keys")));
                    }
                    members.push((key, value));
                }
                Ok(Object(members))
            }
        }
        deserializer.deserialize_map(Members)
    }
}

pub struct List<'a>(pub Vec<&'a RawValue>);

impl<'de> Deserialize<'de> for List<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Items;
        impl<'de> Visitor<'de> for Items {
            type Value = List<'de>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a JSON array")
            }
            fn visit_seq<S: SeqAccess<'de>>(self, mut array: S) -> Result<List<'de>, S::Error> {
                let items = std::iter::from_fn(|| array.next_element().transpose()).take(MAX_MEMBERS + 1);
                let items: Vec<_> = items.collect::<Result<_, _>>()?;
                match items.len() > MAX_MEMBERS {
                    true => Err(Error::custom(format_args!("the array is over the limit of {MAX_MEMBERS} items"))),
                    false => Ok(List(items)),
                }
            }
        }
        deserializer.deserialize_seq(Items)
    }
}

impl<'a> Object<'a> {
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| key.as_ref())
    }

    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        let mut alike = self.0.iter().filter(|(own, _)| own.eq_ignore_ascii_case(key));
        let first = alike.clone().next()?;
        Some(alike.find(|(own, _)| own == key).unwrap_or(first).1)
    }

    /// Follows `payload.text` or `items.0.text`. A key may itself hold dots.
    pub fn at(&self, path: &str) -> Option<&'a RawValue> {
        // Most paths that are asked for are not there, and most objects have few keys.
        let has_fitting_length = |own: &&str| own.len() == path.len() || path.as_bytes().get(own.len()) == Some(&b'.');
        self.keys().find(has_fitting_length)?;
        let below = |(dot, _)| within(self.get(&path[..dot])?, &path[dot + 1..]);
        self.get(path).or_else(|| path.match_indices('.').find_map(below))
    }
}

fn within<'a>(value: &'a RawValue, path: &str) -> Option<&'a RawValue> {
    if !value.get().starts_with('[') {
        return serde_json::from_str::<Object>(value.get()).ok()?.at(path);
    }
    let (index, rest) = path.split_once('.').map_or((path, None), |(index, rest)| (index, Some(rest)));
    let item = *serde_json::from_str::<List>(value.get()).ok()?.0.get(index.parse::<usize>().ok()?)?;
    rest.map_or(Some(item), |rest| within(item, rest))
}

/// A string's content, or any other value but null as it is written, so that a long number keeps its digits.
pub fn as_text(value: &RawValue) -> Option<Cow<'_, str>> {
    match value.get() {
        "null" => None,
        json if json.starts_with('"') => serde_json::from_str(json).ok().map(|LossyString(text)| text),
        json => Some(json.into()),
    }
}

pub fn check_depth(json: &str) -> Result<(), Cause> {
    if memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(MAX_DEPTH).is_none() {
        return Ok(());
    }
    let (mut depth, mut is_in_string, mut bytes) = (0_usize, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b'[' | b'{' if !is_in_string => depth += 1,
            b']' | b'}' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(Cause::TooDeep);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_reaches_through_objects_arrays_and_dotted_keys() {
        let json =
            r#"{"a.b": {"list": [7, {"Body": "x\ud83d"}]}, "ID": 1, "id": 12345678901234567890123, "none": null}"#;
        let object: Object = serde_json::from_str(json).unwrap();
        let text = |path| object.at(path).and_then(as_text);
        assert!(text("a.b.list.1.body").unwrap().starts_with("x\u{fffd}"));
        assert_eq!([text("a.b.list.0").unwrap(), text("id").unwrap()], ["7", "12345678901234567890123"]);
        assert_eq!([text("none"), text("a.b.list.2"), text("a")], [None, None, None]);
    }

    #[test]
    fn brackets_in_a_string_add_no_depth() {
        let brackets = "[".repeat(MAX_DEPTH);
        assert!(check_depth(&brackets).is_ok() && check_depth(&format!(r#"["\"{brackets}"]"#)).is_ok());
        assert!(check_depth(&format!("[{brackets}")).is_err());
    }
}
