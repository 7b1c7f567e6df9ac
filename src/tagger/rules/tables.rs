//! Finds tables, and reads their cells against the gazetteer, since a cell has no context.
//!
//! As in Wang et al. (DM_NLP, 2019), a table is a run of lines whose lengths vary little. Here they must also
//! show columns or figures, which wrapped prose does not.

use std::ops::Range;

use super::Scene;
use crate::gazetteer::{Kind, NameKind, size_of_population};
use crate::tagger::matches::Match;
use crate::tagger::spans::{Span, Spans};
use crate::text::{Class, Gap};

const WINDOW: usize = 3;
const MAX_CELLS: usize = 24;
/// A cell that is an everyday word counts only for a place this large: "Chad", but not "Total".
const KNOWN_WORD_POPULATION: f32 = 500_000.0;
const PROBABILITY: f32 = 0.8;

#[derive(Clone, Default)]
struct Line {
    words: Range<usize>,
    cells: usize,
    is_row: bool,
}

pub fn apply(scene: &Scene, spans: &mut Spans) {
    let mut window: [Line; WINDOW] = Default::default();
    let (mut start, mut read_until) = (0, 0);
    for line in scene.block.words.chunk_by(|_, next| next.token.gap < Gap::Line) {
        if line.len() == scene.block.words.len() {
            return;
        }
        window.rotate_left(1);
        window[WINDOW - 1] = measure(scene, start..start + line.len());
        start += line.len();
        let counts = window.iter().map(|line| line.cells);
        let spread = counts.clone().max().unwrap_or(0) - counts.min().unwrap_or(0);
        if window.iter().all(|line| line.is_row) && spread <= 2 {
            for line in window.iter().filter(|line| line.words.start >= read_until) {
                cells(scene, line.words.clone()).for_each(|cell| read(scene, spans, cell));
            }
            read_until = start;
        }
    }
}

fn is_border(scene: &Scene, at: usize) -> bool {
    scene.block.words[at].token.class == Class::Number
        || matches!(scene.spelling(at), "|" | "│" | ";" | "," | ":" | "%" | "\"" | "(" | ")" | "*")
}

/// The runs of words between figures, rules and wide gaps.
fn cells(scene: &Scene, mut line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = line.find(|&at| scene.block.words[at].token.is_word())?;
        let ends = |&at: &usize| is_border(scene, at) || scene.block.words[at].token.gap >= Gap::Wide;
        line.start = line.clone().find(ends).unwrap_or(line.end);
        let last = (start..line.start).rfind(|&at| scene.block.words[at].token.is_word())?;
        Some(start..last + 1)
    })
}

fn measure(scene: &Scene, words: Range<usize>) -> Line {
    let tokens = || scene.block.words[words.clone()].iter().map(|word| word.token);
    let figures = tokens().filter(|token| token.class == Class::Number && token.gap >= Gap::Space).count();
    let is_rule = |&at: &usize| {
        let is_tight = scene.block.words.get(at + 1).is_some_and(|next| next.token.gap == Gap::None);
        let token = scene.block.words[at].token;
        token.gap == Gap::Wide
            || matches!(scene.spelling(at), "|" | "│")
            || matches!(scene.spelling(at), ";" | ",") && is_tight
    };
    let rules = words.clone().filter(is_rule).count();
    let (count, longest) =
        cells(scene, words.clone()).fold((0, 0), |(count, longest), cell| (count + 1, cell.len().max(longest)));
    let is_row = count <= MAX_CELLS && (rules > 0 && longest <= 8 || figures > 0 && longest <= 4);
    Line { words, cells: count + figures, is_row }
}

fn read(scene: &Scene, spans: &mut Spans, cell: Range<usize>) {
    let words = &scene.block.words[cell.clone()];
    let is_place = |found: Match| {
        let is_everyday = words.iter().all(|word| word.pieces.is_known_word()) && words.len() == 1;
        matches!(found.name_kind, NameKind::Main | NameKind::Preferred | NameKind::Bare)
            && found.kind != Kind::Spot
            && (!is_everyday || found.size >= size_of_population(KNOWN_WORD_POPULATION) && !words[0].lower_elsewhere)
    };
    let is_long = scene.block.bytes(cell.clone()).len() > 3;
    if is_long && words[0].token.is_capitalised() && scene.matched(cell.clone()).is_some_and(is_place) {
        let tagged = spans.around(cell.start).map_or(0.0, |(_, span)| span.probability);
        spans.set(cell, Span::plain(tagged.max(PROBABILITY)));
    }
}
