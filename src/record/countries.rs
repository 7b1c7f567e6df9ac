//! Countries as people list them go in, by codes or names, and their ISO codes come out.

use super::search::{AreaError, NameTaken};
use super::words::describe;
use crate::engine::{Engine, FileInfo, NameMatch};
use crate::gazetteer::Place;
use crate::text::fold_name;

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
        let mut readings = (1..=longest).rev().map(|count| (count, countries_named(engine, &rest[..count].join(", "))));
        let (count, countries) = readings.find(|(_, found)| !found.is_empty()).ok_or_else(|| refusal(engine, first))?;
        let name = rest[..count].join(", ");
        let [country] = countries[..] else {
            return Err(AreaError::SeveralCountries { name, countries: countries.iter().map(describe).collect() });
        };
        notify(NameTaken { spelling: &name, place: describe(&country) });
        codes.extend(country.country.map(String::from));
        rest = &rest[count..];
    }
    Ok(codes)
}

fn is_country(place: &Place) -> bool {
    place.country.is_some() && place.area.is_some_and(|(_, levels)| levels == 1)
}

/// A country's main name means it alone, though another may have been called so too.
fn countries_named<'e>(engine: &'e Engine, name: &str) -> Vec<Place<'e>> {
    let exact = engine.lookup(name).into_iter().filter(|&(_, fit)| fit == NameMatch::Exact);
    let mut countries: Vec<_> = exact.map(|(place, _)| place).filter(is_country).collect();
    countries.dedup_by_key(|country| country.country);
    let main = countries.iter().find(|country| fold_name(country.name) == fold_name(name));
    main.map(|&country| vec![country]).unwrap_or(countries)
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
