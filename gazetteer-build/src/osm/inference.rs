//! Where a city numbers parallel streets alike, the mapped houses of some go in, and numbers for the others come out.
//!
//! At points along a street, a line is fitted to the numbers of the houses on parallel streets, against how far along
//! each is. The number there is kept only if several streets agree, which they do not where there is no such plan.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;
use toposift_packs::House;
use toposift_packs::plane::{GridPoint, Plane, Vector, between, difference, dot, length, nearest_on};

use super::shapes::{Bounds, BoundsIndex, segments};
use super::streets::{Label, Street};

/// Between the points that get a number, and between the houses of a street that serve as evidence.
const SAMPLE_METRES: f64 = 200.0;
const EVIDENCE_METRES: f64 = 60.0;
/// The search widens until it has enough houses.
const REACHES_METRES: [f64; 3] = [600.0, 1500.0, 4000.0];
const ENOUGH_HOUSES: usize = 60;
/// The cosine of 16°.
const LEAST_PARALLEL: f64 = 0.96;
/// A house counts half at this distance along the street, and at this one across.
const HALVED_ALONG_METRES: f64 = 300.0;
const HALVED_ACROSS_METRES: f64 = 1500.0;
const OWN_STREET_WEIGHT: f64 = 3.0;
/// Lines are tried through each pair of so many of the weightiest houses.
const TRIED_HOUSES: usize = 14;
const LEAST_BASE_METRES: f64 = 150.0;
const METRES_A_NUMBER: std::ops::RangeInclusive<f64> = 0.2..=30.0;
/// A house agrees with a line that puts its number this close to it.
const AGREEMENT_METRES: f64 = 120.0;
const LEAST_STREETS: usize = 3;
const LEAST_SHARE: f64 = 0.5;

/// A mapped house, with the run of its street.
struct Evidence {
    street: usize,
    number: f64,
    point: GridPoint,
    heading: Vector,
    /// The direction in its street's name. East and West count from their border, each its own way.
    direction: u8,
    is_hyphenated: bool,
}

/// A house as one point of a street sees it.
#[derive(Clone, Copy)]
struct Observation {
    street: usize,
    number: f64,
    metres_along: f64,
    weight: f64,
    is_own: bool,
    is_hyphenated: bool,
}

#[derive(Debug)]
struct Estimate {
    number: f64,
    doubt_metres: f64,
    is_hyphenated: bool,
}

pub fn add_numbers(streets: &mut [Street]) -> Result<()> {
    let evidence: Vec<Evidence> =
        streets.par_iter().enumerate().flat_map_iter(|(number, street)| evidence_of(number, street)).collect();
    if evidence.is_empty() {
        return Ok(());
    }
    let index = BoundsIndex::new(evidence.iter().map(|house| Bounds::at(house.point)))?;
    streets.par_iter_mut().enumerate().filter(|(_, street)| !street.is_road_number).for_each(|(number, street)| {
        let (direction, has_own) = (direction_of(street), !street.houses.is_empty());
        let mut inferred = Vec::new();
        for (point, heading) in samples(street) {
            let estimate = estimate(&observations(&evidence, &index, (number, direction), point, heading));
            inferred.extend(
                estimate
                    .filter(|estimate| !has_own || estimate.is_hyphenated == street.is_hyphenated)
                    .map(|estimate| (point, estimate)),
            );
        }
        street.is_hyphenated |=
            inferred.iter().filter(|(_, estimate)| estimate.is_hyphenated).count() * 2 > inferred.len();
        let house = |(point, estimate): (_, Estimate)| House {
            number: estimate.number.round() as u32,
            point,
            doubt_metres: estimate.doubt_metres,
        };
        street.houses.extend(inferred.into_iter().map(house));
        street.houses.sort_by_key(|house| house.number);
        street.houses.dedup_by_key(|house| house.number);
        street.houses.shrink_to_fit();
    });
    Ok(())
}

fn direction_of(street: &Street) -> u8 {
    Label::of(&street.name).map_or(0, |label| label.affixes.direction)
}

fn unit(vector: Vector) -> Vector {
    vector.map(|part| part / length(vector).max(f64::MIN_POSITIVE))
}

fn evidence_of(number: usize, street: &Street) -> Vec<Evidence> {
    let mut evidence: Vec<Evidence> = Vec::new();
    let direction = if street.houses.is_empty() { 0 } else { direction_of(street) };
    for house in street.houses.iter().filter(|house| house.is_mapped()) {
        let plane = Plane::at(house.point);
        if evidence.last().is_some_and(|last| plane.metres_to(last.point) < EVIDENCE_METRES) {
            continue;
        }
        let vectors = street.segments().map(|ends| ends.map(|end| plane.vector(end)));
        let gap = |segment: &[Vector; 2]| length(nearest_on(*segment, [0.0; 2]));
        evidence.extend(vectors.min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|[from, to]| Evidence {
            street: number,
            number: house.number.into(),
            point: house.point,
            heading: unit(difference(to, from)),
            direction,
            is_hyphenated: street.is_hyphenated,
        }));
    }
    evidence
}

/// Points along a street and at its ends, each with its heading there, but none beside a house or another point.
fn samples(street: &Street) -> Vec<(GridPoint, Vector)> {
    let plane = Plane::at(street.point);
    let cell = |vector: Vector| vector.map(|metres| (metres / (SAMPLE_METRES / 2.0)).floor() as i32);
    let mut taken: BTreeSet<[i32; 2]> = street.houses.iter().map(|house| cell(plane.vector(house.point))).collect();
    let mut samples = Vec::new();
    for line in &street.lines {
        let mut metres_to_next = 0.0;
        let mut on_line = Vec::new();
        for (at, [from, to]) in segments(line).map(|ends| ends.map(|end| plane.vector(end))).enumerate() {
            let (metres, heading) = (length(difference(to, from)), unit(difference(to, from)));
            while metres_to_next < metres {
                on_line.push((between(from, to, metres_to_next / metres), heading));
                metres_to_next += SAMPLE_METRES;
            }
            metres_to_next -= metres;
            on_line.extend((at + 2 == line.len()).then_some((to, heading)));
        }
        samples.extend(on_line.into_iter().filter(|&(vector, _)| taken.insert(cell(vector))));
    }
    samples.into_iter().map(|(vector, heading)| (plane.point(vector), heading)).collect()
}

/// The weightiest houses on streets that are parallel to `heading`, the weightiest first.
fn observations(
    evidence: &[Evidence],
    index: &BoundsIndex,
    (street, direction): (usize, u8),
    point: GridPoint,
    heading: Vector,
) -> Vec<Observation> {
    let plane = Plane::at(point);
    let observe = |house: &Evidence| {
        let is_alike = dot(house.heading, heading).abs() >= LEAST_PARALLEL
            && (direction == 0 || house.direction == 0 || direction == house.direction);
        let offset = Some(plane.vector(house.point)).filter(|_| is_alike)?;
        let (metres_along, metres_across) = (dot(offset, heading), dot(offset, [heading[1], -heading[0]]));
        let damping = (1.0 + (metres_along / HALVED_ALONG_METRES).powi(2))
            * (1.0 + (metres_across / HALVED_ACROSS_METRES).powi(2));
        let weight = if house.street == street { OWN_STREET_WEIGHT } else { 1.0 } / damping;
        Some(Observation {
            street: house.street,
            number: house.number,
            metres_along,
            weight,
            is_own: house.street == street,
            is_hyphenated: house.is_hyphenated,
        })
    };
    let mut found = Vec::new();
    for reach in REACHES_METRES {
        found = index.around(Bounds::at(point), reach).into_iter().filter_map(|at| observe(&evidence[at])).collect();
        if found.len() >= ENOUGH_HOUSES {
            break;
        }
    }
    found.sort_unstable_by(|a, b| b.weight.total_cmp(&a.weight).then(a.number.total_cmp(&b.number)));
    found.truncate(ENOUGH_HOUSES);
    found
}

/// The number at zero metres along, by the line through two houses that most others agree with.
fn estimate(observations: &[Observation]) -> Option<Estimate> {
    let step = observations.len().div_ceil(2 * TRIED_HOUSES).max(1);
    // The weightiest may all be abreast, and give no slope among themselves.
    let (near, far) = (observations.iter().take(TRIED_HOUSES / 2), observations.iter().step_by(step));
    let lines = near.flat_map(|a| far.clone().map(move |b| (a, b))).filter_map(|(a, b)| {
        let metres = b.metres_along - a.metres_along;
        let pace = metres / (b.number - a.number);
        (metres.abs() >= LEAST_BASE_METRES && METRES_A_NUMBER.contains(&pace.abs()))
            .then(|| (a.number - a.metres_along / pace, pace))
    });
    let miss = |house: &Observation, (number, pace): (f64, f64)| (house.number - number) * pace - house.metres_along;
    let support = |line| -> f64 {
        observations
            .iter()
            .map(|house| house.weight * (1.0 - (miss(house, line) / AGREEMENT_METRES).powi(2)).max(0.0))
            .sum()
    };
    let (line, _) = lines.map(|line| (line, support(line))).max_by(|a, b| a.1.total_cmp(&b.1))?;

    let agreeing: Vec<_> = observations.iter().filter(|house| miss(house, line).abs() <= AGREEMENT_METRES).collect();
    let weight: f64 = agreeing.iter().map(|house| house.weight).sum();
    let share = weight / observations.iter().map(|house| house.weight).sum::<f64>();
    let mean = |value: &dyn Fn(&Observation) -> f64| {
        agreeing.iter().map(|house| house.weight * value(house)).sum::<f64>() / weight
    };
    let number = line.0 + mean(&|house| miss(house, line)) / line.1;
    // A street that goes its own way is known better from its own houses.
    let own_count = observations.iter().filter(|house| house.is_own).count();
    if 2 * agreeing.iter().filter(|house| house.is_own).count() < own_count {
        return None;
    }
    let streets: BTreeSet<_> = agreeing.iter().map(|house| house.street).collect();
    (streets.len() >= LEAST_STREETS && share >= LEAST_SHARE && number >= -AGREEMENT_METRES / line.1.abs()).then(|| {
        Estimate {
            number: number.max(0.0),
            doubt_metres: (40.0 + mean(&|house| miss(house, line).abs() + 0.15 * house.metres_along.abs())) / share,
            is_hyphenated: mean(&|house| f64::from(u8::from(house.is_hyphenated))) > 0.5,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Four houses on each of six streets, whose numbers start at `start(street)` and rise by one in two metres.
    fn estimated(start: impl Fn(usize) -> f64) -> Option<f64> {
        let house = |at: usize| {
            let (street, metres_along) = (at % 6, at as f64 * 40.0 - 450.0);
            Observation {
                street,
                number: start(street) + metres_along / 2.0,
                metres_along,
                weight: 1.0,
                is_own: false,
                is_hyphenated: false,
            }
        };
        estimate(&Vec::from_iter((0..24).map(house))).map(|estimate| estimate.number.round())
    }

    #[test]
    fn a_number_is_inferred_only_where_most_streets_agree() {
        assert_eq!(estimated(|_| 1200.0), Some(1200.0));
        assert_eq!(estimated(|street| if street == 2 { 7000.0 } else { 1200.0 }), Some(1200.0));
        assert_eq!(estimated(|street| [300.0, 2900.0, 800.0, 5100.0, 1500.0, 3900.0][street]), None);
    }
}
