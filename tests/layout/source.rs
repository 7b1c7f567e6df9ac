//! Takes a file of Rust, and gives its words and the paths that it names, in `use` items, in code and in macros alike.

use std::collections::HashSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A path's segments. One that starts in this crate starts with `crate`.
pub type Segments = Vec<String>;

#[derive(Default)]
pub struct Source {
    pub paths: Vec<NamedPath>,
    /// Its identifiers and keywords. Comments and strings have none.
    pub words: HashSet<String>,
}

pub struct NamedPath {
    pub segments: Segments,
    /// The name that it goes by: its last segment, or what follows `as`.
    pub name: String,
}

impl Source {
    /// `module` is where the file stands, as `["crate", "read", "xml"]`.
    pub fn new(code: &str, module: &[String]) -> Source {
        let mut source = Source::default();
        source.scan(code.parse().unwrap(), module);
        source
    }

    fn scan(&mut self, stream: TokenStream, module: &[String]) {
        let tokens = Vec::from_iter(stream);
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let (before, rest) = tokens.split_at(at);
            at += 1;
            match token {
                TokenTree::Group(group) => match before {
                    [.., keyword, name] if is_word(keyword, "mod") => {
                        self.scan(group.stream(), &[module, &[name.to_string()]].concat());
                    }
                    [.., keyword] if is_word(keyword, "use") => _ = self.read_tree(rest, module, Vec::new()),
                    _ => self.scan(group.stream(), module),
                },
                TokenTree::Ident(word) => {
                    self.words.insert(word.to_string());
                    let is_imported = before.last().is_some_and(|last| is_word(last, "use") || is_word(last, "crate"));
                    if is_imported || starts_with_colons(&rest[1..]) {
                        at += self.read_tree(rest, module, Vec::new()) - 1;
                    }
                }
                _ => {}
            }
        }
    }

    /// Notes each path of a tree such as `a::{b, c::*}`, and gives the number of tokens that the tree takes.
    fn read_tree(&mut self, tokens: &[TokenTree], module: &[String], mut segments: Segments) -> usize {
        let mut at = 0;
        loop {
            match tokens.get(at) {
                Some(TokenTree::Ident(word)) => segments.push(word.to_string()),
                Some(star) if is_mark(star, '*') => segments.push("*".into()),
                Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
                    let inner = Vec::from_iter(group.stream());
                    for branch in inner.split(|token| is_mark(token, ',')).filter(|branch| !branch.is_empty()) {
                        self.read_tree(branch, module, segments.clone());
                    }
                    return at + 1;
                }
                _ => break,
            }
            at += 1;
            if !starts_with_colons(&tokens[at..]) {
                break;
            }
            at += 2;
        }
        let name = match &tokens[at..] {
            [keyword, alias, ..] if is_word(keyword, "as") => alias.to_string(),
            _ => segments.last().cloned().unwrap_or_default(),
        };
        self.paths.push(NamedPath { segments: absolute(segments, module), name });
        at
    }
}

fn absolute(segments: Segments, module: &[String]) -> Segments {
    let is_relative = segments.first().is_some_and(|first| first == "self" || first == "super");
    let mut path = if is_relative { module.to_vec() } else { Vec::new() };
    for segment in segments {
        match segment.as_str() {
            "self" => {}
            "super" => _ = path.pop(),
            _ => path.push(segment),
        }
    }
    path
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(found) if found == word)
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == mark)
}

fn starts_with_colons(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [first, second, ..] if is_mark(first, ':') && is_mark(second, ':'))
}
