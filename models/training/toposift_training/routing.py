"""Learns what each word says against its sentence's being English, for src/tagger/multilingual/routing.rs."""

from __future__ import annotations

import numpy as np
import torch

from .corpora import Doc
from .network import Layout
from .table import Array, Table

STEPS, BATCH, MOST_WORDS = 1500, 1024, 10
STEP, LARGEST = 1 / 8, 40
_LOWER_CASE, _STYLE_OF_CAPITALS, _LATIN_SHAPES = 1, 3, 20


def _telling_words(table: Table, layout: Layout) -> Array:
    """The rows of each word that is not a name for all its capitals show. The layouts are in tagger/features.rs."""
    column = {name: table.features[:, at].astype(np.int64) for at, name in enumerate(layout.names)}
    is_plain = (column["repeats"] % 4 == _LOWER_CASE) | (column["genre"] % 4 == _STYLE_OF_CAPITALS)
    rows = np.column_stack([column["first_piece"], column["last_piece"], column["suffix"] + len(layout.vectors)])
    return np.asarray(rows[is_plain & (column["shape"] // 8 < _LATIN_SHAPES)])


def train(english: list[Table], others: list[Table], layout: Layout) -> Doc:
    """A logistic regression on runs of a few words. Each table of a side is drawn from equally often."""
    rng, pieces = np.random.default_rng(0), len(layout.vectors)
    sides = [[_telling_words(table, layout) for table in tables] for tables in (english, others)]
    weights = torch.zeros(pieces + layout.sizes[layout.names.index("suffix")], requires_grad=True)
    optimizer = torch.optim.AdamW([weights], lr=0.03, weight_decay=0.08)
    for step in range(STEPS):
        run = np.arange(rng.integers(2, MOST_WORDS + 1))
        for is_other, side in enumerate(sides):
            drawn = [words[rng.integers(len(words) - MOST_WORDS, size=(BATCH // len(side), 1)) + run] for words in side]
            scores = weights[torch.from_numpy(np.concatenate(drawn))].sum((1, 2))
            torch.autograd.backward(torch.nn.functional.softplus(-scores if is_other else scores).mean())
        optimizer.param_groups[0]["lr"] = 0.03 * (1 - step / STEPS)
        optimizer.step()
        optimizer.zero_grad()
    stored = (weights.detach() / STEP).round().clamp(-LARGEST, LARGEST).int().tolist()
    return {"pieces": stored[:pieces], "suffixes": stored[pieces:]}
