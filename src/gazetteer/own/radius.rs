//! What is known of an own place that has no radius goes in, and a likely one comes out.

use crate::geo::Point;
use crate::language::is_any;
use crate::text::{Key, fold_letters};

/// The smallest come first, since a "district hospital" is a hospital.
const KM_BY_KIND: [(f32, &str); 8] = [
    (
        0.2,
        "building house school clinic hospital pharmacy shelter church mosque temple office warehouse station post \
         centre center facility market bridge well borehole checkpoint tower ecole clinique hopital eglise abri pont \
         escuela clinica albergue refugio iglesia puente escola abrigo igreja ponte",
    ),
    (0.5, "block street farm bloc rue calle rua"),
    (1.0, "camp hamlet neighbourhood neighborhood quarter park hameau quartier campamento barrio bairro acampamento"),
    (1.5, "village settlement locality suburb airport localite aldea pueblo localidad aldeia"),
    (3.0, "town ward bourg vila"),
    (10.0, "city municipality commune township subdistrict ville ciudad municipio cidade"),
    (30.0, "district county arrondissement distrito"),
    (120.0, "province state region governorate provincia estado"),
];
/// A place of no known kind is taken for a site where a town is at hand, and for a village where none is.
const SITE_KM: f32 = 0.5;
const VILLAGE_KM: f32 = 1.5;
/// Half the diagonal of a square degree, at most.
const HALF_A_DEGREE_KM: f32 = 80.0;

/// `nearest_town_km` is absent where no town is near.
pub fn likely_km(kind: &str, point: Point, nearest_town_km: Option<f32>) -> f32 {
    let by_surroundings = || nearest_town_km.map_or(VILLAGE_KM, |km| (km / 2.0).clamp(SITE_KM, VILLAGE_KM));
    of_kind(kind).unwrap_or_else(by_surroundings).max(of_rounding(point))
}

fn of_kind(kind: &str) -> Option<f32> {
    let size_of_word = |word| {
        let mut key = Key::new();
        fold_letters(word, &mut key)?;
        KM_BY_KIND.iter().position(|(_, words)| is_any(&key, *words))
    };
    let smallest = kind.split(|c: char| !c.is_alphabetic()).filter_map(size_of_word).min()?;
    Some(KM_BY_KIND[smallest].0)
}

/// How far off a point may be if both its degrees were rounded to two decimals or fewer.
fn of_rounding(point: Point) -> f32 {
    let is_rounded =
        |&steps: &f64| [point.lat, point.lon].iter().all(|part| (part * steps - (part * steps).round()).abs() < 1e-6);
    [1.0, 10.0, 100.0].into_iter().find(is_rounded).map_or(0.0, |steps| HALF_A_DEGREE_KM / steps as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SURVEYED: Point = Point { lat: 21.2065, lon: 92.1392 };

    #[test]
    fn the_smallest_word_of_a_kind_counts_and_else_the_nearest_town() {
        let kinds = ["District Hospital", "École", "IDP_camp", "district", "campus", ""];
        assert_eq!(kinds.map(|kind| likely_km(kind, SURVEYED, Some(1.4))), [0.2, 0.2, 1.0, 30.0, 0.7, 0.7]);
        assert_eq!([Some(0.1), Some(9.0), None].map(|town| likely_km("", SURVEYED, town)), [0.5, 1.5, 1.5]);
    }

    #[test]
    fn a_rounded_point_is_no_surer_than_its_digits() {
        let points =
            [(-12.0, 70.0), (-12.3, 70.0), (-12.3, 70.07), (-12.0, 70.125)].map(|(lat, lon)| Point { lat, lon });
        assert_eq!(points.map(|point| likely_km("school", point, None)), [80.0, 8.0, 0.8, 0.2]);
    }
}
