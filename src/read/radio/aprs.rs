//! APRS packets as a TNC, Dire Wolf or APRS-IS prints them: `FROM>TO,PATH:payload`.

use aprs_parser::{AprsData, AprsPacket, Latitude, Longitude, Precision};

use crate::read::geometry::{GeometryError, Shapes};
use crate::read::source::ItemList;
use crate::record::geometry::Shape;
use crate::record::{Envelope, Record};

const KM_A_DEGREE: f64 = 111.2;

struct Packet<'a> {
    from: &'a str,
    to: &'a str,
    payload: &'a str,
}

fn is_station(call: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'-';
    (2..=9).contains(&call.len()) && call.bytes().all(is_allowed)
}

impl Packet<'_> {
    fn of(line: &str) -> Option<Packet<'_>> {
        // Dire Wolf opens with its channel, and multimon-ng with the protocol.
        let after_channel = line.strip_prefix('[').and_then(|rest| Some(rest.split_once("] ")?.1));
        let line = after_channel.or(line.strip_prefix("APRS: ")).unwrap_or(line);
        let (from, rest) = line.split_once('>').filter(|(from, _)| is_station(from))?;
        let (path, payload) = rest.split_once(':').filter(|(path, _)| !path.contains(' '))?;
        let to = path.split(',').next().filter(|to| is_station(to))?;
        // "LIMA>CUSCO: road closed" is a message about a road.
        let is_typed =
            payload.starts_with(|c: char| c.is_ascii_punctuation() || c.is_control()) || payload.starts_with("T#");
        (is_typed || from.contains(|c: char| c.is_ascii_digit())).then_some(Packet { from, to, payload })
    }

    /// The path is left out, as the crate refuses some that gateways write.
    fn decoded(&self, payload: &str) -> Option<AprsData> {
        Some(AprsPacket::decode_textual(format!("N0CALL>{}:{payload}", self.to).as_bytes()).ok()?.data)
    }

    /// An object's or an item's name, whether it has been killed, and the rest as the position report that it is.
    fn object(&self) -> Option<(&str, bool, String)> {
        match self.payload.split_at_checked(1)? {
            (";", rest) => Some((rest.get(..9)?, rest.get(9..10)? == "_", format!("!{}", rest.get(17..)?))),
            (")", rest) => {
                let end = rest.find(['!', '_']).filter(|end| (3..=9).contains(end))?;
                Some((&rest[..end], rest[end..].starts_with('_'), format!("!{}", &rest[end + 1..])))
            }
            _ => None,
        }
    }
}

/// A sender may leave out digits, to give only the neighbourhood.
fn shape(lat: Latitude, lon: Longitude, precision: Precision) -> Result<Vec<Shape>, GeometryError> {
    let radius_km = if precision == Precision::HundredthMinute { 0.0 } else { precision.width() * KM_A_DEGREE / 2.0 };
    // As a tracker sends before its first fix.
    let is_none = lat.value() == 0.0 && lon.value() == 0.0;
    let position = [lon.value(), lat.value()].map(|degrees| (degrees * 1e6).round() / 1e6);
    Ok(Vec::from_iter((!is_none).then_some(Shape::circle(position, (radius_km * 1e3).round() / 1e3)?)))
}

/// Without the course and speed, the antenna's data or the weather that may open it, and the altitude.
fn comment(bytes: &[u8], symbol: char) -> String {
    let comment = String::from_utf8_lossy(bytes);
    let has_extension = matches!(bytes, [b'0'..=b'9' | b'.' | b' ', _, _, b'/', _, _, b'0'..=b'9' | b'.' | b' ', ..])
        || ["PHG", "RNG", "DFS"].iter().any(|name| comment.starts_with(name));
    let mut rest = comment.get(if has_extension { 7 } else { 0 }..).unwrap_or(&comment);
    if symbol == '_' {
        rest = rest.split_once(' ').map_or("", |(_, words)| words);
    }
    match rest.split_once("/A=") {
        Some((before, after)) => {
            format!("{before}{}", after.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-'))
        }
        None => rest.into(),
    }
}

/// Mic-E's opens with the radio's type and the altitude, and then ends with its model.
fn mic_e_comment(bytes: &[u8]) -> String {
    let words = match bytes {
        [b'`' | b'\'', words @ .., b'_' | b'|' | b'(' | b')' | b'^' | b'*' | b':', _] => words,
        [b'>' | b']', words @ .., b'=' | b'^' | b'&'] | [b'`' | b'\'' | b'>' | b']', words @ ..] => words,
        words => words,
    };
    String::from_utf8_lossy(if let [_, _, _, b'}', rest @ ..] = words { rest } else { words }).into()
}

/// What an APRS-IS server says between packets, with its own name and town.
pub fn is_server_remark(line: &str) -> bool {
    ["# aprsc ", "# javAPRSSrvr ", "# logresp "].iter().any(|opening| line.starts_with(opening))
}

/// False if the line is no packet.
pub fn read(line: &str, record: &mut Record, found: &mut ItemList) -> bool {
    /// Of a packet that a gateway passes on inside its own.
    const MAX_NESTING: usize = 4;
    let inner = std::iter::successors(Packet::of(line), |outer| Packet::of(outer.payload.strip_prefix('}')?));
    let Some(packet) = inner.take(MAX_NESTING).last() else { return false };
    let (mut envelope, mut shapes) = (Envelope::new("aprs").with("from", packet.from), Shapes::default());
    let object = packet.object();
    let report = object.as_ref().map_or(packet.payload, |(.., report)| report);
    let text = match packet.decoded(report) {
        Some(AprsData::Position(position)) => {
            shapes.add(shape(position.latitude, position.longitude, position.precision));
            comment(&position.comment, position.symbol_code)
        }
        Some(AprsData::MicE(position)) => {
            shapes.add(shape(position.latitude, position.longitude, position.precision));
            mic_e_comment(&position.comment)
        }
        Some(AprsData::Status(status)) => String::from_utf8_lossy(status.comment()).into(),
        Some(AprsData::Message(message)) => {
            envelope = envelope.with("to", &String::from_utf8_lossy(&message.addressee));
            let text = String::from_utf8_lossy(&message.text);
            let is_telemetry = ["PARM.", "UNIT.", "EQNS.", "BITS."].iter().any(|kind| text.starts_with(kind));
            if is_telemetry { String::new() } else { text.into() }
        }
        // Weather and telemetry are only figures.
        _ if report.starts_with('_') || report.starts_with("T#") => String::new(),
        _ => {
            if report.starts_with(['!', '=', '/', '@', '`', '\'']) {
                shapes.add(Err(GeometryError::Unreadable("APRS position")));
            }
            packet.payload.into()
        }
    };
    if let Some((name, is_killed, _)) = object {
        envelope = envelope.with("object", name);
        record.alert.msg_type = is_killed.then(|| "Cancel".into());
    }
    (record.text, record.envelope, record.geometry) = (text.trim().into(), envelope, found.geometry(shapes));
    true
}
