//! Finds tables, and reads their cells against the gazetteer, since a cell has no context.
//!
//! As in Wang et al. (DM_NLP, 2019), a table is a run of lines whose lengths vary little. Here they must also
//! show columns or figures, which wrapped prose does not.

use std::ops::Range;

use super::BlockView;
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

pub fn apply(view: &BlockView, spans: &mut Spans) {
    let mut window: [Line; WINDOW] = Default::default();
    let (mut start, mut read_until) = (0, 0);
    for line in view.block.words.chunk_by(|_, next| next.token.gap < Gap::Line) {
        if line.len() == view.block.words.len() {
            return;
        }
        window.rotate_left(1);
        window[WINDOW - 1] = measure(view, start..start + line.len());
        start += line.len();
        let counts = window.iter().map(|line| line.cells);
        let spread = counts.clone().max().unwrap_or(0) - counts.min().unwrap_or(0);
        if window.iter().all(|line| line.is_row) && spread <= 2 {
            for line in window.iter().filter(|line| line.words.start >= read_until) {
                read(view, spans, &window, line);
            }
            read_until = start;
        }
    }
}

fn is_border(view: &BlockView, at: usize) -> bool {
    view.block.words[at].token.class == Class::Number
        || matches!(view.spelling(at), "|" | "│" | ";" | "," | ":" | "%" | "\"" | "(" | ")" | "*")
}

/// The runs of words between figures, rules and wide gaps.
fn cells(view: &BlockView, mut line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = line.find(|&at| view.block.words[at].token.is_word())?;
        let ends = |&at: &usize| is_border(view, at) || view.block.words[at].token.gap >= Gap::Wide;
        line.start = line.clone().find(ends).unwrap_or(line.end);
        let last = (start..line.start).rfind(|&at| view.block.words[at].token.is_word())?;
        Some(start..last + 1)
    })
}

fn measure(view: &BlockView, words: Range<usize>) -> Line {
    let tokens = || view.block.words[words.clone()].iter().map(|word| word.token);
    let figures = tokens().filter(|token| token.class == Class::Number && token.gap >= Gap::Space).count();
    let is_rule = |&at: &usize| {
        let is_tight = view.block.words.get(at + 1).is_some_and(|next| next.token.gap == Gap::None);
        let token = view.block.words[at].token;
        token.gap == Gap::Wide
            || matches!(view.spelling(at), "|" | "│")
            || matches!(view.spelling(at), ";" | ",") && is_tight
    };
    let rules = words.clone().filter(is_rule).count();
    let (count, longest) =
        cells(view, words.clone()).fold((0, 0), |(count, longest), cell| (count + 1, cell.len().max(longest)));
    let is_row = count <= MAX_CELLS && (rules > 0 && longest <= 8 || figures > 0 && longest <= 4);
    Line { words, cells: count + figures, is_row }
}

/// `None` if the cell is no gazetteer name; otherwise, whether it could hardly be anything else.
fn is_surely_a_place(view: &BlockView, cell: Range<usize>) -> Option<bool> {
    let first = &view.block.words[cell.start];
    let found = view.matched(cell.clone()).filter(|_| first.token.is_capitalised())?;
    let is_everyday = cell.len() == 1 && (first.pieces.is_known_word() || first.token.range().len() <= 3);
    let is_large = found.size >= size_of_population(KNOWN_WORD_POPULATION) && !first.lower_elsewhere;
    let is_own_name = matches!(found.name_kind, NameKind::Main | NameKind::Preferred | NameKind::Bare);
    Some(is_own_name && found.kind != Kind::Spot && (!is_everyday || is_large))
}

/// A doubtful cell goes the way of its column: "Reading" among towns is a town, and "Normal" among statuses is not.
fn read(view: &BlockView, spans: &mut Spans, window: &[Line], line: &Line) {
    for (column, cell) in cells(view, line.words.clone()).enumerate() {
        let Some(is_sure) = is_surely_a_place(view, cell.clone()) else { continue };
        let column = window.iter().filter_map(|other| cells(view, other.words.clone()).nth(column));
        let (listed, sure) = column
            .filter_map(|cell| is_surely_a_place(view, cell))
            .fold((0, 0), |(listed, sure), is_sure| (listed + 1, sure + usize::from(is_sure)));
        let is_everyday = cell.len() == 1 && view.block.words[cell.start].pieces.is_known_word();
        if is_sure || listed == WINDOW && sure == WINDOW - 1 {
            let tagged = spans.around(cell.start).map_or(0.0, |(_, span)| span.probability);
            spans.set(cell, Span::plain(tagged.max(PROBABILITY)));
        } else if is_everyday && sure == 0 && listed < WINDOW {
            spans.clear(cell);
        }
    }
}
