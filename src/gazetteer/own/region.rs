//! The towns around a point go in, and the country and divisions that it lies in come out, as far as they are plain.
//!
//! Packs have no boundaries, so a border is only known to run somewhere between two towns.

use crate::gazetteer::Region;

/// For the country and each level of division: how far the nearest town may be.
const MOST_KM: [f32; 3] = [40.0, 30.0, 15.0];
/// Towns farther than this have no say.
pub const REACH_KM: f32 = clearance_km(MOST_KM[0]);

/// How far the towns of any other area must be.
const fn clearance_km(nearest_km: f32) -> f32 {
    2.0 * nearest_km + 1.0
}

/// `neighbours` are distances in kilometres and regions, nearest first.
pub fn region_among(neighbours: &[(f32, Region)]) -> Region {
    let Some(&(nearest_km, nearest)) = neighbours.first() else { return Region::default() };
    let is_plain = |&level: &usize| {
        let mut close = neighbours.iter().take_while(|(km, _)| *km < clearance_km(nearest_km));
        let is_elsewhere = |other: Region| {
            // A town that lacks the division's code does not speak against it.
            let has_level = [true, other.admin1 != 0, other.admin2 != 0][level];
            has_level && usize::from(nearest.shared_levels(other)) <= level
        };
        nearest_km <= MOST_KM[level] && !close.any(|&(_, other)| is_elsewhere(other))
    };
    [Region::default(), nearest.of_country(), nearest.of_admin1(), nearest][(0..3).take_while(is_plain).count()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_left_out_where_its_border_may_be_near_or_every_town_is_far() {
        let here = Region::new("KE", "02", "11");
        let [district, province, country] =
            [("KE", "02", "12"), ("KE", "03", "11"), ("UG", "02", "11")].map(|(a, b, c)| Region::new(a, b, c));
        for (neighbours, expected) in [
            (&[(2.0, here), (9.0, country)][..], here),
            (&[(2.0, here), (3.0, here.of_country())], here),
            (&[(2.0, here), (3.0, district)], here.of_admin1()),
            (&[(2.0, here), (2.5, here), (3.0, province)], here.of_country()),
            (&[(2.0, here), (3.0, country)], Region::default()),
            (&[(20.0, here)], here.of_admin1()),
            (&[(35.0, here)], here.of_country()),
            (&[(60.0, here)], Region::default()),
            (&[], Region::default()),
        ] {
            assert_eq!(region_among(neighbours), expected, "{neighbours:?}");
        }
    }
}
