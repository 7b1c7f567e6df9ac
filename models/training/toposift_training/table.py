"""Labelled texts as arrays, a row a token, with the features that the Rust code gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .bridge import TOKEN_COLUMNS, Bridge
from .corpora import CONVENTIONS, TAG_ADJECTIVES, TYPES
from .texts import Text

Array = NDArray[Any]
_TAG_ADJECTIVES = [CONVENTIONS.index(name) for name in TAG_ADJECTIVES]


@dataclass
class Table:
    features: Array
    # Distances to the first token of its block, past the last, and to its echo (0 for none).
    to_start: Array
    to_end: Array
    to_echo: Array
    convention: Array
    # Whether the network may tag it, and whether its labels are known.
    taggable: Array
    labelled: Array
    # The probabilities that it is in a name, and that it goes on from the token before.
    inside: Array
    linked: Array
    types: Array
    kind: Array

    def save(self, path: Path) -> None:
        np.savez(unfinished := path.with_suffix(".part.npz"), **vars(self))
        unfinished.rename(path)

    @staticmethod
    def load(path: Path) -> Table:
        return Table(**np.load(path))

    @staticmethod
    def join(tables: Sequence[Table]) -> Table:
        return Table(*(np.concatenate([getattr(table, each.name) for table in tables]) for each in fields(Table)))


def _covering(positions: Array, spans: Array) -> Array:
    """For each position, the index of the sorted span that it is in, or -1."""
    index = np.searchsorted(spans[:, 0], positions, side="right") - 1
    return np.where(positions < spans[index, 1], index, -1)


def _never_annotated(features: Array, names: list[str], convention: Array) -> Array:
    """Adjectives where a corpus tags none, and IDRISI's compound hashtags. The layouts are in tagger/features.rs."""
    match_kind, gaps = (features[:, names.index(name)] for name in ("match_kind", "gaps"))
    is_adjective = (match_kind > 0) & ((match_kind - 1) % 8 == 1)
    is_compound = (gaps % 2 == 1) & ((gaps // 12 == 0) | (gaps // 2 % 6 == 0))
    skips_adjectives = ~np.isin(convention, _TAG_ADJECTIVES)
    return np.asarray(is_adjective & skips_adjectives | is_compound & (convention == CONVENTIONS.index("idrisi")))


def build(texts: list[Text], bridge: Bridge, part: str, model: Path, packs: list[Path]) -> Table:
    rows = bridge.tokens(part, model, ({"text": text.data.decode(), "home": text.home} for text in texts), packs)
    number, start, _, index, echo, flags = rows[:, : len(TOKEN_COLUMNS)].T
    features = rows[:, len(TOKEN_COLUMNS) :].astype(np.uint16)
    block = np.cumsum(index == 0) - 1
    bases = np.cumsum([0, *(len(text.data) + 1 for text in texts)])
    position = bases[number] + start

    placed = list(zip(bases, texts, strict=False))
    regions = np.array([(base + s, base + e) for base, t in placed for s, e in t.regions or [(0, len(t.data))]])
    marks = [(base, mark) for base, text in placed for mark in text.marks]
    spans = np.array([(base + mark.start, base + mark.end) for base, mark in marks] + [(bases[-1], 0)])
    which = _covering(position, spans)
    # The last row is "no mark", which -1 picks.
    values = np.array([(m.begins, m.continues, m.kind, *m.types) for _, m in marks] + [(0, 0, -1, *[0] * len(TYPES))])
    begins, continues = values[which, 0], values[which, 1]
    inside = np.minimum(begins + continues, 1)
    linked = np.where(spans[which, 0] == position, continues, inside)
    linked = np.minimum(linked, np.where(index > 0, np.roll(inside, 1), 0))
    # A name's type is that of its first piece.
    head = np.maximum.accumulate(np.where(linked > inside / 2, 0, np.arange(len(rows))))

    convention = np.array([text.convention for text in texts], np.int8)[number]
    unsaid = _never_annotated(features, [name for name, _ in bridge.schema[part]], convention) & (inside == 0)
    return Table(
        features=features,
        to_start=-index.astype(np.int16),
        to_end=(np.bincount(block)[block] - index).astype(np.int16),
        to_echo=np.where(echo == bridge.schema["nowhere"], 0, echo - index).astype(np.int16),
        convention=convention,
        taggable=flags == 3,
        labelled=(flags == 3) & (_covering(position, regions) >= 0) & ~unsaid,
        inside=inside.astype(np.float16),
        linked=linked.astype(np.float16),
        types=values[:, 3:].astype(np.float16)[which[head]],
        kind=values[which, 2].astype(np.int8),
    )
