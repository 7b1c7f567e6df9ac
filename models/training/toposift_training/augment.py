"""Copies of labelled texts, changed in ways that keep their labels true."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .corpora import Doc
from .geonames import World
from .texts import Mark, Text, one_type, rewrite

_SUFFIX = re.compile(rb" (?:County|Parish|District|Province|State|Township|River|district|province|state|region)$")
_TOWN = 5


def recased(texts: Iterable[Text], rng: random.Random) -> Iterator[Text]:
    """In small letters, in capitals or in Title Case; sometimes without punctuation, or wrapped."""
    for text in texts:
        draw = rng.random()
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
    """With each plain name replaced, throughout its text, by a town from anywhere."""
    adjectives = {f"{word}{plural}".encode() for word in world.demonyms for plural in ("", "s")}
    for text in texts:
        new_names: dict[bytes, bytes] = {}
        edits, marks, done = [], [], 0
        for mark in text.marks:
            name = _SUFFIX.sub(b"", whole := text.data[mark.start : mark.end])
            is_plain = name.istitle() and name.count(b" ") < 2 and name not in adjectives and mark.kind != 9
            if is_plain and mark.start >= done and mark.types != one_type("coercion"):
                new = new_names.setdefault(name, world.any_town(rng).name.encode())
                edits.append((mark.start, mark.end, new + whole[len(name) :]))
                marks.append(replace(mark, kind=-1))
            else:
                marks.append(mark)
            done = max(done, mark.end)
        if edits:
            yield rewrite(replace(text, marks=marks), edits)


def swapped_heads(docs: Iterable[Doc], texts: Iterable[Text], world: World, rng: random.Random) -> Iterator[Text]:
    """Gritta et al.'s augmentation: a place name in the stead of "the house" or "the council", typed by its context."""
    for doc, text in zip(docs, texts, strict=True):
        edits, marks = [], list(text.marks)
        for head in sorted(doc["expressions"], key=lambda head: head["start"]):
            start, end = head["start"] - len("the "), head["end"]
            is_free = all(mark.end < start or end < mark.start for mark in marks)
            if is_free and text.data[start : head["start"]].lower() == b"the " and rng.random() < 0.5:
                is_literal = (head["type"] == "Literal_Expression") != head["non_locational"]
                marks.append(Mark(start, end, one_type("literal" if is_literal else "metonymy"), kind=_TOWN))
                edits.append((start, end, world.city(rng).name.encode()))
        yield rewrite(replace(text, marks=sorted(marks, key=lambda mark: mark.start)), edits)
