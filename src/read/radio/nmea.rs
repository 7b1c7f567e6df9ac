//! A GPS receiver's NMEA 0183 sentences, of which GGA and RMC have its position.

use nmea::ParseResult;
use nmea::sentences::rmc::RmcStatusOfFix;

use crate::read::Item;
use crate::read::geometry::{GeometryError, Shapes};
use crate::read::source::ItemList;
use crate::record::geometry::Shape;
use crate::record::{Envelope, Record, time};

/// False if the line is no sentence. One with no fix, or of another kind, is passed over.
pub fn add(line: &str, record: &Record, found: &mut ItemList) -> bool {
    let is_name = |name: &str| name.len() == 5 && name.bytes().all(|byte| byte.is_ascii_uppercase());
    let Some((name, _)) = line[1..].split_once(',').filter(|(name, _)| is_name(name)) else { return false };
    let (fix, time) = match nmea::parse_str(line.trim_end()) {
        Ok(ParseResult::GGA(data)) => {
            (data.latitude.zip(data.longitude).filter(|_| data.fix_type.is_some_and(|kind| kind.is_valid())), None)
        }
        Ok(ParseResult::RMC(data)) => {
            let time = data.fix_date.zip(data.fix_time).map(|(date, time)| time::spelt(date.and_time(time).and_utc()));
            (data.lat.zip(data.lon).filter(|_| data.status_of_fix != RmcStatusOfFix::Invalid), time)
        }
        Err(_) if matches!(&name[2..], "GGA" | "RMC") => {
            found.notice(crate::read::error::NoticeCause::GeometryLeftOut(GeometryError::Unreadable("NMEA sentence")));
            return false;
        }
        // With no checksum it may be someone's words.
        _ if !matches!(line.trim_end().as_bytes(), [.., b'*', _, _]) => return false,
        _ => (None, None),
    };
    let Some((lat, lon)) = fix else {
        found.items.push(Item::PassedOver);
        return true;
    };
    let position = [lon, lat].map(|degrees| (degrees * 1e7).round() / 1e7);
    let geometry =
        found.geometry(Shapes::of(Shape::circle(position, 0.0).map(|point| vec![point]).map_err(Into::into)));
    found.add(Record { time, geometry, envelope: Envelope::new("nmea").with("sentence", name), ..record.clone() });
    true
}
