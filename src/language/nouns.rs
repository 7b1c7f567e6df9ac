//! The common nouns of places in languages other than English: a name goes in, and what is left without one comes out.

use super::inflection::{inflects, stems, without_prefixes};
use super::{Generic, WordList, is_any};
use crate::text::{Class, Key, Script, Token, Tokens, fold_letters};

/// Nouns that stand apart from the name, as key folding 1 leaves them. Turkish has its suffixes matched by `TURKISH`.
static APART: [(Generic, WordList); 6] = [
    (
        Generic::Province,
        WordList::new(
            "provincia provinsi propinsi estado etat lalawigan mkoa jimbo область краи штат провинция провінція республика \
         республіка محافظة ولاية امارة राज्य प्रांत प्रान्त বিভাগ রাজ্য",
        ),
    ),
    (
        Generic::District,
        WordList::new(
            "departement departamento distrito municipio concelho comarca kabupaten kab kecamatan kec wilaya kaunti раион \
         округ مديرية قضاء لواء जिला ज़िला जिले ज़िले जिल्ला জেলা উপজেলা থানা",
        ),
    ),
    (
        Generic::Town,
        WordList::new(
            "ciudad pueblo localidad cidade vila ville commune village komin vil lokalite kota desa kelurahan mji jiji kijiji lungsod bayan \
         barangay brgy город поселок село деревня місто селище مدينة قرية بلدة حي शहर नगर गांव गाँव नगरपालिका \
         महानगरपालिका गाउँपालिका শহর গ্রাম ইউনিয়ন",
        ),
    ),
    (
        Generic::Water,
        WordList::new("rio lago fleuve riviere lac sungai danau mto ziwa ilog река річка озеро نهر بحيرة नदी নদী"),
    ),
    (Generic::Land, WordList::new("isla ilha ile pulau gunung kisiwa mlima остров острів гора جزيرة جبل द्वीप")),
    (Generic::Area, WordList::new("region regiao zona zon wilayah daerah kawasan منطقة دولة مملكة جمهورية क्षेत्र এলাকা")),
];
/// The stems of Turkish nouns, which follow the name and take any suffix.
const TURKISH: [(Generic, &str); 6] = [
    (Generic::Province, "ili eyaleti vilayeti"),
    (Generic::District, "ilcesi"),
    (Generic::Town, "sehri kenti koyu kasabasi beldesi mahallesi"),
    (Generic::Water, "nehri irmagi golu"),
    (Generic::Land, "adasi dagi"),
    (Generic::Area, "bolgesi"),
];
const TURKISH_SUFFIXES: &str = "ne na nde nda nden ndan ndeki ndaki nin nun ni nu dir dur";
/// Those that follow a name's apostrophe, after a linking "y" or "n" if it ends in a vowel.
const TURKISH_SUFFIXES_OF_NAMES: &str = "a e i u in un da de ta te dan den tan ten daki deki taki teki la le li lu dir dur \
                                         tir tur di du ti tu dayiz deyiz tayiz teyiz dayim deyim tayim teyim";
/// Between a noun and its name: "ciudad de", "mkoa wa".
const LINKS: &str = "de del d du des do da wa la ya cha ng";
const THAI: [(Generic, &str); 5] = [
    (Generic::Province, "จังหวัด จว. จ. รัฐ"),
    (Generic::District, "อำเภอเมือง อ.เมือง อำเภอ อ. เขต"),
    (Generic::Town, "เมือง กรุง นคร ตำบล ต. แขวง"),
    (Generic::Land, "เกาะ"),
    (Generic::Area, "ประเทศ"),
];
const CHINESE_AND_JAPANESE: [(Generic, &str); 4] = [
    (Generic::Province, "自治区 自治區 省 州 都 道 府 県"),
    (Generic::District, "地区 地區 县 縣 郡 区 區"),
    (Generic::Town, "市 町 村 镇 鎮 乡 鄉"),
    (Generic::Land, "島 岛"),
];

fn find(table: &[(Generic, &'static str)], is_it: impl Fn(&str) -> bool) -> Option<(Generic, &'static str)> {
    table.iter().find_map(|&(generic, nouns)| Some((generic, nouns.split_ascii_whitespace().find(|noun| is_it(noun))?)))
}

/// What `word` stands for, in any of its forms.
fn noun(word: &str) -> Option<Generic> {
    let (mut key, script) = (Key::new(), Script::of(word));
    fold_letters(word, &mut key)?;
    let folded = str::from_utf8(&key).ok()?;
    let is_form_of = |noun: &str| {
        let mut bared = [("", folded)].into_iter().chain(without_prefixes(folded, script)).map(|(_, rest)| rest);
        bared.any(|word| {
            word == noun
                || stems(word, script)
                    .any(|(stem, mut endings)| endings.any(|ending| noun.strip_prefix(stem) == Some(ending)))
        })
    };
    let is_turkish =
        |noun: &str| folded.strip_prefix(noun).is_some_and(|it| it.is_empty() || is_any(it, TURKISH_SUFFIXES));
    let has_it = |nouns: &WordList| {
        if inflects(script) { nouns.words.split(' ').any(is_form_of) } else { is_any(folded, nouns) }
    };
    let apart = APART.iter().find(|(_, nouns)| has_it(nouns)).map(|(generic, _)| *generic);
    apart.or_else(|| find(&TURKISH, is_turkish).map(|(generic, _)| generic))
}

/// Takes one common noun off either end of a name: "Kota Bima", "реке Амур", "จ.น่าน", "熊本県".
pub fn strip_foreign_noun(name: &str) -> Option<(&str, Generic)> {
    let mut words = Tokens::new(name).filter(Token::is_word);
    let (first, second) = (words.next()?, words.next()?);
    if first.class == Class::Unspaced {
        let before = find(&THAI, |noun| name.starts_with(noun)).map(|(generic, noun)| (&name[noun.len()..], generic));
        let after = || find(&CHINESE_AND_JAPANESE, |noun| name.ends_with(noun));
        let bare = before.or_else(|| after().map(|(generic, noun)| (&name[..name.len() - noun.len()], generic)));
        return bare.filter(|(bare, _)| bare.chars().nth(1).is_some());
    }
    let third = words.clone().next();
    let last = words.last().unwrap_or(second);
    if let Some(generic) = noun(&name[first.range()]) {
        let start_of_name = third.filter(|_| is_any(&name[second.range()], LINKS)).unwrap_or(second);
        return Some((&name[start_of_name.start..], generic));
    }
    Some((name[..last.start].trim_end(), noun(&name[last.range()])?))
}

/// The parts of a Chinese or Japanese address, smallest first: "熊本県益城町" has "益城町" and "熊本県".
pub fn address_parts(name: &str) -> impl Iterator<Item = &str> {
    const LEAST_LETTERS: usize = 3;
    let mut rest = name;
    std::iter::from_fn(move || {
        let is_border = |&at: &usize| {
            let is_long = |part: &str| part.chars().nth(LEAST_LETTERS - 1).is_some();
            is_long(&rest[..at]) && find(&CHINESE_AND_JAPANESE, |noun| rest[..at].ends_with(noun)).is_some()
        };
        let border = rest.char_indices().rev().skip(1).map(|(at, _)| at).find(is_border).unwrap_or(0);
        let part;
        (rest, part) = rest.split_at(border);
        Some(part).filter(|part| !part.is_empty())
    })
}

/// Without the suffix that Turkish sets off with an apostrophe: "İzmir'de".
pub fn strip_turkish_suffix(name: &str) -> Option<&str> {
    let (bare, suffix) = name.rsplit_once(['\'', '’'])?;
    let mut key = Key::new();
    fold_letters(suffix, &mut key)?;
    let unlinked = key.strip_prefix(b"y").or(key.strip_prefix(b"n")).unwrap_or(&key);
    let is_suffix = is_any(unlinked, TURKISH_SUFFIXES_OF_NAMES);
    (is_suffix && bare.len() > 2).then_some(bare)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nouns_are_written_as_keys_are() {
        let lists = APART.iter().map(|(_, nouns)| nouns.words).chain(TURKISH.map(|(_, nouns)| nouns));
        for noun in lists.flat_map(|nouns| nouns.split(' ')) {
            let mut key = Key::new();
            fold_letters(noun, &mut key).unwrap();
            assert_eq!(key, noun.as_bytes(), "{noun}");
        }
    }

    #[test]
    fn a_noun_comes_off_in_any_of_its_forms() {
        for (name, bare, generic) in [
            ("ciudad de Tarija", "Tarija", Generic::Town),
            ("реке Амур", "Амур", Generic::Water),
            ("بمحافظه إدلب", "إدلب", Generic::Province),
            ("गोरखा जिल्लामा", "गोरखा", Generic::District),
            ("Hatay ilinde", "Hatay", Generic::Province),
            ("จ.น่าน", "น่าน", Generic::Province),
            ("熊本県", "熊本", Generic::Province),
        ] {
            assert_eq!(strip_foreign_noun(name), Some((bare, generic)), "{name}");
        }
        assert_eq!(["Kota", "广州", "Buenos Aires"].map(strip_foreign_noun), [None; 3]);
    }

    #[test]
    fn an_address_is_cut_after_its_nouns() {
        assert_eq!(Vec::from_iter(address_parts("熊本県上益城郡益城町")), ["益城町", "上益城郡", "熊本県"]);
        assert_eq!(Vec::from_iter(address_parts("广州市")), ["广州市"]);
    }
}
