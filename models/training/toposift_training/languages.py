"""Reads the corpora in languages other than English."""

from __future__ import annotations

import gzip
import re
import zlib
from pathlib import Path

from .corpora import TYPES, Doc, read_lines
from .texts import Mark, Text

# Each labelled set's weight. es-xlime's annotators agree poorly.
GOLD = {
    "ar-aqmar": 0.8,
    "ar-idrisi-r": 1.0,
    "bn-rifat": 1.4,
    "es-xlime": 0.5,
    "fr-winer": 1.6,
    "hi-hiner": 1.5,
    "id-nergrit": 0.6,
    "id-nerp": 0.9,
    "id-news2k": 0.3,
    "ja-stockmark": 2.0,
    "ne-ebiquity": 1.2,
    "pt-bosque": 1.2,
    "ru-factrueval": 1.0,
    "th-thainer": 3.0,
    "tr-wikiner": 2.0,
    "zh-gsd": 2.0,
}
ANY_TYPE = (1.0,) * len(TYPES)
_HASHTAG = re.compile(rb"#(?:\w|[\xd8-\xdb][\x80-\xbf])+")


def load(folder: Path, name: str) -> list[Doc]:
    """One labelled set, with an eighth of its documents marked `dev`."""
    docs = read_lines(folder / "train" / f"{name}.jsonl.gz")
    return [{**doc, "dev": zlib.crc32(str(doc.get("document") or doc["id"]).encode()) % 8 == 0} for doc in docs]


def lines(folder: Path, name: str) -> list[str]:
    """One unlabelled set."""
    with gzip.open(folder / "text" / f"{name}.txt.gz", "rt", encoding="utf-8", newline="\n") as file:
        return [line.rstrip("\n") for line in file]


def text_of(name: str, doc: Doc) -> Text:
    data = doc["text"].encode()
    marks = [Mark(*span, ANY_TYPE) for span in sorted((each["start"], each["end"]) for each in doc["toponyms"])]
    if "idrisi" not in name:
        return Text(data, marks)
    # IDRISI seldom marks the name inside a compound hashtag.
    unsaid = [
        tag.span()
        for tag in _HASHTAG.finditer(data)
        if b"_" in tag[0] and not any(mark.start < tag.end() and tag.start() < mark.end for mark in marks)
    ]
    borders = [0, *(border for span in unsaid for border in span), len(data)]
    return Text(data, marks, regions=list(zip(borders[::2], borders[1::2], strict=True)))
