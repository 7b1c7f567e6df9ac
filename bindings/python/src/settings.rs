//! A `Geoparser`'s settings go in as a dictionary, and what builds an engine comes out. Refusals become exceptions.

use std::fmt::Display;
use std::path::PathBuf;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use toposift::bindings::{Setup, SetupError};
use toposift::{Error, Extras, OwnPlace, Point};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    gazetteers: Vec<PathBuf>,
    world: bool,
    place_files: Vec<PathBuf>,
    own_places: Vec<Row>,
    ignore: Vec<PathBuf>,
    names: Option<String>,
    model: Option<PathBuf>,
    near: Option<String>,
    countries: Vec<String>,
    within: Option<String>,
    within_home: bool,
    alternatives: usize,
    explain: bool,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Row {
    name: String,
    lat: f64,
    lon: f64,
    aliases: Vec<String>,
    kind: String,
    code: String,
    radius_km: Option<f32>,
}

impl Row {
    fn place(&self) -> Result<OwnPlace, Error> {
        let place = OwnPlace::new(&self.name, Point::new(self.lat, self.lon)?)?.kind(&self.kind).code(&self.code);
        let place = self.aliases.iter().try_fold(place, |place, alias| place.alias(alias))?;
        self.radius_km.into_iter().try_fold(place, OwnPlace::radius_km)
    }
}

impl Settings {
    pub fn extras(&self) -> Extras {
        Extras::default().alternatives(self.alternatives).explanation(self.explain)
    }

    pub fn setup(self) -> PyResult<Setup> {
        let place = |row: &Row| row.place().map_err(|cause| refused(format!("the place {:?}: {cause}", row.name)));
        Ok(Setup {
            own_places: self.own_places.iter().map(place).collect::<PyResult<_>>()?,
            gazetteers: self.gazetteers,
            no_world: !self.world,
            places: self.place_files,
            ignore: self.ignore,
            names: self.names,
            model: self.model,
            near: self.near,
            countries: self.countries,
            within: (self.within_home || self.within.is_some()).then_some(self.within),
        })
    }
}

pub fn refused(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn exception(error: SetupError) -> PyErr {
    match error {
        SetupError::Unreadable { path, cause } => match cause.raw_os_error() {
            // Python picks the subclass by the number, and shows the number itself.
            Some(number) => {
                let words = cause.to_string().replace(&format!(" (os error {number})"), "");
                PyOSError::new_err((number, words, path.into_os_string()))
            }
            None => std::io::Error::new(cause.kind(), format!("{}: {cause}", path.display())).into(),
        },
        SetupError::Refused(words) => {
            let keywords = ["near", "country", "within"];
            refused(keywords.iter().fold(words, |words, keyword| words.replace(&format!("--{keyword}"), keyword)))
        }
    }
}
