//! Finds tables, and reads their cells against the gazetteer, since a cell has no context.
//!
//! As in Wang et al. (DM_NLP, 2019), a table is a run of lines whose lengths vary little. Here they must also
//! show columns or figures, which wrapped prose does not.

use std::ops::Range;

use super::Scene;
use crate::gazetteer::{Kind, NameKind, size_of_population};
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
                read(scene, spans, &window, line);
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

/// `None` if the cell is no gazetteer name; otherwise, whether it could hardly be anything else.
fn is_surely_a_place(scene: &Scene, cell: Range<usize>) -> Option<bool> {
    let first = &scene.block.words[cell.start];
    let found = scene.matched(cell.clone()).filter(|_| first.token.is_capitalised())?;
    let is_everyday = cell.len() == 1 && (first.pieces.is_known_word() || first.token.range().len() <= 3);
    let is_large = found.size >= size_of_population(KNOWN_WORD_POPULATION) && !first.lower_elsewhere;
    let is_own_name = matches!(found.name_kind, NameKind::Main | NameKind::Preferred | NameKind::Bare);
    Some(is_own_name && found.kind != Kind::Spot && (!is_everyday || is_large))
}

/// A doubtful cell goes the way of its column: "Reading" among towns is a town, and "Normal" among statuses is not.
fn read(scene: &Scene, spans: &mut Spans, window: &[Line], line: &Line) {
    for (column, cell) in cells(scene, line.words.clone()).enumerate() {
        let Some(is_sure) = is_surely_a_place(scene, cell.clone()) else { continue };
        let column = window.iter().filter_map(|other| cells(scene, other.words.clone()).nth(column));
        let (listed, sure) = column
            .filter_map(|cell| is_surely_a_place(scene, cell))
            .fold((0, 0), |(listed, sure), is_sure| (listed + 1, sure + usize::from(is_sure)));
        let is_everyday = cell.len() == 1 && scene.block.words[cell.start].pieces.is_known_word();
        if is_sure || listed == WINDOW && sure == WINDOW - 1 {
            let tagged = spans.around(cell.start).map_or(0.0, |(_, span)| span.probability);
            spans.set(cell, Span::plain(tagged.max(PROBABILITY)));
        } else if is_everyday && sure == 0 && listed < WINDOW {
            spans.clear(cell);
        }
    }
}
