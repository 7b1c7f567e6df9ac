//! The flags that say which places and languages a pack keeps. A place goes in, and the reason to drop it comes out, if
//! any.

use clap::Args;
use toposift_packs::plane::{GridPoint, STEPS_A_DEGREE};
use toposift_packs::profile::{Profile, size};
use toposift_packs::{Bounds, Point};

#[derive(Args)]
#[command(next_help_heading = "Filters")]
pub struct Filter {
    /// Keep the places in, or partly in, these countries (ISO codes: NP,HT)
    #[arg(long, value_name = "CODES", value_delimiter = ',', value_parser = country)]
    countries: Vec<String>,
    /// Keep the places in this box, in degrees; WEST exceeds EAST where it crosses the antimeridian
    #[arg(long, value_name = "WEST,SOUTH,EAST,NORTH", allow_hyphen_values = true, value_parser = bounding_box)]
    bbox: Option<[f64; 4]>,
    /// Keep these feature classes: A areas, P settlements, H water, T terrain, L regions and parks, R roads,
    /// S buildings, U undersea, V vegetation
    #[arg(long, value_name = "LETTERS", value_delimiter = ',', value_parser = class)]
    classes: Vec<char>,
    /// Drop the settlements with fewer people; most villages have no figure, and count as 0
    #[arg(long, value_name = "PEOPLE")]
    min_population: Option<u64>,
    /// Keep the alternate names in these languages (ISO 639 codes: en,ne), and those that have none
    #[arg(long, value_name = "CODES", value_delimiter = ',', value_parser = language)]
    languages: Vec<String>,
    /// Keep the most useful places that fit in this size (500kB, 20MB, 1.5GB, 16MiB)
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_size: Option<u64>,
    /// Take --max-size from a board's gazetteer_budget: pi-zero, pi-2, pi-zero-2w, pi-4, pi-5, or a TOML file
    #[arg(long, value_name = "NAME|FILE", value_parser = Profile::load)]
    profile: Option<Profile>,
}

/// Why a filter drops a place. A spilled row stores the index.
pub const REASONS: [&str; 4] =
    ["outside --countries", "outside --bbox", "not of the --classes", "settlements under --min-population"];

impl Filter {
    /// The most bytes that the pack may have.
    pub fn budget(&self) -> Option<u64> {
        self.max_size.or(self.profile.as_ref().map(|profile| profile.gazetteer_budget))
    }

    pub fn is_given(&self) -> bool {
        let Filter { countries, bbox, classes, min_population, languages, max_size, profile } = self;
        !(countries.is_empty() && classes.is_empty() && languages.is_empty())
            || bbox.is_some()
            || min_population.is_some()
            || max_size.is_some()
            || profile.is_some()
    }

    pub fn profile_file(&self) -> Option<&std::path::Path> {
        self.profile.as_ref()?.file()
    }

    /// The index in `REASONS` of the first filter that drops a place.
    pub fn reason_to_drop(&self, countries: [&str; 2], point: Point, class: char, population: u64) -> Option<u8> {
        let mut countries = countries.into_iter().flat_map(|list| list.split(','));
        let is_wanted =
            !self.selects_countries() || countries.any(|code| self.countries.iter().any(|wanted| wanted == code));
        if is_wanted { self.reason_to_drop_mapped(point, class, population) } else { Some(0) }
    }

    /// The same for an object of OpenStreetMap, which does not say its country.
    pub fn reason_to_drop_mapped(&self, point: Point, class: char, population: u64) -> Option<u8> {
        let in_box = |[west, south, east, north]: [f64; 4]| {
            let (past_west, before_east) = (point.lon() >= west, point.lon() <= east);
            (south..=north).contains(&point.lat())
                && if west <= east { past_west && before_east } else { past_west || before_east }
        };
        let passes = [
            self.bbox.is_none_or(in_box),
            self.classes.is_empty() || self.classes.contains(&class),
            class != 'P' || self.min_population.is_none_or(|least| population >= least),
        ];
        passes.iter().position(|passes| !passes).map(|index| index as u8 + 1)
    }

    /// The same for an area, which passes --bbox if their boxes meet. `country` may be empty.
    pub fn reason_to_drop_shape(&self, country: &str, bounds: Bounds, class: char) -> Option<u8> {
        let meets = |[west, south, east, north]: [f64; 4]| {
            let corner = |lat: f64, lon: f64| GridPoint {
                lat: (lat * STEPS_A_DEGREE) as i32,
                lon: (lon * STEPS_A_DEGREE) as i32,
            };
            let east = if west <= east { east } else { east + 360.0 };
            bounds.meets(Bounds { south_west: corner(south, west), north_east: corner(north, east) })
        };
        let passes = [
            !self.selects_countries() || country.is_empty() || self.countries.iter().any(|wanted| wanted == country),
            self.bbox.is_none_or(meets),
            self.classes.is_empty() || self.classes.contains(&class),
        ];
        passes.iter().position(|passes| !passes).map(|index| index as u8)
    }

    pub fn selects_countries(&self) -> bool {
        !self.countries.is_empty()
    }

    pub fn selects_languages(&self) -> bool {
        !self.languages.is_empty()
    }

    /// `zh` takes `zh-CN` too.
    pub fn keeps_language(&self, tag: &str) -> bool {
        let language = tag.split('-').next().unwrap_or(tag);
        let matches = |wanted: &String| wanted.eq_ignore_ascii_case(tag) || wanted == language;
        !self.selects_languages() || tag.is_empty() || self.languages.iter().any(matches)
    }

    /// The selection in words, for the pack to carry.
    pub fn scope(&self) -> String {
        let list = |title, items: &[String]| (!items.is_empty()).then(|| format!("{title} {}", items.join(", ")));
        let parts = [
            list("countries", &self.countries),
            self.bbox
                .map(|[west, south, east, north]| format!("longitude {west} to {east}, latitude {south} to {north}")),
            list("feature classes", &self.classes.iter().map(char::to_string).collect::<Vec<_>>()),
            self.min_population.map(|least| format!("settlements of at least {least} people")),
            list("languages", &self.languages),
            self.budget().map(|bytes| format!("the most useful places that fit in {bytes} bytes")),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() { "every place in its sources".into() } else { parts.join("; ") }
    }
}

fn is_letters(text: &str, lengths: std::ops::RangeInclusive<usize>) -> bool {
    lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

pub fn country(text: &str) -> Result<String, &'static str> {
    match text.trim().to_ascii_uppercase() {
        code if code == "UK" => Err("the United Kingdom's code is GB"),
        code if is_letters(&code, 2..=2) => Ok(code),
        _ => Err("expected a two-letter ISO country code, such as NP"),
    }
}

fn language(text: &str) -> Result<String, &'static str> {
    let tag = text.trim().to_ascii_lowercase();
    let is_valid = tag.split('-').next().is_some_and(|language| is_letters(language, 2..=3));
    is_valid.then_some(tag).ok_or("expected an ISO 639 language code, such as en or zh-CN")
}

fn class(text: &str) -> Result<char, &'static str> {
    let class = text.trim().to_ascii_uppercase().parse().ok();
    class.filter(|&class| "AHLPRSTUV".contains(class)).ok_or("expected one of A, H, L, P, R, S, T, U and V")
}

fn bounding_box(text: &str) -> Result<[f64; 4], String> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    let Ok(&[west, south, east, north]) = numbers.as_deref() else {
        return Err("expected four numbers, such as 80,26.3,88.3,30.5".into());
    };
    Point::new(south, west).and(Point::new(north, east)).map_err(|error| error.to_string())?;
    if south <= north { Ok([west, south, east, north]) } else { Err("SOUTH lies north of NORTH".into()) }
}
