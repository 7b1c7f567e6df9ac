//! Pieces of ways go in, and streets come out: all the pieces of one name that touch or nearly touch.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use toposift_packs::plane::{GridPoint, Plane};
use toposift_packs::street_words::{Affixes, StreetName};
use toposift_packs::{House, Junction, NameKind};

use super::pieces::Pieces;
use super::shapes::{Bounds, BoundsIndex, chained, length_metres, place_on_curve, segments, simplified};
use super::tags::Naming;
use crate::progress::Progress;

/// A street goes on across a park or a railway this wide.
const WIDEST_GAP_METRES: f64 = 500.0;

/// A name with its spelling made regular.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label {
    pub key: Box<[u8]>,
    pub affixes: Affixes,
}

impl Label {
    pub fn of(name: &str) -> Option<Label> {
        StreetName::parse(name).map(|name| Label { key: name.key().into(), affixes: name.affixes })
    }

    fn of_road_number(number: &str) -> Label {
        Label { key: StreetName::road_number_key(number).into(), affixes: Affixes::default() }
    }
}

pub struct Street {
    pub name: Box<str>,
    pub other_names: Box<[(String, NameKind)]>,
    pub is_road_number: bool,
    /// Its longest way.
    pub way: u64,
    /// On it, and near its middle.
    pub point: GridPoint,
    pub radius_metres: f64,
    pub length_metres: f64,
    pub lines: Vec<Vec<GridPoint>>,
    pub pieces: Box<[u32]>,
    pub junctions: Vec<Junction>,
    /// In order of number.
    pub houses: Vec<House>,
    pub is_hyphenated: bool,
}

impl Street {
    pub fn segments(&self) -> impl Iterator<Item = [GridPoint; 2]> + Clone {
        self.lines.iter().flat_map(|line| segments(line))
    }

    /// Its main name first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&*self.name].into_iter().chain(self.other_names.iter().map(|(name, _)| name.as_str()))
    }

    /// `members` are its pieces, each with the name that brought it here.
    fn new(pieces: &Pieces, namings: &[&Naming], members: &[(u32, &str)], is_road_number: bool) -> Option<Street> {
        let (mut metres_of_name, mut metres_of_way) = (BTreeMap::<&str, f64>::new(), BTreeMap::<u64, f64>::new());
        let mut other_names = BTreeSet::new();
        for &(number, name) in members {
            let (piece, metres) = (&pieces.all[number as usize], length_metres(pieces.line(number as usize)));
            *metres_of_name.entry(name).or_default() += metres;
            *metres_of_way.entry(piece.way).or_default() += metres;
            other_names.extend(namings[piece.naming as usize].others.iter().filter(|_| !is_road_number));
        }
        let parts: Vec<_> = members.iter().map(|&(number, _)| pieces.line(number as usize)).collect();
        let lines: Vec<_> = chained(&parts).iter().map(|line| simplified(line)).collect();
        let vertices = || lines.iter().flatten().copied();
        let (point, _) =
            Plane::at(Bounds::of(vertices())?.centre()).nearest(lines.iter().flat_map(|line| segments(line)))?;
        let plane = Plane::at(point);
        Some(Street {
            name: longest(&metres_of_name)?.into(),
            other_names: other_names.into_iter().cloned().collect(),
            is_road_number,
            way: longest(&metres_of_way)?,
            point,
            radius_metres: vertices().map(|vertex| plane.metres_to(vertex)).fold(0.0, f64::max),
            length_metres: metres_of_way.values().sum(),
            lines,
            pieces: members.iter().map(|&(number, _)| number).collect(),
            junctions: Vec::new(),
            houses: Vec::new(),
            is_hyphenated: false,
        })
    }
}

fn longest<K: Copy>(metres: &BTreeMap<K, f64>) -> Option<K> {
    metres.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|(&key, _)| key)
}

/// Neighbours are mostly close in the order of the result.
pub fn join(pieces: &Pieces) -> Result<Vec<Street>> {
    let namings = pieces.namings();
    let mut numbers_of_labels: HashMap<(Label, bool), u32> = HashMap::new();
    let mut labelled = |name, is_road_number: bool| {
        let next = numbers_of_labels.len() as u32;
        let label = if is_road_number { Label::of_road_number(name) } else { Label::of(name)? };
        Some((*numbers_of_labels.entry((label, is_road_number)).or_insert(next), name, is_road_number))
    };
    let mut labels_of_naming = Vec::new();
    for naming in &namings {
        let names = [(&naming.main, false)].into_iter().chain(naming.road_numbers.iter().map(|number| (number, true)));
        labels_of_naming.push(Vec::from_iter(names.filter_map(|(name, is_number)| labelled(name.as_str(), is_number))));
    }
    let labels_of = |piece: u32| &labels_of_naming[pieces.all[piece as usize].naming as usize];
    let mut by_label: Vec<(u32, u32)> = (0..pieces.all.len() as u32)
        .flat_map(|piece| labels_of(piece).iter().map(move |label| (label.0, piece)))
        .collect();
    by_label.sort_unstable();
    by_label.dedup();

    let mut progress = Progress::new("Joining ways".into(), "pieces", Some(by_label.len() as u64));
    let mut streets = Vec::new();
    for namesakes in by_label.chunk_by(|a, b| a.0 == b.0) {
        progress.advance(namesakes.len() as u64);
        let label_of = |&(label, piece): &(u32, u32)| labels_of(piece).iter().find(|known| known.0 == label);
        let is_road_number = label_of(&namesakes[0]).is_some_and(|label| label.2);
        let bounds: Vec<_> = namesakes.iter().map(|&(_, piece)| pieces.bounds(piece as usize)).collect();
        for cluster in clusters(&bounds, WIDEST_GAP_METRES)? {
            let named = |at: usize| Some((namesakes[at].1, label_of(&namesakes[at])?.1));
            let members: Vec<_> = cluster.into_iter().filter_map(named).collect();
            streets.extend(Street::new(pieces, &namings, &members, is_road_number));
        }
    }
    streets.sort_by_key(|street| place_on_curve(street.point));
    Ok(streets)
}

/// The numbers of `boxes`, in groups that are more than `gap_metres` apart.
pub fn clusters(boxes: &[Bounds], gap_metres: f64) -> Result<Vec<Vec<usize>>> {
    let index = BoundsIndex::new(boxes.iter().copied())?;
    let (mut is_taken, mut clusters) = (vec![false; boxes.len()], Vec::new());
    for first in 0..boxes.len() {
        let mut cluster = Vec::from_iter((!std::mem::replace(&mut is_taken[first], true)).then_some(first));
        let mut searched = 0;
        while let Some(&member) = cluster.get(searched) {
            let neighbours = index.around(boxes[member], gap_metres).into_iter();
            cluster.extend(neighbours.filter(|&next| !std::mem::replace(&mut is_taken[next], true)));
            searched += 1;
        }
        cluster.sort_unstable();
        clusters.extend(Some(cluster).filter(|cluster| !cluster.is_empty()));
    }
    Ok(clusters)
}
