"""Reads the corpora, and cuts the development slice out of the training sets."""

from __future__ import annotations

import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Doc = dict[str, Any]

# The order is the model file's: src/tagger/taxonomy.rs has the same one.
TYPES = (
    "literal",
    "mixed",
    "coercion",
    "embedded_literal",
    "literal_modifier",
    "metonymy",
    "embedded_associative",
    "associative_modifier",
    "demonym",
    "language",
    "homonym",
)
LITERAL_TYPES = 5
_GEOWEBNEWS_TYPES = {
    "Metonymic": "metonymy",
    "Embedded_Non_Lit": "embedded_associative",
    "Non_Literal_Modifier": "associative_modifier",
}

# Corpora disagree on what a toponym is. Each convention gets its own small addition to the output layer.
CONVENTIONS = ("geowebnews", "lgl", "humset", "semeval", "geocorpora", "idrisi", "gazpne", "worldwide", "ner")
TAG_ADJECTIVES = ("geowebnews", "lgl", "humset", "worldwide")
GOLD = {
    "train/geowebnews": "geowebnews",
    "train/lgl": "lgl",
    "train/humset": "humset",
    "train/semeval2019": "semeval",
    "train/geocorpora": "geocorpora",
    "train/idrisi-r": "idrisi",
    "train/harvey2017": "gazpne",
    "train/humaid1000": "gazpne",
    "train/covid1000": "gazpne",
    "ner/worldwide": "worldwide",
    "ner/wikigold": "ner",
    "ner/uner-ewt": "ner",
    "ner/uner-pud": "ner",
    "ner/btc": "ner",
    "ner/wnut16": "ner",
    "ner/tweebank": "ner",
}

_SENTENCE_END = re.compile(rb"(?<=[a-z0-9)\"']{2}[.!?])\s+(?=[A-Z\"\xe2])|\s*\n\s*\n\s*")


def read_lines(path: Path) -> list[Doc]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        return [json.loads(line) for line in file]


def write_lines(path: Path, docs: Iterable[Doc]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(doc) + "\n" for doc in docs)


def is_dev(name: str, doc: Doc) -> bool:
    """Holds out a fifth of each gold set, in groups as its test set is: by newspaper, disaster or name."""
    if not name.startswith("train/"):
        return False
    group = doc.get("domain") or doc.get("event") or doc["id"]
    if name == "train/wiktor":
        group = doc["toponyms"][0]["text"]
    return zlib.crc32(group.encode()) % 5 == 0


def load(corpora: Path, name: str) -> list[Doc]:
    """One corpus, each document marked `dev` or not."""
    docs = read_lines(corpora / f"{name}.jsonl.gz")
    for doc in docs:
        doc["dev"] = is_dev(name, doc)
        text = doc["text"].encode()
        if name == "ner/worldwide":
            doc["toponyms"] += [entity for entity in doc["entities"] if entity["type"] == "NORP"]
        for toponym in doc["toponyms"]:
            toponym["start"] += text[toponym["start"]] == ord("#")
        doc["toponyms"] = [t for t in doc["toponyms"] if text[t["start"]] != ord("@")]
        doc["toponyms"].sort(key=lambda toponym: toponym["start"])
    return docs


def allowed_types(convention: str, toponym: Doc) -> list[bool]:
    """The taxonomy types that agree with all that a corpus says of a toponym."""
    if convention == "geowebnews":
        name = _GEOWEBNEWS_TYPES.get(toponym["type"], toponym["type"].lower())
        return [name == other for other in TYPES]
    if "literal" in toponym:
        return [(index < LITERAL_TYPES) == toponym["literal"] for index in range(len(TYPES))]
    return [True] * len(TYPES)


def sentences(doc: Doc) -> Iterator[Doc]:
    """Splits a document roughly into sentences, never inside a toponym."""
    text, toponyms, start = doc["text"].encode(), doc.get("toponyms", []), 0
    for end, resume in [*(gap.span() for gap in _SENTENCE_END.finditer(text)), (len(text), len(text))]:
        if any(t["start"] < resume and end < t["end"] for t in toponyms):
            continue
        inside = [t for t in toponyms if start <= t["start"] < end]
        if text[start:end].strip():
            moved = [{**t, "start": t["start"] - start, "end": t["end"] - start} for t in inside]
            yield {"text": text[start:end].decode(), "offset": start, "toponyms": moved}
        start = resume
