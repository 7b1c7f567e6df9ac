//! What "always" teaches: a correction goes in, and an own place or an ignored name comes out, for the engine or as
//! the files that `--places` and `--ignore` read.

use std::io::{self, Write};

use chrono::Utc;

use super::clock;
use super::orders::Declined;
use super::parsing::Parsing;
use super::store::{self, Lesson, Store, StoredMention, TaughtPlace};
use crate::engine::Engine;
use crate::gazetteer::OwnPlace;
use crate::geo::Point;
use crate::record::Record;
use crate::record::choices::choices;
use crate::record::header::CellKind;
use crate::record::words::printable;
use crate::text::fold_name;
use crate::write::csv::Csv;
use crate::write::rows::Grid;

/// The engine is made anew for each, which must stay quick on a small board.
const MAX_LESSONS: usize = 20_000;

/// Gives the lesson's id, and the one for the same name that it replaces.
pub fn learn(
    mention: &StoredMention,
    record: &Record,
    store: &mut Store,
    parsing: &Parsing,
) -> Result<(i64, Option<Lesson>), Declined> {
    let invalid = |cause: &str| Declined::Invalid(cause.into());
    let key =
        fold_name(&mention.text).ok_or_else(|| invalid("only 1 to 120 bytes of letters or digits can be learned"))?;
    if store.lesson_count()? >= MAX_LESSONS {
        return Err(invalid(
            "the station holds 20,000 lessons; export them for --places and --ignore, and delete them here",
        ));
    }
    let place = mention.place.as_ref().map(|place| {
        // A pack has room for about a thousand kinds, and GeoNames' own tell a district from a village.
        let is_code = place.feature_code.len() <= 5
            && place.feature_code.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        let kind = if is_code { place.feature_code.clone() } else { String::new() };
        TaughtPlace { lat: place.lat, lon: place.lon, radius_km: place.radius_km, kind }
    });
    let name = Vec::from_iter(printable(&mention.text).split_whitespace()).join(" ");
    let lesson = Lesson { id: 0, name, place, time: clock::spelt(Utc::now()) };
    if !would_hold(&lesson, mention, record, parsing).map_err(store::Error::from)? {
        return Err(invalid(
            "only a whole name can be learned, and no offset, position or address; select just that, or leave out Always",
        ));
    }
    Ok(store.learn(&key, &lesson)?)
}

/// Whether the engine, taught this, would read the message as the person has.
fn would_hold(lesson: &Lesson, mention: &StoredMention, record: &Record, parsing: &Parsing) -> io::Result<bool> {
    let pupil = parsing.taught(std::slice::from_ref(lesson))?;
    let (found, _) = pupil.parse(&mut pupil.engine.parser(), record);
    let there = found.iter().filter(|found| found.start < mention.end && mention.start < found.end);
    let mut places = there.filter_map(|found| found.place);
    Ok(match &lesson.place {
        Some(taught) => places.any(|place| (place.lat - taught.lat).abs() + (place.lon - taught.lon).abs() < 1e-4),
        None => places.next().is_none(),
    })
}

/// Unless it has been replaced or deleted since.
pub fn take_back(id: i64, replaced: Option<Lesson>, store: &mut Store) -> Result<(), store::Error> {
    if store.unlearn(id)?
        && let Some((key, lesson)) = replaced.and_then(|lesson| Some((fold_name(&lesson.name)?, lesson)))
    {
        store.learn(&key, &lesson)?;
    }
    Ok(())
}

pub fn taught(engine: &Engine, lessons: &[Lesson]) -> io::Result<Engine> {
    let own_place = |lesson: &Lesson| {
        let TaughtPlace { lat, lon, radius_km, kind } = lesson.place.as_ref()?;
        OwnPlace::new(&lesson.name, Point::new(*lat, *lon).ok()?).ok()?.kind(kind).radius_km(*radius_km).ok()
    };
    let keys = |are_places: bool| {
        let alike = lessons.iter().filter(move |lesson| lesson.place.is_some() == are_places);
        alike.filter_map(|lesson| fold_name(&lesson.name))
    };
    engine.with_more(lessons.iter().filter_map(own_place).collect(), &keys(true).collect(), keys(false).collect())
}

pub struct ListRow {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub help: &'static str,
}

choices! {
    pub enum LessonList: ListRow {
        Places => ListRow { name: "places", aliases: &[], help: "The places, as CSV for --places" },
        Ignore => ListRow { name: "ignore", aliases: &[], help: "The names that are no places, for --ignore" },
    }
}

impl LessonList {
    pub fn write(self, lessons: &[Lesson], out: &mut dyn Write) -> io::Result<()> {
        if self == LessonList::Ignore {
            // A line that starts with "# " would be a remark.
            let mut names = lessons
                .iter()
                .filter(|lesson| lesson.place.is_none())
                .map(|lesson| lesson.name.trim_start_matches(['#', ' ']));
            return names.try_for_each(|name| writeln!(out, "{name}"));
        }
        let (mut csv, cells) =
            (Csv::new(b',', false), |texts: [String; 5]| texts.map(|text| (text, CellKind::Text)).into());
        csv.heading(cells(["name", "latitude", "longitude", "kind", "radius_km"].map(String::from)), out)?;
        for (name, place) in lessons.iter().filter_map(|lesson| Some((lesson.name.clone(), lesson.place.clone()?))) {
            csv.row(
                cells([name, place.lat.to_string(), place.lon.to_string(), place.kind, place.radius_km.to_string()]),
                out,
            )?;
        }
        Ok(())
    }
}
