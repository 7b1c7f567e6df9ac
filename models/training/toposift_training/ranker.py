"""Trains the ranker: LightGBM trees under a softmax over a name's candidates and "none of these"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import lightgbm
import numpy as np

from .contests import Contest
from .corpora import Doc
from .export import f16_bits
from .table import Array

# A wrong pin costs more than a missing one, and in cross-validation only about half of the places under this are right.
ABSTAIN_BELOW = 2 / 3
# More of these never speaks against a candidate, which keeps the trees sane far from the training data.
_RISING = ("size", "prior_gap", "fame", "cue_fit", "kind_fit", "in_qualifier", "holds_qualified", "home_inside", "hope")


@dataclass(frozen=True)
class Settings:
    trees: int = 200
    leaves: int = 24
    depth: int = 6
    learning_rate: float = 0.07
    # Features that the trees may not use.
    without: tuple[str, ...] = ()
    # Before the trees, a candidate has this constant and this share of its shortlist score.
    start: tuple[float, float] = (2.5, 0.9)
    seed: int = 0


class Field:
    """Contests laid end to end."""

    def __init__(self, contests: Sequence[Contest], start: tuple[float, float]) -> None:
        self.lengths = np.array([len(contest.scores) for contest in contests])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.features = np.concatenate([contest.features for contest in contests])
        self.credit = np.concatenate([contest.credit for contest in contests])
        self.weights = self.spread(np.array([contest.weight for contest in contests]))
        self.start = start[0] + start[1] * np.concatenate([contest.scores for contest in contests])

    def spread(self, values: Array) -> Array:
        return np.repeat(values, self.lengths)

    def probabilities(self, scores: Array) -> Array:
        odds = np.exp(np.minimum(scores, 60))
        return np.asarray(odds / (1 + self.spread(np.add.reduceat(odds, self.starts))))

    def gradients(self, scores: Array, _: object) -> tuple[Array, Array]:
        shares = self.probabilities(scores)
        credited = self.credit * shares
        wanted = credited / np.maximum(self.spread(np.add.reduceat(credited, self.starts)), 1e-30)
        return self.weights * (shares - wanted), self.weights * np.maximum(shares * (1 - shares), 1e-4)


def train(contests: Sequence[Contest], names: list[str], settings: Settings) -> lightgbm.Booster:
    field = Field(contests, settings.start)
    features = field.features * np.array([name not in settings.without for name in names], np.uint8)
    parameters = {
        "objective": field.gradients,
        "num_leaves": settings.leaves,
        "max_depth": settings.depth,
        "learning_rate": settings.learning_rate,
        "min_sum_hessian_in_leaf": 2.0,
        "lambda_l2": 5.0,
        "feature_fraction": 0.5,
        "monotone_constraints": [
            int(name in _RISING or name.endswith("_lead") and name != "same_kind_lead") for name in names
        ],
        "seed": settings.seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    data = lightgbm.Dataset(features, np.zeros(len(features)), init_score=field.start, feature_name=names)
    return lightgbm.train(parameters, data, settings.trees)


def stored(booster: lightgbm.Booster, settings: Settings, calibration: list[list[float]]) -> Doc:
    """As `StoredRanker` in src/resolver/ranker.rs. A node's two children are neighbours."""
    trees: list[tuple[int, int]] = []
    nodes: list[tuple[int, int, int, int]] = []
    for tree in booster.dump_model()["tree_info"]:
        root, queue = len(nodes), [(tree["tree_structure"], 0)]
        for node, depth in queue:
            score = int(f16_bits(node.get("leaf_value", node.get("internal_value"))))
            if "leaf_value" in node:
                nodes.append((0, 255, len(nodes), score))
            else:
                nodes.append((node["split_feature"], int(node["threshold"]), root + len(queue), score))
                queue += [(node["left_child"], depth + 1), (node["right_child"], depth + 1)]
        trees.append((root, queue[-1][1]))
    return {
        "features": booster.feature_name(),
        "trees": trees,
        "nodes": nodes,
        "start": settings.start,
        "abstain_below": ABSTAIN_BELOW,
        "calibration": calibration,
    }
