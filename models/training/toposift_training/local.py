"""Fits the weights of src/resolver/far.rs or, given feeds with true points, those of local_confidence.rs."""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from . import corpora, district
from .bridge import Bridge
from .contests import RIGHT_WITHIN_KM, error_km, km, with_homes
from .corpora import Doc
from .geonames import World

ROOT = Path(__file__).parents[3]
MODEL = ROOT / "models/world.model"
# A row's features, whether it is right, and its weight.
Row = tuple[list[float], bool, float]


def logistic_regression(rows: list[Row]) -> list[float]:
    """Newton's method, with a light pull toward zero."""
    inputs, outcomes, counts = (np.array(column, float) for column in zip(*rows, strict=True))
    weights, pull = np.zeros(inputs.shape[1]), np.eye(inputs.shape[1])
    for _ in range(30):
        shares = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (counts * shares * (1 - shares)) @ inputs + pull
        weights -= np.linalg.solve(curvature, inputs.T @ (counts * (shares - outcomes)) + weights)
    return [round(float(weight), 2) for weight in weights]


def with_locals_hidden(doc: Doc, rng: random.Random) -> Doc:
    """Small places only: no gazetteer lacks a state."""
    lat, lon, radius = doc["home"]
    small = (t for t in doc["toponyms"] if t.get("geonameid") and str(t.get("feature_code")).startswith("PPL"))
    local = sorted({t["geonameid"] for t in small if t["lat"] is not None and km(t, {"lat": lat, "lon": lon}) < radius})
    return {**doc, "hidden": [geonameid for geonameid in local if rng.random() < 0.25]}


def outsiders(docs: list[Doc], weight: float, bridge: Bridge) -> Iterator[Row]:
    requests = (
        {
            **{key: doc[key] for key in ("text", "home", "hidden")},
            "spans": [(t["start"], t["end"]) for t in doc["toponyms"]],
        }
        for doc in docs
    )
    for doc, mentions in zip(docs, bridge.mentions(MODEL, requests), strict=True):
        seen = set()
        for toponym, mention in zip(doc["toponyms"], mentions, strict=True):
            if (outsider := mention["outsider"]) and toponym["lat"] is not None and mention["text"] not in seen:
                seen.add(mention["text"])
                # A namesake in the next district is as wrong as one abroad, but sources put a state's point anywhere.
                reach = max(RIGHT_WITHIN_KM / 8, 1.5 * outsider["place"]["radius_km"])
                yield outsider["case"], error_km(toponym, outsider["place"]) <= reach, weight


def fit_far(folder: Path, geonames: Path, bridge: Bridge) -> list[float]:
    rng = random.Random(0)
    rows: list[Row] = []
    for name in ("lgl", "geowebnews", "geocorpora"):
        docs = [with_locals_hidden(doc, rng) for doc in with_homes(corpora.load(folder, f"train/{name}"), rng)]
        rows += outsiders(docs, 1.0, bridge)
    rows += outsiders(list(district.messages(World(geonames), 40_000, rng)), 0.5, bridge)
    print(f"{len(rows)} winners outside their home, of which {sum(is_right for _, is_right, _ in rows)} are right")
    return logistic_regression(rows)


def is_within(truth: Doc, place: Doc) -> bool:
    return bool(error_km(truth, place) <= place["radius_km"])


def news_rows(folder: Path, bridge: Bridge) -> Iterator[Row]:
    """A span that is no toponym is wrong."""
    for name in ("lgl", "geowebnews"):
        docs = corpora.load(folder, f"train/{name}")
        for doc, mentions in zip(docs, bridge.mentions(MODEL, ({"text": doc["text"]} for doc in docs)), strict=True):
            gold = {(toponym["start"], toponym["end"]): toponym for toponym in doc["toponyms"]}
            for mention in (mention for mention in mentions if mention["place"] and mention["is_literal"]):
                toponym = gold.get((mention["start"], mention["end"]))
                if not toponym or toponym["lat"] is not None:
                    yield mention["local_case"], bool(toponym and is_within(toponym, mention["place"])), 1.0


def feed_rows(feed: list[str], bridge: Bridge) -> Iterator[Row]:
    path, home, *packs = feed
    records = corpora.read_lines(Path(path))
    requests = ({"text": record["text"], "home": [float(part) for part in home.split(",")]} for record in records)
    for record, mentions in zip(records, bridge.mentions(MODEL, requests, packs), strict=True):
        for mention in (mention for mention in mentions if mention["place"] and mention["is_literal"]):
            yield mention["local_case"], is_within(record, mention["place"]), 1.0


def main() -> None:
    parser = argparse.ArgumentParser(prog="models/training/fit-local", description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with train/")
    parser.add_argument("geonames", type=Path, help="the folder that the world pack is built from")
    parser.add_argument("--feed", action="append", type=str.split, metavar="'FILE LAT,LON,KM [PACK...]'")
    parser.add_argument("--binaries", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    bridge = Bridge(arguments.binaries)
    if arguments.feed:
        rows = [
            *news_rows(arguments.corpora, bridge),
            *(row for feed in arguments.feed for row in feed_rows(feed, bridge)),
        ]
        name, weights = "local", logistic_regression(rows)
    else:
        name, weights = "far", fit_far(arguments.corpora, arguments.geonames, bridge)
        print(dict(zip(bridge.schema["far"], weights, strict=True)))
    (out := ROOT / f"src/resolver/{name}_weights.in").write_text(f"{weights}\n")
    print(f"wrote {out}; build again to use it")


if __name__ == "__main__":
    main()
