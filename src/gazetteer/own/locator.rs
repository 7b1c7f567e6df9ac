//! Tells which of the gazetteer's divisions a bare point lies in, by the towns around it.

use super::region::{REACH_KM, region_among};
use super::towns::Towns;
use crate::gazetteer::Gazetteer;
use crate::geo::{EARTH_RADIUS_KM, Point};

pub struct Locator<'g> {
    gazetteer: &'g Gazetteer,
    towns: Towns,
}

#[cfg_attr(not(feature = "cli"), allow(dead_code))]
impl<'g> Locator<'g> {
    /// It indexes every town, so keep it for many points.
    pub fn new(gazetteer: &'g Gazetteer) -> Self {
        let anywhere = [Point { lat: 0.0, lon: 0.0 }].into_iter();
        Locator { gazetteer, towns: Towns::around(gazetteer, anywhere, 4.0 * EARTH_RADIUS_KM as f32) }
    }

    /// Its country's code and the names of its two divisions, as far as the towns agree.
    pub fn divisions_at(&self, point: Point) -> (Option<String>, Option<&'g str>, Option<&'g str>) {
        let region = region_among(&self.towns.nearest(point, REACH_KM));
        let (admin1, admin2) = self.gazetteer.division_names(region);
        ((region.country != [0; 2]).then(|| String::from_utf8_lossy(&region.country).into()), admin1, admin2)
    }
}
