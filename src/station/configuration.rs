//! The configuration file: TOML goes in, and is added to the [`Settings`]. Its keys are the flags of `watch`.

use std::fmt::Display;
use std::{fs, io};

use toml::{Table, Value};

use super::clock::duration;
use super::settings::{Settings, WatchedPath, address};
use super::watch_areas::{MAX_WATCH_AREAS, WatchAreaSettings};
use crate::engine::profile::Profile;
use crate::read::encoding;
use crate::record::search::Wall;

#[derive(Debug, thiserror::Error)]
pub enum ConfigurationError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Syntax(#[from] Box<toml::de::Error>),
    #[error("each input must be a table under [[input]]")]
    InputNotATable,
    #[error("each watch area must be a table under [[watch-area]]")]
    WatchAreaNotATable,
    #[error("there are at most {MAX_WATCH_AREAS} watch areas")]
    TooManyWatchAreas,
    #[error("watch-area {0}: no shell runs the command, so give it as a list: [\"program\", \"argument\"]")]
    CommandNotAList(usize),
    #[error("watch-area {number}: {cause}")]
    InWatchArea { number: usize, cause: String },
    #[error("input {number}: {cause}")]
    InInput { number: usize, cause: Box<ConfigurationError> },
    #[error("the following required arguments were not provided: path <PATH>")]
    NoPath,
    #[error("unknown key {key:?}; the keys here are {}", known.join(", "))]
    UnknownKey { key: String, known: Vec<&'static str> },
    #[error("{0} takes text in quotation marks, true, false, or a list of texts")]
    WrongType(&'static str),
    #[error("{0} takes one value, not a list")]
    SeveralValues(&'static str),
    #[error("{0} takes a value in quotation marks")]
    NeedsValue(&'static str),
    #[error("{0} takes true or false")]
    TakesNoValue(&'static str),
    #[error("invalid value '{value}' for '{key} <{placeholder}>': {cause}")]
    InvalidValue { key: &'static str, placeholder: &'static str, value: String, cause: String },
}

type Setter<T> = fn(&mut T, &str) -> Result<(), String>;

struct Key<T> {
    name: &'static str,
    /// What errors call its value.
    placeholder: &'static str,
    is_repeatable: bool,
    /// What a text or a number does.
    set: Option<Setter<T>>,
    /// What `true` does.
    switch_on: Option<fn(&mut T)>,
}

impl<T> Key<T> {
    const fn one(name: &'static str, placeholder: &'static str, set: Setter<T>) -> Key<T> {
        Key { name, placeholder, is_repeatable: false, set: Some(set), switch_on: None }
    }

    const fn list(name: &'static str, placeholder: &'static str, set: Setter<T>) -> Key<T> {
        Key { is_repeatable: true, ..Key::one(name, placeholder, set) }
    }

    const fn switch(name: &'static str, switch_on: fn(&mut T)) -> Key<T> {
        Key { name, placeholder: "", is_repeatable: false, set: None, switch_on: Some(switch_on) }
    }

    /// For a value that may be left out.
    const fn or_switch(self, switch_on: fn(&mut T)) -> Key<T> {
        Key { switch_on: Some(switch_on), ..self }
    }

    fn apply(&self, target: &mut T, values: &Value) -> Result<(), ConfigurationError> {
        let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
        if values.len() > 1 && !self.is_repeatable {
            return Err(ConfigurationError::SeveralValues(self.name));
        }
        for value in values {
            match value {
                Value::Boolean(false) => {}
                Value::Boolean(true) => self.switch_on.ok_or(ConfigurationError::NeedsValue(self.name))?(target),
                Value::String(text) => self.set_to(target, text)?,
                Value::Integer(number) => self.set_to(target, &number.to_string())?,
                _ => return Err(ConfigurationError::WrongType(self.name)),
            }
        }
        Ok(())
    }

    fn set_to(&self, target: &mut T, value: &str) -> Result<(), ConfigurationError> {
        let set = self.set.ok_or(ConfigurationError::TakesNoValue(self.name))?;
        let (key, placeholder) = (self.name, self.placeholder);
        set(target, value).map_err(|cause| ConfigurationError::InvalidValue {
            key,
            placeholder,
            value: value.into(),
            cause,
        })
    }
}

fn parsed<T>(field: &mut T, value: Result<impl Into<T>, impl Display>) -> Result<(), String> {
    *field = value.map_err(|cause| cause.to_string())?.into();
    Ok(())
}

fn assigned<T>(field: &mut T, value: T) -> Result<(), String> {
    *field = value;
    Ok(())
}

fn appended<'v, T: From<&'v str>>(list: &mut Vec<T>, value: &'v str) -> Result<(), String> {
    list.push(value.into());
    Ok(())
}

const KEYS: &[Key<Settings>] = &[
    Key::one("store", "FILE", |settings, value| assigned(&mut settings.store, value.into())),
    Key::one("retention", "DURATION", |settings, value| parsed(&mut settings.retention, duration(value))),
    Key::one("commit-every", "DURATION", |settings, value| parsed(&mut settings.commit_every, duration(value))),
    Key::<Settings>::one("listen", "ADDRESS", |settings, value| parsed(&mut settings.server.listen, address(value)))
        .or_switch(|settings| settings.server.listen = address("localhost").ok()),
    Key::one("token-file", "FILE", |settings, value| assigned(&mut settings.server.token_file, Some(value.into()))),
    Key::one("write-token-file", "FILE", |settings, value| {
        assigned(&mut settings.server.write_token_file, Some(value.into()))
    }),
    Key::one("tiles", "FILE", |settings, value| assigned(&mut settings.server.tiles, Some(value.into()))),
    Key::switch("reparse", |settings| settings.reparses = true),
    Key::list("allow-host", "NAME", |settings, value| appended(&mut settings.server.allowed_hosts, value)),
    Key::one("resolver", "RESOLVER", |settings, value| {
        value.parse().map(|resolver| settings.search.resolver = resolver).map_err(|cause| format!("{cause}"))
    }),
    Key::one("near", "WHERE", |settings, value| assigned(&mut settings.search.near, Some(value.into()))),
    Key::list("country", "COUNTRY", |settings, value| {
        value.split(',').try_for_each(|code| appended(&mut settings.search.countries, code))
    }),
    Key::switch("learn-home", |settings| settings.search.learns_home = true),
    Key::<Settings>::one("within", "WHERE", |settings, value| {
        assigned(&mut settings.search.within, Some(Wall::Area(value.into())))
    })
    .or_switch(|settings| settings.search.within = Some(Wall::Home)),
    Key::list("gazetteer", "FILE", |settings, value| appended(&mut settings.engine.gazetteers, value)),
    Key::switch("no-world", |settings| settings.engine.no_world = true),
    Key::switch("no-verify", |settings| settings.engine.no_verify = true),
    Key::list("places", "FILE", |settings, value| appended(&mut settings.engine.places, value)),
    Key::list("sheet", "NAME", |settings, value| appended(&mut settings.engine.sheets, value)),
    Key::list("ignore", "FILE", |settings, value| appended(&mut settings.engine.ignore, value)),
    Key::one("names", "LANGUAGE", |settings, value| assigned(&mut settings.engine.names, Some(value.into()))),
    Key::one("model", "FILE", |settings, value| assigned(&mut settings.engine.model, Some(value.into()))),
    Key::one("profile", "NAME|FILE", |settings, value| parsed(&mut settings.engine.profile, Profile::load(value))),
];

const INPUT_KEYS: &[Key<WatchedPath>] = &[
    Key::one("path", "PATH", |input, value| assigned(&mut input.path, value.into())),
    Key::one("input-format", "FORMAT", |input, value| {
        value.parse().map(|format| input.reading.format = Some(format)).map_err(|cause| format!("{cause}"))
    }),
    Key::list("text-field", "NAME", |input, value| appended(&mut input.reading.text_fields, value)),
    Key::one("id-field", "NAME", |input, value| assigned(&mut input.reading.id_field, Some(value.into()))),
    Key::one("time-field", "NAME", |input, value| assigned(&mut input.reading.time_field, Some(value.into()))),
    Key::list("sheet", "NAME", |input, value| appended(&mut input.reading.sheets, value)),
    Key::one("encoding", "LABEL", |input, value| parsed(&mut input.reading.encoding, encoding(value))),
    Key::switch("strip-html", |input| input.reading.strip_html = true),
];

fn find<'k, T>(keys: &'k [Key<T>], name: &str) -> Result<&'k Key<T>, ConfigurationError> {
    let unknown =
        || ConfigurationError::UnknownKey { key: name.into(), known: keys.iter().map(|key| key.name).collect() };
    keys.iter().find(|key| key.name == name).ok_or_else(unknown)
}

fn input(table: &Table) -> Result<WatchedPath, ConfigurationError> {
    let mut input = WatchedPath::default();
    for (name, values) in table {
        find(INPUT_KEYS, name)?.apply(&mut input, values)?;
    }
    if input.path.as_os_str().is_empty() { Err(ConfigurationError::NoPath) } else { Ok(input) }
}

fn watch_areas(tables: Value) -> Result<Vec<WatchAreaSettings>, ConfigurationError> {
    let tables: Vec<Table> = tables.try_into().map_err(|_| ConfigurationError::WatchAreaNotATable)?;
    if tables.len() > MAX_WATCH_AREAS {
        return Err(ConfigurationError::TooManyWatchAreas);
    }
    let area = |(number, table): (usize, Table)| {
        if table.get("command").is_some_and(Value::is_str) {
            return Err(ConfigurationError::CommandNotAList(number));
        }
        table.try_into().map_err(|cause| ConfigurationError::InWatchArea {
            number,
            cause: cause.to_string().trim().replace('\n', " "),
        })
    };
    (1..).zip(tables).map(area).collect()
}

fn add(settings: &mut Settings, toml: &str) -> Result<(), ConfigurationError> {
    let mut table: Table = toml.parse().map_err(Box::new)?;
    let inputs: Option<Vec<Table>> =
        table.remove("input").map(Value::try_into).transpose().map_err(|_| ConfigurationError::InputNotATable)?;
    settings.watch_areas = table.remove("watch-area").map(watch_areas).transpose()?.unwrap_or_default();
    for (name, values) in &table {
        // A key that a flag overrides is still checked.
        let target = if settings.typed_keys.contains(name) { &mut Settings::default() } else { &mut *settings };
        find(KEYS, name)?.apply(target, values)?;
    }
    for (number, table) in (1..).zip(inputs.unwrap_or_default()) {
        let input = input(&table).map_err(|cause| ConfigurationError::InInput { number, cause: Box::new(cause) })?;
        settings.inputs.push(input);
    }
    Ok(())
}

impl Settings {
    /// With what the configuration file adds, as that is now.
    pub(super) fn configured(&self) -> Result<Settings, super::Error> {
        let mut settings = self.clone();
        if let Some(file) = &self.configuration {
            let added = fs::read_to_string(file).map_err(Into::into).and_then(|toml| add(&mut settings, &toml));
            added.map_err(|cause| super::Error::Configuration { file: file.clone(), cause })?;
        }
        Ok(settings)
    }

    /// For a profile that a flag has given.
    pub(super) fn with_profile_read_again(&self) -> Result<Settings, super::Error> {
        let mut settings = self.clone();
        if let Some(profile) = &mut settings.engine.profile {
            *profile = Profile::load(&profile.name)
                .map_err(|cause| super::Error::Profile { name: profile.name.clone(), cause })?;
        }
        Ok(settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_takes_a_text_a_number_a_switch_or_a_list() {
        let mut settings = Settings::default();
        let toml = "listen = 9000\nwithin = true\nno-world = false\ncountry = ['NP,IN', 'BT']\nplaces = 'camps.csv'";
        add(&mut settings, toml).unwrap();
        assert_eq!(settings.server.listen.unwrap().to_string(), "127.0.0.1:9000");
        assert!(matches!(settings.search.within, Some(Wall::Home)) && !settings.engine.no_world);
        assert_eq!(settings.search.countries, ["NP", "IN", "BT"]);
        assert_eq!(settings.engine.places.len(), 1);
    }

    #[test]
    fn a_typed_flag_wins_but_its_key_is_still_checked() {
        let mut settings = Settings { typed_keys: vec!["retention".into()], ..Settings::default() };
        add(&mut settings, "retention = '9d'").unwrap();
        assert_eq!(settings.retention, None);
        assert!(add(&mut settings, "retention = 'soon'").is_err());
    }

    #[test]
    fn a_value_of_the_wrong_shape_names_its_key() {
        for (toml, cause) in [
            ("store = ['a', 'b']", "store takes one value, not a list"),
            ("store = true", "store takes a value in quotation marks"),
            ("no-world = 'yes'", "no-world takes true or false"),
            ("near = 1.5", "near takes text in quotation marks, true, false, or a list of texts"),
        ] {
            assert_eq!(add(&mut Settings::default(), toml).unwrap_err().to_string(), cause);
        }
    }
}
