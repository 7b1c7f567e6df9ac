"""Labelled texts in one form, whether people, a model or a template labelled them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import corpora
from .corpora import CONVENTIONS, TYPES, Doc


@dataclass(frozen=True)
class Mark:
    """Bytes that may be a name, or a piece of one."""

    start: int
    end: int
    # Shares that sum to one, or else 1 for each type that is allowed.
    types: tuple[float, ...]
    begins: float = 1.0
    continues: float = 0.0
    kind: int = -1


@dataclass
class Text:
    data: bytes
    marks: list[Mark]
    convention: int = 0
    # The bytes that are labelled, if not all are.
    regions: list[tuple[int, int]] = field(default_factory=list)
    # Where its towns lie, as far as that is known.
    points: list[tuple[float, float]] = field(default_factory=list)
    # A latitude, a longitude and a radius in km.
    home: tuple[float, float, float] | None = None
    # Whether it is read with villages and streets stacked on the world pack.
    is_stacked: bool = False


def one_type(*names: str) -> tuple[float, ...]:
    return tuple(float(name in names) for name in TYPES)


def from_gold(name: str, docs: Iterable[Doc], kinds: dict[int, int | None]) -> Iterator[Text]:
    convention = corpora.GOLD[name]
    idrisi_kinds = {"Continent": 0, "Country": 1, "State": 2, "County": 3, "City/town": 5, "Road/street": 9}
    for doc in docs:
        marks, points = [], []
        for toponym in doc["toponyms"]:
            kind = kinds.get(toponym["geonameid"]) if toponym["geonameid"] else idrisi_kinds.get(toponym["type"])
            types = tuple(map(float, corpora.allowed_types(convention, toponym)))
            marks.append(Mark(toponym["start"], toponym["end"], types, kind=-1 if kind is None else kind))
            if toponym["lat"] is not None and (kind is None or kind > idrisi_kinds["State"]):
                points.append((toponym["lat"], toponym["lon"]))
        yield Text(doc["text"].encode(), marks, CONVENTIONS.index(convention), points=points)


def from_teacher(folder: Path, labels: Path) -> Iterator[Text]:
    """Whole documents, so that their features are as on the device, with only the teacher's sentences labelled."""
    sentences: dict[str, dict[str, list[Doc]]] = defaultdict(lambda: defaultdict(list))
    for sentence in corpora.read_lines(labels):
        sentences[sentence["corpus"]][sentence["id"]].append(sentence)
    for name, by_id in sorted(sentences.items()):
        for doc in corpora.read_lines(folder / f"{name}.jsonl.gz"):
            if labelled := sorted(by_id.pop(doc["id"], []), key=lambda sentence: sentence["span"][0]):
                soft = (piece for sentence in labelled for piece in sentence["soft"])
                marks = [Mark(start, end, tuple(types), begins, goes_on) for start, end, begins, goes_on, types in soft]
                yield Text(doc["text"].encode(), marks, regions=[tuple(sentence["span"]) for sentence in labelled])


def rewrite(text: Text, edits: list[tuple[int, int, bytes]]) -> Text:
    """Replaces byte ranges, which are in order and lie wholly inside or outside each mark."""

    def moved(at: int) -> int:
        return at + sum(len(new) - (end - start) for start, end, new in edits if end <= at)

    data = text.data
    for start, end, new in reversed(edits):
        data = data[:start] + new + data[end:]
    marks = [replace(mark, start=moved(mark.start), end=moved(mark.end)) for mark in text.marks]
    return replace(text, data=data, marks=marks, regions=[(moved(start), moved(end)) for start, end in text.regions])
