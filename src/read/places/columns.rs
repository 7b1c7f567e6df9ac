//! What the headings of a list mean: a header goes in, and then makes a place of each row's cells.

use super::fault::ListFault;
use crate::gazetteer::OwnPlace;
use crate::geo::Point;
use crate::read::radius::RadiusColumn;
use crate::record::header::{Header, plain_name};
use crate::record::printable::printable;

/// The headings and HXL tags of each column, best first.
pub const NAME: &str = "name, #loc+name, #loc, place name, site name, camp name, location name, facility name, \
                    shelter name, village name, settlement name, name en, place, site, camp, shelter, facility, \
                    village, settlement, location, nom, nombre, nome";
const ALIASES: &str = "aliases, alias, #loc+alt, #loc+alias, alternate names, alternate name, alternative names, \
                       alternative name, alt names, alt name, other names, aka, also known as";
const KIND: &str = "kind, #loc+type, type, site type, place type, facility type, category";
const CODE: &str = "code, #loc+code, pcode, site code, place code, site id, id";

/// The columns that describe a place, in every format.
pub struct Columns {
    name: usize,
    aliases: Vec<usize>,
    kind: Option<usize>,
    code: Option<usize>,
    radius: Option<RadiusColumn>,
}

/// The columns under each of `wanted` in turn. A heading may end in a remark: "Latitude (WGS 84)".
pub fn candidates<'h>(header: &'h Header, wanted: &'h str) -> impl Iterator<Item = Vec<usize>> {
    let columns = move |name: &str| match name.starts_with('#') {
        true => Vec::from_iter(header.column(name)),
        false => {
            let heading = |at: usize| header.names[at].split(['(', '[']).next().unwrap_or_default();
            let fits = |&at: &usize| plain_name(heading(at).trim_end_matches(['*', ':', '.'])) == plain_name(name);
            (0..header.names.len()).filter(fits).collect()
        }
    };
    wanted.split(", ").map(columns).filter(|columns| !columns.is_empty())
}

/// The column under the first of `wanted` that the header has.
pub fn only_column(header: &Header, wanted: &str) -> Result<Option<usize>, ListFault> {
    match candidates(header, wanted).next().as_deref() {
        Some(&[first, second, ..]) => {
            Err(ListFault::DoubledColumn(header.names[first].clone(), header.names[second].clone()))
        }
        found => Ok(found.map(|columns| columns[0])),
    }
}

/// The header with some columns blanked.
fn without(header: &Header, is_left_out: impl Fn(usize) -> bool) -> Header {
    let kept = |headings: &[String]| {
        headings.iter().enumerate().map(|(at, heading)| if is_left_out(at) { "" } else { heading }.to_owned()).collect()
    };
    Header { names: kept(&header.names), tags: kept(&header.tags) }
}

impl Columns {
    /// `None` if no column has names.
    pub fn of(header: &Header) -> Result<Option<Columns>, ListFault> {
        let mut aliases: Vec<_> = candidates(header, ALIASES).flatten().collect();
        aliases.sort_unstable();
        aliases.dedup();
        let (kind, code) = (only_column(header, KIND)?, only_column(header, CODE)?);
        // "#loc" alone would also find "#loc+type", and so would a heading such as "Site" above that tag.
        let is_tagged_type =
            |at: usize| header.tags.get(at).is_some_and(|tag| plain_name(tag).split('+').any(|part| part == "type"));
        let is_no_name = |at: usize| aliases.contains(&at) || [kind, code].contains(&Some(at)) || is_tagged_type(at);
        let name = only_column(&without(header, is_no_name), NAME)?;
        Ok(name.map(|name| Columns { name, aliases, kind, code, radius: RadiusColumn::of(header) }))
    }

    pub fn name(&self, cells: &[String]) -> Result<String, ListFault> {
        Some(printable(&cells[self.name])).filter(|name| !name.is_empty()).ok_or(ListFault::NoName)
    }

    /// A radius that cannot be used goes to `warn`, and does not cost the place.
    pub fn place(
        &self,
        name: String,
        point: Point,
        cells: &[String],
        warn: impl FnOnce(ListFault),
    ) -> Result<OwnPlace, ListFault> {
        if point.lat() == 0.0 && point.lon() == 0.0 {
            return Err(ListFault::AtZero(name));
        }
        let filled = |at: usize| Some(cells[at].as_str()).filter(|cell| !is_blank(cell));
        let optional = |column: Option<usize>| column.and_then(filled).unwrap_or_default();
        let mut place = OwnPlace::new(&name, point)?.kind(optional(self.kind)).code(optional(self.code));
        match self.radius.and_then(|column| column.km(filled(column.at)?).transpose()) {
            Some(Ok(km)) => place = place.radius_km(km)?,
            Some(Err(fault)) => warn(fault.into()),
            None => {}
        }
        let aliases = self.aliases.iter().filter_map(|&at| filled(at)).flat_map(|list| {
            // Commas part aliases only where nothing else does, so "Camp 4, Block B; C4B" is two.
            let has_marks = list.contains([';', '|', '\n']);
            list.split(move |c| if has_marks { matches!(c, ';' | '|' | '\n') } else { c == ',' })
        });
        Ok(aliases.map(str::trim).filter(|alias| !is_blank(alias)).try_fold(place, OwnPlace::alias)?)
    }
}

pub fn is_blank(cell: &str) -> bool {
    ["", "-", "–", "—", "?", "n/a", "#n/a", "null", "none"].iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}
