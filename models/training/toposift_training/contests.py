"""The ranker's training data: each name's candidates, and which of them are right."""

from __future__ import annotations

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .bridge import Bridge
from .corpora import Doc
from .table import Array

RIGHT_WITHIN_KM = 161
# Each corpus's weight. WikToR was built from the most ambiguous names there are, so it counts for less.
CORPORA = {
    "geowebnews": 1.5,
    "lgl": 1.0,
    "geocorpora": 1.0,
    "semeval2019": 0.7,
    "humset": 0.5,
    "idrisi-d": 0.5,
    "wiktor": 0.35,
}
PART = 5


@dataclass
class Contest:
    source: str
    # Contests of one fold share no newspaper, disaster or article with the others.
    fold: str
    weight: float
    features: Array
    scores: Array
    # 1 for the right place, a little for another that is close to it, and all 0 where none is right.
    credit: Array
    km: Array
    # Which candidates lie within 161 km of which.
    is_close: Array
    # The mentions that it stands for.
    count: int = 1


def km(a: Doc, b: Doc) -> float:
    lat1, lon1, lat2, lon2 = map(math.radians, (a["lat"], a["lon"], b["lat"], b["lon"]))
    h = math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return 12742.0176 * math.asin(min(1.0, math.sqrt(h)))


def error_km(toponym: Doc, candidate: Doc) -> float:
    if toponym.get("geonameid") and toponym["geonameid"] == candidate["geonameid"]:
        return 0.0
    return math.inf if toponym["lat"] is None else km(toponym, candidate)


def _credit(toponym: Doc, candidates: list[Doc], errors: Array) -> Array:
    is_same = np.array([bool(toponym.get("geonameid")) and toponym["geonameid"] == c["geonameid"] for c in candidates])
    is_near = errors <= RIGHT_WITHIN_KM
    if is_same.any():
        return np.where(is_same, 1.0, 0.02 * is_near)
    if is_near.any():
        return np.asarray(is_near / (1 + (errors - errors.min()) / 10) ** 2)
    # Sources put a country, a sea or a river at different points, and each of them is right.
    is_wide = [c["geonameid"] is None or not toponym.get("geonameid") for c in candidates]
    return np.asarray(is_wide * (errors <= [1.5 * c["radius_km"] for c in candidates]), float)


def _densest(toponyms: list[Doc]) -> Doc:
    return max(toponyms, key=lambda a: sum(km(a, b) < 100 for b in toponyms))


def with_homes(docs: list[Doc], rng: random.Random) -> Iterator[Doc]:
    """Copies with a home area: mostly where the source or the story is, and sometimes far from it."""
    local: dict[str, list[tuple[str, Doc]]] = defaultdict(list)
    for doc in docs:
        local[doc.get("domain") or doc["id"]] += [(doc["id"], t) for t in doc["toponyms"] if t["lat"] is not None]
    anywhere = [toponym for group in local.values() for _, toponym in group]
    for doc in docs:
        own = local[doc.get("domain") or doc["id"]]
        pool = [toponym for other, toponym in own if other != doc["id"] or "domain" not in doc]
        if pool and rng.random() < (1.0 if "domain" in doc else 0.4):
            is_far = rng.random() < (0.15 if "domain" in doc else 0.4)
            centre = rng.choice(anywhere) if is_far else _densest(rng.sample(pool, min(len(pool), 30)))
            radius = rng.choice((25, 50, 50, 50, 100, 300))
            lat, lon = (centre[axis] + rng.gauss(0, radius / 200) for axis in ("lat", "lon"))
            yield {**doc, "home": [max(-90, min(90, lat)), (lon + 180) % 360 - 180, radius]}


def gather(source: str, docs: list[Doc], weight: float, bridge: Bridge, model: Path) -> Iterator[Contest]:
    variant = [name for name, _ in bridge.schema["ranker"]].index("variant")
    requests = (
        {"text": doc["text"], "home": doc.get("home"), "spans": [(t["start"], t["end"]) for t in doc["toponyms"]]}
        for doc in docs
    )
    for doc, mentions in zip(docs, bridge.mentions(model, requests), strict=True):
        distinct: dict[bytes, Contest] = {}
        counts: Counter[bytes] = Counter()
        for toponym, mention in zip(doc["toponyms"], mentions, strict=True):
            candidates = sorted(mention["candidates"], key=lambda candidate: -candidate["score"])
            if not candidates:
                continue
            features = np.array([candidate["features"] for candidate in candidates], np.uint8)
            errors = np.array([error_km(toponym, candidate) for candidate in candidates])
            # LGL gives no place where GeoNames has none, which says nothing of the town around a school.
            is_unlisted = source == "lgl" and features[0, variant] != PART
            if np.isinf(errors).all() and not is_unlisted:
                continue
            credit, scores = _credit(toponym, candidates, errors), np.array([c["score"] for c in candidates])
            key = features.tobytes() + credit.tobytes()
            fold = doc.get("domain") or doc.get("event") or doc["id"]
            name = source + "+home" * ("home" in doc)
            if key not in distinct:
                is_close = np.array([[km(a, b) <= RIGHT_WITHIN_KM for a in candidates] for b in candidates])
                distinct[key] = Contest(name, fold, weight, features, scores - scores[0], credit, errors, is_close)
            counts[key] += 1
        for key, contest in distinct.items():
            contest.count = counts[key]
            # WikToR's subjects are missing from the gazetteer far more often than names in use are.
            contest.weight *= math.sqrt(contest.count) / (1 + (source == "wiktor" and not contest.credit.any()))
            yield contest
