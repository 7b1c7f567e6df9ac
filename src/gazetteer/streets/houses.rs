//! A street's known houses and a number go in, and the place of that number comes out, with how far off it may be.

use crate::geo::plane::{GridPoint, Plane, between, length};

/// From a building's point to its far wall, or across the street from its door.
pub const BUILDING_METRES: f64 = 100.0;
/// Two houses this close together are on one block, so the other side of the street can add nothing.
const BLOCK_METRES: f64 = 190.0;
/// How much street a number takes, where fewer than two houses show it.
const USUAL_METRES_A_NUMBER: f64 = 4.0;
/// The run of numbers past the last house is judged from a house at least this many numbers before it.
const LEAST_BASE_NUMBERS: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct House {
    pub number: u32,
    pub point: GridPoint,
    /// Zero if the map has it, and else how far off the inference may be.
    pub doubt_metres: f64,
}

impl House {
    pub fn is_mapped(&self) -> bool {
        self.doubt_metres == 0.0
    }
}

/// How a number was placed, surest first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    Mapped,
    Between,
    /// Past the first or the last house, by about this many metres.
    Beyond(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub point: GridPoint,
    pub radius_metres: f64,
    pub placement: Placement,
}

/// The nearest houses below and above a number.
#[derive(Clone, Copy, Default)]
struct Bracket {
    below: Option<House>,
    above: Option<House>,
}

impl Bracket {
    fn offer(&mut self, house: House, number: u32) {
        if house.number <= number {
            self.below = Some(house);
        } else {
            self.above = self.above.or(Some(house));
        }
    }

    fn interpolate(self, number: u32) -> Option<Placed> {
        let (below, above) = self.below.zip(self.above)?;
        let plane = Plane::at(below.point);
        let (span, share) =
            (plane.vector(above.point), f64::from(number - below.number) / f64::from(above.number - below.number));
        // Blocks differ in length, so the doubt is greatest half-way.
        let from_spacing = length(span) * (0.1 + share.min(1.0 - share)) * 0.6;
        let from_houses = below.doubt_metres + (above.doubt_metres - below.doubt_metres) * share;
        Some(Placed {
            point: plane.point(between([0.0; 2], span, share)),
            radius_metres: BUILDING_METRES + from_spacing.hypot(from_houses),
            placement: Placement::Between,
        })
    }
}

/// `houses` are in order of number. `None` if there are none.
pub fn place(houses: impl Iterator<Item = House> + Clone, number: u32) -> Option<Placed> {
    let (mut own_side, mut either_side) = (Bracket::default(), Bracket::default());
    for house in houses.clone() {
        if house.number == number && house.is_mapped() {
            return Some(Placed { point: house.point, radius_metres: BUILDING_METRES, placement: Placement::Mapped });
        }
        either_side.offer(house, number);
        if house.number % 2 == number % 2 || !house.is_mapped() {
            own_side.offer(house, number);
        }
        if own_side.above.is_some() {
            break;
        }
    }
    // In many countries the two sides are numbered at their own pace.
    let on_own_side = own_side.interpolate(number).filter(|placed| placed.radius_metres <= BLOCK_METRES);
    on_own_side.or_else(|| either_side.interpolate(number)).or_else(|| extrapolate(houses, either_side, number))
}

fn extrapolate(houses: impl Iterator<Item = House>, bracket: Bracket, number: u32) -> Option<Placed> {
    let last = bracket.below.or(bracket.above)?;
    let numbers_to = |house: &House| house.number.abs_diff(last.number);
    let base = houses.filter(|house| numbers_to(house) >= LEAST_BASE_NUMBERS).min_by_key(numbers_to);
    let (plane, numbers_past) = (Plane::at(last.point), f64::from(number.abs_diff(last.number)));
    let Some(base) = base else {
        let metres = numbers_past * USUAL_METRES_A_NUMBER;
        let radius_metres = BUILDING_METRES + last.doubt_metres + metres;
        return Some(Placed { point: last.point, radius_metres, placement: Placement::Beyond(metres) });
    };
    let onward = between([0.0; 2], plane.vector(base.point), -numbers_past / f64::from(numbers_to(&base)));
    Some(Placed {
        point: plane.point(onward),
        radius_metres: BUILDING_METRES + last.doubt_metres + length(onward) / 2.0,
        placement: Placement::Beyond(length(onward)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The latitude in steps, the radius and the placement of `number`, among houses on a meridian.
    fn placed(houses: &[(u32, i32)], number: u32) -> Option<(i32, f64, Placement)> {
        let houses =
            houses.iter().map(|&(number, lat)| House { number, point: GridPoint { lat, lon: 0 }, doubt_metres: 0.0 });
        place(houses, number).map(|placed| (placed.point.lat, placed.radius_metres, placed.placement))
    }

    #[test]
    fn a_number_is_less_sure_the_further_it_is_from_a_mapped_one() {
        let houses = [(100, 0), (200, 100), (1000, 900)];
        let [mapped, close, far, beyond] = [200, 150, 600, 1600].map(|number| placed(&houses, number).unwrap());
        assert_eq!([mapped.0, close.0, far.0, beyond.0], [100, 50, 500, 1500]);
        assert!(mapped.1 < close.1 && close.1 < far.1 && far.1 < beyond.1);
        assert_eq!([mapped.2, close.2], [Placement::Mapped, Placement::Between]);
        assert!(matches!(beyond.2, Placement::Beyond(_)));
        assert_eq!(placed(&[], 5), None);
    }

    #[test]
    fn each_side_of_the_street_keeps_its_own_pace() {
        assert_eq!(placed(&[(10, 0), (13, 400), (17, 450), (20, 50)], 16).unwrap().0, 30);
    }
}
