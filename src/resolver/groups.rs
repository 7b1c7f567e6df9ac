//! Sorts a batch of names into groups that each mean one place.
//!
//! A text seldom uses one name for two places, and when it does, it says so: "Paris, Texas, not Paris, France".

use std::ops::Range;

use super::Resolver;
use super::context::Presence;
use super::lookup::Lookup;
use super::recent::RecentLookups;
use super::surroundings::{Link, common_noun};
use crate::gazetteer::{Entry, Gazetteer, Kind};
use crate::geo::Point;
use crate::language::Generic;
use crate::tagger::{Name, ToponymType};
use crate::text::{fold_name, hash};

/// The names that are resolved together. A longer text takes several batches, which hand on their places.
pub const BATCH: usize = 128;
const MAX_AREAS: usize = 6;
/// A name's areas are sought among this many of its likeliest places.
const AREA_SEARCH: usize = 12;

/// A distinct key among the names.
pub struct Spelling {
    pub key_hash: u32,
    pub lookup: Lookup,
    /// The countries and divisions that it could mean.
    areas: heapless::Vec<Entry, MAX_AREAS>,
}

/// What tells two uses of a key apart.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sense {
    /// An index of `Groups::spellings`, as every spelling here is.
    pub spelling: usize,
    /// The common noun in it or by it, such as "county".
    pub noun: Option<Generic>,
    /// The spelling that follows it and could contain it.
    qualifier: Option<usize>,
    /// Whether it is the second in "New York, New York".
    qualifies_itself: bool,
}

/// The names of one sense.
#[derive(Clone, Default)]
pub struct Group {
    pub sense: Sense,
    /// The text of its first name.
    pub spelled: Range<usize>,
    pub count: usize,
    pub presence: Presence,
    pub link_to_qualifier: Link,
    /// Whether it and its qualifier could as well be items of a longer list.
    pub is_in_list: bool,
    /// The spelling that it follows as a qualifier.
    pub qualifies: Option<usize>,
    /// Sums over its names of the tagger's views.
    pub probability: f32,
    pub literal: f32,
    pub kinds: [f32; Kind::COUNT],
    pub is_all_homonyms: bool,
    pub written_near: Option<Point>,
}

pub struct Groups {
    pub spellings: Box<heapless::Vec<Spelling, BATCH>>,
    pub groups: heapless::Vec<Group, BATCH>,
    /// The group of each name.
    pub of_name: [usize; BATCH],
    /// The sense of each name.
    senses: [Sense; BATCH],
    /// From each name to the next.
    links: [Link; BATCH],
    recent: RecentLookups,
}

fn can_enclose(entry: &Entry, gazetteer: &Gazetteer) -> bool {
    entry.feature.kind.area_levels().is_some() || gazetteer.is_area(entry)
}

impl Groups {
    pub fn new(cached_names: usize) -> Groups {
        Groups {
            recent: RecentLookups::new(cached_names),
            spellings: Box::default(),
            groups: heapless::Vec::new(),
            of_name: [0; BATCH],
            senses: [Sense::default(); BATCH],
            links: [Link::Apart; BATCH],
        }
    }

    pub fn sort(&mut self, text: &str, names: &[Name], gazetteer: &Gazetteer, resolver: Resolver) {
        self.spellings.clear();
        self.groups.clear();
        for (at, name) in names.iter().enumerate() {
            self.senses[at] =
                Sense { spelling: self.find_or_add_spelling(text, name, gazetteer, resolver), ..Sense::default() };
            self.links[at] = names.get(at + 1).map_or(Link::Apart, |next| Link::between(text, &name.span, &next.span));
        }
        self.read_nouns(text, names);
        self.find_qualifiers(names.len(), gazetteer);
        for (at, name) in names.iter().enumerate() {
            self.join(at, name, names.len());
        }
    }

    /// Whether the name that follows the group's could be an area that holds `entry`.
    pub fn is_in_qualifier(&self, group: &Group, entry: &Entry, gazetteer: &Gazetteer) -> bool {
        group
            .sense
            .qualifier
            .is_some_and(|spelling| self.spellings[spelling].areas.iter().any(|area| gazetteer.encloses(area, entry)))
    }

    /// Whether `entry` holds a place that the name before the group's could mean. `None` if it qualifies no name.
    pub fn holds_qualified(&self, group: &Group, entry: &Entry, gazetteer: &Gazetteer) -> Option<bool> {
        let qualified = &self.spellings[group.qualifies?].lookup;
        let is_area = can_enclose(entry, gazetteer);
        Some(is_area && qualified.all(gazetteer).any(|(hit, _)| gazetteer.encloses(entry, &hit.entry)))
    }

    pub fn spelling_of(&self, group: &Group) -> &Spelling {
        &self.spellings[group.sense.spelling]
    }

    fn find_or_add_spelling(&mut self, text: &str, name: &Name, gazetteer: &Gazetteer, resolver: Resolver) -> usize {
        let is_demonym = name.reading.toponym_type == ToponymType::Demonym;
        let name = &text[name.spelled.clone()];
        let key = fold_name(name).unwrap_or_default();
        let key_hash = hash(&key);
        let is_same = |spelling: &Spelling| spelling.key_hash == key_hash && spelling.lookup.key == key;
        if let Some(known) = self.spellings.iter().position(is_same) {
            return known;
        }
        let lookup = match resolver {
            Resolver::Context => self.recent.look_up(gazetteer, name, is_demonym, (key, key_hash)),
            Resolver::Population => Lookup::exact(gazetteer, name),
        };
        lookup.prefetch(gazetteer);
        let entries = lookup.likeliest(gazetteer, AREA_SEARCH).map(|(hit, _)| hit.entry);
        let areas = entries.filter(|entry| can_enclose(entry, gazetteer)).take(MAX_AREAS).collect();
        // There are no more spellings than names.
        let _fits = self.spellings.push(Spelling { key_hash, lookup, areas });
        self.spellings.len() - 1
    }

    /// Backwards, so that "counties" reaches each name of "Polk, Boone and Story counties".
    fn read_nouns(&mut self, text: &str, names: &[Name]) {
        let mut of_list = None;
        for (at, name) in names.iter().enumerate().rev() {
            let found = common_noun(text, &name.span).or(of_list.filter(|_| self.links[at].may_list()));
            of_list = found.filter(|noun| noun.is_plural);
            let sense = &mut self.senses[at];
            sense.noun = found.map(|noun| noun.generic).or(self.spellings[sense.spelling].lookup.generic);
        }
    }

    fn find_qualifiers(&mut self, len: usize, gazetteer: &Gazetteer) {
        for at in (1..len).filter(|&at| self.links[at - 1].may_qualify()) {
            let (inner, outer) = (self.senses[at - 1].spelling, self.senses[at].spelling);
            let areas = &self.spellings[outer].areas;
            let mut candidates = self.spellings[inner].lookup.all(gazetteer);
            if !areas.is_empty()
                && candidates.any(|(hit, _)| areas.iter().any(|area| gazetteer.encloses(area, &hit.entry)))
            {
                self.senses[at - 1].qualifier = Some(outer);
                self.senses[at].qualifies_itself = inner == outer;
            }
        }
    }

    /// Puts the name at `at`, of `len` names, into its group.
    fn join(&mut self, at: usize, name: &Name, len: usize) {
        let qualified_name = at.checked_sub(1).filter(|&before| self.senses[before].qualifier.is_some());
        let has_qualifier = self.senses[at].qualifier.is_some();
        let is_bare = !has_qualifier && qualified_name.is_none();
        let index = self.find_or_add_group(if is_bare { self.sense_of_bare(at, len) } else { self.senses[at] }, name);
        self.of_name[at] = index;

        if has_qualifier {
            self.groups[index].link_to_qualifier = self.links[at];
            self.groups[index].is_in_list = self.could_be_list_item(at);
        }
        let group = &mut self.groups[index];
        group.qualifies = group.qualifies.or(qualified_name.map(|before| self.senses[before].spelling));
        group.add(name);
    }

    /// A bare name means what it meant when it was last qualified, or else when it next is.
    fn sense_of_bare(&self, at: usize, len: usize) -> Sense {
        let bare = self.senses[at];
        let mut others = self.senses[..at].iter().rev().chain(&self.senses[at + 1..len]);
        *others.find(|other| other.qualifier.is_some() && Sense { qualifier: None, ..**other } == bare).unwrap_or(&bare)
    }

    fn find_or_add_group(&mut self, sense: Sense, name: &Name) -> usize {
        if let Some(known) = self.groups.iter().position(|group| group.sense == sense) {
            return known;
        }
        let group = Group { sense, spelled: name.spelled.clone(), is_all_homonyms: true, ..Group::default() };
        // There are no more groups than names.
        let _fits = self.groups.push(group);
        self.groups.len() - 1
    }

    /// Whether the name at `at` and its qualifier stand in a list whose other items have none.
    fn could_be_list_item(&self, at: usize) -> bool {
        let lacks_qualifier = |at: usize| self.senses.get(at).is_some_and(|sense| sense.qualifier.is_none());
        let follows_item = at > 0 && self.links[at - 1].may_list() && (at < 2 || lacks_qualifier(at - 2));
        let leads_to_item = self.links[at + 1].may_list() && lacks_qualifier(at + 1) && lacks_qualifier(at + 2);
        self.links[at] == Link::Comma && (follows_item || leads_to_item)
    }
}

impl Group {
    pub fn has_qualifier(&self) -> bool {
        self.sense.qualifier.is_some()
    }

    fn add(&mut self, name: &Name) {
        self.written_near = self.written_near.or(name.written_near);
        self.count += 1;
        self.presence.sentences |= 1 << (name.sentence % 64);
        self.presence.paragraphs |= 1 << (name.paragraph % 64);
        self.probability += name.probability;
        self.literal += name.reading.literal;
        for (sum, share) in self.kinds.iter_mut().zip(name.reading.kinds) {
            *sum += share;
        }
        self.is_all_homonyms &= name.reading.toponym_type == ToponymType::Homonym;
    }
}
