//! A point goes in, and the nearest streets come out, with the nearest junction and the nearest mapped address.

use super::{Site, SiteKind, Street};
use crate::gazetteer::Gazetteer;
use crate::geo::Point;
use crate::geo::plane::{GridPoint, Plane};
use crate::language::streets::{HouseNumber, WrittenNumber};

/// A street further off than this says nothing of where a point is.
const REACH_METRES: f64 = 5000.0;
/// The nearest junction or address is sought on this many of the nearest streets.
const SEARCHED_STREETS: usize = 16;

impl Gazetteer {
    /// Up to `count` streets, each at its nearest point, and one junction and one address. They are in no order.
    pub fn sites_near(&self, point: Point, count: usize) -> Vec<Site> {
        let here = GridPoint::of(point);
        let plane = Plane::at(here);
        let mut streets: Vec<(f64, Site, Street)> = Vec::new();
        for (layer, pack) in self.street_layers() {
            let may_be_near = |&index: &u32| {
                pack.record(index)
                    .is_some_and(|record| plane.metres_to(record.point) - record.radius_metres() <= REACH_METRES)
            };
            for street in (0..pack.count()).filter(may_be_near).filter_map(|index| pack.street(index)) {
                let (point, metres) = street.nearest_to(here);
                streets
                    .extend((metres <= REACH_METRES).then(|| (metres, Site { point, ..street.site(layer) }, street)));
            }
        }
        streets.sort_by(|a, b| a.0.total_cmp(&b.0));
        let searched = || streets.iter().take(SEARCHED_STREETS).map(|(_, site, street)| (site.layer, street));
        let nearer = |a: &Site, b: &Site| plane.metres_to(a.point).total_cmp(&plane.metres_to(b.point));
        let junctions = searched()
            .flat_map(|(layer, street)| street.junctions().map(move |junction| street.junction_site(layer, junction)));
        let addresses = searched().flat_map(|(layer, street)| {
            let house = street.houses().filter(|house| house.is_mapped());
            let house = house.min_by(|a, b| plane.metres_to(a.point).total_cmp(&plane.metres_to(b.point)))?;
            let spelling = match street.details.is_hyphenated {
                true => HouseNumber::new(format_args!("{}-{:02}", house.number / 100, house.number % 100)),
                false => HouseNumber::new(house.number),
            };
            Some(Site { point: house.point, ..street.address_site(layer, WrittenNumber::of(house.number), spelling).0 })
        });
        // From its nearest point, a street reaches further than from its middle.
        let whole_streets = streets.iter().take(count).map(|(_, site, street)| Site {
            kind: SiteKind::Street,
            radius_metres: site.radius_metres + Plane::at(site.point).metres_to(street.record.point) as f32,
            ..*site
        });
        whole_streets.chain(junctions.min_by(nearer)).chain(addresses.min_by(nearer)).collect()
    }
}
