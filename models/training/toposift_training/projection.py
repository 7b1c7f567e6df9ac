"""Model-made labels for the languages that have none, or poor ones."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from . import languages
from .bridge import Bridge
from .corpora import Doc
from .geonames import World
from .languages import ANY_TYPE
from .texts import Mark, Text

VOTERS = ("fr", "id", "pt", "tr", "ru")
TARGETS = ("es", "sw", "tl", "uk")
LEAST_VOTES = 3
MOST_WORDS = 4
_WORD = re.compile(r"\w+")


def _capitalised_runs(line: str) -> list[tuple[int, int]]:
    """The bytes of each few words that start and end with a capital."""
    words = [(len(line[: w.start()].encode()), len(line[: w.end()].encode()), w[0]) for w in _WORD.finditer(line)]
    data = line.encode()
    return [
        (start, end)
        for at, (start, _, first) in enumerate(words)
        for _, end, last in words[at : at + MOST_WORDS]
        if first[0].isupper() and last[0].isupper() and not re.search(rb"[,;:()\"]", data[start:end])
    ]


def _identity(mention: Doc) -> tuple[float, float] | None:
    """Natural features have no id."""
    return (mention["place"]["lat"], mention["place"]["lon"]) if mention["place"] else None


def _project(line: str, voted: list[list[Doc]], runs: list[Doc]) -> Text | None:
    """`voted` has each voter's mentions. `None` unless they agree, and all that they agree on is found."""
    places = Counter(place for mentions in voted for place in set(map(_identity, mentions)) if place)
    spellings = Counter(spelling for mentions in voted for spelling in {mention["text"] for mention in mentions})
    marks: list[Mark] = []
    for run in sorted(runs, key=lambda run: run["start"] - run["end"]):
        is_voted = (
            run["is_exact"] and places[_identity(run) or (0, 0)] >= LEAST_VOTES or spellings[run["text"]] >= LEAST_VOTES
        )
        if is_voted and all(run["end"] <= mark.start or mark.end <= run["start"] for mark in marks):
            marks.append(Mark(run["start"], run["end"], ANY_TYPE))
    counts = Counter(len(mentions) for mentions in voted)
    return (
        Text(line.encode(), sorted(marks, key=lambda mark: mark.start)) if counts[len(marks)] >= LEAST_VOTES else None
    )


def from_parallel_text(folder: Path, bridge: Bridge, model: Path) -> Iterator[tuple[str, list[Text]]]:
    """Where `model` finds the same places in most translations of a sentence, marks their names in another."""
    votes = [
        bridge.mentions(model, ({"text": line} for line in languages.lines(folder, f"{voter}-ntrex")))
        for voter in VOTERS
    ]
    for language in TARGETS:
        lines = languages.lines(folder, f"{language}-ntrex")
        runs = bridge.mentions(model, ({"text": line, "spans": _capitalised_runs(line)} for line in lines))
        found = (_project(line, voted, own) for line, own, *voted in zip(lines, runs, *votes, strict=True))
        yield language, [text for text in found if text]


def creole(messages: list[str], world: World) -> Iterator[Text]:
    """Haiti's towns are places, and common words that seldom have a capital are not. The rest stays unlabelled."""
    least_population, least_uses = 5000, 4

    def plain(name: str) -> str:
        return unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()

    towns = [town for town in world.towns_of["HT"] if town.population >= least_population]
    names = {plain(name) for town in towns for name in (town.name, *town.alternates.split(","))} | {"haiti", "ayiti"}
    spellings = sorted(
        ("[ -]+".join(words) for name in names if len(name) > 4 and (words := _WORD.findall(name))),
        key=lambda s: (-len(s), s),
    )
    town_pattern = re.compile(rf"\b(?:{'|'.join(spellings)})\b".encode(), re.IGNORECASE)
    uses = Counter(word for message in messages for word in re.findall(rb"\w+", message.encode()))

    def is_common(word: bytes) -> bool:
        return uses[word.lower()] >= max(least_uses, 2 * uses[word.title()]) or not word.isalpha()

    for data in (message.encode() for message in messages):
        marks = [Mark(*found.span(), ANY_TYPE) for found in town_pattern.finditer(data)]
        free = town_pattern.sub(lambda found: b" " * len(found[0]), data)
        common = [found.span() for found in re.finditer(rb"\w+|[.,?!]", free) if is_common(found[0])]
        if regions := sorted(common + [(mark.start, mark.end) for mark in marks]):
            yield Text(data, marks, regions=regions)
