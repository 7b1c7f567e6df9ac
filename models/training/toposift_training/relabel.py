"""Ingredients that are made from other ones: an ensemble's labels, and DM_NLP's selection of outside sentences."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import torch

from . import crf
from .corpora import TYPES, Doc
from .crf import TAGS
from .gate import Gate
from .network import Network
from .student import Runs
from .table import Table


def by_ensemble(taught: Table, members: list[Network], gate: Gate) -> Table:
    """Labels whole documents by the members' mean. Where the transformer has labelled, it has two thirds of the say."""
    runs = Runs(gate.is_open(taught), taught.to_start)
    inside, linked, types = (
        np.zeros(values.shape, np.float32) for values in (taught.inside, taught.linked, taught.types)
    )
    for batch in np.array_split(np.arange(len(runs.bounds) - 1), len(runs.tokens) // 2000 + 1):
        tokens, lengths = runs.take(batch)
        for member in members:
            with torch.no_grad():
                scores = member(taught, tokens)
            shares = crf.marginals(scores[:, :TAGS], member.transitions, torch.from_numpy(lengths))
            type_shares = scores[:, TAGS : TAGS + len(TYPES)].softmax(1)
            for sums, share in zip((inside, linked, types), (*shares, type_shares), strict=True):
                sums[tokens] += share.numpy() / len(members)
    say = taught.labelled * np.float32(2 / 3)
    type_say = (say * (taught.types.sum(1) > 0.5))[:, None]
    return replace(
        taught,
        labelled=taught.taggable,
        inside=(say * taught.inside + (1 - say) * inside).astype(np.float16),
        linked=(say * taught.linked + (1 - say) * linked).astype(np.float16),
        types=(type_say * taught.types + (1 - type_say) * types).astype(np.float16),
    )


def keep_similar(outside: Table, gold: Table, schema: Doc) -> Table:
    """Keeps the half of the outside sentences that a naive Bayes classifier finds most like the gold ones."""
    names = [name for name, _ in schema["tagger"]]
    pieces, shapes = (outside.features[:, names.index(name)] for name in ("first_piece", "shape"))
    counts = [np.bincount(of.features[:, names.index("first_piece")], minlength=1 << 16) + 1 for of in (gold, outside)]
    log_odds = np.log(counts[0] / counts[0].sum()) - np.log(counts[1] / counts[1].sum())
    # An odd shape starts a sentence.
    sentence = np.cumsum(shapes % 2)
    likeness = np.bincount(sentence, log_odds[pieces]) / np.maximum(np.bincount(sentence), 1)
    return replace(outside, labelled=outside.labelled & (likeness > np.median(likeness))[sentence])
