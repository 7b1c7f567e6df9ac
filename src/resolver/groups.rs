//! Sorts a batch of names into groups that each mean one place.
//!
//! A text seldom uses one name for two places, and when it does, it says so: "Paris, Texas, not Paris, France".

use std::ops::Range;

use super::Resolver;
use super::anchors::Presence;
use super::lookup::Lookup;
use super::surroundings::{Link, cue};
use crate::gazetteer::{Entry, Gazetteer, Kind};
use crate::geo::Point;
use crate::tagger::{Name, ToponymType};
use crate::text::{Generic, fold_name, hash};

/// The names that are resolved together. A longer text takes several batches, which hand on their places.
pub const BATCH: usize = 128;
const MAX_AREAS: usize = 6;
/// A name's areas are sought among this many of its likeliest places.
const AREA_SEARCH: usize = 12;

/// A distinct key among the names.
pub struct Lexeme {
    pub key: u32,
    pub lookup: Lookup,
    /// The countries and divisions that it could mean.
    areas: heapless::Vec<Entry, MAX_AREAS>,
}

/// What tells two uses of a key apart.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sense {
    pub lexeme: usize,
    pub cue: Option<Generic>,
    /// The lexeme that follows it and could contain it.
    qualifier: Option<usize>,
    /// Whether it is the second in "New York, New York".
    qualifies_itself: bool,
}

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
    /// The lexeme that it follows as a qualifier.
    pub qualifies: Option<usize>,
    /// Sums over its names of the tagger's views.
    pub probability: f32,
    pub literal: f32,
    pub kinds: [f32; Kind::COUNT],
    pub is_all_homonyms: bool,
    pub written_near: Option<Point>,
}

pub struct Groups {
    pub lexemes: heapless::Vec<Lexeme, BATCH>,
    pub groups: heapless::Vec<Group, BATCH>,
    /// The group of each name.
    pub of_name: [usize; BATCH],
    senses: [Sense; BATCH],
    /// From each name to the next.
    links: [Link; BATCH],
}

impl Groups {
    pub fn new() -> Groups {
        let (senses, links) = ([Sense::default(); BATCH], [Link::Apart; BATCH]);
        Groups { lexemes: heapless::Vec::new(), groups: heapless::Vec::new(), of_name: [0; BATCH], senses, links }
    }

    pub fn sort(&mut self, text: &str, names: &[Name], gazetteer: &Gazetteer, resolver: Resolver) {
        self.lexemes.clear();
        self.groups.clear();
        for (at, name) in names.iter().enumerate() {
            self.senses[at] = Sense { lexeme: self.lexeme(text, name, gazetteer, resolver), ..Sense::default() };
            self.links[at] = names.get(at + 1).map_or(Link::Apart, |next| Link::between(text, &name.span, &next.span));
        }
        self.read_cues(text, names);
        self.find_qualifiers(names.len(), gazetteer);
        for (at, name) in names.iter().enumerate() {
            self.join(at, name, names.len());
        }
    }

    /// Whether the name that follows the group's could be an area that holds `entry`.
    pub fn is_in_qualifier(&self, group: &Group, entry: &Entry) -> bool {
        group.sense.qualifier.is_some_and(|lexeme| self.lexemes[lexeme].areas.iter().any(|area| area.contains(entry)))
    }

    /// Whether `entry` holds a place that the name before the group's could mean.
    pub fn holds_qualified(&self, group: &Group, entry: &Entry, gazetteer: &Gazetteer) -> bool {
        let qualified = group.qualifies.filter(|_| entry.feature.kind.area_levels().is_some());
        qualified
            .is_some_and(|lexeme| self.lexemes[lexeme].lookup.all(gazetteer).any(|(hit, _)| entry.contains(&hit.entry)))
    }

    fn lexeme(&mut self, text: &str, name: &Name, gazetteer: &Gazetteer, resolver: Resolver) -> usize {
        let (is_demonym, name) = (name.reading.toponym_type == ToponymType::Demonym, &text[name.spelled.clone()]);
        let folded = fold_name(name).unwrap_or_default();
        let key = hash(&folded);
        if let Some(known) = self.lexemes.iter().position(|lexeme| lexeme.key == key && lexeme.lookup.key == folded) {
            return known;
        }
        let lookup = match resolver {
            Resolver::Context => Lookup::new(gazetteer, name, is_demonym),
            Resolver::Population => Lookup::exact(gazetteer, name),
        };
        let entries = lookup.likeliest(gazetteer, AREA_SEARCH).map(|(hit, _)| hit.entry);
        let areas = entries.filter(|entry| entry.feature.kind.area_levels().is_some()).take(MAX_AREAS).collect();
        // There are no more lexemes than names.
        let _fits = self.lexemes.push(Lexeme { key, lookup, areas });
        self.lexemes.len() - 1
    }

    /// Backwards, so that "counties" reaches each name of "Polk, Boone and Story counties".
    fn read_cues(&mut self, text: &str, names: &[Name]) {
        let mut of_list = None;
        for (at, name) in names.iter().enumerate().rev() {
            let found = cue(text, &name.span).or(of_list.filter(|_| self.links[at].may_list()));
            of_list = found.filter(|&(_, is_plural)| is_plural);
            let sense = &mut self.senses[at];
            sense.cue = found.map(|(generic, _)| generic).or(self.lexemes[sense.lexeme].lookup.generic);
        }
    }

    fn find_qualifiers(&mut self, len: usize, gazetteer: &Gazetteer) {
        for at in (1..len).filter(|&at| self.links[at - 1].may_qualify()) {
            let (inner, outer) = (self.senses[at - 1].lexeme, self.senses[at].lexeme);
            let areas = &self.lexemes[outer].areas;
            let mut candidates = self.lexemes[inner].lookup.all(gazetteer);
            if !areas.is_empty() && candidates.any(|(hit, _)| areas.iter().any(|area| area.contains(&hit.entry))) {
                self.senses[at - 1].qualifier = Some(outer);
                self.senses[at].qualifies_itself = inner == outer;
            }
        }
    }

    fn join(&mut self, at: usize, name: &Name, len: usize) {
        // A bare name means what it meant when it was last qualified, or else when it next is.
        let own = self.senses[at];
        let is_qualified = |&other: &usize| {
            let other = self.senses[other];
            other.qualifier.is_some() && Sense { qualifier: None, ..other } == own
        };
        let before = at.checked_sub(1).filter(|&before| self.senses[before].qualifier.is_some());
        let model = match own.qualifier.is_some() || before.is_some() {
            true => at,
            false => (0..at).rev().chain(at + 1..len).find(is_qualified).unwrap_or(at),
        };
        let sense = self.senses[model];
        let index = self.groups.iter().position(|group| group.sense == sense).unwrap_or_else(|| {
            // There are no more groups than names.
            let _fits = self.groups.push(Group {
                sense,
                spelled: name.spelled.clone(),
                is_all_homonyms: true,
                ..Group::default()
            });
            self.groups.len() - 1
        });
        self.of_name[at] = index;
        let group = &mut self.groups[index];
        if own.qualifier.is_some() {
            group.link_to_qualifier = self.links[at];
            let leads_on =
                self.links[at + 1].may_list() && self.senses.get(at + 2).is_some_and(|next| next.qualifier.is_none());
            let follows_item =
                at > 0 && self.links[at - 1].may_list() && (at < 2 || self.senses[at - 2].qualifier.is_none());
            group.is_in_list =
                self.links[at] == Link::Comma && (follows_item || leads_on && self.senses[at + 1].qualifier.is_none());
        }
        group.qualifies = group.qualifies.or(before.map(|before| self.senses[before].lexeme));
        group.written_near = group.written_near.or(name.written_near);
        group.count += 1;
        group.presence.sentences |= 1 << (name.sentence % 64);
        group.presence.paragraphs |= 1 << (name.paragraph % 64);
        group.probability += name.probability;
        group.literal += name.reading.literal;
        group.kinds.iter_mut().zip(name.reading.kinds).for_each(|(sum, share)| *sum += share);
        group.is_all_homonyms &= name.reading.toponym_type == ToponymType::Homonym;
    }
}

impl Group {
    pub fn has_qualifier(&self) -> bool {
        self.sense.qualifier.is_some()
    }
}
