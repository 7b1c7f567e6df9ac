//! Remembers where the places of recent names are, from text to text: a name goes in, and its [`Lookup`] comes out.
//!
//! A feed names the same few places again and again, and a name that no pack has takes a long search.

use super::lookup::{BriefLookup, Lookup};
use crate::gazetteer::Gazetteer;
use crate::text::Key;

/// Longer names are not remembered.
type ShortName = heapless::String<30, u8>;

#[derive(Clone)]
struct Slot {
    name: ShortName,
    is_demonym: bool,
    lookup: BriefLookup,
}

/// It serves one gazetteer only. The hash of a name's key gives it one slot.
pub struct RecentLookups(Box<[Option<Slot>]>);

impl RecentLookups {
    pub fn new(names: usize) -> RecentLookups {
        RecentLookups(vec![None; names.max(1)].into())
    }

    /// As `Lookup::new`. `key` and `key_hash` are those of `name`.
    pub fn look_up(
        &mut self,
        gazetteer: &Gazetteer,
        name: &str,
        is_demonym: bool,
        (key, key_hash): (Key, u32),
    ) -> Lookup {
        let slot = &mut self.0[key_hash as usize % self.0.len()];
        if let Some(known) = slot.as_ref().filter(|known| known.name == name && known.is_demonym == is_demonym) {
            return known.lookup.in_full(key);
        }
        let found = Lookup::new(gazetteer, name, is_demonym);
        if let Some((name, lookup)) = ShortName::try_from(name).ok().zip(found.brief()) {
            *slot = Some(Slot { name, is_demonym, lookup });
        }
        found
    }
}
