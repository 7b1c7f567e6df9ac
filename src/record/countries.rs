//! Countries as people list them go in, by codes or names, and their ISO codes come out.

use super::search::{AreaError, NameTaken};
use super::words::describe;
use crate::engine::{Engine, FileInfo, NameMatch};
use crate::gazetteer::Place;

/// A list is cut at its commas, and a name such as "Korea, Republic of" has some.
const MAX_PARTS_A_NAME: usize = 3;

/// A part that is no country is an error, since it would prefer nowhere and say nothing.
pub fn codes(engine: &Engine, parts: &[&str], notify: &mut dyn FnMut(NameTaken)) -> Result<Vec<String>, AreaError> {
    let known = FileInfo::of_world()?.gazetteer.map(|world| world.countries).unwrap_or_default();
    let is_code = |part: &&str| known.iter().any(|code| code.eq_ignore_ascii_case(part));
    // A pack that is used alone need not have its countries' names.
    let world = (!engine.gazetteer.has_world && !parts.iter().all(is_code)).then(Engine::new).transpose()?;
    let engine = world.as_ref().unwrap_or(engine);

    let (mut codes, mut rest) = (Vec::new(), parts);
    while let [first, others @ ..] = rest {
        if is_code(first) {
            codes.push((*first).into());
            rest = others;
            continue;
        }
        let longest = rest.iter().take(MAX_PARTS_A_NAME).take_while(|part| !is_code(part) && !part.is_empty()).count();
        let named = |count: usize| Some((count, country_named(engine, &rest[..count].join(", "))?));
        let (count, country) = (1..=longest).rev().find_map(named).ok_or_else(|| refusal(engine, first))?;
        notify(NameTaken { spelling: &rest[..count].join(", "), place: describe(&country) });
        codes.extend(country.country.map(String::from));
        rest = &rest[count..];
    }
    Ok(codes)
}

fn is_country(place: &Place) -> bool {
    place.country.is_some() && place.area.is_some_and(|(_, levels)| levels == 1)
}

fn country_named<'e>(engine: &'e Engine, name: &str) -> Option<Place<'e>> {
    let exact = engine.lookup(name).into_iter().filter(|&(_, fit)| fit == NameMatch::Exact);
    exact.map(|(place, _)| place).find(is_country)
}

fn refusal(engine: &Engine, part: &str) -> AreaError {
    if part.len() == 2 {
        return AreaError::UnknownCode(part.into());
    }
    let places = engine.lookup(part);
    let hint = match (places.iter().find(|(place, _)| is_country(place)), places.first()) {
        (Some((country, _)), _) => format!("the closest is {:?}", country.name),
        (None, Some((place, NameMatch::Exact))) => format!("for {}, use --near", describe(place)),
        _ => "give its name in English, or its two-letter ISO code".into(),
    };
    AreaError::UnknownCountry { name: part.into(), hint }
}
