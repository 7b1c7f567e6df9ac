//! What the packs' keys say of a single word: its key goes in, and a [`KeyPrefix`] comes out. With these
//! remembered, most words need no look at any pack.

use super::vocabulary::Pieces;
use crate::gazetteer::{Cursor, Gazetteer, Hit, Kind, NameKind, Posting};
use crate::text::{Class, Key, Token, fold_token};

/// The layers that are told apart. The last stands for all later ones too.
const LAYERS: usize = 4;
/// The bit among `followers` that says that a key ends with the word.
const ENDS_HERE: u32 = 1;
/// The `initial` of a token that adds nothing to a key, and so may stand between any two bytes.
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

    /// Among a country's hamlets and streams, nearly every ordinary word is some place's name.
    pub fn is_accident(self, mut words: impl Iterator<Item = Pieces>) -> bool {
        self.size == 0 && words.all(Pieces::is_known_word)
    }
}

/// A word as the start of keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeyPrefix {
    /// In the first layer.
    pub alone: Option<Likeliest>,
    /// For each of the `LAYERS`, the bytes that can follow it, each hashed to a bit, and `ENDS_HERE`.
    pub followers: [u32; LAYERS],
    /// The bit of its own key's first byte.
    initial: u32,
    /// Whether its key is just its letters in lower case, which spares folding it again.
    pub spells_its_key: bool,
    /// Whether it is a name by itself in any layer but the first.
    pub is_name_in_later_layer: bool,
}

fn bit(byte: &u8) -> u32 {
    2 << (byte % 31)
}

impl KeyPrefix {
    /// Of a word with this key, before any layer has been asked.
    pub fn new(key: &[u8], spelling: &str) -> KeyPrefix {
        let spells_its_key = spelling.is_ascii() && key.eq_ignore_ascii_case(spelling.as_bytes());
        KeyPrefix { initial: key.first().map_or(ANY_BYTE, bit), spells_its_key, ..KeyPrefix::default() }
    }

    /// Takes in what `layer` says of the word. `cursor` is just after its key there.
    pub fn add_layer(&mut self, gazetteer: &Gazetteer, layer: usize, cursor: Cursor, pieces: Pieces) {
        let place = Likeliest::at(&cursor, gazetteer, layer);
        let is_name = |place: Likeliest| {
            gazetteer.layers[layer].is_own || place.is_area_code || !place.is_accident([pieces].into_iter())
        };
        let followers = &mut self.followers[layer.min(LAYERS - 1)];
        *followers = cursor.next_bytes().iter().fold(*followers, |bits, byte| bits | bit(byte));
        *followers |= if place.is_some() { ENDS_HERE } else { 0 };
        if layer == 0 {
            self.alone = place;
        } else {
            self.is_name_in_later_layer |= place.is_some_and(is_name);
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

    /// The cursor after the word, if any key goes on with it.
    #[inline(always)]
    pub fn walk<'k>(&self, cursor: Cursor<'k>, token: &Token, spelling: &str) -> Option<Cursor<'k>> {
        if self.spells_its_key {
            return spelling.bytes().try_fold(cursor, |cursor, byte| cursor.step(byte.to_ascii_lowercase()));
        }
        let mut key = Key::new();
        fold_token(token, spelling, &mut key)?;
        cursor.walk(&key)
    }

    /// As most signs do.
    pub fn adds_nothing(&self) -> bool {
        self.initial == ANY_BYTE
    }
}

/// A word's key, and whether a name can start with it.
pub fn key_of(token: &Token, spelling: &str) -> (Key, bool) {
    let mut key = Key::new();
    let fits = fold_token(token, spelling, &mut key).is_some();
    (key, fits && !matches!(token.class, Class::Link | Class::Handle | Class::Symbol))
}
