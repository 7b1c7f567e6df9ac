//! Reads the extracts three times, for their relations, their ways and their nodes, since each needs the next.
//!
//! Ways wait on disk for their nodes' positions. Out come pieces of roads and rivers, addresses, landmarks,
//! boundaries and the lines of the base map.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use osmpbf::{Element, RelMemberType};
use serde::{Deserialize, Serialize};
use toposift_packs::plane::GridPoint;
use toposift_packs::street_words::WrittenNumber;
use toposift_packs::{LineKind, OsmId, Point};

use super::boundaries::Boundary;
use super::houses::Addresses;
use super::landmarks::Landmark;
use super::map_lines::{self, MapLine};
use super::nodes::{Positions, WantedNodes};
use super::pbf;
use super::pieces::Pieces;
use super::shapes::Bounds;
use super::tags::Tags;
use crate::filter::{Filter, REASONS};
use crate::report::Tally;
use crate::spill::{Sorted, Sorter};

/// So many of an outline's nodes give its extent, and so many a house's middle.
const NODES_OF_AN_OUTLINE: usize = 24;
const NODES_OF_A_HOUSE: usize = 2;

#[derive(Default)]
pub struct Gathered {
    pub roads: Pieces,
    pub rivers: Pieces,
    pub addresses: Addresses,
    pub landmarks: Vec<Landmark>,
    pub boundaries: Vec<Boundary>,
    pub map_lines: Vec<MapLine>,
    pub dropped: Tally,
}

/// What a way is kept for. The numbers are indexes of namings, streets' names, landmarks and boundaries.
#[derive(Serialize, Deserialize)]
enum Purpose {
    Road(u32),
    River(u32),
    House(u32, WrittenNumber),
    Outline(u32),
    Border { boundary: u32, is_inner: bool },
    MapLine(LineKind, String),
}

/// The kinds of object that a block has.
#[derive(Clone, Copy, Default)]
struct Contents {
    has_ways: bool,
    has_nodes: bool,
}

struct Gatherer<'f> {
    filter: &'f Filter,
    gathered: Gathered,
    ways: Sorter,
    wanted_nodes: WantedNodes,
    /// The landmarks that each way is a part of, by way of a relation.
    outlines: HashMap<i64, Vec<u32>>,
    /// The boundaries that each way is a part of, and whether as a hole.
    borders: HashMap<i64, Vec<(u32, bool)>>,
    /// Extracts that overlap have some boundaries twice.
    boundary_ids: HashSet<OsmId>,
    /// The street of each house that has it only from a relation or an interpolation line.
    streets_of_houses: HashMap<OsmId, u32>,
}

pub fn read(files: &[PathBuf], filter: &Filter, scratch: &Path) -> Result<Gathered> {
    let (gathered, wanted_nodes, outlines, borders, boundary_ids, streets_of_houses) = Default::default();
    let mut gatherer = Gatherer {
        filter,
        gathered,
        ways: Sorter::new(scratch),
        wanted_nodes,
        outlines,
        borders,
        boundary_ids,
        streets_of_houses,
    };
    let mut contents = vec![HashMap::<usize, Contents>::new(); files.len()];
    for (file, contents) in files.iter().zip(&mut contents) {
        pbf::blocks(
            file,
            "the relations",
            |_| true,
            |number, block| {
                let found = contents.entry(number).or_default();
                block.groups().try_for_each(|group| {
                    found.has_ways |= group.ways().next().is_some();
                    found.has_nodes |= group.dense_nodes().next().is_some() || group.nodes().next().is_some();
                    group.relations().try_for_each(|relation| gatherer.add_relation(&relation))
                })
            },
        )?;
    }
    for (file, contents) in files.iter().zip(&contents) {
        let has_ways = |number| contents.get(&number).is_some_and(|found| found.has_ways);
        pbf::blocks(file, "the ways", has_ways, |_, block| {
            block.groups().flat_map(|group| group.ways()).try_for_each(|way| gatherer.add_way(&way))
        })?;
    }
    let mut positions = std::mem::take(&mut gatherer.wanted_nodes).into_positions();
    for (file, contents) in files.iter().zip(&contents) {
        let has_nodes = |number| contents.get(&number).is_some_and(|found| found.has_nodes);
        pbf::blocks(file, "the nodes", has_nodes, |_, block| {
            for element in block.elements() {
                let (id, lat, lon, tags) = match &element {
                    Element::Node(node) => (node.id(), node.lat(), node.lon(), Tags::of(node.tags())),
                    Element::DenseNode(node) => (node.id(), node.lat(), node.lon(), Tags::of(node.tags())),
                    Element::Way(_) | Element::Relation(_) => continue,
                };
                match Point::new(lat, lon) {
                    Ok(point) => gatherer.add_node(id, GridPoint::of(point), &tags, &mut positions),
                    Err(_) => gatherer.gathered.dropped.add("nodes that are off the globe", 1),
                }
            }
            Ok(())
        })?;
    }
    let Gatherer { mut gathered, ways, .. } = gatherer;
    gathered.place_ways(&ways.finish()?, &positions, filter)?;
    Ok(gathered)
}

/// At most `count` of `nodes`, spread evenly.
fn some_of(nodes: &[i64], count: usize) -> Vec<i64> {
    let open = if nodes.len() > 1 && nodes.first() == nodes.last() { &nodes[1..] } else { nodes };
    open.iter().copied().step_by(open.len().div_ceil(count).max(1)).collect()
}

impl Gatherer<'_> {
    /// Gives its index.
    fn add_landmark(&mut self, landmark: Landmark) -> u32 {
        self.gathered.landmarks.push(landmark);
        self.gathered.landmarks.len() as u32 - 1
    }

    /// `ways` are ids, each with whether it is a hole's.
    fn add_boundary(&mut self, id: OsmId, mut boundary: Boundary, ways: HashSet<(i64, bool)>) {
        if self.boundary_ids.insert(id) {
            boundary.missing_ways = ways.len();
            for (way, is_inner) in ways {
                self.borders.entry(way).or_default().push((self.gathered.boundaries.len() as u32, is_inner));
            }
            self.gathered.boundaries.push(boundary);
        }
    }

    fn add_relation(&mut self, relation: &osmpbf::Relation) -> Result<()> {
        let (tags, id) = (Tags::of(relation.tags()), OsmId::Relation(relation.id() as u64));
        if let Some(boundary) = Boundary::of(id, &tags, self.filter) {
            let members = pbf::members(relation)?;
            let ways = members.iter().filter(|member| {
                member.member_type == RelMemberType::Way && matches!(member.role(), Ok("outer" | "inner" | ""))
            });
            self.add_boundary(
                id,
                boundary,
                ways.map(|way| (way.member_id, matches!(way.role(), Ok("inner")))).collect(),
            );
        }
        if tags.is_any("type", &["associatedStreet", "street"])
            && let Some(street) = tags.get("name").and_then(|name| self.gathered.addresses.street_named(name))
        {
            for member in
                pbf::members(relation)?.iter().filter(|member| matches!(member.role(), Ok("house" | "address")))
            {
                let id = if member.member_type == RelMemberType::Node { OsmId::Node } else { OsmId::Way };
                self.streets_of_houses.insert(id(member.member_id as u64), street);
            }
        } else if let Some(landmark) = Landmark::of(id, &tags, self.filter) {
            let landmark = self.add_landmark(landmark);
            for member in pbf::members(relation)?.iter().filter(|member| member.member_type == RelMemberType::Way) {
                self.outlines.entry(member.member_id).or_default().push(landmark);
            }
        }
        Ok(())
    }

    /// The house's street, and its numbers there.
    fn address(&mut self, id: OsmId, tags: &Tags) -> Option<(u32, Vec<WrittenNumber>)> {
        let numbers = Some(tags.house_numbers()).filter(|numbers| !numbers.is_empty())?;
        let named = tags.get("addr:street").and_then(|name| self.gathered.addresses.street_named(name));
        let street = named.or_else(|| self.streets_of_houses.get(&id).copied());
        self.gathered.dropped.add("house numbers with no street", if street.is_none() { numbers.len() } else { 0 });
        Some((street?, numbers))
    }

    fn add_way(&mut self, way: &osmpbf::Way) -> Result<()> {
        let (tags, id) = (Tags::of(way.tags()), OsmId::Way(way.id() as u64));
        let mut purposes = Vec::new();
        purposes.extend(tags.road(self.filter).map(|naming| Purpose::Road(self.gathered.roads.naming(naming))));
        let name = || tags.get("name").or(tags.get("ref")).unwrap_or_default().into();
        purposes.extend(map_lines::kind_of(&tags, !purposes.is_empty()).map(|kind| Purpose::MapLine(kind, name())));
        // A stretch of a relation's border may have the same tags, and a name such as "Kenya - Uganda".
        if !self.borders.contains_key(&way.id())
            && let Some(boundary) = Boundary::of(id, &tags, self.filter)
            && way.refs().next() == way.refs().last()
        {
            self.add_boundary(id, boundary, [(way.id(), false)].into());
        }
        let borders = self.borders.get(&way.id()).into_iter().flatten();
        purposes.extend(borders.map(|&(boundary, is_inner)| Purpose::Border { boundary, is_inner }));
        purposes.extend(tags.river(self.filter).map(|naming| Purpose::River(self.gathered.rivers.naming(naming))));
        purposes
            .extend(Landmark::of(id, &tags, self.filter).map(|landmark| Purpose::Outline(self.add_landmark(landmark))));
        purposes.extend(self.outlines.remove(&way.id()).into_iter().flatten().map(Purpose::Outline));
        if let Some((street, numbers)) = self.address(id, &tags) {
            purposes.extend(numbers.into_iter().map(|number| Purpose::House(street, number)));
        }
        // The numbers between an interpolation line's nodes are interpolated as any others are.
        if let Some(name) = tags.get("addr:interpolation").and(tags.get("addr:street"))
            && let Some(street) = self.gathered.addresses.street_named(name)
        {
            self.streets_of_houses.extend(way.refs().map(|node| (OsmId::Node(node as u64), street)));
        }
        for purpose in purposes {
            let all: Vec<i64> = way.refs().collect();
            let nodes = match purpose {
                Purpose::Road(_) | Purpose::River(_) | Purpose::Border { .. } | Purpose::MapLine(..) => all,
                Purpose::House(..) => some_of(&all, NODES_OF_A_HOUSE),
                Purpose::Outline(_) => some_of(&all, NODES_OF_AN_OUTLINE),
            };
            self.wanted_nodes.add(&nodes);
            self.ways.push(&[&way.id().to_be_bytes(), &postcard::to_stdvec(&(purpose, nodes))?])?;
        }
        Ok(())
    }

    fn add_node(&mut self, id: i64, point: GridPoint, tags: &Tags, positions: &mut Positions) {
        positions.offer(id, point);
        let id = OsmId::Node(id as u64);
        if let Some(mut landmark) = Landmark::of(id, tags, self.filter) {
            landmark.extend_to(point);
            self.add_landmark(landmark);
        }
        if let Some((street, numbers)) = self.address(id, tags) {
            numbers.into_iter().for_each(|number| self.gathered.add_house(street, number, point, self.filter));
        }
    }
}

impl Gathered {
    fn add_house(&mut self, street: u32, number: WrittenNumber, point: GridPoint, filter: &Filter) {
        if filter.reason_to_drop_mapped(point.point(), 'R', 0).is_none() {
            self.addresses.add(street, number, point);
        }
    }

    fn place_ways(&mut self, ways: &Sorted, positions: &Positions, filter: &Filter) -> Result<()> {
        let mut previous = Vec::new();
        ways.for_each(|record| {
            // Extracts that overlap have some ways twice.
            if record == previous {
                return Ok(());
            }
            record.clone_into(&mut previous);
            let (id, rest) = record.split_at(size_of::<u64>());
            let way = u64::from_be_bytes(id.try_into()?);
            let (purpose, nodes): (Purpose, Vec<i64>) = postcard::from_bytes(rest)?;
            let points: Vec<Option<GridPoint>> = nodes.into_iter().map(|node| positions.get(node)).collect();
            let known = || points.iter().flatten().copied();
            match purpose {
                Purpose::Road(naming) => {
                    let reasons = || known().map(|point| filter.reason_to_drop_mapped(point.point(), 'R', 0));
                    match reasons().min() {
                        Some(None) => self.roads.add(way, naming, &points),
                        Some(Some(reason)) => self.dropped.add(REASONS[usize::from(reason)], 1),
                        None => self.dropped.add("with no node in the extract", 1),
                    }
                }
                Purpose::River(naming) => self.rivers.add(way, naming, &points),
                Purpose::Border { boundary, is_inner } => self.boundaries[boundary as usize].add_way(&points, is_inner),
                Purpose::MapLine(kind, name) => {
                    let class = if matches!(kind, LineKind::MainRoad | LineKind::Road) { 'R' } else { 'H' };
                    if known().any(|point| filter.reason_to_drop_mapped(point.point(), class, 0).is_none()) {
                        self.map_lines.extend(MapLine::of_way(kind, &name, &points));
                    }
                }
                Purpose::House(street, number) => {
                    if let Some(bounds) = Bounds::of(known()) {
                        self.add_house(street, number, bounds.centre(), filter);
                    }
                }
                Purpose::Outline(landmark) => {
                    known().for_each(|point| self.landmarks[landmark as usize].extend_to(point))
                }
            }
            Ok(())
        })
    }
}
