"""Judges a ranker by four-fold cross-validation, since the development slice alone has too few hard names."""

from __future__ import annotations

import zlib
from collections.abc import Sequence

import numpy as np

from . import ranker
from .contests import PART, RIGHT_WITHIN_KM, Contest
from .ranker import Field, Settings
from .table import Array

FOLDS = 4
# Countries, their first divisions, and waters.
_TOO_WIDE_FOR_A_PART = (1, 2, 7)


def scores(contests: Sequence[Contest], names: list[str], settings: Settings) -> Array:
    """Each candidate's score from trees that never saw its newspaper, disaster or article."""
    field = Field(contests, settings.start)
    folds = np.array([zlib.crc32(f"{contest.fold}x".encode()) % FOLDS for contest in contests])
    found = field.start.copy()
    for fold in range(FOLDS if settings.trees else 0):
        booster = ranker.train([c for c, its in zip(contests, folds, strict=True) if its != fold], names, settings)
        rows = field.spread(folds) == fold
        found[rows] += booster.predict(field.features[rows], raw_score=True, num_threads=1)
    return np.asarray(found)


def stacked(contests: Sequence[Contest], members: Array) -> Array:
    """A linear model over the members' held-out scores, fitted under the same softmax."""
    field, weights = Field(contests, (0, 0)), np.full(len(members), 1 / len(members))
    for _ in range(30):
        gradient, curvature = field.gradients(weights @ members, None)
        weights -= np.linalg.solve(members * curvature @ members.T, members @ gradient)
    return np.asarray(weights @ members)


def figures(contests: Sequence[Contest], names: list[str], found: Array, source: str) -> tuple[float, float]:
    """Over names that have a candidate: the share placed rightly; and Accuracy@161 of those resolved."""
    field, rows = Field(contests, (0, 0)), []
    for contest, shares in zip(contests, np.split(field.probabilities(found), field.starts[1:]), strict=True):
        winner = shares.argmax()
        if contest.source == source and np.isfinite(contest.km[winner]):
            # As `Ranking::abstaining` in src/resolver/ranking.rs.
            certainty, features = (
                shares @ contest.is_close[winner],
                dict(zip(names, contest.features[winner], strict=True)),
            )
            is_large = features["variant"] == features["name_kind"] == 0 and features["size"] >= 26
            is_resolved = certainty >= ranker.ABSTAIN_BELOW or is_large and certainty > 2 * (1 - shares.sum())
            is_resolved &= not (features["variant"] == PART and features["kind"] in _TOO_WIDE_FOR_A_PART)
            rows += [(is_resolved, contest.km[winner])] * contest.count
    table = np.array(rows)
    errors = table[table[:, 0] == 1, 1]
    right = int((errors <= RIGHT_WITHIN_KM).sum())
    return 100 * right / len(table), 100 * right / len(errors)
