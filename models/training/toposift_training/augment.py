"""Copies of labelled texts, changed in ways that keep their labels true."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from .corpora import CONVENTIONS, TAG_ADJECTIVES
from .geonames import Place, World
from .texts import Text, one_type, rewrite

_SUFFIX = re.compile(rb" (?:County|Parish|District|Province|State|Township|River|district|province|state|region)$")
_STORM = re.compile(rb"(?:Hurricane|Cyclone|Typhoon|Storm) ([A-Z][a-z]+)")
_PAUSE = re.compile(rb"(?<=[a-z]{3}[.!?])\s+|\s*\n\s*|[;,] (?=[a-z])")
_MOST_WORDS = 16


def recased(texts: Iterable[Text], rng: random.Random) -> Iterator[Text]:
    """In small letters, in capitals or in Title Case; sometimes without punctuation, or wrapped."""
    for text in texts:
        draw = rng.random()
        recase = str.lower if draw < 0.46 else str.upper
        # The marks count bytes, and a few letters change their length with their case.
        data = recase(text.data.decode()).encode()
        if len(data) != len(text.data):
            data = text.data.lower() if draw < 0.46 else text.data.upper()
        if draw > 0.9:
            data = re.sub(rb"(?<= )[a-z]", lambda letter: letter[0].upper(), text.data)
        if rng.random() < 0.25:
            data = re.sub(rb"(.{55}\S*) ", rb"\1\n", data)
        copy = replace(text, data=data)
        if draw < 0.1:
            inside = {at for mark in text.marks for at in range(mark.start, mark.end)}
            stops = [stop.span() for stop in re.finditer(rb"[.,](?= )", data) if stop.start() not in inside]
            copy = rewrite(copy, [(start, end, b"") for start, end in stops])
        yield copy


def swapped_names(texts: Iterable[Text], world: World, rng: random.Random) -> Iterator[Text]:
    """With each plain name replaced, throughout its text, by a town or a village. Some texts keep to one district."""
    adjectives = {f"{word}{plural}".encode() for word in world.demonyms for plural in ("", "s")}
    for text in texts:
        centre = world.village(rng) if rng.random() < 0.15 else world.any_town(rng)
        is_local = centre.population == 0 or rng.random() < 0.4
        towns: dict[bytes, Place] = {}
        edits, marks, done = [], [], 0
        for mark in text.marks:
            name = _SUFFIX.sub(b"", whole := text.data[mark.start : mark.end])
            is_plain = name.istitle() and name.count(b" ") < 2 and name not in adjectives and mark.kind != 9
            if is_plain and mark.start >= done and mark.types != one_type("coercion"):
                new = towns.setdefault(
                    name, world.local_place(centre, rng) if is_local else world.any_town(rng)
                ).name.encode()
                edits.append((mark.start, mark.end, new + whole[len(name) :]))
                marks.append(replace(mark, kind=-1))
            else:
                marks.append(mark)
            done = max(done, mark.end)
        if edits:
            points = [(town.lat, town.lon) for town in towns.values()]
            yield rewrite(replace(text, marks=marks, points=points, is_stacked=centre.population == 0), edits)


def swapped_storms(texts: Iterable[Text], people: list[str], rng: random.Random) -> Iterator[Text]:
    """With other given names for storms, since the corpora know only a few."""
    for text in texts:
        storms = [storm.span(1) for storm in _STORM.finditer(text.data)]
        free = [(start, end) for start, end in storms if all(m.end <= start or end <= m.start for m in text.marks)]
        yield rewrite(text, [(start, end, rng.choice(people).split()[0].encode()) for start, end in free])


def people_named_as_towns(text: Text, people: list[tuple[int, int]], names: list[str], rng: random.Random) -> Text:
    """With one word of each person's name swapped for one that is a town's too. Some lose their other words."""
    edits = []
    for start, end in people:
        words = text.data[start:end].split()
        if words and words[0][:1].isalpha() and all(mark.end <= start or end <= mark.start for mark in text.marks):
            words = words[:1] if rng.random() < 0.5 else words
            words[rng.randrange(len(words))] = rng.choice(names).encode()
            edits.append((start, end, b" ".join(words)))
    return rewrite(text, edits)


def sentences(texts: Iterable[Text], rng: random.Random) -> Iterator[Text]:
    """Short sentences and clauses, each as a message of its own. Most of those without a name are left out."""
    for text in texts:
        cuts = [
            cut.span()
            for cut in _PAUSE.finditer(text.data)
            if all(not m.start <= cut.start() < m.end for m in text.marks)
        ]
        for (_, start), (end, _) in pairwise([(0, 0), *cuts, (len(text.data), 0)]):
            inside = [mark for mark in text.marks if start <= mark.start and mark.end <= end]
            if 1 < len(text.data[start:end].split()) <= _MOST_WORDS and (inside or rng.random() < 0.3):
                marks = [replace(mark, start=mark.start - start, end=mark.end - start) for mark in inside]
                yield replace(text, data=text.data[start:end], marks=marks)


def has_adjectives(text: Text) -> bool:
    return CONVENTIONS[text.convention] in TAG_ADJECTIVES
