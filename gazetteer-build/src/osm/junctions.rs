//! Streets and their pieces go in, and each street gets its junctions.
//!
//! They are found by shape, and not by shared nodes, so that bridges, roundabouts and dual carriageways count too.

use rayon::prelude::*;
use toposift_packs::Junction;
use toposift_packs::plane::{GridPoint, Plane, Vector, between, difference, length, nearest_on};

use super::pieces::PieceIndex;
use super::shapes::segments;
use super::streets::Street;

/// A street that ends this close to another meets it.
const NEAR_MISS_METRES: f64 = 35.0;
/// Simplifying moves a line this far from a node that it shared.
const TOUCH_METRES: f64 = 5.0;
/// Contacts of two streets that are this close together are one junction.
const ONE_JUNCTION_METRES: f64 = 150.0;
/// Two streets that touch more often run side by side.
const MOST_OF_A_PAIR: usize = 4;

#[derive(Clone, Copy, Debug)]
struct Contact {
    point: GridPoint,
    gap_metres: f64,
}

pub fn find(streets: &mut [Street], index: &PieceIndex) {
    streets.par_iter_mut().enumerate().for_each(|(number, street)| {
        let mut contacts: Vec<(u32, Contact)> = Vec::new();
        for piece in street.pieces.iter().map(|&piece| piece as usize) {
            for neighbour in index.tree.around(index.pieces.bounds(piece), NEAR_MISS_METRES) {
                // A road does not meet its own number.
                let others =
                    index.streets_of(neighbour).filter(|&other| index.streets_of(piece).all(|own| own != other));
                if index.streets_of(neighbour).all(|other| other as usize != number)
                    && others.clone().next().is_some()
                    && let Some(contact) = contact(index.pieces.line(piece), index.pieces.line(neighbour))
                {
                    contacts.extend(others.map(|other| (other, contact)));
                }
            }
        }
        contacts.sort_by(|a, b| {
            a.0.cmp(&b.0).then(a.1.gap_metres.total_cmp(&b.1.gap_metres)).then(a.1.point.cmp(&b.1.point))
        });
        street.junctions = contacts.chunk_by(|a, b| a.0 == b.0).flat_map(junctions_of_pair).collect();
        street.junctions.shrink_to_fit();
    });
}

/// `contacts` are all with one other street, the closest first.
fn junctions_of_pair(contacts: &[(u32, Contact)]) -> Vec<Junction> {
    let (other, mut left) = (contacts[0].0, Vec::from_iter(contacts.iter().map(|&(_, contact)| contact)));
    let mut junctions: Vec<Junction> = Vec::new();
    while let Some(&closest) = left.first().filter(|_| junctions.len() < MOST_OF_A_PAIR) {
        let plane = Plane::at(closest.point);
        let together = left.extract_if(.., |contact| plane.metres_to(contact.point) <= ONE_JUNCTION_METRES);
        let as_close = together.filter(|contact| contact.gap_metres <= closest.gap_metres + TOUCH_METRES);
        let vectors: Vec<Vector> = as_close.map(|contact| plane.vector(contact.point)).collect();
        let middle = [0, 1].map(|axis| vectors.iter().map(|vector| vector[axis]).sum::<f64>() / vectors.len() as f64);
        let spread = vectors.iter().map(|&vector| length(difference(vector, middle))).fold(0.0, f64::max);
        junctions.push(Junction { other, point: plane.point(middle), radius_metres: spread + closest.gap_metres });
    }
    junctions
}

/// Where two lines cross, touch or, at an end of either, nearly touch.
fn contact(own: &[GridPoint], other: &[GridPoint]) -> Option<Contact> {
    let plane = Plane::at(own[0]);
    let vectors = |line| segments(line).map(|ends| ends.map(|end| plane.vector(end)));
    if let Some(point) = vectors(own).find_map(|own| vectors(other).find_map(|other| crossing(own, other))) {
        return Some(Contact { point: plane.point(point), gap_metres: 0.0 });
    }
    let approaches = [(own, other), (other, own)].into_iter().flat_map(|(from, to)| {
        from.iter().enumerate().flat_map(move |(at, &vertex)| {
            let reach = if at == 0 || at + 1 == from.len() { NEAR_MISS_METRES } else { TOUCH_METRES };
            let vertex = plane.vector(vertex);
            let feet = vectors(to).map(move |segment| nearest_on(segment, vertex));
            feet.map(move |foot| (foot, length(difference(foot, vertex)))).filter(move |&(_, metres)| metres <= reach)
        })
    });
    let (foot, gap_metres) = approaches.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(Contact { point: plane.point(foot), gap_metres })
}

fn crossing([from, to]: [Vector; 2], [other_from, other_to]: [Vector; 2]) -> Option<Vector> {
    let cross = |a: Vector, b: Vector| a[0] * b[1] - a[1] * b[0];
    let (along, other_along, apart) =
        (difference(to, from), difference(other_to, other_from), difference(other_from, from));
    // Parallel segments give shares that are no numbers, which no range holds.
    let [share, other_share] =
        [other_along, along].map(|direction| cross(apart, direction) / cross(along, other_along));
    [share, other_share].iter().all(|share| (0.0..=1.0).contains(share)).then(|| between(from, to, share))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_meet_where_they_cross_or_one_ends_beside_the_other() {
        let met = |other: &[(i32, i32)]| {
            let [own, other] = [&[(0, 0), (0, 200)], other]
                .map(|line| Vec::from_iter(line.iter().map(|&(lat, lon)| GridPoint { lat, lon })));
            contact(&own, &other).map(|contact| (contact.point.lat, contact.point.lon, contact.gap_metres.round()))
        };
        assert_eq!(met(&[(-50, 80), (50, 80)]), Some((0, 80, 0.0)));
        assert_eq!(met(&[(18, 80), (90, 80)]), Some((0, 80, 20.0)));
        assert_eq!(met(&[(40, 80), (90, 80)]), None);
        assert_eq!(met(&[(90, 60), (18, 100), (90, 140)]), None);
    }
}
