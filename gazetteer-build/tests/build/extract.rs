//! Writes small extracts in OpenStreetMap's PBF format, as https://wiki.openstreetmap.org/wiki/PBF_Format gives it.

use std::io::Write;

use flate2::write::ZlibEncoder;
use toposift::Point;

/// Metres east and north of the origin.
pub type Metres = (i32, i32);

/// In the built-in pack's Kenya, away from any town.
pub fn point((east, north): Metres) -> Point {
    Point::new(-3.6 + f64::from(north) / 111_195.0, 39.8 + f64::from(east) / 110_976.0).unwrap()
}

/// A protobuf message.
#[derive(Default, Clone)]
struct Message(Vec<u8>);

fn varint(number: u64) -> Vec<u8> {
    postcard::to_stdvec(&number).unwrap()
}

fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

impl Message {
    fn number(mut self, field: u64, number: u64) -> Message {
        self.0.extend([varint(field << 3), varint(number)].concat());
        self
    }

    fn bytes(mut self, field: u64, bytes: impl AsRef<[u8]>) -> Message {
        let bytes = bytes.as_ref();
        self.0.extend([&varint(field << 3 | 2), &varint(bytes.len() as u64), bytes].concat());
        self
    }

    fn packed(self, field: u64, numbers: impl IntoIterator<Item = u64>) -> Message {
        self.bytes(field, Vec::from_iter(numbers.into_iter().flat_map(varint)))
    }

    fn deltas(self, field: u64, ids: &[i64]) -> Message {
        self.packed(field, ids.iter().zip([0].iter().chain(ids)).map(|(id, before)| zigzag(id - before)))
    }
}

#[derive(Default, Clone)]
pub struct Extract {
    strings: Vec<String>,
    /// Of nodes, ways and relations.
    groups: [Message; 3],
    last_id: i64,
}

impl Extract {
    fn string(&mut self, text: &str) -> u64 {
        self.strings.push(text.into());
        self.strings.len() as u64
    }

    /// `tags` are as in "highway=residential|name=Main Street".
    fn tagged(&mut self, tags: &str) -> Message {
        let pairs: Vec<_> = tags
            .split('|')
            .filter_map(|tag| tag.split_once('='))
            .map(|(key, value)| (self.string(key), self.string(value)))
            .collect();
        self.last_id += 1;
        Message::default().packed(2, pairs.iter().map(|pair| pair.0)).packed(3, pairs.iter().map(|pair| pair.1))
    }

    fn add(&mut self, group: usize, field: u64, object: Message) -> i64 {
        self.groups[group] = std::mem::take(&mut self.groups[group]).bytes(field, object.0);
        self.last_id
    }

    pub fn node(&mut self, at: Metres, tags: &str) -> i64 {
        let [lat, lon] = [point(at).lat(), point(at).lon()].map(|degrees| zigzag((degrees * 1e7).round() as i64));
        let node = self.tagged(tags).number(1, zigzag(self.last_id)).number(8, lat).number(9, lon);
        self.add(0, 1, node)
    }

    pub fn way_of(&mut self, nodes: &[i64], tags: &str) -> i64 {
        let way = self.tagged(tags).number(1, self.last_id as u64).deltas(8, nodes);
        self.add(1, 3, way)
    }

    pub fn way(&mut self, line: &[Metres], tags: &str) -> i64 {
        let nodes: Vec<_> = line.iter().map(|&at| self.node(at, "")).collect();
        self.way_of(&nodes, tags)
    }

    pub fn street(&mut self, line: &[Metres], name: &str) -> i64 {
        self.way(line, &format!("highway=residential|name={name}"))
    }

    pub fn house(&mut self, at: Metres, number: impl std::fmt::Display, street: &str) {
        self.node(at, &format!("addr:housenumber={number}|addr:street={street}"));
    }

    /// Each member is its type (0 for a node, 1 for a way), its id and its role.
    pub fn relation(&mut self, members: &[(u64, i64, &str)], tags: &str) -> i64 {
        let roles: Vec<_> = members.iter().map(|member| self.string(member.2)).collect();
        let relation = self.tagged(tags).number(1, self.last_id as u64).packed(8, roles);
        let relation = relation.deltas(9, &Vec::from_iter(members.iter().map(|member| member.1)));
        self.add(2, 4, relation.packed(10, members.iter().map(|member| member.0)))
    }

    pub fn pbf(&self) -> Vec<u8> {
        self.encode("OsmSchema-V0.6", true)
    }

    /// Without compression, no checksum guards the blocks.
    pub fn encode(&self, required_feature: &str, is_compressed: bool) -> Vec<u8> {
        let blob = |kind: &str, content: Message| {
            let mut packed = ZlibEncoder::new(Vec::new(), Default::default());
            packed.write_all(&content.0).unwrap();
            let blob = match is_compressed {
                true => Message::default().number(2, content.0.len() as u64).bytes(3, packed.finish().unwrap()),
                false => Message::default().bytes(1, content.0),
            };
            let header = Message::default().bytes(1, kind).number(3, blob.0.len() as u64);
            [&(header.0.len() as u32).to_be_bytes()[..], &header.0, &blob.0].concat()
        };
        let strings = self.strings.iter().fold(Message::default().bytes(1, ""), |table, text| table.bytes(1, text));
        let blocks =
            self.groups.iter().map(|group| blob("OSMData", Message::default().bytes(1, &strings.0).bytes(2, &group.0)));
        [blob("OSMHeader", Message::default().bytes(4, required_feature))].into_iter().chain(blocks).flatten().collect()
    }
}
