//! A home area as C describes it goes in, and the engine's options come out.

use toposift::{Area, Engine, FileInfo, NameMatch, Options, Point};

use crate::borrowed::{Growable, Terminated};
use crate::status::{Failure, Status};

/// With this flag, names get only places inside the home area.
pub const TOPOSIFT_HOME_WITHIN: usize = 1;

/// Where the texts come from. Give one of `name`, `countries` and `radius_km`.
#[repr(C)]
pub struct Home {
    /// Set it to `sizeof(toposift_home)`.
    size: usize,
    /// 0 or `TOPOSIFT_HOME_WITHIN`.
    flags: usize,
    /// A place such as "Chico, California".
    name: Terminated,
    /// ISO 3166-1 alpha-2 codes, such as "NP,IN".
    countries: Terminated,
    /// The centre of a circle.
    lat: f64,
    lon: f64,
    radius_km: f64,
}

// SAFETY: it starts with its size, and has only pointers that may be NULL and numbers.
unsafe impl Growable for Home {
    const NAME: &str = "toposift_home";
}

fn refused(cause: impl std::fmt::Display) -> Failure {
    Failure::new(Status::Argument, format_args!("{}: {cause}", Home::NAME))
}

impl Home {
    pub fn options(&self, engine: &Engine) -> Result<Options, Failure> {
        if self.flags & !TOPOSIFT_HOME_WITHIN != 0 {
            return Err(refused("it has a flag that this release lacks; upgrade toposift"));
        }
        let is_wall = self.flags & TOPOSIFT_HOME_WITHIN != 0;
        let has_circle = [self.lat, self.lon, self.radius_km] != [0.0; 3];
        let area = match (self.name.optional("name")?, self.countries.optional("countries")?, has_circle) {
            (Some(name), None, false) => named(engine, name)?,
            (None, Some(codes), false) => countries(codes)?,
            (None, None, true) => Area::circle(Point::new(self.lat, self.lon)?, self.radius_km)?,
            _ => return Err(refused("give one of a name, countries and a circle")),
        };
        let options = Options::default().near(engine.survey(area.clone()));
        Ok(if is_wall { options.within(area) } else { options })
    }
}

/// A code that is no country's would prefer nowhere, and say nothing.
fn countries(list: &str) -> Result<Area, Failure> {
    let known = FileInfo::of_world()?.gazetteer.map(|world| world.countries).unwrap_or_default();
    let codes = list.split(',').map(str::trim);
    match codes.clone().find(|code| !known.iter().any(|country| country.eq_ignore_ascii_case(code))) {
        Some(code) => Err(refused(format_args!("no country has the ISO code {code:?}"))),
        None => Ok(Area::countries(codes)?),
    }
}

fn named(engine: &Engine, name: &str) -> Result<Area, Failure> {
    match engine.lookup(name).first() {
        Some((place, NameMatch::Exact)) => Ok(Area::of(place)),
        Some((place, _)) => Err(refused(format_args!("no place is called {name:?}; the closest is {:?}", place.name))),
        None => Err(refused(format_args!("no place is called {name:?}"))),
    }
}
