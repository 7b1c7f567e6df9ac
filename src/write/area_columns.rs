//! The columns that a flat format gains from packs with boundaries: `adm1_name`, `adm1_pcode` and so on.

use serde_json::Value;

use crate::record::PlaceJson;

/// A pair for each of these levels.
#[derive(Clone, Default)]
pub struct AreaColumns(Vec<u8>);

impl AreaColumns {
    /// The country has a column already.
    pub fn of(levels: &[u8]) -> AreaColumns {
        AreaColumns(levels.iter().copied().filter(|&level| level > 0).collect())
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|level| [format!("adm{level}_name"), format!("adm{level}_pcode")])
    }

    /// Those of HXL.
    pub fn tags(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|level| ["name", "code"].map(|attribute| format!("#adm{level}+{attribute}+toposift")))
    }

    pub fn values(&self, place: Option<&PlaceJson>) -> impl Iterator<Item = Value> {
        let areas = self.0.iter().map(move |&level| place?.area_at(level));
        areas.flat_map(|area| [area.map(|area| area.name).into(), area.map(|area| area.code).into()])
    }
}
