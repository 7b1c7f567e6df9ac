"""Fits confidence to how often mentions are right, on documents that neither tagger nor ranker has seen."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np

from .bridge import Bridge
from .contests import RIGHT_WITHIN_KM, error_km
from .corpora import Doc

# Leaves the tagger's and the ranker's own probabilities as they are.
IDENTITY = [[0.0, 1.0, 0.0], [0.0, 1.0, 0.0]]


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 0.001), 0.999)
    return math.log(probability / (1 - probability))


def _logistic_regression(rows: list[tuple[float, float, bool]]) -> list[float]:
    """Newton's method, with a light pull toward the identity."""
    data = np.array([(1.0, *row) for row in rows])
    inputs, outcomes, weights = data[:, :3], data[:, 3], np.zeros(3)
    for _ in range(30):
        shares = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (shares * (1 - shares)) @ inputs + np.eye(3)
        weights -= np.linalg.solve(curvature, inputs.T @ (shares - outcomes) + weights - IDENTITY[0])
    return [round(float(weight), 4) for weight in weights]


def fit(docs: list[Doc], bridge: Bridge, model: Path) -> list[list[float]]:
    """The two models that src/resolver/ranker.rs describes."""
    spans, places = [], []
    for doc, mentions in zip(docs, bridge.mentions(model, ({"text": doc["text"]} for doc in docs)), strict=True):
        gold = {(toponym["start"], toponym["end"]): toponym for toponym in doc["toponyms"]}
        for mention in mentions:
            toponym, is_placed = gold.get((mention["start"], mention["end"])), mention["of_place"] is not None
            spans.append((_log_odds(mention["of_span"]), float(is_placed), toponym is not None))
            if toponym and is_placed and toponym["lat"] is not None:
                is_right = error_km(toponym, mention["candidates"][0]) <= RIGHT_WITHIN_KM
                places.append((_log_odds(mention["of_place"]), _log_odds(mention["of_span"]), is_right))
    return [_logistic_regression(spans), _logistic_regression(places)]
