"""Scores a model on the development slice, with `toposift eval`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from . import corpora, languages
from .workshop import Workshop

# Each corpus, and what it never annotates.
SLICES = {
    "geowebnews": "",
    "lgl": "",
    "humset": "",
    "semeval2019": "adjectives",
    "geocorpora": "adjectives",
    "idrisi-r": "adjectives,hashtags",
}


def tagging(shop: Workshop, model: Path) -> dict[str, float]:
    """F1 on each corpus, and two-label F1 on those that have usages."""
    options = [f"--unannotated={name}={kinds}" for name, kinds in SLICES.items() if kinds]
    report = shop.bridge.evaluate(model, *map(shop.dev_file, SLICES), *options)
    scores = {name: each["tagging"] for name, each in zip(SLICES, report["corpora"], strict=True)}
    two_label = sum(scores[name]["two_label"]["f1"] for name in ("geowebnews", "humset")) / 2
    return {name: score["f1"] for name, score in scores.items()} | {"two_label": two_label}


def overall(scores: dict[str, float]) -> float:
    """GeoWebNews counts twice, as its conventions are toposift's."""
    return (sum(scores[name] for name in SLICES) + scores["geowebnews"]) / (len(SLICES) + 1)


def recased_news(shop: Workshop, model: Path, recase: Callable[[bytes], bytes]) -> float:
    def changed(item: corpora.Doc) -> corpora.Doc:
        return {**item, "text": recase(item["text"].encode()).decode()}

    docs = [doc for name in ("geowebnews", "lgl") for doc in corpora.read_lines(shop.dev_file(name))]
    path = shop.folder / "dev" / "recased.jsonl"
    corpora.write_lines(path, ({**changed(doc), "toponyms": list(map(changed, doc["toponyms"]))} for doc in docs))
    return float(shop.bridge.evaluate(model, path)["tagging"]["f1"])


def multilingual(shop: Workshop, model: Path) -> dict[str, float]:
    """F1 in each language, as the mean over its sets."""
    report = shop.bridge.evaluate(model, *map(shop.dev_file, languages.GOLD), "--unannotated=ar-idrisi-r=hashtags")
    scores = defaultdict(list)
    for name, each in zip(languages.GOLD, report["corpora"], strict=True):
        scores[name[:2]].append(each["tagging"]["f1"])
    return {language: mean(of_sets) for language, of_sets in scores.items()}
