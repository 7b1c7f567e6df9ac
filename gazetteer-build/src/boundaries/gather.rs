//! Layers go in, and one unit for each area comes out. A parent that is only a column gets the shape of its children.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use toposift_packs::NameKind;

use super::fields::{FieldFlags, Naming, Scheme, filled_fields};
use super::files::{Feature, Layer};
use super::{Unit, rings};
use crate::progress::warn;
use crate::report::Tally;

/// What tells an area from the others: its level, and its code, or else its name after its parents'.
type Identity = (u8, String);

struct Gathered {
    unit: Unit,
    /// The level and the number of the layer that gives its shape. The least wins.
    source: (u8, usize),
    /// How many features it was put together from.
    features: usize,
}

pub struct Gatherer<'f> {
    flags: &'f FieldFlags,
    all: BTreeMap<Identity, Gathered>,
    layers: usize,
    /// If no layer has a field for them, names serve as codes.
    has_codes: bool,
    /// What to say of the layers of polygons whose fields are not known.
    unknown: Vec<String>,
    /// Those that any layer of polygons has.
    fields: BTreeSet<String>,
    dropped: Tally,
    faults: u64,
}

/// Its code is empty if it has none.
fn unit(feature: &Feature, level: u8, naming: &Naming) -> Option<Unit> {
    let code = naming.code.as_ref().and_then(|field| feature.get(field));
    let mut names = naming.names.iter().filter_map(|field| feature.get(field));
    Some(Unit {
        level,
        name: names.next().or(code)?.into(),
        other_names: names.map(|name| (name.into(), NameKind::Preferred)).collect(),
        code: code.unwrap_or_default().into(),
        country: feature.country().into(),
        osm_id: None,
        polygons: Vec::new(),
    })
}

/// By level and name, for a row that lacks its parent's code.
type Codes = BTreeMap<(u8, String), BTreeSet<String>>;

fn codes_by_name(features: &[Feature], scheme: &Scheme) -> Codes {
    let mut codes = Codes::new();
    let units =
        scheme.iter().flat_map(|(&level, naming)| features.iter().filter_map(move |row| unit(row, level, naming)));
    for Unit { level, name, code, .. } in units.filter(|unit| !unit.code.is_empty()) {
        codes.entry((level, name)).or_default().insert(code);
    }
    codes
}

impl<'f> Gatherer<'f> {
    pub fn new(flags: &'f FieldFlags) -> Result<Gatherer<'f>> {
        flags.check()?;
        let (all, layers, unknown, fields, dropped, faults) = Default::default();
        Ok(Gatherer { flags, all, layers, has_codes: false, unknown, fields, dropped, faults })
    }

    pub fn add(&mut self, Layer { label, features }: Layer) -> Result<()> {
        if features.iter().all(|feature| feature.polygons.as_ref().is_ok_and(Vec::is_empty)) {
            warn(format_args!("{label}: passed over, as it has no polygons"));
            return Ok(());
        }
        self.fields.extend(filled_fields(&features).into_iter().map(String::from));
        let scheme = self.flags.scheme(&features).with_context(|| label.clone())?;
        if scheme.is_empty() {
            let fields = Vec::from_iter(filled_fields(&features)).join(", ");
            self.unknown.push(format!("{label}: no field is known to hold the areas' names; it has {fields}"));
            return Ok(());
        }
        self.layers += 1;
        self.has_codes |= scheme.values().any(|naming| naming.code.is_some());
        let codes = codes_by_name(&features, &scheme);
        for (number, feature) in (1..).zip(&features) {
            if let Err(cause) = self.add_feature(feature, &scheme, &codes) {
                warn(format_args!("{label}: feature {number}: {cause}"));
                self.faults += 1;
            }
        }
        Ok(())
    }

    fn add_feature(&mut self, feature: &Feature, scheme: &Scheme, codes: &Codes) -> Result<(), String> {
        let polygons = feature.polygons.as_ref().map_err(ToString::to_string)?;
        if polygons.is_empty() {
            return Err("it has no polygon".into());
        }
        let own_level = scheme.keys().copied().max().unwrap_or_default();
        let (source, mut lineage) = ((own_level, self.layers), String::new());
        for (&level, naming) in scheme {
            let Some(mut unit) = unit(feature, level, naming) else {
                self.dropped.add("areas with no name and no code", usize::from(level == own_level));
                continue;
            };
            if unit.code.is_empty() && level < own_level {
                let known = codes.get(&(level, unit.name.clone())).filter(|codes| codes.len() == 1);
                unit.code = known.and_then(BTreeSet::first).cloned().unwrap_or_default();
            }
            lineage = format!("{lineage}/{}", unit.name);
            let mut identity = (level, if unit.code.is_empty() { lineage.clone() } else { unit.code.clone() });
            let rival = self.all.get(&identity).filter(|known| known.source == source && known.unit.name != unit.name);
            if let Some(Gathered { unit: rival, .. }) = rival.filter(|_| level == own_level) {
                warn(format_args!("warning: {} and {} both have the code {}", rival.name, unit.name, unit.code));
                identity.1 += &lineage;
            }
            if self.all.get(&identity).is_some_and(|known| known.source > source) {
                self.all.remove(&identity);
            }
            let known = self.all.entry(identity).or_insert(Gathered { unit, source, features: 0 });
            if known.source == source {
                known.unit.polygons.extend(polygons.iter().cloned());
                known.features += 1;
                if known.features == 2 && level == own_level && known.unit.code.is_empty() {
                    let name = &known.unit.name;
                    warn(format_args!(
                        "warning: the features named {name} are taken for one area; --code-field tells them apart"
                    ));
                }
            }
        }
        Ok(())
    }

    /// With what was left out, and the number of features that were reported.
    pub fn finish(self) -> Result<(Vec<Unit>, Tally, u64)> {
        if let Some(missing) = self.flags.name_field.iter().find(|name| !self.fields.contains(&name.to_lowercase())) {
            bail!("no layer of polygons has the field {missing}; there are {}", Vec::from_iter(self.fields).join(", "));
        }
        if let Some(unknown) = self.unknown.first().filter(|_| self.layers == 0) {
            bail!("{unknown}. Give --name-field, and if you like --code-field and --level");
        }
        self.unknown.iter().for_each(|unknown| warn(format_args!("{unknown}; it is passed over")));
        let (mut units, mut namesakes) = (Vec::new(), BTreeMap::<Identity, u32>::new());
        for Gathered { mut unit, features, .. } in self.all.into_values() {
            rings::take_the_short_way(&mut unit.polygons);
            if features > 1 {
                unit.polygons = rings::dissolved(&unit.polygons);
            }
            if !self.has_codes {
                let count = namesakes.entry((unit.level, unit.name.clone())).or_default();
                *count += 1;
                unit.code = if *count == 1 { unit.name.clone() } else { format!("{} {count}", unit.name) };
            }
            units.push(unit);
        }
        Ok((units, self.dropped, self.faults))
    }
}
