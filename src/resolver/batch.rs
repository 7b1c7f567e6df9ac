//! Takes a text's names one by one, resolves them when there are enough, and visits each with its ranking.

use std::cell::OnceCell;
use std::ops::ControlFlow;

use super::context::Context;
use super::groups::{BATCH, Groups};
use super::shortlist::Shortlist;
use super::surroundings::{Link, is_label};
use super::{Options, Ranker, Ranking, Resolver};
use crate::gazetteer::{Entry, Gazetteer};
use crate::tagger::Name;

/// The places of earlier batches that still serve as context: the latest ones.
pub const REMEMBERED: usize = 32;
/// The most names that wait for the next batch because they are linked to its first.
const MOST_HELD_BACK: usize = 8;

/// The place that an earlier batch gave to a name.
#[derive(Clone, Copy)]
pub struct Remembered {
    pub key_hash: u32,
    pub entry: Entry,
    pub certainty: f32,
}

/// The names of a batch, with their rankings.
#[derive(Clone, Copy, Default)]
pub struct Resolved<'b> {
    names: &'b [Name],
    groups: &'b [usize],
    rankings: &'b [Ranking],
    /// Of the whole text. It is worked out only if there is a name.
    pub is_label: bool,
}

impl<'b> Resolved<'b> {
    pub fn iter(self) -> impl Iterator<Item = (&'b Name, &'b Ranking)> {
        self.names.iter().zip(self.groups).map(|(name, &group)| (name, &self.rankings[group]))
    }
}

/// It grows only as far as a text has needed, so that short messages leave most of its pages untouched.
pub(super) type PerGroup<T> = heapless::Vec<T, BATCH>;

/// What resolving writes.
pub struct Scratch {
    names: heapless::Vec<Name, BATCH>,
    groups: Box<Groups>,
    context: Box<Context>,
    shortlists: Box<PerGroup<Shortlist>>,
    rankings: Box<PerGroup<Ranking>>,
    remembered: heapless::HistoryBuf<Remembered, REMEMBERED>,
}

impl Scratch {
    pub fn new(cached_names: usize) -> Scratch {
        Scratch {
            names: heapless::Vec::new(),
            groups: Box::new(Groups::new(cached_names)),
            context: Box::new(Context::new()),
            shortlists: Box::default(),
            rankings: Box::default(),
            remembered: heapless::HistoryBuf::new(),
        }
    }
}

/// The resolver at work on one text.
pub struct Batch<'a> {
    pub(super) text: &'a str,
    /// Worked out when it is first asked for.
    is_label: OnceCell<bool>,
    pub(super) options: &'a Options,
    pub(super) gazetteer: &'a Gazetteer,
    pub(super) ranker: &'a Ranker,
    pub(super) names: &'a mut heapless::Vec<Name, BATCH>,
    pub(super) groups: &'a mut Groups,
    pub(super) context: &'a mut Context,
    pub(super) shortlists: &'a mut PerGroup<Shortlist>,
    pub(super) rankings: &'a mut PerGroup<Ranking>,
    pub(super) remembered: &'a mut heapless::HistoryBuf<Remembered, REMEMBERED>,
}

impl<'a> Batch<'a> {
    pub fn new(
        text: &'a str,
        options: &'a Options,
        gazetteer: &'a Gazetteer,
        ranker: &'a Ranker,
        scratch: &'a mut Scratch,
    ) -> Self {
        let Scratch { names, groups, context, shortlists, rankings, remembered } = scratch;
        names.clear();
        remembered.clear();
        Batch {
            text,
            is_label: OnceCell::new(),
            options,
            gazetteer,
            ranker,
            names,
            groups,
            context,
            shortlists,
            rankings,
            remembered,
        }
    }

    /// Adds a name. If the batch is full, its names are first resolved and visited.
    pub fn push(&mut self, name: Name, visit: impl FnOnce(Resolved) -> ControlFlow<()>) -> ControlFlow<()> {
        if self.names.is_full() {
            let count = BATCH - self.linked_to(&name);
            self.resolve();
            self.visit_first(count, visit)?;
        }
        let _room_was_made = self.names.push(name);
        ControlFlow::Continue(())
    }

    /// Resolves and visits the names that are left.
    pub fn finish(&mut self, visit: impl FnOnce(Resolved) -> ControlFlow<()>) -> ControlFlow<()> {
        if !self.names.is_empty() {
            self.resolve();
        }
        self.visit_first(self.names.len(), visit)
    }

    /// How many of the last names form a chain with `next`. "Paris" stays for the batch that has its "Texas".
    fn linked_to(&self, next: &Name) -> usize {
        let followers = [next].into_iter().chain(self.names.iter().rev());
        let pairs = self.names.iter().rev().zip(followers).take(MOST_HELD_BACK);
        pairs.take_while(|(name, follower)| Link::between(self.text, &name.span, &follower.span) != Link::Apart).count()
    }

    /// Gives each group its ranking.
    fn resolve(&mut self) {
        self.groups.sort(self.text, self.names, self.gazetteer, self.options.resolver);
        for _ in self.rankings.len()..self.groups.groups.len() {
            self.shortlists.extend([Shortlist::default()]);
            self.rankings.extend([Ranking::default()]);
        }
        match self.options.resolver {
            Resolver::Population => self.rank_by_population(),
            Resolver::Context => {
                self.guess_context();
                self.fill_shortlists();
                self.refine_context();
                self.rank_shortlists();
                self.hold_to_home();
                self.doubt_streets();
                self.read_addresses();
                self.doubt_contradicted();
                self.check_anchors();
                self.remember_places();
            }
        }
    }

    /// Visits and removes the first `count` names.
    fn visit_first(&mut self, count: usize, visit: impl FnOnce(Resolved) -> ControlFlow<()>) -> ControlFlow<()> {
        let (names, is_label) = (&self.names[..count], count > 0 && self.is_label());
        visit(Resolved { names, groups: &self.groups.of_name, rankings: self.rankings, is_label })?;
        self.names.drain(..count);
        ControlFlow::Continue(())
    }

    fn remember_places(&mut self) {
        for (group, ranking) in self.groups.groups.iter().zip(&*self.rankings) {
            let key_hash = self.groups.spelling_of(group).key_hash;
            if let Some((&entry, certainty)) = ranking.entry().zip(ranking.certainty)
                && !self.remembered.iter().any(|known| known.key_hash == key_hash)
            {
                self.remembered.write(Remembered { key_hash, entry, certainty });
            }
        }
    }

    pub(super) fn is_label(&self) -> bool {
        *self.is_label.get_or_init(|| is_label(self.text))
    }

    /// The ranking of the name at `at`, which it shares with its group.
    pub(super) fn ranking_of(&self, at: usize) -> &Ranking {
        &self.rankings[self.groups.of_name[at]]
    }

    /// What stands between the name at `at` and the next one.
    pub(super) fn link_after(&self, at: usize) -> Link {
        match self.names.get(at..) {
            Some([first, second, ..]) => Link::between(self.text, &first.span, &second.span),
            _ => Link::Apart,
        }
    }
}
