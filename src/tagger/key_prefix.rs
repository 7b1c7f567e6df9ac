//! What the packs' keys say of a single word: tokens go in, and a [`KeyPrefix`] comes out for each. With these
//! remembered, most words need no look at any pack.

use crate::gazetteer::{Cursor, Gazetteer, Hit, Kind, NameKind, Posting, WALKS, Walks, walk_together};
use crate::text::{Class, Key, Token, fold_token};

/// The layers that are told apart. The last stands for all later ones too.
const LAYERS: usize = 4;
/// The bit among `followers` that says that a key ends with the word.
const ENDS_HERE: u32 = 1;
/// The `initial` of a token that adds nothing to a key.
const ANY_BYTE: u32 = !ENDS_HERE;

/// The likeliest place under a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Likeliest {
    pub size: u8,
    pub kind: Kind,
    pub name_kind: NameKind,
    pub several_words: bool,
    pub is_area_code: bool,
}

impl Likeliest {
    pub fn at(cursor: &Cursor, gazetteer: &Gazetteer, layer: usize) -> Option<Likeliest> {
        let hit = gazetteer.likeliest(layer, cursor.value()?)?;
        Some(Likeliest { is_area_code: gazetteer.is_area_code(&hit), ..Likeliest::of(&hit) })
    }

    #[inline(always)]
    pub fn of(hit: &Hit) -> Likeliest {
        let Posting { kind: name_kind, several_words, .. } = hit.posting;
        let (size, kind) = (hit.entry.record.size(), hit.entry.feature.kind);
        Likeliest { size, kind, name_kind, several_words, is_area_code: false }
    }
}

/// A word as the start of keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeyPrefix {
    /// In the first layer.
    pub alone: Option<Likeliest>,
    /// For each layer, the bytes that can follow it, each hashed to a bit, and `ENDS_HERE`.
    pub followers: [u32; LAYERS],
    /// The bit of its own key's first byte.
    pub initial: u32,
}

fn bit(byte: &u8) -> u32 {
    2 << (byte % 31)
}

impl KeyPrefix {
    /// Adds what `layer` says of up to `WALKS` tokens, which are given with their spellings.
    pub fn add_layer<'t, 'p>(
        gazetteer: &Gazetteer,
        layer: usize,
        words: impl Iterator<Item = ((&'t Token, &'t str), &'p mut KeyPrefix)>,
    ) {
        let root = gazetteer.layers[layer].keys.root();
        let (mut walks, mut prefixes) = (Walks::new(), heapless::Vec::<_, WALKS>::new());
        for ((token, spelling), prefix) in words {
            walks.extend([walk(can_start(token).then_some(root), token, spelling)]);
            prefixes.extend([prefix]);
        }
        walk_together(&mut walks);
        for ((cursor, key), prefix) in walks.iter().zip(prefixes) {
            prefix.initial = key.first().map_or(ANY_BYTE, bit);
            let Some(cursor) = cursor else { continue };
            let ends_here = if cursor.value().is_some() { ENDS_HERE } else { 0 };
            prefix.followers[layer.min(LAYERS - 1)] |=
                cursor.next_bytes().iter().map(bit).fold(ends_here, |a, b| a | b);
            if layer == 0 {
                prefix.alone = Likeliest::at(cursor, gazetteer, layer);
            }
        }
    }

    /// False if the word is no key of `layer`.
    pub fn may_be_key(&self, layer: usize) -> bool {
        self.followers[layer.min(LAYERS - 1)] & ENDS_HERE != 0
    }

    /// False if no key of `layer` starts with the word and goes on with `next`.
    pub fn may_go_on(&self, layer: usize, next: &KeyPrefix) -> bool {
        self.followers[layer.min(LAYERS - 1)] & next.initial != 0
    }

    /// As most signs do.
    pub fn adds_nothing(&self) -> bool {
        self.initial == ANY_BYTE
    }
}

/// A walk from `cursor` over one token.
#[inline(always)]
pub fn walk<'k>(cursor: Option<Cursor<'k>>, token: &Token, spelling: &str) -> (Option<Cursor<'k>>, Key) {
    let mut key = Key::new();
    (fold_token(token, spelling, &mut key).and(cursor), key)
}

fn can_start(token: &Token) -> bool {
    !matches!(token.class, Class::Link | Class::Handle | Class::Symbol)
}
