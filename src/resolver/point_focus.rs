//! Decides whether a text is about a street or a point that it spells out, and not the place that it names most.

use crate::gazetteer::streets::Site;
use crate::gazetteer::{Entry, Gazetteer, Place};
use crate::geo::Point;

/// Coordinates further apart than this are several sites, of which none is the subject.
const ONE_SITE_KM: f64 = 50.0;
/// A coordinate this far outside the place that a text names is still what the text says of that place.
const NEARBY_KM: f64 = 100.0;
/// A text with no more literal names than this is a message, whose names are the setting of its point.
const FEW_NAMES: u32 = 4;
/// A street this far outside a town may still be called the town's.
const OUTSKIRTS_KM: f64 = 5.0;
const MAX_OFFSETS: usize = 8;

#[derive(Default)]
pub struct PointFocus {
    first_coordinate: Option<Place<'static>>,
    has_several_sites: bool,
    /// The first few, each with its anchor.
    offsets: heapless::Vec<(Entry, Place<'static>), MAX_OFFSETS>,
    finest_site: Option<WeighedSite>,
    names: u32,
}

#[derive(Clone, Copy)]
struct WeighedSite {
    site: Site,
    /// The point of the offset that starts from it.
    displaced: Option<Place<'static>>,
    /// Its radius, widened by any doubt that it is where the text happened.
    vagueness_km: f32,
}

impl PointFocus {
    pub fn add_name(&mut self) {
        self.names = self.names.saturating_add(1);
    }

    pub fn add_offset(&mut self, anchor: &Entry, place: Place<'static>) {
        let _cut = self.offsets.push((*anchor, place));
    }

    /// `weight` is from 0 to 1. A later site must be much finer to win.
    pub fn add_site(&mut self, site: Site, displaced: Option<Place<'static>>, weight: f32) {
        let vagueness_km = displaced.map_or(site.radius_metres / 1000.0, |place| place.radius_km) / weight.powi(2);
        if self.finest_site.is_none_or(|finest| 2.0 * vagueness_km < finest.vagueness_km) {
            self.finest_site = Some(WeighedSite { site, displaced, vagueness_km });
        }
    }

    pub fn add_coordinate(&mut self, place: Place<'static>) {
        let first: Point = self.first_coordinate.get_or_insert(place).point;
        self.has_several_sites |= first.distance_km(place.point) > ONE_SITE_KM;
    }

    /// `named` is the focus among the names alone.
    pub fn best<'e>(&self, named: Option<&Entry>, gazetteer: &'e Gazetteer) -> Option<Place<'e>> {
        let site = self.finest_site.map(|finest| {
            (finest.displaced.unwrap_or_else(|| gazetteer.place_of_site(&finest.site)), finest.vagueness_km)
        });
        let Some(named) = named else { return self.first_coordinate.or(site.map(|(site, _)| site)) };
        let (place, is_message) = (gazetteer.place(named), self.names <= FEW_NAMES);
        let site = site.filter(|(site, vagueness_km)| {
            let is_inside =
                site.point.distance_km(place.point) <= f64::from(place.radius_km + site.radius_km) + OUTSKIRTS_KM;
            (is_inside || is_message) && (*vagueness_km <= place.radius_km || !is_inside)
        });
        let coordinate = self.first_coordinate.filter(|written| {
            let is_near = written.point.distance_km(place.point) <= f64::from(place.radius_km) + NEARBY_KM;
            !self.has_several_sites && (is_near || is_message)
        });
        let offset = self
            .offsets
            .iter()
            .find(|(anchor, _)| anchor.identity() == named.identity() || is_message && named.contains(anchor));
        coordinate.or(site.map(|(site, _)| site)).or(offset.map(|&(_, displaced)| displaced)).or(Some(place))
    }
}
