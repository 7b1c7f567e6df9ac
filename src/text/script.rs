//! The scripts that the tagger tells apart.

/// A writing system. Models store these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    /// As in English.
    Latin,
    /// As in Russian and Ukrainian.
    Cyrillic,
    /// As in Arabic, Persian and Urdu.
    Arabic,
    /// As in Hindi and Nepali.
    Devanagari,
    /// As in Bengali and Assamese.
    Bengali,
    /// As in Thai.
    Thai,
    /// Chinese characters.
    Han,
    /// Japanese endings and small words.
    Hiragana,
    /// Foreign words and names in Japanese.
    Katakana,
    /// One that no network reads.
    Other,
}

impl Script {
    /// How many there are.
    pub const COUNT: usize = Script::Other as usize + 1;

    /// That of the first letter of `word`.
    pub fn of(word: &str) -> Script {
        word.chars().next().map_or(Script::Other, Script::of_letter)
    }

    /// That of `letter`, which must be one.
    pub fn of_letter(letter: char) -> Script {
        match u32::from(letter) {
            0..=0x2af | 0x1e00..=0x1eff | 0xfb00..=0xfb06 | 0xff21..=0xff5a => Script::Latin,
            0x400..=0x52f => Script::Cyrillic,
            0x600..=0x6ff | 0x750..=0x77f | 0xfb50..=0xfdff | 0xfe70..=0xfefc => Script::Arabic,
            0x900..=0x97f => Script::Devanagari,
            0x980..=0x9ff => Script::Bengali,
            0xe00..=0xe7f => Script::Thai,
            0x3040..=0x309f => Script::Hiragana,
            // The small "ke" stands between characters, as in 茅ヶ崎.
            0x3005..=0x3007 | 0x30f5..=0x30f6 | 0x3400..=0x9fff | 0x20000.. => Script::Han,
            0x30a0..=0x30ff => Script::Katakana,
            _ => Script::Other,
        }
    }
}
