//! Streets go in, and the sections of a pack come out, with each street under all its keys.

use anyhow::Result;
use toposift_packs::street_words::{Affixes, StreetName, senses};
use toposift_packs::{Junction, KeyKind, StreetPosting, StreetRow, StreetWriter};

use super::Street;
use crate::progress::Progress;
use crate::report::Report;

/// Stores the streets that `keeps` accepts, and counts them in `report`. With none, there are no sections.
pub fn sections(
    streets: &[Street],
    keeps: impl Fn(&Street) -> bool,
    report: &mut Report,
) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let mut count = 0..;
    let indexes: Vec<Option<u32>> =
        streets.iter().map(|street| keeps(street).then(|| count.next()).flatten()).collect();
    report.streets = indexes.iter().flatten().count() as u64;
    report.streets_dropped = streets.len() as u64 - report.streets;
    if report.streets == 0 {
        return Ok(Vec::new());
    }
    let mut progress = Progress::new("Storing streets".into(), "streets", Some(report.streets));
    let (mut writer, mut keys) = (StreetWriter::default(), Vec::new());
    for (street, index) in streets.iter().zip(&indexes).filter_map(|(street, index)| Some((street, (*index)?))) {
        progress.advance(1);
        let renumbered = |junction: &Junction| Some(Junction { other: indexes[junction.other as usize]?, ..*junction });
        writer.push_street(&StreetRow {
            name: &shown_name(street),
            way: street.way,
            point: street.point,
            radius_metres: street.radius_metres,
            length_metres: street.length_metres,
            lines: &street.lines,
            junctions: &Vec::from_iter(street.junctions.iter().filter_map(renumbered)),
            houses: &street.houses,
            is_hyphenated: street.is_hyphenated,
        })?;
        let posting = |(key, kind, affixes): (Vec<u8>, _, _)| {
            (key.into_boxed_slice(), StreetPosting { street: index, kind, affixes })
        };
        keys.extend(keys_of(street).into_iter().map(posting));
    }
    keys.sort_unstable();
    for same_key in keys.chunk_by(|a, b| a.0 == b.0) {
        writer.push_key(&same_key[0].0, same_key.iter().map(|&(_, posting)| posting))?;
    }
    (report.junctions, report.house_numbers) = (writer.summary().junctions, writer.summary().house_numbers);
    Ok(writer.finish()?)
}

/// A bare number would not read as a road.
fn shown_name(street: &Street) -> String {
    let is_bare = street.is_road_number && street.name.starts_with(|first: char| first.is_ascii_digit());
    format!("{}{}", if is_bare { "Route " } else { "" }, street.name)
}

/// Each once, under its best kind.
fn keys_of(street: &Street) -> Vec<(Vec<u8>, KeyKind, Affixes)> {
    let mut keys = Vec::new();
    for (at, name) in street.names().enumerate() {
        let Some(parsed) = StreetName::parse(name) else { continue };
        if street.is_road_number {
            // "BC 99" is also Highway 99.
            let key = StreetName::road_number_key(name);
            let letters = key.iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let highway = Affixes { kind: senses(b"highway").kind, ..Affixes::default() };
            keys.push((key[letters..].into(), KeyKind::Alternate, highway));
            keys.extend((letters > 0).then_some((key, KeyKind::RoadNumber, Affixes::default())));
        } else {
            keys.push((parsed.key(), if at == 0 { KeyKind::Main } else { KeyKind::Alternate }, parsed.affixes));
            keys.extend(
                parsed.part_keys().into_iter().filter(|_| at == 0).map(|key| (key, KeyKind::Part, parsed.affixes)),
            );
        }
    }
    keys.retain(|(key, ..)| !key.is_empty());
    keys.sort_by(|a, b| (&a.0, a.2, a.1).cmp(&(&b.0, b.2, b.1)));
    keys.dedup_by(|later, kept| (&later.0, later.2) == (&kept.0, kept.2));
    keys
}
