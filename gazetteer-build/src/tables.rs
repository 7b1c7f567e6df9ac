//! The small tables, which are held in memory while the large ones stream past. Their lines go in, and names, areas and
//! features come out, by id.

use std::collections::{BTreeMap, HashMap, HashSet};

use toposift_packs::{Key, NameKind, Region, fold_name};

use crate::areas::Areas;
use crate::hierarchy::Hierarchy;
use crate::input::{Feature, Format, RowResult, columns, country_code, id, measure};

/// The languages in countryInfo that are not written in Latin letters.
const OTHER_SCRIPT_LANGUAGES: &[&str] = &[
    "am", "ar", "be", "bg", "bn", "cmn", "dv", "dz", "el", "fa", "he", "hi", "hy", "ja", "ka", "kk", "km", "ko", "ky",
    "lo", "mk", "mn", "my", "ne", "ps", "ru", "si", "sr", "ta", "tg", "th", "ti", "uk", "ur", "yue", "zh",
];

type Names = Vec<(String, NameKind)>;

#[derive(Default)]
pub struct Tables {
    pub areas: Areas,
    pub hierarchy: Hierarchy,
    /// By their rows, so that the order of the files makes no difference.
    pub features: BTreeMap<String, Feature>,
    pub names_by_id: HashMap<u32, Names>,
    /// For the places that have no id.
    pub names_by_feature: HashMap<String, Names>,
    /// The GeoNames ids that are known for features, by their names.
    pub feature_ids: HashMap<String, u32>,
    /// Each country's ISO 3166 codes, of two letters and of three.
    pub iso_codes: HashMap<u32, [String; 2]>,
    /// The countries whose languages are all written in Latin letters.
    pub latin_countries: HashSet<Region>,
    /// The languages of each country, without their subtags.
    pub languages: HashMap<Region, Vec<String>>,
    pub demonym_keys: HashSet<Key>,
    /// The rows that only carry their parent's point.
    pub at_parents_point: HashSet<u32>,
    /// The rows whose point is not GeoNames' own.
    pub with_derived_point: HashSet<u32>,
}

impl Tables {
    /// Takes a row of any table but the places and the alternate names.
    pub fn add(&mut self, format: Format, line: &str) -> RowResult<()> {
        match format {
            Format::Countries => self.add_country(line)?,
            Format::AdminCodes => self.add_division(line)?,
            Format::Hierarchy => {
                let [parent, child, relation] = columns(line, 2)?;
                self.hierarchy.link(id(parent)?, id(child)?, relation);
            }
            Format::Demonyms => {
                let [demonym, place] = columns(line, 2)?;
                self.add_name(id(place)?, demonym, NameKind::Demonym);
            }
            Format::ExtraNames => self.add_extra_name(line)?,
            Format::Features => drop(self.features.insert(line.into(), Feature::parse(line)?)),
            Format::Derived => {
                let [place, flags] = columns(line, 2)?;
                if flags.split(',').any(|flag| flag == "point=parent") {
                    self.at_parents_point.insert(id(place)?);
                }
                if flags.split(',').any(|flag| flag.starts_with("point=")) {
                    self.with_derived_point.insert(id(place)?);
                }
            }
            Format::Places | Format::AlternateNames => unreachable!("the large tables are spilled"),
        }
        Ok(())
    }

    fn add_name(&mut self, id: u32, name: &str, kind: NameKind) {
        if kind == NameKind::Demonym {
            self.demonym_keys.extend(fold_name(name));
        }
        self.names_by_id.entry(id).or_default().push((name.into(), kind));
    }

    fn add_country(&mut self, line: &str) -> RowResult<()> {
        let [iso, iso3, _, _, name, _, area, .., languages, place] = columns::<17>(line, 17)?;
        let area_km2 = measure(area, 1e9, "area")?;
        let region = Region::new(country_code(iso)?, "", "");
        // Countries that no longer exist have had no id in some releases.
        if !place.is_empty() {
            let place = id(place)?;
            self.add_name(place, name, NameKind::Preferred);
            self.add_name(place, iso3, NameKind::Code);
            self.iso_codes.insert(place, [iso.into(), iso3.into()]);
        }
        if !languages.split([',', '-']).any(|language| OTHER_SCRIPT_LANGUAGES.contains(&language)) {
            self.latin_countries.insert(region);
        }
        self.languages
            .insert(region, languages.split(',').filter_map(|tag| tag.split('-').next()).map(String::from).collect());
        self.areas.list(region, name, area_km2);
        Ok(())
    }

    fn add_division(&mut self, line: &str) -> RowResult<()> {
        let [code, name, ascii_name, place] = columns(line, 4)?;
        let region = match code.splitn(3, '.').collect::<Vec<_>>()[..] {
            [country, admin1] => Region::new(country_code(country)?, admin1, ""),
            [country, admin1, admin2] => Region::new(country_code(country)?, admin1, admin2),
            _ => return Err(format!("{code:?} is not a code such as US.CA or US.CA.007")),
        };
        let place = id(place)?;
        self.add_name(place, name, NameKind::Preferred);
        if ascii_name != name {
            self.add_name(place, ascii_name, NameKind::Preferred);
        }
        self.hierarchy.locate(place, region);
        if region != region.of_country() {
            self.areas.list(region, name, 0.0);
            self.areas.identify(region, place);
        }
        Ok(())
    }

    /// A feature's GeoNames id, if one is known and its name leaves no doubt which feature has it.
    pub fn id_of(&self, feature: &Feature) -> Option<u32> {
        let is_alone = |_: &u32| self.features.values().filter(|other| other.name == feature.name).count() == 1;
        self.feature_ids.get(&feature.name).copied().filter(is_alone)
    }

    fn add_extra_name(&mut self, line: &str) -> RowResult<()> {
        let [name, place, kind] = columns(line, 3)?;
        let kind = match kind {
            "preferred" => NameKind::Preferred,
            "abbreviation" => NameKind::Abbreviation,
            "former" => NameKind::Former,
            "demonym" => NameKind::Demonym,
            "alternate" => NameKind::Alternate,
            "id" => return id(name).map(|id| _ = self.feature_ids.insert(place.into(), id)),
            _ => {
                return Err(format!(
                    "{kind:?} is not one of preferred, abbreviation, former, demonym, alternate and id"
                ));
            }
        };
        match id(place) {
            Ok(place) => self.add_name(place, name, kind),
            Err(_) => self.names_by_feature.entry(place.into()).or_default().push((name.into(), kind)),
        }
        Ok(())
    }
}
