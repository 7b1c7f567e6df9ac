//! Tells which of a layer's fields name its areas and their parents: its features go in, and a scheme comes out.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Result, ensure};
use clap::Args;
use toposift_packs::LEVELS;

use super::files::Feature;

#[derive(Args)]
#[command(next_help_heading = "Boundaries that are not OCHA's or geoBoundaries'")]
pub struct FieldFlags {
    /// The field with each area's name. Repeat all three flags for each level, also for parents that are only columns
    #[arg(long, value_name = "FIELD")]
    pub name_field: Vec<String>,
    /// The field with each area's code [default: its name]
    #[arg(long, value_name = "FIELD", requires = "name_field")]
    code_field: Vec<String>,
    /// The areas' level: 0 for countries, 1 for provinces, and so on [default: 1]
    #[arg(long, value_name = "N", requires = "name_field", value_parser = clap::value_parser!(u8).range(..LEVELS as i64))]
    level: Vec<u8>,
}

/// The fields of one level.
#[derive(Default)]
pub struct Naming {
    /// The main one first.
    pub names: Vec<String>,
    pub code: Option<String>,
}

/// By level. The last is that of the features themselves.
pub type Scheme = BTreeMap<u8, Naming>;

impl Feature {
    pub fn get(&self, field: &str) -> Option<&str> {
        let value = self.fields.iter().find(|(name, _)| name == field)?.1.trim();
        // As tools write an empty cell.
        Some(value).filter(|value| !["", "None", "<Null>", "null", "NULL"].contains(value))
    }

    /// The ISO code of its country, or nothing.
    pub fn country(&self) -> &'static str {
        let codes =
            ["iso2", "iso3", "shapegroup", "adm0_pcode", "admin0pcode", "admin0pcod"].map(|field| self.get(field));
        let country = |code| celes::Country::from_alpha2(code).or_else(|_| celes::Country::from_alpha3(code)).ok();
        codes.into_iter().flatten().find_map(country).map_or("", |country| country.alpha2)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Code,
    MainName,
    EnglishName,
    OtherName,
    /// Without accents, or another spelling.
    Variant,
}

/// Of a field in any generation of OCHA's files: `adm2_name`, `ADM2_EN`, `ADM2ALT1FR`, `admin2Pcod`.
fn role_in_cod(field: &str) -> Option<(u8, Role)> {
    let rest = field.strip_prefix("admin").or(field.strip_prefix("adm"))?.replace('_', "");
    let (level, rest) = rest.split_at_checked(1)?;
    let is_language = |tag: &str| tag.len() == 2 && tag.bytes().all(|byte| byte.is_ascii_alphabetic());
    let role = match rest.strip_prefix("name").unwrap_or(rest) {
        _ if rest.starts_with("pcod") || rest == "code" => Role::Code,
        "" if !rest.is_empty() => Role::MainName,
        "en" => Role::EnglishName,
        "1" | "2" | "3" if rest.starts_with("name") => Role::OtherName,
        tag if is_language(tag) => Role::OtherName,
        _ if rest.starts_with("ref") || rest.starts_with("alt") => Role::Variant,
        _ => return None,
    };
    Some((level.parse().ok()?, role))
}

/// Whether a field of this name, in lower case, shows that its file is one of boundaries.
pub fn is_known(field: &str) -> bool {
    field == "shapename" || field.len() < 20 && role_in_cod(field).is_some_and(|(_, role)| role == Role::Code)
}

fn of_cod(fields: &BTreeSet<&str>) -> Scheme {
    let roles: BTreeSet<_> = fields.iter().filter_map(|&field| Some((role_in_cod(field)?, field))).collect();
    let mut scheme = Scheme::new();
    for ((level, role), field) in roles {
        let naming = scheme.entry(level).or_default();
        match role {
            Role::Code => naming.code = Some(field.into()),
            _ => naming.names.push(field.into()),
        }
    }
    scheme
}

fn of_geoboundaries(features: &[Feature]) -> Option<Scheme> {
    let first = features.iter().find(|feature| feature.get("shapename").is_some())?;
    let level = first
        .get("shapetype")?
        .to_uppercase()
        .strip_prefix("ADM")?
        .parse()
        .ok()
        .filter(|&level| level < LEVELS as u8)?;
    // Below the first level, the ISO field is mostly empty or the same for all.
    let mut seen = HashSet::new();
    let has_iso_codes = features.iter().all(|feature| feature.get("shapeiso").is_some_and(|code| seen.insert(code)));
    let code = Some(if has_iso_codes { "shapeiso" } else { "shapeid" }.into());
    Some([(level, Naming { names: vec!["shapename".into()], code })].into())
}

/// Those that some feature has a value in.
pub fn filled_fields(features: &[Feature]) -> BTreeSet<&str> {
    let fields =
        features.iter().flat_map(|feature| feature.fields.iter().map(move |(name, _)| (feature, name.as_str())));
    fields.filter(|(feature, name)| feature.get(name).is_some()).map(|(_, name)| name).collect()
}

impl FieldFlags {
    pub fn are_given(&self) -> bool {
        !self.name_field.is_empty()
    }

    pub fn check(&self) -> Result<()> {
        let count = self.name_field.len();
        ensure!([0, count].contains(&self.code_field.len()), "give one --code-field for each --name-field, or none");
        ensure!(
            count == self.level.len() || count == 1 && self.level.is_empty(),
            "give one --level for each --name-field"
        );
        Ok(())
    }

    /// Empty if the fields are not known.
    pub fn scheme(&self, features: &[Feature]) -> Result<Scheme> {
        let (fields, mut scheme) = (filled_fields(features), Scheme::new());
        for (at, name) in self.name_field.iter().map(|name| name.to_lowercase()).enumerate() {
            let code = self.code_field.get(at).map(|code| code.to_lowercase());
            if fields.contains(name.as_str()) {
                let listed = Vec::from_iter(fields.iter().copied()).join(", ");
                let missing = code.as_ref().filter(|code| !fields.contains(code.as_str()));
                ensure!(missing.is_none(), "it has no field {}; it has {listed}", self.code_field[at]);
                scheme.insert(self.level.get(at).copied().unwrap_or(1), Naming { names: vec![name], code });
            }
        }
        Ok(if self.are_given() { scheme } else { of_geoboundaries(features).unwrap_or_else(|| of_cod(&fields)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_generation_of_field_names_gives_a_code_and_a_main_name() {
        for (fields, expected) in [
            ("adm2_ref adm2_name1 adm2_name adm2_pcode adm1_pcode adm_level", ("adm2_pcode", "adm2_name", 3)),
            ("adm2_ar adm2_en adm2_pcode adm2alt1en adm1_en shape_area", ("adm2_pcode", "adm2_en", 3)),
            ("admin2refn admin2name admin2pcod admin1name", ("admin2pcod", "admin2name", 2)),
            ("admin2altname1_fr admin2name_fr admin2pcode", ("admin2pcode", "admin2name_fr", 2)),
        ] {
            let (level, naming) = of_cod(&fields.split(' ').collect()).pop_last().unwrap();
            assert_eq!((level, (&naming.code.unwrap()[..], &naming.names[0][..], naming.names.len())), (2, expected));
        }
    }
}
