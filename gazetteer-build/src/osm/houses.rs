//! Addresses go in, each with the name of its street, and the streets that they stand on get their house numbers.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rayon::prelude::*;
use toposift_packs::House;
use toposift_packs::plane::{GridPoint, Plane};
use toposift_packs::street_words::WrittenNumber;

use super::pieces::{PieceIndex, Pieces};
use super::shapes::{Bounds, segments};
use super::streets::{self, Label, Street};
use super::tags::Naming;

/// How far a house may stand from its street. Most are found within the first, which is much quicker.
const REACHES_METRES: [f64; 2] = [60.0, 400.0];
/// The doors and shops of one building share its number.
const ONE_BUILDING_METRES: f64 = 150.0;

struct Address {
    /// The index of its street's name.
    name: u32,
    number: WrittenNumber,
    point: GridPoint,
}

#[derive(Default)]
pub struct Addresses {
    all: Vec<Address>,
    names: Vec<(String, Label)>,
    indexes_of_names: HashMap<String, u32>,
}

impl Addresses {
    /// The index of a street's name, unless it has no letter or digit.
    pub fn street_named(&mut self, name: &str) -> Option<u32> {
        if !self.indexes_of_names.contains_key(name) {
            self.names.push((name.into(), Label::of(name)?));
            self.indexes_of_names.insert(name.into(), self.names.len() as u32 - 1);
        }
        self.indexes_of_names.get(name).copied()
    }

    pub fn add(&mut self, name: u32, number: WrittenNumber, point: GridPoint) {
        self.all.push(Address { name, number, point });
    }
}

/// Gives streets of their own to the addresses whose street the map lacks, such as a plaza's.
pub fn attach(streets: &mut [Street], index: &PieceIndex, addresses: Addresses) -> Result<Vec<Street>> {
    let labels: Vec<Vec<Label>> =
        streets.par_iter().map(|street| street.names().filter_map(Label::of).collect()).collect();
    let street_of = |address: &Address| {
        let wanted = &addresses.names[address.name as usize].1;
        REACHES_METRES.iter().find_map(|&reach| nearest_street(index, &labels, wanted, address.point, reach))
    };
    let mut placed: Vec<(Option<u32>, &Address)> =
        addresses.all.par_iter().map(|address| (street_of(address), address)).collect();
    placed.sort_by_key(|&(street, _)| street);
    let mut homeless = Vec::new();
    for neighbours in placed.chunk_by(|a, b| a.0 == b.0) {
        let of_street = neighbours.iter().map(|&(_, address)| address).collect();
        match neighbours[0].0 {
            Some(street) => set_houses(&mut streets[street as usize], of_street),
            None => homeless = of_street,
        }
    }

    let mut points = Pieces::default();
    for address in &homeless {
        let naming =
            points.naming(Naming { main: addresses.names[address.name as usize].0.clone(), ..Naming::default() });
        points.add(0, naming, &[Some(address.point); 2]);
    }
    let mut made = streets::join(&points)?;
    for street in &mut made {
        let of_street = street.pieces.iter().map(|&piece| homeless[piece as usize]).collect();
        set_houses(street, of_street);
    }
    Ok(made)
}

/// An address may leave out the kind or the direction of its street, but not give another.
fn nearest_street(
    index: &PieceIndex,
    labels: &[Vec<Label>],
    wanted: &Label,
    point: GridPoint,
    reach: f64,
) -> Option<u32> {
    let agree = |a: u16, b: u16| a == b || a == 0 || b == 0;
    let fits = |label: &Label| {
        label.key == wanted.key
            && agree(label.affixes.kind, wanted.affixes.kind)
            && agree(label.affixes.direction.into(), wanted.affixes.direction.into())
    };
    let plane = Plane::at(point);
    let candidates = index.tree.around(Bounds::at(point), reach).into_iter().filter_map(|piece| {
        let street = index.streets_of(piece).find(|&street| labels[street as usize].iter().any(fits))?;
        Some((plane.nearest(segments(index.pieces.line(piece)))?.1, street))
    });
    candidates
        .filter(|&(metres, _)| metres <= reach)
        .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
        .map(|(_, street)| street)
}

fn set_houses(street: &mut Street, addresses: Vec<&Address>) {
    street.is_hyphenated =
        addresses.iter().filter(|address| address.number.is_surely_hyphenated()).count() * 2 > addresses.len();
    let mut points_of_number: BTreeMap<u32, Vec<GridPoint>> = BTreeMap::new();
    for address in addresses {
        points_of_number.entry(address.number.value(street.is_hyphenated)).or_default().push(address.point);
    }
    let house = |(number, points): (u32, Vec<GridPoint>)| {
        let bounds = Bounds::of(points)?;
        // A number that comes twice, far apart, is only known to be between the two.
        let doubt_metres = Some(bounds.radius_metres()).filter(|&metres| metres > ONE_BUILDING_METRES).unwrap_or(0.0);
        Some(House { number, point: bounds.centre(), doubt_metres })
    };
    street.houses = points_of_number.into_iter().filter_map(house).collect();
}
