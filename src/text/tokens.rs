//! A text goes in, and its tokens come out, split at white space, punctuation, digits and CamelCase.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::Script;

/// What a token is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Letters of the Latin script.
    Latin,
    /// Letters of another script that puts spaces between words.
    OtherScript,
    /// The least part of a word in a script that does not: a Chinese character, a Thai cluster, a run of katakana.
    Unspaced,
    /// Digits.
    Number,
    /// One mark of punctuation, or any other sign.
    Symbol,
    /// A whole URL or e-mail address.
    Link,
    /// A whole `@user` name.
    Handle,
}

/// The letter case of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// It has no letters, or its script has no case.
    None,
    /// `word`
    Lower,
    /// `Word`
    Title,
    /// `WORD`
    Upper,
}

/// What stands between a token and the one before it, narrowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// Nothing, and both are letters, as in `CamelCase`.
    Joined,
    /// Nothing.
    None,
    /// One space.
    Space,
    /// A tab, or several spaces.
    Wide,
    /// A line break.
    Line,
    /// An empty line, or the start of the text.
    Paragraph,
}

/// A token's place in its text, and its looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// Byte offset of its start.
    pub start: usize,
    /// Byte offset of its end.
    pub end: usize,
    /// What it is made of.
    pub class: Class,
    /// Its letter case.
    pub case: Case,
    /// What stands before it.
    pub gap: Gap,
    /// Whether it is part of a `#hashtag`, after the sign.
    pub in_hashtag: bool,
}

impl Token {
    /// Its bytes in the text.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    /// Whether it is made of letters.
    pub fn is_word(&self) -> bool {
        matches!(self.class, Class::Latin | Class::OtherScript | Class::Unspaced)
    }

    /// Whether it starts with a capital.
    pub fn is_capitalised(&self) -> bool {
        matches!(self.case, Case::Title | Case::Upper)
    }
}

/// The tokens of a text, in order.
#[derive(Clone)]
pub struct Tokens<'t> {
    text: &'t str,
    at: usize,
    after_word: bool,
    in_hashtag: bool,
}

impl<'t> Tokens<'t> {
    /// Starts at the beginning of `text`.
    pub fn new(text: &'t str) -> Self {
        Tokens { text, at: 0, after_word: false, in_hashtag: false }
    }

    /// A short cut for most tokens: ASCII letters of which only the first may be a capital, after a space or a sign.
    #[inline(always)]
    fn plain_word(&mut self) -> Option<Token> {
        let (gap, first, rest) = match &self.text.as_bytes()[self.at..] {
            [b' ', first, rest @ ..] => (Gap::Space, first, rest),
            [first, rest @ ..] if !self.after_word => (Gap::None, first, rest),
            _ => return None,
        };
        if self.at == 0 || !first.is_ascii_alphabetic() {
            return None;
        }
        let small = rest.iter().position(|byte| !byte.is_ascii_lowercase())?;
        // After others the word may go on, or be the start of a link.
        let ([b' ' | b',' | b'\n' | b'\'' | b'"' | b')' | b'!' | b'?' | b';', ..] | [b'.' | b':', b' ' | b'\n', ..]) =
            rest[small..]
        else {
            return None;
        };
        let case = match small {
            _ if first.is_ascii_lowercase() => Case::Lower,
            0 => Case::Upper,
            _ => Case::Title,
        };
        let (start, in_hashtag) = (self.at + usize::from(gap == Gap::Space), self.in_hashtag && gap == Gap::None);
        (self.at, self.after_word, self.in_hashtag) = (start + 1 + small, true, in_hashtag);
        Some(Token { start, end: self.at, class: Class::Latin, case, gap, in_hashtag })
    }

    /// Another for most of the rest: an ASCII sign, with at most a space before it.
    #[inline(always)]
    fn plain_sign(&mut self) -> Option<Token> {
        let (gap, start, sign) = match self.text.as_bytes()[self.at..] {
            [b' ', sign, ..] => (Gap::Space, self.at + 1, sign),
            [sign, ..] => (Gap::None, self.at, sign),
            [] => return None,
        };
        if self.at == 0 || !sign.is_ascii_punctuation() || matches!(sign, b'@' | b'_') {
            return None;
        }
        (self.at, self.after_word, self.in_hashtag) = (start + 1, false, sign == b'#');
        Some(Token { start, end: self.at, class: Class::Symbol, case: Case::None, gap, in_hashtag: false })
    }

    fn skip_gap(&mut self) -> Gap {
        let from = self.at;
        let (mut spaces, mut lines) = (0usize, 0usize);
        for c in self.text[from..].chars() {
            match c {
                '\n' | '\u{2028}' => lines += 1,
                '\r' => lines += usize::from(self.text.as_bytes().get(self.at + 1) != Some(&b'\n')),
                '\t' => spaces += 2,
                '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' => {}
                _ if c.is_whitespace() => spaces += 1,
                _ => break,
            }
            self.at += c.len_utf8();
        }
        match (lines, spaces) {
            _ if from == 0 => Gap::Paragraph,
            (2.., _) => Gap::Paragraph,
            (1, _) => Gap::Line,
            (0, 2..) => Gap::Wide,
            (0, 1) => Gap::Space,
            (0, 0) => Gap::None,
        }
    }

    /// The next token, whatever it is.
    pub fn any_token(&mut self) -> Option<Token> {
        let mut gap = self.skip_gap();
        let rest = &self.text[self.at..];
        let first = rest.chars().next()?;
        let (class, case, len) = match class_of(first) {
            Class::Latin | Class::Number if let Some(len) = link_len(rest, gap) => (Class::Link, Case::None, len),
            class @ (Class::Latin | Class::OtherScript) => {
                let (len, case) = word(rest, class);
                (class, case, len)
            }
            Class::Unspaced => (Class::Unspaced, Case::None, cluster_len(rest, first)),
            Class::Number => (Class::Number, Case::None, run_len(rest, char::is_numeric)),
            _ if first == '@' && rest[1..].starts_with(is_handle_char) => {
                let name = &rest[1..][..run_len(&rest[1..], |c| is_handle_char(c) || c == '.')];
                (Class::Handle, Case::None, 1 + name.trim_end_matches('.').len())
            }
            class => (class, Case::None, first.len_utf8()),
        };
        let continues_hashtag = gap == Gap::None && (class != Class::Symbol || first == '_');
        let in_hashtag = self.in_hashtag && continues_hashtag;
        let token = Token { start: self.at, end: self.at + len, class, case, gap, in_hashtag };
        if gap == Gap::None && self.after_word && token.is_word() {
            gap = Gap::Joined;
        }
        self.at = token.end;
        self.after_word = token.is_word();
        self.in_hashtag = in_hashtag || first == '#';
        Some(Token { gap, ..token })
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        self.plain_word().or_else(|| self.plain_sign()).or_else(|| self.any_token())
    }
}

#[inline]
fn class_of(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' => Class::Latin,
        '0'..='9' => Class::Number,
        // Modifier letters stand for apostrophes in romanised names, and º for the degree sign.
        '\0'..='\u{bf}' | '\u{2b0}'..='\u{2ff}' => Class::Symbol,
        _ if !c.is_alphabetic() && c.is_numeric() => Class::Number,
        _ if !c.is_alphabetic() => Class::Symbol,
        '\u{c0}'..='\u{2af}' | '\u{1e00}'..='\u{1eff}' | '\u{fb00}'..='\u{fb06}' | '\u{ff21}'..='\u{ff5a}' => {
            Class::Latin
        }
        '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3000}'..='\u{9fff}' | '\u{20000}'.. => Class::Unspaced,
        _ => Class::OtherScript,
    }
}

fn run_len(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    // Most runs are all ASCII, which needs no decoding.
    let ascii = text.bytes().take_while(|&byte| byte.is_ascii() && belongs(byte.into())).count();
    text[ascii..].find(|c| !belongs(c)).map_or(text.len(), |len| ascii + len)
}

/// The length of what no word's border can cut, at the start of `text`.
fn cluster_len(text: &str, first: char) -> usize {
    let is_of = |script, c: char| c.is_alphabetic() && Script::of_letter(c) == script;
    let mut len = first.len_utf8();
    match Script::of_letter(first) {
        Script::Katakana => run_len(text, |c| is_of(Script::Katakana, c)),
        Script::Thai => {
            // These vowels are written before their consonant, and those below after it.
            if matches!(first, 'เ'..='ไ') {
                len += text[len..].chars().next().filter(|c| matches!(c, 'ก'..='ฮ')).map_or(0, char::len_utf8);
            }
            len + run_len(&text[len..], |c| matches!(c, 'ะ'..='\u{e3a}' | 'ๅ' | '\u{e47}'..='\u{e4e}'))
        }
        _ => len,
    }
}

fn is_handle_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The length and case of the word at the start of `text`.
fn word(text: &str, class: Class) -> (usize, Case) {
    let (mut capitals, mut small) = (0, 0);
    let mut len = text.len();
    for (at, c) in text.char_indices() {
        if c.is_ascii_lowercase() && class == Class::Latin {
            small += 1;
            continue;
        }
        let is_mark = !c.is_ascii() && (is_combining_mark(c) || matches!(c, '\u{ad}' | '\u{200c}' | '\u{200d}'));
        let starts_a_word = c.is_uppercase()
            && if small > 0 {
                !matches!(&text[..at], "Mc" | "Mac" | "De" | "Di" | "Du" | "La" | "Le" | "Kwa")
            } else {
                // `NYCFlood` is two words, and `NGOs` one.
                capitals > 1 && text[at..].chars().skip(1).take(2).filter(|c| c.is_lowercase()).count() == 2
            };
        if starts_a_word || !(is_mark || class_of(c) == class) {
            len = at;
            break;
        }
        capitals += usize::from(c.is_uppercase());
        small += usize::from(c.is_lowercase());
    }
    let case = match (capitals, small) {
        (0, 0) => Case::None,
        (0, _) => Case::Lower,
        (_, 0) => Case::Upper,
        (2.., 1) => Case::Upper,
        _ => Case::Title,
    };
    (len, case)
}

/// The length of the URL or e-mail address at the start of `text`, if there is one.
fn link_len(text: &str, gap: Gap) -> Option<usize> {
    // No mailbox or host label is longer, and the bound keeps the scan linear.
    const MAX_HEAD: usize = 64;
    let bytes = text.as_bytes();
    let name_len = bytes.iter().take(MAX_HEAD).take_while(|b| b.is_ascii_alphanumeric()).count();
    if !matches!(bytes.get(name_len), Some(b':' | b'.' | b'@' | b'_' | b'-' | b'+')) {
        return None;
    }
    let is_head = |b: &&u8| b.is_ascii_alphanumeric() || b"._-+".contains(b);
    let (head, tail) = text.split_at(bytes.iter().take(MAX_HEAD).take_while(is_head).count());
    let host = head.trim_end_matches('.');
    let is_domain =
        |label: &str| ["com", "org", "net", "gov", "edu"].iter().any(|known| label.eq_ignore_ascii_case(known));
    let is_link = (tail.starts_with("://") && head.len() == name_len)
        || (gap > Gap::None || name_len > 1)
            && (head.len() > 4 && head[..4].eq_ignore_ascii_case("www.")
                || host.split('.').skip(1).any(is_domain)
                || tail.starts_with('/')
                    && host.rsplit_once('.').is_some_and(|(_, top)| {
                        (2..=4).contains(&top.len()) && top.bytes().all(|b| b.is_ascii_lowercase())
                    })
                || tail.strip_prefix('@').is_some_and(is_mail_host));
    is_link.then(|| {
        // A path may hold commas and accents, and a list of addresses may not.
        let has_path = tail.starts_with([':', '/']);
        let belongs = |c: char| match c {
            '"' | '<' | '>' | '|' => false,
            ',' | ';' => has_path,
            _ => c.is_ascii_graphic() || has_path && c.is_alphabetic() && class_of(c) != Class::Unspaced,
        };
        text[..run_len(text, belongs)].trim_end_matches(['.', ')', '!', '?', '\'', ',', ';']).len()
    })
}

fn is_mail_host(text: &str) -> bool {
    let label = run_len(text, |c| c.is_ascii_alphanumeric() || c == '-');
    label > 0 && text[label..].strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_split_at_signs_digits_scripts_and_capitals_but_not_in_links() {
        for (text, expected) in [
            ("St. John's", &["St", ".", "John", "'", "s"][..]),
            ("#NYCFlood2024", &["#", "NYC", "Flood", "2024"]),
            ("NGOs in McAllen", &["NGOs", "in", "McAllen"]),
            ("東京 Київ", &["東", "京", "Київ"]),
            ("ハイチの地震", &["ハイチ", "の", "地", "震"]),
            ("น้ำท่วมเชียงใหม่", &["น้ำ", "ท่", "ว", "ม", "เชี", "ย", "ง", "ให", "ม่"]),
            ("(https://a.example/b,c). @aid.", &["(", "https://a.example/b,c", ")", ".", "@aid", "."]),
        ] {
            assert_eq!(Vec::from_iter(Tokens::new(text).map(|token| &text[token.range()])), expected);
        }
    }

    #[test]
    fn a_token_knows_the_gap_before_it() {
        use Gap::*;
        let gaps = Vec::from_iter(Tokens::new("aB, c\td\r\ne\r\n\r\nf").map(|token| token.gap));
        assert_eq!(gaps, [Paragraph, Joined, None, Space, Wide, Line, Paragraph]);
    }
}
